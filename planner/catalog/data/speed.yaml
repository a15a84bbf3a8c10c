# Written by benchmarks/refit.py from 4,151 published runs and 48 start-up logs. See docs/accuracy.md.
coefficients:
  base: {layer_us: 30.57, width_us: 5.959, full_layer_us: 7.347, latent_layer_us: 19.66, sparse_layer_us: 66.2,
    state_layer_us: 18.12, expert_layer_us: 19.44, shared_expert_us: 12.75, scaling_us: 4.551, four_bit_us: 5.522,
    four_bit_dense_us: 12.53, all_reduce_us: 2.921, pcie_sync: 2.216, all_to_all_us: 32.8, expert_copy_bytes: 3.192,
    network_us: 78.5, network_bandwidth: 0.6416, weight_bandwidth: 0.7578, expert_bandwidth: 0.7159, four_bit_experts: 1.245,
    busiest_gpu: 1.228, cache_bandwidth: 0.7973, fp8_cache: 0.7517, link_bandwidth: 0.5341, dense_compute: 0.6469,
    expert_compute: 0.2655, narrow_expert: 121.2, weight_only_compute: 0.7965, attention_compute: 0.521, cache_compute: 0.5726,
    cache_unhidden: 0.312, activation_bytes: 34.84, writing_cost: 1.367, unhidden: 0.399, host_us: 12.79, pipeline_idle: 0.1284,
    stall: 0.9027, prompt_launch: 13.39, interruption: 0.2717, shared_start: 0.1781, receive_ms: 10.28, queue: 0.5895,
    queue_launch: 0.2649, queue_power: 0.607, prompt_sharing: 0.7812, expert_progress: 1.381, first_accepted: 0.8104,
    next_accepted: 0.5938, draft_step_us: 1624.0, draft_host_us: 14.62, draft_layers: 1.827, draft_cache: 0.418,
    handover_ms: 208.1, prefill_queue: 1.548, prefill_wait_ms: 1374.0, logit_bytes: 15.88, runtime_gib: 0.3285,
    collectives_gib: 2.217, pcie_collectives_gib: 0.5, compressor_gib: 8.4, margin_gib: 0.75}
  ada: {layer_us: 0.9905, width_us: 0.9992, full_layer_us: 0.9976, latent_layer_us: 1.0, expert_layer_us: 0.9822,
    shared_expert_us: 1.0, scaling_us: 0.9997, four_bit_us: 0.9977, all_reduce_us: 1.0, all_to_all_us: 1.0, weight_bandwidth: 1.008,
    expert_bandwidth: 1.023, cache_bandwidth: 0.998, fp8_cache: 1.001, link_bandwidth: 1.0, dense_compute: 1.008,
    expert_compute: 1.024, attention_compute: 0.9994, cache_compute: 1.0, activation_bytes: 1.001, writing_cost: 0.9893,
    host_us: 1.004, prompt_launch: 0.9956, draft_step_us: 1.0, draft_host_us: 1.0, handover_ms: 1.0, prefill_queue: 1.0,
    prefill_wait_ms: 1.0}
  ampere: {layer_us: 1.059, width_us: 1.025, full_layer_us: 1.014, latent_layer_us: 1.0, expert_layer_us: 0.9856,
    shared_expert_us: 1.001, scaling_us: 1.0, four_bit_us: 1.0, all_reduce_us: 1.109, all_to_all_us: 1.0, weight_bandwidth: 0.9208,
    expert_bandwidth: 1.003, cache_bandwidth: 0.9785, fp8_cache: 1.0, link_bandwidth: 0.9976, dense_compute: 0.9818,
    expert_compute: 1.094, attention_compute: 0.9849, cache_compute: 0.9994, activation_bytes: 1.0, writing_cost: 1.054,
    host_us: 1.015, prompt_launch: 0.9698, draft_step_us: 1.0, draft_host_us: 1.0, handover_ms: 1.0, prefill_queue: 1.0,
    prefill_wait_ms: 1.0}
  blackwell: {layer_us: 0.6838, width_us: 0.881, full_layer_us: 0.8958, latent_layer_us: 0.9698, expert_layer_us: 0.6977,
    shared_expert_us: 0.9653, scaling_us: 0.9778, four_bit_us: 0.8716, all_reduce_us: 0.7398, all_to_all_us: 1.008,
    weight_bandwidth: 1.052, expert_bandwidth: 1.068, cache_bandwidth: 0.9434, fp8_cache: 0.9733, link_bandwidth: 0.9067,
    dense_compute: 0.9649, expert_compute: 0.8044, attention_compute: 0.9206, cache_compute: 1.093, activation_bytes: 1.037,
    writing_cost: 0.8822, host_us: 0.8164, prompt_launch: 1.06, draft_step_us: 0.7605, draft_host_us: 0.9945, handover_ms: 0.9123,
    prefill_queue: 1.02, prefill_wait_ms: 1.188}
  blackwell-rtx: {layer_us: 0.9346, width_us: 0.9923, full_layer_us: 0.9824, latent_layer_us: 1.0, expert_layer_us: 0.9108,
    shared_expert_us: 0.9974, scaling_us: 0.9892, four_bit_us: 0.99, all_reduce_us: 1.087, all_to_all_us: 0.9951,
    weight_bandwidth: 1.04, expert_bandwidth: 1.264, cache_bandwidth: 1.195, fp8_cache: 1.031, link_bandwidth: 0.9117,
    dense_compute: 1.072, expert_compute: 1.146, attention_compute: 1.064, cache_compute: 1.004, activation_bytes: 0.9888,
    writing_cost: 0.8793, host_us: 0.9202, prompt_launch: 1.013, draft_step_us: 1.0, draft_host_us: 1.0, handover_ms: 1.0,
    prefill_queue: 1.0, prefill_wait_ms: 1.0}
  cdna3: {layer_us: 1.194, width_us: 1.022, full_layer_us: 1.026, latent_layer_us: 1.072, expert_layer_us: 1.565,
    shared_expert_us: 1.011, scaling_us: 1.009, four_bit_us: 1.0, all_reduce_us: 1.051, all_to_all_us: 1.0, weight_bandwidth: 0.9569,
    expert_bandwidth: 0.7471, cache_bandwidth: 0.9514, fp8_cache: 0.9753, link_bandwidth: 0.9359, dense_compute: 0.9511,
    expert_compute: 0.9011, attention_compute: 0.9805, cache_compute: 0.9981, activation_bytes: 1.026, writing_cost: 1.114,
    host_us: 1.087, prompt_launch: 1.107, draft_step_us: 1.0, draft_host_us: 1.0, handover_ms: 1.0, prefill_queue: 1.0,
    prefill_wait_ms: 1.0}
  cdna4: {layer_us: 0.991, width_us: 1.017, full_layer_us: 1.027, latent_layer_us: 0.8807, expert_layer_us: 0.7805,
    shared_expert_us: 1.003, scaling_us: 1.03, four_bit_us: 1.03, all_reduce_us: 1.014, all_to_all_us: 1.102, weight_bandwidth: 0.9457,
    expert_bandwidth: 0.952, cache_bandwidth: 0.9566, fp8_cache: 0.9802, link_bandwidth: 0.9288, dense_compute: 0.9687,
    expert_compute: 0.8156, attention_compute: 1.022, cache_compute: 0.9329, activation_bytes: 1.02, writing_cost: 1.266,
    host_us: 0.9648, prompt_launch: 1.08, draft_step_us: 1.11, draft_host_us: 1.066, handover_ms: 0.952, prefill_queue: 0.9963,
    prefill_wait_ms: 1.02}
  hopper: {layer_us: 1.144, width_us: 0.977, full_layer_us: 1.007, latent_layer_us: 1.011, expert_layer_us: 1.199,
    shared_expert_us: 1.016, scaling_us: 0.978, four_bit_us: 1.011, all_reduce_us: 0.8163, all_to_all_us: 1.063,
    weight_bandwidth: 1.032, expert_bandwidth: 0.969, cache_bandwidth: 1.061, fp8_cache: 1.01, link_bandwidth: 1.307,
    dense_compute: 1.055, expert_compute: 0.9792, attention_compute: 1.079, cache_compute: 0.9969, activation_bytes: 0.9069,
    writing_cost: 0.9811, host_us: 1.166, prompt_launch: 0.8231, draft_step_us: 1.388, draft_host_us: 1.037, handover_ms: 1.25,
    prefill_queue: 0.9938, prefill_wait_ms: 0.9769}
  sglang: {layer_us: 1.009, width_us: 0.9727, full_layer_us: 0.9908, latent_layer_us: 0.9365, expert_layer_us: 0.9893,
    shared_expert_us: 0.9892, scaling_us: 1.01, four_bit_us: 0.9691, all_reduce_us: 0.9476, all_to_all_us: 1.15,
    weight_bandwidth: 0.9701, expert_bandwidth: 1.048, cache_bandwidth: 0.9402, fp8_cache: 0.9707, link_bandwidth: 0.8739,
    dense_compute: 0.9664, expert_compute: 0.8092, attention_compute: 0.941, cache_compute: 0.978, activation_bytes: 1.01,
    writing_cost: 1.132, host_us: 1.078, stall: 1.01, prompt_launch: 1.337, interruption: 0.9101, receive_ms: 1.014,
    queue: 1.237, queue_launch: 1.156, queue_power: 1.097, draft_step_us: 1.22, draft_host_us: 1.037, handover_ms: 0.742,
    prefill_queue: 1.088, prefill_wait_ms: 1.654}
  trtllm: {layer_us: 0.94, width_us: 0.961, full_layer_us: 0.962, latent_layer_us: 1.025, expert_layer_us: 0.8896,
    shared_expert_us: 1.002, scaling_us: 0.9615, four_bit_us: 0.9718, all_reduce_us: 0.8723, all_to_all_us: 0.9519,
    weight_bandwidth: 1.012, expert_bandwidth: 1.048, cache_bandwidth: 1.16, fp8_cache: 1.068, link_bandwidth: 1.093,
    dense_compute: 1.04, expert_compute: 1.048, attention_compute: 1.119, cache_compute: 1.035, activation_bytes: 0.968,
    writing_cost: 0.9163, host_us: 0.8503, stall: 0.9586, prompt_launch: 0.9584, interruption: 0.8642, receive_ms: 0.9664,
    queue: 0.9995, queue_launch: 1.088, queue_power: 1.009, draft_step_us: 0.9603, draft_host_us: 1.061, handover_ms: 1.582,
    prefill_queue: 0.9336, prefill_wait_ms: 0.8413}
  vllm: {layer_us: 1.01, width_us: 1.026, full_layer_us: 1.023, latent_layer_us: 1.006, expert_layer_us: 1.085,
    shared_expert_us: 1.005, scaling_us: 1.022, four_bit_us: 1.012, all_reduce_us: 1.08, all_to_all_us: 1.0, weight_bandwidth: 0.9943,
    expert_bandwidth: 0.8867, cache_bandwidth: 0.949, fp8_cache: 0.9518, link_bandwidth: 1.017, dense_compute: 0.9933,
    expert_compute: 1.033, attention_compute: 0.9677, cache_compute: 0.9982, activation_bytes: 1.011, writing_cost: 1.014,
    host_us: 1.035, stall: 1.034, prompt_launch: 0.809, interruption: 1.193, receive_ms: 0.9517, queue: 0.8333,
    queue_launch: 0.929, queue_power: 0.9853, draft_step_us: 1.0, draft_host_us: 1.0, handover_ms: 1.0, prefill_queue: 1.0,
    prefill_wait_ms: 1.0}
