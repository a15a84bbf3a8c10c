"""Numbers in sentences."""

from planner.formula import Formula, abs_, fixed, if_, join
from planner.rules.units import MILLION

PER_CENT = 100


def dollars(amount: Formula) -> Formula:
    return join("$", fixed(amount))


def short_dollars(amount: Formula) -> Formula:
    """The size of an amount, in millions once it has them."""
    size = abs_(amount)
    return join("$", if_(size >= MILLION, join(fixed(size / MILLION, 2), "M"), fixed(size)))


def percent(share: Formula) -> Formula:
    return join(fixed(share * PER_CENT), "%")
