"""The GPUs that each service needs in each quarter."""

from planner.formula import Formula, if_, known, max_, min_, otherwise, round_down, round_up, rule, when
from planner.rules import units as u
from planner.rules.inputs.assumptions import Assumptions, Guard
from planner.rules.inputs.hardware import AUTO, SPLIT, TOGETHER
from planner.rules.inputs.services import RETIRED
from planner.rules.plan.lending import NeedLending
from planner.rules.plan.pools import Share
from planner.rules.words import split_words

AS_TESTED = "as tested"


class Need(NeedLending, title="Needs", prefix="need"):
    """One row for each service and quarter."""

    @rule("GPUs if self-hosted", u.GPUS)
    def own_gpus(self) -> Formula:
        """Those at work, less any that are borrowed; empty if the service cannot be served."""
        possible = self.load.is_fixed | self.busy | (self.load.demand == 0)
        return when(possible, self.working_gpus - self.saved_gpus)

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
        writing = self.working_gpus - self.reading_gpus
        return when(known(self.gpus) & ~self.load.is_fixed, if_(self.on_own_gpus, writing / self.replica_gpus, 0))

    @rule("GPUs at work on prompts only", u.GPUS)
    def reading_gpus(self) -> Formula:
        """0 unless the speed model sizes split serving."""
        return if_(self.on_own_gpus & self.splits, self.estimate.prefill_gpus * self.regions * self.share, 0)

    @property
    def on_own_gpus(self) -> Formula:
        return self.busy & ~self.hosted

    @rule("Served", u.TEXT)
    def serving(self) -> Formula:
        """Together, or split: with GPUs that only read prompts (prefill), and others that only write (decode)."""
        tested = self.tested & (self.test.service.measured_serving == SPLIT)
        return when(self.on_own_gpus, if_(self.splits | tested, SPLIT, TOGETHER))

    @rule("Layout", u.TEXT)
    def layout(self) -> Formula:
        """How a replica is spread over GPUs: TP splits each layer, PP makes stages, EP spreads experts."""
        pinned = self.test.service.layout
        tested = if_((self.estimate.position > 0) & (pinned != AUTO) & (self.serving == TOGETHER), pinned, AS_TESTED)
        return when(self.on_own_gpus, if_(self.tested, tested, self.estimate.layout_name))

    @rule("Prefill layout", u.TEXT)
    def prefill_layout(self) -> Formula:
        """That of the replicas that only read prompts; empty unless serving is split."""
        return when(self.on_own_gpus & self.splits, self.estimate.prefill_layout)

    @rule("GPUs for prompts only (prefill)", u.GPUS)
    def prefill_gpus(self) -> Formula:
        """Those that only read prompts; 0 unless serving is split. A load test does not say."""
        split = if_(self.serving == SPLIT, when(self.splits, self.reading_gpus * self.gpus / self.working_gpus), 0)
        return when(known(self.gpus) & ~self.load.is_fixed, split)

    @rule("GPUs for answers (decode)", u.GPUS)
    def decode_gpus(self) -> Formula:
        """Those that write answers: all of them, unless serving is split."""
        return when(known(self.prefill_gpus), self.gpus - self.prefill_gpus)

    def _own_part(self, region_gpus: Formula) -> Formula:
        return max_(region_gpus * self.regions * self.share - self.saved_gpus, 0)

    @rule("GPUs if served together", u.GPUS)
    def together_gpus(self) -> Formula:
        """With every replica both reading prompts and writing answers; empty if that cannot meet the targets."""
        together = self.estimate.together_gpus
        return if_(self.serving == SPLIT, when(known(together), self._own_part(together)), self.gpus)

    @rule("Is split", u.COUNT)
    def split(self) -> Formula:
        """1 if the GPUs are sized for split serving."""
        return if_(self.serving == SPLIT, 1, 0)

    @rule("If it is split", u.TEXT)
    def split_note(self) -> Formula:
        """The count for serving together, in a sentence."""
        return split_words(self.on_own_gpus & self.splits, self.together_gpus)

    @rule("Racks are too few", u.COUNT)
    def overfills_racks(self) -> Formula:
        """1 if its replicas, of which none may span two racks, take more racks than its GPUs would fill."""
        rack = self.plan_gpu.gpu.gpus_per_rack
        parts = self.regions * self.share
        racks = round_up(self.replicas / parts / max_(round_down(rack / self.replica_gpus), 1))
        return if_(self.on_own_gpus & known(rack), if_(racks > round_up(self.working_gpus / parts / rack), 1, 0), 0)

    def _range_end(self, tested_gpus: Formula, region_gpus: Formula, fallback: Formula) -> Formula:
        ranged = self._own_part(if_(self.tested, tested_gpus, region_gpus))
        return if_(self.on_own_gpus, if_(self.tested | known(region_gpus), ranged, fallback), self.gpus)

    @rule("GPUs: low", u.GPUS)
    def gpus_low(self) -> Formula:
        """At the fast end of the 80% range. A load test has no range until it is scaled."""
        return self._range_end(self.tested_gpus_low, self.estimate.fast_gpus, self.gpus)

    @rule("GPUs: high", u.GPUS)
    def gpus_high(self) -> Formula:
        """At the slow end of the 80% range. If the target would then be missed, enough to keep the throughput."""
        missed = round_up(self.working_gpus / self.share * self.estimate.slow) * self.share - self.saved_gpus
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
        return when(self.on_own_gpus, self.load.average_load * self.gpus_per_load / self.working_gpus)

    @rule("Peak that survives the loss of a region", u.SHARE)
    def surviving_share(self) -> Formula:
        """What the other regions could carry within the targets, with their headroom and spares."""
        left_gpus = self.working_gpus * (1 - 1 / self.regions)
        return when(self.on_own_gpus, min_(left_gpus / self.gpus_per_load / self.load.carried_load, 1))

    @rule("Share of the hours that it needs its GPUs", u.SHARE)
    def hours_share(self) -> Formula:
        """The share on the Inputs sheet, or more if the average load, with headroom and spares, takes more."""
        average = max_(self.quiet_load * self.gpus_per_load, self.least_gpus)
        needed = (average * self.regions + self.spare_gpus) / self.working_gpus
        return if_(self.borrowed_gpus > 0, 1, max_(Assumptions.on_demand_hours, if_(self.busy, needed, 0)))

    @rule("GPUs on average", u.DECIMAL)
    def average_gpus(self) -> Formula:
        """Over all the hours of the quarter, with the idle ones of others that it takes."""
        return otherwise(self.gpus, 0) * self.hours_share + self.borrowed_gpus

    @rule("Bill if bought by the token", u.USD)
    def token_bill_usd(self) -> Formula:
        """At the prices of its hosted model."""
        return self.load.requests * self.profile.request_usd

    @rule("Tokens bought", u.USD)
    def tokens_usd(self) -> Formula:
        """Paid to providers of hosted models."""
        return if_(self.hosted, self.token_bill_usd, 0)

    @rule("Own load test's row", u.INDEX)
    def own_test(self) -> Formula:
        """The one for this quarter's phase, whatever its pool's leader."""
        return self.beside(Share).test.position

    @rule("Worth of a GPU", u.USD)
    def gpu_worth_usd(self) -> Formula:
        """Its on-demand rent for the quarter, by which errors in speed are weighed. 0 if it has no range or price."""
        price = otherwise(self.plan_gpu.price.on_demand_usd, 0)
        return if_(self.on_own_gpus, price * Guard.quarter_hours, 0)

    @rule("More, if slow", u.USD)
    def slow_usd(self) -> Formula:
        """At that worth."""
        return if_(self.on_own_gpus, max_(self.gpus_high - self.gpus, 0) * self.gpu_worth_usd, 0)

    @rule("Less, if fast", u.USD)
    def fast_usd(self) -> Formula:
        """At that worth."""
        return if_(self.on_own_gpus, max_(self.gpus - self.gpus_low, 0) * self.gpu_worth_usd, 0)
