"""Reading any mix of CSV and JSON files as one table of runs."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from planner.calibration.predict import PREFIX
from planner.calibration.reading.csv_files import csv_runs, read_runs_text
from planner.calibration.reading.dates import iso_date
from planner.calibration.reading.json_files import ORIGIN, is_json, result_runs
from planner.calibration.reading.rows import COLUMNS, MOST_RUNS, Refusal, TypedRun, checked_runs, parsed
from planner.catalog.catalog import Catalog
from planner.errors import InputError
from planner.spelling import option_of

MOST_REFUSALS_LISTED = 10


class Reading(NamedTuple):
    runs: pd.DataFrame
    columns: list[str]  # that the files and options gave
    unread: list[Refusal]  # results that hold no run


def read_runs(files: Sequence[Path], given: Mapping[str, str], catalog: Catalog) -> Reading:
    """`given` holds the set-up's options, by column."""
    for name, text in given.items():
        try:
            parsed(name, text)
            if name == "date":
                iso_date(text)
        except InputError as error:
            raise InputError(f"{option_of(name)}: {error}") from None
    read: list[TypedRun | Refusal] = []
    for file in files:
        text = read_runs_text(file)
        read += result_runs(text, file, given) if is_json(text, file) else csv_runs(text, file, given)
        if len(read) > MOST_RUNS:
            raise InputError(f"The files are past the limit of {MOST_RUNS:,} runs. Give fewer.")
    typed = [run for run in read if isinstance(run, TypedRun)]
    unread = [run for run in read if isinstance(run, Refusal)]
    if not typed:
        raise InputError(listed(unread))
    columns = list(dict.fromkeys(name for run in typed for name in run.values))
    return Reading(checked_runs(typed, catalog), columns, unread)


def unused_columns(reading: Reading) -> list[str]:
    """Those of the files' own that play no part."""
    return [name for name in reading.columns if name not in (*COLUMNS, ORIGIN) and not name.startswith(PREFIX)]


def listed(refusals: Sequence[Refusal]) -> str:
    """One on each line, up to a limit."""
    lines = list(map(str, refusals[:MOST_REFUSALS_LISTED]))
    if len(refusals) > len(lines):
        lines.append(f"... and {len(refusals) - len(lines):,} more.")
    return "\n".join(lines)