statistics: {mean_queue: 0.655, median_queue: 0.5043}
releases:
  before 0.13, large GPU: {logit_bytes: 2.194, runtime_gib: 2.035, collectives_gib: 0.6049}
  before 0.13, small GPU: {logit_bytes: 0.3617, runtime_gib: 0.8229, collectives_gib: 0.2565}
  from 0.21, large GPU: {logit_bytes: 0.4898, runtime_gib: 0.6122, collectives_gib: 1.0}
  from 0.21, small GPU: {logit_bytes: 1.214, runtime_gib: 2.417, collectives_gib: 1.0}
ttft_range: {slow: 2.26, fast: 0.57}
ranges:
  calibrated: {slow: 1.08, fast: 0.93, draft_slow: 1.26, draft_fast: 0.8, split_slow: 1.3, split_fast: 0.8}
  measured: {slow: 1.28, fast: 0.82, draft_slow: 1.26, draft_fast: 0.8, split_slow: 1.3, split_fast: 0.8}
  similar: {slow: 1.28, fast: 0.81, draft_slow: 1.27, draft_fast: 0.8, split_slow: 1.36, split_fast: 0.74}
  extrapolated: {slow: 1.54, fast: 0.66, draft_slow: 1.54, draft_fast: 0.63, split_slow: 1.54, split_fast: 0.58}
