"""The one vocabulary in which configs, catalog entries and what-ifs describe a model."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from planner.errors import InputError
from planner.models.checked import MOST_LAYERS, Factor, Params, Record, Size, SizeOrZero, Sizes, SizesOrZero, Tokens
from planner.models.layers.storage import BF16, Encoding, NamedEncoding

ASSUMED_CONTEXT = 131_072  # for a model that states no limit: the usual one since Llama 3.1

MixerKind = Literal["full", "sliding", "chunked", "state", "cross", "matrix", "none"]
FeedKind = Literal["dense", "experts", "matrix", "none"]


class Spec(Record):
    """Dimensions and traits. A size of 0 means "none" or "the usual"; a list gives one entry a layer, and repeats."""

    model_config = ConfigDict(extra="forbid")

    layers: Annotated[int, Field(strict=True, ge=1, le=MOST_LAYERS)]
    hidden_size: Size
    vocab_size: Size
    max_context: Annotated[Tokens, Field(ge=1)] = ASSUMED_CONTEXT
    trained_context: Tokens = 0

    # Which mixer each layer has: `blocks` or `mixers` if given, else the rules below them.
    blocks: Annotated[str, Field(pattern=r"^[M*E-]*$")] = ""  # one block a layer: Mamba, attention, experts, MLP
    mixers: tuple[MixerKind, ...] = ()
    full_layers: tuple[SizeOrZero, ...] = ()
    full_every: SizeOrZero = 0
    full_offset: SizeOrZero | None = None  # the place of the full layer in each period; by default the last
    last_layer_full: bool = False
    cross_layers: tuple[SizeOrZero, ...] = ()
    sliding_window: Tokens = 0
    chunk_tokens: Tokens = 0
    use_window: bool = True
    window_from_layer: SizeOrZero = 0

    # Attention
    heads: SizesOrZero = 0
    kv_heads: Sizes | None = None
    head_dim: SizeOrZero = 0
    full_head_dim: SizeOrZero = 0
    full_kv_heads: SizeOrZero = 0
    full_layers_lack_v: bool = False  # V is derived from K's matrix, but is still cached apart
    shared_kv_layers: SizeOrZero = 0
    kv_every: Size = 1  # cross-layer attention: one layer in this many writes a cache
    gated_attention: bool = False
    attention_sinks: bool = False
    rotary_share: Annotated[Factor, Field(le=1)] = 1.0

    # Latent, sparse and compressed attention
    kv_rank: SizeOrZero = 0
    query_rank: SizeOrZero = 0
    nope_dim: SizeOrZero = 0
    rope_dim: SizeOrZero = 0
    value_dim: SizeOrZero = 0
    index_dim: SizeOrZero = 0
    index_heads: SizeOrZero = 0
    index_tokens: Tokens = 0
    indexers: tuple[Literal["full", "shared"], ...] = ()
    compress_ratios: tuple[SizeOrZero, ...] = ()
    output_rank: SizeOrZero = 0
    output_groups: SizeOrZero = 0

    # Mixers with a fixed state
    state_kind: Literal["", "delta_net", "mamba1", "mamba2", "lightning", "convolution"] = ""
    state_heads: SizeOrZero = 0
    state_head_dim: SizeOrZero = 0
    state_size: SizeOrZero = 0  # Mamba's N, or a delta net's key size
    state_groups: SizeOrZero = 0  # Mamba's groups, or a delta net's key heads
    state_expand: SizeOrZero = 0
    state_step_rank: SizeOrZero = 0
    conv_kernel: SizeOrZero = 0
    state_dtype: str = ""

    # Feed-forward blocks
    feeds: tuple[FeedKind, ...] = ()
    mlp_width: SizesOrZero = 0
    gated_mlp: bool = True
    wide_mlp_when_shared: bool = False
    experts: SizeOrZero = 0
    experts_per_token: SizesOrZero = 0
    expert_width: SizesOrZero = 0
    expert_input: SizeOrZero = 0  # latent experts work on vectors of this size
    shared_experts: SizesOrZero = 0
    shared_width: SizeOrZero = 0
    mlp_beside_experts: bool = False
    first_dense_layers: SizeOrZero = 0
    dense_layers: tuple[SizeOrZero, ...] = ()
    experts_every: Size = 1
    experts_offset: SizeOrZero | None = None

    # Embeddings and the rest
    tied_embeddings: bool = False
    learned_positions: bool = False
    extra_input_rows: SizeOrZero = 0
    encoder: bool = False
    encoder_head: Literal["pooler", "masked_lm", "none"] = "pooler"
    per_layer_input: SizeOrZero = 0
    per_layer_vocab: SizeOrZero = 0
    altup_inputs: SizeOrZero = 0
    laurel_rank: SizeOrZero = 0
    residual_streams: SizeOrZero = 0
    tower_params: Params = 0
    other_params: Params = 0
    prediction_layers: SizeOrZero = 0  # for multi-token prediction; they are in no count of parameters or cache
    estimated_widths: bool = False  # fitted to a parameter count, so they say nothing about how the model splits

    # Norms and biases
    norms_per_layer: SizeOrZero = 2
    norm_bias: bool = False
    final_norm: bool = True
    qk_norm: bool = False
    qk_norm_span: Literal["head", "layer", "weightless"] = "head"
    attention_bias: bool = False
    qkv_bias: bool = False
    output_bias: bool = True  # whether `attention_bias` covers the output matrix
    mlp_bias: bool = False
    head_bias: bool = False
    router_bias: bool = False
    shared_gate: bool = False

    # Storage
    overflows_float16: bool = False
    weights: NamedEncoding = BF16
    expert_weights: NamedEncoding | None = None
    embedding_weights: NamedEncoding = BF16
    targeted_weights: tuple[tuple[Encoding, tuple[str, ...]], ...] = ()  # the first that names a module decides
    module_names: dict[str, str] = Field(default_factory=dict)  # the checkpoint's, where they are not those of Matrix

    @property
    def norm_params(self) -> int:
        """Of one norm over the hidden size."""
        return 2 * self.hidden_size if self.norm_bias else self.hidden_size

    def need(self, *fields: str) -> None:
        """Refuse to go on unless each of these sizes is given."""
        for field in fields:
            if not getattr(self, field):
                raise MissingSizeError(field)


class MissingSizeError(InputError):
    """A size that this kind of layer needs is absent. A reader may restate it in its own file's terms."""

    def __init__(self, field: str) -> None:
        super().__init__(field)
        self.field = field

    def __str__(self) -> str:
        return f"'{self.field}' is missing or 0, and the model cannot be sized without it."
