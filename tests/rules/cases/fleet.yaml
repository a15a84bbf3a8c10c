# Each type of GPU in each quarter: the need against commitments, and the rest rented on demand.

.setup: &setup
  assumptions:
    hours_per_month: 500  # 1,500 a quarter
    life_years: 2
    lead_quarters_owned: 0
    prepaid: 25%
    headroom: 0%
    spare_replicas: 0
  gpus:
    Alpha: {base: H100-SXM, power_kw: 2}
    Beta: {base: H100-SXM, power_kw: 0.5}
  prices:
    Alpha: {on_demand: 4, reserved_1y: 3, purchase: 16000, running: 0.50}
    Beta: {reserved_1y: 2}  # it cannot be rented on demand
  orders: []

# For one GPU and quarter:
#   on demand    4 * 1500 = 6,000
#   reserved     3 * 1500 = 4,500: 3,375 in rent and 1,125 prepaid. A year's prepayment is 4,500.
#   owned        0.50 * 1500 = 750 to run, and 16000 / 8 = 2,000 of depreciation
#   Beta         2 * 1500 = 3,000: 2,250 in rent and 750 prepaid
holdings and orders against the need:
  scenario:
    <<: *setup
    plan: {start: 2027-Q1, quarters: 3}
    services:
      training: {team: Research, gpus: Alpha, fixed_gpus: [20, 30, 10]}
      tuning: {team: Research, gpus: Alpha, fixed_gpus: [5, 5, 0]}
      search: {team: Product, gpus: Alpha, fixed_gpus: [0, 5, 5]}
      tests: {team: Product, gpus: Beta, fixed_gpus: [2, 0, 0]}
    holdings:
      - {gpu: Alpha, count: 6, term: reserved_1y, until: 2027-Q2}
      - {gpu: Alpha, count: 3, term: owned, since: 2026-Q1}
      - {gpu: Alpha, count: 1, term: owned, since: 2027-Q2}
      - {gpu: Beta, count: 2, term: reserved_1y, since: 2027-Q1}
    orders:
      - {gpu: Alpha, count: 8, term: owned, ordered: 2027-Q2}
      - {gpu: Alpha, count: 7, term: reserved_1y, ordered: 2027-Q2}
  checks:
    - table: fleet  # Before the orders.
      row: {gpu: Alpha, quarter: 2027-Q1}
      expect:
        held: 6 + 3 = 9
        arrived: 0
        on_demand: 20 + 5 - 9 = 16
        purchases_usd: 0
        expense_usd: 16 * 6000 + 6 * 4500 + 3 * (750 + 2000) = 131,250
        saving_usd: 0
    - table: fleet  # They arrive.
      row: {gpu: Alpha, quarter: 2027-Q2}
      expect:
        needed: 30 + 5 + 5 = 40
        hours_share: 1
        held: 6 + 3 + 1 = 10
        arrived: 8 + 7 = 15
        committed: 10 + 15 = 25
        on_demand: 40 - 25 = 15
        idle: 0
        power_kw: 40 * 2 = 80
        gpu_rent_usd: 4 * 1500 = 6,000
        unpriced: 0
        unrentable: 0
        on_demand_usd: 15 * 6000 = 90,000
        rent_usd: (6 + 7) * 3375 = 43,875
        amortisation_usd: (6 + 7) * 1125 = 14,625
        running_usd: (3 + 1 + 8) * 750 = 9,000
        depreciation_usd: (3 + 1 + 8) * 2000 = 24,000
        purchases_usd: (1 + 8) * 16000 = 144,000
        prepayments_usd: 7 * 4500 = 31,500
        expense_usd: 90000 + 43875 + 14625 + 9000 + 24000 = 181,500
        unallocated_usd: 0
        avoided_usd: 15 * 6000 = 90,000
        orders_usd: 7 * 3375 + 8 * 750 = 29,625
        saving_usd: 90000 - 29625 - 8 * 2000 - 7 * 1125 = 36,500
    - table: fleet  # The old reservation has ended, and the need falls below what is committed.
      row: {gpu: Alpha, quarter: 2027-Q3}
      expect:
        held: 3 + 1 = 4
        on_demand: 0
        idle: 4 + 15 - (10 + 5) = 4
        on_demand_usd: 0
        purchases_usd: 0
        prepayments_usd: 0
        expense_usd: 7 * 4500 + 12 * (750 + 2000) = 64,500
        avoided_usd: (15 - 4) * 6000 = 66,000  # only what would have been rented
        saving_usd: 66000 - 7 * 4500 - 8 * (750 + 2000) = 12,500
    - table: fleet  # Its holding covers the need, so no on-demand price is missed.
      row: {gpu: Beta, quarter: 2027-Q1}
      expect:
        gpu_rent_usd: null
        unpriced: 0
        unrentable: 0
        prepayments_usd: 2 * 4 * 750 = 6,000
    - table: fleet  # Nobody needs it.
      row: {gpu: Beta, quarter: 2027-Q2}
      expect:
        hours_share: 1
        idle: 2
        unallocated_usd: 2 * 3000 = 6,000
    - table: cost  # Both types together.
      row: {quarter: 2027-Q2}
      expect:
        complete: true
        needed: 40
        held: 10 + 2 = 12
        arrived: 15
        committed: 25 + 2 = 27
        on_demand: 15
        idle: 2
        paid_gpus: 27 + 15 = 42
        power_kw: 80
        on_demand_usd: 90,000
        rent_usd: 43875 + 2 * 2250 = 48,375
        amortisation_usd: 14625 + 2 * 750 = 16,125
        running_usd: 9,000
        depreciation_usd: 24,000
        purchases_usd: 144,000
        prepayments_usd: 31,500
        unallocated_usd: 6,000
        saving_usd: 36,500
        operating_usd: 90000 + 48375 + 9000 = 147,375
        cash: 147375 + 144000 + 31500 = 322,875
        expense: 147375 + 24000 + 16125 = 187,500
        capitalised_usd: 322875 - 187500 = 135,375
    - {table: cost, row: {quarter: 2027-Q1}, expect: {arrived: 0}}
    - {table: quarter_use, row: {period.name: 2027-Q2}, expect: {power_excess_kw: 0}}  # there is no limit
    - table: charge
      row: {need.load.service: training, period.name: 2027-Q2}
      expect:
        fleet: 2  # Alpha's three quarters come first, then Beta's
        gpu_usd: 181500 / 40 = 4,537.50
        own_usd: 30 * 4537.50 = 136,125
        expense: 136,125
    - table: charge  # Idle GPUs are charged to those who use the type.
      row: {need.load.service: search, period.name: 2027-Q3}
      expect: {expense: "64500 * 5 / 15 = 21,500"}
    - table: charge
      row: {need.load.service: tests, period.name: 2027-Q2}
      expect: {fleet: 3 + 2 = 5, gpu_usd: null, own_usd: 0}
    - table: chargeback
      row: {name: Research, quarter: 2027-Q2}
      expect: {expense: "181500 * (30 + 5) / 40 = 158,812.50"}
    - table: chargeback
      row: {name: Unallocated, quarter: 2027-Q2}
      expect: {expense: "6,000"}
    - table: total
      expect:
        peak_gpus: 40
        largest: 2  # the first service's second quarter
        expense: (131250 + 181500 + 64500) + 3 * 6000 = 395,250
        saving_usd: 36500 + 12500 = 49,000
        # 3 owned, half way through their life; 6 reserved, with two quarters prepaid.
        opening_usd: 3 * 4 * 2000 + 6 * 2 * 1125 = 37,500
        # Quarters left: 1 on the 3 owned, 6 on the 9 new ones, 2 on the 7 reserved, and 1 on Beta.
        closing_usd: (3 * 1 + 9 * 6) * 2000 + 7 * 2 * 1125 + 2 * 1 * 750 = 131,250
        cash: 395250 + 131250 - 37500 = 489,000  # expense, and what is added to the books
        later_usd: 7 * 2 * 3375 + 2 * 1 * 2250 = 51,750
        later_gpus: 3 + 1 + 2 + 8 + 7 = 21
        budget_gap: null
    - table: check
      expect: {served: 0, priced: 0, limits: 0, currency: 0, supply: 0, reconciled: 0, charged: 0, years: 0}

