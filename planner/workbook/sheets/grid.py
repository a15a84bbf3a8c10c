"""A grid's results: its Summary, the heat maps and the full table."""

from openpyxl.formatting.rule import ColorScaleRule

from planner.engine.grid import Grid
from planner.formula import Cell, Formula, column_of, join
from planner.rules.grid.rows import GridRow, shown_axis
from planner.rules.inputs.asks import SELECTED_AXES, Axes, Selection
from planner.rules.reports.grid_summary import Best, GridTotals, Pair, Shown
from planner.workbook.layout import blocks, views
from planner.workbook.layout.book import Book
from planner.workbook.sheets.headline import headline
from planner.workbook.xlsx.charts import Source, bar_chart
from planner.workbook.xlsx.pages import FIRST_ROW
from planner.workbook.xlsx.sheet import Area, Sheet
from planner.workbook.xlsx.styles import BODY, HEADER, MUTED, PLAIN

BEST_COLUMNS = (
    Best.model,
    Best.way,
    Best.cost_per_month,
    Best.range_words,
    Best.cost_per_user,
    Best.cost_per_m_output_tokens,
    Best.evidence,
)
BEST_WIDTHS = (22, 24, 13, 24, 12, 14, 14)
GRID_COLUMNS = (
    "fewest_gpus cost_per_month cost_per_month_low cost_per_month_high cost_per_user cost_per_m_output_tokens "
    "layout_name replicas serving prefill_layout prefill_gpus together_gpus limit "
    "user_tokens_per_s ttft_ms weights_gib kv_gib evidence note"
)
READ_BY_OTHERS = "speed_margin_ms"
HOW_SURE = (
    "Memory is worked out from each model's published dimensions. Speed is an estimate, "
    "fitted to published benchmarks: "
    "the likely range covers eight real runs in ten, and is wider where the evidence is weaker. Prices are list prices "
    "unless you have typed your own. Run a load test before you sign a large order."
)


def grid_summary_sheet(book: Book, name: str) -> Sheet:
    about = "The cheapest way to serve each model. To change the load, use the Compare sheet."
    sheet = book.sheet(name, about, landscape=False, title=book.title)
    width, models = len(BEST_COLUMNS), book.evaluation.rows(Best)
    sheet.widen(1, *BEST_WIDTHS)
    headline(book, sheet, Area(FIRST_ROW, 1, 1, width), GridTotals.headline)
    right = [place for place, cell in enumerate(BEST_COLUMNS) if not column_of(cell).unit.is_text]
    row = blocks.header(sheet, FIRST_ROW + 2, [column_of(cell).label for cell in BEST_COLUMNS], right=right)
    areas = [
        views.view(book, sheet, Area(row, place, models), cell, BODY.but(bold=place in (1, 3), wrap=place == 1))
        for place, cell in enumerate(BEST_COLUMNS, start=1)
    ]
    chart = Area(row + models + 1, 1, 8 + models + models // 2, width)
    costs = [Source(sheet, areas[2], "Cost a month")]
    bar_chart(
        sheet,
        chart,
        book.theme,
        "Cost a month, on the cheapest GPU for each model",
        Source(sheet, areas[0]),
        costs,
        "USD a month",
        "$#,##0",
        sideways=True,
    )

    row = blocks.heading(sheet, chart.row + chart.rows, "Model by model", width)
    for number in range(1, models + 1):
        book.show(sheet, Area(row, 1, 1, width), Best(number).sentence, BODY.but(wrap=True, indent=1), lines=2)
        row += 1
    row = blocks.heading(sheet, row + 1, "How sure is this?", width)
    sheet.box(Area(row, 1, 1, width), HOW_SURE, MUTED.but(wrap=True, indent=1))
    return sheet


def _heat_map(book: Book, sheet: Sheet, row: int, cell: Cell, title: str, instead: Cell | None, coloured: bool) -> int:
    models = book.evaluation.rows(Best)
    gpus = book.evaluation.rows(Pair) // models
    row = blocks.heading(sheet, row, title, max(gpus + 1, 3))
    blocks.header(sheet, row, ["Model"])
    views.view(book, sheet, Area(row, 2, 1, gpus), Axes.gpu, HEADER.but(align="right"))
    views.view(book, sheet, Area(row + 1, 1, models), Axes.model, BODY.but(bold=True))
    for model in range(models):
        views.view(book, sheet, Area(row + 1 + model, 2, 1, gpus), cell, BODY.but(align="right"), model * gpus, instead)
        if coloured:  # each model against itself, so that a large model does not wash out the small ones
            colours = {
                "start_color": book.theme["cheap"],
                "mid_color": book.theme["white"],
                "end_color": book.theme["dear"],
            }
            scale = ColorScaleRule(start_type="min", mid_type="percentile", mid_value=50, end_type="max", **colours)
            sheet.worksheet.conditional_formatting.add(Area(row + 1 + model, 2, 1, gpus).address(), scale)
    area = Area(row + 1, 2, models, gpus)
    book.highlight(sheet, area, f'LEFT({area.first},1)="✗"', colour="muted")
    return row + models + 2


def compare_sheet(book: Book) -> None:
    sheet = book.sheet(
        "Compare", "Every model on every GPU. Pick the load from the drop-downs. In each row, green is cheapest."
    )
    shown, row = Grid(book.result.scenario).shown_axes, FIRST_ROW
    sheet.widen(1, 30, *[20] * max(book.evaluation.rows(Pair) // book.evaluation.rows(Best), 2))
    for axis in (axis for axis in SELECTED_AXES if axis in shown):
        column = Selection.columns[axis]
        sheet.put(row, 1, column.label, BODY.but(bold=True, indent=1))
        blocks.draw_column(book, sheet, Selection, axis, Area(row, 2), BODY.but(align="right"))
        sheet.put(row, 3, column.unit.symbol, MUTED.but(indent=1))
        row += 1
    showing: Formula = join("Showing ", Shown.words, ".")
    book.show(sheet, Area(row, 1), showing, PLAIN.but(italic=True, indent=1))
    row = _heat_map(book, sheet, row + 2, Pair.cost_per_month, "Cost a month", Pair.limit, coloured=True)
    row = _heat_map(book, sheet, row, Pair.gpus, "GPUs needed", None, coloured=False)
    row = _heat_map(
        book, sheet, row, Pair.cost_per_m_output_tokens, "Cost of a million answer tokens", None, coloured=True
    )
    _heat_map(book, sheet, row, Pair.limit, "What limits each replica", None, coloured=False)


def grid_sheet(book: Book) -> None:
    about = (
        "Every combination, on the layout that needs the fewest GPUs. Filter and sort freely. "
        "Low and high are the ends of the 80% range."
    )
    sheet = book.sheet("Grid", about)
    axes = " ".join(map(shown_axis, Grid(book.result.scenario).shown_axes))
    blocks.listing(book, sheet, GridRow, FIRST_ROW, f"{axes} {GRID_COLUMNS}", READ_BY_OTHERS, keys=4)
    first, gpus = book.places[GridRow, "model"].area, book.places[GridRow, "fewest_gpus"].area
    shown = Area(first.row, first.column, first.rows, len(f"{axes} {GRID_COLUMNS}".split()))
    book.highlight(sheet, shown, f'${gpus.first}=""', colour="muted")
