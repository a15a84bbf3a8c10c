# Weights, overhead and cache, and how many requests fit. The figures are those of toys/serving.yaml.

a dense model on one GPU and on two:
  scenario: {extends: toys/serving.yaml}
  checks:
    - table: deployment
      expect:
        held_tokens: ceil(1750 / 64) * 64 = 1,792  # vLLM's blocks
        startup_tokens: ceil(1750 / 64) * 64 = 1,792
        request_gib: 1750 * 25000 * 2 / 2**30 = 0.0815
    - table: replica
      row: {layout.name: 1 GPU}
      expect:
        dense_bytes: (450e6 + 1500e6) * 2 = 3,900e6
        table_bytes: 100e6 * 2 = 200e6
        weights_gib: (3900e6 + 200e6 + 8192 * 256) / 2**30 = 3.820  # with 256 bytes for each position
        working_gib: 32768 * 256 * 16 / 2**30 = 0.125  # vocabulary × requests × bytes
        overhead_gib: 0.125 + 0.375 + 0.5 = 1.0  # with the runtime and the margin
        kept_gib: 1.0 + 1 = 2.0  # vLLM leaves 1 GiB free
        kv_budget_gib: 20 * 0.9 - 1.0 - 4_102_097_152 / 2**30 = 13.180
        pool_bytes: 17 * 2**30 - 4_102_097_152 = 14,151,513,856
        full_token_bytes: 25000 * 2 = 50,000
        most_requests: 256
    - table: candidate
      row: {replica.layout.name: 1 GPU}
      expect:
        fits: true
        room: floor(14_151_513_856 / (1792 * 50000)) = 157
    - table: replica
      row: {layout.name: TP 2}
      expect:
        shards: 2
        weights_gib: (4100e6 / 2 + 8192 * 256) / 2**30 = 1.911
        overhead_gib: 1.0 + 1.5 = 2.5  # with buffers between the GPUs
        pool_bytes: (20 * 0.9 - 2.5) * 2**30 - 2_052_097_152 = 14,590,901,120
        full_token_bytes: 50000 / 2 = 25,000
    - table: candidate
      row: {replica.layout.name: TP 2}
      expect:
        room: min(floor(14_590_901_120 / (1792 * 25000)), 256) = 256  # 325 would fit

experts on each kind of layout:
  scenario: {extends: toys/serving.yaml, grid: {models: experts}}
  set: {models.experts.figures.layers: 9}
  checks:
    - table: layout
      row: {name: TP 8 × PP 2}
      expect:
        gpus: 8 * 2 = 16
    - table: replica
      row: {layout.name: TP 8}
      expect:
        cache_shards: 4  # the cache has four parts, so each is on two GPUs, with the weights that fill it
        attention_params: 350e6 / 8 + 100e6 / 4 = 68.75e6
        dense_bytes: (68.75e6 + 1500e6 / 8) * 2 = 512.5e6
        expert_bytes: 3840e6 * 2 / 8 = 960e6
        full_token_bytes: 50000 / 4 = 12,500
        pools: 1
        # Four GPUs' worth, since the other four hold copies.
        reading_room_gib: (20 * 0.9 - 2.5 - (512.5e6 + 960e6 + 200e6 / 8 + 8192 * 256) / 2**30) * 4 = 56.41
    - table: replica
      row: {layout.name: EP 8}  # each GPU has all the dense weights, and a cache of its own
      expect:
        shards: 1
        pools: 8
        most_requests: 256 * 8 = 2,048
        weights_gib: (4100e6 + 960e6 + 8192 * 256) / 2**30 = 4.714
        pool_bytes: (20 * 0.9 - 2.5) * 2**30 - 5_062_097_152 = 11,580,901,120
        reading_room_gib: 11_580_901_120 / 2**30 * 8 = 86.28
    - table: candidate
      row: {replica.layout.name: EP 8}
      expect:
        room: floor(11_580_901_120 / (1792 * 50000)) * 8 = 1,032
    - table: replica
      row: {layout.name: TP 8 × PP 2}  # the fuller stage has five of the nine layers, and one vocabulary table
      expect:
        stage_share: 5 / 9 = 0.556
        table_bytes: 50e6 * 2 / 8 = 12.5e6
        weights_gib: ((512.5e6 + 960e6) * 5 / 9 + 12.5e6 + 8192 * 256) / 2**30 = 0.775
        pool_bytes: (15.5 * 2**30 - 12.5e6 - 8192 * 256) * 9 / 5 - (512.5e6 + 960e6) = 28.459e9
        reading_room_gib: 0
        overlapped_tokens: 2048 * (2 + 1) = 6,144

