a grid, the Calculator and a service each fill a row of the requests:
  scenario:
    assumptions: {memory_utilization: 80%, estimate: cautious}
    grid: {models: llama-3-8b, gpus: L4, context: 2000, users: 1, prefix_hit_rate: 25%, tokens_per_second: 7}
    calculator:
      {model: llama-3.1-8b, gpu: L40S, context: 3000, users: 1, output_tokens: 100, ttft_seconds: 4, draft_tokens: 2}
    plan: {start: 2027-Q1, quarters: 1}
    orders: []
    services:
      chat:
        {model: llama-3.1-8b, gpus: H100-SXM, requests_per_second: 1, input_tokens: 900, output_tokens: 50,
         longest_tokens: 5000, prefix_hit_rate: 10%, tokens_per_second: 30, ttft_seconds: 2, draft_tokens: 4,
         accepted_tokens: 2.5}
  checks:
    - table: request
      row: {gpu: L4}
      expect:
        {context: 2000, longest_tokens: 2000, output_tokens: null, prefix_hit_rate: 0.25, tokens_per_second: 7,
         ttft_seconds: null, by_rate: false, memory_utilization: 0.8, draft_tokens: 0, cautious: true, age_years: 0}
    - table: request
      row: {gpu: L40S}
      expect:
        {context: 3000, output_tokens: 100, ttft_seconds: 4, by_rate: false, draft_tokens: 2, accepted_tokens: null,
         cautious: true}
    - table: request
      row: {gpu: H100-SXM}
      expect:
        context: 900 + 50 = 950
        longest_tokens: 5000
        prefix_hit_rate: 0.1
        tokens_per_second: 30
        by_rate: true
        draft_tokens: 4
        accepted_tokens: 2.5
        cautious: true
