"""`planner diff`, `planner pull` and `planner roll`."""

import os
from pathlib import Path

import click

from planner.cli.options import PATH, loaded, report_written, scenario_argument, set_option
from planner.errors import InputError

yaml_output = click.option("-o", "--output", type=PATH, required=True, metavar="FILE.yaml", help="Where to write it.")


@click.command()
@click.argument("first", type=PATH, metavar="A")
@click.argument("second", type=PATH, metavar="B")
@click.option("-o", "--output", type=PATH, metavar="FILE", help="Also write the table as .csv, .json or .parquet.")
@set_option
def diff(first: Path, second: Path, output: Path | None, sets: tuple[str, ...]) -> None:
    """Show what changed from A to B, and what each change did to GPUs and cost.

    Changes are made in the order shown, each on top of those above it. --set applies to B.
    """
    from planner.analysis.diff import COMPARED
    from planner.analysis.diff import diff as compare
    from planner.cli.output import print_table, progress_bar, write_table

    scenarios = loaded(first, ()), loaded(second, sets)
    with progress_bar("Comparing") as progress:
        changes, totals = compare(*scenarios, progress)
    if output:
        write_table(changes, output, optional=COMPARED)
    if len(changes) == 1:
        click.echo("No input differs.")
    else:
        print_table(changes)
    click.echo()
    print_table(totals)


@click.command()
@click.argument("book", type=PATH, metavar="BOOK.xlsx")
@yaml_output
@click.option("--base", type=PATH, metavar="FILE.yaml", help="Extend this scenario, and save only the differences.")
@set_option
def pull(book: Path, output: Path, base: Path | None, sets: tuple[str, ...]) -> None:
    """Save a workbook's inputs as a tidy scenario."""
    from planner.analysis.diff import only_differences
    from planner.analysis.tidy import tidy
    from planner.catalog.catalog import shipped_catalog
    from planner.engine.result import Result
    from planner.scenario.write import write_scenario

    scenario = loaded(book, sets)
    if base is None:
        document = tidy(Result(scenario), shipped_catalog())
    elif base.resolve() == output.resolve() or base.suffix.lower() == ".xlsx":
        raise InputError("--base must be a YAML scenario, and not the file to write.")
    else:
        extends = Path(os.path.relpath(base.resolve(), output.resolve().parent)).as_posix()
        document = {"extends": extends} | only_differences(scenario, loaded(base, ()))
    report_written(output, write_scenario(document, output))


@click.command()
@scenario_argument
@yaml_output
@set_option
def roll(scenario: Path, output: Path, sets: tuple[str, ...]) -> None:
    """Move a plan on by a quarter, turning placed orders into holdings."""
    from planner.analysis.roll import rolled
    from planner.analysis.tidy import tidy
    from planner.catalog.catalog import shipped_catalog
    from planner.engine.result import Result
    from planner.orders.settle import settled
    from planner.scenario.write import write_scenario

    if not (source := loaded(scenario, sets)).has_plan:
        raise InputError(f"{scenario} has no plan to roll forward.")
    later = rolled(settled(source))
    report_written(output, write_scenario(tidy(Result(later), shipped_catalog()), output))
    click.echo(
        f"It starts in {later.document['plan']['start']}. Lists of demand repeat their last figure, "
        "a list of budgets has none for the new quarter, and prices are "
        "unchanged: check these. Orders not yet placed stay; --set orders=auto proposes the unsigned ones afresh."
    )
