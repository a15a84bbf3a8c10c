"""From a load to a number of GPUs: the same rules for grid rows, the calculator and services."""

from planner.formula import Formula, if_, link, max_, min_, rule, when
from planner.formula.table import LARGEST_INPUT
from planner.rules import units as u
from planner.rules.inputs.hardware import LAYOUTS, SPLIT, TOGETHER, Layout
from planner.rules.serving.candidates import Candidate
from planner.rules.serving.capacity import CAUTION, slowness_at
from planner.rules.serving.modes import Served
from planner.rules.serving.searches import NEVER_GPUS, SLOW_SEARCHES, Searched, declare_search, gpus_found, place_found
from planner.rules.serving.verdicts import Verdict

LIMITS = ("memory", "engine limit", "speed target", "first word")
MEMORY, ENGINE_LIMIT, SPEED_TARGET, FIRST_WORD = range(1, len(LIMITS) + 1)


class Sized(Searched, Served):
    @property
    def verdict(self) -> Verdict:
        return self.deployment.beside(Verdict)

    @rule("Is split", u.FLAG)
    def splits(self) -> Formula:
        """Whether that is asked for, or is allowed and saves a fifth of the GPUs."""
        return self.prefers_split(gpus_found(self.as_split), gpus_found(self.as_together))

    @property
    def _found(self) -> Formula:
        return if_(self.splits, self.as_split, self.as_together)

    @rule("Can be served", u.FLAG)
    def feasible(self) -> Formula:
        """Whether some layout fits in memory and meets the speed targets."""
        return self._found < NEVER_GPUS

    @link(Candidate, "Candidate's row")
    def candidate(self) -> Formula:
        """This deployment's row for the layout with the fewest GPUs, and the smaller replica on a tie."""
        return self.before + if_(self.feasible, place_found(self._found), len(LAYOUTS))

    @rule("GPUs", u.GPUS)
    def fewest_gpus(self) -> Formula:
        """On the layouts that need fewest; empty if none can serve."""
        return when(self.feasible, self.decode_gpus + self.prefill_gpus)

    @rule("GPUs if served together", u.GPUS)
    def together_gpus(self) -> Formula:
        """With every replica both reading prompts and writing answers; empty if that cannot meet the targets."""
        return when(self.as_together < NEVER_GPUS, gpus_found(self.as_together))

    @rule("GPUs: high", u.GPUS)
    def slow_gpus(self) -> Formula:
        """At the slow end of the 80% range; empty if no layout would then meet the targets."""
        gpus = self.preferred_gpus(self.slow_as_split, self.slow_as_together)
        return when(self.feasible & (gpus < NEVER_GPUS), max_(gpus, self.fewest_gpus))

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

    @rule("GPUs for prompts only (prefill)", u.GPUS)
    def prefill_gpus(self) -> Formula:
        """Those that only read prompts; 0 unless serving is split."""
        gpus = self.fed_gpus_at(self.candidate.load, self.candidate.fed) + self.rate_gpus_at(self.prefill.per_load)
        return when(self.feasible, if_(self.splits, gpus, 0))

    @rule("GPUs for answers (decode)", u.GPUS)
    def decode_gpus(self) -> Formula:
        """Those that write answers: all of them, unless serving is split."""
        return when(self.feasible, self.gpus_at(self.replica_load, self.layout.gpus))

    def load_if_together(self) -> Formula:
        return self.candidate.capacity

    @property
    def replica_load(self) -> Formula:
        return if_(self.splits, self.candidate.load, self.load_if_together())

    @property
    def batch(self) -> Formula:
        return if_(self.splits, self.candidate.answers, self.candidate.batch)

    @property
    def slowness(self) -> Formula:
        return slowness_at(self.slow, CAUTION)

    @rule("What limits a replica", u.INDEX)
    def limit_number(self) -> Formula:
        """1: memory. 2: the engine's limit on requests. 3: the speed target. 4: the wait for the first word."""
        candidate = self.candidate
        full = if_(candidate.room == candidate.replica.most_requests, ENGINE_LIMIT, MEMORY)
        timed = if_(~self.splits & (candidate.batch == candidate.in_time), FIRST_WORD, SPEED_TARGET)
        return if_(self.batch == candidate.room, full, timed)

    @property
    def speed_up(self) -> Formula:
        """At the fast end of the range, against the speed that it is sized for."""
        return self.slowness / self.fast

    @rule("Prefill GPUs: low", u.GPUS)
    def fast_prefill_gpus(self) -> Formula:
        """At the fast end of the range. Users who are answered sooner also ask sooner, so they need no fewer."""
        by_rate = self.splits & self.deployment.request.by_rate
        return if_(by_rate, self.rate_gpus_at(self.prefill.per_load / self.speed_up), self.prefill_gpus)

    @rule("GPUs: low", u.GPUS)
    def fast_gpus(self) -> Formula:
        """At the fast end of the 80% range, on the same layout. More speed adds no memory."""
        most = if_(self.deployment.request.by_rate, LARGEST_INPUT, self.candidate.room)
        capacity = min_(self.replica_load * self.speed_up, most)
        return when(self.feasible, self.gpus_at(capacity, self.layout.gpus) + self.fast_prefill_gpus)


for _search in SLOW_SEARCHES:
    declare_search(Sized, _search)
