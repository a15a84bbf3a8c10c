# Written by benchmarks/refit.py from 4,151 published runs and 48 start-up logs. See docs/accuracy.md.
coefficients:
  base: {layer_us: 30.13, width_us: 6.067, full_layer_us: 7.342, latent_layer_us: 19.52, sparse_layer_us: 65.36,
    state_layer_us: 17.82, expert_layer_us: 19.37, shared_expert_us: 12.5, scaling_us: 4.569, four_bit_us: 5.491,
    four_bit_dense_us: 12.89, all_reduce_us: 2.901, pcie_sync: 2.218, all_to_all_us: 26.18, expert_copy_bytes: 3.108,
    network_us: 78.75, network_bandwidth: 0.6401, weight_bandwidth: 0.7569, expert_bandwidth: 0.7129, four_bit_experts: 1.25,
    busiest_gpu: 1.292, cache_bandwidth: 0.7973, fp8_cache: 0.7504, link_bandwidth: 0.5365, dense_compute: 0.648,
    expert_compute: 0.2793, narrow_expert: 131.4, weight_only_compute: 0.7778, attention_compute: 0.517, cache_compute: 0.5874,
    cache_unhidden: 0.3021, activation_bytes: 36.16, writing_cost: 1.296, unhidden: 0.4107, host_us: 13.05, pipeline_idle: 0.129,
    stall: 0.9045, prompt_launch: 13.44, interruption: 0.2869, shared_start: 0.1676, receive_ms: 10.29, queue: 0.5955,
    queue_launch: 0.2591, queue_power: 0.608, prompt_sharing: 0.777, expert_progress: 1.396, first_accepted: 0.8104,
    next_accepted: 0.5938, draft_step_us: 1606.0, draft_host_us: 14.8, draft_layers: 1.825, draft_cache: 0.439,
    handover_ms: 207.0, prefill_queue: 1.597, prefill_wait_ms: 1434.0, logit_bytes: 15.88, runtime_gib: 0.3285,
    collectives_gib: 2.217, pcie_collectives_gib: 0.5, compressor_gib: 8.4, margin_gib: 0.75}
  ada: {layer_us: 0.9905, width_us: 0.9991, full_layer_us: 0.9976, latent_layer_us: 1.0, expert_layer_us: 0.9827,
    shared_expert_us: 1.0, scaling_us: 0.9997, four_bit_us: 0.9978, all_reduce_us: 1.0, all_to_all_us: 1.0, weight_bandwidth: 1.008,
    expert_bandwidth: 1.021, cache_bandwidth: 0.9994, fp8_cache: 1.003, link_bandwidth: 1.0, dense_compute: 1.01,
    expert_compute: 1.02, attention_compute: 1.001, cache_compute: 1.0, activation_bytes: 1.001, writing_cost: 0.9912,
    host_us: 1.003, prompt_launch: 0.9953, draft_step_us: 1.0, draft_host_us: 1.0, handover_ms: 1.0, prefill_queue: 1.0,
    prefill_wait_ms: 1.0}
  ampere: {layer_us: 1.058, width_us: 1.026, full_layer_us: 1.014, latent_layer_us: 1.0, expert_layer_us: 0.9839,
    shared_expert_us: 1.0, scaling_us: 1.0, four_bit_us: 1.0, all_reduce_us: 1.108, all_to_all_us: 1.0, weight_bandwidth: 0.9202,
    expert_bandwidth: 1.004, cache_bandwidth: 0.9794, fp8_cache: 1.0, link_bandwidth: 0.9965, dense_compute: 0.9806,
    expert_compute: 1.094, attention_compute: 0.9849, cache_compute: 0.9995, activation_bytes: 1.001, writing_cost: 1.067,
    host_us: 1.017, prompt_launch: 0.9666, draft_step_us: 1.0, draft_host_us: 1.0, handover_ms: 1.0, prefill_queue: 1.0,
    prefill_wait_ms: 1.0}
  blackwell: {layer_us: 0.6826, width_us: 0.8821, full_layer_us: 0.8971, latent_layer_us: 0.9685, expert_layer_us: 0.6985,
    shared_expert_us: 0.9645, scaling_us: 0.978, four_bit_us: 0.8707, all_reduce_us: 0.7357, all_to_all_us: 0.9747,
    weight_bandwidth: 1.052, expert_bandwidth: 1.061, cache_bandwidth: 0.94, fp8_cache: 0.9714, link_bandwidth: 0.9242,
    dense_compute: 0.9619, expert_compute: 0.8462, attention_compute: 0.9079, cache_compute: 1.106, activation_bytes: 1.05,
    writing_cost: 0.8025, host_us: 0.8222, prompt_launch: 1.075, draft_step_us: 0.7607, draft_host_us: 0.9908, handover_ms: 0.9125,
    prefill_queue: 1.031, prefill_wait_ms: 1.202}
  blackwell-rtx: {layer_us: 0.9336, width_us: 0.9919, full_layer_us: 0.9822, latent_layer_us: 1.0, expert_layer_us: 0.9106,
    shared_expert_us: 0.9974, scaling_us: 0.9889, four_bit_us: 0.9898, all_reduce_us: 1.087, all_to_all_us: 0.9961,
    weight_bandwidth: 1.041, expert_bandwidth: 1.267, cache_bandwidth: 1.195, fp8_cache: 1.031, link_bandwidth: 0.9079,
    dense_compute: 1.073, expert_compute: 1.136, attention_compute: 1.065, cache_compute: 1.004, activation_bytes: 0.9888,
    writing_cost: 0.8897, host_us: 0.9196, prompt_launch: 1.012, draft_step_us: 1.0, draft_host_us: 1.0, handover_ms: 1.0,
    prefill_queue: 1.0, prefill_wait_ms: 1.0}
  cdna3: {layer_us: 1.196, width_us: 1.023, full_layer_us: 1.026, latent_layer_us: 1.071, expert_layer_us: 1.555,
    shared_expert_us: 1.01, scaling_us: 1.009, four_bit_us: 1.0, all_reduce_us: 1.053, all_to_all_us: 1.0, weight_bandwidth: 0.9565,
    expert_bandwidth: 0.7466, cache_bandwidth: 0.9499, fp8_cache: 0.9745, link_bandwidth: 0.9295, dense_compute: 0.9494,
    expert_compute: 0.9037, attention_compute: 0.9804, cache_compute: 0.9981, activation_bytes: 1.028, writing_cost: 1.125,
    host_us: 1.096, prompt_launch: 1.109, draft_step_us: 1.0, draft_host_us: 1.0, handover_ms: 1.0, prefill_queue: 1.0,
    prefill_wait_ms: 1.0}
  cdna4: {layer_us: 0.9881, width_us: 1.017, full_layer_us: 1.027, latent_layer_us: 0.8809, expert_layer_us: 0.7792,
    shared_expert_us: 1.003, scaling_us: 1.031, four_bit_us: 1.031, all_reduce_us: 1.017, all_to_all_us: 1.079,
    weight_bandwidth: 0.9453, expert_bandwidth: 0.95, cache_bandwidth: 0.9562, fp8_cache: 0.9799, link_bandwidth: 0.9183,
    dense_compute: 0.968, expert_compute: 0.818, attention_compute: 1.02, cache_compute: 0.9324, activation_bytes: 1.022,
    writing_cost: 1.276, host_us: 0.9684, prompt_launch: 1.079, draft_step_us: 1.109, draft_host_us: 1.072, handover_ms: 0.9521,
    prefill_queue: 0.9968, prefill_wait_ms: 1.021}
  hopper: {layer_us: 1.144, width_us: 0.9776, full_layer_us: 1.006, latent_layer_us: 1.012, expert_layer_us: 1.208,
    shared_expert_us: 1.016, scaling_us: 0.9779, four_bit_us: 1.01, all_reduce_us: 0.8124, all_to_all_us: 1.043,
    weight_bandwidth: 1.03, expert_bandwidth: 0.9727, cache_bandwidth: 1.064, fp8_cache: 1.01, link_bandwidth: 1.315,
    dense_compute: 1.062, expert_compute: 0.9635, attention_compute: 1.086, cache_compute: 0.9971, activation_bytes: 0.899,
    writing_cost: 1.013, host_us: 1.153, prompt_launch: 0.8152, draft_step_us: 1.384, draft_host_us: 1.038, handover_ms: 1.248,
    prefill_queue: 0.9932, prefill_wait_ms: 0.9745}
  sglang: {layer_us: 1.005, width_us: 0.9723, full_layer_us: 0.9903, latent_layer_us: 0.9388, expert_layer_us: 0.9852,
    shared_expert_us: 0.9893, scaling_us: 1.01, four_bit_us: 0.9698, all_reduce_us: 0.9455, all_to_all_us: 1.108,
    weight_bandwidth: 0.9687, expert_bandwidth: 1.038, cache_bandwidth: 0.9432, fp8_cache: 0.9716, link_bandwidth: 0.878,
    dense_compute: 0.9678, expert_compute: 0.8175, attention_compute: 0.9369, cache_compute: 0.9664, activation_bytes: 1.014,
    writing_cost: 1.13, host_us: 1.078, stall: 1.014, prompt_launch: 1.34, interruption: 0.92, receive_ms: 1.015,
    queue: 1.244, queue_launch: 1.155, queue_power: 1.1, draft_step_us: 1.217, draft_host_us: 1.072, handover_ms: 0.7433,
    prefill_queue: 1.095, prefill_wait_ms: 1.627}
  trtllm: {layer_us: 0.9406, width_us: 0.9623, full_layer_us: 0.9629, latent_layer_us: 1.022, expert_layer_us: 0.8971,
    shared_expert_us: 1.002, scaling_us: 0.9612, four_bit_us: 0.9715, all_reduce_us: 0.8707, all_to_all_us: 0.9483,
    weight_bandwidth: 1.013, expert_bandwidth: 1.057, cache_bandwidth: 1.159, fp8_cache: 1.067, link_bandwidth: 1.088,
    dense_compute: 1.038, expert_compute: 1.051, attention_compute: 1.12, cache_compute: 1.054, activation_bytes: 0.9686,
    writing_cost: 0.9101, host_us: 0.8526, stall: 0.9583, prompt_launch: 0.9653, interruption: 0.8952, receive_ms: 0.9652,
    queue: 0.9959, queue_launch: 1.086, queue_power: 1.01, draft_step_us: 0.9593, draft_host_us: 1.029, handover_ms: 1.575,
    prefill_queue: 0.9428, prefill_wait_ms: 0.8731}
  vllm: {layer_us: 1.011, width_us: 1.026, full_layer_us: 1.023, latent_layer_us: 1.006, expert_layer_us: 1.08,
    shared_expert_us: 1.005, scaling_us: 1.022, four_bit_us: 1.011, all_reduce_us: 1.082, all_to_all_us: 1.0, weight_bandwidth: 0.994,
    expert_bandwidth: 0.8855, cache_bandwidth: 0.9472, fp8_cache: 0.9517, link_bandwidth: 1.018, dense_compute: 0.9946,
    expert_compute: 1.033, attention_compute: 0.9673, cache_compute: 0.9983, activation_bytes: 1.01, writing_cost: 1.014,
    host_us: 1.04, stall: 1.031, prompt_launch: 0.8023, interruption: 1.18, receive_ms: 0.9524, queue: 0.8332, queue_launch: 0.928,
    queue_power: 0.9824, draft_step_us: 1.0, draft_host_us: 1.0, handover_ms: 1.0, prefill_queue: 1.0, prefill_wait_ms: 1.0}
