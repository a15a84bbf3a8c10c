"""Proposing orders, and a GPU for each service."""

from dataclasses import dataclass, replace

from planner.engine.plan import Plan
from planner.errors import InputError
from planner.orders.problem import Problem
from planner.orders.program import Solution
from planner.scenario.document import Document
from planner.scenario.effects import allowed_gpus, shares_gpus

NOTABLE_GAP = 1e-4


@dataclass(frozen=True)
class Proposal:
    document: Document
    notes: tuple[str, ...] = ()
    net_cost_usd: float | None = None  # the solver's objective


def _passed(solution: Solution) -> str:
    return "".join(f"\n  {name}, by {excess:,.0f}" for name, excess in solution.broken.items())


def _on_gpus(plan: Plan, chosen: dict[str, str]) -> Plan:
    services = plan.services | {name: plan.services[name] | {"gpu": gpu} for name, gpu in chosen.items()}
    return Plan(replace(plan.scenario, document=plan.document | {"services": services}))


def propose(plan: Plan) -> Proposal:
    """The plan's document with a GPU for every service and a list of orders."""
    chosen: dict[str, str] = {}
    orders, notes, net_cost_usd = plan.orders, [], None
    if plan.proposes_orders or any(len(allowed_gpus(service)) > 1 for service in plan.services.values()):
        problem = Problem(plan)
        solution = problem.program.solve()
        if solution.broken:
            nearest = f"The nearest one passes the limit on:{_passed(solution)}"
            raise InputError(f"{plan.scenario.source}: no plan keeps within plan.limits. {nearest}")
        if solution.gap >= NOTABLE_GAP:
            notes.append(f"The proposal costs at most {solution.gap:.2%} more than the cheapest possible.")
        if (chosen := problem.chosen_gpus(solution)) and any(map(shares_gpus, plan.services.values())):
            return propose(_on_gpus(plan, chosen))  # what a service needs depends on where the others run
        net_cost_usd = solution.cost + problem.fixed_cost_usd()
        orders = [*orders, *problem.chosen_orders(solution)]
    services = {name: plan.implied(service) for name, service in _on_gpus(plan, chosen).services.items()}
    section = plan.document["plan"].copy()
    section.pop("propose", None)
    return Proposal(
        plan.document | {"plan": section, "services": services, "orders": orders}, tuple(notes), net_cost_usd
    )
