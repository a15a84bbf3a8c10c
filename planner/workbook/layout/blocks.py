"""Drawing a table on a sheet: with its rows going down, or across, or as a list of single values."""

from collections.abc import Iterable, Sequence
from itertools import groupby

import numpy as np

from planner.formula import Array, Column, Input, Rule, Table, Unit
from planner.formula.table import formula_for, sources
from planner.scenario.validate import dotted
from planner.workbook.layout.book import Book
from planner.workbook.layout.input_paths import input_paths
from planner.workbook.xlsx.sheet import Area, Role, Sheet
from planner.workbook.xlsx.styles import BAND, BODY, HEADER, HEADING, INPUT, NOTE, TOTAL, Style

NUMBER_WIDTH = 13
KEY_WIDTH = 6
WIDEST_TEXT = 80
SMALL_POINTS = 8.5
TWO_SMALL_LINES = 25
LABEL_WIDTH, UNIT_WIDTH, WIDEST_ACROSS = 34, 14, 22
FIRST_VALUE_COLUMN = 3  # on a sheet with a label and a unit to the left

Sections = dict[str, str]  # a heading, and the columns under it; a name that ends in ! is a total


def width_for(values: Array, unit: Unit) -> float:
    """Wide enough for the values, with room for them to grow."""
    if values.dtype == object:
        return min(max(max(map(len, map(str, set(values.tolist()))), default=0) * 1.05 + 3, NUMBER_WIDTH), WIDEST_TEXT)
    largest = np.nanmax(np.abs(values.astype(float)), initial=0) / (1e9 if unit.number_format.endswith(",,,") else 1)
    decimals = unit.number_format.partition(";")[0].partition(".")[2].count("0")
    return max(len(f"{largest:,.{decimals}f}") + 3, NUMBER_WIDTH)


def header_text(column: Column) -> str:
    symbol = column.unit.symbol
    plain = symbol.lower() in column.label.lower() or column.unit.is_text or symbol in ("count", "×")
    return column.label if plain else f"{column.label}\n({symbol})"


def heading(sheet: Sheet, row: int, text: str, columns: int) -> int:
    """A heading over a block. Returns the row below it."""
    sheet.paint(Area(row, 1, 1, columns), HEADING)
    sheet.put(row, 1, text, HEADING)
    sheet.heights[row] = 24
    return row + 1


def band(sheet: Sheet, row: int, text: str, columns: int) -> None:
    sheet.paint(Area(row, 1, 1, columns), BAND)
    sheet.put(row, 1, text, BAND)


def spans(flags: Iterable[object]) -> Iterable[tuple[object, int, int]]:
    """Each run of equal flags: the flag, where it starts, and its length."""
    start = 0
    for flag, members in groupby(flags):
        yield flag, start, (length := len(list(members)))
        start += length


def draw_column(book: Book, sheet: Sheet, table: type[Table], name: str, area: Area, style: Style = BODY) -> Array:
    """Place one column of a table on a line of cells: its formula, its inputs, or its fixed values."""
    column, values, formula = table.columns[name], book.evaluation.column(table, name), formula_for((table, name))
    book.place(table, name, sheet, area)
    style = style.of(column.unit, "left" if style.align == "left" else "right")
    if not isinstance(column, Input):
        role = Role.FREE if table in book.by_position else Role.FIXED
        sheet.add(area, values, style, None if formula is None else book.spelt(formula), role)
        return values
    editable = INPUT.but(align=style.align, indent=style.indent, number_format=style.number_format, wrap=style.wrap)
    for has_path, start, length in spans(path is not None for path in input_paths(book.result, table, name)):
        part, typed = area.part(start, length), values[start : start + length]
        if has_path:
            sheet.add(part, typed, editable)
        else:
            sheet.add(part, typed, style, role=Role.UNUSED)
    return values


def down(
    book: Book,
    sheet: Sheet,
    table: type[Table],
    row: int,
    shown: str = "",
    needed: str | None = None,
    wrap: bool = True,
) -> int:
    """A table with a header row. Columns that are not `shown` are hidden, to the right. Returns the next free row.

    With `needed`, only those columns and what they depend on are added to the shown ones.
    """
    columns = [name for name in table.columns if not book.is_always_first(table, name)]
    names = ["number", *shown.split()] if shown else columns
    roots = None if needed is None else {*names, *needed.split()}
    kept = roots and roots | {name for root in roots for owner, name in sources((table, root)) if owner is table}
    folded = [name for name in columns if name not in names and (not kept or name in kept)]
    rows = book.evaluation.rows(table)
    for place, name in enumerate(names + folded, start=1):
        column, values = table.columns[name], book.evaluation.column(table, name)
        width = KEY_WIDTH + (rows > 9999) if name == "number" else width_for(values, column.unit)
        prose = wrap and name in names and (width >= WIDEST_TEXT or name == "note")
        style = NOTE if name == "number" else BODY
        if prose:
            style = NOTE.but(wrap=True, points=SMALL_POINTS)
        draw_column(book, sheet, table, name, area := Area(row + 1, place, rows), style)
        if prose:
            sheet.widen(place, WIDEST_TEXT)
            if isinstance(column, Rule):  # its text may grow after an edit
                sheet.heights |= dict.fromkeys(range(row + 1, row + 1 + rows), TWO_SMALL_LINES)
            else:
                sheet.fit_each(area, values, style)
        text = header_text(column)
        sheet.widen(
            place,
            max(width, max(map(len, text.split())) + 2.5, len(column.label) / 2 + 3, len(column.unit.symbol) / 2 + 4),
        )
        sheet.put(row, place, text, HEADER.of(column.unit).but(number_format="General", vertical="bottom"))
        if name in names:
            sheet.fit(Area(row, place), text, HEADER)
    sheet.hidden_columns.update(range(len(names) + 1, len(names) + len(folded) + 1))
    return row + rows + 2


