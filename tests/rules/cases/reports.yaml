# A plan's checks and alerts, and the comparison of a batch's cases.

.setup: &setup
  plan: {start: 2027-Q1, quarters: 2}
  gpus: {Alpha: {base: H100-SXM}, Beta: {base: H100-SXM}}
  prices: {Alpha: {on_demand: 4}, Beta: {on_demand: 4}}
  orders: []

a service that cannot be served and a missing price are each a fault:
  scenario:
    <<: *setup
    plan: {start: 2027-Q1, quarters: 2, budget: 50000}
    services:
      training: {gpus: Alpha, fixed_gpus: 4}
      books:  # the model takes 8,192 tokens
        {model: llama-3-8b, gpus: Alpha, input_tokens: 100000, requests_per_second: [0, 5]}
    holdings: [{gpu: Beta, count: 1, term: owned, since: 2027-Q2}]  # it has no purchase price
  checks:
    - {table: cost, row: {quarter: 2027-Q1}, expect: {complete: true}}
    - {table: cost, row: {quarter: 2027-Q2}, expect: {complete: false, cash: null, budget_gap: null}}
    - {table: total, expect: {complete: false, cash: null, peak_gpus: null, budget_gap: null}}
    - {table: check, expect: {served: 1, priced: 1, supply: 0, years: 0}}

prices and an exchange rate that look wrong:
  scenario:
    <<: *setup
    assumptions: {currency: EUR}  # at the default rate of 1
    prices:
      Alpha: {on_demand: 4, reserved_1y: 3000, reserved_3y: 2000, purchase: 3}
      Beta: {on_demand: 4000, purchase: 30000}
      T4: {on_demand: 1, reserved_1y: 0.80, reserved_3y: 0.50, purchase: 2000}
      L4: {reserved_1y: 0.80, reserved_3y: 0.50}
    services: {training: {gpus: Alpha, fixed_gpus: 4}}
  checks:
    - {table: check, expect: {currency: 1}}
    - {table: alert, expect: {odd_prices: 3 + 1 = 4}}  # three of Alpha's, and one of Beta's

# Each of the model's 32 layers takes a millisecond, and the rest far less. So a token takes well under the 200 ms that
# the target allows, but over 320 ms at ten times that.
a load test on another GPU, and a target that is at risk:
  scenario:
    <<: *setup
    speed: {base: {layer_us: 1000}}
    ranges:
      calibrated: &range {slow: 10}
      measured: *range
      similar: *range
      extrapolated: *range
    services:
      chat:
        model: llama-3-8b
        gpus: Alpha
        requests_per_second: 1
        input_tokens: 100
        output_tokens: 100
        tokens_per_second: 5
        ttft_seconds: 1000
        measured: {requests_per_second: 4, gpus: 1, gpu: Beta}
  checks:
    - {table: check, expect: {served: 0, load_tests: 0}}
    - {table: alert, expect: {unused_tests: 1, scaled_tests: 0, fragile: 2}}  # one service, in two quarters

cases are compared with the first:
  given:
    case:
      case: [base, growth, failed]
      cash: [1000, 1300, null]
      left_to_pay: [500, 100, null]
      expense: [800, 750, null]
      peak_gpus: [16, 24, null]
      grid_cost_per_month: [50, 70, null]
  checks:
    - table: case
      row: {case: growth}
      expect:
        cash_change: 1300 - 1000 = 300
        left_change: 100 - 500 = -400
        expense_change: 750 - 800 = -50
        gpus_change: 24 - 16 = 8
        grid_change: 70 - 50 = 20
    - table: case
      row: {case: failed}
      expect: {cash_change: null, expense_change: null, gpus_change: null, grid_change: null}

an order with no price that arrives after the plan is not taken as free:
  scenario:
    plan: {start: 2027-Q1, quarters: 1}
    gpus: {Unsold: {base: H100-SXM}}
    prices: {Unsold: {on_demand: 3}}
    services: {job: {gpus: Unsold, fixed_gpus: 1}}
    orders: [{gpu: Unsold, count: 8, term: owned, ordered: 2027-Q1}]
  checks:
    - table: total
      expect:
        cash: 3 * 2190 = 6,570
        later_usd: null
