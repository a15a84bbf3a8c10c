# The coefficients that were shipped with format 1, which the factors of its calibrations multiply. Do not edit.
coefficients:
  base: {layer_us: 34.86, width_us: 6.422, full_layer_us: 8.32, latent_layer_us: 24.96, sparse_layer_us: 65.84,
    state_layer_us: 20.6, expert_layer_us: 28.85, shared_expert_us: 18.41, scaling_us: 4.348, four_bit_us: 8.654,
    all_reduce_us: 2.572, pcie_sync: 2.242, all_to_all_us: 16.25, weight_bandwidth: 0.7666, expert_bandwidth: 0.7732,
    cache_bandwidth: 0.7762, fp8_cache: 0.7758, link_bandwidth: 0.6288, dense_compute: 0.6636, expert_compute: 0.3127,
    narrow_expert: 184.1, weight_only_compute: 0.7975, attention_compute: 0.5085, cache_compute: 0.3847, activation_bytes: 32.98,
    writing_cost: 1.404, host_us: 14.15, pipeline_idle: 0.1282, stall: 0.9297, prompt_launch: 12.73, interruption: 0.2699,
    receive_ms: 10.41, queue: 0.6405, queue_launch: 0.2478, queue_power: 0.6015, logit_bytes: 15.89, runtime_gib: 0.3282,
    collectives_gib: 2.216, margin_gib: 0.75}
  ada: {layer_us: 0.994, width_us: 1.0, full_layer_us: 0.9985, latent_layer_us: 1.0, expert_layer_us: 0.9796, shared_expert_us: 1.0,
    scaling_us: 1.0, four_bit_us: 0.9974, all_reduce_us: 1.0, weight_bandwidth: 1.002, expert_bandwidth: 1.011,
    cache_bandwidth: 0.9806, fp8_cache: 0.9968, link_bandwidth: 1.0, dense_compute: 0.9984, expert_compute: 1.014,
    attention_compute: 1.003, cache_compute: 1.001, activation_bytes: 1.003, writing_cost: 1.008, host_us: 1.014,
    prompt_launch: 0.9942}
  ampere: {layer_us: 1.074, width_us: 1.029, full_layer_us: 1.017, latent_layer_us: 1.0, expert_layer_us: 0.971,
    shared_expert_us: 1.0, scaling_us: 1.0, four_bit_us: 1.0, all_reduce_us: 1.103, weight_bandwidth: 0.9172, expert_bandwidth: 1.007,
    cache_bandwidth: 0.9807, fp8_cache: 1.0, link_bandwidth: 1.001, dense_compute: 0.9836, expert_compute: 1.119,
    attention_compute: 0.9903, cache_compute: 0.9943, activation_bytes: 0.9986, writing_cost: 1.072, host_us: 1.023,
    prompt_launch: 0.9529}
  blackwell: {layer_us: 0.6886, width_us: 0.8859, full_layer_us: 0.9181, latent_layer_us: 1.021, expert_layer_us: 0.7115,
    shared_expert_us: 0.9962, scaling_us: 0.9908, four_bit_us: 0.9117, all_reduce_us: 0.7684, weight_bandwidth: 1.064,
    expert_bandwidth: 1.127, cache_bandwidth: 0.949, fp8_cache: 0.9939, link_bandwidth: 0.9085, dense_compute: 0.9882,
    expert_compute: 0.8075, attention_compute: 0.9303, cache_compute: 1.045, activation_bytes: 1.039, writing_cost: 1.064,
    host_us: 0.8136, prompt_launch: 1.035}
  blackwell-rtx: {layer_us: 0.9482, width_us: 0.9947, full_layer_us: 0.9863, latent_layer_us: 1.0, expert_layer_us: 0.9177,
    shared_expert_us: 1.0, scaling_us: 0.9929, four_bit_us: 0.9824, all_reduce_us: 1.097, weight_bandwidth: 1.031,
    expert_bandwidth: 1.224, cache_bandwidth: 1.202, fp8_cache: 1.035, link_bandwidth: 0.9253, dense_compute: 1.076,
    expert_compute: 1.137, attention_compute: 1.068, cache_compute: 1.049, activation_bytes: 0.9897, writing_cost: 0.8647,
    host_us: 0.9081, prompt_launch: 1.011}
  cdna3: {layer_us: 1.155, width_us: 1.016, full_layer_us: 1.022, latent_layer_us: 1.079, expert_layer_us: 1.85,
    shared_expert_us: 1.014, scaling_us: 1.007, four_bit_us: 1.0, all_reduce_us: 0.9777, weight_bandwidth: 0.9458,
    expert_bandwidth: 0.7255, cache_bandwidth: 0.94, fp8_cache: 0.971, link_bandwidth: 0.9466, dense_compute: 0.9413,
    expert_compute: 0.8796, attention_compute: 0.9727, cache_compute: 0.9744, activation_bytes: 1.028, writing_cost: 1.104,
    host_us: 1.104, prompt_launch: 1.146}
  cdna4: {layer_us: 1.087, width_us: 1.05, full_layer_us: 1.026, latent_layer_us: 0.9424, expert_layer_us: 0.8035,
    shared_expert_us: 0.9879, scaling_us: 1.016, four_bit_us: 1.064, all_reduce_us: 1.0, weight_bandwidth: 0.9604,
    expert_bandwidth: 1.063, cache_bandwidth: 0.9423, fp8_cache: 0.9684, link_bandwidth: 1.033, dense_compute: 0.977,
    expert_compute: 0.9602, attention_compute: 0.9813, cache_compute: 0.9892, activation_bytes: 1.015, writing_cost: 1.035,
    host_us: 1.034, prompt_launch: 1.077}
  hopper: {layer_us: 1.088, width_us: 0.952, full_layer_us: 1.002, latent_layer_us: 0.9315, expert_layer_us: 1.149,
    shared_expert_us: 1.01, scaling_us: 0.9675, four_bit_us: 1.024, all_reduce_us: 0.7694, weight_bandwidth: 1.046,
    expert_bandwidth: 0.9522, cache_bandwidth: 1.066, fp8_cache: 1.014, link_bandwidth: 1.247, dense_compute: 1.063,
    expert_compute: 0.9257, attention_compute: 1.079, cache_compute: 0.9301, activation_bytes: 0.8981, writing_cost: 0.9944,
    host_us: 1.115, prompt_launch: 0.8267}
  sglang: {layer_us: 1.011, width_us: 0.9638, full_layer_us: 0.9927, latent_layer_us: 0.8805, expert_layer_us: 1.033,
    shared_expert_us: 0.9763, scaling_us: 1.001, four_bit_us: 0.9298, all_reduce_us: 0.8944, weight_bandwidth: 0.9764,
    expert_bandwidth: 1.051, cache_bandwidth: 0.9113, fp8_cache: 0.9587, link_bandwidth: 1.007, dense_compute: 0.9721,
    expert_compute: 0.8792, attention_compute: 0.974, cache_compute: 0.9945, activation_bytes: 1.0, writing_cost: 1.051,
    host_us: 1.145, stall: 1.011, prompt_launch: 1.344, interruption: 0.8486, receive_ms: 1.027, queue: 1.282, queue_launch: 1.121,
    queue_power: 1.097}
  trtllm: {layer_us: 0.9579, width_us: 0.9726, full_layer_us: 0.964, latent_layer_us: 1.11, expert_layer_us: 0.9256,
    shared_expert_us: 1.017, scaling_us: 0.9632, four_bit_us: 1.008, all_reduce_us: 0.9032, weight_bandwidth: 1.007,
    expert_bandwidth: 1.095, cache_bandwidth: 1.193, fp8_cache: 1.094, link_bandwidth: 1.046, dense_compute: 1.044,
    expert_compute: 0.999, attention_compute: 1.078, cache_compute: 1.017, activation_bytes: 0.9688, writing_cost: 0.9435,
    host_us: 0.84, stall: 0.9618, prompt_launch: 0.8979, interruption: 0.8645, receive_ms: 0.9631, queue: 0.998,
    queue_launch: 1.126, queue_power: 1.008}
  vllm: {layer_us: 1.01, width_us: 1.029, full_layer_us: 1.029, latent_layer_us: 1.008, expert_layer_us: 1.074,
    shared_expert_us: 1.011, scaling_us: 1.025, four_bit_us: 1.055, all_reduce_us: 1.056, weight_bandwidth: 0.9979,
    expert_bandwidth: 0.8841, cache_bandwidth: 0.9378, fp8_cache: 0.9438, link_bandwidth: 0.9609, dense_compute: 0.9903,
    expert_compute: 1.04, attention_compute: 0.9597, cache_compute: 0.9795, activation_bytes: 1.016, writing_cost: 1.064,
    host_us: 1.02, stall: 1.043, prompt_launch: 0.845, interruption: 1.274, receive_ms: 0.9451, queue: 0.8177, queue_launch: 0.916,
    queue_power: 0.982}
