"""Expanding a plan into its tables: services, quarters, the fleet and the ledgers."""

from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np

from planner.catalog.rows import Row, Rows
from planner.engine.futures import case_tables, due_tables
from planner.engine.logs import log_tables
from planner.engine.requests import Requests
from planner.engine.tables import columns_of, crossed, numbered
from planner.formula import Data
from planner.formula.values import array_of
from planner.rules.askers import Asker
from planner.rules.inputs.assumptions import Odds
from planner.rules.inputs.hardware import LAYOUTS
from planner.rules.inputs.services import DEMAND_KEYS, FIXED, RETIRED, PlanGpu, Service, Team
from planner.rules.inputs.timeline import Horizon, Period
from planner.rules.plan.chargeback import Charge, Chargeback
from planner.rules.plan.commitments import MOST_ORDERS, Holding, Order
from planner.rules.plan.demand import Load, Stated
from planner.rules.plan.estimates import Estimate
from planner.rules.plan.fleet import Fleet
from planner.rules.plan.limits import GpuLimit, GpuUse, QuarterUse
from planner.rules.plan.load_tests import LoadTest
from planner.rules.plan.money import UNALLOCATED, Cost, FiscalYear
from planner.rules.plan.needs import Need
from planner.rules.plan.phases import Phase
from planner.rules.plan.pools import Member, Share
from planner.rules.plan.prefixes import PhaseReader
from planner.rules.plan.profiles import Profile
from planner.rules.plan.prompts import Prompts
from planner.rules.plan.queues import PhaseCandidate
from planner.rules.plan.waits import Peak
from planner.rules.reports.alternatives import ApiBill, BuyOrRent, ServiceTotal
from planner.rules.reports.plan_checks import PlanAlerts, PlanChecks, PlanFaults
from planner.rules.reports.plan_summary import OrderLine, Totals, Trouble
from planner.rules.reports.spread import Exposure
from planner.rules.units import QUARTERS_PER_YEAR
from planner.scenario.document import (
    CommitmentEntry,
    Document,
    HoldingEntry,
    LoadTestEntry,
    OrderEntry,
    ServiceEntry,
    as_tree,
    given_orders,
    log_of,
    proposes_orders,
)
from planner.scenario.effects import allowed_gpus, basis_of, demand_of, why_not
from planner.scenario.load_tests import has_condition, present_conditions, workload_name
from planner.scenario.odds import demand_odds, what_if_odds
from planner.scenario.raw import Tree, as_list, value_at
from planner.scenario.scenario import Scenario
from planner.scenario.schema import LEDGER_ROWS, LIMITS, PERIOD_PATHS, service_path
from planner.scenario.series import plan_quarters
from planner.scenario.units import quarter_index, quarter_name
from planner.scenario.validate import KeyPath

SPARE_ROWS = 8
DATE_KEYS = ("ordered", "since", "until")
SUMMARY_ORDER_LINES = 12


def applies(column: str, service: ServiceEntry) -> bool:
    """Whether a line of the Services sheet means anything for this service."""
    key, *inner = service_path(column)
    if why_not(key, service):
        return False
    if key == "measured":
        return bool(allowed_gpus(service)) and has_condition(inner[0], service)
    if key == "gpu":
        return bool(allowed_gpus(service))
    if key in DEMAND_KEYS:
        return not isinstance(demand_of(service), list)
    return bool(service.get(key)) or key not in ("model", "migration")


def stated_path(name: str, service: ServiceEntry, quarter: int) -> KeyPath:
    """Where a service's figure for a quarter, counted from 0, lies."""
    key = basis_of(service) if isinstance(demand_of(service), list) else "by_quarter"
    return ("services", name, key, quarter)


def _phases(number: int, service: Row) -> list[Row]:
    """As it is, after any migration, and as tested. A test may be typed into any service of a workbook."""
    if not (service["model"] and service["gpu"]):
        return []
    migrated: list[Row] = [{"owner": number, "migrated": True}] if service["migration_quarter"] else []
    return [{"owner": number}, *migrated, {"owner": number, "as_tested": True}]


def _load_tests(number: int, first_phase: int, phases: int) -> list[Row]:
    if not phases:
        return [{"profile": number, "phase": 0, "as_tested": 0}]
    as_tested = first_phase + phases - 1
    return [{"profile": number, "phase": phase, "as_tested": as_tested} for phase in range(first_phase, as_tested)]


