# The catalog of models. The keys are the fields of Spec (planner/models/spec.py), and:
#   family: the model_type whose defaults apply (planner/models/config/families.yaml)
#   base:   an earlier entry to start from
#   source: where the dimensions come from. "config.json of X" is the file of the Hugging Face model X.
#           X is also the checkpoint to serve, unless "served from Y" names another (checkpoint_of, in models.py).

# Llama
llama-1-7b:
  {family: llama, layers: 32, hidden_size: 4096, heads: 32, mlp_width: 11008, vocab_size: 32000, max_context: 2048,
   source: "config.json of huggyllama/llama-7b, as listed by RahulSChand/gpu_poor"}
llama-1-13b:
  {base: llama-1-7b, layers: 40, hidden_size: 5120, heads: 40, mlp_width: 13824,
   source: "second-hand: cli99/llm-analysis's record of decapoda-research/llama-13b-hf, and the MLP width of Llama 2 13B"}
llama-1-33b:
  {base: llama-1-7b, layers: 60, hidden_size: 6656, heads: 52, mlp_width: 17920,
   source: dimensions from config.json of TheBloke/Wizard-Vicuna-30B-Uncensored-GPTQ; a fine-tune of it; 16-bit weights}
llama-1-65b:
  {base: llama-1-7b, layers: 80, hidden_size: 8192, heads: 64, mlp_width: 22016,
   source: "second-hand: cli99/llm-analysis's record of decapoda-research/llama-65b-hf; the MLP width gives the count of 65.3 B"}
alpaca-7b:
  {base: llama-1-7b,
   source: "as llama-1-7b, which it fine-tunes; unverified: any tokens that it adds"}
llama-2-7b: {base: llama-1-7b, max_context: 4096, source: config.json of meta-llama/Llama-2-7b-hf}
llama-2-13b:
  {base: llama-1-13b, max_context: 4096,
   source: "config.json of meta-llama/Llama-2-13b-hf, as listed by RahulSChand/gpu_poor and litgpt 0.5.13"}
llama-2-70b:
  {base: llama-2-7b, layers: 80, hidden_size: 8192, heads: 64, kv_heads: 8, mlp_width: 28672,
   source: "config.json of meta-llama/Llama-2-70b-hf, as listed by RahulSChand/gpu_poor and litgpt 0.5.13"}
codellama-34b:
  {base: llama-2-70b, layers: 48, mlp_width: 22016, max_context: 16384,
   source: config.json of codellama/CodeLlama-34b-Instruct-hf}
llama-3-8b:
  {family: llama, layers: 32, hidden_size: 4096, heads: 32, kv_heads: 8, mlp_width: 14336, vocab_size: 128256,
   max_context: 8192,
   source: "litgpt 0.5.13's record of meta-llama/Meta-Llama-3-8B, which gives the Hub's parameter count exactly"}
llama-3-70b:
  {base: llama-3-8b, layers: 80, hidden_size: 8192, heads: 64, mlp_width: 28672,
   source: config.json of meta-llama/Meta-Llama-3-70B}
llama-3.1-8b:
  {base: llama-3-8b, max_context: 131072, trained_context: 8192,
   source: config.json of meta-llama/Meta-Llama-3.1-8B}
llama-3.1-70b:
  {base: llama-3-70b, max_context: 131072, trained_context: 8192,
   source: config.json of meta-llama/Meta-Llama-3.1-70B}
llama-3.1-405b:
  {base: llama-3.1-8b, layers: 126, hidden_size: 16384, heads: 128, mlp_width: 53248,
   source: config.json of meta-llama/Meta-Llama-3.1-405B}
llama-3.2-1b:
  {base: llama-3.1-8b, layers: 16, hidden_size: 2048, mlp_width: 8192, tied_embeddings: true,
   source: config.json of meta-llama/Llama-3.2-1B-Instruct}
llama-3.2-3b:
  {base: llama-3.2-1b, layers: 28, hidden_size: 3072, heads: 24,
   source: config.json of meta-llama/Llama-3.2-3B-Instruct}
llama-3.2-11b-vision:
  {base: llama-3.1-8b, family: mllama, layers: 40, cross_layers: [3, 8, 13, 18, 23, 28, 33, 38],
   tower_params: 895028755,
   source: config.json of meta-llama/Llama-3.2-11B-Vision-Instruct}
