"""The 80% range of the plan's cash, over demand and speed, and the load test that would narrow it most.

Half of the variance of a service's error in speed belongs to its model, and half to its GPU. Services that share
neither err independently. Each demand case is drawn at evenly spaced odds of the summed error.
"""

from math import pi
from math import sqrt as root
from statistics import NormalDist

from planner.formula import (
    Cell,
    Formula,
    Given,
    Key,
    Scalars,
    Table,
    greatest,
    if_,
    join,
    least,
    link,
    max_,
    round_,
    rule,
    sqrt,
    total,
    when,
)
from planner.formula.values import NOISE_DIGITS
from planner.rules import units as u
from planner.rules.inputs.assumptions import Odds
from planner.rules.inputs.services import PlanGpu
from planner.rules.plan.demand_cases import DemandCase
from planner.rules.plan.load_tests import LoadTest
from planner.rules.plan.money import Cost
from planner.rules.plan.needs import Need
from planner.rules.reports.futures import FAST, SLOW, Future, plan_is_complete

TAIL_ODDS = 0.1  # outside each end of the range
DRAWS = 25  # so that one falls on each end
# An error that is normal on each side of 0 has this mean, for each unit by which its slow end is the further out.
SKEW_MEAN = 1 / root(2 * pi) / NormalDist().inv_cdf(1 - TAIL_ODDS)


class Exposure(Table, title="Exposures to speed", prefix="exposure"):
    """One row for each service, and another after its migration. GPUs are valued at their on-demand rent."""

    @property
    def test(self) -> LoadTest:
        return self.beside(LoadTest)

    def _over_the_plan(self, column: Cell) -> Formula:
        return total(column, Need.own_test == self.number)

    @rule("More, if slow", u.USD)
    def slow_usd(self) -> Formula:
        """Over the whole plan."""
        return self._over_the_plan(Need.slow_usd)

    @rule("Less, if fast", u.USD)
    def fast_usd(self) -> Formula:
        """Over the whole plan."""
        return self._over_the_plan(Need.fast_usd)

    @rule("Width of its range", u.USD)
    def width_usd(self) -> Formula:
        """From the fast end to the slow."""
        return self.slow_usd + self.fast_usd

    @rule("Model's row", u.INDEX)
    def model(self) -> Formula:
        """For a service that names none, its own row with a minus sign."""
        return if_(self.test.has_model, self.test.phase.model_row.position, 0 - self.number)

    @rule("GPU's row", u.INDEX)
    def gpu(self) -> Formula:
        """Among the plan's GPUs; 0 if it never has a range."""
        return greatest(Need.plan_gpu.position, Need.own_test == self.number)

    @rule("Width of all that errs with it", u.USD)
    def shared_usd(self) -> Formula:
        """The mean of that on its model and that on its GPU."""
        on_its_model = total(Exposure.width_usd, Exposure.model == self.model)
        return (on_its_model + total(Exposure.width_usd, Exposure.gpu == self.gpu)) / 2

    @rule("Its part of the variance", u.AMOUNT)
    def variance(self) -> Formula:
        """These add up to the square of the whole width."""
        return self.width_usd * self.shared_usd

    @rule("Variance that a load test would remove", u.AMOUNT)
    def testable(self) -> Formula:
        """Its own, and what it shares with others. In millions, rounded."""
        return round_((2 * self.variance - self.width_usd**2) / u.MILLION, 0)


