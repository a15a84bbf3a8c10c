"""The allowance for steps that are too coarse to show the busiest minute."""

from itertools import pairwise
from math import log
from typing import NamedTuple

from planner.traffic.results import Allowance
from planner.traffic.units import DAY_S, HOUR_S, MINUTE_S

SOURCE = "Azure's public LLM inference traces: conversation and, for bursty traffic, code"


class Ratio(NamedTuple):
    """The busiest minute over the busiest step."""

    step_s: float
    conversation: float
    code: float


# From github.com/Azure/AzurePublicDataset. In the hour-long traces of 2023, the busiest clock minutes have 8.37 and
# 9.75 requests a second, the busiest five minutes 7.46 and 4.00, and the whole 5.53 and 2.57. For a day, the busiest
# minute of the conversation trace of 2024 is about 1.9 times its week's mean, read by eye from the dataset's notebook.
# The code trace's 3.5 there is below its ratio for an hour, which is kept.
RATIOS = (Ratio(MINUTE_S, 1, 1), Ratio(5 * MINUTE_S, 1.12, 2.44), Ratio(HOUR_S, 1.51, 3.80), Ratio(DAY_S, 1.9, 3.80))
DECIMALS = 2


def allowance(step_s: float) -> Allowance | None:
    """Between the measured steps, it is interpolated on the logarithm of the step."""
    if step_s <= MINUTE_S:
        return None
    step_s = min(step_s, RATIOS[-1].step_s)
    low, high = next((low, high) for low, high in pairwise(RATIOS) if step_s <= high.step_s)
    share = log(step_s / low.step_s) / log(high.step_s / low.step_s)
    return Allowance(
        round(low.conversation + share * (high.conversation - low.conversation), DECIMALS),
        round(low.code + share * (high.code - low.code), DECIMALS),
        SOURCE,
    )
