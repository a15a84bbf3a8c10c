# A large mixture of experts on racks and on servers, with and without speculative decoding.
# The Cost and speed sheet charts each GPU, and `planner launch` prints the command lines of a row.
title: DeepSeek-R1 on racks and servers
grid:
  models: deepseek-r1
  gpus: [H200-SXM, B200, GB200-NVL72, MI355X]
  context: 4k
  output_tokens: 1000
  users: [500, 20k]
  tokens_per_second: 50
  ttft_seconds: 5
  kv_cache: fp8
  engine: sglang
  draft_tokens: [2, 0]
