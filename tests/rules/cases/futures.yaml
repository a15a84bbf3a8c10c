# The plan if demand is half, or half as much again. A quarter has 1,500 hours, and discounts by a tenth. A GPU costs
# 3,000 a quarter on demand, and 1,500 reserved. The job needs a GPU for each request a second; tokens cost 5,400 a quarter.
#
#         needed   committed   cash                                               expense
#   Q1    10       8           12,000 + 2 × 3,000 + 5,400 = 23,400                23,400
#   Q2    20       16          12,000 + 21,000 + 4 × 3,000 + 5,400 = 50,400       41,400
#
# The second order is worth 48,000, of which 12,000 is prepaid, so its rent is 9,000 a quarter.

.plan: &plan
  assumptions:
    {hours_per_month: 500, discount_rate: 46.41%, low_demand: -50%, high_demand: 50%, headroom: 0%, spare_replicas: 0}
  odds: {low: 20%, slips: 10%}
  what_if: {slips: {assumptions.lead_quarters_reserved: 1}}
  plan: {start: 2027-Q4, quarters: 2}
  prices: {H100-SXM: {on_demand: 2, reserved_1y: 1}}
  apis: {shop: {input: 1, output: 1}}
  services:
    job: {gpus: H100-SXM, requests_per_second: [10, 20], measured: {requests_per_second: 1, gpus: 1}}
    bought: {api: shop, requests_per_second: 1, input_tokens: 500, output_tokens: 500, peak_to_average: 1}
  orders:
    - {gpu: H100-SXM, count: 8, term: reserved_1y, ordered: 2027-Q4}
    - {gpu: H100-SXM, count: 8, term: reserved_1y, ordered: 2028-Q1, prepaid: 25%}

an order is charged for half of what it leaves behind:
  scenario: *plan
  checks:
    - {table: order, expect: {stage: 2, status: {text: Sign now}}}
    - table: order
      row: 2
      expect:
        stage: 3
        upfront_usd: 12000
        later_quarters: 1.1**-3 + 1.1**-4 + 1.1**-5 = 2.0552
        discounted_later_usd: 9000 * (1.1**-3 + 1.1**-4 + 1.1**-5) = 18,497
        legacy_usd: 4500 * (1.1**-3 + 1.1**-4 + 1.1**-5) - 4500 / 1.1**2 = 5,530
    - table: total
      expect:
        to_sign_usd: 8 * 1500 * 4 = 48000
        later_usd: 2 * 12000 + 3 * 9000 = 51000
        headline: {text: "Sign 1 order now, worth $48,000. From 2027-Q4 to 2028-Q1 the plan takes $73,800 in cash"}

a purchase that arrives after the plan is charged too, and nothing is discounted at a rate of 0:
  scenario: *plan
  set:
    assumptions: {discount_rate: 0%, use_after_plan: 25%}
    orders.1: {term: owned, price: 1000, prepaid: null}
  checks:
    - {table: order, expect: {later_quarters: 2, legacy_usd: 0.75 * 24000 = 18000}}
    - {table: order, row: 2, expect: {legacy_usd: 0.75 * 8000 = 6000}}

commitments run to the last payment:
  scenario:
    <<: *plan
    holdings: [{gpu: H100-SXM, count: 1, term: reserved_1y, since: 2027-Q2}]
    orders:
      - {gpu: H100-SXM, count: 8, term: reserved_1y, ordered: 2027-Q4}
      - {gpu: H100-SXM, count: 8, term: reserved_1y, ordered: 2028-Q1, prepaid: 25%}
      - {gpu: H100-SXM, count: 2, term: reserved_1y, ordered: 2028-Q2, signed: yes}
  set: {assumptions.price_change: 100%}
  checks:
    - {table: order, row: 3, expect: {stage: 1, price_usd: 1, flag: {text: Type the signed price}}}
    - table: due
      row: 2
      expect: {fiscal_year: 2028, signed_usd: 3000, to_sign_usd: 24000, planned_usd: 24000 + 18000 = 42000}
    - {table: commitment, expect: {year: 2027, usd: 3000 + 24000 = 27000}}
    - table: commitment
      row: 2
      expect:
        signed_usd: 3000 + 3 * 3000 = 12000
        to_sign_usd: 3 * 24000 = 72000
        planned_usd: 96000
        known_usd: 12000 + 72000 + 96000 = 180000
    - {table: commitment, row: 3, expect: {year: 2029, shown: true, usd: 3000}}
    - {table: alert, expect: {late_payments: 0}}
    - {table: check, expect: {odds: 0}}
    - {table: commitment, row: 4, expect: {shown: false, usd: null}}
    - {table: total, expect: {headline: {text: "Switched on: GPU prices 100% higher. Sign 1 order"}}}

