# Written by benchmarks/refit.py from 4,151 published runs and 48 start-up logs. See docs/accuracy.md.
coefficients:
  base: {layer_us: 29.9, width_us: 6.101, full_layer_us: 7.431, latent_layer_us: 19.59, sparse_layer_us: 67.32,
    state_layer_us: 17.81, expert_layer_us: 19.59, shared_expert_us: 12.55, scaling_us: 4.585, four_bit_us: 5.5,
    four_bit_dense_us: 12.96, all_reduce_us: 2.903, pcie_sync: 2.22, all_to_all_us: 26.04, expert_copy_bytes: 3.105,
    network_us: 78.5, network_bandwidth: 0.6406, weight_bandwidth: 0.7562, expert_bandwidth: 0.7146, four_bit_experts: 1.249,
    busiest_gpu: 1.289, cache_bandwidth: 0.801, fp8_cache: 0.7564, link_bandwidth: 0.5367, dense_compute: 0.6481,
    expert_compute: 0.2796, narrow_expert: 130.9, weight_only_compute: 0.7785, attention_compute: 0.5135, cache_compute: 0.5929,
    cache_unhidden: 0.2995, activation_bytes: 36.35, writing_cost: 1.312, unhidden: 0.4092, host_us: 13.08, pipeline_idle: 0.1289,
    stall: 0.9054, prompt_launch: 13.56, interruption: 0.2899, shared_start: 0.1654, receive_ms: 10.35, queue: 0.5915,
    queue_launch: 0.254, queue_power: 0.61, prompt_sharing: 0.7819, expert_progress: 1.397, first_accepted: 0.8104,
    next_accepted: 0.5938, draft_step_us: 1591.0, draft_host_us: 14.42, draft_layers: 1.866, draft_cache: 0.505,
    handover_ms: 204.6, prefill_queue: 1.595, prefill_wait_ms: 1417.0, logit_bytes: 15.89, runtime_gib: 0.3276,
    collectives_gib: 2.349, pcie_collectives_gib: 0.5, compressor_gib: 8.4, margin_gib: 0.75}
  ada: {layer_us: 0.9902, width_us: 0.9991, full_layer_us: 0.9976, latent_layer_us: 1.0, expert_layer_us: 0.9827,
    shared_expert_us: 1.0, scaling_us: 0.9996, four_bit_us: 0.9977, all_reduce_us: 1.0, all_to_all_us: 1.0, weight_bandwidth: 1.009,
    expert_bandwidth: 1.021, cache_bandwidth: 0.9988, fp8_cache: 1.002, link_bandwidth: 1.0, dense_compute: 1.01,
    expert_compute: 1.02, attention_compute: 1.001, cache_compute: 1.0, activation_bytes: 1.001, writing_cost: 0.9909,
    host_us: 1.003, prompt_launch: 0.9951, draft_step_us: 1.0, draft_host_us: 1.0, handover_ms: 1.0, prefill_queue: 1.0,
    prefill_wait_ms: 1.0}
  ampere: {layer_us: 1.059, width_us: 1.025, full_layer_us: 1.014, latent_layer_us: 1.0, expert_layer_us: 0.9831,
    shared_expert_us: 1.0, scaling_us: 1.0, four_bit_us: 1.0, all_reduce_us: 1.106, all_to_all_us: 1.0, weight_bandwidth: 0.9206,
    expert_bandwidth: 1.005, cache_bandwidth: 0.9793, fp8_cache: 1.0, link_bandwidth: 0.9967, dense_compute: 0.9806,
    expert_compute: 1.097, attention_compute: 0.9851, cache_compute: 0.9995, activation_bytes: 1.001, writing_cost: 1.066,
    host_us: 1.017, prompt_launch: 0.9651, draft_step_us: 1.0, draft_host_us: 1.0, handover_ms: 1.0, prefill_queue: 1.0,
    prefill_wait_ms: 1.0}
  blackwell: {layer_us: 0.678, width_us: 0.8828, full_layer_us: 0.8995, latent_layer_us: 0.967, expert_layer_us: 0.7,
    shared_expert_us: 0.9638, scaling_us: 0.9783, four_bit_us: 0.8708, all_reduce_us: 0.7387, all_to_all_us: 0.9755,
    weight_bandwidth: 1.05, expert_bandwidth: 1.059, cache_bandwidth: 0.946, fp8_cache: 0.9742, link_bandwidth: 0.9165,
    dense_compute: 0.9609, expert_compute: 0.8458, attention_compute: 0.8981, cache_compute: 1.116, activation_bytes: 1.052,
    writing_cost: 0.8082, host_us: 0.8262, prompt_launch: 1.078, draft_step_us: 0.7649, draft_host_us: 0.9938, handover_ms: 0.912,
    prefill_queue: 1.031, prefill_wait_ms: 1.197}
  blackwell-rtx: {layer_us: 0.9351, width_us: 0.9922, full_layer_us: 0.983, latent_layer_us: 1.0, expert_layer_us: 0.9138,
    shared_expert_us: 0.9976, scaling_us: 0.9893, four_bit_us: 0.9898, all_reduce_us: 1.088, all_to_all_us: 0.996,
    weight_bandwidth: 1.04, expert_bandwidth: 1.267, cache_bandwidth: 1.192, fp8_cache: 1.031, link_bandwidth: 0.9069,
    dense_compute: 1.074, expert_compute: 1.133, attention_compute: 1.065, cache_compute: 1.004, activation_bytes: 0.9888,
    writing_cost: 0.8899, host_us: 0.9197, prompt_launch: 1.012, draft_step_us: 1.0, draft_host_us: 1.0, handover_ms: 1.0,
    prefill_queue: 1.0, prefill_wait_ms: 1.0}
  cdna3: {layer_us: 1.197, width_us: 1.023, full_layer_us: 1.026, latent_layer_us: 1.072, expert_layer_us: 1.552,
    shared_expert_us: 1.011, scaling_us: 1.009, four_bit_us: 1.0, all_reduce_us: 1.051, all_to_all_us: 1.0, weight_bandwidth: 0.9564,
    expert_bandwidth: 0.7468, cache_bandwidth: 0.9502, fp8_cache: 0.9748, link_bandwidth: 0.9308, dense_compute: 0.9499,
    expert_compute: 0.9038, attention_compute: 0.9801, cache_compute: 0.9982, activation_bytes: 1.028, writing_cost: 1.122,
    host_us: 1.095, prompt_launch: 1.11, draft_step_us: 1.0, draft_host_us: 1.0, handover_ms: 1.0, prefill_queue: 1.0,
    prefill_wait_ms: 1.0}
  cdna4: {layer_us: 0.9888, width_us: 1.018, full_layer_us: 1.027, latent_layer_us: 0.8805, expert_layer_us: 0.78,
    shared_expert_us: 1.003, scaling_us: 1.032, four_bit_us: 1.031, all_reduce_us: 1.018, all_to_all_us: 1.076,
    weight_bandwidth: 0.9452, expert_bandwidth: 0.952, cache_bandwidth: 0.9578, fp8_cache: 0.9808, link_bandwidth: 0.9262,
    dense_compute: 0.9679, expert_compute: 0.8224, attention_compute: 1.022, cache_compute: 0.9285, activation_bytes: 1.021,
    writing_cost: 1.278, host_us: 0.9684, prompt_launch: 1.081, draft_step_us: 1.104, draft_host_us: 1.064, handover_ms: 0.9528,
    prefill_queue: 0.9959, prefill_wait_ms: 1.02}
  hopper: {layer_us: 1.145, width_us: 0.9769, full_layer_us: 1.005, latent_layer_us: 1.013, expert_layer_us: 1.209,
    shared_expert_us: 1.017, scaling_us: 0.9772, four_bit_us: 1.01, all_reduce_us: 0.811, all_to_all_us: 1.043,
    weight_bandwidth: 1.031, expert_bandwidth: 0.9732, cache_bandwidth: 1.064, fp8_cache: 1.009, link_bandwidth: 1.315,
    dense_compute: 1.061, expert_compute: 0.9604, attention_compute: 1.088, cache_compute: 0.9965, activation_bytes: 0.899,
    writing_cost: 1.013, host_us: 1.149, prompt_launch: 0.8137, draft_step_us: 1.379, draft_host_us: 1.036, handover_ms: 1.244,
    prefill_queue: 0.9932, prefill_wait_ms: 0.9769}
  sglang: {layer_us: 1.002, width_us: 0.9715, full_layer_us: 0.9899, latent_layer_us: 0.9371, expert_layer_us: 0.9858,
    shared_expert_us: 0.9891, scaling_us: 1.01, four_bit_us: 0.9694, all_reduce_us: 0.9436, all_to_all_us: 1.106,
    weight_bandwidth: 0.9689, expert_bandwidth: 1.037, cache_bandwidth: 0.9546, fp8_cache: 0.9769, link_bandwidth: 0.8742,
    dense_compute: 0.967, expert_compute: 0.8153, attention_compute: 0.9346, cache_compute: 0.965, activation_bytes: 1.016,
    writing_cost: 1.141, host_us: 1.074, stall: 1.017, prompt_launch: 1.349, interruption: 0.9388, receive_ms: 1.014,
    queue: 1.239, queue_launch: 1.149, queue_power: 1.101, draft_step_us: 1.216, draft_host_us: 1.076, handover_ms: 0.7466,
    prefill_queue: 1.094, prefill_wait_ms: 1.608}
  trtllm: {layer_us: 0.9402, width_us: 0.963, full_layer_us: 0.9642, latent_layer_us: 1.024, expert_layer_us: 0.8997,
    shared_expert_us: 1.002, scaling_us: 0.9616, four_bit_us: 0.9718, all_reduce_us: 0.8751, all_to_all_us: 0.9488,
    weight_bandwidth: 1.013, expert_bandwidth: 1.059, cache_bandwidth: 1.152, fp8_cache: 1.063, link_bandwidth: 1.092,
    dense_compute: 1.039, expert_compute: 1.053, attention_compute: 1.12, cache_compute: 1.058, activation_bytes: 0.9674,
    writing_cost: 0.9032, host_us: 0.8556, stall: 0.9567, prompt_launch: 0.9638, interruption: 0.8857, receive_ms: 0.9668,
    queue: 0.9977, queue_launch: 1.086, queue_power: 1.01, draft_step_us: 0.9568, draft_host_us: 1.018, handover_ms: 1.56,
    prefill_queue: 0.943, prefill_wait_ms: 0.8786}
  vllm: {layer_us: 1.014, width_us: 1.027, full_layer_us: 1.023, latent_layer_us: 1.006, expert_layer_us: 1.078,
    shared_expert_us: 1.005, scaling_us: 1.023, four_bit_us: 1.011, all_reduce_us: 1.079, all_to_all_us: 1.0, weight_bandwidth: 0.9937,
    expert_bandwidth: 0.8868, cache_bandwidth: 0.944, fp8_cache: 0.9506, link_bandwidth: 1.018, dense_compute: 0.9949,
    expert_compute: 1.034, attention_compute: 0.967, cache_compute: 0.9983, activation_bytes: 1.01, writing_cost: 1.013,
    host_us: 1.041, stall: 1.031, prompt_launch: 0.8007, interruption: 1.177, receive_ms: 0.9526, queue: 0.8346,
    queue_launch: 0.9296, queue_power: 0.9823, draft_step_us: 1.0, draft_host_us: 1.0, handover_ms: 1.0, prefill_queue: 1.0,
    prefill_wait_ms: 1.0}
