# What each model_type implies beyond the keys in its files, after the classes of the transformers library.
# Plain keys are defaults for the fields of Spec (spec.py); a config's own keys override them.
#   base:    start from an earlier entry
#   nested:  sizes that a text_config may leave out. A top-level file without them is refused.
#   keys:    the config keys that a field is read from, where they are not the usual ones (keys.py)
#   assumes: defaults for the config keys of indirect.py
# `overflows_float16` follows the list in vLLM 0.36, config/model.py.

# Llama and its kin
llama:
  nested: {hidden_size: 4096, mlp_width: 11008, layers: 32, heads: 32, vocab_size: 32000, max_context: 2048}
mllama: {extra_input_rows: 8, kv_heads: 8}
llama4:
  kv_heads: 8
  head_dim: 128
  chunk_tokens: 8192
  full_every: 4
  shared_experts: 1
  qk_norm_span: weightless
  keys: {mlp_width: [intermediate_size_mlp], expert_width: [intermediate_size]}
mistral:
  kv_heads: 8
  sliding_window: 4096
  nested: {hidden_size: 4096, mlp_width: 14336, layers: 32, heads: 32, vocab_size: 32000, max_context: 131072}
ministral: {base: mistral}
ministral3: {kv_heads: 8, head_dim: 128}
mixtral: {kv_heads: 8, module_names: &numbered {gate_proj: w1, up_proj: w3, down_proj: w2}}
granite: {}
granitemoe: {}
granitemoeshared: {}
bitnet: {}
internlm2:
  module_names: {<<: *numbered, q_proj: wqkv, k_proj: wqkv, v_proj: wqkv, o_proj: wo}
internlm3: {kv_heads: 2}
minicpm: {tied_embeddings: true}
exaone: {}
exaone4: {qk_norm: true, sliding_window: 4096, full_every: 4}
smollm3: {tied_embeddings: true, use_window: false, kv_heads: 4, assumes: {irregular_windows: true}}
seed_oss: {attention_bias: true, output_bias: false, head_dim: 128, kv_heads: 8}
apertus: {gated_mlp: false, qk_norm: true}
arcee: {gated_mlp: false}
nemotron: {gated_mlp: false, norm_bias: true}
nemotron-nas: {}
openelm: {assumes: {ffn_dim_divisor: 256}}
stablelm: {norm_bias: true, qk_norm_span: layer, rotary_share: 0.25}
cohere: {tied_embeddings: true, norms_per_layer: 1, qk_norm_span: layer}
cohere2: {base: cohere, sliding_window: 4096, full_every: 4}
olmo: {norms_per_layer: 0, final_norm: false}
olmo2: {qk_norm: true, qk_norm_span: layer}
olmo3: {base: olmo2, sliding_window: 4096, full_every: 4}
olmoe: {base: olmo2}
phi:
  {gated_mlp: false, norms_per_layer: 1, norm_bias: true, attention_bias: true, mlp_bias: true, head_bias: true,
   module_names: {o_proj: dense, up_proj: fc1, down_proj: fc2}}
phi3:
  module_names: {q_proj: qkv_proj, k_proj: qkv_proj, v_proj: qkv_proj, gate_proj: gate_up_proj, up_proj: gate_up_proj}
phimoe: {norm_bias: true, kv_heads: 8, module_names: *numbered}
gpt_oss:
  {kv_heads: 8, head_dim: 64, sliding_window: 128, full_every: 2, attention_bias: true, attention_sinks: true,
   mlp_bias: true, router_bias: true}

