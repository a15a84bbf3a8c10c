"""The assumptions: one input cell each, with the same defined name as its key in the scenario."""

from planner.formula import Formula, Given, Input, Kind, Scalars, Table, Unit, require, rule
from planner.rules import units as u

MARKET = "market"
EXPECTED, CAUTIOUS = "expected", "cautious"
DEMAND_CASES = ("low", "base", "high")


class Provider(Table, title="Price books", prefix="provider"):
    name = Given("Price book", u.TEXT, "A provider's list prices, or the market's median.")


class SizingAssumptions(Scalars, title="Sizing"):
    estimate = Input(
        "Speed estimate", u.CHOICE, "'cautious' sizes everything for the slow end of the 80% range.",
        EXPECTED, choices=(EXPECTED, CAUTIOUS),
    )  # fmt: skip
    memory_utilization = Input(
        "GPU memory the server may use", u.SHARE, "The rest is left free. vLLM takes at least this by default.",
        0.92, low=0.05, high=1,
    )  # fmt: skip
    offload_embeddings = Input(
        "Keep per-layer embeddings off the GPU", u.CHOICE,
        "Some small models can hold these tables in ordinary memory.", u.NO, choices=u.YES_NO,
    )  # fmt: skip


class CapacityAssumptions(Scalars, title="Demand and safety margins"):
    demand = Input("Demand case", u.CHOICE, "Scales every service, but not fixed needs.", "base", choices=DEMAND_CASES)
    low_demand = Input("Low case", u.SHARE, "Change in demand when the case is 'low'.", -0.2, low=-1, high=0)
    high_demand = Input("High case", u.SHARE, "Change in demand when the case is 'high'.", 0.3, high=100)
    demand_change = Input(
        "Change to all demand", u.SHARE, "On top of the case, for a quick what-if.", 0, low=-1, high=100
    )
    headroom = Input("Headroom", u.SHARE, "Capacity above the peak, to absorb bursts.", 0.2, high=10)
    spare_replicas = Input(
        "Spare replicas", u.REPLICAS, "Extra copies of each service in each region, for failures.", 1, high=1000
    )


class PriceAssumptions(Scalars, title="Prices"):
    provider = Input(
        "Price book", u.CHOICE, "Whose list prices apply where you give none. 'market' is the median.",
        MARKET, choices=lambda: Provider.name,
    )  # fmt: skip
    price_change = Input(
        "Change to all GPU prices", u.SHARE, "Moves rents and purchase prices, and the upkeep that follows those.",
        0, low=-0.99, high=10,
    )  # fmt: skip
    hours_per_month = Input("Hours in a month", u.HOURS, "A year's 8,760 hours over 12.", 730, low=1, high=744)


class OwningAssumptions(Scalars, title="Owning GPUs"):
    life_years = Input("Useful life", u.YEARS, "How long a purchase serves and is depreciated.", 5, low=0.25, high=20)
    residual_value = Input("Residual value", u.SHARE, "Share of the price left at the end of its life.", 0, high=1)
    electricity_price = Input(
        "Electricity", Unit("USD per kWh", "$0.0000", Kind.MONEY), "US industrial average (EIA, year to July 2026).",
        0.0891, high=10,
    )  # fmt: skip
    pue = Input(
        "Cooling and losses (PUE)", u.RATIO, "Site power over server power (Uptime Institute, 2025).",
        1.54, low=1, high=5,
    )  # fmt: skip
    space_price = Input(
        "Data-centre space", Unit("USD per kW-month", "$#,##0.00", Kind.MONEY), "US wholesale rate (CBRE, late 2025).",
        194.95, high=10_000,
    )  # fmt: skip
    upkeep = Input(
        "Upkeep", Unit("% a year", "0.0%", Kind.SHARE),
        "Support, spares and staff, on the installed price (assumed: 8% of the server alone).", 0.06, high=1,
    )  # fmt: skip


class FinanceAssumptions(Scalars, title="Orders and finance"):
    lead_quarters_owned = Input("Lead time: purchase", u.QUARTERS, "From order to service.", 1, high=20)
    lead_quarters_reserved = Input("Lead time: reservation", u.QUARTERS, "From order to service.", 0, high=20)
    prepaid = Input("Prepaid share of a reservation", u.SHARE, "Paid at its start, expensed over its term.", 0, high=1)
    on_demand_hours = Input(
        "Hours that on-demand GPUs are kept", u.SHARE,
        "100%, as scarce GPUs given back may not be there again. Never fewer than the load needs.", 1, low=0.01, high=1,
    )  # fmt: skip
    rental_trend = Input(
        "Trend in rental prices", Unit("% a year", "0.0%", Kind.SHARE),
        "Applies to on-demand rent and new reservations. Prices rose in 2026.", 0, low=-0.9, high=10,
    )  # fmt: skip
    prices_as_of = Input(
        "Rental prices are those of", u.QUARTER, "The trend runs from then. If empty, the plan's first quarter.",
        optional=True,
    )  # fmt: skip
    discount_rate = Input(
        "Discount rate", Unit("% a year", "0.0%", Kind.SHARE), "Makes later payments count for less.", 0.1, high=1
    )
    use_after_plan = Input(
        "Use of GPUs after the plan", u.SHARE,
        "How much of what is still committed then will be of use. An order is charged for the rest.", 0.5, high=1,
    )  # fmt: skip
    fiscal_year_start = Input(
        "Fiscal year starts in quarter", Unit("1 to 4", "0", Kind.COUNT),
        "A fiscal year is named for the calendar year it ends in.", 1, low=1, high=4,
    )  # fmt: skip
    currency = Input("Reporting currency", Unit("code", kind=Kind.TEXT), "Totals are also shown in it.", "USD")
    exchange_rate = Input(
        "Exchange rate", Unit("per USD", "#,##0.0000"), "Units of the reporting currency for one US dollar.",
        1, low=1e-6, high=1e6,
    )  # fmt: skip


GRID_SECTIONS = (SizingAssumptions, PriceAssumptions, OwningAssumptions)
PLAN_SECTIONS = (CapacityAssumptions, FinanceAssumptions)
GRID_MARGINS = ("headroom", "spare_replicas")  # a grid has none, unless it or the assumptions state them


class Assumptions(
    FinanceAssumptions, OwningAssumptions, PriceAssumptions, SizingAssumptions, CapacityAssumptions, title="Assumptions"
):
    """All sections together."""


class Odds(Scalars, title="Odds of the demand cases", prefix="odds"):
    low = Input("Odds of the low case", u.SHARE, "They weigh the range and any proposal.", 0.25, high=1)
    high = Input("Odds of the high case", u.SHARE, "What no case has is left to the base.", 0.25, high=1)
    what_ifs = Given("Odds of the what-ifs", u.SHARE, "Of all that have odds, together.")


class Guard(Scalars, title="Guard", prefix="guard"):
    """Turns every amount of money into #N/A while an input is not valid, so that no wrong total looks right."""

    inputs_valid = Given("All inputs are valid", u.FLAG, "Whether every input cell holds what it should.")

    @rule("Hours in a month", u.HOURS)
    def month_hours(self) -> Formula:
        """The hours by which rent is multiplied; not available while an input is not valid."""
        return require(self.inputs_valid, Assumptions.hours_per_month)

    @rule("Hours in a quarter", u.HOURS)
    def quarter_hours(self) -> Formula:
        """Three months."""
        return self.month_hours * u.MONTHS_PER_QUARTER

    @rule("Hours in a year", u.HOURS)
    def year_hours(self) -> Formula:
        """Four quarters."""
        return self.quarter_hours * u.QUARTERS_PER_YEAR
