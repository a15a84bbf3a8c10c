import json
import re
import subprocess
import sys

import openpyxl
import pandas as pd
import pytest
import yaml
from cli.running import GRID, PLAN, SMALL_PLAN, YEAR, run
from support import SCENARIOS, built, disagreements, edited, recalculated, stored_values, write_yaml

import planner
from planner.catalog.catalog import shipped_catalog
from planner.cli import table_files
from planner.cli.output import write_table


def test_build_prints_the_answer(tmp_path):
    output = run(
        "build", write_yaml(tmp_path, GRID), "--set", "prices.l4.on_demand=100", "--set", "prices.h100.on_demand=3"
    ).stdout
    assert "llama-3-8b is cheapest on 1 × H100-SXM, at $2,190 a month." in output
    assert openpyxl.load_workbook("output/scenario.xlsx").sheetnames[:2] == ["Summary", "Inputs"]


def test_a_service_that_cannot_be_served_is_named_everywhere():
    result = run("build", PLAN, "-o", "plan.xlsx", "--set", "services.support-chat.tokens_per_second=9000")
    assert "Cannot be served: support-chat in 2027-Q1" in result.stderr
    values = stored_values("plan.xlsx")
    assert values["Summary", 5, 1] == "No total: support-chat cannot be served."
    assert values["Summary", 3, 1].startswith("✗")


@pytest.mark.parametrize(
    "arguments",
    [
        ["build", "absent.yaml"], ["build", PLAN, "--set", "nonsense"], ["build", PLAN, "-o", "plan.yaml"],
        ["build", PLAN, "--set", "services.nobody.growth=1%"], ["table", PLAN, "grid"], ["table", PLAN, "cost"],
        ["table", PLAN, "costs", "-o", "costs.txt"], ["init", "nonsense"], ["list", "models", "zzz"],
        ["explain", PLAN, "nobody"], ["explain", PLAN, "support-chat", "2040-Q1"], ["build", "."],
    ],
)  # fmt: skip
def test_bad_input_gives_status_2_and_a_message(arguments):
    assert run(*arguments, status=2).stderr.startswith("Error: ")


@pytest.mark.parametrize(
    ("ending", "read"), [("csv", pd.read_csv), ("json", pd.read_json), ("parquet", pd.read_parquet)]
)
def test_tables_as_files(tmp_path, ending, read):
    run("table", write_yaml(tmp_path, GRID), "grid", "-o", f"grid.{ending}")
    grid = read(f"grid.{ending}")
    assert grid.kv_gib.tolist()[:2] == [1, 16]
    assert grid.feasible.tolist()[:2] == [True, False]
    assert grid.gpus.isna().tolist()[:2] == [False, True]


def test_text_in_a_csv_file_stays_text(tmp_path):
    run("table", write_yaml(tmp_path, SMALL_PLAN), "chargeback", "--set", "services.job.team==2+2", "-o", "teams.csv")
    assert pd.read_csv("teams.csv").team[0] == "'=2+2"


@pytest.mark.parametrize("template", ["grid", "plan", "self-host-or-api", "what-if"])
def test_every_starter_builds(template):
    run("init", template)
    assert run("build", "scenario.yaml").stderr == ""
    assert "already exists" in run("init", template, status=2).stderr


def test_list():
    assert re.findall(r"^(llama\S+)", run("list", "models", "LLAMA", "405").stdout, re.MULTILINE) == ["llama-3.1-405b"]
    assert re.search(r"H100-SXM +6.88", run("list", "prices", "--provider", "aws").stdout)
    assert "retired" in run("list", "apis", "gpt-4").stdout
    assert "grid" in json.loads(run("list", "schema").stdout)["properties"]


def test_help_does_not_import_pandas():
    code = "import sys, planner.cli.main; print({'pandas', 'numpy', 'openpyxl'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "set()\n"


def test_explain_unfolds_a_service_to_its_inputs():
    output = run("explain", PLAN, "ticket-triage", "Q1 2027").stdout
    for line in (
        "GPUs: 4 GPUs",
        "GPUs for the peak: 3",
        "Requests a second: 45",
        "one replica served: 18",
        "Headroom: 20%  [input",
    ):
        assert line in output


def test_explain_finds_the_nearest_change_that_works(tmp_path):
    path = write_yaml(tmp_path, GRID)
    assert "--set grid.context=8192 " in run("explain", path, "llama-3-8b", "h100", "32k").stdout
    too_fast = ["--set", "services.support-chat.tokens_per_second=900"]
    change = re.search(r"--set (\S+)", run("explain", PLAN, "support-chat", *too_fast).stdout)[1]
    assert run("table", PLAN, "costs", *too_fast, "--set", change).stderr == ""


@pytest.mark.parametrize("scenario", sorted(SCENARIOS.glob("*.yaml")), ids=lambda path: path.stem)
def test_scenario_to_workbook_to_pull_to_workbook_changes_nothing(tmp_path, scenario):
    first = built(tmp_path, scenario, "first.xlsx")
    run("pull", first, "-o", "pulled.yaml")
    second = built(tmp_path, tmp_path / "pulled.yaml", "second.xlsx")
    before, after = (
        {place: value for place, value in stored_values(path).items() if place[::2] != ("Scenario", 1)}
        for path in (first, second)
    )
    assert before == after


