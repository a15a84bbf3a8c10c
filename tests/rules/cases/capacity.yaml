# What a replica carries, and what stands in the way. speed.yaml and memory.yaml work out the parts used here.
# With n other requests on the replica, in ms:
#
#                   a token takes                                                     the first token takes
#   dense, 1 GPU    5.67 + 0.41 n + max(0.09 n − 3, 0)                                140 + 60 √n
#   dense, TP 2     3.285 + 0.2527 n + max(0.047925 n − 1.5, 0)                       104.3 + 33.875 √n
#   experts, 1 GPU  25.27 + 0.52408 n + max(0.13752 n − 3, 0) − 16.8 / (1 + n / 8)    222.0 + 88.4 √n

a replica takes the most users that meet both targets and fit:
  scenario: {extends: toys/serving.yaml, grid: {tokens_per_second: [50, 1], ttft_seconds: [null, 0.45]}}
  checks:
    - {table: request, expect: {tokens_per_second: 50, ttft_seconds: null, by_rate: false}}
    - table: deployment
      expect:
        tpot_limit_ms: 1000 / 50 = 20
        allowed: true
    - table: candidate
      row: {replica.layout.name: 1 GPU}
      expect:
        spare_ms: 20 - 5.67 = 14.33
        batch: 34 + 1 = 35  # a token takes 19.67 ms with 34 others, and 20.17 with 35
        capacity: 35
        slow_spare_ms: 20 / 1.25 - 5.67 = 10.33
        slow_batch: 25 + 1 = 26  # against 16 ms: 15.92 with 25 others, and 16.33 with 26
        slow_capacity: 26
        lone_ms: 5.67
        in_time: 157 + 1 = 158  # with no limit, one more than fit
    - table: candidate
      row: {replica.layout.name: TP 2}
      expect:
        batch: 60 + 1 = 61  # 19.82 ms with 60 others, and 20.12 with 61
        slow_batch: 47 + 1 = 48  # 15.91 with 47, and 16.21 with 48
    - table: candidate
      row: {replica.layout.name: TP 4}  # it does not suit the model
      expect: {batch: 0, capacity: 0, lone_ms: 1e12}
    - table: deployment
      row: {request.ttft_seconds: 0.45}
      expect:
        ttft_limit_ms: 0.45 * 1000 = 450
    - table: candidate
      row: {deployment.request.ttft_seconds: 0.45, replica.layout.name: 1 GPU}
      expect:
        in_time: floor(((450 - 140) / 60)**2) + 1 = 27
        slow_in_time: floor(((450 / 1.25 - 140) / 60)**2) + 1 = 14
        batch: min(35, 27) = 27
        slow_batch: min(26, 14) = 14
    - table: candidate
      row: {deployment.request.tokens_per_second: 1, replica.layout.name: 1 GPU}
      expect: {batch: 157, slow_batch: 157}  # all that fit

the cautious estimate leaves less time for the first word:
  scenario: {extends: toys/serving.yaml, grid: {ttft_seconds: [0.45, 0.15]}, assumptions: {estimate: cautious}}
  checks:
    - table: candidate
      expect:
        in_time: floor(((450 / 1.25 - 140) / 60)**2) + 1 = 14
    - table: candidate
      row: {deployment.request.ttft_seconds: 0.15}  # 140 * 1.25 = 175 ms alone
      expect: {in_time: 0}

with experts, the batch is found both before and after arithmetic overflows:
  scenario: {extends: toys/serving.yaml, grid: {models: experts, tokens_per_second: [50, 16, 125]}}
  checks:
    - table: candidate
      row: {deployment.request.tokens_per_second: 50}
      expect:
        spare_ms: 20 - 25.27 = -5.27  # only idle experts make the target reachable
        batch: 7 + 1 = 8  # 19.98 ms with 7 others, and 21.06 with 8
        slow_batch: 3 + 1 = 4  # against 16 ms: 14.62 with 3, and 16.17 with 4
    - table: candidate
      row: {deployment.request.tokens_per_second: 16}
      expect:
        batch: 63 + 1 = 64  # against 62.5 ms: 62.06 with 63 others, and 62.75 with 64
        slow_batch: 45 + 1 = 46  # against 50 ms: 49.51 with 45, and 50.21 with 46
    - table: candidate
      row: {deployment.request.tokens_per_second: 125}  # 8.47 ms alone, against 8
      expect: {batch: 0, slow_batch: 0, lone_ms: 25.27 - 16.8 = 8.47}

