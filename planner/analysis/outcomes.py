"""What a plan comes to in each case that has odds, and how other ways to order compare."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from planner.engine.plan import Plan
from planner.engine.result import Result
from planner.errors import InputError
from planner.formula import Evaluation
from planner.orders.cases import what_if_of
from planner.orders.settle import settled
from planner.rules.inputs.assumptions import DEMAND_CASES
from planner.rules.inputs.prices import OWNED, RESERVED_1Y, RESERVED_3Y
from planner.rules.plan.fleet import Fleet
from planner.rules.reports.futures import Future
from planner.rules.reports.plan_checks import PlanChecks
from planner.rules.reports.plan_summary import Totals
from planner.rules.units import YES
from planner.scenario.document import Document
from planner.scenario.odds import BASE, odds_of

THIS_PLAN = "This plan"
NO_RENT = "No total: it would rent GPUs that have no on-demand price."
NO_ORDERS_FIT = "No such orders were found"


class Outcome(NamedTuple):
    case: str
    odds: float
    cash: float
    expense: float
    idle_usd: float
    left_to_pay_usd: float
    net_cost_usd: float
    reason: str  # why it has no total


class OtherWay(NamedTuple):
    name: str
    expected_usd: float = np.nan
    worst_usd: float = np.nan
    cash: float = np.nan
    to_sign_usd: float = np.nan
    left_to_pay_usd: float = np.nan
    note: str = ""


def _under_what_if(result: Result, name: str) -> Evaluation:
    """Its planned orders follow from what the plan itself needs."""
    base, changed = result.evaluation, settled(what_if_of(Plan(result.scenario), result.evaluation, name)).evaluation
    needed = dict(zip(zip(base[Fleet.gpu], base[Fleet.quarter], strict=True), base[Fleet.needed], strict=True))
    places = zip(changed[Fleet.gpu], changed[Fleet.quarter], strict=True)
    return changed.with_column(Fleet.planned_for, np.array([needed.get(place, 0.0) for place in places]))


def outcomes(result: Result) -> list[Outcome]:
    """The base first."""
    found = []
    for name, odds in odds_of(result.scenario.document).items():
        values = result.evaluation if name in DEMAND_CASES else _under_what_if(result, name)
        future = Future.of(DEMAND_CASES.index(name if name in DEMAND_CASES else BASE) + 1)
        figures = {figure: values.item(future.cell(figure)) for figure in Outcome._fields[2:-1]}
        reason = NO_RENT if values.item(Totals.complete) else values.item(Totals.gap_words)
        found.append(Outcome(name, odds, **figures, reason=reason if np.isnan(figures["cash"]) else ""))
    return found


def _weighed(name: str, result: Result, found: list[Outcome]) -> OtherWay:
    values, cases = result.evaluation, [case for case in found if case.odds]
    costs_usd = np.array([case.net_cost_usd for case in cases])
    cash, to_sign_usd, later_usd = map(values.item, (Totals.cash, Totals.to_sign_usd, Totals.later_usd))
    note = "Passes a limit" if values.item(PlanChecks.limits) else ""
    if np.isnan(costs_usd).any():
        note = "Has no total in some case"
    expected_usd = float(costs_usd @ [case.odds for case in cases])
    return OtherWay(name, expected_usd, float(costs_usd.max()), cash, to_sign_usd, later_usd, note)


def _ordered_on(result: Result, terms: list[str], trusting: bool = False) -> Result:
    """The plan with its unsigned orders proposed afresh on some terms or, without any, dropped."""
    scenario, document = result.scenario, result.scenario.document
    signed = [order for order in Plan(scenario).orders if order and order.get("signed") == YES]
    section = document["plan"].copy()
    section.pop("order_rows", None)
    bare: Document = document | {"plan": section, "orders": [*signed]}
    if terms:
        asked: Document = bare | {"plan": section | {"terms": terms, "propose": YES}}
        if trusting:
            assumptions = document.get("assumptions", {}) | {"use_after_plan": 1}
            asked |= {"assumptions": assumptions, "odds": {"low": 0, "high": 0}}
        bare["orders"] = settled(replace(scenario, document=asked)).scenario.document["orders"]
    return Result(replace(scenario, document=bare))


def other_ways(result: Result, own: list[Outcome]) -> list[OtherWay]:
    """The longest commitments are those of a planner that trusts the forecast, and that it goes on for ever."""
    ways = [_weighed(THIS_PLAN, result, own)]
    for name, terms in (
        ("All on demand", []),
        ("One-year terms only", [RESERVED_1Y]),
        ("The longest commitments", [RESERVED_3Y, OWNED]),
    ):
        try:
            other = _ordered_on(result, terms, trusting=OWNED in terms)
            ways.append(_weighed(name, other, outcomes(other)))
        except InputError:
            ways.append(OtherWay(name, note=NO_ORDERS_FIT))
    return ways
