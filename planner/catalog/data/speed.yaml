coefficients:
  base: {layer_us: 55, expert_layer_us: 14, all_reduce_us: 6, network_us: 20, weight_bandwidth: 0.73,
         cache_bandwidth: 0.61, link_bandwidth: 0.7, dense_compute: 0.55, expert_compute: 0.24,
         attention_compute: 0.5, host_us: 10, stall: 0.85, queue: 0.5, queue_power: 0.5}
ranges:
  calibrated: {slow: 1.2, fast: 0.85}
  measured: {slow: 1.25, fast: 0.8}
  similar: {slow: 1.4, fast: 0.75}
  extrapolated: {slow: 1.7, fast: 0.65}