statistics: {mean_queue: 0.6537, median_queue: 0.507}
releases:
  before 0.13, large GPU: {logit_bytes: 2.194, runtime_gib: 2.035, collectives_gib: 0.6049}
  before 0.13, small GPU: {logit_bytes: 0.3617, runtime_gib: 0.8229, collectives_gib: 0.2565}
  from 0.21, large GPU: {logit_bytes: 0.4898, runtime_gib: 0.6122, collectives_gib: 1.0}
  from 0.21, small GPU: {logit_bytes: 1.214, runtime_gib: 2.417, collectives_gib: 1.0}
ttft_range: {slow: 2.23, fast: 0.56}
ranges:
  calibrated: {slow: 1.08, fast: 0.93, draft_slow: 1.26, draft_fast: 0.81, split_slow: 1.3, split_fast: 0.8}
  measured: {slow: 1.28, fast: 0.82, draft_slow: 1.26, draft_fast: 0.81, split_slow: 1.3, split_fast: 0.8}
  similar: {slow: 1.28, fast: 0.81, draft_slow: 1.28, draft_fast: 0.81, split_slow: 1.36, split_fast: 0.73}
  extrapolated: {slow: 1.54, fast: 0.66, draft_slow: 1.54, draft_fast: 0.63, split_slow: 1.54, split_fast: 0.57}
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
