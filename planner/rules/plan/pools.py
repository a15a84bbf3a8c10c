"""Services of one pool share replicas, and each has a share of them by its load.

Each is sized as if all the pool's work were requests like its own, on a layout that suits them all. The pool takes the
largest of those counts. That is exact for like services, and never too few for unlike ones.
"""

from planner.formula import Formula, Given, Table, find, greatest, if_, join, known, least, link, rule, total, when
from planner.rules import units as u
from planner.rules.inputs.timeline import Horizon
from planner.rules.plan.demand import Load
from planner.rules.plan.load_tests import LoadTest
from planner.rules.plan.queues import PhaseCandidate


class Member(Table, title="Members of pools", prefix="member"):
    """One row for each service, and another after its migration."""

    @property
    def test(self) -> LoadTest:
        return self.beside(LoadTest)

    @rule("Pool's number", u.INDEX)
    def pool(self) -> Formula:
        """Below 0 if there is none."""
        return self.test.profile.pool

    @rule("Load that a GPU carries, by the estimate", u.LOAD)
    def estimated(self) -> Formula:
        """On its best layout, split only if nothing else serves; 0 outside a pool."""
        own = PhaseCandidate.phase.position == self.test.phase.position
        best = greatest(PhaseCandidate.gpu_capacity, own)
        return if_(self.pool > 0, if_(best > 0, best, greatest(PhaseCandidate.split_capacity, own)), 0)

    @rule("Load that a GPU carries", u.LOAD)
    def gpu_capacity(self) -> Formula:
        """By its load test or the estimate; 0 if it cannot be served, or is in no pool."""
        test = self.test
        tested = (self.pool > 0) & known(test.capacity)
        return if_(tested, test.capacity / test.service.measured_gpus, self.estimated * test.correction)

    @rule("What it runs", u.TEXT)
    def runs(self) -> Formula:
        """Its model, GPU and formats."""
        phase, setup = self.test.phase, self.test.deployment.setup
        return when(self.pool > 0, join(phase.model, " ", phase.gpu, " ", setup.format.name, " ", phase.kv_cache))

    @rule("What it shares", u.TEXT)
    def shares(self) -> Formula:
        """Services share replicas only if all of this is the same."""
        service = self.test.service
        way = join(service.engine, " ", service.serving, " ", service.draft_tokens, " ", service.regions)
        return when(self.gpu_capacity > 0, join(self.pool, " ", self.runs, " ", way))

    @rule("First member like it", u.INDEX)
    def first(self) -> Formula:
        """0 if it shares nothing."""
        return if_(self.shares == "", 0, find(self.shares, Member.shares, users_text=True))


class Share(Table, title="Shares of pools", prefix="share"):
    """One row for each service and quarter."""

    first_test = Given("Service's first load test", u.INDEX, "Its row among the load tests.")

    @property
    def load(self) -> Load:
        return self.beside(Load)

    @link(LoadTest, "Load test's row")
    def test(self) -> Formula:
        """The one for this quarter's phase."""
        return self.first_test + if_(self.load.migrated, 1, 0)

    @property
    def member(self) -> Member:
        return self.test.beside(Member)

    @rule("Shared replicas' number", u.INDEX)
    def group(self) -> Formula:
        """The same for the services that share replicas in a quarter. Otherwise its own row, with a minus sign."""
        first, load = self.member.first, self.load
        shared = (first - 1) * Horizon.quarters + load.period.position
        return if_((first > 0) & (load.sized_load > 0), shared, 0 - self.number)

    @rule("Work", u.FINE_AMOUNT)
    def work_gpus(self) -> Formula:
        """The GPUs that its load on a region would take, if they could be divided; 0 outside a pool."""
        return if_(self.group > 0, self.load.sized_load / self.member.gpu_capacity, 0)

    @rule("Share of its pool", u.FINE_SHARE)
    def share(self) -> Formula:
        """By work. A service in no pool has all of its replicas."""
        return if_(self.group > 0, self.work_gpus / total(Share.work_gpus, Share.group == self.group), 1)

    @rule("Pool's number", u.INDEX)
    def pool(self) -> Formula:
        """Below 0 if it has none, or no load."""
        return if_(self.group > 0, self.member.pool, 0 - self.number)

    @rule("Quarter's row", u.INDEX)
    def period(self) -> Formula:
        """By its number in the plan."""
        return self.load.period.position

    @rule("Is kept apart", u.COUNT)
    def apart(self) -> Formula:
        """1 if it cannot share the replicas of its pool's first service."""
        others = (Share.pool == self.pool), (Share.period == self.period)
        return if_(self.group > 0, if_(least(Share.group, *others) < self.group, 1, 0), 0)
