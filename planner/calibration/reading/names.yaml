# Other names for the columns of a run. Case, spaces and punctuation do not count.
# They apply to a CSV file's headings, and those of the set-up also to a result's metadata and server settings.

# These mean the same as the column. Two of them that disagree are refused.
same:
  gpu: [gpu_type, gpu_name, gpu_model, accelerator]
  engine: [serving_engine, inference_engine]
  engine_version: [vllm_version, sglang_version]
  weights: [weight_format, weights_format, weight_dtype, weights_dtype]
  quantization: [quantisation, quant]
  kv_cache: [kv_cache_dtype, kv_dtype, kv_cache_format, cache_dtype]
  tp: [tp_size, tp_degree, tensor_parallel, tensor_parallel_size, tensor_parallelism, tensor_parallel_degree, decode_tp]
  pp: [pp_size, pp_degree, pipeline_parallel, pipeline_parallel_size, pipeline_parallelism, pipeline_stages]
  dp: [dp_size, dp_degree, data_parallel, data_parallel_size, data_parallelism]
  ep: [ep_size, expert_parallel_size, expert_parallel, enable_expert_parallel, decode_ep]
  dp_attention: [enable_dp_attention, enable_attention_dp, attention_dp, decode_dp_attention]
  replicas: [num_replicas, n_replicas, replica_count]
  gpus: [num_gpus, n_gpus, gpu_count, num_gpu, total_gpus, number_of_gpus]
  input_tokens: [isl, input_len, input_length, input_sequence_length, input_seq_len, prompt_tokens, prompt_len, prompt_length]
  output_tokens:
    [osl, output_len, output_length, output_sequence_length, output_seq_len, completion_tokens, generated_tokens, gen_len,
     answer_tokens, answer_length]
  concurrency: [users, num_users, concurrent_users, concurrent_requests, conc, clients, num_clients]
  prefix_hit_rate: [cache_hit_rate, prefix_cache_hit_rate]
  memory_utilization: [memory_utilisation, gpu_memory_utilization, gpu_memory_utilisation, gpu_mem_util]
  max_model_len: [max_model_length]
  requests: [num_prompts, num_requests, total_requests]
  completed: [successful_requests, completed_requests]
  failed: [failed_requests, num_failed, num_errors, error_count]
  failed_share: [error_rate, failure_rate]
  draft_tokens: [num_speculative_tokens]
  checked_tokens: [speculative_num_draft_tokens]
  prefill_workers: [prefill_replicas, prefill_servers, prefill_instances, num_prefill_workers, prefill_num_workers]
  decode_workers: [decode_replicas, decode_servers, decode_instances, num_decode_workers, decode_num_workers]
  prefill_gpus: [num_prefill_gpus, num_prefill_gpu]
  decode_gpus: [num_decode_gpus, num_decode_gpu]
  prefill_tp: [prefill_tp_size]
  prefill_ep: [prefill_ep_size]
  accepted_tokens: [accept_length, spec_decode_acceptance_length]

# These count only where the column itself, and its option, give nothing; the first that has a value wins.
stand_ins:
  model: [model_path, model_id, model_name]
  gpu: [hardware]
  engine: [framework, backend]
  weights: [precision]
  servers: [workers_count, num_servers, num_instances, instances]
  input_tokens: [mean_input_tokens, avg_input_tokens]
  output_tokens: [mean_output_tokens, avg_output_tokens]
  concurrency: [max_concurrency, batch_size, batch, bs]
  ttft_ms: [mean_ttft_ms, ttft_mean_ms, avg_ttft_ms, time_to_first_token_ms, ttft]
  tpot_ms:
    [mean_tpot_ms, tpot_mean_ms, avg_tpot_ms, time_per_output_token_ms, tpot, itl_ms, mean_itl_ms, inter_token_latency_ms]
  output_tokens_per_s:
    [output_throughput, output_token_throughput, output_tokens_per_second, output_tokens_per_sec, output_tokens/s, output_tok/s]
  requests_per_s: [request_throughput, achieved_rate, requests_per_second, requests/s, req/s]
  request_ms: [e2e_ms, e2el_ms, mean_e2el_ms, mean_e2e_latency_ms, request_latency_ms]

# These stand-ins for TPOT may be the gap between streamed chunks, which under speculation hold several tokens each.
chunk_gaps: [itl_ms, mean_itl_ms, inter_token_latency_ms]

# Any of these, with a value other than no or 0, sets the column.
marks:
  speculative:
    [speculative_algorithm, speculative_config, speculative_model, speculative_decoding, spec_decoding, spec_method]
  disaggregated: [disagg, disaggregation_mode]
  ramp_up: [ramp_up_strategy]
  cancelled: [was_cancelled]

# A heading that is not known, but has a word like these, may stand for the column. So it is refused if that is absent.
hints:
  tp: tp|tensor|shards?|parallel(ism)?|gpus|cards|devices|nodes|world
  pp: pp|pipeline|stages
  replicas: dp|replicas?|servers|pods
  input_tokens: in|inputs?|isl|prompt|prefill|context|ctx|seq|sequence|len|length
  output_tokens: out|outputs?|osl|answer|completion|response|gen|generated|generation|decode|new|max tokens
  concurrency: concurren\w+|conc|users?|clients?|batch|bs|threads|streams|sessions|flight|rate|qps|rps
  weights: weights?|quant\w*|precision|bits|dtype
  kv_cache: kv
  prefix_hit_rate: hits?|prefix|cached
  speculative: speculat\w+|spec (decod\w+|tokens)|drafts?|mtp|eagle\d?|nextn
  disaggregated: disagg\w*|prefill (nodes|pods|pool)

# A heading with a word like these is some other measurement, whatever its other words.
measures: >-
  predicted|ms|s|sec|seconds?|time|duration|latency|ttft|tpot|itl|throughput|tps|[gm]i?b|usd|cost|price|w|watts|kw|power
  |temp|temperature|util\w*|usage|success|score
# One with a word like these, and no hint, may hold numbers and still be only a label.
labels: id|no|case|run|trial|repeat|iteration|index|row|seed|date|year|timestamp|notes?|source|name|tag|ticket|version|port

# Values as the engines spell them. An empty one says nothing. The methods are from SGLang's QUANTIZATION_CHOICES.
cache_formats: {auto: "", fp8_e5m2: fp8}
weight_formats:
  {auto: "", unquant: "", "no": "", awq_marlin: int4, w8a8_int8: int8, w8a8_fp8: fp8, modelopt_fp8: fp8, modelopt_fp4: nvfp4,
   petit_nvfp4: nvfp4, nvfp4_online: nvfp4, quark_mxfp4: mxfp4}
# These methods load whatever format the model's files are in.
as_stored: [gptq_marlin, marlin, moe_wna16, modelopt, modelopt_mixed, compressed-tensors, quark, auto-round, w4afp8]
