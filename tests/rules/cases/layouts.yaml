# Which layouts an engine would start on (docs/starting.md). The figures are those of toys/serving.yaml.

heads, widths and layers must divide:
  scenario:
    extends: toys/serving.yaml
    grid: {models: [dense, experts, windowed, sparse, compressed]}
    models:
      experts: {figures: {layers: 3, split_kv_heads: 4}}
      windowed: {figures: {split_heads: 16, split_kv_heads: 6}}
      sparse: {figures: {split_heads: 16, split_width: 12}}
      compressed: {figures: {split_heads: 16, max_tp: 4}}
  checks:
    - table: replica
      row: {setup.request.model: dense, layout.name: TP 2}
      expect:
        {heads_divide: true, kv_heads_divide: true, widths_divide: true, experts_divide: true, stages_divide: true,
         valid: true, valid_gpus: 2}
    - table: replica
      row: {setup.request.model: dense, layout.name: TP 4}  # two heads
      expect: {heads_divide: false, valid: false, valid_gpus: 0, startup_room_bytes: -1}
    - table: replica
      row: {setup.request.model: dense, layout.name: TP 8 × PP 2}  # it allows no pipeline
      expect: {stages_divide: false, valid: false}
    - table: replica
      row: {setup.request.model: dense, layout.name: EP 8}  # it has no experts to spread
      expect: {experts_divide: false, valid: false}
    - table: replica
      row: {setup.request.model: experts, layout.name: TP 8 × PP 2}  # each of four KV heads is on two GPUs
      expect: {kv_heads_divide: true, stages_divide: true, valid_gpus: 16}
    - table: replica
      row: {setup.request.model: experts, layout.name: TP 8 × PP 4}  # three layers
      expect: {stages_divide: false}
    - table: replica
      row: {setup.request.model: windowed, layout.name: TP 2}  # three of six KV heads each
      expect: {kv_heads_divide: true}
    - table: replica
      row: {setup.request.model: windowed, layout.name: TP 4}
      expect: {kv_heads_divide: false, valid: false}
    - table: replica
      row: {setup.request.model: sparse, layout.name: TP 8}  # a width of 12
      expect: {widths_divide: false, valid: false}
    - table: replica
      row: {setup.request.model: compressed, layout.name: TP 8}  # at most four GPUs to a layer
      expect: {widths_divide: false}

a vocabulary is split once it is rounded up to 64:
  scenario: {extends: toys/serving.yaml}
  set: {models.dense.figures.vocab_size: 350}  # 384 = 3 × 128
  runs:
    - {model: dense, gpu: toy, tp: 3}
    - {model: dense, gpu: toy, tp: 5}
  checks:
    - {table: replica, row: {layout.tp: 3}, expect: {widths_divide: true}}
    - {table: replica, row: {layout.tp: 5}, expect: {widths_divide: false}}

experts stay whole where slices would cut their blocks:
  scenario: &blocks
    extends: toys/serving.yaml
    grid: {models: experts, gpus: [toy, toy-ampere], engine: [vllm, sglang, trtllm], weights: [stored, int4]}
    models:
      experts:  # twelve experts, each four blocks wide
        figures: {stored_format: fp8, experts: 12, split_expert_width: 512, expert_group: 128, finest_expert_group: 32}
  checks:
    - table: setup
      row: {request.gpu: toy, request.engine: vllm}
      expect: {expert_group: 128, finest_expert_group: 32}
    - {table: setup, row: {request.gpu: toy, request.engine: trtllm}, expect: {finest_expert_group: 128}}
    - table: setup
      row: {request.gpu: toy-ampere, request.engine: vllm}
      expect: {finest_expert_group: 128, supported: true}
    - table: setup
      row: {request.gpu: toy-ampere, request.engine: trtllm}
      expect: {supported: false}  # no fp8 weights
    - {table: setup, row: {request.weights: int4}, expect: {expert_group: 1}}
    - {table: replica, row: {layout.name: TP 4, served_as.name: TP 4}, expect: {whole_experts: false, valid: true}}
    - table: replica
      row: {setup.request.engine: vllm, layout.name: TP 8, served_as.name: TP 8 + EP}
      expect: {whole_experts: true, experts_divide: true}
    - table: replica
      row: {setup.request.engine: sglang, layout.name: TP 8}  # it needs the same number on each GPU
      expect: {experts_divide: false}
    - table: replica
      row: {setup.request.engine: vllm, layout.name: EP 16}  # too few for one each
      expect: {experts_divide: false}

