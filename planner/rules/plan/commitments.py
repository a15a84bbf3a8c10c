"""Holdings and orders: when each serves, and what it costs in cash and in expense."""

from typing import TYPE_CHECKING

from planner.formula import (
    Formula,
    Input,
    Kind,
    Table,
    Unit,
    choose,
    count,
    find,
    fixed,
    if_,
    join,
    known,
    link,
    max_,
    min_,
    mod,
    otherwise,
    round_,
    rule,
    total,
    when,
)
from planner.rules import units as u
from planner.rules.inputs.assumptions import Assumptions, Guard
from planner.rules.inputs.prices import (
    COMMITTED_TERMS,
    LOWEST_PRICE_USD,
    OWNED,
    RESERVED_1Y,
    RESERVED_3Y,
    TERM_QUARTERS,
)
from planner.rules.inputs.services import PlanGpu
from planner.rules.inputs.timeline import Horizon, Period, discount_in, quarter_name, quarter_number, rental_index

MOST_GPUS = 1e8
MOST_ORDERS = 1000
SIGNED, TO_SIGN, PLANNED = 1, 2, 3
PRICE_DIVIDE_USD = 200  # no GPU in the catalog rents for a tenth of this an hour, or sells for as little
UNIT_PRICE = Unit("USD per GPU-hour or GPU", "$#,##0.00", Kind.MONEY)


