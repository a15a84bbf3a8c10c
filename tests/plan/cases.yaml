# Plans with answers worked out by hand or published. Each expectation is a column of a table, by its defined name in
# the workbook. To add a case, add an entry: no Python is needed.

two teams, a reservation and a purchase:
  scenario:
    assumptions: {discount_rate: 10%, life_years: 5, lead_quarters_owned: 1}
    prices: {H100-SXM: {on_demand: 3.00, purchase: 30000, running: 0.40}}
    plan: {start: 2027-Q1, quarters: 4}
    services:
      ranking: {team: Search, gpus: H100-SXM, fixed_gpus: [16, 24, 40, 40]}
      targeting: {team: Ads, gpus: H100-SXM, fixed_gpus: [8, 8, 8, 16]}
    holdings: [{gpu: H100-SXM, count: 16, term: reserved_1y, until: 2027-Q2, price: 2.00}]
    orders: [{gpu: H100-SXM, count: 32, term: owned, ordered: 2027-Q2}]
  expect:
    fleet_needed: [24, 32, 48, 56]
    fleet_committed: [16, 16, 32, 32]
    fleet_on_demand: [8, 16, 16, 24]
    cost_cash: [122640, 175200, 1093152, 185712]
    cost_expense: [122640, 175200, 181152, 233712]
    cost_discounted_cash: [119752.33, 167046.65, 1017738.12, 168829.09]
    chargeback_expense: [81760, 131400, 150960, 166937.14]
    total_closing_usd: [864000]

reserve the base and rent the spike:
  scenario:
    assumptions: {discount_rate: 0%}
    prices: {H100-SXM: {on_demand: 3.00, reserved_1y: 2.00}}
    plan: {start: 2027-Q1, quarters: 8, terms: [reserved_1y]}
    services: {batch: {gpus: H100-SXM, fixed_gpus: [16, 16, 40, 16, 16, 16, 16, 16]}}
  expect:
    order_gpus: [16, 16, 0]
    order_first: [1, 5]
    total_cash: [718320]
    total_saving_usd: [280320]  # against 998,640 on demand

commit to nothing that outlasts the need:
  scenario:
    assumptions: {discount_rate: 0%}
    prices: {H100-SXM: {on_demand: 3.00, reserved_1y: 2.00, reserved_3y: 1.20}}
    plan: {start: 2027-Q1, quarters: 6, terms: [reserved_1y, reserved_3y]}
    services: {old: {gpus: H100-SXM, fixed_gpus: [40, 40, 40, 40, 8, 8]}}
  expect:
    order_gpus: [32, 8, 0]
    total_cash: [686784]
    total_later_gpus: [8]
    total_later_usd: [126144]  # 8 GPUs x 6 quarters x 2,190 hours x $1.20

rounding noise buys no replica:
  scenario:
    plan: {start: 2027-Q1, quarters: 4}
    services:
      chat: {model: llama-3.3-70b, weights: fp8, gpus: H100-SXM, requests_per_second: 40, growth: 25%,
             measured: {requests_per_second: 5, gpus: 2}}
    orders: []
  expect:
    need_replicas: [11, 13, 16, 20]
    need_gpus: [22, 26, 32, 40]

# deepseek-ai/open-infra-index, Open Source Week, day 6: 226.75 nodes of 8 GPUs on average, and $87,072 a day.
# A request here is a thousand tokens: 608e9 in and 168e9 out a day, at 73,700 and 14,800 a second for each node.
DeepSeek's day of inference:
  tolerance: 0.006  # it needs 95.5 + 131.4 nodes, which round up to 228
  scenario:
    assumptions: {headroom: 0%, spare_replicas: 0}
    gpus: {H800: {base: H100-SXM}}
    prices: {H800: {on_demand: 2}}
    plan: {start: 2025-Q1, quarters: 1}
    services:
      prefill: {gpus: H800, active_users: 608M, requests_per_user_per_day: 1, peak_to_average: 1,
                measured: {requests_per_second: 73.7, gpus: 8}}
      decode: {gpus: H800, active_users: 168M, requests_per_user_per_day: 1, peak_to_average: 1,
               measured: {requests_per_second: 14.8, gpus: 8}}
    orders: []
  expect:
    fleet_needed: [1814]
    cost_cash: [7945320]  # 91.25 days

