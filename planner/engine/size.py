"""Sizing the rows of a caller's own DataFrame."""

from dataclasses import replace

import numpy as np
import pandas as pd

from planner.catalog.catalog import shipped_catalog
from planner.engine.rows import KEY_AXES, RESULT_COLUMNS, Rows, asked_column, axes_table, groups
from planner.engine.tables import catalog_tables
from planner.errors import InputError, likely_name
from planner.formula import Array, Input
from planner.formula.values import array_of
from planner.progress import unreported
from planner.rules.inputs.asks import GRID_AXES, REQUEST_AXES, Ask
from planner.scenario.consistency import MOST_GRID_ROWS
from planner.scenario.effects import axis_values
from planner.scenario.fields import parse_value
from planner.scenario.names import Names
from planner.scenario.raw import plain_key
from planner.scenario.scenario import Scenario
from planner.scenario.schema import GRID_KEYS

CATALOG_AXES = {"model": "models", "gpu": "gpus"}
ANY_ROW = {"model": "llama-3-8b", "gpu": "H100-SXM", "context": 2, "users": 1}  # gives an empty result its types


def _columns_by_axis(frame: pd.DataFrame) -> dict[str, int]:
    """Where each axis is. Other columns are passed over, unless one looks like a slip for an axis that is missing."""
    names = [plain_key(name) for name in frame.columns]
    is_a_result = "feasible" in names  # its `layout` and `serving` were chosen, and must not pin the next answer
    found = {}
    for axis in GRID_AXES:
        spelling = axis if axis in names else GRID_KEYS[axis]
        if asked_column(axis) in names or (is_a_result and axis in RESULT_COLUMNS):
            spelling = asked_column(axis)
        if names.count(spelling) > 1:
            raise InputError(f"The frame has two columns named '{spelling}'. Remove one.")
        if spelling in names:
            found[axis] = names.index(spelling)
    absent = [axis for axis in GRID_AXES if axis not in found]
    for place, name in enumerate(names):
        if place not in found.values() and name not in RESULT_COLUMNS and (hint := likely_name(name, absent)):
            raise InputError(f"The frame's column '{frame.columns[place]}' is not known. {hint} If not, leave it out.")
    if missing := [axis for axis in KEY_AXES if axis in absent]:
        raise InputError(f"The frame needs the columns {', '.join(KEY_AXES)}. It lacks {', '.join(missing)}.")
    return found


def _plainly_valid(values: "pd.Index[float]", declared: Input) -> bool:
    """Whether these are all numbers that need no parsing. A column may hold millions."""
    if values.dtype.kind not in "iuf" or declared.unit.is_text or values.hasnans:
        return False
    numbers = values.to_numpy(float)
    is_whole = not declared.unit.is_whole or not (numbers % 1).any()
    return bool(is_whole and declared.low <= numbers.min() and numbers.max() <= declared.high)


def _checked(column: "pd.Series[float]", axis: str, default: object, names: Names) -> tuple[Array, Array]:
    """The column's distinct values in their standard form, and which of them each row has."""
    declared = Ask.inputs()[axis]
    try:
        places, distinct = pd.factorize(column, use_na_sentinel=False)
    except TypeError as error:
        raise InputError(f"The frame's column '{column.name}' must hold one value in each row.") from error
    if _plainly_valid(distinct, declared):
        return distinct.to_numpy(float), places
    values = []
    for place, value in enumerate(distinct):
        try:
            if not (pd.isna(value) or value == ""):
                value = parse_value(value, declared)
                values.append(names.name(CATALOG_AXES[axis], value, ()) if axis in CATALOG_AXES else value)
            elif axis in KEY_AXES:
                raise InputError("every row needs one.")
            else:
                values.append(default)
        except InputError as error:
            row = column.index[int(np.argmax(places == place))]
            raise InputError(f"The frame's row {row}: {column.name}: {error}") from None
    return array_of(values, declared.unit.is_text), places


def size(frame: pd.DataFrame, scenario: Scenario | None = None) -> pd.DataFrame:
    """The `grid` table's columns for each row of a frame, under the same index.

    The frame has `model`, `gpu`, `context`, `users` and any other key of a grid. A scenario lends its prices,
    assumptions, calibration and own models and GPUs.
    """
    if len(frame) > MOST_GRID_ROWS:
        raise InputError(f"{len(frame):,} rows are past the limit of {MOST_GRID_ROWS:,}. Size them in parts.")
    given = _columns_by_axis(frame)
    if frame.empty:
        return size(pd.DataFrame([dict.fromkeys(given) | ANY_ROW]), scenario).iloc[:0].set_axis(frame.index)
    scenario = scenario or Scenario("", {}, shipped_catalog(), {}, "", shipped_catalog())
    names = Names({}, scenario.catalog)
    values, places = {}, {}
    for axis in GRID_AXES:
        usual = axis_values({"grid": {}, "assumptions": scenario.document.get("assumptions", {})}, axis)
        values[axis] = array_of(usual, Ask.inputs()[axis].unit.is_text)
        if axis in given:
            values[axis], places[axis] = _checked(frame.iloc[:, given[axis]], axis, usual[0], names)
    in_order = pd.DataFrame(places)
    request_of = groups(in_order, REQUEST_AXES)
    together = request_of.is_monotonic_increasing
    if not together:
        in_order = in_order.loc[request_of.sort_values(kind="stable").index]
    catalogs = catalog_tables(replace(scenario, catalog=names.catalog))
    sized = Rows(axes_table(values), in_order, list(given)).frame_in_blocks(catalogs, request_of.max() + 1, unreported)
    if not together:
        sized = sized.set_axis(in_order.index).sort_index()
    return sized.set_axis(frame.index)
