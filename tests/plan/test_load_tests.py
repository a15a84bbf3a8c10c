"""A load test remembers what it ran on, and is scaled when that changes."""

import shutil

import pytest
from click.testing import CliRunner
from support import ENGINES, ROOT, built, disagreements, edited, named_values, recalculated, result_of, write_yaml

import planner
from planner.analysis.answer import answer, problems
from planner.cli.main import main
from planner.workbook.readback.record import MACHINERY
from planner.workbook.sheets.choices import OUT_OF_DATE

TRIAGE = """
plan: {start: 2027-Q1, quarters: 2}
orders: []
services:
  triage: {model: llama-3.1-8b, gpus: H100-SXM, input_tokens: 1500, output_tokens: 60, requests_per_second: 45,
           measured: {requests_per_second: 18, gpus: 1}}
"""
UNMODELLED = TRIAGE.replace("model: llama-3.1-8b, ", "")
LARGE = TRIAGE.replace("llama-3.1-8b,", "llama-3.3-70b, weights: fp8,").replace("18, gpus: 1", "6, gpus: 2")


def sized(folder, text=TRIAGE, **changes):
    overrides = {f"services.triage.{key.replace('__', '.')}": value for key, value in changes.items()}
    return result_of(folder, text, **overrides).sizing.iloc[0]


def first_row(path, **overrides):
    return planner.evaluate(planner.load(path, overrides)).sizing.iloc[0]


def run(*arguments):
    assert CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False).exit_code == 0


def test_on_its_own_conditions_it_stands_as_it_is(tmp_path):
    row = sized(tmp_path, weights="bf16", growth="5%")  # as the model is stored
    assert (row.capacity, row.gpus_low, row.gpus, row.gpus_high, row.evidence) == (18, 4, 4, 4, "load test")


@pytest.mark.parametrize(
    "change",
    [
        {"input_tokens": 30_000}, {"output_tokens": 600}, {"thinking_share": "50%", "thinking_tokens": 900},
        {"prefix_hit_rate": "50%"}, {"weights": "fp8"}, {"kv_cache": "fp8"}, {"engine": "sglang"},
        {"tokens_per_second": 40}, {"ttft_seconds": 0.2},
    ],
    ids=str,
)  # fmt: skip
def test_it_scales_as_the_estimate_does(tmp_path, change):
    many = {"requests_per_second": 4500}
    then, now = (sized(tmp_path, measured=None, **many, **changes) for changes in ({}, change))
    row = sized(tmp_path, **many, **change)
    assert then.replica_gpus == now.replica_gpus == 1
    assert row.capacity == pytest.approx(18 * now.capacity / then.capacity)
    assert row.gpus_low < row.gpus < row.gpus_high
    assert row.evidence == "scaled load test"


def test_longer_prompts_never_need_fewer_gpus(tmp_path):
    counts = [sized(tmp_path, LARGE, input_tokens=tokens).gpus for tokens in (1400, 1500, 1501, 2000, 5000, 12_000)]
    assert counts == sorted(counts)
    assert counts[1] == 20  # 54 requests a second at 6 each, and a spare


def test_it_moves_to_a_larger_replica_when_the_tested_one_is_too_small(tmp_path):
    small = LARGE.replace("fp8", "int4").replace("6, gpus: 2", "2, gpus: 1")
    row = sized(tmp_path, small, weights="bf16")  # 131 GiB of weights
    assert row.replica_gpus > 1
    assert row.evidence == "scaled load test"
    assert row.gpus_low < row.gpus < row.gpus_high
    assert sized(tmp_path, small, weights="bf16", measured__requests_per_second=1).gpus > 1.5 * row.gpus


def test_the_cautious_plan_is_the_top_of_its_range(tmp_path):
    cautious = sized(tmp_path, TRIAGE + "assumptions: {estimate: cautious}", input_tokens=6000)
    assert cautious.gpus == pytest.approx(sized(tmp_path, input_tokens=6000).gpus_high, rel=0.1)


def test_users_at_once_are_scaled_in_requests(tmp_path):
    by_rate = sized(tmp_path, input_tokens=6000)
    by_users = sized(tmp_path, input_tokens=6000, concurrent_users=135)  # each asks 20 / 60 times a second
    assert (by_users.capacity, by_users.gpus) == (by_rate.capacity, by_rate.gpus)


def test_with_no_model_it_follows_the_length_that_grew_most(tmp_path):
    row = sized(tmp_path, UNMODELLED, input_tokens=4500, output_tokens=120)
    assert (row.capacity, row.gpus, row.gpus_low) == (6, 10, 7)  # 54 a second, at a third and a half of 18; a spare
    assert sized(tmp_path, UNMODELLED, tokens_per_second=10).gpus == 4
    faster = result_of(tmp_path, UNMODELLED, **{"services.triage.tokens_per_second": 50})
    assert "above its load test's" in next(problems(faster))


