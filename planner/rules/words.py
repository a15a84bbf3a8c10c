"""Numbers in sentences."""

from planner.formula import Formula, abs_, fixed, if_, join, known, when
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


def split_words(splits: Formula, together_gpus: Formula) -> Formula:
    """The sentence that follows a count of GPUs, if that is for split serving."""
    together = if_(known(together_gpus), join("it takes ", fixed(together_gpus)), "it misses its targets")
    return when(splits, join(" That is with split serving; without, ", together, "."))


def change_words(what: str, share: Formula) -> Formula:
    """Empty if there is no change."""
    return when(share != 0, join(what, " ", percent(abs_(share)), if_(share > 0, " higher", " lower")))
