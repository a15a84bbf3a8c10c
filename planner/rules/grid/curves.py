"""Cost against speed: the Calculator's request on each GPU and at several speeds, with every replica full."""

from planner.formula import (
    Formula,
    Given,
    Key,
    Table,
    greatest,
    if_,
    join,
    known,
    least,
    max_,
    min_,
    round_,
    rule,
    when,
)
from planner.formula.nodes import formula_of
from planner.rules import units as u
from planner.rules.inputs.asks import Axes
from planner.rules.inputs.assumptions import Assumptions, Guard
from planner.rules.inputs.services import PlanGpu
from planner.rules.serving.deployments import Deployment
from planner.rules.serving.sizing import Sized

SPEED_SHARES = (0.08, 0.18, 0.33, 0.55, 0.82)  # of the top speed: closer together where most services run
MOST_CURVES = 10  # more lines cannot be told apart
FULL_LOAD_PER_S = 1e6  # so many requests that no replica's rounding shows
OFF_THE_CHART = -1  # as a speed. A chart draws empty text as 0, which would look like a GPU that costs nothing


class Curve(Table, title="Cost curves", prefix="curve"):
    """One row for each GPU of the grid or, without a grid, of the plan."""

    of_grid = Given("GPU is the grid's", u.FLAG, "Otherwise it is the plan's.")

    @rule("GPU", u.TEXT)
    def gpu(self) -> Formula:
        """The GPU to serve it on."""
        return if_(self.of_grid, Axes(self.number).gpu, PlanGpu(self.number).name)

    @rule("Last point with a cost", u.INDEX)
    def last_point(self) -> Formula:
        """Its row among the points; 0 if there is none."""
        return greatest(Point.number, Point.curve.position == self.number, Point.cost_usd > 0)

    @rule("GPU", u.TEXT)
    def name(self) -> Formula:
        """With the reason, if it has no line."""
        first = Point((self.number - 1) * len(SPEED_SHARES) + 1)
        why_not = if_(first.feasible, " (no price)", " (cannot serve)")
        return join(self.gpu, when((self.last_point == 0) & first.deployment.writes, why_not))


class Point(Sized, title="Points on the curves", prefix="point"):
    """One row for each GPU and speed."""

    deployment = Key(Deployment, "Deployment's row")
    curve = Key(Curve, "Curve's row")
    share = Given("Share of the top speed", u.SHARE, "Where on its curve the point lies.")

    @property
    def sized_load(self) -> Formula:
        return formula_of(FULL_LOAD_PER_S)

    @property
    def spare_replicas(self) -> Formula:
        return formula_of(0)

    @rule("Best time for a token", u.MS)
    def best_ms(self) -> Formula:
        """For a single user, on this GPU."""
        return self.verdict.best_ms

    @rule("Speed for each user", u.TOKENS_PER_S)
    def speed(self) -> Formula:
        """A share of the most that one user alone would get on the fastest of these GPUs."""
        return max_(round_(self.share * u.MS_PER_SECOND / least(Point.best_ms), 0), 1)

    @rule("Cost of a million answer tokens", u.USD_CENTS)
    def cost_usd(self) -> Formula:
        """With every replica full around the clock, and no spares. Reading the prompts is included."""
        ask = self.deployment
        month_usd = self.fewest_gpus * ask.setup.price_usd * Guard.month_hours
        month_tokens = self.sized_load * ask.output_tokens * Assumptions.hours_per_month * u.SECONDS_PER_HOUR
        return when(self.feasible & ask.writes & known(ask.setup.price_usd), month_usd / month_tokens * u.MILLION)

    @rule("How it is served", u.TEXT)
    def way(self) -> Formula:
        """The layout of a replica that writes answers, and whether serving is split."""
        return join(self.layout_name, when(self.feasible & self.splits, ", split"))

    def _drawn(self, column: str, instead: float) -> Formula:
        last = self.curve.last_point
        return if_(last > 0, Point(min_(self.number, last)).cell(column), instead)

    @rule("Speed, as drawn", u.TOKENS_PER_S)
    def drawn_speed(self) -> Formula:
        """A point with no cost is drawn on the last that has one or, if there is none, off the chart."""
        return self._drawn("speed", OFF_THE_CHART)

    @rule("Cost, as drawn", u.USD_CENTS)
    def drawn_usd(self) -> Formula:
        """The same for its cost."""
        return self._drawn("cost_usd", 1)
