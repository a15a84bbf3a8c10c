# Self-hosting against hosted models. A load test gives a replica's capacity, so nothing here depends on the estimate.

.scenario: &scenario
  plan: {start: 2027-Q1, quarters: 4}
  orders: []
  workloads:
    toy: {input_tokens: 1000, output_tokens: 200, long_input_tokens: 1000, long_output_tokens: 200,
          prefix_hit_rate: 25%, peak_to_average: 2, ttft_seconds: 3}
  assumptions: {headroom: 20%, spare_replicas: 2, hours_per_month: 720}  # a quarter is 90 days
  prices: {H100-SXM: {on_demand: 2}}
  models: {embedder: {base: llama-3.1-8b, figures: {encoder: "yes"}}}
  apis:
    dear: {input: 1, cached_input: 0.2, output: 4}  # a request: (750 * 1 + 250 * 0.2 + 200 * 4) / 1e6 = $0.0016
    close: {input: 0.2, output: 0.5}                # (1000 * 0.2 + 200 * 0.5) / 1e6 = $0.0003
    cheap: {input: 0.1, output: 0.5, context: 1200}  # $0.0002
    short: {input: 0.1, output: 0.5, context: 1199}
    vectors: {input: 0.05, output: 0}

# Each of two regions needs ceil(15 * 1.2 / 10) = 2 replicas in the second quarter, 25 * 1.2 / 10 = 3 in the third, and
# 2 spares. A replica is two GPUs, so that is 16 GPUs and then 20.
.service: &service
  {gpus: H100-SXM, workload: toy, requests_per_second: [0, 30, 50, 0], regions: 2,
   measured: {requests_per_second: 10, gpus: 2}}

self-hosting breaks even at the volume that pays for the smallest fleet and its spares:
  scenario:
    <<: *scenario
    services:
      training: {gpus: H100-SXM, fixed_gpus: 4}
      chat: {<<: *service, compare_with: dear}
      marginal: {<<: *service, compare_with: close}
      bought: {<<: *service, api: cheap}
      idle: {<<: *service, requests_per_second: 0, compare_with: dear}
  checks:
    - table: api
      row: {name: dear}
      expect: {cache_saving: 1 - 0.2 = 0.8, hosts: 0}
    - table: api
      row: {name: close}
      expect: {cache_saving: 0}
    - table: profile
      row: {name: chat}
      expect:
        request_usd: (750 * 1 + 250 * 0.2 + 200 * 4) / 1e6 = 0.0016
    - table: hosting
      row: {service: chat}
      expect:
        expense: (16 + 20) * 2 * 24 * 90 = 155,520
        own_usd: 155520
        requests: (30 + 50) / 2 * 86400 * 90 = 311,040,000
        cost_per_k_requests: 155520 / 311040 = 0.50
        cost_per_m_tokens: 155520 / (311.04 * 1200) = 0.4167
        api_usd: 311040000 * 0.0016 = 497,664
        cheaper: {text: self-host}
        latest: 4 + 3 = 7  # the third quarter of the second service
        daily_requests: 50 / 2 * 86400 = 2,160,000
        paid_share: 1
        replica_usd: 2 * 2 * 24 = 96
        # With headroom, that day's requests take 50 * 1.2 / 10 = 6 replicas.
        margin_usd: 0.0016 - 6 * 96 / 2160000 = 0.001333
        break_even: (1 + 2) * 2 * 96 / 0.0016 = 360,000  # one replica and two spares in each region
    - table: hosting  # on a thin margin, it takes many full replicas to pay for the four spares
      row: {service: marginal}
      expect:
        margin_usd: 0.0003 - 6 * 96 / 2160000 = 0.0000333
        break_even: 2 * 2 * 96 / (0.0003 - 6 * 96 / 2160000) = 11,520,000
    - table: hosting
      row: {service: bought}
      expect:
        expense: 311040000 * 0.0002 = 62,208
        own_usd: (16 + 20) * 2 * 24 * 90 = 155,520
        cheaper: {text: by the token}
        margin_usd: 0.0002 - 6 * 96 / 2160000 = -0.0000667
        break_even: null
        words: {text: at no volume}
    - table: hosting
      row: {service: training}
      expect:
        {expense: 4 * 2 * 24 * 90 * 4 = 69120, requests: 0, cost_per_k_requests: null, api_usd: null, latest: 0,
         daily_requests: null, replica_usd: null, margin_usd: null}
    - table: hosting
      row: {service: idle}
      expect: {expense: 0, cost_per_k_requests: null, api_usd: null, margin_usd: null, break_even: null}
    - table: bill
      row: {api_name: cheap, service.service: chat}
      expect: {suits: true, bill_usd: 311040000 * 0.0002 = 62208}
    - table: bill
      row: {api_name: dear, service.service: marginal}
      expect: {bill_usd: 311040000 * 0.0016 = 497664}
    - table: bill  # a request of 1,200 tokens does not fit
      row: {api_name: short, service.service: chat}
      expect: {suits: false, bill_usd: null}
    - table: bill
      row: {api_name: cheap, service.service: idle}
      expect: {suits: true, bill_usd: null}

