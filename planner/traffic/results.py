"""What a log says. A figure that the log cannot give is None, and a note says why."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Lengths:
    """Tokens of prompts or of answers. A percentile is the shortest length that covers that share of requests."""

    total: float | None
    mean: float | None
    p50: float | None = None
    p90: float | None = None
    p95: float | None = None
    p99: float | None = None
    longest: float | None = None


@dataclass(frozen=True)
class Allowance:
    """How much busier the busiest minute may be than the busiest of a file's coarser steps."""

    factor: float
    bursty_factor: float
    source: str


@dataclass(frozen=True)
class Growth:
    """The trend of whole weeks, as a share a quarter, and two standard errors either side of it."""

    per_quarter: float
    low: float
    high: float
    weeks: int


@dataclass(frozen=True)
class Traffic:
    """The figures of one service, or of a whole log."""

    requests: int | None
    mean_requests_per_s: float | None
    peak_requests_per_s: float | None  # as measured, over peak_window_s
    peak_window_s: float
    peak_allowance: Allowance | None
    burst: float | None  # the load that comes within seconds, over the busiest minute's; 1 for random arrivals
    busiest_hour_requests_per_s: float | None
    input: Lengths
    output: Lengths
    prefix_hit_rate: float | None
    prefix_hit_basis: str | None  # "observed", or "ideal" for a cache that forgets nothing
    turn_gap_s: float | None  # the median, from the start of one turn to the start of the next
    growth: Growth | None
    load_unit: str  # of the two series: "requests", or "tokens" where the file counts no requests
    load_per_s_by_hour: tuple[float, ...]  # from the clock hour in which the log starts
    load_per_s_by_week_hour: tuple[float | None, ...]  # 168 means, from Monday 00:00 or from an undated clock's zero
    part_s: float  # the span is cut into parts of this length, for a chart
    peak_per_s_by_part: tuple[float, ...]  # in each one's busiest step
    notes: tuple[str, ...]

    @property
    def busiest_minute_requests_per_s(self) -> float | None:
        """The peak to size for: the measured one, with its allowance if it has one."""
        if self.peak_requests_per_s is None or self.peak_allowance is None:
            return self.peak_requests_per_s
        return self.peak_requests_per_s * self.peak_allowance.factor


@dataclass(frozen=True)
class Report:
    """All that some files say. Every service's rates are over the span of the whole."""

    files: tuple[str, ...]  # names, without folders
    formats: tuple[str, ...]
    first: datetime | None  # in UTC; None where the clock counts from the start of the log
    last: datetime | None
    duration_s: float
    whole: Traffic
    services: Mapping[str, Traffic]  # busiest first; empty without `by`
    dropped: Mapping[str, int]  # rows or requests, by reason
    notes: tuple[str, ...]
