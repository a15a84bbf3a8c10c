"""The sheets that people type into."""

from planner.engine.plan import Plan
from planner.formula import Cell, Table, column_of
from planner.rules.inputs.asks import GRID_AXES, Axes
from planner.rules.inputs.assumptions import GRID_SECTIONS, PLAN_SECTIONS, Assumptions, CapacityAssumptions, Odds
from planner.rules.inputs.logs import Log
from planner.rules.inputs.prices import Price
from planner.rules.inputs.services import Service
from planner.rules.inputs.timeline import Period
from planner.rules.plan.commitments import Holding, Order
from planner.rules.plan.demand import Load, Stated
from planner.rules.plan.limits import GpuLimit
from planner.scenario.effects import basis_of
from planner.workbook.layout import blocks, views
from planner.workbook.layout.blocks import FIRST_VALUE_COLUMN
from planner.workbook.layout.book import Book
from planner.workbook.layout.input_paths import input_paths
from planner.workbook.xlsx.pages import FIRST_ROW, INPUTS
from planner.workbook.xlsx.sheet import Area, Sheet
from planner.workbook.xlsx.styles import BODY, HEADER, INPUT, NOTE

TYPE_HERE = "Type in the yellow cells, and everything else follows. A cell turns orange once it is changed."
STATED_SERVICES = "stated_services"  # the defined name of the labels beside the figures
ORDER_COLUMNS = "gpu count term ordered price prepaid signed status in_service ends price_usd value_usd flag"
WAY_OF_SERVING = "serving layout draft_tokens accepted_tokens"
SERVICE_LINES = {
    "What it runs": "model gpu weights kv_cache engine api",
    "Demand": (
        "source requests_per_second concurrent_users active_users requests_per_user_per_day fixed_gpus growth launch"
    ),
    "Requests": (
        "workload input_tokens long_input_tokens output_tokens longest_tokens prefix_hit_rate turn_seconds "
        "cache_offload peak_to_average burst thinking_share thinking_tokens"
    ),
    "Targets and margins": "tokens_per_second ttft_seconds ttft_percentile regions failover headroom spare_replicas",
    "Sharing GPUs": "pool deferrable",
    "How it is served": WAY_OF_SERVING,
    "Load test": " ".join(name for name in Service.inputs() if name.startswith("measured_")),
    "Migration": "migration_quarter migration_model migration_gpu migration_weights",
    "Comparison": "compare_with",
    "Fixed at build time": "basis number team first_phase",
}


def inputs_sheet(book: Book) -> None:
    sheet = book.sheet("Inputs", TYPE_HERE, INPUTS)
    sections = (
        (*PLAN_SECTIONS[:1], *GRID_SECTIONS, *PLAN_SECTIONS[1:]) if book.result.scenario.has_plan else GRID_SECTIONS
    )
    sheet.widen(1, blocks.LABEL_WIDTH, blocks.UNIT_WIDTH, 14, 40, 24)
    row = blocks.header(
        sheet, FIRST_ROW, ["Assumption", "Unit", "Value", "What it means", "Key in the scenario"], right=[2]
    )
    sheet.freeze(row)
    for section in sections:
        blocks.band(sheet, row, section.title, 5)
        row = blocks.across(book, sheet, Assumptions, row + 1, {"": " ".join(section.inputs())}, explain=True) - 1
        if section is CapacityAssumptions:
            row = blocks.across(book, sheet, Odds, row, {"": "low high what_ifs"}, explain=True) - 1
    blocks.with_keys(book, sheet, Assumptions, 5)
    blocks.with_keys(book, sheet, Odds, 5)


def by_columns(book: Book, sheet: Sheet, table: type[Table], key: str, sections: blocks.Sections) -> None:
    """A table of inputs with a header of names, and an explanation at the end of each line."""
    count = book.evaluation.rows(table)
    sheet.widen(1, blocks.LABEL_WIDTH)
    blocks.header(sheet, FIRST_ROW, [table.columns[key].label if key == "name" else "Input", "Unit"])
    values = blocks.draw_column(
        book, sheet, table, key, Area(FIRST_ROW, FIRST_VALUE_COLUMN, 1, count), HEADER.but(align="right")
    )
    sheet.widen(
        FIRST_VALUE_COLUMN, *[min(blocks.width_for(values, table.columns[key].unit), blocks.LABEL_WIDTH)] * count
    )
    sheet.widen(FIRST_VALUE_COLUMN + count, 30)
    blocks.header(sheet, FIRST_ROW, ["What it means"], FIRST_VALUE_COLUMN + count)
    blocks.across(book, sheet, table, FIRST_ROW + 1, sections, explain=True)
    sheet.freeze(FIRST_ROW + 1, 2)


def grid_inputs_sheet(book: Book) -> None:
    sheet = book.sheet("Grid inputs", "The grid has a row for every combination of these values. " + TYPE_HERE, INPUTS)
    usual = " ".join(GRID_AXES[:4])
    others = " ".join(axis for axis in GRID_AXES[4:] if axis not in WAY_OF_SERVING.split())
    sections = {"What to compare": usual, "Speed targets and other choices": others, "How it is served": WAY_OF_SERVING}
    by_columns(book, sheet, Axes, "number", sections)


