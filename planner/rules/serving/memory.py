"""Memory as the engines allot it, on the fullest GPU of a replica."""

from typing import TYPE_CHECKING

from planner.formula import Formula, Table, Term, if_, max_, min_, round_down, round_up, rule
from planner.rules import units as u
from planner.rules.inputs.coefficients import Tuning
from planner.rules.serving.lengths import DeploymentLengths
from planner.rules.serving.rates import TunedSetup
from planner.rules.serving.splitting import ReplicaSplitting

DRIVER_GIB = 0.45  # of the reported memory, which CUDA cannot use: an H100 has 79.19 of 79.65
MOST_PROFILED_REQUESTS = 1024  # vLLM's largest default; the other engines' overhead is taken to be like its own
POSITION_BYTES = 256  # the table of rotary angles: 128 numbers of 16 bits for each position, on every GPU
MOST_POSITIONS = 2**20  # assumed; no log shows a longer table
MXFP4_WIDTH_STEP = 256  # inferred from the weights in vLLM's logs of gpt-oss


def _in_steps(size: Formula, step: Term) -> Formula:
    return round_up(size / step) * step


class ReplicaMemory(ReplicaSplitting):
    @rule("Separate caches", u.COUNT)
    def pools(self) -> Formula:
        """With experts spread, each GPU has a cache of its own."""
        return self.layout.tp / self.shards

    @rule("Engine's limit on requests", u.REQUESTS)
    def most_requests(self) -> Formula:
        """For the whole replica."""
        return self.setup.most_requests * self.pools

    @rule("Share of layers on a stage", u.SHARE)
    def stage_share(self) -> Formula:
        """On the fullest stage of the pipeline."""
        layers = self.setup.model.layers
        return min_(round_up(layers / self.layout.pp) / layers, 1)

    @rule("GPUs that split the cache", u.DECIMAL)
    def cache_shards(self) -> Formula:
        """Any more hold copies."""
        return min_(self.shards, max_(self.setup.model.full_kv_heads, self.setup.model.window_kv_heads))

    @rule("Attention weights on a GPU", u.PARAMETERS)
    def attention_params(self) -> Formula:
        """Through all stages. Weights that fill a cache are copied wherever that cache is."""
        model = self.setup.model
        divided = model.attention_params - model.copied_params - model.kv_projection_params
        filling = model.kv_projection_params * model.cache_scale / self.cache_shards
        return divided / self.shards + model.copied_params + filling

    @rule("Dense layer weights on a GPU", u.BYTES)
    def dense_bytes(self) -> Formula:
        """Through all stages: what every token uses."""
        setup, model = self.setup, self.setup.model
        mlp = model.mlp_params * setup.mlp_bytes / self.shards
        return self.attention_params * setup.attention_bytes + mlp + model.small_params * u.BYTES_PER_16_BITS

    @rule("Expert weights on a GPU", u.BYTES)
    def expert_bytes(self) -> Formula:
        """Through all stages. Experts are divided over all GPUs of a stage."""
        return self.setup.model.expert_params * self.setup.expert_bytes / self.layout.tp

    @rule("Tables on a GPU", u.BYTES)
    def table_bytes(self) -> Formula:
        """Vocabulary tables and vision or audio weights. In a pipeline, each end stage holds one table."""
        setup, model = self.setup, self.setup.model
        one_table = max_(model.head_params, model.embedding_params - model.head_params)
        tables = if_(self.layout.pp > 1, one_table, model.embedding_params) * setup.embedding_bytes
        return (tables + setup.per_layer_embedding_bytes + model.tower_params * u.BYTES_PER_16_BITS) / self.shards

    @rule("Padding of experts", u.FACTOR)
    def padding(self) -> Formula:
        """MXFP4 experts grow as they are loaded, to sizes that their kernels take."""
        slices = if_(self.whole_experts, 1, self.shards)
        width, inner = self.setup.model.hidden_size, self.tuned.expert_width / slices
        padded = _in_steps(width, MXFP4_WIDTH_STEP) / width * _in_steps(inner, self.tuned.mxfp4_step) / inner
        return if_(self.setup.format.name == "mxfp4", padded, 1)

    @property
    def unevenness(self) -> Formula:
        """Against an even share, if whole experts do not come out even."""
        share = max_(self.setup.model.experts, 1) / self.layout.tp
        return if_(self.whole_experts, round_up(share) / share, 1)

    @rule("Weights on a GPU", u.GIB)
    def weights_gib(self) -> Formula:
        """The model's share of the fullest GPU, with its table of positions and any draft."""
        held = self.stage_share + self.setup.draft_share
        layers = (self.dense_bytes + self.expert_bytes * self.padding * self.unevenness) * held
        positions = min_(self.setup.model.max_context, MOST_POSITIONS) * POSITION_BYTES
        return (layers + self.table_bytes + positions) / u.BYTES_PER_GIB

    @rule("Working memory", u.GIB)
    def working_gib(self) -> Formula:
        """For choosing the next token of every request, and for any compressed attention."""
        model, tuned = self.setup.model, self.tuned
        logits = model.vocab_size * min_(self.setup.most_requests, MOST_PROFILED_REQUESTS)
        compressor = if_(model.step_buffer_tokens > 0, tuned[Tuning.compressor_gib], 0)
        return logits * tuned[Tuning.logit_bytes] / u.BYTES_PER_GIB + compressor

    @rule("Engine's overhead", u.GIB)
    def overhead_gib(self) -> Formula:
        """Working memory, the runtime, buffers for talking to other GPUs, and a margin."""
        tuned = self.tuned
        buffers = if_(self.setup.gpu.link == "pcie", tuned[Tuning.pcie_collectives_gib], tuned[Tuning.collectives_gib])
        return (
            self.working_gib
            + tuned[Tuning.runtime_gib]
            + if_(self.layout.tp > 1, buffers, 0)
            + tuned[Tuning.margin_gib]
        )

    @rule("Kept from the cache, at least", u.GIB)
    def kept_gib(self) -> Formula:
        """What the engine keeps back beside the weights, even if it may use all the memory."""
        engine = self.setup.engine
        free = max_(engine.least_free_gib, engine.free_share * self.working_gib)
        return max_(self.overhead_gib + free, if_(self.setup.large_gpu, engine.reserve_gib, 0))

    @rule("Memory left for the cache", u.GIB)
    def kv_budget_gib(self) -> Formula:
        """What each GPU has left once the weights and the engine's overhead are loaded."""
        engine, share = self.setup.engine, self.setup.request.memory_utilization
        memory = self.setup.gpu.memory_gib - DRIVER_GIB
        taken = self.weights_gib + self.overhead_gib
        allotted = if_(engine.shares_the_rest, (memory - taken) * share, memory * share - taken)
        return min_(allotted, memory - self.weights_gib - self.kept_gib)

    @rule("Growing cache on a GPU", u.BYTES)
    def full_token_bytes(self) -> Formula:
        """For each token, through all stages. Past its number of parts, a cache is copied and not split."""
        setup, model = self.setup, self.setup.model
        elements = model.full_kv_elements * model.cache_scale / min_(self.shards, model.full_kv_heads)
        own = (elements + model.indexer_elements) * setup.cache_element_bytes + setup.cache_extra_bytes
        return own * setup.draft_cache_scale

    @rule("Windowed cache on a GPU", u.BYTES)
    def window_token_bytes(self) -> Formula:
        """For each token in the window, through all stages."""
        model = self.setup.model
        elements = model.window_kv_elements * model.cache_scale / min_(self.shards, model.window_kv_heads)
        return elements * self.setup.cache_element_bytes * self.setup.draft_cache_scale

    @rule("Fixed state on a GPU", u.BYTES)
    def state_bytes(self) -> Formula:
        """For each request, through all stages."""
        return self.setup.state_bytes / self.shards

    @rule("Cache space, through all stages", u.BYTES)
    def pool_bytes(self) -> Formula:
        """What one cache can hold when its fullest stage is full."""
        return self.kv_budget_gib * u.BYTES_PER_GIB / self.stage_share

    @rule("Room for prompts' caches", u.GIB)
    def reading_room_gib(self) -> Formula:
        """Without copies, if the replica only reads prompts. None for a pipeline, which is not split."""
        return if_(self.layout.pp == 1, self.kv_budget_gib * self.cache_shards * self.pools, 0)

    @rule("Tokens in flight, at most", u.TOKENS)
    def overlapped_tokens(self) -> Formula:
        """A step in each pipeline stage, and one more that is started early."""
        return self.setup.step_tokens * (self.layout.pp + 1)

    @property
    def flight_tokens(self) -> Formula:
        """Those that the engine keeps room for while a prompt is read."""
        return if_(self.setup.engine.overlaps_steps, self.overlapped_tokens, self.setup.step_tokens)

    @rule("Tokens in windows at start-up", u.TOKENS)
    def reach_tokens(self) -> Formula:
        """At most. While a prompt is read, windowed layers also hold the tokens in flight."""
        return _in_steps(self.setup.model.window_tokens + self.flight_tokens, self.setup.engine.block_tokens)

    @rule("Buffers for a token in flight", u.BYTES)
    def buffer_token_bytes(self) -> Formula:
        """Those of compressed attention, on a GPU."""
        return self.full_token_bytes * self.setup.model.step_buffer_tokens

    @rule("Held at start-up, whatever the length", u.BYTES)
    def startup_base_bytes(self) -> Formula:
        """Fixed state, a request's own buffers, and the extra block that a window straddles."""
        return self.cache_bytes(self.setup.model.request_buffer_tokens, self.setup.engine.block_tokens)

    @rule("Room at start-up", u.BYTES)
    def startup_room_bytes(self) -> Formula:
        """For the rest of the longest request; below 0 if the layout does not suit the model."""
        return if_(self.valid, self.pool_bytes - self.startup_base_bytes, -1)

    def startup_bytes(self, tokens: Formula, buffered_tokens: Formula) -> Formula:
        """What the engine sets aside on a GPU for one request of this length, beyond that base."""
        windows = self.window_token_bytes * min_(tokens, self.reach_tokens)
        buffers = self.buffer_token_bytes * min_(tokens, buffered_tokens)
        return self.full_token_bytes * tokens + windows + buffers

    def cache_bytes(self, full_tokens: Term, window_tokens: Term) -> Formula:
        """One request's cache on a GPU, through all stages."""
        return self.full_token_bytes * full_tokens + self.window_token_bytes * window_tokens + self.state_bytes

    def requests_of(self, full_tokens: Term, window_tokens: Term) -> Formula:
        """How many such requests the replica holds, up to the engine's limit."""
        return min_(self.caches_of(full_tokens, window_tokens), self.most_requests)

    def caches_of(self, full_tokens: Term, window_tokens: Term) -> Formula:
        """How many such requests' caches it holds, running or idle."""
        return round_down(self.pool_bytes / max_(self.cache_bytes(full_tokens, window_tokens), 1)) * self.pools


