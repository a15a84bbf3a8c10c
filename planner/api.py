"""The Python interface."""

from pathlib import Path

from planner.analysis.advice import Advised as Result
from planner.engine.size import size
from planner.orders import settle
from planner.progress import Progress, unreported
from planner.scenario.review import reviewed
from planner.scenario.scenario import Overrides, Scenario, read_scenario

__all__ = ["Result", "Scenario", "evaluate", "load", "size", "write_workbook"]

WORKBOOK_ENDINGS = (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")


def load(path: str | Path, overrides: Overrides = ()) -> Scenario:
    """Read a YAML scenario, or a workbook that the planner built. Overrides are values by path, as for `--set`."""
    if Path(path).suffix.lower() not in WORKBOOK_ENDINGS:
        return reviewed(read_scenario(Path(path), overrides))
    from planner.workbook.readback.read import read_workbook  # openpyxl is slow to import

    return reviewed(read_workbook(Path(path), overrides))


def evaluate(scenario: Scenario, progress: Progress = unreported) -> Result:
    """Size and cost everything in a scenario, and propose what it leaves open."""
    return Result.of(settle.evaluate(scenario, progress))


def write_workbook(result: Result, path: str | Path, brief: bool = False) -> Path | None:
    """Write the live workbook or, with `brief`, only the values of its summaries.

    A file there that is not ours, has been changed since it was built, or is a live workbook that a brief would
    replace, is kept under another name, which is returned.
    """
    from planner.workbook.write import write_book

    return write_book(result, Path(path), brief)
