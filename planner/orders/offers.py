"""The orders that the planner may propose, each costed by the rules as a row of the ledger."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from planner.engine.plan import Plan
from planner.engine.tables import columns_of, crossed
from planner.formula import Array, Evaluation
from planner.rules.inputs.prices import COMMITTED_TERMS
from planner.rules.plan.commitments import Order
from planner.rules.plan.proposal import OrderQuarter
from planner.scenario.document import OrderEntry
from planner.scenario.raw import as_list


@dataclass(frozen=True)
class Offer:
    """An order for one node. Each array has a figure for every quarter of the plan, and for the one after it."""

    order: OrderEntry
    gpu: int  # its place among the plan's GPUs
    price_usd: float
    net_cost_usd: float
    expense_usd: float  # in each quarter that it serves
    ordered: Array
    serving: Array
    cash_usd: Array
    owned_power_kw: Array


def offers(plan: Plan, given: Evaluation, node_gpus: Array, of_the_base: Sequence[Offer] = ()) -> list[Offer]:
    """One node of each GPU, on each term that is allowed and has a price, in each quarter.

    Under a what-if, the first quarter's have the prices at which they would be signed: those of the base.
    """
    terms = dict.fromkeys(as_list(plan.document["plan"].get("terms", list(COMMITTED_TERMS))))
    orders: list[OrderEntry] = [
        {"gpu": gpu, "count": int(count), "term": term, "ordered": quarter}
        for quarter, (gpu, count), term in product(plan.quarters, zip(plan.gpus, node_gpus, strict=True), terms)
    ]
    signed = {tuple(offer.order.values()): offer.price_usd for offer in of_the_base if offer.ordered[0]}
    rows = [{**order, "price": signed.get(tuple(order.values()))} for order in orders]
    shape = len(orders), len(plan.quarters) + 1
    order_rows, quarters = crossed(*shape)
    costed = Evaluation(
        given.data | {Order: columns_of(Order, rows), OrderQuarter: {"order": order_rows, "quarter": quarters}}
    )
    ordered, serving, cash_usd, owned_power_kw = (
        costed[cell].reshape(shape)
        for cell in (OrderQuarter.ordered, OrderQuarter.gpus, OrderQuarter.cash_usd, OrderQuarter.owned_power_kw)
    )
    priced, net_cost_usd = costed[Order.priced], costed[Order.net_cost_usd]
    expense_usd = costed[Order.rent_usd + Order.upkeep_usd + Order.depreciation_usd + Order.amortisation_usd]
    return [
        Offer(
            order,
            plan.gpus.index(order["gpu"]),
            costed[Order.price_usd][row],
            net_cost_usd[row],
            expense_usd[row],
            ordered[row],
            serving[row],
            cash_usd[row],
            owned_power_kw[row],
        )
        for row, order in enumerate(orders)
        if priced[row]
    ]
