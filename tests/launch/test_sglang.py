"""Flags as SGLang 1.0.1 (srt/arg_groups) and sglang-router 0.3.2 (router_args.py) declare them."""

from dataclasses import replace

import pytest
from launch.launches import A100, B200, DENSE, GB200, H100, MI300X, SPARSE, commands, pool, wide

from planner.errors import InputError

DISPATCH_TOKENS = "SGLANG_DEEPEP_NUM_MAX_DISPATCH_TOKENS_PER_RANK"
DEEPEP = [("deepep", "normal", "deep_gemm"), ("deepep", "low_latency", "deep_gemm")]
ALL_GATHER = (None, None, None)


def test_one_gpu():
    assert commands("sglang") == [
        {
            "": "sglang serve",
            "--model-path": "org/dense",
            "--context-length": "4096",
            "--mem-fraction-static": "0.850",  # 68 GiB of the 80 that CUDA can use
            "--max-running-requests": "64",
            "--chunked-prefill-size": "8192",
            "--host": "0.0.0.0",
            "--port": "${PORT:-8000}",
        }
    ]


def test_a_pipeline_over_servers():
    (server,) = commands("sglang", pool(8, pp=2, whole_experts=True), model=SPARSE)
    expected = {"--tp-size": "8", "--pp-size": "2", "--ep-size": "8", "--nnodes": "2"}
    expected |= {"--node-rank": "${NODE_RANK:?}", "--dist-init-addr": "${HEAD_ADDR:?}:25000"}
    assert server.items() >= expected.items()
    assert not {"--attn-dp-size", "--moe-a2a-backend", "--ep-num-redundant-experts"} & server.keys()


def test_limits_are_for_the_replica_and_divide_among_its_ranks():
    (server,) = commands("sglang", wide(16, most_requests=1000), model=SPARSE, gpu=GB200)
    expected = {"--tp-size": "16", "--attn-dp-size": "16", "--ep-size": "16", "--nnodes": "4", "--deepep-mode": "auto"}
    expected |= {"--moe-dense-tp-size": "1", "--enable-dp-lm-head": ""}
    expected |= {"--max-running-requests": str(63 * 16), "--chunked-prefill-size": str(8192 * 16)}
    assert server.items() >= expected.items()


def test_all_gather_keeps_one_step_for_all_ranks():
    assert commands("sglang", wide(16), model=SPARSE, gpu=A100)[0]["--chunked-prefill-size"] == "8192"


def test_split_serving():
    prefill, decode, router = commands("sglang", pool(4, replicas=2), prefill=pool(2))
    assert (prefill["--disaggregation-mode"], decode["--disaggregation-mode"]) == ("prefill", "decode")
    assert prefill["--disaggregation-transfer-backend"] == decode["--disaggregation-transfer-backend"] == "mooncake"
    assert prefill["--disaggregation-bootstrap-port"] == "${BOOTSTRAP_PORT:-8998}"
    assert router == {
        "": "sglang-router launch",
        "--pd-disaggregation": "",
        "--prefill": "http://${PREFILL_1:?} ${BOOTSTRAP_PORT_1:-8998}",
        "--decode": "http://${DECODE_1:?} http://${DECODE_2:?}",
        "--host": "0.0.0.0",
        "--port": "8000",
    }


@pytest.mark.parametrize(
    ("gpu", "weights", "kernels"),
    [
        (H100, "fp8", DEEPEP),
        (GB200, "bf16", DEEPEP),
        (GB200, "nvfp4", [("flashinfer_nvlink_one_sided", None, "flashinfer_cutlass")] * 2),
        (B200, "nvfp4", [ALL_GATHER, ("deepep", "low_latency", "flashinfer_cutedsl")]),
        (H100, "nvfp4", [ALL_GATHER] * 2),
        (H100, "int4", [ALL_GATHER] * 2),
        (A100, "fp8", [ALL_GATHER] * 2),
    ],
)
def test_each_phase_has_its_all_to_all(gpu, weights, kernels):
    sides = commands("sglang", wide(32), prefill=wide(16), model=SPARSE, gpu=gpu, weights=weights)[:2]
    flags = ("--moe-a2a-backend", "--deepep-mode", "--moe-runner-backend")
    assert [tuple(map(side.get, flags)) for side in sides] == kernels


@pytest.mark.parametrize(
    ("requests", "mode", "room"),
    [(32, "low_latency", None), (33, "low_latency", "256"), (256, "low_latency", "1024"), (257, "normal", None)],
)
def test_the_low_latency_buffer_holds_the_batch_and_its_drafts(requests, mode, room):
    decode = commands("sglang", wide(8, most_requests=8 * requests), prefill=pool(8), model=SPARSE, draft_tokens=3)[1]
    assert (decode["--deepep-mode"], decode.get(DISPATCH_TOKENS)) == (mode, room)


@pytest.mark.parametrize(("gpu", "algorithm"), [(H100, "static"), (A100, "dynamic")])
def test_uneven_experts_are_evened_out(gpu, algorithm):
    (server,) = commands("sglang", wide(64), model=replace(SPARSE, experts=160), gpu=gpu)
    assert (server["--ep-num-redundant-experts"], server["--ep-dispatch-algorithm"]) == ("32", algorithm)


def test_drafts_are_a_chain():
    chain = {"--speculative-num-steps": "2", "--speculative-eagle-topk": "1", "--speculative-num-draft-tokens": "3"}
    (own,) = commands("sglang", pool(8), model=SPARSE, draft_tokens=2)
    assert own.items() >= (chain | {"--speculative-algorithm": "EAGLE"}).items()
    assert not {"--speculative-draft-model-path", "SGLANG_ENABLE_PP_SPEC"} & own.keys()
    eagle = {"--speculative-algorithm": "EAGLE3", "--speculative-draft-model-path": "${DRAFT_MODEL:?}"}
    assert commands("sglang", draft_tokens=2)[0].items() >= (chain | eagle).items()


def test_drafts_on_a_pipeline():
    assert commands("sglang", pool(8, pp=2), model=SPARSE, draft_tokens=1)[0]["SGLANG_ENABLE_PP_SPEC"] == "1"
    prefill = commands("sglang", pool(8), prefill=pool(8, pp=2), model=SPARSE, draft_tokens=1)[0]
    assert "SGLANG_ENABLE_PP_SPEC" not in prefill


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"prefill": pool()}, "as many stages"),
        ({"draft_tokens": 1}, "EAGLE-3 draft on a pipeline"),
        ({"draft_tokens": 1, "model": SPARSE, "prefill": pool(pp=2)}, "decode pipeline"),
    ],
)
def test_pipelines_that_are_refused(keys, message):
    with pytest.raises(InputError, match=message):
        commands("sglang", pool(pp=2), **keys)


def test_formats_and_encoders():
    (server,) = commands("sglang", weights="fp8", kv_cache="fp8")
    assert (server["--quantization"], server["--kv-cache-dtype"]) == ("fp8", "fp8_e4m3")
    assert "--is-embedding" in commands("sglang", model=replace(DENSE, encoder=True))[0]


def test_amd_keeps_the_memory_share_as_given():
    assert commands("sglang", gpu=MI300X)[0]["SGLANG_AITER_HONOR_EXPLICIT_MEM_FRACTION"] == "1"
