"""From a service's counts to its figures."""

from bisect import bisect_left
from collections import Counter
from itertools import accumulate
from math import ceil, isfinite, sqrt
from statistics import NormalDist

from planner.traffic.growth import growth_of
from planner.traffic.peak import allowance
from planner.traffic.results import Growth, Lengths, Traffic
from planner.traffic.tally import Interval, Span, Tally, spread
from planner.traffic.units import DAY_S, HOUR_S, MINUTE_S, SLOT_S, WEEK_S

PERCENTILES = (50, 90, 95, 99, 100)
HOURS_A_WEEK = WEEK_S // HOUR_S
MOST_PARTS = HOURS_A_WEEK  # so that a week is drawn by the hour
FIRST_MONDAY_S = 4 * DAY_S  # Unix time starts on a Thursday


def _lengths(tally: Tally, role: str) -> Lengths:
    total, requests = tally.totals.get(role), tally.totals.get("requests")
    mean = total / requests if total is not None and requests else None
    return Lengths(total, mean, *_percentiles(tally.lengths[role]))


def _percentiles(counts: Counter[float]) -> list[float | None]:
    if not counts:
        return []
    lengths = sorted(counts)
    covered = list(accumulate(counts[length] for length in lengths))
    found = (lengths[bisect_left(covered, covered[-1] * percent / 100)] for percent in PERCENTILES)
    return [length if isfinite(length) else None for length in found]


def _burst(tally: Tally, peak_per_s: float | None) -> float | None:
    """The slot that 95 requests in 100 find no busier, less what chance adds to one, against the busiest minute."""
    if not (tally.slots and peak_per_s):
        return None
    busy, expected = _percentiles(tally.slots)[PERCENTILES.index(95)] or 0, peak_per_s * SLOT_S
    by_chance = 1 + NormalDist().inv_cdf(0.95) * sqrt(expected)  # the request itself, and Poisson noise
    return max((busy - by_chance) / expected, 1)


def _hit_rate(tally: Tally) -> tuple[float | None, str | None]:
    cacheable = tally.totals.get("cacheable") or tally.totals.get("input")
    if "cached" in tally.totals and cacheable:
        return min(1, tally.totals["cached"] / cacheable), "observed"
    return tally.ideal_hit_rate, None if tally.ideal_hit_rate is None else "ideal"


def _hours(intervals: list[Interval], span: Span) -> dict[int, tuple[float, float]]:
    """The amount in each clock hour, and the seconds of it that the log's steps cover."""
    start_s, end_s = span.first_s, span.last_s
    if span.step_s == MINUTE_S:
        start_s, end_s = start_s // MINUTE_S * MINUTE_S, ceil(end_s / MINUTE_S) * MINUTE_S
    end_s = max([end_s, *(end for _, end, _ in intervals)])
    amounts, covered_s = spread(intervals, HOUR_S), spread([(start_s, end_s, end_s - start_s)], HOUR_S)
    return {int(hour_s): (amounts[hour_s], seconds) for hour_s, seconds in covered_s.items()}


def _week(hours: dict[int, tuple[float, float]], dated: bool) -> tuple[float | None, ...]:
    amounts, covered_s = [0.0] * HOURS_A_WEEK, [0.0] * HOURS_A_WEEK
    for hour_s, (amount, seconds) in hours.items():
        place = (hour_s - (FIRST_MONDAY_S if dated else 0)) % WEEK_S // HOUR_S
        amounts[place] += amount
        covered_s[place] += seconds
    return tuple(amount / seconds if seconds else None for amount, seconds in zip(amounts, covered_s, strict=True))


def _parts(tally: Tally, span: Span) -> tuple[float, tuple[float, ...]]:
    """The length of a part, which is a whole number of steps, and the peak load in each."""
    part_s = span.step_s * max(ceil(span.duration_s / span.step_s / MOST_PARTS), 1)
    peaks = [0.0] * max(ceil(span.duration_s / part_s), 1)
    for start_s, amount in tally.load.items():
        place = min(max(ceil((start_s - span.first_s) / span.step_s), 0) * span.step_s // part_s, len(peaks) - 1)
        peaks[int(place)] = max(peaks[int(place)], amount / span.step_s)
    return part_s, tuple(peaks)


def _growth(intervals: list[Interval], span: Span) -> Growth | str:
    """Over the last whole weeks. A log that starts and ends in the hours that bound them has them whole."""
    count = int((span.duration_s + HOUR_S) // WEEK_S)
    origin_s = span.last_s - count * WEEK_S
    weeks = spread(intervals, WEEK_S, origin_s) if count else {}
    return growth_of([weeks.get(origin_s + week * WEEK_S, 0) for week in range(count)])


def _gaps(tally: Tally, span: Span) -> list[str]:
    """What the file lacks, and what follows from that."""
    notes = []
    if "requests" not in tally.totals:
        notes.append("The file has no request count, so it gives tokens, but no request rates or mean lengths.")
    if absent := [role for role in ("input", "output") if role not in tally.totals]:
        notes.append(f"The file has no {' or '.join(absent)} tokens, so it gives no such lengths.")
    elif not tally.lengths["input"]:
        notes.append("The file has sums only, so it gives no tails.")
    if _hit_rate(tally)[0] is None:
        notes.append("The file has no cached tokens or hashes of prefix blocks that give a hit rate.")
    if span.duration_s < WEEK_S - HOUR_S:
        notes.append("The log is shorter than a week, so it may miss the weekly peak.")
    return notes


def figures_of(tally: Tally, span: Span) -> Traffic:
    intervals = [(start_s, start_s + span.step_s, amount) for start_s, amount in tally.load.items()]
    hours, growth = _hours(intervals, span), _growth(intervals, span)
    requests = tally.totals.get("requests")
    mean = peak = busiest_hour = None
    if requests is not None:
        mean = requests / span.duration_s
        peak = max(mean, max(tally.load.values(), default=0) / span.step_s)  # a log may be shorter than its minutes
        if span.step_s <= HOUR_S <= span.duration_s:
            busiest_hour = max(amount for amount, _ in hours.values()) / HOUR_S
    hit_rate, hit_basis = _hit_rate(tally)
    part_s, peaks = _parts(tally, span)
    return Traffic(
        requests=None if requests is None else round(requests),
        mean_requests_per_s=mean,
        peak_requests_per_s=peak,
        peak_window_s=span.step_s,
        peak_allowance=allowance(span.step_s),
        burst=_burst(tally, peak),
        busiest_hour_requests_per_s=busiest_hour,
        input=_lengths(tally, "input"),
        output=_lengths(tally, "output"),
        prefix_hit_rate=hit_rate,
        prefix_hit_basis=hit_basis,
        turn_gap_s=tally.turn_gap_s,
        growth=growth if isinstance(growth, Growth) else None,
        load_unit="tokens" if requests is None else "requests",
        load_per_s_by_hour=tuple(amount / seconds for amount, seconds in hours.values()),
        load_per_s_by_week_hour=_week(hours, span.dated),
        part_s=part_s,
        peak_per_s_by_part=peaks,
        notes=(*_gaps(tally, span), *([growth] if isinstance(growth, str) else [])),
    )
