"""What is offered must start: kernels, sizes that divide, and room at start-up."""

import json

import pytest
from support import ENGINES, built, edited, named_values, recalculated, result_of

from planner.calibration.evaluate import evaluate_runs, fitted_scenario
from planner.calibration.reading.rows import TypedRun, checked_runs
from planner.catalog.catalog import shipped_catalog
from planner.rules.serving.candidates import Candidate
from planner.rules.serving.replicas import Replica
from planner.rules.serving.requests import Request
from planner.rules.serving.runs import Run
from planner.rules.serving.setups import Setup

GIB = 2**30
V4 = {"model": "deepseek-v4-flash", "kv_cache": "fp8", "memory_utilization": 0.95}
V4_BLOCK_BYTES = 21 * (37_440 + 8_640) + 20 * 1_728  # entries and their index at 4 to 1, and entries at 128 to 1
SMALL = {"model_type": "llama", "num_hidden_layers": 4, "hidden_size": 768, "vocab_size": 3072}


@pytest.fixture
def evaluated(tmp_path):
    def evaluate(**run):
        if isinstance(run.get("model"), dict):
            (tmp_path / "config.json").write_text(json.dumps(run["model"]))
            run["model"] = "config.json"
        values = {name: str(value) for name, value in ({"model": "llama-3-8b", "gpu": "H200"} | run).items()}
        runs = checked_runs([TypedRun("a test", tmp_path, values)], shipped_catalog())
        return evaluate_runs(runs, fitted_scenario())

    return evaluate


def grid_of(folder, sections=None, **grid):
    ask = {"context": "2k", "users": 1, "tokens_per_second": 1} | grid
    return result_of(folder, {"grid": ask} | (sections or {})).grid


@pytest.mark.parametrize(
    ("ask", "without", "having", "cause"),
    [
        ({"models": "deepseek-v3.2"}, ["A100", "L40S", "TPU-v6e"], ["H200", "RTX-PRO-6000", "MI355X"], "sparse"),
        ({"models": "deepseek-v4-flash"}, ["A100", "L40S"], ["H100", "B200", "RTX-PRO-6000"], "compressed"),
        ({"models": "llama-3-8b", "kv_cache": "fp8"}, ["T4"], ["A10G"], "fp8 cache"),
        ({"models": "deepseek-v2-lite", "kv_cache": "fp8"}, ["A100"], ["L40S"], "fp8 cache"),
        ({"models": "gpt-oss-20b", "kv_cache": "fp8"}, ["A100"], ["L40S"], "fp8 cache"),
        ({"models": "phi-2", "kv_cache": "fp8"}, ["A100"], ["L40S"], "fp8 cache"),
        ({"models": "gpt-oss-20b"}, ["T4"], ["A100"], "mxfp4 weights"),
        ({"models": "gemma-2-2b"}, ["T4"], ["A10G"], "in 16 bits"),
        ({"models": "llama-3-8b", "engine": "trtllm"}, ["MI300X", "Gaudi3"], ["A100"], "trtllm does not run"),
        ({"models": "llama-3-8b", "engine": "trtllm", "weights": "fp8"}, ["A100"], ["L40S"], "fp8 weights"),
        ({"models": "llama-3-8b", "engine": "trtllm", "weights": "nvfp4"}, ["H100"], ["B200"], "nvfp4 weights"),
        ({"models": "deepseek-v2-lite", "weights": "nvfp4"}, [], ["T4", "A100"], ""),
    ],
)
def test_a_gpu_without_the_kernels_is_not_offered(tmp_path, ask, without, having, cause):
    grid = grid_of(tmp_path, gpus=without + having, **ask)
    assert grid.feasible.tolist() == [False] * len(without) + [True] * len(having)
    assert all(reason.startswith("No kernels") and cause in reason for reason in grid.reason[: len(without)])


def test_kernels_go_by_layers_and_generation_and_not_by_name(tmp_path):
    sections = {
        "models": {"mine": {"base": "glm-5"}, "glm-5-plain": {"base": "glm-5", "kv_rank": 0, "kv_heads": 8}},
        "gpus": {"newer": {"base": "A100", "generation": "hopper"}},
    }
    grid = grid_of(tmp_path, sections, models=["mine", "glm-5-plain"], gpus=["A100", "newer"], weights="int4")
    assert grid.feasible.tolist() == [False, True, True, True]


def test_a_plan_does_not_pick_a_gpu_without_the_kernels(tmp_path):
    service = {"model": "deepseek-v3.2", "gpus": ["A100", "H200"], "workload": "chat", "requests_per_second": 1}
    scenario = {"plan": {"start": "2027-Q1"}, "services": {"chat": service}, "prices": {"A100": {"on_demand": 0.01}}}
    assert set(result_of(tmp_path, scenario).table("sizing").gpu) == {"H200-SXM"}


def small(heads, kv_heads, width, **keys):
    return SMALL | {"num_attention_heads": heads, "num_key_value_heads": kv_heads, "intermediate_size": width} | keys


