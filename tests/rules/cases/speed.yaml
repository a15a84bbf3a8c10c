# The parts of a token's time (docs/accuracy.md). The figures are those of toys/serving.yaml.

a dense model on one GPU and on two:
  scenario: {extends: toys/serving.yaml}
  checks:
    - table: tuned
      expect:
        attention_us: 8  # all its layers have full attention
        each_layer_us: 40 + 4.096 * 2000 / 4096 + 8 = 50
        layers_us: 10 * 50 = 500
        sync_us: 5
        bytes_per_ms: 1000e9 / 1000 = 1e9
        flops_per_ms: 100e12 / 1000 = 1e11
        cache_bytes_per_ms: 1e9 * 0.5 = 0.5e9
        attention_per_ms: 1e11 * 0.4 / 2 = 20e9  # two operations for a weight
        mlp_ms: 1500e6 / 20e9 = 0.075
        activation_ms: 10 * 2000 * 125 / 1e9 = 0.0025
        attention_flops_per_ms: 1e11 * 0.2 = 2e10
        token_ms: 450e6 / 20e9 + 0.075 + 0.0025 = 0.1
        pair_flops: 400e3
        wait_power: 0.5
        hidden_share: 1 - 0.4 = 0.6
        host_ms: 40 / 1000 = 0.04
        converting_us: 0
        reduced_bytes: 10 * 2 * (2000 * 2) * 2 = 160e3  # two syncs a layer each pass a 16-bit vector twice
        peak_token_ms: 2 * (450e6 + 1500e6) / 1e11 = 0.039
    - table: request
      expect: {context: 1750, longest_tokens: 1750, output_tokens: 500, prefix_hit_rate: 0.2, memory_utilization: 0.9}
    - table: deployment
      expect:
        prefix_hit_rate: 0.2
        writes: true
        output_tokens: 500
        input_tokens: 1750 - 500 = 1,250
        prefill_tokens: 1250 * (1 - 0.2) = 1,000
        behind_tokens: 250 + 1000 / 2 = 750  # the cached part, and half the rest
        prefill_flops: 1000 * 750 * 400e3 = 3e11
        prompt_attention_ms: 3e11 / (1e11 * 0.2) = 15
        mean_tokens: 1250 + 500 / 2 = 1,500
        read_tokens: 1500
        cache_attention_ms: 1500 * 400e3 / (1e11 * 0.3) = 0.02
        interruption: 0.628 * 1000 / (1000 + 2048 / 8) = 0.5
        stall_share: 0.5 / 500 = 0.001
        peak_answer_ms: 0.039 + 1500 * 400e3 / 1e11 = 0.045
        peak_token_ms: 0.039 + 1500 * 400e3 / 1e11 + (1000 * 0.039 + 3e11 / 1e11) / 500 = 0.129  # and 1/500 of a prompt
    - table: replica
      row: {layout.name: 1 GPU}
      expect:
        fixed_ms: 500 / 1000 = 0.5
        step_bytes: (450e6 + 1500e6 + 50e6) * 2 = 4,000e6  # with the output table
        weights_ms: 4000e6 / (1e9 * 0.8) = 5
        dense_token_ms: 450e6 / 20e9 + 0.075 + 0.0025 = 0.1
        link_token_ms: 0
        token_ms: 0.1
        answer_ms: 0.1 * 1.5 = 0.15
        launch_ms: 0.5 * 100 = 50
    - table: candidate
      row: {replica.layout.name: 1 GPU}
      expect:
        prefill_ms: 1000 * 0.1 + 15 = 115
        read_bytes: 1500 * 50000 = 75e6
        cache_ms: 75e6 / 0.5e9 + 0.02 = 0.17
        base_ms: 0.5 + 5 + 0.17 = 5.67
        token_ms: 0.15 * 0.6 = 0.09
        hidden_ms: 5 * 0.6 = 3
        writing_ms: 0.17 + 0.04 + 0.15 * 0.4 = 0.27  # its cache, the host, and the arithmetic that never hides
        unshared_ms: 0
        request_ms: 0.27 + (115 + 50 * 0.5) * 0.001 = 0.41  # with its prompt
        first_ms: 10 + sqrt(50**2 + (115 + 5)**2) = 140
        queue_ms: (115 + 50 * 0.1) * 0.5 = 60
    - table: replica
      row: {layout.name: TP 2}
      expect:
        fixed_ms: (500 + 10 * 2 * 5 * (1 + 1)) / 1000 = 0.7  # two syncs a layer, once more for one doubling
        weights_ms: 5 / 2 = 2.5
        link_bytes_per_ms: 100e6 * 0.4 = 40e6
        link_token_ms: 10 * 2 * (2000 * 2) * 2 * (1 / 2) / 40e6 = 0.002  # each sync sends half a vector, twice
        arithmetic_ms: (0.0225 + 0.075) / 2 + 0.0025 = 0.05125
        token_ms: 0.05125 + 0.002 = 0.05325
        answer_ms: 0.05325 * 1.5 = 0.079875
    - table: candidate
      row: {replica.layout.name: TP 2}
      expect:
        prefill_ms: 1000 * 0.05325 + 15 / 2 = 60.75
        base_ms: 0.7 + 2.5 + 0.17 / 2 = 3.285
        writing_ms: 0.085 + 0.04 + 0.079875 * 0.4 = 0.15695
        request_ms: 0.15695 + (60.75 + 70 * 0.5) * 0.001 = 0.2527
        token_ms: 0.079875 * 0.6 = 0.047925
        first_ms: 10 + sqrt(70**2 + (60.75 + 2.5)**2) = 104.3
        queue_ms: (60.75 + 70 * 0.1) * 0.5 = 33.875

