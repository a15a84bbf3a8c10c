"""Memory as the engines allot it, on the fullest GPU of a replica."""

from typing import TYPE_CHECKING

from planner.formula import Formula, Key, Table, Term, if_, max_, min_, round_down, round_up, rule
from planner.rules import units as u
from planner.rules.assumptions import Assumptions
from planner.rules.hardware import Split
from planner.rules.setups import Request, Setup

# From vLLM's start-up logs on an H100 (docs/accuracy.md).
DRIVER_SHARE = 0.006  # of the reported memory, which CUDA cannot use
ACTIVATION_BYTES_PER_LOGIT = 15.5  # peak working memory follows vocabulary × running requests
MOST_PROFILED_REQUESTS = 1024
RUNTIME_GIB = 0.9
COLLECTIVES_GIB = 1.9  # buffers for talking to other GPUs


class ReplicaMemory(Table):
    """A set-up on one parallel layout."""

    setup = Key(Setup, "Set-up's row")
    split = Key(Split, "Layout's row")

    @rule("GPUs that split attention", u.GPUS)
    def shards(self) -> Formula:
        """With experts spread, each GPU does the attention of its own requests alone."""
        return if_(self.split.dp_attention, 1, self.split.tp)

    @rule("Separate caches", u.COUNT)
    def pools(self) -> Formula:
        """With experts spread, each GPU has a cache of its own."""
        return self.split.tp / self.shards

    @rule("Engine's limit on requests", u.REQUESTS)
    def most_requests(self) -> Formula:
        """For the whole replica."""
        return self.setup.most_requests * self.pools

    @rule("Layout suits the model", u.FLAG)
    def valid(self) -> Formula:
        """A layer splits only as far as its dimensions divide, and spreading experts needs one for each GPU."""
        model, split = self.setup.model, self.split
        return if_(split.dp_attention, model.experts >= split.tp, model.max_tp >= split.tp) & (model.layers >= split.pp)

    @rule("Share of layers on a stage", u.SHARE)
    def stage_share(self) -> Formula:
        """On the fullest stage of the pipeline."""
        layers = self.setup.model.layers
        return min_(round_up(layers / self.split.pp) / layers, 1)

    @rule("Attention weights on a GPU", u.PARAMETERS)
    def attention_params(self) -> Formula:
        """Through all stages. Weights that fill a cache are copied wherever that cache is."""
        model = self.setup.model
        parts = min_(self.shards, max_(model.full_kv_heads, model.window_kv_heads))
        divided = model.attention_params - model.copied_params - model.kv_projection_params
        return divided / self.shards + model.copied_params + model.kv_projection_params * model.cache_scale / parts

    @rule("Dense layer weights on a GPU", u.BYTES)
    def dense_bytes(self) -> Formula:
        """Through all stages: what every token uses."""
        setup, model = self.setup, self.setup.model
        mlp = model.mlp_params * setup.mlp_bytes / self.shards
        return self.attention_params * setup.attention_bytes + mlp + model.small_params * u.BYTES_PER_16_BITS

    @rule("Expert weights on a GPU", u.BYTES)
    def expert_bytes(self) -> Formula:
        """Through all stages. Experts are divided over all GPUs of a stage."""
        return self.setup.model.expert_params * self.setup.expert_bytes / self.split.tp

    @rule("Tables on a GPU", u.BYTES)
    def table_bytes(self) -> Formula:
        """Vocabulary tables and vision or audio weights. In a pipeline, each end stage holds one table."""
        setup, model = self.setup, self.setup.model
        one_table = max_(model.head_params, model.embedding_params - model.head_params)
        tables = if_(self.split.pp > 1, one_table, model.embedding_params) * setup.embedding_bytes
        return (tables + setup.per_layer_embedding_bytes + model.tower_params * u.BYTES_PER_16_BITS) / self.shards

    @rule("Weights on a GPU", u.GIB)
    def weights_gib(self) -> Formula:
        """The model's share of the fullest GPU."""
        return ((self.dense_bytes + self.expert_bytes) * self.stage_share + self.table_bytes) / u.BYTES_PER_GIB

    @rule("Engine's overhead", u.GIB)
    def overhead_gib(self) -> Formula:
        """Working memory, the runtime, and buffers for talking to other GPUs."""
        logits = self.setup.model.vocab_size * min_(self.setup.most_requests, MOST_PROFILED_REQUESTS)
        working = logits * ACTIVATION_BYTES_PER_LOGIT / u.BYTES_PER_GIB
        return working + RUNTIME_GIB + if_(self.split.tp > 1, COLLECTIVES_GIB, 0)

    @rule("Memory the server may use", u.SHARE)
    def memory_utilization(self) -> Formula:
        """As on the Inputs sheet."""
        return Assumptions.memory_utilization

    @rule("Memory left for the cache", u.GIB)
    def kv_budget_gib(self) -> Formula:
        """What each GPU has left once the weights and the engine's overhead are loaded."""
        engine, share = self.setup.engine, self.memory_utilization
        memory = self.setup.gpu.memory_gib * (1 - DRIVER_SHARE)
        taken = self.weights_gib + self.overhead_gib
        allotted = if_(engine.shares_the_rest, (memory - taken) * share, memory * share - taken)
        return min_(allotted, memory - self.weights_gib - if_(self.setup.large_gpu, engine.reserve_gib, 0))

    @rule("Growing cache on a GPU", u.BYTES)
    def full_token_bytes(self) -> Formula:
        """For each token, through all stages. Past its number of parts, a cache is copied and not split."""
        setup, model = self.setup, self.setup.model
        elements = model.full_kv_elements * model.cache_scale / min_(self.shards, model.full_kv_heads)
        return (elements + model.indexer_elements) * setup.cache_element_bytes + setup.cache_extra_bytes

    @rule("Windowed cache on a GPU", u.BYTES)
    def window_token_bytes(self) -> Formula:
        """For each token in the window, through all stages."""
        model = self.setup.model
        elements = model.window_kv_elements * model.cache_scale / min_(self.shards, model.window_kv_heads)
        return elements * self.setup.cache_element_bytes

    @rule("Fixed state on a GPU", u.BYTES)
    def state_bytes(self) -> Formula:
        """For each request, through all stages."""
        return self.setup.model.state_bytes / self.shards

    @rule("Cache space, through all stages", u.BYTES)
    def pool_bytes(self) -> Formula:
        """What one cache can hold when its fullest stage is full."""
        return self.kv_budget_gib * u.BYTES_PER_GIB / self.stage_share

    def cache_bytes(self, full_tokens: Term, window_tokens: Term) -> Formula:
        """One request's cache on a GPU, through all stages."""
        return self.full_token_bytes * full_tokens + self.window_token_bytes * window_tokens + self.state_bytes


