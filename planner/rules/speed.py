"""How fast a replica runs: a roofline with fixed costs, reduced to a few short coefficients for each layout."""

from planner.formula import Cell, Formula, Key, Term, exp, find, hypot, if_, link, ln, max_, min_, otherwise, rule
from planner.rules import units as u
from planner.rules.coefficients import Confidence, Tuning
from planner.rules.hardware import EVIDENCE
from planner.rules.memory import DeploymentMemory, LayoutMemory, ReplicaMemory
from planner.rules.setups import TunedSetup

SYNCS_PER_LAYER = 2  # one all-reduce after attention, and one after the feed-forward block
TINY = 1e-9


class Replica(ReplicaMemory, title="Replicas", prefix="replica"):
    def tuned(self, coefficient: Cell) -> Cell:
        return self.setup.beside(TunedSetup)[coefficient]

    @rule("Spans servers", u.FLAG)
    def spans_servers(self) -> Formula:
        """Whether the GPUs that share a layer must talk over the network."""
        return self.split.tp > max_(self.setup.gpu.gpus_per_node, self.setup.gpu.scale_up_domain)

    @link(Confidence, "Evidence's row")
    def confidence(self) -> Formula:
        """The weaker of the evidence for the model and the GPU. No replica of several servers was measured."""
        gpu, model = self.setup.gpu, self.setup.model
        weaker = max_(find(gpu.evidence, Confidence.name), find(model.evidence, Confidence.name))
        return if_(self.split.gpus > gpu.gpus_per_node, len(EVIDENCE), weaker)

    @rule("Peak compute in this format", u.TFLOPS)
    def format_tflops(self) -> Formula:
        """A format that the GPU cannot compute in runs at the 16-bit rate."""
        gpu, kind = self.setup.gpu, self.setup.format.arithmetic
        fp4 = if_(kind == "fp4", otherwise(gpu.fp4_tflops, 0), 0)
        native = if_(kind == "fp8", otherwise(gpu.fp8_tflops, 0), if_(kind == "int8", otherwise(gpu.int8_tops, 0), fp4))
        return max_(native, gpu.bf16_tflops)

    def _matrix_ms(self, params: Formula, weight_bytes: Formula, efficiency: Cell) -> Formula:
        tflops = if_(weight_bytes < u.BYTES_PER_16_BITS, self.format_tflops, self.setup.gpu.bf16_tflops)
        return u.FLOPS_PER_WEIGHT * params / (tflops * u.FLOPS_PER_MS_AT_1_TFLOPS * self.tuned(efficiency))

    @rule("Fixed time in a step", u.FINE_MS)
    def fixed_ms(self) -> Formula:
        """Launching each layer's work and syncing GPUs, whatever the load."""
        model = self.setup.model
        sync_us = self.tuned(Tuning.all_reduce_us) * ln(self.split.tp) / ln(2)
        sync_us += if_(self.spans_servers, self.tuned(Tuning.network_us), 0)
        layers_us = model.layers * (self.tuned(Tuning.layer_us) + SYNCS_PER_LAYER * sync_us)
        return (layers_us + model.expert_layers * self.tuned(Tuning.expert_layer_us)) / u.US_PER_MS

    @rule("Weights read in a ms", u.BYTES)
    def weight_bytes_per_ms(self) -> Formula:
        """The memory bandwidth that is really reached."""
        return self.setup.gpu.bandwidth_gb_s * u.BYTES_PER_MS_AT_1_GB_S * self.tuned(Tuning.weight_bandwidth)

    @rule("Cache read in a ms", u.BYTES)
    def cache_bytes_per_ms(self) -> Formula:
        """The memory bandwidth that is really reached."""
        return self.setup.gpu.bandwidth_gb_s * u.BYTES_PER_MS_AT_1_GB_S * self.tuned(Tuning.cache_bandwidth)

    @rule("Reading all weights", u.FINE_MS)
    def weights_ms(self) -> Formula:
        """In a step that touches every expert."""
        head_bytes = self.setup.model.head_params * self.setup.embedding_bytes / self.shards
        return (self.dense_bytes + head_bytes + self.expert_bytes) / self.weight_bytes_per_ms

    @rule("Saved on idle experts", u.FINE_MS)
    def untouched_ms(self) -> Formula:
        """The experts that a lone request does not touch are not read."""
        return self.expert_bytes * (1 - self.setup.model.expert_share) / self.weight_bytes_per_ms

    @rule("Rate at which experts wake", u.FACTOR)
    def waking(self) -> Formula:
        """The logarithm of the share of idle experts that stay idle with one more request."""
        return ln(max_(1 - self.setup.model.expert_share, TINY)) / self.split.pp

    @rule("Dense arithmetic for a token", u.FINE_MS)
    def dense_token_ms(self) -> Formula:
        """Spread over the GPUs of a stage."""
        setup, model = self.setup, self.setup.model
        attention = self._matrix_ms(self.attention_params / self.pools, setup.attention_bytes, Tuning.dense_compute)
        return attention + self._matrix_ms(model.mlp_params / self.split.tp, setup.mlp_bytes, Tuning.dense_compute)

    @rule("Link time for a token", u.FINE_MS)
    def link_token_ms(self) -> Formula:
        """Two all-reduces a layer or, with experts spread, sending each token to its experts and back."""
        model, tp = self.setup.model, self.split.tp
        trips = if_(self.split.dp_attention, model.expert_layers * model.experts_per_token / tp, 2 * model.layers)
        sent_bytes = 2 * trips * model.hidden_size * u.BYTES_PER_16_BITS * (tp - 1) / tp
        return sent_bytes / self.link_bytes_per_ms

    @rule("Link bytes in a ms", u.BYTES)
    def link_bytes_per_ms(self) -> Formula:
        """Inside a server, or over the network if that is slower and is crossed."""
        gpu = self.setup.gpu
        gb_s = if_(self.spans_servers, min_(gpu.link_gb_s, gpu.network_gbit / u.BITS_PER_BYTE), gpu.link_gb_s)
        return gb_s * u.BYTES_PER_MS_AT_1_GB_S * self.tuned(Tuning.link_bandwidth)

    @rule("Time for a token", u.FINE_MS)
    def token_ms(self) -> Formula:
        """Arithmetic and traffic between GPUs, through all stages."""
        model = self.setup.model
        used = model.expert_params * model.expert_share / self.split.tp
        experts = self._matrix_ms(used, self.setup.expert_bytes, Tuning.expert_compute)
        return self.dense_token_ms + experts + self.link_token_ms

    @rule("Attention work in a ms", u.FLOPS)
    def attention_flops_per_ms(self) -> Formula:
        """By the GPUs of a stage together."""
        peak = self.setup.gpu.bf16_tflops * u.FLOPS_PER_MS_AT_1_TFLOPS * self.split.tp
        return peak * self.tuned(Tuning.attention_compute)


