# Weight formats. Sizes include scales: int4 in groups of 128, NVFP4 in 16s, MXFP4 in 32s.
# Source: vLLM 0.36, model_executor/layers/quantization.
formats:
  bf16: {bytes_per_weight: 2, arithmetic: bf16}
  fp8: {bytes_per_weight: 1, arithmetic: fp8}
  int8: {bytes_per_weight: 1, arithmetic: int8}
  int4: {bytes_per_weight: 0.51953125, arithmetic: bf16}
  nvfp4: {bytes_per_weight: 0.5625, arithmetic: fp4}
  mxfp4: {bytes_per_weight: 0.53125, arithmetic: fp4}

# Scheduler defaults. Sources: vLLM 0.19 engine/arg_utils.py; SGLang 1.0.1 srt/arg_groups; TensorRT-LLM 1.4 llm_args.py.
engines:
  vllm: {block_tokens: 16, small_requests: 256, large_requests: 1024, small_step_tokens: 2048,
         large_step_tokens: 8192, reserve_gib: 0, shares_the_rest: false}
  sglang: {block_tokens: 1, small_requests: 2048, large_requests: 2048, small_step_tokens: 4096,
           large_step_tokens: 8192, reserve_gib: 10, shares_the_rest: false}
  trtllm: {block_tokens: 32, small_requests: 2048, large_requests: 2048, small_step_tokens: 8192,
           large_step_tokens: 8192, reserve_gib: 0, shares_the_rest: true}
