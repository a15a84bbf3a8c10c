"""A result in a few lines, in the words of its workbook's Summary."""

from collections.abc import Iterator
from math import isnan
from shlex import quote

from planner.analysis.advice import Advised
from planner.analysis.savings import FIRST_SAVINGS
from planner.engine.result import Result
from planner.rules.grid.rows import GridRow
from planner.rules.inputs.assumptions import Odds
from planner.rules.inputs.services import Service
from planner.rules.plan.commitments import Holding, Order
from planner.rules.plan.demand import Load
from planner.rules.plan.fleet import Fleet
from planner.rules.plan.limits import GpuUse, QuarterUse
from planner.rules.plan.load_tests import LoadTest
from planner.rules.plan.needs import Need
from planner.rules.plan.pools import Share
from planner.rules.plan.waits import Peak
from planner.rules.reports.alternatives import ServiceTotal
from planner.rules.reports.grid_summary import Best, GridAlerts, GridTotals
from planner.rules.reports.plan_checks import PlanChecks, PlanFaults
from planner.rules.reports.plan_summary import OrderLine, Totals, Trouble
from planner.rules.reports.spread import Spread
from planner.scenario.document import log_of
from planner.scenario.traffic import is_logged

MOST_MODELS_NAMED = 12
NAMED_ABOVE = ("number", "served", "priced", "ledgers", "limits")  # checks whose every fault gets a line


def _notes(result: Result) -> Iterator[str]:
    values = result.evaluation
    for index, (note, worn_out) in enumerate(zip(values[Holding.note], values[Holding.worn_out], strict=True)):
        if note:
            remedy = " If they are still in use, give their last quarter as `until`." if worn_out else ""
            yield f"Note: holdings[{index}] is not counted: {note}.{remedy}"
    names = values[Service.name][values[LoadTest.profile.position].astype(int) - 1]
    for name in names[values[LoadTest.unused] > 0]:
        yield f"Note: the load test of {name} is not used. It ran on another model or GPU, or cannot be scaled."
    for name in dict.fromkeys(names[values[LoadTest.scaled] > 0]):
        yield f"Note: the load test of {name} is scaled, since it ran on other lengths, formats or targets."
    for name, service in result.scenario.document["services"].items():
        if log := log_of(service):
            own = [key for key, value in service.items() if key in log and not is_logged(key, value, log)]
            kept = f" It keeps its own {', '.join(own)}." if own else ""
            yield f"Note: the traffic of {name} is from {log.get('source')}.{kept} {log.get('notes', '')}".strip()
    needs = zip(values[Load.service], values[Load.quarter], values[Need.gpus], values[Need.split_note], strict=True)
    last_split = {name: f"{gpus:,.0f} GPUs in {quarter}.{note}" for name, quarter, gpus, note in needs if note}
    yield from (f"Note: {name} needs {words}" for name, words in last_split.items())
    for name, row in {values[Load.service][row]: row for row in values[Peak.loses_hits].nonzero()[0]}.items():
        stays, found = values[Peak.cached_seconds][row], values[Peak.prefix_hit_rate][row]
        yield (
            f"Note: {name} keeps an idle prefix for {stays:,.0f} s, less than the time between turns, so {found:.0%} "
            "of its prompts are found in the cache. See `turn_seconds` and `cache_offload`."
        )
    for name in dict.fromkeys(values[Load.service][values[Share.apart] > 0]):
        yield f"Note: {name} differs from its pool in model, GPU, formats, engine or regions, so shares fewer replicas."
    for name in dict.fromkeys(values[Load.service][values[Need.overfills_racks] > 0]):
        yield f"Note: the replicas of {name} take more racks than its GPUs would fill, as none may span two."
    for name, service in result.scenario.document["services"].items():
        if bool(service.get("thinking_tokens")) != bool(service.get("thinking_share")):
            yield f"Note: {name} does not think until it has both thinking_share and thinking_tokens."


