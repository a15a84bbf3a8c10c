"""The workbook that compares the cases of a batch."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from planner.engine.result import Result
from planner.engine.tables import columns_of
from planner.formula import Evaluation
from planner.rules.reports.comparison import Comparison
from planner.workbook.layout import blocks, views
from planner.workbook.layout.book import Book
from planner.workbook.save import save
from planner.workbook.xlsx.charts import SHORT_DOLLARS, Source, bar_chart
from planner.workbook.xlsx.package import mark_as_batch
from planner.workbook.xlsx.pages import FIRST_ROW
from planner.workbook.xlsx.sheet import Area
from planner.workbook.xlsx.styles import HEADLINE

MOST_CASES_CHARTED = 25
TABLE_ROW = FIRST_ROW + 2
COLUMN_GROUPS = {  # each is shown if some case has the figure
    "cash": "orders cash cash_change left_to_pay left_change expense expense_change peak_gpus gpus_change",
    "cash_held": "cash_held left_to_pay_held cash_proposed left_to_pay_proposed expense_held expense_proposed",
    "grid_rows_served": "grid_cost_per_month grid_change grid_rows_served",
}


def write_comparison(base: Result, cases: Sequence[Mapping[str, object]], conclusion: str, path: Path) -> None:
    """The path is in a batch's scratch folder, where nothing is in its way."""

    def any_has(name: str) -> bool:
        return any(name in case for case in cases)

    book = Book(base, Evaluation({Comparison: columns_of(Comparison, cases)}))
    charted = min(len(cases), MOST_CASES_CHARTED)
    about = "Fixed at build time. Held: with the base plan's orders. Proposed: with orders chosen for that case."
    some = f" The first {charted} cases." if charted < len(cases) else ""
    summary = book.sheet("Summary", about + some, title=book.title)
    shown = [columns for name, columns in COLUMN_GROUPS.items() if any_has(name)]
    all_columns = ["case", *shown, "changes"]
    if any_has("error"):
        all_columns.append("error")
    blocks.listing(book, book.sheet("Cases", about), Comparison, FIRST_ROW, " ".join(all_columns), needed="")

    names = ["case", *shown[0].split()] if shown else ["case"]
    if any_has("cash_held"):
        names += ["cash_held", "cash_proposed"]
    names = [name for name in names if name not in ("expense_change", "gpus_change")]  # Cases has them
    summary.widen(1, 30, *[16] * max(len(names) - 1, 5))
    summary.box(Area(FIRST_ROW, 1, 1, max(len(names), 6)), conclusion, HEADLINE, lines=3)
    row = views.table(book, summary, TABLE_ROW, [Comparison().cell(name) for name in names], charted)
    if shown:
        name = "cash" if any_has("cash") else "grid_cost_per_month"
        label, area = Comparison.columns[name].label, Area(row + 1, 1, 8 + charted, max(len(names), 6))
        bars = [Source(summary, Area(TABLE_ROW + 1, names.index(name) + 1, charted), label)]
        bar_chart(
            summary,
            area,
            book.theme,
            f"{label}, by case",
            Source(summary, Area(TABLE_ROW + 1, 1, charted)),
            bars,
            "USD",
            SHORT_DOLLARS,
            sideways=True,
        )
    summary.worksheet.page_setup.fitToHeight = 1
    save(book, path)
    mark_as_batch(path)
