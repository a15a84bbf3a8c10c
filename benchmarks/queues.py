"""Check the closed form for percentiles against a simulator and against measured runs, for docs/accuracy.md.

python benchmarks/queues.py ../shared
"""

import json
import random
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from importlib import import_module
from itertools import count, product
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import click
import numpy as np
import pandas as pd

import planner
from planner.formula import Evaluation
from planner.rules.inputs.services import Service
from planner.rules.plan.estimates import Estimate
from planner.rules.plan.needs import Need
from planner.rules.plan.waits import Peak
from planner.scenario.raw import Tree

Arrival = tuple[float, int, int]  # seconds, prompt tokens and answer tokens


class SetUp(NamedTuple):
    model: str
    gpu: str
    weights: str
    layout: str


class Trace(NamedTuple):
    file: str
    ttft_seconds: float


# The form was not chosen on any of these.
SET_UPS = (
    SetUp("qwen2.5-72b", "H200-SXM", "bf16", "TP 2"),
    SetUp("llama-3.1-8b", "A100-40GB-SXM", "bf16", "1 GPU"),
    SetUp("mistral-small-24b", "H100-SXM", "fp8", "1 GPU"),
    SetUp("llama-3.1-70b", "B200", "bf16", "TP 2"),
)
CHAT, CODE = Trace("AzureLLMInferenceTrace_conv.csv", 2), Trace("AzureLLMInferenceTrace_code.csv", 2)
TRACES = (CHAT, CODE, Trace("ragpulse_head.jsonl", 3), Trace("mooncake_conversation_head.jsonl", 10))
FLEETS, FLEET_RANGE, SCALES = (1, 3, 8), (2, 16), (1, 2, 4)
DRAWN = 15_000  # for each replica. A shorter run ends before an overloaded fleet has filled its memory
HALVINGS = 7
LONGEST_TOKENS, USUAL_SPEED, NO_SPEED_TARGET, NO_WAIT_LIMIT_S = 128_000, 20, 0.01, 1e5
FITTED_LENGTHS = ((512, 512), (1024, 128), (4096, 512), (8192, 128))
FITTED_OTHERS = (0, 7, 31, 63)
LONG_TOKENS = 2000
INFERRED_HITS = 0.8  # in the long Poisson runs at light load, the mean lies a fifth of the way from the median to p95


@cache
def simulator(folder: Path) -> ModuleType:
    sys.path.insert(0, str(folder / "tools"))
    return import_module("simulate")


@cache
def arrivals(folder: Path, trace: Trace) -> list[Arrival]:
    path = folder / "traffic" / trace.file
    if path.suffix == ".csv":
        log = pd.read_csv(path)
        times = pd.to_datetime(log.pop("TIMESTAMP"))
        log.insert(0, "seconds", (times - times.min().floor("min")).dt.total_seconds())
    else:  # only their lengths are used
        log = pd.read_json(path, lines=True)[["input_length", "output_length"]].reset_index()
    return [(time, prompt, answer) for time, prompt, answer in log.to_numpy(object) if answer and prompt]


def planned(*services: Tree, **assumptions: Any) -> Evaluation:
    document = {
        "assumptions": {"spare_replicas": 0} | assumptions,
        "plan": {"start": "2027-Q1", "quarters": 1},
        "orders": [],
        "services": {f"service-{number}": service for number, service in enumerate(services)},
    }
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "scenario.yaml")
        path.write_text(json.dumps(document), encoding="utf-8")
        return planner.evaluate(planner.load(path)).evaluation


@cache
def engine_like(folder: Path, set_up: SetUp) -> Any:
    """A simulated engine whose four times are fitted to the planner's time for a token."""
    services = [
        set_up._asdict() | {"requests_per_second": 1, "input_tokens": prompt, "output_tokens": answer}
        for prompt, answer in FITTED_LENGTHS
    ]
    values, candidate = planned(*services), Estimate.candidate
    terms = [
        (1, others + 1, (others + 1) * (prompt + answer / 2), others * prompt / answer)
        for others, (prompt, answer) in product(FITTED_OTHERS, FITTED_LENGTHS)
    ]
    seconds = np.concatenate([values[candidate.together.tpot_ms(others)] for others in FITTED_OTHERS]) / 1000
    times = np.linalg.lstsq(np.array(terms) / seconds[:, np.newaxis], np.ones(len(terms)))[0]
    replica = candidate.replica
    tokens = values.item(replica.pool_bytes / replica.full_token_bytes)
    limits = values.item(replica.most_requests), values.item(replica.setup.step_tokens)
    return simulator(folder).Engine(*times.clip(0).tolist(), int(tokens), *map(int, limits))


