"""The language's functions. Each pairs its numpy meaning with its spreadsheet spelling."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from planner.formula import values
from planner.formula.nodes import (
    BLANK,
    Aggregate,
    Binds,
    Call,
    Cell,
    Criterion,
    Formula,
    Operation,
    Span,
    Term,
    Whole,
    call,
    function,
)

IF, CHOOSE = function("IF", values.where), function("CHOOSE", values.choose)
ESCAPED = 'SUBSTITUTE(SUBSTITUTE(SUBSTITUTE({},"~","~~"),"*","~*"),"?","~?")'


def if_(test: Formula, yes: Term, no: Term) -> Formula:
    """Only the chosen branch counts, so the other may divide by zero or read an empty cell."""
    return call(IF, test, yes, no)


def when(test: Formula, value: Term) -> Formula:
    """The value, or an empty cell. Guard arithmetic on the result with known()."""
    return if_(test, value, BLANK)


def known(value: Formula) -> Formula:
    """Whether a cell holds a number."""
    return call(function("ISNUMBER", lambda x: ~np.isnan(x)), value)


def otherwise(value: Formula, fallback: Term) -> Formula:
    """The number, or the fallback where the cell is empty."""
    return if_(known(value), value, fallback)


def require(test: Formula, value: Term) -> Formula:
    """The value, or #N/A in everything that depends on it."""
    return call(Operation(lambda ok, x: np.where(ok, x, np.nan), "IF({},{},NA())".format), test, value)


def choose(position: Formula, *options: Term) -> Formula:
    return call(CHOOSE, position, *options)


def min_(*terms: Term) -> Formula:
    return call(function("MIN", lambda *x: reduce(np.minimum, x)), *terms)


def max_(*terms: Term) -> Formula:
    return call(function("MAX", lambda *x: reduce(np.maximum, x)), *terms)


def abs_(value: Term) -> Formula:
    return call(function("ABS", np.abs), value)


def ln(value: Term) -> Formula:
    return call(function("LN", np.log), value)


def exp(value: Term) -> Formula:
    return call(function("EXP", np.exp), value)


def sqrt(value: Term) -> Formula:
    return call(function("SQRT", np.sqrt), value)


def hypot(first: Term, second: Term) -> Formula:
    """The root of the sum of squares: a smooth maximum."""
    return call(Operation(lambda a, b: np.sqrt(a * a + b * b), "SQRT(SUMSQ({},{}))".format), first, second)


def mod(value: Term, divisor: Term) -> Formula:
    return call(function("MOD", np.mod), value, divisor)


def round_(value: Term, digits: int) -> Formula:
    """Round, taking halves away from zero."""
    return call(function("ROUND", values.round_half_away), value, digits)


def round_up(value: Term) -> Formula:
    """Up to a whole number, ignoring float noise."""
    return call(Operation(values.round_up, f"ROUNDUP(ROUND({{}},{values.NOISE_DIGITS}),0)".format), value)


def ceiling(value: Term) -> Formula:
    """Up to a whole number, for a positive value that has no float noise. It is shorter to spell than round_up."""
    return call(Operation(np.ceil, "ROUNDUP({},0)".format), value)


def round_down(value: Term) -> Formula:
    """Down to a whole number, ignoring float noise."""
    return call(Operation(values.round_down, f"INT(ROUND({{}},{values.NOISE_DIGITS}))".format), value)


def join(*parts: Term) -> Formula:
    """Text, end to end. Pass numbers that may not be whole through fixed()."""
    return call(Operation(values.concatenate, "&", Binds.JOIN), *parts)


def fixed(value: Term, digits: int = 0) -> Formula:
    """A number as text, with thousands separators."""
    return call(Operation(values.fixed, f"FIXED(ROUND({{}},{values.SHOWN_DIGITS}),{{}})".format), value, digits)


def after_first(text: Formula) -> Formula:
    """Some text without its first character."""
    return call(
        Operation(lambda x: np.array([item[1:] for item in x], dtype=object), 'REPLACE({},1,1,"")'.format), text
    )


def left_number(text: Formula, length: int) -> Formula:
    """The number that some text starts with."""
    spell = f"VALUE(LEFT({{}},{length}))".format
    return call(Operation(lambda x: values.slice_number(x, slice(length)), spell), text)


def right_number(text: Formula, length: int) -> Formula:
    """The number that some text ends with."""
    spell = f"VALUE(RIGHT({{}},{length}))".format
    return call(Operation(lambda x: values.slice_number(x, slice(-length, None)), spell), text)


def find(wanted: Term, keys: Cell, users_text: bool = False) -> Formula:
    """The position of a key in a column. Spreadsheets read wildcards in a key, so those in users' text are escaped."""
    key = ESCAPED if users_text else "{}"
    return call(Operation(values.find, f"MATCH({key},{{}},0)".format), wanted, Whole(keys))


def find_or(wanted: Term, keys: Cell, fallback: int) -> Formula:
    """The position of a plain key in a column, or the fallback if it is not there."""
    return otherwise(find(wanted, keys), fallback)


def joined(column: Cell, separator: str) -> Formula:
    """All the text of a column that is not empty."""

    def compute(between: values.Array, texts: values.Array) -> values.Array:
        return np.array([between.item().join(filter(None, texts))], dtype=object)

    return call(Operation(compute, "_xlfn.TEXTJOIN({},TRUE,{})".format), separator, Whole(column))


def place_of_smallest(span: Span) -> Formula:
    """Which of a run of rows that all hold numbers has the smallest, counting from 1, and the first on a tie."""
    return call(Operation(lambda rows: rows.argmin(axis=1) + 1, "MATCH(MIN({0}),{0},0)".format), span)


def _aggregate(name: str, column: Cell, tests: Sequence[Formula]) -> Formula:
    criteria = []
    for test in tests:
        if not (
            isinstance(test, Call) and test.operation.binds == Binds.COMPARE and isinstance(test.operands[0], Cell)
        ):
            raise TypeError("A criterion compares a column, on the left, with a value.")
        criteria.append(Criterion(test.operands[0], test.operation, test.operands[1]))
    return Aggregate(name, column, tuple(criteria))


def total(column: Cell, *criteria: Formula) -> Formula:
    """The sum of a column, over the rows where each `column <comparison> number` holds."""
    return _aggregate("SUM", column, criteria)


def least(column: Cell, *criteria: Formula) -> Formula:
    return _aggregate("MIN", column, criteria)


def greatest(column: Cell, *criteria: Formula) -> Formula:
    return _aggregate("MAX", column, criteria)


def count(first: Formula, *criteria: Formula) -> Formula:
    """How many rows meet the criteria."""
    return _aggregate("COUNT", next(first.cells()), (first, *criteria))
