"""The plan if demand or speed prove other than expected, with signed and first-quarter orders held.

Later orders follow: those of each GPU type all grow or shrink with the need that the held ones leave open.
"""

from planner.formula import (
    Cell,
    Formula,
    Given,
    Key,
    Table,
    count,
    if_,
    known,
    least,
    max_,
    min_,
    round_,
    rule,
    total,
    when,
)
from planner.formula.values import SHOWN_DIGITS
from planner.rules import units as u
from planner.rules.inputs.services import PlanGpu
from planner.rules.inputs.timeline import Horizon
from planner.rules.plan.commitments import PLANNED, Holding, Order
from planner.rules.plan.demand_cases import CaseNeed, DemandCase
from planner.rules.plan.fleet import Fleet
from planner.rules.plan.money import Cost

FAST, EXPECTED, SLOW = SPEEDS = (-1, 0, 1)


def plan_is_complete() -> Formula:
    return count(Cost.cash >= 0) == Horizon.quarters


def left_to_pay_usd() -> Formula:
    """Empty if a commitment that outlasts the plan has no price."""
    unpriced = total(Holding.unpriced, Holding.last > Horizon.quarters)
    unpriced += total(Order.unpriced, Order.last > Horizon.quarters)
    return when(unpriced == 0, total(Holding.later_usd) + total(Order.later_usd))


def legacy_usd() -> Formula:
    return total(Holding.legacy_usd) + total(Order.legacy_usd)


class Future(Table, title="Futures", prefix="future"):
    """Each demand case with every service fast, as expected, and slow."""

    case = Key(DemandCase, "Case's row")
    speed = Given("Speed", u.INDEX, "-1: the fast end of its range. 0: as expected. 1: the slow end.")

    @staticmethod
    def of(case: Formula | int, speed: int = EXPECTED) -> "Future":
        return Future(case * len(SPEEDS) + (speed - SLOW))

    def _over_the_fleet(self, column: Cell) -> Formula:
        return total(column, FutureFleet.future.position == self.number)

    def _over_the_gpus(self, column: Cell) -> Formula:
        return total(column, FutureGpu.future.position == self.number)

    @rule("Has a total", u.FLAG)
    def priced(self) -> Formula:
        """Whether the plan has one, and all that would be rented has a price."""
        return plan_is_complete() & (self._over_the_fleet(FutureFleet.unpriced) == 0)

    @rule("More tokens bought", u.USD)
    def tokens_usd(self) -> Formula:
        """They follow demand."""
        return total(Cost.tokens_usd) * (self.case.factor - 1)

    @rule("Cash, as far as it is known", u.USD)
    def payments_usd(self) -> Formula:
        """Over the whole plan, without any rent that has no price."""
        return total(Cost.cash) + self.tokens_usd + self._over_the_fleet(FutureFleet.cash_usd)

    @rule("Cash", u.USD)
    def cash(self) -> Formula:
        """Over the whole plan."""
        return when(self.priced, self.payments_usd)

    @rule("Expense", u.USD)
    def expense(self) -> Formula:
        """Over the whole plan."""
        return when(self.priced, total(Cost.expense) + self.tokens_usd + self._over_the_fleet(FutureFleet.expense_usd))

    @rule("Paid for idle GPUs", u.USD)
    def idle_usd(self) -> Formula:
        """The expense of GPUs that are committed and not needed."""
        return when(plan_is_complete(), self._over_the_fleet(FutureFleet.idle_usd))

    @rule("Left to pay, as planned", u.USD)
    def planned_later_usd(self) -> Formula:
        """After the plan, if every order is placed as it stands."""
        return left_to_pay_usd()

    @rule("Left to pay afterwards", u.USD)
    def left_to_pay_usd(self) -> Formula:
        """Rent and purchases that are committed beyond the last quarter."""
        planned = self.planned_later_usd
        return when(plan_is_complete() & known(planned), planned + self._over_the_gpus(FutureGpu.later_usd))

    @rule("Net cost", u.USD)
    def net_cost_usd(self) -> Formula:
        """Discounted cash, and the cost of what is left behind."""
        planned = total(Cost.discounted_cash) + legacy_usd()
        tokens = total(Cost.discounted_tokens_usd) * (self.case.factor - 1)
        changes = self._over_the_fleet(FutureFleet.discounted_usd) + self._over_the_gpus(FutureGpu.legacy_usd)
        return when(self.priced, planned + tokens + changes)


