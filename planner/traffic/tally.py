"""What the readers count, before any figure is worked out."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from planner.errors import InputError
from planner.traffic.units import MINUTE_S, YEAR_S

LONGEST_SPAN_YEARS = 10  # a longer one comes from a wrong unit or a stray time
MOST_SERVICES = 200  # more is a column of ids
MOST_COUNTS = 2_000_000  # of minutes and distinct lengths over all services, which keeps memory under 1 GB

Interval = tuple[float, float, float]  # start in seconds, end, and an amount


@dataclass
class Tally:
    """One service's counts."""

    totals: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))  # by role, where it is known
    load: defaultdict[float, float] = field(default_factory=lambda: defaultdict(float))  # by the start of a step
    lengths: dict[str, Counter[float]] = field(default_factory=lambda: {"input": Counter(), "output": Counter()})
    slots: Counter[float] = field(default_factory=Counter)  # requests, by how many came in the same slot
    ideal_hit_rate: float | None = None
    turn_gap_s: float | None = None


@dataclass(frozen=True)
class Span:
    """The time that files cover."""

    first_s: float
    last_s: float
    step_s: float  # of every Tally's load: a minute, or more
    dated: bool

    def __post_init__(self) -> None:
        if self.duration_s <= 0:
            raise InputError("Every row has the same time, so there is no rate. Give a longer log, or another --time.")
        if self.duration_s > LONGEST_SPAN_YEARS * YEAR_S:
            raise InputError(f"The times span over the limit of {LONGEST_SPAN_YEARS} years. Check --time-unit.")

    @property
    def duration_s(self) -> float:
        return self.last_s - self.first_s

    def stepped(self, intervals: Iterable[Interval]) -> defaultdict[float, float]:
        """Amounts by clock minute, or by the file's own steps if they are longer."""
        return spread(intervals, self.step_s, self.first_s if self.step_s > MINUTE_S else 0)


@dataclass(frozen=True)
class Reading:
    """The counts of some files."""

    span: Span
    services: dict[str, Tally]
    whole: Tally
    dropped: Counter[str]
    notes: list[str]


def check_services(count: int) -> None:
    if count > MOST_SERVICES:
        raise InputError(f"--by gives more than the limit of {MOST_SERVICES} services. Choose a coarser column.")


def check_counts(count: float) -> None:
    if count > MOST_COUNTS:
        raise InputError(f"Steps and lengths pass the limit of {MOST_COUNTS:,}. Read fewer days or services at once.")


def summed(tallies: Sequence[Tally]) -> Tally:
    """The counts of services together. Their bursts do not add up."""
    whole = Tally(slots=tallies[0].slots if len(tallies) == 1 else Counter())
    for tally in tallies:
        for role, amount in tally.totals.items():
            whole.totals[role] += amount
        for start_s, amount in tally.load.items():
            whole.load[start_s] += amount
        for role, counts in tally.lengths.items():
            whole.lengths[role].update(counts)
    return whole


def spread(intervals: Iterable[Interval], step_s: float, origin_s: float = 0) -> defaultdict[float, float]:
    """Amounts by the start of a step, each shared evenly over the steps that its interval covers."""
    steps: defaultdict[float, float] = defaultdict(float)
    for start_s, end_s, amount in intervals:
        index = (start_s - origin_s) // step_s
        if end_s <= origin_s + (index + 1) * step_s:  # as nearly all do
            steps[origin_s + index * step_s] += amount
            continue
        while (at_s := origin_s + index * step_s) < end_s:
            steps[at_s] += amount * (min(end_s, at_s + step_s) - max(start_s, at_s)) / (end_s - start_s)
            index += 1
    return steps
