"""The cases that a proposal weighs, each with what its services would need on each of their GPUs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import isnan
from typing import cast

import numpy as np

from planner.engine.plan import Plan
from planner.engine.requests import Requests
from planner.engine.tables import catalog_tables, numbered
from planner.errors import InputError
from planner.formula import Array, Cell, Evaluation
from planner.formula.values import array_of
from planner.orders.offers import Offer, offers
from planner.rules.inputs.assumptions import Assumptions, Odds
from planner.rules.inputs.services import PlanGpu
from planner.rules.plan.commitments import PLANNED, Holding, Order
from planner.rules.plan.needs import Need
from planner.rules.plan.proposal import AfterPlan, FixedCash
from planner.rules.reports.plan_summary import Trouble
from planner.scenario.document import CommitmentEntry
from planner.scenario.effects import allowed_gpus
from planner.scenario.odds import BASE, odds_of
from planner.scenario.raw import Tree
from planner.scenario.scenario import Scenario

LEAST_BASE_ODDS = 1e-3  # its later orders are shown, so they must be sensible even if it has no odds


@dataclass(frozen=True)
class Case:
    name: str
    odds: float
    plan: Plan
    options: list[Evaluation]  # with every service on its first GPU, its second, and so on
    offers: list[Offer]

    @property
    def given(self) -> Evaluation:
        return self.options[0]

    @cached_property
    def node_gpus(self) -> Array:
        return _node_gpus(self.given)

    @property
    def obstacle(self) -> str:
        """Why some service cannot be served on any of its GPUs; empty if all can."""
        unserved = self.by_service(Need.unserved).any(axis=2).all(axis=0)
        return str(self.given[Trouble.reason][unserved.argmax()]) if unserved.any() else ""

    def by_service(self, cell: Cell) -> Array:
        """A column of the needs, by option, service and quarter."""
        columns = np.stack([option[cell] for option in self.options])
        return columns.reshape(len(self.options), -1, len(self.plan.quarters))

    def by_gpu(self, cell: Cell) -> Array:
        """A column of the fleet, by GPU and quarter."""
        return self.given[cell].reshape(len(self.plan.gpus), -1)


def _node_gpus(given: Evaluation) -> Array:
    gpus: Array = given[PlanGpu().gpu.order_gpus] * np.ones(given.rows(PlanGpu))
    return gpus


def _case(name: str, odds: float, plan: Plan, of_the_base: Sequence[Offer] = ()) -> Case:
    catalogs, options = catalog_tables(plan.scenario), []
    extra = {FixedCash: numbered(len(plan.quarters)), AfterPlan: numbered(len(plan.gpus))}
    for option in range(max(max(len(allowed_gpus(service)) for service in plan.services.values()), 1)):
        requests = Requests()
        options.append(Evaluation(catalogs | plan.tables(requests, option) | requests.tables() | extra))
        options[-1].column(Need, "gpus")  # now, for the demand cases to share
    offered = offers(plan, options[0], _node_gpus(options[0]), of_the_base) if plan.proposes_orders else []
    return Case(name, odds, plan, options, offered)


def _at_its_price(rows: Sequence[CommitmentEntry | None], prices: Array, is_firm: Array) -> list[Tree | None]:
    return [
        {"price": price, **row} if row and firm and not isnan(price) else cast(Tree | None, row)
        for row, price, firm in zip(rows, prices.tolist(), is_firm, strict=False)
    ]


def what_if_of(plan: Plan, values: Evaluation, name: str) -> Scenario:
    """It keeps all the plan's GPUs, and the prices of its holdings and of the orders that are signed by then."""
    document: Tree = {**plan.document, "plan": plan.document["plan"] | {"gpus": plan.gpus}}
    if plan.holdings:
        document["holdings"] = _at_its_price(plan.holdings, values[Holding.price_usd], values[Holding.active])
    if plan.orders:
        document["orders"] = _at_its_price(plan.orders, values[Order.price_usd], values[Order.stage] != PLANNED)
    scenario = plan.scenario.with_document(document)
    try:
        return scenario.changed(plan.document["what_if"][name] or {})
    except InputError as error:
        raise InputError(f"The what-if '{name}' has odds, but cannot be run. {error}") from None


def cases_of(plan: Plan) -> list[Case]:
    """The base first. A demand case shares all that does not depend on demand."""
    odds = odds_of(plan.document)
    cases = [base := _case(BASE, max(odds.pop(BASE), LEAST_BASE_ODDS), plan)]
    for name in odds:
        if name in Odds.inputs():
            options = [option.with_column(Assumptions.demand, array_of([name], text=True)) for option in base.options]
            cases.append(replace(base, name=name, odds=odds[name], options=options))
        else:
            scenario = what_if_of(plan, base.given, name)
            if Plan(scenario).proposes_orders != plan.proposes_orders:
                raise InputError(f"The what-if '{name}' has odds, so it cannot give orders of its own.")
            cases.append(case := _case(name, odds[name], Plan(scenario), base.offers))
            if (reason := case.obstacle) and not base.obstacle:
                raise InputError(f"The what-if '{name}' has odds, but cannot be served: {reason}")
    return cases
