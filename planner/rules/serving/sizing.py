"""From a load to a number of GPUs: the same rules for grid rows, the calculator and services."""

from typing import TYPE_CHECKING

from planner.formula import Among, Cell, Formula, if_, link, max_, min_, place_of, round_up, rule, smallest, when
from planner.formula.table import LARGEST_INPUT
from planner.rules import units as u
from planner.rules.inputs.hardware import LAYOUTS, SPLIT, TOGETHER, Layout
from planner.rules.serving.candidates import LAYOUT_GPUS, NEXT_TO_NOTHING, Candidate, Prefill
from planner.rules.serving.capacity import slowness_at
from planner.rules.serving.modes import Served
from planner.rules.serving.speed import Deployment
from planner.rules.serving.verdicts import Verdict

LIMITS = ("memory", "engine limit", "speed target", "first word")
MEMORY, ENGINE_LIMIT, SPEED_TARGET, FIRST_WORD = range(1, len(LIMITS) + 1)
LEAST_LOAD = 1e-30  # in a search, so that even with no load a layout that cannot serve is not chosen
NEVER_GPUS = 1e50  # a search's result is past this if no layout can serve
SPLIT_SHARE = 0.8  # split serving is harder to run, so `auto` takes it only for this share of the GPUs, or less


def replicas_for(load: Formula, capacity: Formula) -> Formula:
    return round_up(load / capacity)