an embedder is compared only with a hosted model that charges nothing for answers:
  scenario:
    <<: *scenario
    services:
      search: {<<: *service, model: embedder, compare_with: dear}
      bought: {<<: *service, model: embedder, api: dear}
  checks:
    - table: profile  # once it is bought, the hosted model does the work
      row: {name: bought}
      expect: {only_reads: false}
    - table: hosting
      expect: {replica_usd: 2 * 2 * 24 = 96, api_usd: null, margin_usd: null}
    - table: bill
      row: {api_name: dear}
      expect: {suits: false, bill_usd: null}
    - table: bill
      row: {api_name: vectors}
      expect: {suits: true, bill_usd: 311040000 * 1000 * 0.05 / 1e6 = 15552}

a service that cannot be served leaves every service without a total:
  scenario:
    <<: *scenario
    services:
      chat: {<<: *service, compare_with: dear}
      too-long: {workload: toy, requests_per_second: [0, 1, 0, 0], api: short}
  checks:
    - table: hosting
      row: {service: chat}
      expect: {expense: null, own_usd: null, cost_per_k_requests: null, cost_per_m_tokens: null}
    - table: hosting  # it names no GPU
      row: {service: too-long}
      expect: {daily_requests: 1 / 2 * 86400 = 43200, replica_usd: null, margin_usd: null}

a service is compared with the cheapest host of its own model, by the price of answers:
  given:  # a scenario cannot say which model a provider hosts
    model: {name: [other, open, rare]}
    service: {name: [hosted, unhosted, nameless], model: [open, rare, ""]}
    profile: {number: [1, 2, 3]}
    api:
      name: [OpenAI/gpt-5.4-mini, cheap prompts, retired, another model, cheap answers, unknown model]
      same_as: ["", open, open, other, open, unknown]
      status: [current, current, retired, current, current, current]
      input: [3, 0.1, 0.1, 0.1, 1, 0.1]
      output: [9, 3, 1, 1, 2, 1]
  checks:
    - {table: api, row: {name: cheap prompts}, expect: {hosts: 2}}
    - {table: api, row: {name: retired}, expect: {hosts: 0}}
    - {table: api, row: {name: unknown model}, expect: {hosts: 0}}
    - table: profile
      row: {name: hosted}
      expect: {model: 2, host: 5, usual_api: 5, api: 5}
    - table: profile  # failing that, with a small chat model
      row: {name: unhosted}
      expect: {model: 3, host: 0, usual_api: 1, api: 1}
    - table: profile
      row: {name: nameless}
      expect: {model: 0, host: 0, usual_api: 1}

a bill finds its hosted model by name:
  given:
    api: {name: [first, second]}
    bill: {api_name: [second], service: [1]}
  checks:
    - {table: bill, expect: {api: 2}}

GPUs that are given back outside the peak lower the cost of a request, and not of the smallest fleet:
  scenario:
    <<: *scenario
    assumptions: {headroom: 20%, spare_replicas: 2, hours_per_month: 720, on_demand_hours: 25%}
    services:
      chat: {<<: *service, compare_with: dear}
  checks:
    - table: hosting
      row: {service: chat}
      expect:
        paid_share: (3 / 2 + 2) / (3 + 2) = 0.7  # half the peak's three replicas, and the spares
        replica_usd: 2 * 2 * 24 = 96
        margin_usd: 0.0016 - 0.7 * 6 * 96 / 2160000 = 0.001413
        break_even: (1 + 2) * 2 * 96 / 0.0016 = 360,000
    - table: fleet
      row: {number: 3}
      expect:
        paid_share: (3 / 2 + 2) / (3 + 2) = 0.7
