# From users to GPUs and cost, in a grid and on the Calculator. capacity.yaml works out what a replica carries: at 50
# tokens a second, the dense toy takes 35 users on one GPU (26 if slow) and 61 as TP 2 (48 if slow).
# A search gives GPUs, plus the layout's number in sixteenths.

GPUs, speed and cost for 126 users:
  scenario: {extends: toys/serving.yaml, grid: {users: 126, headroom: 10%, spare_replicas: 1, ttft_seconds: 10}}
  checks:
    - table: grid
      expect:
        context: 1750
        users: 126
        asked_output_tokens: 500
        asked_prefix_hit_rate: 0.2
        asked_tokens_per_second: 50
        asked_ttft_seconds: 10
        asked_headroom: 0.1
        spare_replicas: 1
        sized_load: 126 * 1.1 = 138.6
        as_together_result: min(ceil(138.6 / 35) + 1 + 1 / 16, (ceil(138.6 / 61) + 1) * 2 + 2 / 16) = 5.0625
        slow_as_together_result: min(ceil(138.6 / 26) + 1 + 1 / 16, (ceil(138.6 / 48) + 1) * 2 + 2 / 16) = 7.0625
        splits: false
        together_gpus: 5
        prefill_gpus: 0
        decode_gpus: 5
        confidence: 2  # measured
        slow: 1.25
        fast: 0.7
        saturating_users: 0
        prefill_busy: 0
        feasible: true
        fewest_gpus: 5
        slow_gpus: 7
        fast_gpus: ceil(138.6 / (35 / 0.7)) + 1 = 4
        before: 0
        candidate: 1
        layout: 1
        layout_name: {text: 1 GPU}
        replicas: 5
        limit_number: 3
        limit: {text: speed target}
        others: ceil(126 / 5) - 1 = 25  # the spare serves too
        tpot_ms: 5.67 + 0.41 * 25 = 15.92
        ttft_ms: 140 + 60 * sqrt(25) = 440
        speed_margin_ms: 20 - 15.92 = 4.08
        user_tokens_per_s: 1000 / 15.92 = 62.8
        requests_per_s: 126 / (0.440 + 500 * 0.01592) = 15  # a request takes 8.4 s
        output_tokens_per_s: 126 * 500 / 8.4 = 7,500
        output_tokens_per_s_low: 126 * 500 / 8.4 / 1.25 = 6,000
        output_tokens_per_s_high: 126 * 500 / 8.4 / 0.7 = 10,714
        weights_gib: 2050e6 * 2 / 2**30 = 3.818
        kv_gib: 126 * 1750 * 50000 / 2**30 = 10.27
        gpu_month_usd: 2 * 700 = 1,400
        cost_per_month: 5 * 1400 = 7,000
        cost_per_month_low: 4 * 1400 = 5,600
        cost_per_month_high: 7 * 1400 = 9,800
        cost_per_user: 7000 / 126 = 55.56
        cost_per_m_output_tokens: 5 * 2 / (126 * 500 / 8.4 * 3600 / 1e6) = 0.370  # an hour's rent over its tokens
        cost_per_m_tokens: 5 * 2 / (126 * 1750 / 8.4 * 3600 / 1e6) = 0.106
        quality_risk: false
    - table: calculation
      expect:
        fewest_gpus: 5
        most_users: 35
        gpu_weights_gib: 4_102_097_152 / 2**30 = 3.820
        gpu_overhead_gib: 1.0
        gpu_cache_gib: 26 * 1792 * 50000 / 2**30 = 2.170
        gpu_free_gib: 20.45 - 1.0 - (4_102_097_152 + 26 * 1792 * 50000) / 2**30 = 13.460