a service's replica carries requests a second, by Little's law:
  scenario:
    extends: toys/serving.yaml
    plan: {start: 2027-Q1, quarters: 1}
    orders: []
    services:
      chat:
        {model: experts, gpu: toy, requests_per_second: 10, input_tokens: 1250, output_tokens: 500,
         prefix_hit_rate: 20%, tokens_per_second: 25, ttft_seconds: 10}
  checks:
    - table: request
      row: {model: experts}
      expect:
        by_rate: true
        ttft_seconds: 10
        context: 1250 + 500 = 1,750
    - table: candidate
      row: {replica.setup.request.model: experts, replica.layout.name: 1 GPU}
      expect:
        batch: 31 + 1 = 32  # against 40 ms: 39.33 with 31 others, and 40.08 with 32
        capacity: >-
          32 * 1000 / (10 + sqrt(90**2 + 192**2) + 88.4 * sqrt(31)
          + 500 * (25.27 + 0.52408 * 31 + (0.13752 * 31 - 3) - 16.8 / (1 + 31 / 8))) = 1.570
        slow_batch: 21 + 1 = 22  # against 32 ms: 31.64 with 21 others, and 32.35 with 22
        slow_capacity: >-
          22 * 1000 / 1.25 / (10 + sqrt(90**2 + 192**2) + 88.4 * sqrt(21)
          + 500 * (25.27 + 0.52408 * 21 - 16.8 / (1 + 21 / 8))) = 1.070

each obstacle is named:
  scenario:
    extends: toys/serving.yaml
    grid:
      {context: [1750, 500, 5000, 9000], tokens_per_second: [50, 200, 400], ttft_seconds: [10, 0.1],
       term: [on_demand, owned]}
  checks:
    - table: verdict
      expect:
        before: 0
        fastest: 2  # TP 2
        best_ms: 3.285
        best_first_ms: 10 + sqrt(70**2 + 63.25**2) = 104.3
        most_gpus: 2
        pooled_gpus: 2
        together: true
        splittable: false  # a dense model is not split unasked
        obstacle: 1
        quality_risk: false
    - table: verdict
      row: {deployment.request.term: owned}
      expect: {obstacle: 2, reason: {text: No owned price for toy.}}
    - table: verdict
      row: {deployment.request.context: 9000}
      expect: {obstacle: 3, reason: {text: "Context of 9,000 tokens is past the model's limit of 8,192."}}
    - table: verdict
      row: {deployment.request.context: 500}
      expect: {obstacle: 3, reason: {text: An answer of 500 tokens leaves no room}}
    - table: verdict
      row: {deployment.request.tokens_per_second: 400}  # 1000 / 3.285 = 304.4
      expect:
        together: false
        first_obstacle: 5
        obstacle: 5
        reason: {text: "Speed: needs 400.0 tokens/s for each user; the best layout gives 304.4."}
    - table: verdict
      row: {deployment.request.ttft_seconds: 0.1}
      expect: {obstacle: 6, reason: {text: "First word: needed within 0.10 s"}}
    - table: candidate
      row: {deployment.request.ttft_seconds: 0.1, replica.layout.name: TP 2}
      expect: {in_time: 0, slow_in_time: 0, batch: 0, slow_batch: 0}
    - table: candidate
      row: {deployment.request.tokens_per_second: 200, replica.layout.name: 1 GPU}  # 5.67 ms alone, against 5
      expect: {batch: 0, capacity: 0}
    - table: verdict
      row: {deployment.request.context: 5000}  # past the trained 4,096
      expect: {obstacle: 1, quality_risk: true}

a model that fits nowhere, or lacks its kernels, takes nothing from the rows before it:
  scenario:
    extends: toys/serving.yaml
    grid: {models: [experts, dense, sparse], gpus: [toy, toy-ampere]}
    models: {dense: {figures: {mlp_params: 20e9}}}  # 40 GB
  checks:
    - table: verdict
      row: {deployment.request.model: dense, deployment.request.gpu: toy}
      expect:
        obstacle: 4
        best_ms: 1e12
        most_gpus: 2
        pooled_gpus: 2
        largest_words: {text: the largest layout (2 GPUs) has 37.}  # 2 * 20.45 * 0.9
    - table: verdict
      row: {deployment.request.model: experts, deployment.request.gpu: toy}
      expect:
        most_gpus: 8 * 4 = 32  # a pipeline: 16 experts cannot be spread over more than 16 GPUs
        pooled_gpus: 32
    - table: verdict
      row: {deployment.request.model: sparse, deployment.request.gpu: toy-ampere}
      expect: {obstacle: 3, reason: {text: No kernels}}
    - table: grid
      row: {model: dense, gpu: toy}
      expect: {feasible: false, fewest_gpus: null, gpu_month_usd: null, cost_per_month: null, tpot_ms: null}

a pinned layout that does not suit the model is an obstacle:
  scenario: {extends: toys/serving.yaml, grid: {layout: [TP 2, TP 4]}}
  checks:
    - table: grid
      row: {asked_layout: TP 2}
      expect: {fewest_gpus: 2, layout_name: {text: TP 2}}  # though one GPU would do
    - table: verdict
      row: {deployment.request.layout: TP 4}
      expect:
        before: 1 * 11 = 11
        most_gpus: 0
        obstacle: 7
        reason: {text: "Layout: TP 4 does not suit"}

an answer is 512 tokens unless that is over half the context:
  scenario: {extends: toys/serving.yaml, grid: {context: [1750, 701], output_tokens: null}}
  checks:
    - {table: deployment, row: {request.context: 1750}, expect: {output_tokens: 512}}
    - table: deployment
      row: {request.context: 701}
      expect:
        output_tokens: floor(701 / 2) = 350
