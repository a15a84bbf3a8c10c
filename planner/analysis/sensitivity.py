"""Which inputs move a plan's total most, with its orders held."""

from collections.abc import Callable

import numpy as np

from planner.engine.tables import Columns, columns_of
from planner.formula import Array, Cell, Evaluation, Input, column_of
from planner.formula.values import array_of
from planner.rules.inputs.assumptions import Assumptions
from planner.rules.inputs.services import Service
from planner.rules.plan.fleet import Fleet
from planner.rules.plan.profiles import Profile
from planner.rules.reports.plan_summary import Totals
from planner.rules.reports.swings import Swing

Change = Callable[[Array, int], Array]  # the values, and -1 or +1


def _scaled(share: float) -> Change:
    return lambda values, sign: values * (1 + sign * share)


def _compounded(share: float) -> Change:
    return lambda change, sign: (1 + change) * (1 + sign * share) - 1


def _shifted(step: float) -> Change:
    return lambda values, sign: values + sign * step


def _low_or_high(_: Array, sign: int) -> Array:
    return array_of(["low" if sign < 0 else "high"], text=True)


# The sizes of the changes are assumptions: what a reviewer might ask about.
DRIVERS: dict[str, tuple[Cell, Change]] = {
    "Demand: the low and high cases": (Assumptions.demand, _low_or_high),
    "Growth ±5 points a quarter": (Service.growth, _shifted(0.05)),
    "GPU prices ±15%": (Assumptions.price_change, _compounded(0.15)),
    "Prompt length ±25%": (Profile.input_tokens, _scaled(0.25)),
    "Answer length ±25%": (Profile.output_tokens, _scaled(0.25)),
    "Speed targets ±20%": (Service.tokens_per_second, _scaled(0.2)),
    "Headroom ±10 points": (Assumptions.headroom, _shifted(0.1)),
    "Spare replicas ±1": (Assumptions.spare_replicas, _shifted(1)),
    "Purchase lead time ±1 quarter": (Assumptions.lead_quarters_owned, _shifted(1)),
}
SPEED_RANGE = "Real speed, fast to slow end"
SPEED_ENDS = (Fleet.needed_low, Fleet.needed_high)


def _cash_with(evaluation: Evaluation, cell: Cell, values: Array) -> float:
    if isinstance(declared := column_of(cell), Input) and not declared.unit.is_text:
        values = np.clip(values, declared.low, declared.high)
    return float(evaluation.with_column(cell, values).item(Totals.cash))


def swings(evaluation: Evaluation) -> Columns:
    """The change in total cash at each end of each driver, the widest first. It is empty where there is no total."""
    ends = {SPEED_RANGE: [_cash_with(evaluation, Fleet.needed, evaluation[end]) for end in SPEED_ENDS]}
    for name, (cell, change) in DRIVERS.items():
        ends[name] = [_cash_with(evaluation, cell, change(evaluation[cell], sign)) for sign in (-1, 1)]
    base = evaluation.item(Totals.cash)
    rows = [
        {"name": name, "down_usd": round(down - base, 2), "up_usd": round(up - base, 2)}
        for name, (down, up) in ends.items()
    ]
    rows.sort(key=lambda row: -np.abs(np.nan_to_num([row["down_usd"], row["up_usd"]])).sum())
    return columns_of(Swing, rows)