def test_pull_carries_figures_that_the_catalog_no_longer_has(tmp_path, monkeypatch):
    book, catalog = built(tmp_path, GRID), shipped_catalog()
    expected = planner.evaluate(planner.load(book)).grid
    monkeypatch.setitem(
        catalog, "models", {name: row for name, row in catalog["models"].items() if name != "llama-3-8b"}
    )
    monkeypatch.setitem(catalog, "gpus", catalog["gpus"] | {"L4": catalog["gpus"]["L4"] | {"bandwidth_gb_s": 9}})
    monkeypatch.setitem(
        catalog, "quotes", catalog["quotes"] | {"market L4": catalog["quotes"]["market L4"] | {"on_demand": 9}}
    )
    run("pull", book, "-o", "pulled.yaml")
    pd.testing.assert_frame_equal(planner.evaluate(planner.load("pulled.yaml")).grid, expected)


def test_pull_with_a_base_saves_just_the_differences(tmp_path):
    base = write_yaml(tmp_path, SMALL_PLAN)
    book = built(tmp_path, base)
    run("pull", edited(book, {"headroom": 0.35, "discount_rate": 0.1}), "--base", base, "-o", "changes.yaml")
    changes = yaml.safe_load((tmp_path / "changes.yaml").read_text())
    assert changes == {
        "format": 2,
        "extends": "scenario.yaml",
        "assumptions": {"headroom": "35%", "discount_rate": None},
    }
    run("pull", edited(book, {"order_count": 8}), "--base", base, "-o", "changes.yaml")
    assert planner.evaluate(planner.load("changes.yaml")).orders["count"].tolist() == [8]
    assert (tmp_path / "changes.kept.yaml").exists()


def test_diff_splits_the_change_and_adds_up(tmp_path):
    book = built(tmp_path, SMALL_PLAN)
    typed = edited(book, {"service_fixed_gpus": 24, ("price_on_demand", 12): 4, "order_count": 24})
    run("diff", book, typed, "-o", "diff.csv")
    table = pd.read_csv("diff.csv").set_index("input")
    assert table.cash.to_dict() == {
        "services.job.fixed_gpus": 8 * 3 * YEAR,
        "prices.H100-SXM.on_demand": 8 * 1 * YEAR,
        "orders[0]": 8 * (2 - 4) * YEAR,
        "Total change": 8 * 2 * YEAR,
    }
    assert table.peak_gpus.tolist() == [8, 0, 0, 8]
    assert "No input differs" in run("diff", tmp_path / "scenario.yaml", book).stdout


def test_diff_of_plans_with_other_services_and_lengths_adds_up(tmp_path):
    other = (
        SMALL_PLAN.replace("quarters: 4", "quarters: 5").replace("job: {", "new: {").replace("16}", "[8, 8, 8, 8, 8]}")
    )
    run("diff", write_yaml(tmp_path, SMALL_PLAN), write_yaml(tmp_path, other, "other.yaml"), "-o", "diff.csv")
    cash = pd.read_csv("diff.csv").cash
    assert cash[:-1].sum() == cash.iloc[-1] == 8 * 2 * YEAR + 8 * 3 * YEAR / 4 - 16 * 2 * YEAR


def test_batch_holds_or_proposes_and_survives_a_bad_case(tmp_path):
    cases = "what_if: {more: {services.*.fixed_gpus: 24}, broken: {assumptions.headroom: lots}, ../up: {}}\n"
    path = write_yaml(tmp_path, SMALL_PLAN + cases)
    assert "Case 'broken' failed" in run("batch", path, "-o", "out", status=1).stderr
    table = pd.read_csv("out/cases.csv").set_index("case")
    more = [table.loc["more", column] for column in ("orders", "cash", "cash_held", "cash_proposed")]
    assert more == ["proposed", 24 * 2 * YEAR, (16 * 2 + 8 * 3) * YEAR, 24 * 2 * YEAR]
    assert sorted(file.name for file in (tmp_path / "out").iterdir()) == [
        "base.xlsx",
        "cases.csv",
        "comparison.xlsx",
        "more.xlsx",
        "up.xlsx",
    ]
    comparison = tmp_path / "out" / "comparison.xlsx"
    assert 8 * 2 * YEAR in stored_values(comparison).values()
    assert disagreements(recalculated(comparison, "formualizer"), comparison) == []


def test_a_sweep_over_several_files_on_several_cores(tmp_path):
    sweep = "sweep: {services.job.fixed_gpus: [16, 17, 18], prices.h100.on_demand: [3, 4, 5]}\n"
    paths = write_yaml(tmp_path, SMALL_PLAN + sweep), write_yaml(tmp_path, GRID, "grid.yaml")
    run("batch", *paths, "-o", "out", "--summary-only", "--hold-orders")
    table = pd.read_csv("out/cases.csv")
    assert table.cash[1:10].tolist() == [(32 + extra * price) * YEAR for extra in (0, 1, 2) for price in (3, 4, 5)]
    assert table.case.iloc[-1] == "grid"
    assert len(list((tmp_path / "out").iterdir())) == 2


