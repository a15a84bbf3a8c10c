"""The time between an answer's tokens as a function of the load, and its inverse, both in closed form."""

from typing import NamedTuple

from planner.formula import Formula, Term, max_, min_, sqrt


class Pace(NamedTuple):
    """Times are functions of `others`: the number of requests in the replica, less one."""

    base_ms: Formula  # with every expert read
    request_ms: Formula  # added by each other request
    untouched_ms: Formula  # saved on the experts that a lone request leaves idle
    waking: Formula  # the share of experts that each other request touches
    token_ms: Formula  # each other request's arithmetic that can hide behind reading the weights
    hidden_ms: Formula  # how much can hide there

    def still_idle(self, idle: Formula, others: Term) -> Formula:
        """What is left of a lone request's saving on experts.

        Experts are not equally popular. If popularity is spread exponentially, the mean of exp(-popularity × n) is
        1 / (1 + n), which falls more slowly than the exp(-n) of even routing.
        """
        return idle / (1 + self.waking * others)

    def overflow_ms(self, others: Term) -> Formula:
        """The arithmetic that has no room left to hide."""
        return max_(self.token_ms * others - self.hidden_ms, 0)

    def tpot_ms(self, others: Term) -> Formula:
        """The time between two tokens of an answer."""
        loaded = self.request_ms * others + self.overflow_ms(others) - self.still_idle(self.untouched_ms, others)
        return self.base_ms + loaded

    @property
    def lone_ms(self) -> Formula:
        return self.base_ms - self.untouched_ms

    def others_within(self, spare_ms: Formula) -> Formula:
        """The load at which a token takes base_ms + spare_ms; below 0 if it takes longer even alone.

        The time is the larger of two curves, with and without overflow, so the load is the smaller of their roots.
        """
        overflowing = self._root(self.request_ms + self.token_ms, spare_ms + self.hidden_ms)
        return min_(self._root(self.request_ms, spare_ms), overflowing)

    def _root(self, slope: Formula, spare: Formula) -> Formula:
        """Of slope × n - untouched / (1 + waking × n) = spare: a quadratic, in the form that allows a waking of 0."""
        idle, waking = self.untouched_ms, self.waking
        spread = sqrt((slope + spare * waking) ** 2 + 4 * slope * waking * idle)
        return 2 * (spare + idle) / (slope - spare * waking + spread)
