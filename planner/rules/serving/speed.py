"""How fast a replica runs: a roofline with fixed costs, reduced to a few short coefficients for each layout."""

from planner.formula import Formula, Key, Term, hypot, if_, link, ln, max_, min_, rule
from planner.rules import units as u
from planner.rules.inputs.coefficients import Confidence, Tuning
from planner.rules.inputs.hardware import AUTO, EVIDENCE, SPLIT
from planner.rules.serving.memory import CandidateMemory, DeploymentMemory, ReplicaMemory
from planner.rules.serving.pace import Pace
from planner.rules.serving.rates import SYNCS_PER_LAYER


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


class Deployment(DeploymentMemory, title="Deployments", prefix="deployment"):
    @rule("Prompt tokens to read", u.MEAN_TOKENS)
    def prefill_tokens(self) -> Formula:
        """Those that are not already cached."""
        return max_(self.input_tokens * (1 - self.prefix_hit_rate), 1)

    @rule("Tokens behind a prompt token", u.MEAN_TOKENS)
    def behind_tokens(self) -> Formula:
        """On average: the cached part, and half of the rest. An encoder looks at them all."""
        return self.input_tokens - if_(self.writes, self.prefill_tokens / 2, 0)

    @rule("Attention work on a prompt", u.FLOPS)
    def prefill_flops(self) -> Formula:
        """It grows with the square of the prompt, except in windows and on the tokens that sparse attention picks."""
        model, behind = self.setup.model, self.behind_tokens
        chosen = model.decode_attention_flops * min_(behind, model.sparse_tokens)
        windowed = model.window_attention_flops * min_(behind, model.window_tokens)
        return self.prefill_tokens * (self.tuned.pair_flops * behind + chosen + windowed)

    @rule("Attention on a prompt", u.FINE_MS)
    def prompt_attention_ms(self) -> Formula:
        """On one GPU."""
        return self.prefill_flops / (self.tuned.flops_per_ms * self.tuned[Tuning.attention_compute])

    @rule("Tokens cached while writing", u.MEAN_TOKENS)
    def mean_tokens(self) -> Formula:
        """The prompt and half the answer."""
        return self.input_tokens + self.output_tokens / 2

    @rule("Tokens in windows while writing", u.MEAN_TOKENS)
    def mean_window_tokens(self) -> Formula:
        """No more than the window."""
        return min_(self.mean_tokens, self.setup.model.window_tokens)

    @rule("Tokens read while writing", u.MEAN_TOKENS)
    def read_tokens(self) -> Formula:
        """All that are cached, unless attention is sparse."""
        sparse_tokens = self.setup.model.sparse_tokens
        return if_(sparse_tokens > 0, min_(self.mean_tokens, sparse_tokens), self.mean_tokens)

    @rule("Index read for other tokens", u.BYTES)
    def index_bytes(self) -> Formula:
        """Sparse attention reads the index of the tokens that it passes over, too."""
        return (
            self.setup.model.indexer_elements * self.setup.cache_element_bytes * (self.mean_tokens - self.read_tokens)
        )

    @rule("Attention on the cache", u.FINE_MS)
    def cache_attention_ms(self) -> Formula:
        """The arithmetic for one new token, on one GPU."""
        flops = self.setup.model.decode_attention_flops * self.read_tokens
        return flops / (self.tuned.flops_per_ms * self.tuned[Tuning.cache_compute])

    @rule("Share of a start that stalls others", u.FACTOR)
    def interruption(self) -> Formula:
        """Short prompts are read several at a time, and share one start."""
        shared_tokens = self.prefill_tokens + self.setup.step_tokens * self.tuned[Tuning.shared_start]
        return self.tuned[Tuning.interruption] * self.prefill_tokens / shared_tokens

    @rule("Share of a prompt in each token", u.FACTOR)
    def stall_share(self) -> Formula:
        """While one answer is written, each other request brings one new prompt."""
        return self.tuned[Tuning.stall] / max_(self.output_tokens, 1)

    @rule("May be split", u.FLAG)
    def can_split(self) -> Formula:
        """No run splits a dense model, so that is done only if it is asked for."""
        unasked = (self.request.serving == AUTO) & (self.setup.model.experts > 0)
        return self.allowed & self.writes & (self.must_split | unasked)

    @rule("Must be split", u.FLAG)
    def must_split(self) -> Formula:
        """Whether that is asked for, of a model that writes."""
        return self.writes & (self.request.serving == SPLIT)

    @rule("Slow end of the range, if split", u.RATIO)
    def split_slow(self) -> Formula:
        """One real run in ten takes longer than this times the estimate."""
        return self.setup.split_confidence.split_slow

    @rule("Sending a prompt's cache", u.FINE_MS)
    def handing_ms(self) -> Formula:
        """In split serving: the prompt's share of the request's cache, if one GPU sent it all."""
        handed_bytes = self.request_gib * u.BYTES_PER_GIB * self.input_tokens / self.context
        return handed_bytes / self.tuned.handover_bytes_per_ms

    @rule("Steps that a prompt fills", u.FINE_AMOUNT)
    def prompt_steps(self) -> Formula:
        """Of the most that the engine works on at once."""
        return self.prefill_tokens / self.setup.step_tokens

    @rule("Prompts waited for at half load", u.FINE_AMOUNT)
    def queued(self) -> Formula:
        """In split serving, in each queue for prefill."""
        return self.tuned[Tuning.prefill_queue]

    @rule("Further wait at half load", u.MS)
    def delay_ms(self) -> Formula:
        """In split serving, however short the prompts."""
        return self.tuned[Tuning.prefill_wait_ms]

    @rule("Peak bytes for a ms of each token", u.BYTES)
    def peak_step_bytes(self) -> Formula:
        """What one GPU could read in a step, for each ms between an answer's tokens."""
        return self.tuned.bytes_per_ms * self.tuned.accepted_tokens

    @rule("An answer's token at peak rate", u.FINE_MS)
    def peak_answer_ms(self) -> Formula:
        """The least time that one GPU could take over it."""
        return self.tuned.peak_token_ms + self.cache_attention_ms * self.tuned[Tuning.cache_compute]

    @rule("A token at peak rate", u.FINE_MS)
    def peak_token_ms(self) -> Formula:
        """The least time that one GPU could take over an answer's token, with its share of the prompt."""
        tuned = self.tuned
        prompt = self.prefill_tokens * tuned.peak_token_ms + self.prefill_flops / tuned.flops_per_ms
        return if_(self.writes, self.peak_answer_ms + prompt / max_(self.output_tokens, 1), prompt)