AWQ = {"quant_method": "awq", "bits": 4, "group_size": 128}
MINIMAX = {"model": "minimax-m2.5", "tp": 8}  # experts 1,536 wide, so slices of 192: one and a half blocks


@pytest.mark.parametrize(
    ("run", "cause"),
    [
        ({"tp": 3}, "The heads do not divide"),  # 32 heads
        ({"model": "llama-3.3-70b", "tp": 6}, "The heads do not divide"),  # 64
        ({"model": "llama-3.3-70b", "tp": 7}, "The heads do not divide"),
        ({"model": "llama-3.2-3b", "tp": 3}, "The KV heads"),  # 24 heads, but 8 KV heads
        ({"model": "qwen2.5-7b", "tp": 7}, "The KV heads"),  # 28 and 4
        ({"model": "phi-4", "tp": 4}, "The KV heads"),  # 40 and 10
        ({"model": "phi-4", "tp": 5}, "vocabulary"),  # 100,352
        ({"model": small(12, 12, 1024), "tp": 3}, "MLP width"),
        ({"model": small(12, 2, 3072), "tp": 6}, ""),
        ({"model": small(12, 2, 3072), "tp": 12}, ""),
        ({"model": small(12, 12, 3072), "tp": 4}, ""),
        ({"model": small(12, 12, 3072, quantization_config=AWQ), "tp": 4}, "width"),  # 768 / 4 is not whole groups
        ({"model": "nemotron-3-nano-30b-a3b", "tp": 8}, ""),
        ({"model": "nemotron-3-nano-30b-a3b", "tp": 16}, "The heads"),  # 8 Mamba groups
        (V4 | {"tp": 16}, "The heads"),  # 8 output groups
        ({"model": "gemma-3n-e4b", "pp": 2}, "pipeline"),
        ({"model": "bert-base", "pp": 2, "input_tokens": 100}, "pipeline"),
        ({"model": "mixtral-8x7b", "tp": 16, "dp_attention": "yes"}, "Whole experts"),
        ({"model": "deepseek-v3", "tp": 24, "dp_attention": "yes"}, ""),
        ({"model": "deepseek-v3", "tp": 24, "dp_attention": "yes", "engine": "sglang"}, "Whole experts"),
        (MINIMAX, ""),
        (MINIMAX | {"engine_version": "0.25.0"}, "(ep), or use vLLM 0.29"),
        (MINIMAX | {"engine_version": "0.25.0", "ep": 8}, ""),
        (MINIMAX | {"engine_version": "0.25.0", "ep": "Yes"}, ""),
        (MINIMAX | {"engine_version": "0.25.0", "ep": 1}, "(ep)"),
        (MINIMAX | {"engine_version": "0.25.0", "tp": 4}, ""),
        (MINIMAX | {"gpu": "A100"}, "whole blocks. Add expert parallelism"),
        ({"max_model_len": 8193}, "past the model's limit"),
        ({"model": "llama-3.3-70b", "gpu": "H100"}, "the weights"),
        ({"model": "llama-3.1-8b", "gpu": "L4", "max_model_len": "128k"}, "no room for one request"),
        ({"model": "deepseek-v3.2", "gpu": "A100", "tp": 16}, "No kernels"),
    ],
)
def test_a_run_says_whether_it_starts_and_why_not(evaluated, run, cause):
    evaluation = evaluated(**run)
    assert cause in evaluation.item(Run.reason)
    assert evaluation.item(Run.fits) == (not cause)


def test_the_fullest_gpu_holds_the_odd_expert(evaluated):
    even, odd = (evaluated(model="deepseek-v3", tp=tp, dp_attention="yes") for tp in (32, 24))
    expert_gib = 58 * 3 * 7168 * 2048 / GIB  # one in each layer
    extra_gib = odd.item(Run.weights_gib_per_gpu) - even.item(Run.weights_gib_per_gpu)
    assert extra_gib == pytest.approx((11 - 8) * expert_gib, rel=0.001)


def test_experts_that_cannot_be_sliced_are_offered_whole(tmp_path):
    ask = {"models": "minimax-m2.5", "gpus": "H100", "context": "8k", "users": 64, "tokens_per_second": 20}
    stored, converted = grid_of(tmp_path, **ask, weights=["stored", "int8"]).itertuples()
    assert (stored.layout, stored.tp, stored.gpus, converted.layout) == ("TP 8 + EP", 8, 8, "TP 8")


@pytest.mark.parametrize("engine", ENGINES)
def test_the_workbook_follows_an_edit_to_what_can_start(tmp_path, engine):
    ask = {"models": ["minimax-m2.5", "deepseek-v3.2"], "gpus": "H100", "context": "8k", "users": 64}
    catalog = shipped_catalog()
    changes = {
        ("gpu_generation", list(catalog["gpus"]).index("H100-SXM")): "ada",
        ("model_expert_group", list(catalog["models"]).index("minimax-m2.5")): 64,
    }
    book = edited(built(tmp_path, {"grid": ask}), changes)
    found = named_values(book, recalculated(book, engine), "grid_layout_name", "grid_note")
    assert found["grid_layout_name"][0] == "TP 8"
    assert found["grid_note"][1].startswith("No kernels")


