# Written by benchmarks/refit.py from 2,424 published runs and 48 start-up logs. See docs/accuracy.md.
coefficients:
  base: {layer_us: 34.87, width_us: 6.404, full_layer_us: 8.35, latent_layer_us: 24.9, sparse_layer_us: 65.84, state_layer_us: 20.7,
    expert_layer_us: 28.82, shared_expert_us: 18.48, scaling_us: 4.343, four_bit_us: 8.733, all_reduce_us: 2.576,
    pcie_sync: 2.238, all_to_all_us: 16.33, network_us: 20.0, weight_bandwidth: 0.7664, expert_bandwidth: 0.771,
    cache_bandwidth: 0.7837, fp8_cache: 0.7677, link_bandwidth: 0.624, dense_compute: 0.6623, expert_compute: 0.3104,
    narrow_expert: 191.7, weight_only_compute: 0.8016, attention_compute: 0.5095, cache_compute: 0.3853, activation_bytes: 32.98,
    writing_cost: 1.411, host_us: 14.42, pipeline_idle: 0.1277, stall: 0.9315, prompt_launch: 12.53, interruption: 0.2623,
    receive_ms: 10.41, queue: 0.6365, queue_launch: 0.2592, queue_power: 0.601, logit_bytes: 15.89, runtime_gib: 0.3282,
    collectives_gib: 2.216, pcie_collectives_gib: 0.5, compressor_gib: 8.4, margin_gib: 0.75, network_bandwidth: 0.65,
    unhidden: 0.3, prompt_sharing: 0.7, expert_progress: 1.2, first_accepted: 0.8, next_accepted: 0.65, draft_layers: 2,
    draft_cache: 0.5, prefill_cost: 1, handover_ms: 100, prefill_queue: 1.5}
  ada: {layer_us: 0.9938, width_us: 1.0, full_layer_us: 0.9985, latent_layer_us: 1.0, expert_layer_us: 0.9796, shared_expert_us: 1.0,
    scaling_us: 1.0, four_bit_us: 0.9974, all_reduce_us: 1.0, weight_bandwidth: 1.002, expert_bandwidth: 1.012,
    cache_bandwidth: 0.977, fp8_cache: 0.998, link_bandwidth: 1.0, dense_compute: 0.9984, expert_compute: 1.016,
    attention_compute: 1.003, cache_compute: 1.001, activation_bytes: 1.003, writing_cost: 1.008, host_us: 1.014,
    prompt_launch: 0.9946}
  ampere: {layer_us: 1.076, width_us: 1.029, full_layer_us: 1.017, latent_layer_us: 1.0, expert_layer_us: 0.9754,
    shared_expert_us: 1.001, scaling_us: 1.0, four_bit_us: 1.0, all_reduce_us: 1.105, weight_bandwidth: 0.9177,
    expert_bandwidth: 1.005, cache_bandwidth: 0.98, fp8_cache: 1.0, link_bandwidth: 1.002, dense_compute: 0.984,
    expert_compute: 1.118, attention_compute: 0.9923, cache_compute: 0.9942, activation_bytes: 0.9985, writing_cost: 1.071,
    host_us: 1.023, prompt_launch: 0.9597}
  blackwell: {layer_us: 0.6876, width_us: 0.8872, full_layer_us: 0.9188, latent_layer_us: 1.02, expert_layer_us: 0.7103,
    shared_expert_us: 0.9969, scaling_us: 0.9924, four_bit_us: 0.9135, all_reduce_us: 0.768, weight_bandwidth: 1.063,
    expert_bandwidth: 1.126, cache_bandwidth: 0.9484, fp8_cache: 0.9936, link_bandwidth: 0.9067, dense_compute: 0.9884,
    expert_compute: 0.8068, attention_compute: 0.9324, cache_compute: 1.048, activation_bytes: 1.039, writing_cost: 1.066,
    host_us: 0.8115, prompt_launch: 1.038}
  blackwell-rtx: {layer_us: 0.9477, width_us: 0.9946, full_layer_us: 0.9862, latent_layer_us: 1.0, expert_layer_us: 0.9173,
    shared_expert_us: 1.0, scaling_us: 0.9928, four_bit_us: 0.9825, all_reduce_us: 1.096, weight_bandwidth: 1.032,
    expert_bandwidth: 1.228, cache_bandwidth: 1.201, fp8_cache: 1.035, link_bandwidth: 0.9236, dense_compute: 1.077,
    expert_compute: 1.14, attention_compute: 1.069, cache_compute: 1.048, activation_bytes: 0.9894, writing_cost: 0.8628,
    host_us: 0.9073, prompt_launch: 1.011}
  cdna3: {layer_us: 1.154, width_us: 1.016, full_layer_us: 1.022, latent_layer_us: 1.079, expert_layer_us: 1.852,
    shared_expert_us: 1.014, scaling_us: 1.007, four_bit_us: 1.0, all_reduce_us: 0.9791, weight_bandwidth: 0.9458,
    expert_bandwidth: 0.7236, cache_bandwidth: 0.9417, fp8_cache: 0.9718, link_bandwidth: 0.947, dense_compute: 0.9419,
    expert_compute: 0.8742, attention_compute: 0.9731, cache_compute: 0.9751, activation_bytes: 1.028, writing_cost: 1.104,
    host_us: 1.109, prompt_launch: 1.134}
  cdna4: {layer_us: 1.087, width_us: 1.05, full_layer_us: 1.026, latent_layer_us: 0.943, expert_layer_us: 0.8058,
    shared_expert_us: 0.988, scaling_us: 1.016, four_bit_us: 1.064, all_reduce_us: 1.003, weight_bandwidth: 0.9607,
    expert_bandwidth: 1.059, cache_bandwidth: 0.9442, fp8_cache: 0.9696, link_bandwidth: 1.026, dense_compute: 0.9756,
    expert_compute: 0.9579, attention_compute: 0.9813, cache_compute: 0.9897, activation_bytes: 1.017, writing_cost: 1.041,
    host_us: 1.049, prompt_launch: 1.071}
  hopper: {layer_us: 1.089, width_us: 0.9517, full_layer_us: 1.002, latent_layer_us: 0.9313, expert_layer_us: 1.141,
    shared_expert_us: 1.01, scaling_us: 0.9662, four_bit_us: 1.025, all_reduce_us: 0.767, weight_bandwidth: 1.046,
    expert_bandwidth: 0.954, cache_bandwidth: 1.078, fp8_cache: 1.008, link_bandwidth: 1.255, dense_compute: 1.06,
    expert_compute: 0.9278, attention_compute: 1.076, cache_compute: 0.9281, activation_bytes: 0.8968, writing_cost: 0.9934,
    host_us: 1.107, prompt_launch: 0.8274}
  sglang: {layer_us: 1.01, width_us: 0.9644, full_layer_us: 0.9929, latent_layer_us: 0.8816, expert_layer_us: 1.032,
    shared_expert_us: 0.9766, scaling_us: 1.001, four_bit_us: 0.9311, all_reduce_us: 0.8945, weight_bandwidth: 0.9767,
    expert_bandwidth: 1.046, cache_bandwidth: 0.9103, fp8_cache: 0.9582, link_bandwidth: 1.006, dense_compute: 0.9727,
    expert_compute: 0.8773, attention_compute: 0.9744, cache_compute: 0.9949, activation_bytes: 1.0, writing_cost: 1.055,
    host_us: 1.143, stall: 1.011, prompt_launch: 1.35, interruption: 0.8612, receive_ms: 1.027, queue: 1.278, queue_launch: 1.123,
    queue_power: 1.095}
  trtllm: {layer_us: 0.9575, width_us: 0.9712, full_layer_us: 0.9635, latent_layer_us: 1.108, expert_layer_us: 0.9262,
    shared_expert_us: 1.017, scaling_us: 0.9623, four_bit_us: 1.007, all_reduce_us: 0.9016, weight_bandwidth: 1.007,
    expert_bandwidth: 1.098, cache_bandwidth: 1.2, fp8_cache: 1.092, link_bandwidth: 1.049, dense_compute: 1.044,
    expert_compute: 1.001, attention_compute: 1.076, cache_compute: 1.016, activation_bytes: 0.9672, writing_cost: 0.9397,
    host_us: 0.8368, stall: 0.9622, prompt_launch: 0.8991, interruption: 0.8702, receive_ms: 0.9616, queue: 0.9996,
    queue_launch: 1.127, queue_power: 1.007}
  vllm: {layer_us: 1.011, width_us: 1.029, full_layer_us: 1.03, latent_layer_us: 1.008, expert_layer_us: 1.074,
    shared_expert_us: 1.011, scaling_us: 1.026, four_bit_us: 1.055, all_reduce_us: 1.058, weight_bandwidth: 0.9975,
    expert_bandwidth: 0.8844, cache_bandwidth: 0.9387, fp8_cache: 0.9447, link_bandwidth: 0.9563, dense_compute: 0.9892,
    expert_compute: 1.038, attention_compute: 0.9615, cache_compute: 0.98, activation_bytes: 1.017, writing_cost: 1.066,
    host_us: 1.033, stall: 1.044, prompt_launch: 0.8352, interruption: 1.224, receive_ms: 0.947, queue: 0.8181,
    queue_launch: 0.9198, queue_power: 0.9845}
statistics: {mean_queue: 0.6567, median_queue: 0.4427}
releases:
  before 0.13, large GPU: {logit_bytes: 2.194, runtime_gib: 2.035, collectives_gib: 0.6052}
  before 0.13, small GPU: {logit_bytes: 0.3672, runtime_gib: 0.8218, collectives_gib: 0.2554}
  from 0.21, large GPU: {logit_bytes: 0.4907, runtime_gib: 0.6059, collectives_gib: 1.0}
  from 0.21, small GPU: {logit_bytes: 1.216, runtime_gib: 2.413, collectives_gib: 1.0}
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
