# From a service's load to its GPUs, by the speed estimate.

# Only two things take time on the toy GPU. A step reads 40 GB of weights at 1,000 GB/s, which is 40 ms on one GPU and
# 20 ms on two (TP 2). Each other request adds 4 ms. The first word comes after one reading of the weights.
.toy: &toy
  models:
    toy:
      figures: &figures
        {mlp_params: 20e9, max_tp: 2, pipelines: "no", max_context: 10000, trained_context: 10000, encoder: "no",
         stored_format: bf16, attention_bytes: 2, mlp_bytes: 2, expert_bytes: 2, embedding_bytes: 2, evidence: similar,
         layers: 1, hidden_size: 1, vocab_size: 1, full_kv_heads: 1, window_kv_heads: 1, separate_v: "yes",
         embedding_params: 0, per_layer_embedding_params: 0, tower_params: 0, attention_params: 0, expert_params: 0,
         small_params: 0, head_params: 0, kv_projection_params: 0, copied_params: 0, expert_layers: 0, state_layers: 0,
         experts: 0, experts_per_token: 0, full_kv_elements: 0, window_kv_elements: 0, window_tokens: 0,
         indexer_elements: 0, sparse_tokens: 0, fp8_extra_bytes: 0, state_bytes: 0, full_attention_flops: 0,
         window_attention_flops: 0, decode_attention_flops: 0}
    small: {figures: {<<: *figures, mlp_params: 10e9, max_tp: 1}}  # 20 ms, on one GPU only
  gpus:
    toy: {memory_gib: 80, bandwidth_gb_s: 1000, bf16_tflops: 1e7, link_gb_s: 1e12, evidence: similar}
  speed:
    other: &factors  # the toy GPU's generation
      {weight_bandwidth: 1, host_us: 1, dense_compute: 1e6, layer_us: 1e-6, width_us: 1e-6, all_reduce_us: 1e-6,
       receive_ms: 1e-6, activation_bytes: 1e-6}
    vllm: *factors
    base: {<<: *factors, host_us: 4000}
  ranges: {similar: {slow: 1.2, fast: 0.8}}
  workloads:
    toy: {input_tokens: 1000, output_tokens: 20, long_input_tokens: 1000, long_output_tokens: 20,
          prefix_hit_rate: 0%, peak_to_average: 2, ttft_seconds: 10}
  orders: []
  plan: {start: 2027-Q1, quarters: 2}
  assumptions: {headroom: 25%, spare_replicas: 1, on_demand_hours: 10%, hours_per_month: 720}
.service: &service {model: toy, gpus: toy, workload: toy}

# At 20 tokens a second a step may take 50 ms, or 50 / 1.2 = 41.7 ms of estimate at the slow end of the range.
# By Little's law, a replica's rate is its requests at once over the time of one: the first word and 20 steps.
#
#                 at once   step               requests a second
#   1 GPU         3         40 + 2 * 4 = 48    3000 / (40 + 20 * 48) = 3
#   TP 2          8         20 + 7 * 4 = 48    8000 / (20 + 20 * 48) = 8000 / 980
#   1 GPU, slow   1         40                 1000 / ((40 + 20 * 40) * 1.2) = 1000 / 1008
#   TP 2, slow    6         20 + 5 * 4 = 40    6000 / ((20 + 20 * 40) * 1.2) = 6000 / 984

a service needs GPUs for its peak, its regions, its headroom and its spares:
  scenario:
    <<: *toy
    services:
      chat: {<<: *service, requests_per_second: [100, 0], regions: 3}
      quiet: {<<: *service, requests_per_second: 1, spare_replicas: 2}
      users: {<<: *service, concurrent_users: 7, headroom: 0%}
  checks:
    - table: estimate
      row: {load.service: chat}
      expect:
        sized_load: 100 / 3 * 1.25 = 41.67  # in each region
        spare_replicas: 1
        # GPUs, plus the layout's number in sixteenths.
        as_together_result: min(ceil(41.67 / 3) + 1 + 1 / 16, (ceil(41.67 / (8000 / 980)) + 1) * 2 + 2 / 16) = 14.125
        feasible: true
        fewest_gpus: 14
        layout: 2  # TP 2
        capacity: 8000 / 980 = 8.163
        limit_number: 3
        limit: {text: speed target}
        slow_gpus: (ceil(41.67 / (6000 / 984)) + 1) * 2 = 16
        fast_gpus: (ceil(41.67 / (8000 / 980 / 0.8)) + 1) * 2 = 12
    - table: need
      row: {load.service: chat}
      expect:
        plan_gpu: 1
        hosted: false
        tested: false
        estimated: true
        busy: true
        capacity: 8000 / 980 = 8.163
        replica_gpus: 2
        peak_gpus: ceil(100 / 8.163) * 2 = 26
        region_gpus: ceil(100 / 3 / 8.163) * 3 * 2 - 26 = 4
        headroom_gpus: ceil(41.67 / 8.163) * 3 * 2 - 26 - 4 = 6
        spare_gpus: 1 * 3 * 2 = 6
        own_gpus: 26 + 4 + 6 + 6 = 42
        gpus: 14 * 3 = 42
        replicas: 42 / 2 = 21
        pooled: false
        split: 0
        prefill_gpus: 0
        decode_gpus: 42
        together_gpus: 42
        gpus_per_load: 2 / (8000 / 980) = 0.245
        gpus_low: 12 * 3 = 36
        gpus_high: 16 * 3 = 48
        unserved: 0
        fragile: 0
        utilisation: 100 / 2 / (21 * 8000 / 980) = 0.2917
        # The average load of a region, with headroom, and its spare, against its 7 replicas.
        hours_share: (50 / 3 * 1.25 / (8000 / 980) + 1) / 7 = 0.5074
        average_gpus: (50 * 1.25 / (8000 / 980) + 3) * 2 = 21.31
        tokens_usd: 0
    - table: need  # no load, no spares
      row: {load.service: chat, load.quarter: 2027-Q2}
      expect:
        {busy: false, gpus: 0, replicas: 0, gpus_low: 0, gpus_high: 0, unserved: 0, utilisation: null, hours_share: 0.1}
    - table: trouble
      expect: {first: 0}
    - table: need  # spares are cheaper on the small replica
      row: {load.service: quiet}
      expect:
        replica_gpus: 1
        gpus: ceil(1.25 / 3) + 2 = 3
        hours_share: (1 + 2) / 3 = 1  # however low the load, a whole replica stays
    - table: estimate
      row: {load.service: users}
      expect:
        as_together_result: min(ceil(7 / 3) + 1 + 1 / 16, (ceil(7 / 8) + 1) * 2 + 2 / 16) = 4.0625
        layout: 1  # the smaller replica wins a tie
        capacity: 3
        slow_gpus: (ceil(7 / 6) + 1) * 2 = 6  # sized afresh, on TP 2: single GPUs would take 7 + 1
        fast_gpus: ceil(7 / (3 / 0.8)) + 1 = 3  # on the same layout

