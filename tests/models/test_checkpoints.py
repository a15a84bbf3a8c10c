"""What an engine's command needs to know of a model: its checkpoint, and its layers for multi-token prediction."""

import pytest
from models.samples import config, shape_of

from planner.catalog.catalog import model_row, shipped_catalog
from planner.catalog.models import catalog_models, changed_model, checkpoint_of
from planner.models.figures import figures


@pytest.mark.parametrize(
    ("name", "checkpoint"),
    [
        ("deepseek-v3.2", "deepseek-ai/DeepSeek-V3.2"),
        ("qwen3-14b", "Qwen/Qwen3-14B"),
        ("llama-3-8b", "meta-llama/Meta-Llama-3-8B"),
        ("qwen3-4b", "Qwen/Qwen3-4B"),  # its dimensions are from a quantized copy
        ("llama-1-33b", ""),  # likewise, and no other is known
        ("tulu-3-8b", ""),
        ("gpt-3", ""),
    ],
)
def test_the_catalogs_checkpoints(name, checkpoint):
    assert checkpoint_of(shipped_catalog()["models"][name]) == checkpoint


def test_a_what_if_has_no_checkpoint():
    row = shipped_catalog()["models"]["qwen3-4b"]
    assert checkpoint_of(model_row(changed_model(catalog_models()["qwen3-4b"], {"layers": 20}))) == ""
    assert checkpoint_of(row | {"kv_share_factor": 2}) == checkpoint_of(row | {"k_equals_v": "yes"}) == ""


@pytest.mark.parametrize("key", ["num_nextn_predict_layers", "mtp_num_hidden_layers"])
def test_prediction_layers_change_no_size(key):
    plain = config("llama", (32, 4096, 32, 8, 14336), 128_256)
    assert figures(shape_of(plain | {key: 2})) == figures(shape_of(plain)) | {"prediction_layers": 2}


def test_the_catalogs_models_that_draft_for_themselves():
    assert {name for name, row in shipped_catalog()["models"].items() if row["prediction_layers"]} == {
        *("deepseek-v3", "deepseek-r1", "deepseek-v3.2", "deepseek-v4-flash", "glm-4.5-air", "glm-4.5", "glm-5"),
        *("qwen3-next-80b-a3b", "qwen3.5-27b", "qwen3.5-35b-a3b", "qwen3.5-397b-a17b", "nemotron-3-super-120b-a12b"),
    }
