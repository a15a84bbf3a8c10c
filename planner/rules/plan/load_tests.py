"""What a load test says of a service whose lengths, formats or targets are no longer those that it ran on."""

from math import log

from planner.formula import (
    Formula,
    Key,
    Table,
    abs_,
    find_or,
    greatest,
    if_,
    known,
    link,
    ln,
    max_,
    min_,
    rule,
    total,
    when,
)
from planner.rules import units as u
from planner.rules.inputs.coefficients import Confidence
from planner.rules.inputs.hardware import AUTO, Layout
from planner.rules.inputs.services import Service
from planner.rules.plan.phases import Phase
from planner.rules.plan.profiles import Profile
from planner.rules.plan.queues import PhaseCandidate
from planner.rules.serving.candidates import Candidate, Prefill
from planner.rules.serving.capacity import CAUTION
from planner.rules.serving.deployments import Deployment
from planner.rules.serving.verdicts import Verdict

HALF_A_TOKEN = 0.5  # a test's lengths are kept in whole tokens
FULL_RANGE_RATIO = 2  # an assumption: scaled this far, a test is no surer than an estimate


class LoadTest(Table, title="Load tests", prefix="load_test"):
    """One row for each service, and another after its migration. A service that names no model has no phases."""

    profile = Key(Profile, "Service's row")
    phase = Key(Phase, "Phase's row")
    as_tested = Key(Phase, "Row of the phase as tested")

    @property
    def service(self) -> Service:
        return self.profile.service

    @property
    def has_model(self) -> Formula:
        return self.phase.position > 0

    @link(Deployment, "Deployment's row")
    def deployment(self) -> Formula:
        """0 for a service that names no model."""
        return if_(self.has_model, self.phase.deployment_row, 0)

    @rule("Has a load test", u.FLAG)
    def applies(self) -> Formula:
        """Whether the service's test ran on the model and GPU of this phase."""
        return if_(self.has_model, self.phase.tested, self.profile.tested)

    @rule("Same formats", u.FLAG)
    def same_formats(self) -> Formula:
        """Whether the weights, the cache, the engine and any speculation are as tested."""
        now, then = self.deployment.setup, Deployment(self.as_tested.deployment_row).setup
        names = (self.phase.kv_cache == self.as_tested.kv_cache) & (self.phase.engine == self.as_tested.engine)
        same = (now.format.position == then.format.position) & (self.phase.draft_tokens == self.as_tested.draft_tokens)
        return if_(self.has_model, same & names & self.same_replica, True)

    @rule("Pinned to the tested size", u.FLAG)
    def pinned_alike(self) -> Formula:
        """Whether a pinned layout has as many GPUs as the test had."""
        return Layout(find_or(self.phase.layout, Layout.name, 1)).gpus == self.service.measured_gpus

    @rule("Same kind of replica", u.FLAG)
    def same_replica(self) -> Formula:
        """Whether it is together or split as it was tested, and any pinned layout could have been the tested one."""
        ask, pinned = self.deployment, self.phase.layout
        as_pinned = (ask.must_split | self.pinned_alike) & (ask.beside(Verdict).most_gpus > 0)
        same_way = ask.must_split == Deployment(self.as_tested.deployment_row).must_split
        return if_(self.has_model, same_way & ((pinned == AUTO) | as_pinned), True)

    @rule("Same lengths", u.FLAG)
    def same_lengths(self) -> Formula:
        """Whether prompts, answers and the cached share are as tested."""
        profile, service = self.profile, self.service
        prompts = profile.input_tokens == service.measured_input_tokens
        answers = abs_(profile.output_tokens - service.measured_output_tokens) <= HALF_A_TOKEN
        return if_(
            self.applies, prompts & answers & (profile.prefix_hit_rate == service.measured_prefix_hit_rate), True
        )

    @rule("Same targets", u.FLAG)
    def same_targets(self) -> Formula:
        """Whether both speed targets are as tested."""
        now, then = self.phase, self.as_tested
        wait = if_(self.has_model, (now.ttft_seconds == then.ttft_seconds) & (now.tail == then.tail), True)
        return if_(
            self.applies, (self.profile.tokens_per_second == self.service.measured_tokens_per_second) & wait, True
        )

    @rule("Untried", u.FLAG)
    def untried(self) -> Formula:
        """Whether the service now has another format, or a stricter target, than the test."""
        now, then = self.phase, self.as_tested
        wait = if_(self.has_model, (now.ttft_seconds < then.ttft_seconds) | (now.tail > then.tail), False)
        faster = self.profile.tokens_per_second > self.service.measured_tokens_per_second
        return if_(self.applies, ~self.same_formats | faster | wait, False)

    @rule("Conditions have changed", u.FLAG)
    def changed(self) -> Formula:
        """Whether the test no longer stands as it is."""
        return self.applies & ~(self.same_formats & self.same_lengths & self.same_targets)

    def _estimated(self, phase: Phase) -> Formula:
        own = PhaseCandidate.phase.position == phase.position
        return if_(
            self.changed, greatest(PhaseCandidate.capacity, own, PhaseCandidate.gpus == self.service.measured_gpus), 0
        )

    @rule("Estimate as tested", u.REQUESTS_PER_S)
    def estimate_then(self) -> Formula:
        """For a replica of the tested size, on the test's conditions; 0 if there is none."""
        return self._estimated(self.as_tested)

    @rule("Estimate now", u.REQUESTS_PER_S)
    def estimate_now(self) -> Formula:
        """For a replica of the tested size, on the service's conditions; 0 if there is none."""
        return self._estimated(self.phase)

    @rule("Best estimate for a GPU as tested", u.REQUESTS_PER_S)
    def best_then(self) -> Formula:
        """On any layout, on the test's conditions; 0 if the estimate cannot serve them."""
        own = PhaseCandidate.phase.position == self.as_tested.position
        return if_(self.changed, greatest(PhaseCandidate.gpu_capacity, own), 0)

    @rule("Measured over estimated", u.FACTOR)
    def correction(self) -> Formula:
        """What the estimate is multiplied by on a layout that was not tested. 1 where no test says."""
        service = self.service
        return if_(self.best_then > 0, service.measured_requests_per_second / service.measured_gpus / self.best_then, 1)

    @rule("Prompt tokens read, against the test", u.FACTOR)
    def reading(self) -> Formula:
        """Those that are not cached; at least one."""
        then = self.service.measured_input_tokens * (1 - self.service.measured_prefix_hit_rate)
        return if_(self.changed, max_(self.profile.input_tokens - self.profile.cached_tokens, 1) / max_(then, 1), 1)

    def _length_ratios(self) -> tuple[Formula, ...]:
        prompts = self.profile.input_tokens / self.service.measured_input_tokens
        return prompts, self.reading, self.profile.output_tokens / self.service.measured_output_tokens

    @rule("Capacity against the test, by lengths", u.FACTOR)
    def by_lengths(self) -> Formula:
        """With no estimate to go by, as if the length that grew most were all of a request's work."""
        return when(self.changed & ~self.untried, 1 / max_(*self._length_ratios()))

    @rule("Request is too long", u.FLAG)
    def too_long(self) -> Formula:
        """No test makes up for a stated or changed length that is past the model's limit."""
        past = self.phase.longest_tokens > self.deployment.setup.model.max_context
        return if_(self.has_model & (self.changed | known(self.service.longest_tokens)), past, False)

    @rule("Capacity against the test", u.FACTOR)
    def ratio(self) -> Formula:
        """Of a replica of the tested size. Empty if the test says nothing of one."""
        estimated = when((self.estimate_then > 0) & (self.estimate_now > 0), self.estimate_now / self.estimate_then)
        scaled = if_(self.best_then > 0, estimated, self.by_lengths)
        return when(self.applies & ~self.too_long & self.same_replica, if_(self.changed, scaled, 1))

    @rule("Share of the estimate's range", u.SHARE)
    def doubt(self) -> Formula:
        """It grows with the scaling. With another format or a stricter target, it is all of it."""
        grown = min_(abs_(ln(self.ratio)) / log(FULL_RANGE_RATIO), 1)
        return if_(known(self.ratio) & (self.best_then > 0), if_(self.untried, 1, grown), 0)

    @link(Confidence, "Range's row")
    def confidence(self) -> Formula:
        """That of the model and GPU on one server."""
        return if_(self.has_model, Candidate(self.deployment.beside(Prefill).before + 1).replica.confidence.position, 1)

    @rule("Scaled load test", u.REQUESTS_PER_S)
    def expected_capacity(self) -> Formula:
        """What a replica of the tested size carries now."""
        return when(known(self.ratio), self.service.measured_requests_per_second * self.ratio)

    @rule("Scaled load test, at slow speed", u.REQUESTS_PER_S)
    def slow_capacity(self) -> Formula:
        """At the slow end of its range."""
        return when(known(self.ratio), self.expected_capacity / self.confidence.slow**self.doubt)

    @rule("Scaled load test, at fast speed", u.REQUESTS_PER_S)
    def fast_capacity(self) -> Formula:
        """At the fast end of its range. With no estimate, as if the length that grew least were all the work."""
        by_lengths = self.service.measured_requests_per_second / min_(*self._length_ratios())
        by_estimate = self.expected_capacity / self.confidence.fast**self.doubt
        return when(known(self.ratio), if_(self.changed & (self.best_then == 0), by_lengths, by_estimate))

    @rule("Load that a replica carries", u.REQUESTS_PER_S)
    def capacity(self) -> Formula:
        """One of the tested size, by the load test; empty if the test says nothing of it."""
        return if_(CAUTION, self.slow_capacity, self.expected_capacity)

    @rule("Load test is used", u.COUNT)
    def used(self) -> Formula:
        """1 if the test gives the capacity in this phase, or corrects the estimate."""
        return if_(known(self.ratio) | (self.best_then > 0), 1, 0)

    @rule("Load test is scaled", u.COUNT)
    def scaled(self) -> Formula:
        """1 if it is used on conditions that it did not run on."""
        return if_(self.changed, self.used, 0)

    @rule("Load test is not used", u.COUNT)
    def unused(self) -> Formula:
        """1, on the service's first row, if it has a test that no phase uses."""
        used = total(LoadTest.used, LoadTest.profile.position == self.profile.position)
        return if_(self.profile.has_test & (self.phase.position == self.service.first_phase), if_(used > 0, 0, 1), 0)
