"""Rolling a plan forward by a quarter."""

from math import ceil
from typing import Any

from planner.catalog.rows import Row
from planner.engine.plan import Plan, basis_of
from planner.engine.result import Result
from planner.formula import Evaluation
from planner.rules.commitments import Commitment, Holding, Order
from planner.rules.demand import Load
from planner.rules.prices import OWNED
from planner.rules.services import FIXED
from planner.scenario.scenario import Scenario, build_scenario
from planner.scenario.units import quarter_index, quarter_name


def _shifted(series: Any, repeat_last: bool = True) -> Any:
    """Figures by quarter, less the first. The new last quarter repeats the old one."""
    if isinstance(series, dict):
        return {key: _shifted(item, repeat_last) for key, item in series.items()}
    return series[1:] + series[-1:] * repeat_last if isinstance(series, list) else series


def _service(service: Row, trend: float, start: int) -> Row:
    basis, rolled = basis_of(service), dict(service)
    if isinstance(service[basis], list):
        rolled[basis] = _shifted(service[basis])
    elif "launch" not in service or quarter_index(service["launch"]) <= start:
        rolled |= {basis: ceil(trend) if basis == FIXED else float(f"{trend:.12g}"), "launch": None}
    return rolled | {"by_quarter": _shifted(service.get("by_quarter"), repeat_last=False) or None}


def _holding(evaluation: Evaluation, entry: Row, row: Commitment, origin: int) -> Row:
    """A commitment with its dates and price written out, so that neither moves again."""
    first, last, price = (evaluation.item(cell) for cell in (row.first, row.last, row.price_usd))
    holding = {key: value for key, value in entry.items() if key != "ordered"} | {
        "since": quarter_name(origin + int(first))
    }
    if entry["term"] != OWNED:
        holding["until"] = quarter_name(origin + int(last))
    return holding | {"price": price if price == price else None}


def rolled(result: Result) -> Scenario:
    """The plan a quarter later: demand has grown, placed orders are holdings, and what has expired is gone."""
    scenario, plan = result.scenario, Plan(result.scenario)
    document, origin = dict(scenario.document), quarter_index(plan.quarters[0]) - 1
    services = {
        name: service | {basis_of(service): service[basis_of(service)][:1] * 2}
        if isinstance(service[basis_of(service)], list)
        else service
        for name, service in plan.services.items()
    }
    two_quarters = document | {"services": services, "plan": {"start": plan.quarters[0], "quarters": 2}}
    evaluation = Result(build_scenario(two_quarters, scenario.source, scenario.name, scenario.catalog)).evaluation
    trends = evaluation[Load.trend][1::2].tolist()
    document["services"] = {
        name: _service(service, trend, origin + 2)
        for (name, service), trend in zip(plan.services.items(), trends, strict=True)
    }
    by_quarter = {
        key: _shifted(value, key != "budget") for key, value in document["plan"].items() if key in ("budget", "limits")
    }
    document["plan"] = document["plan"] | by_quarter | {"start": quarter_name(origin + 2), "order_rows": None}
    document["actuals"] = {key: series[1:] for key, series in document.get("actuals", {}).items() if series[1:]}

    holdings, orders = [], []
    for number, entry in enumerate(document.get("holdings", ()), start=1):
        if entry and evaluation.item(Holding(number).last) > 1:
            holdings.append(entry)
    for number, entry in enumerate(plan.orders, start=1):
        order = Order(number)
        if entry and evaluation.item(order.active) and evaluation.item(order.placed) > 1:
            orders.append(entry)
        elif entry and evaluation.item(order.last) > 1:
            holdings.append(_holding(evaluation, entry, order, origin))
    return build_scenario(
        document | {"holdings": holdings or None, "orders": orders}, scenario.source, scenario.name, scenario.catalog
    )
