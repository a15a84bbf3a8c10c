"""Grids against answers worked out from published dimensions and prices, and the properties that must always hold."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import result_of

from planner.catalog.catalog import shipped_catalog
from planner.engine import result as results
from planner.orders.settle import evaluate
from planner.rules.askers import Asker
from planner.rules.inputs.hardware import LAYOUTS
from planner.rules.inputs.prices import Price
from planner.rules.serving.candidates import Candidate
from planner.scenario.scenario import build_scenario

CATALOG = shipped_catalog()
seeded = settings(derandomize=True, max_examples=40, deadline=None, database=None)
asks = st.fixed_dictionaries(
    {
        "models": st.lists(st.sampled_from(list(CATALOG["models"])), min_size=1, max_size=4),
        "gpus": st.lists(st.sampled_from(list(CATALOG["gpus"])), min_size=1, max_size=4),
        "context": st.integers(1024, 40_000),
        "users": st.integers(1, 3000),
        "tokens_per_second": st.integers(2, 80),
        "ttft_seconds": st.none() | st.floats(0.2, 20),
        "weights": st.sampled_from(["stored", "bf16", "fp8", "int4", "mxfp4"]),
        "engine": st.sampled_from(["vllm", "sglang", "trtllm"]),
    }
)


def result(sections=None, **grid):
    ask = {"models": "llama-3-8b", "gpus": "H100-SXM", "context": "8k", "users": 4} | grid
    return evaluate(build_scenario({"grid": ask} | (sections or {}), "test", "test", CATALOG))


def row(sections=None, **grid):
    return result(sections, **grid).grid.iloc[0]


@pytest.mark.parametrize(("kv_heads", "gigabytes"), [(8, 85.9), (64, 687.2), (1, 10.7)])
def test_the_cache_follows_the_kv_heads(kv_heads, gigabytes):
    found = row({"models": {"m": {"base": "llama-3-70b", "kv_heads": kv_heads}}}, models="m", users=32)
    assert found.kv_gib * 2**30 / 1e9 == pytest.approx(gigabytes, abs=0.05)


def test_cache_sharing_techniques_multiply_and_the_size_stands_past_the_context_limit():
    models = {
        "cla2": {"base": "llama-3-8b", "kv_share_factor": 2},
        "mlkv4": {"base": "llama-3-8b", "kv_share_factor": 4},
        "k-is-v": {"base": "mlkv4", "k_equals_v": True},
    }
    grid = result({"models": models}, models=["llama-2-7b", "llama-3-8b", *models], context="32k", users=[1, 64]).grid
    assert grid.kv_gib.tolist() == [16, 1024, 4, 256, 2, 128, 1, 64, 0.5, 32]
    assert not grid.feasible.any()
    assert grid[["gpus", "replicas", "cost_per_month"]].isna().all(axis=None)
    assert "32,768 tokens is past the model's limit of 4,096" in grid.reason[0]


@pytest.mark.parametrize(
    ("model", "context", "kv_cache", "gib"),
    [
        ("qwen3.5-27b", 262_144, "bf16", 16 + 48 * (48 * 128 * 128 * 4 + 10_240 * 3 * 2) / 2**30),
        ("gpt-oss-120b", 65_536, "fp8", 1024 * 18 * (65_536 + 128) / 2**30),
        ("gemma-4-31b", 262_144, "bf16", (10 * 8192 * 262_144 + 50 * 16_384 * 1024) / 2**30),
        ("deepseek-v3.2", 1024, "fp8", 48_068 * 1024 / 2**30),
        ("kimi-k2.5", 1024, "bf16", 70_272 * 1024 / 2**30),
        ("bert-base", 512, "bf16", 0),
    ],
)
def test_hybrid_caches_reach_the_grid(model, context, kv_cache, gib):
    assert row(models=model, context=context, kv_cache=kv_cache, users=1).kv_gib == pytest.approx(gib)


def test_weights():
    assert row(weights="bf16").weights_gib == pytest.approx(8_030_261_248 * 2 / 2**30)
    assert row(weights="fp8").weights_gib == pytest.approx(8.49, rel=0.005)  # as vLLM logs it
    assert row(models="gpt-oss-120b").weights_gib == pytest.approx(60.8, abs=0.05)
    on, off = (row({"assumptions": {"offload_embeddings": flag}}, models="gemma-3n-e4b") for flag in (False, True))
    assert on.weights_gib - off.weights_gib == pytest.approx(2_348_810_240 * 2 / 2**30)


def test_one_l4_holds_llama_8b_but_is_too_slow():
    assert row(gpus="L4", context="2k", tokens_per_second=5).gpus == 1
    assert row(gpus="L4", context="2k", tokens_per_second=20).gpus > 1


def test_a_layer_splits_only_as_far_as_its_dimensions_divide():
    grid = result(models="qwen2.5-0.5b", gpus="T4", users=1, tokens_per_second=list(range(20, 400, 20))).grid
    assert set(grid.tp.dropna()) <= {1, 2}
    assert not grid.feasible.all()


@pytest.mark.parametrize(
    ("ask", "reason"),
    [
        # 32 GPUs of 15 GiB, at 92%
        ({"models": "kimi-k2", "gpus": "T4"}, r"Memory: needs 9\d\d GiB in all.*32 GPUs\) has 442.*smaller weights"),
        ({"tokens_per_second": 5000}, "Speed: needs 5,000.0 tokens/s.*gives.*Lower the target"),
        ({"ttft_seconds": 0.01}, "First word: needed within 0.01 s"),
        ({"output_tokens": "8k"}, "no room for a prompt"),
        ({"weights": "mxfp4", "gpus": "T4"}, "cannot run mxfp4"),
    ],
)
def test_a_row_that_cannot_be_served_gives_the_need_the_limit_and_a_hint(ask, reason):
    grid = result(**ask).grid
    assert not grid.feasible[0]
    assert grid.reason.str.contains(reason)[0]


def test_a_missing_price_is_not_zero():
    found = row(gpus="H20")
    assert found.feasible
    assert found.gpus == 1
    assert np.isnan(found.cost_per_month)
    assert "No on_demand price for H20" in found.reason


def test_a_stretched_context_is_a_quality_risk():
    assert result(models="deepseek-v3", gpus="B200", context=["4k", "8k"]).grid.quality_risk.tolist() == [False, True]


def test_an_encoder_is_sized_by_its_input():
    found = row(models="bert-base", context=512, users=100)
    assert found.feasible
    assert np.isnan(found.tpot_ms)
    assert np.isnan(found.cost_per_m_output_tokens)
    assert found.cost_per_m_tokens > 0


def test_cost_and_spares():
    found = row({"prices": {"h100": {"on_demand": 3}}}, spare_replicas=2)
    assert (found.gpus, found.cost_per_month, found.cost_per_user) == (3, 3 * 3 * 730, 3 * 3 * 730 / 4)
    tokens = 4 * 512 / (found.ttft_ms + 512 * found.tpot_ms) * 1000 * 3600
    assert found.cost_per_m_output_tokens == pytest.approx(9 / tokens * 1e6)


def test_price_books():
    def h100(**sections):
        evaluation = result(sections).evaluation
        price = Price(evaluation[Price.name].tolist().index("H100-SXM") + 1)
        return [evaluation.item(cell) for cell in (price.on_demand_usd, price.reserved_1y_usd, price.purchase_usd)]

    discounted = 7.673 / 11.0612  # GCP's is the median of five providers' discounts, and Lambda's of eleven prices
    assert h100() == pytest.approx([4.59, 4.59 * discounted, 285_000 / 8 * 1.32])
    assert h100(assumptions={"provider": "aws"})[:2] == pytest.approx([6.88, 4.3344])
    assert h100(prices={"h100": {"on_demand": 3}})[:2] == pytest.approx([3, 3 * discounted])
    assert np.isnan(h100(assumptions={"provider": "Lambda"})[1])


def test_rows_come_in_the_scenarios_order(tmp_path):
    grid = result_of(
        tmp_path, "grid: {models: [qwen3-8b, gpt-2], gpus: L4, context: 1k, users: [9, 1], weights: [fp8, bf16]}"
    ).grid
    assert grid[["model", "users", "weights"]].to_numpy().tolist() == [
        [model, users, weights] for model in ("qwen3-8b", "gpt-2") for users in (9, 1) for weights in ("fp8", "bf16")
    ]


def test_a_grid_in_blocks_equals_one_evaluated_whole(monkeypatch):
    ask = {
        "models": ["gpt-2", "qwen3-32b"],
        "gpus": ["L4", "H20"],
        "context": [500, 9000],
        "users": [1, 70, 900],
        "weights": ["fp8", "bf16"],
    }
    whole = result(**ask).grid
    monkeypatch.setattr(results, "MOST_LIVE_ROWS", 0)
    monkeypatch.setattr("planner.engine.rows.BLOCK_ROWS", 7)
    assert result(**ask).grid.equals(whole)


@pytest.mark.parametrize("drafts", [0, 3])
def test_the_closed_form_gives_the_batch_that_counting_up_does(drafts):
    ask = {"models": ["llama-3.1-8b", "qwen3-235b-a22b"], "gpus": "B200", "tokens_per_second": [10, 60, 400]}
    evaluation = result(**ask, context=600, serving="split", draft_tokens=drafts).evaluation
    candidate = Candidate()
    for pace, batch in ((candidate.together, candidate.batch), (candidate.apart, candidate.answers)):
        meets = evaluation[pace.tpot_ms(batch - 1) <= candidate.deployment.tpot_limit_ms + 1e-9]
        one_more_meets = evaluation[pace.tpot_ms(batch) <= candidate.deployment.tpot_limit_ms]
        assert (meets | (evaluation[batch] == 0)).all()
        assert (~one_more_meets | evaluation[batch == candidate.room]).all()
    assert evaluation[candidate.answers].max() > 4095


def never_falls(values, across):
    steps = np.nan_to_num(values.to_numpy(), nan=1e300).reshape(-1, across)
    return (steps[:, 1:] >= steps[:, :-1]).all()


@seeded
@given(
    asks, st.lists(st.integers(1, 20_000), min_size=2, max_size=8).map(sorted), st.sampled_from(["together", "split"])
)
def test_more_users_never_need_fewer_gpus(ask, users, serving):
    assert never_falls(result(**ask | {"users": users, "serving": serving}).grid.gpus, len(users))


@seeded
@given(asks, st.lists(st.integers(2, 200_000), min_size=2, max_size=6).map(sorted))
def test_a_longer_context_never_fits_more_users(ask, contexts):
    found = result(**ask | {"context": contexts, "serving": "together"})
    of_the_grid = found.evaluation[Candidate().deployment.request.asker == Asker.GRID]
    rooms = found.evaluation[Candidate.room][of_the_grid].reshape(-1, len(contexts), len(LAYOUTS))
    assert (rooms[:, 1:] <= rooms[:, :-1]).all()
    long_enough = found.grid[found.grid.context >= 1024]  # below this, the default answer grows with the context
    assert long_enough.empty or never_falls(long_enough.gpus, sum(context >= 1024 for context in contexts))


@seeded
@given(asks, st.floats(0.1, 20), st.floats(0, 20))
def test_a_higher_price_never_lowers_cost(ask, price, rise):
    low, high = (
        result({"prices": {gpu: {"on_demand": usd} for gpu in ask["gpus"]}}, **ask).grid
        for usd in (price, price + rise)
    )
    assert not (high.cost_per_month < low.cost_per_month).any()
    assert high.cost_per_month.notna().equals(high.feasible)


@seeded
@given(asks)
def test_served_rows_meet_their_targets_and_lie_in_their_range(ask):
    grid, cautious = result(**ask).grid, result({"assumptions": {"estimate": "cautious"}}, **ask).grid
    served = grid[grid.feasible]
    assert (served.decode_gpus == served.tp * served.pp * served.replicas).all()
    assert not (served.tpot_ms > 1000 / ask["tokens_per_second"] + 1e-9).any()
    assert not (served.ttft_ms > 1000 * (ask["ttft_seconds"] or 1e9) + 1e-6).any()
    assert not ((served.gpus_low > served.gpus) | (served.gpus_high < served.gpus)).any()
    assert cautious.gpus.equals(grid.gpus_high)
    assert (grid.reason[~grid.feasible] != "").all()
