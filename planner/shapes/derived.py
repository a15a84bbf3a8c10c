"""Fields that a config gives only indirectly: layer lists, widths by formula, switches and stretched context."""

from typing import Annotated, Any, TypeVar

from pydantic import Field

from planner.errors import InputError
from planner.shapes.checked import Factor, Record, Size, SizeOrZero, Tokens, checked
from planner.shapes.spec import FeedKind, MixerKind, Spec

T = TypeVar("T")

WIDTH_STEP = 256  # Llama's reference code rounds MLP widths to this
MOST_LOST_BY_ROUNDING = 0.1  # OpenELM's make_divisible rounds up instead past this

MIXER_NAMES: dict[str, MixerKind] = {
    **dict.fromkeys(("full_attention", "attention", "deepseek_sparse_attention", "indexed_attention"), "full"),
    **dict.fromkeys(("linear_attention", "mamba", "conv"), "state"),
    "sliding_attention": "sliding",
    "chunked_attention": "chunked",
}
FEED_NAMES: dict[str, FeedKind] = {"dense": "dense", "sparse": "experts", "moe": "experts", "hash_moe": "experts"}
BLOCK_LETTERS = {"mamba": "M", "linear_attention": "M", "attention": "*", "full_attention": "*", "moe": "E", "mlp": "-"}
# The key that shows which kind of state layer a model of unknown type has.
STATE_KINDS = {"linear_num_value_heads": "delta_net", "mamba_num_heads": "mamba2", "mamba_dt_rank": "mamba1"}


class Rope(Record):
    type: str = ""
    rope_type: str = ""
    factor: Factor = 1.0
    original_max_position_embeddings: Tokens = 0
    partial_rotary_factor: Factor = 0


class PrunedBlock(Record):
    no_op: bool = False
    replace_with_linear: bool = False
    n_heads_in_group: Size = 1
    window_length: None = None  # no published model sets one, so its effect on the cache is not known
    ffn_mult: Factor = 0

    def kind(self, whole: str) -> str:
        return "none" if self.no_op else "matrix" if self.replace_with_linear else whole


class PrunedLayer(Record):
    attention: PrunedBlock
    ffn: PrunedBlock


class Indirect(Record):
    """The config keys that this module reads."""

    architectures: tuple[str, ...] = ()
    layer_types: tuple[str, ...] = ()
    layers_block_type: tuple[str, ...] = ()
    mlp_layer_types: tuple[str, ...] = ()
    attn_type_list: tuple[bool, ...] = ()
    no_rope_layers: tuple[bool, ...] = ()
    moe_layers: tuple[SizeOrZero, ...] | None = None
    moe_layer_freq: Size | tuple[bool, ...] = 1
    moe_layer_end_index: Annotated[int, Field(strict=True)] = -1
    enable_moe_block: bool = True
    block_configs: tuple[PrunedLayer, ...] = ()
    ffn_multipliers: tuple[Factor, ...] = ()
    ffn_dim_divisor: Size = WIDTH_STEP
    block_auto_adjust_ff_dim: bool = False
    block_ffn_dim_multiplier: Factor = 1.0
    block_multiple_of: Size = WIDTH_STEP
    multi_query: bool = False
    new_decoder_architecture: bool = False
    parallel_attn: bool = False
    num_ln_in_parallel_attn: SizeOrZero = 0
    use_cla: bool = False
    cla_share_factor: Size = 1
    use_mla: bool = True
    word_embed_proj_dim: SizeOrZero = 0
    rope_scaling: Rope | None = None
    rope_parameters: Rope = Rope()
    original_max_position_embeddings: Tokens = 0
    partial_rotary_factor: Factor = 0
    rotary_pct: Factor = 0
    rotary_dim: SizeOrZero = 0


def derived_fields(config: dict[str, Any], spec: Spec) -> dict[str, Any]:
    """Changes to a spec that was read key by key."""
    for key in ("rope_scaling", "rope_parameters"):
        if isinstance(config.get(key), dict) and "full_attention" in config[key]:  # one for each kind of layer
            config = config | {key: config[key]["full_attention"]}
    keys = checked(Indirect, config)
    if keys.word_embed_proj_dim not in (0, spec.hidden_size):
        raise InputError("'word_embed_proj_dim' differs from the hidden size, which is not understood.")
    fields = _layer_lists(keys, spec) | _expert_places(keys, spec) | _widths(keys, spec)
    fields |= _switches(keys, spec) | _positions(keys, spec)
    if not spec.state_kind:
        fields["state_kind"] = next((kind for key, kind in STATE_KINDS.items() if key in config), "")
    return fields


def _translated(key: str, names: tuple[str, ...], meanings: dict[str, T]) -> tuple[T, ...]:
    for name in names:
        if name not in meanings:
            raise InputError(f"'{key}' lists a kind of layer that is not understood: {name[:80]!r}.")
    return tuple(meanings[name] for name in names)


