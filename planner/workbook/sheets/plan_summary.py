"""A plan's Summary, on one page, and the table by quarter that its charts are drawn from."""

from planner.analysis.savings import FIRST_SAVINGS
from planner.formula import column_of, fixed, greatest, join, when
from planner.rules.inputs.timeline import Period
from planner.rules.plan.commitments import Order
from planner.rules.plan.fleet import Fleet
from planner.rules.plan.money import Cost
from planner.rules.reports.advice import Saving
from planner.rules.reports.futures import Future
from planner.rules.reports.plan_summary import OrderLine, Totals
from planner.workbook.layout import blocks, views
from planner.workbook.layout.book import Book
from planner.workbook.sheets.choices import show_if_stale
from planner.workbook.sheets.decision import HELD, NO_SAVINGS, WRONG, outcome_lines
from planner.workbook.sheets.headline import headline
from planner.workbook.xlsx.charts import SHORT_DOLLARS, Source, bar_chart
from planner.workbook.xlsx.pages import FIRST_ROW, ROW_POINTS
from planner.workbook.xlsx.sheet import Area, Sheet
from planner.workbook.xlsx.styles import BODY, HEADING, MUTED, PLAIN, Style

HALF, COLUMN_WIDTH, GAP_WIDTH = 6, 14, 2
WIDTHS = (*[COLUMN_WIDTH] * HALF, GAP_WIDTH, *[COLUMN_WIDTH] * HALF)
RIGHT = HALF + 2  # the first column of that half
TILES = (
    *(
        (Totals.to_sign_usd, "To sign now"),
        (Totals.cash, "Cash in the plan"),
        (Totals.later_usd, "Left to pay afterwards"),
    ),
    *(
        (Totals.expense, "Expense"),
        (Totals.peak_gpus, "GPUs at the peak"),
        (Totals.budget_gap, "Under (+) or over (−) budget"),
    ),
)
ORDER_COLUMNS = {1: OrderLine.status, 2: OrderLine.ordered, 3: OrderLine.what, 6: OrderLine.value_usd}
RISKS = (  # with the rows that each takes
    *((Totals.budget_words, 2), (Totals.largest_words, 2), (Totals.speed_words, 3)),
    *((Totals.supply_words, 2), (Totals.lock_in_words, 2), (Totals.hosting_words, 3)),
)
OUTCOMES = (Future().case.odds, Future.cash, Future.idle_usd, Future.left_to_pay_usd)
SAVING_ROWS = 2
CHART_ROWS = 12
TILE = Style(points=18, bold=True, colour="accent", indent=1)
BY_QUARTER = "By quarter"
QUARTER_COLUMNS = (
    *(Cost.quarter, Cost()[Fleet.needed], Cost()[Fleet.committed], Cost()[Fleet.on_demand], Cost()[Fleet.idle]),
    *(Cost.cash, Cost.cash_low, Cost.cash_high, Cost.expense, Cost.budget, Cost.budget_gap),
)


def by_quarter_sheet(book: Book) -> Sheet:
    sheet = book.sheet(
        BY_QUARTER, "GPUs and money, quarter by quarter. Low and high add up to the ends of the 80% range."
    )
    sheet.widen(1, *[14] * len(QUARTER_COLUMNS))
    views.table(book, sheet, FIRST_ROW, QUARTER_COLUMNS, quarters := book.evaluation.rows(Cost))
    gap = Area(FIRST_ROW + 1, len(QUARTER_COLUMNS), quarters)
    book.highlight(sheet, gap, f"{gap.first}<0", colour="bad")
    return sheet


def plan_summary_sheet(book: Book, sheet: Sheet, quarters: Sheet) -> None:
    sheet.widen(1, *WIDTHS)
    sheet.worksheet.page_setup.fitToHeight = 1
    headline(book, sheet, Area(FIRST_ROW, 1, 1, len(WIDTHS)), Totals.headline)
    row = FIRST_ROW + 1
    for (cell, title), column in zip(TILES, (*range(1, HALF, 2), *range(RIGHT, len(WIDTHS), 2)), strict=True):
        if book.is_live or cell.name != Totals.to_sign_usd.name:
            sheet.box(Area(row, column, 1, 2), title, MUTED.but(indent=1, vertical="bottom"))
            style = TILE.but(number_format=column_of(cell).unit.number_format)
            tile = book.show(sheet, Area(row + 1, column, 1, 2), cell, style)
            book.highlight(sheet, tile, f"{tile.first}<0", colour="bad")
    sheet.heights[row] = 22
    row = max(_orders(book, sheet, row + 2), _risks(book, sheet, row + 2))
    end = outcome_lines(book, sheet, blocks.heading(sheet, row, WRONG, HALF), HALF - 2, OUTCOMES)
    sheet.put(end, 1, HELD, MUTED.but(indent=1))
    if book.is_live:
        _savings(book, sheet, row)
    sheet.widths |= dict(enumerate(WIDTHS, start=1))  # an order's words run on over the cells beside them
    _charts(book, sheet, quarters, end + 1)