llama-3.3-70b: {base: llama-3.1-70b, source: config.json of unsloth/Llama-3.3-70B-Instruct}
llama-4-scout:
  {family: llama4, layers: 48, hidden_size: 5120, heads: 40, kv_heads: 8, mlp_width: 16384, vocab_size: 202048,
   max_context: 10485760, trained_context: 8192, experts: 16, experts_per_token: 1, expert_width: 8192,
   tower_params: 871932416,
   source: config.json of meta-llama/Llama-4-Scout-17B-16E-Instruct}
llama-4-maverick:
  {base: llama-4-scout, experts: 128, experts_every: 2, max_context: 1048576, trained_context: 0,
   source: dimensions from config.json of meta-llama/Llama-4-Maverick-17B-128E-Instruct-FP8; 16-bit weights;
     served from meta-llama/Llama-4-Maverick-17B-128E-Instruct}
tulu-3-8b:
  {base: llama-3.1-8b,
   source: "as llama-3.1-8b, which it fine-tunes; unverified: any tokens that it adds"}
tulu-3-70b:
  {base: llama-3.1-70b,
   source: "as llama-3.1-70b, which it fine-tunes; unverified: any tokens that it adds"}
tulu-3-405b:
  {base: llama-3.1-405b,
   source: "as llama-3.1-405b, which it fine-tunes; unverified: any tokens that it adds"}

# Qwen. Qwen2.5 has the Instruct models' limit, since those are what people serve. Some base models allow 131,072.
qwen2.5-0.5b:
  {family: qwen2, layers: 24, hidden_size: 896, heads: 14, kv_heads: 2, mlp_width: 4864, vocab_size: 151936,
   max_context: 32768, tied_embeddings: true,
   source: config.json of Qwen/Qwen2.5-0.5B}
qwen2.5-1.5b:
  {base: qwen2.5-0.5b, layers: 28, hidden_size: 1536, heads: 12, mlp_width: 8960,
   source: "config.json of Qwen/Qwen2.5-1.5B-Instruct, as copied in inference-sim/inference-sim"}
qwen2.5-3b:
  {base: qwen2.5-0.5b, layers: 36, hidden_size: 2048, heads: 16, mlp_width: 11008,
   source: "config.json of Qwen/Qwen2.5-3B, as copied in sgl-project/ome"}
qwen2.5-7b:
  {family: qwen2, layers: 28, hidden_size: 3584, heads: 28, kv_heads: 4, mlp_width: 18944, vocab_size: 152064,
   max_context: 32768,
   source: config.json of Qwen/Qwen2.5-7B-Instruct}
qwen2.5-14b:
  {base: qwen2.5-7b, layers: 48, hidden_size: 5120, heads: 40, kv_heads: 8, mlp_width: 13824,
   source: "dimensions from config.json of Qwen/Qwen2.5-14B, as copied in citsjtu2020/LLM-Prof; the Instruct model's context"}
qwen2.5-32b:
  {base: qwen2.5-14b, layers: 64, mlp_width: 27648,
   source: "dimensions from config.json of Qwen/Qwen2.5-32B, as copied in citsjtu2020/LLM-Prof; the Instruct model's context"}
