"""Unfolding one value into the values that it was worked out from."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from planner.formula.evaluate import Evaluation
from planner.formula.functions import CHOOSE, IF
from planner.formula.nodes import Call, Cell, Formula
from planner.formula.table import Column, Scalars, Table, formula_for


@dataclass(frozen=True)
class Step:
    """One cell of one table. Rows count from 0."""

    table: type[Table]
    name: str
    row: int

    def column(self) -> Column:
        return self.table.columns[self.name]


def value_of(evaluation: Evaluation, formula: Formula, row: int) -> Any:
    values = evaluation[formula]
    return values[row if len(values) > 1 else 0 :][:1].tolist()[0]


def _read(evaluation: Evaluation, formula: Formula, row: int) -> Iterator[Step]:
    match formula:
        case Cell(table, name, position) if evaluation.has(table):
            at = row if position is None else value_of(evaluation, position, row) - 1
            if issubclass(table, Scalars):
                at = 0
            if 0 <= at < evaluation.rows(table):
                yield Step(table, name, int(at))
        case Call(operation, (test, yes, no)) if operation is IF:
            yield from _read(evaluation, yes if value_of(evaluation, test, row) else no, row)
        case Call(operation, (position, *options)) if operation is CHOOSE:
            yield from _read(evaluation, options[int(value_of(evaluation, position, row)) - 1], row)
        case Call(_, operands):
            for operand in operands:
                yield from _read(evaluation, operand, row)


def sources_of(evaluation: Evaluation, step: Step) -> list[Step]:
    """The cells that a cell's value came from: those in the branches that were taken. A sum by key has none."""
    formula = formula_for((step.table, step.name))
    return [] if formula is None else list(dict.fromkeys(_read(evaluation, formula, step.row)))
