"""Files of runs as people save them."""

import pandas as pd
import pytest

from planner.calibration.reading import csv_files as run_files
from planner.errors import InputError

HEADER = "model,gpu,tp,dp_attention,input_tokens,concurrency,memory_utilization,tpot_ms\n"
CLEAN = HEADER + "deepseek-v3,H200-SXM,8,true,8192,16,0.95,30.125\n"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").replace(",", "\t"),
        "sep=;\n" + CLEAN.replace(",", ";").replace(".", ","),
        "Load test, March\n\n" + CLEAN + ",,,\n\n",
        "Model,GPU,TP,DP attention,Input tokens,Users,Memory utilization,TPOT (ms)\n"
        "DeepSeek V3,h200 sxm,8.0,YES,8k, 16 ,95%,n/a\n",
        CLEAN.replace("8192", '"8,192"'),
        CLEAN.replace("30.125", "999"),  # measurements play no part
        "model_name,GPU type,tensor_parallel,enable_dp_attention,input_len,batch_size,gpu_memory_utilization\n"
        "deepseek-v3,H200-SXM,8,true,8192,16,0.95\n",
        CLEAN.replace("tpot_ms", "batch_size").replace("30.125", "256"),  # concurrency goes before its stand-in
        CLEAN.replace("tpot_ms", "tp_size").replace(",8,", ",,").replace("30.125", "8"),
        CLEAN.replace("tpot_ms", "tpot_ms,year,note,source,run,p99_ttft_ms,GPU util").replace(
            "30.125", "30.125,2026,first,lab,3,812,97"
        ),
    ],
)
def test_other_spellings_give_the_same_predictions(predicted, content):
    pd.testing.assert_frame_equal(predicted(content), predicted(CLEAN))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no row of column names"),
        (HEADER, "no runs"),
        (CLEAN.replace("H200-SXM", "H200-SMX"), "line 2: gpu: .*Did you mean 'H200-SXM'"),
        (CLEAN.replace("deepseek-v3", "nothing"), "line 2: model: Unknown model"),
        (CLEAN.replace("deepseek-v3", ""), "line 2: model: every run needs one"),
        (CLEAN.replace(",16,", ",0,"), "line 2: concurrency: '0' must be at least 1"),
        (CLEAN.replace("0.95", "95"), "line 2: memory_utilization: .*95%"),
        (CLEAN.replace("concurrency", "concurency"), "Did you mean 'concurrency'"),
        (CLEAN.replace("tpot_ms", "TP"), "two columns named 'tp'"),
        (CLEAN.replace("tpot_ms", "tp_size").replace("30.125", "4"), "line 2: 'tp' is 8 and 'tp_size' is 4"),
        (CLEAN.replace(",tp,", ",model_shards,"), "'model_shards' is not known.*stand in for 'tp'"),
        (CLEAN.replace("input_tokens", "ContextSize"), "'ContextSize' is not known.*stand in for 'input_tokens'"),
        ("model,gpu,qps\nllama-3-8b,L4,4\n", "'qps' is not known.*stand in for 'concurrency'"),
        ("model,gpu,Anfragen,tpot_ms\nllama-3-8b,L4,4,70\n", "'Anfragen' is not known"),
        ("model,gpu,No. of cards\nllama-3-8b,L4,4\n", "stand in for 'tp'"),
        ("model,gpu,prompt_p50\nllama-3-8b,L4,400\n", "stand in for 'input_tokens'"),
        ("model,gpu,requests/s\nllama-3-8b,L4,4\n", "gives requests_per_s, but no concurrency"),
        ("model,gpu,ep_size\ngpt-oss-20b,L4,2\n", "2 GPUs, but nothing says how they were used"),
        ("model,gpu,num_gpus\nllama-3-8b,L4,4\n", "4 GPUs, but nothing says how they were used"),
        ("model,gpu,quantization\nllama-3-8b,L4,gguf\n", "line 2: quantization: 'gguf' is not a format"),
        (CLEAN + "deepseek-v3,H200-SXM,8", "line 3: 3 values under 8"),
        ("model;gpu;tpot_ms\nllama-3-8b;L4;30,125\n", "line 2: tpot_ms: '30,125' is ambiguous"),
        ("model;gpu;tpot_ms;ttft_ms\nllama-3-8b;L4;30.5;2,5\n", "line 2: ttft_ms: .*with a point"),
    ],
)
def test_bad_files_name_the_line_and_the_cause(predicted, content, message):
    with pytest.raises(InputError, match=message):
        predicted(content)


def test_other_names_are_written_back_as_ours(tmp_path, predicted):
    predicted(
        "model,gpu,tensor_parallel,input_len,output_len,batch_size,ITL (ms),note\nllama-3-8b,H100,2,900,70,4,6,a\n"
    )
    written = pd.read_csv(tmp_path / "out.csv").iloc[0]
    names = ["tp", "input_tokens", "output_tokens", "concurrency", "tpot_ms", "note"]
    assert list(written[names]) == [2, 900, 70, 4, 6, "a"]


def test_an_option_fills_only_what_is_empty_and_frees_an_unknown_column(tmp_path, predicted):
    predicted("model,gpu,tp,shards\nllama-3-8b,H100,,9\n", "--tp", "2", "--gpu", "L4")
    assert list(pd.read_csv(tmp_path / "out.csv").iloc[0][["gpu", "tp", "shards"]]) == ["H100-SXM", 2, 9]


@pytest.mark.parametrize(
    ("model", "stated", "weights"),
    [
        ("llama-3-8b", {"quantization": "awq_marlin", "dtype": "float16"}, "int4"),
        ("llama-3-8b", {"dtype": "fp8"}, "fp8"),
        ("llama-3-8b", {"precision": "FP8"}, "fp8"),
        ("gpt-oss-20b", {"dtype": "bfloat16"}, "mxfp4"),
        ("gpt-oss-20b", {"quantization": "compressed-tensors"}, "mxfp4"),
    ],
)
def test_an_engines_words_for_weights(predicted, model, stated, weights):
    sizes = predicted([{"model": model} | stated, {"model": model, "weights": weights}])["weights_gib_per_gpu"]
    assert sizes[0] == sizes[1]


def test_too_many_runs_are_refused(predicted, monkeypatch):
    monkeypatch.setattr(run_files, "MOST_RUNS", 2)
    with pytest.raises(InputError, match="limit of 2 runs"):
        predicted([{}, {}, {}])


def test_a_models_path_starts_from_the_file(tmp_path, run_command):
    (tmp_path / "runs").mkdir()
    (tmp_path / "runs/tiny.json").write_text(
        '{"model_type": "llama", "num_hidden_layers": 2, "hidden_size": 64, "num_attention_heads": 4,'
        ' "intermediate_size": 128, "vocab_size": 100, "max_position_embeddings": 4096}'
    )
    (tmp_path / "runs/a.csv").write_text("model,gpu\ntiny.json,L4\n")
    assert "extrapolated" in run_command("predict", "runs/a.csv")


def test_the_error_is_printed_and_the_output_can_be_read_again(tmp_path, predicted, run_command):
    tpot_ms = predicted([{}])["tpot_ms"][0]
    first = predicted([{"tpot_ms": tpot_ms / 1.25, "note": "=1+1"}])
    printed = run_command("predict", "out.csv")
    assert next(line for line in printed.splitlines() if line.startswith("tpot_ms")).split()[1:3] == ["1", "25"]
    pd.testing.assert_frame_equal(predicted((tmp_path / "out.csv").read_bytes()), first)
