"""The replicas that a service's load takes in a quarter, or its share of its pool's."""

from planner.formula import (
    Formula,
    Given,
    Key,
    Table,
    Term,
    find,
    greatest,
    if_,
    known,
    least,
    link,
    otherwise,
    round_,
    round_up,
    rule,
    total,
    when,
)
from planner.formula.values import NOISE_DIGITS
from planner.rules import units as u
from planner.rules.inputs.services import PlanGpu
from planner.rules.inputs.timeline import Period
from planner.rules.plan.demand import Load
from planner.rules.plan.estimates import Estimate
from planner.rules.plan.load_tests import LoadTest
from planner.rules.plan.pools import Share
from planner.rules.plan.profiles import Profile
from planner.rules.serving.searches import NEVER_GPUS, replicas_for


class NeedReplicas(Table):
    """In a pool, the replicas are those of its leader: the service that would size it largest."""

    own_estimate = Key(Estimate, "Own estimate's row")
    service_row = Given("Service's row", u.INDEX, "Its row among the services.")
    period = Key(Period, "Quarter's row")

    @property
    def load(self) -> Load:
        return self.beside(Load)

    @property
    def profile(self) -> Profile:
        return Profile(self.service_row)

    @link(PlanGpu, "GPU's row")
    def plan_gpu(self) -> Formula:
        """Its row among the plan's GPUs; 0 for a service that names none."""
        return if_(self.load.gpu == "", 0, find(self.load.gpu, PlanGpu.name, users_text=True))

    @rule("Bought by the token", u.FLAG)
    def hosted(self) -> Formula:
        """Whether a provider serves it."""
        return self.profile.service.api != ""

    @rule("Shared replicas' number", u.INDEX)
    def group(self) -> Formula:
        """Below 0 outside a pool."""
        return self.beside(Share).group

    @rule("Share of its pool", u.FINE_SHARE)
    def share(self) -> Formula:
        """Of the replicas that it runs on, by load. All of them, if it is in no pool."""
        return self.beside(Share).share

    def on_tested_replicas(self, capacity: Formula, replica_gpus: Formula) -> Formula:
        replicas = replicas_for(self.load.sized_load / self.share, capacity) + self.profile.spare_replicas
        return replicas * replica_gpus

    @rule("Its pool's GPUs in a region, by its own kind of request", u.GPUS)
    def pool_gpus(self) -> Formula:
        """By its estimate. A load test speaks for a pool only if all of it is tested. 0 outside a pool."""
        rows = type(self)()
        all_tested = total(rows.untested, rows.group == self.group) == 0
        own = if_(self.untested > 0, self.estimated_pool_gpus, if_(all_tested, self.tested_pool_gpus, 0))
        return if_(self.group > 0, own, 0)

    @rule("Has no load test", u.COUNT)
    def untested(self) -> Formula:
        """1 if no test of its own says what a replica carries."""
        return if_(known(self.beside(Share).test.capacity), 0, 1)

    @rule("Its pool's GPUs in a region, by its own load test", u.GPUS)
    def tested_pool_gpus(self) -> Formula:
        """0 if it has none."""
        capacity = self.beside(Share).test.capacity
        return if_(self.untested > 0, 0, self.on_tested_replicas(capacity, self.profile.service.measured_gpus))

    @rule("Its pool's GPUs in a region, by its own estimate", u.GPUS)
    def estimated_pool_gpus(self) -> Formula:
        """Huge if no layout serves."""
        return otherwise(self.own_estimate.fewest_gpus, NEVER_GPUS)

    @link(Share, "Leader's row")
    def leader(self) -> Formula:
        """The first of its pool with the most GPUs, or itself."""
        rows = type(self)()
        in_group = rows.group == self.group
        first = least(rows.number, in_group, rows.pool_gpus >= greatest(rows.pool_gpus, in_group))
        return if_(self.group > 0, first, self.number)

    @rule("Own load for one of the leader's", u.FACTOR)
    def exchange(self) -> Formula:
        """How many of its requests or users make as much work."""
        return if_(self.group > 0, self.beside(Share).member.gpu_capacity / self.leader.member.gpu_capacity, 1)

    @link(Estimate, "Estimate's row")
    def estimate(self) -> Formula:
        """The leader's; 0 for a service that names no model."""
        return type(self)(self.leader.position).own_estimate.position

    @link(LoadTest, "Load test's row")
    def test(self) -> Formula:
        """The leader's, for this quarter's phase."""
        return self.leader.test.position

    @rule("GPUs in the tested replica", u.GPUS)
    def measured_gpus(self) -> Formula:
        """0 if there is no load test."""
        return otherwise(self.test.service.measured_gpus, 0)

    def _tested_gpus(self, capacity: Formula) -> Formula:
        return when(known(capacity), self.on_tested_replicas(capacity * self.exchange, self.measured_gpus))

    @rule("GPUs in a region, by the load test", u.GPUS)
    def tested_gpus(self) -> Formula:
        """On replicas of the tested size, with headroom and spares."""
        return self._tested_gpus(self.test.capacity)

    @rule("GPUs in a region, by the load test: low", u.GPUS)
    def tested_gpus_low(self) -> Formula:
        """At the fast end of its range."""
        return self._tested_gpus(self.test.fast_capacity)

    @rule("GPUs in a region, by the load test: high", u.GPUS)
    def tested_gpus_high(self) -> Formula:
        """At the slow end of its range."""
        return self._tested_gpus(self.test.slow_capacity)

    @rule("Outgrows the tested replica", u.FLAG)
    def outgrown(self) -> Formula:
        """Whether, on changed conditions, a larger replica than the tested one needs fewer GPUs."""
        estimate, test = self.estimate, self.test
        larger = estimate.layout.gpus > self.measured_gpus
        fewer = larger & (estimate.fewest_gpus < self.tested_gpus)
        return if_(known(self.tested_gpus) & (test.best_then > 0), if_(estimate.feasible, fewer, False), False)

    @rule("Sized by load test", u.FLAG)
    def tested(self) -> Formula:
        """Whether it runs on replicas of the tested size."""
        return known(self.test.capacity) & ~self.outgrown

    @rule("Sized by estimate", u.FLAG)
    def estimated(self) -> Formula:
        """Whether the speed model chooses the layout."""
        return if_((self.estimate.position > 0) & ~self.tested, self.estimate.feasible, False)

    def _tested_or_estimated(self, tested: Term, estimated: Formula) -> Formula:
        return if_(self.tested, tested, when(self.estimated, estimated))

    @rule("Load that a replica carries", u.LOAD)
    def capacity(self) -> Formula:
        """From the load test or the speed model; empty if no layout meets the targets."""
        return self._tested_or_estimated(self.test.capacity * self.exchange, self.estimate.capacity * self.exchange)

    @rule("GPUs in a replica", u.GPUS)
    def replica_gpus(self) -> Formula:
        """A replica is one running copy of the model."""
        return self._tested_or_estimated(self.measured_gpus, self.estimate.layout.gpus)

    @rule("Speed evidence", u.TEXT)
    def evidence(self) -> Formula:
        """A load test, or how close the model and GPU are to measured ones."""
        unscaled = self._tested_or_estimated("load test", self.estimate.confidence.name)
        return if_(known(self.capacity) & (self.test.scaled > 0), "scaled load test", unscaled)

    @rule("Needs replicas", u.FLAG)
    def busy(self) -> Formula:
        """Whether there is load, and a replica that can carry it."""
        return known(self.capacity) & (self.load.demand > 0)

    @property
    def regions(self) -> Formula:
        return self.profile.service.regions

    @rule("Is sized for split serving", u.FLAG)
    def splits(self) -> Formula:
        """Whether the speed model sizes prefill and decode apart."""
        return if_(self.estimated, self.estimate.splits, False)

    @rule("Prefill replicas for a request a second", u.FINE_AMOUNT)
    def per_load(self) -> Formula:
        """0 unless serving is split, and the load is a rate."""
        per_load = self.estimate.readers_for(self.estimate.prefill.per_load)
        return if_(self.splits, per_load / self.test.correction / self.exchange, 0)

    @rule("Prefill replicas for each decode replica", u.FINE_AMOUNT)
    def fed(self) -> Formula:
        """0 unless serving is split, and the load is in users at once."""
        return if_(self.splits, self.estimate.readers_for(self.estimate.candidate.fed), 0)

    @rule("GPUs in a prefill replica", u.GPUS)
    def prefill_replica_gpus(self) -> Formula:
        """0 unless serving is split."""
        return if_(self.splits, self.estimate.reader_gpus, 0)

    def gpus_for(self, own_load: Formula) -> Formula:
        """Its share of whole replicas, for prefill and for decode."""
        load = own_load / self.share
        replicas = replicas_for(load, self.capacity)
        readers = round_up(load * self.per_load + replicas * self.fed)
        return (replicas * self.replica_gpus + readers * self.prefill_replica_gpus) * self.share

    @property
    def least_gpus(self) -> Formula:
        """Its share of one replica of each kind."""
        return (self.replica_gpus + self.prefill_replica_gpus) * self.share

    @rule("GPUs for a unit of load", u.FINE_AMOUNT)
    def gpus_per_load(self) -> Formula:
        """If replicas could be divided."""
        readers = self.per_load + self.fed / self.capacity
        return when(known(self.capacity), self.replica_gpus / self.capacity + readers * self.prefill_replica_gpus)

    @rule("GPUs for the peak", u.GPUS)
    def peak_gpus(self) -> Formula:
        """Just enough whole replicas for the peak in one place, or the fixed need. Work that can wait has no peak."""
        return if_(self.load.is_fixed, self.load.demand, if_(self.busy, self.gpus_for(self.load.carried_load), 0))

    @rule("GPUs for regions", u.GPUS)
    def region_gpus(self) -> Formula:
        """Extra, because each region needs whole replicas of its own."""
        return if_(self.busy, self.gpus_for(self.load.region_load) * self.regions - self.peak_gpus, 0)

    @rule("GPUs for failover", u.GPUS)
    def failover_gpus(self) -> Formula:
        """Extra, so that the other regions carry the peak if one is lost."""
        carrying = self.gpus_for(self.load.failover_load) * self.regions
        return if_(self.busy, round_(carrying - self.peak_gpus - self.region_gpus, NOISE_DIGITS), 0)

    @rule("GPUs for headroom", u.GPUS)
    def headroom_gpus(self) -> Formula:
        """Extra, to absorb bursts and keep queues short."""
        sized = self.gpus_for(self.load.sized_load) * self.regions
        return if_(self.busy, round_(sized - self.peak_gpus - self.region_gpus - self.failover_gpus, NOISE_DIGITS), 0)

    @rule("GPUs for spares", u.GPUS)
    def spare_gpus(self) -> Formula:
        """Extra replicas in each region and each pool, for failures and maintenance."""
        return if_(self.busy, self.profile.spare_replicas * self.regions * self.least_gpus, 0)

    @rule("GPUs at work", u.GPUS)
    def working_gpus(self) -> Formula:
        """Peak, regions, failover, headroom and spares together."""
        return self.peak_gpus + self.region_gpus + self.failover_gpus + self.headroom_gpus + self.spare_gpus