class CandidateSpeed(CandidateMemory):
    """Times are functions of `others`: the number of requests in the replica, less one."""

    deployment = Key(Deployment, "Deployment's row")
    replica = Key(Replica, "Replica's row")

    @rule("Reading a prompt", u.FINE_MS)
    def prefill_ms(self) -> Formula:
        """The work that one prompt adds."""
        ask, replica = self.deployment, self.replica
        return ask.prefill_tokens * replica.token_ms + ask.prompt_attention_ms / replica.layout.tp

    @rule("Cache read for a token", u.BYTES)
    def read_bytes(self) -> Formula:
        """On a GPU, through all stages."""
        ask, replica = self.deployment, self.replica
        tokens = replica.full_token_bytes * ask.read_tokens + replica.window_token_bytes * ask.mean_window_tokens
        return tokens + ask.index_bytes + replica.moved_state_bytes

    @rule("Reading a request's cache", u.FINE_MS)
    def cache_ms(self) -> Formula:
        """In each step, with the arithmetic on it. The two partly overlap."""
        reading = self.read_bytes / self.replica.tuned.cache_bytes_per_ms
        arithmetic = self.deployment.cache_attention_ms / self.replica.shards
        return reading + arithmetic - min_(reading, arithmetic) * self.replica.tuned.cache_hidden_share

    @property
    def own_cache_ms(self) -> Formula:
        return self.cache_ms * self.replica.tuned.checking

    @rule("Base time for a token", u.FINE_MS)
    def base_ms(self) -> Formula:
        """The fixed time, reading all weights, and the request's own cache."""
        return self.replica.answer_fixed_ms + self.replica.reading_ms + self.own_cache_ms

    @property
    def other_cache_ms(self) -> Formula:
        return self.cache_ms * self.replica.cache_wait

    @property
    def other_host_ms(self) -> Formula:
        return self.replica.tuned.host_ms / self.replica.pools

    @rule("Added by each other answer", u.FINE_MS)
    def writing_ms(self) -> Formula:
        """Its cache, its host time, and the arithmetic and traffic that nothing hides."""
        replica = self.replica
        return max_(self.other_cache_ms, replica.sending_ms) + self.other_host_ms + replica.answer_ms - self.token_ms

    @rule("One GPU's part of a prompt", u.FINE_MS)
    def unshared_ms(self) -> Formula:
        """With experts spread, one GPU does all of a prompt but the experts' work. 0 on other layouts."""
        ask, replica = self.deployment, self.replica
        return if_(replica.pools > 1, ask.prefill_tokens * replica.dense_token_ms + ask.prompt_attention_ms, 0)

    @rule("Added by each other request", u.FINE_MS)
    def request_ms(self) -> Formula:
        """Served together: what its answer adds, and the stall while its prompt is read, spread over the answer."""
        ask, replica = self.deployment, self.replica
        reading = self.prefill_ms + self.unshared_ms * replica.waited_share + replica.restart_ms * ask.interruption
        return self.writing_ms + reading * ask.stall_share * replica.overlap

    @rule("Saved on idle experts", u.FINE_MS)
    def untouched_ms(self) -> Formula:
        """The experts that a lone request does not touch are not read."""
        replica = self.replica
        idle_ms = replica.experts_ms * (1 - replica.setup.model.expert_share) / replica.woken
        return idle_ms / replica.tuned.accepted_tokens

    @rule("Rate at which experts wake", u.FACTOR)
    def waking(self) -> Formula:
        """The share of experts that each other request in the same pipeline stage touches."""
        replica = self.replica
        return replica.setup.model.expert_share * replica.tuned.checked_tokens / replica.woken / replica.layout.pp

    @rule("Arithmetic that can hide", u.FINE_MS)
    def token_ms(self) -> Formula:
        """Of each other request, behind reading the weights."""
        return self.replica.answer_ms * self.replica.tuned.hidden_share

    @rule("Room to hide arithmetic", u.FINE_MS)
    def hidden_ms(self) -> Formula:
        """Past this, arithmetic sets the pace."""
        tuned = self.replica.tuned
        return self.replica.weights_ms * tuned.hidden_share / tuned.accepted_tokens

    def pace(self, request_ms: Formula) -> Pace:
        """With each other request adding `request_ms` if served together, and `writing_ms` if split."""
        return Pace(self.base_ms, request_ms, self.untouched_ms, self.waking, self.token_ms, self.hidden_ms)

    @property
    def together(self) -> Pace:
        return self.pace(self.request_ms)

    @property
    def apart(self) -> Pace:
        return self.pace(self.writing_ms)

    @rule("First token, alone", u.MS)
    def first_ms(self) -> Formula:
        """Starting the prompt overlaps with reading it. With experts spread, one GPU does all but their work."""
        replica = self.replica
        reading = self.prefill_ms + self.unshared_ms * (1 - 1 / replica.pools) + replica.weights_ms + replica.experts_ms
        return replica.tuned[Tuning.receive_ms] + hypot(replica.launch_ms, reading)

    @rule("Wait behind another request", u.FINE_MS)
    def queue_ms(self) -> Formula:
        """For prompts that are ahead in the queue. An encoder waits for all of them."""
        replica, work = self.replica, self.prefill_ms * self.replica.overlap
        ahead = (work + replica.launch_ms * replica.tuned[Tuning.queue_launch]) * replica.tuned[Tuning.queue]
        return if_(self.deployment.writes, ahead, work)

    def ttft_ms(self, others: Term) -> Formula:
        """The wait for an answer's first token."""
        return self.first_ms + self.queue_ms * others**self.replica.tuned.wait_power

    def others_within(self, ttft_ms: Formula) -> Formula:
        """The inverse of ttft_ms, for a time of at least first_ms."""
        return ((ttft_ms - self.first_ms) / self.queue_ms) ** (1 / self.replica.tuned.wait_power)
