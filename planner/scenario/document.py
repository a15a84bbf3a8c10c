"""The shape of a validated scenario. It is plain data, and holds no defaults, so any key may be absent.

The keys are declared in the schema. Here are the types of those that code reads by name; the rest reach the rules by
their paths.
"""

from typing import Literal, TypeAlias, TypedDict, cast

from planner.rules.units import YES
from planner.scenario.raw import Tree

Series: TypeAlias = float | list[float | None]  # one figure for every quarter, or a figure for each


class Limits(TypedDict, total=False):
    spend: Series
    power_kw: Series
    owned_power_kw: Series
    supply: dict[str, Series]  # by GPU
    on_demand: dict[str, Series]


class PlanSection(TypedDict, total=False):
    start: str
    quarters: int
    terms: str | list[str]
    propose: str
    gpus: str | list[str]
    budget: Series
    limits: Limits
    holding_rows: int
    order_rows: int


class LoadTestEntry(TypedDict, total=False):
    requests_per_second: float
    gpus: int
    gpu: str
    model: str


class LogEntry(TypedDict, total=False):
    source: str
    notes: str
    start: str
    part_seconds: float
    peaks: list[float]


class TrafficEntry(TypedDict, total=False):
    log: LogEntry


class MigrationEntry(TypedDict, total=False):
    quarter: str
    model: str
    gpu: str


class ServiceEntry(TypedDict, total=False):
    team: str
    model: str
    gpus: str | list[str]  # those allowed
    gpu: str  # the one chosen
    growth: float
    launch: str
    by_quarter: list[float | None]
    regions: int
    failover: str
    pool: str
    deferrable: str
    workload: str
    thinking_share: float
    thinking_tokens: int
    traffic: TrafficEntry
    measured: LoadTestEntry
    migration: MigrationEntry
    api: str
    compare_with: str


class CommitmentEntry(TypedDict, total=False):
    gpu: str
    count: int
    term: str
    price: float
    prepaid: float


class HoldingEntry(CommitmentEntry, total=False):
    since: str
    until: str


class OrderEntry(CommitmentEntry, total=False):
    ordered: str
    signed: str


class Document(TypedDict, total=False):
    title: str
    owner: str
    plan: PlanSection
    services: dict[str, ServiceEntry]
    holdings: list[HoldingEntry | None]  # None is an empty row
    orders: list[OrderEntry | None] | Literal["auto"]
    actuals: dict[str, list[float | None]]
    odds: dict[str, float]
    case: str
    # Sections whose keys are the inputs of a table.
    assumptions: Tree
    grid: Tree
    compare: Tree
    calculator: Tree
    theme: Tree
    # Changes to the catalog, by entry.
    models: dict[str, Tree]
    gpus: dict[str, Tree]
    prices: dict[str, dict[str, float]]
    workloads: dict[str, Tree]
    apis: dict[str, Tree]
    # Values by path, as they were typed.
    what_if: dict[str, Tree]
    sweep: Tree


def as_tree(part: Document | PlanSection | Limits | ServiceEntry) -> Tree:
    """The same data, not a copy, for code whose keys are variables."""
    return cast(Tree, part)


def log_of(service: ServiceEntry) -> LogEntry:
    """What its log said; empty if it has none."""
    return service.get("traffic", {}).get("log", {})


def proposes_orders(document: Document) -> bool:
    """Whether the orders, or those beyond the listed ones, are left to the planner."""
    return not isinstance(document.get("orders"), list) or document.get("plan", {}).get("propose") == YES


def given_orders(document: Document) -> list[OrderEntry | None]:
    """There are none if the orders are left to the planner."""
    orders = document.get("orders")
    return orders if isinstance(orders, list) else []
