# Self-host or API: what a service costs on your own GPUs and by the token, and the volume at which they cross.
# The answer is on the workbook's "Self-host or API" sheet, and in `planner table scenario.yaml hosting`.
title: Self-host or API?

plan: {start: 2027-Q1, quarters: 4}

services:
  assistant:
    model: gpt-oss-120b
    gpus: [H100-SXM, B200]
    input_tokens: 2000
    output_tokens: 500
    prefix_hit_rate: 30%                  # hosts charge less for a prompt that they have cached
    active_users: 200k
    requests_per_user_per_day: 8
    growth: 20%
    compare_with: OpenAI/gpt-5.4-mini     # see `planner list apis`
  summaries:
    api: Anthropic/claude-haiku-4-5       # bought by the token
    model: llama-3.1-8b                   # what you would run instead
    gpus: L40S
    workload: rag
    requests_per_second: 2
