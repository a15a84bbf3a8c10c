"""The GPUs that each service needs in each quarter."""

from planner.formula import (
    Formula,
    Given,
    Key,
    Table,
    Term,
    find,
    if_,
    known,
    link,
    max_,
    otherwise,
    round_down,
    round_up,
    rule,
    when,
)
from planner.rules import units as u
from planner.rules.inputs.assumptions import Assumptions
from planner.rules.inputs.hardware import AUTO, SPLIT, TOGETHER
from planner.rules.inputs.services import RETIRED, PlanGpu
from planner.rules.inputs.timeline import Period
from planner.rules.plan.demand import Load
from planner.rules.plan.estimates import Estimate
from planner.rules.plan.load_tests import LoadTest
from planner.rules.plan.profiles import Profile
from planner.rules.serving.searches import replicas_for
from planner.rules.words import split_words

AS_TESTED = "as tested"


class Need(Table, title="Needs", prefix="need"):
    """One row for each service and quarter."""

    estimate = Key(Estimate, "Estimate's row")
    service_row = Given("Service's row", u.INDEX, "Its row among the services.")
    period = Key(Period, "Quarter's row")
    first_test = Given("Service's first load test", u.INDEX, "Its row among the load tests.")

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

    @link(LoadTest, "Load test's row")
    def test(self) -> Formula:
        """The one for this quarter's phase."""
        return self.first_test + if_(self.load.migrated, 1, 0)

    def _tested_gpus(self, capacity: Formula) -> Formula:
        replicas = replicas_for(self.load.sized_load, capacity) + self.profile.spare_replicas
        return when(known(capacity), replicas * self.profile.service.measured_gpus)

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
        larger = estimate.layout.gpus > self.profile.service.measured_gpus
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
        return self._tested_or_estimated(self.test.capacity, self.estimate.capacity)

    @rule("GPUs in a replica", u.GPUS)
    def replica_gpus(self) -> Formula:
        """A replica is one running copy of the model."""
        return self._tested_or_estimated(self.profile.service.measured_gpus, self.estimate.layout.gpus)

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

    @rule("Has two pools", u.FLAG)
    def pooled(self) -> Formula:
        """Whether the speed model sizes prefill and decode apart."""
        return if_(self.estimated, self.estimate.splits, False)

    @rule("Prefill replicas for a request a second", u.FINE_AMOUNT)
    def per_load(self) -> Formula:
        """0 unless there are two pools, and the load is a rate."""
        return if_(self.pooled, self.estimate.readers_for(self.estimate.prefill.per_load) / self.test.correction, 0)

    @rule("Prefill replicas for each decode replica", u.FINE_AMOUNT)
    def fed(self) -> Formula:
        """0 unless there are two pools, and the load is in users at once."""
        return if_(self.pooled, self.estimate.readers_for(self.estimate.candidate.fed), 0)

    @rule("GPUs in a prefill replica", u.GPUS)
    def prefill_replica_gpus(self) -> Formula:
        """0 unless there are two pools."""
        return if_(self.pooled, self.estimate.reader_gpus, 0)

    def _gpus_for(self, load: Formula) -> Formula:
        """Whole replicas in each pool."""
        replicas = replicas_for(load, self.capacity)
        readers = round_up(load * self.per_load + replicas * self.fed)
        return replicas * self.replica_gpus + readers * self.prefill_replica_gpus

    @property
    def least_gpus(self) -> Formula:
        """One replica in each pool."""
        return self.replica_gpus + self.prefill_replica_gpus

    @rule("GPUs for a unit of load", u.FINE_AMOUNT)
    def gpus_per_load(self) -> Formula:
        """If replicas could be divided."""
        readers = self.per_load + self.fed / self.capacity
        return when(known(self.capacity), self.replica_gpus / self.capacity + readers * self.prefill_replica_gpus)

    @rule("GPUs for the peak", u.GPUS)
    def peak_gpus(self) -> Formula:
        """Just enough whole replicas for the peak in one place, or the fixed need."""
        return if_(self.load.is_fixed, self.load.demand, if_(self.busy, self._gpus_for(self.load.peak_load), 0))

    @rule("GPUs for regions", u.GPUS)
    def region_gpus(self) -> Formula:
        """Extra, because each region needs whole replicas of its own."""
        return if_(self.busy, self._gpus_for(self.load.region_load) * self.regions - self.peak_gpus, 0)

    @rule("GPUs for headroom", u.GPUS)
    def headroom_gpus(self) -> Formula:
        """Extra, to absorb bursts and keep queues short."""
        sized = self._gpus_for(self.load.sized_load) * self.regions
        return if_(self.busy, sized - self.peak_gpus - self.region_gpus, 0)

    @rule("GPUs for spares", u.GPUS)
    def spare_gpus(self) -> Formula:
        """Extra replicas in each region and each pool, for failures and maintenance."""
        return if_(self.busy, self.profile.spare_replicas * self.regions * self.least_gpus, 0)

    @rule("GPUs if self-hosted", u.GPUS)
    def own_gpus(self) -> Formula:
        """Peak, regions, headroom and spares together; empty if the service cannot be served."""
        possible = self.load.is_fixed | self.busy | (self.load.demand == 0)
        return when(possible, self.peak_gpus + self.region_gpus + self.headroom_gpus + self.spare_gpus)

    @rule("Hosted model can serve it", u.FLAG)
    def purchasable(self) -> Formula:
        """It is still sold, and takes the service's mean request."""
        profile = self.profile
        return (profile.api.status != RETIRED) & (profile.api.context >= profile.tokens)

    @rule("GPUs", u.GPUS)
    def gpus(self) -> Formula:
        """What the service needs; empty if it cannot be served."""
        return if_(self.hosted, when(self.purchasable | (self.load.demand == 0), 0), self.own_gpus)

    @rule("Cannot be served", u.COUNT)
    def unserved(self) -> Formula:
        """1 if no layout or hosted model can serve it."""
        return if_(known(self.gpus), 0, 1)

    @rule("Replicas", u.REPLICAS)
    def replicas(self) -> Formula:
        """Those that write answers, over all regions, spares included. A fixed need has none."""
        writing = otherwise(self.decode_gpus, self.gpus)
        return when(known(self.gpus) & ~self.load.is_fixed, if_(self.gpus > 0, writing / self.replica_gpus, 0))

    @property
    def on_own_gpus(self) -> Formula:
        return self.busy & ~self.hosted

    @rule("Served", u.TEXT)
    def serving(self) -> Formula:
        """Together, or split: with GPUs that only read prompts (prefill), and others that only write (decode)."""
        tested = self.tested & (self.profile.service.measured_serving == SPLIT)
        return when(self.on_own_gpus, if_(self.pooled | tested, SPLIT, TOGETHER))

    @rule("Layout", u.TEXT)
    def layout(self) -> Formula:
        """How a replica is spread over GPUs: TP splits each layer, PP makes stages, EP spreads experts."""
        pinned = self.profile.service.layout
        tested = if_((self.estimate.position > 0) & (pinned != AUTO) & (self.serving == TOGETHER), pinned, AS_TESTED)
        return when(self.on_own_gpus, if_(self.tested, tested, self.estimate.layout_name))

    @rule("Prefill layout", u.TEXT)
    def prefill_layout(self) -> Formula:
        """That of the replicas that only read prompts; empty unless serving is split."""
        return when(self.on_own_gpus & self.pooled, self.estimate.prefill_layout)

    @rule("GPUs for prompts only (prefill)", u.GPUS)
    def prefill_gpus(self) -> Formula:
        """Those that only read prompts; 0 unless serving is split. A load test does not say."""
        split = if_(self.serving == SPLIT, when(self.pooled, self.estimate.prefill_gpus * self.regions), 0)
        return when(known(self.gpus) & ~self.load.is_fixed, split)

    @rule("GPUs for answers (decode)", u.GPUS)
    def decode_gpus(self) -> Formula:
        """Those that write answers: all of them, unless serving is split."""
        return when(known(self.prefill_gpus), self.gpus - self.prefill_gpus)

    @rule("GPUs if served together", u.GPUS)
    def together_gpus(self) -> Formula:
        """With every replica both reading prompts and writing answers; empty if that cannot meet the targets."""
        together = self.estimate.together_gpus
        return if_(self.serving == SPLIT, when(known(together), together * self.regions), self.gpus)

    @rule("Is split", u.COUNT)
    def split(self) -> Formula:
        """1 if the GPUs are sized for split serving."""
        return if_(self.serving == SPLIT, 1, 0)

    @rule("If it is split", u.TEXT)
    def split_note(self) -> Formula:
        """The count for serving together, in a sentence."""
        return split_words(self.on_own_gpus & self.pooled, self.together_gpus)

    @rule("Racks are too few", u.COUNT)
    def overfills_racks(self) -> Formula:
        """1 if its replicas, of which none may span two racks, take more racks than its GPUs would fill."""
        rack = self.plan_gpu.gpu.gpus_per_rack
        racks = round_up(self.replicas / self.regions / max_(round_down(rack / self.replica_gpus), 1))
        return if_(self.on_own_gpus & known(rack), if_(racks > round_up(self.gpus / self.regions / rack), 1, 0), 0)

    def _range_end(self, tested_gpus: Formula, region_gpus: Formula, fallback: Formula) -> Formula:
        estimated = if_(known(region_gpus), region_gpus * self.regions, fallback)
        ranged = if_(self.tested, tested_gpus * self.regions, estimated)
        return if_(self.on_own_gpus, ranged, self.gpus)

    @rule("GPUs: low", u.GPUS)
    def gpus_low(self) -> Formula:
        """At the fast end of the 80% range. A load test has no range until it is scaled."""
        return self._range_end(self.tested_gpus_low, self.estimate.fast_gpus, self.gpus)

    @rule("GPUs: high", u.GPUS)
    def gpus_high(self) -> Formula:
        """At the slow end of the 80% range. If the target would then be missed, enough to keep the throughput."""
        missed = round_up(self.gpus * self.estimate.slow)
        return self._range_end(self.tested_gpus_high, self.estimate.slow_gpus, missed)

    @rule("Target at risk", u.COUNT)
    def fragile(self) -> Formula:
        """1 if, at the slow end of the range, no layout would meet the speed targets."""
        return if_(self.estimated & self.on_own_gpus, if_(known(self.estimate.slow_gpus), 0, 1), 0)

    @rule("Limited by", u.TEXT)
    def limit(self) -> Formula:
        """What decides the number of GPUs."""
        sized = if_(self.load.demand == 0, "no demand", self._tested_or_estimated("load test", self.estimate.limit))
        served = if_(self.load.is_fixed, "fixed need", if_(self.hosted, "by the token", sized))
        return if_(self.unserved > 0, "not served", served)

    @rule("Why not", u.TEXT)
    def reason(self) -> Formula:
        """Why the service cannot be served, with a hint."""
        no_estimate = if_(
            self.test.applies,
            "Its speed target is above its load test's. Test again, or name its model.",
            "It needs a model and a GPU, or a load test on its GPU.",
        )
        own = if_(self.estimate.position > 0, self.estimate.reason, no_estimate)
        return when(
            self.unserved > 0, if_(self.hosted, "Its hosted model is retired, or takes no request this long.", own)
        )

    @rule("Average utilisation", u.SHARE)
    def utilisation(self) -> Formula:
        """The average load, against what all its replicas could carry."""
        return when(self.on_own_gpus, self.load.average_load * self.gpus_per_load / self.gpus)

    @rule("Share of the hours that it needs its GPUs", u.SHARE)
    def hours_share(self) -> Formula:
        """The share on the Inputs sheet, or more if the average load, with headroom and spares, takes more."""
        average = max_(self.load.sized_load / self.profile.peak_to_average * self.gpus_per_load, self.least_gpus)
        needed = (average * self.regions + self.spare_gpus) / self.own_gpus
        return max_(Assumptions.on_demand_hours, if_(self.busy, needed, 0))

    @rule("GPUs on average", u.DECIMAL)
    def average_gpus(self) -> Formula:
        """Over all the hours of the quarter."""
        return otherwise(self.gpus, 0) * self.hours_share

    @rule("Bill if bought by the token", u.USD)
    def token_bill_usd(self) -> Formula:
        """At the prices of its hosted model."""
        return self.load.requests * self.profile.request_usd

    @rule("Tokens bought", u.USD)
    def tokens_usd(self) -> Formula:
        """Paid to providers of hosted models."""
        return if_(self.hosted, self.token_bill_usd, 0)
