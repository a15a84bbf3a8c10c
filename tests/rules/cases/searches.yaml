# The search over layouts, on toys/wide.yaml. A search gives GPUs, plus the layout's number in sixteenths.
# The users that a replica takes, with the ms for a token then and with one user more:
#
#                together             together, slow       split                split, slow
#   1 GPU        4 (82.00, 96.00)     3 (68.00, 82.00)     11 (80.00, 84.00)    4 (52.00, 56.00)
#   TP 2         8 (83.00, 92.00)     6 (65.00, 74.00)     16 (80.00, 84.00)    9 (52.00, 56.00)
#   TP 4         12 (81.50, 88.00)    10 (68.50, 75.00)    19 (82.00, 86.00)    11 (50.00, 54.00)
#   TP 8         15 (78.50, 83.75)    13 (68.00, 73.25)    20 (81.00, 85.00)    12 (49.00, 53.00)
#   EP 8         25 (82.00, 83.75)    17 (68.00, 69.75)    87 (83.00, 83.50)    25 (52.00, 52.50)
#   TP 8 × PP 2  17 (79.00, 83.62)    11 (51.25, 55.88)
#   TP 16        18 (81.12, 85.75)    12 (53.38, 58.00)    21 (82.50, 86.50)    13 (50.50, 54.50)
#   EP 16        50 (82.88, 83.75)    18 (54.88, 55.75)    174 (83.25, 83.50)   49 (52.00, 52.25)
#   TP 8 × PP 4  19 (82.62, 86.94)    12 (52.44, 56.75)
#   EP 32        100 (83.31, 83.75)   36 (55.31, 55.75)    347 (83.25, 83.38)   14 (41.62, 41.75)
#   EP 64        199 (83.31, 83.53)   72 (55.53, 55.75)    694 (83.31, 83.38)   27 (41.62, 41.69)
#
# Split, each full decode replica finishes its users' requests every 80 ms (for the prompt) plus 20 tokens. Prefill
# replicas of 2 GPUs must read as many prompts, and have spares too.

