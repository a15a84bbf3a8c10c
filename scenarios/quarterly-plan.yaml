# An invented software company: seven services in three teams, planned over two years.
# The planner proposes the orders, and a GPU for each service that allows more than one.
title: AI capacity plan, 2027–2028
owner: Infrastructure

assumptions:
  headroom: 20%
  spare_replicas: 1
  discount_rate: 10%
  lead_quarters_owned: 2

prices:                                   # negotiated; every other price is the market's median
  H100-SXM: {on_demand: 3.60, reserved_1y: 2.70, reserved_3y: 2.35}
  H200-SXM: {on_demand: 4.40, reserved_1y: 3.30, reserved_3y: 3.00}

plan:
  start: 2027-Q1
  quarters: 8
  budget: [600k, 650k, 950k, 1M, 1.1M, 1.2M, 1.2M, 1.3M]
  limits:
    owned_power_kw: 75                    # what our own data hall can take

services:
  support-chat:
    team: Support
    model: llama-3.3-70b
    weights: fp8
    gpus: [H100-SXM, H200-SXM]
    workload: chat
    active_users: 450k
    requests_per_user_per_day: 6
    growth: 10%
    regions: 2
    tokens_per_second: 25
    compare_with: OpenAI/gpt-5.4-mini
  ticket-triage:
    team: Support
    model: llama-3.1-8b
    weights: fp8
    gpus: H100-SXM
    input_tokens: 1500
    output_tokens: 60
    requests_per_second: 45
    growth: 6%
    measured: {requests_per_second: 18, gpus: 1}
  document-search:
    team: Product
    model: llama-3.3-70b
    weights: fp8
    gpus: H100-SXM
    workload: rag
    requests_per_second: 12
    growth: 8%
    migration: {quarter: 2028-Q1, model: gpt-oss-120b, weights: stored}
  code-assistant:
    team: Product
    model: qwen3-235b-a22b
    weights: fp8
    gpus: [H100-SXM, H200-SXM]
    workload: coding
    requests_per_second: 8
    launch: 2027-Q3
    growth: 20%
    tokens_per_second: 30
  analyst-agent:                          # a reasoning model: most requests think before they answer
    team: Research
    model: deepseek-r1
    gpus: H200-SXM
    kv_cache: fp8
    input_tokens: 4000
    output_tokens: 800
    thinking_share: 60%
    thinking_tokens: 4000
    ttft_seconds: 10
    concurrent_users: 120
    growth: 15%
  translation:
    team: Product
    api: Google/gemini-3.5-flash-lite     # bought by the token
    input_tokens: 600
    output_tokens: 600
    requests_per_second: 3
    growth: 5%
  fine-tuning:
    team: Research
    gpus: H100-SXM
    fixed_gpus: [16, 16, 32, 16, 16, 32, 16, 16]

holdings:
  - {gpu: H100-SXM, count: 32, term: reserved_1y, until: 2027-Q2, price: 2.40}
  - {gpu: H100-SXM, count: 16, term: owned, since: 2025-Q3, price: 38000}

what_if:
  demand-30-higher: {assumptions.demand_change: 30%}
  purchases-slip: {assumptions.lead_quarters_owned: 3}
  vendor-cuts-15: {assumptions.price_change: -15%}
