"""Cash and expense by quarter and fiscal year."""

from functools import partial

from planner.formula import (
    Cell,
    Formula,
    Rule,
    Supplied,
    Table,
    Unit,
    column_of,
    count,
    if_,
    join,
    known,
    otherwise,
    round_,
    rule,
    total,
    when,
)
from planner.rules import units as u
from planner.rules.inputs.assumptions import Assumptions
from planner.rules.inputs.timeline import Period
from planner.rules.plan.commitments import Holding, Order
from planner.rules.plan.fleet import Fleet
from planner.rules.plan.needs import Need

UNALLOCATED = "Unallocated"
CURRENCY = Unit("reporting currency", "#,##0")


class Cost(Table, title="Costs", prefix="cost"):
    """One row for each quarter. Each column of the fleet named below is also summed here, under the same name."""

    @property
    def period(self) -> Period:
        return self.beside(Period)

    def of_fleet(self, column: Cell) -> Formula:
        return total(column, Fleet.period.position == self.number)

    def __getitem__(self, fleet_column: Cell) -> Cell:
        return self.cell(fleet_column.name)

    @rule("Quarter", u.QUARTER)
    def quarter(self) -> Formula:
        """A quarter of the calendar year."""
        return self.period.name

    @rule("Complete", u.FLAG)
    def complete(self) -> Formula:
        """Whether every service is served and every price known. If not, the quarter has no total."""
        gaps = total(Need.unserved, Need.period.position == self.number) + self[Fleet.unpriced]
        return gaps + total(Holding.incomplete) + total(Order.incomplete) == 0

    @rule("Tokens bought", u.USD)
    def tokens_usd(self) -> Formula:
        """Paid to providers of hosted models."""
        return total(Need.tokens_usd, Need.period.position == self.number)

    @rule("Tokens bought, discounted", u.USD)
    def discounted_tokens_usd(self) -> Formula:
        """At their worth at the plan's start."""
        return self.tokens_usd * self.period.discount

    @rule("Paid as it is used", u.USD)
    def operating_usd(self) -> Formula:
        """Rent, running costs and tokens: cash and expense alike."""
        return self[Fleet.on_demand_usd] + self[Fleet.rent_usd] + self[Fleet.running_usd] + self.tokens_usd

    @property
    def payments_usd(self) -> Formula:
        """The cash, as far as it is known."""
        return self.operating_usd + self[Fleet.purchases_usd] + self[Fleet.prepayments_usd]

    @rule("Cash", u.USD)
    def cash(self) -> Formula:
        """What leaves the bank: rent, running costs, tokens, purchases and prepayments."""
        return when(self.complete, self.payments_usd)

    @rule("Expense", u.USD)
    def expense(self) -> Formula:
        """What the profit and loss account shows: purchases and prepayments are spread over the time they serve."""
        return when(self.complete, self.operating_usd + self[Fleet.depreciation_usd] + self[Fleet.amortisation_usd])

    @rule("Added to the balance sheet", u.USD)
    def capitalised_usd(self) -> Formula:
        """Cash less expense: the change in book value and prepayments."""
        return when(self.complete, self.cash - self.expense)

    @rule("Discounted cash", u.USD)
    def discounted_cash(self) -> Formula:
        """Cash, at its worth at the plan's start."""
        return when(self.complete, self.cash * self.period.discount)

    cash_low = Supplied("Cash: low", u.USD, "The quarter's part of the low end of the total's 80% range.")
    cash_high = Supplied("Cash: high", u.USD, "The quarter's part of the high end of the total's 80% range.")

    @rule("Cash that could be avoided", u.USD)
    def open_usd(self) -> Formula:
        """Tokens, on-demand rent and planned orders."""
        planned = self.of_fleet(Fleet.planned_operating_usd) + self.of_fleet(Fleet.planned_upfront_usd)
        return self.tokens_usd + self[Fleet.on_demand_usd] + planned

    @rule("Budget", u.USD)
    def budget(self) -> Formula:
        """The cash that may be spent."""
        return when(known(self.period.budget), self.period.budget)

    @rule("Under (+) or over (−) budget", u.USD)
    def budget_gap(self) -> Formula:
        """The budget, less cash."""
        return when(self.complete & known(self.budget), round_(self.budget - self.cash, u.CENT_DIGITS))

    @rule("Cash in the reporting currency", CURRENCY)
    def local_cash(self) -> Formula:
        """At the exchange rate on the Inputs sheet."""
        return when(self.complete, self.cash * Assumptions.exchange_rate)

    @rule("Expense in the reporting currency", CURRENCY)
    def local_expense(self) -> Formula:
        """At the exchange rate on the Inputs sheet."""
        return when(self.complete, self.expense * Assumptions.exchange_rate)

    @rule("Fiscal year", u.INDEX)
    def fiscal_year(self) -> Formula:
        """Named for the calendar year that it ends in."""
        return self.period.fiscal_year

    @rule("GPUs paid for", u.GPUS)
    def paid_gpus(self) -> Formula:
        """Committed and rented on demand."""
        return self[Fleet.committed] + self[Fleet.on_demand]

    @rule("Actual GPUs", u.GPUS)
    def actual_gpus(self) -> Formula:
        """As typed on the Demand sheet."""
        return when(known(self.period.actual_gpus), self.period.actual_gpus)

    @rule("Actual expense", u.USD)
    def actual_usd(self) -> Formula:
        """As typed on the Demand sheet."""
        return when(known(self.period.actual_spend), self.period.actual_spend)

    @rule("Actual over (+) or under (−) plan", u.USD)
    def variance(self) -> Formula:
        """Actual expense, less planned expense."""
        return when(self.complete & known(self.actual_usd), round_(self.actual_usd - self.expense, u.CENT_DIGITS))

    @rule("of which volume", u.USD)
    def volume_variance(self) -> Formula:
        """More or fewer GPUs than planned, at the planned expense for each."""
        each = if_(self.paid_gpus > 0, (self.expense - self.tokens_usd) / self.paid_gpus, 0)
        return when(known(self.variance) & known(self.actual_gpus), (self.actual_gpus - self.paid_gpus) * each)

    @rule("of which price", u.USD)
    def price_variance(self) -> Formula:
        """The rest: each GPU cost more or less than planned."""
        return when(known(self.volume_variance), round_(self.variance - self.volume_variance, u.CENT_DIGITS))


