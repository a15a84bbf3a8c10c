# Services that are split, on toys/wide.yaml. searches.yaml has the requests that a replica takes at once. By Little's
# law, it carries those over the time of a request: 20 tokens and, if served together, the first.
#
#           together                          split                      split, slow
#   1 GPU   4000 / (140 + 20 * 82) = 2.247    11000 / (20 * 80) = 6.875  4000 / (20 * 52 * 1.6) = 2.404
#   TP 2    8000 / (70 + 20 * 83) = 4.624     16000 / (20 * 80) = 10     9000 / (20 * 52 * 1.6) = 5.409
#   EP 8    25000 / (140 + 20 * 82) = 14.04   87000 / (20 * 83) = 52.41  25000 / (20 * 52 * 1.6) = 15.02

.toy: &toy
  extends: toys/wide.yaml
  orders: []
  plan: {start: 2027-Q1, quarters: 1}
  assumptions: {headroom: 25%, spare_replicas: 2, on_demand_hours: 10%, hours_per_month: 720}
.service: &service {model: wide, gpus: toy, workload: toy, tokens_per_second: 12}
.busy: &busy {<<: *service, requests_per_second: 230, regions: 2}  # 143.75 in each region, with headroom

each pool has whole replicas and spares in each region:
  scenario:
    <<: *toy
    apis: {shop: {input: 2, output: 50}}
    services:
      chat: {<<: *busy, serving: split, layout: EP 8}
      free: *busy
      users: {<<: *service, concurrent_users: 300, serving: split, layout: EP 8}
      spread: {<<: *service, concurrent_users: 300, regions: 3, serving: split, layout: EP 8}
      quiet: {<<: *service, requests_per_second: 1, serving: split, layout: EP 8}
      bought: {<<: *busy, api: shop}
  checks:
    - table: candidate
      row: {deployment.request.by_rate: true, deployment.request.layout: EP 8, replica.layout.name: EP 8}
      expect:
        load: 87000 / (20 * 83) = 52.41
        slow_load: 25000 / (20 * 52 * 1.6) = 15.02
        fed: 0
        slow_fed: 0
    - table: prefill
      row: {deployment.request.by_rate: true}
      expect:
        per_load: 1 / 16 = 0.0625
        slow_per_load: 0.05 * 1.6 / (282.5 / 407.5) = 0.1154
    - table: estimate
      row: {load.service: chat}
      expect:
        decode_gpus: (ceil(143.75 / 52.41) + 2) * 8 = 40
        prefill_gpus: (ceil(143.75 / 16) + 2) * 2 = 22
        as_split_result: 40 + 22 + 5 / 16 = 62.3125
        slow_gpus: (ceil(143.75 / 15.02) + 2) * 8 + (ceil(143.75 / 8.666) + 2) * 2 = 134
        fast_prefill_gpus: (ceil(143.75 / (16 / 0.625)) + 2) * 2 = 16
        fast_gpus: (ceil(143.75 / (52.41 / 0.625)) + 2) * 8 + 16 = 48
    - table: need
      row: {load.service: chat}
      expect:
        splits: true
        split: 1
        per_load: 1 / 16 = 0.0625
        fed: 0
        replica_gpus: 8
        prefill_replica_gpus: 2
        gpus_per_load: 8 / (87000 / 1660) + 2 / 16 = 0.2776
        peak_gpus: ceil(230 / 52.41) * 8 + ceil(230 / 16) * 2 = 70
        region_gpus: (ceil(115 / 52.41) * 8 + ceil(115 / 16) * 2) * 2 - 70 = 10
        headroom_gpus: (ceil(143.75 / 52.41) * 8 + ceil(143.75 / 16) * 2) * 2 - 70 - 10 = 4
        spare_gpus: 2 * 2 * (8 + 2) = 40
        gpus: 62 * 2 = 124
        prefill_gpus: 22 * 2 = 44
        decode_gpus: 40 * 2 = 80
        replicas: 80 / 8 = 10
        together_gpus: (ceil(143.75 / 14.04) + 2) * 8 * 2 = 208
        gpus_low: 48 * 2 = 96
        gpus_high: 134 * 2 = 268
        utilisation: 230 / 2 * (8 * 1660 / 87000 + 2 / 16) / 124 = 0.2575
        hours_share: (143.75 / 2 * (8 * 1660 / 87000 + 2 / 16) * 2 + 40) / 124 = 0.6444
    - table: need  # left to itself, it is split too
      row: {load.service: free}
      expect:
        gpus: (ceil(143.75 / 6.875) + 2 + 22) * 2 = 90
        together_gpus: (ceil(143.75 / 2.2472) + 2) * 2 = 132
    - table: need
      row: {load.service: users}
      expect:
        per_load: 0
        fed: 87000 / (80 + 20 * 83) / 16 = 3.125
        gpus_per_load: (8 + 3.125 * 2) / 87 = 0.1638
        peak_gpus: ceil(300 / 87) * 8 + ceil(4 * 3.125) * 2 = 58
        prefill_gpus: (ceil(ceil(375 / 87) * 3.125) + 2) * 2 = 36
        gpus: (ceil(375 / 87) + 2) * 8 + 36 = 92
        gpus_low: (ceil(375 / (87 / 0.625)) + 2) * 8 + 36 = 76
    - table: need
      row: {load.service: spread}
      expect:
        region_gpus: (ceil(100 / 87) * 8 + ceil(2 * 3.125) * 2) * 3 - 58 = 32
    - table: need  # however low the load, one replica of each pool stays
      row: {load.service: quiet}
      expect: {gpus: (1 + 2) * (8 + 2) = 30, hours_share: 1}
    - table: need
      row: {load.service: bought}
      expect: {own_gpus: 90, gpus: 0, split: 0, prefill_gpus: 0, together_gpus: 0}
    - {table: alert, expect: {split: 5, racks: 0}}

