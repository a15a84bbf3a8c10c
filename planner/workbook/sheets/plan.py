"""A plan's results, with quarters across the columns."""

from planner.formula import Cell, Kind, column_of
from planner.rules.inputs.assumptions import Assumptions
from planner.rules.inputs.services import FIXED, PlanGpu, Service, Team
from planner.rules.inputs.timeline import Period
from planner.rules.plan.chargeback import Charge, Chargeback
from planner.rules.plan.demand import Load
from planner.rules.plan.fleet import Fleet
from planner.rules.plan.money import Cost, FiscalYear
from planner.rules.plan.needs import Need
from planner.rules.plan.waits import Peak
from planner.rules.reports.plan_summary import Totals, Trouble
from planner.workbook.layout import blocks, views
from planner.workbook.layout.blocks import FIRST_VALUE_COLUMN
from planner.workbook.layout.book import Book
from planner.workbook.xlsx.pages import FIRST_ROW
from planner.workbook.xlsx.sheet import Area, Sheet
from planner.workbook.xlsx.styles import BAND, BODY, NOTE, TOTAL

MOST_UPRIGHT_QUARTERS = 8
SIZING_LINES = (
    *(Load.measure, Load.average_load, Load.peak_load, Load.gpu),
    *(Need.serving, Need.layout, Need.prefill_layout, Need.capacity, Need.replica_gpus, Need.limit, Need.share),
    *(Need.peak_gpus, Need.region_gpus, Need.failover_gpus, Need.headroom_gpus, Need.spare_gpus, Need.saved_gpus),
    *(Need.gpus, Need.prefill_gpus, Need.decode_gpus, Need.together_gpus, Need.gpus_low, Need.gpus_high),
    *(Need.replicas, Need.utilisation, Need.surviving_share),
    *(Peak.ttft_seconds, Peak.ttft_percentile, Peak.cached_seconds, Peak.prefix_hit_rate, Need.evidence),
)
FIXED_LINES = (Load.gpu, Need.peak_gpus, Need.saved_gpus, Need.gpus)
FLEET_LINES = (
    Fleet.needed,
    Fleet.held,
    Fleet.arrived,
    Fleet.committed,
    Fleet.on_demand,
    Fleet.idle,
    Fleet.power_kw,
    Fleet.expense_usd,
)
COST_LINES = {
    "Cash": (
        "on_demand_usd rent_usd running_usd tokens_usd operating_usd! purchases_usd prepayments_usd "
        "cash! cash_low cash_high discounted_cash"
    ),
    "Budget": "budget budget_gap!",
    "Expense: what is paid as it is used, plus": (
        "depreciation_usd amortisation_usd expense! capitalised_usd saving_usd"
    ),
    "Reporting currency": "local_cash local_expense",
    "Plan against actual": "paid_gpus actual_gpus actual_usd variance! volume_variance price_variance",
}
RECONCILIATION = (
    Totals.opening_usd,
    Totals.cash,
    Totals.expense,
    Totals.closing_usd,
    Totals.later_usd,
    Totals.net_cost_usd,
)


def _timeline_sheet(book: Book, name: str, about: str, with_total: bool = False) -> tuple[Sheet, int, int]:
    """The sheet, its first free row and its number of columns."""
    sheet = book.sheet(name, about)
    row = views.timeline(book, sheet, FIRST_ROW, with_total=with_total)
    sheet.freeze(row, FIRST_VALUE_COLUMN)
    return sheet, row, FIRST_VALUE_COLUMN - 1 + book.evaluation.rows(Period) + with_total


def _block(book: Book, sheet: Sheet, row: int, cells: tuple[Cell, ...], block: int, totals: tuple[Cell, ...]) -> int:
    for cell in cells:
        views.line(
            book,
            sheet,
            row := row + 1,
            cell,
            block,
            TOTAL if any(cell.name == total.name for total in totals) else BODY,
        )
    return row + 1


