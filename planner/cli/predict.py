"""`planner predict`: speed and memory for benchmark runs, and the error where they were measured."""

from pathlib import Path

import click

from planner.cli.options import PATH
from planner.cli.run_options import given_setup, run_options

SHOWN_INPUTS = ("model", "gpu", "tp", "input_tokens", "output_tokens", "concurrency")
SHOWN_RESULTS = (
    *("tpot_ms", "ttft_ms", "output_tokens_per_s", "output_tokens_per_s_low", "output_tokens_per_s_high"),
    *("kv_gib_per_gpu", "fits", "evidence", "reason"),
)
REFUSED = "refused"  # the column that says why a run cannot be believed


@click.command()
@click.option("-o", "--output", type=PATH, help="Write every column to .csv, .json or .parquet.")
@click.option("--calibration", type=PATH, help="A file written by `planner calibrate`.")
@run_options
def predict(files: tuple[Path, ...], output: Path | None, calibration: Path | None, **setup: str | None) -> None:
    """Predict the speed and memory of runs, and show the error where they were measured.

    RUNS are CSV files, or the JSON results of `vllm bench serve`, SGLang, AIPerf, genai-perf or GuideLLM. The options
    give the set-up of every JSON result, and fill in what a CSV file leaves empty.

    Each row of a CSV file needs a model and a gpu. It may give engine, weights, kv_cache, tp, pp, dp_attention,
    replicas, input_tokens, output_tokens, concurrency, load, prefix_hit_rate, latency_stat, memory_utilization,
    max_model_len, engine_version and date. A split run gives prefill_workers or prefill_gpus, prefill_tp, and
    decode_workers or decode_gpus; a speculative one gives speculative, draft_tokens or accepted_tokens. Concurrency and
    throughput are for the whole deployment. The limits are 100,000 runs, and 32 MiB a file.
    """
    from planner.calibration.evaluate import calibrated_scenario, evaluate_runs, fitted_scenario
    from planner.calibration.judging.causes import refusals_of
    from planner.calibration.predict import PREFIX, TTFT_SCORED_UP_TO, error_table, predictions
    from planner.calibration.reading.rows import MEASURES
    from planner.calibration.reading.sources import listed, read_runs
    from planner.calibration.replicas import one_replica
    from planner.cli.output import print_table, write_table

    scenario = calibrated_scenario(calibration) if calibration else fitted_scenario()
    runs, columns, unread = read_runs(files, given_setup(setup), scenario.catalog)
    replica = one_replica(runs)
    evaluation = evaluate_runs(replica, scenario)
    predicted = predictions(runs, evaluation)
    refusals = refusals_of(runs, scenario)
    if output:
        table = runs[[name for name in columns if name not in predicted and name != REFUSED]].join(predicted)
        if refusals:
            table[REFUSED] = runs.index.map({run: refusal.cause for run, refusal in refusals.items()})
        write_table(table, output, optional=[REFUSED])
        click.echo(f"Wrote {len(runs):,} predictions to {output}.")
    else:
        print_table(runs[list(SHOWN_INPUTS)].assign(**{name: predicted[PREFIX + name] for name in SHOWN_RESULTS}))
    if unread:
        click.echo(f"Warning: these results hold no run, and are left out:\n{listed(unread)}", err=True)
    if refusals:
        heading = "Warning: these runs cannot be compared with their predictions, and `calibrate` refuses them:"
        click.echo(f"{heading}\n{listed(list(refusals.values()))}", err=True)
        replica.loc[runs.index.isin(list(refusals)), list(MEASURES)] = float("nan")
    if calibration and (others := sorted(set(runs["gpu"]) - set(scenario.document.get("gpus", {})))):
        click.echo(f"The calibration does not cover {', '.join(others)}.", err=True)
    if not (errors := error_table(replica, evaluation)).empty:
        click.echo(f"\nError against the measurements (TTFT up to a concurrency of {TTFT_SCORED_UP_TO}):")
        print_table(errors)
