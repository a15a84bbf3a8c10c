"""Each service with its empty inputs filled in."""

from math import log

from planner.formula import (
    Cell,
    Formula,
    Kind,
    Table,
    Unit,
    find,
    greatest,
    if_,
    join,
    known,
    least,
    link,
    max_,
    min_,
    otherwise,
    rule,
    when,
)
from planner.rules import units as u
from planner.rules.inputs.asks import MOST_TOKENS
from planner.rules.inputs.assumptions import Assumptions
from planner.rules.inputs.models import Model
from planner.rules.inputs.services import (
    ACTIVE,
    CONCURRENT,
    DEMAND_KEYS,
    FIXED,
    LATE_SHARES,
    MOST_SECONDS,
    RATE,
    Api,
    Service,
    Workload,
)
from planner.rules.inputs.timeline import Horizon, quarter_number

USUAL_COMPARISON = "OpenAI/gpt-5.4-mini"  # for a model that no host in the catalog serves
TIE_USD = 1e-9  # a criterion reaches the spreadsheet as text, cut to 15 digits
LONG_DEVIATIONS = -log(LATE_SHARES["p95"]) - 1  # in an exponential tail, the 95th percentile is this far above the mean


def if_given(text: Formula, fallback: Formula) -> Formula:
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
        """The service's own long or mean prompt, or the workload's long one."""
        service = self.service
        return otherwise(service.long_input_tokens, otherwise(service.input_tokens, self.workload.long_input_tokens))

    @rule("Long prompt", u.MEAN_TOKENS)
    def p95_input_tokens(self) -> Formula:
        """One in twenty is longer. Unless it is stated, the workload's, scaled to the mean, up to the longest."""
        workload, service = self.workload, self.service
        scaled = self.input_tokens * workload.long_input_tokens / workload.input_tokens
        longest = if_(known(service.longest_tokens), self.most_input_tokens, self.long_input_tokens)
        return otherwise(service.long_input_tokens, min_(scaled, longest))

    @rule("Prompt, at most", u.MEAN_TOKENS)
    def most_input_tokens(self) -> Formula:
        """What the longest request leaves beside a mean answer. Very long if the service states none."""
        return otherwise(self.service.longest_tokens, MOST_TOKENS) - (self.tokens - self.input_tokens)

    @rule("Spread of prompts", u.FACTOR)
    def spread(self) -> Formula:
        """Their standard deviation over their mean, if their tail is exponential."""
        return max_(self.p95_input_tokens / self.input_tokens - 1, 0) / LONG_DEVIATIONS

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

    @rule("Time that a prefix must stay on the GPU", u.MS)
    def kept_ms(self) -> Formula:
        """Until its conversation's next turn; 0 if the cache is offloaded."""
        return if_(self.service.cache_offload == u.YES, 0, self._own_or_preset("turn_seconds") * u.MS_PER_SECOND)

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

    @rule("Can wait", u.FLAG)
    def deferrable(self) -> Formula:
        """Such work has no limit on the first word, headroom or spares, unless it states its own."""
        return self.service.deferrable == u.YES

    @rule("Longest wait for the first word", u.SECONDS)
    def ttft_seconds(self) -> Formula:
        """The service's own limit, or the workload's."""
        return otherwise(self.service.ttft_seconds, if_(self.deferrable, MOST_SECONDS, self.workload.ttft_seconds))

    @rule("Headroom", u.SHARE)
    def headroom(self) -> Formula:
        """Capacity above the peak."""
        return otherwise(self.service.headroom, if_(self.deferrable, 0, Assumptions.headroom))

    @rule("Pool", u.TEXT)
    def pool_name(self) -> Formula:
        """Empty unless it runs a model on GPUs that it may share."""
        service = self.service
        return when((service.model != "") & (service.api == "") & ~self.deferrable, join(service.pool, ""))

    @rule("Pool's number", u.INDEX)
    def pool(self) -> Formula:
        """The row of the pool's first service. Without a pool, its own row with a minus sign."""
        return if_(self.pool_name == "", 0 - self.number, find(self.pool_name, Profile.pool_name, users_text=True))

    def _strictest(self, column: Cell) -> Formula:
        return if_(self.pool > 0, greatest(column, Profile.pool == self.pool), column)

    @rule("Speed for each user, as asked", u.TOKENS_PER_S)
    def own_tokens_per_second(self) -> Formula:
        """By the service itself; 0 for a fixed need."""
        return otherwise(self.service.tokens_per_second, 0)

    @rule("Speed for each user", u.TOKENS_PER_S)
    def tokens_per_second(self) -> Formula:
        """The highest in its pool, since requests on one replica all run at one speed."""
        return self._strictest(self.own_tokens_per_second)

    @rule("Spare replicas, as asked", u.REPLICAS)
    def own_spare_replicas(self) -> Formula:
        """By the service itself, or the assumptions."""
        return otherwise(self.service.spare_replicas, if_(self.deferrable, 0, Assumptions.spare_replicas))

    @rule("Spare replicas", u.REPLICAS)
    def spare_replicas(self) -> Formula:
        """In each region. A pool has the most that any of its services asks for."""
        return self._strictest(self.own_spare_replicas)

    @rule("Runs another model than its pool", u.COUNT)
    def strays(self) -> Formula:
        """1 if the pool's first service runs another."""
        return if_(self.pool > 0, if_(Profile(self.pool).model.position == self.model.position, 0, 1), 0)

    @rule("Regions that carry the peak", u.COUNT)
    def carrying_regions(self) -> Formula:
        """All, or with failover all but one."""
        return max_(otherwise(self.service.regions, 1) - if_(self.service.failover == u.YES, 1, 0), 1)

    @rule("Has nowhere to fail over to", u.COUNT)
    def stranded(self) -> Formula:
        """1 if it is to survive the loss of its only region."""
        return if_((self.service.failover == u.YES) & (self.service.regions == 1), 1, 0)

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

    @rule("Requests on a region at the start", u.REQUESTS_PER_S)
    def first_requests_per_s(self) -> Formula:
        """With headroom. It sets the size of the fleet for which a load test is scaled."""
        return self.first_demand * self.request_rate * (1 + self.headroom) / self.carrying_regions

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
        name = if_given(self.service.api, self.service.compare_with)
        usual = self.usual_api.position
        return if_(self.service.basis == FIXED, 1, if_(name == "", usual, find(name, Api.name, users_text=True)))

    @rule("Hosted price of a request", Unit("USD", "$0.000000", Kind.MONEY))
    def request_usd(self) -> Formula:
        """Prompt, cached prompt and answer tokens at that hosted model's prices."""
        return self.token_bill_usd(self.api)
