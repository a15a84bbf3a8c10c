"""The few figures by which scenarios are compared."""

from typing import TypedDict

from planner.engine.result import Result
from planner.rules.reports.plan_summary import Totals
from planner.rules.units import CENT_DIGITS


class TotalFigures(TypedDict, total=False):
    """Those of a plan, of a grid, or of both. A total that cannot be given is NaN."""

    cash: float
    expense: float
    discounted_cash: float
    left_to_pay: float
    net_cost: float
    cash_low: float
    cash_high: float
    budget_gap: float
    peak_gpus: float
    grid_cost_per_month: float
    grid_gpus: float
    grid_rows_served: float


def _rounded(value: float) -> float:
    return round(float(value), CENT_DIGITS)


def totals(result: Result) -> TotalFigures:
    """A plan's totals, and a grid's sums over the rows that have a figure."""
    figures: TotalFigures = {}
    if result.scenario.has_plan:
        values = result.evaluation
        figures |= {
            "cash": _rounded(values.item(Totals.cash)),
            "expense": _rounded(values.item(Totals.expense)),
            "discounted_cash": _rounded(values.item(Totals.discounted_cash)),
            "left_to_pay": _rounded(values.item(Totals.later_usd)),
            "net_cost": _rounded(values.item(Totals.net_cost_usd)),
            "cash_low": _rounded(values.item(Totals.cash_low)),
            "cash_high": _rounded(values.item(Totals.cash_high)),
            "budget_gap": _rounded(values.item(Totals.budget_gap)),
            "peak_gpus": _rounded(values.item(Totals.peak_gpus)),
        }
    if result.scenario.has_grid:
        grid = result.grid
        figures |= {
            "grid_cost_per_month": _rounded(grid["cost_per_month"].sum()),
            "grid_gpus": _rounded(grid["gpus"].sum()),
            "grid_rows_served": _rounded(grid["feasible"].sum()),
        }
    return figures
