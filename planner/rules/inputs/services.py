"""Services as they are stated, and the workloads, hosted models, teams and GPUs that they name."""

from dataclasses import replace

from planner.formula import Formula, Given, Input, Key, Kind, Table, Unit, find, find_or, if_, link, otherwise, rule
from planner.rules import units as u
from planner.rules.inputs.asks import MOST_TOKENS, Serving
from planner.rules.inputs.hardware import FORMATS, STORED, Gpu
from planner.rules.inputs.models import Model
from planner.rules.inputs.prices import Price

RATE, CONCURRENT, ACTIVE, FIXED = DEMAND_KEYS = (
    "requests_per_second",
    "concurrent_users",
    "active_users",
    "fixed_gpus",
)
MOST_DEMAND = 1e10
RETIRED = "retired"
MEAN = "mean"
LATE_SHARES = {"p90": 0.1, "p95": 0.05, "p99": 0.01}  # of requests, which may wait longer than the limit
MOST_SECONDS = 1e6
USUAL_TURN_SECONDS = 41  # the median in the sessions of flashserve/RAGPulse
MOST_BURST = 6  # all of a minute's requests in ten seconds
TEST_CONDITIONS = (  # what a load test remembers, each as `measured_` and the service's own key
    *("gpu", "model", "weights", "kv_cache", "engine", "input_tokens", "output_tokens", "prefix_hit_rate"),
    *("tokens_per_second", "ttft_seconds", "ttft_percentile", "draft_tokens", "serving"),
)


class Workload(Table, title="Workloads", prefix="workload"):
    name = Given("Workload", u.TEXT, "A kind of traffic.")
    input_tokens = Input("Prompt", u.TOKENS, "Its mean length.", low=1, high=MOST_TOKENS)
    output_tokens = Input("Answer", u.TOKENS, "Its mean length.", low=1, high=MOST_TOKENS)
    long_input_tokens = Input("Long prompt", u.TOKENS, "The 95th or 99th percentile.", low=1, high=MOST_TOKENS)
    long_output_tokens = Input("Long answer", u.TOKENS, "The 95th or 99th percentile.", low=1, high=MOST_TOKENS)
    prefix_hit_rate = Input("Prompt already cached", u.SHARE, "Half the reuse seen in the trace.", high=1)
    peak_to_average = Input("Peak over average", u.RATIO, "The busiest minute against the week.", low=1, high=1000)
    ttft_seconds = Input("Longest wait for the first word", u.SECONDS, "An assumption.", low=0.001, high=MOST_SECONDS)
    turn_seconds = Input(
        "Time between turns", u.SECONDS, "From a conversation's request to its next.", USUAL_TURN_SECONDS,
        high=MOST_SECONDS,
    )  # fmt: skip
    source = Given("Source", u.TEXT, "The trace that the lengths come from.")


class Api(Table, title="Hosted models", prefix="api"):
    name = Given("Hosted model", u.TEXT, "A model that a provider sells by the token.")
    status = Given("Status", u.TEXT, "A retired model can no longer be bought.")
    input = Input("Prompt, per million tokens", u.USD_PER_M_TOKENS, "The list price.", low=1e-6, high=10_000)
    cached_input = Input(
        "Cached prompt, per million tokens", u.USD_PER_M_TOKENS, "If empty, the full price applies.",
        high=10_000, optional=True,
    )  # fmt: skip
    output = Input("Answer, per million tokens", u.USD_PER_M_TOKENS, "The list price.", high=10_000)
    context = Input("Longest context", u.TOKENS, "The most that one request may hold.", MOST_TOKENS, low=1)
    same_as = Given("Same as", u.TEXT, "The open model that it serves, if the catalog has it.")
    source = Given("Source", u.TEXT, "Where the prices come from.")

    @rule("Saved on a million cached tokens", u.USD_PER_M_TOKENS)
    def cache_saving(self) -> Formula:
        """Nothing, if there is no price for a cached prompt."""
        return self.input - otherwise(self.cached_input, self.input)

    @link(Model, "Model's row")
    def hosts(self) -> Formula:
        """The open model that it serves; 0 if the catalog lacks it, or it is no longer sold."""
        return if_((self.same_as == "") | (self.status == RETIRED), 0, find_or(self.same_as, Model.name, 0))


