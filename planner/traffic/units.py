"""Lengths of time, in seconds."""

SLOT_S = 10  # bursts are counted in these
MINUTE_S = 60
HOUR_S = 60 * MINUTE_S
DAY_S = 24 * HOUR_S
WEEK_S = 7 * DAY_S
YEAR_S = 365 * DAY_S
TICKS_PER_S = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
US_PER_S = TICKS_PER_S["us"]


def duration_text(seconds: float) -> str:
    """In the largest unit of which it is exactly one, or at least two."""
    for name, unit_s in (("day", DAY_S), ("hour", HOUR_S), ("minute", MINUTE_S)):
        if seconds == unit_s:
            return f"1 {name}"
        if seconds >= 2 * unit_s:
            return f"{round(seconds / unit_s, 1):g} {name}s"
    return f"{seconds:.3g} s"
