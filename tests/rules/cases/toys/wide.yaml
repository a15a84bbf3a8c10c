# What the cases of searches and of split services extend: a mixture of experts that runs on every layout, and on which
# only three things take time. On one GPU the weights take 40 ms to read, a prompt 100 ms, and the host 4 ms for
# each other request. Served together, another's prompt also stalls each of 20 tokens by 2 * 100 / 20 = 10 ms.
# With n other requests, in ms:
#
#                 a token, together              a token, split   the first token
#   TP k          40 / k + (4 + 10 / k) n        40 / k + 4 n     140 / k
#   TP 8 × PP p   5 + (4 + 10 / 8 / p) n         not split        17.5
#   EP k          40 + 14 n / k                  40 + 4 n / k     140
#
# At 12 tokens a second a token may take 83.3 ms. At the slow end that is 69.4 ms of estimate together (55.6 on several
# servers), and 52.1 split (41.7 on more than two servers).
#
# With the first word due in 580 ms, prompts are read as TP 2: 16 a second on a replica, or 8.666 at the slow end.
# split.yaml works that out.

models:
  wide:
    figures:
      {mlp_params: 20e9, experts: 64, experts_per_token: 2, expert_layers: 4, full_attention_flops: 2e12, layers: 4,
       max_tp: 16, pipelines: "yes", max_context: 10000, trained_context: 10000, encoder: "no", evidence: similar,
       stored_format: bf16, attention_bytes: 2, mlp_bytes: 2, expert_bytes: 2, embedding_bytes: 2,
       hidden_size: 1, vocab_size: 1, full_kv_heads: 1, window_kv_heads: 1, separate_v: "yes",
       embedding_params: 0, per_layer_embedding_params: 0, tower_params: 0, attention_params: 0, expert_params: 0,
       small_params: 0, head_params: 0, kv_projection_params: 0, copied_params: 0, state_layers: 0,
       full_kv_elements: 0, window_kv_elements: 0, window_tokens: 0, indexer_elements: 0, sparse_tokens: 0,
       fp8_extra_bytes: 0, state_bytes: 0, window_attention_flops: 0, decode_attention_flops: 0}
gpus:
  toy: {memory_gib: 80, bandwidth_gb_s: 1000, bf16_tflops: 1e7, link_gb_s: 1e12, network_gbit: 1e12, evidence: similar}
prices:
  toy: {on_demand: 3}

ranges:
  similar: {slow: 1.2, fast: 0.8, split_slow: 1.6, split_fast: 0.625}
  extrapolated: {slow: 1.5, fast: 0.5, split_slow: 2, split_fast: 0.4}

speed:
  other: &factors  # the toy GPU's generation
    {weight_bandwidth: 1, host_us: 1, attention_compute: 1, stall: 1, prompt_sharing: 1, link_bandwidth: 1,
     network_bandwidth: 1, handover_ms: 1, prefill_queue: 1, prefill_wait_ms: 1, dense_compute: 1e6,
     layer_us: 1e-6, width_us: 1e-6, full_layer_us: 1e-6, expert_layer_us: 1e-6, shared_expert_us: 1e-6,
     all_reduce_us: 1e-6, all_to_all_us: 1e-6, network_us: 1e-6, receive_ms: 1e-6, activation_bytes: 1e-6,
     pipeline_idle: 1e-6, queue: 1e-6}
  vllm: *factors
  base: {<<: *factors, host_us: 4000, stall: 2, handover_ms: 10, prefill_queue: 1.5, prefill_wait_ms: 50}

grid: {models: wide, gpus: toy, context: 1020, output_tokens: 20, tokens_per_second: 12, ttft_seconds: 0.58, users: 1}
workloads:
  toy: {input_tokens: 1000, output_tokens: 20, long_input_tokens: 1000, long_output_tokens: 20,
        prefix_hit_rate: 0%, peak_to_average: 2, ttft_seconds: 0.58}
