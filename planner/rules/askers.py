"""Who fills the table of requests by formula: a grid, the Calculator, a service or the chart of cost against speed."""

from enum import IntEnum
from functools import partial
from typing import NamedTuple

from planner.formula import BLANK, Formula, Term, choose, otherwise
from planner.rules.grid.curves import Point
from planner.rules.inputs.asks import Ask, Calculator, Combination
from planner.rules.inputs.assumptions import Assumptions
from planner.rules.inputs.prices import ON_DEMAND
from planner.rules.inputs.services import CONCURRENT
from planner.rules.plan.phases import Phase
from planner.rules.plan.prompts import Prompts
from planner.rules.serving.capacity import CAUTION
from planner.rules.serving.requests import Request


class Asker(IntEnum):
    GRID = 1
    CALCULATOR = 2
    SERVICE = 3
    CURVE = 4


class Asked(NamedTuple):
    """One asker's formulas for the columns of a request."""

    model: Term
    gpu: Term
    weights: Term
    kv_cache: Term
    engine: Term
    term: Term
    context: Term
    longest_tokens: Term
    output_tokens: Term
    prefix_hit_rate: Term
    tokens_per_second: Term
    ttft_seconds: Term
    by_rate: Term
    cautious: Term
    serving: Term
    layout: Term
    draft_tokens: Term
    accepted_tokens: Term
    longer: Term = 0
    colder: Term = 0
    uneven_prompts: Term = 0
    turnover: Term = 0


def _by_users(row: Combination | Calculator) -> Asked:
    """Every request has the same length, and the load is a number of users at once."""
    values = {
        name: otherwise(row.asked(name), BLANK) if declared.optional else row.asked(name)
        for name, declared in Ask.inputs().items()
        if name in Asked._fields
    }
    return Asked(**values, longest_tokens=values["context"], by_rate=False, cautious=CAUTION)


def _by_service(phase: Phase) -> Asked:
    prompts = phase.beside(Prompts)
    return Asked(
        model=phase.model,
        gpu=phase.gpu,
        weights=phase.weights,
        kv_cache=phase.kv_cache,
        engine=phase.engine,
        term=ON_DEMAND,
        context=phase.context,
        longest_tokens=phase.longest_tokens,
        output_tokens=phase.output_tokens,
        prefix_hit_rate=phase.prefix_hit_rate,
        tokens_per_second=phase.tokens_per_second,
        ttft_seconds=phase.ttft_seconds,
        by_rate=phase.basis != CONCURRENT,
        cautious=CAUTION & ~phase.replays,  # a test that was set against a cautious estimate would cancel the caution
        serving=phase.serving,
        layout=phase.layout,
        draft_tokens=phase.draft_tokens,
        accepted_tokens=phase.accepted_tokens,
        longer=prompts.longer,
        colder=prompts.colder,
        uneven_prompts=prompts.uneven_prompts,
        turnover=prompts.turnover,
    )


def _by_curve(point: Point) -> Asked:
    return _by_users(Calculator())._replace(gpu=point.curve.gpu, tokens_per_second=point.speed, by_rate=True)


def _from_its_asker(request: Request, name: str) -> Formula:
    item = request.item
    in_order = _by_users(Combination(item)), _by_users(Calculator()), _by_service(Phase(item)), _by_curve(Point(item))
    return choose(request.asker, *(getattr(asked, name) for asked in in_order))


for _name in Asked._fields:
    Request.fill(_name, partial(_from_its_asker, name=_name))
Request.fill("release", lambda _: "")
Request.fill("age_years", lambda _: 0)
Request.fill("memory_utilization", lambda _: Assumptions.memory_utilization)
