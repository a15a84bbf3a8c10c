# Split serving, as a benchmark would report it. From speed.yaml, for the dense model on one GPU: a prompt is 115 ms of
# work, and takes 140 ms alone. A token takes 5.67 ms, and 0.27 more for each other answer while arithmetic can hide.

.run: &run
  {model: dense, gpu: toy, input_tokens: 1250, output_tokens: 500, prefix_hit_rate: 20%, memory_utilization: 90%,
   prefill_workers: 2}

what may be split, and what is handed over:
  scenario:
    extends: toys/serving.yaml
    grid: {models: [dense, experts, encoder], serving: [auto, together, split], engine: sglang}
  checks:
    - table: tuned
      expect:
        handover_bytes_per_ms: 50e6 / 8 * 0.4 = 2.5e6  # over the network
    - table: deployment
      row: {request.model: dense, request.serving: split}
      expect:
        can_split: true
        must_split: true
        split_slow: 2.5  # extrapolated
        handing_ms: 1250 * 50000 / 2.5e6 = 25  # the whole prompt's cache, with the part that was cached
        prompt_steps: 1000 / 4096 = 0.244
        queued: 1.5
        delay_ms: 50
    - {table: deployment, row: {request.model: dense, request.serving: auto}, expect: {can_split: false}}
    - table: deployment
      row: {request.model: experts, request.serving: auto}
      expect: {can_split: true, must_split: false, split_slow: 1.6}
    - {table: deployment, row: {request.model: experts, request.serving: together}, expect: {can_split: false}}
    - table: deployment
      row: {request.model: encoder, request.serving: split}
      expect: {can_split: false, must_split: false}
    - {table: setup, row: {request.model: dense}, expect: {split_confidence: 4}}
    - {table: setup, row: {request.model: experts}, expect: {split_confidence: 2}}
    - {table: replica, row: {setup.request.model: experts, layout.name: EP 16}, expect: {split_confidence: 2}}
    - table: replica
      row: {setup.request.model: experts, layout.name: EP 32}  # more than two servers on a network
      expect: {split_confidence: 4}

a lone request, and more than the writing replica holds:
  scenario: {extends: toys/serving.yaml}
  runs:
    - {<<: *run, concurrency: 1}
    - {<<: *run, concurrency: 585}
    - {<<: *run, model: experts, engine: sglang, concurrency: 1}
    - {<<: *run, model: experts, concurrency: 585}
  checks:
    - table: run
      expect:
        splits: true
        confidence: 4  # extrapolated, for a dense model
        slow: 2.5
        fast: 0.4
        crowding: 0
        running: 1
        settled_answer_ms: 500 * 5.67 = 2,835
        ttft_ms: 140 + 60 + 25 = 225  # reading the prompt, handing it over, and sending its cache
    - table: run
      row: 2  # three times what fits, so each waits for two whole answers
      expect:
        running: 195
        tpot_ms: 5.67 + 0.27 * 194 + (0.09 * 194 - 3) = 72.51
        ttft_ms: 2 * 500 * 72.51 = 72,510
        output_tokens_per_s: 195 * 1000 / 72.51 = 2,689
        step_stall_ms: 0
        mfu: 195 * 0.045 / 72.51 = 0.121  # of the replica that writes, which reads no prompts
    - table: run
      row: 3
      expect:
        confidence: 2  # measured
        slow: 1.6
        fast: 0.8
        settled_answer_ms: 500 * (25.27 - 16.8) = 4,235  # most experts are idle
    - table: run
      row: 4  # the replica is full in every round
      expect:
        running: floor((17.5 * 2**30 - 11_782_097_152) / 75e6) = 93
        answer_ms_round_0: &full 500 * (25.27 + 0.30168 * 92 + (0.13752 * 92 - 3) - 16.8 / (1 + 92 / 8)) = 30,666
        answer_ms_round_1: *full
        settled_answer_ms: *full

