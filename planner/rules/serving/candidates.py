"""Each request on each layout, and the two pools of split serving: one reads prompts, and one writes answers."""

from planner.formula import Cell, Formula, Span, Table, if_, link, place_of_smallest, rule
from planner.rules import units as u
from planner.rules.inputs.hardware import LAYOUTS
from planner.rules.serving.capacity import CAUTION, slowness_at
from planner.rules.serving.deployments import Deployment
from planner.rules.serving.prefill import CandidatePrefill

# The layouts, counting from 1, that may write answers in split serving. Engines do not pipeline that side.
WITHOUT_PIPELINES = [place for place, (_, _, pp, _) in enumerate(LAYOUTS, start=1) if pp == 1]


class Candidate(CandidatePrefill, title="Candidates", prefix="candidate"):
    """A request on one layout. What follows is for a replica that only writes answers."""

    @property
    def prefill(self) -> "Prefill":
        return self.deployment.beside(Prefill)

    @rule("Time to spare if split, at slow speed", u.MS)
    def slow_split_spare_ms(self) -> Formula:
        """The time allowed for a token at the slow end of the range, less the part that no load changes."""
        return self.spare_at(self.deployment.split_slow)

    def _answers(self, spare_ms: Cell, prompts_per_s: Formula) -> Formula:
        return if_(prompts_per_s > 0, self.within(self.apart, spare_ms), 0)

    @rule("Answers at once if split", u.REQUESTS)
    def answers(self) -> Formula:
        """The most that fit and meet the speed target. 0 if no layout reads prompts in time."""
        return if_(CAUTION, self.slow_answers, self._answers(self.spare_ms, self.prefill.prompts_per_s))

    @rule("Answers at once if split, at slow speed", u.REQUESTS)
    def slow_answers(self) -> Formula:
        """The same, at the slow end of the range."""
        return self._answers(self.slow_split_spare_ms, self.prefill.slow_prompts_per_s)

    def _answer_ms(self, answers: Cell) -> Formula:
        return self.apart.tpot_ms(answers - 1) * self.deployment.output_tokens

    @rule("Load that a decode replica carries", u.LOAD)
    def decoded(self) -> Formula:
        """Users at once or, by Little's law, requests a second. 0 if the layout cannot serve."""
        return self.carried(self.answers, self._answer_ms(self.answers), self.prefill.slowness)

    @rule("Load that a decode replica carries, at slow speed", u.LOAD)
    def slow_decoded(self) -> Formula:
        """The same, at the slow end of the range."""
        return self.carried(self.slow_answers, self._answer_ms(self.slow_answers), self.deployment.split_slow)

    def _feeding(self, answers: Cell, prompts_per_s: Formula, slowness: Formula) -> Formula:
        request_ms = (self.prefill.handed_ms + self._answer_ms(answers)) * slowness
        return if_(
            answers > 0, if_(self.deployment.request.by_rate, 1, u.MS_PER_SECOND / request_ms) / prompts_per_s, 0
        )

    @rule("Prefill replicas for a unit of load", u.FINE_AMOUNT)
    def feeding(self) -> Formula:
        """A user sends a new prompt as soon as a full decode replica has answered the last."""
        return self._feeding(self.answers, self.prefill.prompts_per_s, self.prefill.slowness)

    @rule("Prefill replicas for a unit of load, at slow speed", u.FINE_AMOUNT)
    def slow_feeding(self) -> Formula:
        """The same, at the slow end of the range."""
        return self._feeding(self.slow_answers, self.prefill.slow_prompts_per_s, self.deployment.split_slow)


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
        return slowness_at(self.deployment.split_slow)

    @rule("Prompts that a prefill replica reads", u.REQUESTS_PER_S)
    def prompts_per_s(self) -> Formula:
        """Within the limit on the wait for the first word; 0 if it cannot meet that."""
        return self.candidate.prompts_per_s(self.slowness, self.half_load_wait_ms)

    @rule("Prompts that a prefill replica reads, at slow speed", u.REQUESTS_PER_S)
    def slow_prompts_per_s(self) -> Formula:
        """The same, at the slow end of the range."""
        return self.candidate.prompts_per_s(self.deployment.split_slow, self.half_load_wait_ms)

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

    @rule("Time that a prefill replica may be at work", u.SHARE)
    def most_busy(self) -> Formula:
        """Any more, and the wait for the first word would be too long."""
        return self.prompts_per_s * self.candidate.prompt_ms * self.slowness / u.MS_PER_SECOND