def _dollars(amount: float) -> str:
    return "no total" if isnan(amount) else f"${amount:,.0f}"


def _advice(result: Advised) -> Iterator[str]:
    """What is committed, what if the forecast is wrong, and what could be saved."""
    values = result.evaluation
    if len(years := result.commitments):
        by_year = (f"FY{year} {_dollars(usd)}" for year, usd in zip(years["year"], years["usd"], strict=True))
        yield f"Commitments: {'; '.join(by_year)}."
    for case, odds, cash, _, idle_usd, left_usd, _, reason in result.outcomes.to_numpy()[1:]:
        words = f"{_dollars(cash)} in cash, {_dollars(idle_usd)} for idle GPUs, {_dollars(left_usd)} left to pay"
        yield f"If {f'demand is {case}' if case in Odds.inputs() else case} ({odds:.0%}): {reason or words + '.'}"
    yield from filter(None, (values.item(Spread.test_words), *values[ServiceTotal.sentence]))
    for service, change, saving_usd, catch, what, _ in result.savings.head(FIRST_SAVINGS).to_numpy():
        yield f"To save {_dollars(saving_usd)} on {service}: {what}. {catch}"
        yield "  " + " ".join(f"--set {quote(setting)}" for setting in change.split(";"))


def answer(result: Result) -> Iterator[str]:
    values = result.evaluation
    if result.scenario.has_plan:
        yield values.item(Totals.headline)
        lines = (values[cell] for cell in (OrderLine.status, OrderLine.ordered, OrderLine.what, OrderLine.value_usd))
        for status, ordered, what, value_usd in zip(*lines, strict=True):
            if what:
                yield f"  {status:<8}  {ordered}  {what}, {'no price' if isnan(value_usd) else _dollars(value_usd)}"
        if (more := int(values[Order.active].sum()) - values.rows(OrderLine)) > 0:
            yield f"  and {more} more orders"
        if values.item(Totals.complete):
            yield values.item(Totals.saving_words)
        if not isnan(values.item(Totals.budget_gap)):
            yield values.item(Totals.budget_words)
        if early := int(values[Order.early].sum()):
            yield f"Orders placed before the plan starts: {early}."
        if values.item(Totals.complete):
            yield from _advice(Advised.of(result))
        yield from _notes(result)
    if result.scenario.has_grid:
        yield values.item(GridTotals.headline)
        yield from (f"  {sentence}" for sentence in values[Best.sentence][:MOST_MODELS_NAMED])
        unserved, unpriced = (int(values.item(alert)) for alert in (GridAlerts.unserved, GridAlerts.unpriced))
        rows = values.rows(GridRow)
        without_price = f" {unpriced:,} of them have no price." if unpriced else ""
        yield f"{rows - unserved:,} of {rows:,} rows can be served.{without_price}"
    yield from result.notes


def problems(result: Result) -> Iterator[str]:
    """The checks that a plan fails."""
    if not result.scenario.has_plan:
        return
    values = result.evaluation
    yield from (f"Cannot be served: {reason}" for reason in values[Trouble.reason] if reason)
    for rows in (Holding(), Order()):
        for index, (fault, unpriced) in enumerate(zip(values[rows.fault], values[rows.unpriced], strict=True)):
            if fault or unpriced:
                yield f"{rows.title.lower()}[{index}]: {fault or 'No price'}."
    for gpu in dict.fromkeys(values[Fleet.gpu][values[Fleet.unpriced] > 0]):
        yield f"The plan needs a price for {gpu} that is missing. Enter it under prices."
    for words in (*values[QuarterUse.words], *values[GpuUse.words]):
        if words:
            yield f"Past a limit: {words}."
    for name, column in PlanChecks.columns.items():
        if name not in NAMED_ABOVE and values.item(PlanChecks().cell(name)):
            place = values.item(PlanFaults().cell(name)) if name in PlanFaults.columns else column.label
            yield f"Check failed: {place}."
