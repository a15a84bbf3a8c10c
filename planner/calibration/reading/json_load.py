"""The load and the speeds in a benchmark's JSON result."""

import math
from typing import Any

from planner.calibration.reading.json_formats import ResultFormat, found
from planner.calibration.reading.rows import COLUMNS, UNSET
from planner.catalog.rows import Value
from planner.errors import InputError
from planner.rules.serving.runs import BATCH, MEAN
from planner.rules.units import MS_PER_SECOND

LONGEST_RAMP = 0.1  # of the measured time. The load is half on average while it rises, so its mean falls by 5%
NO_RATE = UNSET | {"inf", "infinity"}


def load_of(result: Any, form: ResultFormat) -> dict[str, Value]:
    """The values of the columns that describe the load and how it was served."""
    stated = form.figures_of(result)
    if messages := found(result, *form.errors):
        stated.setdefault("failed", sum(map(bool, messages)))
    if stated.get("completed") == 0 or ("completed" not in stated and stated.get("failed")):
        raise InputError("every request failed.")
    figures = {name: value for name, value in stated.items() if value}  # tools write 0 for what they did not measure
    _add_lengths(figures, form)
    _add_in_flight(figures)
    if {"total_draft_tokens", "draft_steps"} <= figures.keys():  # some steps guess fewer than the server is set to
        figures["draft_tokens"] = math.ceil(figures["total_draft_tokens"] / figures["draft_steps"])
    values: dict[str, Value] = {name: value for name, value in figures.items() if name in COLUMNS}
    values |= {"concurrency": max(figures["mean_in_flight"], 1), "latency_stat": MEAN}
    if any(str(rate).lower() not in NO_RATE for rate in found(result, *form.paced)):
        values["paced"] = True
    elif form.starts_as_batch and "concurrency_limit" not in figures:
        values["load"] = BATCH
    if _is_ramp(result, form, figures):
        values["ramp_up"] = True
    return values


def _add_lengths(figures: dict[str, float], form: ResultFormat) -> None:
    totals = {f"total_{name}": name for name in ("input_tokens", "output_tokens")}
    needed = ["completed", *totals] if totals.keys() <= form.figures.keys() else list(totals.values())
    for name in (*needed, "output_tokens_per_s"):
        if name not in figures:
            raise InputError(f"`{form.figures[name][0]}` is missing, or is 0. Did the run finish?")
    figures |= {name: figures[total] / figures["completed"] for total, name in totals.items() if total in figures}


def _add_in_flight(figures: dict[str, float]) -> None:
    """By Little's law. It is below the limit, since a run takes time to fill the server and to drain it."""
    if "requests_per_s" not in figures and {"completed", "duration_s"} <= figures.keys():
        figures["requests_per_s"] = figures["completed"] / figures["duration_s"]
    if "request_ms" not in figures and {"ttft_ms", "tpot_ms"} <= figures.keys():
        # Short answers inflate the mean TPOT, and chunks of several tokens the mean gap, so the lesser is nearer.
        token_ms = min(figures["tpot_ms"], figures.get("gap_ms", figures["tpot_ms"]))
        figures["request_ms"] = figures["ttft_ms"] + token_ms * (figures["output_tokens"] - 1)
    if "mean_in_flight" not in figures:
        if "request_ms" not in figures:
            raise InputError("it has no mean time for a request or its tokens, so its load cannot be worked out.")
        rate = figures.get("requests_per_s", figures["output_tokens_per_s"] / figures["output_tokens"])
        figures["mean_in_flight"] = rate * figures["request_ms"] / MS_PER_SECOND


def _is_ramp(result: Any, form: ResultFormat, figures: dict[str, float]) -> bool:
    """A short ramp, or one that the warm-up covers, leaves the figures sound."""
    steps = (found(result, *paths) for paths in (form.figures["concurrency_limit"], form.paced))
    if found(result, *form.ramp) or any(len(set(map(str, loads))) > 1 for loads in steps):
        return True
    return figures.get("ramp_s", 0) - figures.get("warmup_s", 0) > LONGEST_RAMP * figures.get("duration_s", 0)
