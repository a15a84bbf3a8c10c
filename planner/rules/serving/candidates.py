"""Each request on each layout, and the two pools of split serving: one reads prompts, and one writes answers."""

from planner.formula import Cell, Formula, Span, Table, Term, if_, link, max_, place_of_smallest, rule
from planner.rules import units as u
from planner.rules.inputs.hardware import LAYOUTS
from planner.rules.serving.capacity import NEXT_TO_NOTHING, slowness_at
from planner.rules.serving.deployments import Deployment
from planner.rules.serving.prefill import LEAST_BUSY, CandidatePrefill

# The layouts, counting from 1, that may write answers in split serving. Engines do not pipeline that side.
WITHOUT_PIPELINES = [place for place, (_, _, pp, _) in enumerate(LAYOUTS, start=1) if pp == 1]


class Candidate(CandidatePrefill, title="Candidates", prefix="candidate"):
    """A request on one layout. What follows is for a replica that only writes answers."""

    @property
    def prefill(self) -> "Prefill":
        return self.deployment.beside(Prefill)

    @property
    def decode_slow(self) -> Formula:
        return self.replica.split_confidence.split_slow

    def _unless_cautious(self, expected: Formula, slow: Cell) -> Formula:
        return if_(self.deployment.request.cautious, slow, expected)

    @rule("Time to spare if split, at slow speed", u.MS)
    def slow_split_spare_ms(self) -> Formula:
        """The time allowed for a token at the slow end of the range, less the part that no load changes."""
        return self.spare_at(self.decode_slow)

    def _answers(self, spare_ms: Cell, prompts_per_s: Formula) -> Formula:
        return if_(prompts_per_s > 0, self.within(self.apart, spare_ms), 0)

    @rule("Answers at once if split", u.REQUESTS)
    def answers(self) -> Formula:
        """The most that fit and meet the speed target. 0 if no layout reads prompts in time."""
        return self._unless_cautious(self._answers(self.spare_ms, self.prefill.prompts_per_s), self.slow_answers)

    @rule("Answers at once if split, at slow speed", u.REQUESTS)
    def slow_answers(self) -> Formula:
        """The same, at the slow end of the range."""
        return self._answers(self.slow_split_spare_ms, self.prefill.slow_prompts_per_s)

    def _answer_ms(self, answers: Cell) -> Formula:
        return self.apart.tpot_ms(answers - 1) * self.deployment.output_tokens

    def _load(self, answers: Cell, slowness: Term) -> Formula:
        return max_(self.carried(answers, self._answer_ms(answers), slowness), NEXT_TO_NOTHING)

    @rule("Load that a decode replica carries", u.LOAD)
    def load(self) -> Formula:
        """Users at once or, by Little's law, requests a second. Next to nothing if the layout cannot serve."""
        return self._unless_cautious(self._load(self.answers, 1), self.slow_load)

    @rule("Load that a decode replica carries, at slow speed", u.LOAD)
    def slow_load(self) -> Formula:
        """The same, at the slow end of the range."""
        return self._load(self.slow_answers, self.decode_slow)

    def _fed(self, answers: Cell, prompts_per_s: Formula, slowness: Formula) -> Formula:
        request_ms = (self.prefill.handed_ms + self._answer_ms(answers)) * slowness
        by_users = (answers > 0) & ~self.deployment.request.by_rate
        return if_(by_users, answers * u.MS_PER_SECOND / request_ms / prompts_per_s, 0)

    @rule("Prefill replicas for each decode replica", u.FINE_AMOUNT)
    def fed(self) -> Formula:
        """Enough to keep it full, since users who are answered sooner ask again sooner. 0 if the load is a rate."""
        return self._fed(self.answers, self.prefill.prompts_per_s, self.prefill.slowness)

    @rule("Prefill replicas for each decode replica, at slow speed", u.FINE_AMOUNT)
    def slow_fed(self) -> Formula:
        """The same, at the slow end of the range."""
        return self._fed(self.slow_answers, self.prefill.slow_prompts_per_s, self.deployment.split_slow)


