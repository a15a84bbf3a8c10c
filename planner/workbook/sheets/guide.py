"""The Guide, for someone who has been sent the workbook, and the Glossary, made from the declarations."""

from collections.abc import Iterator
from typing import Any

from openpyxl.worksheet.hyperlink import Hyperlink

from planner.formula import Column, Input, Rule
from planner.rules.inputs.prices import Quote
from planner.scenario.fields import Named
from planner.scenario.raw import Tree, as_list
from planner.scenario.schema import LEDGER_ROWS, SCHEMA
from planner.scenario.validate import KeyPath, dotted, node_at
from planner.scenario.write import flow_text
from planner.workbook.layout import blocks
from planner.workbook.layout.book import Book, name_of
from planner.workbook.layout.input_paths import input_paths
from planner.workbook.sheets.what_ifs import CASES
from planner.workbook.xlsx.pages import FIRST_ROW
from planner.workbook.xlsx.sheet import Area, Sheet, array
from planner.workbook.xlsx.styles import BODY, INPUT, NOTE, Style

WORKBOOK_FORMAT = 2
VERSION_NAME = "format_version"
TERMS = {
    "Token": "A piece of a word, about three quarters of one. Models read and write tokens.",
    "Context": "The prompt plus the answer of one request, in tokens.",
    "Weights": "The model itself. They must all be held in GPU memory.",
    "Cache (KV cache)": (
        "The model's memory of each conversation. It grows with context and users, and takes GPU memory too."
    ),
    "Replica": "One running copy of a model, on one or more GPUs.",
    "Layout": (
        "How a replica is spread over its GPUs: TP splits each layer, PP cuts the model into stages, "
        "EP spreads its experts."
    ),
    "Split serving": (
        "Some GPUs only read prompts (prefill), and others only write answers (decode). "
        "It is harder to run, but can save many GPUs on a large model."
    ),
    "Guessing ahead": "Speculative decoding: a small draft model guesses some tokens, and the model checks them.",
    "80% range": "Eight outcomes in ten lie inside it. For a plan's cash it covers demand and speed, but not prices.",
    "Planned order": "One for a later quarter. It is not signed now, and will be looked at again.",
    "Evidence": "Whether the model and GPU were measured, are similar to measured ones, or are extrapolated.",
}
LEFT_OUT = "Storage, network traffic, CPUs beyond the GPU servers, staff, software licences, tax and financing."
LOCKED = (
    "Formulas are locked against accidents, with no password. To sort a table, unprotect its sheet first. "
    "A formula that is typed over, or a row that is inserted, fails the check at the top of every sheet."
)
# These show in a title, a heading, a drop-down or the look of the sheets.
IN_PLAIN_SIGHT = (
    "title",
    "owner",
    "theme",
    "format",
    "start",
    "quarters",
    "team",
    "traffic",
    *LEDGER_ROWS.values(),
    *CASES,
)
NAMES = (
    "Formulas refer to other sheets by defined names, such as gpu_memory_gib, which the Glossary lists. "
    "There are no macros or links to other files. Workings are on hidden sheets, rows and columns: use Unhide."
)


def _pairs(sheet: Sheet, row: int, title: str, pairs: dict[str, str], style: Style = BODY) -> int:
    row = blocks.heading(sheet, row, title, 2)
    for term, text in pairs.items():
        sheet.put(row, 1, term, style.but(bold=True, indent=1, wrap=True))
        sheet.fit(Area(row, 1), term, style)
        sheet.box(Area(row, 2), text, BODY.but(wrap=True))
        row += 1
    return row + 1


def _leaves(value: Any, path: KeyPath, shown: set[KeyPath]) -> Iterator[tuple[KeyPath, Any]]:
    """The parts of a document that no input cell shows."""
    if isinstance(value, dict):
        for key, item in value.items():
            is_name = len(path) == 1 and isinstance(SCHEMA[str(path[0])], Named)
            if is_name or key not in IN_PLAIN_SIGHT:
                yield from _leaves(item, (*path, key), shown)
    elif isinstance(value, list) and any((*path, index) in shown for index in range(len(value))):
        for index, item in enumerate(value):
            yield from _leaves(item, (*path, index), shown)
    elif path not in shown and value not in (None, []):
        yield path, value


