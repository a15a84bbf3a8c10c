"""A replica that only reads prompts, and hands each request's cache over to one that writes."""

from planner.formula import Formula, Term, if_, max_, min_, rule, sqrt
from planner.rules import units as u
from planner.rules.inputs.coefficients import Tuning
from planner.rules.serving.capacity import NEVER_MS, NEXT_TO_NOTHING, CandidateTogether

MOST_BUSY = 0.9  # assumed: past this share of its time, a queue grows quickly with any more load
LEAST_BUSY = 0.1  # assumed: a limit on the wait that takes ten times the replicas of the work itself is not met
HELD_PROMPTS = 2  # one is read while the last is handed over
LARGER_REPLICA_POWER = 1.14  # assumed: a prefill replica of twice the size must read a tenth more on each GPU
NEVER_GPU_SECONDS = 1e12


def queueing(busy: Formula) -> Formula:
    """The wait in a queue whose server is at work for this share of the time, against the wait at half load."""
    return busy / (1 - busy)


def busy_in_a_loop(requests: Formula, outside: Formula, crowding: Formula) -> Formula:
    """The share b of the time that prefill replicas are at work, if each of some requests returns when it is answered.

    Of those, b × outside are being read or written, and crowding × b² / (1 - b) queue. That is a quadratic in b.
    """
    return 2 * requests / (requests + outside + sqrt((requests - outside) ** 2 + 4 * requests * crowding))


class CandidatePrefill(CandidateTogether):
    @rule("A prompt, on GPUs of its own", u.FINE_MS)
    def prompt_ms(self) -> Formula:
        """The work that it adds, in full steps. Starting those and sending its cache overlap, but may take longer."""
        ask, replica = self.deployment, self.replica
        steps = ask.prompt_steps / replica.pools
        work = self.prefill_ms + steps * replica.experts_ms
        return max_(work, steps * replica.launch_ms, ask.handing_ms / replica.layout.tp)

    @property
    def unqueued_ms(self) -> Formula:
        ask = self.deployment
        return self.slowest_first_ms + ask.tuned[Tuning.handover_ms] + ask.handing_ms / self.replica.cache_shards

    @rule("First token if split, alone", u.MS)
    def handed_ms(self) -> Formula:
        """Reading the prompt and handing its cache over; very long if the layout cannot be used for that."""
        roomy = self.replica.reading_room_gib >= HELD_PROMPTS * self.deployment.request_gib
        return if_(self.fits & self.deployment.can_split & roomy, self.unqueued_ms, NEVER_MS)

    @property
    def half_load_wait_ms(self) -> Formula:
        """With experts spread, each GPU has a queue of its own, and all move at the pace of a full step."""
        ask = self.deployment
        return self.prompt_ms * self.replica.pools * ask.queued + ask.delay_ms

    def most_busy(self, slowness: Term, half_load_wait_ms: Formula) -> Formula:
        """The inverse of `queueing` gives the share of the time that it may be at work."""
        spare_ms = max_(self.deployment.ttft_limit_ms / slowness - self.handed_ms, 0)
        return min_(1 - 1 / (1 + spare_ms / half_load_wait_ms), MOST_BUSY)

    def prompts_per_s(self, busy: Formula) -> Formula:
        return busy * u.MS_PER_SECOND / self.prompt_ms

    @rule("Cost of a prompt", u.FINE_AMOUNT)
    def prompt_cost(self) -> Formula:
        """In GPU-seconds. Larger replicas count a little dearer, as do those with too little room for prefixes."""
        ask, replica = self.deployment, self.replica
        lost_share = max_(1 - replica.reading_room_gib * self.prompt_ms * ask.request.turnover, 0)
        gpus = replica.layout.gpus**LARGER_REPLICA_POWER * (1 + ask.request.colder * lost_share)
        prompts_per_s = self.prompts_per_s(self.most_busy(1, self.half_load_wait_ms))
        return min_(gpus / (prompts_per_s + NEXT_TO_NOTHING), NEVER_GPU_SECONDS)
