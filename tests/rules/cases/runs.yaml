# What a benchmark would report. speed.yaml and memory.yaml work out the parts, but a run has no memory margin.

.run: &run {gpu: toy, input_tokens: 1250, output_tokens: 500, prefix_hit_rate: 20%, memory_utilization: 90%}

a closed loop, and one with more requests than fit:
  scenario: {extends: toys/serving.yaml}
  fit: {statistics: {mean_queue: 0.8, median_queue: 0.6}, ttft_range: {slow: 2, fast: 0.4}}
  runs:
    - {<<: *run, model: dense, concurrency: 26}
    - {<<: *run, model: dense, concurrency: 26, latency_stat: mean}
    - {<<: *run, model: dense, concurrency: 26, latency_stat: median}
    - {<<: *run, model: dense, concurrency: 585}
    - {<<: *run, model: dense, load: offline}
    - {<<: *run, model: encoder, concurrency: 3}
  checks:
    - table: run
      expect:
        fits: true
        weights_gib_per_gpu: 4_102_097_152 / 2**30 = 3.820
        kv_gib_per_gpu: 20 * 0.9 - 0.5 - 4_102_097_152 / 2**30 = 13.680  # 14,688,384,768 bytes
        kv_tokens: floor(14_688_384_768 / 50000) = 293,767
        room: floor(14_688_384_768 / (1500 * 50000)) = 195  # at their mean length
        in_flight: 26
        admitted: 26
        running: 26
        splits: false
        confidence: 2  # measured
        slow: 1.25
        fast: 0.7
        tpot_ms: 5.67 + 0.41 * 25 = 15.92  # 0.09 × 25 ms of arithmetic hide in the 3 ms of room
        answer_ms: 500 * 15.92 = 7,960
        ttft_ms: 140 + 60 * sqrt(25) = 440
        output_tokens_per_s: 26 * 500 / (0.440 + 7.960) = 1,548
        tpot_ms_low: 15.92 * 0.7 = 11.144
        tpot_ms_high: 15.92 * 1.25 = 19.9
        ttft_ms_low: 440 * 0.4 = 176
        ttft_ms_high: 440 * 2 = 880
        output_tokens_per_s_low: 26 * 500 / 8.4 / 1.25 = 1,238
        output_tokens_per_s_high: 26 * 500 / 8.4 / 0.7 = 2,211
    - table: run
      row: {latency_stat: mean}
      expect:
        ttft_ms: 140 + 300 * 0.8 = 380
    - table: run
      row: {latency_stat: median}
      expect:
        ttft_ms: 140 + 300 * 0.6 = 320
    - table: run
      row: {concurrency: 585}  # three times what fits, so each waits for two whole requests first
      expect:
        admitted: 195
        running: 195
        step_arithmetic_ms: 0.15 * 194 - 5 * 0.6 = 26.1  # it is now longer than reading the weights
        tpot_ms: 5.67 + 0.41 * 194 + (0.09 * 194 - 3) = 99.67
        ttft_ms: 3 * (140 + 60 * sqrt(194)) + 2 * 500 * 99.67 = 102,597
    - {table: run, row: {load: offline}, expect: {in_flight: 195}}
    - {table: run, row: {concurrency: 3}, expect: {answer_ms: 0, tpot_ms: null, kv_tokens: null, mfu: null}}

a long queue, by its median:
  scenario: {extends: toys/serving.yaml}
  fit: {statistics: {mean_queue: 0.8, median_queue: 0.6}}
  runs: [{<<: *run, model: dense, concurrency: 390, latency_stat: median}]
  checks:
    - table: run
      expect:
        ttft_ms: 2 * (140 + 60 * sqrt(194) * 0.6) + 500 * 99.67 = 51,118

where a token's time goes:
  scenario: {extends: toys/serving.yaml}
  runs:
    - {<<: *run, model: experts, pp: 2, concurrency: 17}
    - {<<: *run, model: experts, tp: 8, dp_attention: true, concurrency: 25}
  checks:
    - table: run
      row: {concurrency: 17}
      expect:
        step_fixed_ms: 0.9 + 16 * 0.04 = 1.54
        step_weights_ms: 5 + 19.2 - 16.8 / (1 + 16 * 0.0625) = 15.8
        step_arithmetic_ms: 16 * 0.13752 * 0.4 = 0.880128
        step_cache_ms: 0.17 + 16 * 0.17 * 0.6 = 1.802
        step_stall_ms: 16 * 0.2224 * 0.6 = 2.13504
        tpot_ms: 1.54 + 15.8 + 0.880128 + 1.802 + 2.13504 = 22.157168
        mfu: 17 * 0.1578 / 2 / (22.157168 + 167.8 / 500) = 0.0596
        bandwidth_utilisation: (11680e6 - 6720e6 / 2 + 17 * 75e6 / 2) / 1e9 / 22.157168 = 0.404
    - table: run
      row: {concurrency: 25}
      expect:
        step_fixed_ms: 1.46 + 24 * 0.04 / 8 = 1.58
        step_cache_ms: 0.17 + 24 * 0.17 / 8 = 0.68
        step_arithmetic_ms: 24 * 0.029175 * 0.4 = 0.28008
        kv_tokens: floor((16 * 2**30 - 5_062_097_152) / 50000) * 8 = 1,938,840  # eight caches
        room: floor((16 * 2**30 - 5_062_097_152) / 75e6) * 8 = 1,288

room for windows, state and buffers:  # on vLLM the cache has 15.5 × 2**30 − 4,167,108,864 = 12,475,889,408 bytes
  scenario: {extends: toys/serving.yaml}
  runs:
    - {<<: *run, model: compressed, max_model_len: 8192}
    - {<<: *run, model: compressed, engine: trtllm}
    - {<<: *run, model: compressed, input_tokens: 247250}
    - {<<: *run, model: compressed, memory_utilization: 20%}
    - {<<: *run, model: compressed, input_tokens: 247150}
  checks:
    - table: run
      row: 1
      expect:
        room: floor(12_475_889_408 / (50000 * (1500 + 100) + 80000 * 1000 + 20e6)) = 69
        kv_tokens: floor(12_475_889_408 / (30.12e6 + 50000 * 8192 + 80000 * 5120 + 100000 * 4096) * 8192) = 81,182
    - table: run
      row: 2  # TensorRT-LLM reserves whole requests, in blocks of 32
      expect:
        room: floor(((20 - 2.875) * 2**30 - 4_167_108_864) * 0.9 / (50000 * 1860 + 80000 * 1056 + 20e6)) = 64
    - table: run
      row: 3  # one request takes 50,000 × 247,600 + 100e6 = 12,480e6 bytes; speed is then as if memory were no limit
      expect: {fits: false, room: 256, reason: {text: "Memory: the cache has no room"}}
    - table: run
      row: 4
      expect: {fits: false, kv_gib_per_gpu: 0, kv_tokens: 0, reason: {text: "Memory: the weights"}}
    - table: run
      row: 5
      expect:
        room: floor(12_475_889_408 / (50000 * 247500 + 100e6)) = 1
