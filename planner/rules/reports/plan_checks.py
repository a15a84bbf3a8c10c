"""The checks and alerts on a plan."""

from functools import reduce
from operator import add

from planner.formula import Formula, Scalars, abs_, count, greatest, if_, join, least, round_, rule, total, when
from planner.formula.values import NOISE_DIGITS
from planner.rules import units as u
from planner.rules.inputs.assumptions import Assumptions, Odds
from planner.rules.inputs.prices import Price
from planner.rules.plan.chargeback import Chargeback
from planner.rules.plan.commitments import PRICE_DIVIDE_USD, Commitment, Holding, Order
from planner.rules.plan.fleet import Fleet
from planner.rules.plan.limits import GpuUse, QuarterUse
from planner.rules.plan.load_tests import LoadTest
from planner.rules.plan.money import Cost, FiscalYear
from planner.rules.plan.needs import Need
from planner.rules.plan.pools import Share
from planner.rules.plan.profiles import Profile
from planner.rules.plan.waits import Peak
from planner.rules.reports.dues import Due
from planner.rules.reports.plan_summary import Totals, Trouble, plan_sum

DOLLARS = "USD"


def _differs(first: Formula, second: Formula) -> Formula:
    return if_(Totals.complete, if_(abs_(first - second) >= 1, 1, 0), 0)


class PlanChecks(Scalars, title="Checks on the plan", prefix="check"):
    """Each counts faults. Any fault fails the master check."""

    @rule("Every service can be served", u.COUNT)
    def served(self) -> Formula:
        """Service quarters for which no layout fits and meets the targets. See the Sizing sheet."""
        return total(Need.unserved)

    @rule("Every price is known", u.COUNT)
    def priced(self) -> Formula:
        """Prices that a quarter needs and does not have. Enter them on the Prices sheet."""
        return total(Fleet.unpriced)

    @rule("Orders and holdings are complete", u.COUNT)
    def ledgers(self) -> Formula:
        """Rows with a fault, which their last column names."""
        return total(Holding.incomplete) + total(Order.incomplete)

    @rule("The plan keeps within its limits", u.COUNT)
    def limits(self) -> Formula:
        """Limits on cash, power or supply that a quarter passes. They are on the Demand sheet."""
        return total(QuarterUse.passed) + total(GpuUse.passed)

    @rule("Odds add up to no more than 100%", u.COUNT)
    def odds(self) -> Formula:
        """Those of the low and high cases, and of any what-ifs. They are on the Inputs sheet."""
        return if_(round_(Odds.low + Odds.high + Odds.what_ifs, NOISE_DIGITS) > 1, 1, 0)

    @rule("The exchange rate suits the currency", u.COUNT)
    def currency(self) -> Formula:
        """A rate of 1 goes with US dollars, and with no other currency."""
        in_dollars = Assumptions.currency == DOLLARS
        return if_(in_dollars == (Assumptions.exchange_rate == 1), 0, 1)

    @rule("Load tests are complete", u.COUNT)
    def load_tests(self) -> Formula:
        """Services that give only one of a load test's two figures."""
        return total(Profile.half_tested)

    @rule("Each pool runs one model", u.COUNT)
    def pools(self) -> Formula:
        """Services whose model is not that of their pool's first."""
        return total(Profile.strays)

    @rule("Failover has a region to go to", u.COUNT)
    def failover(self) -> Formula:
        """Services that are to survive the loss of a region, and have only one."""
        return total(Profile.stranded)

    @rule("Supply meets the need", u.COUNT)
    def supply(self) -> Formula:
        """Committed and rented GPUs, less idle ones, equal what the services need."""
        return _differs(total(Cost.paid_gpus) - plan_sum(Fleet.idle), total(Need.gpus))

    @rule("Cash and expense reconcile", u.COUNT)
    def reconciled(self) -> Formula:
        """Cash less expense equals the change in book value and prepayments."""
        return _differs(total(Cost.capitalised_usd), Totals.closing_usd - Totals.opening_usd)

    @rule("Chargeback adds up", u.COUNT)
    def charged(self) -> Formula:
        """The teams' charges equal the plan's expense."""
        return _differs(total(Chargeback.expense), total(Cost.expense))

    @rule("Years add up", u.COUNT)
    def years(self) -> Formula:
        """The fiscal years' cash equals the quarters'."""
        return _differs(total(FiscalYear.cash), total(Cost.cash))


def _row_fault(rows: Commitment) -> Formula:
    first = least(rows.number, rows.incomplete > 0)
    return join(f"{rows.title}, no. ", first, ": ", type(rows)(first).fault)


