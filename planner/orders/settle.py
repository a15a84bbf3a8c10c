"""Settling what a scenario leaves open, so that it has a result."""

from dataclasses import replace

from planner.engine.plan import Plan
from planner.engine.result import Result
from planner.orders.propose import propose
from planner.orders.signed import with_signed_prices
from planner.progress import Progress, unreported
from planner.scenario.scenario import Scenario


def settled(scenario: Scenario) -> Result:
    """The result, with orders and GPUs proposed where the scenario leaves them open. No table is worked out yet."""
    if not scenario.has_plan:
        return Result(scenario)
    proposal = propose(Plan(with_signed_prices(scenario)))
    return Result(replace(scenario, document=proposal.document), proposal.notes, scenario)


def evaluate(scenario: Scenario, progress: Progress = unreported) -> Result:
    """Size and cost everything in a scenario."""
    result = settled(scenario)
    if scenario.has_grid:
        result.grid_with(progress)
    if scenario.has_plan:
        result.table("costs")
    return result