gpus:
- {name: A100-80GB-SXM, generation: ampere, bandwidth_gb_s: 2039.0, bf16_tflops: 312.0}
- {name: B200, generation: blackwell, bandwidth_gb_s: 7700.0, bf16_tflops: 2250.0}
- {name: B300, generation: blackwell, bandwidth_gb_s: 7750.0, bf16_tflops: 2250.0}
- {name: GB200, generation: blackwell, bandwidth_gb_s: 8000.0, bf16_tflops: 2500.0}
- {name: GB300, generation: blackwell, bandwidth_gb_s: 8000.0, bf16_tflops: 2500.0}
- {name: H100-SXM, generation: hopper, bandwidth_gb_s: 3350.0, bf16_tflops: 989.0}
- {name: H20, generation: hopper, bandwidth_gb_s: 4000.0, bf16_tflops: 148.0}
- {name: H200-SXM, generation: hopper, bandwidth_gb_s: 4800.0, bf16_tflops: 989.0}
- {name: L40S, generation: ada, bandwidth_gb_s: 864.0, bf16_tflops: 362.0}
- {name: MI300X, generation: cdna3, bandwidth_gb_s: 5300.0, bf16_tflops: 1307.0}
- {name: MI355X, generation: cdna4, bandwidth_gb_s: 8000.0, bf16_tflops: 2516.0}
- {name: RTX-4090, generation: ada, bandwidth_gb_s: 1008.0, bf16_tflops: 165.2}
- {name: RTX-5090, generation: blackwell-rtx, bandwidth_gb_s: 1792.0, bf16_tflops: 209.5}
- {name: RTX-PRO-6000, generation: blackwell-rtx, bandwidth_gb_s: 1597.0, bf16_tflops: 467.8}
models:
- dimensions: [60, 4096, 6881280000, 754974720, 386547056640, 15360]
  active_params: 15186001920
  kinds: [experts, state]
  well_measured: true
