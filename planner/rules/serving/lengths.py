"""A set-up with a request's lengths and speed targets."""

from planner.formula import Formula, Key, Table, if_, max_, min_, otherwise, round_down, rule
from planner.rules import units as u
from planner.rules.inputs.asks import DEFAULT_OUTPUT_TOKENS
from planner.rules.serving.requests import Request
from planner.rules.serving.setups import Setup

NO_LIMIT_SECONDS = 1e6


class DeploymentLengths(Table):
    """A request, on its set-up. The memory and speed rules add to it."""

    setup = Key(Setup, "Set-up's row")

    @property
    def request(self) -> Request:
        return self.beside(Request)

    @property
    def context(self) -> Formula:
        return self.request.context

    @property
    def longest_tokens(self) -> Formula:
        return self.request.longest_tokens

    @rule("Writes answers", u.FLAG)
    def writes(self) -> Formula:
        """An encoder only reads."""
        return self.setup.model.encoder == u.NO

    @rule("Answer length", u.MEAN_TOKENS)
    def output_tokens(self) -> Formula:
        """The tokens written for each request."""
        usual = min_(DEFAULT_OUTPUT_TOKENS, round_down(self.context / 2))
        return if_(self.writes, otherwise(self.request.output_tokens, usual), 0)

    @rule("Prompt length", u.MEAN_TOKENS)
    def input_tokens(self) -> Formula:
        """The context, less the answer."""
        return max_(self.context - self.output_tokens, 1)

    @rule("Prompt already cached", u.SHARE)
    def prefix_hit_rate(self) -> Formula:
        """The share of a prompt that need not be read again. An encoder keeps no cache."""
        return if_(self.writes, self.request.prefix_hit_rate, 0)

    @rule("Time allowed for a token", u.MS)
    def tpot_limit_ms(self) -> Formula:
        """The speed target, as a time. It does not bind an encoder."""
        return u.MS_PER_SECOND * if_(self.writes, 1 / self.request.tokens_per_second, NO_LIMIT_SECONDS)

    @rule("Time allowed for the first token", u.MS)
    def ttft_limit_ms(self) -> Formula:
        """Very long if there is no limit."""
        return u.MS_PER_SECOND * otherwise(self.request.ttft_seconds, NO_LIMIT_SECONDS)

    @rule("Time allowed for the wait in benchmarks", u.MS)
    def crowded_limit_ms(self) -> Formula:
        """The same, but very long for a service's rate of requests, whose queue is worked out for random arrivals."""
        at_random = self.request.by_rate & (self.request.uneven_prompts > 0)
        return if_(at_random, u.MS_PER_SECOND * NO_LIMIT_SECONDS, self.ttft_limit_ms)

    @rule("Request is allowed", u.FLAG)
    def allowed(self) -> Formula:
        """Whether the model accepts this length, a prompt fits beside the answer, and the engine has the kernels."""
        within = (self.longest_tokens <= self.setup.model.max_context) & (self.output_tokens < self.context)
        return within & self.setup.supported

    @rule("Cached for a request", u.ELEMENTS)
    def request_elements(self) -> Formula:
        """At full context."""
        return self.setup.model.cache_elements(self.context)

    @rule("Cache for a request", u.FINE_GIB)
    def request_gib(self) -> Formula:
        """One copy of the model's memory of a conversation at full context, with any fixed state and draft."""
        return (self.cache_bytes(self.request_elements, self.context) + self.setup.state_bytes) / u.BYTES_PER_GIB

    def cache_bytes(self, elements: Formula, tokens: Formula) -> Formula:
        """One copy, with the draft's."""
        setup = self.setup
        return (elements * setup.cache_element_bytes + setup.cache_extra_bytes * tokens) * setup.draft_cache_scale
