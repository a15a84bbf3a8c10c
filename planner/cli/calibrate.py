"""`planner calibrate`: fit the speed coefficients to a user's own benchmark runs."""

from pathlib import Path

import click

from planner.cli.options import PATH, report_written
from planner.cli.run_options import given_setup, run_options
from planner.errors import InputError

SETUP = ["model", "gpu", "engine", "weights", "kv_cache", "tp", "pp", "replicas"]
MODE_SETUP = ["prefill_workers", "prefill_tp", "draft_tokens"]  # shown if any run has them


@click.command()
@click.option("-o", "--output", required=True, type=PATH, help="The YAML file to write.")
@run_options
@click.option("--skip-refused", is_flag=True, help="Fit the runs that can be believed, and name the others.")
def calibrate(files: tuple[Path, ...], output: Path, skip_refused: bool, **setup: str | None) -> None:
    """Fit the speed model to your own runs. A scenario names the result under `calibration`.

    RUNS are files as for `planner predict`, with tpot_ms, ttft_ms or output_tokens_per_s. Six runs at different
    lengths and concurrencies are enough; the limit is 5,000. Nothing is written if a run cannot be believed, or if the
    error stays large.
    """
    from planner.calibration.calibrate import calibrate as calibrated
    from planner.calibration.modes import coverage
    from planner.calibration.reading.sources import listed, read_runs, unused_columns
    from planner.calibration.replicas import replicas
    from planner.catalog.catalog import shipped_catalog
    from planner.catalog.speed import shipped_fit
    from planner.cli.output import print_table
    from planner.files import write_text

    if output.suffix.lower() not in (".yaml", ".yml"):
        raise InputError(f"Cannot write {output}: its name must end in .yaml.")
    reading = read_runs(files, given_setup(setup), shipped_catalog())
    result = calibrated(reading, shipped_fit(), skip_refused)
    kept = write_text(output, result.text())
    if result.skipped:
        click.echo(f"Left out:\n{listed(result.skipped)}\n", err=True)
    runs = reading.runs.loc[result.runs.index]
    shown = SETUP + [name for name in MODE_SETUP if (runs[name] > 0).any()]
    setups = runs.assign(replicas=replicas(runs)).groupby(shown, sort=False, dropna=False)
    print_table(setups.size().reset_index(name="runs"))
    if unused := unused_columns(reading):
        click.echo(f"Columns that were not used: {', '.join(unused)}.")
    click.echo("\nMedian error; the left-out one is what to expect on other runs of these set-ups:")
    print_table(result.errors)
    click.echo("".join(f"\n{sentence}\n" for sentence in coverage(result.runs)))
    report_written(output, kept)
    click.echo("Name it in a scenario under `calibration:`.")