def _layer_lists(keys: Indirect, spec: Spec) -> dict[str, Any]:
    if keys.layers_block_type and not spec.gated_mlp:
        return {"blocks": "".join(_translated("layers_block_type", keys.layers_block_type, BLOCK_LETTERS))}
    if spec.blocks or spec.compress_ratios:
        return {}
    if names := keys.layer_types or keys.layers_block_type:
        return {"mixers": _translated("layer_types", names, MIXER_NAMES)}
    if keys.attn_type_list:
        return {"mixers": tuple("full" if full else "state" for full in keys.attn_type_list)}
    if keys.no_rope_layers and spec.chunk_tokens:
        return {"mixers": tuple("chunked" if has_rope else "full" for has_rope in keys.no_rope_layers)}
    return {}


def _expert_places(keys: Indirect, spec: Spec) -> dict[str, Any]:
    if not keys.enable_moe_block:
        return {"experts": 0}
    if keys.mlp_layer_types:
        return {"feeds": _translated("mlp_layer_types", keys.mlp_layer_types, FEED_NAMES)}
    if isinstance(keys.moe_layer_freq, tuple):
        return {"feeds": tuple("experts" if routed else "dense" for routed in keys.moe_layer_freq)}
    if keys.moe_layers is not None:
        return {"experts_every": 1, "dense_layers": tuple(sorted(set(range(spec.layers)) - set(keys.moe_layers)))}
    if keys.moe_layer_freq > 1:
        return {"experts_every": keys.moe_layer_freq, "experts_offset": 0}
    if keys.moe_layer_end_index >= 0:
        return {"dense_layers": tuple(range(keys.moe_layer_end_index + 1, spec.layers))}
    return {}


def _rounded_up(width: int, step: int) -> int:
    return -(-width // step) * step


def _rounded(width: float, step: int) -> int:
    nearest = max(step, int(width + step / 2) // step * step)
    return nearest + step if nearest < (1 - MOST_LOST_BY_ROUNDING) * width else nearest


def _widths(keys: Indirect, spec: Spec) -> dict[str, Any]:
    hidden = spec.hidden_size
    if (layers := keys.block_configs) and isinstance(spec.heads, int):
        return {
            "mixers": tuple(layer.attention.kind("full") for layer in layers),
            "feeds": tuple(layer.ffn.kind("dense") for layer in layers),
            "kv_heads": tuple(max(1, spec.heads // layer.attention.n_heads_in_group) for layer in layers),
            "mlp_width": tuple(_rounded_up(int(2 * layer.ffn.ffn_mult * hidden / 3), WIDTH_STEP) for layer in layers),
        }
    if keys.ffn_multipliers:
        return {"mlp_width": tuple(_rounded(ratio * hidden, keys.ffn_dim_divisor) for ratio in keys.ffn_multipliers)}
    if keys.block_auto_adjust_ff_dim and isinstance(spec.mlp_width, int):
        width = int(2 * spec.mlp_width // 3 * keys.block_ffn_dim_multiplier)
        return {"mlp_width": _rounded_up(width, keys.block_multiple_of)}
    return {}


def _switches(keys: Indirect, spec: Spec) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    if keys.multi_query and not keys.new_decoder_architecture:
        fields["kv_heads"] = 1
    if keys.parallel_attn:
        fields["norms_per_layer"] = keys.num_ln_in_parallel_attn or 1 + keys.new_decoder_architecture
    if keys.use_cla:
        fields["kv_every"] = keys.cla_share_factor
    if not keys.use_mla:
        fields["kv_rank"] = 0
    if spec.encoder and any(name.endswith("MaskedLM") for name in keys.architectures):
        fields["encoder_head"] = "masked_lm"
    return fields


def _positions(keys: Indirect, spec: Spec) -> dict[str, Any]:
    rope = keys.rope_scaling or keys.rope_parameters
    trained = rope.original_max_position_embeddings or keys.original_max_position_embeddings
    limit = spec.max_context
    if "yarn" in (rope.type, rope.rope_type):  # a block added by hand may leave the maximum unstretched
        trained = trained or limit
        limit = max(limit, int(trained * rope.factor))
    share = keys.partial_rotary_factor or keys.rope_parameters.partial_rotary_factor or keys.rotary_pct
    rotary_dim = keys.rotary_dim or (spec.rope_dim if spec.compress_ratios else 0)
    if rotary_dim and isinstance(spec.heads, int) and spec.heads:
        share = rotary_dim / (spec.head_dim or spec.hidden_size / spec.heads)
    return {"max_context": limit, "trained_context": trained, "rotary_share": min(share or spec.rotary_share, 1.0)}
