# Holdings and orders: when each serves, and what it costs. The plan's quarters are 1 to 4, so 2026-Q4 is 0.

.setup: &setup
  plan: {start: 2027-Q1, quarters: 4}
  assumptions:
    hours_per_month: 500  # 1,500 a quarter and 6,000 a year
    discount_rate: 46.41%  # 10% a quarter, as 1.1 ** 4 = 1.4641
    rental_trend: 46.41%
    use_after_plan: 100%  # futures.yaml has less
    life_years: 2
    residual_value: 20%
    lead_quarters_owned: 2
    lead_quarters_reserved: 1
    prepaid: 25%
    upkeep: 6%
    pue: 1.5
    electricity_price: 0.10
    space_price: 100
  gpus:
    Alpha: {base: H100-SXM, power_kw: 2}  # power and space: 2 * (1.5 * 0.10 + 100 / 500) = $0.70 an hour
    Beta: {base: H100-SXM}  # it has no prices
  prices: {Alpha: {on_demand: 4, reserved_1y: 3, reserved_3y: 2, purchase: 30000}}
  services: {training: {gpus: Alpha, fixed_gpus: 10}}
  orders: []

orders:
  scenario:
    <<: *setup
    orders:
      - {gpu: Alpha, count: 4, term: reserved_1y, ordered: 2027-Q2}
      - {gpu: Alpha, count: 8, term: owned, ordered: 2027-Q1}
      - {gpu: Alpha, count: 2, term: reserved_3y, ordered: 2026-Q2, prepaid: 50%}
      - {gpu: Alpha, count: 3, term: owned, ordered: 2027-Q4, price: 20000}
      - {gpu: Alpha, count: 5, term: reserved_1y, ordered: 2027-Q4, price: 2.50}
      - {gpu: Alpha, count: 0, term: owned, ordered: 2026-Q1}
  checks:
    - table: order  # A reservation at the list price, which has risen for a quarter.
      row: {count: 4}
      expect:
        active: true
        incomplete: 0
        gpus: 4
        plan_gpu: 1
        owned: false
        owned_gpus: 0
        placed: 2
        early: 0
        quarters: 4
        first: 2 + 1 = 3
        last: 6  # 3, 4, 5 and 6
        span: 4
        list_usd: 3
        price_usd: 3 * 1.1 = 3.30
        running_usd: 0
        priced: true
        unpriced: 0
        value_usd: 4 * 3.30 * 6000 = 79,200
        purchase_usd: 0
        prepayment_usd: 79200 * 0.25 = 19,800
        rent_usd: 79200 * 0.75 / 4 = 14,850
        amortisation_usd: 19800 / 4 = 4,950
        opening_usd: 0
        closing_usd: 2 * 4950 = 9,900  # quarters 5 and 6 are prepaid
        later_usd: 2 * 14850 = 29,700
        net_cost_usd: (19800 + 14850) / 1.1 ** 3 + (14850 - 9900) / 1.1 ** 4 = 29,414
        sort_key: 2 * 1000 + 1 = 2,001  # quarter 2, row 1
        rank: 3  # after those of 2026-Q2 and 2027-Q1
    - table: order  # A purchase. The trend is for rents alone.
      row: {count: 8}
      expect:
        owned: true
        owned_gpus: 8
        quarters: 2 * 4 = 8
        first: 1 + 2 = 3
        last: 10  # 3 to 10
        written_off: 10
        list_usd: 30,000
        price_usd: 30,000
        running_usd: 0.70 + 30000 * 0.06 / 6000 = 1.00
        value_usd: 8 * 30000 = 240,000
        purchase_usd: 240,000
        prepayment_usd: 0
        rent_usd: 0
        upkeep_usd: 8 * 1.00 * 1500 = 12,000
        depreciation_usd: 240000 * (1 - 0.2) / 8 = 24,000
        closing_usd: 240000 - 2 * 24000 = 192,000
        later_usd: 0
        net_cost_usd: (240000 + 12000) / 1.1 ** 3 + (12000 - 192000) / 1.1 ** 4 = 66,389
    - table: order  # Placed before the plan: it has served for two quarters when the plan starts.
      row: {count: 2}
      expect:
        placed: -2
        early: 1
        quarters: 12
        first: -2 + 1 = -1
        last: 10  # -1 to 10
        price_usd: 2  # the trend starts with the plan
        value_usd: 2 * 2 * 3 * 6000 = 72,000
        prepayment_usd: 72000 * 0.5 = 36,000
        rent_usd: 36000 / 12 = 3,000
        opening_usd: 36000 * 10 / 12 = 30,000
        closing_usd: 36000 * 6 / 12 = 18,000
        later_usd: 6 * 3000 = 18,000
        net_cost_usd: 3000 / 1.1 + 3000 / 1.1 ** 2 + 3000 / 1.1 ** 3 + (3000 - 18000) / 1.1 ** 4 = -2,785
        rank: 1
    - table: order  # A purchase at its own price, which arrives after the plan.
      row: {count: 3}
      expect:
        first: 4 + 2 = 6
        price_usd: 20,000
        running_usd: 0.70 + 20000 * 0.06 / 6000 = 0.90
        closing_usd: 0
        later_usd: 3 * 20000 = 60,000
        net_cost_usd: 0
        rank: 4
    - table: order  # So does this reservation. On the same date, the earlier row comes first.
      row: {count: 5}
      expect:
        price_usd: 2.50
        later_usd: 5 * 2.50 * 6000 = 75,000
        rank: 5
    - table: order  # Cancelled.
      row: {count: 0}
      expect: {active: false, incomplete: 0, gpus: 0, plan_gpu: 0, running_usd: 0, unpriced: 0, early: 0, rank: 0}
    - {table: line, row: {number: 1}, expect: {order: 3, value_usd: "72,000"}}
    - {table: line, row: {number: 3}, expect: {order: 1, value_usd: "79,200"}}
    - {table: line, row: {number: 6}, expect: {order: 0, value_usd: null}}
    - table: total
      expect:
        opening_usd: 30,000
        closing_usd: 9900 + 192000 + 18000 = 219,900
        later_usd: 29700 + 18000 + 60000 + 75000 = 182,700
        later_gpus: 4 + 8 + 2 + 3 + 5 = 22
    - {table: check, expect: {ledgers: 0, reconciled: 0}}
    - {table: alert, expect: {early_orders: 1}}