class DeploymentMemory(DeploymentLengths):
    """The tokens for which a request is charged."""

    @property
    def tuned(self) -> TunedSetup:
        return self.setup.beside(TunedSetup)

    def _in_blocks(self, tokens: Formula) -> Formula:
        return _in_steps(tokens, self.setup.engine.block_tokens)

    @rule("Tokens held", u.TOKENS)
    def held_tokens(self) -> Formula:
        """The context, in whole blocks, with any guesses and the buffers of any compressed attention."""
        return self._in_blocks(self.context + self.setup.draft_tokens) + self.setup.model.request_buffer_tokens

    @rule("Tokens held in windows", u.TOKENS)
    def held_window_tokens(self) -> Formula:
        """A window straddles one more block than it fills."""
        return min_(self.held_tokens, self._in_blocks(self.setup.model.window_tokens) + self.setup.engine.block_tokens)

    @rule("Tokens at start-up", u.TOKENS)
    def startup_tokens(self) -> Formula:
        """The engine starts only if the longest request fits."""
        return self._in_blocks(self.longest_tokens)


class CandidateMemory(Table):
    """A deployment on one parallel layout."""

    if TYPE_CHECKING:  # declared on the finished table

        @property
        def deployment(self) -> DeploymentMemory: ...
        @property
        def replica(self) -> ReplicaMemory: ...

    @rule("The longest request fits", u.FLAG)
    def fits(self) -> Formula:
        """Whether the layout suits the model, and the weights and the longest request fit.

        Compressed attention's buffers are so large that two steps' worth are allowed for on every engine.
        """
        replica = self.replica
        needed = replica.startup_bytes(self.deployment.startup_tokens, replica.overlapped_tokens)
        return needed <= replica.startup_room_bytes

    @rule("Requests that fit", u.REQUESTS)
    def room(self) -> Formula:
        """In a replica's memory, up to the engine's limit; 0 if the layout cannot be used."""
        ask = self.deployment
        fitting = self.replica.requests_of(ask.held_tokens, ask.held_window_tokens)
        return if_(self.fits & ask.allowed, fitting * self.replica.wanted, 0)
