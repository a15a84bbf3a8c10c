"""`calibrate` believes only what can be true."""

from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner
from support import SHARED, needs_shared

from planner.cli.main import main

# 8 requests of 0.1 + 500 × 0.008 = 4.1 s and 501 tokens give 978 tokens a second.
SOUND = {
    "model": "llama-3-8b", "gpu": "H100", "tp": 1, "input_tokens": 1000, "output_tokens": 501, "concurrency": 8,
    "ttft_ms": 100, "tpot_ms": 8, "output_tokens_per_s": 978,
}  # fmt: skip
NO_SPEEDS = dict.fromkeys(("ttft_ms", "tpot_ms", "output_tokens_per_s"))


@pytest.fixture
def calibrated(tmp_path, monkeypatch):
    """What the command prints for these changes to a sound run, or for a file. It writes a file only if it succeeds."""
    monkeypatch.chdir(tmp_path)

    def run(runs, *options, status):
        if isinstance(runs, list):
            pd.DataFrame([SOUND | row for row in runs]).to_csv("runs.csv", index=False)
            runs = "runs.csv"
        result = CliRunner().invoke(main, ["calibrate", str(runs), *options, "-o", "ours.yaml"], catch_exceptions=False)
        assert (result.exit_code, Path("ours.yaml").exists()) == (status, status == 0), result.output
        return result.output

    return run


def slower(times):
    return {"ttft_ms": 100 * times, "tpot_ms": 8 * times, "output_tokens_per_s": 978 / times}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"model": "llama-3.3-70b"}, "does not fit on H100-SXM with tp 1 and pp 1: its weights take 131.4 GiB"),
        ({"tp": 64}, "do not divide over this tp"),
        ({"memory_utilization": 0.15}, "does not fit"),
        ({"model": "llama-3.1-8b", "gpu": "L4", "max_model_len": 131072}, "no room for one"),  # 16 GiB of cache
        ({"output_tokens_per_s": 2929}, "mean 24.0 requests in flight, not 8"),  # prompts counted too
        ({"output_tokens_per_s": 122.2}, "mean 1.0 requests in flight, not 8"),  # for each user
        ({"ttft_ms": None, "output_tokens_per_s": 2004}, "mean 16.0 requests in flight, not 8"),
        ({"requests_per_s": 4}, "4 requests/s × 501 tokens is 2,004"),
        ({"num_prompts": 100, "failed": 70}, "70% of its requests failed"),
        ({"error_rate": "60%"}, "60% of its requests failed"),
        ({"num_gpus": 8}, "8 GPUs, but tp × pp × replicas is 1"),
        ({"model": "gpt-oss-20b", "dp": 2}, "not replicas"),
        ({"draft_tokens": 1, "accepted_tokens": 2.5}, "it gained 2.5 tokens in a step"),
        ({"prefill_workers": 2, "decode_workers": 1, "gpus": 1}, "its pools have 2 for prefill and 1 for decode"),
        ({"prefill_workers": 1, "prefill_pp": 2}, "pipelines of 2 stages"),
        ({"prefill_workers": 1, "servers": 5}, "5 servers, but its pools have 1 and 1"),
        (
            {"model": "llama-3.3-70b", "tp": 4, "prefill_workers": 1, "prefill_tp": 1},
            "with prefill_tp 1: its weights take 131.4 GiB",
        ),
        (NO_SPEEDS | {"tpot_ms": 4}, "peak bandwidth takes 4.5"),  # 15.0 GB of weights and 0.13 of cache, at 3,350 GB/s
        ({"ttft_ms": 0.1}, "the prompt takes 14.4 ms"),  # 1,000 × (2 × 6.98 G + 0.26 G of attention) at 989 TFLOPS
        (NO_SPEEDS | {"output_tokens_per_s": 9000}, "9,000 output tokens/s from a replica is impossible"),
        (  # 400 × 8,250 tokens × 128 KiB is 403 GiB
            {"input_tokens": 8000, "concurrency": 400, "ttft_ms": None, "tpot_ms": 200, "output_tokens_per_s": 2000},
            "400 requests were being answered at once",
        ),
        (slower(4), "times what a fit to all the runs gives"),
    ],
)
def test_the_bad_run_is_named_with_its_cause(calibrated, change, cause):
    [named] = [line for line in calibrated([{}, change, {}, {}], status=2).splitlines() if "runs.csv" in line]
    assert named.startswith("runs.csv, line 3: ")
    assert cause in named


