"""What a GPU costs on each term: the user's price where there is one, else the price book's."""

from planner.formula import (
    Cell,
    Formula,
    Given,
    Input,
    Table,
    Term,
    find,
    if_,
    known,
    link,
    otherwise,
    rule,
    total,
    when,
)
from planner.rules import units as u
from planner.rules.inputs.assumptions import Assumptions, Guard, Provider
from planner.rules.inputs.hardware import Gpu

ON_DEMAND, RESERVED_1Y, RESERVED_3Y, OWNED = "on_demand", "reserved_1y", "reserved_3y", "owned"
COMMITTED_TERMS = (RESERVED_1Y, RESERVED_3Y, OWNED)
TERMS = (ON_DEMAND, *COMMITTED_TERMS)
TERM_QUARTERS = {RESERVED_1Y: 4, RESERVED_3Y: 12}
LOWEST_PRICE_USD = 0.0001  # a price of 0 is a missing price


class Quote(Table, title="List prices", prefix="quote"):
    provider = Given("Price book", u.TEXT, "The provider, or 'market' for the median over providers.")
    gpu = Given("GPU", u.TEXT, "The GPU on offer.")
    on_demand = Given("On demand", u.USD_PER_GPU_HOUR, "Rented by the hour.")
    reserved_1y = Given("Reserved, 1 year", u.USD_PER_GPU_HOUR, "Paid for a year, used or not.")
    reserved_3y = Given("Reserved, 3 years", u.USD_PER_GPU_HOUR, "Paid for three years, used or not.")
    as_of = Given("As of", u.TEXT, "When the prices were read.")
    source = Given("Source", u.TEXT, "Where they come from.")

    @link(Gpu, "GPU's row")
    def offered(self) -> Formula:
        """Its row among the GPUs, if this is the chosen price book; else 0."""
        chosen = find(self.provider, Provider.name) == find(Assumptions.provider, Provider.name)
        return if_(chosen, find(self.gpu, Gpu.name), 0)


def _your_price(label: str, meaning: str) -> Input:
    return Input(label, u.USD_PER_GPU_HOUR, meaning, low=LOWEST_PRICE_USD, high=10_000, optional=True)