def listing(
    book: Book, sheet: Sheet, table: type[Table], row: int, shown: str, needed: str | None = None, keys: int = 1
) -> None:
    """A sheet's one table, with filters and frozen headers. Other tables find its rows by key, so it may be sorted."""
    end = down(book, sheet, table, row, shown, needed)
    sheet.filtered = Area(row, 1, end - row - 1)
    sheet.heights[row] += 13  # the filter buttons sit under the headers' text
    for run in [run for run in sheet.runs if run.area.row == row]:
        sheet.add(run.area, run.values, run.style.but(vertical="top"))
    sheet.freeze(row + 1, keys + 2)


def ledger(book: Book, sheet: Sheet, table: type[Table], row: int, shown: str) -> None:
    """A listing of inputs or fixed values. Once it is sorted, its rows are numbered afresh, as a rebuild would."""
    book.by_position.append(table)
    listing(book, sheet, table, row, shown)
    area, numbers = book.places[table, "number"].area, book.evaluation.column(table, "number")
    sheet.add(area, numbers, NOTE.but(align="right"), lambda: f"ROW()-ROW($A${row})")


def stacked(book: Book, sheet: Sheet, tables: Sequence[type[Table]], row: int) -> int:
    """Whole tables, one under the other."""
    for table in filter(book.has, tables):
        row = down(book, sheet, table, heading(sheet, row, table.title, len(table.columns)), wrap=False)
    return row


def label(sheet: Sheet, row: int, column: Column, style: Style = BODY) -> None:
    sheet.widen(1, LABEL_WIDTH, UNIT_WIDTH)
    sheet.put(row, 1, column.label, style.but(indent=1))
    sheet.put(row, 2, column.unit.symbol, style.but(colour="muted", bold=False))
    sheet.widen(1, len(column.label) + 3, len(column.unit.symbol) + 2)


def across(book: Book, sheet: Sheet, table: type[Table], row: int, sections: Sections, explain: bool = False) -> int:
    """A table with one line for each of its columns. Returns the next free row."""
    count = book.evaluation.rows(table)
    last = FIRST_VALUE_COLUMN + count
    for title, names in sections.items():
        if title:
            band(sheet, row, title, last - (not explain))
            row += 1
        for name in names.split():
            style = (TOTAL if name.endswith("!") else BODY).but(align="right")
            column = table.columns[name := name.rstrip("!")]
            label(sheet, row, column, style.but(align="left"))
            width = width_for(values := book.evaluation.column(table, name), column.unit)
            style = style.but(wrap=width > WIDEST_ACROSS)
            draw_column(book, sheet, table, name, Area(row, FIRST_VALUE_COLUMN, 1, count), style)
            sheet.widen(FIRST_VALUE_COLUMN, *[min(width, WIDEST_ACROSS) if column.unit.is_text else width] * count)
            if column.unit.is_text:
                sheet.fit(Area(row, FIRST_VALUE_COLUMN), max(values, key=len), style)
            if explain:
                sheet.put(row, last, column.meaning, NOTE.but(indent=1))
                sheet.widen(last, len(column.meaning) * 0.9 + 2)
            row += 1
    return row + 1


def header(sheet: Sheet, row: int, texts: Sequence[str], first: int = 1, right: Iterable[int] = ()) -> int:
    """A header row. `right` gives the places, from 0, of those that stand over numbers."""
    for place, text in enumerate(texts):
        style = HEADER.but(align="right") if place in right else HEADER.but(indent=1)
        sheet.put(row, first + place, text, style)
        sheet.widen(first + place, max(map(len, text.split()), default=0) + 3)
        sheet.fit(Area(row, first + place), text, HEADER)
    return row + 1


def with_keys(book: Book, sheet: Sheet, table: type[Table], column: int) -> None:
    """Show beside each of a table's lines of input its key in the scenario."""
    for name in table.inputs():
        if (place := book.places.get((table, name))) and (path := input_paths(book.result, table, name)[0]):
            key = dotted([step for step in path if not isinstance(step, int)])
            sheet.put(place.area.row, column, key, NOTE.but(indent=1))
            sheet.widen(column, len(key) + 2)