prompts are read on a layout of their own:
  scenario: {extends: toys/serving.yaml}
  runs:
    - {<<: *run, tp: 1, prefill_tp: 2, concurrency: 1}
    - {<<: *run, model: experts, tp: 1, prefill_tp: 8, prefill_dp_attention: true, concurrency: 26}
  checks:
    - table: run
      expect:
        reading_rate: 2 / 60.75 = 0.0329
        ttft_ms: 10 + sqrt(70**2 + (60.75 + 2.5)**2) + 60 + 25 / 2 = 176.8  # each GPU sends its half of the cache
    - table: run
      row: 2  # a step of all eight GPUs holds 8 × 2,048 tokens, and reads the experts once. Each GPU has a queue
      expect:
        reading_rate: 2 / (21.325 + 3 * 1000 / (8 * 2048)) = 0.0930
        crowding: 2 * (8 * 1.5 + 50 / (21.325 + 3 * 1000 / (8 * 2048))) * 25 / 26 = 27.55

# The two times are chosen so that 24 of the 26 requests are writing. An answer then takes 5,940 ms, and one ends every
# 5,940 / 24 = 247.5 ms. Two prefill replicas are at work for 57.5 ms of those, and idle for 190. By Little's law the
# first token then waits 2 × 247.5 = 495 ms, which is what the queue gives.
requests divide between waiting and writing:
  scenario: {extends: toys/serving.yaml}
  set: {speed.base.handover_ms: 186.25, speed.base.prefill_wait_ms: 321.5}
  runs: [{<<: *run, concurrency: 26}]
  checks:
    - table: run
      expect:
        reading_rate: 2 / 115 = 0.0174
        crowding: 2 / 115 * (115 * 1.5 + 321.5) * 25 / 26 = 8.261  # the wait at half load is 494 ms
        running: 24
        tpot_ms: 5.67 + 0.27 * 23 = 11.88
        settled_answer_ms: 500 * 11.88 = 5,940
        ttft_ms: 140 + 186.25 + 25 + 494 * 25 / 26 * 57.5 / 190 = 495
        output_tokens_per_s: 500 * 1000 / 247.5 = 2,020

# So many are in flight, and the queue is so smooth, that the one prefill replica never rests. It reads a prompt of
# 1,450 tokens every 145 + 21.025 = 166.025 ms, so an answer that takes t ms is one of t / 166.025.
prefill sets the pace:
  scenario: {extends: toys/serving.yaml}
  set: {speed.base.prefill_queue: 0.000001, speed.base.prefill_wait_ms: 0.000001}
  runs:
    - {<<: *run, input_tokens: 1450, output_tokens: 100, prefix_hit_rate: 0%, prefill_workers: 1, concurrency: 100000}
  checks:
    - table: run
      expect:
        answer_ms_round_0: 100 * 72.51 = 7,251  # as if the replica that writes were full
        answer_ms_round_1: 100 * (5.67 + (0.27 + 0.09) * (7251 / 166.025 - 1) - 3) = 1,803
        settled_answer_ms: 540 / (1 - 27 / 166.025) = 644.9  # t = 100 × (5.67 + 0.27 × (t / 166.025 − 1))
        running: 540 / (166.025 - 27) = 3.884
        output_tokens_per_s: 100 * 1000 / 166.025 = 602.3

a window and a fixed state are handed over whole, and the draft's cache with them:
  # A token has 25,000 numbers in the growing cache and 40,000 in a window of 1,000. Six of ten layers keep a cache.
  scenario: {extends: toys/serving.yaml, grid: {models: windowed, serving: split, draft_tokens: 2}}
  checks:
    - table: deployment
      expect:
        prompt_elements: 25000 * 1250 + 40000 * 1000 = 71,250,000
        handing_ms: (71.25e6 * 2 * 7 / 6 + 20e6) / 2.5e6 = 74.5
    - table: replica
      expect:
        window_token_bytes: 40000 * 2 * 7 / 6 = 93,333
