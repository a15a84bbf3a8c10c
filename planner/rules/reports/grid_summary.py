"""Models against GPUs at one context and load, the cheapest way to serve each model, and the grid's checks."""

from functools import partial, reduce
from operator import add

from planner.formula import (
    BLANK,
    Formula,
    Key,
    Rule,
    Scalars,
    Table,
    choose,
    count,
    find,
    find_or,
    fixed,
    greatest,
    if_,
    join,
    known,
    least,
    link,
    max_,
    otherwise,
    rule,
    when,
)
from planner.rules import units as u
from planner.rules.grid.rows import GridRow
from planner.rules.inputs.asks import SELECTED_AXES, Axes, Selection, size_of, stride_of
from planner.rules.inputs.assumptions import GRID_MARGINS
from planner.rules.reports.axis_words import PHRASES
from planner.rules.serving.verdicts import NO_OBSTACLE
from planner.rules.words import dollars, split_words

HALF_CENT = 0.005  # a criterion reaches the spreadsheet as text, cut to 15 digits


class Shown(Scalars, title="Values compared", prefix="shown"):
    """Where the selection lies on each axis."""

    def offset(self, axis: str) -> Formula:
        chosen = Selection().cell(axis)
        return if_(size_of(axis) > 1, (find_or(chosen, Axes().cell(axis), 1) - 1) * stride_of(axis), 0)

    @link(GridRow, "First row compared")
    def first(self) -> Formula:
        """The number of the grid row with the first model and GPU."""
        return 1 + reduce(add, (self.cell(f"{axis}_offset") for axis in SELECTED_AXES))

    @rule("The load", u.TEXT)
    def words(self) -> Formula:
        """The users and context at which models and GPUs are compared, and every other choice that is fixed."""
        row = Pair(1).row
        users = join(fixed(row.users), if_(row.users == 1, " user", " users at once"))
        return join(users, " with ", fixed(row.context), " tokens of context", self.choices)

    @rule("The other choices", u.TEXT)
    def choices(self) -> Formula:
        """Those that the grid has several values of, and any margins."""
        return join(*(self.cell(f"{axis}_words") for axis in PHRASES))

    def value(self, axis: str) -> Formula:
        value = Axes(self.cell(f"{axis}_offset") / stride_of(axis) + 1).cell(axis)
        return otherwise(value, BLANK) if Axes.inputs()[axis].optional else value

    def phrase(self, axis: str) -> Formula:
        value, several = self.cell(f"{axis}_value"), size_of(axis) > 1
        return when(several | (value > 0) if axis in GRID_MARGINS else several, join(", ", PHRASES[axis](value)))


for _axis in SELECTED_AXES:
    _meaning = "Grid rows to skip to reach the selected value. One that the grid lacks gives the first."
    Shown.declare(f"{_axis}_offset", Rule(f"Offset: {_axis}", u.INDEX, _meaning, partial(Shown.offset, axis=_axis)))
for _axis in PHRASES:
    _unit, _meaning = Axes.inputs()[_axis].unit, "The value at which models and GPUs are compared."
    Shown.declare(f"{_axis}_value", Rule(f"Selected: {_axis}", _unit, _meaning, partial(Shown.value, axis=_axis)))
    _meaning = "The selected value, for the headline. Empty if there is no choice to name."
    Shown.declare(f"{_axis}_words", Rule(f"In words: {_axis}", u.TEXT, _meaning, partial(Shown.phrase, axis=_axis)))


class Pair(Table, title="Pairs", prefix="pair"):
    """One row for each model and GPU of the grid."""

    model = Key(Axes, "Model's place")

    @link(GridRow, "Grid row")
    def row(self) -> Formula:
        """Found by its number, so that the grid may be sorted."""
        return find(Shown.first.position + (self.number - 1) * stride_of("gpu"), GridRow.number)

    @rule("Cost a month", u.USD)
    def cost_per_month(self) -> Formula:
        """All the GPUs, around the clock."""
        return self.row.cost_per_month

    @rule("GPUs needed", u.GPUS)
    def gpus(self) -> Formula:
        """On the layout that needs fewest."""
        return self.row.fewest_gpus

    @rule("Cost of a million answer tokens", u.USD_CENTS)
    def cost_per_m_output_tokens(self) -> Formula:
        """If the users are busy around the clock."""
        return self.row.cost_per_m_output_tokens

    @rule("What limits it, or why not", u.TEXT)
    def limit(self) -> Formula:
        """The Grid sheet gives the full reason, with a hint."""
        words = ("", "no price", "✗ request refused", "✗ does not fit", "✗ too slow", "✗ first word late", "✗ layout")
        obstacle = self.row.verdict.obstacle
        return if_(obstacle == NO_OBSTACLE, self.row.limit, choose(obstacle, *words))