class Commitment(Table):
    """A row with no count, or a count of 0, is spare."""

    gpu = Input("GPU", u.CHOICE, "Any of the GPUs in the plan.", choices=lambda: PlanGpu.name, optional=True)
    count = Input("Count", u.GPUS, "Clear it, or type 0, to cancel the row.", high=MOST_GPUS, optional=True)
    term = Input("Term", u.CHOICE, "Reserved for one or three years, or owned.", choices=COMMITTED_TERMS, optional=True)
    price = Input(
        "Own price",
        UNIT_PRICE,
        "Per GPU-hour, or per GPU if owned. If empty, the price list applies.",
        low=LOWEST_PRICE_USD,
        high=1e8,
        optional=True,
    )
    prepaid = Input(
        "Prepaid share", u.SHARE, "Of a reservation. If empty, as on the Inputs sheet.", high=1, optional=True
    )

    if TYPE_CHECKING:  # declared by holdings and orders, each in its own way

        @property
        def dated(self) -> Formula: ...
        @property
        def first(self) -> Formula: ...
        @property
        def last(self) -> Formula: ...
        @property
        def price_index(self) -> Formula | float: ...
        @property
        def what_if_index(self) -> Formula | float: ...

    @rule("In use", u.FLAG)
    def active(self) -> Formula:
        """Whether the row has a count, a GPU, a term and its dates."""
        return (otherwise(self.count, 0) > 0) & (self.gpu != "") & (self.term != "") & self.dated

    @rule("Fault", u.TEXT)
    def fault(self) -> Formula:
        """What must be put right before the plan has a total."""
        wrong_unit = if_(self.owned, self.price < PRICE_DIVIDE_USD, self.price >= PRICE_DIVIDE_USD)
        unit = if_(self.owned, "Price must be per GPU", "Price must be per GPU-hour")
        in_use = if_(self.last < self.first, "Ends before it starts", when(known(self.price) & wrong_unit, unit))
        return if_(self.active, in_use, when(otherwise(self.count, 0) > 0, "Needs a GPU, term and date"))

    @rule("Incomplete", u.COUNT)
    def incomplete(self) -> Formula:
        """1 if the row has a fault."""
        return if_(self.fault == "", 0, 1)

    @rule("GPUs", u.GPUS)
    def gpus(self) -> Formula:
        """The count, or 0 for a spare row."""
        return if_(self.active, self.count, 0)

    @link(PlanGpu, "GPU's row")
    def plan_gpu(self) -> Formula:
        """Its row among the plan's GPUs; 0 for a spare row."""
        return if_(self.active, find(self.gpu, PlanGpu.name, users_text=True), 0)

    @rule("Owned", u.FLAG)
    def owned(self) -> Formula:
        """Whether it is a purchase."""
        return self.term == OWNED

    @rule("GPUs owned", u.GPUS)
    def owned_gpus(self) -> Formula:
        """The count, if it is a purchase."""
        return if_(self.owned, self.gpus, 0)

    @rule("Length", u.QUARTERS)
    def quarters(self) -> Formula:
        """A reservation's term, or a purchase's life."""
        reserved = if_(self.term == RESERVED_3Y, TERM_QUARTERS[RESERVED_3Y], TERM_QUARTERS[RESERVED_1Y])
        return if_(self.owned, round_(Assumptions.life_years * u.QUARTERS_PER_YEAR, 0), reserved)

    @rule("List price", UNIT_PRICE)
    def list_usd(self) -> Formula:
        """From the Prices sheet."""
        price = self.plan_gpu.price
        return when(self.active, price.on_term(self.term, price.purchase_usd))

    @rule("Price", UNIT_PRICE)
    def price_usd(self) -> Formula:
        """Its own price, or the list price when it is ordered. No change to all prices moves a signed one."""
        listed = when(known(self.list_usd), self.list_usd * if_(self.owned, 1, self.price_index) / self.what_if_index)
        return when(self.active, otherwise(self.price, listed))

    @rule("Running cost", u.USD_PER_GPU_HOUR)
    def running_usd(self) -> Formula:
        """Power, space and upkeep, if it is owned."""
        return if_(self.active & self.owned, self.plan_gpu.price.running_cost(self.price_usd), 0)

    @rule("Has its prices", u.FLAG)
    def priced(self) -> Formula:
        """Whether every price that it needs is known."""
        return known(self.price_usd) & known(self.running_usd)

    @rule("Lacks a price", u.COUNT)
    def unpriced(self) -> Formula:
        """1 if it is in use and a price is missing."""
        return if_(self.active & ~self.priced, 1, 0)

    @rule("Quarters written off over", u.QUARTERS)
    def span(self) -> Formula:
        """Its term, or its life if it is not retired sooner."""
        served = max_(self.last - self.first + 1, 1)
        return if_(self.owned, min_(self.quarters, served), served)

    @rule("Total value", u.USD)
    def value_usd(self) -> Formula:
        """The purchase price, or the rent over the whole term."""
        return when(self.priced, self.gpus * self.price_usd * if_(self.owned, 1, Guard.quarter_hours * self.span))

    @rule("Purchase", u.USD)
    def purchase_usd(self) -> Formula:
        """Paid in the quarter that it enters service."""
        return if_(self.priced & self.owned, self.value_usd, 0)

    @rule("Prepayment", u.USD)
    def prepayment_usd(self) -> Formula:
        """Paid at the start of a reservation."""
        return if_(self.priced & ~self.owned, self.value_usd * otherwise(self.prepaid, Assumptions.prepaid), 0)

    @rule("Paid ahead", u.USD)
    def upfront_usd(self) -> Formula:
        """The purchase or the prepayment."""
        return self.purchase_usd + self.prepayment_usd

    @rule("Rent paid each quarter", u.USD)
    def rent_usd(self) -> Formula:
        """What is not prepaid, used or not."""
        return if_(self.priced & ~self.owned, (self.value_usd - self.prepayment_usd) / self.span, 0)

    @rule("Running cost each quarter", u.USD)
    def upkeep_usd(self) -> Formula:
        """Of owned GPUs, used or not."""
        return if_(self.priced, self.gpus * self.running_usd * Guard.quarter_hours, 0)

    @rule("Depreciation each quarter", u.USD)
    def depreciation_usd(self) -> Formula:
        """In a straight line, down to the residual value."""
        return self.purchase_usd * (1 - Assumptions.residual_value) / self.span

    @rule("Prepayment used each quarter", u.USD)
    def amortisation_usd(self) -> Formula:
        """Evenly over the term."""
        return self.prepayment_usd / self.span

    @rule("Last quarter written off", u.INDEX)
    def written_off(self) -> Formula:
        """By its number in the plan."""
        return self.first + self.span - 1

    def _on_books(self, quarter: Formula | int) -> Formula:
        used = (self.depreciation_usd + self.amortisation_usd) * min_(quarter - self.first + 1, self.span)
        return if_(self.first <= quarter, self.upfront_usd - used, 0)

    @rule("On the books at the start", u.USD)
    def opening_usd(self) -> Formula:
        """Book value and prepayments before the plan."""
        return self._on_books(0)

    @rule("On the books at the end", u.USD)
    def closing_usd(self) -> Formula:
        """Book value and prepayments left after the plan's last quarter."""
        return self._on_books(Horizon.quarters)

    @rule("Still to pay after the plan", u.USD)
    def later_usd(self) -> Formula:
        """Rent that is committed beyond the last quarter, and purchases that arrive after it."""
        rent = self.rent_usd * max_(self.last - max_(self.first - 1, Horizon.quarters), 0)
        return rent + if_(self.first > Horizon.quarters, self.upfront_usd, 0)

    @rule("Quarters of rent after the plan, discounted", u.FINE_AMOUNT)
    def later_quarters(self) -> Formula:
        """The sum of their discount factors."""
        before, each = max_(self.first - 1, Horizon.quarters), discount_in(1)
        quarters = max_(self.last - before, 0)
        return if_(each < 1, each ** (before + 1) * (1 - each**quarters) / (1 - each), quarters)

    @rule("Still to pay after the plan, discounted", u.USD)
    def discounted_later_usd(self) -> Formula:
        """At its worth at the plan's start."""
        upfront = if_(self.first > Horizon.quarters, self.upfront_usd, 0)
        return self.rent_usd * self.later_quarters + upfront * discount_in(self.first)

    @rule("Cost of what it leaves behind", u.USD)
    def legacy_usd(self) -> Formula:
        """The part of its later payments that will be of no use, less the part of its book value that will be."""
        use, books = Assumptions.use_after_plan, self.closing_usd * Period(Horizon.quarters).discount
        return (1 - use) * self.discounted_later_usd - use * books

    @rule("Net cost", u.USD)
    def net_cost_usd(self) -> Formula:
        """Its discounted cash inside the plan, and the cost of what it leaves behind."""
        serving = total(Period.discount, Period.number >= self.first, Period.number <= self.last)
        upfront = self.upfront_usd * total(Period.discount, Period.number == self.first)
        return upfront + (self.rent_usd + self.upkeep_usd) * serving + self.legacy_usd