GPUs on demand are kept for part of the hours:
  scenario:
    <<: *setup
    plan: {start: 2027-Q1, quarters: 2}
    services:
      chat:  # 10 and 100 GPUs at the peak, and 8 and 80 on average
        gpus: Alpha
        requests_per_second: [20, 200]
        peak_to_average: 1.25
        measured: {requests_per_second: 2, gpus: 1}
    holdings: [{gpu: Alpha, count: 7, term: reserved_1y, since: 2027-Q1}]
    orders: [{gpu: Alpha, count: 13, term: reserved_1y, ordered: 2027-Q2}]
  set: {assumptions.on_demand_hours: 50%}
  checks:
    - table: fleet  # Half of the 3 that are short is more than the 1 that the average load lacks.
      row: {gpu: Alpha, quarter: 2027-Q1}
      expect:
        hours_share: 1 / 1.25 = 0.8
        on_demand_usd: 3 * 0.5 * 6000 = 9,000
    - table: fleet  # Half of the 80 that are short would not carry the average load.
      row: {gpu: Alpha, quarter: 2027-Q2}
      expect:
        on_demand_usd: (80 - 20) * 6000 = 360,000
        avoided_usd: (80 - 7) * 6000 - 360000 = 78,000

a need with no on-demand price:
  scenario:
    <<: *setup
    plan: {start: 2027-Q1, quarters: 2}
    services: {tests: {gpus: Beta, fixed_gpus: 4}}
    orders: [{gpu: Beta, count: 4, term: reserved_1y, ordered: 2027-Q2}]
  checks:
    - {table: fleet, row: {quarter: 2027-Q1}, expect: {unpriced: 1, unrentable: 1, on_demand_usd: 0}}
    # The order covers the need, but cannot be compared with renting.
    - {table: fleet, row: {quarter: 2027-Q2}, expect: {unpriced: 0, unrentable: 1}}
    - {table: charge, row: {period.name: 2027-Q1}, expect: {own_usd: null, expense: null}}
    - {table: chargeback, row: {name: tests, quarter: 2027-Q1}, expect: {expense: null}}
    - {table: check, expect: {priced: 1}}
    - {table: alert, expect: {unrentable: 2}}

