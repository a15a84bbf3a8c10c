"""Reading the benchmark tools' JSON results."""

import json
from pathlib import Path

import pandas as pd
import pytest
from support import SHARED, needs_shared

from planner.errors import InputError, InputWarning

SETUP = ("--model", "llama-3-8b", "--gpu", "H100", "--tp", "1")
READ = ["input_tokens", "output_tokens", "concurrency", "ttft_ms", "tpot_ms", "output_tokens_per_s"]
# One run as each tool writes it: 200 requests in 20 s, of 0.12 + 128 × 0.01 = 1.4 s each, so 14 in flight.
VLLM = {
    "backend": "openai", "model_id": "llama-3-8b", "num_prompts": 200, "completed": 200, "duration": 20,
    "total_input_tokens": 204_900, "total_output_tokens": 25_800, "max_concurrency": 16, "request_rate": "inf",
    "mean_ttft_ms": 120.0, "mean_tpot_ms": 10.0, "output_throughput": 1290.0,
}  # fmt: skip
SERVER = {
    "model_path": "llama-3-8b", "tp_size": 1, "dp_size": 1, "quantization": None, "dtype": "auto",
    "kv_cache_dtype": "auto", "disaggregation_mode": "null", "speculative_algorithm": None,
}  # fmt: skip
SGLANG = VLLM | {"backend": "sglang-oai", "request_rate": float("inf"), "accept_length": None, "server_info": SERVER}
EAGLE = {"speculative_algorithm": "EAGLE", "speculative_num_steps": 3, "speculative_num_draft_tokens": 4}
WARMUP = {"name": "warmup", "exclude_from_results": True, "concurrency": 2, "concurrency_ramp": {"duration": 60}}
AIPERF = {
    "time_to_first_token": {"unit": "sec", "avg": 0.12}, "inter_token_latency": {"unit": "ms", "avg": 10.0},
    "output_token_throughput": {"avg": 1290.0}, "input_sequence_length": {"avg": 1024.5},
    "output_sequence_length": {"avg": 129.0}, "request_count": {"avg": 200}, "benchmark_duration": {"avg": 20},
    "input_config": {"phases": [WARMUP, {"name": "profiling", "concurrency": 16}]},
}  # fmt: skip
MEANS = {
    "requests_per_second": 10, "request_concurrency": 14, "request_latency": 1.4, "prompt_token_count": 1024.5,
    "output_token_count": 129, "time_to_first_token_ms": 120, "time_per_output_token_ms": 10.85,
    "inter_token_latency_ms": 10, "output_tokens_per_second": 1290,
}  # fmt: skip


def guidellm(errored=0, **strategy):
    metrics = {name: {"successful": {"mean": mean}} for name, mean in MEANS.items()}
    metrics["request_totals"] = {"successful": 200, "errored": errored, "total": 200 + errored}
    return {"benchmarks": [{"config": {"strategy": {"streams": 16} | strategy}, "metrics": metrics, "duration": 20}]}


def sglang(**settings):
    return SGLANG | {"server_info": SERVER | settings}


def routed(prefill, decode):
    """As SGLang's router reports its servers."""
    pools = {"prefill": prefill, "decode": decode}
    servers = {role: [SERVER | {"disaggregation_mode": role} | own for own in pool] for role, pool in pools.items()}
    return SGLANG | {"server_info": servers | {"internal_states": servers["decode"]}}


def aiperf(**phase):
    return AIPERF | {"input_config": {"phases": [{"concurrency": 16} | phase]}}


@pytest.fixture
def read(run_command):
    """The first row that `predict` writes for a result, or for a file."""

    def first_row(result, options=SETUP):
        if not isinstance(result, Path):
            Path("r.json").write_text(json.dumps(result, indent=1))
        run_command("predict", result if isinstance(result, Path) else "r.json", *options, "-o", "out.csv")
        return pd.read_csv("out.csv").iloc[0]

    return first_row


@pytest.mark.parametrize(
    "result",
    [
        *(VLLM, [VLLM], SGLANG, AIPERF, guidellm()),
        VLLM | {"max_concurrency": None},
        VLLM | {"max_concurrency": 1000, "request_rate": 10},
        VLLM | {"num_prompts": 204, "failed": 4},
        aiperf(concurrency=1000, rate=10),
        aiperf(concurrency_ramp={"duration": 1}),
    ],
)
def test_each_tools_result_gives_the_same_run(read, result):
    row = read(result)
    assert list(row[READ]) == pytest.approx([1024.5, 129, 14, 120, 10, 1290])
    assert "refused" not in row


