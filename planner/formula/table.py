"""Declaring tables. A table is a class, and each of its columns is declared once, with label, unit and meaning."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from inspect import getdoc
from typing import Any, ClassVar, Generic, TypeAlias, TypeVar, cast

from planner.formula.nodes import Cell, Formula, Term, formula_of
from planner.formula.unit import POSITION, Unit

T = TypeVar("T", bound="Table")
R = TypeVar("R")
LARGEST_INPUT = 1e15  # spreadsheets hold 15 significant digits


@dataclass(eq=False)
class Column:
    """A declared quantity. Read from a row, it is a formula."""

    label: str
    unit: Unit
    meaning: str
    name: str = field(init=False, default="")

    def __set_name__(self, owner: type[Table], name: str) -> None:
        self.name = name

    def __get__(self, row: Table | None, owner: type[Table]) -> Cell:
        return Cell(owner, self.name, None if row is None else row.at)


class Given(Column):
    """A value that is fixed when the tables are built."""


@dataclass(eq=False)
class Input(Column):
    """A value that people may change. `choices` lists the valid ones, or gives the column that does."""

    default: float | str | None = None
    low: float = 0
    high: float = LARGEST_INPUT
    choices: Sequence[str] | Callable[[], Cell] = ()
    optional: bool = False


@dataclass(eq=False)
class Rule(Column):
    """A value that is worked out from others."""

    build: Callable[[Any], Term]


def _unsupplied(row: Table) -> Term:
    raise KeyError(f"A column of {type(row).__name__} has neither values nor a formula.")


@dataclass(eq=False)
class Supplied(Rule):
    """A column that its table's users fill: with values, or with a formula through `Table.fill`."""

    build: Callable[[Any], Term] = _unsupplied


class Link(Generic[T]):
    """A column that holds a position in another table. Read from a row, it is that other row."""

    def __init__(self, target: type[T], column: Column) -> None:
        self.target, self.column = target, column

    def __set_name__(self, owner: type[Table], name: str) -> None:
        self.column.name = name

    def __get__(self, row: Table | None, owner: type[Table]) -> T:
        return self.target(self.column.__get__(row, owner))


class Key(Link[T]):
    """A link that is fixed when the tables are built."""

    def __init__(self, target: type[T], label: str) -> None:
        super().__init__(target, Given(label, POSITION, f"Row number in the table {target.title}."))


class Table:
    """An instance stands for a row: the one being worked out or, given a position, the one there."""

    title: ClassVar[str] = ""
    prefix: ClassVar[str] = ""  # of its columns' defined names
    columns: ClassVar[dict[str, Column]] = {}
    _inputs: ClassVar[dict[str, Input]] = {}

    number = Given("#", POSITION, "The row's number, by which other tables find it.")

    def __init__(self, at: Term | None = None) -> None:
        self.at = None if at is None else formula_of(at)

    def __init_subclass__(cls, title: str = "", prefix: str = "") -> None:
        cls.title, cls.prefix, cls.columns, cls._inputs = title or cls.title, prefix or cls.prefix, {}, {}
        for base in reversed(cls.__mro__):
            for item in vars(base).values():
                if isinstance(column := getattr(item, "column", item), Column):
                    cls._add(column)

    @property
    def position(self) -> Cell:
        """The column that links to this row."""
        return cast(Cell, self.at)

    def cell(self, name: str) -> Cell:
        return Cell(type(self), name, self.at)

    def beside(self, table: type[T]) -> T:
        """The row with the same number in a table that has the same rows."""
        return table(self.number if self.at is None else self.at)

    @classmethod
    def declare(cls, name: str, column: Column) -> None:
        """Add a column that is generated from another declaration."""
        column.name = name
        setattr(cls, name, column)
        cls._add(column)

    @classmethod
    def fill(cls, name: str, build: Callable[[Any], Term]) -> None:
        """Give a supplied column its formula."""
        column = cls.columns[name]
        if not isinstance(column, Supplied):
            raise TypeError(f"{cls.__name__}.{name} is not a supplied column.")
        column.build = build

    @classmethod
    def _add(cls, column: Column) -> None:
        cls.columns[column.name] = column
        if isinstance(column, Input):
            cls._inputs[column.name] = column

    @classmethod
    def inputs(cls) -> dict[str, Input]:
        return cls._inputs


class Scalars(Table):
    """A table of one row, whose cells any formula can read."""


ColumnKey: TypeAlias = tuple[type[Table], str]


def _once(work: Callable[[ColumnKey], R]) -> Callable[[ColumnKey], R]:
    """functools.cache, keeping the function's type."""
    return cast(Callable[[ColumnKey], R], cache(work))


def _meaning(build: Callable[..., Term]) -> str:
    meaning = " ".join((getdoc(build) or "").split())
    if not meaning:
        raise TypeError(f"{build.__qualname__} needs a docstring: it is the glossary's entry.")
    return meaning


def rule(label: str, unit: Unit) -> Callable[[Callable[[Any], Term]], Rule]:
    """Declare a column by its formula. The docstring is its meaning."""
    return lambda build: Rule(label, unit, _meaning(build), build)


def link(target: type[T], label: str) -> Callable[[Callable[[Any], Term]], Link[T]]:
    """Declare a link by the formula for its position."""
    return lambda build: Link(target, Rule(label, POSITION, _meaning(build), build))


def column_of(cell: Cell) -> Column:
    return cell.table.columns[cell.name]


@_once
def formula_for(key: ColumnKey) -> Formula | None:
    """A rule's formula on the given table; None for a column that has none."""
    table, name = key
    column = table.columns[name]
    return formula_of(column.build(table())) if isinstance(column, Rule) else None


@_once
def sources(key: ColumnKey) -> frozenset[ColumnKey]:
    """Every column that a column depends on, however indirectly."""
    formula = formula_for(key)
    direct = {(cell.table, cell.name) for cell in formula.cells()} if formula is not None else set()
    return frozenset(direct.union(*map(sources, direct)))
