"""The tree that a formula is made of. Python's operators build it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING, NoReturn, TypeAlias

import numpy as np

from planner.formula.values import Array

if TYPE_CHECKING:
    from planner.formula.table import Table


class Binds(IntEnum):
    """Spreadsheet operator precedence, loosest first."""

    COMPARE = 1
    JOIN = 2
    ADD = 3
    MULTIPLY = 4
    POWER = 5
    ATOM = 6


@dataclass(frozen=True)
class Operation:
    """One operation, both ways: on arrays, and as spreadsheet text (an infix symbol, or a function of the operands)."""

    compute: Callable[..., Array]
    spelling: str | Callable[..., str]
    binds: Binds = Binds.ATOM


def function(name: str, compute: Callable[..., Array]) -> Operation:
    """An operation that is spelt NAME(a,b,...)."""
    return Operation(compute, lambda *operands: f"{name}({','.join(operands)})")


def _operator(operation: Operation, reflected: bool = False) -> Callable[[Formula, Term], Formula]:
    return lambda self, other: call(operation, *((other, self) if reflected else (self, other)))


_ADD = Operation(np.add, "+", Binds.ADD)
_SUBTRACT = Operation(np.subtract, "-", Binds.ADD)
_MULTIPLY = Operation(np.multiply, "*", Binds.MULTIPLY)
_DIVIDE = Operation(np.divide, "/", Binds.MULTIPLY)
_POWER = Operation(lambda base, power: np.power(base.astype(float, copy=False), power), "^", Binds.POWER)
EQUAL = Operation(np.equal, "=", Binds.COMPARE)


class Formula:
    """A quantity that can be computed for every row of a table."""

    __array_ufunc__ = None  # so that a numpy number on the left of an operator leaves the work to us

    __add__, __radd__ = _operator(_ADD), _operator(_ADD, reflected=True)
    __sub__, __rsub__ = _operator(_SUBTRACT), _operator(_SUBTRACT, reflected=True)
    __mul__, __rmul__ = _operator(_MULTIPLY), _operator(_MULTIPLY, reflected=True)
    __truediv__, __rtruediv__ = _operator(_DIVIDE), _operator(_DIVIDE, reflected=True)
    __pow__, __rpow__ = _operator(_POWER), _operator(_POWER, reflected=True)
    __lt__ = _operator(Operation(np.less, "<", Binds.COMPARE))
    __le__ = _operator(Operation(np.less_equal, "<=", Binds.COMPARE))
    __gt__ = _operator(Operation(np.greater, ">", Binds.COMPARE))
    __ge__ = _operator(Operation(np.greater_equal, ">=", Binds.COMPARE))
    __and__ = _operator(function("AND", np.logical_and))
    __or__ = _operator(function("OR", np.logical_or))

    def __eq__(self, other: Term) -> Formula:  # type: ignore[override]
        return call(EQUAL, self, other)

    def __ne__(self, other: Term) -> Formula:  # type: ignore[override]
        return call(Operation(np.not_equal, "<>", Binds.COMPARE), self, other)

    def __invert__(self) -> Formula:
        return call(function("NOT", np.logical_not), self)

    def __bool__(self) -> NoReturn:
        raise TypeError("A formula has no truth value in Python: use if_(), & and |.")

    __hash__ = object.__hash__

    def parts(self) -> tuple[Formula, ...]:
        """The formulas that this one is built from."""
        return ()

    def cells(self) -> Iterator[Cell]:
        """Every column that this formula reads."""
        for part in self.parts():
            yield from part.cells()


Term: TypeAlias = Formula | float | str


@dataclass(frozen=True, eq=False)
class Constant(Formula):
    value: float | str
    array: Array


@dataclass(frozen=True, eq=False)
class Call(Formula):
    operation: Operation
    operands: tuple[Formula, ...]

    def parts(self) -> tuple[Formula, ...]:
        return self.operands


@dataclass(frozen=True, eq=False)
class Cell(Formula):
    """A column's value in the same row or, given a position, in that row of its table."""

    table: type[Table]
    name: str
    position: Formula | None = None

    def cells(self) -> Iterator[Cell]:
        yield self
        if self.position is not None:
            yield from self.position.cells()


@dataclass(frozen=True, eq=False)
class Whole(Formula):
    """A whole column, as the operand of a look-up."""

    column: Cell

    def parts(self) -> tuple[Formula, ...]:
        return (self.column,)


@dataclass(frozen=True, eq=False)
class Span(Formula):
    """A column's values in the `count` rows that follow row `before`, which the spreadsheet takes as a range."""

    column: Cell
    before: Formula
    count: int

    def parts(self) -> tuple[Formula, ...]:
        return self.column, self.before


@dataclass(frozen=True)
class Criterion:
    """A test on each row of a column, against a value of the asking row."""

    column: Cell
    comparison: Operation
    value: Formula


@dataclass(frozen=True, eq=False)
class Aggregate(Formula):
    """SUM, MIN, MAX or COUNT over the rows that meet every criterion. Over no rows it is 0."""

    name: str
    column: Cell
    criteria: tuple[Criterion, ...]

    def parts(self) -> tuple[Formula, ...]:
        return (self.column, *(part for test in self.criteria for part in (test.column, test.value)))


BLANK = Constant("", np.array([np.nan]))


def formula_of(term: Term) -> Formula:
    if isinstance(term, Formula):
        return term
    return Constant(term, np.array([term], dtype=object if isinstance(term, str) else None))


def call(operation: Operation, *operands: Term) -> Formula:
    return Call(operation, tuple(map(formula_of, operands)))
