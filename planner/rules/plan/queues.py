"""What a replica carries of a service's real traffic, whose requests come at random and so must queue."""

from planner.formula import Formula, exp, greatest, if_, max_, min_, round_down, rule, sqrt
from planner.rules import units as u
from planner.rules.plan.prefixes import CandidatePrefixes
from planner.rules.serving.capacity import CAUTION, NEXT_TO_NOTHING
from planner.rules.serving.prefill import LEAST_BUSY

NEVER_FULL = 1e30  # requests a second, where no queue limits them


def pooling(load: Formula, saturation: Formula) -> Formula:
    """A queue in front of N replicas is shorter by the root of N. They are about one more than the load would fill."""
    return sqrt(load / saturation + 1)


class PhaseCandidate(CandidatePrefixes, title="Candidates of each phase", prefix="phase_candidate"):
    """One row for each service phase and parallel layout."""

    @rule("Requests come at random", u.FLAG)
    def random(self) -> Formula:
        """Whether the load is a rate, on a layout that can serve."""
        return self.deployment.request.by_rate & (self.candidate.batch > 0)

    @rule("Other requests, when full", u.REQUESTS)
    def most_others(self) -> Formula:
        """All that fit, less one."""
        return max_(self.candidate.room - 1, 0)

    @rule("Time for a token, when full", u.MS)
    def full_tpot_ms(self) -> Formula:
        """Whatever the speed target."""
        return self.candidate.together.tpot_ms(self.most_others)

    @rule("Time between requests, when full", u.FINE_MS)
    def full_ms(self) -> Formula:
        """By Little's law, and no less than it takes to read a prompt."""
        candidate = self.candidate
        request_ms = candidate.first_ms + self.full_tpot_ms * self.deployment.output_tokens
        with_hits_ms = max_(request_ms / (self.most_others + 1), candidate.prefill_ms / self.layout.pp)
        return with_hits_ms + self.missed_ms * self.lost_share

    def _saturation(self, slowness: Formula) -> Formula:
        return if_(self.random, u.MS_PER_SECOND / (self.full_ms * slowness) / self.phase.burst, NEVER_FULL)

    @rule("Rate at which it saturates", u.REQUESTS_PER_S)
    def saturation(self) -> Formula:
        """Past this in the busiest minute, the queue grows in every burst. Huge unless requests come at random."""
        return self._saturation(self.candidate.slowness)

    @rule("Rate at which it saturates, at slow speed", u.REQUESTS_PER_S)
    def slow_saturation(self) -> Formula:
        """The same, at the slow end of the range."""
        return self._saturation(self.replica.slow)

    @rule("First token of the slowest prompt, alone", u.MS)
    def alone_ms(self) -> Formula:
        """With no queue. Where hits are lost, a percentile meets a miss however few they would otherwise be."""
        ask = self.deployment
        meets_a_miss = (self.lost_share > 0) & (self.phase.tail > 0)
        return self.candidate.first_ms_with(max_(ask.request.longer, if_(meets_a_miss, ask.request.colder, 0)))

    @rule("Pool's number", u.INDEX)
    def pool(self) -> Formula:
        """Its service's; below 0 if there is none."""
        return self.phase.owner.pool

    @rule("Wait at half load, behind its own prompts", u.MS)
    def own_wait_ms(self) -> Formula:
        """At the percentile, on a single replica."""
        return self.candidate.prefill_ms * self.deployment.request.uneven_prompts

    @rule("Wait at half load", u.MS)
    def half_load_wait_ms(self) -> Formula:
        """In a pool, the longest of any of its services, since short prompts wait behind long ones."""
        alike = (PhaseCandidate.pool == self.pool), (PhaseCandidate.layout.position == self.layout.position)
        return if_(self.pool > 0, greatest(PhaseCandidate.own_wait_ms, *alike), self.own_wait_ms)

    def _slack_ms(self, slowness: Formula) -> Formula:
        return max_(self.deployment.ttft_limit_ms / slowness - self.alone_ms, NEXT_TO_NOTHING)

    @rule("Time left for queueing", u.MS)
    def slack_ms(self) -> Formula:
        """The limit on the first word, less what the slowest prompt takes alone."""
        return self._slack_ms(self.candidate.slowness)

    @rule("Time left for queueing, at slow speed", u.MS)
    def slow_slack_ms(self) -> Formula:
        """The same, at the slow end of the range."""
        return self._slack_ms(self.replica.slow)

    def _margin(self, slack_ms: Formula) -> Formula:
        return min_(self.half_load_wait_ms / slack_ms, max_(exp(self.phase.tail), 1 / LEAST_BUSY) - 1)

    @rule("Margin for the queue", u.FACTOR)
    def margin(self) -> Formula:
        """A single replica's idle time over its busy time. If it is busy one time in twenty, p95 meets no queue."""
        return self._margin(self.slack_ms)

    @rule("Margin for the queue, at slow speed", u.FACTOR)
    def slow_margin(self) -> Formula:
        """The same, at the slow end of the range."""
        return self._margin(self.slow_slack_ms)

    def _steady(self, capacity: Formula, slack_ms: Formula) -> Formula:
        users = 1 + round_down(min_(self.candidate.others_in(slack_ms), self.others))
        return min_(capacity * self.left_share, if_(self.deployment.request.by_rate, NEVER_FULL, users))

    @rule("Steady load that a replica carries", u.LOAD)
    def steady(self) -> Formula:
        """If requests came evenly. Users at once must leave the slowest prompt time for the wait behind the others."""
        return self._steady(self.candidate.capacity, self.slack_ms)

    @rule("Steady load that a replica carries, at slow speed", u.LOAD)
    def slow_steady(self) -> Formula:
        """The same, at the slow end of the range."""
        return self._steady(self.candidate.slow_capacity, self.slow_slack_ms)

    def carries(self, load: Formula) -> Formula:
        """What each replica takes, in a fleet for this load."""
        return min_(self.steady, self.saturation / (1 + self.margin / pooling(load, self.saturation)))

    def slow_carries(self, load: Formula) -> Formula:
        saturation = self.slow_saturation
        return min_(self.slow_steady, saturation / (1 + self.slow_margin / pooling(load, saturation)))

    @rule("Requests on a region at the start", u.REQUESTS_PER_S)
    def first_load(self) -> Formula:
        """The service's, with headroom."""
        return self.phase.owner.first_requests_per_s

    @rule("Load that a replica carries", u.LOAD)
    def capacity(self) -> Formula:
        """By the estimate, in a fleet for that load; 0 if the layout cannot serve, or serving is split."""
        load = self.first_load
        return if_(self.deployment.must_split, 0, if_(CAUTION, self.slow_carries(load), self.carries(load)))

    @rule("Load that a GPU carries, if split", u.LOAD)
    def split_capacity(self) -> Formula:
        """Over both pools; 0 if the layout cannot serve."""
        candidate, prefill = self.candidate, self.candidate.prefill
        gpus_per_load = self.gpus / candidate.load + prefill.gpus * prefill.per_load
        return if_((candidate.answers > 0) & (self.layout.pp == 1), 1 / gpus_per_load, 0)

    @rule("Load that a GPU carries", u.LOAD)
    def gpu_capacity(self) -> Formula:
        """By the estimate. For a test's conditions, that is always at expected speed."""
        return if_(self.deployment.must_split, self.split_capacity, self.carries(self.first_load) / self.gpus)