def test_a_test_that_the_estimate_cannot_match_still_counts(tmp_path):
    too_fast = TRIAGE.replace("input_tokens: 1500", "tokens_per_second: 5000, input_tokens: 1500")
    assert sized(tmp_path, too_fast).gpus == 4
    assert sized(tmp_path, too_fast, input_tokens=3000).capacity == 9
    other_format = {"services.triage.weights": "fp8", "services.triage.tokens_per_second": 20}
    result = result_of(tmp_path, too_fast, **other_format)
    assert result.sizing.capacity[0] == sized(tmp_path, measured=None, weights="fp8").capacity
    assert any("is not used" in line for line in answer(result))


def test_no_test_serves_a_request_past_the_models_limit(tmp_path):
    assert "past the model's limit" in sized(tmp_path, longest_tokens="1M").reason


def test_it_is_anchored_where_it_is_written(tmp_path):
    expected = sized(tmp_path, input_tokens=30_000).gpus
    assert expected > 80
    base, book = tmp_path / "scenario.yaml", built(tmp_path, TRIAGE)
    longer = "services: {triage: {input_tokens: 30000}}"
    child = write_yaml(tmp_path, f"extends: scenario.yaml\n{longer}", "child.yaml")
    typed = edited(book, {"service_input_tokens": 30_000})
    run("pull", typed, "-o", tmp_path / "pulled.yaml")
    run("pull", typed, "--base", base, "-o", tmp_path / "changes.yaml")
    run("roll", typed, "-o", tmp_path / "rolled.yaml")
    for name in (child, typed, "pulled.yaml", "changes.yaml", "rolled.yaml"):
        assert first_row(tmp_path / name).gpus == expected, name
    assert first_row(book, **{"services.triage.input_tokens": 30_000}).gpus == expected
    assert first_row(child, **{"services.triage.input_tokens": 1500}).evidence == "load test"


def test_it_remembers_the_lengths_of_its_workload(tmp_path):
    text = TRIAGE.replace("input_tokens: 1500, ", "") + "workloads: {Chat: {input_tokens: 1500}}"
    changed = result_of(tmp_path, text, **{"workloads.chat.input_tokens": 6000})
    assert changed.sizing.gpus[0] == sized(tmp_path, input_tokens=6000).gpus > 4


def test_both_figures_make_a_new_test_and_one_corrects_the_old(tmp_path):
    assert sized(tmp_path, input_tokens=6000, measured={"requests_per_second": 9, "gpus": 1}).capacity == 9
    halved = sized(tmp_path, input_tokens=6000, measured__requests_per_second=9)
    assert halved.capacity == pytest.approx(sized(tmp_path, input_tokens=6000).capacity / 2)
    changes = {"service_input_tokens": 6000, "service_measured_requests_per_second": 9, "service_measured_gpus": 2}
    typed = edited(built(tmp_path, TRIAGE), changes)
    run("pull", typed, "--base", tmp_path / "scenario.yaml", "-o", tmp_path / "changes.yaml")
    assert first_row(tmp_path / "changes.yaml").capacity == first_row(typed).capacity < 9


def test_it_holds_after_a_migration_to_what_it_ran_on(tmp_path):
    text = TRIAGE.replace("18, gpus: 1}", "18, gpus: 1, gpu: B200}, migration: {quarter: 2027-Q2, gpu: B200}")
    assert result_of(tmp_path, text).sizing.evidence.tolist() == ["measured", "load test"]


def test_a_stored_workbook_was_tested_as_it_was_built(tmp_path):
    book = shutil.copy(ROOT / "tests/stored/format-1/small.xlsx", tmp_path)
    row = first_row(edited(tmp_path / book, {"service_input_tokens": 4000}))
    assert row.evidence == "scaled load test"
    assert row.capacity == first_row(book, **{"services.chat.input_tokens": 4000}).capacity < 2.5


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("text", "changes"),
    [
        (TRIAGE, {"input_tokens": 30_000}),
        (LARGE, {"weights": "bf16", "tokens_per_second": 40}),
        (UNMODELLED, {"output_tokens": 120}),
    ],
    ids=["prompts", "layout", "no model"],
)
def test_the_workbook_scales_it_live(tmp_path, text, changes, engine):
    expected = sized(tmp_path, text, **changes)
    typed = edited(built(tmp_path, text), {f"service_{key}": value for key, value in changes.items()})
    values = recalculated(typed, engine)
    found = named_values(typed, values, "need_gpus", "need_gpus_high", "alert_scaled_tests")
    assert [column[0] for column in found.values()] == [expected.gpus, expected.gpus_high, 1]
    rebuilt = built(tmp_path, typed, "rebuilt.xlsx")
    differing = (item for item in disagreements(values, rebuilt) if OUT_OF_DATE not in item)
    assert [item for item in differing if item[0][0] not in MACHINERY] == []
