"""Showing a column that lies elsewhere along a line of cells, with one formula for the whole line."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from planner.formula import Cell, Kind, Rule, column_of
from planner.formula.values import SHOWN_DIGITS
from planner.rules.inputs.timeline import Period
from planner.workbook.layout.blocks import (
    FIRST_VALUE_COLUMN,
    LABEL_WIDTH,
    NUMBER_WIDTH,
    header,
    header_text,
    label,
    width_for,
)
from planner.workbook.layout.book import Book
from planner.workbook.xlsx.sheet import Area, Sheet, array
from planner.workbook.xlsx.styles import BODY, HEADER, Style

WIDEST_VIEW, TIMELINE_UNIT_WIDTH = 48, 18
SHARED_COUNT_FORMAT = "#,##0.00"  # for a service's share of its pool's GPUs


def view(
    book: Book, sheet: Sheet, area: Area, cell: Cell, style: Style = BODY, skip: int = 0, instead: Cell | None = None
) -> Area:
    """The column's values after the first `skip`. Where one is empty, the other column's is shown `instead`."""
    length, is_down = area.rows * area.columns, area.rows > 1
    if length == 1:
        place = "1"
    elif is_down:
        place = f"ROW()-ROW({Area(area.row - 1, area.column).address('$')})"
    else:
        place = f"COLUMN()-COLUMN({Area(area.row, area.column - 1).address('$')})"
    position = f"{skip}+{place}" if skip else place
    values = book.evaluation[cell][skip : skip + length]
    if instead is not None:
        values = np.where(np.isnan(values), book.evaluation[instead][skip : skip + length], values.astype(object))

    def formula() -> str:
        text = book.lookup(cell, position)
        if not isinstance(column_of(cell), Rule):  # an empty cell would show as 0
            return f'IF({text}="","",{text})'
        return text if instead is None else f"IF(ISNUMBER({text}),{text},{book.lookup(instead, position)})"

    unit = column_of(cell).unit
    if style.fill != HEADER.fill or unit.is_text:
        sheet.widen(area.column, *[min(width_for(values, unit), WIDEST_VIEW)] * area.columns)
    if unit.kind is Kind.COUNT and values.dtype.kind == "f" and (values.round(SHOWN_DIGITS) % 1 > 0).any():
        unit = replace(unit, number_format=SHARED_COUNT_FORMAT)
    return sheet.add(area, values, style.of(unit, style.align), formula)


def timeline(book: Book, sheet: Sheet, row: int, title: str = "", with_total: bool = False) -> int:
    """The header of a sheet with quarters across. Every such sheet has a quarter in the same column."""
    quarters = book.evaluation.rows(Period)
    sheet.widen(1, LABEL_WIDTH, TIMELINE_UNIT_WIDTH, *[NUMBER_WIDTH] * (quarters + with_total))
    sheet.put(row, 1, title, HEADER.but(indent=1, wrap=False))
    sheet.put(row, 2, "Unit", HEADER)
    view(book, sheet, Area(row, FIRST_VALUE_COLUMN, 1, quarters), Period.name, HEADER.but(align="right"))
    if with_total:
        sheet.put(row, FIRST_VALUE_COLUMN + quarters, "Total", HEADER.but(align="right"))
    sheet.heights[row] = 20
    return row + 1


def line(book: Book, sheet: Sheet, row: int, cell: Cell, block: int = 0, style: Style = BODY, name: str = "") -> Area:
    """A labelled line of a timeline, from the numbered block of a table that has a row for each quarter."""
    quarters = book.evaluation.rows(Period)
    label(sheet, row, column_of(cell), style)
    if name:
        sheet.put(row, 1, name, style.but(indent=1))
        sheet.widen(1, min(len(name) + 3, 2 * LABEL_WIDTH))
    area = Area(row, FIRST_VALUE_COLUMN, 1, quarters)
    return view(book, sheet, area, cell, style.but(align="right"), block * quarters)


def add_total(book: Book, sheet: Sheet, area: Area, cell: Cell, skip: int = 0, style: Style = BODY) -> None:
    """The sum of a line, beside it; empty unless every quarter has a figure."""
    total, cells = book.evaluation[cell][skip : skip + area.columns].sum(), area.address()
    unit, column = column_of(cell).unit, area.column + area.columns
    sheet.put(
        area.row,
        column,
        total,
        style.of(unit).but(bold=True),
        lambda: f'IF(COUNT({cells})={area.columns},SUM({cells}),"")',
    )
    sheet.widen(column, width_for(array([total]), unit))


def table(book: Book, sheet: Sheet, row: int, cells: Sequence[Cell], rows: int, style: Style = BODY) -> int:
    """Some columns side by side under a header, the first in bold. Returns the row below."""
    for place, cell in enumerate(cells, start=1):
        view(book, sheet, Area(row + 1, place, rows), cell, style.but(bold=place == 1))
    right = [place for place, cell in enumerate(cells) if not column_of(cell).unit.is_text]
    return header(sheet, row, [header_text(column_of(cell)) for cell in cells], right=right) + rows
