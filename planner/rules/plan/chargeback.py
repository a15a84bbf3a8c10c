"""Expense by service and by team."""

from planner.formula import Formula, Given, Key, Table, greatest, if_, known, link, otherwise, rule, total, when
from planner.rules import units as u
from planner.rules.inputs.services import Team
from planner.rules.inputs.timeline import Period
from planner.rules.plan.fleet import Fleet
from planner.rules.plan.money import Cost
from planner.rules.plan.needs import Need


class Charge(Table, title="Charges", prefix="charge"):
    """One row for each service and quarter."""

    team = Key(Team, "Team's row")
    service_row = Given("Service's row", u.INDEX, "Its row among the services.")
    period = Key(Period, "Quarter's row")

    @property
    def need(self) -> Need:
        return self.beside(Need)

    @link(Fleet, "Fleet's row")
    def fleet(self) -> Formula:
        """The row for its GPU in this quarter; 0 for a service that names no GPU."""
        return self.need.fleet_row

    @rule("Expense of a GPU", u.USD)
    def gpu_usd(self) -> Formula:
        """Its GPU type's expense, idle GPUs included, over the need; on-demand rent if it is bought by the token."""
        shared = when(self.fleet.needed > 0, self.fleet.expense_usd / self.fleet.needed)
        rented = when(known(self.fleet.gpu_rent_usd), self.fleet.gpu_rent_usd * self.need.hours_share)
        return when(self.fleet.position > 0, if_(self.need.hosted, rented, shared))

    @rule("Expense if self-hosted", u.USD)
    def own_usd(self) -> Formula:
        """Its share of the expense of its GPU type, by need."""
        gpus = self.need.own_gpus
        priced = when(known(gpus) & known(self.gpu_usd), gpus * self.gpu_usd)
        return when(self.period.beside(Cost).complete, if_(otherwise(gpus, 1) == 0, 0, priced))

    @rule("Expense", u.USD)
    def expense(self) -> Formula:
        """The service's GPUs, or its tokens."""
        return when(self.period.beside(Cost).complete, if_(self.need.hosted, self.need.tokens_usd, self.own_usd))

    @rule("Requests", u.AMOUNT)
    def requests(self) -> Formula:
        """In the quarter."""
        return self.need.load.requests


class Chargeback(Table, title="Chargeback workings", prefix="chargeback"):
    """One row for each team and quarter. The last team is Unallocated."""

    team = Key(Team, "Team's row")
    period = Key(Period, "Quarter's row")

    @rule("Team", u.TEXT)
    def name(self) -> Formula:
        """Who is charged."""
        return self.team.name

    @rule("Quarter", u.QUARTER)
    def quarter(self) -> Formula:
        """A quarter of the calendar year."""
        return self.period.name

    @rule("Expense", u.USD)
    def expense(self) -> Formula:
        """Of the team's services. A GPU type that nobody needs is Unallocated."""
        cost = self.period.beside(Cost)
        own = total(
            Charge.expense, Charge.team.position == self.team.position, Charge.period.position == self.period.position
        )
        return when(
            cost.complete, own + if_(self.team.position == greatest(Team.number), cost[Fleet.unallocated_usd], 0)
        )
