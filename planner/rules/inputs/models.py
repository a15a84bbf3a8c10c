"""A model as one row of fixed width, so that a drop-down can swap it."""

from planner.formula import Formula, Given, Input, Table, Term, if_, min_, rule
from planner.rules import units as u
from planner.rules.inputs.hardware import EVIDENCE, FORMATS


def _parameters(label: str, meaning: str) -> Input:
    return Input(label, u.WEIGHTS, meaning)


def _stored_size(label: str) -> Input:
    return Input(label, u.BYTES_PER_WEIGHT, "As the checkpoint is stored, scales included.", low=0.05, high=8)


def _divided(label: str, meaning: str) -> Input:
    return Input(label, u.COUNT, f"{meaning} 0 sets no limit.", 0)


def _trait(label: str, meaning: str, default: str) -> Input:
    return Input(label, u.CHOICE, meaning, default, choices=u.YES_NO)


class Model(Table, title="Models", prefix="model"):
    name = Given("Model", u.TEXT, "The model's name.")
    attention = Given("Attention", u.TEXT, "How it looks back over the conversation, which decides the cache's size.")
    uniform_width = Given("Same width throughout", u.TEXT, "Whether all its layers are equally wide.")
    notes = Given("Worth knowing", u.TEXT, "What is unusual about it, and what that means for serving.")
    source = Given("Source", u.TEXT, "Where its dimensions come from.")

    kv_share_factor = Input(
        "Layers sharing a cache", u.RATIO, "What-if: this many layers share one cache.", 1, low=1, high=1024
    )
    k_equals_v = Input("Keys double as values", u.CHOICE, "What-if: halves the cache.", u.NO, choices=u.YES_NO)
    max_context = Input("Longest context", u.TOKENS, "The most tokens that one request may hold.", low=1)
    trained_context = Input("Context before stretching", u.TOKENS, "Answers may be worse beyond this length.", low=1)
    stored_format = Input("Stored as", u.CHOICE, "The format of most of its quantized weights.", choices=FORMATS)
    evidence = Input(
        "Speed evidence", u.CHOICE, "Whether the speed model was fitted to runs of this model, or a like one.",
        "extrapolated", choices=EVIDENCE,
    )  # fmt: skip
    encoder = Input("Encoder", u.CHOICE, "An encoder only reads: it has no cache and no output.", choices=u.YES_NO)

    embedding_params = _parameters("Vocabulary weights", "The input and output tables.")
    per_layer_embedding_params = _parameters("Per-layer embeddings", "Tables that can be kept off the GPU.")
    tower_params = _parameters("Vision and audio weights", "They take memory, but no time on text.")
    attention_params = _parameters("Attention weights", "The matrices that mix tokens.")
    mlp_params = _parameters("Dense weights", "Feed-forward matrices that every token uses.")
    expert_params = _parameters("Expert weights", "Matrices of which each token uses a few. All are held in memory.")
    small_params = _parameters("Other weights", "Norms, biases and routers, copied to every GPU.")
    expert_bias_params = Input("Biases of experts", u.WEIGHTS, "The part of the other weights that is in experts.", 0)
    head_params = _parameters("Output table", "The vocabulary weights that are read for each new token.")
    kv_projection_params = _parameters("Key and value weights", "The attention weights that fill the cache.")
    copied_params = _parameters("Copied attention weights", "The attention weights that every GPU holds whole.")
    attention_bytes = _stored_size("Size of an attention weight")
    mlp_bytes = _stored_size("Size of a dense weight")
    expert_bytes = _stored_size("Size of an expert weight")
    embedding_bytes = _stored_size("Size of a vocabulary weight")

    layers = Input("Layers", u.DECIMAL, "The model's depth.", low=0.5)
    expert_layers = Input("Layers with experts", u.COUNT, "Each adds routing time.")
    state_layers = Input("Layers with fixed state", u.COUNT, "Linear, Mamba and convolution layers.")
    prediction_layers = Input(
        "Layers that draft tokens", u.COUNT, "For multi-token prediction. They are not in its size or its depth.", 0
    )
    hidden_size = Input("Width", u.COUNT, "Numbers passed from layer to layer for each token.", low=1)
    vocab_size = Input("Vocabulary", u.COUNT, "Different tokens that it knows.", low=1)
    experts = Input("Experts", u.COUNT, "In each layer that has them.")
    experts_per_token = Input("Experts used", u.COUNT, "By each token, in each layer.")
    max_tp = Input("Most GPUs per layer", u.GPUS, "The largest power of two that its dimensions allow.", low=1)
    split_heads = _divided("Heads to divide", "The GPUs that share a layer must divide this.")
    split_kv_heads = Input("KV heads to divide", u.COUNT, "Those GPUs must divide this, or it them.", 1, low=1)
    split_width = _divided("Dense width to divide", "Those GPUs must divide this. It counts quantized groups, if any.")
    split_expert_width = _divided("Expert width to divide", "Unless each GPU takes whole experts.")
    expert_group = Input(
        "Group in an expert", u.WEIGHTS, "Those that share a scale. A slice holds whole ones.", 1, low=1
    )
    finest_expert_group = Input("Finest such group", u.WEIGHTS, "Into which some engines can cut them.", 1, low=1)
    pipelines = _trait("Can be a pipeline", "'no' for encoders, and if layers read another's cache.", u.YES)
    unusual_heads = _trait("Unusual heads", "With sinks or of an odd size: their fp8 cache needs a newer GPU.", u.NO)
    needs_bf16 = _trait("Needs bfloat16", "It overflows float16, the only 16-bit format of old GPUs.", u.NO)

    full_kv_elements = Input("Growing cache", u.ELEMENTS, "Kept for every token, summed over layers.")
    full_kv_heads = Input("Growing cache: parts", u.DECIMAL, "Over more GPUs than this, it is copied.", low=1)
    window_kv_elements = Input("Windowed cache", u.ELEMENTS, "Kept for each recent token, summed over layers.")
    window_kv_heads = Input("Windowed cache: parts", u.DECIMAL, "Over more GPUs than this, it is copied.", low=1)
    window_tokens = Input("Window", u.TOKENS, "How far back the windowed layers look.")
    indexer_elements = Input("Index cache", u.ELEMENTS, "Kept for every token, to choose which ones to read.")
    sparse_tokens = Input("Tokens read", u.TOKENS, "Under sparse attention; 0 if all are read.")
    fp8_extra_bytes = Input("Extra in an 8-bit cache", u.BYTES, "Scales and 16-bit parts, for each token.")
    step_buffer_tokens = Input(
        "Buffers for a prompt token", u.MEAN_TOKENS, "Of compressed attention, in tokens' worth of growing cache.", 0
    )
    request_buffer_tokens = Input("Buffers for a request", u.MEAN_TOKENS, "The same, kept while it writes.", 0)
    state_bytes = Input("Fixed state", u.BYTES, "Held for each request, whatever its length.")
    separate_v = Input("Keys and values apart", u.CHOICE, "'no' if one vector serves as both.", choices=u.YES_NO)
    full_attention_flops = Input("Attention work", u.FLOPS, "For each pair of prompt tokens.")
    window_attention_flops = Input("Windowed attention work", u.FLOPS, "For each pair of tokens inside the window.")
    decode_attention_flops = Input("Attention work in decoding", u.FLOPS, "For each cached token that is read.")

    @rule("Cache left by the what-ifs", u.FACTOR)
    def cache_scale(self) -> Formula:
        """Sharing between layers and keys that double as values multiply."""
        return if_((self.k_equals_v == u.YES) & (self.separate_v == u.YES), 0.5, 1) / self.kv_share_factor

    @rule("Latent attention", u.FLAG)
    def latent(self) -> Formula:
        """Attention with weights that every GPU holds whole, and a cache in one part."""
        return (self.copied_params > 0) & (self.full_kv_heads == 1)

    @rule("Attention weights in use", u.PARAMETERS)
    def live_attention_params(self) -> Formula:
        """A cache that is not kept needs no weights to fill it."""
        return self.attention_params - self.kv_projection_params * (1 - self.cache_scale)

    @rule("Share of experts used", u.FINE_SHARE)
    def expert_share(self) -> Formula:
        """By one token."""
        return if_(self.experts > 0, min_(self.experts_per_token / self.experts, 1), 0)

    @rule("Total parameters", u.PARAMETERS)
    def total_params(self) -> Formula:
        """All the model's weights. They decide the memory it needs."""
        tables = self.embedding_params + self.per_layer_embedding_params
        layers = self.live_attention_params + self.mlp_params + self.expert_params + self.small_params
        return tables + layers + self.tower_params

    def text_params(self) -> Formula:
        """The total without image and audio encoders."""
        return self.total_params - self.tower_params

    @rule("Active parameters", u.PARAMETERS)
    def active_params(self) -> Formula:
        """The weights that one token of text uses. They decide its speed."""
        return self.text_params() - (self.expert_params + self.expert_bias_params) * (1 - self.expert_share)

    def kv_elements(self, tokens: Term) -> Formula:
        """One copy of a request's keys and values."""
        kept = self.full_kv_elements * tokens + self.window_kv_elements * min_(tokens, self.window_tokens)
        return kept * self.cache_scale

    def index_elements(self, tokens: Term) -> Formula:
        """One copy of a request's index for sparse attention."""
        return self.indexer_elements * tokens

    def cache_elements(self, tokens: Term) -> Formula:
        """One copy of a request's cache, without its fixed state."""
        return self.kv_elements(tokens) + self.index_elements(tokens)

    def request_bytes(self, tokens: Term) -> Formula:
        """One copy of a request's cache at 16 bits, with its fixed state."""
        return self.cache_elements(tokens) * u.BYTES_PER_16_BITS + self.state_bytes

    @rule("Cache for a token", u.KIB)
    def kv_kib_per_token(self) -> Formula:
        """The KV cache is the model's memory of a conversation. This is at 16 bits, before any window fills."""
        return self.cache_elements(1) * u.BYTES_PER_16_BITS / u.BYTES_PER_KIB

    @rule("Cache for the longest request", u.GIB)
    def longest_request_gib(self) -> Formula:
        """At 16 bits, with its fixed state."""
        return self.request_bytes(self.max_context) / u.BYTES_PER_GIB

    def weight_bytes(self, attention: Formula, mlp: Formula, expert: Formula, embedding: Formula) -> Formula:
        """One copy of all weights but the per-layer embeddings, given the size of each kind."""
        layers = self.live_attention_params * attention + self.mlp_params * mlp + self.expert_params * expert
        return (
            layers + self.embedding_params * embedding + (self.small_params + self.tower_params) * u.BYTES_PER_16_BITS
        )

    @rule("Per-layer embeddings as stored", u.BYTES)
    def per_layer_table_bytes(self) -> Formula:
        """They can be kept off the GPU."""
        return self.per_layer_embedding_params * self.embedding_bytes

    @rule("Weights as stored", u.GIB)
    def stored_gib(self) -> Formula:
        """The GPU memory that the checkpoint takes."""
        sizes = self.attention_bytes, self.mlp_bytes, self.expert_bytes, self.embedding_bytes
        return (self.weight_bytes(*sizes) + self.per_layer_table_bytes) / u.BYTES_PER_GIB