@dataclass(frozen=True)
class Plan:
    scenario: Scenario

    @property
    def document(self) -> Document:
        return self.scenario.document

    @property
    def services(self) -> dict[str, ServiceEntry]:
        return self.document["services"]

    @cached_property
    def quarters(self) -> list[str]:
        start = quarter_index(self.document["plan"]["start"])
        return [quarter_name(start + offset) for offset in range(plan_quarters(self.document))]

    @property
    def proposes_orders(self) -> bool:
        return proposes_orders(self.document)

    @property
    def orders(self) -> list[OrderEntry | None]:
        return given_orders(self.document)

    @property
    def holdings(self) -> list[HoldingEntry | None]:
        return self.document.get("holdings", [])

    def ledger(self, name: str) -> list[CommitmentEntry]:
        """The rows of the holdings or the orders, with spare ones."""
        entries = self.orders if name == "orders" else self.holdings
        rows: list[CommitmentEntry] = [entry or CommitmentEntry() for entry in entries]
        size: int = as_tree(self.document["plan"]).get(LEDGER_ROWS[name], min(len(rows) + SPARE_ROWS, MOST_ORDERS))
        return rows + [CommitmentEntry()] * (max(size, 1) - len(rows))

    @cached_property
    def gpus(self) -> list[str]:
        """Every GPU that the plan names."""
        named = list(as_list(self.document["plan"].get("gpus")))
        for service in self.services.values():
            named += [*as_list(service.get("gpus")), service.get("gpu")]
            named += [service.get("migration", {}).get("gpu"), service.get("measured", {}).get("gpu")]
        named += [row.get("gpu") for row in (*self.holdings, *self.orders) if row]
        return list(dict.fromkeys(filter(None, named))) or [next(iter(self.scenario.catalog["gpus"]))]

    @cached_property
    def team_of(self) -> dict[str, str]:
        """Each service's team, in the first spelling that it was given."""
        spellings: dict[str, str] = {}
        teams = {name: service.get("team", name) for name, service in self.services.items()}
        return {name: spellings.setdefault(team.lower(), team) for name, team in teams.items()}

    @cached_property
    def _workloads(self) -> Rows:
        return self.scenario.rows("workloads")

    def implied(self, service: ServiceEntry) -> ServiceEntry:
        """The service with the conditions that its workbook offers for a load test, whether or not it has one."""
        if basis_of(service) == FIXED or not allowed_gpus(service):
            return service
        present = present_conditions(service, self._workloads[workload_name(service)])
        return service | {"measured": cast(LoadTestEntry, present) | service.get("measured", {})}

    def _service_row(self, name: str, service: ServiceEntry, option: int) -> Row:
        gpus = allowed_gpus(service)
        filled: Tree = {**self.implied(service), "gpu": gpus[min(option, len(gpus) - 1)] if gpus else None}
        row: Row = {"name": name, "basis": basis_of(service), "source": log_of(service).get("source")}
        for column, declared in Service.inputs().items():
            *group, key = service_path(column)
            holder = filled.get(group[0], {}) if group else filled
            row[column] = holder.get(key, declared.default) if applies(column, service) else None
        return row

    def tables(self, requests: Requests, option: int = 0) -> Data:
        """All the plan's tables, with each service on the given one of its allowed GPUs."""
        teams = [*dict.fromkeys(self.team_of.values()), UNALLOCATED]
        team_rows = {team: number for number, team in enumerate(teams[:-1], start=1)}
        services: list[Row] = []
        phases: list[Row] = []
        tests: list[Row] = []
        for number, (name, service) in enumerate(self.services.items(), start=1):
            row = self._service_row(name, service, option)
            own_phases = _phases(number, row)
            first_phase = len(phases) + 1 if own_phases else 0
            team = team_rows[self.team_of[name]]
            services.append(row | {"team": team, "first_phase": first_phase, "first_test": len(tests) + 1})
            phases += own_phases
            tests += _load_tests(number, first_phase, len(own_phases))
        phase_columns = columns_of(Phase, phases) | {"deployment_row": requests.add_each(Asker.SERVICE, len(phases))}
        orders = self.ledger("orders")
        odds = demand_odds(self.document) | {"what_ifs": sum(what_if_odds(self.document).values())}
        return {
            Service: columns_of(Service, services),
            Phase: phase_columns,
            PhaseCandidate: dict(zip(("phase", "layout"), crossed(len(phases), len(LAYOUTS)), strict=True)),
            **{table: numbered(len(phases)) for table in (Prompts, PhaseReader)},
            LoadTest: columns_of(LoadTest, tests),
            Member: numbered(len(tests)),
            Odds: columns_of(Odds, [odds]),
            Team: columns_of(Team, [{"name": team} for team in teams]),
            PlanGpu: columns_of(PlanGpu, [{"name": gpu} for gpu in self.gpus]),
            Holding: columns_of(Holding, self.ledger("holdings")),
            Order: columns_of(Order, orders),
            OrderLine: numbered(min(len(orders), SUMMARY_ORDER_LINES)),
            BuyOrRent: numbered(len(self.gpus)),
            **{table: numbered(len(services)) for table in (Profile, ServiceTotal, Trouble)},
            **{table: numbered(1) for table in (Totals, PlanChecks, PlanFaults, PlanAlerts)},
            **self._by_quarter(services, len(teams)),
            **self._hosted_bills(services),
            **due_tables(len(self.quarters), self._latest_date()),
            Exposure: numbered(len(tests)),
            **log_tables(list(self.services.values())),
        }

    def _latest_date(self) -> int:
        """The number of the last quarter that a holding or an order names."""
        dates = (cast(Tree, row).get(key) for row in (*self.holdings, *self.orders) if row for key in DATE_KEYS)
        return max((quarter_index(date) for date in dates if date), default=0) - quarter_index(self.quarters[0]) + 1

    def _by_quarter(self, services: list[Row], teams: int) -> Data:
        count = len(self.quarters)
        periods = [
            {"name": name} | {column: value_at(self.document, (*path, index)) for column, path in PERIOD_PATHS.items()}
            for index, name in enumerate(self.quarters)
        ]
        stated = [
            value_at(self.document, stated_path(*item, index))
            for item in self.services.items()
            for index in range(count)
        ]
        limits = [
            {key: value_at(self.document, (*LIMITS, key, gpu, index)) for key in GpuLimit.inputs()}
            for gpu in self.gpus
            for index in range(count)
        ]
        service, period = crossed(len(services), count)
        has_model = np.repeat([bool(row["first_phase"]) for row in services], count)
        team = np.repeat([row["team"] for row in services], count)
        first_test = np.repeat([row["first_test"] for row in services], count)
        estimate = np.where(has_model, np.cumsum(has_model), 0)
        horizon = {"start": self.quarters[0], "quarters": count, "case": self.document.get("case")}
        return {
            Horizon: columns_of(Horizon, [horizon]),
            Period: columns_of(Period, periods),
            Cost: numbered(count),
            QuarterUse: numbered(count),
            GpuLimit: columns_of(GpuLimit, limits),
            GpuUse: numbered(len(limits)),
            FiscalYear: numbered((count + 2 * QUARTERS_PER_YEAR - 2) // QUARTERS_PER_YEAR),
            Stated: {"demand": array_of(stated, text=False)},
            Load: {"profile": service, "period": period},
            Estimate: {"load": np.flatnonzero(has_model) + 1},
            Share: {"first_test": first_test},
            Need: {"service_row": service, "period": period, "own_estimate": estimate},
            Peak: numbered(len(service)),
            Charge: {"service_row": service, "period": period, "team": team},
            Fleet: dict(zip(("plan_gpu", "period"), crossed(len(self.gpus), count), strict=True)),
            **case_tables(estimate, len(self.gpus), count),
            Chargeback: dict(zip(("team", "period"), crossed(teams, count), strict=True)),
        }

    def _hosted_bills(self, services: list[Row]) -> Data:
        apis = [name for name, api in self.scenario.catalog["apis"].items() if api.get("status") != RETIRED]
        served = [number for number, row in enumerate(services, start=1) if row["basis"] != FIXED]
        return {
            ApiBill: {
                "api_name": np.repeat(np.array(apis, dtype=object), len(served)),
                "service": np.tile(served, len(apis)),
            }
        }
