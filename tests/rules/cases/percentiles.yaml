# Percentiles of the wait for the first word, on the dense toy of toys/serving.yaml and one GPU. From speed.yaml:
#
#   a mean prompt has 1,250 tokens, of which 1,000 are read, in 115 ms: 0.1 ms a token, and 15 ms of attention
#   a prompt of T tokens that is not cached takes 0.1 T + T² / 100,000 ms, so 140.625 ms at 1,250
#   its first token takes 140 ms alone, and with n others a token takes 5.67 + 0.41 n + max(0.09 n − 3, 0)
#   157 requests fit, and a token then takes 80.67 ms

.toy: &toy
  extends: toys/serving.yaml
  plan: {start: 2027-Q1, quarters: 1}
  orders: []
  assumptions: {headroom: 25%, spare_replicas: 1}
  workloads:
    toy: {input_tokens: 1000, output_tokens: 500, long_input_tokens: 3000, long_output_tokens: 500,
          prefix_hit_rate: 20%, peak_to_average: 2, ttft_seconds: 1, turn_seconds: 0}
.service: &service
  {model: dense, gpus: toy, layout: 1 GPU, workload: toy, input_tokens: 1250, tokens_per_second: 1}

# Prompts are 1,250 × (1 − s) tokens plus an exponential part of 1,250 s, so p95 is 1,250 × (1 + s (ln 20 − 1)).
# With s = 1 / (ln 20 − 1) = 0.50107, that is 2,500. Four in five miss the cache, so one miss in 16 may be late.
a percentile counts the long prompt, the misses and the queue:
  scenario:
    <<: *toy
    services:
      chat: {<<: *service, long_input_tokens: 2500, requests_per_second: 16, burst: 2}
  checks:
    - table: profile
      expect:
        p95_input_tokens: 2500
        spread: (2500 / 1250 - 1) / (log(20) - 1) = 0.50107
        first_requests_per_s: 16 * 1.25 = 20
    - table: phase
      expect:
        tail: log(20) = 2.9957
        missed_tail: log(16) = 2.7726
        slowest_tokens: 1250 * (1 + (log(16) - 1) / (log(20) - 1)) = 2,360.24
        unevenness: log(20) * (1 + 1 / (log(20) - 1)**2) / 2 = 1.87394
        burst: 2
    - table: prompts
      close: 1e-5
      expect:
        deployment.crowded_limit_ms: 1e9
        tuned.token_ms: 0.1
        model.layers: 10
        slowest_behind_tokens: 2360.24 / 2 = 1,180.12
        slowest_flops: 1180.12 * 400e3 = 4.7205e8
        missed_flops: 625 * 400e3 = 2.5e8
        longer: (236.024 + 2360.24**2 / 1e5) / 115 - 1 = 1.53679
        colder: 140.625 / 115 - 1 = 0.22283
        uneven_prompts: 1.87394 * 140.625 / 115 = 2.2915
    - table: request
      row: {asker: 3}
      close: 1e-5
      expect: {longer: 1.53679, colder: 0.222826, uneven_prompts: 2.2915}
    - table: deployment
      row: {request.asker: 3}
      close: 1e-5
      expect: {queued: 2.2915, crowded_limit_ms: 1e9}  # more than the measured 1.5
    - table: phase_candidate
      close: 1e-5
      expect:
        random: true
        deployment.input_tokens: 1250
        most_others: 156
        full_tpot_ms: 5.67 + 0.41 * 156 + 0.09 * 156 - 3 = 80.67
        full_ms: (140 + 500 * 80.67) / 157 = 257.80
        saturation: 157000 / 40475 / 2 = 1.93947  # in bursts of twice the rate
        slow_saturation: 1.93947 / 1.25 = 1.55158
        alone_ms: 140 + 115 * 1.53679 = 316.731
        half_load_wait_ms: 1.87394 * 140.625 = 263.523
        slack_ms: 1000 - 316.731 = 683.269
        slow_slack_ms: 800 - 316.731 = 483.269
        margin: 263.523 / 683.269 = 0.38568
        slow_margin: 263.523 / 483.269 = 0.54529
        steady: 157000 / (140 + 60 * sqrt(156) + 500 * 80.67) = 3.8084
        slow_steady: 3.8084 / 1.25 = 3.0467
        first_load: 20
        capacity: &carried 1.93947 / (1 + 0.38568 / sqrt(20 / 1.93947 + 1)) = 1.73995
        gpu_capacity: *carried
    - table: estimate
      close: 1e-5
      expect:
        phase_before: 0
        chosen: 1
        together_load: *carried
        capacity: *carried
        as_together_on_1: ceil(20 / 1.73995) + 1 = 13
        slow_as_together_on_1: ceil(20 * (1 + 0.54529 / sqrt(20 / 1.55158 + 1)) / 1.55158) + 1 = 16
        slow_as_together_result: 16 + 1 / 16 = 16.0625
        limit: {text: first word}
    - table: peak
      close: 1e-4
      expect:
        estimate: 1
        chosen: 1
        queued_share: log(0.68747 / 0.05) / log(20) = 0.8749
        load: 16
        replicas: 12
        prefill_busy: 0
        busy: 16 / 12 / 1.93947 = 0.68747
        random_queue_ms: &queue >-
          263.523 * 0.68747 / (1 - 0.68747) / sqrt(16 / 1.93947 + 1) * log(0.68747 / 0.05) / log(20) = 166.76
        queue_ms: *queue
        together_ms: 316.731 + 166.755 = 483.49
        ttft_seconds: 0.483486

