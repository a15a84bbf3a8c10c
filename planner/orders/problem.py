"""A plan's open choices as a mixed-integer program, whose needs and costs all come from the rules."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from math import isnan

import numpy as np

from planner.engine.plan import Plan
from planner.errors import InputError
from planner.formula.values import SHOWN_DIGITS
from planner.orders.cases import Case, cases_of
from planner.orders.offers import Offer
from planner.orders.program import Kind, Program, Solution, Terms
from planner.rules.inputs.assumptions import Assumptions
from planner.rules.inputs.services import PlanGpu
from planner.rules.inputs.timeline import Period
from planner.rules.plan.commitments import Holding, Order
from planner.rules.plan.fleet import Fleet
from planner.rules.plan.limits import QuarterUse
from planner.rules.plan.money import Cost
from planner.rules.plan.needs import Need
from planner.rules.plan.proposal import AfterPlan, FixedCash
from planner.scenario.document import OrderEntry, ServiceEntry
from planner.scenario.effects import allowed_gpus, pool_of
from planner.scenario.odds import BASE
from planner.scenario.raw import value_at

UNPRICED_RENT_USD = 1e7  # a quarter of a GPU that has no on-demand price: dear enough to be the last resort
LIMIT_WORDS = {
    "spend": "spending (USD)",
    "power_kw": "power (kW)",
    "owned_power_kw": "power of owned servers (kW)",
    "supply": "supply",
    "on_demand": "on-demand supply",
}
ON_ORDERS = ("supply", "owned_power_kw")  # limits that hold in every case. The others could be passed by demand alone


def _terms(coefficients: Iterable[tuple[int, float]]) -> Terms:
    return {variable: coefficient for variable, coefficient in coefficients if coefficient}


class Problem:
    """Each service's GPU and the first quarter's orders are the same in every case. The rest is each case's own."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.program = plan, Program()
        self._choices: dict[tuple[str, ...], dict[str, int]] = {}
        cases = cases_of(plan)
        self.first_orders: dict[tuple[str, str], int] = {}
        self._on_offer = set.intersection(*({_kind_of(offer) for offer in case.offers} for case in cases))
        self.branches = [Branch(self, case) for case in cases]
        for branch in self.branches:
            branch.offer_first_orders()
        for branch in self.branches:
            branch.constrain()

    def choice(self, name: str, service: ServiceEntry, usable: set[str]) -> dict[str, int]:
        """A service's variables by GPU, of which one is 1. The services of a pool choose together.

        A GPU that cannot serve in this case is ruled out, unless that would leave none.
        """
        gpus, pool = allowed_gpus(service), pool_of(service)
        if (key := (pool, "" if pool else name, *gpus)) not in self._choices:
            self._choices[key] = {gpu: self.program.variable(0, most=1, kind=Kind.CHOICE) for gpu in gpus}
            self.program.exactly(dict.fromkeys(self._choices[key].values(), 1), 1)
        options = self._choices[key]
        if usable & options.keys():
            for gpu in options.keys() - usable:
                self.program.forbid(options.pop(gpu))
        return options

    def offer_first(self, offer: Offer, most_nodes: float) -> None:
        """An order of the first quarter that some case has a use for. Every case must have a price for it."""
        if most_nodes and (kind := _kind_of(offer)) in self._on_offer:
            if kind not in self.first_orders:
                self.first_orders[kind] = self.program.variable(0, most=0, kind=Kind.COUNT)
            self.program.allow(self.first_orders[kind], most_nodes)

    def chosen_gpus(self, solution: Solution) -> dict[str, str]:
        return {
            name: max(options, key=lambda gpu: solution.values[options[gpu]])
            for name, options in self.branches[0].choices.items()
            if len(allowed_gpus(self.plan.services[name])) > 1
        }

    def chosen_orders(self, solution: Solution) -> list[OrderEntry]:
        """The first quarter's, and the base case's later ones."""
        counts = ((offer.order, round(solution.values[nodes])) for nodes, offer in self.branches[0].offers.items())
        return [order | {"count": order["count"] * nodes} for order, nodes in counts if nodes]

    def fixed_cost_usd(self) -> float:
        """The part of the expected net cost that no choice changes."""
        return sum(branch.case.odds * branch.fixed_cost_usd() for branch in self.branches)


def _kind_of(offer: Offer) -> tuple[str, str]:
    return offer.order["gpu"], offer.order["term"]


