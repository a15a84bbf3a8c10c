"""Traffic: what each service's log said, beside a chart of its load against the planned capacity."""

from functools import partial

import numpy as np
from openpyxl.chart import BarChart
from openpyxl.worksheet.pagebreak import Break

from planner.formula import BLANK, Cell, otherwise
from planner.rules.inputs.logs import LOGGED_INPUTS, Log
from planner.rules.inputs.services import Service
from planner.rules.reports.traffic import LogCapacity, LogPart
from planner.workbook.layout import blocks
from planner.workbook.layout.book import Book
from planner.workbook.xlsx.charts import Source, drawn_bars
from planner.workbook.xlsx.pages import FIRST_ROW
from planner.workbook.xlsx.sheet import Area, Sheet
from planner.workbook.xlsx.styles import BODY, MUTED

WIDTHS = (31, 11, 12, 12, 2, *[12] * 7)
CHART_COLUMN, CHART_ROWS = 6, 17
LOGS_ON_A_PAGE = 3


def _figures(book: Book, sheet: Sheet, row: int, log: Log) -> int:
    row = blocks.header(sheet, row, ["Input", "Unit", "In the log", "On Services"], right=[2, 3])
    for name in LOGGED_INPUTS:
        declared = Service.inputs()[name]
        sheet.put(row, 1, declared.label, BODY.but(indent=1))
        sheet.put(row, 2, declared.unit.symbol, BODY.but(colour="muted", indent=1))
        for column, cell in enumerate((log.cell(name), log.service.cell(name)), start=3):
            book.show(sheet, Area(row, column), otherwise(cell, BLANK), BODY.of(declared.unit))
        row += 1
    return row


def _chart(book: Book, row: int, number: int) -> BarChart:
    own = np.flatnonzero(book.evaluation[LogPart.log.position] == number)

    def source(cell: Cell, colour: str = "accent") -> Source:
        place = book.places[LogPart, cell.name]
        return Source(place.sheet, place.area.part(int(own[0]), len(own)), LogPart.columns[cell.name].label, colour)

    area = Area(row, CHART_COLUMN, CHART_ROWS, len(WIDTHS) - CHART_COLUMN + 1)
    minutes = book.evaluation.item(Log(number).part_minutes)
    title = "Load against capacity, " + ("by the minute" if minutes == 1 else f"in bars of {minutes:,.0f} minutes")
    load, capacity = [source(LogPart.peak_per_s)], (source(LogPart.capacity_per_s, "warn"),)
    return drawn_bars(area, book.theme, title, source(LogPart.start), load, "Requests a second", "General", capacity)


def traffic_sheet(book: Book) -> None:
    if not book.has(Log):
        return
    about = "What each log said, fixed at build time. The figures in use are on Services: change them there."
    sheet, row = book.sheet("Traffic", about, landscape=False), FIRST_ROW
    sheet.widen(1, *WIDTHS)
    for number in range(1, book.evaluation.rows(Log) + 1):
        log = Log(number)
        blocks.band(sheet, row, book.evaluation.item(log.service.name), len(WIDTHS))
        book.show(sheet, Area(row + 1, 1, 1, len(WIDTHS)), log.source, MUTED.but(indent=1))
        book.show(sheet, Area(row + 2, 1, 1, len(WIDTHS)), LogCapacity(number).words, BODY.but(bold=True, indent=1))
        end = _figures(book, sheet, top := row + 4, log)
        row = top + CHART_ROWS + 1
        notes = Area(end + 1, 1, row - end - 2, CHART_COLUMN - 2)
        book.show(sheet, notes, log.notes, MUTED.but(wrap=True, indent=1, vertical="top"))
        if number % LOGS_ON_A_PAGE == 0:
            sheet.worksheet.row_breaks.append(Break(row - 1))
        if book.has(LogPart) and number in book.evaluation[LogPart.log.position]:
            sheet.charts.append(partial(_chart, book, top, number))
