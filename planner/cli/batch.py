"""`planner batch`."""

import warnings
from pathlib import Path
from typing import TYPE_CHECKING

import click

from planner.cli.options import OUTPUT_FOLDER, PATH, loaded, report_kept, set_option
from planner.errors import InputWarning

if TYPE_CHECKING:
    import pandas as pd

    from planner.batch import CaseRow
    from planner.cli.batch_folder import Leftovers

CASE_FAILED = 1  # the exit status
CASES = "cases.csv"
MOST_CASES_SHOWN = 30
MOST_FILES_NAMED = 30
FIRST_COLUMNS = ("case", "cash", "expense")
COLUMNS_ALWAYS = (*FIRST_COLUMNS, "changes", "error")
SHOWN_COLUMNS = (
    *("case", "orders", "cash", "left_to_pay", "expense", "peak_gpus", "cash_held", "cash_proposed"),
    "grid_cost_per_month",
)


def _frame(rows: "list[CaseRow]") -> "pd.DataFrame":
    import pandas as pd

    frame = pd.DataFrame(rows)
    return frame.reindex(columns=list(dict.fromkeys([*FIRST_COLUMNS, *frame, "error"])))


def _is_our_table(path: Path) -> bool:
    from planner.analysis.cases import Figures
    from planner.cli.table_files import has_columns

    optional = Figures.__optional_keys__ - set(COLUMNS_ALWAYS)
    return path.name == CASES and has_columns(path, COLUMNS_ALWAYS, optional)


def _report(leftovers: "Leftovers", folder: Path) -> None:
    for path, kept in leftovers.renamed.items():
        report_kept(path, kept)
    if names := [path.name for path in leftovers.others]:
        more = f" and {len(names) - MOST_FILES_NAMED:,} more" if len(names) > MOST_FILES_NAMED else ""
        click.echo(f"Kept in {folder}, but not from this run: {', '.join(names[:MOST_FILES_NAMED])}{more}.")


@click.command()
@click.argument("scenarios", nargs=-1, required=True, type=PATH, metavar="SCENARIO...")
@click.option("-o", "--output", type=PATH, metavar="DIR", help="Where to write.  [default: output/NAME-batch]")
@click.option("--summary-only", is_flag=True, help="Write no workbook for each case.")
@click.option("--hold-orders", is_flag=True, help="Keep the base plan's proposed orders in every case.")
@set_option
def batch(
    scenarios: tuple[Path, ...], output: Path | None, summary_only: bool, hold_orders: bool, sets: tuple[str, ...]
) -> None:
    """Run every what-if and sweep case, and compare them.

    Orders that a scenario gives are held in every case. Orders that it leaves to the planner are proposed afresh for
    each, unless you hold them. Named what-ifs are shown both ways. If a case fails, the rest are written, and the exit
    status is 1.
    """
    from planner.analysis.cases import BatchScenario
    from planner.analysis.conclusion import conclusion
    from planner.batch import COMPARISON, Batch, all_tasks, run_batch
    from planner.cli.batch_folder import publish, unfinished
    from planner.cli.output import print_table, progress_bar, write_table
    from planner.engine.result import Result
    from planner.files import check_replaceable
    from planner.workbook.comparison import write_comparison

    sources = [loaded(path, sets) for path in scenarios]
    folder, comparison = output or OUTPUT_FOLDER / f"{sources[0].name}-batch", f"{COMPARISON}.xlsx"
    bases = [BatchScenario.of(source) for source in sources]
    tasks = all_tasks(bases)
    cases = [task.case for task in tasks]
    workbooks = [] if summary_only else [task.file_name for task in tasks]
    for name in (CASES, comparison, *workbooks):  # before the work, not after it
        check_replaceable(folder / name)
    with unfinished(folder) as scratch:
        job = Batch(bases, hold_orders, None if summary_only else scratch)
        with progress_bar(f"{len(cases):,} cases") as progress:
            outcomes = run_batch(job, tasks, progress)
        rows = list(map(job.row, cases, outcomes))
        write_table(frame := _frame(rows), scratch / CASES)
        write_comparison(Result(sources[0]), rows, concluded := conclusion(frame), scratch / comparison)
        written = [*(row["workbook"] for row in rows if "workbook" in row), comparison, CASES]
        leftovers = publish(scratch, written, scenarios, _is_our_table)

    click.echo(concluded + "\n")
    print_table(frame.head(MOST_CASES_SHOWN).filter(SHOWN_COLUMNS).dropna(axis="columns", how="all"))
    for message in dict.fromkeys(message for outcome in outcomes for message in outcome.warnings):
        warnings.warn(message, InputWarning, stacklevel=1)
    for case, outcome in zip(cases, outcomes, strict=True):
        if "error" in outcome.figures:
            click.secho(f"Case '{case.name}' failed: {outcome.figures['error']}", fg="red", err=True)
    _report(leftovers, folder)
    click.echo(f"Wrote {len(rows):,} cases to {folder / CASES}")
    click.echo(f"Wrote {folder / comparison}")
    if any("error" in row for row in rows):
        click.get_current_context().exit(CASE_FAILED)
