"""The tables and the plot of docs/accuracy.md."""

from pathlib import Path

import pandas as pd
from fitting.coefficients import DRAFT, MODES, OTHER, SCALE, SERVING, SPEED_FILES, SPLIT, TOGETHER
from fitting.fleets import PUBLISHED_GPUS, sized_fleets
from fitting.left_out import LeftOut, range_of, share_inside
from matplotlib.figure import Figure

from planner.calibration.evaluate import evaluated
from planner.calibration.predict import error_percent, ratios
from planner.calibration.reading.rows import MEMORY_MEASURES
from planner.catalog.fitted import Fitted, Range
from planner.rules.inputs.coefficients import BASE, Tuning, coefficients_of
from planner.rules.inputs.hardware import EVIDENCE, MEASURED, SIMILAR

LABELS = {"tpot_ms": "TPOT", "output_tokens_per_s": "Throughput", "ttft_ms": "TTFT"}
PLOTTED = {"tpot_ms": "TPOT (ms)", "output_tokens_per_s": "throughput (tokens/s)"}
COLOURS = {SERVING: "#1f5fa8", OTHER: "#d9822b", SCALE: "#3c9a5f"}
DUMP = "dump"  # the `record` of runs whose labels were reconstructed
LOADS = {"Up to 2": 2, "To 8": 8, "To 32": 32, "To 128": 128, "To 512": 512, "To 2,048": 2048, "More": float("inf")}


def _percent(ratio: pd.Series, quantile: float = 0.5) -> str:
    return f"{error_percent(ratio, quantile):.1f}%" if ratio.count() else ""


def _both(ratio: pd.Series) -> str:
    return f"{_percent(ratio)} ({_percent(ratio, 0.9)})" if ratio.count() else ""


def _row(found: pd.DataFrame) -> dict[str, str]:
    return {"Runs": f"{len(found):,}"} | {label: _both(found[name]) for name, label in LABELS.items()}


def _errors(validation: LeftOut, fitted: pd.DataFrame) -> pd.DataFrame:
    ways = {
        "In the fit": fitted,
        "Pairing left out": validation.new_pairing,
        "Model left out": validation.new_model,
        "GPU generation left out": validation.new_generation,
        "Model left out, then six runs calibrated on": validation.calibrated,
    }
    return pd.DataFrame(
        {"File": f"`{file}`", "Scored": way} | _row(own)
        for file in SPEED_FILES
        for way, found in ways.items()
        if len(own := found[validation.runs["file"][found.index] == file])
    )


def _groups(runs: pd.DataFrame) -> dict[str, "pd.Series[bool]"]:
    """Each mode, with the runs whose labels were reconstructed apart."""
    dump = runs["record"] == DUMP
    groups = {}
    for mode in MODES:
        own = runs["mode"] == mode
        groups[mode.capitalize()] = own
        if (own & dump).any():
            groups |= {f"{mode.capitalize()}: `{DUMP}`": own & dump, f"{mode.capitalize()}: others": own & ~dump}
    return groups


def _modes(validation: LeftOut) -> pd.DataFrame:
    runs, found = validation.runs, validation.new_pairing
    scale, dump, stated = runs["file"] == SCALE, runs["record"] == DUMP, runs["accepted_tokens"].notna()
    groups = {name: found[own] for name, own in _groups(runs).items()} | {
        f"`{SCALE}`: `{DUMP}`": found[dump],
        f"`{SCALE}`: others": found[scale & ~dump],
        f"`{SCALE}`, using no stated accepted length": validation.new_pairing_unaided[scale],
        "Runs that state one, using it": found[stated],
        "The same, not using it": validation.new_pairing_unaided[stated],
    }
    return pd.DataFrame({"Pairing left out": name} | _row(own) for name, own in groups.items())


def _bias(validation: LeftOut) -> pd.DataFrame:
    runs = validation.runs
    loads = pd.cut(runs["concurrency"], [0, *LOADS.values()], labels=list(LOADS))

    def cell(ratio: pd.Series) -> str:
        return f"{ratio.median() - 1:+.0%} ({ratio.count()})" if ratio.count() else ""

    return pd.DataFrame(
        {"Requests for each replica": load}
        | {mode.capitalize(): cell(found["tpot_ms"][runs["mode"][found.index] == mode]) for mode in MODES}
        for load, found in validation.new_pairing.groupby(loads, observed=True)
    )


def _by(title: str, column: str, validation: LeftOut, fitted: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for name, runs in validation.runs.groupby(column):
        row = {title: name, "Runs": len(runs)}
        for measure in PLOTTED:
            row[f"{LABELS[measure]}, fitted"] = _percent(fitted[measure][runs.index])
            row[f"{LABELS[measure]}, model left out"] = _percent(validation.new_model[measure][runs.index])
        rows.append(row)
    return pd.DataFrame(rows).sort_values("Runs", ascending=False, kind="stable")


def _span(ends: Range) -> str:
    return f"{ends['fast']:.2f} to {ends['slow']:.2f} ({ends['slow'] / ends['fast']:.2f})"


def _ranges(fitted: Fitted) -> pd.DataFrame:
    modes = (TOGETHER, DRAFT, SPLIT)
    rows = [
        {"Evidence": label} | {mode.capitalize(): _span(range_of(fitted, label, mode)) for mode in modes}
        for label in EVIDENCE
    ]
    ttft = {mode.capitalize(): _span(fitted["ttft_range"]) for mode in modes}
    return pd.DataFrame([*rows, {"Evidence": "TTFT, in `predict`"} | ttft])


def _coverage(validation: LeftOut, fitted: Fitted) -> pd.DataFrame:
    runs = validation.runs
    ways = {
        "Pairing left out, inside `measured`": (validation.new_pairing, MEASURED),
        "Model left out, inside `similar`": (validation.new_model, SIMILAR),
    }
    files = {f"Together: `{file}`": runs["file"] == file for file in (SERVING, OTHER)}
    return pd.DataFrame(
        {"Throughputs": name}
        | {
            way: f"{share_inside(found[own], range_of(fitted, label, runs['mode'][own].iloc[0])):.0%}"
            for way, (found, label) in ways.items()
        }
        for name, own in sorted((_groups(runs) | files).items())
    )


def _fleets(folder: Path) -> pd.DataFrame:
    sized = sized_fleets(folder)
    return pd.DataFrame(
        {"Deployment": f"`{name}`", "Published GPUs": f"{published:,}", "Ours": f"{row['gpus']:,.0f}"}
        | {"Ratio": f"{row['gpus'] / published:.2f}", "Decode layout": row["layout"]}
        | {"Prefill and decode": f"{row['prefill_gpus']:,.0f} + {row['decode_gpus']:,.0f}"}
        for name, published in PUBLISHED_GPUS.items()
        for row in [sized.loc[name]]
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


def tables(validation: LeftOut, logs: pd.DataFrame, fitted: Fitted, folder: Path) -> dict[str, pd.DataFrame]:
    """By the name of the comment that marks each one's place in the page."""
    in_fit = ratios(validation.runs, evaluated(validation.runs, fitted))
    return {
        "errors": _errors(validation, in_fit),
        "modes": _modes(validation),
        "bias": _bias(validation),
        "fleets": _fleets(folder),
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
