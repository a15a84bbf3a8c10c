"""The columns of a benchmark run, and checking runs as they were typed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from planner.catalog.catalog import Catalog, model_row
from planner.catalog.models import find_model
from planner.catalog.rows import Row
from planner.errors import InputError
from planner.formula import Input, Kind, Unit
from planner.rules import units as u
from planner.rules.asks import DEFAULT_OUTPUT_TOKENS, MOST_TOKENS, Ask
from planner.rules.assumptions import Assumptions
from planner.rules.runs import CLOSED, LOADS, STATISTICS
from planner.scenario.fields import parse_value
from planner.scenario.names import Names
from planner.scenario.units import parse_flag

MOST_RUNS = 100_000
MOST_GPUS = 1024
DEFAULT_INPUT_TOKENS = 1024
EMPTY = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none"}
FIGURES = "_figures"  # the frame's column that holds each run's model
MEAN_LENGTH = Unit("tokens", kind=Kind.TOKENS)  # may have a fraction, unlike other counts of tokens

SPEED_MEASURES = ("tpot_ms", "ttft_ms", "output_tokens_per_s")
MEMORY_MEASURES = ("weights_gib_per_gpu", "kv_gib_per_gpu", "kv_tokens")
MEASURES = SPEED_MEASURES + MEMORY_MEASURES


def _column(unit: Unit, default: float | str | None = None, **limits: Any) -> Input:
    return Input("", unit, "", default, optional=default is None, **limits)


COLUMNS: dict[str, Input] = {
    **{name: Ask.inputs()[name] for name in ("model", "gpu", "engine", "weights", "kv_cache", "prefix_hit_rate")},
    "tp": _column(u.GPUS, 1, low=1, high=MOST_GPUS),
    "pp": _column(u.COUNT, 1, low=1, high=MOST_GPUS),
    "dp_attention": _column(u.FLAG, False),
    "input_tokens": _column(MEAN_LENGTH, DEFAULT_INPUT_TOKENS, low=1, high=MOST_TOKENS),
    "output_tokens": _column(MEAN_LENGTH, DEFAULT_OUTPUT_TOKENS, low=1, high=MOST_TOKENS),
    "concurrency": _column(u.DECIMAL, 1, low=1, high=1e9),
    "load": _column(u.CHOICE, CLOSED, choices=LOADS),
    "latency_stat": _column(u.CHOICE, choices=STATISTICS),
    "memory_utilization": Assumptions.inputs()["memory_utilization"],
    "max_model_len": _column(u.TOKENS, low=1, high=MOST_TOKENS),
    "engine_version": _column(u.TEXT),
    **dict.fromkeys(MEASURES, _column(u.DECIMAL)),
}


@dataclass(frozen=True)
class TypedRun:
    place: str  # for messages
    folder: Path  # that a model's path starts from
    values: dict[str, str]


def checked_runs(runs: Sequence[TypedRun], catalog: Catalog) -> pd.DataFrame:
    """One row for each run, with standard values, defaults for what is absent, and any other columns as text."""
    names = Names({}, catalog, lambda _, problem: InputError(problem), lambda _: Path())

    @cache
    def value_of(name: str, text: str) -> Any:
        value = _parsed(text, COLUMNS[name])
        return names.name("gpus", value, ()) if name == "gpu" else value

    @cache
    def figures_of(model: str, folder: Path) -> Row:
        return model_row(find_model(model, folder))

    rows = []
    for run in runs:
        row: Row = dict(run.values)
        try:
            for name in COLUMNS:
                row[name] = value_of(name, run.values.get(name, ""))
            name = "model"
            row[FIGURES] = figures_of(row[name], run.folder)
        except InputError as error:
            raise InputError(f"{run.place}: {name}: {error}") from None
        rows.append(row)
    return pd.DataFrame(rows).astype(dict.fromkeys((*MEASURES, "max_model_len"), float))


def _parsed(text: str, declared: Input) -> Any:
    if text.lower() in EMPTY:
        if declared.default is None and not declared.optional:
            raise InputError("every run needs one.")
        return declared.default
    if declared.unit.kind is Kind.FLAG:
        return parse_flag(text)
    if declared.unit is MEAN_LENGTH and text[-1].isdigit():
        return parse_value(text, replace(declared, unit=u.MEAN_TOKENS))
    return parse_value(text, declared)