class FutureGpu(Table, title="Planned orders in each future", prefix="future_gpu"):
    """One row for each future and GPU type."""

    future = Key(Future, "Future's row")
    plan_gpu = Key(PlanGpu, "GPU's row")

    @rule("Growth of the planned orders", u.FACTOR)
    def growth(self) -> Formula:
        """From -1, if all are dropped, up to what leaves none of the new GPUs idle. No limit is applied."""
        planned = total(Fleet.planned_weight, Fleet.plan_gpu.position == self.plan_gpu.position)
        own = FutureFleet.future_gpu.position == self.number
        wanted = total(FutureFleet.planned_weight, own) / planned - 1
        return if_(planned > 0, min_(wanted, least(FutureFleet.room, own)), 0)

    def _planned(self, column: Cell) -> Formula:
        return self.growth * total(column, Order.plan_gpu.position == self.plan_gpu.position, Order.stage == PLANNED)

    @rule("More left to pay", u.USD)
    def later_usd(self) -> Formula:
        """After the plan."""
        return self._planned(Order.later_usd)

    @rule("More cost of what is left behind", u.USD)
    def legacy_usd(self) -> Formula:
        """As in the net cost."""
        return self._planned(Order.legacy_usd)


class FutureFleet(Table, title="Fleets in each future", prefix="future_fleet"):
    """One row for each future, GPU type and quarter."""

    future = Key(Future, "Future's row")
    fleet = Key(Fleet, "Fleet's row")
    future_gpu = Key(FutureGpu, "Planned orders' row")

    @rule("Needed, at expected speed", u.GPUS)
    def case_needed(self) -> Formula:
        """In this demand case."""
        case = self.future.case
        needed = total(
            CaseNeed.gpus, CaseNeed.fleet_row == self.fleet.position, CaseNeed.case.position == case.position
        )
        return if_(case.name == "base", self.fleet.needed, needed)

    @rule("Needed", u.DECIMAL)
    def needed(self) -> Formula:
        """What speed adds or saves is taken to grow with demand."""
        fleet, speed = self.fleet, self.future.speed
        ranged = if_(speed == SLOW, fleet.needed_high, if_(speed == FAST, fleet.needed_low, fleet.needed))
        return max_(self.case_needed + (ranged - fleet.needed) * self.future.case.factor, 0)

    @rule("Planned GPUs, times the need that is open", u.AMOUNT)
    def planned_weight(self) -> Formula:
        """In this future."""
        return self.fleet.beyond_firm(self.needed)

    @rule("Room for the planned orders to grow", u.FACTOR)
    def room(self) -> Formula:
        """What would be rented, over their GPUs. Empty if none of them serves in this quarter."""
        fleet = self.fleet
        return when(fleet.planned > 0, max_(self.needed - fleet.committed, 0) / fleet.planned)

    @rule("Committed", u.DECIMAL)
    def committed(self) -> Formula:
        """Once the planned orders have followed."""
        return self.fleet.committed + self.fleet.planned * self.future_gpu.growth

    @rule("Missing prices", u.COUNT)
    def unpriced(self) -> Formula:
        """1 if GPUs would be rented that have no on-demand price."""
        return self.fleet.lacks_rent(round_(self.needed - self.committed, SHOWN_DIGITS))

    @rule("More on-demand rent", u.USD)
    def on_demand_usd(self) -> Formula:
        """Than in the plan."""
        return self.fleet.rent_of(self.needed, self.committed) - self.fleet.on_demand_usd

    @rule("More cash", u.USD)
    def cash_usd(self) -> Formula:
        """Than in the plan."""
        fleet = self.fleet
        return self.on_demand_usd + (fleet.planned_operating_usd + fleet.planned_upfront_usd) * self.future_gpu.growth

    @rule("More discounted cash", u.USD)
    def discounted_usd(self) -> Formula:
        """At its worth at the plan's start."""
        return self.cash_usd * self.fleet.period.discount

    @rule("More expense", u.USD)
    def expense_usd(self) -> Formula:
        """Than in the plan."""
        planned_usd = self.fleet.planned_operating_usd + self.fleet.planned_written_off_usd
        return self.on_demand_usd + planned_usd * self.future_gpu.growth

    @rule("Paid for idle GPUs", u.USD)
    def idle_usd(self) -> Formula:
        """At the mean expense of a committed GPU."""
        committed_usd = self.fleet.expense_usd - self.fleet.on_demand_usd + self.expense_usd - self.on_demand_usd
        return if_(self.committed > self.needed, committed_usd * (1 - self.needed / self.committed), 0)