qwen2.5-72b:
  {base: qwen2.5-7b, layers: 80, hidden_size: 8192, heads: 64, kv_heads: 8, mlp_width: 29568,
   source: dimensions from config.json of Qwen/Qwen2.5-72B; the Instruct model's context}
qwen2.5-vl-7b:
  {base: qwen2.5-7b, max_context: 128000, tower_params: 676550144,
   source: config.json of Qwen/Qwen2.5-VL-7B-Instruct}
qwen3-0.6b:
  {family: qwen3, layers: 28, hidden_size: 1024, heads: 16, kv_heads: 8, mlp_width: 3072, vocab_size: 151936,
   max_context: 40960, tied_embeddings: true,
   source: config.json of Qwen/Qwen3-0.6B}
qwen3-1.7b:
  {base: qwen3-0.6b, hidden_size: 2048, mlp_width: 6144,
   source: "config.json of Qwen/Qwen3-1.7B, as copied in aiconfigurator-core 0.12.0"}
qwen3-4b:
  {base: qwen3-0.6b, layers: 36, hidden_size: 2560, heads: 32, mlp_width: 9728,
   source: dimensions from config.json of Qwen/Qwen3-4B-AWQ; 16-bit weights;
     served from Qwen/Qwen3-4B}
qwen3-8b:
  {base: qwen3-4b, hidden_size: 4096, mlp_width: 12288, tied_embeddings: false,
   source: config.json of Qwen/Qwen3-8B}
qwen3-14b:
  {base: qwen3-8b, layers: 40, hidden_size: 5120, heads: 40, mlp_width: 17408,
   source: "config.json of Qwen/Qwen3-14B, as copied in citsjtu2020/LLM-Prof"}
qwen3-32b:
  {base: qwen3-8b, layers: 64, hidden_size: 5120, heads: 64, mlp_width: 25600,
   source: config.json of Qwen/Qwen3-32B}
qwen3-30b-a3b:
  {family: qwen3_moe, layers: 48, hidden_size: 2048, heads: 32, kv_heads: 4, mlp_width: 6144, vocab_size: 151936,
   max_context: 40960, head_dim: 128, experts: 128, experts_per_token: 8, expert_width: 768,
   source: config.json of Qwen/Qwen3-30B-A3B}
qwen3-235b-a22b:
  {base: qwen3-30b-a3b, layers: 94, hidden_size: 4096, heads: 64, mlp_width: 12288, expert_width: 1536,
   source: config.json of Qwen/Qwen3-235B-A22B}
qwen3-coder-480b-a35b:
  {base: qwen3-30b-a3b, layers: 62, hidden_size: 6144, heads: 96, kv_heads: 8, mlp_width: 8192, max_context: 262144,
   experts: 160, expert_width: 2560,
   source: config.json of Qwen/Qwen3-Coder-480B-A35B-Instruct}
qwen3-next-80b-a3b:
  {family: qwen3_next, layers: 48, hidden_size: 2048, heads: 16, kv_heads: 2, mlp_width: 5120, vocab_size: 151936,
   max_context: 262144, experts: 512, experts_per_token: 10, expert_width: 512, shared_experts: 1,
   source: config.json of Qwen/Qwen3-Next-80B-A3B-Instruct}
qwen3.5-27b:
  {family: qwen3_5, layers: 64, hidden_size: 5120, heads: 24, kv_heads: 4, mlp_width: 17408, vocab_size: 248320,
   max_context: 262144, state_heads: 48, state_dtype: float32, tower_params: 460730096,
   source: config.json of Qwen/Qwen3.5-27B}
qwen3.5-35b-a3b:
  {family: qwen3_5_moe, layers: 40, hidden_size: 2048, heads: 16, kv_heads: 2, vocab_size: 248320,
   max_context: 262144, experts: 256, experts_per_token: 8, expert_width: 512, shared_experts: 1,
   state_dtype: float32, tower_params: 446571248,
   source: config.json of Qwen/Qwen3.5-35B-A3B}
qwen3.5-397b-a17b:
  {base: qwen3.5-35b-a3b, layers: 60, hidden_size: 4096, heads: 32, experts: 512, experts_per_token: 10,
   expert_width: 1024, state_heads: 64, tower_params: 456010480,
   source: config.json of Qwen/Qwen3.5-397B-A17B}

# DeepSeek and Kimi
deepseek-v2-lite:
  {family: deepseek_v2, layers: 27, hidden_size: 2048, heads: 16, mlp_width: 10944, vocab_size: 102400,
   max_context: 163840, trained_context: 4096, query_rank: 0, experts: 64, experts_per_token: 6, expert_width: 1408,
   first_dense_layers: 1,
   source: config.json of deepseek-ai/DeepSeek-V2-Lite}
deepseek-v2:
  {base: deepseek-v2-lite, layers: 60, hidden_size: 5120, heads: 128, mlp_width: 12288, query_rank: 1536,
   experts: 160, expert_width: 1536,
   source: config.json of deepseek-ai/DeepSeek-V2}
deepseek-v3:
  {family: deepseek_v3, layers: 61, hidden_size: 7168, heads: 128, mlp_width: 18432, vocab_size: 129280,
   max_context: 163840, trained_context: 4096, experts: 256, experts_per_token: 8, expert_width: 2048,
   weights: fp8-block, prediction_layers: 1,
   source: config.json of deepseek-ai/DeepSeek-V3}
deepseek-r1: {base: deepseek-v3, source: config.json of deepseek-ai/DeepSeek-R1}
deepseek-v3.2:
  {base: deepseek-v3, family: deepseek_v32, weights: fp8-block-ue8m0,
   source: config.json of deepseek-ai/DeepSeek-V3.2}
deepseek-v4-flash:
  {family: deepseek_v4, layers: 43, hidden_size: 4096, heads: 64, vocab_size: 129280, max_context: 1048576,
   trained_context: 65536, head_dim: 512, rotary_share: 0.125, query_rank: 1024, output_rank: 1024, output_groups: 8,
   index_dim: 128, index_heads: 64, index_tokens: 512, experts: 256, experts_per_token: 6, expert_width: 2048,
   weights: fp8-block-ue8m0, expert_weights: mxfp4, compress_ratios: [0, 0, 4, 128, 4, 128, 4, 128, 4, 128, 4, 128, 4,
   128, 4, 128, 4, 128, 4, 128, 4, 128, 4, 128, 4, 128, 4, 128, 4, 128, 4, 128, 4, 128, 4, 128, 4, 128, 4, 128, 4,
   128, 4], prediction_layers: 1,
   source: config.json of deepseek-ai/DeepSeek-V4-Flash}
kimi-k2:
  {base: deepseek-v3, heads: 64, vocab_size: 163840, max_context: 131072, experts: 384, first_dense_layers: 1,
   prediction_layers: 0,
   source: config.json of moonshotai/Kimi-K2-Instruct}
kimi-k2.5:
  {base: kimi-k2, max_context: 262144, tower_params: 471143920, weights: bf16, expert_weights: int4-group-32,
   source: config.json of moonshotai/Kimi-K2.5}

# OpenAI
gpt-1:
  {family: openai-gpt, layers: 12, hidden_size: 768, heads: 12, vocab_size: 40478, max_context: 512,
   source: config.json of openai-community/openai-gpt}
gpt-2:
  {family: gpt2, layers: 12, hidden_size: 768, heads: 12, vocab_size: 50257, max_context: 1024,
   source: config.json of openai-community/gpt2}
gpt-2-xl:
  {base: gpt-2, layers: 48, hidden_size: 1600, heads: 25,
   source: "config.json of openai-community/gpt2-xl, as copied in BrendanJamesLynskey/llm-architectures-explained"}
gpt-3:
  {base: gpt-2, layers: 96, hidden_size: 12288, heads: 96, max_context: 2048,
   source: "second-hand, from the GPT-3 paper (Brown et al. 2020): no config is published. Its banded layers are counted as full"}
gpt-oss-20b:
  {family: gpt_oss, layers: 24, hidden_size: 2880, heads: 64, kv_heads: 8, vocab_size: 201088, max_context: 131072,
   trained_context: 4096, experts: 32, experts_per_token: 4, expert_width: 2880, expert_weights: mxfp4,
   source: config.json of openai/gpt-oss-20b}
gpt-oss-120b: {base: gpt-oss-20b, layers: 36, experts: 128, source: config.json of openai/gpt-oss-120b}

# Gemma
gemma-7b:
  {family: gemma, layers: 28, hidden_size: 3072, heads: 16, mlp_width: 24576, vocab_size: 256000,
   source: config.json of google/gemma-7b}
gemma-2-2b:
  {family: gemma2, layers: 26, hidden_size: 2304, heads: 8, kv_heads: 4, mlp_width: 9216, vocab_size: 256000,
   source: config.json of google/gemma-2-2b}
gemma-2-9b:
  {base: gemma-2-2b, layers: 42, hidden_size: 3584, heads: 16, kv_heads: 8, mlp_width: 14336,
   source: config.json of google/gemma-2-9b}
gemma-2-27b:
  {base: gemma-2-2b, layers: 46, hidden_size: 4608, heads: 32, kv_heads: 16, mlp_width: 36864, head_dim: 128,
   source: "litgpt 0.5.13's record of google/gemma-2-27b, which gives the Hub's parameter count exactly"}
gemma-3-1b:
  {family: gemma3, layers: 26, hidden_size: 1152, heads: 4, kv_heads: 1, mlp_width: 6912, vocab_size: 262144,
   max_context: 32768, sliding_window: 512,
   source: config.json of google/gemma-3-1b-it}
gemma-3-4b:
  {family: gemma3, layers: 34, hidden_size: 2560, heads: 8, kv_heads: 4, mlp_width: 10240, sliding_window: 1024,
   tower_params: 419816304,
   source: config.json of google/gemma-3-4b-it}
gemma-3-12b:
  {base: gemma-3-4b, layers: 48, hidden_size: 3840, heads: 16, kv_heads: 8, mlp_width: 15360, tower_params: 421290864,
   source: "the transformers script that wrote the config of google/gemma-3-12b-it, and litgpt 0.5.13"}
gemma-3-27b:
  {base: gemma-3-4b, layers: 62, hidden_size: 5376, heads: 32, kv_heads: 16, mlp_width: 21504, head_dim: 128,
   tower_params: 423060336,
   source: config.json of google/gemma-3-27b-it}
gemma-3n-e4b:
  {family: gemma3n, layers: 35, hidden_size: 2048, heads: 8, kv_heads: 2, mlp_width: 16384,
   source: "the defaults of the transformers 5.27.1 class, for the text model alone"}
gemma-4-e2b:
  {family: gemma4, layers: 35, hidden_size: 1536, heads: 8, kv_heads: 1, mlp_width: 6144, full_every: 5,
   shared_kv_layers: 20, wide_mlp_when_shared: true, rotary_share: 0.25, tower_params: 475728160,
   source: config.json of google/gemma-4-E2B-it}
gemma-4-e4b:
  {family: gemma4, layers: 42, hidden_size: 2560, heads: 8, kv_heads: 2, mlp_width: 10240, shared_kv_layers: 18,
   rotary_share: 0.25, tower_params: 478087456,
   source: config.json of google/gemma-4-E4B-it}
gemma-4-31b:
  {family: gemma4, layers: 60, hidden_size: 5376, heads: 32, kv_heads: 16, mlp_width: 21504, max_context: 262144,
   sliding_window: 1024, full_kv_heads: 4, full_layers_lack_v: true, per_layer_input: 0, rotary_share: 0.25,
   tower_params: 575741232,
   source: config.json of google/gemma-4-31B-it}
gemma-4-26b-a4b:
  {base: gemma-4-31b, layers: 30, hidden_size: 2816, heads: 16, kv_heads: 8, mlp_width: 2112, full_kv_heads: 2,
   experts: 128, experts_per_token: 8, expert_width: 704, tower_params: 572792112,
   source: config.json of google/gemma-4-26B-A4B}

# Mistral
mistral-7b:
  {family: mistral, layers: 32, hidden_size: 4096, heads: 32, kv_heads: 8, mlp_width: 14336, vocab_size: 32000,
   max_context: 32768,
   source: config.json of mistralai/Mistral-7B-v0.1}
mistral-nemo-12b:
  {base: mistral-7b, layers: 40, hidden_size: 5120, vocab_size: 131072, max_context: 131072, head_dim: 128,
   sliding_window: 0,
   source: config.json of mistralai/Mistral-Nemo-Instruct-2407}
mistral-small-24b:
  {base: mistral-nemo-12b, mlp_width: 32768, max_context: 32768,
   source: config.json of mistralai/Mistral-Small-24B-Instruct-2501}
mixtral-8x7b:
  {base: mistral-7b, family: mixtral, experts: 8, experts_per_token: 2,
   source: config.json of mistralai/Mixtral-8x7B-v0.1}
mixtral-8x22b:
  {base: mixtral-8x7b, layers: 56, hidden_size: 6144, heads: 48, mlp_width: 16384, max_context: 65536,
   vocab_size: 32768,
   source: "config.json of mistralai/Mixtral-8x22B-Instruct-v0.1, as copied in inference-sim/inference-sim"}

# GLM and MiniMax
glm-4.5-air:
  {family: glm4_moe, layers: 46, hidden_size: 4096, heads: 96, kv_heads: 8, mlp_width: 10944, vocab_size: 151552,
   max_context: 131072, head_dim: 128, rotary_share: 0.5, attention_bias: true, experts: 128, experts_per_token: 8,
   expert_width: 1408, prediction_layers: 1,
   source: config.json of zai-org/GLM-4.5-Air}
glm-4.5:
  {base: glm-4.5-air, layers: 92, hidden_size: 5120, mlp_width: 12288, qk_norm: true, experts: 160,
   expert_width: 1536, first_dense_layers: 3,
   source: config.json of zai-org/GLM-4.5}
glm-5:
  {family: glm_moe_dsa, layers: 78, hidden_size: 6144, heads: 64, mlp_width: 12288, vocab_size: 154880,
   max_context: 202752, experts: 256, experts_per_token: 8, expert_width: 2048, prediction_layers: 1,
   source: config.json of zai-org/GLM-5}
minimax-m2.5:
  {family: minimax_m2, layers: 62, hidden_size: 3072, heads: 48, kv_heads: 8, vocab_size: 200064, max_context: 196608,
   rotary_share: 0.5, experts: 256, experts_per_token: 8, expert_width: 1536, weights: fp8-block,
   source: config.json of MiniMaxAI/MiniMax-M2.5}

# Phi
phi-2:
  {family: phi, layers: 32, hidden_size: 2560, heads: 32, mlp_width: 10240, vocab_size: 51200, max_context: 2048,
   rotary_share: 0.4,
   source: config.json of microsoft/phi-2}
phi-4:
  {family: phi3, layers: 40, hidden_size: 5120, heads: 40, kv_heads: 10, mlp_width: 17920, vocab_size: 100352,
   max_context: 16384,
   source: config.json of microsoft/phi-4}
phi-4-mini:
  {family: phi3, layers: 32, hidden_size: 3072, heads: 24, kv_heads: 8, mlp_width: 8192, vocab_size: 200064,
   max_context: 131072, trained_context: 4096, rotary_share: 0.75, tied_embeddings: true,
   source: config.json of microsoft/Phi-4-mini-instruct}

# Hybrids with Mamba
nemotron-3-nano-30b-a3b:
  {family: nemotron_h, layers: 52, hidden_size: 2688, heads: 32, kv_heads: 2, vocab_size: 131072, max_context: 262144,
   state_heads: 64, state_head_dim: 64, state_dtype: float32, experts: 128, experts_per_token: 6, expert_width: 1856,
   shared_experts: 2, blocks: MEMEM*EMEMEM*EMEMEM*EMEMEM*EMEMEM*EMEMEMEM*EMEMEMEME,
   source: config.json of nvidia/NVIDIA-Nemotron-3-Nano-30B-A3B-BF16}
nemotron-3-super-120b-a12b:
  {base: nemotron-3-nano-30b-a3b, layers: 88, hidden_size: 4096, state_heads: 128, experts: 512,
   experts_per_token: 22, expert_width: 2688, expert_input: 1024, prediction_layers: 1,
   blocks: MEMEMEM*EMEMEMEM*EMEMEMEM*EMEMEMEMEM*EMEMEMEMEM*EMEMEMEMEM*EMEMEMEMEM*EMEMEMEM*EMEMEMEME,
   source: dimensions from config.json of nvidia/NVIDIA-Nemotron-3-Super-120B-A12B-FP8; 16-bit weights;
     served from nvidia/NVIDIA-Nemotron-3-Super-120B-A12B-BF16}
jamba-52b:
  {family: jamba, layers: 32, hidden_size: 4096, heads: 32, kv_heads: 8, mlp_width: 14336, vocab_size: 65536,
   max_context: 262144, experts: 16, experts_per_token: 2,
   source: config.json of ai21labs/Jamba-v0.1}

# Other decoders
olmo-3-7b:
  {family: olmo3, layers: 32, hidden_size: 4096, heads: 32, mlp_width: 11008, vocab_size: 100278, max_context: 65536,
   trained_context: 8192,
   source: config.json of allenai/Olmo-3-1025-7B}
granite-3.3-8b:
  {family: granite, layers: 40, hidden_size: 4096, heads: 32, kv_heads: 8, mlp_width: 12800, vocab_size: 49159,
   max_context: 131072, tied_embeddings: true,
   source: dimensions from config.json of ibm-granite/granite-3.3-8b-instruct-FP8; 16-bit weights;
     served from ibm-granite/granite-3.3-8b-instruct}
command-r7b:
  {family: cohere2, layers: 32, hidden_size: 4096, heads: 32, kv_heads: 8, mlp_width: 14336, vocab_size: 256000,
   max_context: 132096,
   source: config.json of CohereLabs/c4ai-command-r7b-12-2024}
falcon-40b:
  {family: falcon, layers: 60, hidden_size: 8192, heads: 128, kv_heads: 8, vocab_size: 65024,
   source: config.json of tiiuae/falcon-40b}

# Encoders
bert-base:
  {family: bert, layers: 12, hidden_size: 768, heads: 12, vocab_size: 30522, encoder_head: masked_lm,
   source: config.json of google-bert/bert-base-uncased}
bert-large:
  {base: bert-base, layers: 24, hidden_size: 1024, heads: 16,
   source: config.json of google-bert/bert-large-uncased}
bge-large-en: {base: bert-large, encoder_head: pooler, source: config.json of BAAI/bge-large-en}
