"""The keys of a config.json: which field each one fills, and which unknown ones look as if they matter."""

import re
from collections.abc import Collection, Mapping
from typing import Any

# For each field of Spec, the keys that give it. The first one present wins.
_KEYS = {
    "layers": "num_hidden_layers n_layer num_transformer_layers num_layers n_layers",
    "hidden_size": "hidden_size n_embd model_dim d_model n_embed",
    "vocab_size": "vocab_size",
    "max_context": "max_position_embeddings n_positions max_context_length max_seq_len max_sequence_length "
    "seq_length model_max_length n_ctx",
    "blocks": "hybrid_override_pattern",
    "full_layers": "full_attn_idxs attn_layer_indices",
    "full_every": "sliding_window_pattern _sliding_window_pattern full_attention_interval attn_layer_period "
    "nope_layer_interval no_rope_layer_interval layer_switch",
    "full_offset": "attn_layer_offset",
    "cross_layers": "cross_attention_layers",
    "sliding_window": "sliding_window sliding_window_size",
    "chunk_tokens": "attention_chunk_size",
    "use_window": "use_sliding_window",
    "window_from_layer": "max_window_layers",
    "heads": "num_attention_heads n_head num_query_heads n_heads num_heads",
    "kv_heads": "num_key_value_heads num_kv_heads n_head_kv n_kv_heads",
    "head_dim": "head_dim attention_head_dim kv_channels",
    "full_head_dim": "global_head_dim",
    "full_kv_heads": "num_global_key_value_heads",
    "full_layers_lack_v": "attention_k_eq_v",
    "shared_kv_layers": "num_kv_shared_layers",
    "gated_attention": "attn_output_gate",
    "kv_rank": "kv_lora_rank",
    "query_rank": "q_lora_rank",
    "nope_dim": "qk_nope_head_dim",
    "rope_dim": "qk_rope_head_dim",
    "value_dim": "v_head_dim",
    "index_dim": "index_head_dim",
    "index_heads": "index_n_heads",
    "index_tokens": "index_topk",
    "indexers": "indexer_types",
    "compress_ratios": "compress_ratios",
    "output_rank": "o_lora_rank",
    "output_groups": "o_groups",
    "state_heads": "linear_num_value_heads mamba_num_heads mamba_n_heads",
    "state_head_dim": "linear_value_head_dim mamba_head_dim mamba_d_head",
    "state_size": "linear_key_head_dim ssm_state_size mamba_d_state state_size",
    "state_groups": "linear_num_key_heads n_groups mamba_n_groups",
    "state_expand": "mamba_expand expand",
    "state_step_rank": "mamba_dt_rank time_step_rank",
    "conv_kernel": "linear_conv_kernel_dim conv_kernel mamba_d_conv conv_L_cache",
    "state_dtype": "mamba_ssm_dtype mamba_ssm_cache_dtype",
    "mlp_width": "intermediate_size n_inner ffn_hidden_size ffn_dim",
    "gated_mlp": "ffn_with_glu use_gated_activation",
    "wide_mlp_when_shared": "use_double_wide_mlp",
    "experts": "num_local_experts n_routed_experts num_experts moe_num_experts",
    "experts_per_token": "num_experts_per_tok top_k_experts moe_k moe_topk experts_per_token num_experts_per_token",
    "expert_width": "moe_intermediate_size expert_intermediate_size",
    "expert_input": "moe_latent_size",
    "shared_experts": "n_shared_experts moe_num_shared_experts num_shared_expert num_shared_experts",
    "shared_width": "shared_expert_intermediate_size moe_shared_expert_intermediate_size shared_intermediate_size",
    "first_dense_layers": "first_k_dense_replace moe_layer_start_index num_dense_layers moe_layer_num_skipped",
    "dense_layers": "mlp_only_layers",
    "experts_every": "decoder_sparse_step moe_layer_interval interleave_moe_layer_step expert_layer_period",
    "experts_offset": "expert_layer_offset",
    "tied_embeddings": "tie_embedding tie_word_embeddings share_input_output_layers",
    "extra_input_rows": "type_vocab_size",
    "per_layer_input": "hidden_size_per_layer_input",
    "per_layer_vocab": "vocab_size_per_layer_input",
    "altup_inputs": "altup_num_inputs",
    "laurel_rank": "laurel_rank",
    "residual_streams": "hc_mult",
    # Not MiniMax-M2's num_mtp_modules: neither vLLM 0.36 nor SGLang 1.0.1 drafts with those (models/minimax_m2.py).
    "prediction_layers": "num_nextn_predict_layers mtp_num_hidden_layers",
    "qk_norm": "use_qk_norm normalize_qk_projections qk_layernorm",
    "attention_bias": "attention_bias use_bias bias enable_bias",
    "qkv_bias": "qkv_bias use_qkv_bias",
    "mlp_bias": "mlp_bias use_bias enable_bias",
    "head_bias": "lm_head_bias",
}
KEYS = {field: names.split() for field, names in _KEYS.items()}

