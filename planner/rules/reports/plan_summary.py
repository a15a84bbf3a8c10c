"""A plan's totals, and its sentences for the Summary."""

from planner.formula import (
    Cell,
    Formula,
    Scalars,
    Table,
    after_first,
    count,
    find,
    fixed,
    greatest,
    if_,
    join,
    joined,
    known,
    least,
    link,
    max_,
    round_,
    rule,
    total,
    when,
)
from planner.rules import units as u
from planner.rules.inputs.assumptions import CAUTIOUS, Assumptions
from planner.rules.inputs.prices import RESERVED_1Y
from planner.rules.inputs.timeline import Horizon, Period
from planner.rules.plan.commitments import TO_SIGN, Holding, Order
from planner.rules.plan.fleet import Fleet
from planner.rules.plan.money import Cost
from planner.rules.plan.needs import Need
from planner.rules.plan.profiles import Profile
from planner.rules.reports.alternatives import ServiceTotal
from planner.rules.reports.futures import left_to_pay_usd, legacy_usd, plan_is_complete
from planner.rules.reports.spread import Spread
from planner.rules.words import change_words, percent, short_dollars


def plan_sum(fleet_column: Cell) -> Formula:
    return total(Cost()[fleet_column])


class Trouble(Table, title="Troubles", prefix="trouble"):
    """One row for each service."""

    def _first_row(self, flag: Cell) -> Formula:
        return least(Need.number, Need.service_row == self.number, flag > 0)

    @link(Need, "First row that cannot be served")
    def first(self) -> Formula:
        """0 if the service can be served in every quarter."""
        return self._first_row(Need.unserved)

    @rule("Service that cannot be served", u.TEXT)
    def unserved(self) -> Formula:
        """Its name, or empty."""
        return when(self.first.position > 0, self.beside(Profile).name)

    @rule("Why not", u.TEXT)
    def reason(self) -> Formula:
        """The service, the first quarter and the cause."""
        return when(
            self.first.position > 0, join(self.unserved, " in ", self.first.period.name, ": ", self.first.reason)
        )

    @rule("Service whose target is at risk", u.TEXT)
    def fragile(self) -> Formula:
        """Its name if, at the slow end of the range, no layout would meet its targets."""
        return when(self._first_row(Need.fragile) > 0, self.beside(Profile).name)

    @rule("Service that is split", u.TEXT)
    def split(self) -> Formula:
        """Its name, if some quarter's GPUs are sized for split serving."""
        return when(self._first_row(Need.split) > 0, self.beside(Profile).name)


class OrderLine(Table, title="Orders by date", prefix="line"):
    @link(Order, "Order's row")
    def order(self) -> Formula:
        """The order that comes this far down by date; 0 if there are fewer."""
        return if_(self.number <= greatest(Order.rank), find(self.number, Order.rank), 0)

    def _shown(self, value: Formula) -> Formula:
        return when(self.order.position > 0, value)

    @rule("Order in", u.QUARTER)
    def ordered(self) -> Formula:
        """The quarter in which to place it."""
        return self._shown(self.order.ordered)

    @rule("What to get", u.TEXT)
    def what(self) -> Formula:
        """The order in words."""
        order = self.order
        term = if_(order.owned, "", if_(order.term == RESERVED_1Y, " for 1 year", " for 3 years"))
        return self._shown(join(if_(order.owned, "Buy ", "Reserve "), fixed(order.gpus), " × ", order.gpu, term))

    @rule("Status", u.TEXT)
    def status(self) -> Formula:
        """Only the first quarter's orders are to be signed now."""
        return self._shown(self.order.status)

    @rule("In service", u.QUARTER)
    def in_service(self) -> Formula:
        """The first quarter in which it serves."""
        return self._shown(self.order.in_service)

    @rule("Total value", u.USD)
    def value_usd(self) -> Formula:
        """The purchase price, or the rent over the whole term."""
        return self._shown(self.order.value_usd)


