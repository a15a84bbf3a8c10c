# Where each benchmark tool's JSON result has each figure. The first format with one of its `signs` is used.
# A path passes through lists, and the first path that has a value counts. Lengths are the real means, since the tools
# draw them around the nominal ones in different ways.
#   figures:  numbers. A time is in the `unit` beside it, or as `units` says, or in ms
#   setup:    the text of a column
#   settings: sections whose keys are matched to the set-up's columns, as a CSV file's headings are
#   paced:    present if requests were sent at a set rate, and not as soon as others ended
#   ramp:     present if the load was changed during the run

- tool: vllm bench serve, SGLang
  signs: [total_input_tokens, mean_ttft_ms]
  starts_as_batch: true
  figures:
    completed: [completed]
    failed: [failed]
    requests: [num_prompts]
    total_input_tokens: [total_input_tokens]
    total_output_tokens: [total_output_tokens]
    ttft_ms: [mean_ttft_ms]
    median_ttft_ms: [median_ttft_ms]
    tpot_ms: [mean_tpot_ms]
    gap_ms: [mean_itl_ms]
    request_ms: [mean_e2e_latency_ms, mean_e2el_ms]
    output_tokens_per_s: [output_throughput]
    requests_per_s: [request_throughput]
    duration_s: [duration]
    mean_in_flight: [concurrency]
    concurrency_limit: [max_concurrency]
    total_draft_tokens: [spec_decode_draft_tokens]
    draft_steps: [spec_decode_num_drafts]
  errors: [errors]
  setup:
    backend: [backend]
    model: [server_info.model_path]
    engine_version: [server_info.version, server_info.decode.version]
    disaggregated: [server_info.prefill]
  settings: ["", server_info, server_info.decode, server_info.internal_states]
  paced: [request_rate]
  ramp: [ramp_up_strategy]

- tool: AIPerf, genai-perf
  signs: [time_to_first_token, request_latency, error_request_count, aiperf_version]
  figures:
    completed: [request_count.avg]
    failed: [error_request_count.avg, error_summary.count]
    input_tokens: [input_sequence_length.avg]
    output_tokens: [output_sequence_length.avg]
    ttft_ms: [time_to_first_token.avg]
    median_ttft_ms: [time_to_first_token.p50]
    tpot_ms: [inter_token_latency.avg] # TPOT, despite its name
    request_ms: [request_latency.avg]
    output_tokens_per_s: [output_token_throughput.avg]
    requests_per_s: [request_throughput.avg]
    duration_s: [benchmark_duration.avg]
    accepted_tokens: [spec_decode_token_weighted_acceptance_length.avg, spec_decode_acceptance_length.avg]
    total_draft_tokens: [total_draft_tokens.avg]
    draft_steps: [total_spec_decode_steps.avg]
    concurrency_limit:
      - input_config.phases.concurrency
      - input_config.phases.profiling.concurrency
      - input_config.loadgen.concurrency
      - input_config.perf_analyzer.stimulus.concurrency
      - input_config.concurrency
    ramp_s:
      - input_config.phases.concurrency_ramp.duration
      - input_config.phases.rate_ramp.duration
      - input_config.phases.profiling.concurrency_ramp.duration
      - input_config.phases.profiling.rate_ramp.duration
      - input_config.loadgen.concurrency_ramp_duration
      - input_config.loadgen.request_rate_ramp_duration
  setup:
    model: [input_config.models.items.name, input_config.endpoint.model_names, input_config.model_names, input_config.model]
  settings: [""]
  paced:
    - input_config.phases.rate
    - input_config.phases.profiling.rate
    - input_config.loadgen.request_rate
    - input_config.loadgen.user_centric_rate
    - input_config.request_rate
  ramp: [input_config.phases.rate_series]

- tool: GuideLLM
  signs: [metrics.requests_per_second]
  figures:
    completed: [metrics.request_totals.successful, request_totals.successful]
    failed: [metrics.request_totals.errored, request_totals.errored]
    requests: [metrics.request_totals.total, request_totals.total]
    input_tokens: [metrics.prompt_token_count.successful.mean]
    output_tokens: [metrics.output_token_count.successful.mean]
    ttft_ms: [metrics.time_to_first_token_ms.successful.mean]
    median_ttft_ms: [metrics.time_to_first_token_ms.successful.median]
    tpot_ms: [metrics.inter_token_latency_ms.successful.mean] # its time_per_output_token_ms includes the first token
    request_ms: [metrics.request_latency.successful.mean]
    output_tokens_per_s: [metrics.output_tokens_per_second.successful.mean]
    requests_per_s: [metrics.requests_per_second.successful.mean]
    mean_in_flight: [metrics.request_concurrency.successful.mean]
    concurrency_limit: [config.strategy.streams, args.strategy.streams]
    duration_s: [duration]
    ramp_s: [config.strategy.rampup_duration, config.strategy.startup_duration]
    warmup_s: [warmup_duration]
  units: {request_ms: s}
  setup:
    model: [config.backend.model, worker.backend_model]