each layout is sized, together and split:
  scenario:
    extends: toys/wide.yaml
    grid:
      users: 1000
      spare_replicas: 2
      layout: [1 GPU, TP 2, TP 4, TP 8, EP 8, TP 8 × PP 2, TP 16, EP 16, TP 8 × PP 4, EP 32, EP 64]
  checks:
    - table: grid
      row: {asked_layout: 1 GPU}
      expect:
        as_together_result: (ceil(1000 / 4) + 2) * 1 + 1 / 16 = 252.0625
        slow_as_together_result: (ceil(1000 / 3) + 2) * 1 + 1 / 16 = 336.0625
        as_split_result: >-
          (ceil(1000 / 11) + 2) * 1 + 1 / 16
          + (ceil(ceil(1000 / 11) * 11 * 1000 / (80 + 20 * 80) / 16) + 2) * 2 = 173.0625
        slow_as_split_result: >-
          (ceil(1000 / 4) + 2) * 1 + 1 / 16
          + (ceil(ceil(1000 / 4) * 4 * 1000 / (80 + 20 * 52) / 1.6 / 8.666) + 2) * 2 = 386.0625
    - table: grid
      row: {asked_layout: TP 2}
      expect:
        as_together_result: (ceil(1000 / 8) + 2) * 2 + 2 / 16 = 254.125
        slow_as_together_result: (ceil(1000 / 6) + 2) * 2 + 2 / 16 = 338.125
        as_split_result: >-
          (ceil(1000 / 16) + 2) * 2 + 2 / 16
          + (ceil(ceil(1000 / 16) * 16 * 1000 / (80 + 20 * 80) / 16) + 2) * 2 = 210.125
        slow_as_split_result: >-
          (ceil(1000 / 9) + 2) * 2 + 2 / 16
          + (ceil(ceil(1000 / 9) * 9 * 1000 / (80 + 20 * 52) / 1.6 / 8.666) + 2) * 2 = 362.125
    - table: grid
      row: {asked_layout: TP 4}
      expect:
        as_together_result: (ceil(1000 / 12) + 2) * 4 + 3 / 16 = 344.1875
        slow_as_together_result: (ceil(1000 / 10) + 2) * 4 + 3 / 16 = 408.1875
        as_split_result: >-
          (ceil(1000 / 19) + 2) * 4 + 3 / 16
          + (ceil(ceil(1000 / 19) * 19 * 1000 / (80 + 20 * 82) / 16) + 2) * 2 = 298.1875
        slow_as_split_result: >-
          (ceil(1000 / 11) + 2) * 4 + 3 / 16
          + (ceil(ceil(1000 / 11) * 11 * 1000 / (80 + 20 * 50) / 1.6 / 8.666) + 2) * 2 = 510.1875
    - table: grid
      row: {asked_layout: TP 8}
      expect:
        as_together_result: (ceil(1000 / 15) + 2) * 8 + 4 / 16 = 552.25
        slow_as_together_result: (ceil(1000 / 13) + 2) * 8 + 4 / 16 = 632.25
        as_split_result: >-
          (ceil(1000 / 20) + 2) * 8 + 4 / 16
          + (ceil(ceil(1000 / 20) * 20 * 1000 / (80 + 20 * 81) / 16) + 2) * 2 = 494.25
        slow_as_split_result: >-
          (ceil(1000 / 12) + 2) * 8 + 4 / 16
          + (ceil(ceil(1000 / 12) * 12 * 1000 / (80 + 20 * 49) / 1.6 / 8.666) + 2) * 2 = 830.25
    - table: grid
      row: {asked_layout: EP 8}
      expect:
        as_together_result: (ceil(1000 / 25) + 2) * 8 + 5 / 16 = 336.3125
        slow_as_together_result: (ceil(1000 / 17) + 2) * 8 + 5 / 16 = 488.3125
        as_split_result: >-
          (ceil(1000 / 87) + 2) * 8 + 5 / 16
          + (ceil(ceil(1000 / 87) * 87 * 1000 / (80 + 20 * 83) / 16) + 2) * 2 = 192.3125
        slow_as_split_result: >-
          (ceil(1000 / 25) + 2) * 8 + 5 / 16
          + (ceil(ceil(1000 / 25) * 25 * 1000 / (80 + 20 * 52) / 1.6 / 8.666) + 2) * 2 = 470.3125
    - table: grid
      row: {asked_layout: TP 8 × PP 2}
      expect:
        as_together_result: (ceil(1000 / 17) + 2) * 16 + 6 / 16 = 976.375
        slow_as_together_result: (ceil(1000 / 11) + 2) * 16 + 6 / 16 = 1488.375
        splits: false
    - table: grid
      row: {asked_layout: TP 16}
      expect:
        as_together_result: (ceil(1000 / 18) + 2) * 16 + 7 / 16 = 928.4375
        slow_as_together_result: (ceil(1000 / 12) + 2) * 16 + 7 / 16 = 1376.4375
        as_split_result: >-
          (ceil(1000 / 21) + 2) * 16 + 7 / 16
          + (ceil(ceil(1000 / 21) * 21 * 1000 / (80 + 20 * 82.5) / 16) + 2) * 2 = 878.4375
        slow_as_split_result: >-
          (ceil(1000 / 13) + 2) * 16 + 7 / 16
          + (ceil(ceil(1000 / 13) * 13 * 1000 / (80 + 20 * 50.5) / 1.6 / 8.666) + 2) * 2 = 1402.4375
    - table: grid
      row: {asked_layout: EP 16}
      expect:
        as_together_result: (ceil(1000 / 50) + 2) * 16 + 8 / 16 = 352.5
        slow_as_together_result: (ceil(1000 / 18) + 2) * 16 + 8 / 16 = 928.5
        as_split_result: >-
          (ceil(1000 / 174) + 2) * 16 + 8 / 16
          + (ceil(ceil(1000 / 174) * 174 * 1000 / (80 + 20 * 83.25) / 16) + 2) * 2 = 208.5
        slow_as_split_result: >-
          (ceil(1000 / 49) + 2) * 16 + 8 / 16
          + (ceil(ceil(1000 / 49) * 49 * 1000 / (80 + 20 * 52) / 1.6 / 8.666) + 2) * 2 = 506.5
    - table: grid
      row: {asked_layout: TP 8 × PP 4}
      expect:
        as_together_result: (ceil(1000 / 19) + 2) * 32 + 9 / 16 = 1760.5625
        slow_as_together_result: (ceil(1000 / 12) + 2) * 32 + 9 / 16 = 2752.5625
        splits: false
    - table: grid
      row: {asked_layout: EP 32}
      expect:
        as_together_result: (ceil(1000 / 100) + 2) * 32 + 10 / 16 = 384.625
        slow_as_together_result: (ceil(1000 / 36) + 2) * 32 + 10 / 16 = 960.625
        as_split_result: >-
          (ceil(1000 / 347) + 2) * 32 + 10 / 16
          + (ceil(ceil(1000 / 347) * 347 * 1000 / (80 + 20 * 83.25) / 16) + 2) * 2 = 240.625
        slow_as_split_result: >-
          (ceil(1000 / 14) + 2) * 32 + 10 / 16
          + (ceil(ceil(1000 / 14) * 14 * 1000 / (80 + 20 * 41.625) / 1.6 / 8.666) + 2) * 2 = 2532.625
    - table: grid
      row: {asked_layout: EP 64}
      expect:
        as_together_result: (ceil(1000 / 199) + 2) * 64 + 11 / 16 = 512.6875
        slow_as_together_result: (ceil(1000 / 72) + 2) * 64 + 11 / 16 = 1024.6875
        as_split_result: >-
          (ceil(1000 / 694) + 2) * 64 + 11 / 16
          + (ceil(ceil(1000 / 694) * 694 * 1000 / (80 + 20 * 83.3125) / 16) + 2) * 2 = 360.6875
        slow_as_split_result: >-
          (ceil(1000 / 27) + 2) * 64 + 11 / 16
          + (ceil(ceil(1000 / 27) * 27 * 1000 / (80 + 20 * 41.625) / 1.6 / 8.666) + 2) * 2 = 2728.6875
    - {table: verdict, row: 1, expect: {together: true, splittable: true}}
    - {table: verdict, row: 2, expect: {together: true, splittable: true}}
    - {table: verdict, row: 3, expect: {together: true, splittable: true}}
    - {table: verdict, row: 4, expect: {together: true, splittable: true}}
    - {table: verdict, row: 5, expect: {together: true, splittable: true}}
    - {table: verdict, row: 6, expect: {together: true, splittable: false}}
    - {table: verdict, row: 7, expect: {together: true, splittable: true}}
    - {table: verdict, row: 8, expect: {together: true, splittable: true}}
    - {table: verdict, row: 9, expect: {together: true, splittable: false}}
    - {table: verdict, row: 10, expect: {together: true, splittable: true}}
    - {table: verdict, row: 11, expect: {together: true, splittable: true}}

