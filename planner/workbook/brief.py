"""The brief: the summaries as values, with no service's name and nothing from which a price can be worked out.

An order's value over its count is its price, so the Summary of a brief leaves it out.
"""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from planner.formula import Evaluation
from planner.rules.inputs.services import Service
from planner.rules.reports.plan_summary import Totals
from planner.workbook.layout.book import Book
from planner.workbook.xlsx.sheet import Run, array
from planner.workbook.xlsx.styles import MUTED

DIGITS = 2  # any more, and money over GPU-hours would give a price to within a few cents
UNNAMED = "one service"
_DOLLARS = re.compile(r"\$(?P<amount>[\d,]*\d(?:\.\d+)?)(?P<millions>M?)")


def without_names(evaluation: Evaluation) -> Evaluation:
    if not evaluation.has(Service):
        return evaluation
    evaluation = evaluation.with_column(Totals.worth_words, np.array([""], dtype=object))
    return evaluation.with_column(Service.name, np.full(evaluation.rows(Service), UNNAMED, dtype=object))


def _rough(amount: float) -> float:
    return float(f"{amount:.{DIGITS}g}")


def _rough_words(found: re.Match[str]) -> str:
    return f"${_rough(float(found['amount'].replace(',', ''))):,.10g}{found['millions']}"


def _rounded(run: Run) -> Run:
    def rough(value: Any) -> Any:
        if isinstance(value, str):
            return _DOLLARS.sub(_rough_words, value)
        return _rough(value) if "$" in run.style.number_format else value

    return replace(run, values=array(list(map(rough, run.values.tolist())))) if run.formula else run


def round_money(book: Book) -> None:
    for sheet in book.sheets:
        sheet.runs = list(map(_rounded, sheet.runs))
        about = f"A brief as of {book.date}, with money rounded to two figures. Ask its owner for the live workbook."
        sheet.put(2, 1, about, MUTED)