class Sized(Served):
    """A row that puts a load on a deployment."""

    if TYPE_CHECKING:  # declared by each table that is sized

        @property
        def deployment(self) -> Deployment: ...
        @property
        def sized_load(self) -> Formula: ...
        @property
        def spare_replicas(self) -> Formula: ...

    @property
    def verdict(self) -> Verdict:
        return self.deployment.beside(Verdict)

    @property
    def prefill(self) -> Prefill:
        return self.deployment.beside(Prefill)

    @rule("Candidates before its own", u.INDEX)
    def before(self) -> Formula:
        """Where its deployment's layouts start."""
        return self.prefill.before

    def replicas_at(self, capacity: Formula) -> Formula:
        return replicas_for(self.sized_load, capacity) + self.spare_replicas

    def prefill_replicas_at(self, feeding: Formula) -> Formula:
        return round_up(self.sized_load * feeding) + self.spare_replicas

    def _gpus_on_each(self, capacity: Cell) -> Formula:
        carried = Among(self.before, len(LAYOUTS))[capacity] + NEXT_TO_NOTHING
        return (replicas_for(self.sized_load + LEAST_LOAD, carried) + self.spare_replicas) * LAYOUT_GPUS

    def _split_gpus(self, capacity: Cell, feeding: Cell, prefill_gpus: Formula) -> Formula:
        prefill = self.prefill_replicas_at(Among(self.before, len(LAYOUTS))[feeding]) * prefill_gpus
        return smallest(self._gpus_on_each(capacity) + prefill)

    @rule("Fewest GPUs together", u.GPUS)
    def as_together(self) -> Formula:
        """Over all layouts; a huge number if none can serve."""
        return smallest(self._gpus_on_each(Candidate.capacity))

    @rule("Fewest GPUs together, if slow", u.GPUS)
    def slow_as_together(self) -> Formula:
        """The same, at the slow end of the range."""
        return smallest(self._gpus_on_each(Candidate.slow_capacity))

    @rule("Fewest GPUs split", u.GPUS)
    def as_split(self) -> Formula:
        """In both pools, each with its own spares, over all layouts for writing; a huge number if none can serve."""
        return self._split_gpus(Candidate.decoded, Candidate.feeding, self.prefill.gpus)

    @rule("Fewest GPUs split, if slow", u.GPUS)
    def slow_as_split(self) -> Formula:
        """The same, at the slow end of the range."""
        return self._split_gpus(Candidate.slow_decoded, Candidate.slow_feeding, self.prefill.slow_gpus)

    def _prefers_split(self, split: Formula, together: Formula) -> Formula:
        return self.deployment.must_split | ((split < NEVER_GPUS) & (split <= together * SPLIT_SHARE))

    @rule("Is split", u.FLAG)
    def splits(self) -> Formula:
        """Whether that is asked for, or is allowed and saves a fifth of the GPUs."""
        return self._prefers_split(self.as_split, self.as_together)

    @rule("Can be served", u.FLAG)
    def feasible(self) -> Formula:
        """Whether some layout fits in memory and meets the speed targets."""
        return if_(self.splits, self.as_split, self.as_together) < NEVER_GPUS

    @rule("GPUs", u.GPUS)
    def fewest_gpus(self) -> Formula:
        """On the layouts that need fewest; empty if none can serve."""
        return when(self.feasible, if_(self.splits, self.as_split, self.as_together))

    @rule("GPUs if served together", u.GPUS)
    def together_gpus(self) -> Formula:
        """With every replica both reading prompts and writing answers; empty if that cannot meet the targets."""
        return when(self.as_together < NEVER_GPUS, self.as_together)

    @rule("GPUs: high", u.GPUS)
    def slow_gpus(self) -> Formula:
        """At the slow end of the 80% range; empty if no layout would then meet the targets."""
        split, together = self.slow_as_split, self.slow_as_together
        gpus = if_(self._prefers_split(split, together), split, together)
        return when(self.feasible & (gpus < NEVER_GPUS), max_(gpus, self.fewest_gpus))

    @rule("Best layout if split", u.INDEX)
    def split_place(self) -> Formula:
        """For writing answers: its number among the layouts."""
        return place_of(self.as_split)

    @link(Candidate, "Candidate's row")
    def candidate(self) -> Formula:
        """This deployment's row for the layout with the fewest GPUs, and the smaller replica on a tie."""
        best = if_(self.splits, self.split_place, place_of(self.as_together))
        return self.before + if_(self.feasible, best, len(LAYOUTS))

    @link(Layout, "Chosen layout")
    def layout(self) -> Formula:
        """That layout, with expert parallelism added if it needs that."""
        return self.candidate.replica.served_as.position

    @rule("Layout", u.TEXT)
    def layout_name(self) -> Formula:
        """How a replica is spread over GPUs: TP splits each layer, PP makes stages, EP spreads experts."""
        return when(self.feasible, self.layout.name)

    @rule("Served", u.TEXT)
    def serving(self) -> Formula:
        """Together, or split: with GPUs that only read prompts (prefill), and others that only write (decode)."""
        return when(self.feasible, if_(self.splits, SPLIT, TOGETHER))

    @rule("Prefill layout", u.TEXT)
    def prefill_layout(self) -> Formula:
        """That of the replicas that only read prompts; empty unless serving is split."""
        return when(self.feasible & self.splits, self.prefill.candidate.replica.served_as.name)

    @rule("Prefill GPUs", u.GPUS)
    def prefill_gpus(self) -> Formula:
        """Those that only read prompts; 0 unless serving is split."""
        return when(
            self.feasible, if_(self.splits, self.prefill_replicas_at(self.candidate.feeding) * self.prefill.gpus, 0)
        )

    @rule("Decode GPUs", u.GPUS)
    def decode_gpus(self) -> Formula:
        """Those that write answers: all of them, unless serving is split."""
        return when(self.feasible, self.fewest_gpus - self.prefill_gpus)

    @property
    def replica_load(self) -> Formula:
        return if_(self.splits, self.candidate.decoded, self.candidate.capacity)

    @rule("Requests at once on a full replica", u.REQUESTS)
    def batch(self) -> Formula:
        """The most that fit in memory and meet the speed targets."""
        return if_(self.splits, self.candidate.answers, self.candidate.batch)

    @property
    def slowness(self) -> Formula:
        return slowness_at(self.slow)

    @rule("What limits a replica", u.INDEX)
    def limit_number(self) -> Formula:
        """1: memory. 2: the engine's limit on requests. 3: the speed target. 4: the wait for the first word."""
        candidate = self.candidate
        full = if_(self.batch == candidate.replica.most_requests, ENGINE_LIMIT, MEMORY)
        timed = if_(~self.splits & (self.batch == candidate.in_time), FIRST_WORD, SPEED_TARGET)
        return if_(self.batch == candidate.room, full, timed)

    @rule("Speed-up at the fast end", u.RATIO)
    def speed_up(self) -> Formula:
        """Against the speed that it is sized for."""
        return self.slowness / self.fast

    @rule("Prefill GPUs: low", u.GPUS)
    def fast_prefill_gpus(self) -> Formula:
        """At the fast end of the range. Users who are answered sooner also ask sooner, so they need no fewer."""
        feeding = self.candidate.feeding / if_(self.deployment.request.by_rate, self.speed_up, 1)
        return if_(self.splits, self.prefill_replicas_at(feeding) * self.prefill.gpus, 0)

    @rule("GPUs: low", u.GPUS)
    def fast_gpus(self) -> Formula:
        """At the fast end of the 80% range, on the same layout. More speed adds no memory."""
        most = if_(self.deployment.request.by_rate, LARGEST_INPUT, self.candidate.room)
        capacity = min_(self.replica_load * self.speed_up, most)
        return when(self.feasible, self.replicas_at(capacity) * self.layout.gpus + self.fast_prefill_gpus)