class Team(Table, title="Teams", prefix="team"):
    name = Given("Team", u.TEXT, "Who is charged.")


class PlanGpu(Table, title="GPUs in the plan", prefix="plan_gpu"):
    name = Given("GPU", u.TEXT, "A GPU that the plan may use.")

    @link(Gpu, "GPU's row")
    def gpu(self) -> Formula:
        """Its row among the GPUs."""
        return find(self.name, Gpu.name, users_text=True)

    @link(Price, "Price's row")
    def price(self) -> Formula:
        """Its row among the prices."""
        return find(self.name, Price.name, users_text=True)


def _length(label: str, meaning: str = "Its mean length. If empty, the workload's.") -> Input:
    return Input(label, u.TOKENS, meaning, low=1, high=MOST_TOKENS, optional=True)


def _as_tested(label: str, like: Input) -> Input:
    meaning = "As the test ran. If the service's differs, the test is scaled."
    return replace(like, label=f"Load test: {label}", meaning=meaning, default=None, optional=False)


class Service(Serving, title="Services", prefix="service"):
    name = Given("Service", u.TEXT, "Something that needs GPUs.")
    team = Key(Team, "Team's row")
    basis = Given("Demand is given as", u.TEXT, "Which of the four measures of demand the service uses.")
    source = Given("Traffic was read from", u.TEXT, "The Traffic sheet shows what that log said.")
    first_phase = Given("Phase's row", u.INDEX, "Its row among the phases; 0 if it names no model or no GPU.")

    model = Input("Model", u.CHOICE, "Any model on the Models sheet.", choices=lambda: Model.name)
    gpu = Input("GPU", u.CHOICE, "Any of the GPUs in the plan.", choices=lambda: PlanGpu.name)
    requests_per_second = Input(
        "Requests a second", u.REQUESTS_PER_S, "In the busiest minute of its first quarter.", high=MOST_DEMAND
    )
    concurrent_users = Input(
        "Users at once", Unit("users", "#,##0"), "Being answered at peak, in its first quarter.", high=MOST_DEMAND
    )
    active_users = Input("Daily users", Unit("users", "#,##0"), "In its first quarter.", high=MOST_DEMAND)
    fixed_gpus = Input("Fixed need", u.GPUS, "Taken as given, with no headroom or spares.", high=MOST_DEMAND)
    requests_per_user_per_day = Input("Requests by each daily user", Unit("a day", "#,##0.0"), "On average.", high=1e6)
    growth = Input("Growth", Unit("% a quarter", "0.0%", Kind.SHARE), "It compounds.", 0, low=-0.99, high=10)
    launch = Input("Launch", u.QUARTER, "There is no demand before it. If empty, it is already live.", optional=True)
    regions = Input("Regions", u.COUNT, "Load is split evenly, and each region has its own spares.", 1, low=1, high=100)
    failover = Input(
        "Survives the loss of a region", u.CHOICE, "The other regions then carry the whole peak.",
        u.NO, choices=u.YES_NO,
    )  # fmt: skip
    pool = Input(
        "Pool", u.TEXT, "Services of one pool share replicas of one model, and are charged by load.", optional=True
    )
    deferrable = Input(
        "Can wait for quiet hours", u.CHOICE, "It needs only its average load, and takes others' idle hours first.",
        u.NO, choices=u.YES_NO,
    )  # fmt: skip
    headroom = Input("Headroom", u.SHARE, "If empty, as on the Inputs sheet.", high=10, optional=True)
    spare_replicas = Input("Spare replicas", u.REPLICAS, "If empty, as on the Inputs sheet.", high=1000, optional=True)

    workload = Input("Workload", u.CHOICE, "Fills in what is left empty below.", "chat", choices=lambda: Workload.name)
    input_tokens = _length("Prompt")
    long_input_tokens = _length("Long prompt", "One in twenty is longer. If empty, spread as the workload's are.")
    output_tokens = _length("Answer")
    longest_tokens = _length("Longest request", "Prompt plus answer. One such request must fit.")
    prefix_hit_rate = Input("Prompt already cached", u.SHARE, "If empty, the workload's.", high=1, optional=True)
    turn_seconds = Input(
        "Time between turns", u.SECONDS, "A prefix must stay cached this long. If empty, the workload's.",
        high=MOST_SECONDS, optional=True,
    )  # fmt: skip
    cache_offload = Input(
        "Cache is offloaded", u.CHOICE, "Idle prefixes are kept in ordinary memory or on disk, so none is lost.",
        u.NO, choices=u.YES_NO,
    )  # fmt: skip
    peak_to_average = Input("Peak over average", u.RATIO, "If empty, the workload's.", low=1, high=1000, optional=True)
    burst = Input(
        "Bursts within the busiest minute", u.RATIO, "Ten seconds' load over that minute's. 1 if it is random.",
        1, low=1, high=MOST_BURST,
    )  # fmt: skip
    thinking_share = Input("Requests that think", u.SHARE, "They write hidden reasoning before the answer.", 0, high=1)
    thinking_tokens = Input("Thinking budget", u.TOKENS, "For each request that thinks.", 0, high=MOST_TOKENS)
    ttft_seconds = Input(
        "Longest wait for the first word", u.SECONDS, "If empty, the workload's.",
        low=0.001, high=MOST_SECONDS, optional=True,
    )  # fmt: skip
    ttft_percentile = Input(
        "That wait holds for", u.CHOICE, "p95: for 95 requests in 100, counting queues, long prompts and cache misses.",
        "p95", choices=(MEAN, *LATE_SHARES),
    )  # fmt: skip

    measured_requests_per_second = Input(
        "Load test: one replica served", u.REQUESTS_PER_S, "Used in place of the estimate.",
        low=1e-6, high=MOST_DEMAND, optional=True,
    )  # fmt: skip
    measured_gpus = Input("Load test: GPUs in that replica", u.GPUS, "Both figures are needed.", low=1, optional=True)
    measured_gpu = Input(
        "Load test: on which GPU", u.CHOICE, "On any other GPU, the estimate applies.", choices=lambda: PlanGpu.name
    )  # fmt: skip
    measured_model = Input(
        "Load test: of which model", u.CHOICE, "For any other model, the estimate applies.", choices=lambda: Model.name
    )
    measured_weights = _as_tested("weight format", Serving.inputs()["weights"])
    measured_kv_cache = _as_tested("cache format", Serving.inputs()["kv_cache"])
    measured_engine = _as_tested("serving engine", Serving.inputs()["engine"])
    measured_input_tokens = _as_tested("prompt", input_tokens)
    measured_output_tokens = _as_tested("answer and thinking", output_tokens)
    measured_prefix_hit_rate = _as_tested("prompt already cached", prefix_hit_rate)
    measured_tokens_per_second = _as_tested("speed for each user", Serving.inputs()["tokens_per_second"])
    measured_ttft_seconds = _as_tested("longest wait for the first word", ttft_seconds)
    measured_ttft_percentile = _as_tested("that wait held for", ttft_percentile)
    measured_draft_tokens = _as_tested("tokens guessed ahead", Serving.inputs()["draft_tokens"])
    measured_serving = replace(
        _as_tested("together or split", Serving.inputs()["serving"]),
        meaning="If split, its replica is both pools. 'auto' means together.",
    )
    migration_quarter = Input("Migration: from", u.QUARTER, "The first quarter on the new model or GPU.")
    migration_model = Input(
        "Migration: to model", u.CHOICE, "If empty, the same.", choices=lambda: Model.name, optional=True
    )
    migration_gpu = Input(
        "Migration: to GPU", u.CHOICE, "If empty, the same.", choices=lambda: PlanGpu.name, optional=True
    )
    migration_weights = Input(
        "Migration: to weight format", u.CHOICE, "If empty, the same.", choices=(STORED, *FORMATS), optional=True
    )
    api = Input(
        "Bought by the token from", u.CHOICE, "If filled in, it needs no GPUs.", choices=lambda: Api.name, optional=True
    )
    compare_with = Input(
        "Compare with", u.CHOICE, "A hosted model. If empty, the cheapest host of its own model, or else a usual one.",
        choices=lambda: Api.name, optional=True,
    )  # fmt: skip