class Branch:
    """One case's variables: nodes for each later order, and GPUs rented in each quarter."""

    def __init__(self, problem: Problem, case: Case) -> None:
        self.problem, self.program, self.case, self.plan = problem, problem.program, case, case.plan
        self.given, self.quarters, gpus = case.given, range(len(case.plan.quarters)), case.plan.gpus
        limits = self.plan.document["plan"].get("limits", {})
        self.limits = {kind: limit for kind, limit in limits.items() if case.name == BASE or kind in ON_ORDERS}
        self.discount = self.given[Period.discount]
        self.power_kw = np.nan_to_num(self.given[PlanGpu().gpu.power_kw]) * np.ones(len(gpus))
        if self.limits.keys() & {"power_kw", "owned_power_kw"} and not self.power_kw.all():
            unknown = gpus[int(self.power_kw.argmin())]
            raise InputError(f"{self.plan.scenario.source}: a limit on power needs gpus.{unknown}.power_kw.")
        self.need, self.average_need, self.deferred = (self._by_gpu_and_quarter() for _ in range(3))
        self.most_need = np.zeros((len(gpus), len(self.quarters)))
        self.rent_usd: list[Terms] = [{} for _ in self.quarters]  # on demand
        self.offers: dict[int, Offer] = {}
        self.choices = dict(self._choose_gpus())
        self.most_need = self.most_need.round(SHOWN_DIGITS)

    def _by_gpu_and_quarter(self) -> list[list[Terms]]:
        return [[defaultdict(float) for _ in self.quarters] for _ in self.plan.gpus]

    def _limit(self, kind: str, quarter: int, terms: Terms, taken: float = 0, gpu: str = "") -> None:
        most = value_at(self.limits, (kind, gpu, quarter) if gpu else (kind, quarter))
        if most is not None:
            what = f"{LIMIT_WORDS[kind]} of {gpu}" if gpu else LIMIT_WORDS[kind]
            case = "" if self.case.name == BASE else f", in the case '{self.case.name}'"
            name = f"{what} in {self.plan.quarters[quarter]} (limit {most:,.0f}){case}"
            self.program.at_most(terms, most - taken, name, scale=max(most, 1))

    def _choose_gpus(self) -> Iterator[tuple[str, dict[str, int]]]:
        """While GPUs are still to be chosen, work that can wait is taken to add just what idle hours leave of it."""
        cells = Need.gpus, Need.average_gpus, Need.plan_gpu.position, Need.deferred_gpus, Need.idle_gpus
        needs, averages, gpu_rows, deferred, idle = map(self.case.by_service, cells)
        is_open = len(self.case.options) > 1 and bool(deferred.any())
        for row, (name, service) in enumerate(self.plan.services.items()):
            gpus = allowed_gpus(service)
            gaps = np.isnan(needs[: len(gpus), row]).sum(axis=1).tolist()
            if not gpus:
                continue
            usable = {gpu for gpu, missing in zip(gpus, gaps, strict=True) if missing == min(gaps)}
            chosen, most = self.problem.choice(name, service, usable), np.zeros_like(self.most_need)
            for option, quarter in product(map(gpus.index, chosen), self.quarters):
                at, variable = (option, row, quarter), chosen[gpus[option]]
                if averages[at] > 0:
                    gpu, waits = int(gpu_rows[at]) - 1, is_open and deferred[at] > 0
                    self.need[gpu][quarter][variable] += 0 if waits else needs[at]
                    self.average_need[gpu][quarter][variable] += averages[at]
                    most[gpu, quarter] = max(most[gpu, quarter], needs[at], deferred[at] * waits)
                    if is_open:
                        self.deferred[gpu][quarter][variable] += deferred[at] - idle[at]
            self.most_need += most
            yield name, chosen

    def _most_nodes(self, offer: Offer) -> float:
        """Any more could serve no need."""
        most_need = self.most_need[offer.gpu, offer.serving[:-1] > 0].max(initial=0)
        return float(np.ceil(most_need / self.case.node_gpus[offer.gpu]))

    def offer_first_orders(self) -> None:
        for offer in self.case.offers:
            if offer.ordered[0]:
                self.problem.offer_first(offer, self._most_nodes(offer))

    def _offer_orders(self) -> None:
        later = Kind.COUNT if self.case.name == BASE else Kind.UNSEEN_COUNT
        for offer in self.case.offers:
            if offer.ordered[0]:
                nodes = self.problem.first_orders.get(_kind_of(offer))
            else:
                nodes = self.program.variable(0, most, later) if (most := self._most_nodes(offer)) else None
            if nodes is not None:
                self.program.charge(nodes, offer.net_cost_usd * self.case.odds)
                self.offers[nodes] = offer

    def constrain(self) -> None:
        self._offer_orders()
        self._cover_need()
        if self.case.name == BASE:
            for gpu, held_later in enumerate(self.given[AfterPlan.committed]):
                self._limit_overhang(gpu, held_later)
        if self.limits:
            self._limit_totals()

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
        weight = self.discount[quarter] * self.case.odds
        rented = paid = self.program.variable((UNPRICED_RENT_USD if isnan(rent_usd) else rent_usd) * weight)
        self.rent_usd[quarter][paid] = 0 if isnan(rent_usd) else rent_usd
        if hours < 1:
            rented = self.program.variable(0)
            self.program.at_most({rented: hours, paid: -1}, 0)
            self.program.at_most(self.average_need[gpu][quarter] | {paid: -1.0} | ordered, held)
        self.program.at_most(self.need[gpu][quarter] | {rented: -1.0} | ordered, held)
        return rented

    def _cover_need(self) -> None:
        rents, held = map(self.case.by_gpu, (Fleet.gpu_rent_usd, Fleet.committed))
        for quarter, (gpu, name) in product(self.quarters, enumerate(self.plan.gpus)):
            if deferred := self.deferred[gpu][quarter]:
                self.need[gpu][quarter][added := self.program.variable(0)] = 1
                self.program.at_most(deferred | {added: -1}, 0)
            rented = self._rent(gpu, quarter, rents[gpu, quarter], held[gpu, quarter])
            self._limit("on_demand", quarter, {rented: 1}, gpu=name)
            self._limit("supply", quarter, self._ordered(gpu, quarter), gpu=name)

    def _limit_overhang(self, gpu: int, held_later: float) -> None:
        """Orders may not take what outlasts the plan above its last need, rounded up to whole nodes."""
        if not (later := self._serving(gpu, len(self.quarters))):
            return
        node, last_need = self.case.node_gpus[gpu], self.need[gpu][-1]
        held_nodes = np.ceil(held_later / node)
        spare = dict.fromkeys(later, node) | {choice: -count for choice, count in last_need.items()}
        if held_nodes:  # holdings alone may be above it, so the rule binds only once something is ordered
            any_order = self.program.variable(0, most=1, kind=Kind.COUNT)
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

    def fixed_cost_usd(self) -> float:
        ledgers = (self.given[table.net_cost_usd].sum() for table in (Holding, Order) if self.given.has(table))
        return float(sum(ledgers) + self.given[Cost.tokens_usd] @ self.discount)
