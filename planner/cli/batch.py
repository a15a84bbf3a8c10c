"""`planner batch`."""

from pathlib import Path

import click

from planner.cli.options import OUTPUT_FOLDER, PATH, loaded, report_written, set_option

MOST_CASES_SHOWN = 30
FIRST_COLUMNS = ("case", "cash", "expense")
SHOWN_COLUMNS = ("case", "orders", "cash", "expense", "peak_gpus", "cash_held", "cash_proposed", "grid_cost_per_month")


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
    each, unless you hold them. Named what-ifs are shown both ways.
    """
    import pandas as pd

    from planner.batch import COMPARISON, Batch, all_cases, run_batch
    from planner.cli.output import print_table, progress_bar, write_table
    from planner.engine.cases import Family
    from planner.engine.result import Result
    from planner.workbook.comparison import write_comparison

    sources = [loaded(path, sets) for path in scenarios]
    families = list(map(Family.of, sources))
    cases, folder, rows = all_cases(families), output or OUTPUT_FOLDER / f"{sources[0].name}-batch", []
    with progress_bar(f"{len(cases):,} cases") as progress:
        for row in run_batch(Batch(families, hold_orders, None if summary_only else folder), cases):
            rows.append(row)
            progress(len(rows), len(cases))
    frame = pd.DataFrame(rows)
    frame = frame.reindex(columns=list(dict.fromkeys([*FIRST_COLUMNS, *frame, "error"])))
    write_table(frame.drop(columns="kept", errors="ignore"), folder / "cases.csv")
    kept = write_comparison(Result(sources[0]), rows, folder / f"{COMPARISON}.xlsx")
    print_table(frame.head(MOST_CASES_SHOWN).filter(SHOWN_COLUMNS).dropna(axis="columns", how="all"))
    for row in rows:
        if "error" in row:
            click.secho(f"Case '{row['case']}' failed: {row['error']}", fg="red", err=True)
        if "kept" in row:
            click.echo(f"{row['workbook']} had been changed. It is kept as {row['kept']}.")
    click.echo(f"Wrote {len(rows):,} cases to {folder / 'cases.csv'}")
    report_written(folder / f"{COMPARISON}.xlsx", kept)