holdings:
  scenario:
    <<: *setup
    holdings:
      - {gpu: Alpha, count: 8, term: owned, since: 2026-Q2}
      - {gpu: Alpha, count: 4, term: owned, since: 2026-Q3, until: 2027-Q2}
      - {gpu: Alpha, count: 2, term: owned, since: 2025-Q2, until: 2028-Q4}
      - {gpu: Alpha, count: 6, term: reserved_1y, until: 2027-Q2}
      - {gpu: Alpha, count: 3, term: reserved_1y, until: 2028-Q2}
      - {gpu: Alpha, count: 5, term: owned, since: 2024-Q1}
      - {gpu: Alpha, count: 7, term: owned, since: 2025-Q1, until: 2026-Q2}
      - {gpu: Alpha, count: 0, term: owned, since: 2026-Q1}
  checks:
    - table: holding  # It serves for its life, of which three quarters are gone.
      row: {count: 8}
      expect:
        first: -2
        last: 5  # -2 to 5
        span: 8
        worn_out: 0
        depreciation_usd: 8 * 30000 * (1 - 0.2) / 8 = 24,000
        opening_usd: 240000 - 3 * 24000 = 168,000
        closing_usd: 240000 - 7 * 24000 = 72,000
    - table: holding  # Retired early, so it is written off sooner, down to its residual value.
      row: {count: 4}
      expect:
        last: 2
        span: 4  # -1 to 2
        written_off: 2
        depreciation_usd: 4 * 30000 * (1 - 0.2) / 4 = 24,000
        opening_usd: 120000 - 2 * 24000 = 72,000
        closing_usd: 120000 * 0.2 = 24,000
    - table: holding  # Kept past its life: it still serves once it is written off.
      row: {count: 2}
      expect:
        first: -6
        last: 8
        span: 8
        written_off: 1  # -6 to 1
        depreciation_usd: 2 * 30000 * (1 - 0.2) / 8 = 6,000
    - table: holding  # With only an end, a reservation began a term before. The trend leaves it alone.
      row: {count: 6}
      expect:
        first: -1  # -1 to 2
        price_usd: 3
        prepayment_usd: 6 * 3 * 6000 * 0.25 = 27,000
        opening_usd: 27000 * 2 / 4 = 13,500
        closing_usd: 0
        later_usd: 0
    - table: holding  # If that would be in the future, it is held from the plan's start.
      row: {count: 3}
      expect:
        first: 1
        span: 6
        value_usd: 3 * 3 * 6 * 1500 = 81,000
        later_usd: 81000 * 0.75 * 2 / 6 = 20,250
    - table: holding  # Its life ended with 2025.
      row: {count: 5}
      expect: {last: -4, worn_out: 5}
    - table: holding  # It ended when its owner said.
      row: {count: 7}
      expect: {last: -2, worn_out: 0}
    - table: holding  # Cancelled.
      row: {count: 0}
      expect: {active: false, incomplete: 0}
    - table: fleet
      row: {gpu: Alpha, quarter: 2027-Q2}
      expect:
        held: 8 + 4 + 2 + 6 + 3 = 23
        depreciation_usd: 24000 + 24000 = 48,000
    - table: total
      expect:
        later_usd: 20,250
        later_gpus: 8 + 2 + 3 = 13
    - {table: check, expect: {reconciled: 0}}
    - {table: alert, expect: {ended_holdings: 2}}

