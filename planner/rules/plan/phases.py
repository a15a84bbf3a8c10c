"""Each service's phases: as it is now, after a migration, and as it was tested."""

from math import log

from planner.formula import BLANK, Formula, Given, Key, Table, Term, find, if_, link, ln, max_, min_, otherwise, rule
from planner.rules import units as u
from planner.rules.inputs.hardware import AUTO, SPLIT, TOGETHER
from planner.rules.inputs.models import Model
from planner.rules.inputs.services import CONCURRENT, LATE_SHARES, RATE
from planner.rules.plan.profiles import Profile, if_given

LEAST_MISSES = 1e-9  # keeps a logarithm finite


class Phase(Table, title="Service phases", prefix="phase"):
    """A service before its migration, after it, or as it was tested. Without a test, the last repeats the first."""

    owner = Key(Profile, "Service's row")
    migrated = Given("After the migration", u.FLAG, "Whether this is the service's second phase.")
    as_tested = Given("As tested", u.FLAG, "Whether this row stands for the conditions of the service's load test.")
    deployment_row = Given("Deployment's row", u.INDEX, "Its row among the deployments.")

    @rule("Takes the test's conditions", u.FLAG)
    def replays(self) -> Formula:
        """Whether it stands for a load test that the service has."""
        return self.as_tested & self.owner.has_test

    def _unless_tested(self, name: str, now: Formula) -> Formula:
        return if_(self.replays, self.owner.service.cell(f"measured_{name}"), now)

    def _chosen(self, name: str) -> Formula:
        now, later = self.owner.service.cell(name), self.owner.service.cell(f"migration_{name}")
        return self._unless_tested(name, if_(self.migrated, if_given(later, now), now))

    @rule("Model", u.TEXT)
    def model(self) -> Formula:
        """The model in this phase."""
        return self._chosen("model")

    @rule("GPU", u.TEXT)
    def gpu(self) -> Formula:
        """The GPU in this phase."""
        return self._chosen("gpu")

    @rule("Weight format", u.TEXT)
    def weights(self) -> Formula:
        """The weight format in this phase."""
        return self._chosen("weights")

    @rule("Cache format", u.TEXT)
    def kv_cache(self) -> Formula:
        """The cache format in this phase."""
        return self._unless_tested("kv_cache", self.owner.service.kv_cache)

    @rule("Serving engine", u.TEXT)
    def engine(self) -> Formula:
        """The engine in this phase."""
        return self._unless_tested("engine", self.owner.service.engine)

    @rule("Tokens guessed ahead", u.TOKENS)
    def draft_tokens(self) -> Formula:
        """In this phase."""
        return self._unless_tested("draft_tokens", self.owner.service.draft_tokens)

    @rule("Tokens gained in a step, as stated", u.FINE_TOKENS)
    def accepted_tokens(self) -> Formula:
        """The service's own figure, in every phase; empty if it gives none."""
        return otherwise(self.owner.service.accepted_tokens, BLANK)

    @rule("Together or split", u.TEXT)
    def serving(self) -> Formula:
        """No estimate overrules a load test unasked."""
        service = self.owner.service
        as_tested = if_(service.measured_serving == SPLIT, SPLIT, TOGETHER)
        return if_(self.replays | (self.tested & (service.serving == AUTO)), as_tested, service.serving)

    @rule("Layout to use", u.TEXT)
    def layout(self) -> Formula:
        """The service's own, in every phase. A load test says only how many GPUs it had."""
        return if_(self.replays, AUTO, self.owner.service.layout)

    @rule("Prompt", u.MEAN_TOKENS)
    def input_tokens(self) -> Formula:
        """Its mean length in this phase."""
        return self._unless_tested("input_tokens", self.owner.input_tokens)

    @rule("Answer and thinking", u.MEAN_TOKENS)
    def output_tokens(self) -> Formula:
        """Their mean length in this phase."""
        return self._unless_tested("output_tokens", self.owner.output_tokens)

    @rule("Prompt already cached", u.SHARE)
    def prefix_hit_rate(self) -> Formula:
        """The share in this phase."""
        return self._unless_tested("prefix_hit_rate", self.owner.prefix_hit_rate)

    @rule("Speed for each user", u.TOKENS_PER_S)
    def tokens_per_second(self) -> Formula:
        """The target in this phase."""
        return self._unless_tested("tokens_per_second", self.owner.tokens_per_second)

    @rule("Longest wait for the first word", u.SECONDS)
    def ttft_seconds(self) -> Formula:
        """The limit in this phase."""
        return self._unless_tested("ttft_seconds", self.owner.ttft_seconds)

    @rule("That wait holds for", u.TEXT)
    def ttft_percentile(self) -> Formula:
        """The mean, or a percentile."""
        return self._unless_tested("ttft_percentile", self.owner.service.ttft_percentile)

    @rule("Rarity of a longer wait", u.FACTOR)
    def tail(self) -> Term:
        """The logarithm of 10, 20 or 100, if one request in so many may wait longer. 0 for the mean."""
        tail: Term = 0
        for name, late in LATE_SHARES.items():
            tail = if_(self.ttft_percentile == name, -log(late), tail)
        return tail

    @rule("Bursts within the busiest minute", u.RATIO)
    def burst(self) -> Formula:
        """The service's, where a percentile limits a rate of requests. A load test is taken to have had none."""
        counts = (self.tail > 0) & (self.basis != CONCURRENT) & ~self.tested
        return if_(counts, self.owner.service.burst, 1)

    @rule("Rarity among cache misses", u.FACTOR)
    def missed_tail(self) -> Formula:
        """A request is taken to hit or to miss whole. Not above 0 if the misses are too few to count."""
        return self.tail + if_(self.writes, ln(max_(1 - self.prefix_hit_rate, LEAST_MISSES)), 0)

    @rule("Prompt that must start in time", u.MEAN_TOKENS)
    def slowest_tokens(self) -> Formula:
        """The miss that lies at the percentile. 0 if the limit is on the mean, or only hits need meet it."""
        tokens = self.input_tokens * (1 + self.owner.spread * (self.missed_tail - 1))
        most = max_(min_(self.owner.most_input_tokens, self.model_row.max_context), self.input_tokens)
        return if_(self.missed_tail > 0, min_(max_(tokens, 0), most), 0)

    @rule("Prompts waited for, by their spread", u.FINE_AMOUNT)
    def unevenness(self) -> Formula:
        """At half load: the Pollaczek-Khinchine mean, with an exponential tail for a percentile."""
        return max_(self.tail, 1) * (1 + self.owner.spread**2) / 2

    @rule("Has a load test", u.FLAG)
    def tested(self) -> Formula:
        """Whether the service's load test ran on this phase's model and GPU."""
        service = self.owner.service
        return self.owner.has_test & (service.measured_gpu == self.gpu) & (service.measured_model == self.model)

    @rule("Capacity is counted in", u.TEXT)
    def basis(self) -> Formula:
        """The service's measure of demand, or requests a second where a load test counts those."""
        return if_(self.tested, RATE, self.owner.service.basis)

    @link(Model, "Model's row")
    def model_row(self) -> Formula:
        """Its row among the models."""
        return find(self.model, Model.name, users_text=True)

    @rule("Writes answers", u.FLAG)
    def writes(self) -> Formula:
        """An encoder only reads."""
        return self.model_row.encoder == u.NO

    @rule("Mean request", u.MEAN_TOKENS)
    def context(self) -> Formula:
        """Prompt plus answer."""
        return self.input_tokens + if_(self.writes, self.output_tokens, 0)

    @rule("Longest request", u.MEAN_TOKENS)
    def longest_tokens(self) -> Formula:
        """One request of this length must fit. A load test had only to hold its mean one."""
        usual = self.owner.long_input_tokens + if_(self.writes, self.owner.long_output_tokens, 0)
        return max_(if_(self.replays, 0, otherwise(self.owner.service.longest_tokens, usual)), self.context)
