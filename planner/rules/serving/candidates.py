"""Each request on each layout, and the two pools of split serving: one reads prompts, and one writes answers."""

from planner.formula import Among, Cell, Formula, Table, if_, link, place_of, rule, smallest
from planner.rules import units as u
from planner.rules.inputs.hardware import LAYOUTS, Layout
from planner.rules.serving.capacity import NEVER_MS, slowness_at
from planner.rules.serving.prefill import CandidatePrefill
from planner.rules.serving.speed import Deployment

LAYOUT_GPUS = Among(0, len(LAYOUTS))[Layout.gpus]
# A search divides by capacities, and can hold no test. With this added, one of 0 gives a result past any real one.
NEXT_TO_NOTHING = 1e-90
LARGER_REPLICA_POWER = 1.14  # assumed: a prefill replica of twice the size must read a tenth more on each GPU


class Candidate(CandidatePrefill, title="Candidates", prefix="candidate"):
    """A request on one layout. What follows is for a replica that only writes answers."""

    @property
    def prefill(self) -> "Prefill":
        return self.deployment.beside(Prefill)

    @property
    def split_slowness(self) -> Formula:
        return slowness_at(self.deployment.split_slow)

    @rule("Time for a token if split, alone", u.MS)
    def split_lone_ms(self) -> Formula:
        """With a single user; very long if the layout cannot be used. No run splits a pipeline."""
        usable = (self.room > 0) & (self.replica.layout.pp == 1)
        return if_(usable, self.apart.lone_ms * self.split_slowness, NEVER_MS)

    @rule("Time to spare if split", u.MS)
    def split_spare_ms(self) -> Formula:
        """The time allowed for a token, less the part that no load changes."""
        return self.spare_at(self.split_slowness)

    @rule("Time to spare if split, at slow speed", u.MS)
    def slow_split_spare_ms(self) -> Formula:
        """The same, at the slow end of the range."""
        return self.spare_at(self.deployment.split_slow)

    def _answers(self, spare_ms: Cell, prompts_per_s: Formula) -> Formula:
        return if_((self.split_lone_ms < NEVER_MS) & (prompts_per_s > 0), self.within(self.apart, spare_ms), 0)

    @rule("Answers at once if split", u.REQUESTS)
    def answers(self) -> Formula:
        """The most that fit in memory and meet the speed target; 0 if no layout can read their prompts in time."""
        return self._answers(self.split_spare_ms, self.prefill.prompts_per_s)

    @rule("Answers at once if split, at slow speed", u.REQUESTS)
    def slow_answers(self) -> Formula:
        """The same, at the slow end of the range."""
        return self._answers(self.slow_split_spare_ms, self.prefill.slow_prompts_per_s)

    def _answer_ms(self, answers: Cell) -> Formula:
        return self.apart.tpot_ms(answers - 1) * self.deployment.output_tokens

    @rule("Load that a decode replica carries", u.LOAD)
    def decoded(self) -> Formula:
        """Users at once or, by Little's law, requests a second. 0 if the layout cannot serve."""
        return self.carried(self.answers, self._answer_ms(self.answers), self.split_slowness)

    @rule("Load that a decode replica carries, at slow speed", u.LOAD)
    def slow_decoded(self) -> Formula:
        """The same, at the slow end of the range."""
        return self.carried(self.slow_answers, self._answer_ms(self.slow_answers), self.deployment.split_slow)

    def _feeding(self, answers: Cell, reader: "Candidate", prompts_per_s: Formula, slowness: Formula) -> Formula:
        each_user = u.MS_PER_SECOND / ((reader.handed_ms + self._answer_ms(answers)) * slowness)
        return if_(answers > 0, if_(self.deployment.request.by_rate, 1, each_user) / prompts_per_s, 0)

    @rule("Prefill replicas for a unit of load", u.FINE_AMOUNT)
    def feeding(self) -> Formula:
        """A user sends a new prompt as soon as a full decode replica has answered the last."""
        return self._feeding(self.answers, self.prefill.candidate, self.prefill.prompts_per_s, self.split_slowness)

    @rule("Prefill replicas for a unit of load, at slow speed", u.FINE_AMOUNT)
    def slow_feeding(self) -> Formula:
        """The same, at the slow end of the range."""
        prefill = self.prefill
        return self._feeding(
            self.slow_answers, prefill.slow_candidate, prefill.slow_prompts_per_s, self.deployment.split_slow
        )


class Prefill(Table, title="Prefill pools", prefix="prefill"):
    """For each deployment, the layout on which prompts are read if it is split. It is the same at any load."""

    @property
    def deployment(self) -> Deployment:
        return self.beside(Deployment)

    @rule("Candidates before its own", u.INDEX)
    def before(self) -> Formula:
        """Each deployment has one row for each parallel layout."""
        return (self.number - 1) * len(LAYOUTS)

    def _cost(self, prompts_per_s: Cell) -> Formula:
        read = Among(self.before, len(LAYOUTS))[prompts_per_s]
        return smallest(LAYOUT_GPUS**LARGER_REPLICA_POWER / (read + NEXT_TO_NOTHING))

    @rule("Least cost of a prompt", u.FINE_AMOUNT)
    def cost(self) -> Formula:
        """In GPU-seconds, with larger replicas counted a little dearer, since they waste more at the margin."""
        return self._cost(Candidate.prompts_per_s)

    @rule("Least cost of a prompt, at slow speed", u.FINE_AMOUNT)
    def slow_cost(self) -> Formula:
        """The same, at the slow end of the range."""
        return self._cost(Candidate.slow_prompts_per_s)

    @link(Candidate, "Prefill candidate's row")
    def candidate(self) -> Formula:
        """The layout with that cost."""
        return self.before + place_of(self.cost)

    @link(Candidate, "Prefill candidate's row, at slow speed")
    def slow_candidate(self) -> Formula:
        """The same, at the slow end of the range."""
        return self.before + place_of(self.slow_cost)

    @rule("Prompts that a prefill replica reads", u.REQUESTS_PER_S)
    def prompts_per_s(self) -> Formula:
        """On that layout; 0 if the deployment cannot be split."""
        return self.candidate.prompts_per_s

    @rule("Prompts that a prefill replica reads, at slow speed", u.REQUESTS_PER_S)
    def slow_prompts_per_s(self) -> Formula:
        """The same, at the slow end of the range."""
        return self.slow_candidate.slow_prompts_per_s

    @rule("GPUs in a prefill replica", u.GPUS)
    def gpus(self) -> Formula:
        """On that layout."""
        return self.candidate.replica.layout.gpus

    @rule("GPUs in a prefill replica, at slow speed", u.GPUS)
    def slow_gpus(self) -> Formula:
        """The same, at the slow end of the range."""
        return self.slow_candidate.replica.layout.gpus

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
        return self.prompts_per_s * self.candidate.prompt_ms * self.candidate.split_slowness / u.MS_PER_SECOND
