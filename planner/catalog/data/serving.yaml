# Weight formats. Sizes include scales: int4 in groups of 128, NVFP4 in 16s, MXFP4 in 32s.
# Source: vLLM 0.36, model_executor/layers/quantization.
formats:
  bf16: {bytes_per_weight: 2, arithmetic: bf16}
  fp8: {bytes_per_weight: 1, arithmetic: fp8}
  int8: {bytes_per_weight: 1, arithmetic: int8}
  int4: {bytes_per_weight: 0.51953125, arithmetic: bf16}
  nvfp4: {bytes_per_weight: 0.5625, arithmetic: fp4}
  mxfp4: {bytes_per_weight: 0.53125, arithmetic: fp4}

# Defaults of the engines' servers. releases.yaml has those of earlier releases. Sources:
#   vLLM 0.36: config/cache.py, config/vllm.py, engine/arg_utils.py, v1/worker/extensible_kv_cache.py
#   SGLang 1.0.1: srt/arg_groups/memory_hook.py, layers/moe/fused_moe_triton/layer.py, layers/quantization/fp8.py
#   TensorRT-LLM 1.4: llm_args.py
engines:
  vllm:
    {block_tokens: 64, large_gib: 70, ampere_is_small: true, small_requests: 256, large_requests: 1024,
     small_step_tokens: 2048, large_step_tokens: 8192, huge_step_tokens: 16384, overlaps_steps: true,
     reserve_gib: 0, least_free_gib: 1, free_share: 0.75, shares_the_rest: false,
     even_experts: false, cuts_fp8_blocks: true, measured_at_scale: false}
  sglang:
    {block_tokens: 1, large_gib: 60, ampere_is_small: false, small_requests: 2048, large_requests: 2048,
     small_step_tokens: 4096, large_step_tokens: 8192, huge_step_tokens: 16384, overlaps_steps: false,
     reserve_gib: 10, least_free_gib: 0, free_share: 0, shares_the_rest: false,
     even_experts: true, cuts_fp8_blocks: true, measured_at_scale: true}
  trtllm:
    {block_tokens: 32, large_gib: 70, ampere_is_small: false, small_requests: 2048, large_requests: 2048,
     small_step_tokens: 8192, large_step_tokens: 8192, huge_step_tokens: 8192, overlaps_steps: false,
     reserve_gib: 0, least_free_gib: 0, free_share: 0, shares_the_rest: true,
     even_experts: false, cuts_fp8_blocks: false, measured_at_scale: true}
