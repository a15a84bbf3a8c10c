# The reports on a grid: the values compared, the cheapest way to serve each model, and the checks.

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
    toy: &gpu {memory_gib: 80, bandwidth_gb_s: 1000, bf16_tflops: 1e7, link_gb_s: 1e12, evidence: similar}
    quick: {<<: *gpu, bandwidth_gb_s: 2500}  # 16 ms for the toy model, and 8 ms for the small one
    dear: *gpu
    unpriced: *gpu
  speed:
    other: &factors  # the toy GPU's generation
      {weight_bandwidth: 1, host_us: 1, dense_compute: 1e6, layer_us: 1e-6, width_us: 1e-6, all_reduce_us: 1e-6,
       receive_ms: 1e-6, activation_bytes: 1e-6}
    vllm: *factors
    base: {<<: *factors, host_us: 4000}
  ranges: {similar: {slow: 1.2, fast: 0.8}}
  prices: {toy: {on_demand: 1}, quick: {on_demand: 1.5}, dear: {on_demand: 5}}
  assumptions: {hours_per_month: 700}

# At 20 tokens a second a step may take 50 ms. The users that a replica then carries:
#
#   model   toy, dear and unpriced GPUs   quick GPU
#   toy     3 on one, 8 on two            9 on one, 11 on two
#   small   8                             11

each model has a cheapest GPU and a runner-up:
  scenario:
    <<: *toy
    grid: {models: [toy, small], gpus: [dear, unpriced, toy, quick], context: 1000, output_tokens: 20, users: [1, 16]}
    compare: {users: 16}
  checks:
    - table: shown
      expect: {users_offset: 1, context_offset: 0, first: 1 + 1 = 2}
    - table: pair
      row: {row.model: toy, row.gpu: toy}
      expect:
        row: 2 + 2 * 2 = 6  # two GPUs come before it, with two rows each
        gpus: 16 / 8 * 2 = 4
        cost_per_month: 4 * 1 * 700 = 2,800
        # Each user gets 20 tokens in 20 + 20 * 48 = 980 ms.
        cost_per_m_output_tokens: 4 * 1 / (16 * 20 / 0.98 * 3600) * 1e6 = 3.403
    - table: pair
      row: {row.model: toy, row.gpu: unpriced}
      expect: {gpus: 4, cost_per_month: null}
    - table: best
      row: {model: toy}
      expect:
        cost_per_month: ceil(16 / 9) * 1.5 * 700 = 2,100
        row: 2 + 3 * 2 = 8
        way: {text: 2 × quick}
        cost_per_user: 2100 / 16 = 131.25
        # With 8 users on each GPU a step takes 16 + 7 * 4 = 44 ms, and an answer 16 + 20 * 44 = 896 ms.
        cost_per_m_output_tokens: 2 * 1.5 / (16 * 20 / 0.896 * 3600) * 1e6 = 2.333
        runner_up: 3
        runner_up_words: {text: " Next is 4 × toy, at $2,800."}
    - table: best
      row: {model: small}
      expect:
        cost_per_month: 16 / 8 * 1 * 700 = 1,400
        row: 2 + (4 + 2) * 2 = 14
        runner_up: 4 + 4 = 8
        runner_up_words: {text: " Next is 2 × quick, at $2,100."}
    - table: overall
      expect: {cheapest: 2}
    - table: grid_check
      expect: {whole: 0, fast_enough: 0}
    - table: grid_alert
      expect:
        unserved: 0
        unpriced: 2 * 2 = 4  # two models and two counts of users

the runner-up is the next dearer GPU:
  scenario:
    <<: *toy
    grid: {models: small, gpus: [dear, quick, toy], context: 1000, users: 1}
  checks:
    - table: best
      expect: {cost_per_month: 1 * 700 = 700, runner_up: 2}

a model that no GPU can serve has no cost:
  scenario:  # a step may take 6.25 ms, and the quickest takes 8
    <<: *toy
    grid: {models: [toy, small], gpus: [toy, quick], context: 1000, users: 1, tokens_per_second: [160, 20]}
  checks:
    - table: best
      row: {model: small}
      expect:
        cost_per_month: null
        cost_per_user: null
        row: 1 + 2 * 2 = 5  # its first GPU's
        runner_up: 0
    - table: overall
      expect: {cheapest: 1}
    - table: grid_alert
      expect:
        unserved: 2 * 2 = 4  # every model and GPU, at the higher speed
        unpriced: 0

the values compared pick a row among all combinations:
  scenario:
    <<: *toy
    grid:  # the last axis changes fastest
      models: small
      gpus: toy
      context: [1000, 2000]
      users: [1, 2]
      weights: [stored, bf16]
      kv_cache: [bf16, fp8]
      engine: [vllm, sglang]
      term: [on_demand, reserved_1y]
      headroom: [0%, 10%]
    compare: {context: 2000, users: 2, weights: bf16, kv_cache: fp8, engine: sglang, term: reserved_1y}
  checks:
    - table: shown
      expect:
        headroom_offset: 0  # with none chosen, the first
        term_offset: 2
        engine_offset: 2 * 2 = 4
        kv_cache_offset: 2 * 4 = 8
        weights_offset: 2 * 8 = 16
        users_offset: 2 * 16 = 32
        context_offset: 2 * 32 = 64
        first: 1 + 2 + 4 + 8 + 16 + 32 + 64 = 127
        ttft_seconds_value: null
        output_tokens_value: null

so do the values of lengths, targets and margins:
  scenario:
    <<: *toy
    grid:  # the last axis changes fastest
      models: small
      gpus: toy
      context: 1000
      users: 1
      output_tokens: [10, 20]
      tokens_per_second: [5, 10]
      ttft_seconds: [1, 3]
      prefix_hit_rate: [0%, 50%]
      headroom: [0%, 10%]
      spare_replicas: [0, 1, 2]
    compare:
      {output_tokens: 20, tokens_per_second: 10, ttft_seconds: 3, prefix_hit_rate: 50%, headroom: 10%, spare_replicas: 2}
  checks:
    - table: shown
      expect:
        spare_replicas_offset: 2
        headroom_offset: 3
        prefix_hit_rate_offset: 2 * 3 = 6
        ttft_seconds_offset: 2 * 6 = 12
        tokens_per_second_offset: 2 * 12 = 24
        output_tokens_offset: 2 * 24 = 48
        first: 1 + 2 + 3 + 6 + 12 + 24 + 48 = 96
        output_tokens_value: 20
        tokens_per_second_value: 10
        ttft_seconds_value: 3
        prefix_hit_rate_value: 0.5
        headroom_value: 0.1
        spare_replicas_value: 2

the comparison finds its row on the axes of layouts, drafts and ways of serving:
  scenario:
    <<: *toy
    grid:
      {models: toy, gpus: toy, context: 1000, output_tokens: 20, users: 1, layout: [auto, 1 GPU, TP 2],
       draft_tokens: [0, 2, 5], accepted_tokens: [1.25, 1.5, 2.5], serving: [auto, together, split],
       spare_replicas: [0, 1]}
    compare: {layout: TP 2, draft_tokens: 5, accepted_tokens: 2.5, serving: split}
  checks:
    - table: shown
      expect:  # each is the third value, and the spares change fastest
        serving_offset: 2 * 2 = 4
        accepted_tokens_offset: 2 * (3 * 2) = 12
        draft_tokens_offset: 2 * (3 * 3 * 2) = 36
        layout_offset: 2 * (3 * 3 * 3 * 2) = 108
        first: 1 + 4 + 12 + 36 + 108 = 161
        draft_tokens_value: 5
        accepted_tokens_value: 2.5
