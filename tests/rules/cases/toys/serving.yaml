# What the cases of memory, speed, capacity, grids and runs extend: toy models and GPUs, with round figures in place of
# the fitted ones. Only the engines' defaults (docs/starting.md) and the sizes of number formats are the catalog's.

assumptions: {memory_utilization: 90%, hours_per_month: 700}

# The usual request: a prompt of 1,250 tokens, of which 1,000 are not yet cached, and an answer of 500.
grid:
  {models: dense, gpus: toy, context: 1750, output_tokens: 500, prefix_hit_rate: 20%, tokens_per_second: 50, users: 1}

gpus:
  # 20 GiB once the driver has its 0.45. In a ms it reads 1e9 bytes and does 1e11 operations. Engines take it as small:
  # vLLM runs 256 requests at once on it, in steps of 2,048 tokens.
  toy: &gpu
    {generation: hopper, memory_gib: 20.45, bandwidth_gb_s: 1000, bf16_tflops: 100, fp8_tflops: 200, int8_tops: 250,
     link: nvlink, link_gb_s: 100, gpus_per_node: 8, network_gbit: 50, evidence: measured}
  toy-small: {<<: *gpu, memory_gib: 9.45}
  toy-large: {<<: *gpu, memory_gib: 80.45}
  toy-huge: {<<: *gpu, memory_gib: 200.45, generation: blackwell, fp4_tflops: 400}
  toy-ampere: {<<: *gpu, memory_gib: 80.45, generation: ampere}
  toy-pcie: {<<: *gpu, link: pcie}
  toy-mesh: {<<: *gpu, link: xgmi, link_gb_s: 140}
prices:
  toy: {on_demand: 2, reserved_1y: 1.5, reserved_3y: 1.2}

models:
  dense:  # with two heads and no pipeline, it runs only on 1 GPU and as TP 2
    figures: &dense
      {layers: 10, hidden_size: 2000, vocab_size: 32768, max_context: 8192, trained_context: 4096, encoder: no,
       evidence: measured, stored_format: bf16, attention_bytes: 2, mlp_bytes: 2, expert_bytes: 2, embedding_bytes: 2,
       attention_params: 450e6, kv_projection_params: 100e6, copied_params: 0, mlp_params: 1500e6, small_params: 0,
       embedding_params: 100e6, head_params: 50e6, per_layer_embedding_params: 0, tower_params: 0,
       expert_params: 0, expert_layers: 0, experts: 0, experts_per_token: 0, state_layers: 0, state_bytes: 0,
       max_tp: 16, split_heads: 2, pipelines: no,
       full_kv_elements: 25000, full_kv_heads: 4, separate_v: yes, fp8_extra_bytes: 0,
       window_kv_elements: 0, window_kv_heads: 1, window_tokens: 0, indexer_elements: 0, sparse_tokens: 0,
       full_attention_flops: 400e3, window_attention_flops: 0, decode_attention_flops: 400e3}
  # Each of the others is the dense model with something added.
  experts:  # runs on every layout
    figures: &experts
      {<<: *dense, expert_params: 3840e6, expert_layers: 8, experts: 16, experts_per_token: 2,
       split_heads: 16, pipelines: yes}
  windowed:  # and with a fixed state
    figures: &windowed
      {<<: *dense, window_kv_elements: 40000, window_kv_heads: 8, window_tokens: 1000, window_attention_flops: 1200e3,
       state_layers: 4, state_bytes: 20e6}
  compressed:
    figures: {<<: *windowed, step_buffer_tokens: 2, request_buffer_tokens: 100, max_context: 262144}
  sparse:  # and latent
    figures:
      {<<: *dense, copied_params: 50e6, full_kv_heads: 1, indexer_elements: 1000, sparse_tokens: 500,
       fp8_extra_bytes: 200}
  encoder:
    figures: {<<: *dense, encoder: yes, head_params: 0, full_kv_elements: 0, decode_attention_flops: 0}