class Prefill(Table, title="Prefill pools", prefix="prefill"):
    """For each deployment, the layout on which prompts are read if it is split. It is the same at any load."""

    @property
    def deployment(self) -> Deployment:
        return self.beside(Deployment)

    @rule("Candidates before its own", u.INDEX)
    def before(self) -> Formula:
        """Each deployment has one row for each parallel layout."""
        return (self.number - 1) * len(LAYOUTS)

    def on_each_layout(self, column: Cell) -> Span:
        return Span(column, self.before, len(LAYOUTS))

    @link(Candidate, "Prefill candidate's row")
    def candidate(self) -> Formula:
        """The layout on which a prompt costs least, at expected speed."""
        return self.before + place_of_smallest(self.on_each_layout(Candidate.prompt_cost))

    @rule("Slowness if split", u.RATIO)
    def slowness(self) -> Formula:
        """1, unless the cautious estimate is chosen."""
        return slowness_at(self.deployment.split_slow, self.deployment.request.cautious)

    @rule("Time that a prefill replica may be at work", u.SHARE)
    def most_busy(self) -> Formula:
        """Any more, and the wait for the first word would be too long."""
        return self.candidate.most_busy(self.slowness, self.half_load_wait_ms)

    @rule("Time that a prefill replica may be at work, at slow speed", u.SHARE)
    def slow_most_busy(self) -> Formula:
        """The same, at the slow end of the range."""
        return self.candidate.most_busy(self.deployment.split_slow, self.half_load_wait_ms)

    def _prompts_per_s(self, busy: Cell, slowness: Formula) -> Formula:
        return if_(busy < LEAST_BUSY, 0, self.candidate.prompts_per_s(busy) / slowness)

    @rule("Prompts that a prefill replica reads", u.REQUESTS_PER_S)
    def prompts_per_s(self) -> Formula:
        """Within the limit on the wait for the first word; 0 if only a replica that is nearly always idle meets it."""
        return self._prompts_per_s(self.most_busy, self.slowness)

    @rule("Prompts that a prefill replica reads, at slow speed", u.REQUESTS_PER_S)
    def slow_prompts_per_s(self) -> Formula:
        """The same, at the slow end of the range."""
        return self._prompts_per_s(self.slow_most_busy, self.deployment.split_slow)

    def _per_load(self, prompts_per_s: Cell) -> Formula:
        return if_(self.deployment.request.by_rate & (prompts_per_s > 0), 1 / prompts_per_s, 0)

    @rule("Prefill replicas for a request a second", u.FINE_AMOUNT)
    def per_load(self) -> Formula:
        """0 if the load is in users at once."""
        return self._per_load(self.prompts_per_s)

    @rule("Prefill replicas for a request a second, at slow speed", u.FINE_AMOUNT)
    def slow_per_load(self) -> Formula:
        """The same, at the slow end of the range."""
        return self._per_load(self.slow_prompts_per_s)

    @rule("GPUs in a prefill replica", u.GPUS)
    def gpus(self) -> Formula:
        """On that layout."""
        return self.candidate.replica.layout.gpus

    @rule("First token if split, alone", u.MS)
    def handed_ms(self) -> Formula:
        """Reading the prompt on that layout, and handing its cache over."""
        return self.candidate.handed_ms

    @rule("Wait for prefill at half load", u.MS)
    def half_load_wait_ms(self) -> Formula:
        """Behind other prompts."""
        return self.candidate.half_load_wait_ms

    @link(Candidate, "Quickest prefill candidate's row")
    def quickest(self) -> Formula:
        """The layout that hands a lone prompt over soonest."""
        return self.before + place_of_smallest(self.on_each_layout(Candidate.handed_ms))

    @rule("Best wait for the first token if split", u.MS)
    def best_first_ms(self) -> Formula:
        """On that layout, at the least load that is worth a replica."""
        quickest = self.quickest
        return (quickest.handed_ms + quickest.half_load_wait_ms * LEAST_BUSY / (1 - LEAST_BUSY)) * self.slowness
