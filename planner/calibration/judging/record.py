"""What a run's own record says against it: a deployment that is not modelled, a bad test, or figures that disagree."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import pandas as pd

from planner.calibration.reading.rows import has_experts
from planner.calibration.replicas import copies, in_flight, is_split, prefill_gpus, replicas
from planner.rules.serving.runs import MEDIAN, OFFLINE
from planner.rules.units import MS_PER_SECOND

MOST_FAILED = 0.2  # of the requests; assumed. Past it, those that are left say little about the load that was sent
LEAST_FILLED = 0.5  # of the limit on concurrency. Below it, filling and draining took most of the run
# Requests in flight by Little's law, over those stated. Published runs give 0.67 to 1.00; short answers inflate a mean
# TPOT, which gave 1.22 in a burst. A throughput for each of two GPUs gives 0.5, and one that counts prompts about 2.
LITTLE_RANGE = (0.6, 1.3)
LATENCY_RANGE = (0.75, 1.6)  # TTFT and TPOT added up, over the time for a request; 1.45 in that burst
THROUGHPUT_RANGE = (0.85, 1.15)  # over requests a second × length. Tools differ a little in where they cut a run off
# A mean TTFT this many times its median, by a gap of this share of a request, is made by a few stalled requests.
STALLED_TIMES, STALLED_SHARE = 3, 0.25


class Check(NamedTuple):
    """The runs that fail it, and why. The cause may name the run's columns and these figures, in braces."""

    fails: "pd.Series[bool]"
    cause: str
    figures: Mapping[str, "pd.Series[float]"] = {}


def positive(runs: pd.DataFrame, name: str) -> "pd.Series[float]":
    """Tools write 0 for what they could not measure, so that counts as empty."""
    return runs[name].where(runs[name] > 0)


def _outside(ratio: "pd.Series[float]", ends: tuple[float, float]) -> "pd.Series[bool]":
    return (ratio < ends[0]) | (ratio > ends[1])


def deployment_checks(runs: pd.DataFrame) -> Iterator[Check]:
    """Whether it ran on like replicas of a kind that the planner models."""
    split = is_split(runs)
    yield Check(
        split & (runs["prefill_pp"] > 1),
        "its prefill workers were pipelines of {prefill_pp} stages, which the planner does not model.",
    )
    yield Check(
        runs["accepted_tokens"] > runs["draft_tokens"] + 1,
        "it gained {accepted_tokens:.3g} tokens in a step, but {draft_tokens:.3g} guesses and the sure token allow no "
        "more than their sum. Check accepted_tokens and draft_tokens.",
    )
    spread, count = runs["dp_attention"].astype(bool), replicas(runs)
    yield Check(
        spread & (runs["dp"] > 1) & (runs["dp"] != runs["tp"]),
        "its attention was in {dp:.0f} data-parallel groups with tp {tp}. The planner models only one group on each "
        "GPU, with tp as the number of GPUs.",
    )
    yield Check(
        (copies(runs) > 1) & has_experts(runs) & (runs["engine"] == "vllm"),
        "vLLM divides experts over its {dp:.0f} data-parallel ranks, so they are not replicas. If each rank had one "
        "GPU, give tp {dp:.0f} and dp_attention yes.",
    )
    behind = runs["servers"].fillna(1) * copies(runs)
    yield Check(
        split & (runs["servers"] > 1) & (behind != count) & (behind != count + runs["prefill_workers"]),
        "it came from {servers:.0f} servers, but its pools have {prefill_workers:.0f} and {decode_workers:.0f}. Give "
        "the --prefill-workers and --decode-workers that it ran with.",
    )
    yield Check(
        ~split & (behind > 1) & (count % behind != 0),
        "it came from {behind:.0f} replicas, not one server. If they shared the load evenly, give --replicas "
        "{behind:.0f}.",
        {"behind": behind},
    )
    used = runs["tp"] * runs["pp"] * count
    unaccounted = runs["gpus"].notna() & (runs["gpus"] != used + prefill_gpus(runs))
    yield Check(
        unaccounted & split,
        "it had {gpus:.0f} GPUs, but its pools have {prefill_gpus:.0f} for prefill and {decode_gpus:.0f} for decode. "
        "Count both pools in gpus.",
    )
    yield Check(
        unaccounted,
        "it had {gpus:.0f} GPUs, but tp × pp × replicas is {used:.0f}. Give the tp or replicas that it ran with.",
        {"used": used},
    )