class Totals(Scalars, title="Plan totals", prefix="total"):
    @rule("Complete", u.FLAG)
    def complete(self) -> Formula:
        """Whether every quarter has a total."""
        return plan_is_complete()

    def _whole(self, column: Cell) -> Formula:
        return when(self.complete, total(column))

    @rule("Cash", u.USD)
    def cash(self) -> Formula:
        """What leaves the bank over the whole plan."""
        return self._whole(Cost.cash)

    @rule("Cash: low", u.USD)
    def cash_low(self) -> Formula:
        """The low end of the 80% range, over demand and speed, with later orders free to follow."""
        return self._whole(Cost.cash_low)

    @rule("Cash: high", u.USD)
    def cash_high(self) -> Formula:
        """The high end of that range."""
        return self._whole(Cost.cash_high)

    @rule("Expense", u.USD)
    def expense(self) -> Formula:
        """What the profit and loss account shows over the whole plan."""
        return self._whole(Cost.expense)

    @rule("Discounted cash", u.USD)
    def discounted_cash(self) -> Formula:
        """Cash, at its worth at the plan's start."""
        return self._whole(Cost.discounted_cash)

    @rule("On the books at the start", u.USD)
    def opening_usd(self) -> Formula:
        """Book value and prepayments before the plan."""
        return total(Holding.opening_usd) + total(Order.opening_usd)

    @rule("On the books at the end", u.USD)
    def closing_usd(self) -> Formula:
        """Book value and prepayments left after the last quarter."""
        return total(Holding.closing_usd) + total(Order.closing_usd)

    @rule("Net cost", u.USD)
    def net_cost_usd(self) -> Formula:
        """Discounted cash, and the cost of what is left behind. Proposed orders make this least, over the cases."""
        return when(self.complete, self.discounted_cash + legacy_usd())

    @rule("Left to pay afterwards", u.USD)
    def later_usd(self) -> Formula:
        """Rent and purchases that are committed beyond the last quarter. Empty if one of them has no price."""
        return left_to_pay_usd()

    @rule("To sign now", u.USD)
    def to_sign_usd(self) -> Formula:
        """The whole value of the first quarter's orders. Empty if one of them has no price."""
        now = Order.stage == TO_SIGN
        return when(total(Order.unpriced, now) == 0, total(Order.value_usd, now))

    @rule("GPUs still committed after the plan", u.GPUS)
    def later_gpus(self) -> Formula:
        """Owned or reserved beyond the last quarter."""
        return total(Holding.gpus, Holding.last > Horizon.quarters) + total(Order.gpus, Order.last > Horizon.quarters)

    @rule("Saving against renting", u.USD)
    def saving_usd(self) -> Formula:
        """The expense that the orders save, against renting all that holdings do not cover on demand."""
        return when(self.complete & (total(Fleet.unrentable) == 0), round_(plan_sum(Fleet.saving_usd), u.CENT_DIGITS))

    @rule("Under (+) or over (−) budget", u.USD)
    def budget_gap(self) -> Formula:
        """Over the quarters that have a budget."""
        return when(self.complete & (count(Cost.budget >= 0) > 0), round_(total(Cost.budget_gap), u.CENT_DIGITS))

    @rule("GPUs at the peak", u.GPUS)
    def peak_gpus(self) -> Formula:
        """The most that any quarter needs."""
        return when(total(Need.unserved) == 0, greatest(Cost()[Fleet.needed]))

    @rule("Services that cannot be served", u.TEXT)
    def unserved(self) -> Formula:
        """Their names."""
        return joined(Trouble.unserved, ", ")

    @rule("Why there is no total", u.TEXT)
    def gap_words(self) -> Formula:
        """The first cause."""
        unpriced = Fleet(max_(least(Fleet.number, Fleet.unpriced > 0), 1))
        no_price = join("No total: a price for ", unpriced.gpu, " is missing. Enter it under prices.")
        other = if_(total(Fleet.unpriced) > 0, no_price, "No total: a row on Orders or Holdings has a fault.")
        return if_(self.unserved == "", other, join("No total: ", self.unserved, " cannot be served."))

    @rule("The range", u.TEXT)
    def range_words(self) -> Formula:
        """Empty if neither demand nor speed is in doubt."""
        ranged = join(" (likely ", short_dollars(self.cash_low), " to ", short_dollars(self.cash_high), ")")
        return when(self.complete, when(self.cash_high - self.cash_low >= 1, ranged))

    @rule("Demand that is switched on", u.TEXT)
    def demand_words(self) -> Formula:
        """Any other case than the base, and any change to all demand."""
        case = when(Assumptions.demand != "base", join(", the ", Assumptions.demand, " demand case"))
        return join(case, change_words(", demand", Assumptions.demand_change))

    @rule("All that is switched on", u.TEXT)
    def switched_on(self) -> Formula:
        """Each part starts with a comma."""
        what_if = when(Horizon.case != "", join(", the what-if '", Horizon.case, "'"))
        cautious = when(Assumptions.estimate == CAUTIOUS, ", cautious speeds")
        return join(what_if, self.demand_words, change_words(", GPU prices", Assumptions.price_change), cautious)

    @rule("Worth of the ask", u.TEXT)
    def worth_words(self) -> Formula:
        """The whole value of what is to be signed now."""
        return when(known(self.to_sign_usd), join(", worth ", short_dollars(self.to_sign_usd)))

    @rule("The ask", u.TEXT)
    def ask_words(self) -> Formula:
        """What to sign now."""
        orders = count(Order.stage == TO_SIGN)
        sign = join("Sign ", orders, if_(orders == 1, " order", " orders"), " now", self.worth_words, ". ")
        return if_(orders > 0, sign, "Sign nothing now. ")

    @rule("What is left afterwards", u.TEXT)
    def later_words(self) -> Formula:
        """If every planned order is placed."""
        return when(
            self.complete,
            join(if_(self.later_usd > 0, short_dollars(self.later_usd), "nothing"), " to pay afterwards."),
        )

    @rule("The plan's quarters", u.TEXT)
    def span_words(self) -> Formula:
        """The first and the last."""
        several = join("From ", Horizon.start, " to ", Period(Horizon.quarters).name)
        return if_(Horizon.quarters > 1, several, join("In ", Horizon.start))

    @rule("The answer", u.TEXT)
    def headline(self) -> Formula:
        """The ask, the plan's cash and what it leaves to pay, under any case or what-if that is switched on."""
        gpus = when(self.peak_gpus > 0, join(" for up to ", fixed(self.peak_gpus), " GPUs"))
        sentence = join(
            self.ask_words, self.span_words, " the plan takes ", short_dollars(self.cash), " in cash", self.range_words,
            gpus, ", and leaves ", self.later_words,
        )  # fmt: skip
        return join(self.case_words, if_(self.complete, sentence, self.gap_words))

    @rule("Case that is switched on", u.TEXT)
    def case_words(self) -> Formula:
        """Empty for the base plan."""
        return when(self.switched_on != "", join("Switched on:", after_first(self.switched_on), ". "))

    @rule("Quarters with a budget", u.TEXT)
    def budgeted_words(self) -> Formula:
        """Only those are compared."""
        budgeted = count(Cost.budget >= 0)
        some = join(" budget in the quarters that have one (", budgeted, " of ", Horizon.quarters, ")")
        return if_(budgeted == Horizon.quarters, " budget in all", some)

    @rule("Budget", u.TEXT)
    def budget_words(self) -> Formula:
        """The gap to the budget, if there is one."""
        return if_(count(Cost.budget >= 0) > 0, self.gap_to_budget_words, "No budget is given.")

    @rule("Gap to the budget", u.TEXT)
    def gap_to_budget_words(self) -> Formula:
        """In all, and by quarter."""
        gap = join(short_dollars(self.budget_gap), if_(self.budget_gap < 0, " over", " under"), self.budgeted_words)
        over = count(Cost.budget_gap < 0)
        quarters = if_(over == 0, "No quarter is over.", join("Quarters over budget: ", over, "."))
        return if_(
            known(self.budget_gap),
            join("Cash is ", gap, ". ", quarters),
            "No gap can be shown.",
        )

    @rule("Why these orders", u.TEXT)
    def saving_words(self) -> Formula:
        """The saving against renting everything."""
        saves = join(if_(self.saving_usd < 0, "add ", "save "), short_dollars(self.saving_usd))
        compared = join("The orders ", saves, " of expense against renting on demand.")
        with_orders = if_(known(self.saving_usd), compared, "The orders cannot be compared with renting on demand.")
        return if_(total(Order.gpus) > 0, with_orders, "There are no orders: any GPU that is not held is rented.")

    @link(Need, "Largest need's row")
    def largest(self) -> Formula:
        """The service and quarter with the most GPUs."""
        return max_(least(Need.number, Need.gpus >= greatest(Need.gpus)), 1)

    @rule("Main need", u.TEXT)
    def largest_words(self) -> Formula:
        """The largest service, and the limit that binds it."""
        need = self.largest
        words = join(
            need.profile.name, ": ", fixed(need.gpus), " GPUs in ", need.period.name, ". Limited by: ", need.limit, "."
        )
        return if_(total(Need.gpus) > 0, join(words, self.split_words), "No GPUs are sized.")

    @rule("What rests on split serving", u.TEXT)
    def split_words(self) -> Formula:
        """The services that are sized for it, if any are."""
        names = joined(Trouble.split, ", ")
        return when(names != "", join(" Prompts and answers must run on separate GPUs for ", names, ": see Sizing."))

    @rule("Speed", u.TEXT)
    def speed_words(self) -> Formula:
        """How much rests on estimated speeds."""
        extra = greatest(Cost()[Fleet.needed_high]) - greatest(Cost()[Fleet.needed])
        fragile = joined(Trouble.fragile, ", ")
        missed = when(fragile != "", join(", and ", fragile, " would miss its target"))
        slow = join(
            "If all servers prove slow, the peak grows by ", fixed(extra), " GPUs", missed, ". ", Spread.test_words
        )
        return if_((plan_sum(Fleet.needed_high) > plan_sum(Fleet.needed)) | (fragile != ""), slow, self.sure_words)

    @rule("If speed adds no range", u.TEXT)
    def sure_words(self) -> Formula:
        """Why the count of GPUs would not rise."""
        return if_(
            Assumptions.estimate == "cautious",
            "GPUs are sized for the slow end of the range.",
            "No GPU count rises if estimated speeds prove slow.",
        )

    @link(ServiceTotal, "First service that is compared")
    def compared(self) -> Formula:
        """0 if none names a hosted model."""
        return least(ServiceTotal.number, ServiceTotal.asked > 0)

    @rule("Host or buy", u.TEXT)
    def hosting_words(self) -> Formula:
        """For the first two services that name a hosted model."""
        second = least(ServiceTotal.number, ServiceTotal.asked > 0, ServiceTotal.number > self.compared.position)
        both = join(self.compared.sentence, when(second > 0, join(" ", ServiceTotal(second).sentence)))
        return if_(self.compared.position > 0, both, "See the sheet Self-host or API.")

    @rule("Supply", u.TEXT)
    def supply_words(self) -> Formula:
        """How much rests on renting at short notice."""
        share = percent(plan_sum(Fleet.on_demand) / max_(plan_sum(Fleet.needed), 1))
        most = fixed(greatest(Cost()[Fleet.on_demand]))
        rented = join(
            share, " of the need is rented on demand, up to ", most, " GPUs. Their price and supply are not assured."
        )
        unrented = "Nothing is rented on demand, so any extra demand needs new GPUs."
        return join(self.worn_out_words, if_(plan_sum(Fleet.on_demand) > 0, rented, unrented))

    @rule("Old servers", u.TEXT)
    def worn_out_words(self) -> Formula:
        """Owned GPUs that the plan does not count."""
        gpus = total(Holding.worn_out)
        return when(gpus > 0, join(fixed(gpus), " owned GPUs are past their life, and are not counted. "))

    @rule("Lock-in", u.TEXT)
    def lock_in_words(self) -> Formula:
        """What is paid for whether or not demand comes."""
        idle = percent(plan_sum(Fleet.idle) / max_(plan_sum(Fleet.committed), 1))
        left = if_(known(self.later_usd), short_dollars(self.later_usd), "an unknown sum")
        return join(
            idle, " of committed capacity is idle. After the plan, ", fixed(self.later_gpus),
            " GPUs are still committed, with ", left, " left to pay.",
        )  # fmt: skip
