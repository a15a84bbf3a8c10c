"""Split serving, wide layouts, pinned layouts and speculation, as a grid's user sees them."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from support import result_of

import planner
from planner.rules.inputs.hardware import LAYOUT_NAMES

USERS = np.unique(np.geomspace(1, 100_000, 120).astype(int))
LARGE = {"model": "deepseek-r1", "gpu": "GB200", "context": 9000, "users": 20_000, "output_tokens": 1000}


def sized(**asked):
    """One row for each combination, with the last key changing fastest."""
    axes = {key: value if isinstance(value, list | np.ndarray) else [value] for key, value in asked.items()}
    return planner.size(pd.DataFrame(product(*axes.values()), columns=list(axes)))


def large(**changes):
    return sized(**LARGE | {"tokens_per_second": 50, "kv_cache": "fp8", "engine": "sglang"} | changes)


@pytest.fixture(scope="module")
def by_mode():
    models, gpus = ["deepseek-r1", "qwen3-235b-a22b", "gpt-oss-120b", "llama-3.3-70b"], ["H100", "B200", "GB200"]
    asked = {"context": [2000, 16_000], "tokens_per_second": [20, 60], "draft_tokens": [0, 2], "spare_replicas": [0, 1]}
    return {
        mode: sized(model=models, gpu=gpus, serving=mode, **asked, users=USERS)
        for mode in ("together", "split", "auto")
    }


def by_load(rows):
    return rows.gpus.fillna(np.inf).to_numpy().reshape(-1, len(USERS))


@pytest.mark.parametrize("mode", ["together", "split"])
def test_more_load_never_needs_fewer_gpus(by_mode, mode):
    gpus = by_load(by_mode[mode])
    assert (gpus[:, 1:] >= gpus[:, :-1]).all()


def test_auto_falls_only_where_it_starts_to_split_and_by_under_a_fifth(by_mode):
    gpus, split = by_load(by_mode["auto"]), (by_mode["auto"].serving == "split").to_numpy().reshape(-1, len(USERS))
    falls = gpus[:, 1:] < gpus[:, :-1]
    assert not (falls & ~(split[:, 1:] & ~split[:, :-1])).any()
    assert (gpus >= 0.8 * np.maximum.accumulate(gpus, axis=1)).all()


def test_auto_splits_a_mixture_of_experts_where_that_saves_a_fifth(by_mode):
    together, split, auto = (by_mode[mode].gpus.fillna(np.inf) for mode in ("together", "split", "auto"))
    saves = (split <= 0.8 * together) & np.isfinite(split) & (by_mode["auto"].model != "llama-3.3-70b")
    assert 0.05 < saves.mean() < 0.7
    assert (by_mode["auto"].serving == "split").equals(saves)
    assert auto.equals(split.where(saves, together))


@pytest.mark.parametrize("mode", ["together", "split", "auto"])
def test_the_pools_add_up_and_the_count_together_stands_beside_them(by_mode, mode):
    rows = by_mode[mode]
    served = rows[rows.feasible]
    assert rows.together_gpus.equals(by_mode["together"].gpus)
    assert (served.gpus == served.prefill_gpus + served.decode_gpus).all()
    assert (served.decode_gpus == served.replicas * served.tp * served.pp).all()
    assert ((served.prefill_gpus > 0) == (served.serving == "split")).all()
    assert ((served.prefill_layout != "") == (served.serving == "split")).all()
    assert (served.tpot_ms <= 1000 / served.tokens_per_second + 1e-9).all()
    assert not ((served.gpus_low > served.gpus) | (served.gpus_high < served.gpus)).any()
    assert (rows.reason[~rows.feasible] != "").all()


def test_a_split_fleet_meets_its_limit_on_the_first_word():
    rows = large(serving="split", ttft_seconds=[30, 3, 1.5, 0.05])
    assert (rows.ttft_ms[:3] <= rows.ttft_seconds[:3] * 1000).all()
    assert rows.prefill_gpus[:3].is_monotonic_increasing
    assert rows.reason[3].startswith("First word: needed within 0.05 s")


def test_each_pool_has_its_own_spare():
    none, one = large(serving="split", layout="EP 32", spare_replicas=[0, 1]).itertuples()
    assert one.decode_gpus - none.decode_gpus == 32
    assert one.prefill_gpus - none.prefill_gpus == int(one.prefill_layout.split()[1])


def test_a_rack_beats_servers_at_scale():
    rack, servers = large(gpu=["GB200-NVL72", "B200"], weights="nvfp4").itertuples()
    assert (rack.gpu, rack.serving, rack.layout[:2]) == ("GB200", "split", "EP")
    assert rack.gpus < 0.8 * servers.gpus


def test_a_replica_may_hold_more_than_4095_requests():
    row = large(context=2000, tokens_per_second=10, users=100_000, layout="EP 64", serving="split").iloc[0]
    assert row.users / row.replicas > 4095


def test_a_split_dense_model_is_extrapolated():
    rows = sized(model="llama-3.3-70b", gpu="H100", context=8000, users=500, serving=["auto", "split"])
    assert rows[["asked_serving", "serving"]].to_numpy().tolist() == [["auto", "together"], ["split", "split"]]
    assert rows.evidence.tolist() == ["measured", "extrapolated"]


def test_no_run_spreads_a_replica_over_more_than_two_servers_of_a_network():
    rows = large(gpu=["B200", "GB200"], layout=["EP 16", "EP 32"], serving="split", tokens_per_second=20)
    assert rows.evidence.tolist() == ["measured", "extrapolated", "measured", "measured"]


def test_no_run_splits_on_vllm():
    assert large(engine=["sglang", "vllm"], serving="split").evidence.tolist() == ["measured", "similar"]


def test_an_encoder_has_nothing_to_split_or_guess():
    rows = sized(
        model="bert-base", gpu="L4", context=512, users=5000, serving=["together", "split"], draft_tokens=[0, 3]
    )
    assert rows.serving.eq("together").all()
    assert rows.gpus.nunique() == rows.weights_gib.nunique() == 1


@pytest.mark.parametrize("serving", ["together", "split"])
def test_the_chosen_layout_is_the_best_of_those_that_can_be_pinned(serving):
    asked = {"model": "qwen3-235b-a22b", "gpu": "H200", "context": 6000, "users": 900, "serving": serving}
    free, pinned = sized(**asked).iloc[0], sized(**asked, layout=list(LAYOUT_NAMES))
    assert pinned.gpus.min() == free.gpus
    assert pinned.gpus[pinned.asked_layout == free.layout].item() == free.gpus
    served = pinned[pinned.feasible]
    assert served.layout.equals(served.asked_layout)


@pytest.mark.parametrize(("typed", "layout"), [("tp4", "TP 4"), ("TP 8 x PP 2", "TP 8 × PP 2"), ("TP 1", "1 GPU")])
def test_a_layout_may_be_typed_plainly(typed, layout):
    assert sized(model="llama-3.1-8b", gpu="H100", context=2000, users=9, layout=typed).layout.item() == layout


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"layout": "EP 8"}, "Layout: EP 8 does not suit this model"),
        ({"layout": "TP 8 × PP 2", "draft_tokens": 2}, "Layout: TP 8 × PP 2 does not suit this model or its draft"),
        ({"layout": "TP 8 × PP 2", "serving": "split"}, "Layout: none that can be split"),
        ({"layout": "1 GPU"}, "Memory: needs 132 GiB in all, plus overhead; 1 GPU cannot hold that."),
    ],
)
def test_a_pinned_layout_that_cannot_serve_says_why(changes, reason):
    assert sized(model="llama-3.3-70b", gpu="H100", context=2000, users=9, **changes).reason.item().startswith(reason)


def test_a_draft_takes_the_memory_of_one_more_layer():
    """Llama 3 8B has 32 layers of 218,103,808 weights in their matrices, and 4 users at 8k cache 4 GiB."""
    plain, drafted = sized(model="llama-3-8b", gpu="H100", context="8k", users=4, draft_tokens=[0, 3]).itertuples()
    assert drafted.weights_gib - plain.weights_gib == pytest.approx(218_103_808 * 2 / 2**30)
    assert drafted.kv_gib == 4 * 33 / 32


def test_guesses_pay_only_if_they_are_accepted():
    asked = {"users": 8, "layout": "TP 8", "gpu": "B200", "serving": "together", "tokens_per_second": 5}
    plain = large(**asked).tpot_ms.item()
    wasted, usual, all_right, too_many = large(**asked, draft_tokens=2, accepted_tokens=[1, None, 3, 9]).tpot_ms
    assert too_many == all_right < usual < plain < wasted


@pytest.mark.parametrize(("drafts", "words"), [(0, "has no effect"), (2, "is taken as 3")])
def test_more_accepted_tokens_than_a_step_can_gain_get_a_warning(tmp_path, drafts, words):
    grid = {
        "models": "llama-3-8b",
        "gpus": "L4",
        "context": 99,
        "users": 1,
        "draft_tokens": drafts,
        "accepted_tokens": 4,
    }
    with pytest.warns(planner.InputWarning, match=f"grid.accepted_tokens: {words}"):
        result_of(tmp_path, {"grid": grid})


@pytest.mark.parametrize("limit", [None, 5, 1])
def test_users_who_ask_again_at_once_get_the_wait_and_throughput_that_a_split_row_shows(limit):
    asked = {
        "model": ["gpt-oss-120b", "kimi-k2"],
        "gpu": ["H200", "GB200"],
        "context": [4096, 32_768],
        "engine": "sglang",
    }
    rows = sized(**asked, users=[16, 128, 2000], tokens_per_second=[10, 40], ttft_seconds=limit, serving="split")
    rows = rows[rows.feasible]
    implied_ms = rows.users * 512 * 1000 / rows.output_tokens_per_s - 512 * rows.tpot_ms
    assert len(rows) > 10
    assert implied_ms.tolist() == pytest.approx(rows.ttft_ms.tolist())
    assert (rows.ttft_ms <= 1000 * (limit or np.inf)).all()


def test_a_limit_that_only_idle_prefill_replicas_meet_is_missed():
    rows = large(context=32_768, users=32, serving="split", ttft_seconds=np.geomspace(0.1, 30, 400))
    served = rows[rows.feasible]
    assert 0 < len(served) < len(rows)
    assert served.prefill_gpus.max() <= 20 * served.prefill_gpus.min()


def test_a_split_row_that_is_too_slow_only_when_cautious_blames_speed(tmp_path):
    """A split dense model is extrapolated, so its slow end is slower than that of serving together."""
    grid = {"models": "llama-3.3-70b", "gpus": "H100", "context": 2000, "users": 1, "serving": "split"}
    speeds = list(range(40, 120, 2))
    scenario = {"grid": grid | {"tokens_per_second": speeds}, "assumptions": {"estimate": "cautious"}}
    rows = result_of(tmp_path, scenario).grid
    assert 0 < rows.feasible.sum() < len(rows)
    assert rows.reason[~rows.feasible].str.startswith("Speed").all()
