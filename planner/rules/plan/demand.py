"""Each service's demand and load in each quarter."""

from planner.formula import Formula, Input, Key, Table, if_, join, link, otherwise, round_up, rule
from planner.rules import units as u
from planner.rules.inputs.assumptions import Assumptions, Guard
from planner.rules.inputs.services import CONCURRENT, FIXED, MOST_DEMAND
from planner.rules.inputs.timeline import Period
from planner.rules.plan.phases import Phase
from planner.rules.plan.profiles import Profile

USERS = "users at once"


def case_change(case: Formula) -> Formula:
    return if_(case == "low", Assumptions.low_demand, if_(case == "high", Assumptions.high_demand, 0))


class Stated(Table, title="Demand stated by quarter", prefix="stated"):
    demand = Input(
        "Demand, where you give a figure", u.DEMAND, "Replaces the growth trend for that quarter alone.",
        high=MOST_DEMAND, optional=True,
    )  # fmt: skip


class Load(Table, title="Loads", prefix="load"):
    """One row for each service and quarter."""

    profile = Key(Profile, "Service's row")
    period = Key(Period, "Quarter's row")

    @rule("Service", u.TEXT)
    def service(self) -> Formula:
        """Something that needs GPUs."""
        return self.profile.name

    @rule("Quarter", u.QUARTER)
    def quarter(self) -> Formula:
        """A quarter of the calendar year."""
        return self.period.name

    @rule("Is a fixed need", u.FLAG)
    def is_fixed(self) -> Formula:
        """Whether demand is given as a number of GPUs."""
        return self.profile.service.basis == FIXED

    @rule("Trend", u.DEMAND)
    def trend(self) -> Formula:
        """The first demand, grown since launch."""
        since = self.period.position - self.profile.launch
        return if_(since >= 0, self.profile.first_demand * (1 + otherwise(self.profile.service.growth, 0)) ** since, 0)

    @rule("Base demand", u.DEMAND)
    def base_demand(self) -> Formula:
        """The figure given for the quarter or, failing that, the trend."""
        return otherwise(self.beside(Stated).demand, self.trend)

    @rule("Demand", u.DEMAND)
    def demand(self) -> Formula:
        """In the service's own measure, in the chosen case."""
        change = case_change(Assumptions.demand)
        return if_(
            self.is_fixed, round_up(self.base_demand), self.base_demand * (1 + change) * (1 + Assumptions.demand_change)
        )

    @rule("Peak requests", u.REQUESTS_PER_S)
    def peak_requests_per_s(self) -> Formula:
        """In the busiest minute, over all regions."""
        return self.demand * self.profile.request_rate

    @rule("Requests", u.AMOUNT)
    def requests(self) -> Formula:
        """In the whole quarter, at the average load."""
        return self.peak_requests_per_s / self.profile.peak_to_average * Guard.quarter_hours * u.SECONDS_PER_HOUR

    @rule("After the migration", u.FLAG)
    def migrated(self) -> Formula:
        """Whether the service has moved to its new model or GPU."""
        return self.period.position >= self.profile.migration

    @link(Phase, "Phase's row")
    def phase(self) -> Formula:
        """0 for a service that names no model."""
        return self.profile.service.first_phase + if_(self.migrated, 1, 0)

    @rule("GPU", u.TEXT)
    def gpu(self) -> Formula:
        """The GPU that the service runs on in this quarter."""
        return if_(self.phase.position > 0, self.phase.gpu, join(self.profile.service.gpu, ""))

    @rule("Has a load test", u.FLAG)
    def tested(self) -> Formula:
        """Whether the service's load test ran on the model and GPU of this quarter."""
        return if_(self.phase.position > 0, self.phase.tested, self.profile.tested)

    @rule("Load is counted in", u.TEXT)
    def measure(self) -> Formula:
        """Users at once if the service counts those, unless a load test gives a replica's capacity in requests."""
        return if_((self.profile.service.basis == CONCURRENT) & ~self.tested, USERS, u.REQUESTS_PER_S.symbol)

    @rule("Peak load", u.LOAD)
    def peak_load(self) -> Formula:
        """Over all regions, in the measure that a replica's capacity has."""
        return if_(self.measure == USERS, self.demand, self.peak_requests_per_s)

    @rule("Average load", u.LOAD)
    def average_load(self) -> Formula:
        """The peak, over the workload's ratio of peak to average."""
        return self.peak_load / self.profile.peak_to_average

    @rule("Load to carry", u.LOAD)
    def carried_load(self) -> Formula:
        """The peak or, for work that can wait, the average."""
        return if_(self.profile.deferrable, self.average_load, self.peak_load)

    @rule("Load on a region", u.LOAD)
    def region_load(self) -> Formula:
        """It is split evenly."""
        return self.carried_load / otherwise(self.profile.service.regions, 1)

    @rule("Load on a region, with one lost", u.LOAD)
    def failover_load(self) -> Formula:
        """The same, unless the service has failover."""
        return self.carried_load / self.profile.carrying_regions

    @rule("Load on a region, with headroom", u.LOAD)
    def sized_load(self) -> Formula:
        """The load that each region's replicas are sized for."""
        return self.failover_load * (1 + self.profile.headroom)
