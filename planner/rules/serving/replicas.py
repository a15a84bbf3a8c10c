"""How fast a set-up runs on a layout, whatever the lengths: a roofline with fixed costs."""

from planner.formula import Formula, if_, link, ln, max_, min_, rule
from planner.rules import units as u
from planner.rules.inputs.coefficients import Confidence, Tuning
from planner.rules.inputs.hardware import EVIDENCE
from planner.rules.serving.memory import ReplicaMemory
from planner.rules.serving.rates import SYNCS_PER_LAYER

WIDEST_NETWORKED_GPUS = 16  # in the published runs


class Replica(ReplicaMemory, title="Replicas", prefix="replica"):
    @rule("Spans servers", u.FLAG)
    def spans_servers(self) -> Formula:
        """Whether the GPUs that share a layer must talk over the network."""
        return self.layout.tp > max_(self.setup.gpu.gpus_per_node, self.setup.gpu.scale_up_domain)

    @link(Confidence, "Evidence's row")
    def confidence(self) -> Formula:
        """For serving together. No such replica of several servers was measured."""
        setup = self.setup
        on_a_server = if_(setup.draft_tokens > 0, setup.scale_rank, setup.evidence_rank)
        return if_(self.layout.gpus > setup.gpu.gpus_per_node, len(EVIDENCE), on_a_server)

    @link(Confidence, "Row of the evidence if split")
    def split_confidence(self) -> Formula:
        """If it writes the answers. No benchmark spreads a wider replica over a network than two servers make."""
        unmeasured = self.spans_servers & (self.layout.tp > WIDEST_NETWORKED_GPUS)
        return if_(unmeasured, len(EVIDENCE), self.setup.split_confidence.position)

    @rule("Slow end of the range", u.RATIO)
    def slow(self) -> Formula:
        """Served together, one real run in ten takes longer than this times the estimate."""
        return if_(self.setup.draft_tokens > 0, self.confidence.draft_slow, self.confidence.slow)

    @property
    def fast(self) -> Formula:
        """One in ten takes less than this times the estimate."""
        return if_(self.setup.draft_tokens > 0, self.confidence.draft_fast, self.confidence.fast)

    @property
    def exchange_us(self) -> Formula:
        """It grows with each doubling of the GPUs, and over a network."""
        tuned, tp = self.tuned, self.layout.tp
        over_network = if_(self.spans_servers, tuned[Tuning.network_us], 0)
        return if_(tp > 1, tuned.sync_us * (1 + ln(tp) / ln(2)), 0) + over_network

    @rule("Fixed time in a step", u.FINE_MS)
    def fixed_ms(self) -> Formula:
        """Starting each layer's work and syncing GPUs, whatever the load."""
        model, tuned = self.setup.model, self.tuned
        spread_us = if_(self.layout.dp_attention, model.expert_layers * tuned[Tuning.all_to_all_us], 0)
        return (tuned.layers_us + model.layers * SYNCS_PER_LAYER * self.exchange_us + spread_us) / u.US_PER_MS

    @rule("Weights read in a full step", u.BYTES)
    def step_bytes(self) -> Formula:
        """On a GPU, through all stages: the dense layers, the output table and every expert."""
        head_bytes = self.setup.model.head_params * self.setup.embedding_bytes / self.shards
        return self.dense_bytes + head_bytes + self.expert_bytes

    @rule("Experts that a lone request leaves idle", u.BYTES)
    def idle_bytes(self) -> Formula:
        """They are not read."""
        return self.expert_bytes * (1 - self.setup.model.expert_share) / self.woken

    @rule("Share of caches read by a GPU", u.FACTOR)
    def cache_share(self) -> Formula:
        """Spread experts divide the requests, and a pipeline divides the layers."""
        return self.stage_share / self.pools

    @rule("Reading dense weights", u.FINE_MS)
    def weights_ms(self) -> Formula:
        """In every step."""
        return (self.step_bytes - self.expert_bytes) / self.tuned.reached_bytes_per_ms(
            self.tuned[Tuning.weight_bandwidth]
        )

    @rule("Reading all experts", u.FINE_MS)
    def experts_ms(self) -> Formula:
        """In a step that touches every one. With experts spread, all wait for the GPU that has most to read."""
        busiest = if_(self.layout.dp_attention, max_(self.tuned[Tuning.busiest_gpu], 1), 1)
        return self.expert_bytes * busiest / self.tuned.expert_bytes_per_ms

    @rule("Link speed in use", u.GB_PER_S)
    def link_gb_s(self) -> Formula:
        """In a mesh, a GPU has one link to each of the others, and only those inside the replica carry traffic."""
        gpu = self.setup.gpu
        peers = max_(self.layout.tp - 1, 1) / max_(gpu.gpus_per_node - 1, 1)
        return gpu.link_gb_s * if_(gpu.link == "xgmi", min_(peers, 1), 1)

    @rule("Link bytes in a ms", u.BYTES)
    def link_bytes_per_ms(self) -> Formula:
        """Between servers, an all-reduce shares all of a server's network; tokens for experts use their GPU's own."""
        network = self.tuned.network_bytes_per_ms * if_(self.layout.dp_attention, 1, self.setup.gpu.gpus_per_node)
        own = self.link_gb_s * self.tuned[Tuning.link_bandwidth] * u.BYTES_PER_MS_AT_1_GB_S
        return if_(self.spans_servers, min_(own, network), own)

    def _link_ms(self, copies: Formula) -> Formula:
        """Two all-reduces a layer or, with experts spread, so many copies of the token sent out and back."""
        tuned, tp = self.tuned, self.layout.tp
        sent_bytes = if_(self.layout.dp_attention, tuned.copy_bytes * copies / tp, tuned.reduced_bytes)
        return sent_bytes * (1 - 1 / tp) / self.link_bytes_per_ms

    @property
    def sends_aside(self) -> Formula:
        """With experts spread over several servers, one half of a batch is sent while the GPU works on the other."""
        return self.layout.dp_attention & (self.layout.tp > self.setup.gpu.gpus_per_node)

    @rule("Copies of a prompt's token", u.DECIMAL)
    def prompt_copies(self) -> Formula:
        """One for each GPU that holds one of its experts or, over a network, one for each other such server."""
        tp, used = self.layout.tp, self.setup.model.experts_per_token
        servers = tp / self.setup.gpu.gpus_per_node
        return if_(self.spans_servers, (servers - 1) * (1 - (1 - 1 / servers) ** used), min_(used, tp))

    @rule("Link time for a prompt's token", u.FINE_MS)
    def link_token_ms(self) -> Formula:
        """Two all-reduces a layer or, with experts spread, its trips to its experts."""
        return self._link_ms(self.prompt_copies)

    @rule("Link time for an answer's token", u.FINE_MS)
    def link_answer_ms(self) -> Formula:
        """To save waiting, it goes straight to each GPU that holds one of its experts."""
        return self._link_ms(min_(self.setup.model.experts_per_token, self.layout.tp))

    @rule("Dense work for a token", u.FINE_MS)
    def dense_token_ms(self) -> Formula:
        """On the GPUs that hold its cache, through all stages."""
        tuned = self.tuned
        return self.attention_params / tuned.attention_per_ms + tuned.mlp_ms / self.shards + tuned.activation_ms

    @rule("Arithmetic for a token", u.FINE_MS)
    def arithmetic_ms(self) -> Formula:
        """Spread over a stage. A narrow slice of an expert runs slower."""
        tuned = self.tuned
        narrowness = 1 + tuned[Tuning.narrow_expert] * self.shards / tuned.expert_width
        return self.dense_token_ms / self.pools + tuned.expert_ms * narrowness / self.layout.tp

    @rule("Time for a prompt's token", u.FINE_MS)
    def token_ms(self) -> Formula:
        """Arithmetic and traffic."""
        work, traffic = self.arithmetic_ms, self.link_token_ms
        return if_(self.sends_aside, max_(work, traffic), work + traffic)

    @rule("Share of others' work waited for", u.FACTOR)
    def overlap(self) -> Formula:
        """Pipeline stages work on different requests at once, with some idle time."""
        return (1 + self.tuned[Tuning.pipeline_idle] * (self.layout.pp - 1)) / self.layout.pp

    @rule("Starting a prompt", u.FINE_MS)
    def launch_ms(self) -> Formula:
        """A step that reads a prompt is started piece by piece from the host, so it takes at least this long."""
        return self.fixed_ms * self.tuned[Tuning.prompt_launch]

    @property
    def restart_ms(self) -> Formula:
        """A step that reads a prompt also reads every expert."""
        return self.launch_ms + self.experts_ms

    @property
    def waited_share(self) -> Formula:
        """Beyond an even share. With experts spread, GPUs that have no prompt in a step wait for those that do."""
        return 1 / self.pools ** min_(self.tuned[Tuning.prompt_sharing], 1) - 1 / self.pools

    # From here on, times are for each token of an answer: a step's, over the tokens that it gains.

    @rule("Fixed time for an answer's token", u.FINE_MS)
    def answer_fixed_ms(self) -> Formula:
        """The step's own, and that of making each guess."""
        tuned = self.tuned
        return (self.fixed_ms * tuned.drafting + tuned.guessing_ms) / tuned.accepted_tokens

    @rule("Arithmetic for an answer's token", u.FINE_MS)
    def answer_ms(self) -> Formula:
        """What each other request adds, with its guesses, and any traffic that the GPU must wait for."""
        tuned = self.tuned
        each = (self.arithmetic_ms + if_(self.sends_aside, 0, self.link_answer_ms)) * tuned[Tuning.writing_cost]
        return each * self.overlap * tuned.checked_tokens / tuned.accepted_tokens

    @rule("Traffic that outlasts the arithmetic", u.FINE_MS)
    def sending_ms(self) -> Formula:
        """For an answer's token, where the two overlap. Reading caches may hide this too."""
        traffic = self.link_answer_ms * self.overlap * self.tuned.checked_tokens / self.tuned.accepted_tokens
        return if_(self.sends_aside, max_(traffic - self.answer_ms, 0), 0)

    @rule("Share of another's cache time waited for", u.FACTOR)
    def cache_wait(self) -> Formula:
        """For each token of an answer. Spread experts divide the requests."""
        return self.tuned.checking * self.overlap / self.pools

    @property
    def moved_state_bytes(self) -> Formula:
        """On a GPU, for each request and without its guesses. It is read and then written."""
        return 2 * self.setup.model.state_bytes / self.shards

    @rule("Reading all weights for an answer's token", u.FINE_MS)
    def reading_ms(self) -> Formula:
        """In a step that touches every expert."""
        return (self.weights_ms + self.experts_ms) / self.tuned.accepted_tokens

    @property
    def woken(self) -> Formula:
        """A lone request's guesses touch experts as other requests would, and leave fewer idle by this factor."""
        return 1 + self.setup.model.expert_share * self.setup.draft_tokens