the cautious estimate sizes for the slow end:
  scenario: {extends: toys/serving.yaml, grid: {users: 126}, assumptions: {estimate: cautious}}
  checks:
    - table: candidate
      expect:
        batch: 26
        lone_ms: 5.67 * 1.25 = 7.0875
    - table: verdict
      expect:
        best_first_ms: (10 + sqrt(70**2 + 63.25**2)) * 1.25 = 130.4
    - {table: request, expect: {cautious: true}}
    - table: grid
      expect:
        fewest_gpus: ceil(126 / 26) = 5
        slow_gpus: 5
        fast_gpus: ceil(126 / (26 * 1.25 / 0.7)) = 3
        limit_number: 3
        estimated_tpot_ms: 15.92
        tpot_ms: 15.92 * 1.25 = 19.9
        ttft_ms: 440 * 1.25 = 550
        output_tokens_per_s: 126 * 500 / (8.4 * 1.25) = 6,000
        output_tokens_per_s_low: 126 * 500 / (8.4 * 1.25) = 6,000
        output_tokens_per_s_high: 126 * 500 / (8.4 * 0.7) = 10,714
    - table: calculation
      expect:  # with 25 others; they add up to 19.9
        fixed_ms: (0.5 + 25 * 0.04) * 1.25 = 1.875
        weights_ms: 5 * 1.25 = 6.25
        arithmetic_ms: 25 * 0.15 * 0.4 * 1.25 = 1.875  # the rest hides behind the weights
        cache_ms: 26 * 0.17 * 1.25 = 5.525
        stall_ms: 25 * 0.14 * 1.25 = 4.375

each limit, and the choice of layout:
  scenario:
    extends: toys/serving.yaml
    grid: {context: [1750, 600], users: [20, 54, 300], tokens_per_second: [50, 1, 200], ttft_seconds: [10, 0.45]}
  checks:
    - table: grid
      row: {users: 20, asked_tokens_per_second: 50}
      expect: {fewest_gpus: 1, limit: {text: one GPU is enough}}
    - table: grid
      row: {context: 1750, users: 300, asked_tokens_per_second: 1}
      expect:
        fewest_gpus: ceil(300 / 157) = 2
        fast_gpus: 2  # more speed adds no memory
        limit_number: 1
    - table: grid
      row: {context: 600, users: 300, asked_tokens_per_second: 1}  # 442 would fit
      expect:
        fewest_gpus: ceil(300 / 256) = 2
        limit_number: 2
    - table: grid
      row: {users: 54, asked_tokens_per_second: 50, asked_ttft_seconds: 0.45}
      expect:
        as_together_result: min(54 / 27 + 1 / 16, ceil(54 / 61) * 2 + 2 / 16) = 2.0625
        tp: 1  # the smaller replica, on a tie
        limit_number: 4
    # One GPU misses 5 ms. TP 2 takes 4.80 with 6 others and 5.05 with 7; against 4 ms, 3.79 with 2 and 4.04 with 3.
    - table: grid
      row: {users: 20, asked_tokens_per_second: 200}
      expect:
        tp: 2
        pp: 1
        replicas: ceil(20 / 7) = 3
        fewest_gpus: 3 * 2 = 6
        slow_gpus: ceil(20 / 3) * 2 = 14
        fast_gpus: ceil(20 / (7 / 0.7)) * 2 = 4

a draft reaches the request, and has a range of its own:
  scenario:
    extends: toys/serving.yaml
    grid: {draft_tokens: 3, accepted_tokens: [2.5, null]}
    gpus: {toy: {evidence: similar}}
  checks:
    - {table: request, expect: {draft_tokens: 3, accepted_tokens: 2.5, cautious: false}}
    - {table: grid, expect: {asked_draft_tokens: 3, asked_accepted_tokens: 2.5, slow: 1.7, fast: 0.55}}
    - {table: grid, row: 2, expect: {asked_accepted_tokens: null}}

the price follows the term:
  scenario: {extends: toys/serving.yaml, grid: {term: [on_demand, reserved_1y, reserved_3y, owned]}}
  checks:
    - {table: setup, row: {request.term: on_demand}, expect: {price_usd: 2}}
    - {table: setup, row: {request.term: reserved_1y}, expect: {price_usd: 1.5}}
    - {table: setup, row: {request.term: reserved_3y}, expect: {price_usd: 1.2}}
    - table: grid
      row: {asked_term: owned}  # it has no purchase price
      expect: {fewest_gpus: 1, gpu_month_usd: null, cost_per_month: null, cost_per_m_tokens: null}

