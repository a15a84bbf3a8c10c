"""A small formula language: declare a quantity once, evaluate it on numpy columns, print it for Excel."""

from planner.formula.evaluate import Data, Evaluation
from planner.formula.functions import (
    abs_,
    after_first,
    ceiling,
    choose,
    count,
    exp,
    find,
    find_or,
    fixed,
    greatest,
    hypot,
    if_,
    join,
    joined,
    known,
    least,
    left_number,
    ln,
    max_,
    min_,
    mod,
    otherwise,
    place_of_smallest,
    require,
    right_number,
    round_,
    round_down,
    round_up,
    sqrt,
    total,
    when,
)
from planner.formula.nodes import BLANK, Cell, Formula, Span, Term
from planner.formula.table import Column, Given, Input, Key, Rule, Scalars, Supplied, Table, column_of, link, rule
from planner.formula.unit import Kind, Unit
from planner.formula.values import Array

__all__ = [
    "BLANK", "Array", "Cell", "Column", "Data", "Evaluation", "Formula", "Given", "Input", "Key", "Kind", "Rule",
    "Scalars", "Span", "Supplied", "Table", "Term", "Unit", "abs_", "after_first", "ceiling", "choose", "column_of",
    "count", "exp", "find", "find_or", "fixed", "greatest", "hypot", "if_", "join", "joined", "known", "least",
    "left_number", "link", "ln", "max_", "min_", "mod", "otherwise", "place_of_smallest", "require", "right_number",
    "round_", "round_down", "round_up", "rule", "sqrt", "total", "when",
]  # fmt: skip
