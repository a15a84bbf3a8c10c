"""Each service with its empty inputs filled in, and its phases: now, after a migration, and as it was tested."""

from planner.formula import (
    BLANK,
    Formula,
    Given,
    Key,
    Kind,
    Table,
    Unit,
    find,
    if_,
    known,
    least,
    link,
    max_,
    otherwise,
    rule,
)
from planner.rules import units as u
from planner.rules.inputs.assumptions import Assumptions
from planner.rules.inputs.hardware import AUTO, SPLIT, TOGETHER
from planner.rules.inputs.models import Model
from planner.rules.inputs.services import ACTIVE, CONCURRENT, DEMAND_KEYS, FIXED, RATE, Api, Service, Workload
from planner.rules.inputs.timeline import Horizon, quarter_number

USUAL_COMPARISON = "OpenAI/gpt-5.4-mini"  # for a model that no host in the catalog serves
TIE_USD = 1e-9  # a criterion reaches the spreadsheet as text, cut to 15 digits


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

    @link(Model, "Model's row")
    def model(self) -> Formula:
        """Its row among the models; 0 for a service that names none."""
        return if_(self.service.model == "", 0, find(self.service.model, Model.name, users_text=True))

    @rule("Only reads", u.FLAG)
    def only_reads(self) -> Formula:
        """Whether it runs an encoder of its own, such as an embedder, which writes no answer."""
        return if_((self.model.position > 0) & (self.service.api == ""), self.model.encoder == u.YES, False)

    @rule("Mean request", u.MEAN_TOKENS)
    def tokens(self) -> Formula:
        """Prompt, thinking and answer."""
        return self.input_tokens + if_(self.only_reads, 0, self.output_tokens)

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
    def has_test(self) -> Formula:
        """Whether both figures of a load test are given."""
        return known(self.service.measured_requests_per_second) & known(self.service.measured_gpus)

    @rule("Tested on its GPU", u.FLAG)
    def tested(self) -> Formula:
        """Whether its load test ran on the GPU that it has now."""
        return self.has_test & (self.service.measured_gpu == self.service.gpu)

    @rule("Half a load test", u.COUNT)
    def half_tested(self) -> Formula:
        """1 if only one of a load test's two figures is given."""
        return if_(known(self.service.measured_requests_per_second) == known(self.service.measured_gpus), 0, 1)

    def is_like(self, api: Api) -> Formula:
        """Whether a hosted model does the same job. One that charges for answers is no embedder."""
        return ~self.only_reads | (api.output == 0)

    def token_bill_usd(self, api: Api) -> Formula:
        """What a hosted model charges for one mean request."""
        prompt = self.input_tokens * api.input - self.cached_tokens * api.cache_saving
        return (prompt + self.output_tokens * api.output) / u.MILLION

    @rule("Cheapest host of its model", u.INDEX)
    def host(self) -> Formula:
        """That hosted model's number, by the price of answers; 0 if nobody hosts it."""
        same = Api.hosts.position == self.model.position
        return if_(self.model.position > 0, least(Api.number, same, Api.output <= least(Api.output, same) + TIE_USD), 0)

    @link(Api, "Usual hosted model's row")
    def usual_api(self) -> Formula:
        """The cheapest host of its own model or, if there is none, a small chat model."""
        return if_(self.host > 0, find(self.host, Api.number), find(USUAL_COMPARISON, Api.name))

    @link(Api, "Hosted model's row")
    def api(self) -> Formula:
        """The hosted model that it is bought from or, failing that, compared with."""
        name = _if_given(self.service.api, self.service.compare_with)
        usual = self.usual_api.position
        return if_(self.service.basis == FIXED, 1, if_(name == "", usual, find(name, Api.name, users_text=True)))

    @rule("Hosted price of a request", Unit("USD", "$0.000000", Kind.MONEY))
    def request_usd(self) -> Formula:
        """Prompt, cached prompt and answer tokens at that hosted model's prices."""
        return self.token_bill_usd(self.api)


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
        return self._unless_tested(name, if_(self.migrated, _if_given(later, now), now))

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
        return self._unless_tested("tokens_per_second", self.owner.service.tokens_per_second)

    @rule("Longest wait for the first word", u.SECONDS)
    def ttft_seconds(self) -> Formula:
        """The limit in this phase."""
        return self._unless_tested("ttft_seconds", self.owner.ttft_seconds)

    @rule("Has a load test", u.FLAG)
    def tested(self) -> Formula:
        """Whether the service's load test ran on this phase's model and GPU."""
        service = self.owner.service
        return self.owner.has_test & (service.measured_gpu == self.gpu) & (service.measured_model == self.model)

    @rule("Capacity is counted in", u.TEXT)
    def basis(self) -> Formula:
        """The service's measure of demand, or requests a second where a load test counts those."""
        return if_(self.tested, RATE, self.owner.service.basis)

    @rule("Writes answers", u.FLAG)
    def writes(self) -> Formula:
        """An encoder only reads."""
        return Model(find(self.model, Model.name, users_text=True)).encoder == u.NO

    @rule("Mean request", u.MEAN_TOKENS)
    def context(self) -> Formula:
        """Prompt plus answer."""
        return self.input_tokens + if_(self.writes, self.output_tokens, 0)

    @rule("Longest request", u.MEAN_TOKENS)
    def longest_tokens(self) -> Formula:
        """One request of this length must fit. A load test had only to hold its mean one."""
        usual = self.owner.long_input_tokens + if_(self.writes, self.owner.long_output_tokens, 0)
        return max_(if_(self.replays, 0, otherwise(self.owner.service.longest_tokens, usual)), self.context)
