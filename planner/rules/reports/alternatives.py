"""Weighing the alternatives: buying against renting, and self-hosting against hosted models."""

from planner.formula import (
    Formula,
    Given,
    Key,
    Kind,
    Table,
    Unit,
    count,
    find,
    fixed,
    greatest,
    if_,
    join,
    known,
    link,
    max_,
    otherwise,
    rule,
    total,
    when,
)
from planner.rules import units as u
from planner.rules.inputs.assumptions import Assumptions, Guard
from planner.rules.inputs.prices import Price
from planner.rules.inputs.services import FIXED, Api, PlanGpu
from planner.rules.inputs.timeline import Horizon
from planner.rules.plan.chargeback import Charge
from planner.rules.plan.profiles import Profile
from planner.rules.words import short_dollars


class BuyOrRent(Table, title="Buy or rent", prefix="buying"):
    """One row for each of the plan's GPUs."""

    @property
    def price(self) -> Price:
        return self.beside(PlanGpu).price

    @rule("GPU", u.TEXT)
    def gpu(self) -> Formula:
        """The type of GPU."""
        return self.beside(PlanGpu).name

    @rule("Purchase", u.USD_PER_GPU)
    def purchase_usd(self) -> Formula:
        """Installed."""
        return self.price.purchase_usd

    @rule("Running", u.USD_PER_GPU_HOUR)
    def running_usd(self) -> Formula:
        """Power, space and upkeep."""
        return self.price.running_usd

    @rule("Owned, all in", u.USD_PER_GPU_HOUR)
    def owned_usd(self) -> Formula:
        """Depreciation and running cost, with no cost of capital."""
        return self.price.owned_usd

    @rule("On demand", u.USD_PER_GPU_HOUR)
    def on_demand_usd(self) -> Formula:
        """Rented by the hour."""
        return self.price.on_demand_usd

    @rule("Reserved, 3 years", u.USD_PER_GPU_HOUR)
    def reserved_usd(self) -> Formula:
        """Paid for three years."""
        return self.price.reserved_3y_usd

    def _break_even(self, rent_usd: Formula) -> Formula:
        saved = rent_usd - self.running_usd
        return when(known(self.owned_usd) & known(rent_usd), when(saved > 0, self.purchase_usd / saved))

    @rule("Buying beats on demand after", u.HOURS)
    def on_demand_hours(self) -> Formula:
        """Hours of use, undiscounted. Empty if it never does, or a price is missing."""
        return self._break_even(self.on_demand_usd)

    @rule("Buying beats reserving after", u.HOURS)
    def reserved_hours(self) -> Formula:
        """Hours of use against a three-year reservation, undiscounted."""
        return self._break_even(self.reserved_usd)

    @rule("Buying beats on demand after", u.MONTHS)
    def on_demand_months(self) -> Formula:
        """The same, used around the clock."""
        return when(known(self.on_demand_hours), self.on_demand_hours / Assumptions.hours_per_month)

    @rule("Buying beats reserving after", u.MONTHS)
    def reserved_months(self) -> Formula:
        """The same, used around the clock."""
        return when(known(self.reserved_hours), self.reserved_hours / Assumptions.hours_per_month)