def test_sglang_states_its_own_setup(read):
    row = read(sglang(tp_size=2, ep_size=1, kv_cache_dtype="fp8_e5m2", quantization="w8a8_fp8"), ["--gpu", "H100"])
    assert list(row[["engine", "tp", "ep", "kv_cache"]]) == ["sglang", 2, 1, "fp8"]
    assert row["predicted_weights_gib_per_gpu"] == pytest.approx(8.49 / 2, rel=0.01)  # as vLLM logs it in fp8


def test_data_parallel_copies_share_the_load(read, predicted):
    half = predicted([{"engine": "sglang", "input_tokens": 1024.5, "output_tokens": 129, "concurrency": 7}]).iloc[0]
    assert read(sglang(dp_size=2))["predicted_tpot_ms"] == pytest.approx(half["tpot_ms"])


@pytest.mark.parametrize("settings", [{"dp_size": 2, "enable_dp_attention": True}, {"attn_dp_size": 2}])
def test_data_parallel_attention_is_one_replica(read, predicted, settings):
    run = {"model": "qwen3-30b-a3b", "engine": "sglang", "tp": 2, "dp_attention": True, "concurrency": 14}
    whole = predicted([run | {"input_tokens": 1024.5, "output_tokens": 129}]).iloc[0]
    row = read(sglang(model_path="qwen3-30b-a3b", tp_size=2, **settings), ["--gpu", "H100"])
    assert row["predicted_tpot_ms"] == pytest.approx(whole["tpot_ms"])
    assert "refused" not in row


@pytest.mark.parametrize(
    ("result", "options"),
    [
        (sglang(**EAGLE) | {"accept_length": 2.5}, ()),
        (
            VLLM
            | {"spec_decode_acceptance_length": 2.5, "spec_decode_num_drafts": 1000, "spec_decode_draft_tokens": 2990}
            | {"spec_decode_accepted_tokens": 1500, "mean_itl_ms": 25.0},
            (),
        ),
        (
            AIPERF
            | {
                "spec_decode_acceptance_length": {"avg": 2.6},
                "spec_decode_token_weighted_acceptance_length": {"avg": 2.5},
            }
            | {"total_spec_decode_steps": {"avg": 1000}, "total_draft_tokens": {"avg": 3000}},
            (),
        ),
        (guidellm(), ("--draft-tokens", "3", "--accepted-tokens", "2.5")),
    ],
)
def test_each_tool_gives_the_same_draft(read, predicted, result, options):
    row = read(result, (*SETUP, "--engine", "sglang", *options))
    run = {"engine": "sglang", "input_tokens": 1024.5, "output_tokens": 129, "concurrency": 14}
    typed = predicted([run | {"draft_tokens": 3, "accepted_tokens": 2.5}]).iloc[0]
    assert [row["tpot_ms"], row["predicted_tpot_ms"]] == pytest.approx([10, typed["tpot_ms"]])
    assert "refused" not in row


@pytest.mark.parametrize(
    ("result", "options"),
    [
        (routed([{"tp_size": 2}] * 2, [{}] * 4), ()),
        (routed([{"tp_size": 2, "dp_size": 2}], [{"dp_size": 2}] * 2), ()),
        (routed([{"tp_size": 2}] * 2, [{}]), ("--decode-workers", "4")),
        (sglang(disaggregation_mode="decode"), ("--prefill-gpus", "4", "--prefill-tp", "2", "--decode-gpus", "4")),
        (VLLM | {"prefill_replicas": "2", "decode_replicas": "4"}, (*SETUP, "--prefill-tp", "2", "--engine", "sglang")),
    ],
)
def test_a_split_setup_is_read_from_the_servers_or_the_options(read, predicted, result, options):
    row = read(result, ("--gpu", "H100", *options))
    run = {"engine": "sglang", "input_tokens": 1024.5, "output_tokens": 129, "concurrency": 14, "latency_stat": "mean"}
    typed = predicted([run | {"prefill_workers": 2, "prefill_tp": 2, "decode_workers": 4}]).iloc[0]
    speeds = ["ttft_ms", "tpot_ms", "output_tokens_per_s"]
    assert [row[f"predicted_{name}"] for name in speeds] == pytest.approx(list(typed[speeds]))
    assert "refused" not in row


def test_a_results_own_timestamp_is_left_out(read):
    options = ("--model", "qwen3-30b-a3b", "--gpu", "H200", "--tp", "1")
    stamped = VLLM | {"date": "20260213-093000"}
    assert read(stamped, options)["predicted_tpot_ms"] == read(VLLM, options)["predicted_tpot_ms"]
    assert read(stamped, (*options, "--date", "13 Feb 2026"))["date"] == "2026-02-13"


