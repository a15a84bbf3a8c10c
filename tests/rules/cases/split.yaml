# Split serving in a grid. The dense toy of toys/serving.yaml is split only if that is asked for, and is then
# extrapolated: 2.5 times as slow at one end of the range, and 0.4 at the other. In ms, with n other answers:
#
#           a token takes                                 reading a prompt   its first token, alone
#   1 GPU   5.67 + 0.27 n + max(0.09 n − 3, 0)            115                140
#   TP 2    3.285 + 0.15695 n + max(0.047925 n − 1.5, 0)  60.75              104.3
#
# A prompt's cache is 1,250 * 50,000 bytes, and a GPU sends 2.5e6 in a ms: 25 ms.

each pool is sized for 126 users:
  scenario: &users
    extends: toys/serving.yaml
    grid: {serving: split, users: 126, spare_replicas: 2, ttft_seconds: 1}
  checks:
    - table: candidate
      row: {replica.layout.name: 1 GPU}
      expect:
        prompt_ms: max(115, 1000 / 2048 * 50, 25) = 115  # the work, starting its steps, sending its cache
        handed_ms: 140 + 60 + 25 = 225
        # 775 ms are left for a queue, of 115 * 1.5 + 50 = 222.5 ms at half load.
        prompt_cost: 0.115 / (775 / (775 + 222.5)) = 0.148
        slow_split_spare_ms: 20 / 2.5 - 5.67 = 2.33
        answers: 48 + 1 = 49  # 19.95 ms with 48 others, and 20.31 with 49
        slow_answers: 8 + 1 = 9  # against 8 ms: 7.83 with 8, and 8.10 with 9
        load: 49
        slow_load: 9
        # The prompts that a full decode replica asks for, over those that a prefill replica reads.
        fed: 49 / (225 + 500 * 19.95) / (775 / 997.5 / 115) = 0.7111
        slow_fed: 9 / ((225 + 500 * 7.83) * 2.5) / (175 / 397.5 / (115 * 2.5)) = 0.5679
    - table: candidate
      row: {replica.layout.name: TP 2}
      expect:
        prompt_ms: 60.75
        handed_ms: 10 + sqrt(70**2 + 63.25**2) + 60 + 25 / 2 = 176.8
        prompt_cost: 2**1.14 * 0.06075 * (1 + (60.75 * 1.5 + 50) / (1000 - 82.5 - sqrt(70**2 + 63.25**2))) = 0.1568
        answers: 88 + 1 = 89  # 19.81 ms with 88 others, and 20.02 with 89
        slow_answers: 30 + 1 = 31  # 7.99 with 30, and 8.15 with 31
    - table: candidate
      row: {replica.layout.name: TP 4}  # it does not suit the model
      expect: {handed_ms: 1e12, prompt_cost: 1e12, answers: 0, load: 1e-90, fed: 0, slow_fed: 0}
    - table: prefill
      expect:
        before: 0
        candidate: 1
        gpus: 1
        slowness: 1
        handed_ms: 225
        half_load_wait_ms: 115 * 1.5 + 50 = 222.5
        most_busy: (1000 - 225) / (1000 - 225 + 222.5) = 0.7769
        slow_most_busy: (1000 / 2.5 - 225) / (1000 / 2.5 - 225 + 222.5) = 0.4403
        prompts_per_s: 775 / 997.5 / 0.115 = 6.756
        slow_prompts_per_s: 175 / 397.5 / (0.115 * 2.5) = 1.531
        per_load: 0
        slow_per_load: 0
        quickest: 2
        best_first_ms: 82.5 + sqrt(70**2 + 63.25**2) + (60.75 * 1.5 + 50) * 0.1 / 0.9 = 192.5
    - table: grid
      expect:
        splits: true
        confidence: 4
        slow: 2.5
        fast: 0.4
        decode_gpus: ceil(126 / 49) + 2 = 5
        prefill_gpus: ceil(3 * 0.711) + 2 = 5
        fewest_gpus: 5 + 5 = 10
        together_gpus: ceil(126 / 35) + 2 = 6
        replicas: 5
        limit_number: 3
        slow_gpus: (ceil(126 / 31) + 2) * 2 + ceil(5 * 31 / (225 + 500 * 7.9935) / (175 / 397.5 / 115)) + 2 = 26
        fast_prefill_gpus: 5
        fast_gpus: ceil(126 / (49 / 0.4)) + 2 + 5 = 9
        others: 126 / 3 - 1 = 41  # the spares stand by
        tpot_ms: 5.67 + 0.27 * 41 + (0.09 * 41 - 3) = 17.43
        saturating_users: 5 * (225 + 500 * 17.43) / 115 = 388.7
        # By Little's law, 126 = b * 5 / 115 * (8940 + 222.5 * b / (1 - b)). Times 23 (1 - b), that is
        # 8717.5 b² - 11838 b + 2898 = 0.
        prefill_busy: (11838 - sqrt(11838**2 - 4 * 8717.5 * 2898)) / (2 * 8717.5) = 0.3204
        ttft_ms: 225 + 222.5 / (2 * 8717.5 / (11838 - sqrt(11838**2 - 4 * 8717.5 * 2898)) - 1) = 329.9
    - table: calculation
      expect:
        most_users: 49
        stall_ms: 0
        mfu: 42 * (0.039 + 0.006) / 17.43 = 0.1084  # no prompts are read on a decode replica

