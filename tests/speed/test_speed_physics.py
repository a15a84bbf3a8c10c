"""What must hold whatever the coefficients. Expected values are from datasheets and published dimensions."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from support import result_of

import planner

MODELS = ("llama-3-8b", "gpt-oss-20b", "deepseek-v3.2", "qwen3.5-27b", "gemma-3n-e4b")
LAYOUTS = ({"tp": 1}, {"tp": 8}, {"tp": 16}, {"tp": 8, "pp": 2}, *({"tp": tp, "dp_attention": True} for tp in (8, 32)))
MODES = {"together": {}, "draft": {"draft_tokens": 3}, "split": {"prefill_workers": 1, "prefill_tp": 8}}
LARGE_LOAD = {
    "model": "deepseek-r1", "gpu": "GB200", "engine": "sglang", "weights": "nvfp4", "kv_cache": "fp8", "context": 8192,
    "output_tokens": 1024, "users": 50_000, "tokens_per_second": 50,
}  # fmt: skip
STEP_PARTS = [f"step_{part}_ms" for part in ("fixed", "weights", "arithmetic", "cache", "stall")]
LLAMA_8B_READ_BYTES = 15.0e9  # all but the input table
LLAMA_8B_LAYER_WEIGHTS = 6.98e9


def everywhere(key, values, **fixed):
    setups = product(MODELS, ("B300", "MI325X"), LAYOUTS, values)
    return [{"model": model, "gpu": gpu, key: value} | layout | fixed for model, gpu, layout, value in setups]


@pytest.mark.parametrize(
    ("key", "values"), [("concurrency", (1, 2, 9, 64, 900)), ("input_tokens", (1, 99, 3000, 9000))]
)
@pytest.mark.parametrize("mode", ["together", "draft"])
def test_times_never_fall_as_load_or_prompt_grows(predicted, key, values, mode):
    rows = predicted(everywhere(key, values, output_tokens=100, **MODES[mode]))
    for name in ("tpot_ms", "ttft_ms"):
        assert (np.diff(rows[name].to_numpy().reshape(-1, len(values))) >= 0).all()


def test_split_runs_never_speed_up_as_load_grows(predicted):
    loads = (1, 2, 9, 64, 900)
    rows = predicted(everywhere("concurrency", loads, **MODES["split"]))
    for name in ("tpot_ms", "ttft_ms"):
        assert (np.diff(rows[name].to_numpy().reshape(-1, len(loads))) >= -1e-6).all()


@pytest.mark.parametrize("mode", MODES)
def test_parts_add_up_and_no_gpu_passes_its_peak(predicted, mode):
    runs = everywhere("concurrency", (1, 30, 2000)) + everywhere("input_tokens", (30000,), concurrency=50)
    rows = predicted([run | MODES[mode] for run in runs])
    assert rows[STEP_PARTS].sum(axis="columns").to_numpy() == pytest.approx(rows["tpot_ms"].to_numpy())
    assert (rows[STEP_PARTS] >= 0).all(axis=None)
    for name in ("mfu", "bandwidth_utilisation"):
        assert rows[name].between(0, 1, inclusive="neither").all()


def test_utilisation_agrees_with_the_datasheet(predicted):
    row = predicted([{"input_tokens": 1, "output_tokens": 100}]).iloc[0]
    seconds = row["tpot_ms"] / 1000
    assert row["bandwidth_utilisation"] == pytest.approx(LLAMA_8B_READ_BYTES / seconds / 3350e9, rel=0.01)
    assert row["mfu"] == pytest.approx(2 * LLAMA_8B_LAYER_WEIGHTS / seconds / 989e12, rel=0.02)


def test_one_l4_misses_20_tokens_a_second(predicted):
    assert predicted([{"gpu": "L4"}])["tpot_ms"][0] > LLAMA_8B_READ_BYTES / 300e9 * 1000


def test_weight_only_formats_speed_up_writing_but_not_prompts(predicted):
    runs = [
        {"gpu": gpu, "weights": weights, "input_tokens": 8000}
        for gpu in ("A100", "H100")
        for weights in ("bf16", "fp8")
    ]
    old, old_fp8, new, new_fp8 = predicted(runs).itertuples()
    assert old_fp8.tpot_ms < old.tpot_ms
    assert old_fp8.ttft_ms >= old.ttft_ms
    assert new_fp8.ttft_ms < 0.8 * new.ttft_ms


def test_prefix_hits_shorten_the_wait_but_not_a_lone_token(predicted):
    cold, warm = predicted([{"input_tokens": 8000, "prefix_hit_rate": rate} for rate in ("0%", "90%")]).itertuples()
    assert warm.ttft_ms < cold.ttft_ms / 3
    assert warm.tpot_ms == cold.tpot_ms


def test_requests_past_the_engines_limit_wait(predicted):
    short = {"gpu": "A100", "input_tokens": 50, "output_tokens": 50}
    full, double = predicted([short | {"concurrency": 256}, short | {"concurrency": 512}]).itertuples()
    assert (double.tpot_ms, double.output_tokens_per_s) == pytest.approx((full.tpot_ms, full.output_tokens_per_s))
    assert double.ttft_ms > full.ttft_ms + 50 * full.tpot_ms


def test_crossing_servers_costs_more_than_one_fast_link(predicted):
    over_network, in_rack = predicted([{"model": "llama-3.3-70b", "gpu": gpu, "tp": 16} for gpu in ("B200", "GB200")])[
        "step_fixed_ms"
    ]
    assert over_network > 1.3 * in_rack


def gpus_for(*changes):
    return planner.size(pd.DataFrame([LARGE_LOAD | change for change in changes]))["gpus"].tolist()


def test_a_rack_serves_a_large_mixture_on_far_fewer_gpus_than_servers_do():
    rack, servers = gpus_for({"gpu": "GB200"}, {"gpu": "B200"})
    assert rack < 0.8 * servers


def test_a_wide_layout_pays_only_if_split():
    """Served together, every prompt holds up all its GPUs."""
    ways = product(("together", "split"), ("EP 8", "EP 64"))
    narrow, wide, narrow_split, wide_split = gpus_for(*({"serving": way, "layout": name} for way, name in ways))
    assert wide_split < narrow_split < narrow < wide


def test_speculation_gains_most_at_small_batches(predicted):
    run = {"model": "deepseek-r1", "gpu": "B200", "engine": "sglang", "tp": 8}
    rows = predicted([run | {"concurrency": load, "draft_tokens": k} for k in (0, 3) for load in (1, 32, 512)])
    plain, drafted = rows["tpot_ms"].to_numpy().reshape(2, -1)
    lone, some, many = plain / drafted
    assert lone > 1.5
    assert lone > some > many


def test_an_encoder_has_a_wait_and_nothing_else(predicted):
    row = predicted([{"model": "bert-base", "input_tokens": 256, "max_model_len": 512, "concurrency": 8}]).iloc[0]
    assert row["fits"]
    assert row["ttft_ms"] > 0
    assert row[["tpot_ms", "output_tokens_per_s", "kv_tokens"]].isna().all()


def test_the_range_widens_as_evidence_weakens(predicted):
    rows = predicted(
        [{}, {"gpu": "MI325X"}, {"model": "qwen3-32b"}, {"gpu": "TPU-v6e"}, {"tp": 16}, {"model": "gpt-2"}]
    )
    assert list(rows["evidence"]) == ["measured", "similar", "similar", *["extrapolated"] * 3]
    width = rows["output_tokens_per_s_high"] / rows["output_tokens_per_s_low"]
    assert 1 < width[0] < width[1] < width[3]


def test_evidence_goes_by_figures_and_not_by_name(tmp_path):
    scenario = {
        "models": {"renamed": {"base": "llama-3-8b"}, "llama-3-8b-deep": {"base": "llama-3-8b", "layers": 40}},
        "gpus": {"faster": {"base": "H100-SXM", "bandwidth_gb_s": 4000}},
        "grid": {"models": ["renamed", "llama-3-8b-deep"], "gpus": ["H100-SXM", "faster"], "context": "2k", "users": 1},
    }
    assert list(result_of(tmp_path, scenario).grid["evidence"]) == ["measured", "similar", "similar", "similar"]


def test_predict_gives_the_grids_speed(tmp_path, predicted):
    grid = result_of(tmp_path, {"grid": {"models": "llama-3-8b", "gpus": "H100", "context": "2k", "users": 24}}).grid
    run = predicted([{"input_tokens": 1536, "output_tokens": 512, "concurrency": 24}])
    names = ["tpot_ms", "ttft_ms", "output_tokens_per_s", "output_tokens_per_s_low"]
    assert run[names].to_numpy() == pytest.approx(grid[names].to_numpy())