experts on each kind of layout:
  scenario: {extends: toys/serving.yaml, grid: {models: experts}}
  checks:
    - table: tuned
      expect:
        layers_us: 500 + 8 * (35 + 15) = 900  # it has a dense path beside the experts
        expert_width: 3840e6 / (8 * 16 * 2000 * 3) = 5,000
        expert_ms: 3840e6 / 8 / (1e11 * 0.2 / 2) = 0.048
        token_ms: 0.1 + 0.048 = 0.148
        peak_token_ms: 2 * (1950e6 + 3840e6 / 8) / 1e11 = 0.0486
        expert_bytes_per_ms: 1e9 * 0.4 = 0.4e9
        network_bytes_per_ms: 50e6 / 8 * 0.4 = 2.5e6
        copy_bytes: 8 * 2000 * 4 = 64e3  # in each of eight layers, four bytes for each number
    - table: deployment
      expect:
        peak_token_ms: 0.0486 + 0.006 + (1000 * 0.0486 + 3) / 500 = 0.1578
    - table: replica
      row: {layout.name: 1 GPU}
      expect:
        step_bytes: 4000e6 + 7680e6 = 11,680e6
        idle_bytes: 7680e6 * 7 / 8 = 6,720e6
        weights_ms: 5
        experts_ms: 7680e6 / (1e9 * 0.4) = 19.2
        token_ms: 0.1 + 0.048 * (1 + 500 / 5000) = 0.1528  # narrow experts run slower
        answer_ms: 0.1528 * 1.5 = 0.2292
        reading_ms: 5 + 19.2 = 24.2
    - table: candidate
      row: {replica.layout.name: 1 GPU}
      expect:
        prefill_ms: 1000 * 0.1528 + 15 = 167.8
        base_ms: 0.9 + 24.2 + 0.17 = 25.27
        writing_ms: 0.17 + 0.04 + 0.2292 * 0.4 = 0.30168
        request_ms: 0.30168 + (167.8 + (90 + 19.2) * 0.5) * 0.001 = 0.52408
        untouched_ms: 19.2 * 7 / 8 = 16.8
        waking: 2 / 16 = 0.125
        token_ms: 0.2292 * 0.6 = 0.13752
        first_ms: 10 + sqrt(90**2 + (167.8 + 5 + 19.2)**2) = 222.0
        queue_ms: (167.8 + 90 * 0.1) * 0.5 = 88.4
    - table: replica
      row: {layout.name: TP 8 × PP 4}
      expect:
        spans_servers: false  # each stage is inside one
        confidence: 4  # extrapolated, as it is larger than a server
        slow: 2
        overlap: (1 + 0.2 * 3) / 4 = 0.4
        step_bytes: 512.5e6 + 100e6 / 8 + 960e6 = 1,485e6
        dense_token_ms: 68.75e6 / 20e9 + 0.075 / 8 + 0.0025 = 0.0153125
        link_token_ms: 10 * 2 * (2000 * 2) * 2 * (7 / 8) / 40e6 = 0.0035
        token_ms: 0.0153125 + 0.048 * (1 + 500 / (5000 / 8)) / 8 + 0.0035 = 0.0296125
    - table: replica
      row: {layout.name: EP 8}
      expect:
        confidence: 2  # measured
        fixed_ms: (900 + 10 * 2 * 5 * (1 + 3) + 8 * 20) / 1000 = 1.46
        slow: 1.25
        experts_ms: 19.2 / 8 * 1.25 = 3  # on the busiest GPU
        cache_wait: 1 / 8 = 0.125
        prompt_copies: 2
        cache_share: 1 / 8 = 0.125
        link_token_ms: 8 * (2 / 8) * (2000 * 2) * 2 * (7 / 8) / 40e6 = 0.00035  # a GPU's share of two trips a layer
        link_answer_ms: 0.00035
        token_ms: 0.1528 / 8 + 0.00035 = 0.01945
        answer_ms: 0.01945 * 1.5 = 0.029175
        sending_ms: 0
    - table: candidate
      row: {replica.layout.name: EP 8}
      expect:
        prefill_ms: 1000 * 0.01945 + 15 / 8 = 21.325
        base_ms: 1.46 + 5 + 3 + 0.17 = 9.63
        writing_ms: (0.17 + 0.04) / 8 + 0.029175 * 0.4 = 0.03792
        unshared_ms: 1000 * 0.1 + 15 = 115
        # A step reads sqrt(8) prompts side by side, so each holds all GPUs for 115 / sqrt(8) ms, and not 115 / 8.
        request_ms: 0.03792 + (115 / sqrt(8) + 52.8 / 8 + 0.35 + (146 + 3) * 0.5) * 0.001 = 0.16003
        token_ms: 0.029175 * 0.6 = 0.017505
        # One GPU does all 115 ms of the dense work. Only the experts' 52.8 are spread.
        first_ms: 10 + sqrt(146**2 + (115 + 52.8 / 8 + 0.35 + 5 + 3)**2) = 205.5
    - table: replica
      row: {layout.name: TP 16}
      expect:
        spans_servers: true
        fixed_ms: (900 + 10 * 2 * (5 * (1 + 4) + 30)) / 1000 = 2.0
        link_bytes_per_ms: 8 * 50e6 / 8 * 0.4 = 20e6  # the network of all eight GPUs of a server
    - table: replica
      row: {layout.name: EP 16}
      expect:
        link_bytes_per_ms: 50e6 / 8 * 0.4 = 2.5e6  # each GPU's own
        prompt_copies: 1 - (1 / 2)**2 = 0.75  # unless both its experts are in its own server
        link_answer_ms: 64e3 * 2 / 16 * (15 / 16) / 2.5e6 = 0.003
        token_ms: 0.1528 / 16 = 0.00955  # between servers, traffic hides behind the arithmetic
        answer_ms: 0.00955 * 1.5 = 0.014325
        sending_ms: 0
    - table: replica
      row: {layout.name: EP 32}
      expect:
        prompt_copies: 3 * (1 - (3 / 4)**2) = 1.3125  # to each of three other servers

