"""What differs between two scenarios, and how much of the change in the totals each difference accounts for."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import pandas as pd

from planner.analysis.ledger_changes import ledger_changes
from planner.analysis.tidy import Difference, differences, tidy
from planner.analysis.totals import totals
from planner.engine.plan import Plan
from planner.engine.result import Result
from planner.errors import InputError
from planner.orders.settle import settled
from planner.progress import Progress, unreported
from planner.rules.units import CENT_DIGITS
from planner.scenario.fields import Listed
from planner.scenario.overrides import with_value
from planner.scenario.raw import Tree
from planner.scenario.scenario import Scenario, build_scenario
from planner.scenario.schema import AUTO, LEDGER_ROWS
from planner.scenario.validate import KeyPath, dotted, node_at
from planner.scenario.write import flow_text

COMPARED = ("peak_gpus", "cash", "expense", "left_to_pay", "grid_gpus", "grid_cost_per_month")
NOT_INPUTS = ("title", "owner", "theme", "calculator", "compare", "what_if", "sweep", "case")
LAYOUT = {("plan", key) for key in ("gpus", *LEDGER_ROWS.values())}  # of the workbook. It follows the ledgers' rows
MOST_SERVICES_NAMED = 10  # more with the same change are one row
MOST_PROPOSALS = 20
LAST = ("orders",)  # so that other changes are weighed with the first scenario's orders


def _is_input(path: KeyPath) -> bool:
    is_shown_only = path[0] == "services" and path[2:3] in (("compare_with",), ("traffic",))
    return path[0] not in NOT_INPUTS and path not in LAYOUT and not is_shown_only


def _changes(before: Tree, after: Tree) -> Iterator[Difference]:
    found = [change for change in differences(before, after) if _is_input(change.path)]
    for path, old, new in sorted(found, key=lambda change: change.path[0] in LAST):
        if path[0] in LEDGER_ROWS and AUTO not in (old, new):
            for row in ledger_changes(old or [], new or []):
                yield Difference((*path, row.place), row.old, row.new)
        else:
            yield Difference(path, old, new)


def _text(value: Any, path: KeyPath, scenario: Scenario) -> str:
    """A value, or what stands in for it where the scenario gives none."""
    node = node_at(path)
    if value is None and path[0] in scenario.catalog and len(path) > 2:
        value = scenario.catalog[str(path[0])].get(str(path[1]), {}).get(str(path[-1]))
    if value is None:
        value = getattr(node.item if isinstance(node, Listed) else node, "default", None)
    return "(none)" if value is None else flow_text(value, node)


def _totals(result: Result) -> "pd.Series[float]":
    return pd.Series(dict(totals(result)), dtype=float)


class Step(NamedTuple):
    """A row of the table: one change, or the same change to many services."""

    name: str
    changes: list[Difference]


def _steps(changes: list[Difference]) -> list[Step]:
    def kind(change: Difference) -> object:
        is_a_key = change.path[0] == "services" and len(change.path) == 3
        return (change.path[2], flow_text(change.new)) if is_a_key else change.path

    groups: dict[object, list[Difference]] = defaultdict(list)
    for change in changes:
        groups[kind(change)].append(change)
    steps = []
    for change in changes:
        if len(group := groups[kind(change)]) <= MOST_SERVICES_NAMED:
            steps.append(Step(dotted(change.path), [change]))
        elif change is group[0]:
            steps.append(Step(f"services.*.{change.path[2]} ({len(group):,} services)", group))
    return steps


def _described(step: Step, first: Scenario, second: Scenario) -> dict[str, str]:
    olds = {_text(old, path, first) for path, old, _ in step.changes}
    path, _, new = step.changes[0]
    return {"input": step.name, "from": olds.pop() if len(olds) == 1 else "(various)", "to": _text(new, path, second)}


def diff(first: Scenario, second: Scenario, progress: Progress = unreported) -> tuple[pd.DataFrame, pd.DataFrame]:
    """One row for each change, made in turn on top of those before it, with their sum last; and both sides' totals.

    A change that leaves no total on its own is counted with the next. If both scenarios leave their orders to the
    planner, they are proposed afresh at each step or, if the steps are many, once after them all.
    """
    results = [settled(first), settled(second)]
    both_open = all(scenario.has_plan and Plan(scenario).proposes_orders for scenario in (first, second))
    document, target = (
        tidy(Result(scenario) if both_open else result, first.catalog)
        for scenario, result in zip((first, second), results, strict=True)
    )
    steps = _steps(list(_changes(document, target)))
    if proposes_last := both_open and len(steps) > MOST_PROPOSALS:
        document = tidy(results[0], first.catalog)
    start, end = (_totals(result) for result in results)
    shared = [name for name in COMPARED if name in start and name in end]
    reached, rows = start[shared], []
    for done, step in enumerate(steps):
        progress(done, len(steps))
        for path, _, new in step.changes:
            document = with_value(with_value(document, path, None), path, new)
            if path[0] == "services" and path[2:] == ("gpus",) and proposes_last:  # or the old choice would stay
                document = with_value(document, (*path[:2], "gpu"), None)
        try:
            now = _totals(settled(build_scenario(document, second.source, second.name, first.catalog))).reindex(shared)
        except InputError:
            now = reached * float("nan")
        rows.append(_described(step, first, second) | dict(now - reached))
        reached = now.fillna(reached)
    if (rest := (end[shared] - reached).round(CENT_DIGITS)).fillna(0).any():
        rows.append(
            {"input": "(orders, proposed afresh)" if proposes_last else "(the catalog)", "from": "", "to": ""}
            | dict(rest)
        )
    rows.append({"input": "Total change", "from": "", "to": ""} | dict(end[shared] - start[shared]))
    ends = pd.DataFrame({"total": shared, "A": start[shared].to_numpy(), "B": end[shared].to_numpy()})
    return pd.DataFrame(rows).round(CENT_DIGITS), ends


def _is_proposed(change: Difference) -> bool:
    """Whether it fills in what the base leaves to the planner: the orders, or a service's GPU."""
    match change.path:
        case ("orders",) | ("services", _, "gpu"):
            return change.old is None
    return False


def only_differences(scenario: Scenario, base: Scenario) -> Tree:
    """What a file that extends the base must say to give the scenario.

    Proposals that would come out the same are left out.
    """
    before, after = tidy(Result(base), base.catalog), tidy(settled(scenario), base.catalog)
    changes = list(differences(before, after))
    typed = [change for change in changes if not _is_proposed(change)]
    trial = before
    for path, _, new in typed:
        trial = with_value(trial, path, new)
    try:
        same = tidy(settled(build_scenario(trial, base.source, scenario.name, base.catalog)), base.catalog) == after
    except InputError:
        same = False
    document: Tree = {}
    for path, _, new in typed if same else changes:
        document = with_value(document, path, new)
    return document
