# Cost against speed. capacity.yaml has the times of the dense toy. Its best is 3.285 ms a token, as TP 2.

a point is a full replica's cost at a share of the top speed:
  scenario:
    extends: toys/serving.yaml
    grid: {gpus: [toy, toy-small, toy-large]}
    gpus: {toy-small: {bandwidth_gb_s: 500}}
    prices: {toy-small: {on_demand: 1.5}}
  checks:
    - table: point
      row: 3
      expect:
        best_ms: 3.285
        speed: floor(0.33 * 1000 / 3.285 + 0.5) = 100
        way: {text: TP 2}
        # TP 2 takes 9.855 ms with 26 others, and 10.11 with 27. An hour's rent, over its millions of tokens:
        cost_usd: >-
          ceil(1e6 / 27000 * (10 + sqrt(70**2 + 63.25**2) + 33.875 * sqrt(26) + 500 * 9.8552)) * 2
          * 2 / (500 * 3600) = 0.4284
        drawn_speed: 100
    - {table: curve, row: 1, expect: {last_point: 5}}
    - table: point  # at half the bandwidth
      row: 9
      expect:
        best_ms: 0.7 + 5 + 0.16 = 5.86
        speed: floor(0.55 * 1000 / 3.285 + 0.5) = 167  # by the fastest GPU; it allows 5.99 ms, so one user
        cost_usd: &last ceil(1e6 / 1000 * (10 + sqrt(70**2 + 68.25**2) + 500 * 5.86)) * 2 * 1.5 / (500 * 3600) = 5.063
    - table: point  # out of reach, so it is drawn on the one before
      row: 10
      expect:
        speed: floor(0.82 * 1000 / 3.285 + 0.5) = 250
        cost_usd: null
        drawn_speed: 167
        drawn_usd: *last
    - {table: curve, row: 2, expect: {last_point: 5 + 4 = 9}}
    - {table: curve, row: 3, expect: {last_point: 0, name: {text: toy-large (no price)}}}
    - {table: point, row: 11, expect: {feasible: true, cost_usd: null, drawn_speed: -1, drawn_usd: 1}}

an encoder has no answers to cost:
  scenario: {extends: toys/serving.yaml, grid: {models: encoder}}
  checks:
    - {table: point, expect: {feasible: true, cost_usd: null}}
    - {table: curve, expect: {last_point: 0}}
