"""Benchmark runs: what a load generator and a start-up log would report. The workbook does not print this table."""

from functools import partial

from planner.formula import Formula, Given, Key, Rule, if_, max_, min_, otherwise, round_down, rule, when
from planner.rules import units as u
from planner.rules.inputs.coefficients import coefficient
from planner.rules.serving.candidates import Candidate
from planner.rules.serving.modes import Served
from planner.rules.serving.prefill import busy_in_a_loop
from planner.rules.serving.utilisation import STEP_FIGURES, step_figures

CLOSED, BATCH, OFFLINE = LOADS = ("closed", "batch", "offline")
MEAN, MEDIAN = STATISTICS = ("mean", "median")
RESERVING_ENGINE = "trtllm"  # admits a request only if its whole answer has room; the others pre-empt
SETTLING_ROUNDS = 8  # with the rest summed, enough to settle the published runs within 1%
LEAST_FALL_MS, MOST_FALL_SHARE = 1e-9, 0.9  # so that the sum is finite


def _round_column(number: int) -> str:
    return f"answer_ms_round_{number}"


class Run(Served, title="Runs", prefix="run"):
    """Each run has a set-up, replica, deployment and layout of its own, in the rows with the same number.

    Those of the replicas that only read prompts follow.
    """

    concurrency = Given("Concurrency", u.REQUESTS, "The requests that the client keeps in flight.")
    load = Given("Load", u.TEXT, "A closed loop, one batch, or everything queued at once.")
    latency_stat = Given("Statistic", u.TEXT, "Which average of the latencies is reported; empty if not stated.")
    max_model_len = Given("Longest request allowed", u.TOKENS, "As the server was told; empty if not stated.")
    mean_queue = coefficient("Mean wait (×)", "The wait behind others, in runs that report a mean.", 1, 0.5)
    median_queue = coefficient("Median wait (×)", "The same, in runs that report a median.", 0.6, 0.5)
    ttft_slow = Given("Slow end for the first token", u.RATIO, "One run in ten waits longer than this times ours.")
    ttft_fast = Given("Fast end for the first token", u.RATIO, "One in ten waits less than this times ours.")

    prefill_replicas = Given("Prefill replicas", u.DECIMAL, "For each one that writes; 0 if it is served together.")
    reader = Key(Candidate, "Prefill candidate's row")

    @property
    def candidate(self) -> Candidate:
        return self.beside(Candidate)

    @rule("Is split", u.FLAG)
    def splits(self) -> Formula:
        """Whether prompts are read on GPUs of their own."""
        return self.prefill_replicas > 0

    @rule("Requests that can run", u.REQUESTS)
    def room(self) -> Formula:
        """A cache grows as its answer is written, so more requests run than fit at full length.

        Where none fits, speed is worked out as if memory were no limit.
        """
        candidate, ask = self.candidate, self.candidate.deployment
        reserving = ask.setup.engine_name == RESERVING_ENGINE
        tokens = if_(reserving, ask.held_tokens, ask.mean_tokens + ask.setup.model.request_buffer_tokens)
        window_tokens = if_(reserving, ask.held_window_tokens, ask.mean_window_tokens)
        fitting = candidate.replica.requests_of(tokens, window_tokens)
        return if_(fitting > 0, fitting, candidate.replica.most_requests)

    @rule("Requests in flight", u.REQUESTS)
    def in_flight(self) -> Formula:
        """Offline, the server is always as full as it can be."""
        return if_(self.load == OFFLINE, self.room, self.concurrency)

    @rule("Requests admitted", u.REQUESTS)
    def admitted(self) -> Formula:
        """The rest wait for room."""
        return min_(self.in_flight, self.room)

    def split_answer_ms(self, writing: Formula) -> Formula:
        return self.candidate.apart.tpot_ms(max_(writing - 1, 0)) * self.candidate.deployment.output_tokens

    @rule("Prompts that could be read in a ms", u.FINE_AMOUNT)
    def reading_rate(self) -> Formula:
        """By the prefill replicas, if they were always at work."""
        return self.prefill_replicas / self.reader.prompt_ms

    @rule("Requests that queue at half load", u.FINE_AMOUNT)
    def crowding(self) -> Formula:
        """For prefill, if requests arrived at the full rate. A request does not wait for itself."""
        return self.reading_rate * self.reader.half_load_wait_ms * (1 - 1 / self.in_flight)

    def split_rate(self, answer_ms: Formula) -> Formula:
        """Requests a ms around the loop, if each takes this long to write."""
        busy = busy_in_a_loop(self.in_flight, self.reading_rate * (self.reader.unqueued_ms + answer_ms), self.crowding)
        return min_(busy * self.reading_rate, self.room / answer_ms)

    @rule("Time to write, settled", u.MS)
    def settled_answer_ms(self) -> Formula:
        """If serving is split. Each round takes off a like share of what the last did, so the rest are summed."""
        earlier, before, last = (self.cell(_round_column(SETTLING_ROUNDS - back)) for back in (2, 1, 0))
        fall = max_(before - last, 0)
        share = min_(fall / max_(earlier - before, LEAST_FALL_MS), MOST_FALL_SHARE)
        return max_(
            last - fall * share / (1 - share), self.candidate.apart.lone_ms * self.candidate.deployment.output_tokens
        )

    @rule("Requests running", u.REQUESTS)
    def running(self) -> Formula:
        """Those on the replica that writes."""
        writing = self.split_rate(self.settled_answer_ms) * self.settled_answer_ms
        return if_(self.splits, max_(writing, 1), self.admitted)

    @rule("Time for each token", u.MS)
    def tpot_ms(self) -> Formula:
        """Empty for an encoder."""
        return when(self.candidate.deployment.writes, self.pace.tpot_ms(self.running - 1))

    @rule("Time to write an answer", u.MS)
    def answer_ms(self) -> Formula:
        """After its first token."""
        return if_(self.candidate.deployment.writes, self.tpot_ms * self.candidate.deployment.output_tokens, 0)

    @rule("Wait for the first token", u.MS)
    def ttft_ms(self) -> Formula:
        """With the wait for prefill, or for room when more requests are in flight than can run."""
        candidate, statistic = self.candidate, self.latency_stat
        reported = if_(statistic == MEAN, self.mean_queue, if_(statistic == MEDIAN, self.median_queue, 1))
        admitted_ms = candidate.first_ms + (candidate.ttft_ms(self.running - 1) - candidate.first_ms) * reported
        together = admitted_ms + (self.in_flight / self.running - 1) * (admitted_ms + self.answer_ms)
        return if_(self.splits, self.in_flight / self.split_rate(self.answer_ms) - self.answer_ms, together)

    @rule("Throughput", u.TOKENS_PER_S)
    def output_tokens_per_s(self) -> Formula:
        """Of the whole replica, by Little's law. Empty for an encoder."""
        ask = self.candidate.deployment
        return when(ask.writes, self.in_flight * ask.output_tokens * u.MS_PER_SECOND / (self.ttft_ms + self.answer_ms))

    @rule("Time for each token: low", u.MS)
    def tpot_ms_low(self) -> Formula:
        """At the fast end of the 80% range."""
        return self.tpot_ms * self.fast

    @rule("Time for each token: high", u.MS)
    def tpot_ms_high(self) -> Formula:
        """At the slow end of the 80% range."""
        return self.tpot_ms * self.slow

    @rule("Wait for the first token: low", u.MS)
    def ttft_ms_low(self) -> Formula:
        """At the fast end of its own, wider, 80% range."""
        return self.ttft_ms * self.ttft_fast

    @rule("Wait for the first token: high", u.MS)
    def ttft_ms_high(self) -> Formula:
        """At the slow end of that range."""
        return self.ttft_ms * self.ttft_slow

    @rule("Throughput: low", u.TOKENS_PER_S)
    def output_tokens_per_s_low(self) -> Formula:
        """At the slow end of the 80% range."""
        return self.output_tokens_per_s / self.slow

    @rule("Throughput: high", u.TOKENS_PER_S)
    def output_tokens_per_s_high(self) -> Formula:
        """At the fast end of the 80% range."""
        return self.output_tokens_per_s / self.fast

    @rule("Speed evidence", u.TEXT)
    def evidence(self) -> Formula:
        """Whether this model and GPU were measured, are similar to measured ones, or are extrapolated."""
        return self.confidence.name

    @rule("Weights on a GPU", u.GIB)
    def weights_gib_per_gpu(self) -> Formula:
        """On the fullest one."""
        return self.candidate.replica.weights_gib

    @rule("Cache space on a GPU", u.GIB)
    def kv_gib_per_gpu(self) -> Formula:
        """0 if the weights and the overhead leave none."""
        return max_(self.candidate.replica.kv_budget_gib, 0)

    @rule("Tokens that the cache holds", u.TOKENS)
    def kv_tokens(self) -> Formula:
        """In the whole replica, in requests of the longest length. Empty for a model without a cache."""
        ask, replica = self.candidate.deployment, self.candidate.replica
        request_bytes = replica.startup_base_bytes + replica.startup_bytes(ask.startup_tokens, replica.flight_tokens)
        tokens = max_(replica.pool_bytes, 0) / request_bytes * ask.startup_tokens
        return when(request_bytes > 0, round_down(tokens) * replica.pools)

    @rule("If the experts do not divide", u.TEXT)
    def experts_reason(self) -> Formula:
        """Whole experts cannot be dealt out, or slices of them do not hold whole groups of weights."""
        replica = self.candidate.replica
        dealt = "Whole experts do not divide over this tp: each GPU needs some and, on SGLang, the same number."
        sliced = "The experts' width does not divide over this tp in whole blocks. Add expert parallelism (ep)."
        later = (
            "Slices of the experts would cut their fp8 blocks. Add expert parallelism (ep), or use vLLM 0.29 or later."
        )
        only_the_release = (
            replica.slices_hold(replica.setup.model.finest_expert_group) & replica.setup.kernels.fp8_everywhere
        )
        return if_(replica.whole_experts, dealt, if_(only_the_release, later, sliced))

    @rule("Why it does not start", u.TEXT)
    def reason(self) -> Formula:
        """The first thing that stops the server; empty if it starts."""
        candidate, ask, replica = self.candidate, self.candidate.deployment, self.candidate.replica
        too_long = otherwise(self.max_model_len, 0) > ask.setup.model.max_context
        needs = (
            (ask.setup.supported, ask.setup.kernel_reason),
            (replica.heads_divide, "The heads do not divide over this tp."),
            (replica.kv_heads_divide, "The KV heads do not divide over this tp, nor it over them."),
            (replica.widths_divide, "The MLP width or the vocabulary does not divide over this tp."),
            (replica.experts_divide, self.experts_reason),
            (replica.stages_divide, "The layers cannot be cut into this many pipeline stages."),
            (~too_long, "max_model_len is past the model's limit. Lower it, or name a config with a longer one."),
            (replica.kv_budget_gib >= 0, "Memory: the weights and the engine's overhead do not fit."),
        )
        reason = if_(self.reader.fits, "", "The prefill replica does not start. Check prefill_tp and prefill_ep.")
        reason = if_(candidate.fits, reason, "Memory: the cache has no room for one request of the longest length.")
        for met, why_not in reversed(needs):
            reason = if_(met, reason, why_not)
        return reason

    @rule("The server starts", u.FLAG)
    def fits(self) -> Formula:
        """Whether the kernels exist, the layout suits the model, and one request of the longest length fits."""
        return self.reason == ""


def step_column(key: str) -> str:
    """The column of Run that holds one of STEP_FIGURES."""
    return f"step_{key}" if key.endswith("_ms") else key


def _step_figure(run: Run, key: str) -> Formula:
    figures = step_figures(run.candidate, run.splits, run.running - 1, run.tpot_ms)
    return when(run.candidate.deployment.writes, figures[key])


for _key, _declared in STEP_FIGURES.items():
    Run.declare(step_column(_key), Rule(*_declared, partial(_step_figure, key=_key)))


def _settling(run: Run, number: int) -> Formula:
    """The time to write depends on how many are writing, and they on that time. It starts with all of them."""
    if number == 0:
        return run.split_answer_ms(run.admitted)
    last_ms = run.cell(_round_column(number - 1))
    return run.split_answer_ms(run.split_rate(last_ms) * last_ms)


for _number in range(SETTLING_ROUNDS + 1):
    _meaning = "If serving is split: a step toward the load at which writing and waiting requests add up."
    Run.declare(
        _round_column(_number),
        Rule(f"Time to write, round {_number}", u.MS, _meaning, partial(_settling, number=_number)),
    )
