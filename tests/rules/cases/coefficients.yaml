# The base values are those of toys/serving.yaml.

a coefficient is its base times a factor each for the generation, the engine and a calibration:
  scenario:
    extends: toys/serving.yaml
    grid: {gpus: [toy, toy-small]}
    gpus: {toy: {evidence: calibrated}}
    speed:
      hopper: &doubled
        {layer_us: 2, width_us: 2, full_layer_us: 2, latent_layer_us: 2, sparse_layer_us: 2, state_layer_us: 2,
         expert_layer_us: 2, shared_expert_us: 2, scaling_us: 2, four_bit_us: 2,
         all_reduce_us: 2, pcie_sync: 2, all_to_all_us: 2, network_us: 2,
         weight_bandwidth: 2, expert_bandwidth: 2, cache_bandwidth: 2, fp8_cache: 2, link_bandwidth: 2,
         dense_compute: 2, expert_compute: 2, narrow_expert: 2, weight_only_compute: 2,
         attention_compute: 2, cache_compute: 2, activation_bytes: 2, writing_cost: 2, host_us: 2,
         pipeline_idle: 2, stall: 2, prompt_launch: 2, interruption: 2,
         receive_ms: 2, queue: 2, queue_launch: 2, queue_power: 2,
         four_bit_dense_us: 2, four_bit_experts: 2, expert_copy_bytes: 2, network_bandwidth: 2, busiest_gpu: 2,
         unhidden: 2, cache_unhidden: 2, shared_start: 2, prompt_sharing: 2, expert_progress: 2,
         first_accepted: 2, next_accepted: 2, draft_step_us: 2, draft_host_us: 2, draft_layers: 2, draft_cache: 2,
         handover_ms: 2, prefill_queue: 2, prefill_wait_ms: 2,
         logit_bytes: 2, runtime_gib: 2, collectives_gib: 2, pcie_collectives_gib: 2, compressor_gib: 2, margin_gib: 2}
      vllm: *doubled
      calibration: *doubled
  checks:
    - table: tuned
      row: {setup.request.gpu: toy}
      expect:
        layer_us: 40 * 2 * 2 * 2 = 320
        width_us: 4.096 * 2 * 2 * 2 = 32.768
        full_layer_us: 8 * 2 * 2 * 2 = 64
        latent_layer_us: 30 * 2 * 2 * 2 = 240
        sparse_layer_us: 20 * 2 * 2 * 2 = 160
        state_layer_us: 25 * 2 * 2 * 2 = 200
        expert_layer_us: 35 * 2 * 2 * 2 = 280
        shared_expert_us: 15 * 2 * 2 * 2 = 120
        scaling_us: 5 * 2 * 2 * 2 = 40
        four_bit_us: 10 * 2 * 2 * 2 = 80
        all_reduce_us: 5 * 2 * 2 * 2 = 40
        pcie_sync: 3 * 2 * 2 * 2 = 24
        all_to_all_us: 20 * 2 * 2 * 2 = 160
        network_us: 30 * 2 * 2 * 2 = 240
        weight_bandwidth: 0.8 * 2 * 2 * 2 = 6.4
        expert_bandwidth: 0.4 * 2 * 2 * 2 = 3.2
        cache_bandwidth: 0.5 * 2 * 2 * 2 = 4
        fp8_cache: 0.8 * 2 * 2 * 2 = 6.4
        link_bandwidth: 0.4 * 2 * 2 * 2 = 3.2
        dense_compute: 0.4 * 2 * 2 * 2 = 3.2
        expert_compute: 0.2 * 2 * 2 * 2 = 1.6
        narrow_expert: 500 * 2 * 2 * 2 = 4000
        weight_only_compute: 0.75 * 2 * 2 * 2 = 6
        attention_compute: 0.2 * 2 * 2 * 2 = 1.6
        cache_compute: 0.3 * 2 * 2 * 2 = 2.4
        activation_bytes: 125 * 2 * 2 * 2 = 1000
        writing_cost: 1.5 * 2 * 2 * 2 = 12
        host_us: 40 * 2 * 2 * 2 = 320
        pipeline_idle: 0.2 * 2 * 2 * 2 = 1.6
        stall: 0.5 * 2 * 2 * 2 = 4
        prompt_launch: 100 * 2 * 2 * 2 = 800
        interruption: 0.628 * 2 * 2 * 2 = 5.024
        receive_ms: 10 * 2 * 2 * 2 = 80
        queue: 0.5 * 2 * 2 * 2 = 4
        queue_launch: 0.1 * 2 * 2 * 2 = 0.8
        queue_power: 0.5 * 2 * 2 * 2 = 4
        four_bit_dense_us: 10 * 2 * 2 * 2 = 80
        four_bit_experts: 0.8 * 2 * 2 * 2 = 6.4
        expert_copy_bytes: 4 * 2 * 2 * 2 = 32
        network_bandwidth: 0.4 * 2 * 2 * 2 = 3.2
        busiest_gpu: 1.25 * 2 * 2 * 2 = 10
        unhidden: 0.4 * 2 * 2 * 2 = 3.2
        cache_unhidden: 1 * 2 * 2 * 2 = 8
        shared_start: 0.125 * 2 * 2 * 2 = 1
        prompt_sharing: 0.5 * 2 * 2 * 2 = 4
        expert_progress: 1.5 * 2 * 2 * 2 = 12
        first_accepted: 0.8 * 2 * 2 * 2 = 6.4
        next_accepted: 0.5 * 2 * 2 * 2 = 4
        draft_step_us: 500 * 2 * 2 * 2 = 4000
        draft_host_us: 20 * 2 * 2 * 2 = 160
        draft_layers: 2 * 2 * 2 * 2 = 16
        draft_cache: 0.25 * 2 * 2 * 2 = 2
        handover_ms: 60 * 2 * 2 * 2 = 480
        prefill_queue: 1.5 * 2 * 2 * 2 = 12
        prefill_wait_ms: 50 * 2 * 2 * 2 = 400
        logit_bytes: 16 * 2 * 2 * 2 = 128
        runtime_gib: 0.375 * 2 * 2 * 2 = 3
        collectives_gib: 1.5 * 2 * 2 * 2 = 12
        pcie_collectives_gib: 0.25 * 2 * 2 * 2 = 2
        compressor_gib: 2 * 2 * 2 * 2 = 16
        margin_gib: 0.5 * 2 * 2 * 2 = 4
    - table: tuned
      row: {setup.request.gpu: toy-small}  # the calibration does not name it
      expect:
        layer_us: 40 * 2 * 2 = 160
        wait_power: min(0.5 * 2 * 2, 1.5) = 1.5
        cache_bytes_per_ms: 1e9 * min(0.5 * 2 * 2, 1) = 1e9  # no factors give more than the whole bandwidth
        hidden_share: max(1 - 0.4 * 2 * 2, 0) = 0