def test_an_idle_server_is_not_taken_for_a_slow_one(read):
    """A hundredth of the rate leaves 0.14 in flight, so the server works 14% of the time."""
    idle = read(VLLM | {"request_rate": 0.1, "duration": 2000, "output_throughput": 12.9})
    busy = read(VLLM | {"max_concurrency": 1, "duration": 280, "output_throughput": 25_800 / 280})
    assert idle["concurrency"] == 1
    assert idle["predicted_output_tokens_per_s"] == pytest.approx(0.14 * busy["predicted_output_tokens_per_s"])


def test_results_on_several_lines_calibrate_as_does_what_predict_read(tmp_path, run_command):
    (tmp_path / "r.jsonl").write_text(f"{json.dumps(VLLM)}\n\n{json.dumps(SGLANG)}\n")
    run_command("calibrate", "r.jsonl", *SETUP, "-o", "ours.yaml")
    assert "Fitted to 2 runs with vllm, sglang" in (tmp_path / "ours.yaml").read_text()
    run_command("predict", "r.jsonl", *SETUP, "-o", "read.csv")
    run_command("calibrate", "read.csv", "-o", "again.yaml")
    assert (tmp_path / "again.yaml").read_text() == (tmp_path / "ours.yaml").read_text()


def test_a_cold_start_gives_only_its_tpot(tmp_path, run_command):
    cold = {"mean_ttft_ms": 1520, "median_ttft_ms": 100, "duration": 40, "output_throughput": 645}
    (tmp_path / "r.json").write_text(json.dumps(VLLM | cold))
    with pytest.warns(InputWarning, match="only their TPOT"):
        printed = run_command("calibrate", "r.json", *SETUP, "-o", "ours.yaml")
    assert [name for name in READ if name in printed] == ["tpot_ms"]


UNBELIEVABLE = [
    (VLLM | {"num_prompts": 1000}, "80% of its requests failed"),
    (SGLANG | {"num_prompts": None, "errors": [""] * 200 + ["timeout"] * 300}, "60% of its requests failed"),
    (AIPERF | {"error_summary": [{"count": 500}, {"count": 100}]}, "75% of its requests failed"),
    (guidellm(errored=200), "50% of its requests failed"),
    (AIPERF | {"was_cancelled": True}, "cancelled"),
    (VLLM | {"ramp_up_strategy": "linear"}, "ramp-up"),
    (aiperf(concurrency_ramp={"duration": 15}), "ramp-up"),
    (AIPERF | {"input_config": {"phases": [{"concurrency": 4}, {"concurrency": 16}]}}, "ramp-up"),
    (guidellm(rampup_duration=15), "ramp-up"),
    (VLLM | {"max_concurrency": 64}, "only 14.0 of 64 requests were in flight"),
    (VLLM | {"max_concurrency": 4}, "14.0 requests were in flight, but at most 4"),
    (VLLM | {"output_throughput": 800}, "800.0 tokens/s, but 10 requests/s × 129 tokens is 1,290"),
    (SGLANG | {"mean_e2e_latency_ms": 1400, "mean_tpot_ms": 5}, "took 1,400 ms, but its TTFT and TPOT add up to 760"),
    (sglang(**EAGLE) | {"accept_length": 4.5}, "gained 4.5 tokens in a step, but 3 guesses"),
    (routed([{"pp_size": 2}], [{}]), "pipelines of 2 stages"),
    (VLLM | {"prefill_replicas": "0", "decode_replicas": "4"}, "4 replicas, not one server.*--replicas 4"),
    (SGLANG | {"server_info": {"router_manager": True, "workers_count": 3}}, "3 replicas"),
    (VLLM | {"gpu": "4xNVIDIA_H100"}, "4 GPUs, but tp × pp × replicas is 1"),
    (sglang(dp_size=2, enable_dp_attention=True), "2 data-parallel groups with tp 1"),
]


@pytest.mark.parametrize(("result", "cause"), UNBELIEVABLE)
def test_predict_marks_and_calibrate_refuses_a_bad_result_among_good_ones(tmp_path, run_command, read, result, cause):
    assert pd.Series([read(result)["refused"]]).str.contains(cause).all()
    (tmp_path / "good.json").write_text(json.dumps(VLLM))
    for bad in ("r.json", "out.csv"):  # the cause survives in what `predict` wrote
        with pytest.raises(InputError, match=f"used:\n{bad}.*{cause}.*\nTo fit only the other 1,"):
            run_command("calibrate", "good.json", bad, *SETUP, "-o", "ours.yaml")
    assert not (tmp_path / "ours.yaml").exists()