the cautious estimate sizes for the slow end:
  scenario:
    <<: *toy
    services:
      chat: {<<: *service, requests_per_second: 100, regions: 3}
  set: {assumptions.estimate: cautious}
  checks:
    - table: need
      expect:
        capacity: 6000 / 984 = 6.098
        gpus: (ceil(41.67 / 6.098) + 1) * 2 * 3 = 48
        gpus_high: 48
        gpus_low: (ceil(41.67 / (6.098 * 1.2 / 0.8)) + 1) * 2 * 3 = 36

a migration changes the need from its quarter:
  scenario:
    <<: *toy
    services:
      chat: {<<: *service, concurrent_users: 100, migration: {quarter: 2027-Q2, model: small}}
  checks:
    - table: need
      row: {load.quarter: 2027-Q1}
      expect: {test: 1, gpus: (ceil(125 / 8) + 1) * 2 = 34}
    - table: need  # one GPU now does what TP 2 did
      row: {load.quarter: 2027-Q2}
      expect: {test: 1 + 1 = 2, gpus: ceil(125 / 8) + 1 = 17}
    - table: estimate
      row: {load.quarter: 2027-Q2}
      expect:
        test: 1 + 1 = 2
        deployment: 2  # the second phase's
        before: 1 * 11 = 11  # eleven layouts for each deployment
        candidate: 11 + 1 = 12

a speed target can be at risk, or out of reach:
  scenario:
    <<: *toy
    services:
      # A step may take 22.2 ms: TP 2 serves one user, and none at the slow end, where a step takes 24 ms.
      tight: {<<: *service, concurrent_users: 4, tokens_per_second: 45}
      # A step may take 10 ms.
      impossible: {<<: *service, concurrent_users: [0, 4], tokens_per_second: 100}
      training: {gpus: toy, fixed_gpus: 12}
  checks:
    - table: need
      row: {load.service: tight}
      expect:
        gpus: (4 * 1.25 + 1) * 2 = 12
        fragile: 1
        gpus_high: ceil(12 * 1.2) = 15  # enough to keep the throughput
    - table: need
      row: {load.service: impossible, load.quarter: 2027-Q1}
      expect: {gpus: 0, unserved: 0, fragile: 0}
    - table: estimate
      row: {load.service: impossible, load.quarter: 2027-Q2}
      expect: {feasible: false, fewest_gpus: null, capacity: null}
    - table: need
      row: {load.service: impossible, load.quarter: 2027-Q2}
      expect:
        {estimated: false, busy: false, capacity: null, gpus: null, replicas: null, unserved: 1, fragile: 0,
         average_gpus: 0, reason: {text: "Speed: needs 100.0 tokens/s for each user; the best layout gives 50.0."}}
    - table: trouble
      row: {unserved: impossible}
      expect:
        first: 2 + 2 = 4  # the second quarter of the second service
        reason: {text: "impossible in 2027-Q2: Speed"}
    - table: need  # a fixed need is taken as given
      row: {load.service: training}
      expect:
        estimated: false
        peak_gpus: 12
        spare_gpus: 0
        gpus: 12
        gpus_low: 12
        gpus_high: 12
        replicas: null
        prefill_gpus: null
        average_gpus: 12 * 0.1 = 1.2

a service that is bought by the token needs no GPUs:
  scenario:
    <<: *toy
    apis: {shop: {input: 2, output: 50, context: 1020}}
    services:
      bought: {<<: *service, concurrent_users: 4, tokens_per_second: 45, api: shop}
      too-long: {workload: toy, requests_per_second: [0, 10], input_tokens: 1001, api: shop}
  checks:
    - table: need
      row: {load.service: bought}
      expect:
        hosted: true
        purchasable: true  # 1,000 + 20 tokens just fit
        own_gpus: (4 * 1.25 + 1) * 2 = 12
        gpus: 0
        gpus_low: 0
        gpus_high: 0
        replicas: 0
        fragile: 0
        utilisation: null
        # 4 * 45 / 20 = 9 requests a second at peak, and half that on average, for 90 days.
        token_bill_usd: 4.5 * 86400 * 90 * (1000 * 2 + 20 * 50) / 1e6 = 104,976
        tokens_usd: 104976
    - table: need
      row: {load.service: too-long, load.quarter: 2027-Q1}
      expect: {plan_gpu: 0, purchasable: false, gpus: 0}
    - table: need
      row: {load.service: too-long, load.quarter: 2027-Q2}
      expect: {purchasable: false, gpus: null, unserved: 1}
