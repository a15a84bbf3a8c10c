"""Reading the JSON result files of `vllm bench serve`, SGLang's benchmark, AIPerf and genai-perf as runs."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from planner.catalog.rows import Row
from planner.engine.run_rows import TypedRun
from planner.errors import InputError
from planner.formula.table import LARGEST_INPUT
from planner.rules.runs import BATCH, MEAN
from planner.rules.units import MS_PER_SECOND

NOT_SPACE = re.compile(r"\S")
MS_PER_UNIT = {"ns": 1e-6, "us": 1e-3, "ms": 1, "s": 1e3, "sec": 1e3}
# Where each tool, or vLLM's --metadata, states the set-up. The first key found counts.
SETUP_KEYS = {
    "model": ("model_path", "model_id", "model_names", "model"),
    "gpu": ("gpu",),
    "engine": ("engine",),
    "tp": ("tp", "tp_size", "tensor_parallel_size"),
    "pp": ("pp", "pp_size", "pipeline_parallel_size"),
    "dp_attention": ("dp_attention", "enable_dp_attention"),
    "weights": ("weights",),
    "kv_cache": ("kv_cache", "kv_cache_dtype"),
}
NEEDED = ("model", "gpu", "tp")
BACKENDS = {"sglang": "sglang", "trt": "trtllm"}  # by the start of `backend`
SPECULATION_KEYS = ("spec_decode_acceptance_length", "accept_length")


def is_json(text: str, path: Path) -> bool:
    return path.suffix.lower() in (".json", ".jsonl") or text.lstrip().startswith(("{", "["))


def result_runs(text: str, path: Path, given: dict[str, str]) -> list[TypedRun]:
    """One run for each result in the file. The set-up that is `given` goes before what the file says."""
    runs = []
    for line, result in _results(text, path):
        place = f"{path}, line {line}"
        try:
            values = _setup(result) | _measures(result) | given
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        if missing := [f"--{name}" for name in NEEDED if name not in values]:
            raise InputError(f"{place}: the result does not say what it ran on. Give {' and '.join(missing)}.")
        runs.append(TypedRun(place, path.parent, {name: str(value) for name, value in values.items()}))
    if not runs:
        raise InputError(f"{path} holds no results.")
    return runs


def _results(text: str, path: Path) -> Iterator[tuple[int, Any]]:
    """One object, a list of them, or one after another, each with the line that it starts on."""
    decoder, end, line, counted = json.JSONDecoder(), 0, 1, 0
    while start := NOT_SPACE.search(text, end):
        try:
            value, end = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path} is not valid JSON, or is cut short: {error}") from error
        line, counted = line + text.count("\n", counted, start.start()), start.start()
        yield from ((line, result) for result in (value if isinstance(value, list) else [value]))


def _found(result: Any, key: str) -> Any:
    """The value under a key at any depth, the shallowest first: the tools move their settings between releases."""
    sections = [result]
    for section in sections:
        if isinstance(section, dict):
            value = section.get(key)
            value = value[0] if isinstance(value, list) and len(value) == 1 else value
            if isinstance(value, str | int | float):
                return value
            sections += [item for item in section.values() if isinstance(item, dict)]
    return None


def _setup(result: Any) -> Row:
    backend = str(_found(result, "backend"))
    setup: Row = next(({"engine": engine} for start, engine in BACKENDS.items() if backend.startswith(start)), {})
    for name, keys in SETUP_KEYS.items():
        stated = [value for key in keys if (value := _found(result, key)) not in (None, "auto")]
        setup |= {name: stated[0]} if stated else {}
    return setup | ({"kv_cache": "fp8"} if str(setup.get("kv_cache")).startswith("fp8") else {})


def _is_positive(value: Any) -> bool:
    return isinstance(value, int | float) and 0 < value < LARGEST_INPUT


def _number(section: Any, key: str, name: str = "") -> float:
    value = section.get(key) if isinstance(section, dict) else None
    if not _is_positive(value):
        raise InputError(f"`{name or key}` is missing, or is not a number above 0. Did the run finish?")
    return float(value)  # type: ignore[arg-type]


def _measures(result: Any) -> Row:
    if any(_is_positive(length := _found(result, key)) and length > 1 for key in SPECULATION_KEYS):
        raise InputError("this run used speculative decoding, which the planner does not model.")
    if isinstance(result, dict) and "time_to_first_token" in result:
        measures, requests = _aiperf(result)
    elif isinstance(result, dict) and "mean_ttft_ms" in result:
        measures, requests = _bench_serve(result)
    else:
        raise InputError("this is not a result of `vllm bench serve`, SGLang, AIPerf or genai-perf.")
    return measures | _load(result, measures, requests) | {"latency_stat": MEAN}


def _bench_serve(result: Row) -> tuple[Row, float]:
    """Lengths are the real means: the tools draw them around the nominal ones in different ways."""
    completed = _number(result, "completed")
    return {
        "input_tokens": _number(result, "total_input_tokens") / completed,
        "output_tokens": _number(result, "total_output_tokens") / completed,
        "ttft_ms": _number(result, "mean_ttft_ms"),
        "tpot_ms": _number(result, "mean_tpot_ms"),
        "output_tokens_per_s": _number(result, "output_throughput"),
    }, completed


def _aiperf(result: Row) -> tuple[Row, float]:
    def mean(metric: str) -> float:
        return _number(result.get(metric), "avg", f"{metric}.avg")

    def mean_ms(metric: str) -> float:
        value, unit = mean(metric), str(result[metric].get("unit", "ms"))
        if unit not in MS_PER_UNIT:
            raise InputError(f"`{metric}` is in '{unit}', which is not one of {', '.join(MS_PER_UNIT)}.")
        return value * MS_PER_UNIT[unit]

    return {
        "input_tokens": mean("input_sequence_length"),
        "output_tokens": mean("output_sequence_length"),
        "ttft_ms": mean_ms("time_to_first_token"),
        "tpot_ms": mean_ms("inter_token_latency"),  # TPOT, despite its name
        "output_tokens_per_s": mean("output_token_throughput"),
    }, mean("request_count") if "request_count" in result else float("inf")


def _load(result: Row, measures: Row, requests: float) -> Row:
    """A limit on concurrency makes a closed loop. At a set rate, Little's law gives the mean number in flight."""
    limit = result.get("max_concurrency") or _found(result.get("input_config"), "concurrency")
    paced = _is_positive(rate := _found(result, "request_rate")) or rate == "trace"
    if _is_positive(limit) and not paced:
        return {"concurrency": min(limit, requests)}
    if not paced and "mean_ttft_ms" in result:
        return {"concurrency": requests, "load": BATCH}
    request_ms = measures["ttft_ms"] + measures["tpot_ms"] * measures["output_tokens"]
    requests_per_ms = measures["output_tokens_per_s"] / measures["output_tokens"] / MS_PER_SECOND
    return {"concurrency": max(requests_per_ms * request_ms, 1)}