the long prompt is stated, or spread as the workload's within the longest request:
  scenario:
    <<: *toy
    services:
      preset: {model: dense, gpus: toy, workload: toy, requests_per_second: 1}
      alike: {<<: *service, requests_per_second: 1}
      roomy: {<<: *service, requests_per_second: 1, longest_tokens: 8000}
      tight: {<<: *service, requests_per_second: 1, longest_tokens: 2500, ttft_percentile: p99}
      cached: {<<: *service, requests_per_second: 1, prefix_hit_rate: 96%}
      mean: {<<: *service, requests_per_second: 1, longest_tokens: 8000, ttft_percentile: mean, burst: 2}
  checks:
    - {table: profile, row: {name: preset}, expect: {p95_input_tokens: 3000}}
    - {table: profile, row: {name: alike}, expect: {p95_input_tokens: 1250, spread: 0}}
    - {table: profile, row: {name: roomy}, expect: {p95_input_tokens: 1250 * 3000 / 1000 = 3750}}
    - {table: profile, row: {name: tight}, expect: {most_input_tokens: 2500 - 500 = 2000, p95_input_tokens: 2000}}
    - {table: phase, row: {owner.name: tight}, expect: {tail: log(100) = 4.605, slowest_tokens: 2000}}
    - {table: phase, row: {owner.name: alike}, expect: {slowest_tokens: 1250, model_row.max_context: 8192}}
    - {table: phase, row: {owner.name: cached}, expect: {slowest_tokens: 0}}  # one miss in 25 may be late
    - {table: phase, row: {owner.name: mean}, expect: {tail: 0, slowest_tokens: 0, burst: 1}}
    - table: phase_candidate
      row: {phase.owner.name: mean}
      expect:
        margin: (1 + (2 / (log(20) - 1))**2) / 2 * 140.625 / (1000 - 140) = 0.1639

# A miss takes 140 + 25.625 ms alone.
a limit that the slowest prompt misses is not met, and one that it just meets leaves no time to queue:
  scenario:
    <<: *toy
    services:
      late: {<<: *service, requests_per_second: 1, ttft_seconds: 0.16}
      just: {<<: *service, requests_per_second: 1, ttft_seconds: 0.166}
  checks:
    - table: need
      expect: {reason: {text: "First word: needed within 0.16 s; the fastest layout takes 0.17 for a long, uncached"}}
    - {table: phase_candidate, row: {phase.owner.name: just}, expect: {margin: 20 - 1 = 19}}  # busy 5% of the time

users at once leave the slowest prompt time to wait behind the others:
  scenario:
    <<: *toy
    services:
      chat: {<<: *service, concurrent_users: 40, ttft_seconds: 0.45}
  checks:
    - table: phase_candidate
      expect:
        random: false
        steady: 1 + floor(((450 - 165.625) / 60)**2) = 23
        slow_steady: 1 + floor(((360 - 165.625) / 60)**2) = 11
    - table: peak
      expect:
        replicas: ceil(50 / 23) = 3
        running: 40 / 3 = 13.33
        ttft_seconds: (165.625 + 60 * sqrt(40 / 3 - 1)) / 1000 = 0.3763

# split_needs.yaml has this service: 9 prefill replicas, each of which reads 16 prompts a second in 50 ms each.
split, the wait is the prefill pool's:
  scenario:
    extends: toys/wide.yaml
    orders: []
    plan: {start: 2027-Q1, quarters: 1}
    assumptions: {headroom: 25%, spare_replicas: 2}
    services:
      chat: {model: wide, gpus: toy, workload: toy, tokens_per_second: 12, requests_per_second: 230, regions: 2,
             serving: split, layout: EP 8}
  checks:
    - table: estimate
      close: 1e-5
      expect:
        as_split_on_5: ceil(143.75 / 52.41) * 8 + 16 = 40
        slow_as_split_on_5: ceil(143.75 / 15.02) * 8 + 16 = 96
        slow_as_split_result: 134 + 5 / 16 = 134.3125
    - table: peak
      close: 1e-5
      expect:
        prefill_busy: 115 / 9 * 0.05 = 0.6389
        split_ms: 80 + 125 * 115 / (180 - 115) = 301.2
        ttft_seconds: (80 + 125 * 115 / 65) / 1000 = 0.3012
