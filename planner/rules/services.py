"""Services: what each one runs, the shape of its requests, and its demand as stated."""

from planner.formula import (
    Formula,
    Given,
    Input,
    Key,
    Kind,
    Table,
    Unit,
    find,
    if_,
    known,
    link,
    max_,
    otherwise,
    rule,
)
from planner.rules import units as u
from planner.rules.asks import MOST_TOKENS, Serving
from planner.rules.assumptions import Assumptions
from planner.rules.hardware import FORMATS, STORED, Gpu
from planner.rules.models import Model
from planner.rules.prices import Price
from planner.rules.timeline import Horizon, quarter_number

RATE, CONCURRENT, ACTIVE, FIXED = DEMAND_KEYS = (
    "requests_per_second",
    "concurrent_users",
    "active_users",
    "fixed_gpus",
)
MOST_DEMAND = 1e10


class Workload(Table, title="Workloads", prefix="workload"):
    name = Given("Workload", u.TEXT, "A kind of traffic.")
    input_tokens = Input("Prompt", u.TOKENS, "Its mean length.", low=1, high=MOST_TOKENS)
    output_tokens = Input("Answer", u.TOKENS, "Its mean length.", low=1, high=MOST_TOKENS)
    long_input_tokens = Input("Long prompt", u.TOKENS, "The 95th or 99th percentile.", low=1, high=MOST_TOKENS)
    long_output_tokens = Input("Long answer", u.TOKENS, "The 95th or 99th percentile.", low=1, high=MOST_TOKENS)
    prefix_hit_rate = Input("Prompt already cached", u.SHARE, "Half the reuse seen in the trace.", high=1)
    peak_to_average = Input("Peak over average", u.RATIO, "The busiest hour against the week.", low=1, high=1000)
    ttft_seconds = Input("Longest wait for the first word", u.SECONDS, "An assumption.", low=0.001, high=1e6)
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


class Service(Serving, title="Services", prefix="service"):
    name = Given("Service", u.TEXT, "Something that needs GPUs.")
    team = Key(Team, "Team's row")
    basis = Given("Demand is given as", u.TEXT, "Which of the four measures of demand the service uses.")
    first_phase = Given("Phase's row", u.INDEX, "Its row among the phases; 0 if it names no model.")

    model = Input("Model", u.CHOICE, "Any model on the Models sheet.", choices=lambda: Model.name)
    gpu = Input("GPU", u.CHOICE, "Any of the GPUs in the plan.", choices=lambda: PlanGpu.name)
    requests_per_second = Input(
        "Requests a second", u.REQUESTS_PER_S, "At peak, in its first quarter.", high=MOST_DEMAND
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
    headroom = Input("Headroom", u.SHARE, "If empty, as on the Inputs sheet.", high=10, optional=True)
    spare_replicas = Input("Spare replicas", u.REPLICAS, "If empty, as on the Inputs sheet.", high=1000, optional=True)

    workload = Input("Workload", u.CHOICE, "Fills in what is left empty below.", "chat", choices=lambda: Workload.name)
    input_tokens = _length("Prompt")
    output_tokens = _length("Answer")
    longest_tokens = _length("Longest request", "Prompt plus answer. One such request must fit.")
    prefix_hit_rate = Input("Prompt already cached", u.SHARE, "If empty, the workload's.", high=1, optional=True)
    peak_to_average = Input("Peak over average", u.RATIO, "If empty, the workload's.", low=1, high=1000, optional=True)
    thinking_share = Input("Requests that think", u.SHARE, "They write hidden reasoning before the answer.", 0, high=1)
    thinking_tokens = Input("Thinking budget", u.TOKENS, "For each request that thinks.", 0, high=MOST_TOKENS)
    ttft_seconds = Input(
        "Longest wait for the first word", u.SECONDS, "If empty, the workload's.", low=0.001, high=1e6, optional=True
    )

    measured_requests_per_second = Input(
        "Load test: one replica served", u.REQUESTS_PER_S, "Used in place of the estimate.",
        low=1e-6, high=MOST_DEMAND, optional=True,
    )  # fmt: skip
    measured_gpus = Input("Load test: GPUs in that replica", u.GPUS, "Both figures are needed.", low=1, optional=True)
    measured_gpu = Input(
        "Load test: on which GPU", u.CHOICE, "On any other GPU, the estimate applies.", choices=lambda: PlanGpu.name
    )  # fmt: skip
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
        "Compare with", u.CHOICE, "The hosted model that self-hosting is weighed against.", choices=lambda: Api.name
    )


