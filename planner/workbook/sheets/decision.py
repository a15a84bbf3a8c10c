"""Decision: what if the forecast is wrong, other ways to order, what is committed by year, and what could be saved."""

from collections.abc import Sequence

from planner.formula import Cell, Table, column_of
from planner.rules.inputs.assumptions import DEMAND_CASES
from planner.rules.reports.advice import Alternative, Saving, WhatIfOutcome
from planner.rules.reports.dues import DueYear
from planner.rules.reports.futures import Future
from planner.workbook.layout import blocks, views
from planner.workbook.layout.book import Book
from planner.workbook.sheets.choices import show_if_stale
from planner.workbook.xlsx.pages import FIRST_ROW
from planner.workbook.xlsx.sheet import Area, Sheet
from planner.workbook.xlsx.styles import BODY, MUTED, NOTE, PLAIN

WIDTHS = (30, 17, 17, 17, 17, 17, 30)
WRONG = "What if we sign and are wrong?"
HELD = "Signed and first-quarter orders are held. Later ones grow or shrink with the need."
NET_COST = "Cost is discounted cash, plus the later rent that will be of no use, less the book value that will be."
DUE_COLUMNS = (DueYear.name, DueYear.signed_usd, DueYear.to_sign_usd, DueYear.planned_usd, DueYear.usd)
NO_SAVINGS = "No change that was tried saves much."
MOST_SAVINGS_SHOWN = 10


def outcome_lines(book: Book, sheet: Sheet, row: int, column: int, figures: Sequence[Cell]) -> int:
    """Low, base and high side by side, in three columns from the one given. Returns the next free row."""
    blocks.header(sheet, row, ["Demand", *[""] * (column - 2)])
    blocks.header(sheet, row, [name.capitalize() for name in DEMAND_CASES], column, right=range(len(DEMAND_CASES)))
    for row, figure in enumerate(figures, start=row + 1):  # noqa: B020
        sheet.box(Area(row, 1, 1, column - 1), column_of(figure).label, BODY.but(indent=1))
        for place in range(len(DEMAND_CASES)):
            future = Future.of(place + 1)
            cell = future.cell(figure.name) if figure.table is Future else future.case.cell(figure.name)
            book.show(sheet, Area(row, column + place), cell, BODY.of(column_of(figure).unit))
    return row + 1


def _section(sheet: Sheet, row: int, title: str, about: str, book: Book | None = None) -> int:
    """With a book, the section is fixed at build time, and says when it is out of date."""
    row = blocks.heading(sheet, row, title + (" (fixed at build time)" if book else ""), len(WIDTHS))
    if book:
        show_if_stale(book, sheet, row - 1, len(WIDTHS) - 1)
    sheet.put(row, 1, about, MUTED.but(indent=1))
    return row + 1


def _fixed(book: Book, sheet: Sheet, row: int, table: type[Table]) -> int:
    columns = [table().cell(name) for name in table.columns if name != "number"]
    texts = [column_of(cell).label for cell in columns]
    row = blocks.header(
        sheet, row, texts, right=[n for n, cell in enumerate(columns) if not column_of(cell).unit.is_text]
    )
    for place, cell in enumerate(columns, start=1):
        area = Area(row, place, book.evaluation.rows(table))
        blocks.draw_column(book, sheet, table, cell.name, area, BODY.but(bold=place == 1, wrap=True))
        if column_of(cell).unit.is_text:
            sheet.fit_each(area, book.evaluation[cell], BODY)
    return row + book.evaluation.rows(table) + 1


def _savings(book: Book, sheet: Sheet, row: int) -> None:
    if not book.has(Saving):
        sheet.put(row, 1, NO_SAVINGS, BODY.but(indent=1))
        return
    blocks.header(sheet, row, ["Service", "Saves", "Worked out by", "Change", "", "", ""], right=[1])
    for number in range(1, min(book.evaluation.rows(Saving), MOST_SAVINGS_SHOWN) + 1):
        saving, value, row = Saving(number), book.evaluation.item, row + 1
        sheet.box(Area(row, 1), value(saving.service), BODY.but(bold=True, indent=1, wrap=True))
        sheet.put(row, 2, value(saving.saving_usd), BODY.of(Saving.columns["saving_usd"].unit))
        sheet.put(row, 3, value(saving.basis), NOTE.but(indent=1))
        words = f"{value(saving.what)}. {value(saving.catch)}\n{value(saving.change)}"
        sheet.box(Area(row, 4, 1, len(WIDTHS) - 3), words, BODY.but(wrap=True, indent=1), lines=3)


def decision_sheet(book: Book) -> None:
    about = "What to weigh before signing: a wrong forecast, other ways to order, what is committed, and savings."
    sheet = book.sheet("Decision", about, landscape=False)
    sheet.widen(1, *WIDTHS)
    figures = (Future().case.odds, Future.cash, Future.expense, Future.idle_usd, Future.left_to_pay_usd)
    row = outcome_lines(book, sheet, _section(sheet, FIRST_ROW, WRONG, HELD), 2, figures) + 1
    if book.has(WhatIfOutcome):
        row = _fixed(book, sheet, _section(sheet, row, WhatIfOutcome.title, HELD, book), WhatIfOutcome)
    row = _fixed(book, sheet, _section(sheet, row, Alternative.title, NET_COST, book), Alternative)
    row = _section(sheet, row, DueYear.title, "Rent and purchases under holdings and orders, to the last payment.")
    row = views.table(book, sheet, row, DUE_COLUMNS, book.evaluation.rows(DueYear), PLAIN)
    about = "Of the plan's expense, one change at a time. The owner applies a setting, and builds the plan again."
    _savings(book, sheet, _section(sheet, row, "Where money could be saved", about, book))
