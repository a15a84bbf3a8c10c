"""What holdings and orders commit the company to pay, by fiscal year, until the last payment."""

from planner.formula import Formula, Table, greatest, join, rule, total, when
from planner.rules import units as u
from planner.rules.inputs.timeline import fiscal_year_of
from planner.rules.plan.commitments import PLANNED, SIGNED, TO_SIGN, Commitment, Holding, Order
from planner.rules.plan.ledgers import counts_in


class Due(Table, title="Payments due", prefix="due"):
    """One row for each quarter, from the plan's first. Running costs are left out, since they can be stopped."""

    @rule("Fiscal year", u.INDEX)
    def fiscal_year(self) -> Formula:
        """Named for the calendar year that it ends in."""
        return fiscal_year_of(self.number)

    def _paid(self, rows: Commitment, *only: Formula) -> Formula:
        rent = total(rows.rent_usd, *counts_in(rows, "rent_usd", self.number), *only)
        return rent + total(rows.upfront_usd, rows.first == self.number, *only)

    @rule("Already signed", u.USD)
    def signed_usd(self) -> Formula:
        """Holdings, and orders that are marked as signed."""
        return self._paid(Holding()) + self._paid(Order(), Order.stage == SIGNED)

    @rule("To sign now", u.USD)
    def to_sign_usd(self) -> Formula:
        """The first quarter's orders."""
        return self._paid(Order(), Order.stage == TO_SIGN)

    @rule("Planned", u.USD)
    def planned_usd(self) -> Formula:
        """Later orders."""
        return self._paid(Order(), Order.stage == PLANNED)


class DueYear(Table, title="Commitments by year", prefix="commitment"):
    @rule("Fiscal year", u.INDEX)
    def year(self) -> Formula:
        """Named for the calendar year that it ends in."""
        return Due(1).fiscal_year + self.number - 1

    def _sum(self, name: str) -> Formula:
        return total(Due().cell(name), Due.fiscal_year == self.year)

    @rule("Payments", u.USD)
    def known_usd(self) -> Formula:
        """As far as they have a price."""
        return self._sum("signed_usd") + self._sum("to_sign_usd") + self._sum("planned_usd")

    @rule("Is shown", u.FLAG)
    def shown(self) -> Formula:
        """Whether this or a later year has a payment."""
        return self.number <= greatest(DueYear.number, DueYear.known_usd > 0)

    @rule("Fiscal year", u.TEXT)
    def name(self) -> Formula:
        """Empty after the last payment."""
        return when(self.shown, join("FY", self.year))

    def _shown(self, usd: Formula) -> Formula:
        return when(self.shown & (total(Holding.unpriced) + total(Order.unpriced) == 0), usd)

    @rule("Already signed", u.USD)
    def signed_usd(self) -> Formula:
        """Holdings, and orders that are marked as signed."""
        return self._shown(self._sum("signed_usd"))

    @rule("To sign now", u.USD)
    def to_sign_usd(self) -> Formula:
        """The first quarter's orders."""
        return self._shown(self._sum("to_sign_usd"))

    @rule("Planned", u.USD)
    def planned_usd(self) -> Formula:
        """Later orders."""
        return self._shown(self._sum("planned_usd"))

    @rule("In all", u.USD)
    def usd(self) -> Formula:
        """Rent, prepayments and purchases under holdings and orders. Empty if one of them has no price."""
        return self._shown(self.known_usd)
