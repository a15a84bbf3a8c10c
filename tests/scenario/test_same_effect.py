"""Any valid setting has the same effect through --set, extends, a what-if and the workbook, however it is spelt."""

import random
import re
from functools import reduce

import openpyxl
import pandas as pd
import pytest
from support import NO_OTHER_WARNING, built, edited, write_yaml

import planner
from planner.analysis.cases import BatchScenario, cases_of, run_case
from planner.catalog.catalog import shipped_catalog
from planner.formula import Kind
from planner.rules.inputs.asks import Calculator, Selection
from planner.scenario.effects import no_effect
from planner.scenario.overrides import parse_assignment
from planner.scenario.raw import value_at
from planner.workbook.layout.book import name_of
from planner.workbook.layout.input_paths import INPUT_TABLES, declared_at, input_paths

pytestmark = pytest.mark.filterwarnings(*NO_OTHER_WARNING)

PLAN = """
assumptions: {rental_trend: 5%, demand: high}
prices: {H100-SXM: {on_demand: 3.6}, h200: {on_demand: 4.4, purchase: 40k}}
apis: {gpt-5.4-mini: {input: 0.7}}
plan: {start: 2027-Q1, quarters: 3, budget: 500k, limits: {spend: 9M, supply: {h100: 64}}}
services:
  support chat:
    {model: llama-3.3-70b, weights: fp8, gpus: h100, requests_per_second: 40, growth: 15%,
     measured: {requests_per_second: 5, gpus: 2}, migration: {quarter: 2027-Q3, gpu: h200}}
  Agent_v1.5: {model: qwen3-32b, gpus: h200, active_users: 90k, requests_per_user_per_day: 9, regions: 4}
  translation: {api: gpt-5.4-mini, concurrent_users: [10, 20, 30]}
  fine-tuning: {gpus: h100, fixed_gpus: 16}
holdings: [{gpu: h100, count: 16, term: reserved_1y, since: 2026-Q3, until: 2027-Q2}]
orders: [{gpu: h200, count: 8, term: reserved_3y, ordered: 2027-Q2}]
"""
GRID = """
assumptions: {headroom: 10%}
prices: {h100: {on_demand: 3}}
grid: {models: [llama-3.1-8b, qwen3-32b], gpus: [h100, h200], context: [2k, 16k], users: 300}
"""
IN_USE = {"H100-SXM", "H200-SXM", "qwen3-32b", "chat", "OpenAI/gpt-5.4-mini", "base", "hopper", "measured"}
OTHERS = {"model": ["llama-3.1-8b", "gpt-oss-120b"], "gpu": ["H100-SXM", "H200-SXM"], "currency": ["EUR"]}
OTHERS |= {"pool": ["shared"]}
ONLY_FOR = {"failover": "Agent_v1.5", "pool": "Agent_v1.5", "deferrable": "support chat"}  # or they might clash
QUARTERS = ["2026-Q4", "2027-Q1", "2027-Q2"]
ROUNDS = 4


def respelt(pick, name):
    """Another accepted spelling of a key or a name."""
    forms = [name]
    if name in shipped_catalog()["gpus"]:
        forms += [*shipped_catalog()["gpus"][name]["aliases"].split(), f"NVIDIA {name}"]
    if name.startswith("OpenAI/"):
        forms.append(name.partition("/")[2])
    text = re.sub(r"[-_ ]", lambda _: pick.choice("-_ "), pick.choice(forms))
    return pick.choice([str, str.upper, str.lower, str.title])(text)


def new_value(pick, result, column, declared, old):
    """The value for a cell, and the same as a person might write it in a scenario."""
    if declared.unit.kind is Kind.QUARTER:
        quarter = "2027-Q3" if column == "until" else pick.choice(QUARTERS)
        return quarter, pick.choice([quarter, f"{quarter[5:]} {quarter[:4]}", quarter.replace("-Q", "q")])
    if declared.unit.is_text:
        choices = OTHERS.get(column.split("_")[-1]) or declared.choices
        choices = list(result.evaluation[choices()] if callable(choices) else choices)
        choice = pick.choice([choice for choice in choices if choice not in (old, "owned")] or choices)
        return choice, choice if column in ("currency", "pool") else respelt(pick, choice)
    if old != old or old == 0:
        old = {Kind.SHARE: 0.2, Kind.TOKENS: 900}.get(declared.unit.kind, 30_000 if column == "purchase" else 3)
    number = min(max(float(f"{old * pick.choice([0.6, 1.5]):.3g}"), declared.low), declared.high)
    number = round(number) if declared.unit.is_whole else number
    if number == old:  # it was rounded back, or is at a limit
        number = old + 1 if old + 1 <= declared.high else old / 2
    return number, f"{number * 100:.12g}%" if declared.unit.kind is Kind.SHARE else repr(number)