class Holding(Commitment, title="Holdings", prefix="holding"):
    since = Input("Since", u.QUARTER, "Its first quarter. Needed if it is owned.", optional=True)
    until = Input("Until", u.QUARTER, "Its last quarter. If empty, the end of its term or life.", optional=True)

    @property
    def dated(self) -> Formula:
        return (self.since != "") | ((self.until != "") & ~self.owned)

    @property
    def price_index(self) -> float:
        return 1

    @property
    def what_if_index(self) -> float:
        return 1

    @rule("First quarter", u.INDEX)
    def first(self) -> Formula:
        """By its number in the plan. Without a date, it is already held."""
        undated = min_(quarter_number(self.until) - self.quarters + 1, 1)
        return if_(self.active, if_(self.since == "", undated, quarter_number(self.since)), 0)

    @rule("Last quarter", u.INDEX)
    def last(self) -> Formula:
        """By its number in the plan."""
        return if_(self.active, if_(self.until == "", self.first + self.quarters - 1, quarter_number(self.until)), 0)

    @rule("Past their life", u.GPUS)
    def worn_out(self) -> Formula:
        """Owned GPUs whose life ended before the plan, and that have no `until` to say otherwise."""
        return if_((self.until == "") & (self.last < 1), self.owned_gpus, 0)

    @rule("Note", u.TEXT)
    def note(self) -> Formula:
        """Why it counts for nothing in the plan."""
        what = join(fixed(self.gpus), " × ", self.gpu)
        worn_out = join(what, " are past their life, which ended in ", quarter_name(self.last))
        expired = join(what, " were held only until ", quarter_name(self.last))
        return when(self.active & (self.last < 1), if_(self.worn_out > 0, worn_out, expired))


