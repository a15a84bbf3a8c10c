"""Grid rows and the calculator: GPUs, speed and cost for a number of users."""

from functools import partial

from planner.formula import Formula, Key, Rule, choose, if_, known, round_, round_up, rule, when
from planner.formula.values import NOISE_DIGITS, SHOWN_DIGITS
from planner.rules import units as u
from planner.rules.inputs.asks import LOAD_AXES, Ask, OnAxes
from planner.rules.inputs.assumptions import Guard
from planner.rules.serving.deployments import Deployment
from planner.rules.serving.prefill import busy_in_a_loop, queueing
from planner.rules.serving.sizing import LIMITS, Sized

SHOWN_AS_ASKED = ("model", "gpu", "context", "users", "spare_replicas")  # the axes that Costed has columns for


class Costed(Sized):
    deployment = Key(Deployment, "Deployment's row")

    def asked(self, axis: str) -> Formula:
        """The row's value for its users, headroom or spare replicas."""
        raise NotImplementedError

    @rule("Model", u.TEXT)
    def model(self) -> Formula:
        """The model to serve."""
        return self.deployment.request.model

    @rule("GPU", u.TEXT)
    def gpu(self) -> Formula:
        """The GPU to serve it on."""
        return self.deployment.request.gpu

    @rule("Context", u.TOKENS)
    def context(self) -> Formula:
        """Prompt plus answer of one request."""
        return self.deployment.context

    @rule("Users", u.USERS)
    def users(self) -> Formula:
        """Requests being answered at the same moment."""
        return self.asked("users")

    @rule("Spare replicas", u.REPLICAS)
    def spare_replicas(self) -> Formula:
        """Extra copies of the model, for failures. If serving is split, each pool has its own."""
        return self.asked("spare_replicas")

    @rule("Users with headroom", u.DECIMAL)
    def sized_load(self) -> Formula:
        """The load that the replicas are sized for."""
        return round_(self.users * (1 + self.asked("headroom")), NOISE_DIGITS)

    @rule("Replicas", u.REPLICAS)
    def replicas(self) -> Formula:
        """Running copies of the model that write answers, spares included."""
        return when(self.feasible, self.decode_gpus / self.layout.gpus)

    @rule("GPUs per layer (TP)", u.GPUS)
    def tp(self) -> Formula:
        """In the chosen layout."""
        return when(self.feasible, self.layout.tp)

    @rule("Stages (PP)", u.COUNT)
    def pp(self) -> Formula:
        """In the chosen layout."""
        return when(self.feasible, self.layout.pp)

    @rule("Limited by", u.TEXT)
    def limit(self) -> Formula:
        """What stops a replica from taking more users."""
        position = if_(self.feasible, if_(self.fewest_gpus == 1, len(LIMITS) + 1, self.limit_number), len(LIMITS) + 2)
        return choose(position, *LIMITS, "one GPU is enough", "")

    @rule("Other users on a replica", u.USERS)
    def others(self) -> Formula:
        """Beside any one user, on the busiest replica. If serving is split, spare decode replicas stand by."""
        at_work = self.replicas - if_(self.splits, self.spare_replicas, 0)
        return if_(self.feasible, round_up(self.users / at_work) - 1, 0)

    @rule("Time for each token, as estimated", u.MS)
    def estimated_tpot_ms(self) -> Formula:
        """At the load that a replica really carries, and at expected speed."""
        return self.pace.tpot_ms(self.others)

    @rule("Time for each token", u.MS)
    def tpot_ms(self) -> Formula:
        """Between two tokens of an answer (TPOT), at the load that a replica really carries."""
        return when(self.feasible & self.deployment.writes, self.estimated_tpot_ms * self.slowness)

    @property
    def answer_ms(self) -> Formula:
        return if_(known(self.tpot_ms), self.tpot_ms * self.deployment.output_tokens, 0)

    @property
    def unqueued_ms(self) -> Formula:
        """A whole request if serving is split, over the slowness of prefill."""
        return self.prefill.handed_ms + self.answer_ms / self.prefill.slowness

    @rule("Users that would keep prefill at work", u.DECIMAL)
    def saturating_users(self) -> Formula:
        """All the time, if they never queued; 0 unless serving is split."""
        readers = self.prefill_gpus / self.reader_gpus
        return if_(self.feasible & self.splits, readers * self.unqueued_ms / self.prefill.candidate.prompt_ms, 0)

    @rule("Time that prefill GPUs are at work", u.SHARE)
    def prefill_busy(self) -> Formula:
        """If each user asks again at once; 0 unless serving is split."""
        crowding = self.saturating_users * self.prefill.half_load_wait_ms / self.unqueued_ms
        return if_(self.saturating_users > 0, busy_in_a_loop(self.users, self.saturating_users, crowding), 0)

    @rule("Wait for the first word", u.MS)
    def ttft_ms(self) -> Formula:
        """From sending a request to its first token (TTFT)."""
        split = self.prefill.handed_ms + self.prefill.half_load_wait_ms * queueing(self.prefill_busy)
        together = self.candidate.ttft_ms(self.others) * self.slowness
        return when(self.feasible, if_(self.splits, split * self.prefill.slowness, together))

    @rule("Time to spare for each token", u.MS)
    def speed_margin_ms(self) -> Formula:
        """The time allowed for a token, less the time it takes."""
        return when(known(self.tpot_ms), round_(self.deployment.tpot_limit_ms - self.tpot_ms, SHOWN_DIGITS))

    @rule("Speed for each user", u.TOKENS_PER_S)
    def user_tokens_per_s(self) -> Formula:
        """How fast an answer appears."""
        return when(known(self.tpot_ms), u.MS_PER_SECOND / self.tpot_ms)

    @rule("Requests a second", u.REQUESTS_PER_S)
    def requests_per_s(self) -> Formula:
        """Finished by all users together, if each asks again at once."""
        request_ms = self.ttft_ms + self.answer_ms
        return when(self.feasible, self.users * u.MS_PER_SECOND / request_ms)

    @rule("Throughput", u.TOKENS_PER_S)
    def output_tokens_per_s(self) -> Formula:
        """Answer tokens for all users together."""
        return when(known(self.tpot_ms), self.requests_per_s * self.deployment.output_tokens)

    def _throughput_at(self, slowness: Formula) -> Formula:
        return when(known(self.tpot_ms), self.output_tokens_per_s * self.slowness / slowness)

    @rule("Throughput: low", u.TOKENS_PER_S)
    def output_tokens_per_s_low(self) -> Formula:
        """At the slow end of the 80% range."""
        return self._throughput_at(self.slow)

    @rule("Throughput: high", u.TOKENS_PER_S)
    def output_tokens_per_s_high(self) -> Formula:
        """At the fast end of the 80% range."""
        return self._throughput_at(self.fast)

    @rule("Speed evidence", u.TEXT)
    def evidence(self) -> Formula:
        """Whether this model and GPU were measured, are similar to measured ones, or are extrapolated."""
        return when(self.feasible, self.confidence.name)

    @rule("Weights", u.GIB)
    def weights_gib(self) -> Formula:
        """The memory that one copy of the model takes."""
        return self.deployment.setup.weights_gib

    @rule("Cache for all users", u.GIB)
    def kv_gib(self) -> Formula:
        """One copy of the model's memory of every conversation at full context, whether or not it fits."""
        return self.users * self.deployment.request_gib

    @rule("A GPU for a month", u.USD)
    def gpu_month_usd(self) -> Formula:
        """Empty if there is no price, or the row cannot be served."""
        price = self.deployment.setup.price_usd
        return when(self.feasible & known(price), round_(price * Guard.month_hours, SHOWN_DIGITS))

    def _cost_of(self, gpus: Formula) -> Formula:
        return when(known(self.gpu_month_usd) & known(gpus), gpus * self.gpu_month_usd)

    @rule("Cost a month", u.USD)
    def cost_per_month(self) -> Formula:
        """All the GPUs, around the clock."""
        return self._cost_of(self.fewest_gpus)

    @rule("Cost a month: low", u.USD)
    def cost_per_month_low(self) -> Formula:
        """At the fast end of the 80% range."""
        return self._cost_of(self.fast_gpus)

    @rule("Cost a month: high", u.USD)
    def cost_per_month_high(self) -> Formula:
        """At the slow end of the 80% range; empty if the targets would then be missed."""
        return self._cost_of(self.slow_gpus)

    @rule("Cost a month for each user", u.USD_CENTS)
    def cost_per_user(self) -> Formula:
        """For each request that is in flight around the clock."""
        return when(known(self.cost_per_month), self.cost_per_month / self.users)

    def _cost_per_m(self, tokens_per_s: Formula, has_tokens: Formula) -> Formula:
        month_tokens = tokens_per_s * (Guard.month_hours * u.SECONDS_PER_HOUR)
        return when(known(self.cost_per_month) & has_tokens, self.cost_per_month * u.MILLION / month_tokens)

    @rule("Cost of a million answer tokens", u.USD_CENTS)
    def cost_per_m_output_tokens(self) -> Formula:
        """If the users are busy around the clock. Reading their prompts is included."""
        return self._cost_per_m(self.requests_per_s * self.deployment.output_tokens, known(self.tpot_ms))

    @rule("Cost of a million tokens in all", u.USD_PER_M_TOKENS)
    def cost_per_m_tokens(self) -> Formula:
        """Counting prompt and answer tokens alike."""
        return self._cost_per_m(self.requests_per_s * self.context, self.feasible)

    @rule("Why not", u.TEXT)
    def reason(self) -> Formula:
        """Why it cannot be served or has no cost, with a hint."""
        return self.verdict.reason

    @rule("Quality risk", u.FLAG)
    def quality_risk(self) -> Formula:
        """Whether the context is past the length that the model had before it was stretched."""
        return self.verdict.quality_risk

    @rule("Note", u.TEXT)
    def note(self) -> Formula:
        """Why it cannot be served, or a warning about the quality of answers."""
        return self.verdict.note


class GridRow(OnAxes, Costed, title="Grid", prefix="grid"):
    """One row for each combination of the grid's values."""


def shown_axis(axis: str) -> str:
    """The grid's column that shows an axis."""
    return axis if axis in SHOWN_AS_ASKED else f"asked_{axis}"


def _shown(row: GridRow, axis: str) -> Formula:
    return row.asked(axis) if axis in LOAD_AXES else row.deployment.request.cell(axis)


GridRow.declare_places(LOAD_AXES)
for _axis, _input in Ask.inputs().items():
    if _axis not in SHOWN_AS_ASKED:
        GridRow.declare(shown_axis(_axis), Rule(_input.label, _input.unit, _input.meaning, partial(_shown, axis=_axis)))