a search carries the best so far from cell to cell:
  scenario: {extends: toys/wide.yaml, grid: {users: 1000, spare_replicas: 2, layout: [auto, EP 8, EP 32]}}
  checks:
    - table: grid
      expect:
        as_together_4: min(1000 / 4 + 2 + 1 / 16, (1000 / 8 + 2) * 2 + 2 / 16) = 252.0625
        as_together_8: 252.0625
        as_together_result: 252.0625
        slow_as_together_4: min(ceil(1000 / 3) + 2 + 1 / 16, (ceil(1000 / 6) + 2) * 2 + 2 / 16) = 336.0625
        slow_as_together_8: 336.0625
        slow_as_together_result: 336.0625
        # The prefill pool's spares are added only in the last cell.
        as_split_2: ceil(1000 / 11) + 2 + ceil(91 * 11 * 1000 / 1680 / 16) * 2 + 1 / 16 = 169.0625
        as_split_4: 169.0625
        as_split_7: 169.0625
        as_split_10: 169.0625
        as_split_result: 169.0625 + 2 * 2 = 173.0625
        slow_as_split_2: (ceil(1000 / 9) + 2) * 2 + ceil(112 * 9 * 1000 / 1120 / 1.6 / 8.666) * 2 + 2 / 16 = 358.125
        slow_as_split_4: 358.125
        slow_as_split_7: 358.125
        slow_as_split_10: 358.125
        slow_as_split_result: 358.125 + 2 * 2 = 362.125
        reader_gpus: 2
        splits: true  # 173 is under 0.8 * 252
        fewest_gpus: 173
        together_gpus: 252
        slow_gpus: 336  # at the slow end it would be served together
    - table: verdict
      expect:
        most_gpus: 64
        pooled_gpus: 8 * 4 = 32  # with experts spread, memory is not pooled
        fastest: 7  # TP 16
    - table: grid
      row: {asked_layout: EP 8}
      expect: {confidence: 3, slow: 1.6, fast: 0.625}
    - table: grid
      row: {asked_layout: EP 32}  # over a network, no run is this wide
      expect: {confidence: 4, slow: 2, fast: 0.4}

