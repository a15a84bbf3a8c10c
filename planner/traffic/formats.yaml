# How logs and metrics are spelt. Names match in any letter case, whatever separates their words, and at any depth of
# nesting: `prompt_tokens` finds `usage.promptTokens`.

usual_names:
  time: [timestamp, time, ts, datetime, date_time, date, created, created_at, start_time, started_at, start, request_time,
    event_time, arrival_time, arrived_at, time_utc, timestamp_utc, start_seconds, start_s, time_s, time_seconds,
    timestamp_s, time_ms, timestamp_ms, start_ms, timestamp_us, timestamp_ns, unix_time, epoch]
  input: [input_tokens, prompt_tokens, context_tokens, request_tokens, input_length, prompt_length, input_len, prompt_len,
    tokens_in, in_tokens, num_input_tokens, num_prompt_tokens, num_prefill_tokens, input_token_count, prompt_token_count]
  output: [output_tokens, completion_tokens, generated_tokens, generation_tokens, response_tokens, output_length,
    output_len, completion_length, tokens_out, out_tokens, num_output_tokens, num_decode_tokens, output_token_count]
  cached: [cached_tokens, input_cached_tokens, cached_input_tokens, cached_prompt_tokens, num_cached_tokens,
    cache_hit_tokens, prompt_cache_hit_tokens]
  requests: [requests, num_requests, request_count, num_model_requests]
  session: [session_id, session, conversation_id, thread_id]
  hashes: [hash_ids, block_hashes]

# The last word of a time column's name.
unit_words: {s: s, seconds: s, ms: ms, us: us, ns: ns}

# Tried where a time is neither a number nor ISO 8601.
date_formats: ["%d/%m/%y", "%m/%d/%y", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%d.%m.%Y", "%d-%m-%Y", "%m-%d-%Y", "%Y-%m-%d",
  "%Y/%m/%d", "%d %b %Y", "%d %B %Y", "%d-%b-%y", "%d-%b-%Y", "%b %d, %Y", "%B %d, %Y", "%a, %d %b %Y", "%d/%b/%Y"]
clock_formats: [" %H:%M:%S", " %H:%M:%S.%f", " %H:%M", " %I:%M:%S %p", " %I:%M:%S.%f %p", " %I:%M %p", ", %H:%M:%S",
  ", %I:%M:%S %p", " %H:%M:%S %z", ":%H:%M:%S %z", " %H:%M:%S GMT", ""]

# Where a JSON document keeps its rows: a list, and perhaps a list in each of its items. The first that fits is taken.
envelopes: [[data.result], [data, results], [data]]
more_pages: has_more

# The first whose marks are all columns of the file is taken. Several columns for one role are added up.
layouts:
  - name: LiteLLM spend logs
    marks: [startTime, call_type, prompt_tokens]
    columns:
      time: [startTime]
      input: [prompt_tokens]
      output: [completion_tokens]
      cached: [metadata.additional_usage_values.prompt_tokens_details.cached_tokens]
    drop:
      - &failed {reason: failed, column: status, matches: 'fail(ed|ure)?|error|[45]\d\d'}
      - {reason: embeddings, column: call_type, matches: '.*embedding.*'}
      - {reason: answered from the response cache, column: cache_hit, matches: 'true'}
  - name: OpenAI usage
    marks: [start_time, num_model_requests]
    sums: true
    columns: {time: [start_time], end: [end_time]}
  - name: Anthropic usage
    marks: [starting_at, uncached_input_tokens]
    sums: true
    columns:
      time: [starting_at]
      end: [ending_at]
      input: [uncached_input_tokens, cache_read_input_tokens, ephemeral_5m_input_tokens, ephemeral_1h_input_tokens]
      cached: [cache_read_input_tokens]
  - name: Anthropic console usage
    marks: [usage_date_utc]
    sums: true
    step_s: 86400
    columns:
      time: [usage_date_utc]
      input: [usage_input_tokens_no_cache, usage_input_tokens_cache_write_5m, usage_input_tokens_cache_write_1h,
        usage_input_tokens_cache_read]
      cached: [usage_input_tokens_cache_read]
      output: [usage_output_tokens]
  - name: log of Anthropic responses
    marks: [input_tokens, cache_read_input_tokens]
    columns:
      input: [input_tokens, cache_read_input_tokens, cache_creation_input_tokens]
      cached: [cache_read_input_tokens]
    drop: [*failed]
  - name: BurstGPT trace
    marks: [Timestamp, Request tokens, Response tokens, Log Type]
    time_unit: s
    drop: [{reason: failed, column: Response tokens, matches: '0(\.0*)?'}]
  - name: Bailian trace
    marks: [timestamp, chat_id, parent_chat_id, input_length]
    time_unit: s
    columns: {turn: [chat_id], parent: [parent_chat_id]}
  - name: RAGPulse trace
    marks: [timestamp, input_length, hash_ids.sys_prompt]
    time_unit: s
    clock_period_s: 604800
    columns: {hashes: []} # they name passages, not blocks of a prefix
  - name: Mooncake trace
    marks: [timestamp, input_length, output_length, hash_ids]
    time_unit: ms
  - name: log
    marks: []
    drop: [*failed, {reason: failed, column: status_code, matches: '[45]\d\d'}]

# Series of Prometheus and Grafana. Each is a regular expression, sought in a metric's name or a legend in lower case.
series:
  roles: # the first that is found
    ignored: '_created\b|_(sum|count)\b|seconds|external_'
    input_histogram: 'vllm:request_prompt_tokens_bucket'
    output_histogram: 'vllm:request_generation_tokens_bucket'
    cacheable: 'vllm:prefix_cache_queries'
    cached: 'vllm:prefix_cache_hits|^(prefix )?cache(d| hit) tokens'
    requests: 'vllm:request_success|^(requests|req|rps|qps)( ?/ ?s(ec)?| per second)?$'
    input: 'vllm:prompt_tokens(_total)?\b|^(prompt|input) tokens'
    output: 'vllm:generation_tokens(_total)?\b|^(generation|generated|output|completion) tokens'
  values: # the first that is found, in the name or in the unit of a value
    rates: 'rate\(|/ ?s(ec)?\b|per second|\b[rq]ps\b'
    sums: 'increase\('
    counters: 'vllm:\w+_(total|bucket)\b'
  server_labels: [instance, engine, model_name]
  multiples: {k: 1000, K: 1000, M: 1000000, Mil: 1000000, Bil: 1000000000}
  drop: [{reason: aborted or failed, column: finished_reason, matches: 'abort|error'}]

# `--by` numbers its services, and does not name them, if the column's name has one of these words or a value is not plain.
private_columns: 'key|secret|password|auth|token|prompt|message|content|text|response|query|question|answer|input|output|mail|user|customer|session|addr|host|instance|url|api.?base|(^|[^a-z])ip|ip$'
plain_value: '(?!.*\d+\.\d+\.\d+\.\d+)(?!.*[a-z0-9]{20})(?!sk[-_])(?!.*://)(?!.*:.*:)[\w./:+-]{1,64}( [\w.+-]{1,16})?'
