# Choosing a GPU: every model on every GPU, at each context length and number of users.
# Build it with `planner build scenario.yaml`. `planner list models` and `planner list gpus` show the names.
title: Choosing a GPU

grid:                                     # every key takes one value or a list
  models: [llama-3.1-8b, llama-3.3-70b, gpt-oss-120b]   # or a path to a config.json, or a Hugging Face id
  gpus: [L40S, H100-SXM, H200-SXM, B200]
  context: [4k, 32k]                      # prompt + answer of one request, in tokens; k = 1,024
  users: [16, 128]                        # requests being answered at the same moment
  tokens_per_second: 20                   # for each user, at least
  # weights: fp8                          # by default, as the model was released
  # ttft_seconds: 5                       # the longest wait for the first word
  # draft_tokens: [0, 2]                  # without and with speculative decoding

# prices:                                 # your own, per GPU-hour; by default, the market's median
#   H100-SXM: {on_demand: 3.00}