class Order(Commitment, title="Orders", prefix="order"):
    ordered = Input("Ordered", u.QUARTER, "The quarter in which the order is placed.", optional=True)
    signed = Input(
        "Signed", u.CHOICE, "A signed order keeps its price, and stays under every what-if.",
        choices=u.YES_NO, optional=True,
    )  # fmt: skip

    @property
    def dated(self) -> Formula:
        return self.ordered != ""

    @rule("Stage", u.INDEX)
    def stage(self) -> Formula:
        """1: signed. 2: to be signed now, in the first quarter. 3: planned, and to be looked at again."""
        return if_(self.active, if_(self.signed == u.YES, SIGNED, if_(self.placed > 1, PLANNED, TO_SIGN)), 0)

    @rule("Status", u.TEXT)
    def status(self) -> Formula:
        """Only the first quarter's orders are to be signed now."""
        return choose(self.stage + 1, "", "Signed", "Sign now", "Planned")

    @property
    def what_if_index(self) -> Formula:
        return if_(self.signed == u.YES, 1 + Assumptions.price_change, 1)

    @rule("Quarter ordered", u.INDEX)
    def placed(self) -> Formula:
        """By its number in the plan."""
        return if_(self.active, quarter_number(self.ordered), 0)

    @property
    def price_index(self) -> Formula:
        return rental_index(max_(self.placed, 1))

    @rule("First quarter", u.INDEX)
    def first(self) -> Formula:
        """The quarter ordered, plus the lead time."""
        lead = if_(self.owned, Assumptions.lead_quarters_owned, Assumptions.lead_quarters_reserved)
        return if_(self.active, self.placed + lead, 0)

    @rule("Last quarter", u.INDEX)
    def last(self) -> Formula:
        """By its number in the plan."""
        return if_(self.active, self.first + self.quarters - 1, 0)

    @rule("In service", u.QUARTER)
    def in_service(self) -> Formula:
        """The first quarter in which it serves."""
        return when(self.active, quarter_name(self.first))

    @rule("Ends", u.QUARTER)
    def ends(self) -> Formula:
        """The last quarter in which it serves."""
        return when(self.active, quarter_name(self.last))

    @rule("Placed before the plan", u.COUNT)
    def early(self) -> Formula:
        """1 if it must already have been placed when the plan starts, and is not marked as signed."""
        return if_((self.stage == TO_SIGN) & (self.placed < 1), 1, 0)

    @rule("If it splits a rack", u.TEXT)
    def rack_flag(self) -> Formula:
        """Empty unless its GPU is sold by the rack."""
        rack = self.plan_gpu.gpu.gpus_per_rack
        return when(self.active, when(known(rack), when(mod(self.count, rack) > 0, "Not whole racks")))

    @rule("Flag", u.TEXT)
    def flag(self) -> Formula:
        """What to look at in this row."""
        late = if_(self.first > Horizon.quarters, "Arrives after the plan", self.rack_flag)
        loose = (self.stage == SIGNED) & ~known(self.price)
        timing = if_(self.early > 0, "Placed before the plan starts", if_(loose, "Type the signed price", late))
        return if_(self.incomplete > 0, self.fault, if_(self.unpriced > 0, "No price", timing))

    @rule("Sort key", u.AMOUNT)
    def sort_key(self) -> Formula:
        """By date, then by row."""
        return when(self.active, self.placed * MOST_ORDERS + self.number)

    @rule("Place by date", u.INDEX)
    def rank(self) -> Formula:
        """Where it stands in the Summary's list."""
        return if_(self.active, count(Order.sort_key <= self.sort_key), 0)
