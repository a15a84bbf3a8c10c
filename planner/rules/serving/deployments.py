"""The work that a request's prompt and answer make, whatever the layout."""

from planner.formula import Formula, if_, max_, min_, rule
from planner.rules import units as u
from planner.rules.inputs.coefficients import Tuning
from planner.rules.inputs.hardware import AUTO, SPLIT
from planner.rules.inputs.models import Model
from planner.rules.serving.memory import DeploymentMemory
from planner.rules.serving.rates import TunedSetup


def attention_flops(model: Model, tuned: TunedSetup, behind_tokens: Formula) -> Formula:
    """For one token of a prompt."""
    chosen = model.decode_attention_flops * min_(behind_tokens, model.sparse_tokens)
    windowed = model.window_attention_flops * min_(behind_tokens, model.window_tokens)
    return tuned.pair_flops * behind_tokens + chosen + windowed


class Deployment(DeploymentMemory, title="Deployments", prefix="deployment"):
    @rule("Prompt tokens to read", u.MEAN_TOKENS)
    def prefill_tokens(self) -> Formula:
        """Those that are not already cached."""
        return max_(self.input_tokens * (1 - self.prefix_hit_rate), 1)

    @rule("Tokens behind a prompt token", u.MEAN_TOKENS)
    def behind_tokens(self) -> Formula:
        """On average: the cached part, and half of the rest. An encoder looks at them all."""
        return self.input_tokens - if_(self.writes, self.prefill_tokens / 2, 0)

    @rule("Attention work on a prompt", u.FLOPS)
    def prefill_flops(self) -> Formula:
        """It grows with the square of the prompt, except in windows and on the tokens that sparse attention picks."""
        return self.prefill_tokens * attention_flops(self.setup.model, self.tuned, self.behind_tokens)

    @rule("Attention on a prompt", u.FINE_MS)
    def prompt_attention_ms(self) -> Formula:
        """On one GPU."""
        return self.prefill_flops / self.tuned.attention_flops_per_ms

    @rule("Tokens cached while writing", u.MEAN_TOKENS)
    def mean_tokens(self) -> Formula:
        """The prompt and half the answer."""
        return self.input_tokens + self.output_tokens / 2

    @rule("Tokens in windows while writing", u.MEAN_TOKENS)
    def mean_window_tokens(self) -> Formula:
        """No more than the window."""
        return min_(self.mean_tokens, self.setup.model.window_tokens)

    @rule("Tokens read while writing", u.MEAN_TOKENS)
    def read_tokens(self) -> Formula:
        """All that are cached, unless attention is sparse."""
        sparse_tokens = self.setup.model.sparse_tokens
        return if_(sparse_tokens > 0, min_(self.mean_tokens, sparse_tokens), self.mean_tokens)

    @rule("Index read for other tokens", u.BYTES)
    def index_bytes(self) -> Formula:
        """Sparse attention reads the index of the tokens that it passes over, too."""
        return (
            self.setup.model.indexer_elements * self.setup.cache_element_bytes * (self.mean_tokens - self.read_tokens)
        )

    @rule("Attention on the cache", u.FINE_MS)
    def cache_attention_ms(self) -> Formula:
        """The arithmetic for one new token, on one GPU."""
        flops = self.setup.model.decode_attention_flops * self.read_tokens
        return flops / (self.tuned.flops_per_ms * self.tuned[Tuning.cache_compute])

    @rule("Share of a start that stalls others", u.FACTOR)
    def interruption(self) -> Formula:
        """Short prompts are read several at a time, and share one start."""
        shared_tokens = self.prefill_tokens + self.setup.step_tokens * self.tuned[Tuning.shared_start]
        return self.tuned[Tuning.interruption] * self.prefill_tokens / shared_tokens

    @rule("Share of a prompt in each token", u.FACTOR)
    def stall_share(self) -> Formula:
        """While one answer is written, each other request brings one new prompt."""
        return self.tuned[Tuning.stall] / max_(self.output_tokens, 1)

    @rule("May be split", u.FLAG)
    def can_split(self) -> Formula:
        """No run splits a dense model, so that is done only if it is asked for."""
        unasked = (self.request.serving == AUTO) & (self.setup.model.experts > 0)
        return self.allowed & self.writes & (self.must_split | unasked)

    @rule("Must be split", u.FLAG)
    def must_split(self) -> Formula:
        """Whether that is asked for, of a model that writes."""
        return self.writes & (self.request.serving == SPLIT)

    @rule("Slow end of the range, if split", u.RATIO)
    def split_slow(self) -> Formula:
        """For prefill: one real run in ten takes longer than this times the estimate."""
        return self.setup.split_confidence.split_slow

    @rule("Cached for a prompt", u.ELEMENTS)
    def prompt_elements(self) -> Formula:
        """Once it has been read."""
        return self.setup.model.cache_elements(self.input_tokens)

    @property
    def prompt_bytes(self) -> Formula:
        """One copy of a prompt's cache, with any fixed state."""
        return self.cache_bytes(self.prompt_elements, self.input_tokens) + self.setup.model.state_bytes

    @rule("Sending a prompt's cache", u.FINE_MS)
    def handing_ms(self) -> Formula:
        """In split serving, if one GPU sent it all."""
        return self.prompt_bytes / self.tuned.handover_bytes_per_ms

    @rule("Steps that a prompt fills", u.FINE_AMOUNT)
    def prompt_steps(self) -> Formula:
        """Of the most that the engine works on at once."""
        return self.prefill_tokens / self.setup.step_tokens

    @rule("Prompts waited for at half load", u.FINE_AMOUNT)
    def queued(self) -> Formula:
        """In split serving, in each queue for prefill: as measured, or more where a percentile calls for that."""
        return max_(self.tuned[Tuning.prefill_queue], self.request.uneven_prompts)

    @rule("Further wait at half load", u.MS)
    def delay_ms(self) -> Formula:
        """In split serving, however short the prompts."""
        return self.tuned[Tuning.prefill_wait_ms]

    @rule("Peak bytes for a ms of each token", u.BYTES)
    def peak_step_bytes(self) -> Formula:
        """What one GPU could read in a step, for each ms between an answer's tokens."""
        return self.tuned.bytes_per_ms * self.tuned.accepted_tokens

    @rule("An answer's token at peak rate", u.FINE_MS)
    def peak_answer_ms(self) -> Formula:
        """The least time that one GPU could take over it."""
        return self.tuned.peak_token_ms + self.cache_attention_ms * self.tuned[Tuning.cache_compute]

    @rule("A token at peak rate", u.FINE_MS)
    def peak_token_ms(self) -> Formula:
        """The least time that one GPU could take over an answer's token, with its share of the prompt."""
        tuned = self.tuned
        prompt = self.prefill_tokens * tuned.peak_token_ms + self.prefill_flops / tuned.flops_per_ms
        return if_(self.writes, self.peak_answer_ms + prompt / max_(self.output_tokens, 1), prompt)
