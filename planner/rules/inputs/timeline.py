"""The plan's quarters, numbered from 1."""

from planner.formula import (
    Formula,
    Given,
    Input,
    Scalars,
    Table,
    if_,
    join,
    left_number,
    mod,
    right_number,
    round_down,
    rule,
)
from planner.rules import units as u
from planner.rules.inputs.assumptions import Assumptions

YEAR_DIGITS = 4


class Horizon(Scalars, title="Timeline", prefix="plan"):
    start = Given("First quarter", u.QUARTER, "The plan's first quarter.")
    quarters = Given("Quarters", u.QUARTERS, "How many quarters the plan covers.")
    case = Given("What-if", u.TEXT, "The one that this plan stands for, if any.")

    @rule("Quarters before the plan", u.INDEX)
    def origin(self) -> Formula:
        """Counted from year 0, to turn a quarter's name into its number in the plan."""
        return _since_year_0(self.start) - 1

    @rule("Quarter of the rental prices", u.INDEX)
    def priced(self) -> Formula:
        """By its number in the plan."""
        return if_(Assumptions.prices_as_of == "", 1, quarter_number(Assumptions.prices_as_of))


def _since_year_0(name: Formula) -> Formula:
    return left_number(name, YEAR_DIGITS) * u.QUARTERS_PER_YEAR + right_number(name, 1) - 1


def quarter_number(name: Formula) -> Formula:
    """1 for the plan's first quarter, 0 for the one before."""
    return _since_year_0(name) - Horizon.origin


def quarter_name(number: Formula) -> Formula:
    index = number + Horizon.origin
    return join(round_down(index / u.QUARTERS_PER_YEAR), "-Q", mod(index, u.QUARTERS_PER_YEAR) + 1)


def rental_index(number: Formula) -> Formula:
    """Rental prices in a quarter, against those on the Prices sheet."""
    return (1 + Assumptions.rental_trend) ** ((number - Horizon.priced) / u.QUARTERS_PER_YEAR)


def fiscal_year_of(number: Formula) -> Formula:
    shift = mod(1 - Assumptions.fiscal_year_start, u.QUARTERS_PER_YEAR)
    return round_down((number + Horizon.origin + shift) / u.QUARTERS_PER_YEAR)


def discount_in(number: Formula | int) -> Formula:
    return 1 / (1 + Assumptions.discount_rate) ** (number / u.QUARTERS_PER_YEAR)


class Period(Table, title="Quarters", prefix="period"):
    name = Given("Quarter", u.QUARTER, "A quarter of the calendar year.")
    budget = Input("Budget", u.USD, "The cash that may be spent. Leave empty if there is none.", optional=True)
    actual_gpus = Input("Actual GPUs", u.GPUS, "Held on average, once the quarter is over.", optional=True)
    actual_spend = Input("Actual expense", u.USD, "As booked, once the quarter is over.", optional=True)
    spend_limit = Input("Most cash", u.USD, "In a quarter. If empty, there is no limit.", optional=True)
    power_limit_kw = Input(
        "Most power in use", u.TOTAL_KW, "Drawn by the servers in use. If empty, there is no limit.", optional=True
    )
    owned_power_limit_kw = Input(
        "Most power of owned servers", u.TOTAL_KW, "Used or not. If empty, there is no limit.", optional=True
    )

    @rule("Discount factor", u.FACTOR)
    def discount(self) -> Formula:
        """What a dollar paid in this quarter is worth at the plan's start."""
        return discount_in(self.number)

    @rule("Fiscal year", u.INDEX)
    def fiscal_year(self) -> Formula:
        """Named for the calendar year that it ends in."""
        return fiscal_year_of(self.number)
