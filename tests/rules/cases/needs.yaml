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
        splits: false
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

# The best that a GPU carries is 4000 / 980 requests a second, as TP 2, or 4 users at once.
the services of a pool share replicas and spares, by their work:
  scenario:
    <<: *toy
    services:
      first: {<<: *service, pool: tunes, requests_per_second: [8, 8]}
      second: {<<: *service, pool: Tunes, requests_per_second: [16, 0], tokens_per_second: 10, spare_replicas: 0}
      users: {<<: *service, pool: tunes, concurrent_users: [8, 0]}
      alone: {<<: *service, requests_per_second: 8}
      far: {<<: *service, pool: tunes, requests_per_second: [8, 0], regions: 2}
  checks:
    - table: profile
      row: {name: second}
      expect:
        {pool: 1, own_tokens_per_second: 10, tokens_per_second: 20, own_spare_replicas: 0, spare_replicas: 1,
         strays: 0, deferrable: false}
    - {table: profile, row: {name: alone}, expect: {pool: -4}}
    - {table: member, expect: {pool: 1, first: 1, estimated: 4000 / 980 = 4.08, gpu_capacity: 4000 / 980 = 4.08}}
    - {table: member, row: 3, expect: {first: 1, gpu_capacity: 8 / 2 = 4}}
    - {table: member, row: 4, expect: {first: 0, gpu_capacity: 0}}
    - table: share
      expect:
        test.profile.number: 1
        group: 1
        pool: 1
        period: 1
        work_gpus: 10 * 980 / 4000 = 2.45
        share: 2.45 / (2.45 + 4.9 + 10 / 4) = 0.2487
        apart: 0
    - {table: share, row: 2, expect: {group: 2, share: 1}}  # the others have no load then
    - {table: share, row: 4, expect: {group: -4, pool: -4, work_gpus: 0, share: 1}}
    - {table: share, row: 9, expect: {group: 9, share: 1, apart: 1}}  # in two regions
    - {table: alert, expect: {apart: 1}}
    - {table: check, expect: {pools: 0, failover: 0}}
    - table: estimate
      expect:
        group: 1
        sized_load: 9.85 * 4000 / 980 = 40.2
        as_together_on_1: ceil(40.2 / 3) + 1 = 15
        as_together_result: (ceil(9.85 / 2) + 1) * 2 + 2 / 16 = 12.125
    - table: need
      expect:
        group: 1
        share: 2.45 / 9.85 = 0.2487
        estimated_pool_gpus: 12
        pool_gpus: 12
        leader: 1
        gpus: 12 * 2.45 / 9.85 = 2.985
        spare_gpus: 2 * 2.45 / 9.85 = 0.4975
        replicas: 6 * 2.45 / 9.85 = 1.492
    - table: need
      row: {load.service: users}
      expect:
        leader: 1
        estimate: 1
        exchange: 4 / (4000 / 980) = 0.98
        capacity: 8
        gpus: 12 * 2.5 / 9.85 = 3.046
    - {table: need, row: {load.service: alone}, expect: {group: -7, leader: 7, pool_gpus: 0, exchange: 1, gpus: 5}}
    - {table: peak, expect: {as_its_pool: true, replicas: 5}}
    - {table: fleet, expect: {needed: 12 + 5 + 2 * 3 = 23}}

a pool runs on a layout that suits all its services, and a load test counts at what it measured:
  scenario:
    <<: *toy
    services:
      pinned: {<<: *service, pool: a, requests_per_second: 20, layout: 1 GPU}
      free: {<<: *service, pool: a, requests_per_second: 20}
      tested: {<<: *service, pool: b, requests_per_second: 8, measured: {requests_per_second: 2, gpus: 1}}
      untested: {<<: *service, pool: b, requests_per_second: 8}
  checks:
    # Its work is 25 / 3 GPUs, and the other's 6.125. As requests of the second kind, all of it is 59 a second.
    - {table: need, expect: {replica_gpus: 1, leader: 3}}
    - table: need
      row: {load.service: free}
      expect:
        pool_gpus: ceil((25 / 3 + 6.125) * 4000 / 980 / 3) + 1 = 21
    - table: need
      row: {load.service: untested}
      expect:
        pool_gpus: (ceil(7.45 / 2) + 1) * 2 = 10
        leader: 7
        test.profile.number: 4
        gpus: 10 * 2.45 / (5 + 2.45) = 3.289
    - table: need
      row: {load.service: tested}
      expect:
        untested: 0
        tested_pool_gpus: ceil(10 / 2 + 2.45) + 1 = 9
        pool_gpus: 0
        measured_gpus: 0  # its leader has no test

in a pool, short prompts wait behind long ones:
  scenario:
    extends: toys/serving.yaml
    plan: {start: 2027-Q1, quarters: 1}
    orders: []
    services:
      short: {model: dense, gpus: toy, pool: a, requests_per_second: 1, input_tokens: 100, output_tokens: 500}
      long: {model: dense, gpus: toy, pool: a, requests_per_second: 1, input_tokens: 1250, output_tokens: 500}
  checks:
    - table: phase_candidate
      expect:
        pool: 1
        own_wait_ms: log(20) / 2 * (100 * 0.1 + 100**2 / 1e5) = 15.13
        half_load_wait_ms: log(20) / 2 * 140.625 = 210.6