auto splits only to save a fifth:
  scenario: {extends: toys/wide.yaml, grid: {users: [32, 44], serving: [auto, together]}}
  checks:
    - table: grid
      row: {users: 32}
      expect:
        as_split_result: ceil(32 / 11) + ceil(3 * 11 * 1000 / 1680 / 16) * 2 + 1 / 16 = 7.0625
        splits: false
        fewest_gpus: 32 / 4 = 8
    - table: grid
      row: {users: 44}
      expect:
        splits: true
        fewest_gpus: 44 / 11 + ceil(4 * 11 * 1000 / 1680 / 16) * 2 = 8
        together_gpus: 44 / 4 = 11
    - table: grid
      row: {users: 44, asked_serving: together}
      expect: {splits: false, fewest_gpus: 11}

# At a slow end of 1.25, a token may take 66.7 ms, so one GPU writes 7 answers, at 64 ms. A prefill replica reads
# 384 / 509 / (0.05 * 1.25) = 12.07 prompts a second. Served together, one GPU takes 3 users.
the slow end chooses between together and split afresh:
  scenario:
    extends: toys/wide.yaml
    grid: {users: [100, 32], layout: [auto, TP 4]}
    ranges: {similar: {split_slow: 1.25}}
  checks:
    - table: grid
      row: {users: 100}
      expect:  # under 0.8 * ceil(100 / 3) = 27.2
        slow_gpus: ceil(100 / 7) + ceil(15 * 7000 / (1360 * 1.25) / 12.07) * 2 = 27
    - table: grid
      row: {users: 32}
      expect:  # split, it would take 5 + 2 * 2 = 9
        slow_gpus: ceil(32 / 3) = 11
    - table: grid
      row: {users: 32, asked_layout: TP 4}
      expect:
        slow_as_together_result: ceil(32 / 10) * 4 + 3 / 16 = 16.1875

# EP 8 takes 140 ms over a first token. TP 8 hands a prompt over in 27.5 ms, and reads 102.5 / 171.25 / 0.0125 = 47.88
# a second, or 53.75 / 122.5 / (0.0125 * 1.6) = 21.94 at the slow end.
auto splits where nothing else meets the targets:
  scenario: {extends: toys/wide.yaml, grid: {users: 87, layout: EP 8, ttft_seconds: 0.13}}
  checks:
    - table: grid
      expect:
        splits: true
        together_gpus: null
        fewest_gpus: 8 + ceil(87000 / (27.5 + 20 * 83) / 47.88) * 8 = 24
        slow_gpus: ceil(87 / 25) * 8 + ceil(4 * 25000 / ((27.5 + 20 * 52) * 1.6) / 21.94) * 8 = 56
    - {table: verdict, expect: {together: false, splittable: true, obstacle: 1}}
