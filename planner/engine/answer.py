"""A result in a few lines, in the words of its workbook's Summary."""

from collections.abc import Iterator

from planner.engine.result import Result
from planner.rules.commitments import Order
from planner.rules.grid import GridRow
from planner.rules.grid_summary import Best, GridAlerts, GridTotals
from planner.rules.plan_checks import PlanChecks
from planner.rules.plan_summary import OrderLine, Totals, Trouble

MOST_MODELS_NAMED = 12


def answer(result: Result) -> Iterator[str]:
    values = result.evaluation
    if result.scenario.has_plan:
        yield values.item(Totals.headline)
        for ordered, what in zip(values[OrderLine.ordered], values[OrderLine.what], strict=True):
            if what:
                yield f"  {ordered}  {what}"
        if (more := int(values[Order.active].sum()) - values.rows(OrderLine)) > 0:
            yield f"  and {more} more orders"
        if values.item(Totals.complete):
            yield values.item(Totals.saving_words)
        if (gap := values.item(Totals.budget_gap)) == gap:
            yield values.item(Totals.budget_words)
        if early := int(values[Order.early].sum()):
            yield f"Orders placed before the plan starts: {early}."
    if result.scenario.has_grid:
        yield values.item(GridTotals.headline)
        yield from (f"  {sentence}" for sentence in values[Best.sentence][:MOST_MODELS_NAMED])
        unserved, unpriced = (int(values.item(alert)) for alert in (GridAlerts.unserved, GridAlerts.unpriced))
        rows = values.rows(GridRow)
        yield f"{rows - unserved:,} of {rows:,} rows can be served." + f" {unpriced:,} of them have no price." * bool(
            unpriced
        )
    yield from result.notes


def problems(result: Result) -> Iterator[str]:
    """The checks that a plan fails."""
    if not result.scenario.has_plan:
        return
    values = result.evaluation
    yield from (f"Cannot be served: {reason}" for reason in values[Trouble.reason] if reason)
    if not values.item(Totals.complete):
        yield values.item(Totals.gap_words)
    for name, column in list(PlanChecks.columns.items())[1:]:
        if values.item(PlanChecks().cell(name)):
            yield f"Check failed: {column.label}."