a slow network outlasts the arithmetic:
  scenario: {extends: toys/serving.yaml, grid: {models: experts}}
  set: {gpus.toy.network_gbit: 5}
  checks:
    - table: replica
      row: {layout.name: EP 16}
      expect:
        link_answer_ms: 64e3 * 2 / 16 * (15 / 16) / 0.25e6 = 0.03
        sending_ms: 0.03 - 0.014325 = 0.015675
    - table: candidate
      row: {replica.layout.name: EP 16}
      expect:
        writing_ms: max(0.17 / 16, 0.015675) + 0.04 / 16 + 0.014325 * 0.4 = 0.023905  # its cache is read meanwhile

a rack joins several servers by the fast link:
  scenario: {extends: toys/serving.yaml, grid: {models: experts}}
  set: {gpus.toy.scale_up_domain: 72, models.experts.figures.experts_per_token: 12}
  checks:
    - table: tuned
      expect:
        handover_bytes_per_ms: 100e6 * 0.4 = 40e6
    - {table: replica, row: {layout.name: EP 8}, expect: {prompt_copies: 8}}  # twelve experts, on eight GPUs
    - table: replica
      row: {layout.name: EP 32}
      expect:
        spans_servers: false
        fixed_ms: (900 + 10 * 2 * 5 * (1 + 5) + 8 * 20) / 1000 = 1.66
        prompt_copies: 12
        link_token_ms: 64e3 * 12 / 32 * (31 / 32) / 40e6 = 0.000581
        token_ms: (0.1 + 0.048 * 6 * 1.1) / 32 = 0.013025  # six times the experts; the traffic still hides
        split_confidence: 3  # similar, as on one server