statistics: {mean_queue: 0.651, median_queue: 0.5115}
releases:
  before 0.13, large GPU: {logit_bytes: 2.193, runtime_gib: 2.042, collectives_gib: 0.5711}
  before 0.13, small GPU: {logit_bytes: 0.3628, runtime_gib: 0.8245, collectives_gib: 0.2425}
  from 0.21, large GPU: {logit_bytes: 0.4908, runtime_gib: 0.6058, collectives_gib: 1.0}
  from 0.21, small GPU: {logit_bytes: 1.216, runtime_gib: 2.421, collectives_gib: 1.0}
ttft_range: {slow: 1.93, fast: 0.57}
ranges:
  calibrated: {slow: 1.08, fast: 0.93, draft_slow: 1.08, draft_fast: 0.93, split_slow: 1.08, split_fast: 0.93}
  measured: {slow: 1.33, fast: 0.81, draft_slow: 1.33, draft_fast: 0.81, split_slow: 1.33, split_fast: 0.81}
  similar: {slow: 1.45, fast: 0.79, draft_slow: 1.45, draft_fast: 0.79, split_slow: 1.45, split_fast: 0.79}
  extrapolated: {slow: 1.57, fast: 0.67, draft_slow: 1.57, draft_fast: 0.67, split_slow: 1.57, split_fast: 0.67}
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
