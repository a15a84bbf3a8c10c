"""The catalog's figures against what their publishers state."""

import pytest
from models.samples import config, shape_of

from planner.catalog.catalog import shipped_catalog
from planner.catalog.model_size import ModelSize
from planner.catalog.models import catalog_models

TIED = {"tie_word_embeddings": True}
# The models whose config is not in the reference folder: type, sizes, vocabulary, context and other keys.
PUBLISHED = {
    "llama-1-7b": ("llama", (32, 4096, 32, 0, 11008), 32_000, 2_048, {}),
    "llama-1-13b": ("llama", (40, 5120, 40, 0, 13824), 32_000, 2_048, {}),
    "llama-1-65b": ("llama", (80, 8192, 64, 0, 22016), 32_000, 2_048, {}),
    "llama-2-13b": ("llama", (40, 5120, 40, 0, 13824), 32_000, 4_096, {}),
    "qwen2.5-1.5b": ("qwen2", (28, 1536, 12, 2, 8960), 151_936, 32_768, TIED),
    "qwen2.5-3b": ("qwen2", (36, 2048, 16, 2, 11008), 151_936, 32_768, TIED),
    "qwen2.5-14b": ("qwen2", (48, 5120, 40, 8, 13824), 152_064, 32_768, {}),
    "qwen2.5-32b": ("qwen2", (64, 5120, 40, 8, 27648), 152_064, 32_768, {}),
    "qwen2.5-72b": ("qwen2", (80, 8192, 64, 8, 29568), 152_064, 32_768, {}),
    "qwen3-1.7b": ("qwen3", (28, 2048, 16, 8, 6144), 151_936, 40_960, TIED),
    "qwen3-14b": ("qwen3", (40, 5120, 40, 8, 17408), 151_936, 40_960, {}),
    "gpt-1": ("openai-gpt", (12, 768, 12, 0, 0), 40_478, 512, {}),
    "gpt-2-xl": ("gpt2", (48, 1600, 25, 0, 0), 50_257, 1_024, {}),
    "gpt-3": ("gpt2", (96, 12288, 96, 0, 0), 50_257, 2_048, {}),
    "bert-large": ("bert", (24, 1024, 16, 0, 4096), 30_522, 512, {"architectures": ["BertForMaskedLM"]}),
    "gemma-3-12b": ("gemma3_text", (48, 3840, 16, 8, 15360), 262_208, 131_072, {"sliding_window": 1024}),
    "mixtral-8x22b": (
        "mixtral", (56, 6144, 48, 8, 16384), 32_768, 65_536, {"num_local_experts": 8, "num_experts_per_tok": 2}
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", PUBLISHED)
def test_an_entry_has_the_sizes_of_its_published_config(name):
    model_type, sizes, vocab_size, context, keys = PUBLISHED[name]
    published = shape_of(config(model_type, sizes, vocab_size, max_position_embeddings=context, **keys))
    ours, theirs = (
        (ModelSize(shape).text_params, ModelSize(shape).kv_bytes(context), shape.spec.max_context)
        for shape in (catalog_models()[name], published)
    )
    assert ours == theirs


@pytest.mark.parametrize(
    ("name", "count"), [("llama-2-70b", 68_976_648_192), ("llama-3-8b", 8_030_261_248), ("gemma-2-27b", 27_227_128_320)]
)
def test_a_gated_model_has_the_count_that_the_hub_gives(name, count):
    assert ModelSize(catalog_models()[name]).total_params == count


def test_accelerators_without_cuda():
    gpus = shipped_catalog()["gpus"]
    assert (gpus["TPU-v5e"]["link_gb_s"], gpus["TPU-v6e"]["link_gb_s"]) == (400 / 2, 800 / 2)
    assert gpus["Gaudi3"]["memory_gib"] == 128


def test_retrieval_peaks_as_in_its_traces_busiest_minute():
    workloads = shipped_catalog()["workloads"]
    assert workloads["rag"]["peak_to_average"] == workloads["search"]["peak_to_average"] == round(5.1 * 3.5 / 3.1, 1)