def is_settable(document, path):
    """Spare rows of a ledger, entries that nothing uses and half a load test are no valid settings on their own."""
    if path[0] in ("holdings", "orders"):
        return path[1] == 0
    if path[0] in shipped_catalog():
        return path[1] in IN_USE
    if path[-1] in ONLY_FOR:
        return path[1] == ONLY_FOR[path[-1]]
    if "measured" in path:
        return value_at(document, (*path[:3], "gpus")) is not None
    return not no_effect(document, path)


def all_settings(pick, result, cells):
    """For each kind of input cell, one that the scenario uses: its place, its path and a new value."""
    for table in filter(result.evaluation.has, INPUT_TABLES):
        for column in () if table in (Calculator, Selection) else table.inputs():
            paths = input_paths(result, table, column)
            rows = [row for row, path in enumerate(paths) if path and is_settable(result.scenario.document, path)]
            if rows and name_of(table, column) in cells:
                row = pick.choice(rows)
                old = result.evaluation.column(table, column).tolist()[row]
                values = new_value(pick, result, column, declared_at(table, column, paths[row]), old)
                yield (name_of(table, column), row), paths[row], *values


def dotted(pick, path):
    return "".join(f"[{step}]" if isinstance(step, int) else f".{respelt(pick, step)}" for step in path)[1:]


def as_file(pick, settings, changed):
    """A file replaces a list whole, so it takes the rest of each from the scenario."""
    content = {}
    for _, path, _, text in settings:
        keys = path[: next((place for place, step in enumerate(path) if isinstance(step, int)), len(path))]
        value = text if keys == path else value_at(changed.document, keys)
        reduce(lambda section, key: section.setdefault(key, {}), keys[:-1], content)[keys[-1]] = value

    def spelt(item):
        if isinstance(item, dict):
            return {respelt(pick, key): spelt(value) for key, value in item.items()}
        return list(map(spelt, item)) if isinstance(item, list) else item

    return spelt(content)


def tables(result):
    result = planner.Result.of(result)
    return [result.table(name) for name in result.names if name not in ("alternatives", "savings")]


def groups(settings, pick):
    """Both figures of a load test together would be a new test, which only cells can tell from a corrected one."""
    pick.shuffle(settings)
    settings.sort(
        key=lambda setting: "measured" not in setting[1] or setting[1][-1] not in ("gpus", "requests_per_second")
    )
    return [settings[start::ROUNDS] for start in range(ROUNDS)]


@pytest.mark.parametrize("group", range(ROUNDS))
@pytest.mark.parametrize("text", [PLAN, GRID], ids=["plan", "grid"])
def test_every_way_of_giving_a_setting_has_the_same_effect(tmp_path, text, group):
    """Between them, the groups change every kind of input."""
    pick = random.Random(0)
    base, book = write_yaml(tmp_path, text), built(tmp_path, text)
    before = planner.evaluate(planner.load(base))
    settings = groups(
        list(all_settings(pick, before, openpyxl.load_workbook(book, read_only=True).defined_names)), pick
    )[group]

    def assignments():
        return {dotted(pick, path): text for _, path, _, text in settings}

    typed = planner.load(edited(book, {cell: value for cell, _, value, _ in settings}))
    for _, path, value, _ in settings:
        assert value_at(typed.document, path) == value, path
    expected = tables(planner.evaluate(typed))
    assert not all(map(pd.DataFrame.equals, expected, tables(before)))

    sets = [parse_assignment(f"{path}={text}") for path, text in assignments().items()]
    child = write_yaml(tmp_path, {"extends": base.name} | as_file(pick, settings, typed), "child.yaml")
    cases = write_yaml(tmp_path, {"extends": base.name, "what_if": {"case": assignments()}}, "cases.yaml")
    in_batch = BatchScenario.of(planner.load(cases))
    results = {
        "--set": planner.evaluate(planner.load(base, sets)),
        "--set on the workbook": planner.evaluate(planner.load(book, sets)),
        "changed": planner.evaluate(before.scenario.changed(assignments())),
        "extends": planner.evaluate(planner.load(child)),
        "what_if": run_case(in_batch, list(cases_of(in_batch, 0))[1], hold_orders=False)[0],
    }
    for way, result in results.items():
        for found, wanted in zip(tables(result), expected, strict=True):
            pd.testing.assert_frame_equal(found, wanted, obj=way)
