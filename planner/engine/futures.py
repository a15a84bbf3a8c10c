"""The tables that look past the base case, and past the plan's end."""

from statistics import NormalDist

import numpy as np

from planner.engine.tables import crossed, numbered
from planner.formula import Array, Data
from planner.rules.inputs.assumptions import DEMAND_CASES
from planner.rules.plan.demand_cases import CaseEstimate, CaseNeed, DemandCase
from planner.rules.reports.dues import Due, DueYear
from planner.rules.reports.futures import SPEEDS, Future, FutureFleet, FutureGpu
from planner.rules.reports.spread import DRAWS, TAIL_ODDS, Draw, Spread
from planner.rules.units import QUARTERS_PER_YEAR

OTHER_CASES = np.array([1, 3])  # low and high
NEAR_QUARTERS, DUE_MARGIN_QUARTERS, MOST_DUE_QUARTERS = 8, 24, 200


def case_tables(estimate: Array, gpus: int, quarters: int) -> Data:
    """`estimate` has each need's row among the estimates, or 0."""
    needs, estimates, cases = len(estimate), int(estimate.max()), len(DEMAND_CASES)
    (other, need), (estimate_other, own) = crossed(len(OTHER_CASES), needs), crossed(len(OTHER_CASES), estimates)
    futures = cases * len(SPEEDS)
    (future, fleet), (draw_case, draw) = crossed(futures, gpus * quarters), crossed(cases, DRAWS)
    normal = NormalDist()
    scores = np.array([normal.inv_cdf((number + 0.5) / DRAWS) for number in range(DRAWS)])
    return {
        DemandCase: {"name": np.array(DEMAND_CASES, dtype=object)},
        CaseEstimate: {"case": OTHER_CASES[estimate_other - 1], "base": own},
        CaseNeed: {"case": OTHER_CASES[other - 1], "need": need, "estimates_before": (other - 1) * estimates},
        Future: {"case": crossed(cases, len(SPEEDS))[0], "speed": np.tile(SPEEDS, cases)},
        FutureGpu: dict(zip(("future", "plan_gpu"), crossed(futures, gpus), strict=True)),
        FutureFleet: {"future": future, "fleet": fleet, "future_gpu": crossed(futures * gpus, quarters)[0]},
        Draw: {"case": draw_case, "score": scores[draw - 1] / normal.inv_cdf(1 - TAIL_ODDS)},
        Spread: numbered(1),
    }


def due_tables(quarters: int, latest_date: int) -> Data:
    """Their size moves only for a date far past the plan, so that an edit moves no cell."""
    last = quarters if latest_date <= quarters + NEAR_QUARTERS else latest_date
    due = min(last + DUE_MARGIN_QUARTERS, MOST_DUE_QUARTERS)
    return {Due: numbered(due), DueYear: numbered(due // QUARTERS_PER_YEAR + 2)}
