"""The catalogs and the workings."""

from planner.formula import Scalars, Table
from planner.rules.grid.calculation import Calculation
from planner.rules.grid.curves import Curve, Point
from planner.rules.inputs.asks import Combination
from planner.rules.inputs.assumptions import Guard, Provider
from planner.rules.inputs.coefficients import Confidence, Tuning
from planner.rules.inputs.hardware import Engine, Format, Gpu, Layout
from planner.rules.inputs.logs import Log
from planner.rules.inputs.models import Model
from planner.rules.inputs.prices import Quote
from planner.rules.inputs.services import Api, PlanGpu, Team, Workload
from planner.rules.inputs.timeline import Horizon
from planner.rules.plan.chargeback import Charge, Chargeback
from planner.rules.plan.demand import Load
from planner.rules.plan.demand_cases import CaseEstimate, CaseNeed, DemandCase
from planner.rules.plan.estimates import Estimate
from planner.rules.plan.fleet import Fleet
from planner.rules.plan.limits import GpuUse, QuarterUse
from planner.rules.plan.load_tests import LoadTest
from planner.rules.plan.needs import Need
from planner.rules.plan.phases import Phase
from planner.rules.plan.pools import Member, Share
from planner.rules.plan.prefixes import PhaseReader
from planner.rules.plan.profiles import Profile
from planner.rules.plan.prompts import Prompts
from planner.rules.plan.queues import PhaseCandidate
from planner.rules.plan.waits import Peak
from planner.rules.reports.alternatives import ApiBill, ServiceTotal
from planner.rules.reports.dues import Due, DueYear
from planner.rules.reports.futures import Future, FutureFleet, FutureGpu
from planner.rules.reports.grid_summary import Best, GridTotals, Pair, Shown
from planner.rules.reports.plan_checks import PlanFaults
from planner.rules.reports.plan_summary import OrderLine, Totals, Trouble
from planner.rules.reports.spread import Draw, Exposure, Spread
from planner.rules.reports.traffic import LogCapacity, LogPart
from planner.rules.serving.candidates import Candidate, Prefill
from planner.rules.serving.deployments import Deployment
from planner.rules.serving.kernels import Kernels
from planner.rules.serving.rates import TunedSetup
from planner.rules.serving.replicas import Replica
from planner.rules.serving.requests import Request
from planner.rules.serving.setups import Setup
from planner.rules.serving.verdicts import Verdict
from planner.workbook.checks.master import ALERTS, CHECKS, guard_cell
from planner.workbook.layout import blocks
from planner.workbook.layout.book import Book
from planner.workbook.sheets.inputs import by_columns
from planner.workbook.xlsx.pages import FIRST_ROW, REFERENCE, WORKINGS

MODEL_COLUMNS = (
    "name total_params active_params stored_format stored_gib kv_kib_per_token longest_request_gib max_context "
    "trained_context attention uniform_width kv_share_factor k_equals_v evidence notes"
)
WORKING_SHEETS: dict[str, tuple[type[Table], ...]] = {
    "Service workings": (
        Team,
        Profile,
        Phase,
        Prompts,
        PhaseReader,
        LoadTest,
        Member,
        Load,
        Share,
        Estimate,
        Need,
        Peak,
        Charge,
        Trouble,
        ServiceTotal,
        ApiBill,
        PhaseCandidate,
    ),
    "Traffic workings": (Log, LogCapacity, LogPart),
    "Fleet workings": (PlanGpu, Fleet, GpuUse, QuarterUse, Chargeback, OrderLine),
    "Futures": (DemandCase, Future, FutureGpu, FutureFleet, Exposure, Draw, Due, DueYear, CaseNeed, CaseEstimate),
    "Compare workings": (Pair, Best),
    "Deployments": (Combination, Request, Setup, TunedSetup, Deployment, Prefill, Verdict, Calculation),
    "Curves": (Curve, Point),
    "Replicas": (Replica,),
    "Candidates": (Candidate,),
}
SCALARS: tuple[type[Scalars], ...] = (Guard, Horizon, Totals, Spread, Shown, GridTotals, *CHECKS, PlanFaults, *ALERTS)
NO_TYPING = "Nothing here is for typing. Row numbers are fixed at build time. The Glossary explains every column."


def catalog_sheets(book: Book) -> None:
    def listed(table: type[Table], about: str, shown: str = "") -> None:
        shown = shown or " ".join(["name", *table.inputs(), "source"])
        blocks.ledger(book, book.sheet(table.title, about, REFERENCE), table, FIRST_ROW, shown)

    listed(
        Model,
        "Each model as a bill. Its dimensions and source are in hidden columns to the right.",
        MODEL_COLUMNS,
    )
    listed(
        Gpu, "Specifications, most of them second-hand. Those marked unverified in the source could not be confirmed."
    )
    about = (
        "Providers' prices for a GPU-hour, fixed at build time. Choose a price book on Inputs, "
        "or type your own on Prices."
    )
    listed(Quote, about, "provider gpu on_demand reserved_1y reserved_3y as_of source")
    if book.result.scenario.has_plan:
        listed(Workload, "Typical requests, from published traffic traces.")
        listed(
            Api,
            "List prices of models that are sold by the token.",
            "name status input cached_input output context source",
        )
    about = (
        "Fitted to published benchmarks. "
        "The base value is multiplied by the factors for the GPU's generation and the engine."
    )
    by_columns(book, book.sheet("Speed model", about, REFERENCE), Tuning, "name", {"": " ".join(Tuning.inputs())})
    sheet = book.sheet("Reference", "Small tables. Those without yellow cells are fixed at build time.", REFERENCE)
    blocks.stacked(book, sheet, (Confidence, Layout, Format, Engine, Kernels, Provider), FIRST_ROW)


def working_sheets(book: Book) -> None:
    for name, tables in WORKING_SHEETS.items():
        if any(map(book.has, tables)):
            sheet = book.sheet(name, NO_TYPING, WORKINGS)
            blocks.stacked(book, sheet, tables, FIRST_ROW)
            if len(tables) == 1:
                sheet.freeze(FIRST_ROW + 2, 2)
    sheet = book.sheet("Totals", NO_TYPING, WORKINGS)
    sections = [(table, {table.title: " ".join(list(table.columns)[1:])}) for table in SCALARS if book.has(table)]
    row = FIRST_ROW
    sheet.widen(blocks.FIRST_VALUE_COLUMN, 60)
    for table, lines in sections:
        row = blocks.across(book, sheet, table, row, lines, explain=True)
    guard_cell(book, sheet)
