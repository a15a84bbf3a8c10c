"""Laying out a result as a workbook."""

from pathlib import Path

from planner.analysis.advice import Advised
from planner.analysis.portable import portable
from planner.analysis.sensitivity import swings
from planner.engine.grid import Grid
from planner.engine.result import MOST_LIVE_DEPLOYMENTS, MOST_LIVE_ROWS, Result
from planner.engine.tables import columns_of
from planner.errors import InputError
from planner.formula import Evaluation
from planner.progress import Progress, unreported
from planner.rules.grid.rows import GridRow
from planner.rules.inputs.assumptions import DEMAND_CASES
from planner.rules.reports.advice import Alternative, Saving, WhatIfOutcome
from planner.rules.reports.swings import Swing
from planner.workbook.brief import round_money, without_names
from planner.workbook.checks import integrity
from planner.workbook.checks.master import checks_sheet, probes_sheet, show_status
from planner.workbook.checks.pop_ups import validate_inputs
from planner.workbook.checks.twins import add_twins
from planner.workbook.layout.book import Book
from planner.workbook.readback.record import AS_BUILT, PROBES, SCENARIO, store
from planner.workbook.save import save
from planner.workbook.sheets import choices as choice_sheets
from planner.workbook.sheets import grid as grid_sheets
from planner.workbook.sheets import inputs as input_sheets
from planner.workbook.sheets import plan as plan_sheets
from planner.workbook.sheets.calculator import calculator_sheet
from planner.workbook.sheets.curves import curves_sheet
from planner.workbook.sheets.decision import decision_sheet
from planner.workbook.sheets.guide import glossary_sheet, guide_sheet
from planner.workbook.sheets.plan_summary import by_quarter_sheet, plan_summary_sheet
from planner.workbook.sheets.reference import WORKING_SHEETS, catalog_sheets, working_sheets
from planner.workbook.sheets.traffic import traffic_sheet
from planner.workbook.sheets.what_ifs import what_ifs_sheet
from planner.workbook.xlsx.pages import REFERENCE, WORKINGS

SUMMARY, GRID_SUMMARY = "Summary", "Grid summary"
ABOUT_SUMMARY = "What to sign, what it costs, and what could go wrong. The Guide sheet explains the rest."


def _summaries(book: Book) -> None:
    scenario = book.result.scenario
    if scenario.has_plan:
        plan_summary_sheet(book, book.sheet(SUMMARY, ABOUT_SUMMARY, title=book.title), by_quarter_sheet(book))
    if scenario.has_grid:
        grid_sheets.grid_summary_sheet(book, GRID_SUMMARY if scenario.has_plan else SUMMARY)


def _results(book: Book) -> None:
    has_plan, has_grid = book.result.scenario.has_plan, book.result.scenario.has_grid
    if has_plan:
        summary = book.sheet(SUMMARY, ABOUT_SUMMARY, title=book.title)
    else:
        grid_sheets.grid_summary_sheet(book, SUMMARY)
    input_sheets.inputs_sheet(book)
    if has_grid:
        input_sheets.grid_inputs_sheet(book)
    if has_plan:
        input_sheets.services_sheet(book)
        input_sheets.demand_sheet(book)
        input_sheets.ledger_sheets(book)
    input_sheets.prices_sheet(book)
    if has_plan:
        decision_sheet(book)
        plan_summary_sheet(book, summary, by_quarter_sheet(book))
        plan_sheets.sizing_sheet(book)
        traffic_sheet(book)
        plan_sheets.fleet_sheet(book)
        plan_sheets.costs_sheet(book)
        plan_sheets.chargeback_sheet(book)
        choice_sheets.hosting_sheet(book)
        choice_sheets.buying_sheet(book)
        choice_sheets.sensitivity_sheet(book)
    if has_grid:
        if has_plan:
            grid_sheets.grid_summary_sheet(book, GRID_SUMMARY)
        grid_sheets.compare_sheet(book)
        grid_sheets.grid_sheet(book)
    calculator_sheet(book)
    curves_sheet(book)


def _guard(book: Book) -> None:
    """Validate the inputs, and probe every sheet so far for edits that its totals would not follow."""
    validate_inputs(book)
    integrity.frame_sheets(book)
    large = {place.sheet.name for (table, _), place in book.places.items() if table is GridRow} | set(WORKING_SHEETS)
    copied = [sheet for sheet in book.sheets if sheet.name in book.frames and sheet.name not in large]
    probes = book.sheet(PROBES, "Each line looks for one kind of fault, and gives 0 if there is none.", WORKINGS)
    copies = book.sheet(AS_BUILT, "A copy of the other sheets' formulas, against which they are checked.", WORKINGS)
    comparisons = integrity.copied(book, copied, copies)
    add_twins(book)
    probes_sheet(book, probes, comparisons, copied)


def _require_live(result: Result) -> None:
    if not result.is_live:
        raise InputError(
            f"This grid of {Grid(result.scenario).count():,} rows is too large for a live workbook. The limits are "
            f"{MOST_LIVE_ROWS:,} rows, and {MOST_LIVE_DEPLOYMENTS:,} leaving the user counts aside. "
            "Narrow the grid, or use `planner table SCENARIO grid -o FILE.csv`."
        )


def _with_advice(result: Advised, progress: Progress) -> Evaluation:
    """A plan's evaluation, with the tables that are fixed at build time."""
    evaluation = result.evaluation.with_table(Swing, swings(result.evaluation))
    for table, frame in (
        (WhatIfOutcome, result.outcomes[~result.outcomes["case"].isin(DEMAND_CASES)]),
        (Alternative, result.alternatives),
        (Saving, result.savings_with(progress)),
    ):
        evaluation = evaluation.with_table(table, columns_of(table, [dict(row) for _, row in frame.iterrows()]))
    return evaluation


def lay_out(result: Result, progress: Progress = unreported) -> Book:
    _require_live(result)
    evaluation, (document, catalog) = result.evaluation, portable(result)
    book = Book(result, _with_advice(Advised.of(result), progress) if result.scenario.has_plan else evaluation)
    _results(book)
    what_ifs_sheet(book, document)
    checks = book.sheet("Checks", "Whether the workbook can be trusted as it stands.")
    guide = book.sheet("Guide", "What this workbook is, and how to read it.", REFERENCE, landscape=False)
    catalog_sheets(book)
    working_sheets(book)
    _guard(book)
    checks_sheet(book, checks)
    glossary_sheet(
        book, book.sheet("Glossary", "Every quantity in the workbook, in the order of its sheets.", REFERENCE)
    )
    show_status(book, [sheet for sheet in book.sheets if sheet.name != AS_BUILT])
    guide_sheet(book, guide, document)
    store(
        book,
        book.sheet(SCENARIO, "What this workbook was built from. The planner reads it back.", WORKINGS),
        document,
        catalog,
    )
    return book


def lay_out_brief(result: Result) -> Book:
    _require_live(result)
    book = Book(result, without_names(result.evaluation), is_live=False)
    _summaries(book)
    show_status(book, book.sheets)
    round_money(book)
    return book


def write_book(result: Result, path: Path, brief: bool = False, progress: Progress = unreported) -> Path | None:
    return save(lay_out_brief(result) if brief else lay_out(result, progress), path, not brief, progress)
