"""The work that a service's long and uncached prompts make, against its mean one, whatever the layout."""

from planner.formula import Formula, Table, if_, link, max_, round_, rule
from planner.formula.values import NOISE_DIGITS
from planner.rules import units as u
from planner.rules.inputs.models import Model
from planner.rules.plan.phases import Phase
from planner.rules.serving.deployments import Deployment, attention_flops
from planner.rules.serving.rates import TunedSetup


class Prompts(Table, title="Prompts of each phase", prefix="prompts"):
    """One row for each service phase."""

    @property
    def phase(self) -> Phase:
        return self.beside(Phase)

    @link(Deployment, "Deployment's row")
    def deployment(self) -> Formula:
        """The phase's."""
        return self.phase.deployment_row

    @link(TunedSetup, "Set-up's row")
    def tuned(self) -> Formula:
        """That deployment's."""
        return self.deployment.setup.position

    @link(Model, "Model's row")
    def model(self) -> Formula:
        """The phase's."""
        return self.phase.model_row.position

    @rule("Tokens behind one of the slowest prompt", u.MEAN_TOKENS)
    def slowest_behind_tokens(self) -> Formula:
        """On average: half of it, or for an encoder all."""
        return self.phase.slowest_tokens / if_(self.phase.writes, 2, 1)

    @rule("Attention work for a token of the slowest prompt", u.FLOPS)
    def slowest_flops(self) -> Formula:
        """That prompt is not cached."""
        return attention_flops(self.model, self.tuned, self.slowest_behind_tokens)

    @rule("Attention work for a token, without hits", u.FLOPS)
    def missed_flops(self) -> Formula:
        """In a mean prompt that is not cached."""
        return attention_flops(self.model, self.tuned, self.phase.input_tokens / 2)

    def _more_work(self, tokens: Formula, token_flops: Formula) -> Formula:
        ask, tuned = self.deployment, self.tuned
        whole_ms = tokens * (tuned.token_ms + token_flops / tuned.attention_flops_per_ms)
        mean_ms = ask.prefill_tokens * tuned.token_ms + ask.prompt_attention_ms
        return max_(round_(whole_ms / mean_ms - 1, NOISE_DIGITS), 0)

    @rule("More work on the slowest prompt", u.FACTOR)
    def longer(self) -> Formula:
        """As a share of that on the mean prompt, with its hits."""
        return self._more_work(self.phase.slowest_tokens, self.slowest_flops)

    @rule("More work on a prompt without hits", u.FACTOR)
    def colder(self) -> Formula:
        """The same, for a mean prompt that is not cached."""
        return if_(self.deployment.prefix_hit_rate > 0, self._more_work(self.phase.input_tokens, self.missed_flops), 0)

    @rule("Prompts waited for at half load", u.FINE_AMOUNT)
    def uneven_prompts(self) -> Formula:
        """In mean prompts. Hits do not shorten the prompts that are waited behind, since those are the misses."""
        return self.phase.unevenness * (1 + self.colder)

    @rule("Cache for a prompt", u.BYTES)
    def prompt_bytes(self) -> Formula:
        """One copy, with any fixed state."""
        return self.deployment.prompt_bytes

    @rule("Prefixes' turnover", u.FINE_AMOUNT)
    def turnover(self) -> Formula:
        """Prompts a ms that one GiB keeps until their next turn. Huge if they need not stay."""
        return u.BYTES_PER_GIB / max_(self.prompt_bytes * self.phase.owner.kept_ms, 1)
