"""Turning rows of a scenario or catalog into the columns that the rules evaluate."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from planner.catalog.catalog import SECTIONS
from planner.catalog.rows import Row
from planner.formula import Array, Data, Input, Kind, Rule, Table
from planner.formula.values import array_of
from planner.rules.inputs.assumptions import Assumptions, Guard
from planner.rules.inputs.hardware import LAYOUTS, WIDE_ABOVE_GPUS, WITH_WHOLE_EXPERTS, Layout
from planner.rules.units import YES
from planner.scenario.scenario import Scenario

Columns = dict[str, Array]


def numbered(rows: int) -> Columns:
    """A table whose columns all have rules."""
    return {"number": np.arange(1, rows + 1)}


def columns_of(table: type[Table], rows: Sequence[Mapping[str, object]]) -> Columns:
    """The table's given and input columns. A missing input takes its default; one given as None stays empty."""
    columns = numbered(len(rows))
    for name, column in table.columns.items():
        if not isinstance(column, Rule) and name != "number":
            default = column.default if isinstance(column, Input) else None
            items: list[Any] = [row.get(name, default) for row in rows]
            is_flag = column.unit.kind is Kind.FLAG
            columns[name] = np.array(items, dtype=bool) if is_flag else array_of(items, column.unit.is_text)
    return columns


def crossed(outer: int, inner: int) -> tuple[Array, Array]:
    """The positions of every pair of rows from two tables, the outer one changing slowest."""
    return np.repeat(np.arange(1, outer + 1), inner), np.tile(np.arange(1, inner + 1), outer)


def _layout_rows() -> list[Row]:
    """The layouts that are tried, and then what each that slices experts becomes where it cannot."""
    rows: list[Row] = [{"name": name, "tp": tp, "pp": pp, "dp_attention": spread} for name, tp, pp, spread in LAYOUTS]
    for number, (name, tp, _, spread) in enumerate(LAYOUTS, start=1):
        row = rows[number - 1]
        row |= {"with_whole_experts": number, "may_copy_experts": spread and tp > WIDE_ABOVE_GPUS}
        if tp > 1 and not spread:
            row["with_whole_experts"] = len(rows) + 1
            rows.append(row | {"name": name + WITH_WHOLE_EXPERTS, "whole_experts": YES})
    return rows


def catalog_tables(scenario: Scenario) -> Data:
    """The catalogs with the scenario's changes, and its assumptions."""
    data: Data = {
        table: columns_of(table, [row | {"name": name} for name, row in scenario.rows(section).items()])
        for section, table in SECTIONS.items()
    }
    return data | {
        Layout: columns_of(Layout, _layout_rows()),
        Assumptions: columns_of(Assumptions, [scenario.document.get("assumptions", {})]),
        Guard: columns_of(Guard, [{"inputs_valid": True}]),
    }