# The same day at R1's prices for each token: a published $562,027. A million requests stand for the day's tokens.
DeepSeek's day, bought by the token:
  tolerance: 0.001
  scenario:
    apis: {R1: {input: 0.55, cached_input: 0.14, output: 2.19}}
    plan: {start: 2025-Q1, quarters: 1}
    services:
      all: {api: R1, active_users: 1M, requests_per_user_per_day: 1, input_tokens: 608000, output_tokens: 168000,
            prefix_hit_rate: 56.25%}
  expect:
    cost_cash: [51284964]  # 91.25 days
    need_gpus: [0]

# Lenovo Press LP2368: an 8 x H100 server against Azure breaks even at about 6,800 hours, and costs $1.51 a GPU-hour.
Lenovo's break-even:
  tolerance: 0.001
  scenario:
    assumptions: {provider: Azure}
    prices: {H100-SXM: {purchase: 31267.725, running: 0.79625}}
    plan: {start: 2027-Q1, quarters: 1}
    services: {all: {gpus: H100-SXM, fixed_gpus: 8}}
    orders: []
  expect:
    buying_reserved_hours: [6800]
    buying_on_demand_hours: [2720]
    buying_owned_usd: [1.51]

regions, a launch and a figure for one quarter:
  scenario:
    assumptions: {demand: high, high_demand: 50%}
    plan: {start: 2027-Q1, quarters: 4}
    services:
      chat: {gpus: L4, requests_per_second: 14, launch: 2027-Q2, growth: 100%, regions: 2, by_quarter: [~, ~, ~, 2],
             peak_to_average: 2, measured: {requests_per_second: 10, gpus: 4}}
    orders: []
  expect:
    load_peak_requests_per_s: [0, 21, 42, 3]
    need_peak_gpus: [0, 12, 20, 4]
    need_region_gpus: [0, 4, 4, 4]
    need_headroom_gpus: [0, 0, 0, 0]
    need_spare_gpus: [0, 8, 8, 8]
    need_gpus: [0, 24, 32, 16]

prepayment, residual value, idle GPUs, fiscal years and actuals:
  scenario:
    assumptions: {prepaid: 25%, residual_value: 20%, life_years: 1, fiscal_year_start: 3, currency: EUR, exchange_rate: 0.5}
    prices: {L4: {on_demand: 1, reserved_1y: 0.5}, T4: {running: 0.1}}
    plan: {start: 2027-Q1, quarters: 3, budget: [10000, 10000]}
    services: {job: {gpus: L4, fixed_gpus: 8}}
    holdings: [{gpu: T4, count: 2, term: owned, since: 2026-Q3, price: 1000}]
    orders: [{gpu: L4, count: 8, term: reserved_1y, ordered: 2027-Q1}]
    actuals: {gpus: [12], spend: [12000]}
  expect:
    cost_prepayments_usd: [8760, 0, 0]  # a quarter of 8 x 8,760 hours x $0.50
    cost_cash: [15768, 7008, 6570]
    cost_expense: [9598, 9598, 8760]
    cost_unallocated_usd: [838, 838, 0]
    cost_budget_gap: [-5768, 2992]
    cost_local_cash: [7884]
    year_year: [2027, 2028]
    year_cash: [22776, 6570]
    total_opening_usd: [1200]
    total_closing_usd: [2590]
    cost_variance: [2402]
    cost_volume_variance: [1919.6]
    cost_price_variance: [482.4]

