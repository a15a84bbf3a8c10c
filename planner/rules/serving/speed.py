"""How fast a request runs on a layout, reduced to a few short coefficients of the load."""

from planner.formula import Formula, Key, Term, hypot, if_, max_, min_, rule
from planner.rules import units as u
from planner.rules.inputs.coefficients import Tuning
from planner.rules.serving.deployments import Deployment
from planner.rules.serving.memory import CandidateMemory
from planner.rules.serving.pace import Pace
from planner.rules.serving.replicas import Replica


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

    def first_ms_with(self, more_work: Formula) -> Formula:
        """For a prompt that is this much more work than the mean one."""
        return self.first_ms + (self.prefill_ms + self.unshared_ms) * more_work

    @property
    def slowest_first_ms(self) -> Formula:
        return self.first_ms_with(self.deployment.request.longer)

    @rule("Wait behind another request", u.FINE_MS)
    def queue_ms(self) -> Formula:
        """For prompts that are ahead in the queue. An encoder waits for all of them."""
        replica, work = self.replica, self.prefill_ms * self.replica.overlap
        ahead = (work + replica.launch_ms * replica.tuned[Tuning.queue_launch]) * replica.tuned[Tuning.queue]
        return if_(self.deployment.writes, ahead, work)

    def ttft_ms(self, others: Term) -> Formula:
        """The wait for an answer's first token."""
        return self.first_ms + self.queued_ms(others)

    def queued_ms(self, others: Term) -> Formula:
        return self.queue_ms * others**self.replica.tuned.wait_power

    def others_within(self, ttft_ms: Formula) -> Formula:
        """The inverse of ttft_ms, for a time of at least first_ms."""
        return self.others_in(ttft_ms - self.first_ms)

    def others_in(self, wait_ms: Formula) -> Formula:
        """How many others make a request queue for this long."""
        return (wait_ms / self.queue_ms) ** (1 / self.replica.tuned.wait_power)
