"""Picking one service or grid row by the words on a command line."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from planner.cli.options import loaded
from planner.errors import InputError, suggestion

if TYPE_CHECKING:
    from planner.analysis.explain import Subject
    from planner.engine.result import Result


def _service(result: "Result", words: tuple[str, ...]) -> "Subject":
    from planner.analysis.explain import service_subject
    from planner.engine.plan import Plan
    from planner.scenario.raw import same_key
    from planner.scenario.units import quarter_index, quarter_name

    plan = Plan(result.scenario)
    name = same_key(plan.services, words[0]) if words else next(iter(plan.services))
    if name is None:
        raise InputError(f"There is no service '{words[0]}'. {suggestion(words[0], plan.services)}")
    quarter = quarter_name(quarter_index(" ".join(words[1:]))) if words[1:] else plan.quarters[-1]
    if quarter not in plan.quarters:
        raise InputError(f"The plan runs from {plan.quarters[0]} to {plan.quarters[-1]}, so it has no {quarter}.")
    return service_subject(result, name, plan.quarters.index(quarter))


def _grid_row(result: "Result", words: tuple[str, ...]) -> "Subject":
    from planner.analysis.explain import grid_subject
    from planner.engine.grid import Grid
    from planner.engine.rows import KEY_AXES
    from planner.scenario.schema import GRID_KEYS

    grid = Grid(result.scenario)
    if len(words) == 1 and words[0].isdecimal():
        if not 1 <= int(words[0][:20]) <= grid.count():
            raise InputError(f"The grid's rows are numbered from 1 to {grid.count():,}.")
        return grid_subject(result, int(words[0]) - 1)
    values = {}
    for axis, word in zip(KEY_AXES, words, strict=False):
        known = grid.axes[axis]
        value = (
            word if word in known else Grid(result.scenario.changed({f"grid.{GRID_KEYS[axis]}": word})).axes[axis][0]
        )
        if value not in known:
            raise InputError(f"The grid's {GRID_KEYS[axis]} do not include {word}. {suggestion(word, map(str, known))}")
        values[axis] = value
    return grid_subject(result, grid.first_row_with(values))


words_argument = click.argument("words", nargs=-1, metavar="[SERVICE [QUARTER] | ROW | MODEL [GPU [CONTEXT [USERS]]]]")


def picked(scenario: Path, words: tuple[str, ...], sets: tuple[str, ...]) -> "Subject":
    from planner.orders.settle import settled
    from planner.scenario.raw import same_key

    result = settled(source := loaded(scenario, sets))
    in_plan = source.has_plan and (not source.has_grid or not words or same_key(source.document["services"], words[0]))
    return (_service if in_plan else _grid_row)(result, words)
