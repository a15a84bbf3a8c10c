"""The cases of a batch: each scenario as it is, its what-ifs, and every combination of its sweep."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any, cast

from planner.analysis.totals import TotalFigures, totals
from planner.engine.plan import Plan
from planner.engine.result import Result
from planner.errors import InputError
from planner.orders.settle import settled
from planner.rules.reports.plan_summary import Totals
from planner.scenario.overrides import swept_values
from planner.scenario.raw import value_at
from planner.scenario.scenario import Scenario
from planner.scenario.schema import AUTO
from planner.scenario.write import flow_text

MOST_CASES = 100_000
LONGEST_NAME = 80
BASE = "base"
HELD, PROPOSED, ITS_OWN = "held", "proposed", "its own"  # where a case's orders come from

Changes = tuple[tuple[str, Any], ...]


class Figures(TotalFigures, total=False):
    """All that a case may give."""

    orders: str  # HELD, PROPOSED or ITS_OWN
    notes: str
    error: str
    cash_held: float
    expense_held: float
    left_to_pay_held: float
    left_to_pay_proposed: float
    cash_proposed: float
    expense_proposed: float
    workbook: str  # the name of its file


def describe(changes: Changes) -> str:
    return ", ".join(f"{path}={value if isinstance(value, str) else flow_text(value)}" for path, value in changes)


@dataclass(frozen=True)
class Case:
    name: str
    scenario_index: int  # which of the batch's scenarios it changes
    changes: Changes = ()
    is_what_if: bool = False

    @property
    def settings(self) -> Changes:
        """Its changes, and its name for the headline."""
        return (*self.changes, ("case", self.name[:LONGEST_NAME])) if self.changes else ()


@dataclass(frozen=True)
class BatchScenario:
    """A scenario of the batch: as it was given, and with its own orders and GPUs written in."""

    given: Scenario
    held: Scenario

    @staticmethod
    def of(scenario: Scenario) -> "BatchScenario":
        try:
            document = settled(scenario).scenario.document
        except InputError:  # its base case will say why
            return BatchScenario(scenario, scenario)
        return BatchScenario(scenario, scenario.with_document(document))

    @property
    def proposes_orders(self) -> bool:
        return self.given.has_plan and Plan(self.given).proposes_orders


def _is_about_orders(path: str) -> bool:
    return path.lower().startswith("orders")


def cases_of(base: BatchScenario, scenario_index: int, prefix: str = "") -> Iterator[Case]:
    """A path that the schema does not allow, or a * that matches nothing, is an error here, before any case runs."""
    what_ifs, sweep = (value_at(base.given.raw, [key]) or {} for key in ("what_if", "sweep"))
    for path in {path for changes in (*what_ifs.values(), sweep) for path in changes or ()}:
        scenario = base.held if _is_about_orders(path) else base.given
        scenario.places(path)
    swept = swept_values(base.given.raw)
    if (count := len(what_ifs) + prod(map(len, swept.values()))) > MOST_CASES:
        raise InputError(
            f"{base.given.source}: {count:,} cases are past the limit of {MOST_CASES:,}. Sweep fewer values."
        )
    yield Case(prefix or BASE, scenario_index)
    if prefix:
        prefix += ": "
    for name, changes in what_ifs.items():
        label = f"{name} (what-if)" if prefix + name == BASE else prefix + name
        yield Case(label, scenario_index, tuple((changes or {}).items()), is_what_if=True)
    if swept:
        for combination in product(*swept.values()):
            changes = tuple(zip(swept, combination, strict=True))
            yield Case(prefix + describe(changes), scenario_index, changes)


def _with_orders_held(base: BatchScenario, case: Case) -> Result:
    scenario = base.held if base.proposes_orders else base.given
    return settled(scenario.changed(case.settings))


def _with_orders_proposed(base: BatchScenario, case: Case) -> Result:
    return settled(base.given.changed((*case.settings, ("orders", AUTO))))


def _orders_of(base: BatchScenario, case: Case, hold_orders: bool) -> str:
    if any(_is_about_orders(path) for path, _ in case.changes):
        return ITS_OWN
    return PROPOSED if base.proposes_orders and not hold_orders else HELD


def _add_both_ways(figures: Figures, base: BatchScenario, case: Case) -> None:
    """A way in which no plan keeps within the limits is left out. Orders of a case's own are only held."""
    with suppress(InputError):
        held = totals(_with_orders_held(base, case)) if figures["orders"] == PROPOSED else figures
        figures["cash_held"], figures["expense_held"] = held["cash"], held["expense"]
        figures["left_to_pay_held"] = held["left_to_pay"]
    if figures["orders"] == ITS_OWN:
        return
    with suppress(InputError):
        proposed = totals(_with_orders_proposed(base, case)) if figures["orders"] == HELD else figures
        figures["cash_proposed"], figures["expense_proposed"] = proposed["cash"], proposed["expense"]
        figures["left_to_pay_proposed"] = proposed["left_to_pay"]


def run_case(base: BatchScenario, case: Case, hold_orders: bool) -> tuple[Result, Figures]:
    """The case's result and its figures. Those of a what-if are given both ways: with orders held, and proposed."""
    orders = _orders_of(base, case, hold_orders)
    result = _with_orders_proposed(base, case) if orders == PROPOSED else _with_orders_held(base, case)
    figures = cast(Figures, totals(result))  # to which the rest are added
    if not result.scenario.has_plan:
        return result, figures
    figures["orders"] = orders
    figures["notes"] = " ".join(" ".join(result.notes).split())
    if not result.evaluation.item(Totals.complete):
        figures["error"] = result.evaluation.item(Totals.gap_words)
    if case.is_what_if:
        _add_both_ways(figures, base, case)
    return result, figures