ranges:
  measured: {slow: 1.25, fast: 0.7, draft_slow: 1.3, draft_fast: 0.75, split_slow: 1.6, split_fast: 0.8}
  similar: {slow: 1.5, fast: 0.6, draft_slow: 1.7, draft_fast: 0.55, split_slow: 2, split_fast: 0.625}
  extrapolated: {slow: 2, fast: 0.5, draft_slow: 2.2, draft_fast: 0.45, split_slow: 2.5, split_fast: 0.4}

speed:
  # Two are chosen to cancel: width_us gives 1 µs for each 1,000 of width, and interruption 0.5 for the usual request.
  base:
    {layer_us: 40, width_us: 4.096, full_layer_us: 8, latent_layer_us: 30, sparse_layer_us: 20, state_layer_us: 25,
     expert_layer_us: 35, shared_expert_us: 15, scaling_us: 5, four_bit_us: 10,
     all_reduce_us: 5, pcie_sync: 3, all_to_all_us: 20, network_us: 30,
     weight_bandwidth: 0.8, expert_bandwidth: 0.4, cache_bandwidth: 0.5, fp8_cache: 0.8, link_bandwidth: 0.4,
     dense_compute: 0.4, expert_compute: 0.2, narrow_expert: 500, weight_only_compute: 0.75,
     attention_compute: 0.2, cache_compute: 0.3, activation_bytes: 125, writing_cost: 1.5, host_us: 40,
     pipeline_idle: 0.2, stall: 0.5, prompt_launch: 100, interruption: 0.628,
     receive_ms: 10, queue: 0.5, queue_launch: 0.1, queue_power: 0.5,
     four_bit_dense_us: 10, four_bit_experts: 0.8, expert_copy_bytes: 4, network_bandwidth: 0.4, busiest_gpu: 1.25,
     unhidden: 0.4, cache_unhidden: 1, shared_start: 0.125, prompt_sharing: 0.5, expert_progress: 1.5,
     first_accepted: 0.8, next_accepted: 0.5, draft_step_us: 500, draft_host_us: 20, draft_layers: 2, draft_cache: 0.25,
     handover_ms: 60, prefill_queue: 1.5, prefill_wait_ms: 50,
     logit_bytes: 16, runtime_gib: 0.375, collectives_gib: 1.5, pcie_collectives_gib: 0.25, compressor_gib: 2,
     margin_gib: 0.5}
  hopper: &no_factors
    {layer_us: 1, width_us: 1, full_layer_us: 1, latent_layer_us: 1, sparse_layer_us: 1, state_layer_us: 1,
     expert_layer_us: 1, shared_expert_us: 1, scaling_us: 1, four_bit_us: 1,
     all_reduce_us: 1, pcie_sync: 1, all_to_all_us: 1, network_us: 1,
     weight_bandwidth: 1, expert_bandwidth: 1, cache_bandwidth: 1, fp8_cache: 1, link_bandwidth: 1,
     dense_compute: 1, expert_compute: 1, narrow_expert: 1, weight_only_compute: 1,
     attention_compute: 1, cache_compute: 1, activation_bytes: 1, writing_cost: 1, host_us: 1,
     pipeline_idle: 1, stall: 1, prompt_launch: 1, interruption: 1,
     receive_ms: 1, queue: 1, queue_launch: 1, queue_power: 1,
     four_bit_dense_us: 1, four_bit_experts: 1, expert_copy_bytes: 1, network_bandwidth: 1, busiest_gpu: 1,
     unhidden: 1, cache_unhidden: 1, shared_start: 1, prompt_sharing: 1, expert_progress: 1,
     first_accepted: 1, next_accepted: 1, draft_step_us: 1, draft_host_us: 1, draft_layers: 1, draft_cache: 1,
     handover_ms: 1, prefill_queue: 1, prefill_wait_ms: 1,
     logit_bytes: 1, runtime_gib: 1, collectives_gib: 1, pcie_collectives_gib: 1, compressor_gib: 1, margin_gib: 1}
  blackwell: *no_factors
  vllm: *no_factors
  sglang: *no_factors
  trtllm: *no_factors