def _if_given(text: Formula, fallback: Formula) -> Formula:
    return if_(text == "", fallback, text)


class Profile(Table, title="Service profiles", prefix="profile"):
    """Each service's inputs with the empty ones filled in."""

    @property
    def service(self) -> Service:
        return self.beside(Service)

    @rule("Service", u.TEXT)
    def name(self) -> Formula:
        """Something that needs GPUs."""
        return self.service.name

    @link(Workload, "Workload's row")
    def workload(self) -> Formula:
        """The preset that fills in the service's empty inputs."""
        return if_(self.service.basis == FIXED, 1, find(self.service.workload, Workload.name, users_text=True))

    def _own_or_preset(self, name: str) -> Formula:
        return otherwise(self.service.cell(name), self.workload.cell(name))

    @rule("Prompt", u.MEAN_TOKENS)
    def input_tokens(self) -> Formula:
        """The mean length of a prompt."""
        return self._own_or_preset("input_tokens")

    @rule("Answer and thinking", u.MEAN_TOKENS)
    def output_tokens(self) -> Formula:
        """The mean length of an answer, with the thinking of the requests that think."""
        thinking = otherwise(self.service.thinking_share, 0) * otherwise(self.service.thinking_tokens, 0)
        return self._own_or_preset("output_tokens") + thinking

    @rule("Longest prompt", u.TOKENS)
    def long_input_tokens(self) -> Formula:
        """The service's own prompt length, or the workload's long one."""
        return otherwise(self.service.input_tokens, self.workload.long_input_tokens)

    @rule("Longest answer and thinking", u.TOKENS)
    def long_output_tokens(self) -> Formula:
        """The service's own answer length, or the workload's long one, with the whole thinking budget."""
        thinking = if_(self.service.thinking_share > 0, self.service.thinking_tokens, 0)
        return otherwise(self.service.output_tokens, self.workload.long_output_tokens) + thinking

    @rule("Prompt already cached", u.SHARE)
    def prefix_hit_rate(self) -> Formula:
        """The share of a prompt that need not be read again."""
        return self._own_or_preset("prefix_hit_rate")

    @rule("Cached part of a prompt", u.MEAN_TOKENS)
    def cached_tokens(self) -> Formula:
        """On average."""
        return self.input_tokens * self.prefix_hit_rate

    @rule("Mean request", u.MEAN_TOKENS)
    def tokens(self) -> Formula:
        """Prompt, thinking and answer."""
        return self.input_tokens + self.output_tokens

    @rule("Peak over average", u.RATIO)
    def peak_to_average(self) -> Formula:
        """GPUs are sized for the peak, and tokens are counted at the average."""
        return self._own_or_preset("peak_to_average")

    @rule("Longest wait for the first word", u.SECONDS)
    def ttft_seconds(self) -> Formula:
        """The service's own limit, or the workload's."""
        return self._own_or_preset("ttft_seconds")

    @rule("Headroom", u.SHARE)
    def headroom(self) -> Formula:
        """Capacity above the peak."""
        return otherwise(self.service.headroom, Assumptions.headroom)

    @rule("Spare replicas", u.REPLICAS)
    def spare_replicas(self) -> Formula:
        """In each region."""
        return otherwise(self.service.spare_replicas, Assumptions.spare_replicas)

    @rule("First quarter with demand", u.INDEX)
    def launch(self) -> Formula:
        """By its number in the plan."""
        return if_(self.service.launch == "", 1, max_(quarter_number(self.service.launch), 1))

    @rule("First quarter after the migration", u.INDEX)
    def migration(self) -> Formula:
        """By its number in the plan; past the end if there is none."""
        stated = self.service.migration_quarter
        return if_(stated == "", Horizon.quarters + 1, quarter_number(stated))

    @rule("Demand at the start", u.DECIMAL)
    def first_demand(self) -> Formula:
        """In whichever measure the service uses."""
        return max_(*(otherwise(self.service.cell(key), 0) for key in DEMAND_KEYS))

    @rule("Requests a second for each unit of demand", u.FACTOR)
    def request_rate(self) -> Formula:
        """At peak. A user in flight finishes a request in the time that its answer takes at the target speed."""
        service = self.service
        daily = service.requests_per_user_per_day / u.SECONDS_PER_DAY * self.peak_to_average
        in_flight = service.tokens_per_second / self.output_tokens
        basis = service.basis
        return if_(basis == RATE, 1, if_(basis == ACTIVE, daily, if_(basis == CONCURRENT, in_flight, 0)))

    @rule("Has a load test", u.FLAG)
    def tested(self) -> Formula:
        """Whether a load test was given for the GPU that the service runs on."""
        service = self.service
        same_gpu = service.measured_gpu == service.gpu
        return known(service.measured_requests_per_second) & known(service.measured_gpus) & same_gpu

    @rule("Half a load test", u.COUNT)
    def half_tested(self) -> Formula:
        """1 if only one of a load test's two figures is given."""
        return if_(known(self.service.measured_requests_per_second) == known(self.service.measured_gpus), 0, 1)

    def token_bill_usd(self, api: Api) -> Formula:
        """What a hosted model charges for one mean request."""
        prompt = self.input_tokens * api.input - self.cached_tokens * api.cache_saving
        return (prompt + self.output_tokens * api.output) / u.MILLION

    @link(Api, "Hosted model's row")
    def api(self) -> Formula:
        """The hosted model that it is bought from or, failing that, compared with."""
        name = _if_given(self.service.api, self.service.compare_with)
        return if_(self.service.basis == FIXED, 1, find(name, Api.name, users_text=True))

    @rule("Hosted price of a request", Unit("USD", "$0.000000", Kind.MONEY))
    def request_usd(self) -> Formula:
        """Prompt, cached prompt and answer tokens at that hosted model's prices."""
        return self.token_bill_usd(self.api)


class Phase(Table, title="Service phases", prefix="phase"):
    """A service before its migration, or after."""

    profile = Key(Profile, "Service's row")
    migrated = Given("After the migration", u.FLAG, "Whether this is the service's second phase.")
    deployment_row = Given("Deployment's row", u.INDEX, "Its row among the deployments.")

    def _chosen(self, name: str) -> Formula:
        now, later = self.profile.service.cell(name), self.profile.service.cell(f"migration_{name}")
        return if_(self.migrated, _if_given(later, now), now)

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

    @rule("Writes answers", u.FLAG)
    def writes(self) -> Formula:
        """An encoder only reads."""
        return Model(find(self.model, Model.name, users_text=True)).encoder == u.NO

    @rule("Mean request", u.MEAN_TOKENS)
    def context(self) -> Formula:
        """Prompt plus answer."""
        return self.profile.input_tokens + if_(self.writes, self.profile.output_tokens, 0)

    @rule("Longest request", u.MEAN_TOKENS)
    def longest_tokens(self) -> Formula:
        """One request of this length must fit."""
        usual = self.profile.long_input_tokens + if_(self.writes, self.profile.long_output_tokens, 0)
        return max_(otherwise(self.profile.service.longest_tokens, usual), self.context)