# Qwen
qwen2: {qkv_bias: true, use_window: false, sliding_window: 4096, window_from_layer: 28}
qwen2_vl: {base: qwen2, window_from_layer: 80}
qwen2_5_vl: {base: qwen2_vl}
qwen2_moe: {qkv_bias: true, use_window: false, shared_gate: true, assumes: {irregular_windows: true}}
qwen3: {base: qwen2, qkv_bias: false, qk_norm: true, head_dim: 128}
qwen3_vl: {base: qwen3}
qwen3_moe: {qk_norm: true, use_window: false, sliding_window: 4096, kv_heads: 4, keys: {window_from_layer: []}}
qwen3_vl_moe: {qk_norm: true, use_window: false}
qwen3_next:
  {qk_norm: true, gated_attention: true, shared_gate: true, kv_heads: 2, head_dim: 256, rotary_share: 0.25, full_every: 4,
   state_kind: delta_net, state_heads: 32, state_head_dim: 128, state_groups: 16, state_size: 128, conv_kernel: 4,
   prediction_layers: 1}  # the config has no key for it, and vLLM 0.36 loads one (models/qwen3_next_mtp.py)
qwen3_5: {base: qwen3_next, kv_heads: 4}
qwen3_5_moe: {base: qwen3_next}

# Gemma
gemma: {tied_embeddings: true, head_dim: 256, max_context: 8192}
gemma2: {base: gemma, norms_per_layer: 4, kv_heads: 4, sliding_window: 4096, full_every: 2, overflows_float16: true}
gemma3:
  {base: gemma2, qk_norm: true, full_every: 6, heads: 8, vocab_size: 262208, max_context: 131072,
   nested: {hidden_size: 2304, mlp_width: 9216, layers: 26}}
gemma3n:
  {base: gemma3, kv_heads: 2, sliding_window: 512, full_every: 5, vocab_size: 262400, max_context: 32768,
   per_layer_input: 256, per_layer_vocab: 262144, shared_kv_layers: 15, altup_inputs: 4, laurel_rank: 64,
   overflows_float16: false,
   nested: {hidden_size: 2048, mlp_width: 16384, layers: 35}}
gemma4:
  {base: gemma3, sliding_window: 512, vocab_size: 262144, full_head_dim: 512, per_layer_input: 256,
   per_layer_vocab: 262144, mlp_beside_experts: true, last_layer_full: true, assumes: {enable_moe_block: false},
   module_names: {mlp.experts: experts}, overflows_float16: false,
   nested: {hidden_size: 2304, mlp_width: 9216, layers: 30}}

# Latent attention and other mixtures of experts
deepseek: {}
deepseek_v2: {kv_rank: 512, query_rank: 1536, nope_dim: 128, rope_dim: 64, value_dim: 128, shared_experts: 2}
deepseek_v3: {base: deepseek_v2, shared_experts: 1, first_dense_layers: 3}
deepseek_v32: {base: deepseek_v3, index_dim: 128, index_heads: 64, index_tokens: 2048}
deepseek_v4: {shared_experts: 1, residual_streams: 4, sliding_window: 128, module_names: *numbered}
kimi_k2: {base: deepseek_v3}
minicpm3: {tied_embeddings: true, kv_rank: 256, query_rank: 768, nope_dim: 64, rope_dim: 32}
glm:
  {attention_bias: true, output_bias: false, head_dim: 128, kv_heads: 2, rotary_share: 0.5,
   module_names: {gate_proj: gate_up_proj, up_proj: gate_up_proj}}
glm4: {base: glm, norms_per_layer: 4, overflows_float16: true}
glm4v: {base: glm, norms_per_layer: 4}
glm4_moe: {output_bias: false, kv_heads: 8, shared_experts: 1, first_dense_layers: 1}
glm4v_moe: {base: glm4_moe}
glm4_moe_lite: {base: deepseek_v3, query_rank: 768, nope_dim: 192, value_dim: 256, first_dense_layers: 1}
glm_moe_dsa: {base: deepseek_v32, query_rank: 2048, nope_dim: 192, value_dim: 256, index_heads: 32}
ernie4_5: {tied_embeddings: true, kv_heads: 2, head_dim: 128}
ernie4_5_moe: {tied_embeddings: true, kv_heads: 4, router_bias: true, shared_experts: 2, first_dense_layers: 1}
hunyuan: {qk_norm: true}
hunyuan_v1_dense: {base: hunyuan}
hunyuan_v1_moe: {base: hunyuan, shared_experts: 1}
minimax_m2: {qk_norm: true, qk_norm_span: layer, kv_heads: 8, head_dim: 128, module_names: *numbered}

