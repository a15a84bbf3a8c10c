"""Writing out the price of each signed order, so that nothing moves it again."""

from contextlib import suppress
from dataclasses import replace
from math import isnan

from planner.engine.result import Result
from planner.errors import InputError
from planner.rules.plan.commitments import Order
from planner.rules.units import YES
from planner.scenario.document import OrderEntry, given_orders
from planner.scenario.scenario import Scenario, build_scenario

PRICE_DIGITS = 14  # a spreadsheet keeps them all


def _lacks_its_price(order: OrderEntry | None) -> bool:
    return order is not None and order.get("signed") == YES and "price" not in order


def _prices(scenario: Scenario) -> dict[tuple[object, ...], float]:
    prices = Result(scenario).evaluation[Order.price_usd].tolist()
    priced = zip(given_orders(scenario.document), prices, strict=False)
    return {
        _kind(order): float(f"{price:.{PRICE_DIGITS}g}")
        for order, price in priced
        if order and "price" not in order and not isnan(price)
    }


def _kind(order: OrderEntry) -> tuple[object, ...]:
    return order.get("gpu"), order.get("term"), order.get("ordered")


def with_signed_prices(scenario: Scenario) -> Scenario:
    """A signed order has the price that it had before any override."""
    orders = given_orders(scenario.document)
    if not any(map(_lacks_its_price, orders)):
        return scenario
    prices = _prices(scenario)
    if scenario.unchanged and scenario.unchanged != scenario.raw:
        with suppress(InputError):  # the overrides may be what makes the scenario whole
            before = build_scenario(scenario.unchanged, scenario.source, scenario.name, scenario.base_catalog)
            prices |= _prices(before) if before.has_plan else {}
    priced = [
        order | {"price": prices[_kind(order)]}
        if order and _lacks_its_price(order) and _kind(order) in prices
        else order
        for order in orders
    ]
    return replace(scenario, document=scenario.document | {"orders": priced})
