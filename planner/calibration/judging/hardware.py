"""What the hardware says against a run: a model that does not fit, or a speed past the GPUs' peak rates.

No fitted speed coefficient plays a part, so a stack is never refused only for being better than those measured.
"""

from collections.abc import Iterator

import pandas as pd

from planner.calibration.evaluate import draft_tokens, evaluate_runs
from planner.calibration.judging.record import Check, positive
from planner.calibration.reading.rows import states
from planner.calibration.replicas import decode_side, is_split, prefill_gpus, prefill_side
from planner.formula import Evaluation, Formula
from planner.rules.serving.deployments import Deployment
from planner.rules.serving.runs import CLOSED, OFFLINE, Run
from planner.rules.units import MS_PER_SECOND
from planner.scenario.scenario import Scenario

# Under load, the experts touched and the cache held are estimates: published runs reach 1.05 times the bandwidth.
LOADED_SLACK = 1.5
CHECK_SETUP = "Check the model, gpu, tp, weights and replicas, and that times are in ms."


def _series(runs: pd.DataFrame, evaluation: Evaluation, formula: Formula) -> "pd.Series[float]":
    return pd.Series(evaluation[formula], index=runs.index, dtype=float)


def hardware_checks(runs: pd.DataFrame, scenario: Scenario) -> Iterator[Check]:
    """For the runs of one replica. Each pool of a split run is judged as if the other never held it up."""
    runs = _at_best(runs)
    alone = runs.assign(concurrency=1, output_tokens=1, load=CLOSED)
    loaded, writer = (evaluate_runs(decode_side(load), scenario) for load in (runs, alone))
    reader = evaluate_runs(prefill_side(alone), scenario) if is_split(runs).any() else writer
    yield from _memory_checks(runs, loaded, "tp {tp} and pp {pp}", "tp, pp")
    yield from _memory_checks(runs, reader, "prefill_tp {prefill_tp:.0f}", "prefill_tp")
    yield from _lone_checks(runs, writer, reader)
    yield _prefill_check(runs, reader)
    yield from _loaded_checks(runs, loaded)


def _at_best(runs: pd.DataFrame) -> pd.DataFrame:
    """Unless it says otherwise, a run may have used all the memory, and had every guess accepted."""
    accepted = positive(runs, "accepted_tokens")
    drafts = runs["draft_tokens"].fillna(accepted - 1).fillna(draft_tokens(runs))
    return runs.assign(
        memory_utilization=runs["memory_utilization"].where(states(runs, "memory_utilization"), 1),
        draft_tokens=drafts,
        accepted_tokens=accepted.fillna(drafts + 1),
    )


def _memory_checks(runs: pd.DataFrame, evaluation: Evaluation, layout: str, columns: str) -> Iterator[Check]:
    weights_gib = _series(runs, evaluation, Run.weights_gib_per_gpu)
    memory_gib = _series(runs, evaluation, Run().candidate.replica.setup.gpu.memory_gib)
    stopped = _series(runs, evaluation, Run.fits) == 0
    sizes = {"weights_gib": weights_gib, "memory_gib": memory_gib}
    setup = "{model} does not fit on {gpu} with " + layout + ": "
    check = f" Check {columns} and weights."
    yield Check(
        stopped & (_series(runs, evaluation, Run.kv_gib_per_gpu) == 0),
        setup + "its weights take {weights_gib:,.1f} GiB on each GPU of {memory_gib:,.1f}, which leaves no room for "
        "requests." + check,
        sizes,
    )
    yield Check(stopped, setup + "{reason}" + check, {"reason": pd.Series(evaluation[Run.reason], runs.index)})


def _reading_ms(runs: pd.DataFrame, evaluation: Evaluation) -> "pd.Series[float]":
    """The time that a step's weights and caches take to read at peak bandwidth, for each token that it gains."""
    return _series(runs, evaluation, Run().cell("bandwidth_utilisation") * Run.tpot_ms)