# Hybrids and state-space models
minimax_text_01: {state_kind: lightning, module_names: *numbered}
minimax: {base: minimax_text_01, full_every: 2, full_offset: 0}
minimax_m1: {base: minimax_text_01}
jamba:
  {state_kind: mamba1, state_expand: 2, state_size: 16, conv_kernel: 4, kv_heads: 8, full_every: 8, full_offset: 4,
   experts_every: 2, experts_offset: 1}
nemotron_h: {state_kind: mamba2, gated_mlp: false, head_dim: 128, state_size: 128, state_groups: 8, conv_kernel: 4}
bamba: {state_kind: mamba2}
granitemoehybrid:
  state_kind: mamba2
  mlp_beside_experts: true
  keys: {mlp_width: [shared_intermediate_size], expert_width: [intermediate_size], shared_width: []}
mamba: {state_kind: mamba1, state_expand: 2, state_size: 16, conv_kernel: 4, feeds: [none], tied_embeddings: true}
falcon_mamba: {base: mamba}
mamba2: {state_kind: mamba2, feeds: [none], keys: {heads: [], state_heads: [num_heads], state_head_dim: [head_dim]}}
lfm2:
  {state_kind: convolution, conv_kernel: 3, qk_norm: true, tied_embeddings: true,
   module_names: &lfm2 {<<: *numbered, o_proj: out_proj, linear_attn: conv},
   keys: {mlp_width: [block_ff_dim, intermediate_size]}, assumes: {block_auto_adjust_ff_dim: true}}
lfm2_moe: {state_kind: convolution, conv_kernel: 3, qk_norm: true, tied_embeddings: true, module_names: *lfm2}

# Before Llama: biases throughout, and MLPs of two matrices
gpt_neox:
  {gated_mlp: false, norm_bias: true, attention_bias: true, mlp_bias: true, rotary_share: 0.25,
   module_names: &neox {q_proj: query_key_value, k_proj: query_key_value, v_proj: query_key_value, o_proj: dense,
                        up_proj: dense_h_to_4h, down_proj: dense_4h_to_h}}
bloom: {base: gpt_neox, rotary_share: 1.0, tied_embeddings: true}
starcoder2: {base: bloom, kv_heads: 2, module_names: {up_proj: c_fc, down_proj: c_proj}}
gpt2:
  {base: bloom, learned_positions: true, max_context: 1024,
   module_names: {q_proj: c_attn, k_proj: c_attn, v_proj: c_attn, o_proj: c_proj, up_proj: c_fc, down_proj: c_proj}}
openai-gpt: {base: gpt2, final_norm: false, max_context: 512}
gpt_bigcode: {base: gpt2, assumes: {multi_query: true}, keys: {kv_heads: []}}
opt: {base: gpt2, extra_input_rows: 2, module_names: {o_proj: out_proj, up_proj: fc1, down_proj: fc2}}
gptj:
  {gated_mlp: false, norm_bias: true, norms_per_layer: 1, mlp_bias: true, head_bias: true,
   module_names: {o_proj: out_proj, up_proj: fc_in, down_proj: fc_out}}
codegen: {base: gptj}
falcon:
  {gated_mlp: false, norm_bias: true, tied_embeddings: true, max_context: 2048, module_names: *neox,
   assumes: {multi_query: true, parallel_attn: true}}

# Encoders
bert: {base: gpt2, encoder: true, max_context: 512, extra_input_rows: 2, module_names: {}}
roberta: {base: bert}
xlm-roberta: {base: bert}
camembert: {base: bert}
mpnet: {base: bert, extra_input_rows: 0}
distilbert:
  {base: bert, extra_input_rows: 0, encoder_head: none, keys: {hidden_size: [dim], mlp_width: [hidden_dim]}}