reading a cache partly overlaps with the arithmetic on it:
  scenario: {extends: toys/serving.yaml}
  set: {speed.base.cache_unhidden: 0.3}
  checks:
    - table: tuned
      expect:
        cache_hidden_share: 1 - 0.3 = 0.7
    - table: candidate
      expect:
        cache_ms: 0.15 + 0.02 * 0.3 = 0.156  # the longer, and a share of the shorter
    - table: candidate
      row: {replica.layout.name: TP 2}
      expect:
        cache_ms: 0.156 / 2 = 0.078

and the arithmetic may be the longer:
  scenario: {extends: toys/serving.yaml}
  set: {speed.base.cache_unhidden: 0.3, speed.base.cache_compute: 0.03}
  checks:
    - table: candidate
      expect:
        cache_ms: 0.2 + 0.15 * 0.3 = 0.245

an encoder only reads:
  scenario: {extends: toys/serving.yaml, grid: {models: encoder}}
  checks:
    - table: deployment
      expect:
        peak_token_ms: 1750 * 0.039 + 1750 * 1750 * 400e3 / 1e11 = 80.5  # a whole prompt; each token looks at all

stages of a pipeline work on different requests:
  scenario: {extends: toys/serving.yaml}
  runs: [{model: experts, gpu: toy, pp: 2, input_tokens: 1250, output_tokens: 500, prefix_hit_rate: 20%}]
  checks:
    - table: replica
      expect:
        overlap: (1 + 0.2) / 2 = 0.6
        cache_share: 1 / 2 = 0.5
        cache_wait: 0.6
        answer_ms: 0.2292 * 0.6 = 0.13752
    - table: candidate
      expect:
        writing_ms: 0.17 * 0.6 + 0.04 + 0.13752 * 0.4 = 0.197008
        request_ms: 0.197008 + 0.2224 * 0.6 = 0.330448
        waking: 0.125 / 2 = 0.0625
        token_ms: 0.13752 * 0.6 = 0.082512
        queue_ms: (167.8 * 0.6 + 90 * 0.1) * 0.5 = 54.84

an older engine is slower at experts:  # the newest measurements are of 2026-07-18
  scenario: {extends: toys/serving.yaml}
  runs:
    - {model: experts, gpu: toy, date: 2026-04-19}
    - {model: experts, gpu: toy, date: 2024-01-01}
    - {model: dense, gpu: toy, date: 2024-01-01}
  checks:
    - table: tuned
      expect:
        lateness: 1.5**(90 / 365.25) = 1.105
    - table: tuned
      row: 2  # at most a year counts
      expect:
        lateness: 1.5
        layers_us: 900 * 1.5 = 1,350
        expert_bytes_per_ms: 0.4e9 / 1.5 = 0.267e9
    - {table: tuned, row: 3, expect: {lateness: 1}}