thinking, and the volume at which self-hosting wins:
  scenario:
    assumptions: {headroom: 0%}
    prices: {L4: {on_demand: 1}}
    apis: {host: {input: 1, output: 2}}
    plan: {start: 2027-Q1, quarters: 1}
    services:
      chat: {gpus: L4, requests_per_second: 1, peak_to_average: 1, input_tokens: 400, output_tokens: 100,
             thinking_share: 50%, thinking_tokens: 400, compare_with: host, measured: {requests_per_second: 2, gpus: 1}}
    orders: []
  expect:
    profile_output_tokens: [300]
    hosting_api_usd: [7884]  # 7,884,000 requests at a tenth of a cent
    hosting_own_usd: [4380]
    hosting_break_even: [48000]  # a replica and its spare cost $48 a day
    need_utilisation: [0.25]

# A replica carries 10 requests a second. The peak of 100 takes 10 replicas and a spare; the average of 80, 8 and the spare.
on-demand GPUs are kept for the hours that the load needs:
  scenario:
    assumptions: {headroom: 0%, on_demand_hours: 25%}
    prices: {L4: {on_demand: 1, reserved_1y: 0.5}, T4: {on_demand: 1}}
    plan: {start: 2027-Q1, quarters: 3}
    services:
      chat: {gpus: L4, requests_per_second: 100, peak_to_average: 1.25, measured: {requests_per_second: 10, gpus: 1}}
      job: {gpus: T4, fixed_gpus: 8}
    orders:
      - {gpu: L4, count: 4, term: reserved_1y, ordered: 2027-Q2}
      - {gpu: L4, count: 5, term: reserved_1y, ordered: 2027-Q3}
  expect:
    fleet_on_demand: [11, 7, 2, 8]
    fleet_on_demand_usd: [19710, 10950, 1095, 4380]  # 9 and 9 - 4 GPUs for 2,190 hours; then 2 and 8 for a quarter of them

# A GPU costs $24 a day on every term, and a hosted request a tenth of a cent. Each service has 11 GPUs at its peak and 3
# on average. However few hours the peak is rented for, the smallest fleet, a replica and its spare, costs $48 a day.
the smallest fleet is paid for all day, whatever is given back outside the peak:
  scenario:
    assumptions: {headroom: 0%, on_demand_hours: 25%}
    prices: {L4: {on_demand: 1}, T4: {on_demand: 1, reserved_1y: 1}, A10G: {on_demand: 1}}
    apis: {host: {input: 1, output: 2}}
    plan: {start: 2027-Q1, quarters: 1}
    workloads: {toy: {base: chat, input_tokens: 400, output_tokens: 300, prefix_hit_rate: 0%, peak_to_average: 5}}
    services:
      rented: {gpus: L4, workload: toy, requests_per_second: 100, compare_with: host, measured: {requests_per_second: 10, gpus: 1}}
      partly reserved: {gpus: T4, workload: toy, requests_per_second: 100, compare_with: host, measured: {requests_per_second: 10, gpus: 1}}
      bought: {gpus: A10G, workload: toy, requests_per_second: 100, api: host, measured: {requests_per_second: 10, gpus: 1}}
    orders:
      - {gpu: T4, count: 4, term: reserved_1y, ordered: 2027-Q1}
  expect:
    hosting_break_even: [48000, 48000, 48000]

# The average of 16 replicas is reserved. Trusting the 1% for those too would have rented them all.
a proposal counts the hours that the load needs:
  scenario:
    assumptions: {headroom: 0%, spare_replicas: 0, on_demand_hours: 1%, discount_rate: 0%}
    prices: {H100-SXM: {on_demand: 3, reserved_1y: 2}}
    plan: {start: 2027-Q1, quarters: 4, terms: reserved_1y}
    services:
      chat: {gpus: H100-SXM, requests_per_second: 320, peak_to_average: 2, measured: {requests_per_second: 10, gpus: 1}}
  expect:
    order_gpus: [16, 0]
    total_cash: [284524.8]  # 16 at $2 for 8,760 hours, and 16 at $3 for 1% of them
