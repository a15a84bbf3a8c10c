"""Inputs are edited at random. A spreadsheet engine must then give what Python gives, and so must a rebuild."""

import random

import pytest
from support import (
    ENGINES,
    NO_OTHER_WARNING,
    SCENARIOS,
    built,
    disagreements,
    edited,
    formulas,
    named_values,
    needs_libreoffice,
    recalculated,
    saved_by_libreoffice,
    stored_values,
    write_yaml,
)

import planner
from planner.analysis.portable import portable
from planner.formula import Input, Kind
from planner.rules.inputs.asks import Selection
from planner.scenario.overrides import with_value
from planner.scenario.scenario import build_scenario
from planner.workbook.layout.book import name_of
from planner.workbook.layout.input_paths import LEDGERS, declared_at, input_paths
from planner.workbook.sheets.choices import OUT_OF_DATE
from planner.workbook.write import lay_out

GRID = """
grid:
  models: [llama-3.1-8b, llama-3.3-70b, qwen3-30b-a3b]
  gpus: [H100-SXM, L40S]
  context: [2k, 16k]
  users: [4, 200]
prices: {H100-SXM: {on_demand: 3.00}}
"""
PLAN = SCENARIOS / "quarterly-plan.yaml"
QUARTERS = [f"{year}-Q{quarter}" for year in (2026, 2027, 2028) for quarter in (1, 2, 3, 4)]
STAYS_VALID = {
    "service_failover": ["no"],  # most services have one region
    "holding_since": ["2025-Q1", "2026-Q2"],
    "holding_until": QUARTERS[4:],
    "holding_term": ["reserved_3y"],
}
PAIRED = ("service_measured_requests_per_second", "service_measured_gpus")
MACHINERY = ("Input checks", "As built")  # they hold what was built, so an edit is meant to differ from a rebuild


def new_value(pick, book, name, declared, old):
    if name in STAYS_VALID:
        return pick.choice(STAYS_VALID[name])
    if declared.unit.kind is Kind.QUARTER:
        return pick.choice(QUARTERS)
    if name in ("axis_model", "service_model", "service_migration_model"):
        return pick.choice(["llama-3.1-8b", "qwen3-32b", "gpt-oss-120b", "deepseek-v3.2", "qwen3.5-27b", "bert-base"])
    if declared.unit.is_text:
        choices = book.evaluation[declared.choices()] if callable(declared.choices) else declared.choices
        return pick.choice([choice for choice in choices if choice not in ("OpenAI/gpt-4", "MI325X")][:40] or ["EUR"])
    if name.endswith("_price") and old != old:
        return 2.5
    if name == "price_purchase":
        return pick.choice([20_000, 45_000])
    if old != old or old == 0:
        old = {Kind.SHARE: 0.2, Kind.TOKENS: 900}.get(declared.unit.kind, 3)
    value = min(max(old * pick.choice([0.3, 0.7, 1.3, 2.5]), declared.low), declared.high)
    return round(value) if declared.unit.is_whole else value


def random_edits(book, seed, share):
    """For a share of the kinds of input, a new value in a row that the scenario uses."""
    pick, edits = random.Random(seed), {}
    used = str(book.result.scenario.document) + " base hopper vllm chat measured similar"
    for table, column in book.places:
        name, declared = name_of(table, column), table.columns[column]
        if not isinstance(declared, Input) or table is Selection or (pick.random() > share and name not in PAIRED):
            continue
        paths = input_paths(book.result, table, column)
        if paths[0] and paths[0][:2] == ("plan", "limits"):  # test_green_tick.py has these
            continue
        rows = [
            row
            for row, path in enumerate(paths)
            if path and (len(path) < 3 or str(path[1]) in used or path[0] in ("grid", *LEDGERS.values()))
        ]
        if rows:
            row = rows[0] if name in PAIRED else pick.choice(rows[:2] if table in LEDGERS else rows)
            edits[name, row] = (
                paths[row],
                new_value(
                    pick,
                    book,
                    name,
                    declared_at(table, column, paths[row]),
                    book.evaluation.column(table, column).tolist()[row],
                ),
            )
    if book.result.scenario.has_plan:
        spare, order = (
            len(book.result.orders) + 2,
            {"gpu": "H100-SXM", "count": 16, "term": "owned", "ordered": pick.choice(QUARTERS)},
        )
        edits |= {(f"order_{key}", spare): (("orders", spare, key), value) for key, value in order.items()}
        edits["order_count", 5] = ("orders", 5, "count"), 0
        held = {"gpu": "H200-SXM", "count": 4, "term": "reserved_1y", "until": "2027-Q3"}
        edits |= {(f"holding_{key}", 4): (("holdings", 4, key), value) for key, value in held.items()}
    return edits


