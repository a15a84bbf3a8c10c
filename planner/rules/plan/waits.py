"""What the planned fleet gives each service at its peak: the wait for the first word."""

from planner.formula import Formula, Table, if_, link, ln, max_, rule, when
from planner.rules import units as u
from planner.rules.plan.estimates import Estimate
from planner.rules.plan.needs import Need
from planner.rules.plan.queues import pooling
from planner.rules.serving.prefill import queueing


class Peak(Table, title="At the peak", prefix="peak"):
    """One row for each service and quarter. Spares are not counted, and headroom is not used."""

    @property
    def need(self) -> Need:
        return self.beside(Need)

    @link(Estimate, "Estimate's row")
    def estimate(self) -> Formula:
        """0 unless the speed model sizes replicas for it."""
        return if_(self.need.estimated & self.need.on_own_gpus, self.need.estimate.position, 0)

    def _if_estimated(self, figure: Formula) -> Formula:
        return when(self.estimate.position > 0, figure)

    @rule("Load on a region", u.LOAD)
    def load(self) -> Formula:
        """As the estimate counts it."""
        load = self.need.load
        return self._if_estimated(self.estimate.sized_load * load.region_load / load.sized_load)

    @rule("Replicas at work", u.REPLICAS)
    def replicas(self) -> Formula:
        """In a region: those that write answers, less the spares."""
        estimate = self.estimate
        return self._if_estimated(estimate.decode_gpus / estimate.layout.gpus - estimate.spare_replicas)

    @rule("Requests at once", u.DECIMAL)
    def running(self) -> Formula:
        """On a replica that serves together, taking each to last as long as on a full one."""
        candidate = self.estimate.candidate
        return self._if_estimated(
            if_(self.estimate.splits, 0, candidate.batch * self.load / self.replicas / candidate.capacity)
        )

    @rule("Time that a prefill replica is at work", u.SHARE)
    def prefill_busy(self) -> Formula:
        """0 unless serving is split."""
        estimate = self.estimate
        wanted = self.load * (estimate.prefill.per_load + estimate.candidate.fed / estimate.candidate.load)
        readers = estimate.prefill_gpus / estimate.reader_gpus - estimate.spare_replicas
        return self._if_estimated(if_(estimate.splits, estimate.prefill.most_busy * wanted / readers, 0))

    @rule("Wait in the queue, if together", u.MS)
    def queue_ms(self) -> Formula:
        """At the percentile, if requests come at random. Otherwise as in benchmarks with this many at once."""
        chosen = self.estimate.chosen
        steady = chosen.candidate.queued_ms(max_(self.running - 1, 0))
        return self._if_estimated(if_(chosen.random, self.random_queue_ms, steady))

    @rule("Share of saturation", u.SHARE)
    def busy(self) -> Formula:
        """Of a replica that serves together; next to nothing unless requests come at random."""
        return self._if_estimated(self.load / self.replicas / self.estimate.chosen.saturation)

    @rule("Wait in the queue, at random", u.MS)
    def random_queue_ms(self) -> Formula:
        """The inverse of the margin that replicas are sized with, less for the requests that find no queue."""
        chosen = self.estimate.chosen
        queued = max_(1 + ln(self.busy) / self.need.load.phase.tail, 0)
        waited_ms = chosen.half_load_wait_ms * queueing(self.busy) / pooling(self.load, chosen.saturation)
        return self._if_estimated(if_(chosen.random, waited_ms * queued, 0))

    @rule("First word, if together", u.MS)
    def together_ms(self) -> Formula:
        """The slowest prompt's own time, and its wait."""
        estimate = self.estimate
        return self._if_estimated((estimate.chosen.alone_ms + self.queue_ms) * estimate.candidate.slowness)

    @rule("First word, if split", u.MS)
    def split_ms(self) -> Formula:
        """The same, with handing its cache over."""
        prefill = self.estimate.prefill
        waited_ms = prefill.handed_ms + prefill.half_load_wait_ms * queueing(self.prefill_busy)
        return self._if_estimated(waited_ms * prefill.slowness)

    @rule("Wait for the first word", u.FINE_SECONDS)
    def ttft_seconds(self) -> Formula:
        """At the peak and at the service's percentile, without the spares. A load test gives none."""
        return self._if_estimated(if_(self.estimate.splits, self.split_ms, self.together_ms) / u.MS_PER_SECOND)
