"""Where money could be saved. Every idea is estimated in one evaluation, and the best are then rebuilt."""

from dataclasses import replace
from itertools import repeat
from math import isnan
from typing import NamedTuple, cast

import numpy as np

from planner.analysis.ideas import Idea, ideas
from planner.analysis.ledger_changes import ledger_changes
from planner.engine.plan import Plan
from planner.engine.result import Result
from planner.errors import InputError
from planner.formula import Array
from planner.orders.offers import offers
from planner.orders.settle import settled
from planner.progress import Progress, unreported
from planner.rules.inputs.hardware import EXTRAPOLATED
from planner.rules.inputs.timeline import Period
from planner.rules.plan.fleet import Fleet
from planner.rules.plan.needs import Need
from planner.rules.reports.plan_checks import PlanChecks
from planner.rules.reports.plan_summary import Totals
from planner.rules.units import CENT_DIGITS, YES
from planner.scenario.document import ServiceEntry, as_tree
from planner.scenario.overrides import parse_assignment

FIRST_SAVINGS = 3  # these are what a rebuild gives
MOST_REBUILDS = 8
UNDERESTIMATE = 1.1  # an idea that is estimated this close to the third is rebuilt too
LEAST_SHARE = 0.005  # of the plan's expense, for a change to be worth making
PROPOSE = "orders=auto"
REBUILT, ESTIMATED = "rebuild", "estimate"
WORKING_GPUS = Need.gpus + Need.saved_gpus  # the copies must not seem to run in each other's idle hours


class Found(NamedTuple):
    service: str
    change: str
    saving_usd: float
    catch: str
    what: str
    basis: str


class Ranked(NamedTuple):
    saving_usd: float
    idea: Idea
    basis: str


def _takes_a_new_proposal(result: Result) -> bool:
    """Whether the unsigned orders are the planner's: left to it or, as in a fresh workbook, just what it proposes."""
    asked = result.asked or result.scenario
    if (plan := Plan(asked)).proposes_orders:
        return all(order is None or order.get("signed") == YES for order in plan.orders)
    try:
        proposed = settled(asked.changed([parse_assignment(PROPOSE)])).scenario
    except InputError:
        return False
    return not ledger_changes(Plan(proposed).orders, Plan(result.scenario).orders)


def _side_by_side(result: Result, tried: list[Idea]) -> tuple[Result, list[slice]]:
    """The plan's services, and after them a changed copy for each idea. Returns each idea's rows too."""
    plan = Plan(result.scenario)
    services, rows = dict(plan.services), []
    for number, idea in enumerate(tried):
        rows.append(slice(len(services), len(services) + len(idea.services)))
        for name in idea.services:
            copy = as_tree(plan.services[name]) | idea.settings
            copy |= {"gpu": copy["gpus"]} if "gpus" in idea.settings else {}
            copy |= {"pool": f"\n{number}"} if copy.get("pool") else {}  # no typed name holds a line break
            services[f"\n{len(services)}"] = cast(ServiceEntry, copy)
    document = plan.document | {"services": services, "plan": plan.document["plan"] | {"gpus": plan.gpus}, "grid": {}}
    return Result(replace(result.scenario, document=document)), rows


class Market(NamedTuple):
    """How need is met, by GPU type and quarter."""

    committed: Array
    rent_usd: Array
    order_usd: Array  # the expense of a GPU on its best term
    node_gpus: Array
    ordered_share: float  # of the need that is open, as in the plan

    def cost_usd(self, need: Array) -> float:
        open_gpus = np.maximum(need - self.committed, 0)
        fills_a_node = open_gpus >= self.node_gpus * self.order_usd / np.maximum(self.rent_usd, 1)
        ordered = np.where(fills_a_node, np.maximum(open_gpus * self.ordered_share, self.node_gpus), 0)
        ordered *= self.ordered_share > 0
        return float(ordered @ self.order_usd + np.maximum(open_gpus - ordered, 0) @ self.rent_usd)


def _market(result: Result, side_by_side: Result, reorders: bool) -> Market:
    own, values, plan = result.evaluation, side_by_side.evaluation, Plan(side_by_side.scenario)
    rent_usd, node_gpus = np.nan_to_num(values[Fleet.gpu_rent_usd]), values[Fleet().plan_gpu.gpu.order_gpus]
    if not (reorders or Plan(result.asked or result.scenario).proposes_orders):
        return Market(values[Fleet.committed], rent_usd, rent_usd, node_gpus, 0)
    rents_usd = rent_usd.reshape(len(plan.gpus), -1)
    order_usd, gains_usd = rents_usd.copy(), np.zeros(len(plan.gpus))
    for offer in offers(plan, values, np.ones(len(plan.gpus))):
        gain_usd = (offer.serving[:-1] * values[Period.discount]) @ rents_usd[offer.gpu] - offer.net_cost_usd
        if gain_usd > gains_usd[offer.gpu]:
            gains_usd[offer.gpu], order_usd[offer.gpu] = gain_usd, offer.expense_usd
    open_gpus = np.maximum(own[Fleet.needed] - own[Fleet.held], 0).sum()
    ordered_share = 1 - own[Fleet.on_demand].sum() / open_gpus if open_gpus else 0
    return Market(values[Fleet.held], rent_usd, order_usd.ravel(), node_gpus, ordered_share)


