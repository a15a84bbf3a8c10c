"""Numbers in sentences."""

from planner.formula import Formula, fixed, if_, join
from planner.rules.units import MILLION


def dollars(amount: Formula) -> Formula:
    """An amount that is not negative, in millions once it has them."""
    return join("$", if_(amount >= MILLION, join(fixed(amount / MILLION, 2), "M"), fixed(amount)))


def percent(share: Formula) -> Formula:
    return join(fixed(share * 100), "%")