def largest(holds: Callable[[float], bool], most: float, halvings: int) -> float:
    """The largest rate at which something holds."""
    low, high = 0.0, most
    for _ in range(halvings):
        middle = (low + high) / 2
        low, high = (middle, high) if holds(middle) else (low, middle)
    return (low + high) / 2


def _lengths(folder: Path, set_up: SetUp, trace: Trace) -> list[tuple[int, int]]:
    longest = min(engine_like(folder, set_up).kv_tokens, LONGEST_TOKENS)
    return [row[1:] for row in arrivals(folder, trace) if sum(row[1:]) <= longest]


def _most_rate(folder: Path, set_up: SetUp, trace: Trace) -> float:
    """A little past the saturation of one simulated replica."""
    engine, (prompt, answer) = engine_like(folder, set_up), np.mean(_lengths(folder, set_up, trace), axis=0)
    batch = min(engine.kv_tokens / (prompt + answer), engine.max_batch)
    return float(1.3 / (engine.d * prompt + answer * (engine.b + engine.c * (prompt + answer / 2) + engine.a / batch)))


def simulated_rate(folder: Path, set_up: SetUp, trace: Trace, replicas: int, strictness: int) -> float:
    sim, engine, lengths = simulator(folder), engine_like(folder, set_up), _lengths(folder, set_up, trace)

    def holds(rate: float) -> bool:
        served = sim.simulate(engine, replicas, sim.poisson(rate, lengths, DRAWN * replicas))
        return bool(sim.summarise(served)["ttft_p95"] <= trace.ttft_seconds / strictness)

    return largest(holds, _most_rate(folder, set_up, trace) * replicas, HALVINGS)


def our_rate(folder: Path, set_up: SetUp, trace: Trace, replicas: int, strictness: int) -> float:
    """Empty if we say that the limit cannot be met."""
    prompts, answers = np.array(_lengths(folder, set_up, trace)).T
    asked = {"input_tokens": round(prompts.mean()), "output_tokens": round(answers.mean())}
    asked |= {"long_input_tokens": round(np.quantile(prompts, 0.95)), "ttft_seconds": trace.ttft_seconds / strictness}
    service = set_up._asdict() | asked | {"requests_per_second": 1, "tokens_per_second": NO_SPEED_TARGET}
    values = planned(service, headroom=0)

    def holds(rate: float) -> bool:
        return bool(values.with_column(Service.requests_per_second, np.array([rate])).item(Need.replicas) <= replicas)

    most = _most_rate(folder, set_up, trace) * replicas
    return np.nan if values.item(Need.unserved) else largest(holds, most, 2 * HALVINGS)


