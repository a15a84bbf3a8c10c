from pathlib import Path

import pytest
import yaml
from support import (
    ENGINES,
    SHARED,
    built,
    disagreements,
    named_values,
    needs_shared,
    recalculated,
    result_of,
    write_yaml,
)

import planner
from planner.analysis.answer import answer, problems

CASES = yaml.safe_load(Path(__file__).with_name("cases.yaml").read_text())
CHAT = {"model": "llama-3.3-70b", "weights": "fp8", "gpus": "H100-SXM", "requests_per_second": 30}


def plan(tmp_path, chat=(), **sections):
    services = {"chat": CHAT | dict(chat), "job": {"gpus": "L4", "fixed_gpus": 8}}
    return result_of(tmp_path, {"plan": {"start": "2027-Q1", "quarters": 3}, "services": services} | sections)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("name", CASES)
def test_worked_cases(tmp_path, name, engine):
    """The spreadsheet gives the known answers, and Python gives what the spreadsheet does."""
    case = CASES[name]
    book = built(tmp_path, case["scenario"])
    values = recalculated(book, engine)
    found = named_values(book, values, *case["expect"], "master_check")
    for column, expected in case["expect"].items():
        assert found[column][: len(expected)] == pytest.approx(
            expected, rel=case.get("tolerance", 0), abs=0.005 * ("tolerance" not in case)
        ), column
    assert found["master_check"] == ["✓ All checks pass"]
    assert disagreements(values, book) == []


@needs_shared
@pytest.mark.parametrize(("name", "cash"), [("finance", 1_576_704), ("spike", 718_320), ("decline", 686_784)])
def test_reference_cases(name, cash):
    assert planner.evaluate(planner.load(SHARED / "cases" / f"{name}.yaml")).costs.cash.sum() == pytest.approx(cash)


def test_a_service_that_cannot_be_served_is_named_and_never_free(tmp_path):
    result = plan(tmp_path, {"tokens_per_second": 9000, "launch": "2027-Q2"})
    assert result.sizing.gpus.isna().tolist()[:3] == [False, True, True]
    assert result.costs.cash.isna().tolist() == [False, True, True]
    assert next(problems(result)).startswith("Cannot be served: chat in 2027-Q2: Speed")


def test_a_missing_price_fails_the_check(tmp_path):
    result = plan(tmp_path, {"gpus": "H20", "tokens_per_second": 5, "ttft_seconds": 60})
    assert result.costs.cash.isna().all()
    assert "a price for H20 that is missing" in " ".join(problems(result))


def test_a_retired_hosted_model_cannot_be_bought(tmp_path):
    assert "retired" in next(problems(plan(tmp_path, {"api": "gpt-4"})))


def test_a_migration_moves_the_need_and_ends_the_load_test(tmp_path):
    changes = {"measured": {"requests_per_second": 6, "gpus": 2}, "migration": {"quarter": "2027-Q3", "gpu": "B200"}}
    sizing = plan(tmp_path, changes).sizing[:3]
    assert sizing.gpu.tolist() == ["H100-SXM", "H100-SXM", "B200"]
    assert sizing.gpus[0] == 14
    assert [limit == "load test" for limit in sizing.limit] == [True, True, False]


def test_a_service_is_sized_as_a_grid_row_is(tmp_path):
    request = {"output_tokens": 500, "ttft_seconds": 5}
    service = {"requests_per_second": None, "concurrent_users": 300, "input_tokens": 3500} | request
    grid = {"models": CHAT["model"], "gpus": "h100", "weights": "fp8", "context": 4000, "users": 300} | request
    result = plan(tmp_path, service, grid=grid | {"headroom": "20%", "spare_replicas": 1})
    assert result.sizing.gpus[0] == result.grid.gpus[0] > 4


def test_the_cautious_plan_is_the_top_of_the_range(tmp_path):
    expected, cautious = (
        plan(tmp_path, orders=[], odds={"low": 0, "high": 0}, assumptions={"estimate": estimate})
        for estimate in ("expected", "cautious")
    )
    assert cautious.costs.cash.sum() == pytest.approx(expected.costs.cash_high.sum(), abs=1)
    assert (expected.costs.cash_low < expected.costs.cash).all()


def test_an_order_placed_before_the_plan_is_flagged(tmp_path):
    orders = plan(tmp_path, orders=[{"gpu": "L4", "count": 8, "term": "reserved_1y", "ordered": "Q4 2026"}]).orders
    assert orders.flag.tolist() == ["Placed before the plan starts"]


TESTED = {"measured": {"requests_per_second": 6, "gpus": 2}}


@pytest.mark.parametrize("change", [{"gpus": "B200"}, {"model": "qwen3-32b"}])
def test_a_load_test_stays_with_its_model_and_gpu(tmp_path, change):
    estimated, tested = plan(tmp_path, change).sizing, plan(tmp_path, TESTED)
    planner.write_workbook(tested, tmp_path / "book.xlsx")
    child = write_yaml(tmp_path, {"extends": "scenario.yaml", "services": {"chat": change}}, "child.yaml")
    overrides = {f"services.chat.{key}": value for key, value in change.items()}
    for path, changes in ((tmp_path / "scenario.yaml", overrides), (tmp_path / "book.xlsx", overrides), (child, {})):
        result = planner.evaluate(planner.load(path, changes))
        assert result.sizing.gpus.equals(estimated.gpus)
        assert any("load test of chat is not used" in line for line in answer(result))


def test_a_new_load_test_is_for_the_new_gpu(tmp_path):
    planner.write_workbook(plan(tmp_path), tmp_path / "book.xlsx")
    changes = {"services.chat.gpus": "B200", "services.chat.measured": TESTED["measured"]}
    assert planner.evaluate(planner.load(tmp_path / "book.xlsx", changes)).sizing.gpus[0] == 14


@pytest.mark.parametrize(("term", "price"), [("owned", 2.4), ("reserved_1y", 30_000)])
def test_a_price_in_the_wrong_unit_gives_no_total(tmp_path, term, price):
    result = plan(tmp_path, holdings=[{"gpu": "L4", "count": 8, "term": term, "since": "2026-Q4", "price": price}])
    assert result.costs.cash.isna().all()
    assert next(problems(result)).startswith("holdings[0]: Price must be per GPU")


def test_a_partial_budget_says_so(tmp_path):
    result = plan(tmp_path, plan={"start": "2027-Q1", "quarters": 3, "budget": ["9M"]})
    assert any("in the quarters that have one (1 of 3)" in line for line in answer(result))


def test_runaway_growth_gives_no_negative_count(tmp_path):
    result = plan(tmp_path, {"growth": "1000%"}, plan={"start": "2027-Q1", "quarters": 40}, orders=[])
    assert result.fleet.needed.min() >= 0
    assert result.fleet.needed.max() > 1e11
    assert result.sizing.reason.str.startswith("Its load is past any number of GPUs").any()