the cautious estimate sizes both pools for the slow end:
  scenario: *users
  set: {assumptions.estimate: cautious}
  checks:
    - table: candidate
      expect:
        answers: 9
        load: 9
        fed: 9 / ((225 + 500 * 7.83) * 2.5) / (175 / 397.5 / (115 * 2.5)) = 0.5679
    - table: prefill
      expect:
        slowness: 2.5
        most_busy: 175 / 397.5 = 0.4403
        prompts_per_s: 175 / 397.5 / (0.115 * 2.5) = 1.531
        best_first_ms: (82.5 + sqrt(70**2 + 63.25**2) + 141.125 / 9) * 2.5 = 481.3
    - table: grid
      expect:
        decode_gpus: 126 / 9 + 2 = 16
        prefill_gpus: ceil(14 * 0.568) + 2 = 10
        slow_gpus: 26
        tpot_ms: 7.83 * 2.5 = 19.575
        saturating_users: 10 * (225 + 500 * 7.83) / 115 = 360
        # 126 = b * 10 / 115 * (4140 + 222.5 * b / (1 - b)), so 3917.5 b² - 5589 b + 1449 = 0.
        ttft_ms: (225 + 222.5 / (2 * 3917.5 / (5589 - sqrt(5589**2 - 4 * 3917.5 * 1449)) - 1)) * 2.5 = 849.8

a prefill replica is at work for a tenth to nine tenths of its time:
  scenario: {extends: toys/serving.yaml, grid: {serving: split, ttft_seconds: [null, 0.45, 0.19]}}
  checks:
    - table: prefill
      expect: {most_busy: 0.9, slow_most_busy: 0.9, prompts_per_s: 0.9 / 0.115 = 7.826}
    - table: prefill
      row: 2
      expect:
        before: 1 * 11 = 11
        candidate: 11 + 2 = 13  # a queue has more room on TP 2
        quickest: 11 + 2 = 13
        gpus: 2
        slow_most_busy: 1 / (1 + 141.125 / (450 / 2.5 - 82.5 - sqrt(70**2 + 63.25**2))) = 0.02188
        slow_prompts_per_s: 0
    - table: grid
      row: 2
      expect: {fewest_gpus: 1 + 2 = 3, slow_gpus: null}
    - table: prefill
      row: 3
      expect:
        most_busy: 1 / (1 + 141.125 / (190 - 82.5 - sqrt(70**2 + 63.25**2))) = 0.08528
        slow_most_busy: 0
        prompts_per_s: 0
    - table: verdict
      row: 3
      expect:
        together: true
        splittable: false
        best_first_ms: 82.5 + sqrt(70**2 + 63.25**2) + 141.125 / 9 = 192.5
        obstacle: 6
    - table: grid
      row: 3
      expect: {feasible: false, prefill_gpus: null, together_gpus: 1}

starting steps or sending caches can set the pace of prefill:
  scenario:
    extends: toys/serving.yaml
    grid: {serving: split, gpus: [toy, toy-pcie]}
    gpus: {toy: {network_gbit: 5}}
    speed: {base: {prompt_launch: 200}}
  checks:
    - table: candidate
      row: {deployment.request.gpu: toy, replica.layout.name: TP 2}
      expect:
        prompt_ms: 62.5e6 / 0.25e6 / 2 = 125  # each GPU sends half
    - table: candidate
      row: {deployment.request.gpu: toy-pcie, replica.layout.name: TP 2}
      expect:
        prompt_ms: 1000 / 2048 * (0.5 + 10 * 2 * 15 * 2 / 1000) * 200 = 107.4

every step of prefill reads all the experts:
  scenario: {extends: toys/serving.yaml, grid: {models: experts}}
  checks:
    - table: candidate
      row: {replica.layout.name: 1 GPU}
      expect:
        prompt_ms: 167.8 + 1000 / 2048 * 19.2 = 177.175
    - table: candidate
      row: {replica.layout.name: TP 8 × PP 2}  # a pipeline is not split
      expect: {handed_ms: 1e12}
    - table: candidate
      row: {replica.layout.name: EP 8}
      expect:
        # A token: an eighth of the arithmetic, and two copies of 64,000 bytes, of which 7 / 8 leave the GPU.
        # Each GPU has steps of its own, and the busiest reads its experts in 3 ms.
        prompt_ms: 1000 * (0.1528 + 2 * 64000 * 7 / 8 / 40e6) / 8 + 15 / 8 + 1000 / 2048 / 8 * 3 = 21.51

