"""The tables and the plot of docs/accuracy.md."""

from pathlib import Path

import pandas as pd
from fitting.coefficients import OTHER, SERVING
from fitting.left_out import LeftOut, share_inside
from matplotlib.figure import Figure

from planner.calibration.evaluate import evaluated
from planner.calibration.predict import error_percent, ratios
from planner.calibration.reading.rows import MEMORY_MEASURES
from planner.catalog.fitted import Fitted
from planner.rules.inputs.coefficients import BASE, Tuning, coefficients_of
from planner.rules.inputs.hardware import SIMILAR

LABELS = {"tpot_ms": "TPOT", "output_tokens_per_s": "Throughput", "ttft_ms": "TTFT"}
PLOTTED = {"tpot_ms": "TPOT (ms)", "output_tokens_per_s": "throughput (tokens/s)"}
COLOURS = {SERVING: "#1f5fa8", OTHER: "#d9822b"}


def _percent(ratio: pd.Series, quantile: float = 0.5) -> str:
    return f"{error_percent(ratio, quantile):.1f}%" if ratio.count() else ""


def _both(ratio: pd.Series) -> str:
    return f"{_percent(ratio)} ({_percent(ratio, 0.9)})"


def _errors(validation: LeftOut, fitted: pd.DataFrame) -> pd.DataFrame:
    ways = {
        "In the fit": fitted,
        "Model left out": validation.new_model,
        "That model, GPU and engine together left out": validation.new_pairing,
        "GPU generation left out": validation.new_generation,
        "Model left out, then six runs calibrated on": validation.calibrated,
    }
    rows = []
    for file in (SERVING, OTHER):
        for way, found in ways.items():
            if len(own := found[validation.runs["file"][found.index] == file]):
                errors = {label: _both(own[name]) for name, label in LABELS.items()}
                rows.append({"File": f"`{file}`", "Scored": way, "Runs": f"{len(own):,}"} | errors)
    return pd.DataFrame(rows)


def _by(title: str, column: str, validation: LeftOut, fitted: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for name, runs in validation.runs.groupby(column):
        row = {title: name, "Runs": len(runs)}
        for measure in PLOTTED:
            row[f"{LABELS[measure]}, fitted"] = _percent(fitted[measure][runs.index])
            row[f"{LABELS[measure]}, model left out"] = _percent(validation.new_model[measure][runs.index])
        rows.append(row)
    return pd.DataFrame(rows).sort_values("Runs", ascending=False, kind="stable")


def _ranges(fitted: Fitted) -> pd.DataFrame:
    ranges = fitted["ranges"] | {"TTFT, in `predict`": fitted["ttft_range"]}
    return pd.DataFrame(
        {"Evidence": name, "Times from": f"{ends['fast']:.2f}", "to": f"{ends['slow']:.2f}"}
        | {"Top over bottom": f"{ends['slow'] / ends['fast']:.2f}"}
        for name, ends in ranges.items()
    )


def _coverage(validation: LeftOut, fitted: Fitted) -> pd.DataFrame:
    return pd.DataFrame(
        {"File": f"`{file}`", "Left-out throughputs inside the `similar` range": f"{share:.0%}"}
        for file in (SERVING, OTHER)
        for share in [share_inside(validation.new_model[validation.runs["file"] == file], fitted["ranges"][SIMILAR])]
    )


def _memory(logs: pd.DataFrame, fitted: Fitted) -> pd.DataFrame:
    ways = {"Error": logs, "Without `engine_version`": logs.assign(engine_version=None)}
    found = {way: ratios(rows, evaluated(rows, fitted)) for way, rows in ways.items()}
    return pd.DataFrame(
        {"Figure": f"`{name}`", "Logs": logs[name].count()} | {way: _both(found[way][name]) for way in ways}
        for name in MEMORY_MEASURES
    )


def _coefficients(fitted: Fitted) -> pd.DataFrame:
    return pd.DataFrame(
        {"Name": f"`{name}`", "What it is": f"{column.label}. {column.meaning}", "Prior": f"{column.prior.value:g}"}
        | {"Base": f"{fitted['coefficients'][BASE][name]:.3g}"}
        for name, column in coefficients_of(Tuning).items()
    )


def tables(validation: LeftOut, logs: pd.DataFrame, fitted: Fitted) -> dict[str, pd.DataFrame]:
    """By the name of the comment that marks each one's place in the page."""
    in_fit = ratios(validation.runs, evaluated(validation.runs, fitted))
    return {
        "errors": _errors(validation, in_fit),
        "models": _by("Model", "shape", validation, in_fit),
        "gpus": _by("GPU", "gpu", validation, in_fit),
        "ranges": _ranges(fitted),
        "coverage": _coverage(validation, fitted),
        "memory": _memory(logs, fitted),
        "coefficients": _coefficients(fitted),
    }


def draw(validation: LeftOut, path: Path) -> None:
    figure = Figure(figsize=(10, 5), layout="constrained")
    figure.suptitle("Predicted against measured, with each model left out of the fit")
    for axes, (name, label) in zip(figure.subplots(1, len(PLOTTED)), PLOTTED.items(), strict=True):
        for file, colour in COLOURS.items():
            observed = validation.runs[name][validation.runs["file"] == file]
            predicted = observed * validation.new_model[name][observed.index]
            axes.scatter(observed, predicted, s=8, alpha=0.45, linewidths=0, color=colour, label=file)
        ends = validation.runs[name].agg(["min", "max"])
        axes.plot(ends, ends, color="black", linewidth=0.7, label="exact")
        axes.set(xscale="log", yscale="log", xlabel=f"Measured {label}", ylabel=f"Predicted {label}")
        axes.legend(frameon=False, markerscale=2)
    figure.savefig(path, dpi=100)