def startup_gib(evaluation):
    """What the log implies for one request: the cache's space over the requests that it holds."""
    pools, length = evaluation.item(Replica.pools), evaluation.item(Candidate().deployment.startup_tokens)
    return evaluation.item(Run.kv_gib_per_gpu) / (evaluation.item(Run.kv_tokens) / pools / length)


@pytest.mark.parametrize(
    ("release", "length", "blocks"),
    [
        # ⌈T/256⌉ + 2·w(128, 64) + w(8, 4) + w(128, 8), where w(W, b) = ⌈min(W − 1 + F, T) / b⌉ + 1
        ("0.25.0", 1_048_576, 4_096 + 2 * 131 + 2_051 + 1_041),  # F = 8,192
        ("0.36.0", 1_048_576, 4_096 + 2 * 259 + 4_099 + 2_065),  # two such steps
        ("0.36.0", 8_192, 32 + 2 * 129 + 2_049 + 1_025),
    ],
)
def test_compressed_attention_reserves_buffers_for_tokens_in_flight(evaluated, release, length, blocks):
    evaluation = evaluated(**V4, tp=8, max_model_len=length, engine_version=release)
    assert startup_gib(evaluation) == pytest.approx(blocks * V4_BLOCK_BYTES / GIB, rel=0.01)


def test_a_writing_request_keeps_26_blocks_of_buffers(evaluated):
    evaluation = evaluated(**V4, tp=8, input_tokens=65_024, output_tokens=512)
    request_bytes = (65_536 / 256 + 26) * V4_BLOCK_BYTES
    assert evaluation.item(Candidate.room) == pytest.approx(
        evaluation.item(Replica.pool_bytes) / request_bytes, rel=0.01
    )


def test_deepseek_v4_against_its_logs(evaluated):
    assert not evaluated(**V4, gpu="GH200", tp=2, max_model_len=30_000, engine_version="0.22.0").item(Run.fits)
    for spread, logged in (("no", 21_422_000), ("yes", 164_520_000)):
        run = evaluated(**V4, gpu="B200", tp=8, dp_attention=spread, max_model_len=2**20, engine_version="0.25.0")
        assert run.item(Run.fits)
        assert run.item(Run.kv_tokens) == pytest.approx(logged, rel=0.05)


@pytest.mark.parametrize(("gpu", "release", "logged_gib"), [("4090", "0.26.0", 4.99), ("5090", "0.27.1", 12.25)])
def test_pcie_cards_against_their_logs(evaluated, gpu, release, logged_gib):
    run = {"model": "qwen3.5-27b", "weights": "fp8", "kv_cache": "fp8", "tp": 2, "memory_utilization": 0.92}
    found = evaluated(**run, gpu=gpu, engine_version=release).item(Run.kv_gib_per_gpu)
    assert found == pytest.approx(logged_gib, abs=0.25)


@pytest.mark.parametrize(
    ("run", "block", "step", "requests"),
    [
        ({"gpu": "L40S"}, 64, 2_048, 256),
        ({"gpu": "A100"}, 64, 2_048, 256),
        ({"gpu": "H200"}, 64, 8_192, 1_024),
        ({"gpu": "B200"}, 64, 16_384, 1_024),
        ({"gpu": "B200", "engine_version": "0.28.0"}, 16, 16_384, 1_024),
        ({"gpu": "B200", "engine_version": "v0.25.0"}, 16, 8_192, 1_024),
        ({"gpu": "A100", "engine": "sglang"}, 1, 8_192, 2_048),
        ({"gpu": "MI300X", "engine": "sglang", "engine_version": "0.5.9"}, 1, 16_384, 2_048),
    ],
)
def test_an_engines_defaults_go_by_gpu_and_release(evaluated, run, block, step, requests):
    evaluation, setup = evaluated(**run), Setup()
    found = [evaluation.item(cell) for cell in (setup.engine.block_tokens, setup.step_tokens, setup.most_requests)]
    assert found == [block, step, requests]


@pytest.mark.parametrize(("release", "share"), [("0.19.0", 0.9), ("0.25.0", 0.92), ("0.36.0", 1), ("", 0.92)])
def test_a_run_that_states_no_memory_share_has_that_of_its_release(evaluated, release, share):
    assert evaluated(engine_version=release).item(Request.memory_utilization) == share


def test_vllm_keeps_memory_free_even_if_it_may_use_all(evaluated):
    old, new = (evaluated(gpu="L4", memory_utilization=1, engine_version=name) for name in ("0.33.0", "0.36.0"))
    assert old.item(Run.kv_gib_per_gpu) - new.item(Run.kv_gib_per_gpu) == pytest.approx(1)


def test_windows_hold_two_steps_at_start_up(evaluated):
    evaluation = evaluated(model="gemma-4-31b", tp=2, max_model_len=262_144)
    window_tokens = 1_024 + 2 * 8_192 + 64
    assert startup_gib(evaluation) == pytest.approx(
        (10 * 8_192 * 262_144 + 50 * 16_384 * window_tokens) / 2 / GIB, 1e-4
    )
