# A log's record against the fleet that is planned for it.

the capacity is that of the first busy quarter, without its spares:
  scenario:
    plan: {start: 2027-Q1, quarters: 3}
    orders: []
    services:
      other: {gpus: H100-SXM, fixed_gpus: 4}
      chat:
        {gpus: H100-SXM, requests_per_second: 21, growth: 50%, launch: 2027-Q2, regions: 2,
         measured: {requests_per_second: 5, gpus: 4}, traffic: {log: {source: a, part_seconds: 120, peaks: [7, 21]}}}
      idle:
        {gpus: H100-SXM, requests_per_second: 0, measured: {requests_per_second: 5, gpus: 4},
         traffic: {log: {source: b, part_seconds: 60, peaks: [1]}}}
  checks:
    - table: logged
      expect:
        need: 3 + 2 = 5
        requests_per_s: 2 * ceil(21 / 2 * 1.2 / 5) * 5 = 30
    - {table: log_part, row: 2, expect: {peak_per_s: 21, capacity_per_s: 30}}
    - {table: logged, row: 2, expect: {need: 0, requests_per_s: null}}
    - {table: log_part, row: 3, expect: {capacity_per_s: 0}}

users at once are turned into requests at the target speed:
  # capacity.yaml: one GPU holds 157 of these requests, and at this speed nothing else limits it.
  scenario:
    extends: toys/serving.yaml
    plan: {start: 2027-Q1, quarters: 1}
    orders: []
    services:
      chat:
        {model: dense, gpu: toy, layout: 1 GPU, concurrent_users: 200, input_tokens: 1250, output_tokens: 500,
         tokens_per_second: 2, ttft_seconds: 100, traffic: {log: {source: a}}}
  checks:
    - table: logged
      expect:
        requests_per_s: ceil(200 * 1.2 / 157) * 157 * 2 / 500 = 1.256
