"""Searching a run of rows for the smallest value of a formula, in one cell."""

from collections.abc import Iterator
from dataclasses import dataclass

from planner.formula.functions import ROUND_UP
from planner.formula.nodes import Call, Cell, Each, Formula, PlaceOf, Smallest, Term, formula_of
from planner.formula.table import formula_for


@dataclass(frozen=True)
class Among:
    """The `count` rows of a table that follow row `before`. Indexed by a column, it stands for each one's value."""

    before: Term
    count: int

    def __getitem__(self, column: Cell) -> Formula:
        return Each(column, formula_of(self.before), self.count)


def searched(term: Formula) -> Iterator[Each]:
    """The columns that a term runs through."""
    if isinstance(term, Each):
        yield term
    elif isinstance(term, Call):
        inside = [each for operand in term.operands for each in searched(operand)]
        if inside and callable(term.operation.spelling) and term.operation is not ROUND_UP:
            raise TypeError("In a search, spreadsheets apply only operators and round_up() to each row apart.")
        yield from inside


def smallest(term: Formula) -> Formula:
    """The term's smallest value over the rows that it reads through Among. It must be a number in every one."""
    (count,) = {each.count for each in searched(term)}
    return Smallest(term, count)


def place_of(result: Cell) -> Formula:
    """Which of its rows, counting from 1, gave a column of this table that is declared as smallest()."""
    search = formula_for((result.table, result.name))
    if not isinstance(search, Smallest) or result.position is not None:
        raise TypeError(f"{result.name} is not a search in the same row.")
    return PlaceOf(search, result)
