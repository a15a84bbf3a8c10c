"""Where each input cell lies in the scenario."""

from collections.abc import Sequence

from planner.catalog.catalog import EDITABLE_SECTIONS
from planner.engine.grid import Grid
from planner.engine.plan import Plan, applies, stated_path
from planner.engine.result import Result
from planner.formula import Table
from planner.rules.asks import Axes, Calculator, Selection
from planner.rules.assumptions import Assumptions
from planner.rules.commitments import Holding, Order
from planner.rules.demand import Stated
from planner.rules.models import Model
from planner.rules.services import Service
from planner.rules.timeline import Period
from planner.scenario.schema import GRID_KEYS, PERIOD_PATHS, model_path, service_path
from planner.scenario.validate import KeyPath

LEDGERS: dict[type[Table], str] = {Holding: "holdings", Order: "orders"}
CATALOGS = {table: section for section, table in EDITABLE_SECTIONS.items()}
_SINGLE_ROWS: dict[type[Table], str] = {Assumptions: "assumptions", Calculator: "calculator", Selection: "compare"}
INPUT_TABLES = (*_SINGLE_ROWS, Axes, Service, Stated, Period, *LEDGERS, *CATALOGS)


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
    if table is Stated:
        return [stated_path(*item, quarter) for item in plan.services.items() for quarter in range(len(plan.quarters))]
    return [
        ("services", name, *service_path(column)) if applies(column, service) else None
        for name, service in plan.services.items()
    ]


def may_be_empty(result: Result, table: type[Table], column: str) -> list[bool]:
    """For each row. Emptying a catalog's figure or a price would quietly bring back another, so it is a fault."""
    paths = input_paths(result, table, column)
    if table is Stated:
        return [path is not None and "by_quarter" in path[2:] for path in paths]
    if table in CATALOGS and table.inputs()[column].optional:
        return [value != value for value in result.evaluation.column(table, column).tolist()]
    return [table.inputs()[column].optional] * len(paths)