# An explicit null turns these off, where leaving the key out would give the family's default.
NULL_MEANS_NONE = ("sliding_window", "chunk_tokens", "kv_heads", "query_rank", "shared_experts")
# A list under these has one entry for each layer.
PER_LAYER = (
    *("blocks", "mixers", "feeds", "heads", "kv_heads", "indexers", "compress_ratios"),
    *("mlp_width", "expert_width", "experts_per_token", "shared_experts"),
)

_STRUCTURAL = re.compile(
    r"att(n|ention)|kv|key|value|query|head|expert|moe|layer|block|window|sliding|swa|local|global|chunk|mamba|ssm|"
    r"conv|linear|recurr|rnn|lru|state|hybrid|lora|rank|latent|mla|sparse|compress|index|shar|cache|mlp|ffn|"
    r"intermediate|hidden|dim|width|embed|ngram|loop|steps|memory|cross|encoder|decoder|pattern|group|depth",
    re.IGNORECASE,
)
# Keys that match the above but change no size: training, numerics, routing policy, extra prediction layers, tokens.
_HARMLESS = re.compile(
    "|".join(
        (
            # training and numerics
            r"drop|(^|_)eps|(^|_)init|loss|jitter|softcap|scal(e|ar|ing)|temperature|time_step|_in_fp32$|_inverse_",
            r"_(alpha|beta)_factor$",
            r"^(attention|embedding|residual)_multiplier$|^dim_model_base$|_act$|activation|norm(?!_rank)|bias$",
            # positions
            r"rope|rotary|theta|^position_embedding_type$|^relative_attention_num_buckets$",
            # tokens, generation and the choice of kernel
            r"_ids?$|_token$|token_index|ignore_index|^_|^output_(attentions|hidden_states)$|^num_beam_groups$",
            r"^use_cache$|implementation|kernels$|^(mamba_)?chunk_size|_overlap$|^use_parallel_|^for_llm_compressor$",
            # routing policy, and layers for multi-token prediction, which are not counted
            r"^n_group$|^topk_group$|^moe_capacity$|aux_free|^num_hash_layers$|^shared_moe_mode$|mtp|nextn",
            # restatements of keys that are read
            r"^(qk_head_dim|num_gqa_groups|qkv_multipliers|block_dim|conv_dim|conv_dim_out|block_use_swiglu)$",
            r"^(use_embedding_sharing|order_of_interleaved_layers|use_mixed_mlp_moe|full_attn_mod|altup_active_idx)$",
            r"^(use_bidirectional_attention|num_media_embeds|compression_config|expert_dtype)$",
        )
    )
)


def unread_structural_keys(config: Mapping[str, Any], read: Collection[str]) -> list[str]:
    """The keys that are set, look as if they describe the layers, and are not understood."""
    return [
        key
        for key, value in config.items()
        if value and key not in read and _STRUCTURAL.search(key) and not _HARMLESS.search(key)
    ]
