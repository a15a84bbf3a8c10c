# Quarters and fiscal years, discounting, budgets, actuals, and tokens that are bought.

.setup: &setup
  gpus: {Alpha: {base: H100-SXM}}
  prices: {Alpha: {on_demand: 4, purchase: 16000, running: 0.50}}
  orders: []

# Two GPUs are bought in the first quarter, and the rest are rented at 4 * 1500 = 6,000 each.
# The two cost 2 * 0.50 * 1500 = 1,500 a quarter to run, and depreciate by 32000 / 8 = 4,000.
#             rented   cash     expense
#   2027-Q2   3        51,500   23,500
#   2027-Q3   8        49,500   53,500
#   2027-Q4   4        25,500   29,500
a plan across two fiscal years:
  scenario:
    <<: *setup
    assumptions:
      hours_per_month: 500
      life_years: 2
      lead_quarters_owned: 0
      discount_rate: 46.41%  # 10% a quarter, as 1.1 ** 4 = 1.4641
      fiscal_year_start: 4
      currency: EUR
      exchange_rate: 0.8
    plan: {start: 2027-Q2, quarters: 3, budget: [50000, 60000]}
    services: {training: {gpus: Alpha, fixed_gpus: [5, 10, 6]}}
    orders: [{gpu: Alpha, count: 2, term: owned, ordered: 2027-Q2}]
    actuals: {gpus: [7], spend: [30000, 50000]}
  checks:
    - table: plan
      expect:
        origin: 2027 * 4 = 8,108  # the quarter before the plan is 2027-Q1, and 0000-Q1 is 0
        priced: 1
    - table: period  # The fiscal year runs from October to September.
      row: {name: 2027-Q3}
      expect: {discount: 1 / 1.1 ** 2 = 0.826, fiscal_year: 2027}
    - {table: period, row: {name: 2027-Q4}, expect: {fiscal_year: 2028}}
    - table: cost
      row: {quarter: 2027-Q2}
      expect:
        fiscal_year: 2027
        cash: 3 * 6000 + 1500 + 32000 = 51,500
        expense: 3 * 6000 + 1500 + 4000 = 23,500
        discounted_cash: 51500 / 1.1 = 46,818
        local_cash: 51500 * 0.8 = 41,200
        local_expense: 23500 * 0.8 = 18,800
        budget: 50,000
        budget_gap: 50000 - 51500 = -1,500
        actual_gpus: 7
        actual_usd: 30,000
        variance: 30000 - 23500 = 6,500
        volume_variance: (7 - 5) * 23500 / 5 = 9,400
        price_variance: 7 * (30000 / 7 - 23500 / 5) = -2,900
    - table: cost  # Without a count of GPUs, the variance is not split.
      row: {quarter: 2027-Q3}
      expect:
        budget_gap: 60000 - 49500 = 10,500
        variance: 50000 - 53500 = -3,500
        volume_variance: null
        price_variance: null
    - table: cost
      row: {quarter: 2027-Q4}
      expect: {budget: null, budget_gap: null, actual_gpus: null, actual_usd: null, variance: null}
    - table: year
      row: {number: 1}
      expect:
        year: 2027
        quarters: 2
        cash: 51500 + 49500 = 101,000
        expense: 23500 + 53500 = 77,000
        budget: 50000 + 60000 = 110,000
    - table: year
      row: {number: 2}
      expect: {year: 2028, quarters: 1, cash: "25,500", expense: "29,500", budget: null}
    - table: total
      expect:
        complete: true
        cash: 51500 + 49500 + 25500 = 126,500
        expense: 23500 + 53500 + 29500 = 106,500
        discounted_cash: 51500 / 1.1 + 49500 / 1.1 ** 2 + 25500 / 1.1 ** 3 = 106,886
        closing_usd: 32000 - 3 * 4000 = 20,000
        net_cost_usd: 51500 / 1.1 + 49500 / 1.1 ** 2 + (25500 - 20000 / 2) / 1.1 ** 3 = 99,373
        budget_gap: 10500 - 1500 = 9,000
    - {table: check, expect: {currency: 0, years: 0}}
    - {table: alert, expect: {over_budget: 1}}

rents follow their trend from the quarter of the prices:
  scenario:
    <<: *setup
    assumptions: {hours_per_month: 500, rental_trend: 46.41%, prices_as_of: 2026-Q3}  # 10% a quarter
    plan: {start: 2027-Q1, quarters: 4, budget: 50000}
    services: {training: {gpus: Alpha, fixed_gpus: 5}}
  checks:
    - {table: plan, expect: {priced: -1}}  # 2026-Q4 is 0
    - table: fleet
      row: {quarter: 2027-Q2}
      expect:
        gpu_rent_usd: 4 * 1.1 ** 3 * 1500 = 7,986
    - {table: period, row: {name: 2027-Q4}, expect: {fiscal_year: 2027}}  # by default, the calendar year
    - table: year  # The plan does not reach it.
      row: {year: 2028}
      expect: {quarters: null, cash: null, budget: null}
    - {table: alert, expect: {over_budget: 0}}  # the dearest quarter costs 5 * 6000 * 1.1 ** 5 = 48,315

# A request costs (1000 * 2 + 500 * 4) / 1e6 = $0.004. At 10 a second at the peak, and half that on average,
# a quarter has 5 * 3600 * 1500 = 27 million of them.
tokens are bought beside GPUs:
  scenario:
    <<: *setup
    assumptions: {hours_per_month: 500, headroom: 0%, spare_replicas: 0, on_demand_hours: 50%}
    plan: {start: 2027-Q1, quarters: 2}
    apis: {Hosted: {input: 2, output: 4}}
    services:
      training: {gpus: Alpha, fixed_gpus: 4}
      summaries: &bought
        api: Hosted
        requests_per_second: [10, 0]
        peak_to_average: 2
        input_tokens: 1000
        output_tokens: 500
        prefix_hit_rate: 0%
      chat: {<<: *bought, gpus: Alpha, measured: {requests_per_second: 1, gpus: 1}}
    actuals: {gpus: [6], spend: [240000]}
  checks:
    - table: charge  # It names no GPU.
      row: {need.load.service: summaries, period.name: 2027-Q1}
      expect:
        requests: 10 / 2 * 3600 * 1500 = 27,000,000
        expense: 27e6 * 0.004 = 108,000
        fleet: 0
        gpu_usd: null
        own_usd: null
    - table: charge  # Self-hosted, it would rent 10 GPUs for half of the hours.
      row: {need.load.service: chat, period.name: 2027-Q1}
      expect:
        gpu_usd: 4 * 1500 * 0.5 = 3,000
        own_usd: 10 * 3000 = 30,000
        expense: 108,000
    - table: cost
      row: {quarter: 2027-Q1}
      expect:
        tokens_usd: 2 * 108000 = 216,000
        operating_usd: 216000 + 4 * 3000 = 228,000
        volume_variance: (6 - 4) * 3000 = 6,000  # tokens are no part of a GPU's expense
        price_variance: 240000 - 228000 - 6000 = 6,000
    - {table: cost, row: {quarter: 2027-Q2}, expect: {tokens_usd: 0}}
    - {table: check, expect: {charged: 0}}