a commitment with no price leaves its quarters without a total:
  scenario:
    <<: *setup
    holdings: [{gpu: Beta, count: 2, term: reserved_1y, until: 2027-Q1}]
    orders: [{gpu: Beta, count: 4, term: owned, ordered: 2027-Q2}]
  checks:
    - table: order
      row: {count: 4}
      expect: {plan_gpu: 2, price_usd: null, priced: false, unpriced: 1, value_usd: null, purchase_usd: 0}
    - {table: holding, row: {count: 2}, expect: {priced: false, unpriced: 1, rent_usd: 0}}
    - {table: fleet, row: {gpu: Beta, quarter: 2027-Q1}, expect: {unpriced: 1}}
    - {table: fleet, row: {gpu: Beta, quarter: 2027-Q4}, expect: {unpriced: 1}}
    - {table: cost, row: {quarter: 2027-Q1}, expect: {unpriced: 1, complete: false, cash: null}}
    - {table: cost, row: {quarter: 2027-Q2}, expect: {unpriced: 0, complete: true}}
    - {table: cost, row: {quarter: 2027-Q4}, expect: {unpriced: 1, complete: false, expense: null}}
    - {table: year, row: {year: 2027}, expect: {cash: null}}
    - {table: total, expect: {complete: false, cash: null, net_cost_usd: null, saving_usd: null}}
    - {table: check, expect: {priced: 2}}

a price in the wrong unit is a fault:
  scenario:
    <<: *setup
    holdings: [{gpu: Alpha, count: 2, term: reserved_1y, until: 2027-Q4, price: 30000}]
    orders: [{gpu: Alpha, count: 4, term: owned, ordered: 2027-Q1, price: 3}]
  checks:
    - {table: holding, row: {count: 2}, expect: {incomplete: 1, fault: {text: Price must be per GPU-hour}}}
    - {table: order, row: {count: 4}, expect: {incomplete: 1}}
    - {table: cost, row: {quarter: 2027-Q1}, expect: {complete: false}}
    - {table: check, expect: {ledgers: 1 + 1 = 2}}