windows, state and compressed attention must fit at start-up:
  scenario: {extends: toys/serving.yaml, grid: {models: compressed, context: [1750, 700, 221000, 222000]}}
  checks:
    - table: deployment
      row: {request.context: 1750}
      expect:
        held_tokens: 1792 + 100 = 1,892  # with the request's buffers
        held_window_tokens: ceil(1000 / 64) * 64 + 64 = 1,088  # a window straddles a block
        request_elements: 25000 * 1750 + 40000 * 1000 = 83.75e6
        request_gib: (83.75e6 * 2 + 20e6) / 2**30 = 0.1746
    - table: deployment
      row: {request.context: 700}
      expect:
        held_window_tokens: 704 + 100 = 804  # the window is not yet full
    - table: replica
      row: {layout.name: 1 GPU}
      expect:
        working_gib: 0.125 + 2 = 2.125
        kept_gib: 3.0 + 0.75 * 2.125 = 4.594  # three quarters of the working memory is over 1 GiB
        pool_bytes: (20 * 0.9 - 3.0) * 2**30 - 4100e6 - 262144 * 256 = 11,939,018,496
        window_token_bytes: 40000 * 2 = 80,000
        flight_tokens: 2048 * 2 = 4,096
        reach_tokens: ceil((1000 + 4096) / 64) * 64 = 5,120
        buffer_token_bytes: 50000 * 2 = 100,000
        startup_base_bytes: 50000 * 100 + 80000 * 64 + 20e6 = 30.12e6
        startup_room_bytes: 11_939_018_496 - 30.12e6 = 11,908,898,496
    - table: replica
      row: {layout.name: TP 2}
      expect:
        state_bytes: 20e6 / 2 = 10e6
        window_token_bytes: 80000 / 2 = 40,000
    - table: candidate
      row: {deployment.request.context: 1750, replica.layout.name: 1 GPU}
      expect:
        room: floor(11_939_018_496 / (50000 * 1892 + 80000 * 1088 + 20e6)) = 59
    # Windows take 80,000 × 5,120 of the room, and buffers 100,000 × 4,096. The rest holds 221,793 tokens.
    - table: candidate
      row: {deployment.request.context: 221000, replica.layout.name: 1 GPU}
      expect: {fits: true, room: 1}
    - table: candidate
      row: {deployment.request.context: 222000, replica.layout.name: 1 GPU}
      expect: {fits: false, room: 0}