class Deployment(DeploymentMemory, title="Deployments", prefix="deployment"):
    @rule("Prompt tokens to read", u.MEAN_TOKENS)
    def prefill_tokens(self) -> Formula:
        """Those that are not already cached."""
        return max_(self.input_tokens * (1 - self.prefix_hit_rate), 1)

    @rule("Attention work on a prompt", u.FLOPS)
    def prefill_flops(self) -> Formula:
        """Each token looks back at half the prompt on average, so this grows with its square."""
        model = self.setup.model
        behind = self.input_tokens - if_(self.writes, self.prefill_tokens / 2, 0)
        pairs = model.full_attention_flops * behind + model.window_attention_flops * min_(behind, model.window_tokens)
        return self.prefill_tokens * pairs

    @rule("Tokens cached while writing", u.MEAN_TOKENS)
    def mean_tokens(self) -> Formula:
        """The prompt and half the answer."""
        return self.input_tokens + self.output_tokens / 2

    @rule("Tokens in windows while writing", u.MEAN_TOKENS)
    def mean_window_tokens(self) -> Formula:
        """No more than the window."""
        return min_(self.mean_tokens, self.setup.model.window_tokens)


class LayoutSpeed(LayoutMemory):
    """Times are functions of `others`: the number of requests in the replica, less one."""

    deployment = Key(Deployment, "Deployment's row")
    replica = Key(Replica, "Replica's row")

    @rule("Reading a prompt", u.FINE_MS)
    def prefill_ms(self) -> Formula:
        """The work that one prompt adds."""
        ask, replica = self.deployment, self.replica
        return ask.prefill_tokens * replica.token_ms + ask.prefill_flops / replica.attention_flops_per_ms

    @rule("Reading a request's cache", u.FINE_MS)
    def cache_ms(self) -> Formula:
        """In each step."""
        ask, replica = self.deployment, self.replica
        return replica.cache_bytes(ask.mean_tokens, ask.mean_window_tokens) / replica.cache_bytes_per_ms

    @rule("Base time for a token", u.FINE_MS)
    def base_ms(self) -> Formula:
        """The fixed time in a step, and the request's own cache."""
        return self.replica.fixed_ms + self.cache_ms

    @rule("Added by each other request", u.FINE_MS)
    def request_ms(self) -> Formula:
        """Its cache, its host time, and the stall while its prompt is read, spread over the answer."""
        replica = self.replica
        stall = replica.tuned(Tuning.stall) * self.prefill_ms / max_(self.deployment.output_tokens, 1)
        return (self.cache_ms / replica.pools + stall) / replica.split.pp + replica.tuned(Tuning.host_us) / u.US_PER_MS

    @rule("Reading all weights", u.FINE_MS)
    def weights_ms(self) -> Formula:
        """As for the replica."""
        return self.replica.weights_ms

    @rule("Saved on idle experts", u.FINE_MS)
    def untouched_ms(self) -> Formula:
        """As for the replica."""
        return self.replica.untouched_ms

    @rule("Rate at which experts wake", u.FACTOR)
    def waking(self) -> Formula:
        """As for the replica."""
        return self.replica.waking

    @rule("Arithmetic for each other request", u.FINE_MS)
    def token_ms(self) -> Formula:
        """Pipeline stages work on different requests at once."""
        return self.replica.token_ms / self.replica.split.pp

    def loaded_ms(self, others: Term) -> Formula:
        """The part of a token's time that depends on the load. Reading weights overlaps with arithmetic."""
        reading = self.weights_ms - self.untouched_ms * exp(self.waking * others)
        return self.request_ms * others + hypot(reading, self.token_ms * others)

    def tpot_ms(self, others: Term) -> Formula:
        """The time between two tokens of an answer."""
        return self.base_ms + self.loaded_ms(others)

    @rule("First token, alone", u.MS)
    def first_ms(self) -> Formula:
        """A step and the prompt. With experts spread, one GPU does all its attention."""
        return self.replica.fixed_ms + hypot(self.weights_ms, self.prefill_ms * self.replica.pools)

    @rule("Wait behind another request", u.FINE_MS)
    def queue_ms(self) -> Formula:
        """For prompts that are ahead in the queue. An encoder waits for all of them."""
        return self.prefill_ms * if_(self.deployment.writes, self.replica.tuned(Tuning.queue), 1)

    @property
    def _queue_power(self) -> Formula:
        return if_(self.deployment.writes, self.replica.tuned(Tuning.queue_power), 1)

    def ttft_ms(self, others: Term) -> Formula:
        """The wait for an answer's first token."""
        return self.first_ms + self.queue_ms * others**self._queue_power

    def others_within(self, ttft_ms: Formula) -> Formula:
        """The inverse of ttft_ms, for a time of at least first_ms."""
        return ((ttft_ms - self.first_ms) / self.queue_ms) ** (1 / self._queue_power)
