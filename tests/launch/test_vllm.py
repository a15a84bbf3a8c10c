"""Flags as vLLM 0.36.0 (engine/arg_utils.py, config/) and vllm-router 0.1.17 (router_args.py) declare them."""

from dataclasses import replace

import pytest
from launch.launches import A100, B200, DENSE, GB200, H100, SPARSE, commands, pool, wide

from planner.errors import InputError


def test_one_gpu():
    assert commands("vllm") == [
        {
            "": "vllm serve org/dense",
            "--max-model-len": "4096",
            "--gpu-memory-utilization": "0.92",
            "--max-num-seqs": "64",
            "--max-num-batched-tokens": "8192",
            "--port": "${PORT:-8000}",
        }
    ]


def test_a_pipeline_over_servers_has_one_front_end():
    head, others = commands("vllm", pool(8, pp=4, whole_experts=True), model=SPARSE)
    shared = {"--tensor-parallel-size": "8", "--pipeline-parallel-size": "4", "--enable-expert-parallel": ""}
    shared |= {"--nnodes": "4", "--master-addr": "${HEAD_ADDR:?}", "--max-num-seqs": "64"}
    assert head.items() >= (shared | {"--node-rank": "0"}).items()
    assert others.items() >= (shared | {"--node-rank": "${NODE_RANK:?}", "--headless": ""}).items()
    assert not {"--headless", "--all2all-backend", "--data-parallel-size"} & head.keys()


def test_requests_are_counted_for_each_rank():
    head, second = commands("vllm", wide(16, most_requests=1000), model=SPARSE)
    assert (
        head.items() >= {"--data-parallel-size": "16", "--enable-expert-parallel": "", "--max-num-seqs": "63"}.items()
    )
    assert "--tensor-parallel-size" not in head
    assert second["--node-rank"] == "1"


def test_split_serving():
    prefill, decode, router = commands("vllm", pool(4, replicas=2), prefill=pool(2))
    assert prefill["--kv-transfer-config"] == '{"kv_connector":"NixlConnector","kv_role":"kv_producer"}'
    assert decode["--kv-transfer-config"] == '{"kv_connector":"NixlConnector","kv_role":"kv_consumer"}'
    assert prefill["VLLM_NIXL_SIDE_CHANNEL_HOST"] == "${NODE_ADDR:?}"
    assert prefill["VLLM_NIXL_SIDE_CHANNEL_PORT"] != decode["VLLM_NIXL_SIDE_CHANNEL_PORT"]
    assert router == {
        "": "vllm-router",
        "--vllm-pd-disaggregation": "",
        "--kv-connector": "nixl",
        "--prefill": "http://${PREFILL_1:?}",
        "--decode": "http://${DECODE_1:?} http://${DECODE_2:?}",
        "--host": "0.0.0.0",
        "--port": "8000",
    }


@pytest.mark.parametrize(
    ("gpu", "backends"),
    [
        (H100, ("deepep_high_throughput", "deepep_low_latency")),
        (B200, ("deepep_high_throughput", "deepep_low_latency")),
        (GB200, ("auto", "auto")),
        (A100, ("auto", "auto")),
    ],
)
def test_each_phase_has_its_all_to_all(gpu, backends):
    prefill, _, decode, _, _ = commands("vllm", wide(32), prefill=wide(16), model=SPARSE, gpu=gpu)
    assert (prefill["--all2all-backend"], decode["--all2all-backend"]) == backends


@pytest.mark.parametrize(
    ("requests", "backend", "step"),
    [(8, "deepep_low_latency", 256), (256, "deepep_low_latency", 1024), (257, "deepep_high_throughput", 8192)],
)
def test_a_decode_step_holds_the_batch_and_its_drafts(requests, backend, step):
    decode = commands("vllm", wide(8, most_requests=8 * requests), prefill=pool(8), model=SPARSE, draft_tokens=3)[1]
    assert (decode["--all2all-backend"], decode["--max-num-batched-tokens"]) == (backend, str(step))


def test_uneven_experts_are_evened_out_only_for_all_to_all_kernels():
    model = replace(SPARSE, experts=160)
    on_rack = commands("vllm", wide(64), model=model, gpu=GB200)[0]
    assert on_rack.items() >= {"--enable-eplb": "", "--eplb-config": '{"num_redundant_experts":32}'}.items()
    assert "--enable-eplb" not in commands("vllm", wide(64), model=model)[0]


def test_drafts():
    for side in commands("vllm", pool(8), prefill=pool(8), model=SPARSE, draft_tokens=2)[:2]:
        assert (side["--spec-method"], side["--spec-tokens"], side.get("--spec-model")) == ("mtp", "2", None)
    (eagle,) = commands("vllm", draft_tokens=3)
    assert (eagle["--spec-method"], eagle["--spec-tokens"], eagle["--spec-model"]) == (
        "eagle3",
        "3",
        "${DRAFT_MODEL:?}",
    )


def test_formats():
    (server,) = commands("vllm", weights="fp8", kv_cache="fp8")
    assert (server["--quantization"], server["--kv-cache-dtype"]) == ("fp8_per_tensor", "fp8")
    assert "--quantization" not in commands("vllm", pool(8), model=SPARSE, weights="fp8")[0]


def test_an_encoder_reads_a_prompt_in_one_step():
    (server,) = commands("vllm", model=replace(DENSE, encoder=True), kv_cache="fp8", max_model_len=32768)
    assert (server["--runner"], server["--max-num-batched-tokens"]) == ("pooling", "32768")
    assert "--kv-cache-dtype" not in server


def test_only_prefill_may_be_a_pipeline():
    assert commands("vllm", prefill=pool(pp=2))[0]["--pipeline-parallel-size"] == "2"
    with pytest.raises(InputError, match="cannot decode on a pipeline"):
        commands("vllm", pool(pp=2), prefill=pool(pp=2))


def test_drafts_use_whole_rounds_of_the_prediction_layers():
    with pytest.raises(InputError, match="up to 2, or a multiple"):
        commands("vllm", model=replace(SPARSE, prediction_layers=2), draft_tokens=3)