class Best(Table, title="Cheapest by model", prefix="best"):
    """One row for each model of the grid."""

    @rule("Model", u.TEXT)
    def model(self) -> Formula:
        """The model to serve."""
        return Axes(self.number).model

    @rule("Cost a month", u.USD)
    def cost_per_month(self) -> Formula:
        """On the cheapest GPU; empty if none can serve it at a known price."""
        cheapest = least(Pair.cost_per_month, Pair.model.position == self.number)
        return when(cheapest > 0, cheapest)

    @link(GridRow, "Grid row")
    def row(self) -> Formula:
        """The cheapest GPU's or, if there is none, the first GPU's."""
        own = Pair.model.position == self.number
        cheapest = least(Pair.number, own, Pair.cost_per_month <= self.cost_per_month + HALF_CENT)
        return Pair(if_(known(self.cost_per_month), cheapest, least(Pair.number, own))).row.position

    def _if_served(self, value: Formula) -> Formula:
        return when(known(self.cost_per_month), value)

    @rule("Cheapest way to serve it", u.TEXT)
    def way(self) -> Formula:
        """How many GPUs, of which type."""
        return if_(
            known(self.cost_per_month), join(fixed(self.row.fewest_gpus), " × ", self.row.gpu), "None: see below"
        )

    @rule("Likely range", u.TEXT)
    def range_words(self) -> Formula:
        """The cost a month if real speed is anywhere in its 80% range."""
        low, high = self.row.cost_per_month_low, self.row.cost_per_month_high
        ends = if_(high > low, join(" to ", dollars(high)), " throughout")
        return self._if_served(join(dollars(low), if_(known(high), ends, " or more")))

    @rule("For each user", u.USD)
    def cost_per_user(self) -> Formula:
        """A month, for each request that is in flight around the clock."""
        return self._if_served(self.row.cost_per_user)

    @rule("A million answer tokens", u.USD_CENTS)
    def cost_per_m_output_tokens(self) -> Formula:
        """If the users are busy around the clock."""
        return self._if_served(self.row.cost_per_m_output_tokens)

    @rule("Speed evidence", u.TEXT)
    def evidence(self) -> Formula:
        """Whether this model and GPU were measured, are similar to measured ones, or are extrapolated."""
        return self._if_served(self.row.evidence)

    @link(Pair, "Runner-up's row")
    def runner_up(self) -> Formula:
        """The next dearer GPU for this model; 0 if there is none."""
        own, dearer = (
            Pair.model.position == self.number,
            Pair.cost_per_month > otherwise(self.cost_per_month, 0) + HALF_CENT,
        )
        return least(
            Pair.number, own, dearer, Pair.cost_per_month <= least(Pair.cost_per_month, own, dearer) + HALF_CENT
        )

    @rule("The alternative", u.TEXT)
    def runner_up_words(self) -> Formula:
        """The next dearer GPU, in a sentence."""
        other = self.runner_up
        words = join(" Next is ", fixed(other.gpus), " × ", other.row.gpu, ", at ", dollars(other.cost_per_month), ".")
        return when(other.position > 0, words)

    @rule("If it is split", u.TEXT)
    def split_note(self) -> Formula:
        """The count for serving together, in a sentence."""
        return split_words(self.row.splits, self.row.together_gpus)

    @rule("In a sentence", u.TEXT)
    def sentence(self) -> Formula:
        """The answer for this model."""
        served = join(
            self.model, " is cheapest on ", self.way, ", at ", dollars(self.cost_per_month), " a month.",
            self.split_note, self.runner_up_words,
            when(self.row.verdict.quality_risk, " Test its quality at this context."),
        )  # fmt: skip
        return if_(
            known(self.cost_per_month), served, join(self.model, " on ", self.row.gpu, ": ", self.row.verdict.reason)
        )


class GridTotals(Scalars, title="Grid totals", prefix="overall"):
    @link(Best, "Cheapest model's row")
    def cheapest(self) -> Formula:
        """The model that costs least."""
        return max_(least(Best.number, Best.cost_per_month <= least(Best.cost_per_month) + HALF_CENT), 1)

    @rule("The answer", u.TEXT)
    def headline(self) -> Formula:
        """The comparison in a sentence."""
        best = self.cheapest
        answer = join(
            "the cheapest choice is ", best.model, " on ", best.way, ", at ", dollars(best.cost_per_month), " a month."
        )
        return join(
            "For ",
            Shown.words,
            ", ",
            if_(known(best.cost_per_month), answer, "no model can be served at a known price."),
        )


class GridChecks(Scalars, title="Checks on the grid", prefix="grid_check"):
    """Each counts faults. Any fault fails the master check."""

    @rule("Every grid row is there", u.COUNT)
    def whole(self) -> Formula:
        """No row of the grid has been deleted or copied."""
        return if_(count(GridRow.number >= 1) == size_of("model") * stride_of("model"), 0, 1)

    @rule("Every row that is served meets its speed target", u.COUNT)
    def fast_enough(self) -> Formula:
        """At the load that each replica really carries."""
        return count(GridRow.speed_margin_ms < 0)


class GridAlerts(Scalars, title="Alerts on the grid", prefix="grid_alert"):
    """Each counts things to look at. They do not fail the master check."""

    @rule("Rows that cannot be served", u.COUNT)
    def unserved(self) -> Formula:
        """The Grid sheet says why, with a hint."""
        return greatest(GridRow.number) - count(GridRow.fewest_gpus > 0)

    @rule("Rows with no price", u.COUNT)
    def unpriced(self) -> Formula:
        """They are sized, but have no cost. Enter a price on the Prices sheet."""
        return count(GridRow.fewest_gpus > 0) - count(GridRow.cost_per_month > 0)