def scaled(rows: Sequence[Arrival], times: int) -> list[Arrival]:
    """So many times each minute's requests, at random within it. Once is the trace as it is."""
    if times == 1:
        return list(rows)
    draw, minutes = random.Random(0), Counter(int(row[0] // 60) for row in rows)
    starts = (minute * 60 for minute, requests in minutes.items() for _ in range(requests * times))
    return sorted((start + draw.uniform(0, 60), *draw.choice(rows)[1:]) for start in starts)


def fleets(folder: Path, set_up: SetUp, trace: Trace, times: int, tokens_per_second: float) -> tuple[float, ...]:
    """Our replicas for a log, without and with headroom, and the fewest that meet the targets when it is replayed."""
    sim, engine, rows = simulator(folder), engine_like(folder, set_up), scaled(arrivals(folder, trace), times)
    with tempfile.TemporaryDirectory() as scratch:
        log = pd.DataFrame(rows, columns=["timestamp", "input_tokens", "output_tokens"])
        log.to_csv(path := Path(scratch, "log.csv"), index=False)
        service = set_up._asdict() | {"traffic": {"files": str(path), "time_unit": "s"}}
        service["tokens_per_second"] = tokens_per_second
        ours = planned(service | {"headroom": 0}, service)[Need.replicas]
    [(busiest, _)] = Counter(row[0] // 60 for row in rows).most_common(1)

    def holds(replicas: int) -> bool:
        served = sim.simulate(engine, replicas, rows)
        tpot_s = sim.summarise([request for request in served if request.arrival // 60 == busiest])["tpot_mean"]
        return bool(sim.summarise(served)["ttft_p95"] <= trace.ttft_seconds and tpot_s <= 1 / tokens_per_second)

    return *ours, next(replicas for replicas in count(1) if holds(replicas) or replicas > FLEET_RANGE[1])


def measured_waits(folder: Path, unrecorded_hits: float = 0) -> pd.DataFrame:
    """For each run and percentile, our wait over the measured one. Empty where we would add a replica."""
    runs = pd.read_csv(folder / "scale/serving-open-loop.csv")
    rows = []
    for run, percentile in product(runs.to_dict("records"), ("p90", "p95", "p99")):
        if not np.isnan(run[f"ttft_{percentile}_ms"]):
            service = {key: run[key] for key in ("gpu", "weights", "kv_cache", "input_tokens", "output_tokens")} | {
                "model": str(folder.resolve() / "scale" / run["model"]),
                "layout": f"TP {run['tp']}" if run["tp"] > 1 else "1 GPU",
                "serving": "together",
                "requests_per_second": np.nan_to_num(run["request_rate"], nan=run["achieved_rate"]).item(),
                "prefix_hit_rate": np.nan_to_num(run["prefix_hit_rate"], nan=unrecorded_hits).item(),
                "tokens_per_second": NO_SPEED_TARGET,
                "ttft_seconds": NO_WAIT_LIMIT_S,
                "ttft_percentile": percentile,
            }
            rows.append((run["load"], run["input_tokens"], percentile, run[f"ttft_{percentile}_ms"], service))
    found = pd.DataFrame(rows, columns=["load", "input_tokens", "percentile", "measured_ms", "service"])
    values = planned(*found.pop("service"), headroom=0)
    ours_ms = np.where(values[Need.replicas] == 1, values[Peak.ttft_seconds] * 1000, np.nan)
    return found.assign(ratio=ours_ms / found["measured_ms"])


def _summary(ratios: "pd.Series[float]") -> "pd.Series[Any]":
    errors = (ratios - 1).abs()
    return pd.Series(
        {"cases": len(ratios), "sized": ratios.count(), "median error": errors.median()}
        | {"90th": errors.quantile(0.9), "least": ratios.min(), "median": ratios.median(), "most": ratios.max()}
    )


def _each(work: Callable[..., Any], folder: Path, **axes: Sequence[Any]) -> tuple[pd.DataFrame, list[Any]]:
    cases = list(product(*axes.values()))
    with ProcessPoolExecutor() as pool:
        found = list(pool.map(partial(work, folder), *zip(*cases, strict=True)))
    table = pd.DataFrame(cases, columns=list(axes))
    return table.assign(trace=[trace.file for trace in table["trace"]]), found


def _show(ratios: pd.DataFrame, *keys: str) -> None:
    click.echo(ratios.groupby(list(keys))["ratio"].apply(_summary).unstack().round(3).to_string() + "\n")


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--only", type=click.Choice(["measured", "rates", "fleets"]))
def main(folder: Path, only: str | None) -> None:
    if only in (None, "measured"):
        for hits in (0, INFERRED_HITS):
            waits = measured_waits(folder, hits)
            click.echo(f"Where no hit rate is recorded, {hits:.0%}:")
            _show(waits.assign(long=waits["input_tokens"] > LONG_TOKENS), "load", "long", "percentile")
    if only in (None, "rates"):
        axes = {"set_up": SET_UPS, "trace": TRACES, "replicas": FLEETS, "strictness": (1, 2)}
        (cases, ours), (_, simulated) = (_each(rate, folder, **axes) for rate in (our_rate, simulated_rate))
        for key in ("all", "trace", "replicas"):
            _show(cases.assign(all="all", ratio=np.divide(ours, simulated)), key)
    if only in (None, "fleets"):
        speeds = (NO_SPEED_TARGET, USUAL_SPEED)
        cases, counts = _each(fleets, folder, set_up=SET_UPS, trace=(CHAT, CODE), times=SCALES, speed=speeds)
        cases[["bare", "with headroom", "needed"]] = counts
        cases = cases[cases["needed"].between(*FLEET_RANGE)].assign(replayed=cases["times"] == 1)
        for ours in ("bare", "with headroom"):
            click.echo(f"Replicas, {ours}, over those needed:")
            _show(cases.assign(ratio=cases[ours] / cases["needed"]), "speed", "trace", "replayed")


if __name__ == "__main__":
    main()