# The target is stricter than the test's, so the test takes the whole range. Neither target is near enough to bind,
# so a replica is still expected to serve what it did: 4 requests a second, 4 / 2 if slow and 4 / 0.8 if fast.
the range of the need, with the same orders:
  scenario:
    <<: *setup
    plan: {start: 2027-Q1, quarters: 2}
    odds: {low: 0%, high: 0%}
    ranges:
      calibrated: &range {slow: 2, fast: 0.8}
      measured: *range
      similar: *range
      extrapolated: *range
    services:
      chat:
        model: llama-3-8b
        gpus: Alpha
        requests_per_second: [78, 38]
        peak_to_average: 1
        tokens_per_second: 0.2
        ttft_seconds: 10000
        measured: {requests_per_second: 4, gpus: 1, tokens_per_second: 0.1}
    orders: [{gpu: Alpha, count: 9, term: reserved_1y, ordered: 2027-Q1, prepaid: 0%}]
  checks:
    - table: fleet
      row: {quarter: 2027-Q1}
      expect:
        needed: ceil(78 / 4) = 20
        needed_low: ceil(78 / 5) = 16
        needed_high: ceil(78 / 2) = 39
    - table: cost
      row: {quarter: 2027-Q2}
      expect:
        needed_low: ceil(38 / 5) = 8
        needed_high: ceil(38 / 2) = 19
        cash: 9 * 4500 + 1 * 6000 = 46,500
    - table: total
      expect:
        cash_low: 2 * 40500 + (16 - 9) * 6000 = 123,000
        cash_high: 2 * 40500 + (39 - 9 + 19 - 9) * 6000 = 321,000
    - {table: alert, expect: {scaled_tests: 1, unused_tests: 0, fragile: 0}}
