"""Reading a workbook back: the scenario that it was built from, with what people have typed since."""

import math
import warnings
import zlib
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from planner.engine.result import Result
from planner.errors import InputError, InputWarning
from planner.rules.grid.rows import GridRow
from planner.rules.reports.plan_summary import Totals
from planner.scenario.odds import without_lost_odds
from planner.scenario.overrides import with_value
from planner.scenario.scenario import Overrides, Scenario, build_scenario
from planner.workbook.layout.book import name_of
from planner.workbook.readback.leftovers import leftovers, listed, unknown_inputs
from planner.workbook.readback.migrations import migrated, rename_cells, with_conditions
from planner.workbook.readback.own_catalog import with_fitted_network
from planner.workbook.readback.record import RECORD_NAME, Record
from planner.workbook.readback.typed import Reader
from planner.workbook.sheets.guide import VERSION_NAME, WORKBOOK_FORMAT
from planner.workbook.sheets.what_ifs import saved_cases
from planner.workbook.xlsx.package import is_as_built
from planner.workbook.xlsx.saved import Saved

SAME_TOTAL_USD = 0.5
TOTALS = {"The plan's cash": Totals.cash, "The cost a month of all grid rows": GridRow.cost_per_month}


def _record(saved: Saved) -> Record:
    if not saved.has(RECORD_NAME):
        raise InputError(
            f"{saved.path} was not built by the planner, or is a values-only brief, so it holds no scenario."
        )
    version = str(saved.cells(VERSION_NAME)[0].value if saved.place(VERSION_NAME) else "")
    if version.isdecimal() and int(version[:9]) > WORKBOOK_FORMAT:
        raise InputError(
            f"{saved.path} has format {version}, but this release reads up to {WORKBOOK_FORMAT}. Upgrade the planner."
        )
    chunks = [cell.value for cell in saved.cells(RECORD_NAME) if cell.value]
    try:
        record = Record.from_chunks(chunks)
    except (ValueError, TypeError, zlib.error) as error:
        raise InputError(f"{saved.path} is damaged: the scenario on its hidden sheet cannot be read.") from error
    return migrated(record)


def _other_totals(saved: Saved, result: Result) -> Iterator[str]:
    """Where the file shows another answer than its inputs now give: after a change of rules, or a typed-over cell."""
    for label, cell in TOTALS.items():
        name = name_of(cell.table, cell.name)
        if not (result.evaluation.has(cell.table) and saved.place(name)):
            continue
        shown = [found.value for found in saved.cells(name) if isinstance(found.value, int | float)]
        ours = [value for value in result.evaluation[cell].tolist() if value == value]
        if shown and not math.isclose(sum(shown), sum(ours), abs_tol=SAME_TOTAL_USD):
            now = f"${sum(ours):,.0f}" if ours else "no total"
            yield f"{label} is ${sum(shown):,.0f} in the file. From its inputs, this release gives {now}."


def read_workbook(path: Path, overrides: Overrides = ()) -> Scenario:
    """An input that is not valid is an error. Anything else that a rebuild would drop gives an InputWarning."""
    with closing(Saved(path)) as saved:
        record = _record(saved)
        rename_cells(saved)
        as_built = without_lost_odds(record.document)  # the what-ifs are on their sheet alone
        reader = Reader(saved, Result(build_scenario(as_built, str(path), path.stem, record.catalog)))
        raw = without_lost_odds(record.document | saved_cases(saved, reader.notes))
        if lost := record.document.get("odds", {}).keys() - raw.get("odds", {}).keys():
            reader.notes.append(f"The odds of {', '.join(sorted(lost))} go with the cleared what-ifs.")
        for where, value in reader.changes():
            raw = with_value(raw, where, value)
        notes = [*reader.notes, *unknown_inputs(saved, record)]
        if not is_as_built(path):
            notes += leftovers(saved, record, reader.carried, reader.unread)
        _warn(path, notes)
        if reader.faults:
            raise InputError(listed(reader.faults, "\n"))
        catalog = with_fitted_network(record.catalog)
        scenario = build_scenario(with_conditions(raw, record), str(path), path.stem, catalog)
        _warn(path, list(_other_totals(saved, Result(scenario))))
    return scenario.changed(overrides) if overrides else scenario


def _warn(path: Path, notes: list[str]) -> None:
    for note in dict.fromkeys(notes):
        warnings.warn(f"{path}: {note}", InputWarning, stacklevel=4)