a wide layout may copy experts to make up an even share:
  scenario: {extends: toys/serving.yaml, grid: {models: experts, engine: [sglang, vllm]}}
  set: {models.experts.figures.experts: 20}
  checks:
    - {table: replica, row: {setup.request.engine: sglang, layout.name: TP 4}, expect: {experts_deal: true}}
    - {table: replica, row: {setup.request.engine: sglang, layout.name: EP 8}, expect: {experts_deal: false}}
    - {table: replica, row: {setup.request.engine: vllm, layout.name: EP 8}, expect: {experts_deal: true}}
    - {table: replica, row: {setup.request.engine: sglang, layout.name: EP 16}, expect: {experts_deal: true}}
    - {table: replica, row: {setup.request.engine: sglang, layout.name: EP 32}, expect: {experts_deal: false}}

only a pinned layout writes answers:
  scenario: {extends: toys/serving.yaml, grid: {models: experts, layout: [auto, TP 2, TP 4 + EP]}}
  checks:
    - {table: replica, row: {setup.request.layout: auto, layout.name: TP 4}, expect: {wanted: true}}
    - {table: replica, row: {setup.request.layout: TP 2, layout.name: TP 2}, expect: {wanted: true, valid_gpus: 2}}
    - table: replica
      row: {setup.request.layout: TP 2, layout.name: TP 4}
      expect: {wanted: false, valid: true, valid_gpus: 0, whole_experts: false}
    - table: candidate
      row: {replica.setup.request.layout: TP 2, replica.layout.name: TP 4}
      expect: {fits: true, room: 0}
    - table: replica
      row: {setup.request.layout: TP 4 + EP, layout.name: TP 4}  # its experts could have been sliced
      expect: {wanted: true, whole_experts: true}
    - {table: replica, row: {setup.request.layout: TP 4 + EP, layout.name: TP 8}, expect: {wanted: false}}

a run without expert parallelism needs an engine that cuts the blocks:
  scenario: *blocks
  runs:
    - {model: experts, gpu: toy, tp: 8, engine: vllm}
    - {model: experts, gpu: toy, tp: 8, engine: trtllm}
  checks:  # a slice is 512 / 8 = 64 wide: two groups of 32, but half of one of 128
    - {table: replica, row: {setup.request.engine: vllm}, expect: {experts_divide: true}}
    - {table: replica, row: {setup.request.engine: trtllm}, expect: {experts_divide: false}}

names find their rows:  # the first model and GPU of the catalog, whatever their figures
  scenario: {grid: {models: llama-1-7b, gpus: T4, context: 1k, users: 1, weights: int8, engine: sglang}}
  checks:
    - table: setup
      expect:
        model: 1
        gpu: 1
        price: 1
        engine: 2  # after vllm
        format: 3  # after bf16 and fp8
    - {table: verdict, expect: {model: 1}}

a set-up finds its kernels and coefficients:  # Hopper is the fourth of nine generations, and SGLang the second engine
  scenario: {extends: toys/serving.yaml, grid: {engine: sglang}}
  checks:
    - table: setup
      expect:
        kernels: 9 + 4 = 13
    - table: tuned
      expect:  # the base comes first
        generation: 1 + 4 = 5
        engine: 1 + 9 + 2 = 12