def edit_both_ways(tmp_path, scenario, seed, share):
    """The workbook with cells typed in, and one that Python built with the same inputs."""
    result = planner.evaluate(planner.load(write_yaml(tmp_path, scenario) if isinstance(scenario, str) else scenario))
    planner.write_workbook(result, tmp_path / "book.xlsx")
    edits = random_edits(lay_out(result), seed, share)
    document, catalog = portable(result)
    for path, value in edits.values():
        document = with_value(document, path, value)
    changed = planner.evaluate(build_scenario(document, "edits", "edits", catalog))
    planner.write_workbook(changed, tmp_path / "python.xlsx")
    return edited(tmp_path / "book.xlsx", {cell: value for cell, (_, value) in edits.items()}), result, changed


def without_flags(found):
    return [item for item in found if OUT_OF_DATE not in item and item[0][0] not in MACHINERY][:10]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(("seed", "share"), [(1, 1.0), (2, 0.15), (3, 0.3), (4, 0.15)])
@pytest.mark.parametrize("scenario", [GRID, PLAN], ids=["grid", "plan"])
def test_a_spreadsheet_follows_edits_as_python_does(tmp_path, scenario, seed, share, engine):
    book, _, _ = edit_both_ways(tmp_path, scenario, seed, share)
    assert without_flags(disagreements(recalculated(book, engine), tmp_path / "python.xlsx")) == []


@pytest.mark.parametrize("engine", ENGINES)
def test_edits_change_the_layout_and_rule_rows_out(tmp_path, engine):
    book = built(tmp_path, GRID)
    changes = {"grid.tokens_per_second": 70, "assumptions.memory_utilization": 0.8, "gpus.H100-SXM.memory_gib": 40}
    before, after = (
        planner.evaluate(planner.load(tmp_path / "scenario.yaml", overrides)).grid for overrides in ({}, changes)
    )
    assert (before.feasible & ~after.feasible).any()
    assert (after.feasible & (before.layout != after.layout)).any()
    typed = edited(book, {"axis_tokens_per_second": 70, "memory_utilization": 0.8, ("gpu_memory_gib", 12): 40})
    found = named_values(typed, recalculated(typed, engine), "grid_layout_name", "grid_fewest_gpus")
    assert [name or "" for name in found["grid_layout_name"]] == after.layout.tolist()
    assert [gpus or 0 for gpus in found["grid_fewest_gpus"]] == after.gpus.fillna(0).tolist()


@pytest.mark.parametrize("seed", [pytest.param(seed, marks=needs_libreoffice) for seed in (5, 6, 7)])
@pytest.mark.parametrize("scenario", [GRID, PLAN], ids=["grid", "plan"])
@pytest.mark.filterwarnings(*NO_OTHER_WARNING)
def test_a_rebuild_of_a_saved_workbook_has_its_numbers_in_the_same_cells(tmp_path, scenario, seed):
    saved = saved_by_libreoffice(edit_both_ways(tmp_path, scenario, seed, 1.0 if seed == 5 else 0.2)[0])
    rebuilt, shown = built(tmp_path, saved, "rebuilt.xlsx"), stored_values(saved)
    moved = formulas(rebuilt).keys() ^ formulas(tmp_path / "book.xlsx").keys()
    assert sorted(place for place in moved if place[0] != "As built")[:10] == []  # it grows with the list of savings
    assert without_flags(disagreements({place: shown.get(place) for place in formulas(saved)}, rebuilt)) == []


@pytest.mark.parametrize("engine", ENGINES[1:])  # formualizer's ROW() of a range gives only the first row
@pytest.mark.parametrize(
    ("cell", "value", "address"),
    [
        ("headroom", None, "Inputs!C11"), ("memory_utilization", 0, "Inputs!C18"), ("discount_rate", "ten", "Inputs!C"),
        (("price_on_demand", 12), None, "Prices!I18"), (("price_on_demand", 12), 0, "Prices!I18"),
        (("order_ordered", 0), "soon", "Orders!E6"), (("order_count", 0), 1.5, "Orders!C6"),
        (("service_model", 0), "*", "Services!C7"), (("gpu_generation", 3), "x", "GPUs!C9"),
    ],
)  # fmt: skip
def test_a_bad_input_is_named_and_gives_no_total(tmp_path, cell, value, address, engine):
    book = edited(built(tmp_path, PLAN), {cell: value})
    values = recalculated(book, engine)
    found = named_values(book, values, "master_check", "total_cash")
    assert found["master_check"][0].startswith(f"✗ Check failed: {address}")
    assert values["Summary", 5, 1].startswith(f"No answer: {address}")
    assert not isinstance(found["total_cash"][0], int | float)
    with pytest.raises(planner.InputError, match=address):
        planner.load(book)
