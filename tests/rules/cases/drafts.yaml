# Speculative decoding (docs/method.md). speed.yaml and memory.yaml work out the same parts without a draft.

a draft is one more layer, with its weights and cache:
  scenario: {extends: toys/serving.yaml, grid: {models: [experts, encoder], context: 1790, draft_tokens: 3}}
  checks:
    - table: setup
      expect:
        draft_tokens: 3
        draft_share: 1 / 10 = 0.1
        draft_cache_scale: 11 / 10 = 1.1
        draft_bytes: (450e6 + 1500e6 + 3840e6) * 2 / 10 = 1,158e6
        weights_gib: (11580e6 + 200e6 + 1158e6) / 2**30 = 12.049
    - table: deployment
      expect:
        held_tokens: ceil((1790 + 3) / 64) * 64 = 1,856  # the guesses start another block
        request_gib: 1790 * 50000 * 1.1 / 2**30 = 0.0917
    - table: replica
      row: {layout.name: TP 8}
      expect:
        valid: true
        weights_gib: ((512.5e6 + 960e6) * 1.1 + 200e6 / 8 + 8192 * 256) / 2**30 = 1.534
        full_token_bytes: 12500 * 1.1 = 13,750
    - {table: replica, row: {layout.name: TP 8 × PP 2}, expect: {stages_divide: false}}
    - {table: setup, row: {request.model: encoder}, expect: {draft_tokens: 0, draft_share: 0, draft_cache_scale: 1}}

each guess has a copy of the fixed state:
  scenario: {extends: toys/serving.yaml, grid: {models: windowed, draft_tokens: 3}}
  checks:
    - table: setup
      expect:
        state_bytes: 20e6 * (1 + 3) = 80e6
        draft_cache_scale: 7 / 6 = 1.167  # six of its ten layers keep a cache
    - table: replica
      row: {layout.name: TP 2}
      expect:
        state_bytes: 80e6 / 2 = 40e6

a step gains what published runs did, unless that is stated:
  scenario: {extends: toys/serving.yaml}
  runs:
    - {model: dense, gpu: toy}
    - {model: dense, gpu: toy, draft_tokens: 3}
    - {model: dense, gpu: toy, draft_tokens: 3, accepted_tokens: 6}
    - {model: sparse, gpu: toy, draft_tokens: 3}
  checks:
    - {table: tuned, expect: {accepted_tokens: 1, checked_tokens: 1, checking: 1, guessing_ms: 0, drafting: 1}}
    - table: tuned
      row: 2
      expect:
        usual_accepted_tokens: 1 + 0.8 + 0.8 * 0.5 + 0.8 * 0.5 * 0.5 = 2.4
        accepted_tokens: 2.4
    - table: tuned
      row: 3
      expect:
        accepted_tokens: min(6, 1 + 3) = 4  # no more than it checks
    - table: tuned
      row: 4
      expect:
        checking: 4 / 2.4 = 1.667  # under sparse attention, each of the four reads tokens of its own

a step checks four tokens of each request, and gains 3.2:
  scenario: {extends: toys/serving.yaml}
  runs:
    - &drafted
      {model: experts, gpu: toy, input_tokens: 1250, output_tokens: 500, prefix_hit_rate: 20%, concurrency: 11,
       draft_tokens: 3, accepted_tokens: 3.2}
  checks:
    - table: tuned
      expect:
        checked_tokens: 1 + 3 = 4
        accepted_tokens: 3.2
        checking: (1 + 3 * 0.25) / 3.2 = 0.546875
        guessing_ms: 500 / 1000 = 0.5
        drafting: (10 + 3 * 2) / 10 = 1.6  # each guess takes as long as two layers
        host_ms: (40 + 3 * 20) / 1000 / 3.2 = 0.03125
    - table: deployment
      expect:
        peak_step_bytes: 1e9 * 3.2 = 3.2e9
    - table: replica
      expect:
        answer_fixed_ms: (0.9 * 1.6 + 0.5) / 3.2 = 0.60625
        reading_ms: (5 + 19.2) / 3.2 = 7.5625
        answer_ms: 0.2292 * 4 / 3.2 = 0.2865
        cache_wait: 0.546875
        idle_bytes: 6720e6 / (1 + 3 / 8) = 4,887e6  # its guesses touch experts as three other requests would
    - table: candidate
      expect:
        cache_ms: 1500 * 55000 / 0.5e9 + 0.02 = 0.185
        base_ms: 0.60625 + 7.5625 + 0.185 * 0.546875 = 8.270
        untouched_ms: 16.8 / (1 + 3 / 8) / 3.2 = 3.818
        hidden_ms: 5 * 0.6 / 3.2 = 0.9375
        writing_ms: 0.185 * 0.546875 + 0.03125 + 0.2865 * 0.4 = 0.247021875
        request_ms: 0.247021875 + 0.2224 = 0.4694  # there is still one prompt for each answer
    - table: run
      expect:  # a step has 44 tokens: one, and 43 others
        running: 11
        step_fixed_ms: 0.60625 + 10 * 0.03125 = 0.91875
        step_weights_ms: (24.2 - 16.8 / (1 + 43 / 8)) / 3.2 = 6.739
        step_arithmetic_ms: 10 * 0.2865 - 0.9375 = 1.9275
        step_cache_ms: 11 * 0.185 * 0.546875 = 1.112890625
        step_stall_ms: 10 * 0.2224 = 2.224
        tpot_ms: 0.91875 + (24.2 - 16.8 / (1 + 43 / 8)) / 3.2 + 1.9275 + 1.112890625 + 2.224 = 12.922

guesses travel to their experts too:
  scenario: {extends: toys/serving.yaml}
  set: {gpus.toy.network_gbit: 5}
  runs: [{<<: *drafted, tp: 16, dp_attention: true}]
  checks:
    - table: replica
      expect:
        sending_ms: (0.03 - 0.014325) * 4 / 3.2 = 0.01959

a draft has ranges of its own, and on vLLM is at best similar:
  scenario: {extends: toys/serving.yaml}
  runs: [{<<: *drafted, engine: sglang}, {<<: *drafted, engine: vllm}]
  checks:
    - {table: setup, row: 1, expect: {evidence_rank: 2, scale_rank: 2}}
    - {table: run, row: 1, expect: {confidence: 2, slow: 1.3, fast: 0.75}}
    - {table: setup, row: 2, expect: {evidence_rank: 2, scale_rank: 3}}
    - {table: run, row: 2, expect: {confidence: 3, slow: 1.7, fast: 0.55}}