def record_checks(runs: pd.DataFrame) -> Iterator[Check]:
    """Whether the test ran well, and its figures agree with each other."""
    yield from _test_checks(runs)
    yield from _agreement_checks(runs)
    limit = runs["concurrency_limit"].clip(upper=positive(runs, "completed"))
    filled = positive(runs, "mean_in_flight") / limit.where(limit > 0)
    yield Check(
        filled > LITTLE_RANGE[1],
        "its figures contradict each other: by Little's law {mean_in_flight:,.1f} requests were in flight, but at "
        "most {limit:,.0f} were sent at once.",
        {"limit": limit},
    )
    yield Check(
        (filled < LEAST_FILLED) & ~runs["paced"],
        "by Little's law only {mean_in_flight:,.1f} of {limit:,.0f} requests were in flight, so it was mostly "
        "ramp-up and drain, or its figures contradict each other. Send more requests.",
        {"limit": limit},
    )


def stall_check(runs: pd.DataFrame) -> Check:
    """A server that is not yet warm holds up its first requests. That spoils TTFT and throughput, but not TPOT."""
    mean_ms, median_ms = positive(runs, "ttft_ms"), positive(runs, "median_ttft_ms")
    request_ms = mean_ms + positive(runs, "tpot_ms") * (runs["output_tokens"] - 1)
    return Check(
        (mean_ms > median_ms * STALLED_TIMES) & (mean_ms - median_ms > request_ms * STALLED_SHARE),
        "its mean TTFT is {ttft_ms:,.0f} ms and its median {median_ttft_ms:,.0f}. Was the server warm?",
    )


def _test_checks(runs: pd.DataFrame) -> Iterator[Check]:
    failed = runs["failed"].fillna(0)
    sent = pd.concat([runs["requests"], runs["completed"] + failed], axis="columns").max(axis="columns")
    lost = (1 - runs["completed"].fillna(sent - failed) / sent).fillna(runs["failed_share"])
    yield Check(lost > MOST_FAILED, "{lost:.0%} of its requests failed or did not finish.", {"lost": lost})
    yield Check(runs["cancelled"], "it was cancelled before its end.")
    yield Check(runs["ramp_up"], "it was a ramp-up, so its means belong to no one load. Hold the load steady.")


def _agreement_checks(runs: pd.DataFrame) -> Iterator[Check]:
    throughput, length = positive(runs, "output_tokens_per_s"), runs["output_tokens"]
    rate, request_ms = positive(runs, "requests_per_s"), positive(runs, "request_ms")
    yield Check(
        _outside(throughput / (rate * length), THROUGHPUT_RANGE),
        "its figures contradict each other: the throughput is {output_tokens_per_s:,.1f} tokens/s, but "
        "{requests_per_s:,.3g} requests/s × {output_tokens:,.0f} tokens is {product:,.1f}. Were some tokens, such as "
        "those of reasoning, not counted?",
        {"product": rate * length},
    )
    writing_ms = positive(runs, "tpot_ms") * (length - 1)
    parts_ms = positive(runs, "ttft_ms") + writing_ms
    yield Check(
        _outside(parts_ms / request_ms, LATENCY_RANGE),
        "its figures contradict each other: a request took {request_ms:,.0f} ms, but its TTFT and TPOT add up to "
        "{parts_ms:,.0f}.",
        {"parts_ms": parts_ms},
    )
    whole_ms = request_ms.fillna(parts_ms)
    least_ms = whole_ms.fillna(writing_ms).fillna(positive(runs, "ttft_ms"))
    implied = rate.fillna(throughput / length) * least_ms / MS_PER_SECOND
    ratio = (implied / in_flight(runs)).where(runs["load"] != OFFLINE)
    # Without a TTFT, any number may have been queued. Nor does a median show a split run's queue, which is uneven.
    counts_the_queue = request_ms.notna() | (parts_ms.notna() & ~(is_split(runs) & (runs["latency_stat"] == MEDIAN)))
    yield Check(
        (ratio > LITTLE_RANGE[1]) | ((ratio < LITTLE_RANGE[0]) & counts_the_queue),
        "its figures contradict each other: by Little's law its throughput and times mean {implied:,.1f} requests in "
        "flight, not {stated:,.4g}. Times are in ms, and throughput is output tokens for all GPUs and users.",
        {"implied": implied, "stated": in_flight(runs)},
    )
