"""Where each input cell lies in the scenario."""

from collections.abc import Sequence

from planner.catalog.catalog import EDITABLE_SECTIONS
from planner.engine.grid import Grid
from planner.engine.plan import Plan, applies, stated_path
from planner.engine.result import Result
from planner.formula import Input, Table
from planner.rules.inputs.asks import Axes, Calculator, Selection
from planner.rules.inputs.assumptions import Assumptions, Odds
from planner.rules.inputs.models import Model
from planner.rules.inputs.services import Service
from planner.rules.inputs.timeline import Period
from planner.rules.plan.commitments import Holding, Order
from planner.rules.plan.demand import Stated
from planner.rules.plan.limits import GpuLimit
from planner.scenario.schema import GRID_KEYS, LIMITS, PERIOD_PATHS, model_path, service_path
from planner.scenario.validate import KeyPath

LEDGERS: dict[type[Table], str] = {Holding: "holdings", Order: "orders"}
CATALOGS = {table: section for section, table in EDITABLE_SECTIONS.items()}
_SINGLE_ROWS: dict[type[Table], str] = {
    Assumptions: "assumptions",
    Calculator: "calculator",
    Selection: "compare",
    Odds: "odds",
}
INPUT_TABLES = (*_SINGLE_ROWS, Axes, Service, Stated, Period, GpuLimit, *LEDGERS, *CATALOGS)


def input_paths(result: Result, table: type[Table], column: str) -> Sequence[KeyPath | None]:
    """The path of an input in each row of its table, or None where the row has no such input."""
    scenario, rows = result.scenario, range(result.evaluation.rows(table))
    if table in _SINGLE_ROWS:
        return [(_SINGLE_ROWS[table], column)]
    if table in LEDGERS:
        return [(LEDGERS[table], row, column) for row in rows]
    if table in CATALOGS:
        inside = model_path(column) if table is Model else (column,)
        return [(CATALOGS[table], name, *inside) for name in scenario.catalog[CATALOGS[table]]]
    if table is Axes:
        size = len(Grid(scenario).axes[column])
        return [("grid", GRID_KEYS[column], row) if row < size else None for row in rows]
    if table is Period:
        return [(*PERIOD_PATHS[column], row) for row in rows]
    plan = Plan(scenario)
    if table is GpuLimit:
        return [(*LIMITS, column, gpu, quarter) for gpu in plan.gpus for quarter in range(len(plan.quarters))]
    if table is Stated:
        return [stated_path(*item, quarter) for item in plan.services.items() for quarter in range(len(plan.quarters))]
    return [
        ("services", name, *service_path(column)) if applies(column, service) else None
        for name, service in plan.services.items()
    ]


def declared_at(table: type[Table], column: str, path: KeyPath) -> Input:
    """What a cell must hold. In a list of demand, each figure is needed, and is in the service's own measure."""
    if table is Stated and path[2] != "by_quarter":
        return Service.inputs()[str(path[2])]
    return table.inputs()[column]


def keeps_its_value(table: type[Table]) -> bool:
    """Emptying a price or a catalog's figure would quietly bring back another, so a filled cell must stay filled."""
    return table in CATALOGS