class Price(Table, title="Prices", prefix="price"):
    name = Given("GPU", u.TEXT, "The accelerator's name.")
    on_demand = _your_price("Your price: on demand", "Leave empty to use the price book.")
    reserved_1y = _your_price("Your price: 1 year", "If empty, it follows the on-demand price at the book's discount.")
    reserved_3y = _your_price("Your price: 3 years", "If empty, it follows the on-demand price at the book's discount.")
    purchase = Input(
        "Your price: purchase", u.USD_PER_GPU, "Installed, with its share of server, network and storage.",
        low=1, high=1e8, optional=True,
    )  # fmt: skip
    running = Input(
        "Your cost: running", u.USD_PER_GPU_HOUR, "Power, space and upkeep of an owned GPU.", high=10_000, optional=True
    )
    list_purchase = Given("List price: purchase", u.USD_PER_GPU, "A server's price per GPU, with network and storage.")
    discount_1y = Given("Usual discount: 1 year", u.SHARE, "The median that providers give on their own price.")
    discount_3y = Given("Usual discount: 3 years", u.SHARE, "The median that providers give on their own price.")
    source = Given("Source of the purchase price", u.TEXT, "Where the list price comes from.")

    @link(Gpu, "GPU's row")
    def gpu(self) -> Formula:
        """Its row among the GPUs."""
        return find(self.name, Gpu.name, users_text=True)

    def _listed(self, column: Cell) -> Formula:
        price = total(column, Quote.offered.position == self.gpu.position)
        return when(price > 0, price)

    @rule("List price: on demand", u.USD_PER_GPU_HOUR)
    def list_on_demand(self) -> Formula:
        """From the chosen price book; empty if it has none."""
        return self._listed(Quote.on_demand)

    @rule("List price: 1 year", u.USD_PER_GPU_HOUR)
    def list_1y(self) -> Formula:
        """From the chosen price book; empty if it has none."""
        return self._listed(Quote.reserved_1y)

    @rule("List price: 3 years", u.USD_PER_GPU_HOUR)
    def list_3y(self) -> Formula:
        """From the chosen price book; empty if it has none."""
        return self._listed(Quote.reserved_3y)

    @staticmethod
    def _in_force(yours: Formula, listed: Formula) -> Formula:
        return when(known(yours) | known(listed), otherwise(yours, listed) * (1 + Assumptions.price_change))

    def _reserved(self, yours: Formula, listed: Formula, usual_discount: Formula) -> Formula:
        share = if_(known(listed) & known(self.list_on_demand), listed / self.list_on_demand, 1 - usual_discount)
        follows = known(self.on_demand) & ~known(yours)
        return if_(follows, self.on_demand_usd * share, self._in_force(yours, listed))

    @rule("On demand", u.USD_PER_GPU_HOUR)
    def on_demand_usd(self) -> Formula:
        """The price in force for renting by the hour, with no commitment."""
        return self._in_force(self.on_demand, self.list_on_demand)

    @rule("Reserved, 1 year", u.USD_PER_GPU_HOUR)
    def reserved_1y_usd(self) -> Formula:
        """The price in force for a GPU that is paid for a year, used or not."""
        return self._reserved(self.reserved_1y, self.list_1y, self.discount_1y)

    @rule("Reserved, 3 years", u.USD_PER_GPU_HOUR)
    def reserved_3y_usd(self) -> Formula:
        """The price in force for a GPU that is paid for three years, used or not."""
        return self._reserved(self.reserved_3y, self.list_3y, self.discount_3y)

    @rule("Purchase", u.USD_PER_GPU)
    def purchase_usd(self) -> Formula:
        """The price in force for a GPU installed."""
        return self._in_force(self.purchase, self.list_purchase)

    @rule("Power and space", u.USD_PER_GPU_HOUR)
    def hosting_usd(self) -> Formula:
        """Electricity with cooling, and data-centre space, at the server's peak draw."""
        per_kw = Assumptions.pue * Assumptions.electricity_price + Assumptions.space_price / Guard.month_hours
        return when(known(self.gpu.power_kw), self.gpu.power_kw * per_kw)

    def running_cost(self, purchase_usd: Formula) -> Formula:
        """An hour of a GPU that was bought at the given price."""
        worked_out = self.hosting_usd + purchase_usd * Assumptions.upkeep / Guard.year_hours
        return otherwise(self.running, when(known(self.hosting_usd) & known(purchase_usd), worked_out))

    @rule("Running", u.USD_PER_GPU_HOUR)
    def running_usd(self) -> Formula:
        """Power, space and upkeep of an owned GPU."""
        return self.running_cost(self.purchase_usd)

    @rule("Owned, all in", u.USD_PER_GPU_HOUR)
    def owned_usd(self) -> Formula:
        """Depreciation and running cost for each hour of its life, with no cost of capital."""
        used_up = self.purchase_usd * (1 - Assumptions.residual_value) / (Assumptions.life_years * Guard.year_hours)
        return when(known(self.purchase_usd) & known(self.running_usd), used_up + self.running_usd)

    def on_term(self, term: Formula, owned: Term) -> Formula:
        """The hourly price on a rental term, or else `owned`."""
        reserved = if_(term == RESERVED_1Y, self.reserved_1y_usd, if_(term == RESERVED_3Y, self.reserved_3y_usd, owned))
        return if_(term == ON_DEMAND, self.on_demand_usd, reserved)


def term_words(term: Formula) -> Formula:
    reserved = if_(term == RESERVED_1Y, "reserved for 1 year", "reserved for 3 years")
    return if_(term == ON_DEMAND, "rented on demand", if_(term == OWNED, "owned", reserved))
