"""Set-ups: a model on a GPU, with its formats and engine. Requests that differ only in lengths share one."""

from planner.formula import Cell, Formula, Key, Term, find, if_, join, link, max_, min_, rule
from planner.rules import units as u
from planner.rules.inputs.assumptions import Assumptions
from planner.rules.inputs.coefficients import Confidence
from planner.rules.inputs.hardware import EVIDENCE, HUGE_GPU_GIB, SIMILAR, STORED, Engine, Format, Gpu
from planner.rules.inputs.models import Model
from planner.rules.inputs.prices import Price
from planner.rules.serving.kernels import SetupKernels
from planner.rules.serving.requests import Request


class Setup(SetupKernels, title="Set-ups", prefix="setup"):
    request = Key(Request, "First request's row")

    @property
    def engine_name(self) -> Formula:
        return self.request.engine

    @rule("Cache format", u.TEXT)
    def kv_cache(self) -> Formula:
        """The format of the model's memory of each conversation."""
        return self.request.kv_cache

    @link(Model, "Model's row")
    def model(self) -> Formula:
        """Its row among the models."""
        return find(self.request.model, Model.name, users_text=True)

    @link(Gpu, "GPU's row")
    def gpu(self) -> Formula:
        """Its row among the GPUs."""
        return find(self.request.gpu, Gpu.name, users_text=True)

    @link(Price, "Price's row")
    def price(self) -> Formula:
        """Its row among the prices."""
        return find(self.request.gpu, Price.name, users_text=True)

    @link(Engine, "Engine's row")
    def engine(self) -> Formula:
        """Its row among the engines."""
        return find(join(self.request.engine, self.request.release), Engine.name)

    @link(Format, "Format's row")
    def format(self) -> Formula:
        """Its row among the weight formats."""
        return find(if_(self.request.weights == STORED, self.model.stored_format, self.request.weights), Format.name)

    @rule("Price", u.USD_PER_GPU_HOUR)
    def price_usd(self) -> Formula:
        """An hour of one GPU; empty if there is no price."""
        return self.price.on_term(self.request.term, self.price.owned_usd)

    def _as_stored(self, stored: Cell, converted: Term) -> Formula:
        return if_(self.format.name == self.model.stored_format, stored, converted)

    @rule("Size of an attention weight", u.BYTES_PER_WEIGHT)
    def attention_bytes(self) -> Formula:
        """As stored, unless another format is asked for."""
        return self._as_stored(self.model.attention_bytes, self.format.bytes_per_weight)

    @rule("Size of a dense weight", u.BYTES_PER_WEIGHT)
    def mlp_bytes(self) -> Formula:
        """As stored, unless another format is asked for."""
        return self._as_stored(self.model.mlp_bytes, self.format.bytes_per_weight)

    @rule("Size of an expert weight", u.BYTES_PER_WEIGHT)
    def expert_bytes(self) -> Formula:
        """As stored, unless another format is asked for."""
        return self._as_stored(self.model.expert_bytes, self.format.bytes_per_weight)

    @rule("Size of a vocabulary weight", u.BYTES_PER_WEIGHT)
    def embedding_bytes(self) -> Formula:
        """Converting a model leaves these at 16 bits."""
        return self._as_stored(self.model.embedding_bytes, u.BYTES_PER_16_BITS)

    @rule("Per-layer embeddings on the GPU", u.BYTES)
    def per_layer_embedding_bytes(self) -> Formula:
        """None if they are kept in ordinary memory."""
        size = self.model.per_layer_embedding_params * self.embedding_bytes
        return if_(Assumptions.offload_embeddings == u.YES, 0, size)

    @rule("Tokens guessed ahead", u.TOKENS)
    def draft_tokens(self) -> Formula:
        """In each step of speculative decoding. An encoder has nothing to guess."""
        return if_(self.model.encoder == u.YES, 0, self.request.draft_tokens)

    @rule("Draft's share of the layers", u.FINE_SHARE)
    def draft_share(self) -> Formula:
        """The draft is taken to be one more layer like the model's, as multi-token prediction and EAGLE both are."""
        return if_(self.draft_tokens > 0, 1 / self.model.layers, 0)

    @rule("Growing cache with the draft's", u.FACTOR)
    def draft_cache_scale(self) -> Formula:
        """The draft has a cache like that of one of the layers that keep one."""
        return 1 + if_(self.draft_tokens > 0, 1 / max_(self.model.layers - self.model.state_layers, 1), 0)

    @rule("Fixed state of a request", u.BYTES)
    def state_bytes(self) -> Formula:
        """Each guess needs a copy of it."""
        return self.model.state_bytes * (1 + self.draft_tokens)

    @rule("Draft's weights", u.BYTES)
    def draft_bytes(self) -> Formula:
        """It shares the model's vocabulary tables."""
        model = self.model
        dense = model.live_attention_params * self.attention_bytes + model.mlp_params * self.mlp_bytes
        return (dense + model.expert_params * self.expert_bytes) * self.draft_share

    @rule("Weights", u.GIB)
    def weights_gib(self) -> Formula:
        """The GPU memory that one copy of the model takes, with any draft."""
        sizes = self.attention_bytes, self.mlp_bytes, self.expert_bytes, self.embedding_bytes
        return (self.model.weight_bytes(*sizes) + self.per_layer_embedding_bytes + self.draft_bytes) / u.BYTES_PER_GIB

    @rule("Weaker evidence", u.INDEX)
    def evidence_rank(self) -> Formula:
        """Of that for the model and that for the GPU, by its row among the ranges."""
        return max_(find(self.gpu.evidence, Confidence.name), find(self.model.evidence, Confidence.name))

    @rule("Evidence at scale", u.INDEX)
    def scale_rank(self) -> Formula:
        """For split serving and speculation. On an engine that was not measured doing those, it is at best similar."""
        return max_(self.evidence_rank, if_(self.engine.measured_at_scale, 1, find(SIMILAR, Confidence.name)))

    @link(Confidence, "Row of the evidence if split")
    def split_confidence(self) -> Formula:
        """No run splits a dense model."""
        return if_(self.model.experts > 0, self.scale_rank, len(EVIDENCE))

    @rule("Size of a cached number", u.BYTES_PER_WEIGHT)
    def cache_element_bytes(self) -> Formula:
        """Two bytes, or one in fp8."""
        return if_(self.kv_cache == "fp8", 1, u.BYTES_PER_16_BITS)

    @rule("Extra cache for a token", u.BYTES)
    def cache_extra_bytes(self) -> Formula:
        """Scales and 16-bit parts of an fp8 cache."""
        return if_(self.kv_cache == "fp8", self.model.fp8_extra_bytes * self.model.cache_scale, 0)

    @rule("Group in an expert", u.WEIGHTS)
    def expert_group(self) -> Formula:
        """The weights that share a scale. In another format, that is up to whoever makes the checkpoint."""
        return self._as_stored(self.model.expert_group, 1)

    @rule("Finest such group", u.WEIGHTS)
    def finest_expert_group(self) -> Formula:
        """Into which this engine can cut them on this GPU."""
        cuts = (self.format.name != "fp8") | (self.engine.cuts_fp8_blocks & self.kernels.fp8_everywhere)
        return if_(cuts, min_(self.model.finest_expert_group, self.expert_group), self.expert_group)

    @rule("Large GPU", u.FLAG)
    def large_gpu(self) -> Formula:
        """Engines allow more requests at once on a large GPU."""
        excepted = self.engine.ampere_is_small & (self.gpu.generation == "ampere")
        return (self.gpu.memory_gib >= self.engine.large_gib) & ~excepted

    @rule("Engine's limit on requests", u.REQUESTS)
    def most_requests(self) -> Formula:
        """How many it runs at once by default."""
        return if_(self.large_gpu, self.engine.large_requests, self.engine.small_requests)

    @rule("Tokens in a step", u.TOKENS)
    def step_tokens(self) -> Formula:
        """The most that the engine works on at once."""
        engine = self.engine
        usual = if_(self.large_gpu, engine.large_step_tokens, engine.small_step_tokens)
        return if_(self.gpu.memory_gib >= HUGE_GPU_GIB, engine.huge_step_tokens, usual)
