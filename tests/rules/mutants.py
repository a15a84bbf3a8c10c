"""How well the worked cases pin the rules: python tests/rules/mutants.py [PREFIX...]

A mutant is a numeric rule with one operator swapped. It is caught if some worked case then fails. The survivors are
listed. An operator in a helper that several rules share gives a mutant in each of them.
"""

import sys
from dataclasses import replace
from functools import cache

import numpy as np
from worked import cases, checked_formula, declaration, numeric_rules

from planner.formula import Cell, max_, min_, round_down, round_up
from planner.formula.excel import spell
from planner.formula.nodes import Aggregate, Call
from planner.formula.table import formula_for, sources

X = Cell(None, "x")
PAIRS = [
    (X + X, X - X), (X * X, X / X), (X < X, X >= X), (X > X, X <= X), (X == X, X != X), (X & X, X | X),
    (min_(X, X), max_(X, X)), (round_up(X), round_down(X)),
]  # fmt: skip
ONE_WAY = [(X**X, X * X)]


class Plain:
    """Addresses that are just names."""

    def has(self, table):
        return True

    def cell(self, cell):
        return cell.name

    whole = cell

    def lookup(self, cell, position):
        return f"{cell.name}[{position}]"


def _kind(operation):
    """Operations are told apart by how they are spelt."""
    try:
        return operation.spelling("a") if callable(operation.spelling) else operation.spelling
    except (TypeError, IndexError):
        return None


SWAPS = {_kind(old.operation): new.operation for old, new in (*PAIRS, *(pair[::-1] for pair in PAIRS), *ONE_WAY)}


def mutants(formula):
    """The formula with each of its operators swapped in turn."""
    match formula:
        case Call(operation, operands):
            if swapped := SWAPS.get(_kind(operation)):
                yield Call(swapped, operands)
            for place, operand in enumerate(operands):
                for mutant in mutants(operand):
                    yield Call(operation, (*operands[:place], mutant, *operands[place + 1 :]))
        case Cell(position=position) if position is not None:
            yield from (replace(formula, position=mutant) for mutant in mutants(position))
        case Aggregate(criteria=criteria):
            for place, test in enumerate(criteria):
                changed = [replace(test, comparison=SWAPS[_kind(test.comparison)])]
                for other in (*changed, *(replace(test, value=mutant) for mutant in mutants(test.value))):
                    yield replace(formula, criteria=(*criteria[:place], other, *criteria[place + 1 :]))


@cache
def _watched(table, name):
    """The columns on which a column or a property depends, itself included."""
    direct = {(cell.table, cell.name) for cell in checked_formula(table, name).cells()}
    return direct.union(*map(sources, direct))


def _fails(case, key, mutant):
    table, name = key
    watching = [item for item in case.expectations if key in _watched(item.table, item.name)]
    if not watching or not case.evaluation.has(table):
        return False
    try:
        values = np.broadcast_to(case.evaluation[mutant], case.evaluation.rows(table))
        changed = case.evaluation.with_column(Cell(table, name), values)
        return not all(item.holds(changed) for item in watching)
    except (ValueError, IndexError, TypeError, OverflowError):
        return True


def survivors(prefixes=()):
    """How many mutants there are, and those that no case catches. A rule that tables share is mutated in them all."""
    by_declaration = {}
    for table, name in numeric_rules():
        by_declaration.setdefault(declaration(table, name), []).append((table, name))
    count, left = 0, []
    for keys in by_declaration.values():
        if prefixes and not any(table.prefix in prefixes for table, _ in keys):
            continue
        variants = [list(mutants(formula_for(key))) for key in keys]
        for place, mutant in enumerate(variants[0]):
            count += 1
            alike = [
                (key, found[place]) for key, found in zip(keys, variants, strict=True) if len(found) == len(variants[0])
            ]
            if not any(_fails(case, key, changed) for key, changed in alike for case in cases()):
                left.append(f"{keys[0][0].prefix}_{keys[0][1]} = {spell(mutant, Plain())}")
    return count, left


if __name__ == "__main__":
    total, uncaught = survivors(sys.argv[1:])
    print(
        *uncaught,
        f"{total - len(uncaught):,} of {total:,} mutants are caught: {1 - len(uncaught) / total:.1%}",
        sep="\n",
    )