def test_a_star_that_matches_nothing_stops_a_batch(tmp_path):
    path = write_yaml(tmp_path, GRID + "sweep: {services.*.growth: [1%]}")
    assert "matches nothing" in run("batch", path, status=2).stderr


def test_rolling_forward_keeps_the_remaining_quarters():
    placed = [("h100", "owned", "2027-Q1"), ("h200", "reserved_1y", "2027-Q1"), ("h100", "reserved_3y", "2027-Q3")]
    early = f"orders={[{'gpu': gpu, 'count': 8, 'term': term, 'ordered': when} for gpu, term, when in placed]}"
    run("build", PLAN, "--set", early, "--set", "assumptions.prepaid=10%", "-o", "before.xlsx")
    run("roll", "before.xlsx", "-o", "next.yaml")
    before, after = (planner.evaluate(planner.load(path)) for path in ("before.xlsx", "next.yaml"))
    assert after.orders.ordered.tolist() == ["2027-Q3"]
    assert after.costs.quarter.iloc[[0, -1]].tolist() == ["2027-Q2", "2029-Q1"]
    for column in ("cash", "expense"):
        assert after.costs[column][:-1].tolist() == pytest.approx(before.costs[column][1:].tolist())


def test_rolling_neither_compounds_a_rounded_count_nor_misplaces_a_what_if(tmp_path):
    text = (
        SMALL_PLAN.replace("16}", "10, growth: 5%}")
        + "what_if: {cancel: {'orders[0].count': 0}, more: {assumptions.headroom: 1%}}"
    )
    assert "Left out" in run("roll", write_yaml(tmp_path, text), "-o", "next.yaml").stderr
    rolled = planner.load("next.yaml")
    assert planner.evaluate(rolled).sizing.gpus.tolist() == [11, 12, 12, 13]
    assert list(rolled.document["what_if"]) == ["more"]


def test_one_proposed_order_can_be_changed_in_a_case_or_a_workbook_only(tmp_path):
    path = write_yaml(tmp_path, SMALL_PLAN + "what_if: {half: {'orders[0].count': 8}}")
    assert "left to the planner" in run("build", path, "--set", "orders[0].count=8", status=2).stderr
    assert "needs `count`" in run("build", built(tmp_path, path), "--set", "orders[5].term=owned", status=2).stderr
    run("batch", path, "-o", "out", "--summary-only")
    assert pd.read_csv("out/cases.csv").cash.tolist() == [32 * YEAR, (16 + 24) * YEAR]


def test_pull_with_a_base_keeps_an_edit_to_a_model_that_is_named_by_path(tmp_path):
    sizes = {
        "hidden_size": 256,
        "num_hidden_layers": 2,
        "num_attention_heads": 4,
        "intermediate_size": 512,
        "vocab_size": 99,
    }
    (tmp_path / "mine.json").write_text(json.dumps({"model_type": "llama", "max_position_embeddings": 4096} | sizes))
    base = write_yaml(tmp_path, "grid: {models: ./mine.json, gpus: L4, context: 2k, users: 4}")
    typed = edited(built(tmp_path, base), {("model_kv_share_factor", -1): 2})
    run("pull", typed, "--base", base, "-o", "changes.yaml")
    assert yaml.safe_load((tmp_path / "changes.yaml").read_text()).keys() == {"format", "extends", "models"}
    assert planner.evaluate(planner.load("changes.yaml")).grid.kv_gib[0] == 2**-7


def test_calibrate_keeps_the_file_that_it_replaces(tmp_path):
    (tmp_path / "runs.csv").write_text("model,gpu,concurrency,tpot_ms\nllama-3-8b,h100,8,9\n")
    assert "kept as" in run("calibrate", "runs.csv", "-o", write_yaml(tmp_path, GRID)).stdout
    assert (tmp_path / "scenario.kept.yaml").read_text() == GRID


@pytest.mark.parametrize(
    ("ending", "read"), [("csv", pd.read_csv), ("json", pd.read_json), ("parquet", pd.read_parquet)]
)
def test_a_table_that_is_written_in_pieces_is_whole(monkeypatch, tmp_path, ending, read):
    monkeypatch.setattr(table_files, "ROWS_AT_A_TIME", 2)
    frame = pd.DataFrame({"gpus": [1, 2, 3, 4, 5], "note": pd.Series([None, None, "é", None, "b"], dtype=object)})
    write_table(frame, path := tmp_path / f"table.{ending}")
    assert read(path).fillna("").to_dict("list") == {"gpus": [1, 2, 3, 4, 5], "note": ["", "", "é", "", "b"]}
    write_table(frame.head(0), path)
    assert len(read(path)) == 0