def _right_heading(sheet: Sheet, row: int, text: str) -> int:
    sheet.paint(Area(row, RIGHT, 1, HALF), HEADING)
    sheet.put(row, RIGHT, text, HEADING)
    return row + 1


def _orders(book: Book, sheet: Sheet, row: int) -> int:
    lines = book.evaluation.rows(OrderLine)
    row = blocks.heading(sheet, row, "What to sign now, and what is planned", HALF)
    more = greatest(Order.rank) - lines
    words = join(Totals.saving_words, when(more > 0, join(" See Orders for ", fixed(more), " more.")))
    book.show(sheet, Area(row, 1, 1, HALF), words, MUTED.but(indent=1))
    columns = {place: cell for place, cell in ORDER_COLUMNS.items() if book.is_live or place < HALF}
    labels = [column_of(columns[place]).label if place in columns else "" for place in range(1, HALF + 1)]
    row = blocks.header(sheet, row + 1, labels, right=[HALF - 1])
    for place, cell in columns.items():
        views.view(book, sheet, Area(row, place, lines), cell, PLAIN)
    book.highlight(sheet, Area(row, 1, lines, HALF), f'$A{row}="Planned"', colour="muted")
    book.highlight(sheet, Area(row, 1, lines, HALF), f'$A{row}="Sign now"', fill="tint")
    return row + lines


def _risks(book: Book, sheet: Sheet, row: int) -> int:
    row = _right_heading(sheet, row, "Budget and risks")
    for cell, rows in RISKS:
        sheet.box(Area(row, RIGHT, rows, 1), column_of(cell).label, BODY.but(bold=True, indent=1))
        book.show(sheet, Area(row, RIGHT + 1, rows, HALF - 1), cell, BODY.but(wrap=True))
        sheet.heights |= dict.fromkeys(range(row, row + rows), ROW_POINTS)
        row += rows
    return row


def _savings(book: Book, sheet: Sheet, row: int) -> None:
    row = _right_heading(sheet, row, "Where money could be saved (as built)")
    show_if_stale(book, sheet, row - 1, RIGHT + HALF // 2)
    if not book.has(Saving):
        sheet.put(row, RIGHT, NO_SAVINGS, MUTED.but(indent=1))
    for number in range(1, min(book.evaluation.rows(Saving), FIRST_SAVINGS) + 1):
        saving, value = Saving(number), book.evaluation.item
        money = BODY.of(Saving.columns["saving_usd"].unit).but(bold=True, align="left", indent=1)
        sheet.box(Area(row, RIGHT, SAVING_ROWS, 1), value(saving.saving_usd), money)
        words = f"{value(saving.service)}: {value(saving.what)}. {value(saving.catch)}"
        sheet.box(Area(row, RIGHT + 1, SAVING_ROWS, HALF - 1), words, BODY.but(wrap=True, points=blocks.SMALL_POINTS))
        sheet.heights |= dict.fromkeys(range(row, row + SAVING_ROWS), ROW_POINTS)
        row += SAVING_ROWS


def _charts(book: Book, sheet: Sheet, quarters: Sheet, row: int) -> None:
    def source(name: str, colour: str = "accent") -> Source:
        place = [cell.name for cell in QUARTER_COLUMNS].index(name)
        return Source(
            quarters, Area(FIRST_ROW + 1, place + 1, book.evaluation.rows(Cost)), Cost.columns[name].label, colour
        )

    names = source("quarter")
    gpus = [source("committed", "primary"), source("on_demand")]
    bar_chart(
        sheet,
        Area(row, 1, CHART_ROWS, HALF),
        book.theme,
        "GPUs by quarter",
        names,
        gpus,
        "GPUs",
        "#,##0",
        (source("needed", "warn"),),
        stacked=True,
    )
    lines, budget = [source("expense")], source("budget", "warn")
    if book.is_live:  # the input cells: Excel plots a formula's empty text as 0, but leaves a gap for an empty cell
        typed = book.places[Period, "budget"]
        budget = Source(typed.sheet, typed.area, budget.name, budget.colour)
    if any(value == value for value in budget.values):
        lines.append(budget)
    right = Area(row, RIGHT, CHART_ROWS, HALF)
    bar_chart(
        sheet,
        right,
        book.theme,
        "Spend by quarter",
        names,
        [source("cash", "primary")],
        "USD",
        SHORT_DOLLARS,
        tuple(lines),
    )
    sheet.worksheet.print_area = Area(1, 1, row + CHART_ROWS - 1, len(WIDTHS)).address()