each engine allots memory in its own way:
  scenario:
    extends: toys/serving.yaml
    grid: {gpus: [toy, toy-small, toy-large, toy-huge, toy-ampere, toy-pcie], engine: [vllm, sglang, trtllm]}
  checks:
    - {table: setup, row: {request.gpu: toy}, expect: {large_gpu: false, most_requests: 256, step_tokens: 2048}}
    - {table: setup, row: {request.gpu: toy-large}, expect: {large_gpu: true, most_requests: 1024, step_tokens: 8192}}
    - {table: setup, row: {request.gpu: toy-huge}, expect: {step_tokens: 16384}}
    - {table: setup, row: {request.gpu: toy-ampere, request.engine: vllm}, expect: {large_gpu: false}}
    - {table: setup, row: {request.gpu: toy-ampere, request.engine: sglang}, expect: {large_gpu: true}}
    - table: replica
      row: {setup.request.gpu: toy-small, setup.request.engine: vllm, layout.name: 1 GPU}
      expect:  # 90% would leave only 0.9 GiB free, and vLLM keeps 1
        kv_budget_gib: 9 - 2.0 - 4_102_097_152 / 2**30 = 3.180
    - table: replica
      row: {setup.request.gpu: toy-large, setup.request.engine: sglang, layout.name: 1 GPU}
      expect:
        working_gib: 32768 * 1024 * 16 / 2**30 = 0.5  # of its 2,048 requests, 1,024 count
        kept_gib: 10
        kv_budget_gib: 80 - 10 - 4_102_097_152 / 2**30 = 66.180
        flight_tokens: 8192  # its steps do not overlap
    - table: replica
      row: {setup.request.gpu: toy, setup.request.engine: trtllm, layout.name: 1 GPU}
      expect:  # its share is of what the weights and the overhead leave
        kv_budget_gib: (20 - (0.5 + 0.375 + 0.5) - 4_102_097_152 / 2**30) * 0.9 = 13.324
    - table: replica
      row: {setup.request.gpu: toy-pcie, layout.name: TP 2}
      expect:
        overhead_gib: 1.0 + 0.25 = 1.25

a model with every kind of weight and cache, as stored and converted:
  scenario: &assorted
    extends: toys/serving.yaml
    grid: {models: experts, weights: [stored, int4], kv_cache: [bf16, fp8]}
    models:
      experts:
        kv_share_factor: 2
        k_equals_v: "yes"
        figures:
          {stored_format: fp8, attention_bytes: 1.25, mlp_bytes: 1.5, expert_bytes: 0.75, embedding_bytes: 4,
           per_layer_embedding_params: 400e6, tower_params: 300e6, small_params: 10e6, copied_params: 50e6,
           head_params: 40e6, window_kv_elements: 40000, window_kv_heads: 8, window_tokens: 1000,
           indexer_elements: 1000, fp8_extra_bytes: 200, state_bytes: 20e6, max_context: 2000000,
           expert_bias_params: 8e6}
  checks:
    - table: model
      row: {name: experts}
      expect:
        cache_scale: 0.5 / 2 = 0.25  # keys double as values, and two layers share a cache
        latent: false  # its cache has four parts
        live_attention_params: 350e6 + 100e6 * 0.25 = 375e6
        expert_share: 2 / 16 = 0.125
        total_params: 100e6 + 400e6 + 375e6 + 1500e6 + 3840e6 + 10e6 + 300e6 = 6,525e6
        active_params: 100e6 + 400e6 + 375e6 + 1500e6 + 3840e6 / 8 + 10e6 - 8e6 * 7 / 8 = 2,858e6  # idle biases
        kv_kib_per_token: ((25000 + 40000) * 0.25 + 1000) * 2 / 1024 = 33.69
        longest_request_gib: (((25000 * 2e6 + 40000 * 1000) * 0.25 + 1000 * 2e6) * 2 + 20e6) / 2**30 = 27.046
        per_layer_table_bytes: 400e6 * 4 = 1,600e6
        stored_gib: &stored (375e6 * 1.25 + 1500e6 * 1.5 + 3840e6 * 0.75 + 500e6 * 4 + 310e6 * 2) / 2**30 = 7.654
    - {table: model, row: {name: dense}, expect: {cache_scale: 1, expert_share: 0, latent: false}}
    - {table: model, row: {name: sparse}, expect: {latent: true}}
    - table: setup
      row: {request.weights: stored, kv_cache: bf16}
      expect:
        attention_bytes: 1.25
        mlp_bytes: 1.5
        expert_bytes: 0.75
        embedding_bytes: 4
        per_layer_embedding_bytes: 400e6 * 4 = 1,600e6
        weights_gib: *stored
        cache_element_bytes: 2
        cache_extra_bytes: 0
    - table: setup
      row: {request.weights: int4, kv_cache: fp8}
      expect:  # half a byte, and 2.5 bytes of scale and zero point for each 128. Tables are left at 16 bits
        attention_bytes: 0.5 + 2.5 / 128 = 0.5195
        embedding_bytes: 2
        weights_gib: ((375e6 + 1500e6 + 3840e6) * (0.5 + 2.5 / 128) + (500e6 + 310e6) * 2) / 2**30 = 4.274
        cache_element_bytes: 1
        cache_extra_bytes: 200 * 0.25 = 50
    - table: deployment
      row: {setup.kv_cache: fp8}
      expect:
        request_elements: (25000 * 1750 + 40000 * 1000) * 0.25 + 1000 * 1750 = 22,687,500
        request_gib: (22_687_500 + 50 * 1750 + 20e6) / 2**30 = 0.03984
    - table: replica
      row: {setup.request.weights: stored, setup.kv_cache: fp8, layout.name: TP 8 × PP 2}
      expect:
        cache_shards: 8  # the windowed cache has eight parts
        attention_params: 300e6 / 8 + 50e6 + 100e6 * 0.25 / 8 = 90.625e6
        dense_bytes: 90.625e6 * 1.25 + 1500e6 * 1.5 / 8 + 10e6 * 2 = 414,531,250
        expert_bytes: 3840e6 * 0.75 / 8 = 360e6
        table_bytes: (60e6 * 4 + 1600e6 + 300e6 * 2) / 8 = 305e6  # the input table is the larger one
        weights_gib: ((414_531_250 + 360e6) / 2 + 305e6 + 2**20 * 256) / 2**30 = 0.895  # at most 2**20 positions
        full_token_bytes: 25000 * 0.25 / 4 + 1000 + 50 = 2,612.5  # every GPU has the whole index
        window_token_bytes: 40000 * 0.25 / 8 = 1,250

