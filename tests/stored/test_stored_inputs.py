"""Every input of a file that an earlier release wrote comes through. README.md says how the files were made."""

import copy
import shutil

import openpyxl
import pytest
import yaml
from support import cells_named, edited

import planner
from planner.analysis.portable import portable
from planner.catalog.catalog import shipped_catalog
from planner.scenario.overrides import parse_path
from planner.scenario.raw import as_list, value_at
from planner.workbook.layout.book import name_of
from planner.workbook.layout.input_paths import CATALOGS, INPUT_TABLES


@pytest.fixture(scope="module")
def book(stored, opened):
    return opened(stored / "edited.xlsx")


@pytest.fixture(scope="module")
def scenarios(book, stored, opened, pulled, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    planner.write_workbook(planner.evaluate(book[0]), folder / "rebuilt.xlsx")
    paths = {
        "pulled then": stored / "pulled.yaml",
        "pulled now": pulled(stored / "edited.xlsx", folder / "pulled.yaml"),
        "rebuilt": folder / "rebuilt.xlsx",
    }
    found = {way: opened(path) for way, path in paths.items()}
    assert {way: said for way, (_, said) in found.items() if said} == {}
    return {"workbook": book[0]} | {way: scenario for way, (scenario, _) in found.items()}


def typed(stored):
    return {key: value for *_, value, key in yaml.safe_load((stored / "typed.yaml").read_text()) if key}


def found_at(scenario, keys):
    document, _ = portable(planner.evaluate(scenario))  # with the choices that a tidy file leaves implied
    return {key: value_at(document, parse_path(key)) for key in keys}


@pytest.mark.parametrize("way", ["workbook", "pulled then", "pulled now", "rebuilt"])
def test_everything_that_was_typed_comes_through(stored, scenarios, way):
    assert found_at(scenarios[way], typed(stored)) == typed(stored)
    document = scenarios[way].document
    assert document["what_if"] == {"busier": {"assumptions.demand_change": "30%", "services.chat.growth": "25%"}}
    assert document["sweep"] == {"assumptions.headroom": ["10%", "30%"]}
    assert set(as_list(document["plan"]["limits"]["owned_power_kw"])) == {75}
    # As LibreOffice worked them out: the user's own models and GPUs, with none of the plan's margins.
    costs = planner.evaluate(scenarios[way]).grid.cost_per_month.tolist()
    assert costs == pytest.approx([1504.8, 1504.8, 1026, 2052, 1504.8, 1504.8, 1026, 1026])


def test_every_input_cell_has_the_value_that_the_file_shows(stored, book):
    """The edited ones and the rest. The file is read by openpyxl, and new catalog entries follow its own."""
    workbook = openpyxl.load_workbook(stored / "edited.xlsx", data_only=True)
    evaluation, compared, unlike = planner.evaluate(book[0]).evaluation, 0, []
    for table in INPUT_TABLES:
        for column in (column for column in table.inputs() if name_of(table, column) in workbook.defined_names):
            cells, values = cells_named(workbook, name_of(table, column)), evaluation.column(table, column).tolist()
            for cell, value in zip(cells, values, strict=table not in CATALOGS):
                if cell.value is not None:
                    compared += 1
                    if cell.value != pytest.approx(value):
                        unlike.append((table.prefix, column, cell.value, value))
    assert [item[:3] for item in unlike] == [
        ("service", "measured_gpu", "H100-SXM"),  # of a service that has no load test
        ("service", "measured_model", "llama-3.1-8b"),
        ("service", "migration_weights", "int8"),  # in a grey cell
        ("tuning", "network_us", 20),  # assumed then, and fitted since
    ]
    assert compared > 5000


@pytest.mark.parametrize("way", ["workbook", "pulled now", "rebuilt"])
def test_defaults_that_have_changed_stay_as_the_workbook_shows_them(scenarios, way):
    scenario = scenarios[way]
    assert scenario.document["assumptions"]["memory_utilization"] == 0.9
    assert [scenario.rows("workloads")[name]["peak_to_average"] for name in ("rag", "manuals")] == [3.5, 3.5]
    assert scenario.rows("models")["long-qwen"]["max_context"] == 131072
    assert scenario.rows("gpus")["TPU-v6e"].get("link_gb_s", 32) == 32
    cash = [planner.evaluate(each).costs.cash.sum() for each in (scenario, scenarios["workbook"])]
    assert cash[0] == pytest.approx(cash[1])


def test_it_names_what_it_cannot_carry_and_gives_both_totals(book):
    scenario, said = book
    assert said == [
        "These are not inputs, so what was typed there stays in that file only: Services!G45 (int8).",
        "The plan's cash is $1,279,065 in the file. From its inputs, this release gives "
        f"${planner.evaluate(scenario).costs.cash.sum():,.0f}.",
    ]


def test_a_load_test_typed_afresh_is_of_the_service_as_it_stands(book):
    assert book[0].document["services"]["triage"]["measured"]["output_tokens"] == 280


def test_a_rolled_scenario_comes_through(stored, opened):
    scenario, said = opened(stored / "rolled.yaml")
    moved = ("holdings", "orders", "actuals", "budget", "users", "per_second", "by_quarter", "launch", "price")
    kept = {key: value for key, value in typed(stored).items() if not any(word in key for word in moved)}
    assert found_at(scenario, kept) == kept
    assert said == []
    expected = {
        "plan.start": "2027-Q2",
        "plan.budget[0]": 750_000,
        "services.chat.active_users": 250_000 * 1.12,
        "services.manuals.requests_per_second": [4, 9, 6, 6],
        "holdings[2].count": 16,
    }
    assert found_at(scenario, expected) == expected
    assert planner.evaluate(scenario).costs.cash.notna().all()


@pytest.mark.parametrize("name", ["small.yaml", "small.xlsx"])
def test_the_small_plan_gives_the_figures_in_its_comments(stored, opened, name):
    scenario, said = opened(stored / name, {"assumptions.headroom": "50%"} if name.endswith("yaml") else {})
    result = planner.evaluate(scenario)
    assert result.sizing.gpus.tolist() == [8, 14]
    assert result.costs.cash.tolist() == [35_040, 74_460]
    assert result.grid.kv_gib.tolist() == [2]
    assert said == []


def test_a_renamed_catalog_entry_is_named(stored, opened, tmp_path):
    book = edited(tmp_path / shutil.copy(stored / "small.xlsx", tmp_path), {"gpu_name": "Ours", "gpu_link": "nvlink"})
    assert "(Ours)" in " ".join(opened(book)[1])


def test_what_a_workbook_lacks_comes_from_the_shipped_catalog(book):
    catalog, shipped = book[0].catalog, shipped_catalog()
    assert catalog["speed"]["base"]["compressor_gib"] == shipped["speed"]["base"]["compressor_gib"] != 1
    assert catalog["speed"]["base"]["layer_us"] == 34.86  # as in the file
    assert (catalog["engines"], catalog["kernels"]) == (shipped["engines"], shipped["kernels"])
    # From the configs: Llama 3 8B has 32 heads, and gpt-oss has 64 and attention sinks.
    assert catalog["models"]["llama-3-8b"]["split_heads"] == 32
    assert [catalog["models"]["half-cache"][key] for key in ("split_heads", "unusual_heads")] == [64, "yes"]


def test_entries_that_are_shipped_later_appear_but_take_no_ones_place(stored, book, opened, monkeypatch):
    later = copy.deepcopy(shipped_catalog())
    for gpu in ("X900", "HOMEMADE"):
        later["gpus"][gpu], later["prices"][gpu] = later["gpus"]["B200"] | {"aliases": ""}, later["prices"]["B200"]
        later["quotes"][f"Lambda {gpu}"] = later["quotes"]["Lambda H100-SXM"] | {"gpu": gpu, "on_demand": 7}
    later["speed"]["next-generation"] = {"layer_us": 0.5}
    later["speed"]["base"]["later_us"], later["speed"]["hopper"]["later_us"] = 12, 0.8
    later["engines"]["next-engine"] = later["engines"]["vllm"]
    later["kernels"]["next-engine on hopper"] = later["kernels"]["vllm on hopper"]
    for section, rows in later.items():
        monkeypatch.setitem(shipped_catalog(), section, rows)
    scenario, said = opened(stored / "edited.xlsx", {"grid.gpus": ["X900", "Homemade"]})
    speed = scenario.rows("speed")
    assert (speed["base"]["later_us"], speed["hopper"]["later_us"]) == (12, 0.8)
    assert speed["next-generation"] == {"layer_us": 0.5}
    assert "next-engine" in scenario.rows("engines")
    assert "next-engine on hopper" in scenario.rows("kernels")
    grid = planner.evaluate(scenario).grid
    # The hours and the change in prices that were typed.
    assert (grid.cost_per_month / grid.gpus / 720 / 0.95).round(6).unique().tolist() == [7, 1.5]
    assert said == book[1]
