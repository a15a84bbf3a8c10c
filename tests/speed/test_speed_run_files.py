"""Files of runs as people save them."""

import pandas as pd
import pytest

from planner.engine import run_files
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
        (CLEAN + "deepseek-v3,H200-SXM,8", "line 3: 3 values under 8"),
        ("model;gpu;tpot_ms\nllama-3-8b;L4;30,125\n", "line 2: tpot_ms: '30,125' is ambiguous"),
        ("model;gpu;tpot_ms;ttft_ms\nllama-3-8b;L4;30.5;2,5\n", "line 2: ttft_ms: .*with a point"),
    ],
)
def test_bad_files_name_the_line_and_the_cause(predicted, content, message):
    with pytest.raises(InputError, match=message):
        predicted(content)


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
