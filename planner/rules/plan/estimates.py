"""The speed model's sizing of each service in each quarter."""

from planner.formula import Formula, Given, Key, choose, if_, link, max_, round_, rule, when
from planner.formula.values import NOISE_DIGITS
from planner.rules import units as u
from planner.rules.plan.demand import Load
from planner.rules.plan.load_tests import LoadTest
from planner.rules.serving.deployments import Deployment
from planner.rules.serving.sizing import LIMITS, Sized
from planner.rules.serving.verdicts import NO_PRICE

LEAST_LOAD = 1e-30  # needs no replica, but keeps a layout that cannot serve from being chosen


class Estimate(Sized, title="Estimates", prefix="estimate"):
    """The sizing of one region, for each service that names a model."""

    load = Key(Load, "Load's row")
    first_test = Given("Service's first load test", u.INDEX, "Its row among the load tests.")

    @link(LoadTest, "Load test's row")
    def test(self) -> Formula:
        """The one for this quarter's phase."""
        return self.first_test + if_(self.load.migrated, 1, 0)

    @link(Deployment, "Deployment's row")
    def deployment(self) -> Formula:
        """The service's deployment in this quarter."""
        return self.load.phase.deployment_row

    @rule("Load on a region, with headroom", u.LOAD)
    def sized_load(self) -> Formula:
        """The load that the replicas are sized for, over a load test's correction to the estimate."""
        return max_(round_(self.load.sized_load / self.test.correction, NOISE_DIGITS), LEAST_LOAD)

    @rule("Spare replicas", u.REPLICAS)
    def spare_replicas(self) -> Formula:
        """In each region."""
        return self.load.profile.spare_replicas

    @rule("Load that a replica carries", u.LOAD)
    def capacity(self) -> Formula:
        """On the chosen layout."""
        return when(self.feasible, self.replica_load * self.test.correction)

    @rule("Limited by", u.TEXT)
    def limit(self) -> Formula:
        """What stops a replica from taking more."""
        return when(self.feasible, choose(self.limit_number, *LIMITS))

    @rule("Why not", u.TEXT)
    def reason(self) -> Formula:
        """Why it cannot be served, with a hint."""
        too_much = "Its load is past any number of GPUs. Check its demand and growth."
        return when(~self.feasible, if_(self.verdict.obstacle > NO_PRICE, self.verdict.reason, too_much))
