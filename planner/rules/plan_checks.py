"""The checks and alerts on a plan."""

from planner.formula import Formula, Scalars, abs_, count, if_, max_, rule, total
from planner.rules import units as u
from planner.rules.chargeback import Chargeback
from planner.rules.commitments import Holding, Order
from planner.rules.fleet import Fleet
from planner.rules.money import Cost, FiscalYear
from planner.rules.needs import Need
from planner.rules.plan_summary import Totals, plan_sum
from planner.rules.profiles import Profile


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
        """Rows with a fault, which their last column names, or that were inserted by hand."""
        inserted = total(Holding.count) + total(Order.count) > total(Holding.gpus) + total(Order.gpus)
        return max_(total(Holding.incomplete) + total(Order.incomplete), if_(inserted, 1, 0))

    @rule("Load tests are complete", u.COUNT)
    def load_tests(self) -> Formula:
        """Services that give only one of a load test's two figures."""
        return total(Profile.half_tested)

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


class PlanAlerts(Scalars, title="Alerts on the plan", prefix="alert"):
    """Each counts things to look at. They do not fail the master check."""

    @rule("Quarters over budget", u.COUNT)
    def over_budget(self) -> Formula:
        """Their cash is above their budget."""
        return count(Cost.budget_gap < 0)

    @rule("Orders placed before the plan starts", u.COUNT)
    def early_orders(self) -> Formula:
        """Make sure that they really have been placed."""
        return total(Order.early)

    @rule("Load tests that are not used", u.COUNT)
    def unused_tests(self) -> Formula:
        """They were run on another model or GPU, so the estimate applies."""
        return total(Profile.untested)

    @rule("Speed targets at risk", u.COUNT)
    def fragile(self) -> Formula:
        """Service quarters that would miss their targets at the slow end of the range."""
        return total(Need.fragile)

    @rule("Need that cannot be rented", u.COUNT)
    def unrentable(self) -> Formula:
        """Quarters in which a GPU has no on-demand price, so the range leaves its extra rent out."""
        return total(Fleet.unrentable)