self-hosting breaks even on one replica of each pool, and their spares:
  scenario:
    <<: *toy
    apis: {shop: {input: 2, output: 50}}  # a request: (1000 * 2 + 20 * 50) / 1e6 = $0.003
    services:
      chat: {<<: *busy, serving: split, layout: EP 8, compare_with: shop}
  set: {assumptions.on_demand_hours: 100%}
  checks:
    - table: hosting
      row: {service: chat}
      expect:
        replica_usd: (8 + 2) * 3 * 24 = 720  # one of each pool
        # The hosted price, less a day's rent for the GPUs that the load takes, over that day's requests.
        margin_usd: 0.003 - 287.5 * (8 * 1660 / 87000 + 2 / 16) * 3 * 24 / (115 * 86400) = 0.002422
        break_even: (1 + 2) * 2 * 720 / 0.003 = 1,440,000

the cautious estimate needs the high end of the range:
  scenario:
    <<: *toy
    services:
      chat: {<<: *busy, serving: split, layout: EP 8}
  set: {assumptions.estimate: cautious}
  checks:
    - table: need
      expect:
        capacity: 25000 / (20 * 52 * 1.6) = 15.02
        gpus: 134 * 2 = 268
        gpus_high: 268
        gpus_low: >-
          ((ceil(143.75 / (15.02 * 1.6 / 0.625)) + 2) * 8
          + (ceil(143.75 / (8.666 * 1.6 / 0.625)) + 2) * 2) * 2 = 132

replicas that cannot span racks may need more of them:  # a rack of 20 holds two replicas of 8
  scenario:
    <<: *toy
    gpus: {toy: {gpus_per_rack: 20}}
    services:
      over: {<<: *busy, serving: together, layout: EP 8}
      just: {<<: *busy, serving: together, layout: EP 8, requests_per_second: 80}
      split: {<<: *busy, serving: split, layout: EP 8}
      barely-over: {<<: *busy, serving: together, layout: EP 8, requests_per_second: 150}
  checks:
    - table: need  # 13 replicas in each region take 7 racks, and their 104 GPUs fill 6
      row: {load.service: over}
      expect: {replicas: 13 * 2 = 26, overfills_racks: 1}
    - table: need  # 6 replicas take 3 racks, as their 48 GPUs do
      row: {load.service: just}
      expect: {replicas: (ceil(50 / 14.04) + 2) * 2 = 12, overfills_racks: 0}
    - table: need  # 5 decode replicas take 3 racks, and the 62 GPUs of both pools fill 4
      row: {load.service: split}
      expect: {overfills_racks: 0}
    - table: need  # 9 replicas take 5 racks, and their 72 GPUs fill 4
      row: {load.service: barely-over}
      expect: {replicas: (ceil(93.75 / 14.04) + 2) * 2 = 18, overfills_racks: 1}
    - {table: alert, expect: {racks: 2, split: 1}}

