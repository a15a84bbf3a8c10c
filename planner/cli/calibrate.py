"""`planner calibrate`: fit the speed coefficients to a user's own benchmark runs."""

import os
from pathlib import Path

import click

from planner.cli.options import PATH, report_written
from planner.errors import InputError

SETUP = ["gpu", "engine", "weights", "kv_cache", "tp", "pp"]


@click.command()
@click.argument("files", metavar="RUNS...", nargs=-1, required=True, type=PATH)
@click.option("-o", "--output", required=True, type=PATH, help="The YAML file to write.")
@click.option("--model", help="A catalog name, a path to a config.json, or a Hugging Face id.")
@click.option("--gpu", help="Such as H100-SXM.")
@click.option("--tp", metavar="N", help="GPUs that share each layer.")
@click.option("--pp", metavar="N", help="Pipeline stages.")
@click.option("--dp-attention", metavar="yes|no", help="Whether each GPU has requests of its own.")
@click.option("--engine", help="vllm, sglang or trtllm.")
@click.option("--weights", help="Such as fp8. By default, as the model is stored.")
@click.option("--kv-cache", help="bf16 or fp8.")
def calibrate(files: tuple[Path, ...], output: Path, **setup: str | None) -> None:
    """Fit the speed model to your own runs. A scenario names the result under `calibration`.

    RUNS are CSV files as for `planner predict`, with tpot_ms, ttft_ms or output_tokens_per_s, or the JSON results of
    `vllm bench serve`, SGLang, AIPerf or genai-perf. The options give the set-up of every JSON result, and fill in
    what a CSV file leaves empty. Six runs at different lengths and concurrencies are enough; the limit is 5,000.
    """
    from planner.catalog.catalog import shipped_catalog
    from planner.catalog.speed import shipped_fit
    from planner.cli.output import print_table
    from planner.engine.calibrate import calibrate as calibrated
    from planner.engine.result_files import is_json, result_runs
    from planner.engine.run_files import csv_runs, read_runs_text
    from planner.engine.run_rows import checked_runs
    from planner.files import write_text

    if output.suffix.lower() not in (".yaml", ".yml"):
        raise InputError(f"Cannot write {output}: its name must end in .yaml.")
    given = {name: value for name, value in setup.items() if value}
    if "model" in given and os.path.exists(given["model"]):  # noqa: PTH110 - Path's raises for an overlong name
        given["model"] = str(Path(given["model"]).resolve())  # a file's own paths start from its folder
    typed = []
    for file in files:
        text = read_runs_text(file)
        typed += result_runs(text, file, given) if is_json(text, file) else csv_runs(text, file)
    for run in typed:
        run.values.update({name: value for name, value in given.items() if not run.values.get(name)})
    result = calibrated(checked_runs(typed, shipped_catalog()), shipped_fit())
    kept = write_text(output, result.text())
    print_table(result.runs.groupby(SETUP, sort=False).size().reset_index(name="runs"))
    click.echo("\nMedian error; the left-out one is what to expect on other runs of these set-ups:")
    print_table(result.errors)
    click.echo()
    report_written(output, kept)
    click.echo("Name it in a scenario under `calibration:`.")
