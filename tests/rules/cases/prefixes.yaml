# Room for idle prefixes, on the dense toy of toys/serving.yaml and one GPU. percentiles.yaml has its times. A replica
# holds 157 caches, and a prompt that loses its hits takes 140.625 − 115 = 25.625 ms longer to read.

.toy: &toy
  extends: toys/serving.yaml
  plan: {start: 2027-Q1, quarters: 1}
  orders: []
  assumptions: {headroom: 0%, spare_replicas: 1}
.service: &service
  {model: dense, gpus: toy, layout: 1 GPU, input_tokens: 1250, output_tokens: 500, prefix_hit_rate: 20%,
   tokens_per_second: 50, ttft_seconds: 10, ttft_percentile: mean, requests_per_second: 30, turn_seconds: 100}

# At 50 tokens a second a replica takes 35 requests, each for 140 + 60 √34 + 500 × 19.67 = 10,324.86 ms. One comes
# every 295 ms, so a prefix stays for (157 − 35) × 295 ms = 36 s of the 100 that it must.
hits are lost until the slower replica leaves the rest room:
  scenario: {<<: *toy, services: {chat: *service}}
  checks:
    - {table: profile, expect: {kept_ms: 100 * 1000 = 100000}}
    - table: phase_candidate
      close: 1e-5
      expect:
        replica.layout.gpus: 1
        caches: 157
        others: 34
        tpot_ms: 5.67 + 0.41 * 34 + 0.09 * 34 - 3 = 19.67
        held_ms: 140 + 60 * sqrt(34) + 500 * 19.67 = 10,324.86
        short_ms: 100000 - (157 - 35) * 10324.86 / 35 = 64,010.5
        missed_ms: 25.625
        taken_ms: 25.625 / (1 - 5.67 / 20) = 35.7641  # only 14.33 ms in each 20 can be given to it
        may_miss: true
        # Losing a share x spaces requests by 35.7641 x more, and x is what is then short of 100 s.
        lost_share: 64010.5 / (100000 + 157 * 35.7641) = 0.606074
        spacing_ms: 0.606074 * 35.7641 = 21.6757
        left_share: (10324.86 / 35) / (10324.86 / 35 + 21.6757) = 0.931552
        steady: 1000 / (10324.86 / 35 + 21.6757) = 3.15784
        full_ms: (140 + 500 * 80.67) / 157 + 0.606074 * 25.625 = 273.333
    - table: peak
      close: 1e-5
      expect:
        replicas: ceil(30 / 3.15784) = 10
        running: 3 * 10.32486 = 30.975
        together_idle_ms: 157 / 3 * 1000 - 10324.86 = 42,008.5
        split_idle_ms: 0
        reader_share: 0
        cached_seconds: 42.0085
        prefix_hit_rate: 0.2 * 42.0085 / 100 = 0.084
        loses_hits: 1
    - {table: alert, expect: {lost_hits: 1}}

no hit is lost if the cache is offloaded, or turns follow soon enough:
  scenario:
    <<: *toy
    services:
      offloaded: {<<: *service, cache_offload: yes}
      quick: {<<: *service, turn_seconds: 30}
  checks:
    - {table: profile, expect: {kept_ms: 0}}
    - {table: phase_candidate, expect: {spacing_ms: 0, left_share: 1}}
    - {table: phase_candidate, row: {phase.owner.name: quick}, expect: {short_ms: 0, lost_share: 0, left_share: 1}}
    - {table: peak, row: 1, expect: {prefix_hit_rate: 0.2, loses_hits: 0}}
    - {table: peak, row: 2, expect: {prefix_hit_rate: 0.2, loses_hits: 0}}
    - {table: alert, expect: {lost_hits: 0}}

where a miss would start too late, the load is cut until prefixes stay:
  scenario: {<<: *toy, services: {chat: {<<: *service, ttft_seconds: 0.16}}}
  checks:
    - table: phase_candidate
      close: 1e-5
      expect:
        may_miss: false  # 165.625 ms
        lost_share: 0
        steady: 157 / (100 + 10.32486) = 1.42307  # a cache for each request that runs or waits for its turn

a full replica keeps nothing, and a miss costs only its own time:
  scenario: {<<: *toy, services: {chat: {<<: *service, tokens_per_second: 1}}}
  checks:
    - {table: phase_candidate, expect: {short_ms: 100000, taken_ms: 25.625}}

# From split.yaml: a prompt takes 115 ms on one GPU and is handed over after 225, with a queue of 222.5 ms at half
# load. With 10 s allowed, the replica may be at work 90% of the time.
split, prefixes stay on the prefill replicas:
  scenario: {<<: *toy, services: {chat: {<<: *service, serving: split}}}
  checks:
    - table: prompts
      expect:
        prompt_bytes: 1250 * 50000 = 62.5e6
        turnover: &turnover 2**30 / (62.5e6 * 100000) = 0.0001718  # so a prompt each ms would take 5,820.77 GiB
    - {table: request, row: {asker: 3}, expect: {turnover: *turnover}}
    - table: candidate
      row: {deployment.request.serving: split}
      close: 1e-5
      expect:
        replica.reading_room_gib: 17 - 4_102_097_152 / 2**30 = 13.17962
        prompt_cost: 0.115 / 0.9 * (1 + 25.625 / 115 * (1 - 13.17962 * 115 / 5820.77)) = 0.1488
    - table: reader
      close: 1e-4
      expect:
        prefill.gpus: 1
        candidate.prompt_ms: 115
        caches: 13.17962 * 2**30 / 62.5e6 = 226.424
        between_ms: 115 / 0.9 = 127.778
        short_ms: 100000 - (226.424 * 127.778 - 225) = 71293
        may_miss: true
        spacing_ms: 71293 / (226.424 + 100000 / (25.625 / 0.9)) = 19.069
        scale: 1 + 19.069 / 127.778 = 1.14924
    - table: estimate
      expect:
        reader: 1
        prefill_gpus: ceil(30 * 0.127778 * 1.14924) + 1 = 6
    - table: peak
      close: 1e-4
      expect:
        reader_share: 30 * 0.127778 / 5 = 0.76667
        prefill_busy: 30 / 5 * 0.115 * 1.14924 = 0.793
        split_idle_ms: 226.424 * 1000 / 6 - 225 = 37512