later orders follow demand, and the first quarter's stay:
  scenario: *plan
  checks:
    - {table: demand_case, expect: {odds: 0.2, factor: 0.5}}
    - {table: demand_case, row: 2, expect: {odds: 1 - 0.2 - 0.25 - 0.1 = 0.45, factor: 1}}
    - table: case_need
      row: {case.name: high, need.period.number: 2}
      expect: {fleet_row: 2, estimate: 0, tested_gpus: 30, working_gpus: 30, gpus: 30}
    - table: fleet
      row: 2
      expect:
        {planned: 8, planned_operating_usd: 9000, planned_upfront_usd: 12000, planned_written_off_usd: 3000,
         planned_for: 20, planned_weight: 8 * (20 - 8) = 96}
    - table: cost
      row: 2
      expect:
        discounted_tokens_usd: 5400 / 1.21 = 4,463
        open_usd: 5400 + 12000 + 21000 = 38400
        cash_low: 50400 - 38900 * 38400 / (11400 + 38400) = 20,405
        cash_high: 50400 + 47900 * 41400 / 64800 = 81,003
    - table: future_gpu
      row: {future.case.name: high, future.speed: 0}
      expect:
        growth: (30 - 8) / (20 - 8) - 1 = 0.8333
        later_usd: 27000 * 10 / 12 = 22500
        legacy_usd: (4500 * (1.1**-3 + 1.1**-4 + 1.1**-5) - 4500 / 1.1**2) * 10 / 12 = 4,608
    - table: future_fleet
      row: {future.case.name: high, future.speed: 0, fleet.number: 2}
      expect:
        case_needed: 30
        needed: 30
        planned_weight: 8 * 22 = 176
        room: (30 - 16) / 8 = 1.75
        committed: 16 + 8 * 10 / 12 = 22.67
        unpriced: 0
        on_demand_usd: (14 - 8 * 10 / 12 - 4) * 3000 = 10,000
        cash_usd: 10000 + 21000 * 10 / 12 = 27,500
        discounted_usd: 27500 / 1.21 = 22,727
        expense_usd: 10000 + 12000 * 10 / 12 = 20,000
        idle_usd: 0
    - table: future
      row: {case.name: high, speed: 0}
      expect:
        priced: true
        tokens_usd: 5400
        payments_usd: &high 73800 + 5400 + 5 * 3000 + 27500 = 121,700
        cash: *high
        expense: 64800 + 5400 + 15000 + 20000 = 105,200
        planned_later_usd: 51000
        left_to_pay_usd: 51000 + 22500 = 73,500
        net_cost_usd: >-
          (23400 + 2700 + 15000) / 1.1 + (50400 + 2700 + 27500) / 1.21 + 6000 * (1.1**-3 + 1.1**-4)
          + (4500 * (1.1**-3 + 1.1**-4 + 1.1**-5) - 4500 / 1.1**2) * 22 / 12 = 122,719
    - table: future
      row: {case.name: low, speed: 0}
      expect:
        cash: 73800 - 5400 - 2 * 3000 - 10000 - 21000 * 10 / 12 = 34,900
        idle_usd: (8 - 5) * 1500 = 4500
    - {table: draw, expect: {odds: 0.2 / 25 = 0.008, cash: 34900, cumulative: 0.2}}
    - {table: draw, row: 26, expect: {odds: 0.55 / 25 = 0.022, cumulative: 0.75}}
    - {table: spread, expect: {below_usd: 73800 - 34900 = 38900, above_usd: 121700 - 73800 = 47900, best_test: 0}}
    - {table: total, expect: {cash_low: 34900, cash_high: 121700, compared: 0}}

planned orders do not grow into idle GPUs:
  scenario: *plan
  set: {plan.quarters: 3, services.job.requests_per_second: [10, 12, 100]}
  checks:
    - {table: future_gpu, row: {future.case.name: high, future.speed: 0}, expect: {growth: (18 - 16) / 8 = 0.25}}

a case that is switched on is the base of the others:
  scenario: *plan
  set: {assumptions.demand: high, assumptions.demand_change: -10%, case: slips}
  checks:
    - {table: demand_case, expect: {factor: 0.5 / 1.5 = 0.3333}}
    - table: total
      expect: {headline: {text: "Switched on: the what-if 'slips', the high demand case, demand 10% lower. Sign"}}
