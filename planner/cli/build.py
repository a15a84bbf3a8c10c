"""`planner build` and `planner table`."""

from pathlib import Path

import click

from planner.cli.options import OUTPUT_FOLDER, PATH, loaded, report_written, scenario_argument, set_option

LAST_MAIN_COLUMN = {"grid": "cost_per_m_output_tokens", "sizing": "peak_requests_per_s", "costs": "cash_high"}


@click.command()
@scenario_argument
@click.option("-o", "--output", type=PATH, metavar="FILE.xlsx", help="Where to write it.  [default: output/NAME.xlsx]")
@click.option("--brief", is_flag=True, help="Write only the summaries, as values, for people who only read.")
@set_option
def build(scenario: Path, output: Path | None, brief: bool, sets: tuple[str, ...]) -> None:
    """Write the workbook, and print the answer."""
    from planner.analysis.advice import Advised
    from planner.analysis.answer import answer, problems
    from planner.cli.output import progress_bar
    from planner.orders.settle import settled
    from planner.workbook.write import write_book

    source = loaded(scenario, sets)
    file_name = f"{source.name}-brief.xlsx" if brief else f"{source.name}.xlsx"
    output = output or OUTPUT_FOLDER / file_name
    with progress_bar("Building") as progress:
        result = Advised.of(settled(source))
        kept = write_book(result, output, brief, progress)
        lines = list(answer(result))
    click.secho(source.title, bold=True)
    click.echo("\n".join(lines))
    for problem in problems(result):
        click.secho(problem, fg="red", err=True)
    report_written(output, kept)


@click.command()
@scenario_argument
@click.argument("name")
@click.option("-o", "--output", type=PATH, metavar="FILE", help="Write it as .csv, .json or .parquet.")
@click.option("--all", "every_column", is_flag=True, help="Print every column. A file always has them all.")
@set_option
def table(scenario: Path, name: str, output: Path | None, every_column: bool, sets: tuple[str, ...]) -> None:
    """Print a result table, or write it to a file.

    NAME is grid, sizing, fleet, orders, costs, chargeback, years, hosting, buying, commitments, outcomes,
    alternatives or savings.
    """
    from planner.analysis.answer import problems
    from planner.api import evaluate
    from planner.cli.output import print_table, progress_bar, write_table
    from planner.rules.inputs.asks import GRID_AXES

    source = loaded(scenario, sets)
    with progress_bar("Evaluating") as progress:
        result = evaluate(source, progress)
        frame = result.table(name)
        if output:
            write_table(frame, output, optional=GRID_AXES if name.lower() == "grid" else ())
    if output:
        click.echo(f"Wrote {len(frame):,} rows to {output}")
    elif every_column:
        print_table(frame)
    else:
        main_columns = frame.loc[:, : LAST_MAIN_COLUMN.get(name.lower())]
        reason_last = sorted(main_columns, key=lambda column: column == "reason")
        print_table(main_columns[reason_last])
    for problem in problems(result):
        click.secho(problem, fg="red", err=True)