- dimensions: [61, 7168, 11413422080, 3743416320, 653908770816, 35136]
  active_params: 35591487488
  kinds: [experts]
  well_measured: true
- dimensions: [80, 8192, 12079595520, 56371445760, 0, 163840]
  active_params: 68451041280
  kinds: []
  well_measured: true
- dimensions: [36, 2880, 955514880, 0, 114661785600, 18432]
  active_params: 4538695680
  kinds: [experts]
  well_measured: true
- dimensions: [78, 6144, 13602521088, 3510632448, 724775731200, 44928]
  active_params: 39762395136
  kinds: [experts, sparse]
  well_measured: true
- dimensions: [94, 4096, 6702497792, 0, 227096395776, 96256]
  active_params: 20896022528
  kinds: [experts]
  well_measured: true
- dimensions: [32, 4096, 1342177280, 5637144576, 0, 65536]
  active_params: 6979321856
  kinds: []
  well_measured: true
- dimensions: [126, 16384, 71873593344, 329772957696, 0, 258048]
  active_params: 401646551040
  kinds: []
  well_measured: false
- dimensions: [48, 2048, 905969664, 0, 28991029248, 49152]
  active_params: 2717908992
  kinds: [experts]
  well_measured: false
- dimensions: [62, 6144, 10141827072, 0, 468084326400, 126976]
  active_params: 33546043392
  kinds: [experts]
  well_measured: false
- dimensions: [48, 2048, 1539833856, 150994944, 77309411328, 12288]
  active_params: 3200778240
  kinds: [experts, state]
  well_measured: true
- dimensions: [46, 4096, 5016387584, 913047552, 99656663040, 94208]
  active_params: 12157976576
  kinds: [experts]
  well_measured: false
- dimensions: [92, 5120, 12540968960, 2666004480, 335963750400, 188416]
  active_params: 32005160960
  kinds: [experts]
  well_measured: false
- dimensions: [61, 7168, 12264931328, 3743416320, 653908770816, 35136]
  active_params: 36442996736
  kinds: [experts, sparse]
  well_measured: false
- dimensions: [24, 2880, 637009920, 0, 19110297600, 12288]
  active_params: 3025797120
  kinds: [experts]
  well_measured: false
- dimensions: [36, 4096, 1509949440, 5435817984, 0, 73728]
  active_params: 6945767424
  kinds: []
  well_measured: false
- dimensions: [48, 5120, 3019898880, 9059696640, 386547056640, 24576]
  active_params: 15099494400
  kinds: [experts]
  well_measured: false
