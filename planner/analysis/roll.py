"""Rolling a plan forward by a quarter."""

import warnings
from math import isnan
from typing import Any, cast

from planner.engine.plan import Plan
from planner.engine.result import Result
from planner.errors import InputWarning
from planner.formula import Cell, Evaluation
from planner.rules.inputs import timeline
from planner.rules.inputs.prices import OWNED
from planner.rules.inputs.services import FIXED
from planner.rules.plan.commitments import Holding, Order
from planner.rules.plan.demand import Load
from planner.rules.plan.profiles import Profile
from planner.scenario.document import Document, HoldingEntry, OrderEntry, PlanSection, ServiceEntry, as_tree, log_of
from planner.scenario.effects import basis_of, demand_of
from planner.scenario.odds import without_lost_odds
from planner.scenario.overrides import parse_path
from planner.scenario.raw import Tree, as_list, plain_key
from planner.scenario.scenario import Scenario
from planner.scenario.schema import LEDGER_ROWS, LOG, MOST_QUARTERS, ROLLED_RATE
from planner.scenario.series import is_series
from planner.scenario.traffic import is_logged
from planner.scenario.units import quarter_index, quarter_name
from planner.scenario.validate import KeyPath


def _shifted(series: Any, repeat_last: bool = True) -> Any:
    """Figures by quarter, less the first. The new last quarter repeats the old one."""
    if isinstance(series, dict):
        return {key: _shifted(item, repeat_last) for key, item in series.items()}
    if not isinstance(series, list):
        return series
    return series[1:] + series[-1:] if repeat_last else series[1:]


def _a_quarter_longer(plan: Plan) -> Evaluation:
    """The rules, run on to the rolled plan's last quarter if a plan may be that long."""
    services = {name: as_tree(service) for name, service in plan.services.items()}
    for name, service in plan.services.items():
        if isinstance(demand_of(service), list):  # it would be too short, and is shifted as it stands
            services[name] = services[name] | {basis_of(service): 0}
    horizon = {"start": plan.quarters[0], "quarters": min(len(plan.quarters) + 1, MOST_QUARTERS)}
    return Result(plan.scenario.with_document({**plan.document, "services": services, "plan": horizon})).evaluation


def _from_second_quarter(evaluation: Evaluation, load: Cell, service_number: int) -> list[float]:
    by_service = evaluation[load].reshape(evaluation.rows(Profile), -1)
    return [float(figure) for figure in by_service[service_number - 1, 1:]]


def _service(service: ServiceEntry, number: int, evaluation: Evaluation, quarters: int) -> Tree:
    """The service with its demand stated from the second quarter on, as the rules work it out."""
    basis = basis_of(service)
    later = as_tree(service) | {"by_quarter": _shifted(service.get("by_quarter"), repeat_last=False) or None}
    if isinstance(demand_of(service), list):
        return later | {basis: _shifted(demand_of(service))}
    if evaluation.item(Profile(number).launch) > 1:
        return later
    if basis == FIXED and service.get("growth"):  # a count that has been rounded up must not compound
        counts = _from_second_quarter(evaluation, Load.demand, number)
        if len(counts) < quarters:
            counts.append(counts[-1])
        return later | {FIXED: counts, "growth": None, "launch": None, "by_quarter": None}
    trend = _from_second_quarter(evaluation, Load.trend, number)
    grown, log = float(f"{trend[0]:.12g}"), log_of(service)
    if is_logged(basis, demand_of(service), log):  # so that a newer log still replaces it
        later["traffic"] = {LOG: {**log, ROLLED_RATE: grown}}
    return later | {basis: grown, "launch": None}


def _by_position(text: str, values: list[Any]) -> bool:
    """Whether an override names an order, a holding or a quarter by its place, which rolling shifts."""
    path = parse_path(text)
    if path[0] in ("orders", "holdings"):
        return True
    return any(_has_quarters(path, value) for value in values)


def _has_quarters(path: KeyPath, value: Any) -> bool:
    if isinstance(value, dict):
        return any(_has_quarters((*path, plain_key(key)), item) for key, item in value.items())
    return is_series(path[:-1]) or (is_series(path) and isinstance(value, list))


def _cases_that_hold(document: Document) -> Document:
    what_ifs = {
        name: changes
        for name, changes in document.get("what_if", {}).items()
        if not any(_by_position(path, [value]) for path, value in changes.items())
    }
    sweep = {
        path: values for path, values in document.get("sweep", {}).items() if not _by_position(path, as_list(values))
    }
    lost = [name for name in document.get("what_if", {}) if name not in what_ifs]
    lost += [path for path in document.get("sweep", {}) if path not in sweep]
    if lost:
        message = f"Left out, since they name orders, holdings or quarters that have moved: {', '.join(lost)}."
        warnings.warn(message, InputWarning, stacklevel=2)
    return {"what_if": what_ifs, "sweep": sweep}


def _as_holding(entry: OrderEntry, order: Order, evaluation: Evaluation) -> HoldingEntry:
    """An order with its dates and price written out, so that neither moves again."""
    holding = cast(HoldingEntry, {key: value for key, value in entry.items() if key in Holding.inputs()})
    holding["since"] = evaluation.item(order.in_service)
    if entry["term"] != OWNED:
        holding["until"] = evaluation.item(order.ends)
    if not isnan(price := evaluation.item(order.price_usd)):
        holding["price"] = price
    return holding


def _ledgers(plan: Plan, evaluation: Evaluation) -> tuple[list[HoldingEntry], list[OrderEntry]]:
    """What still serves after the first quarter, and the orders that have yet to be placed then."""
    holdings: list[HoldingEntry] = []
    orders: list[OrderEntry] = []
    for number, held in enumerate(plan.holdings, start=1):
        if held and evaluation.item(Holding(number).last) > 1:  # one that has no date must not move with the plan
            holdings.append(held | {"since": evaluation.item(timeline.quarter_name(Holding(number).first))})
    for number, entry in enumerate(plan.orders, start=1):
        order = Order(number)
        if entry and evaluation.item(order.placed) > 1:
            orders.append(entry)
        elif entry and evaluation.item(order.last) > 1:
            holdings.append(_as_holding(entry, order, evaluation))
    return holdings, orders


def _plan_section(section: PlanSection) -> Tree:
    """The sizes of the ledgers are left to follow their new rows."""
    return {
        **section,
        "start": quarter_name(quarter_index(section["start"]) + 1),
        "budget": _shifted(section.get("budget"), repeat_last=False),
        "limits": _shifted(section.get("limits")),
        **dict.fromkeys(LEDGER_ROWS.values()),
    }


def rolled(result: Result) -> Scenario:
    """The plan a quarter later: demand has grown, placed orders are holdings, and what has expired is gone."""
    plan = Plan(result.scenario)
    document, evaluation = plan.document, _a_quarter_longer(plan)
    holdings, orders = _ledgers(plan, evaluation)
    later: Tree = {  # in which None removes a key, as in any layer
        **document,
        **_cases_that_hold(document),
        "plan": _plan_section(document["plan"]),
        "services": {
            name: _service(service, number, evaluation, len(plan.quarters))
            for number, (name, service) in enumerate(plan.services.items(), start=1)
        },
        "actuals": {key: series[1:] for key, series in document.get("actuals", {}).items() if series[1:]},
        "holdings": holdings or None,
        "orders": orders,
    }
    if document.get("assumptions", {}).get("rental_trend"):
        later["assumptions"] = {"prices_as_of": plan.quarters[0]} | document["assumptions"]
    return result.scenario.with_document(without_lost_odds(later))
