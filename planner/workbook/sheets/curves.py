"""Cost against speed: a chart with a line for each GPU, and its figures."""

from planner.formula import Cell, column_of
from planner.rules.grid.calculation import Calculation
from planner.rules.grid.curves import MOST_CURVES, SPEED_SHARES, Curve, Point
from planner.workbook.checks.master import CALCULATOR_FAULT
from planner.workbook.layout import blocks, views
from planner.workbook.layout.book import Book
from planner.workbook.sheets.headline import headline
from planner.workbook.xlsx.charts import Line, Source, scatter_chart
from planner.workbook.xlsx.pages import FIRST_ROW
from planner.workbook.xlsx.sheet import Area, Sheet
from planner.workbook.xlsx.styles import BODY, HEADER, MUTED

SPEEDS = len(SPEED_SHARES)
WIDTH = SPEEDS + 1
CHART_ROWS = 22
HOW_TO_READ = (
    "A GPU that serves fewer users at once answers each of them faster, so speed costs money. Lower is better. "
    "These are the costs of a large fleet that is always full, with no spares; a real one costs more. "
    f"An empty cell is a speed that the GPU cannot reach. At most {MOST_CURVES} GPUs are shown."
)


def _by_speed(book: Book, sheet: Sheet, row: int, cell: Cell) -> int:
    """A line for each GPU, and a column for each speed. Returns the next free row."""
    gpus = book.evaluation.rows(Curve)
    row = blocks.heading(sheet, row, column_of(cell).label, WIDTH)
    blocks.header(sheet, row, ["Tokens a second for each user"])
    views.view(book, sheet, Area(row, 2, 1, SPEEDS), Point.speed, HEADER.but(align="right"))
    views.view(book, sheet, Area(row + 1, 1, gpus), Curve.name, BODY.but(bold=True))
    for gpu in range(gpus):
        views.view(book, sheet, Area(row + 1 + gpu, 2, 1, SPEEDS), cell, BODY.but(align="right"), gpu * SPEEDS)
    return row + gpus + 2


def _lines(book: Book) -> list[Line]:
    def source(cell: Cell, start: int, length: int) -> Source:
        place = book.places[cell.table, cell.name]
        return Source(place.sheet, place.area.part(start, length))

    return [
        Line(
            source(Curve.name, gpu, 1),
            *(source(cell, gpu * SPEEDS, SPEEDS) for cell in (Point.drawn_speed, Point.drawn_usd)),
        )
        for gpu in range(book.evaluation.rows(Curve))
    ]


def curves_sheet(book: Book) -> None:
    about = "What faster answers cost on each GPU. Pick the model and its requests on the Calculator sheet."
    sheet = book.sheet("Cost and speed", about, landscape=False)
    sheet.widen(1, 30, *[16] * SPEEDS)
    headline(book, sheet, Area(FIRST_ROW, 1, 1, WIDTH), Calculation(1).request_words, CALCULATOR_FAULT)
    chart = Area(FIRST_ROW + 2, 1, CHART_ROWS, WIDTH)
    titles = "Cost against speed", "Tokens a second for each user", "USD for a million answer tokens (log scale)"
    sheet.charts.append(lambda: scatter_chart(chart, book.theme, *titles, _lines(book)))
    row = chart.row + chart.rows
    sheet.box(Area(row, 1, 1, WIDTH), HOW_TO_READ, MUTED.but(wrap=True, indent=1))
    row = _by_speed(book, sheet, row + 2, Point.cost_usd)
    _by_speed(book, sheet, row, Point.way)
    sheet.worksheet.page_setup.fitToHeight = 1
