"""Calibrating on made-up runs, and reading the benchmark tools' results."""

import json
from pathlib import Path

import pandas as pd
import pytest
from support import result_of

from planner.engine.result_files import result_runs
from planner.errors import InputError

FORMAT_1 = Path(__file__).with_name("calibration-format-1.yaml")
SETUP = {"model": "llama-3-8b", "gpu": "H100-SXM", "tp": "1"}
VLLM = {
    "backend": "openai", "model_id": "llama-3-8b", "completed": 200, "total_input_tokens": 204_900,
    "total_output_tokens": 25_600, "max_concurrency": 16, "request_rate": "inf", "mean_ttft_ms": 120.0,
    "mean_tpot_ms": 10.0, "output_throughput": 1400.0,
}  # fmt: skip
SGLANG = VLLM | {
    "backend": "sglang-oai", "request_rate": float("inf"), "accept_length": None,
    "server_info": {"model_path": "llama-3-8b", "tp_size": 2, "kv_cache_dtype": "fp8_e5m2"},
}  # fmt: skip
AIPERF = {
    "time_to_first_token": {"unit": "sec", "avg": 0.12}, "inter_token_latency": {"unit": "ms", "avg": 10.0},
    "output_token_throughput": {"avg": 1400.0}, "input_sequence_length": {"avg": 1024.5},
    "output_sequence_length": {"avg": 128.0}, "input_config": {"loadgen": {"concurrency": 16}},
}  # fmt: skip


def slow_stack(prompt, users):
    """A made-up server that has nothing to do with the planner's rules."""
    tpot_ms = 11 + users * (0.05 + prompt * 1.6e-4)
    return SETUP | {"input_tokens": prompt, "concurrency": users, "tpot_ms": tpot_ms}


def values_of(result, **given):
    return result_runs(json.dumps(result, indent=1), Path("r.json"), given)[0].values


def test_six_runs_predict_the_others(tmp_path, run_command, predicted):
    seen = [slow_stack(prompt, users) for prompt in (500, 4000) for users in (1, 8, 64)]
    others = [slow_stack(prompt, users) for prompt in (1000, 2000) for users in (4, 32)]
    pd.DataFrame(seen).to_csv(tmp_path / "seen.csv", index=False)
    assert "error_left_out" in run_command("calibrate", tmp_path / "seen.csv", "-o", "ours.yaml")
    expected = [run["tpot_ms"] for run in others]
    assert list(predicted(others)["tpot_ms"]) != pytest.approx(expected, rel=0.2)
    assert list(predicted(others, "--calibration", "ours.yaml")["tpot_ms"]) == pytest.approx(expected, rel=0.05)
    assert str(tmp_path) not in (tmp_path / "ours.yaml").read_text()


def test_format_1_slows_its_own_gpu_alike_in_predict_and_in_a_scenario(tmp_path, predicted):
    runs = [{"gpu": gpu, "input_tokens": 1536} for gpu in ("H100", "H200")]
    plain, calibrated = predicted(runs)["tpot_ms"], predicted(runs, "--calibration", FORMAT_1)["tpot_ms"]
    assert calibrated[0] > 1.5 * plain[0]
    assert calibrated[1] == plain[1]
    scenario = {
        "calibration": str(FORMAT_1),
        "models": {"llama-3-8b": {"figures": {"evidence": "calibrated"}}},
        "grid": {"models": "llama-3-8b", "gpus": ["H100", "H200"], "context": "2k", "users": 1},
    }
    grid = result_of(tmp_path, scenario).grid
    assert list(grid["tpot_ms"]) == pytest.approx(list(calibrated))
    assert list(grid["evidence"]) == ["calibrated", "measured"]


@pytest.mark.parametrize("result", [VLLM, SGLANG, AIPERF])
def test_each_tools_result_gives_the_same_run(result):
    values = values_of(result, **SETUP)
    names = ("input_tokens", "output_tokens", "concurrency", "ttft_ms", "tpot_ms", "output_tokens_per_s")
    assert [float(values[name]) for name in names] == pytest.approx([1024.5, 128, 16, 120, 10, 1400])


def test_sglang_states_its_own_setup():
    values = values_of(SGLANG, gpu="H100")
    assert [values[name] for name in ("engine", "tp", "kv_cache")] == ["sglang", "2", "fp8"]


def test_concurrency_without_a_limit():
    unlimited = VLLM | {"max_concurrency": None}
    assert float(values_of(unlimited, **SETUP)["concurrency"]) == 200
    paced = values_of(unlimited | {"request_rate": 11}, **SETUP)
    assert float(paced["concurrency"]) == pytest.approx(1400 / 128 * (0.12 + 128 * 0.01))


def test_results_on_several_lines_calibrate(tmp_path, run_command):
    (tmp_path / "r.jsonl").write_text(f"{json.dumps(VLLM)}\n\n{json.dumps(SGLANG)}\n")
    run_command("calibrate", "r.jsonl", "--gpu", "h100", "--tp", "1", "-o", "ours.yaml")
    assert "Fitted to 2 runs with vllm, sglang" in (tmp_path / "ours.yaml").read_text()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (json.dumps(VLLM), "Give --gpu and --tp"),
        (json.dumps(VLLM)[:50], "cut short"),
        ("\n" + json.dumps(VLLM | {"completed": 0}), "line 2: `completed`"),
        (json.dumps(SGLANG | {"accept_length": 2.5}), "speculative"),
        ('{"a": 1}', "not a result"),
        ("[]", "no results"),
        ("model,gpu\nllama-3-8b,L4\n", "No run has a measured speed"),
    ],
)
def test_bad_runs_leave_no_file(tmp_path, run_command, content, message):
    (tmp_path / "runs").write_text(content)
    with pytest.raises(InputError, match=message):
        run_command("calibrate", "runs", "-o", "ours.yaml")
    assert not (tmp_path / "ours.yaml").exists()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("title: Plan", "not a calibration"),
        ("format: 2\nspeed: {}", "Upgrade the planner"),
        ("speed: {calibration: {layer_sec: 2}}", "line 1.*layer_us"),
    ],
)
def test_bad_calibrations_are_refused(tmp_path, predicted, content, message):
    (tmp_path / "bad.yaml").write_text(content)
    with pytest.raises(InputError, match=message):
        predicted([{}], "--calibration", "bad.yaml")