per-layer embeddings can be kept off the GPU:
  scenario: *assorted
  set: {assumptions.offload_embeddings: "yes"}
  checks:
    - table: setup
      expect:
        per_layer_embedding_bytes: 0
        weights_gib: (375e6 * 1.25 + 1500e6 * 1.5 + 3840e6 * 0.75 + 100e6 * 4 + 310e6 * 2) / 2**30 = 6.164

MXFP4 experts are padded, and whole ones may not come out even:
  scenario:
    extends: toys/serving.yaml
    grid: {models: experts, gpus: [toy, toy-huge], weights: mxfp4}
    models: {experts: {figures: {experts: 20}}}
  checks:
    - table: tuned
      row: {setup.request.gpu: toy}
      expect:
        expert_width: 3840e6 / (8 * 20 * 2000 * 3) = 4,000  # layers × experts × width × three matrices
        mxfp4_step: 64
    - {table: tuned, row: {setup.request.gpu: toy-huge}, expect: {mxfp4_step: 128}}
    - table: replica
      row: {setup.request.gpu: toy, layout.name: TP 4}
      expect:  # the model's width goes up in 256s, and a slice of 1,000 in 64s
        padding: 2048 / 2000 * 1024 / 1000 = 1.049
        unevenness: 1
    - table: replica
      row: {setup.request.gpu: toy, layout.name: EP 8}
      expect:
        padding: 2048 / 2000 * 4032 / 4000 = 1.032
        unevenness: 3 / (20 / 8) = 1.2
        expert_bytes: 3840e6 * (0.5 + 1 / 32) / 8 = 255e6
        weights_gib: (1950e6 * (0.5 + 1 / 32) + 255e6 * 1.032192 * 1.2 + 200e6 + 8192 * 256) / 2**30 = 1.447
