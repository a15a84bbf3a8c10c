"""Settings that a plan or a grid must not pass over in silence."""

import pytest
from click.testing import CliRunner
from support import built, edited, named_values, recalculated, result_of, stored_values

import planner
from planner.analysis.answer import answer, problems
from planner.cli.main import main
from planner.rules.inputs.asks import GRID_AXES

QUARTER_HOURS = 2190
OLD_SERVERS = """
plan: {start: 2027-Q1}
services: {tuning: {gpus: a100, fixed_gpus: 128}}
holdings: [{gpu: a100, count: 128, term: owned, since: 2021-Q4}]
"""


def said(result):
    return " ".join(answer(result))


def test_servers_past_their_life_are_named(tmp_path):
    assert "128 × A100-80GB-SXM are past their life, which ended in 2026-Q3" in said(result_of(tmp_path, OLD_SERVERS))
    summary = [
        str(value) for place, value in stored_values(built(tmp_path, OLD_SERVERS)).items() if place[0] == "Summary"
    ]
    assert any(text.startswith("128 owned GPUs are past their life") for text in summary)
    kept = result_of(tmp_path, OLD_SERVERS, **{"holdings[0].until": "2027-Q4"})
    assert kept.orders.empty
    assert "Note" not in said(kept)


def test_a_service_bought_by_the_token_may_name_a_model_and_no_gpus(tmp_path):
    service = {"api": "mine", "model": "llama-3.1-8b", "requests_per_second": 1, "peak_to_average": 1}
    scenario = {
        "plan": {"start": "2027-Q1", "quarters": 1},
        "apis": {"mine": {"input": 1, "output": 4}},
        "services": {"bought": service | {"input_tokens": 600, "output_tokens": 100}},
    }
    result = planner.evaluate(planner.load(built(tmp_path, scenario)))
    assert result.costs.cash[0] == pytest.approx(QUARTER_HOURS * 3600 / 1000)  # a tenth of a cent each
    assert list(problems(result)) == []


EMBEDDER = """
plan: {start: 2027-Q1, quarters: 1}
services:
  embed: {model: bge-large-en, gpus: L4, input_tokens: 250, longest_tokens: 512,
          requests_per_second: 1, peak_to_average: 1}
"""


def test_an_embedder_is_compared_with_no_chat_model(tmp_path):
    hosting = result_of(tmp_path, EMBEDDER).hosting
    assert hosting.api[0] == hosting.cheaper[0] == ""
    assert hosting[["api_usd", "break_even"]].isna().all(axis=None)
    assert hosting.cost_per_m_tokens[0] == pytest.approx(hosting.cost_per_k_requests[0] * 4)
    book = built(tmp_path, EMBEDDER)
    assert not any(named_values(book, recalculated(book, "formualizer"), "bill_bill_usd")["bill_bill_usd"])
    with pytest.warns(planner.InputWarning, match="an embedder is compared only"):
        result_of(tmp_path, EMBEDDER, **{"services.embed.compare_with": "gpt-5.4"})


def test_an_embedder_is_compared_with_a_hosted_one(tmp_path):
    hosted = {"apis.hosted": {"input": 4, "output": 0}, "services.embed.compare_with": "hosted"}
    assert result_of(tmp_path, EMBEDDER, **hosted).hosting.api_usd[0] == pytest.approx(QUARTER_HOURS * 3600 / 1000)


GRID = "grid: {models: llama-3.3-70b, gpus: h100, context: 8k, users: 320}\n"


def pulled(book):
    CliRunner().invoke(main, ["pull", str(book), "-o", str(book.with_suffix(".yaml"))], catch_exceptions=False)
    return planner.evaluate(planner.load(book.with_suffix(".yaml")))


@pytest.mark.parametrize(("headroom", "spares"), [("50%", 2), ("20%", 1)])
def test_a_grid_applies_the_margins_that_the_assumptions_state(tmp_path, headroom, spares):
    bare = result_of(tmp_path, GRID).grid.gpus[0]
    own = result_of(tmp_path, GRID, **{"grid.headroom": headroom, "grid.spare_replicas": spares}).grid.gpus[0]
    stated = GRID + f"assumptions: {{headroom: {headroom}, spare_replicas: {spares}}}"
    assert result_of(tmp_path, stated).grid.gpus[0] == pulled(built(tmp_path, stated)).grid.gpus[0] == own > bare
    cleared = edited(tmp_path / "book.xlsx", {"axis_headroom": 0, "axis_spare_replicas": 0})
    assert pulled(cleared).grid.gpus[0] == bare


def test_beside_a_plan_a_workbooks_grid_keeps_its_own_cells(tmp_path):
    typed = edited(built(tmp_path, GRID + OLD_SERVERS), {"headroom": 3})
    shown = named_values(typed, recalculated(typed, "formualizer"), "grid_fewest_gpus")["grid_fewest_gpus"]
    assert shown == planner.evaluate(planner.load(typed)).grid.gpus.tolist() == pulled(typed).grid.gpus.tolist()


def test_the_headline_names_the_speed_that_it_prices(tmp_path):
    sweep = GRID.replace("}", ", tokens_per_second: [10, 37.5]}")
    assert "8,192 tokens of context, at 10 tokens a second each, the cheapest" in said(result_of(tmp_path, sweep))
    typed = edited(built(tmp_path, sweep), {"compare_tokens_per_second": 37.5})
    assert "at 37.50 tokens a second each" in recalculated(typed, "formualizer")["Summary", 5, 1]
    assert "8,192 tokens of context, the cheapest" in said(result_of(tmp_path, GRID))


def test_the_headline_names_every_axis_that_it_has_fixed(tmp_path):
    axes = {
        "weights": ["fp8", "int4"], "kv_cache": ["fp8", "bf16"], "engine": ["sglang", "vllm"],
        "term": ["reserved_3y", "owned"], "output_tokens": [None, 100], "tokens_per_second": [15, 30],
        "ttft_seconds": [9, None], "prefix_hit_rate": ["30%", 0], "headroom": [0, "10%"], "spare_replicas": [1, 2],
        "serving": ["together", "split"], "layout": ["auto", "TP 2"], "draft_tokens": [2, 0],
        "accepted_tokens": [None, 2],
    }  # fmt: skip
    assert set(axes) == set(GRID_AXES[4:])
    assert (
        "context, at 15 tokens a second each, the first word within 9 s, answers of the usual length, 30% of each "
        "prompt cached, weights as fp8, the cache as fp8, served by sglang, served together, on the best layout, "
        "guessing 2 ahead, the usual gain from guesses, reserved for 3 years, 0% headroom, "
        "1 spare replica, the cheapest"
    ) in said(result_of(tmp_path, GRID, **{f"grid.{axis}": values for axis, values in axes.items()}))


def test_a_purchase_price_in_thousands_raises_an_alert(tmp_path):
    book = built(tmp_path, OLD_SERVERS)
    typed = edited(book, {"price_purchase": 30})
    assert named_values(book, stored_values(book), "alert_odd_prices") == {"alert_odd_prices": [0]}
    assert named_values(typed, recalculated(typed, "formualizer"), "alert_odd_prices") == {"alert_odd_prices": [1]}