def sizing_sheet(book: Book) -> None:
    sheet, row, width = _timeline_sheet(
        book, "Sizing", "From each service's peak load to its GPUs. A replica is one running copy of a model."
    )
    if book.evaluation.rows(Period) <= MOST_UPRIGHT_QUARTERS:
        sheet.worksheet.page_setup.orientation = "portrait"
    for block, (name, basis) in enumerate(
        zip(book.evaluation[Service.name], book.evaluation[Service.basis], strict=True)
    ):
        blocks.band(sheet, row, name, width)
        book.show(
            sheet, Area(row, 2, 1, width - 1), Trouble(block + 1).reason, BAND.but(colour="bad", bold=False, wrap=True)
        )
        row = _block(book, sheet, row, FIXED_LINES if basis == FIXED else SIZING_LINES, block, (Need.gpus,))


def fleet_sheet(book: Book) -> None:
    sheet, row, width = _timeline_sheet(
        book, "Fleet", "What is needed against what is committed. The shortfall is rented on demand."
    )
    for block, name in enumerate(book.evaluation[PlanGpu.name]):
        blocks.band(sheet, row, name, width)
        row = _block(book, sheet, row, FLEET_LINES, block, (Fleet.needed, Fleet.committed))
    blocks.band(sheet, row, "All GPUs", width)
    _block(book, sheet, row, tuple(Cost()[cell] for cell in FLEET_LINES[:-1]), 0, (Fleet.needed, Fleet.committed))


def costs_sheet(book: Book) -> None:
    about = (
        "Cash is what leaves the bank. Expense is what the profit and loss account shows. "
        "Low and high add up to the ends of the total's 80% range."
    )
    sheet, row, width = _timeline_sheet(book, "Costs", about, with_total=True)
    shown = " ".join(COST_LINES.values()).replace("!", "").split()
    row = blocks.across(book, sheet, Cost, row, COST_LINES)
    for title, names in COST_LINES.items():
        blocks.band(sheet, book.places[Cost, names.split()[0]].area.row - 1, title, width)
        for name in names.split():
            cell, style = Cost().cell(name.rstrip("!")), TOTAL if name.endswith("!") else BODY
            if column_of(cell).unit.kind is not Kind.COUNT:
                views.add_total(book, sheet, book.places[Cost, cell.name].area, cell, style=style)
    for name in ("local_cash", "local_expense"):
        book.show(sheet, Area(book.places[Cost, name].area.row, 2), Assumptions.currency, NOTE)
    sheet.worksheet.page_setup.orientation = "portrait"
    gap = book.places[Cost, "budget_gap"].area
    book.highlight(sheet, Area(gap.row, gap.column, 1, gap.columns + 1), f"{gap.first}<0", colour="bad")

    row = blocks.heading(sheet, row, "By fiscal year", width)
    row = blocks.across(book, sheet, FiscalYear, row, {"": "name! quarters cash expense budget"})
    row = blocks.heading(sheet, row, "Reconciliation: the start, plus cash, less expense, is the end", width)
    for cell in RECONCILIATION:
        blocks.label(sheet, row, column_of(cell))
        book.show(sheet, Area(row, FIRST_VALUE_COLUMN), cell, BODY.of(column_of(cell).unit))
        row += 1
    sheet.widen(FIRST_VALUE_COLUMN, sheet.widths[width])
    end = blocks.across(
        book, sheet, Cost, row + 1, {"Workings": " ".join(name for name in Cost.columns if name not in shown)}
    )
    end = blocks.across(book, sheet, FiscalYear, end - 1, {"": "number year"})
    sheet.hidden_rows |= set(range(row + 1, end - 1))


def chargeback_sheet(book: Book) -> None:
    about = (
        "Each GPU type's expense, idle GPUs included, is charged by share of need. "
        "One that nobody needs is Unallocated."
    )
    sheet, row, width = _timeline_sheet(book, "Chargeback", about, with_total=True)
    quarters = book.evaluation.rows(Period)
    for title, names, cell in (
        ("By team", Team.name, Chargeback.expense),
        ("By service", Service.name, Charge.expense),
    ):
        blocks.band(sheet, row, title, width)
        for block, name in enumerate(book.evaluation[names]):
            views.add_total(
                book, sheet, views.line(book, sheet, row := row + 1, cell, block, name=name), cell, block * quarters
            )
        if cell.table is Chargeback:
            area = views.line(book, sheet, row := row + 1, Cost.expense, style=TOTAL, name="All teams")
            views.add_total(book, sheet, area, Cost.expense, style=TOTAL)
        row += 1
