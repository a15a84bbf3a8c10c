"""Why a grid row or a service needs its GPUs, and what would make one that cannot be served work."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from math import ceil, floor, isnan, log
from typing import Any

from planner.engine.grid import Grid
from planner.engine.plan import Plan
from planner.engine.result import Result
from planner.formula import Cell, Evaluation, Input, Kind, Rule
from planner.formula.trace import Step, sources_of, value_of
from planner.rules.grid.rows import GridRow
from planner.rules.inputs.asks import Ask
from planner.rules.inputs.hardware import Gpu
from planner.rules.plan.demand import Load
from planner.rules.plan.needs import Need
from planner.rules.serving.rates import TunedSetup
from planner.scenario.effects import shares_gpus
from planner.scenario.raw import Tree
from planner.scenario.scenario import Scenario
from planner.scenario.schema import GRID_KEYS
from planner.scenario.validate import KeyPath, dotted

SHORT_DEPTH = 3
SEARCH_STEPS = 16
WHOLE_SEARCH_STEPS = 24  # a length is found to the token
FARTHEST = 4096  # times the present value
# How large a change each is taken to be, beside the logarithm of the ratio by which a number changes.
CHOICES = {("kv_cache", "fp8"): 0.3, ("weights", "fp8"): 0.4, ("weights", "int4"): 0.9}
OTHER_GPU = 1.0


@dataclass(frozen=True)
class Subject:
    """A row to explain, in a scenario that has been narrowed to it."""

    title: str
    scenario: Scenario
    path: KeyPath  # of its inputs
    row: int
    roots: tuple[Cell, ...]  # its GPU count comes first
    reason: Cell
    numbers: dict[str, tuple[float, int]]  # keys that might be changed: their value, and the direction that helps

    @property
    def is_service(self) -> bool:
        return self.path[0] == "services"

    def gpus_with(self, key: str, value: Any) -> float | None:
        changed = self.scenario.changed([((*self.path, key), value)])
        gpus: float = value_of(Result(changed).evaluation, self.roots[0], self.row)
        return None if isnan(gpus) else gpus


def _narrowed(scenario: Scenario, changes: Tree, without: tuple[str, ...]) -> Scenario:
    document = {key: value for key, value in scenario.document.items() if key not in without} | changes
    return scenario.with_document(document)


def grid_subject(result: Result, row: int) -> Subject:
    asked = Grid(result.scenario).values_of(row)
    keys = {"grid": {GRID_KEYS[axis]: value for axis, value in asked.items()}}
    scenario = _narrowed(result.scenario, keys, ("plan", "services", "holdings", "orders", "compare"))
    numbers = {"context": -1, "output_tokens": -1, "tokens_per_second": -1, "ttft_seconds": 1}
    title = (
        f"Row {row + 1}: {asked['model']} on {asked['gpu']}, {asked['context']:,} tokens of context, "
        f"{asked['users']:,} users"
    )
    movable = {key: (asked[key], sign) for key, sign in numbers.items() if asked[key]}
    return Subject(
        title, scenario, ("grid",), 0, (GridRow.fewest_gpus, GridRow.cost_per_month), GridRow.reason, movable
    )


def service_subject(result: Result, name: str, quarter: int) -> Subject:
    plan = Plan(result.scenario)
    services = plan.services if shares_gpus(plan.services[name]) else {name: plan.services[name]}
    scenario = _narrowed(result.scenario, {"services": services}, ("grid",))
    row = list(services).index(name) * len(plan.quarters) + quarter
    evaluation, load, numbers = Result(scenario).evaluation, Load(row + 1), {}
    if evaluation.item(load.phase.position) > 0:
        for key, cell, sign in (
            ("longest_tokens", load.phase.longest_tokens, -1),
            ("input_tokens", load.profile.input_tokens, -1),
            ("tokens_per_second", load.profile.service.tokens_per_second, -1),
            ("ttft_seconds", load.profile.ttft_seconds, 1),
        ):
            numbers[key] = (evaluation.item(cell), sign)
    return Subject(
        f"{name} in {plan.quarters[quarter]}", scenario, ("services", name), row, (Need.gpus,), Need.reason, numbers
    )


def _shown(step: Step, value: Any) -> str:
    unit = step.column().unit
    if isinstance(value, str | bool):
        return str(value)
    if unit.kind is Kind.SHARE:
        return f"{value * 100:.3g}%"
    number = f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    return number + {"billion": " weights", "count": "", "×": "", "": ""}.get(unit.symbol, f" {unit.symbol}")


def _value(evaluation: Evaluation, step: Step) -> Any:
    return value_of(evaluation, Cell(step.table, step.name), step.row)


def _is_empty(value: Any) -> bool:
    return isinstance(value, float) and isnan(value)


def _sources(evaluation: Evaluation, step: Step) -> list[Step]:
    """Values that are only passed on, empty or 0 are skipped."""
    found: list[Step] = []
    for source in [] if step.table is TunedSetup else sources_of(evaluation, step):
        column, value = source.column(), _value(evaluation, source)
        passed_on = column.label == step.column().label and value == _value(evaluation, step)
        is_index = column.unit.number_format == "0"
        if passed_on and isinstance(column, Rule):
            found += _sources(evaluation, source)
        elif not _is_empty(value) and not is_index and (value != 0 or step.table is Need):
            found.append(source)
    return list(dict.fromkeys(found))


def _mark(step: Step, unfolded_above: bool) -> str:
    if step.table is TunedSetup:
        return "  [fitted]"
    if isinstance(step.column(), Input):
        return f"  [input: {step.table.title}]"
    return "  (see above)" if unfolded_above else ""


def tree(
    evaluation: Evaluation, step: Step, depth: int, seen: set[Step], lead: str = "", branch: str = ""
) -> Iterator[str]:
    """A value and what it comes from, down to the inputs. What has been unfolded once is not unfolded again."""
    sources = _sources(evaluation, step)
    mark = _mark(step, unfolded_above=step in seen and bool(sources))
    yield f"{lead}{branch}{step.column().label}: {_shown(step, _value(evaluation, step))}{mark}"
    if step in seen or depth == 0:
        return
    seen.add(step)
    lead += {"├ ": "│ ", "└ ": "  "}.get(branch, "")
    for source in sources:
        yield from tree(evaluation, source, depth - 1, seen, lead, "└ " if source == sources[-1] else "├ ")


def _nearest_number(works: Callable[[float], float | None], now: float, sign: int, declared: Input) -> float | None:
    """The value closest to the present one that works, by bisection on its logarithm."""
    scale = 1 if declared.unit.is_whole else 10
    rounded = floor if sign < 0 else ceil
    bad, good = now, max(now * FARTHEST**sign, declared.low, 1 / scale)
    if works(rounded(good * scale) / scale) is None:
        return None
    for _ in range(WHOLE_SEARCH_STEPS if declared.unit.is_whole else SEARCH_STEPS):
        middle = (bad * good) ** 0.5
        bad, good = (middle, good) if works(rounded(middle * scale) / scale) is None else (bad, middle)
    return float(rounded(good * scale) / scale)


def remedies(subject: Subject) -> list[str]:
    """Single changes that would let the row be served, the smallest first."""
    found: list[tuple[float, str, Any]] = []
    for key, (now, sign) in subject.numbers.items():
        declared = Ask.inputs().get(key, Ask.inputs()["context"])
        if value := _nearest_number(partial(subject.gpus_with, key), now, sign, declared):
            found.append((abs(log(value / now)), key, value))
    if subject.numbers:
        found += [(size, key, value) for (key, value), size in CHOICES.items() if subject.gpus_with(key, value)]
        gpus = Result(subject.scenario).evaluation[Gpu.name]
        if first_that_works := next((name for name in gpus if subject.gpus_with("gpus", name)), None):
            found.append((OTHER_GPU, "gpus", first_that_works))
    return [
        f"{dotted((*subject.path, key))}={value if isinstance(value, str) else f'{value:.10g}'}  "
        f"(GPUs: {subject.gpus_with(key, value):,.0f})"
        for _, key, value in sorted(found, key=lambda item: item[0])
    ]


def explain(subject: Subject, depth: int) -> Iterator[str]:
    evaluation = Result(subject.scenario).evaluation
    yield subject.title
    if reason := value_of(evaluation, subject.reason, subject.row):
        yield reason
    if isnan(value_of(evaluation, subject.roots[0], subject.row)):
        changes = remedies(subject)
        yield "It cannot be served. " + (
            "Any one of these would work, the nearest first:" if changes else "No single change would work."
        )
        yield from (f"  --set {change}" for change in changes)
        return
    roots = [root for root in subject.roots if not isnan(value_of(evaluation, root, subject.row))]
    depths = {"In short": SHORT_DEPTH, "In full": depth} if depth > SHORT_DEPTH else {"": depth}
    for title, levels in depths.items():
        seen: set[Step] = set()
        yield f"\n{title}"
        for root in roots:
            yield from tree(evaluation, Step(root.table, root.name, subject.row), levels, seen)