class ServiceTotal(Table, title="Self-host or API", prefix="hosting"):
    """One row for each service, over the whole plan."""

    @property
    def profile(self) -> Profile:
        return self.beside(Profile)

    @rule("Service", u.TEXT)
    def service(self) -> Formula:
        """Something that needs GPUs."""
        return self.profile.name

    def _sum(self, name: str) -> Formula:
        column, own_rows = Charge().cell(name), Charge.service_row == self.number
        return when(count(own_rows, column >= 0) == Horizon.quarters, total(column, own_rows))

    @rule("Expense", u.USD)
    def expense(self) -> Formula:
        """Over the whole plan."""
        return self._sum("expense")

    @rule("Requests", u.AMOUNT)
    def requests(self) -> Formula:
        """Over the whole plan; 0 for a fixed need."""
        return total(Charge.requests, Charge.service_row == self.number)

    @rule("Cost of a thousand requests", u.USD_CENTS)
    def cost_per_k_requests(self) -> Formula:
        """Expense over the requests really served, so idle hours count."""
        return when(known(self.expense) & (self.requests > 0), self.expense / self.requests * u.THOUSAND)

    @rule("Cost of a million tokens", u.USD_CENTS)
    def cost_per_m_tokens(self) -> Formula:
        """Counting prompt, thinking and answer tokens alike."""
        return when(known(self.cost_per_k_requests), self.cost_per_k_requests * u.THOUSAND / self.profile.tokens)

    @rule("Self-hosted", u.USD)
    def own_usd(self) -> Formula:
        """Its expense on GPUs over the whole plan."""
        return self._sum("own_usd")

    @rule("Hosted model", u.TEXT)
    def api(self) -> Formula:
        """The one that it is bought from, or compared with. An embedder is not compared with a chat model."""
        profile = self.profile
        return when((profile.service.basis != FIXED) & profile.is_like(profile.api), profile.api.name)

    @rule("By the token", u.USD)
    def api_usd(self) -> Formula:
        """The same requests at that hosted model's prices."""
        return when((self.requests > 0) & (self.api != ""), self.requests * self.profile.request_usd)

    @rule("Cheaper", u.TEXT)
    def cheaper(self) -> Formula:
        """On price alone: quality, privacy and staff time are not counted."""
        verdict = if_(self.own_usd <= self.api_usd, "self-host", "by the token")
        return when(known(self.own_usd) & known(self.api_usd), verdict)

    @rule("Is asked about", u.COUNT)
    def asked(self) -> Formula:
        """1 if the service names a hosted model, and can be priced both ways."""
        service = self.profile.service
        return if_((self.cheaper != "") & ((service.compare_with != "") | (service.api != "")), 1, 0)

    @rule("The comparison", u.TEXT)
    def sentence(self) -> Formula:
        """Empty unless it is asked about."""
        own, hosted = short_dollars(self.own_usd), short_dollars(self.api_usd)
        verdict = join(self.service, " costs ", if_(self.own_usd <= self.api_usd, "less", "more"), " on its own GPUs (")
        return when(self.asked > 0, join(verdict, own, ") than as ", self.api, " (", hosted, ")."))

    @link(Charge, "Last busy quarter's row")
    def latest(self) -> Formula:
        """The break-even is worked out at that quarter's layout and prices; 0 if it never has requests."""
        return greatest(Charge.number, Charge.service_row == self.number, Charge.requests > 0)

    @rule("Requests a day, at the end", u.AMOUNT)
    def daily_requests(self) -> Formula:
        """In the last quarter with demand."""
        return when(self.latest.position > 0, self.latest.requests * u.HOURS_PER_DAY / Guard.quarter_hours)

    @rule("Share of the hours paid for", u.SHARE)
    def paid_share(self) -> Formula:
        """In that quarter. Below 100% if on-demand GPUs are given back outside the peak."""
        need, fleet = self.latest.need, self.latest.fleet
        share = when(fleet.position > 0, if_(need.hosted, need.hours_share, fleet.paid_share))
        return when(self.latest.position > 0, share)

    @rule("A replica for a day", u.USD_CENTS)
    def replica_usd(self) -> Formula:
        """Kept all day, at that quarter's expense for each GPU. If serving is split, one of each pool."""
        need, gpu_usd = self.latest.need, self.latest.gpu_usd
        day = need.least_gpus * gpu_usd / self.paid_share * u.HOURS_PER_DAY / Guard.quarter_hours
        return when(self.latest.position > 0, when(need.busy & known(gpu_usd), day))

    @rule("Saved on a request by a full replica", Unit("USD", "$0.000000", Kind.MONEY))
    def margin_usd(self) -> Formula:
        """The hosted price, less a replica's cost over the requests it serves when sized with headroom."""
        need = self.latest.need
        replicas = need.load.sized_load * need.regions * need.gpus_per_load / need.least_gpus
        margin = self.profile.request_usd - self.replica_usd * self.paid_share * replicas / self.daily_requests
        return when(known(self.replica_usd) & (self.api != ""), margin)

    @rule("Self-hosting wins above", Unit("requests a day", "#,##0"))
    def break_even(self) -> Formula:
        """The volume that pays for the smallest fleet and its spares. Empty if even full replicas cost more."""
        spares, day_usd = self.profile.spare_replicas, self.replica_usd * self.profile.service.regions
        volume = max_((1 + spares) * day_usd / self.profile.request_usd, spares * day_usd / self.margin_usd)
        return when(otherwise(self.margin_usd, 0) > 0, volume)

    @rule("Self-hosting wins", u.TEXT)
    def words(self) -> Formula:
        """The break-even, as a phrase."""
        above = join("above ", fixed(self.break_even), " requests a day")
        return if_(known(self.break_even), above, when(known(self.margin_usd), "at no volume"))


class ApiBill(Table, title="Hosted bills", prefix="bill"):
    """One row for each hosted model and service."""

    api_name = Given("Hosted model", u.TEXT, "A model that a provider sells by the token.")
    service = Key(ServiceTotal, "Service's row")

    @link(Api, "Hosted model's row")
    def api(self) -> Formula:
        """Its row among the hosted models."""
        return find(self.api_name, Api.name, users_text=True)

    @rule("Can do the job", u.FLAG)
    def suits(self) -> Formula:
        """Whether it is the service's kind of model, and takes its mean request."""
        profile = self.service.profile
        return (self.api.context >= profile.tokens) & profile.is_like(self.api)

    @rule("Bill", u.USD)
    def bill_usd(self) -> Formula:
        """The service's requests over the whole plan; empty if the model cannot do the job."""
        requests = self.service.requests
        return when(self.suits & (requests > 0), requests * self.service.profile.token_bill_usd(self.api))
