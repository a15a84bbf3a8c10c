# A what-if batch: named cases and a sweep, side by side. Run it with `planner batch scenario.yaml`.
title: What if?

plan: {start: 2027-Q1, quarters: 4}

services:
  support-chat:
    model: llama-3.3-70b
    weights: fp8
    gpus: H100-SXM
    requests_per_second: 40
    growth: 15%

what_if:                                  # overrides, by the same paths as --set; * matches every name
  demand-surges: {services.*.growth: 30%}
  demand-stalls: {services.*.growth: 0%}
  servers-are-slow: {assumptions.estimate: cautious}

sweep:                                    # every combination becomes a case
  prices.H100-SXM.on_demand: [2.50, 3.50, 4.50]
  assumptions.headroom: [10%, 30%]