_SUMMED = (
    Fleet.needed, Fleet.needed_low, Fleet.needed_high, Fleet.held, Fleet.arrived, Fleet.committed, Fleet.on_demand,
    Fleet.idle, Fleet.power_kw, Fleet.on_demand_usd, Fleet.rent_usd, Fleet.running_usd, Fleet.purchases_usd,
    Fleet.prepayments_usd, Fleet.depreciation_usd, Fleet.amortisation_usd, Fleet.unallocated_usd,
    Fleet.saving_usd, Fleet.unpriced,
)  # fmt: skip
for _cell in _SUMMED:
    _column = column_of(_cell)
    Cost.declare(_cell.name, Rule(_column.label, _column.unit, _column.meaning, partial(Cost.of_fleet, column=_cell)))


class FiscalYear(Table, title="Fiscal years", prefix="year"):
    """As many rows as the plan can touch, whichever quarter the year starts in."""

    @rule("Fiscal year", u.INDEX)
    def year(self) -> Formula:
        """Named for the calendar year that it ends in."""
        return Cost(1).fiscal_year + self.number - 1

    @rule("Quarters in the plan", u.QUARTERS)
    def quarters(self) -> Formula:
        """How many of the year's quarters the plan covers."""
        covered = count(Cost.fiscal_year == self.year)
        return when(covered > 0, covered)

    @rule("Fiscal year", u.TEXT)
    def name(self) -> Formula:
        """Empty if the plan does not reach it."""
        return when(known(self.quarters), join("FY", self.year))

    def _sum(self, column: Cell) -> Formula:
        filled = count(Cost.fiscal_year == self.year, column >= 0)
        return when(filled == otherwise(self.quarters, -1), total(column, Cost.fiscal_year == self.year))

    @rule("Cash", u.USD)
    def cash(self) -> Formula:
        """What leaves the bank."""
        return self._sum(Cost.cash)

    @rule("Expense", u.USD)
    def expense(self) -> Formula:
        """What the profit and loss account shows."""
        return self._sum(Cost.expense)

    @rule("Budget", u.USD)
    def budget(self) -> Formula:
        """Empty unless each of its quarters has one."""
        return self._sum(Cost.budget)