class PlanFaults(Scalars, title="Where the plan fails a check", prefix="fault"):
    """For the check of the same name, the first place at fault. Empty if it passes."""

    @rule("Service that cannot be served", u.TEXT)
    def served(self) -> Formula:
        """The first one, with the cause."""
        first = least(Trouble.number, Trouble.first.position > 0)
        return when(PlanChecks.served > 0, Trouble(first).reason)

    @rule("Price that is missing", u.TEXT)
    def priced(self) -> Formula:
        """The first GPU and quarter that lack one."""
        fleet = Fleet(least(Fleet.number, Fleet.unpriced > 0))
        return when(PlanChecks.priced > 0, join("Prices: ", fleet.gpu, " lacks a price that ", fleet.quarter, " needs"))

    @rule("Row with a fault", u.TEXT)
    def ledgers(self) -> Formula:
        """The first order or holding that has one."""
        first = if_(total(Order.incomplete) > 0, _row_fault(Order()), _row_fault(Holding()))
        return when(PlanChecks.ledgers > 0, first)

    @rule("Limit that is passed", u.TEXT)
    def limits(self) -> Formula:
        """The first one, and by how much."""
        quarter = QuarterUse(least(QuarterUse.number, QuarterUse.passed > 0))
        gpu = GpuUse(least(GpuUse.number, GpuUse.passed > 0))
        return when(PlanChecks.limits > 0, if_(total(QuarterUse.passed) > 0, quarter.words, gpu.words))

    @rule("Load test with one figure", u.TEXT)
    def load_tests(self) -> Formula:
        """The first service that has one."""
        service = Profile(least(Profile.number, Profile.half_tested > 0))
        return when(PlanChecks.load_tests > 0, join("Services: the load test of ", service.name, " needs both figures"))

    @rule("Service that strays from its pool", u.TEXT)
    def pools(self) -> Formula:
        """The first one."""
        service = Profile(least(Profile.number, Profile.strays > 0))
        return when(PlanChecks.pools > 0, join("Services: ", service.name, " runs another model than its pool"))

    @rule("Service with failover and one region", u.TEXT)
    def failover(self) -> Formula:
        """The first one."""
        service = Profile(least(Profile.number, Profile.stranded > 0))
        return when(PlanChecks.failover > 0, join("Services: ", service.name, " needs two regions to survive a loss"))

    @rule("Exchange rate at fault", u.TEXT)
    def currency(self) -> Formula:
        """The currency and the rate."""
        words = join("Inputs: the exchange rate does not suit ", Assumptions.currency, ". It is 1 for USD alone")
        return when(PlanChecks.currency > 0, words)


class PlanAlerts(Scalars, title="Alerts on the plan", prefix="alert"):
    """Each counts things to look at. They do not fail the master check."""

    @rule("Services that are split, by quarter", u.COUNT)
    def split(self) -> Formula:
        """Prompts and answers must then run on separate GPUs. Sizing shows the count for serving together."""
        return total(Need.split)

    @rule("Services that need another rack, by quarter", u.COUNT)
    def racks(self) -> Formula:
        """A wide replica cannot span two racks, so some GPUs of each are left over. Order more racks."""
        return total(Need.overfills_racks)

    @rule("Services that lose cache hits, by quarter", u.COUNT)
    def lost_hits(self) -> Formula:
        """Their prefixes are pushed out before the next turn, so they need more GPUs. Offloading the cache helps."""
        return total(Peak.loses_hits)

    @rule("Services kept apart from their pool, by quarter", u.COUNT)
    def apart(self) -> Formula:
        """They differ from it in GPU, formats, engine, way of serving or regions, so have replicas of their own."""
        return total(Share.apart)

    @rule("Quarters over budget", u.COUNT)
    def over_budget(self) -> Formula:
        """Their cash is above their budget."""
        return count(Cost.budget_gap < 0)

    @rule("Orders placed before the plan starts", u.COUNT)
    def early_orders(self) -> Formula:
        """Make sure that they really have been placed."""
        return total(Order.early)

    @rule("Payments too late for the table of commitments", u.COUNT)
    def late_payments(self) -> Formula:
        """Holdings and orders that pay after its last quarter. A rebuild makes it longer."""
        last = greatest(Due.number)
        rents = count(Holding.rent_usd > 0, Holding.last > last) + count(Order.rent_usd > 0, Order.last > last)
        return rents + count(Order.first > last)

    @rule("Holdings that ended before the plan", u.COUNT)
    def ended_holdings(self) -> Formula:
        """They are not counted. If servers past their life are still in use, give their last quarter under Until."""
        return count(Holding.gpus > 0, Holding.last < 1)

    @rule("Prices that seem to be in another unit", u.COUNT)
    def odd_prices(self) -> Formula:
        """A purchase is priced for a whole GPU, and rent for one GPU-hour. See the Prices sheet."""
        rents = (count(rent >= PRICE_DIVIDE_USD) for rent in (Price.on_demand, Price.reserved_1y, Price.reserved_3y))
        return reduce(add, rents, count(Price.purchase < PRICE_DIVIDE_USD))

    @rule("Load tests that are not used", u.COUNT)
    def unused_tests(self) -> Formula:
        """They ran on another model or GPU, or on conditions that cannot be scaled from, so the estimate applies."""
        return total(LoadTest.unused)

    @rule("Load tests that are scaled", u.COUNT)
    def scaled_tests(self) -> Formula:
        """They ran on other lengths, formats or targets than their service has now. Test again before you sign."""
        return total(LoadTest.scaled)

    @rule("Speed targets at risk", u.COUNT)
    def fragile(self) -> Formula:
        """Service quarters that would miss their targets at the slow end of the range."""
        return total(Need.fragile)

    @rule("Need that cannot be rented", u.COUNT)
    def unrentable(self) -> Formula:
        """Quarters in which a GPU has no on-demand price, so the range leaves its extra rent out."""
        return total(Fleet.unrentable)
