"""A scenario as a workbook carries it: with every choice written out, and no path of the machine that built it."""

import warnings
from typing import Any

from planner.analysis.case_names import folders_in, without_folders
from planner.catalog.catalog import Catalog, recipe_of
from planner.catalog.models import catalog_name
from planner.engine.grid import Grid
from planner.engine.plan import Plan
from planner.engine.result import Result
from planner.errors import InputWarning
from planner.rules.inputs.assumptions import GRID_MARGINS
from planner.scenario.document import Document, as_tree
from planner.scenario.odds import without_lost_odds
from planner.scenario.overrides import parse_path, with_value
from planner.scenario.raw import Section, Tree, as_list
from planner.scenario.schema import LEDGER_ROWS
from planner.scenario.traffic import names_a_log
from planner.scenario.validate import KeyPath


def _filled(choices: Section) -> Tree:
    return {key: value for key, value in choices.items() if value is not None}


def pins(result: Result) -> dict[KeyPath, Any]:
    """The choices that decide where cells lie or start out, by path. Written out, they survive any edit."""
    scenario = result.scenario
    chosen: dict[KeyPath, Any] = {("calculator",): _filled(result.calculation)}
    if scenario.has_grid:
        chosen["compare",] = _filled(Grid(scenario).selection)
    if scenario.has_grid and scenario.has_plan:  # the margins on the Inputs sheet are the plan's alone
        chosen |= {("grid", axis): Grid(scenario).axes[axis] for axis in GRID_MARGINS}
    if scenario.has_plan:
        plan = Plan(scenario)
        chosen |= {("plan", key): len(plan.ledger(name)) for name, key in LEDGER_ROWS.items()}
        chosen["plan", "gpus"] = plan.gpus
    return chosen


def _without_paths(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_paths(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_without_paths, value))
    return without_folders(value, folders_in(value)) if isinstance(value, str) else value


def _cases_without_logs(document: Document) -> Tree:
    """Without its folder, a log's name could be taken for another file, and its options may hold a key."""
    overrides = {
        "what_if": {name: list(changes.items()) for name, changes in document.get("what_if", {}).items()},
        "sweep": {
            path: [(path, value) for value in as_list(values)] for path, values in document.get("sweep", {}).items()
        },
    }
    kept: Tree = {}
    for section in overrides.keys() & document.keys():
        cases = overrides[section]
        lost = [name for name in cases if any(names_a_log(parse_path(path), value) for path, value in cases[name])]
        if lost:
            message = f"Left out of what is written, since each reads a log of its own: {', '.join(lost)}."
            warnings.warn(message, InputWarning, stacklevel=2)
        kept[section] = {name: case for name, case in as_tree(document)[section].items() if name not in lost}
    return kept


def _from_catalog(name: str, models: dict[str, Tree]) -> bool:
    """Whether a model can be made again from its recipe, with no file to read."""
    base = models[name].get("base")
    if base is None:
        return True
    if base in models and base != name:
        return _from_catalog(base, models)
    return bool(catalog_name(base))


def portable(result: Result) -> tuple[Tree, Catalog]:
    scenario = result.scenario
    document = without_lost_odds({**scenario.document, **_without_paths(_cases_without_logs(scenario.document))})
    for path, value in pins(result).items():
        document = with_value(document, path, value)
    models, rows = dict(document.get("models", {})), dict(scenario.catalog["models"])
    for name in [name for name in models if not _from_catalog(name, models)]:  # its figures stand in the catalog
        rows[name] = {key: value for key, value in rows[name].items() if key != "recipe"}
        models[name] = {
            key: value for key, value in models[name].items() if key not in recipe_of(scenario.catalog["models"][name])
        }
    return document | {"title": scenario.title, "models": models}, scenario.catalog | {"models": rows}
