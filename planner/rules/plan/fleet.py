"""For each GPU type and quarter: need against commitments, the shortfall rented on demand, and the cost."""

from functools import reduce
from operator import add

from planner.formula import Cell, Formula, Key, Table, if_, known, max_, min_, round_, rule, total, when
from planner.formula.values import SHOWN_DIGITS
from planner.rules import units as u
from planner.rules.inputs.assumptions import Assumptions, Guard
from planner.rules.inputs.services import PlanGpu
from planner.rules.inputs.timeline import Period, rental_index
from planner.rules.plan.commitments import PLANNED, Commitment, Holding, Order
from planner.rules.plan.ledgers import of_both_ledgers, of_ledger
from planner.rules.plan.needs import Need


class Fleet(Table, title="Fleet workings", prefix="fleet"):
    plan_gpu = Key(PlanGpu, "GPU's row")
    period = Key(Period, "Quarter's row")

    @rule("GPU", u.TEXT)
    def gpu(self) -> Formula:
        """The type of GPU."""
        return self.plan_gpu.name

    @rule("Quarter", u.QUARTER)
    def quarter(self) -> Formula:
        """A quarter of the calendar year."""
        return self.period.name

    def _needed(self, gpus: Cell) -> Formula:
        return total(
            gpus, Need.period.position == self.period.position, Need.plan_gpu.position == self.plan_gpu.position
        )

    def _whole(self, gpus: Cell) -> Formula:
        """The shares of a pool add up to whole GPUs, but for float noise."""
        return round_(self._needed(gpus), SHOWN_DIGITS)

    def _during(self, ledger: type[Commitment], amount: str) -> Formula:
        return of_ledger(ledger, amount, self.plan_gpu.position, self.period.position)

    def _of_both(self, amount: str) -> Formula:
        return of_both_ledgers(amount, self.plan_gpu.position, self.period.position)

    @rule("Needed", u.GPUS)
    def needed(self) -> Formula:
        """By all services together."""
        return self._whole(Need.gpus)

    @rule("Needed: low", u.GPUS)
    def needed_low(self) -> Formula:
        """If every service runs at the fast end of its range."""
        return self._whole(Need.gpus_low)

    @rule("Needed: high", u.GPUS)
    def needed_high(self) -> Formula:
        """If every service runs at the slow end of its range."""
        return self._whole(Need.gpus_high)

    @rule("Share of the hours that they are needed", u.SHARE)
    def hours_share(self) -> Formula:
        """The services' average need, against their need at the peak."""
        return if_(self.needed > 0, min_(self._needed(Need.average_gpus) / self.needed, 1), 1)

    @rule("Already held", u.GPUS)
    def held(self) -> Formula:
        """Holdings that have not expired."""
        return self._during(Holding, "gpus")

    @rule("From orders", u.GPUS)
    def arrived(self) -> Formula:
        """Orders that have arrived and not expired."""
        return self._during(Order, "gpus")

    @rule("Committed", u.GPUS)
    def committed(self) -> Formula:
        """Holdings and orders. They are paid for, used or not."""
        return self.held + self.arrived

    @rule("Rented on demand", u.GPUS)
    def on_demand(self) -> Formula:
        """The need that commitments do not cover."""
        return max_(self.needed - self.committed, 0)

    @rule("Idle", u.GPUS)
    def idle(self) -> Formula:
        """Committed, but not needed."""
        return max_(self.committed - self.needed, 0)

    @rule("Power drawn", u.TOTAL_KW)
    def power_kw(self) -> Formula:
        """The peak draw of the servers in use, before cooling; empty if the GPU's is not known."""
        return when(known(self.plan_gpu.gpu.power_kw), self.needed * self.plan_gpu.gpu.power_kw)

    @rule("On-demand rent of one GPU", u.USD)
    def gpu_rent_usd(self) -> Formula:
        """For all the hours of the quarter; empty if there is no price."""
        price = self.plan_gpu.price.on_demand_usd
        return when(known(price), price * rental_index(self.period.position) * Guard.quarter_hours)

    def _average_rented(self, needed: Formula, committed: Formula) -> Formula:
        """The shortfall is kept for the hours that are assumed, but never for fewer than the load needs."""
        return max_((needed - committed) * Assumptions.on_demand_hours, needed * self.hours_share - committed, 0)

    def rent_of(self, needed: Formula, committed: Formula) -> Formula:
        return if_(known(self.gpu_rent_usd), self._average_rented(needed, committed) * self.gpu_rent_usd, 0)

    @rule("Share of the hours that they are paid for", u.SHARE)
    def paid_share(self) -> Formula:
        """Of the needed GPUs. Those that are committed are paid for all the hours."""
        paid = self.needed - self.on_demand + self._average_rented(self.needed, self.committed)
        return if_(self.needed > 0, paid / self.needed, 1)

    def lacks_rent(self, gpus: Formula) -> Formula:
        return if_((gpus > 0) & ~known(self.gpu_rent_usd), 1, 0)

    @rule("Missing prices", u.COUNT)
    def unpriced(self) -> Formula:
        """How many prices this quarter needs and does not have."""
        return self.lacks_rent(self.on_demand) + self._of_both("unpriced")

    @rule("On-demand rent", u.USD)
    def on_demand_usd(self) -> Formula:
        """For the GPUs that commitments do not cover, and no fewer hours than the load needs."""
        return self.rent_of(self.needed, self.committed)

    @rule("Reserved rent paid", u.USD)
    def rent_usd(self) -> Formula:
        """The part of reservations that is not prepaid."""
        return self._of_both("rent_usd")

    @rule("Running costs", u.USD)
    def running_usd(self) -> Formula:
        """Power, space and upkeep of owned GPUs."""
        return self._of_both("upkeep_usd")

    @rule("Purchases", u.USD)
    def purchases_usd(self) -> Formula:
        """Paid in the quarter that they enter service."""
        return self._of_both("purchase_usd")

    @rule("Prepayments", u.USD)
    def prepayments_usd(self) -> Formula:
        """Paid at the start of reservations."""
        return self._of_both("prepayment_usd")

    @rule("Depreciation", u.USD)
    def depreciation_usd(self) -> Formula:
        """Purchases, spread over their life."""
        return self._of_both("depreciation_usd")

    @rule("Prepayments used", u.USD)
    def amortisation_usd(self) -> Formula:
        """Prepayments, spread over their term."""
        return self._of_both("amortisation_usd")

    @rule("Expense", u.USD)
    def expense_usd(self) -> Formula:
        """Rent, running costs and depreciation of this type of GPU."""
        return self.on_demand_usd + self.rent_usd + self.amortisation_usd + self.running_usd + self.depreciation_usd

    @rule("Unallocated", u.USD)
    def unallocated_usd(self) -> Formula:
        """The expense of a type of GPU that nobody needs in this quarter."""
        return if_(self.needed > 0, 0, self.expense_usd)

    def _planned(self, *amounts: str) -> Formula:
        position, planned = self.plan_gpu.position, Order.stage == PLANNED
        return reduce(add, (of_ledger(Order, amount, position, self.period.position, planned) for amount in amounts))

    @rule("From planned orders", u.GPUS)
    def planned(self) -> Formula:
        """Those that are neither signed nor of the first quarter."""
        return self._planned("gpus")

    @rule("Planned orders: paid as they are used", u.USD)
    def planned_operating_usd(self) -> Formula:
        """Rent and running costs."""
        return self._planned("rent_usd", "upkeep_usd")

    @rule("Planned orders: paid ahead", u.USD)
    def planned_upfront_usd(self) -> Formula:
        """Purchases and prepayments."""
        return self._planned("purchase_usd", "prepayment_usd")

    @rule("Planned orders: written off", u.USD)
    def planned_written_off_usd(self) -> Formula:
        """Depreciation and prepayments used."""
        return self._planned("depreciation_usd", "amortisation_usd")

    @rule("Need that the orders were planned for", u.GPUS)
    def planned_for(self) -> Formula:
        """This plan's own, unless it is a what-if on another."""
        return self.needed

    def beyond_firm(self, needed: Formula) -> Formula:
        """The need that holdings, signed orders and those of the first quarter leave, weighed by the planned GPUs."""
        return self.planned * max_(needed - self.committed + self.planned, 0)

    @rule("Planned GPUs, times the need that is open", u.AMOUNT)
    def planned_weight(self) -> Formula:
        """Planned orders grow or shrink with the sum of this."""
        return self.beyond_firm(self.planned_for)

    @rule("Rent avoided by the orders", u.USD)
    def avoided_usd(self) -> Formula:
        """What their GPUs would cost on demand, as far as they are needed."""
        return self.rent_of(self.needed, self.held) - self.on_demand_usd

    @rule("Cannot be rented", u.COUNT)
    def unrentable(self) -> Formula:
        """1 if the range, or the comparison with renting, needs an on-demand price that is missing."""
        return self.lacks_rent(max_(self.needed - self.held, self.needed_high - self.committed))

    @rule("Expense of the orders", u.USD)
    def orders_usd(self) -> Formula:
        """Their rent and running costs, before depreciation."""
        return self._during(Order, "rent_usd") + self._during(Order, "upkeep_usd")

    @rule("Saving against renting", u.USD)
    def saving_usd(self) -> Formula:
        """The rent that the orders avoid, less their expense."""
        written_off = self._during(Order, "depreciation_usd") + self._during(Order, "amortisation_usd")
        return self.avoided_usd - self.orders_usd - written_off
