"""What the planned fleet gives each service at its peak: the wait for the first word, and room for its prefixes."""

from planner.formula import Formula, Table, if_, known, link, ln, max_, otherwise, rule, when
from planner.rules import units as u
from planner.rules.plan.estimates import Estimate
from planner.rules.plan.needs import Need
from planner.rules.plan.prefixes import idle_ms
from planner.rules.plan.queues import PhaseCandidate, pooling
from planner.rules.serving.prefill import queueing


class Peak(Table, title="At the peak", prefix="peak"):
    """One row for each service and quarter. Spares are not counted, and headroom is not used."""

    @property
    def need(self) -> Need:
        return self.beside(Need)

    @link(Estimate, "Estimate's row")
    def estimate(self) -> Formula:
        """Its own; 0 unless the speed model sizes its replicas, and would lay them out as its pool does."""
        need, own = self.need, self.need.own_estimate
        return if_(need.estimated & need.on_own_gpus, if_(self.as_its_pool, own.position, 0), 0)

    @rule("Would be laid out as its pool is", u.FLAG)
    def as_its_pool(self) -> Formula:
        """By its own estimate."""
        need, own = self.need, self.need.own_estimate
        return if_(need.estimated, (own.layout_name == need.estimate.layout_name) & (own.splits == need.splits), False)

    @link(PhaseCandidate, "Phase's candidate's row")
    def chosen(self) -> Formula:
        """On the estimate's layout."""
        return if_(self.estimate.position > 0, self.estimate.chosen.position, 0)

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
        need = self.need
        return self._if_estimated(need.replicas / need.share / need.regions - need.profile.spare_replicas)

    @rule("Requests at once", u.DECIMAL)
    def running(self) -> Formula:
        """On a replica that serves together, taking each to last as long as on a full one."""
        candidate = self.estimate.candidate
        return self._if_estimated(
            if_(self.estimate.splits, 0, candidate.batch * self.load / self.replicas / candidate.capacity)
        )

    @rule("Load on a prefill replica", u.SHARE)
    def reader_share(self) -> Formula:
        """Of what it could take under a steady load, with every hit. 0 unless serving is split."""
        estimate = self.estimate
        wanted = self.load * (estimate.prefill.per_load + estimate.candidate.fed / estimate.candidate.load)
        readers = self.need.estimate.prefill_gpus / estimate.reader_gpus - estimate.spare_replicas
        return self._if_estimated(if_(estimate.splits, wanted / readers, 0))

    @rule("Time that a prefill replica is at work", u.SHARE)
    def prefill_busy(self) -> Formula:
        """In a burst, and with any hits lost."""
        estimate = self.estimate
        return self._if_estimated(estimate.prefill.most_busy * estimate.readers_for(self.reader_share))

    @rule("Wait in the queue, if together", u.MS)
    def queue_ms(self) -> Formula:
        """At the percentile, if requests come at random. Otherwise as in benchmarks with this many at once."""
        chosen = self.chosen
        steady = chosen.candidate.queued_ms(max_(self.running - 1, 0))
        return self._if_estimated(if_(chosen.random, self.random_queue_ms, steady))

    @rule("Share of saturation", u.SHARE)
    def busy(self) -> Formula:
        """Of a replica that serves together; next to nothing unless requests come at random."""
        return self._if_estimated(self.load / self.replicas / self.chosen.saturation)

    @rule("Share of the wait at saturation", u.SHARE)
    def queued_share(self) -> Formula:
        """A percentile's tail is shorter, since some requests find no queue."""
        tail = self.need.load.phase.tail
        return self._if_estimated(if_(tail > 0, max_(1 + ln(self.busy) / tail, 0), 1))

    @rule("Wait in the queue, at random", u.MS)
    def random_queue_ms(self) -> Formula:
        """The inverse of the margin that replicas are sized with."""
        chosen = self.chosen
        waited_ms = chosen.half_load_wait_ms * queueing(self.busy) / pooling(self.load, chosen.saturation)
        return self._if_estimated(if_(chosen.random, waited_ms * self.queued_share, 0))

    @rule("First word, if together", u.MS)
    def together_ms(self) -> Formula:
        """The slowest prompt's own time, and its wait."""
        estimate = self.estimate
        return self._if_estimated((self.chosen.alone_ms + self.queue_ms) * estimate.candidate.slowness)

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

    @rule("That wait holds for", u.TEXT)
    def ttft_percentile(self) -> Formula:
        """The mean, or so many requests in 100."""
        return self._if_estimated(self.need.load.phase.ttft_percentile)

    @rule("An idle prefix stays, if together", u.MS)
    def together_idle_ms(self) -> Formula:
        """By the caches that running requests leave free."""
        chosen = self.chosen
        stays_ms = idle_ms(chosen.caches, chosen.held_ms / self.running, chosen.held_ms)
        return self._if_estimated(if_(self.estimate.splits, 0, stays_ms * chosen.candidate.slowness))

    @rule("An idle prefix stays, if split", u.MS)
    def split_idle_ms(self) -> Formula:
        """On a prefill replica."""
        reader = self.estimate.reader
        stays_ms = idle_ms(reader.caches, reader.between_ms / self.reader_share, reader.prefill.handed_ms)
        return self._if_estimated(if_(self.estimate.splits, stays_ms, 0))

    @rule("An idle prefix stays cached for", u.WHOLE_SECONDS)
    def cached_seconds(self) -> Formula:
        """On the GPUs, at the peak, if each conversation returns to the same replica."""
        stays_ms = self.together_idle_ms + self.split_idle_ms
        return self._if_estimated(when(self.need.load.phase.writes, stays_ms / u.MS_PER_SECOND))

    @rule("Prompt found in the cache", u.SHARE)
    def prefix_hit_rate(self) -> Formula:
        """The service's share, less in proportion where prefixes do not stay until the next turn."""
        profile, stays_ms = self.need.profile, self.cached_seconds * u.MS_PER_SECOND
        found = profile.prefix_hit_rate * if_(stays_ms < profile.kept_ms, stays_ms / profile.kept_ms, 1)
        return when(known(self.cached_seconds), found)

    @rule("Loses cache hits", u.COUNT)
    def loses_hits(self) -> Formula:
        """1 if fewer are credited than the service states."""
        return if_(otherwise(self.prefix_hit_rate, 1) < self.need.profile.prefix_hit_rate, 1, 0)