@pytest.mark.parametrize("command", ["predict", "calibrate"])
@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (json.dumps(VLLM), (), "Give --gpu and --tp"),
        (json.dumps(VLLM), (*SETUP, "--replicas", "0"), "--replicas: '0' must be at least 1"),
        (json.dumps(VLLM)[:50], SETUP, "cut short"),
        ("\n" + json.dumps(VLLM | {"completed": 0}), SETUP, "line 2: every request failed"),
        (json.dumps({"error_request_count": {"avg": 8}}), SETUP, "every request failed"),
        (json.dumps(VLLM | {"mean_tpot_ms": -1}), SETUP, "`mean_tpot_ms` is not a number"),
        (json.dumps(VLLM | {"total_output_tokens": None}), SETUP, "`total_output_tokens` is missing"),
        (json.dumps(sglang(tp_size=2)), SETUP, "reported tp 2, but --tp is 1"),
        (json.dumps(sglang(quantization="bitsandbytes")), SETUP, "'bitsandbytes' is not a format.*--weights"),
        (json.dumps(sglang(quantization="modelopt")), SETUP, "this model's are 16-bit. Give --weights"),
        (json.dumps(sglang(disaggregation_mode="decode")), SETUP, "how many read prompts.*--prefill-workers"),
        (json.dumps(routed([{}], [{}, {"dp_size": 2}])), SETUP, "its decode servers had different layouts"),
        (json.dumps(routed([{"tp_size": 4, "attn_dp_size": 2}], [{}])), SETUP, "prefill attention was in data-par"),
        (json.dumps(routed([{}], [{}])), (*SETUP, "--prefill-tp", "2"), "reported prefill_tp 1, but --prefill-tp is 2"),
        (json.dumps(SGLANG), (*SETUP, "--draft-tokens", "2"), "but speculative says that it was not"),
        (json.dumps(VLLM), (*SETUP, "--date", "3/2/2026"), "--date: '3/2/2026' is ambiguous"),
        ('{"a": 1}', SETUP, "not a result"),
        ("[1]", SETUP, "run 1: this is not a result"),
        ("[]", SETUP, "no results"),
    ],
)
def test_unreadable_results_leave_no_file(tmp_path, run_command, command, content, options, message):
    (tmp_path / "runs").write_text(content)
    with pytest.raises(InputError, match=message):
        run_command(command, "runs", *options, "-o", {"predict": "out.csv", "calibrate": "out.yaml"}[command])
    assert not list(tmp_path.glob("out.*"))


RESULTS = SHARED / "results"
PUBLISHED = pd.read_csv(RESULTS / "expected.csv").to_dict("records") if RESULTS.is_dir() else []
SMALL = ("--model", "qwen3-0.6b", "--gpu", "H100", "--tp", "1")  # no speed is impossible for it
REFUSED = {
    "vllm-0.25-all-failed.json": "every request failed",
    "vllm-rate-and-burst-4-replicas.json": "4 replicas",
    "genai-perf-gpt-oss-old.json": "contradict each other",
}
GUIDELLM = {  # the means of the successful requests, in each file's first benchmark
    "guidellm-report-v2.json": [71.5, 8, 1, 11.481, 1.151, 3.195],
    "guidellm-stripped.json": [257.109, 128, 1, 16.793, 4.942, 198.133],
}


@needs_shared
@pytest.mark.filterwarnings("ignore::planner.errors.InputWarning")
@pytest.mark.parametrize("expected", PUBLISHED, ids=lambda row: row["file"])
def test_published_results(run_command, read, expected):
    name = expected["file"]
    if name in GUIDELLM:
        assert list(read(RESULTS / name, SMALL)[READ]) == pytest.approx(GUIDELLM[name], abs=1e-3)
    elif expected["input_tokens"] > 0:
        row = read(RESULTS / name, SMALL)
        wanted = pd.Series(expected | {"concurrency": max(expected["mean_in_flight"], 1)})
        columns = [*READ, "mean_in_flight", *row.index.intersection(["concurrency_limit"])]
        assert list(row[columns]) == pytest.approx(list(wanted[columns]), abs=1e-3, nan_ok=True)
    setup = ("--model", "llama-3.3-70b", "--gpu", "H200", "--tp", "8") if "2024" in name else SMALL
    if name in REFUSED:
        with pytest.raises(InputError, match=f"{name}.*{REFUSED[name]}"):
            run_command("calibrate", RESULTS / name, *setup, "-o", "ours.yaml")
    else:
        assert "Wrote" in run_command("calibrate", RESULTS / name, *setup, "-o", "ours.yaml")