def services_sheet(book: Book) -> None:
    sheet = book.sheet(
        "Services", "One column for each service. A white cell does not apply to it. " + TYPE_HERE, INPUTS
    )
    by_columns(book, sheet, Service, "name", SERVICE_LINES)
    unused = [name for name in Service.inputs() if not any(input_paths(book.result, Service, name))]
    unused += [] if book.has(Log) else ["source"]
    for name in [*unused, "number", "team", "first_phase"]:
        sheet.hidden_rows.add(book.places[Service, name].area.row)
    for names in SERVICE_LINES.values():
        if set(names.split()) <= set(unused):
            sheet.hidden_rows.add(book.places[Service, names.split()[0]].area.row - 1)


def demand_sheet(book: Book) -> None:
    sheet = book.sheet("Demand", "Figures by quarter: demand, the budget, actuals and limits. " + TYPE_HERE, INPUTS)
    plan, quarters = Plan(book.result.scenario), book.evaluation.rows(Period)
    row = views.timeline(book, sheet, FIRST_ROW)
    blocks.draw_column(
        book, sheet, Period, "name", Area(FIRST_ROW, FIRST_VALUE_COLUMN, 1, quarters), HEADER.but(align="right")
    )
    sheet.freeze(row, FIRST_VALUE_COLUMN)
    units = {name: _demand_unit(basis_of(service)) for name, service in plan.services.items()}

    blocks.band(sheet, row, "Demand in force", quarters + 2)
    for block, (name, unit) in enumerate(units.items()):
        views.line(book, sheet, row := row + 1, Load.demand, block, name=name)
        sheet.put(row, 2, unit, NOTE)
    blocks.band(
        sheet, row := row + 1, "Your figures: each replaces the growth trend for its quarter alone", quarters + 2
    )
    book.define(STATED_SERVICES, sheet, Area(row + 1, 1, len(units)))
    row = _by_quarter(book, sheet, row + 1, Stated.demand, units)
    sections = {
        "Budget and actuals": "budget actual_gpus actual_spend",
        "Limits: a plan that passes one fails the check": "spend_limit power_limit_kw owned_power_limit_kw",
    }
    row = blocks.across(book, sheet, Period, row, sections) - 1
    for cell in (GpuLimit.supply, GpuLimit.on_demand):
        blocks.band(sheet, row, column_of(cell).label, quarters + 2)
        row = _by_quarter(book, sheet, row + 1, cell, dict.fromkeys(plan.gpus, "GPUs"))
    blocks.across(book, sheet, Period, row, {"Timeline": "number fiscal_year discount"})


def _by_quarter(book: Book, sheet: Sheet, row: int, cell: Cell, units: dict[str, str]) -> int:
    """An input with a line for each name, in that name's unit. Returns the next free row."""
    quarters = book.evaluation.rows(Period)
    book.place(cell.table, cell.name, sheet, Area(row, FIRST_VALUE_COLUMN, len(units), quarters))
    for figures, (name, unit) in zip(book.evaluation[cell].reshape(-1, quarters), units.items(), strict=True):
        sheet.put(row, 1, name, BODY.but(indent=1))
        sheet.put(row, 2, unit, NOTE)
        sheet.add(Area(row, FIRST_VALUE_COLUMN, 1, quarters), figures, INPUT.of(column_of(cell).unit))
        row += 1
    return row


def _demand_unit(basis: str) -> str:
    return basis.replace("_per_second", "/s at peak").replace("_", " ").replace("gpus", "GPUs")


def ledger_sheets(book: Book) -> None:
    about = "Add an order in an empty row, move one by changing its quarter, or cancel one by clearing its count."
    sheet = book.sheet("Orders", about, INPUTS)
    blocks.ledger(book, sheet, Order, FIRST_ROW, ORDER_COLUMNS)
    sheet.widen(2, 16, 11, 14)
    sheet.widen(book.places[Order, "flag"].area.column, 30)
    book.highlight(sheet, book.places[Order, "flag"].area, "TRUE", colour="bad")
    sheet = book.sheet("Holdings", "GPUs that are already owned or reserved. " + TYPE_HERE, INPUTS)
    blocks.ledger(
        book,
        sheet,
        Holding,
        FIRST_ROW,
        "gpu count term since until price prepaid price_usd opening_usd later_usd fault",
    )
    sheet.widen(12, 30)
    book.highlight(sheet, book.places[Holding, "fault"].area, "TRUE", colour="bad")


def prices_sheet(book: Book) -> None:
    about = (
        "Prices in force are on the left. Type your own in the yellow cells; where they are empty, "
        "the price book applies."
    )
    in_force = "on_demand_usd reserved_1y_usd reserved_3y_usd purchase_usd running_usd owned_usd"
    shown = f"name {in_force} on_demand reserved_1y reserved_3y purchase running list_on_demand list_purchase"
    blocks.ledger(book, book.sheet("Prices", about, INPUTS), Price, FIRST_ROW, shown)
