"""The rules for benchmark runs as a flat list of operations, so that a fit can repeat them quickly.

Look-ups, and all that no coefficient changes, are worked out once. Every value has one element for each run.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from planner.formula import Array, Cell, Evaluation, Formula
from planner.formula.nodes import Call
from planner.formula.table import formula_for, sources


class _Step(NamedTuple):
    slot: int
    compute: Callable[..., Array]
    operands: tuple[int, ...]


class Tape:
    """Some outputs as functions of some inputs. Each is a column with a row for each run."""

    def __init__(self, evaluation: Evaluation, inputs: Sequence[Cell], outputs: Sequence[Cell]) -> None:
        self._evaluation = evaluation
        self._inputs = {(cell.table, cell.name): slot for slot, cell in enumerate(inputs)}
        self.inputs = np.array([evaluation[cell] for cell in inputs], float)
        self._values: list[Array] = list(self.inputs)
        self._moved_by = [{slot} for slot in range(len(inputs))]
        self._slots: dict[tuple[object, int], int] = {}
        self._steps: list[_Step] = []
        self._runs = np.arange(self.inputs.shape[1])
        self._row_sets = {self._runs.tobytes(): self._runs}
        self._outputs = [self._trace(cell, self._runs) for cell in outputs]
        self._steps_after = [
            [step for step in self._steps if slot in self._moved_by[step.slot]] for slot in range(len(inputs))
        ]

    def outputs(self, inputs: Array) -> Array:
        """By output and run, from the inputs by input and run."""
        self._values[: len(inputs)] = inputs
        return self._play(self._values, self._steps)

    def outputs_with(self, number: int, factor: float) -> Array:
        """The last outputs, had one input been this many times as large."""
        values = self._values.copy()
        values[number] = values[number] * factor
        return self._play(values, self._steps_after[number])

    def _play(self, values: list[Array], steps: list[_Step]) -> Array:
        with np.errstate(all="ignore"):
            for slot, compute, operands in steps:
                values[slot] = compute(*[values[operand] for operand in operands])
        return np.array([np.broadcast_to(values[slot], len(self._runs)) for slot in self._outputs], float)

    def _moves(self, formula: Formula) -> bool:
        keys = {(cell.table, cell.name) for cell in formula.cells()}
        return any(key in self._inputs or not sources(key).isdisjoint(self._inputs) for key in keys)

    def _fixed(self, formula: Formula, rows: Array) -> Array:
        values = self._evaluation[formula]
        return values if len(values) == 1 else values[rows]

    def _add(self, value: Array, moved_by: set[int]) -> int:
        self._values.append(value)
        self._moved_by.append(moved_by)
        return len(self._values) - 1

    def _trace(self, formula: Formula, rows: Array) -> int:
        """The slot that holds a formula's value in these rows of its table."""
        own_cell = isinstance(formula, Cell) and formula.position is None
        key = (formula.table, formula.name) if isinstance(formula, Cell) and own_cell else id(formula)
        if (key, id(rows)) not in self._slots:
            self._slots[key, id(rows)] = self._record(formula, rows)
        return self._slots[key, id(rows)]

    def _record(self, formula: Formula, rows: Array) -> int:
        if not self._moves(formula):
            return self._add(self._fixed(formula, rows), set())
        match formula:
            case Call(operation, operands):
                slots = tuple(self._trace(operand, rows) for operand in operands)
                slot = self._add(self._runs, set().union(*(self._moved_by[operand] for operand in slots)))
                self._steps.append(_Step(slot, operation.compute, slots))
                return slot
            case Cell(table, name, position) if position is not None and not self._moves(position):
                there = np.broadcast_to(self._fixed(position, rows), len(rows)).astype(np.intp) - 1
                return self._trace(Cell(table, name), self._row_sets.setdefault(there.tobytes(), there))
            case Cell(table, name, None) if (table, name) in self._inputs and rows is self._runs:
                return self._inputs[table, name]
            case Cell(table, name, None) if name in self._evaluation.data.get(table, {}):
                return self._add(self._fixed(formula, rows), set())
            case Cell(table, name, None) if (built := formula_for((table, name))) is not None:
                return self._trace(built, rows)
        raise TypeError(f"A fit cannot follow {formula!r}.")