def _arithmetic_ms(runs: pd.DataFrame, evaluation: Evaluation) -> "pd.Series[float]":
    """For an answer's token on one GPU at peak rate: with its wrong guesses and, unless it is split, its prompt."""
    answer_ms = _series(runs, evaluation, Deployment.peak_answer_ms)
    prompt_ms = (_series(runs, evaluation, Deployment.peak_token_ms) - answer_ms).mask(is_split(runs), 0)
    return answer_ms * (runs["draft_tokens"] + 1) / runs["accepted_tokens"] + prompt_ms


def _lone_checks(runs: pd.DataFrame, writer: Evaluation, reader: Evaluation) -> Iterator[Check]:
    """No load makes a request faster than it is alone."""
    reading_ms = _reading_ms(runs, writer)
    yield Check(
        positive(runs, "tpot_ms") < reading_ms,
        "a TPOT of {tpot_ms:,.3g} ms is impossible: just reading the model at the GPUs' peak bandwidth takes "
        "{least_ms:,.3g} ms. " + CHECK_SETUP + " If decoding was speculative, give its draft_tokens.",
        {"least_ms": reading_ms},
    )
    layout = prefill_side(runs)
    prompt_ms = _series(runs, reader, Deployment.peak_token_ms) / (layout["tp"] * layout["pp"])
    least_ms = prompt_ms.clip(lower=_reading_ms(runs, reader))
    yield Check(
        positive(runs, "ttft_ms") < least_ms,
        "a TTFT of {ttft_ms:,.3g} ms is impossible: the prompt takes {least_ms:,.1f} ms at the GPUs' peak rates. "
        + CHECK_SETUP
        + " If prompts were cached, give prefix_hit_rate.",
        {"least_ms": least_ms},
    )


def _prefill_check(runs: pd.DataFrame, reader: Evaluation) -> Check:
    """Every answer needs its prompt read first."""
    prompts_per_s = prefill_gpus(runs) * MS_PER_SECOND / _series(runs, reader, Deployment.peak_token_ms)
    times = positive(runs, "output_tokens_per_s") / runs["output_tokens"] / prompts_per_s.where(is_split(runs))
    return Check(
        times > 1,
        "its throughput is impossible: its prompts need {times:,.1f} times the peak rate of its prefill GPUs. Check "
        "prefill_workers, prefill_tp, weights and prefix_hit_rate.",
        {"times": times},
    )


def _loaded_checks(runs: pd.DataFrame, loaded: Evaluation) -> Iterator[Check]:
    throughput, tpot_ms = positive(runs, "output_tokens_per_s"), positive(runs, "tpot_ms")
    room, writing = _series(runs, loaded, Run.room), throughput * tpot_ms / MS_PER_SECOND
    by_memory = room < _series(runs, loaded, Run().candidate.replica.most_requests)
    own_caches = runs["prefix_hit_rate"] == 0
    yield Check(
        by_memory & own_caches & (writing > room * LOADED_SLACK),
        "its load does not fit: {writing:,.0f} requests were being answered at once, and memory holds {room:,.0f}. "
        "Check tp, weights, kv_cache, replicas and prefix_hit_rate.",
        {"writing": writing, "room": room},
    )
    running = _series(runs, loaded, Run.running)
    # A server may be set to run more requests than the engine's default, and then reads the weights for more at once.
    most = running.where(by_memory | (runs["load"] == OFFLINE), runs["concurrency"])
    by_bandwidth = (most * MS_PER_SECOND / _reading_ms(runs, loaded) * LOADED_SLACK).where(own_caches)
    by_compute = runs["tp"] * runs["pp"] * MS_PER_SECOND / _arithmetic_ms(runs, loaded)
    ceiling = by_compute.clip(upper=by_bandwidth)
    yield Check(
        throughput > ceiling,
        "{output_tokens_per_s:,.0f} output tokens/s from a replica is impossible at this load: the GPUs' peak rates "
        "allow at most {ceiling:,.0f}. Check the model, gpu, tp, weights, replicas and prefix_hit_rate.",
        {"ceiling": ceiling},
    )
