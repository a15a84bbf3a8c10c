"""The calculator's one row, with the details that a grid leaves out."""

from functools import partial

from planner.formula import Formula, Rule, fixed, if_, join, known, round_up, rule, when
from planner.rules import units as u
from planner.rules.grid.rows import Costed
from planner.rules.inputs.asks import Calculator
from planner.rules.inputs.prices import term_words
from planner.rules.serving.utilisation import STEP_FIGURES, step_figures
from planner.rules.words import dollars, split_words


class Calculation(Costed, title="Calculator workings", prefix="calculation"):
    def asked(self, axis: str) -> Formula:
        return Calculator().cell(axis)

    @rule("Most users on a replica", u.USERS)
    def most_users(self) -> Formula:
        """Within memory and the speed targets."""
        return when(self.feasible, self.batch)

    @rule("Weights", u.GIB)
    def gpu_weights_gib(self) -> Formula:
        """The model's share of each GPU."""
        return when(self.feasible, self.candidate.replica.weights_gib)

    @rule("Engine's overhead", u.GIB)
    def gpu_overhead_gib(self) -> Formula:
        """The serving program's own working memory."""
        return when(self.feasible, self.candidate.replica.overhead_gib)

    @rule("Users' cache", u.GIB)
    def gpu_cache_gib(self) -> Formula:
        """The model's memory of the conversations on that GPU."""
        ask, replica = self.deployment, self.candidate.replica
        request_gib = replica.cache_bytes(ask.held_tokens, ask.held_window_tokens) / u.BYTES_PER_GIB
        return when(self.feasible, request_gib * self.pool_requests)

    @rule("Requests' worth of cache on a GPU", u.DECIMAL)
    def pool_requests(self) -> Formula:
        """The requests in its cache, times its stage's share of the layers."""
        return round_up((self.others + 1) / self.candidate.replica.pools) * self.candidate.replica.stage_share

    @rule("Free", u.GIB)
    def gpu_free_gib(self) -> Formula:
        """Room for more users, and the safety margin."""
        used = self.gpu_weights_gib + self.gpu_overhead_gib + self.gpu_cache_gib
        return when(self.feasible, self.deployment.setup.gpu.memory_gib - used)

    @rule("The request", u.TEXT)
    def request_words(self) -> Formula:
        """What the chart of cost against speed compares, in a sentence."""
        ask = self.deployment
        lengths = join(fixed(ask.input_tokens), " tokens and answers of ", fixed(ask.output_tokens))
        writes = join(", with prompts of ", lengths, ", ", term_words(Calculator.term), ".")
        return join(self.model, if_(ask.writes, writes, " writes no answers."))

    @rule("The answer", u.TEXT)
    def sentence(self) -> Formula:
        """The calculation in a sentence."""
        cost = if_(known(self.cost_per_month), join(", at ", dollars(self.cost_per_month), " a month"), "")
        needs = join(self.model, " needs ", fixed(self.fewest_gpus), " × ", self.gpu, " for this load", cost, ".")
        return join(when(self.feasible, join(needs, split_words(self.splits, self.together_gpus), " ")), self.note)


def _step_figure(row: Calculation, name: str) -> Formula:
    figure = step_figures(row.candidate, row.splits, row.others, row.tpot_ms)[name]
    return when(known(row.tpot_ms), figure * row.slowness if name.endswith("_ms") else figure)


for _name, (_label, _unit, _meaning) in STEP_FIGURES.items():
    Calculation.declare(_name, Rule(_label, _unit, _meaning, partial(_step_figure, name=_name)))
