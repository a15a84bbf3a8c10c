"""Growth, where the history supports it. Whole weeks are compared, so that the weekly cycle is no trend."""

from collections.abc import Sequence
from math import expm1, log, sqrt
from statistics import linear_regression, variance

from planner.traffic.results import Growth

WEEKS_A_QUARTER = 13
# These three are our judgement, not measurements.
FEWEST_WEEKS = 6  # about half of the quarter that the trend is carried over
STANDARD_ERRORS = 2
WIDEST_MARGIN = 0.15  # of the logarithm of a quarter's growth


def growth_of(weekly: Sequence[float]) -> Growth | str:
    """A straight line through the logarithms of the weeks' totals, or the reason why there is none."""
    count = len(weekly)
    if count < FEWEST_WEEKS:
        return f"Growth needs {FEWEST_WEEKS} whole weeks, and the log has {count}."
    if not all(weekly):
        return "Growth is not given, since some weeks have no traffic."
    weeks, logs = range(count), [log(total) for total in weekly]
    slope, intercept = linear_regression(weeks, logs)
    scatter = sum((value - intercept - slope * week) ** 2 for week, value in enumerate(logs)) / (count - 2)
    margin = WEEKS_A_QUARTER * STANDARD_ERRORS * sqrt(scatter / (variance(weeks) * (count - 1)))
    if margin > WIDEST_MARGIN:
        return "Growth is not given, since the weeks differ too much to show a trend."
    trend = WEEKS_A_QUARTER * slope
    return Growth(expm1(trend), expm1(trend - margin), expm1(trend + margin), count)