class DeploymentMemory(Request):
    """The tokens for which a request is charged."""

    def _in_blocks(self, tokens: Formula) -> Formula:
        return round_up(tokens / self.setup.engine.block_tokens) * self.setup.engine.block_tokens

    @rule("Tokens held", u.TOKENS)
    def held_tokens(self) -> Formula:
        """The context, in whole blocks."""
        return self._in_blocks(self.context)

    @rule("Tokens held in windows", u.TOKENS)
    def held_window_tokens(self) -> Formula:
        """A window straddles one more block than it fills."""
        return min_(self.held_tokens, self._in_blocks(self.setup.model.window_tokens) + self.setup.engine.block_tokens)

    @rule("Tokens at start-up", u.TOKENS)
    def startup_tokens(self) -> Formula:
        """The engine starts only if the longest request fits."""
        return self._in_blocks(self.longest_tokens)

    @rule("Tokens in windows at start-up", u.TOKENS)
    def startup_window_tokens(self) -> Formula:
        """While a prompt is read, windowed layers also hold a step's tokens."""
        reach = min_(self.longest_tokens, self.setup.model.window_tokens + self.setup.step_tokens)
        return self._in_blocks(reach) + self.setup.engine.block_tokens


class LayoutMemory(Table):
    """A deployment on one parallel layout."""

    if TYPE_CHECKING:  # declared on the finished table

        @property
        def deployment(self) -> DeploymentMemory: ...
        @property
        def replica(self) -> ReplicaMemory: ...

    @rule("The longest request fits", u.FLAG)
    def fits(self) -> Formula:
        """Whether the weights and one request of the longest length fit, so that the engine starts."""
        ask = self.deployment
        return self.replica.cache_bytes(ask.startup_tokens, ask.startup_window_tokens) <= self.replica.pool_bytes

    @rule("Requests that fit", u.REQUESTS)
    def room(self) -> Formula:
        """In a replica's memory, up to the engine's limit; 0 if the layout cannot be used."""
        ask, replica = self.deployment, self.replica
        request_bytes = max_(replica.cache_bytes(ask.held_tokens, ask.held_window_tokens), 1)
        fitting = min_(round_down(replica.pool_bytes / request_bytes) * replica.pools, replica.most_requests)
        return if_(self.fits & replica.valid & ask.allowed, fitting, 0)
