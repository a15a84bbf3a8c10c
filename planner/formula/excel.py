"""Printing formulas as spreadsheet text."""

from dataclasses import replace
from typing import Protocol

from planner.formula.nodes import EQUAL, Aggregate, Binds, Call, Cell, Constant, Criterion, Formula, Span, Whole
from planner.formula.table import Table

SHORTENED_FROM = 1e10  # such a number is spelt 1E+12, if it has only one digit that counts
_WITH_CRITERIA = {"SUM": "SUMIFS", "MIN": "_xlfn.MINIFS", "MAX": "_xlfn.MAXIFS"}


class Addresses(Protocol):
    """Where columns lie."""

    def has(self, table: type[Table]) -> bool:
        """Whether the table has rows. What is looked up in one without is empty, and its sums are 0."""

    def cell(self, cell: Cell) -> str:
        """A column's cell in the row being printed, or a scalar."""

    def whole(self, cell: Cell) -> str:
        """A column's range."""

    def lookup(self, cell: Cell, position: str) -> str:
        """A column's value at a position."""


def literal(value: float | str) -> str:
    if isinstance(value, str):
        return '"' + value.replace('"', '""') + '"'
    if isinstance(value, bool):
        return str(value).upper()
    text = (f"{value:.0f}" if value == int(value) else repr(float(value))).upper()
    if abs(value) >= SHORTENED_FROM and float(short := f"{value:.0E}") == value:
        text = short
    return f"({text})" if value < 0 else text


def spell(formula: Formula, addresses: Addresses, within: int = 0) -> str:
    """The formula's text, without the leading `=`, in brackets if it binds no tighter than `within`."""
    match formula:
        case Constant(value):
            return literal(value)
        case Cell(table) | Whole(Cell(table)) if not addresses.has(table):
            return '""'
        case Cell(position=None):
            return addresses.cell(formula)
        case Cell(position=Formula() as position):
            return addresses.lookup(formula, spell(position, addresses))
        case Whole(column):
            return addresses.whole(column)
        case Span(column, before, count):
            return ":".join(spell(replace(column, position=before + place), addresses) for place in (1, count))
        case Aggregate():
            return _aggregate(formula, addresses)
        case Call(operation, (first, *rest)):
            if callable(operation.spelling):
                text = operation.spelling(*(spell(operand, addresses) for operand in formula.operands))
            else:  # left to right, as Python and spreadsheets both work; a chain of powers or tests is bracketed
                chains = operation.binds not in (Binds.POWER, Binds.COMPARE)
                texts = [spell(first, addresses, operation.binds - chains)]
                text = operation.spelling.join(texts + [spell(item, addresses, operation.binds) for item in rest])
            return f"({text})" if operation.binds <= within else text
    raise TypeError(f"Cannot print {formula!r}.")


def _aggregate(formula: Aggregate, addresses: Addresses) -> str:
    if not addresses.has(formula.column.table):
        return "0"
    tests = ",".join(_criterion(test, addresses) for test in formula.criteria)
    if formula.name == "COUNT":
        return f"COUNTIFS({tests})"
    column = addresses.whole(formula.column)
    return f"{_WITH_CRITERIA[formula.name]}({column},{tests})" if tests else f"{formula.name}({column})"


def _criterion(test: Criterion, addresses: Addresses) -> str:
    symbol = "" if test.comparison is EQUAL else f'"{test.comparison.spelling}"&'
    return f"{addresses.whole(test.column)},{symbol}{spell(test.value, addresses, Binds.JOIN)}"