a split load test stands for both pools, and corrects each once:
  scenario:
    <<: *toy
    services:
      same: {<<: *service, requests_per_second: 100, measured: {requests_per_second: 30, gpus: 10, serving: split}}
      longer:
        {<<: *service, requests_per_second: 100, output_tokens: 30,
         measured: {requests_per_second: 30, gpus: 10, serving: split, output_tokens: 20}}
  checks:
    - table: load_test
      row: {profile.name: same}
      expect: {same_replica: true, changed: false, capacity: 30}
    - table: need
      row: {load.service: same}
      expect:
        splits: false
        split: 1
        gpus: (ceil(125 / 30) + 2) * 10 = 70
        replicas: 7
        prefill_gpus: null  # the test does not say
        decode_gpus: null
    - table: phase_candidate
      row: {phase.owner.name: longer, phase.as_tested: true, layout.name: EP 8}
      expect:
        capacity: 0
        split_capacity: 1 / (8 / (87000 / 1660) + 2 / 16) = 3.602
        gpu_capacity: 1 / (8 / (87000 / 1660) + 2 / 16) = 3.602
    - table: phase_candidate
      row: {phase.owner.name: longer, phase.as_tested: true, layout.name: TP 8 × PP 2}
      expect: {split_capacity: 0}
    - table: load_test
      row: {profile.name: longer}
      expect:
        best_then: 1 / (1 / 6.875 + 2 / 16) = 3.697
        correction: 30 / 10 * (1 / 6.875 + 2 / 16) = 0.8114
        ratio: null
        scaled: 1
    - table: need
      row: {load.service: longer}
      expect:
        splits: true
        capacity: 11000 / (30 * 80) * 3 * (1 / 6.875 + 2 / 16) = 3.719
        per_load: 1 / (16 * 3 * (1 / 6.875 + 2 / 16)) = 0.07703
        prefill_gpus: (ceil(125 / (16 * 0.8114)) + 2) * 2 = 24
        gpus: ceil(125 / 3.719) + 2 + 24 = 60

a load test says less of another kind of replica:
  scenario:
    <<: *toy
    services:
      auto: &tested {<<: *service, requests_per_second: 100, measured: {requests_per_second: 6, gpus: 2}}
      pinned: {<<: *tested, layout: TP 2}
      larger: {<<: *tested, layout: TP 4}
      now-split: {<<: *tested, serving: split, measured: {requests_per_second: 6, gpus: 2, serving: together}}
      drafting:
        {<<: *tested, draft_tokens: 3, accepted_tokens: 2.5,
         measured: {requests_per_second: 6, gpus: 2, draft_tokens: 0}}
  checks:
    - table: need  # it stays together, as it was tested
      row: {load.service: auto}
      expect: {split: 0, gpus: (ceil(125 / 6) + 2) * 2 = 46}
    - table: phase_candidate
      row: {phase.owner.name: auto, layout.name: TP 4}
      expect: {candidate: 11 + 3 = 14}  # the grid's deployment comes first
    - table: load_test
      row: {profile.name: pinned}
      expect: {pinned_alike: true, same_replica: true, changed: false, capacity: 6}
    - table: load_test
      row: {profile.name: larger}
      expect:
        pinned_alike: false
        same_replica: false
        capacity: null
        correction: 6 / (8000 / 1730) = 1.2975
    - table: need  # TP 4 takes 12 at once, at 81.5 ms a token
      row: {load.service: larger}
      expect:
        capacity: 12000 / (35 + 20 * 81.5) * 1.2975 = 9.351
        gpus: (ceil(125 / 9.351) + 2) * 4 = 64
    - table: load_test
      row: {profile.name: now-split}
      expect: {same_replica: false, capacity: null, correction: 1.2975}
    - table: need
      row: {load.service: now-split}
      expect:
        gpus: ceil(125 / 1.2975 / 6.875) + 2 + (ceil(125 / 1.2975 / 16) + 2) * 2 = 35
    - table: phase
      row: {owner.name: drafting, as_tested: false}
      expect: {draft_tokens: 3, accepted_tokens: 2.5}
    - table: phase
      row: {owner.name: drafting, as_tested: true}
      expect: {draft_tokens: 0}
    - table: load_test
      row: {profile.name: drafting}
      expect: {same_replica: true, same_formats: false, untried: true}