def _unshown(book: Book, document: Tree) -> dict[str, str]:
    """A workbook carries its whole scenario, so its sender must be able to see all of that."""
    paths = (path for (table, name), _ in book.input_places() for path in input_paths(book.result, table, name))
    shown = {path[:length] for path in paths if path for length in range(2, len(path) + 1)}
    sections: dict[str, list[str]] = {}
    for path, value in _leaves(document, (), shown):
        if path != ("plan", "gpus") and not (path[-1] == "gpus" and len(as_list(value)) == 1 and path[0] == "services"):
            sections.setdefault(dotted(path[:-1]), []).append(f"{path[-1]}: {flow_text(value, node_at(path))}")
    return {section: "; ".join(settings) for section, settings in sections.items()}


def guide_sheet(book: Book, sheet: Sheet, document: Tree) -> None:
    sheet.widen(1, 24, 100)
    dates = sorted(date[:10] for date in book.evaluation[Quote.as_of] if date[:1].isdigit())
    facts = {
        "Scenario": book.title,
        "Purpose": "To estimate how many GPUs serving these models takes, and what they cost.",
        "Owner": book.result.scenario.document.get("owner", "Not given"),
        "Built": book.date,
        "Prices": f"In US dollars. List prices were read between {dates[0]} and {dates[-1]}.",
        "Format version": str(WORKBOOK_FORMAT),
        "Left out": LEFT_OUT,
        "Formulas": NAMES,
        "Locked cells": LOCKED,
        "Needs a rebuild": (
            "Adding rows, services or quarters, proposing orders afresh, "
            "and whatever is labelled fixed at build time. Run: planner build THIS-FILE.xlsx"
        ),
    }
    row = _pairs(sheet, FIRST_ROW, "This workbook", facts)
    book.define(VERSION_NAME, sheet, Area(FIRST_ROW + 1 + list(facts).index("Format version"), 2))
    legend = {
        "Blue on yellow": "An input: change it freely.",
        "Orange": "An input that differs from its value when the workbook was built.",
        "Black": "A formula. It is locked.",
    }
    end = _pairs(sheet, row, "Colours", legend)
    sheet.put(row + 1, 1, "Blue on yellow", INPUT.but(is_input=False, bold=True, indent=1))
    sheet.put(row + 2, 1, "Orange", INPUT.but(is_input=False, bold=True, indent=1, fill="changed"))
    row = _pairs(sheet, end, "Terms", TERMS)
    if settings := _unshown(book, document):
        row = _pairs(sheet, row, "Settings that this file also carries", settings)
    index = {other.name: other.about.split(". ")[0].rstrip(".") + "." for other in book.sheets if other.is_visible}
    _pairs(sheet, row, "Sheets", index, BODY.but(colour="primary"))
    for offset, name in enumerate(index, start=1):
        sheet.worksheet._hyperlinks.append(Hyperlink(ref=f"A{row + offset}", location=f"'{name}'!A1"))  # type: ignore[attr-defined]


def _kind(column: Column) -> str:
    if isinstance(column, Input):
        return "input"
    return "formula" if isinstance(column, Rule) else "fixed"


def glossary_sheet(book: Book, sheet: Sheet) -> None:
    entries = [
        (column.label, column.unit.symbol, column.meaning, _kind(column), place.sheet.name, name_of(table, name))
        for (table, name), place in book.places.items()
        if (column := table.columns[name]).name != "number"
    ]
    sheet.widen(1, 42, 18, 92, 10, 20, 38)
    row = blocks.header(sheet, FIRST_ROW, ["Quantity", "Unit", "Meaning", "Kind", "Sheet", "Name in formulas"])
    for place, texts in enumerate(zip(*entries, strict=True), start=1):
        style = BODY if place in (1, 3) else NOTE
        sheet.add(Area(row, place, len(entries)), array(texts), style.but(indent=1, wrap=place <= 3))
        if place <= 3:
            sheet.fit_each(Area(row, place, len(entries)), array(texts), style)
    sheet.filtered = Area(FIRST_ROW, 1, len(entries) + 1)
    sheet.freeze(row)
