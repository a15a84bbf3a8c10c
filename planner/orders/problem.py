"""A plan's open choices as a mixed-integer program, whose needs and costs all come from the rules."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product

import numpy as np

from planner.engine.plan import Plan
from planner.engine.requests import Requests
from planner.engine.tables import catalog_tables, numbered
from planner.errors import InputError
from planner.formula import Evaluation
from planner.formula.values import SHOWN_DIGITS
from planner.orders.offers import Offer, offers
from planner.orders.program import Program, Solution, Terms
from planner.rules.inputs.assumptions import Assumptions
from planner.rules.inputs.services import PlanGpu
from planner.rules.inputs.timeline import Period
from planner.rules.plan.commitments import Holding, Order
from planner.rules.plan.fleet import Fleet
from planner.rules.plan.limits import QuarterUse
from planner.rules.plan.money import Cost
from planner.rules.plan.needs import Need
from planner.rules.plan.proposal import AfterPlan, FixedCash
from planner.scenario.document import OrderEntry
from planner.scenario.effects import allowed_gpus, pool_of
from planner.scenario.raw import value_at

UNPRICED_RENT_USD = 1e7  # a quarter of a GPU that has no on-demand price: dear enough to be the last resort
LIMIT_WORDS = {
    "spend": "spending (USD)",
    "power_kw": "power (kW)",
    "owned_power_kw": "power of owned servers (kW)",
    "supply": "supply",
    "on_demand": "on-demand supply",
}


def _terms(coefficients: Iterable[tuple[int, float]]) -> Terms:
    return {variable: coefficient for variable, coefficient in coefficients if coefficient}


class Problem:
    """Variables: a choice of GPU for each service, nodes for each possible order, and GPUs rented in each quarter."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.program = plan, Program()
        self.limits = plan.document["plan"].get("limits", {})
        self.catalogs = catalog_tables(plan.scenario)
        self.quarters = range(len(plan.quarters))
        self.given = self._evaluation(0)
        self.discount = self.given[Period.discount]
        gpus = PlanGpu()
        self.node_gpus = self.given[gpus.gpu.order_gpus] * np.ones(len(plan.gpus))
        self.power_kw = np.nan_to_num(self.given[gpus.gpu.power_kw]) * np.ones(len(plan.gpus))
        if self.limits.keys() & {"power_kw", "owned_power_kw"} and not self.power_kw.all():
            unknown = plan.gpus[int(self.power_kw.argmin())]
            raise InputError(f"{plan.scenario.source}: a limit on power needs gpus.{unknown}.power_kw.")
        self.need: list[list[Terms]] = [[defaultdict(float) for _ in self.quarters] for _ in plan.gpus]
        self.average_need: list[list[Terms]] = [[defaultdict(float) for _ in self.quarters] for _ in plan.gpus]
        self.most_need = np.zeros((len(plan.gpus), len(self.quarters)))
        self.rent_usd: list[Terms] = [{} for _ in self.quarters]  # on demand
        self.choices = dict(self._choose_gpus())
        self.most_need = self.most_need.round(SHOWN_DIGITS)
        self.offers = dict(self._offer_orders()) if plan.proposes_orders else {}
        self._cover_need()
        if self.limits:
            self._limit_totals()

    def _evaluation(self, option: int) -> Evaluation:
        requests = Requests()
        tables = self.catalogs | self.plan.tables(requests, option) | requests.tables()
        return Evaluation(tables | {FixedCash: numbered(len(self.quarters)), AfterPlan: numbered(len(self.plan.gpus))})

    def _limit(self, kind: str, quarter: int, terms: Terms, taken: float = 0, gpu: str = "") -> None:
        most = value_at(self.limits, (kind, gpu, quarter) if gpu else (kind, quarter))
        if most is not None:
            what = f"{LIMIT_WORDS[kind]} of {gpu}" if gpu else LIMIT_WORDS[kind]
            name = f"{what} in {self.plan.quarters[quarter]} (limit {most:,.0f})"
            self.program.at_most(terms, most - taken, name, scale=max(most, 1))

    def _choose_gpus(self) -> Iterator[tuple[str, dict[str, int]]]:
        services, shape = self.plan.services, (len(self.plan.services), len(self.quarters))
        most_options = max(len(allowed_gpus(service)) for service in services.values())
        evaluations = [self.given, *map(self._evaluation, range(1, most_options))]
        needs, averages, gpu_rows = (
            [evaluation[cell].reshape(shape) for evaluation in evaluations]
            for cell in (Need.gpus, Need.average_gpus, Need.plan_gpu.position)
        )
        of_pools: dict[tuple[str, ...], dict[str, int]] = {}  # the services of a pool choose together
        for row, (name, service) in enumerate(services.items()):
            gpus = allowed_gpus(service)
            gaps = [np.isnan(needs[option][row]).sum() for option in range(len(gpus))]
            options = [option for option, missing in enumerate(gaps) if missing == min(gaps)]
            alike = (pool_of(service), *(gpus[option] for option in options))
            if not pool_of(service) or alike not in of_pools:
                of_pools[alike] = {gpus[option]: self.program.variable(0, most=1, whole=True) for option in options}
                if options:
                    self.program.exactly(dict.fromkeys(of_pools[alike].values(), 1), 1)
            chosen, most = of_pools[alike], np.zeros_like(self.most_need)
            for option, quarter in product(options, self.quarters):
                count, gpu = needs[option][row, quarter], int(gpu_rows[option][row, quarter]) - 1
                if averages[option][row, quarter] > 0:
                    self.need[gpu][quarter][chosen[gpus[option]]] += count
                    self.average_need[gpu][quarter][chosen[gpus[option]]] += averages[option][row, quarter]
                    most[gpu, quarter] = max(most[gpu, quarter], count)
            self.most_need += most
            if chosen:
                yield name, chosen

    def _offer_orders(self) -> Iterator[tuple[int, Offer]]:
        """A variable for the nodes of each offer that could serve some need."""
        for offer in offers(self.plan, self.given, self.node_gpus):
            in_service = offer.serving[:-1] > 0
            most_nodes = np.ceil(self.most_need[offer.gpu, in_service].max(initial=0) / self.node_gpus[offer.gpu])
            if most_nodes:
                yield self.program.variable(offer.net_cost_usd, most=most_nodes, whole=True), offer

    def _serving(self, gpu: int, quarter: int) -> Terms:
        """The GPUs of a type from proposed orders that serve in a quarter."""
        return _terms((nodes, offer.serving[quarter]) for nodes, offer in self.offers.items() if offer.gpu == gpu)

    def _ordered(self, gpu: int, quarter: int) -> Terms:
        """The GPUs of a type from proposed orders that are placed in a quarter."""
        return _terms((nodes, offer.ordered[quarter]) for nodes, offer in self.offers.items() if offer.gpu == gpu)

    def _rent(self, gpu: int, quarter: int, rent_usd: float, held: float) -> int:
        """The variable for the GPUs rented at the peak. As in Fleet, they are paid for by their average."""
        hours = self.given.item(Assumptions.on_demand_hours)
        ordered = {nodes: -count for nodes, count in self._serving(gpu, quarter).items()}
        rented = paid = self.program.variable(np.nan_to_num(rent_usd, nan=UNPRICED_RENT_USD) * self.discount[quarter])
        self.rent_usd[quarter][paid] = np.nan_to_num(rent_usd)
        if hours < 1:
            rented = self.program.variable(0)
            self.program.at_most({rented: hours, paid: -1}, 0)
            self.program.at_most(self.average_need[gpu][quarter] | {paid: -1.0} | ordered, held)
        self.program.at_most(self.need[gpu][quarter] | {rented: -1.0} | ordered, held)
        return rented

    def _cover_need(self) -> None:
        rents, held = (self.given[cell].reshape(self.most_need.shape) for cell in (Fleet.gpu_rent_usd, Fleet.committed))
        for quarter, (gpu, name) in product(self.quarters, enumerate(self.plan.gpus)):
            rented = self._rent(gpu, quarter, rents[gpu, quarter], held[gpu, quarter])
            self._limit("on_demand", quarter, {rented: 1}, gpu=name)
            self._limit("supply", quarter, self._ordered(gpu, quarter), gpu=name)
        for gpu, held_later in enumerate(self.given[AfterPlan.committed]):
            self._limit_overhang(gpu, held_later)

    def _limit_overhang(self, gpu: int, held_later: float) -> None:
        """Orders may not take what outlasts the plan above its last need, rounded up to whole nodes."""
        if not (later := self._serving(gpu, len(self.quarters))):
            return
        node, last_need = self.node_gpus[gpu], self.need[gpu][-1]
        held_nodes = np.ceil(held_later / node)
        spare = dict.fromkeys(later, node) | {choice: -count for choice, count in last_need.items()}
        if held_nodes:  # holdings alone may be above it, so the rule binds only once something is ordered
            any_order = self.program.variable(0, most=1, whole=True)
            self.program.at_most(dict.fromkeys(later, 1.0) | {any_order: -np.ceil(self.most_need[gpu, -1] / node)}, 0)
            spare[any_order] = held_nodes * node
        self.program.at_most(spare, node - 1)

    def _limit_totals(self) -> None:
        for quarter in self.quarters:
            cash = _terms((nodes, offer.cash_usd[quarter]) for nodes, offer in self.offers.items())
            self._limit("spend", quarter, cash | self.rent_usd[quarter], self.given[FixedCash.cash_usd][quarter])
            power = {
                choice: count * kw
                for need, kw in zip(self.need, self.power_kw, strict=True)
                for choice, count in need[quarter].items()
            }
            self._limit("power_kw", quarter, power)
            bought = _terms((nodes, offer.owned_power_kw[quarter]) for nodes, offer in self.offers.items())
            self._limit("owned_power_kw", quarter, bought, self.given[QuarterUse.owned_power_kw][quarter])

    def chosen_gpus(self, solution: Solution) -> dict[str, str]:
        return {
            name: max(options, key=lambda gpu: solution.values[options[gpu]])
            for name, options in self.choices.items()
            if len(allowed_gpus(self.plan.services[name])) > 1
        }

    def chosen_orders(self, solution: Solution) -> list[OrderEntry]:
        counts = ((offer.order, round(solution.values[nodes])) for nodes, offer in self.offers.items())
        return [order | {"count": order["count"] * nodes} for order, nodes in counts if nodes]

    def fixed_cost_usd(self) -> float:
        """The part of the net cost that no choice changes."""
        ledgers = (self.given[table.net_cost_usd].sum() for table in (Holding, Order) if self.given.has(table))
        return float(sum(ledgers) + self.given[Cost.tokens_usd] @ self.discount)
