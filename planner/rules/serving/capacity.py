"""The load that one replica can carry within the speed targets, if it both reads prompts and writes answers."""

from planner.formula import Cell, Formula, Term, if_, max_, min_, round_down, rule
from planner.rules import units as u
from planner.rules.inputs.assumptions import CAUTIOUS, Assumptions
from planner.rules.serving.pace import Pace
from planner.rules.serving.speed import CandidateSpeed

NEVER_MS = 1e12
NEXT_TO_NOTHING = 1e-90  # added to a capacity, so that dividing by one of 0 gives a result past any real one
CAUTION = Assumptions.estimate == CAUTIOUS


def slowness_at(slow: Formula, cautious: Formula) -> Formula:
    """What times are multiplied by: 1, unless the cautious estimate applies."""
    return if_(cautious, slow, 1)


class CandidateTogether(CandidateSpeed):
    @property
    def slowness(self) -> Formula:
        return slowness_at(self.replica.slow, self.deployment.request.cautious)

    def spare_at(self, slowness: Formula) -> Formula:
        return self.deployment.tpot_limit_ms / slowness - self.base_ms

    def within(self, pace: Pace, spare_ms: Cell) -> Formula:
        """The most requests at once that fit in memory and meet the speed target."""
        return max_(min_(self.room, round_down(1 + pace.others_within(spare_ms))), 0)

    @rule("Time to spare", u.MS)
    def spare_ms(self) -> Formula:
        """The time allowed for a token, less the part that no load changes."""
        return self.spare_at(self.slowness)

    @rule("Time to spare, at slow speed", u.MS)
    def slow_spare_ms(self) -> Formula:
        """The same, if the replica runs at the slow end of the range."""
        return self.spare_at(self.replica.slow)

    def _batch(self, spare_ms: Cell, in_time: Cell) -> Formula:
        return min_(self.within(self.together, spare_ms), in_time)

    def _in_time(self, slowness: Formula) -> Formula:
        ask = self.deployment
        most = 1 + round_down(min_(self.others_within(ask.crowded_limit_ms / slowness), self.room))
        return if_(self.slowest_first_ms <= ask.ttft_limit_ms / slowness, most, 0)

    @rule("Requests that start in time", u.REQUESTS)
    def in_time(self) -> Formula:
        """The most at once whose mean wait is within the limit, up to one more than fit in memory.

        0 if the slowest prompt would miss the limit even alone.
        """
        return self._in_time(self.slowness)

    @rule("Requests that start in time, at slow speed", u.REQUESTS)
    def slow_in_time(self) -> Formula:
        """The same, at the slow end of the range."""
        return self._in_time(self.replica.slow)

    @rule("Requests at once", u.REQUESTS)
    def batch(self) -> Formula:
        """The most that fit in memory and meet both speed targets."""
        return self._batch(self.spare_ms, self.in_time)

    @rule("Requests at once, at slow speed", u.REQUESTS)
    def slow_batch(self) -> Formula:
        """The same, at the slow end of the range."""
        return self._batch(self.slow_spare_ms, self.slow_in_time)

    def carried(self, batch: Cell, request_ms: Formula, slowness: Term) -> Formula:
        """Users at once or, by Little's law, requests a second."""
        by_rate = self.deployment.request.by_rate & (batch > 0)
        return if_(by_rate, batch * u.MS_PER_SECOND / (request_ms * slowness), batch)

    def _capacity(self, batch: Cell, slowness: Term) -> Formula:
        answer_ms = self.together.tpot_ms(batch - 1) * self.deployment.output_tokens
        return self.carried(batch, self.ttft_ms(batch - 1) + answer_ms, slowness)

    @rule("Load that a replica carries", u.LOAD)
    def capacity(self) -> Formula:
        """Users at once or, by Little's law, requests a second. 0 if the layout cannot serve at all."""
        return self._capacity(self.batch, self.slowness)

    @rule("Load that a replica carries, at slow speed", u.LOAD)
    def slow_capacity(self) -> Formula:
        """The same, at the slow end of the range."""
        return self._capacity(self.slow_batch, self.replica.slow)

    @rule("Time for a token, alone", u.MS)
    def lone_ms(self) -> Formula:
        """With a single user; very long if the layout cannot be used."""
        return if_(self.room > 0, self.together.lone_ms * self.slowness, NEVER_MS)
