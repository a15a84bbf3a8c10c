"""Counting series of metrics. Each is differenced on its own, and only then are they added."""

import math
import re
from collections import Counter, defaultdict
from itertools import pairwise
from statistics import median_low

from planner.errors import InputError
from planner.spelling import plain
from planner.traffic.formats import formats
from planner.traffic.options import Options
from planner.traffic.series import Series
from planner.traffic.tally import Interval, Reading, Span, Tally, check_counts, check_services, summed
from planner.traffic.units import MINUTE_S

HISTOGRAMS = {"input_histogram": "input", "output_histogram": "output"}
MOST_RESTARTS_SHARE = 0.25  # a series that falls more often than this, and more than once, is no counter
STEP_DECIMALS = 3  # Prometheus keeps milliseconds


def _joined(every: list[Series]) -> list[Series]:
    """One series for each name and labels, whichever files its points are in."""
    joined: dict[object, Series] = {}
    for series in every:
        key = (series.name, frozenset(series.labels.items()))
        joined.setdefault(key, series).points.update(series.points)
    return list(joined.values())


def _restarts(series: Series) -> int:
    if series.values != "counters":
        return 0
    falls = sum(later < earlier for (_, earlier), (_, later) in pairwise(sorted(series.points.items())))
    if falls > max(1, MOST_RESTARTS_SHARE * len(series.points)):
        raise InputError("A series falls too often to be a counter. Give --values rates, or sums.")
    return falls


def _intervals(series: Series, step_s: float) -> list[Interval]:
    """A rate or a sum covers the step before its time. A counter that falls has started again from zero."""
    points = sorted(series.points.items())
    if series.values == "counters":
        return [
            (start_s, end_s, later - earlier if later >= earlier else later)
            for (start_s, earlier), (end_s, later) in pairwise(points)
        ]
    scale = step_s if series.values == "rates" else 1
    return [(time_s - step_s, time_s, value * scale) for time_s, value in points]


def _step_s(every: list[Series], options: Options, subject: str) -> float:
    gaps_s = [[later - earlier for earlier, later in pairwise(sorted(series.points))] for series in every]
    usual_s = [round(median_low(gaps), STEP_DECIMALS) for gaps in gaps_s if gaps]
    if not (step_s := options.step_s or min(usual_s, default=0)):
        raise InputError(f"{subject} has one time only. Export a range of times.")
    return step_s


def _service(series: Series, by: str | None) -> str:
    if by is None:
        return ""
    for label, value in series.labels.items():
        if plain(label) == plain(by):
            return value
    raise InputError(f"Some series have no label '{by}', which --by names.")


def _drop_reason(series: Series) -> str | None:
    drops = formats().series.drop
    return next((drop.reason for drop in drops if re.fullmatch(drop.matches, series.labels.get(drop.column, ""))), None)


def _bound(series: Series) -> float:
    """The longest length that a histogram's bucket counts."""
    text = series.labels.get("le", "")
    return float(text) if re.fullmatch(r"\d+(\.\d+)?(e\+?\d+)?", text) else math.inf


def _by_bucket(cumulative: Counter[float]) -> Counter[float]:
    bounds = sorted(cumulative)
    below = [0, *(cumulative[bound] for bound in bounds)]
    return +Counter({bound: cumulative[bound] - count for bound, count in zip(bounds, below, strict=False)})


def _notes(every: list[Series], restarts: int) -> list[str]:
    notes = ["Metrics count what was served, so an overloaded server hides some demand."]
    if restarts:
        notes.append(f"Counters that started again from zero: {restarts:,}. What they counted just before is lost.")
    if len({len(series.points) for series in every}) > 1:
        notes.append("Some series lack values that others have. A missing rate or sum counts as idle.")
    servers: defaultdict[str, set[tuple[str | None, ...]]] = defaultdict(set)
    for series in every:
        servers[series.role].add(tuple(map(series.labels.get, formats().series.server_labels)))
    if len(set(map(frozenset, servers.values()))) > 1:
        notes.append("Some servers lack a metric that others have, so the lengths or the hit rate may be wrong.")
    if servers.keys() & HISTOGRAMS.keys():
        notes.append("Percentiles are the upper bounds of a histogram's buckets.")
    return notes


def read_metrics(found: list[Series], options: Options, subject: str) -> Reading:
    every = _joined(found)
    roles = {series.role for series in every}
    load_roles = {"requests"} & roles or {"input", "output"} & roles
    if not load_roles:
        raise InputError(
            f"{subject} has no series of requests or tokens, such as vllm:request_success_total. "
            "Name yours with --requests, --input and --output."
        )
    restarts = sum(map(_restarts, every))
    step_s = _step_s(every, options, subject)
    intervals = [_intervals(series, step_s) for series in every]
    if not any(intervals):
        raise InputError(f"{subject} has one time only. Export a range of times.")
    first_s, last_s = min(item[0][0] for item in intervals if item), max(item[-1][1] for item in intervals if item)
    span = Span(first_s, last_s, max(step_s, MINUTE_S), dated=True)

    services: defaultdict[str, Tally] = defaultdict(Tally)
    dropped: Counter[str] = Counter()
    for series, amounts in zip(every, intervals, strict=True):
        total = sum(amount for _, _, amount in amounts)
        tally = services[_service(series, options.by)]
        check_services(len(services))
        check_counts(len(services) * span.duration_s / span.step_s)
        if reason := _drop_reason(series):
            dropped[reason] += round(total)
        elif series.role in HISTOGRAMS:
            tally.lengths[HISTOGRAMS[series.role]][_bound(series)] += round(total)
        else:
            tally.totals[series.role] += total
            if series.role in load_roles:
                for start_s, amount in span.stepped(amounts).items():
                    tally.load[start_s] += amount
    for tally in services.values():
        tally.lengths = {role: _by_bucket(counts) for role, counts in tally.lengths.items()}

    notes = _notes(every, restarts)
    return Reading(
        span, dict(services) if options.by is not None else {}, summed([*services.values()]), +dropped, notes
    )
