"""A live workbook being laid out: where each column of each table lies, and the formulas that refer to them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from openpyxl.workbook.defined_name import DefinedName

from planner.engine.result import Result
from planner.formula import Cell, Evaluation, Formula, Input, Rule, Scalars, Table, column_of
from planner.formula.excel import literal, spell
from planner.formula.table import ColumnKey
from planner.rules.inputs.asks import GRID_AXES, Counts, OnAxes, Selection, place_column
from planner.workbook.xlsx.pages import Pages
from planner.workbook.xlsx.sheet import Area, Sheet
from planner.workbook.xlsx.styles import Style, theme_with


def name_of(table: type[Table], column: str) -> str:
    """A column's defined name."""
    return f"{table.prefix}_{column}".lstrip("_")


@dataclass(frozen=True)
class Place:
    sheet: Sheet
    area: Area


class Book(Pages):
    """Every column that is placed gets a defined name, by which other tables and the reader find it."""

    def __init__(self, result: Result, evaluation: Evaluation, is_live: bool = True) -> None:
        scenario = result.scenario
        super().__init__(scenario.title, theme_with(scenario.document.get("theme", {})), date.today().isoformat())
        self.result, self.evaluation, self.is_live = result, evaluation, is_live
        self.places: dict[ColumnKey, Place] = {}
        self.by_position: list[type[Table]] = []  # tables with filters, whose rows are numbered as they now stand
        self.frames: dict[str, Area] = {}  # by sheet

    def define(self, name: str, sheet: Sheet, area: Area) -> None:
        if name in self.workbook.defined_names:
            raise ValueError(f"The name {name} is defined twice.")
        self.workbook.defined_names[name] = DefinedName(name, attr_text=sheet.reference(area))

    def place(self, table: type[Table], column: str, sheet: Sheet, area: Area) -> None:
        self.places[table, column] = Place(sheet, area)
        self.define(name_of(table, column), sheet, area)

    def input_places(self) -> list[tuple[ColumnKey, Place]]:
        return [(key, place) for key, place in self.places.items() if isinstance(key[0].columns[key[1]], Input)]

    def frame_name(self, sheet: Sheet) -> str:
        return "sheet_" + re.sub(r"\W", "_", sheet.name.lower())

    def spelt(self, formula: Formula) -> Callable[[], str]:
        return lambda: spell(formula, self)

    def show(self, sheet: Sheet, area: Area, formula: Formula, style: Style, lines: int = 1) -> Area:
        """A formula with one value, anywhere."""
        return sheet.box(area, self.evaluation.item(formula), style, self.spelt(formula), lines)

    # What follows is how the formula language finds its columns.

    def has(self, table: type[Table]) -> bool:
        return self.evaluation.has(table)

    def is_always_first(self, table: type[Table], name: str) -> bool:
        """Whether a column is the place on an axis that has one value. It takes no cells: formulas say 1."""
        is_place = issubclass(table, OnAxes) and name in map(place_column, GRID_AXES)
        return is_place and bool((self.evaluation.column(table, name) == 1).all())

    def cell(self, cell: Cell) -> str:
        if self.is_always_first(cell.table, cell.name):
            return "1"
        if cell.table is Counts or (cell.table is Selection and (Selection, cell.name) not in self.places):
            return literal(value if (value := self.evaluation.item(cell)) == value else "")
        if issubclass(cell.table, Scalars):
            return self.whole(cell)
        if cell.table in self.by_position and cell.name != "number" and not isinstance(column_of(cell), Rule):
            # A reference to the cell itself would follow it when it is cut and pasted into another row.
            return self.lookup(cell, self.places[cell.table, "number"].area.first)
        return self.places[cell.table, cell.name].area.first

    def whole(self, cell: Cell) -> str:
        if (cell.table, cell.name) not in self.places:
            raise KeyError(f"{cell.table.__name__}.{cell.name} is on no sheet.")
        return name_of(cell.table, cell.name)

    def lookup(self, cell: Cell, position: str) -> str:
        if self.is_always_first(cell.table, cell.name):
            return "1"
        name, area = self.whole(cell), self.places[cell.table, cell.name].area
        if area.rows == 1 or area.columns == 1:
            return f"INDEX({name},{position})"
        return f"INDEX({name},INT(({position}-1)/{area.columns})+1,MOD({position}-1,{area.columns})+1)"
