"""Evaluating a scenario, and its result tables."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
import pandas as pd

from planner.catalog.rows import Row
from planner.engine.frames import frame_of
from planner.engine.grid import Grid
from planner.engine.plan import Plan
from planner.engine.requests import Requests
from planner.engine.tables import catalog_tables, columns_of, crossed
from planner.errors import InputError, suggestion
from planner.formula import Cell, Data, Evaluation, Table
from planner.progress import Progress, unreported
from planner.rules.askers import Asker
from planner.rules.grid.calculation import Calculation
from planner.rules.grid.curves import MOST_CURVES, SPEED_SHARES, Curve, Point
from planner.rules.inputs.asks import REQUEST_AXES, Calculator
from planner.rules.plan.chargeback import Charge, Chargeback
from planner.rules.plan.commitments import Order
from planner.rules.plan.demand import Load
from planner.rules.plan.fleet import Fleet
from planner.rules.plan.money import Cost, FiscalYear
from planner.rules.plan.needs import Need
from planner.rules.plan.waits import Peak
from planner.rules.reports.alternatives import BuyOrRent, ServiceTotal
from planner.rules.reports.dues import DueYear
from planner.scenario.document import as_tree
from planner.scenario.effects import allowed_gpus
from planner.scenario.scenario import Scenario

MOST_LIVE_ROWS = 50_000
MOST_LIVE_DEPLOYMENTS = 5_000
GRID_TABLES = ("grid",)
PLAN_TABLES = ("sizing", "fleet", "orders", "costs", "chargeback", "years", "hosting", "buying", "commitments")
USUAL_CALCULATION: Row = {"model": "llama-3.3-70b", "gpu": "H100-SXM", "context": 8192, "users": 32}


def _cells(table: type[Table], names: str) -> dict[str, Cell]:
    return {name: table().cell(name) for name in names.split()}


@dataclass(frozen=True)
class Result:
    """The tables of a scenario, as DataFrames. A table that the scenario does not have raises InputError."""

    scenario: Scenario  # with the proposed orders and GPUs written in
    notes: tuple[str, ...] = ()
    plan_tables: ClassVar[tuple[str, ...]] = PLAN_TABLES
    asked: Scenario | None = None  # before those were

    @property
    def is_live(self) -> bool:
        """Whether the grid, if there is one, is small enough for a workbook."""
        grid = Grid(self.scenario)
        return not self.scenario.has_grid or (
            grid.count() <= MOST_LIVE_ROWS and grid.count(REQUEST_AXES) <= MOST_LIVE_DEPLOYMENTS
        )

    @property
    def calculation(self) -> Row:
        """The calculator's inputs: unless the scenario gives them, those of its first grid row or service."""
        document, start = self.scenario.document, dict(USUAL_CALCULATION)
        if self.scenario.has_grid:
            grid = Grid(self.scenario)
            start = {axis: values[0] for axis, values in grid.axes.items()}
            start |= {axis: value for axis, value in grid.selection.items() if value is not None}
        elif service := next(
            (item for item in document["services"].values() if "model" in item and allowed_gpus(item)), None
        ):
            start |= {
                key: as_tree(service)[key] for key in ("model", "weights", "kv_cache", "engine") if key in service
            }
            start["gpu"] = allowed_gpus(service)[0]
        given: Row = document.get("calculator", {})
        return given if given.keys() >= USUAL_CALCULATION.keys() else start | given

    @cached_property
    def evaluation(self) -> Evaluation:
        """Every table that the workbook shows."""
        data, requests = catalog_tables(self.scenario), Requests()
        if self.scenario.has_grid and self.is_live:
            grid = Grid(self.scenario)
            data |= grid.rows.tables(requests) | grid.summary()
        if self.scenario.has_plan:
            data |= Plan(self.scenario).tables(requests)
        data[Calculator] = columns_of(Calculator, [self.calculation])
        data[Calculation] = {"deployment": requests.add_each(Asker.CALCULATOR, 1)}
        data |= self._curves(requests)
        return Evaluation(data | requests.tables())

    def _curves(self, requests: Requests) -> Data:
        of_grid = self.scenario.has_grid
        gpus = Grid(self.scenario).axes["gpu"] if of_grid else Plan(self.scenario).gpus
        count = min(len(gpus), MOST_CURVES) if self.is_live else 0
        curve, speed = crossed(count, len(SPEED_SHARES))
        deployment = requests.add(Asker.CURVE, curve - 1)
        return {
            Curve: {"of_grid": np.full(count, of_grid)},
            Point: {"curve": curve, "share": np.array(SPEED_SHARES)[speed - 1], "deployment": deployment},
        }

    @property
    def names(self) -> tuple[str, ...]:
        """The tables that this result has."""
        return (GRID_TABLES if self.scenario.has_grid else ()) + (self.plan_tables if self.scenario.has_plan else ())

    def table(self, name: str) -> pd.DataFrame:
        self._require(name.lower())
        frame: pd.DataFrame = getattr(self, name.lower())
        return frame

    def _require(self, name: str) -> None:
        if name in GRID_TABLES + self.plan_tables and name not in self.names:
            raise InputError(
                f"This scenario has no {'grid' if name in GRID_TABLES else 'plan'}. Its tables: "
                f"{', '.join(self.names)}."
            )
        if name not in self.names:
            raise InputError(f"There is no table '{name}'. {suggestion(name, self.names)}")

    def _frame(self, name: str, cells: dict[str, Cell], whole: str = "") -> pd.DataFrame:
        self._require(name)
        return frame_of({key: self.evaluation[cell].copy() for key, cell in cells.items()}, whole.split())

    def grid_with(self, progress: Progress) -> pd.DataFrame:
        self._require("grid")
        if "grid" not in vars(self):
            grid = Grid(self.scenario)
            if self.is_live:
                frame = grid.rows.frame(self.evaluation).copy()
            else:
                frame = grid.rows.frame_in_blocks(catalog_tables(self.scenario), grid.count(REQUEST_AXES), progress)
            vars(self)["grid"] = frame
        return self.grid

    @cached_property
    def grid(self) -> pd.DataFrame:
        """One row for each combination."""
        return self.grid_with(unreported)

    @cached_property
    def sizing(self) -> pd.DataFrame:
        """One row for each service and quarter."""
        lines = (
            "peak_gpus region_gpus headroom_gpus spare_gpus gpus_low gpus_high replica_gpus capacity "
            "utilisation evidence reason prefill_layout prefill_gpus decode_gpus failover_gpus saved_gpus "
            "share surviving_share"
        )
        cells = (
            _cells(Load, "service quarter gpu")
            | _cells(Need, "replicas gpus limit serving layout together_gpus")
            | _cells(Load, "demand peak_requests_per_s")
        )
        cells |= _cells(Need, lines) | _cells(Peak, "ttft_seconds cached_seconds prefix_hit_rate")
        frame = self._frame("sizing", cells | _cells(Charge, "expense"))
        return frame.assign(feasible=frame["gpus"].notna())

    @cached_property
    def fleet(self) -> pd.DataFrame:
        """One row for each GPU type and quarter."""
        counts = "needed committed on_demand idle needed_low needed_high"
        return self._frame("fleet", _cells(Fleet, f"gpu quarter {counts} power_kw"), counts)

    @cached_property
    def orders(self) -> pd.DataFrame:
        """One row for each order."""
        frame = self._frame(
            "orders", _cells(Order, "gpu count term ordered in_service ends price_usd value_usd status flag active")
        )
        return frame[frame.pop("active")].reset_index(drop=True).astype({"count": "int64"})

    @cached_property
    def costs(self) -> pd.DataFrame:
        """One row for each quarter."""
        parts = (
            "on_demand_usd rent_usd running_usd tokens_usd purchases_usd prepayments_usd "
            "depreciation_usd amortisation_usd"
        )
        more = "fiscal_year budget budget_gap local_cash local_expense variance volume_variance price_variance"
        return self._frame(
            "costs",
            _cells(Cost, f"quarter cash expense discounted_cash cash_low cash_high {parts} {more}"),
            "fiscal_year",
        )

    @cached_property
    def chargeback(self) -> pd.DataFrame:
        """One row for each team and quarter. Unallocated is there only if something is."""
        frame = self._frame("chargeback", {"team": Chargeback.name} | _cells(Chargeback, "quarter expense"))
        last = frame.tail(self.evaluation.rows(Cost))
        return frame if (last["expense"] > 0).any() else frame.drop(last.index)

    @cached_property
    def years(self) -> pd.DataFrame:
        """One row for each fiscal year."""
        return self._frame("years", _cells(FiscalYear, "year quarters cash expense budget"), "year").dropna(
            subset="quarters"
        )

    @cached_property
    def hosting(self) -> pd.DataFrame:
        """One row for each service: its unit costs, and self-hosting against a hosted model."""
        names = "service expense requests cost_per_k_requests cost_per_m_tokens own_usd api api_usd cheaper break_even"
        return self._frame("hosting", _cells(ServiceTotal, names))

    @cached_property
    def buying(self) -> pd.DataFrame:
        """One row for each of the plan's GPUs: when buying beats renting."""
        names = "gpu purchase_usd running_usd owned_usd on_demand_usd reserved_usd on_demand_hours reserved_hours"
        return self._frame("buying", _cells(BuyOrRent, names))

    @cached_property
    def commitments(self) -> pd.DataFrame:
        """One row for each fiscal year, until the last payment under holdings and orders."""
        frame = self._frame("commitments", _cells(DueYear, "year usd signed_usd to_sign_usd planned_usd"), "year")
        return frame[self.evaluation[DueYear.shown]]
