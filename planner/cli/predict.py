"""`planner predict`: speed and memory for benchmark runs, and the error where they were measured."""

from pathlib import Path

import click

from planner.cli.options import PATH

SHOWN_INPUTS = ("model", "gpu", "tp", "input_tokens", "output_tokens", "concurrency")
SHOWN_RESULTS = (
    *("tpot_ms", "ttft_ms", "output_tokens_per_s", "output_tokens_per_s_low", "output_tokens_per_s_high"),
    *("kv_gib_per_gpu", "fits", "evidence"),
)


@click.command()
@click.argument("file", metavar="RUNS.csv", type=PATH)
@click.option("-o", "--output", type=PATH, help="Write every column to .csv, .json or .parquet.")
@click.option("--calibration", type=PATH, help="A file written by `planner calibrate`.")
def predict(file: Path, output: Path | None, calibration: Path | None) -> None:
    """Predict the speed and memory of runs, and show the error where they were measured.

    Each row needs a model and a gpu. It may give engine, weights, kv_cache, tp, pp, dp_attention, input_tokens,
    output_tokens, concurrency, load, prefix_hit_rate, latency_stat, memory_utilization, max_model_len and
    engine_version. A file may hold 100,000 runs, in 32 MiB.
    """
    from planner.cli.output import print_table, write_table
    from planner.engine.predict import PREFIX, TTFT_SCORED_UP_TO, error_table, predictions
    from planner.engine.run_files import csv_runs, read_runs_text
    from planner.engine.run_rows import checked_runs
    from planner.engine.runs import calibrated_scenario, evaluate_runs, fitted_scenario

    scenario = calibrated_scenario(calibration) if calibration else fitted_scenario()
    typed = csv_runs(read_runs_text(file), file)
    runs = checked_runs(typed, scenario.catalog)
    evaluation = evaluate_runs(runs, scenario)
    predicted = predictions(runs, evaluation)
    if output:
        write_table(runs[[name for name in typed[0].values if name not in predicted]].join(predicted), output)
        click.echo(f"Wrote {len(runs):,} predictions to {output}.")
    else:
        print_table(runs[list(SHOWN_INPUTS)].assign(**{name: predicted[PREFIX + name] for name in SHOWN_RESULTS}))
    if calibration and (others := sorted(set(runs["gpu"]) - set(scenario.document.get("gpus", {})))):
        click.echo(f"The calibration does not cover {', '.join(others)}.", err=True)
    if not (errors := error_table(runs, evaluation)).empty:
        click.echo(f"\nError against the file's measurements (TTFT up to a concurrency of {TTFT_SCORED_UP_TO}):")
        print_table(errors)