# On one GPU, a token takes 25.27 + 0.30168 n + max(0.13752 n − 3, 0) − 16.8 / (1 + n / 8) ms, and 72 requests fit.
# A prompt takes 177.175 ms, and is handed over 95 + √(90² + 192²) ms after it is sent. The slow end is twice as slow.
a decode replica wakes more experts as it fills:
  scenario:
    extends: toys/serving.yaml
    grid: {models: experts, tokens_per_second: [20, 14, 40]}
    gpus: {toy: {evidence: similar}}
    plan: {start: 2027-Q1, quarters: 1}
    orders: []
    services:
      chat:
        {model: experts, gpu: toy, requests_per_second: 10, input_tokens: 1250, output_tokens: 500,
         prefix_hit_rate: 20%, tokens_per_second: 14, ttft_seconds: 10}
  checks:
    - table: candidate
      row: {deployment.request.tokens_per_second: 20}
      expect:
        answers: 67 + 1 = 68  # against 50 ms: 49.90 with 67 others, and 50.37 with 68
        slow_answers: 16 + 1 = 17  # against 25 ms: 24.50 with 16, and 25.02 with 17
    - table: candidate
      row: {deployment.request.tokens_per_second: 40}
      expect: {answers: 17}
    - table: candidate
      row: {deployment.request.tokens_per_second: 14}
      expect:
        answers: 72
        slow_answers: 37 + 1 = 38  # against 35.71 ms: 35.53 with 37, and 36.04 with 38
        fed: >-
          72 / (95 + sqrt(90**2 + 192**2) + 500 * (22.27 + 0.4392 * 71 - 16.8 / (1 + 71 / 8)))
          / (0.9 / 177.175) = 0.5413
        slow_fed: >-
          38 / (95 + sqrt(90**2 + 192**2) + 500 * (22.27 + 0.4392 * 37 - 16.8 / (1 + 37 / 8))) / 2
          / (0.9 / 177.175 / 2) = 0.4139
    - table: candidate
      row: {deployment.request.by_rate: true, deployment.request.ttft_seconds: 10}
      expect:
        load: 72 * 1000 / (500 * (22.27 + 0.4392 * 71 - 16.8 / (1 + 71 / 8))) = 2.783
        slow_load: 38 * 1000 / (500 * (22.27 + 0.4392 * 37 - 16.8 / (1 + 37 / 8)) * 2) = 1.069

with experts spread, each GPU of a prefill replica has its own queue:  # nothing smaller holds the model
  scenario:
    extends: toys/serving.yaml
    grid: {models: experts, gpus: toy-small}
    models: {experts: {figures: {split_heads: 1, pipelines: "no"}}}
  checks:
    - table: prefill
      expect:
        gpus: 8
        half_load_wait_ms: (19.45 + 15 / 8 + 1000 / 2048 / 8 * 3) * 8 * 1.5 + 50 = 308.1

a prefill replica needs room for two prompts:
  scenario:
    extends: toys/serving.yaml
    grid: {serving: split}
    models: {dense: {figures: {full_kv_elements: 2.5e6}}}  # a request takes 8.1 GiB, and one GPU has 13.2 for caches
  checks:
    - {table: candidate, row: {replica.layout.name: 1 GPU}, expect: {room: 1, handed_ms: 1e12}}
    - {table: prefill, expect: {gpus: 2}}

the prefill layout is the one on which a prompt costs least:
  scenario: {extends: toys/wide.yaml}
  checks:
    # Each is GPUs to the power 1.14, times the seconds of work, over the share of the time that may be spent on it.
    - table: candidate
      row: {replica.layout.name: 1 GPU}
      expect:
        prompt_cost: 0.1 / (430 / (430 + 200)) = 0.1465
    - table: candidate
      row: {replica.layout.name: TP 2}
      expect:
        prompt_cost: 2**1.14 * 0.05 / (500 / (500 + 125)) = 0.1377
    - table: candidate
      row: {replica.layout.name: TP 4}
      expect:
        prompt_cost: 4**1.14 * 0.025 / (535 / (535 + 87.5)) = 0.1413
    - table: candidate
      row: {replica.layout.name: EP 8}  # each GPU has a queue of its own, as slow as a lone GPU's
      expect:
        prompt_cost: 8**1.14 * 0.0125 / (430 / (430 + 200)) = 0.196
    - table: prefill
      expect:
        gpus: 2
        handed_ms: 140 / 2 + 10 = 80
        half_load_wait_ms: 50 * 1.5 + 50 = 125
        most_busy: (580 - 80) / (580 - 80 + 125) = 0.8
        prompts_per_s: 0.8 / 0.05 = 16
        slow_prompts_per_s: (580 / 1.6 - 80) / (580 / 1.6 - 80 + 125) / (0.05 * 1.6) = 8.666
    - table: grid
      expect: {splits: false}

prefill replicas of several GPUs are counted as replicas:
  scenario: {extends: toys/wide.yaml, grid: {serving: split, users: 44}}
  checks:
    - table: grid
      expect:
        prefill_gpus: ceil(44 * 1000 / 1680 / 16) * 2 = 4
        saturating_users: 4 / 2 * (80 + 20 * 80) / 50 = 67.2