windows, state and sparse attention:
  scenario: {extends: toys/serving.yaml, grid: {models: [windowed, sparse], kv_cache: [bf16, fp8]}}
  checks:
    - table: tuned
      row: {setup.request.model: windowed}
      expect:
        attention_us: 8 * 400e3 / (400e3 + 1200e3) = 2  # a quarter of its attention is full
        layers_us: 10 * (40 + 2 + 2) + 4 * 25 = 540
    - table: deployment
      row: {setup.request.model: windowed}
      expect:
        prefill_flops: 1000 * 750 * (400e3 + 1200e3) = 1.2e12  # the window is longer than the 750 behind a token
        mean_window_tokens: min(1500, 1000) = 1,000
    - table: candidate
      row: {replica.setup.request.model: windowed, replica.layout.name: 1 GPU}
      expect:
        read_bytes: 50000 * 1500 + 80000 * 1000 + 2 * 20e6 = 195e6  # the state is read and written
    - table: candidate
      row: {replica.setup.request.model: windowed, replica.layout.name: TP 2}
      expect:
        read_bytes: 195e6 / 2 = 97.5e6
    - table: tuned
      row: {setup.request.model: sparse, setup.kv_cache: fp8}
      expect:
        attention_us: 30 + 20 + 8 = 58  # latent, sparse and full
        pair_flops: 1000 * 128 = 128e3  # only the index's score
        cache_bytes_per_ms: 1e9 * 0.5 * 0.8 = 0.4e9
    - table: deployment
      row: {setup.request.model: sparse, setup.kv_cache: bf16}
      expect:
        prefill_flops: 1000 * (750 * 128e3 + 500 * 400e3) = 2.96e11
        read_tokens: min(1500, 500) = 500
        index_bytes: (1500 - 500) * 1000 * 2 = 2e6
        cache_attention_ms: 500 * 400e3 / (1e11 * 0.3) = 0.00667
    - table: candidate
      row: {replica.setup.request.model: sparse, replica.setup.kv_cache: bf16, replica.layout.name: TP 2}
      expect:
        read_bytes: 500 * 25000 * 2 + 1500 * 1000 * 2 = 28e6  # a latent cache is whole on each GPU

small weights compute faster only where the GPU has their arithmetic:
  scenario:
    extends: toys/serving.yaml
    grid: {models: experts, gpus: [toy, toy-huge], weights: [fp8, int8, nvfp4]}
  checks:
    - table: tuned
      row: {setup.request.gpu: toy, setup.request.weights: fp8}
      expect:
        native_tflops: 200
        small_tflops: 200
        each_layer_us: 50 + 5 = 55
        attention_per_ms: 2e11 * 0.4 / 2 = 40e9
        mlp_ms: 1500e6 / 40e9 = 0.0375
        expert_ms: 480e6 / (2e11 * 0.2 / 2) = 0.024
        peak_token_ms: 2 * (1950e6 + 480e6) / 2e11 = 0.0243
    - {table: tuned, row: {setup.request.gpu: toy, setup.request.weights: int8}, expect: {native_tflops: 250}}
    - {table: tuned, row: {setup.request.gpu: toy-huge, setup.request.weights: nvfp4}, expect: {native_tflops: 400}}
    - table: tuned
      row: {setup.request.gpu: toy, setup.request.weights: nvfp4}
      expect:
        native_tflops: 0
        small_tflops: 100 * 0.75 = 75
        each_layer_us: 50 + 5 + 10 = 65
        converting_us: 1.5 * 10 = 15  # for 1.5 billion dense weights
        layers_us: 10 * 65 + 8 * (35 + 15) + 15 = 1,065
        expert_bytes_per_ms: 1e9 * 0.4 * 0.8 = 0.32e9

links, and the weaker evidence:
  scenario: {extends: toys/serving.yaml, grid: {models: experts, gpus: [toy-pcie, toy-mesh]}}
  set: {models.experts.figures.evidence: similar}
  checks:
    - table: tuned
      row: {setup.request.gpu: toy-pcie}
      expect:
        sync_us: 5 * 3 = 15
    - {table: replica, row: {setup.request.gpu: toy-pcie, layout.name: TP 4}, expect: {link_gb_s: 100, confidence: 3}}
    - table: replica
      row: {setup.request.gpu: toy-mesh, layout.name: TP 4}
      expect:
        link_gb_s: 140 * 3 / 7 = 60  # three of its seven links lead to the replica's other GPUs
    - {table: setup, expect: {evidence_rank: 3}}  # the model's is similar, though the GPU's is measured
    - {table: replica, expect: {slow: 1.5}}
