"""The Calculator: any model on any GPU, for a load that is typed in."""

from planner.formula import column_of
from planner.rules.grid.calculation import Calculation
from planner.rules.inputs.asks import Calculator
from planner.rules.serving.utilisation import STEP_FIGURES
from planner.workbook.checks.master import CALCULATOR_FAULT
from planner.workbook.layout import blocks
from planner.workbook.layout.book import Book
from planner.workbook.sheets.headline import headline
from planner.workbook.sheets.inputs import WAY_OF_SERVING
from planner.workbook.xlsx.pages import FIRST_ROW, INPUTS
from planner.workbook.xlsx.sheet import Area
from planner.workbook.xlsx.styles import BODY, NOTE

ASKED = {
    "Your choice": "model gpu context users tokens_per_second",
    "More choices": "output_tokens ttft_seconds weights kv_cache engine prefix_hit_rate term headroom spare_replicas",
    "How it is served": WAY_OF_SERVING,
}
ANSWERED = {
    "Cost": "fewest_gpus cost_per_month cost_per_month_low cost_per_month_high cost_per_user cost_per_m_output_tokens",
    "Layout": "serving layout_name replicas most_users limit prefill_layout prefill_gpus decode_gpus together_gpus",
    "Speed": "user_tokens_per_s ttft_ms output_tokens_per_s output_tokens_per_s_low output_tokens_per_s_high evidence",
    "Memory in all": "weights_gib kv_gib",
    "Memory on each GPU": "gpu_weights_gib gpu_overhead_gib gpu_cache_gib gpu_free_gib",
    "Where the time for a token goes": " ".join(("tpot_ms", *STEP_FIGURES)),
}


def calculator_sheet(book: Book) -> None:
    sheet = book.sheet(
        "Calculator",
        "Pick any model and GPU, and type a load. Only the Cost and speed chart follows it.",
        INPUTS,
        landscape=False,
    )
    sheet.widen(1, 34, 10, 26, 66)
    headline(book, sheet, Area(FIRST_ROW, 1, 1, 4), Calculation(1).sentence, CALCULATOR_FAULT)
    sheet.freeze(FIRST_ROW + 1)
    row = blocks.across(book, sheet, Calculator, FIRST_ROW + 2, ASKED, explain=True)
    for title, names in ANSWERED.items():
        blocks.band(sheet, row, title, 4)
        for cell in map(Calculation(1).cell, names.split()):
            column = column_of(cell)
            blocks.label(sheet, row := row + 1, column)
            book.show(sheet, Area(row, 3), cell, BODY.of(column.unit, "right").but(bold=True))
            sheet.box(Area(row, 4), column.meaning, NOTE.but(wrap=True, indent=1))
        row += 1
    sheet.worksheet.page_setup.fitToHeight = 1