with failover, the other regions carry the peak:
  scenario:
    <<: *toy
    services:
      safe: {<<: *service, requests_per_second: 100, regions: 3, failover: yes}
      halved: {<<: *service, requests_per_second: 200, regions: 2}
      single: {<<: *service, requests_per_second: 100}
  checks:
    - {table: profile, expect: {carrying_regions: 2, stranded: 0}}
    - {table: load, expect: {carried_load: 100, failover_load: 100 / 2 = 50, sized_load: 50 * 1.25 = 62.5}}
    - table: need
      expect:
        failover_gpus: (ceil(50 / 8.163) - ceil(100 / 3 / 8.163)) * 3 * 2 = 12
        headroom_gpus: (ceil(62.5 / 8.163) - 7) * 3 * 2 = 6
        working_gpus: (8 + 1) * 3 * 2 = 54
        reading_gpus: 0
        surviving_share: 1
    - table: need
      row: {load.service: halved}
      expect:
        failover_gpus: 0
        surviving_share: (ceil(125 / 8.163) + 1) * 8000 / 980 / 200 = 0.6939
    - {table: need, row: {load.service: single}, expect: {surviving_share: 0}}

work that can wait needs its average, and takes idle hours first:
  scenario:
    <<: *toy
    services:
      chat: {<<: *service, requests_per_second: [100, 0]}
      first: {<<: *service, requests_per_second: 80, deferrable: yes}
      second: {<<: *service, requests_per_second: 80, deferrable: yes}
      training: {gpus: toy, fixed_gpus: 3, deferrable: yes}
  checks:
    - table: need
      expect:
        fleet_row: 1
        quiet_load: 125 / 2 = 62.5
        idle_gpus: (ceil(125 / 8.163) - ceil(62.5 / 8.163)) * 2 = 16
        borrows_from: -1
        gpus: 34
    - {table: load, row: {service: first}, expect: {carried_load: 80 / 2 = 40, sized_load: 40}}
    - table: need
      row: {load.service: first}
      expect:
        borrows_from: 1
        working_gpus: ceil(40 / 8.163) * 2 = 10  # with no headroom or spares
        idle_gpus: 0
        deferred_gpus: 40 * 980 / 4000 = 9.8
        step_gpus: 2
        borrowed_gpus: 9.8
        saved_gpus: 10
        gpus: 0
        gpus_high: ceil(40 / (6000 / 984)) * 2 - 10 = 4
        replicas: 5
        average_gpus: 9.8
    - table: need
      row: {load.service: second}
      expect:
        borrowed_gpus: 16 - 9.8 = 6.2
        gpus: ceil((9.8 - 6.2) / 2) * 2 = 4
    - {table: need, row: {load.service: training}, expect: {deferred_gpus: 3, step_gpus: 1, borrowed_gpus: 0, gpus: 3}}
    - {table: need, row: 4, expect: {borrowed_gpus: 0, gpus: 10}}  # nothing is idle in the second quarter
    - {table: fleet, expect: {needed: 34 + 4 + 3 = 41}}

# A GPU costs 2,160 a quarter. The first service needs 42 GPUs, from 36 to 48. On its own GPU the small model carries
# what the other does as TP 2, so the second needs 16 + 1, from 13 + 1 to 21 + 1. They share a GPU, and no model.
errors in speed add up only as far as services share a model or a GPU:
  scenario:
    <<: *toy
    plan: {start: 2027-Q1, quarters: 1}
    assumptions: {headroom: 25%, hours_per_month: 720}
    prices: {toy: {on_demand: 1}}
    odds: {low: 0%, high: 0%}
    services:
      chat: {<<: *service, requests_per_second: 100, regions: 3}
      other: {<<: *service, model: small, requests_per_second: 100, compare_with: gpt-5.4-mini}
  checks:
    - table: need
      row: 2
      expect: {own_test: 2, gpu_worth_usd: 2160, slow_usd: 5 * 2160 = 10800, fast_usd: 3 * 2160 = 6480}
    - table: exposure
      expect:
        slow_usd: 6 * 2160 = 12960
        fast_usd: 6 * 2160 = 12960
        width_usd: 12 * 2160 = 25920
        model: 94  # after the catalog's
        gpu: 1
        shared_usd: (12 + 20) / 2 * 2160 = 34560
        variance: 12 * 16 * 2160**2 = 895,795,200
        testable: floor((2 * 192 - 144) * 2160**2 / 1e6 + 0.5) = 1120
    - table: spread
      expect:
        slow_usd: 11 * 2160 = 23760
        fast_usd: 9 * 2160 = 19440
        together: sqrt(12 * 16 + 8 * 14) / 20 = 0.87178
        best_test: 1
        test_words: {text: A load test of chat on toy}
    - table: draw
      row: 48  # the base case, at the 90th percentile
      close: 1e-5
      expect:
        error_usd: (11 * 0.87178 + (1 - 0.87178) * 0.39894 / 1.28155 * (11 - 9)) * 2160 = 20,886
        reach: 20885.9 / 23760 = 0.879
        cash: 59 * 2160 + 20886 = 148,326
    - {table: spread, expect: {above_usd: 20886}}
    - table: case_search
      row: {case.name: high}
      expect:
        group: (-1 - 1) * 3 + 3 = -3
        sized_load: 100 / 3 * 1.25 * 1.3 = 54.17
        fewest_gpus: (ceil(54.17 / 8.163) + 1) * 2 = 16
    - {table: case_need, row: {case.name: high}, expect: {estimate: 3, gpus: 16 * 3 = 48}}
    - {table: future_fleet, row: {future.case.name: high, future.speed: 1}, expect: {needed: 48 + 21 + 11 * 1.3 = 83.3}}
    - {table: hosting, row: 2, expect: {asked: 1, sentence: {text: "other costs less on its own GPUs ($36,720)"}}}
    - {table: total, expect: {compared: 2}}