an encoder only reads, and waits for every prompt ahead:
  scenario: {extends: toys/serving.yaml, grid: {models: encoder, context: 1000, users: 24, ttft_seconds: 1}}
  checks:
    - table: deployment
      expect:
        writes: false
        output_tokens: 0
        prefix_hit_rate: 0
        behind_tokens: 1000
        prompt_attention_ms: 1000 * 1000 * 400e3 / (1e11 * 0.2) = 20
        peak_token_ms: 1000 * 0.039 + 4e11 / 1e11 = 43
    - table: candidate
      row: {replica.layout.name: 1 GPU}
      expect:
        room: 256  # it has no cache
        queue_ms: 1000 * 0.1 + 20 = 120
        first_ms: 10 + sqrt(50**2 + (120 + 3900e6 / 0.8e9)**2) = 144.5
        batch: floor((1000 - 144.5) / 120) + 1 = 8
    - table: grid
      expect:
        fewest_gpus: 24 / 8 = 3  # TP 2 takes 15 users, so it needs 4
        tpot_ms: null
        ttft_ms: 10 + sqrt(50**2 + 124.875**2) + 7 * 120 = 984.5
        requests_per_s: 24 * 1000 / (10 + sqrt(50**2 + 124.875**2) + 7 * 120) = 24.38
        cost_per_m_output_tokens: null

# As TP 8, a GPU reads 525e6 bytes of dense weights in 0.65625 ms, 960e6 of experts in 2.4 ms, and 18.75e6 of a cache in
# 0.04 ms. A token's arithmetic and traffic take 0.0296125 ms, and so a prompt 29.6125 + 15 / 8 = 31.4875 ms.
# With two stages, 0.6 of the others' work is waited for.
the Calculator shows where time and memory go in a pipeline:
  scenario: {extends: toys/serving.yaml, grid: {models: experts, users: 33, layout: TP 8 × PP 2}}
  checks:
    - table: calculation
      expect:
        layout_name: {text: TP 8 × PP 2}
        pp: 2
        confidence: 4  # extrapolated, on two servers
        pool_requests: 33 / 2 = 16.5
        fixed_ms: 1.3 + 32 * 0.04 = 2.58
        weights_ms: 0.65625 + 2.4 - 2.1 / (1 + 32 * 0.0625) = 2.35625
        arithmetic_ms: 32 * 0.0296125 * 1.5 * 0.6 - 0.65625 * 0.6 = 0.45909  # less all that the weights can hide
        cache_ms: 0.04 + 32 * 0.04 * 0.6 = 0.808
        stall_ms: 32 * (31.4875 + (130 + 2.4) * 0.5) * 0.001 * 0.6 = 1.8756
        tpot_ms: 2.58 + 2.35625 + 0.45909 + 0.808 + 1.8756 = 8.07894
        mfu: 33 * 0.1578 / 16 / (8.07894 + 31.4875 / 500) = 0.03997  # a token's time, with its share of its own prompt
        bandwidth_utilisation: (1485e6 - 840e6 / 3 + 33 * 18.75e6 / 2) / 1e9 / 8.07894 = 0.1874

and with experts spread:
  scenario:
    extends: toys/serving.yaml
    grid: {models: experts, gpus: toy-small, users: 25, tokens_per_second: 20}
    models: {experts: {figures: {split_heads: 1, pipelines: "no"}}}
  checks:
    - table: calculation
      expect:
        layout_name: {text: EP 8}
        most_users: floor(((9 - 3.5) * 2**30 - 5_062_097_152) / (1792 * 50000)) * 8 = 72
        pool_requests: ceil(25 / 8) = 4
        fixed_ms: 1.46 + 24 * 0.04 / 8 = 1.58
        weights_ms: 5 + (2.4 - 2.1 / (1 + 24 / 8)) * 1.25 = 7.34375  # all wait for the busiest GPU
        cache_ms: 0.17 + 24 * 0.17 / 8 = 0.68

and with windows and a fixed state:
  scenario: {extends: toys/serving.yaml, grid: {models: windowed, users: 3}}
  checks:
    - table: calculation
      expect:
        gpu_cache_gib: 3 * (50000 * 1792 + 80000 * 1088 + 20e6) / 2**30 = 0.549