class Draw(Table, title="Draws", prefix="draw"):
    """One row for each demand case and error in speed."""

    case = Key(DemandCase, "Case's row")
    score = Given("Error in speed", u.FACTOR, "A normal score, scaled so that the ends of the 80% range are -1 and 1.")

    @rule("Odds", u.FINE_SHARE)
    def odds(self) -> Formula:
        """What-ifs are left out, so their odds go to the base."""
        others = Odds.low + Odds.high
        return if_(self.case.name == "base", max_(1 - others, 0), self.case.odds) / DRAWS

    @rule("Error in money", u.USD)
    def error_usd(self) -> Formula:
        """Independent errors partly cancel, and leave their mean."""
        own = self.score * if_(self.score > 0, Spread.slow_usd, Spread.fast_usd)
        return own * Spread.together + (1 - Spread.together) * SKEW_MEAN * (Spread.slow_usd - Spread.fast_usd)

    @rule("Share of the way to an end", u.FACTOR)
    def reach(self) -> Formula:
        """1 if every service is at its slow end, and -1 at its fast. Past that, nothing more is saved."""
        end_usd = if_(self.error_usd > 0, Spread.slow_usd, Spread.fast_usd)
        return if_(end_usd > 0, max_(self.error_usd / end_usd, -1), 0)

    @rule("Cash", u.USD)
    def cash(self) -> Formula:
        """Between its case's futures, to the dollar."""
        case = self.case.position
        expected, slow, fast = (Future.of(case, *speed).payments_usd for speed in ((), (SLOW,), (FAST,)))
        return round_(expected + self.reach * if_(self.reach > 0, slow - expected, expected - fast), 0)

    @rule("Odds of no more", u.FINE_SHARE)
    def cumulative(self) -> Formula:
        """Of all draws."""
        return round_(total(Draw.odds, Draw.cash <= self.cash), NOISE_DIGITS)


class Spread(Scalars, title="The range of the total", prefix="spread"):
    @rule("More, if all are slow", u.USD)
    def slow_usd(self) -> Formula:
        """At on-demand rent."""
        return total(Exposure.slow_usd)

    @rule("Less, if all are fast", u.USD)
    def fast_usd(self) -> Formula:
        """At on-demand rent."""
        return total(Exposure.fast_usd)

    @rule("Share of the errors that add up", u.SHARE)
    def together(self) -> Formula:
        """1 if all services share a model and a GPU."""
        width = self.slow_usd + self.fast_usd
        return if_(width > 0, sqrt(total(Exposure.variance)) / width, 1)

    def _beyond_the_plan(self, odds: float) -> Formula:
        change = least(Draw.cash, Draw.cumulative >= odds) - total(Cost.cash)
        return if_(plan_is_complete() & (change**2 >= 1), change, 0)

    @rule("Less cash, at the low end", u.USD)
    def below_usd(self) -> Formula:
        """One future in ten costs less. The range always takes in the plan itself."""
        return max_(0 - self._beyond_the_plan(TAIL_ODDS), 0)

    @rule("More cash, at the high end", u.USD)
    def above_usd(self) -> Formula:
        """One future in ten costs more."""
        return max_(self._beyond_the_plan(1 - TAIL_ODDS), 0)

    @link(Exposure, "Row of the best load test")
    def best_test(self) -> Formula:
        """0 if no speed is estimated."""
        most = greatest(Exposure.testable)
        return if_(most > 0, least(Exposure.number, Exposure.testable >= most), 0)

    @rule("Best load test", u.TEXT)
    def test_words(self) -> Formula:
        """The one that would narrow the range most."""
        best = self.best_test
        words = join(
            "A load test of ", best.test.profile.name, " on ", PlanGpu(best.gpu).name, " would narrow the range most."
        )
        return when(best.position > 0, words)


def _cash_low(cost: Cost) -> Formula:
    """It is shared among the quarters by what they could avoid."""
    part = if_(total(Cost.open_usd) > 0, cost.open_usd / total(Cost.open_usd), 0)
    return when(cost.complete, cost.cash - Spread.below_usd * part)


def _cash_high(cost: Cost) -> Formula:
    """It is shared among the quarters by their expense."""
    part = if_(total(Cost.expense) > 0, cost.expense / total(Cost.expense), 0)
    return when(cost.complete, cost.cash + Spread.above_usd * part)


Cost.fill("cash_low", _cash_low)
Cost.fill("cash_high", _cash_high)
