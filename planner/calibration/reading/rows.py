"""The columns of a benchmark run, and checking runs as they were typed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from planner.calibration.reading.dates import iso_date
from planner.calibration.reading.drafts import DRAFT_COLUMNS, settle_drafts
from planner.calibration.reading.names import vocabulary
from planner.calibration.reading.pools import PREFILL_COLUMNS, settle_pools
from planner.catalog.catalog import Catalog, model_row
from planner.catalog.models import find_model
from planner.catalog.rows import Row
from planner.errors import InputError
from planner.formula import Input, Kind, Unit
from planner.rules import units as u
from planner.rules.inputs.asks import DEFAULT_OUTPUT_TOKENS, MOST_DRAFT_TOKENS, MOST_TOKENS, Ask
from planner.rules.inputs.assumptions import Assumptions
from planner.rules.inputs.hardware import STORED
from planner.rules.serving.runs import CLOSED, LOADS, STATISTICS
from planner.scenario.fields import parse_value
from planner.scenario.names import Names
from planner.scenario.units import parse_flag
from planner.spelling import plain

MOST_RUNS = 100_000
MOST_GPUS = 1024
MOST_REQUESTS = 1e9
DEFAULT_INPUT_TOKENS = 1024
EMPTY = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none"}
UNSET = EMPTY | {"no", "n", "false", "off", "disabled", "0", "0.0"}
# For each way of serving, the columns that only such a run fills in.
MODE_COLUMNS = {"disaggregated": PREFILL_COLUMNS, "speculative": DRAFT_COLUMNS}
SIXTEEN_BITS = "bf16"
# The frame's columns that hold each run's model, where it was read, and the names of the columns that it filled in.
FIGURES, PLACE, STATED = "_figures", "_place", "_stated"
MEAN_LENGTH = Unit("tokens", kind=Kind.TOKENS)  # may have a fraction, unlike other counts of tokens
MARK = Unit("mark", kind=Kind.FLAG)  # set by any value that is not in UNSET, such as the name of a method

SPEED_MEASURES = ("tpot_ms", "ttft_ms", "output_tokens_per_s")
MEMORY_MEASURES = ("weights_gib_per_gpu", "kv_gib_per_gpu", "kv_tokens")
MEASURES = SPEED_MEASURES + MEMORY_MEASURES


def _column(unit: Unit, default: float | str | None = None, **limits: Any) -> Input:
    return Input("", unit, "", default, optional=default is None, **limits)


SERVER_COLUMNS: dict[str, Input] = {
    **{name: Ask.inputs()[name] for name in ("model", "gpu", "engine", "weights", "kv_cache", "prefix_hit_rate")},
    **dict.fromkeys(("quantization", "dtype", "engine_version"), _column(u.TEXT)),
    **dict.fromkeys(("tp", "pp", "prefill_pp"), _column(u.COUNT, 1, low=1, high=MOST_GPUS)),
    "ep": _column(u.TEXT),  # expert parallelism: its size, or yes or no
    "dp_attention": _column(u.FLAG, False),
    **dict.fromkeys(("replicas", "dp", "servers", "gpus"), _column(u.COUNT, low=1)),
    "memory_utilization": Assumptions.inputs()["memory_utilization"],
    "max_model_len": _column(u.TOKENS, low=1, high=MOST_TOKENS),
    "draft_tokens": _column(u.DECIMAL, high=MOST_DRAFT_TOKENS),
    "accepted_tokens": _column(u.DECIMAL, high=MOST_DRAFT_TOKENS + 1),
    "checked_tokens": _column(u.COUNT, high=MOST_DRAFT_TOKENS + 1),  # the guesses and the sure token
    **dict.fromkeys(("prefill_workers", "prefill_gpus", "decode_workers", "decode_gpus"), _column(u.COUNT)),
    "prefill_tp": _column(u.COUNT, high=MOST_GPUS),
    "prefill_ep": _column(u.TEXT),
    "prefill_dp_attention": _column(u.FLAG, False),
    "date": _column(u.TEXT),
    **dict.fromkeys(("speculative", "disaggregated", "cancelled"), _column(MARK, False)),
}
LOAD_COLUMNS: dict[str, Input] = {
    "input_tokens": _column(MEAN_LENGTH, DEFAULT_INPUT_TOKENS, low=1, high=MOST_TOKENS),
    "output_tokens": _column(MEAN_LENGTH, DEFAULT_OUTPUT_TOKENS, low=1, high=MOST_TOKENS),
    "concurrency": _column(u.DECIMAL, 1, low=1, high=MOST_REQUESTS),
    "load": _column(u.CHOICE, CLOSED, choices=LOADS),
    "latency_stat": _column(u.CHOICE, choices=STATISTICS),
}
# What else a benchmark reports. These show whether a run can be believed.
RECORD_COLUMNS: dict[str, Input] = {
    **dict.fromkeys(("mean_in_flight", "concurrency_limit"), _column(u.DECIMAL, high=MOST_REQUESTS)),
    **dict.fromkeys(("requests_per_s", "request_ms", "requests", "completed", "failed"), _column(u.DECIMAL)),
    "median_ttft_ms": _column(u.DECIMAL),
    "failed_share": _column(u.SHARE, high=1),
    **dict.fromkeys(("paced", "ramp_up"), _column(MARK, False)),
}
COLUMNS = SERVER_COLUMNS | LOAD_COLUMNS | dict.fromkeys(MEASURES, _column(u.DECIMAL)) | RECORD_COLUMNS
NUMBERS = [name for name, column in COLUMNS.items() if column.unit.kind not in (Kind.TEXT, Kind.FLAG)]


@dataclass(frozen=True)
class TypedRun:
    place: str  # for messages
    folder: Path  # that a model's path starts from
    values: dict[str, str]


class Refusal(NamedTuple):
    """Why a run cannot be used."""

    place: str
    cause: str

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


def is_empty(text: str) -> bool:
    return text.lower() in EMPTY


def is_set(text: str) -> bool:
    return text.lower() not in UNSET


def says_no(text: str) -> bool:
    """As the name of a method, `none` is an answer and not a gap."""
    return not is_set(text) and (not is_empty(text) or text.lower() == "none")


def checked_runs(runs: Sequence[TypedRun], catalog: Catalog) -> pd.DataFrame:
    """One row for each run, with standard values, defaults for what is absent, and any other columns as text."""
    names = Names({}, catalog)

    @cache
    def value_of(name: str, text: str) -> Any:
        value = parsed(name, text)
        return names.name("gpus", value, ()) if name == "gpu" else value

    @cache
    def figures_of(model: str, folder: Path) -> Row:
        return model_row(find_model(model, folder))

    date_of = cache(iso_date)
    defaults = {name: column.default for name, column in COLUMNS.items()}
    rows = []
    for run in runs:
        stated = [name for name, text in run.values.items() if name in COLUMNS and not is_empty(text)]
        row: dict[str, Any] = run.values | defaults | {PLACE: run.place, STATED: stated}
        try:
            for name in ("model", "gpu", *stated):
                row[name] = value_of(name, run.values.get(name, ""))
            name = "model"
            row[FIGURES] = figures_of(row[name], run.folder)
            name = "date"
            if row[name] and row[FIGURES]["experts"]:  # it plays no part for other models
                row[name] = date_of(row[name])
            for name in ("quantization", "dtype"):
                if row[name] and row["weights"] == STORED and "weights" not in stated:
                    row["weights"] = _weights_of(row[name], row[FIGURES]["stored_format"], name)
        except InputError as error:
            raise InputError(f"{run.place}: {name}: {error}") from None
        _settle_modes(row, run)
        rows.append(row)
    optional = [name for name in NUMBERS if COLUMNS[name].default is None]
    return _at_real_load(pd.DataFrame(rows).astype(dict.fromkeys(optional, float)))


def _settle_modes(row: dict[str, Any], run: TypedRun) -> None:
    stated = {*row[STATED], *(name for name in MODE_COLUMNS if says_no(run.values.get(name, "")))}
    try:
        settle_pools(row, stated, writes=row[FIGURES]["encoder"] == u.NO)
        settle_drafts(row, stated)
    except InputError as error:
        raise InputError(f"{run.place}: {error}") from None


def states(runs: pd.DataFrame, name: str) -> "pd.Series[bool]":
    """Whether each run gave this column a value of its own."""
    return runs[STATED].map(lambda stated: name in stated).astype(bool)


def has_experts(runs: pd.DataFrame) -> "pd.Series[bool]":
    return runs[FIGURES].map(lambda figures: figures["experts"] > 0)


def _at_real_load(runs: pd.DataFrame) -> pd.DataFrame:
    """The mean number in flight is the load that the speeds belong to. A higher `concurrency` was only the limit."""
    known, real = runs["mean_in_flight"] > 0, runs["mean_in_flight"].clip(lower=1)
    if not known.any():
        return runs
    limit = runs["concurrency"].where(known & states(runs, "concurrency") & (runs["concurrency"] != real))
    return runs.assign(
        concurrency=real.where(known, runs["concurrency"]), concurrency_limit=runs["concurrency_limit"].fillna(limit)
    )


def _weights_of(method: str, stored_format: str, column: str) -> str:
    """The weights that an engine's `quantization` or `dtype` stands for. A 16-bit dtype is only that of the sums."""
    words = vocabulary()
    if plain(method) in words.as_stored:
        if stored_format == SIXTEEN_BITS:
            raise InputError(f"'{method}' loads quantized weights, but this model's are 16-bit. Give --weights.")
        return STORED
    try:
        weights: str = parsed("weights", words.weight_formats.get(plain(method), method))
    except InputError:
        raise InputError(f"'{method}' is not a format that the planner knows. Give the nearest as --weights.") from None
    return STORED if weights == SIXTEEN_BITS and column == "dtype" else weights


def parsed(name: str, text: str) -> Any:
    """A cell's standard value."""
    declared = COLUMNS[name]
    if name == "kv_cache":
        text = vocabulary().cache_formats.get(plain(text), text)
    if is_empty(text):
        if declared.default is None and not declared.optional:
            raise InputError("every run needs one.")
        return declared.default
    if declared.unit is MARK:
        return is_set(text)
    if declared.unit.kind is Kind.FLAG:
        return parse_flag(text)
    if declared.unit is MEAN_LENGTH and text[-1].isdigit():
        return parse_value(text, replace(declared, unit=u.MEAN_TOKENS))
    return parse_value(text, declared)
