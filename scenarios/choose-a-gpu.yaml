# Which GPU serves each model most cheaply, at each context length and load?
title: Which GPU for which model?
grid:
  models: [llama-3.1-8b, qwen3-32b, llama-3.3-70b, gpt-oss-120b, qwen3-235b-a22b, deepseek-r1]
  gpus: [L40S, A100-80GB-SXM, H100-SXM, H200-SXM, B200, MI300X]
  context: [4k, 8k, 32k]
  users: [16, 64, 256]
  tokens_per_second: 20
compare: {context: 4k, users: 256}