# 100 requests a second, each of 1,000 tokens that take 14.4 ms at an H100's peak: more than one GPU can read.
BUSY = NO_SPEEDS | {"output_tokens": 11, "concurrency": 400, "output_tokens_per_s": 1100}
QUEUED = {"prefill_workers": 1, "concurrency": 64}  # 56 of them are waiting for prefill


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (NO_SPEEDS | {"tpot_ms": 2, "draft_tokens": 3}, None),  # 4.5 ms of reading, for up to four tokens
        (NO_SPEEDS | {"tpot_ms": 1, "draft_tokens": 3}, "peak bandwidth takes 1.1"),
        (NO_SPEEDS | {"tpot_ms": 2, "draft_tokens": 3, "accepted_tokens": 2}, "peak bandwidth takes 2.2"),
        (NO_SPEEDS | {"ttft_ms": 8, "prefill_workers": 1, "prefill_tp": 4}, None),
        (NO_SPEEDS | {"ttft_ms": 8, "tp": 4, "prefill_workers": 4, "prefill_tp": 1}, "the prompt takes 14.4 ms"),
        (BUSY | {"prefill_workers": 2}, None),
        (BUSY | {"prefill_workers": 1, "decode_workers": 4}, "1.4 times the peak rate of its prefill GPUs"),
        (BUSY, "from a replica is impossible"),
        (QUEUED | {"ttft_ms": None}, None),
        (QUEUED | {"ttft_ms": 28_800}, None),
        (QUEUED | {"latency_stat": "median"}, None),
        (QUEUED | {"latency_stat": "mean"}, "mean 8.0 requests in flight, not 64"),
        ({"prefill_workers": 2, "decode_workers": 1, "gpus": 3, "servers": 3}, None),
    ],
)
def test_split_and_speculative_runs_have_limits_of_their_own(tmp_path, predicted, change, cause):
    predicted([SOUND | change])
    row = pd.read_csv(tmp_path / "out.csv").iloc[0]
    assert cause in row["refused"] if cause else "refused" not in row


def test_refused_runs_can_be_skipped(calibrated):
    calibrated([{}, {}, {}], status=0)
    sound = Path("ours.yaml").read_text()
    printed = calibrated([{}, {"tp": 64}, {}, slower(4), {}], "--skip-refused", status=0)
    assert "line 3" in printed
    assert "line 5" in printed
    assert Path("ours.yaml").read_text() == sound


def test_skipping_every_run_writes_nothing(calibrated):
    assert "line 2" in calibrated([{"tp": 64}], "--skip-refused", status=2)


@pytest.mark.parametrize(
    ("runs", "message"),
    [
        ([{}, {}, slower(2.2), slower(2.2)], "the error stays large"),
        ([{}] * 5 + [slower(2) | {"gpu": "H200"}], "on H200-SXM after the fit"),
        ([NO_SPEEDS], "No run has a measured speed"),
        ([NO_SPEEDS | {"concurrency": 64, "ttft_ms": 900}], "can be scored"),
    ],
)
def test_no_file_is_written_that_does_not_explain_its_runs(calibrated, runs, message):
    assert message in calibrated(runs, status=2)


@pytest.mark.parametrize(
    ("runs", "message"),
    [
        ([{}, {}, {}, slower(1.9)], "unlike the rest:\nruns.csv, line 5"),
        ([{}, NO_SPEEDS], "line 3: no measured speed"),
        ([slower(4)], "from the usual for this set-up"),
        ([{"note": "first"}], "not used: note"),
        ([{"ttft_ms": 12, "prefix_hit_rate": 0.9}], "Wrote"),
        ([slower(5) | {"model": "llama-3.3-70b", "gpu": "H200", "ttft_ms": 600}], "Wrote"),  # 131 of its 140 GiB
    ],
)
def test_unusual_runs_that_can_be_true_are_fitted(calibrated, runs, message):
    assert message in calibrated(runs, status=0)


@needs_shared
def test_the_reported_faults(calibrated):
    inputs = SHARED / "faults/inputs"
    assert "line 2: llama-3.3-70b does not fit" in calibrated(inputs / "no-tp.csv", status=2)
    setup = calibrated(inputs / "other-columns.csv", status=0).splitlines()[2]
    assert setup.split() == ["llama-3.3-70b", "H100-SXM", "vllm", "fp8", "bf16", "4", "1", "1", "4"]


@needs_shared
@pytest.mark.parametrize("name", ["serving.csv", "serving-other.csv"])
def test_every_published_run_is_believed(run_command, name):
    assert "Warning" not in run_command("predict", SHARED / "measurements" / name, "-o", "out.csv")