def _estimated(result: Result, tried: list[Idea], reorders: bool) -> list[float]:
    """From the GPUs that are needed beyond those that are committed."""
    plan, (side_by_side, rows) = Plan(result.scenario), _side_by_side(result, tried)
    values = side_by_side.evaluation
    quarters = len(plan.quarters)
    gpus, places, tokens_usd, evidence = (
        values[cell].reshape(-1, quarters) for cell in (WORKING_GPUS, Need.fleet_row, Need.tokens_usd, Need.evidence)
    )
    market = _market(result, side_by_side, reorders)

    def needed(services: slice | list[int]) -> Array:
        return np.bincount(places[services].astype(int).ravel(), gpus[services].ravel(), len(market.rent_usd) + 1)[1:]

    order, whole = {name: row for row, name in enumerate(plan.services)}, needed(slice(len(plan.services)))
    savings = []
    for idea, new in zip(tried, rows, strict=True):
        old = [order[name] for name in idea.services]
        less_sure = (evidence[new] == EXTRAPOLATED).any() and not (evidence[old] == EXTRAPOLATED).any()
        saved = market.cost_usd(whole) - market.cost_usd(whole - needed(old) + needed(new)) - tokens_usd[new].sum()
        savings.append(np.nan if less_sure else saved)
    return savings


def _rebuilt(result: Result, settings: list[str]) -> float:
    try:
        changed = settled((result.asked or result.scenario).changed(map(parse_assignment, settings)))
    except InputError:
        return np.nan
    if changed.evaluation.item(PlanChecks.limits) > result.evaluation.item(PlanChecks.limits):
        return np.nan
    return float(result.evaluation.item(Totals.expense) - changed.evaluation.item(Totals.expense))


def _best_of_each_kind(ranked: list[Ranked]) -> list[Ranked]:
    """The largest first. Of a service's other GPUs, only the best is kept."""
    best: dict[tuple[str, ...], Ranked] = {}
    for item in sorted(ranked, key=lambda item: -item.saving_usd):
        best.setdefault(item.idea.kind, item)
    return list(best.values())


def savings(result: Result, progress: Progress = unreported) -> list[Found]:
    """The largest first. The first three are rebuilt, and no estimate is put above them."""
    least_usd = max(result.evaluation.item(Totals.expense) * LEAST_SHARE, 1)
    if isnan(result.evaluation.item(Totals.expense)) or not (tried := list(ideas(result))):
        return []
    also = [PROPOSE] if _takes_a_new_proposal(result) else []
    estimates = map(Ranked, _estimated(result, tried, bool(also)), tried, repeat(ESTIMATED))
    waiting = sorted((item for item in estimates if item.saving_usd >= least_usd), key=lambda item: -item.saving_usd)
    rebuilt: list[Ranked] = []
    third_usd = 0.0
    for attempt in range(MOST_REBUILDS):
        if not waiting or waiting[0].saving_usd * UNDERESTIMATE <= third_usd:
            break
        progress(attempt, MOST_REBUILDS)
        idea = waiting.pop(0).idea
        if (saving_usd := _rebuilt(result, idea.assignments + also)) >= least_usd:
            rebuilt = _best_of_each_kind([*rebuilt, Ranked(saving_usd, idea, REBUILT)])
            waiting = [item for item in waiting if item.idea.kind != idea.kind or item.saving_usd > saving_usd]
            third_usd = rebuilt[FIRST_SAVINGS - 1].saving_usd if len(rebuilt) >= FIRST_SAVINGS else 0
    kinds = {item.idea.kind for item in rebuilt}
    rest = [item for item in _best_of_each_kind(waiting) if third_usd and item.idea.kind not in kinds]
    ranked = _best_of_each_kind(
        [*rebuilt, *(item._replace(saving_usd=min(item.saving_usd, third_usd)) for item in rest)]
    )
    return [
        Found(idea.services[0], ";".join(idea.assignments + also), round(usd, CENT_DIGITS), idea.catch, idea.what, how)
        for usd, idea, how in ranked
    ]
