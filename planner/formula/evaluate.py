"""Evaluating formulas on numpy columns."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from planner.formula import values
from planner.formula.functions import IF
from planner.formula.nodes import BLANK, EQUAL, Aggregate, Call, Cell, Constant, Formula, Span, Whole
from planner.formula.table import Input, Scalars, Table, formula_for, sources
from planner.formula.unit import Kind
from planner.formula.values import Array

Data: TypeAlias = dict[type[Table], dict[str, Array]]

MANY_ROWS = 1000  # from here, rows that ask for the same aggregate share it, or a large group would take its square
_REDUCERS: dict[str, np.ufunc] = {"SUM": np.add, "COUNT": np.add, "MIN": np.fmin, "MAX": np.fmax}


class Evaluation:
    """The values of every column, each worked out once and only when asked for.

    A column found in the data is taken as it is, even if it has a rule. An input that is missing takes its default.
    """

    def __init__(self, data: Data) -> None:
        self.data = data
        self._columns = {(table, name): array for table in data for name, array in data[table].items() if len(array)}
        self._rows = {
            table: 1 if issubclass(table, Scalars) else len(next(iter(columns.values()), ()))
            for table, columns in data.items()
        }
        self._indexes: dict[tuple[type[Table], type[Table], str], values.Rows] = {}

    def with_table(self, table: type[Table], columns: dict[str, Array]) -> "Evaluation":
        """This evaluation with one more table, which nothing so far depends on."""
        larger = Evaluation(self.data | {table: columns})
        larger._columns |= self._columns
        return larger

    def with_column(self, cell: Cell, array: Array) -> "Evaluation":
        """A what-if on one column. Whatever does not depend on it is not worked out again."""
        changed = Evaluation(self.data | {cell.table: self.data[cell.table] | {cell.name: array}})
        key = cell.table, cell.name
        changed._columns |= {own: kept for own, kept in self._columns.items() if own != key and key not in sources(own)}
        return changed

    def rows(self, table: type[Table]) -> int:
        return self._rows.get(table, 0) or int(issubclass(table, Scalars))

    def has(self, table: type[Table]) -> bool:
        return self._rows.get(table, 0) > 0

    def column(self, table: type[Table], name: str) -> Array:
        """One value for each of the table's rows."""
        array, rows = self._compact(table, name), self.rows(table)
        return array if len(array) == rows else np.broadcast_to(array[:1], rows)

    def __getitem__(self, formula: Formula) -> Array:
        if isinstance(formula, Cell) and formula.position is None:
            return self.column(formula.table, formula.name)
        with np.errstate(all="ignore"):
            return self._evaluate(formula)

    def item(self, formula: Formula) -> Any:
        """The Python value of a formula that has just one."""
        return self[formula].tolist()[0]

    def _compact(self, table: type[Table], name: str) -> Array:
        """A column, as a single element if its rule gives every row the same."""
        if (table, name) not in self._columns:
            column, formula = table.columns[name], formula_for((table, name))
            if not self.has(table) and column.unit.kind is Kind.FLAG:
                array = np.array([False])
            elif not self.has(table):
                array = values.array_of([None], column.unit.is_text)
            elif formula is not None:
                with np.errstate(all="ignore"):
                    array = self._evaluate(formula)
            elif isinstance(column, Input):
                array = values.array_of([column.default], column.unit.is_text)
            elif name == "number":
                array = np.arange(1, self.rows(table) + 1)
            else:
                raise KeyError(f"{table.__name__}.{name} was not given.")
            self._columns[table, name] = values.as_text(array) if column.unit.is_text else array
        return self._columns[table, name]

    def _evaluate(self, formula: Formula) -> Array:
        """The commonest kinds come first, and without `match`, which is slow."""
        if isinstance(formula, Cell):
            if (array := self._columns.get((formula.table, formula.name))) is None:
                array = self._compact(formula.table, formula.name)
            if formula.position is None or not self.has(formula.table):
                return array
            return self._rows_at(formula.table, formula.position).of(array)
        if isinstance(formula, Call):
            if formula.operation is IF:
                return self._either(*formula.operands)
            return formula.operation.compute(*map(self._evaluate, formula.operands))
        if isinstance(formula, Constant):
            return formula.array
        match formula:
            case Span(column, before, count):
                first = self._evaluate(before).astype(np.intp)
                return self[column].take(first[:, np.newaxis] + np.arange(count))
            case Whole(column):
                return self[column]
            case Aggregate():
                return self._aggregate(formula)
        raise TypeError(f"Cannot evaluate {formula!r}.")

    def _either(self, condition: Formula, yes: Formula, no: Formula) -> Array:
        """A branch that no row takes is not worked out, unless it is needed to tell empty text from no number."""
        test = self._evaluate(condition)
        passed = np.count_nonzero(test)
        taken = yes if passed else no
        if 0 < passed < len(test) or taken is BLANK:
            return IF.compute(test, self._evaluate(yes), self._evaluate(no))
        array = self._evaluate(taken)
        if array.dtype.kind == "i":  # other rows of the same column may take the other branch, and be fractions
            array = array.astype(float)
        return array if len(array) >= len(test) else array.repeat(len(test))

    def _rows_at(self, table: type[Table], position: Formula) -> values.Rows:
        """The rows that a position picks. Those of a link are worked out once, since many columns are read by it."""
        if not (isinstance(position, Cell) and position.position is None):
            return values.Rows.at(self._evaluate(position), self.rows(table))
        key = table, position.table, position.name
        if key not in self._indexes:
            self._indexes[key] = values.Rows.at(self._evaluate(position), self.rows(table))
        return self._indexes[key]

    def _aggregate(self, formula: Aggregate) -> Array:
        if not self.has(formula.column.table):
            return np.zeros(1)
        source = self[formula.column]
        wanted = np.broadcast_arrays(np.zeros(1), *(self._evaluate(test.value) for test in formula.criteria))
        if len(wanted[0]) < MANY_ROWS:
            return self._reduced(formula, source, wanted)
        distinct, places = np.unique(np.array(wanted, dtype=float), axis=1, return_inverse=True)
        return self._reduced(formula, source, list(distinct))[places.ravel()]

    def _reduced(self, formula: Aggregate, source: Array, wanted: Sequence[Array]) -> Array:
        """For each row of the wanted values: a column of zeros, and then one for each criterion."""
        tests = list(zip(formula.criteria, wanted[1:], strict=True))
        keys = [(value, self[test.column]) for test, value in tests if test.comparison is EQUAL]
        rows, matches = values.pairs(*(keys[0] if keys else (wanted[0], np.zeros(len(source)))))
        amounts = np.ones(len(rows)) if formula.name == "COUNT" else source[matches].astype(float)
        kept = ~np.isnan(amounts)
        for test, value in tests:
            kept &= test.comparison.compute(self[test.column][matches], value[rows])
        reducer = _REDUCERS[formula.name]
        result = np.full(len(wanted[0]), 0.0 if reducer is np.add else np.nan)
        reducer.at(result, rows[kept], amounts[kept])
        return np.where(np.isnan(result), 0.0, result)
