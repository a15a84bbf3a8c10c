"""Where money could be saved. Every idea is estimated in one evaluation, and the best are then rebuilt."""

from dataclasses import replace
from math import isnan
from typing import NamedTuple, cast

import numpy as np

from planner.analysis.ideas import Idea, ideas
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
from planner.rules.units import CENT_DIGITS
from planner.scenario.document import ServiceEntry, as_tree
from planner.scenario.overrides import parse_assignment

FIRST_SAVINGS = 3  # these are what a rebuild gives
MOST_REBUILDS = 8
UNDERESTIMATE = 1.1  # an idea that is estimated this close to the third is rebuilt too
LEAST_SHARE = 0.005  # of the plan's expense, for a change to be worth making
REBUILT, ESTIMATED = "rebuild", "estimate"
WORKING_GPUS = Need.gpus + Need.saved_gpus  # the copies must not seem to run in each other's idle hours


class Found(NamedTuple):
    service: str
    change: str
    saving_usd: float
    catch: str
    what: str
    basis: str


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


def _prices_usd(result: Result, side_by_side: Result) -> Array:
    """The expense of a GPU in each quarter, if as much of it were ordered as in the plan, on its best term."""
    own, values, plan = result.evaluation, side_by_side.evaluation, Plan(side_by_side.scenario)
    open_gpus = np.maximum(own[Fleet.needed] - own[Fleet.held], 0).sum()
    ordered = 1 - own[Fleet.on_demand].sum() / open_gpus if open_gpus else 0
    rent_usd = np.nan_to_num(values[Fleet.gpu_rent_usd]).reshape(len(plan.gpus), -1)
    price_usd, gains_usd, discount = rent_usd.copy(), np.zeros(len(plan.gpus)), values[Period.discount]
    for offer in offers(plan, values, np.ones(len(plan.gpus))):
        gain_usd = (offer.serving[:-1] * discount) @ rent_usd[offer.gpu] - offer.net_cost_usd
        if gain_usd > gains_usd[offer.gpu]:
            gains_usd[offer.gpu] = gain_usd
            price_usd[offer.gpu] = ordered * offer.expense_usd + (1 - ordered) * rent_usd[offer.gpu]
    return price_usd.ravel()


def _estimated(result: Result, tried: list[Idea]) -> list[float]:
    """From the GPUs that are needed beyond those that are committed."""
    plan, (side_by_side, rows) = Plan(result.scenario), _side_by_side(result, tried)
    values = side_by_side.evaluation
    quarters = len(plan.quarters)
    gpus, places, tokens_usd, evidence = (
        values[cell].reshape(-1, quarters) for cell in (WORKING_GPUS, Need.fleet_row, Need.tokens_usd, Need.evidence)
    )
    reorders = Plan(result.asked or result.scenario).proposes_orders
    committed = values[Fleet.held if reorders else Fleet.committed]
    price_usd = _prices_usd(result, side_by_side) if reorders else np.nan_to_num(values[Fleet.gpu_rent_usd])

    def needed(services: slice | list[int]) -> Array:
        return np.bincount(places[services].astype(int).ravel(), gpus[services].ravel(), len(price_usd) + 1)[1:]

    def cost_usd(need: Array) -> float:
        return float(price_usd @ np.maximum(need - committed, 0))

    order, whole = {name: row for row, name in enumerate(plan.services)}, needed(slice(len(plan.services)))
    savings = []
    for idea, new in zip(tried, rows, strict=True):
        old = [order[name] for name in idea.services]
        less_sure = (evidence[new] == EXTRAPOLATED).any() and not (evidence[old] == EXTRAPOLATED).any()
        saved = cost_usd(whole) - cost_usd(whole - needed(old) + needed(new)) - tokens_usd[new].sum()
        savings.append(np.nan if less_sure else saved)
    return savings


def _rebuilt(result: Result, idea: Idea) -> float:
    try:
        changed = settled((result.asked or result.scenario).changed(map(parse_assignment, idea.assignments)))
    except InputError:
        return np.nan
    if changed.evaluation.item(PlanChecks.limits) > result.evaluation.item(PlanChecks.limits):
        return np.nan
    return float(result.evaluation.item(Totals.expense) - changed.evaluation.item(Totals.expense))


def _best_of_each_kind(tried: list[Idea], estimates: list[float], least_usd: float) -> list[tuple[float, Idea]]:
    """Of a service's other GPUs, only the best is kept."""
    best: dict[tuple[str, ...], tuple[float, Idea]] = {}
    worthwhile = [(saving, idea) for saving, idea in zip(estimates, tried, strict=True) if saving >= least_usd]
    for saving, idea in sorted(worthwhile, key=lambda pair: -pair[0]):
        best.setdefault((*idea.services, *idea.settings), (saving, idea))
    return list(best.values())


def savings(result: Result, progress: Progress = unreported) -> list[Found]:
    """The largest first. The first three are rebuilt, and no estimate is put above them."""
    least_usd = max(result.evaluation.item(Totals.expense) * LEAST_SHARE, 1)
    if isnan(result.evaluation.item(Totals.expense)) or not (tried := list(ideas(result))):
        return []
    waiting = _best_of_each_kind(tried, _estimated(result, tried), least_usd)
    rebuilt: list[tuple[float, Idea]] = []
    third_usd = 0.0
    for attempt in range(MOST_REBUILDS):
        if not waiting or waiting[0][0] * UNDERESTIMATE <= third_usd:
            break
        progress(attempt, MOST_REBUILDS)
        if (saving := _rebuilt(result, idea := waiting.pop(0)[1])) >= least_usd:
            rebuilt = sorted([*rebuilt, (saving, idea)], key=lambda pair: -pair[0])
            third_usd = rebuilt[FIRST_SAVINGS - 1][0] if len(rebuilt) >= FIRST_SAVINGS else 0
    ranked = [(saving, idea, REBUILT) for saving, idea in rebuilt]
    ranked += [(min(saving, third_usd), idea, ESTIMATED) for saving, idea in waiting if third_usd]
    return [
        Found(idea.services[0], ";".join(idea.assignments), round(saving, CENT_DIGITS), idea.catch, idea.what, basis)
        for saving, idea, basis in sorted(ranked, key=lambda item: -item[0])
    ]
