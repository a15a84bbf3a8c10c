"""The speed model's sizing of each service in each quarter."""

from functools import partial
from typing import TYPE_CHECKING

from planner.formula import Formula, Key, Rule, Term, choose, greatest, if_, known, link, max_, round_, rule, when
from planner.formula.values import NOISE_DIGITS
from planner.rules import units as u
from planner.rules.inputs.hardware import LAYOUTS
from planner.rules.plan.demand import Load
from planner.rules.plan.load_tests import LoadTest
from planner.rules.plan.pools import Share
from planner.rules.plan.prefixes import PhaseReader
from planner.rules.plan.queues import PhaseCandidate
from planner.rules.serving.deployments import Deployment
from planner.rules.serving.searches import SEARCHES, SLOW_SEARCHES, Search, Searched, declare_search
from planner.rules.serving.sizing import FIRST_WORD, LIMITS, Sized
from planner.rules.serving.verdicts import NO_PRICE

LEAST_LOAD = 1e-30  # needs no replica, but keeps a layout that cannot serve from being chosen
NEARLY_FULL = 0.9  # any queue keeps a replica a little short of full, which is still put down to its memory


class ServiceSearch(Searched):
    """A load on a service's deployment, which real traffic makes a replica carry less of."""

    if TYPE_CHECKING:  # declared by each table

        @property
        def load(self) -> Load: ...
        @property
        def group(self) -> Formula: ...

    @link(Deployment, "Deployment's row")
    def deployment(self) -> Formula:
        """The service's deployment in this quarter."""
        return self.load.phase.deployment_row

    @rule("Spare replicas", u.REPLICAS)
    def spare_replicas(self) -> Formula:
        """In each region."""
        return self.load.profile.spare_replicas

    @rule("Phases' candidates before its own", u.INDEX)
    def phase_before(self) -> Formula:
        """Where its phase's layouts start."""
        return (self.load.phase.position - 1) * len(LAYOUTS)

    def capacity_on(self, place: Term) -> Formula:
        return PhaseCandidate(self.phase_before + place).carries(self.sized_load)

    def slow_capacity_on(self, place: Term) -> Formula:
        return PhaseCandidate(self.phase_before + place).slow_carries(self.sized_load)

    @link(PhaseReader, "Phase's prefill pool")
    def reader(self) -> Formula:
        """Its row has the phase's number."""
        return self.load.phase.position

    def readers_for(self, replicas: Formula) -> Formula:
        return replicas * self.reader.scale


def _count(row: Searched, place: int, search: Search) -> Formula:
    return search.gpus_on(row, place)


def _tried(row: Searched, place: int, search: Search) -> Formula:
    """The services of a pool are all tried on the largest of their counts."""
    count, group = row.cell(f"{search.name}_on_{place}"), row.cell("group")
    return if_(group > 0, greatest(count, group == group), count)


def _declare(table: type[ServiceSearch], search: Search) -> None:
    """A service's count on a layout is too long to share a cell."""
    for place in search.places:
        label = f"{search.label}, on {LAYOUTS[place - 1][0]}"
        count = Rule(label, u.SEARCH, "GPUs; huge if it cannot serve.", partial(_count, place=place, search=search))
        table.declare(f"{search.name}_on_{place}", count)
    declare_search(table, search._replace(gpus_on=partial(_tried, search=search)))


for _search in SEARCHES:
    _declare(ServiceSearch, _search)


class Estimate(ServiceSearch, Sized, title="Estimates", prefix="estimate"):
    """The sizing of one region, for each service that names a model."""

    load = Key(Load, "Load's row")

    @property
    def share(self) -> Share:
        return self.load.beside(Share)

    @link(LoadTest, "Load test's row")
    def test(self) -> Formula:
        """The one for this quarter's phase."""
        return self.share.test.position

    @rule("Shared replicas' number", u.INDEX)
    def group(self) -> Formula:
        """Estimates with the same one must agree on a layout. Below 0 outside a pool, or with a load test."""
        return if_((self.share.group > 0) & ~known(self.test.capacity), self.share.group, 0 - self.number)

    @rule("Load on a region, with headroom", u.LOAD)
    def sized_load(self) -> Formula:
        """With the rest of any pool's work, and over a load test's correction to the estimate."""
        return max_(round_(self.load.sized_load / self.share.share / self.test.correction, NOISE_DIGITS), LEAST_LOAD)

    @link(PhaseCandidate, "Phase's candidate's row")
    def chosen(self) -> Formula:
        """Its phase on the chosen layout."""
        return self.phase_before + self.candidate.position - self.before

    @rule("Load that a replica carries, if together", u.LOAD)
    def together_load(self) -> Formula:
        """On that layout, in a fleet of this size."""
        return self.chosen.carries(self.sized_load)

    def load_if_together(self) -> Formula:
        return self.together_load

    @rule("Load that a replica carries", u.LOAD)
    def capacity(self) -> Formula:
        """On the chosen layout."""
        return when(self.feasible, self.replica_load * self.test.correction)

    @rule("Limited by", u.TEXT)
    def limit(self) -> Formula:
        """What stops a replica from taking more."""
        full = self.candidate.batch == self.candidate.room
        queues = self.together_load < self.candidate.capacity * if_(full, NEARLY_FULL, 1)
        return when(self.feasible, choose(if_(~self.splits & queues, FIRST_WORD, self.limit_number), *LIMITS))

    @rule("Why not", u.TEXT)
    def reason(self) -> Formula:
        """Why it cannot be served, with a hint."""
        too_much = "Its load is past any number of GPUs. Check its demand and growth."
        otherwise = if_(self.group > 0, "No one layout serves all of its pool. Move it to another pool.", too_much)
        return when(~self.feasible, if_(self.verdict.obstacle > NO_PRICE, self.verdict.reason, otherwise))


for _search in SLOW_SEARCHES:
    _declare(Estimate, _search)
