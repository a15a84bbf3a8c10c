"""The spreadsheet's functions on numpy arrays, where numpy's own behave differently.

An empty cell is NaN among numbers and "" among text. Text is held in object arrays.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

NOISE_DIGITS = 9  # a count is rounded to this many places first, so that float noise buys no extra unit
SHOWN_DIGITS = 6  # likewise for a number in a sentence, so that a half goes the same way everywhere
_NOISE = 0.5 * 10.0**-NOISE_DIGITS


def array_of(items: list[Any], text: bool) -> Array:
    """A column from Python values, with None for an empty cell."""
    if text:
        return np.array(["" if item is None else item for item in items], dtype=object)
    return np.array(items, dtype=float)


@dataclass(frozen=True)
class Rows:
    """Some rows of a table, by their positions. One that is not in the table reads as empty."""

    index: Array  # from 0
    missing: Array | None

    @staticmethod
    def at(positions: Array, rows: int) -> "Rows":
        index = positions.astype(np.intp, copy=False) - 1
        if positions.min() >= 1 and positions.max() <= rows:
            return Rows(index, None)
        return Rows(index, ~((positions >= 1) & (positions <= rows)))

    def of(self, column: Array) -> Array:
        """Their values. A column of one value stands for every row."""
        found = column if len(column) == 1 else column.take(self.index, mode="clip")
        if self.missing is None:
            return found
        if column.dtype == object:
            return np.where(self.missing, "", found)
        return np.where(self.missing, False if column.dtype == bool else np.nan, found)


def as_text(values: Array) -> Array:
    """Text as it is, and numbers as `&` spells them."""
    return values if values.dtype == object else _each_distinct(values, lambda x: "" if x != x else f"{x:.15g}")


def _each_distinct(values: Array, spell: Callable[[float], str]) -> Array:
    distinct, codes = np.unique(values, return_inverse=True)
    return np.array([spell(x) for x in distinct.tolist()], dtype=object)[codes]


def where(test: Array, yes: Array, no: Array) -> Array:
    if yes.dtype == object or no.dtype == object:
        yes, no = as_text(yes), as_text(no)
    return np.where(test, yes, no)


def choose(position: Array, *options: Array) -> Array:
    """Empty where the position is none of the options'."""
    picked = Rows.at(position, len(options))
    if all(len(option) == 1 for option in options) and len({option.dtype for option in options}) == 1:
        return picked.of(np.concatenate(options))
    chosen = options[0]
    for number, option in enumerate(options[1:], start=2):
        chosen = where(position == number, option, chosen)
    return chosen if picked.missing is None else Rows(np.arange(len(chosen)), picked.missing).of(chosen)


def round_half_away(values: Array, digits: Array) -> Array:
    scale = 10.0**digits
    rounded: Array = np.copysign(np.floor(np.abs(values) * scale + 0.5 + _NOISE), values) / scale + 0.0
    return rounded


def round_up(values: Array) -> Array:
    rounded: Array = np.ceil(values - _NOISE)
    if (values <= 0).any():
        rounded = np.where(values > 0, rounded, np.floor(values + _NOISE)) + 0.0
    return rounded


def round_down(values: Array) -> Array:
    rounded: Array = np.floor(values + _NOISE)
    return rounded


def fixed(values: Array, digits: Array) -> Array:
    places = int(digits.item())
    return _each_distinct(round_half_away(np.round(values, SHOWN_DIGITS), digits), lambda x: f"{x:,.{places}f}")


def concatenate(*parts: Array) -> Array:
    return reduce(np.add, map(as_text, parts))


def slice_number(texts: Array, part: slice) -> Array:
    return np.array([text[part] or "nan" for text in texts], dtype=float)


def find(wanted: Array, keys: Array) -> Array:
    """The 1-based position of each wanted key, ignoring case; NaN where there is none."""
    fold: Callable[[Any], Any] = (lambda key: key.lower()) if keys.dtype == object else (lambda key: key)
    positions = {fold(key): number for number, key in reversed(list(enumerate(keys.tolist(), start=1))) if key != ""}
    return np.array([positions.get(fold(key), np.nan) for key in wanted.tolist()], dtype=float)


def pairs(wanted: Array, keys: Array) -> tuple[Array, Array]:
    """Every (row of wanted, row of keys) that holds the same key, in time linear in their number."""
    order = np.argsort(keys, kind="stable")
    first, last = np.searchsorted(keys[order], wanted, "left"), np.searchsorted(keys[order], wanted, "right")
    counts = np.where(wanted == wanted, last - first, 0)
    rows = np.repeat(np.arange(len(wanted)), counts)
    return rows, order[np.arange(len(rows)) + np.repeat(first - np.cumsum(counts) + counts, counts)]
