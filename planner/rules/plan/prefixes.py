"""Cache hits need room: a finished request's prefix stays cached only until newer ones push it out."""

from planner.formula import Formula, Key, Table, if_, link, max_, rule
from planner.rules import units as u
from planner.rules.inputs.hardware import Layout
from planner.rules.plan.phases import Phase
from planner.rules.plan.prompts import Prompts
from planner.rules.serving.candidates import Candidate, Prefill
from planner.rules.serving.deployments import Deployment
from planner.rules.serving.replicas import Replica

LEAST_LOADED = 0.01  # keeps a division finite on a layout that misses the speed target even alone


def idle_ms(caches: Formula, between_ms: Formula, held_ms: Formula) -> Formula:
    """How long a prefix stays. Each request takes the oldest of a replica's caches, and holds it while it runs."""
    return max_(caches * between_ms - held_ms, 0)


def added_ms(short_ms: Formula, caches: Formula, kept_ms: Formula, missed_ms: Formula, may_miss: Formula) -> Formula:
    """The time to add between requests, where prefixes stay `short_ms` less than they must.

    A share x of the hits is lost, which adds x × missed_ms. That makes prefixes stay `caches` times as much longer, and
    x is the share of `kept_ms` that they are then short of. Where no hit may be lost, time is added until they stay.
    """
    return if_(short_ms * missed_ms > 0, short_ms / (caches + if_(may_miss, kept_ms / missed_ms, 0)), 0)


class CandidatePrefixes(Table):
    """A service's phase on a layout that serves together."""

    phase = Key(Phase, "Phase's row")
    layout = Key(Layout, "Layout")

    @rule("GPUs in a replica", u.GPUS)
    def gpus(self) -> Formula:
        """On this layout."""
        return self.layout.gpus

    @link(Candidate, "Candidate's row")
    def candidate(self) -> Formula:
        """The phase's request on this layout."""
        return Prefill(self.phase.deployment_row).before + self.layout.position

    @link(Deployment, "Deployment's row")
    def deployment(self) -> Formula:
        """The phase's."""
        return self.phase.deployment_row

    @rule("Caches that fit", u.REQUESTS)
    def caches(self) -> Formula:
        """Of requests that are running or idle, whatever the engine's limit."""
        ask = self.deployment
        return self.replica.caches_of(ask.held_tokens, ask.held_window_tokens)

    @link(Replica, "Replica's row")
    def replica(self) -> Formula:
        """The phase's set-up on this layout."""
        return self.candidate.replica.position

    @rule("Other requests", u.REQUESTS)
    def others(self) -> Formula:
        """The most that meet the targets, less one."""
        return max_(self.candidate.batch - 1, 0)

    @rule("Time for a token", u.MS)
    def tpot_ms(self) -> Formula:
        """With that many others."""
        return self.candidate.together.tpot_ms(self.others)

    @rule("Time for a request", u.MS)
    def held_ms(self) -> Formula:
        """It holds its cache for this long."""
        return self.candidate.ttft_ms(self.others) + self.tpot_ms * self.deployment.output_tokens

    @rule("Prefixes are pushed out early by", u.MS)
    def short_ms(self) -> Formula:
        """If the replica took all that it could with every hit."""
        stays_ms = idle_ms(self.caches, self.held_ms / (self.others + 1), self.held_ms)
        return if_(self.candidate.batch > 0, max_(self.phase.owner.kept_ms - stays_ms, 0), 0)

    @rule("Work added by a miss", u.FINE_MS)
    def missed_ms(self) -> Formula:
        """For a mean request that loses all its hits."""
        return self.candidate.prefill_ms * self.deployment.request.colder * self.replica.overlap

    @rule("Time that a miss takes from others", u.FINE_MS)
    def taken_ms(self) -> Formula:
        """At the speed target, it must all come out of the part of a token's time that the load adds."""
        candidate = self.candidate
        loaded = 1 - candidate.lone_ms / self.deployment.tpot_limit_ms
        return self.missed_ms / if_(candidate.batch < candidate.room, max_(loaded, LEAST_LOADED), 1)

    @rule("Hits may be lost", u.FLAG)
    def may_miss(self) -> Formula:
        """Whether a mean prompt that misses still starts in time."""
        ask = self.deployment
        return self.candidate.first_ms_with(ask.request.colder) * self.candidate.slowness < ask.ttft_limit_ms

    @rule("Time added between requests", u.FINE_MS)
    def spacing_ms(self) -> Formula:
        """For the hits that are lost or, if none may be, to leave them room."""
        return added_ms(self.short_ms, self.caches, self.phase.owner.kept_ms, self.taken_ms, self.may_miss)

    @rule("Hits that are lost", u.SHARE)
    def lost_share(self) -> Formula:
        """On a replica that takes all that it can."""
        return if_(self.may_miss & (self.spacing_ms > 0), self.spacing_ms / self.taken_ms, 0)

    @rule("Load that is left", u.SHARE)
    def left_share(self) -> Formula:
        """Of what the replica would carry with every hit."""
        return 1 / (1 + self.spacing_ms * (self.others + 1) / self.held_ms)


class PhaseReader(Table, title="Prefill pools of each phase", prefix="reader"):
    """One row for each service phase. In split serving, prefixes are cached on the replicas that read prompts."""

    @property
    def phase(self) -> Phase:
        return self.beside(Phase)

    @link(Prefill, "Prefill pool's row")
    def prefill(self) -> Formula:
        """That of the phase's deployment."""
        return self.phase.deployment_row

    @link(Candidate, "Prefill candidate's row")
    def candidate(self) -> Formula:
        """The layout that reads its prompts."""
        return self.prefill.candidate.position

    @rule("Caches that fit", u.DECIMAL)
    def caches(self) -> Formula:
        """On a prefill replica."""
        room_bytes = self.candidate.replica.reading_room_gib * u.BYTES_PER_GIB
        return room_bytes / max_(self.beside(Prompts).prompt_bytes, 1)

    @rule("Time between prompts", u.FINE_MS)
    def between_ms(self) -> Formula:
        """On a prefill replica that takes all that it could with every hit; 0 if serving cannot be split."""
        prompts_per_s = self.prefill.prompts_per_s
        return if_(prompts_per_s > 0, u.MS_PER_SECOND / prompts_per_s, 0)

    @rule("Prefixes are pushed out early by", u.MS)
    def short_ms(self) -> Formula:
        """On such a replica."""
        return max_(self.phase.owner.kept_ms - idle_ms(self.caches, self.between_ms, self.prefill.handed_ms), 0)

    @rule("Hits may be lost", u.FLAG)
    def may_miss(self) -> Formula:
        """Whether a mean prompt that misses is still read in time."""
        ask = self.prefill.deployment
        return self.candidate.first_ms_with(ask.request.colder) * self.prefill.slowness < ask.ttft_limit_ms

    @rule("Time added between prompts", u.FINE_MS)
    def spacing_ms(self) -> Formula:
        """For the hits that are lost or, if none may be, to leave them room."""
        missed_ms = self.between_ms * self.prefill.deployment.request.colder
        return added_ms(self.short_ms, self.caches, self.phase.owner.kept_ms, missed_ms, self.may_miss)

    @rule("More prefill replicas", u.FACTOR)
    def scale(self) -> Formula:
        """For that, and for bursts."""
        return if_(self.spacing_ms > 0, 1 + self.spacing_ms / self.between_ms, 1) * self.phase.burst
