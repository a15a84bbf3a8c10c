"""What each service would need in the low and the high case, beside the case that is switched on."""

from planner.formula import Formula, Given, Key, Table, if_, known, link, max_, round_, round_up, rule, when
from planner.formula.values import NOISE_DIGITS
from planner.rules import units as u
from planner.rules.inputs.assumptions import DEMAND_CASES, Assumptions, Odds
from planner.rules.plan.demand import Load, case_change
from planner.rules.plan.estimates import LEAST_LOAD, Estimate, ServiceSearch
from planner.rules.plan.needs import Need
from planner.rules.serving.searches import NEVER_GPUS


class DemandCase(Table, title="Demand cases", prefix="demand_case"):
    """Low, base and high. The base stands for whichever is switched on."""

    name = Given("Case", u.TEXT, "Of demand.")

    @rule("Odds", u.SHARE)
    def odds(self) -> Formula:
        """The base has what the other cases and the what-ifs leave."""
        rest = max_(round_(1 - Odds.low - Odds.high - Odds.what_ifs, NOISE_DIGITS), 0)
        return if_(self.name == "low", Odds.low, if_(self.name == "high", Odds.high, rest))

    @rule("Demand, against the plan's", u.FACTOR)
    def factor(self) -> Formula:
        """Fixed needs stay as they are. It is 1 if the case that is switched on has no demand."""
        now = 1 + case_change(Assumptions.demand)
        return if_((self.name == "base") | (now == 0), 1, (1 + case_change(self.name)) / now)


class CaseEstimate(ServiceSearch, title="Estimates in other cases", prefix="case_search"):
    """One row for each estimate in the low case, and then in the high."""

    case = Key(DemandCase, "Case's row")
    base = Key(Estimate, "Estimate's row")

    @property
    def load(self) -> Load:
        return self.base.load

    @rule("Shared replicas' number", u.INDEX)
    def group(self) -> Formula:
        """Rows with the same one must agree on a layout. Below 0 outside a pool."""
        return (self.base.group - 1) * len(DEMAND_CASES) + self.case.position

    @rule("Load on a region, with headroom", u.LOAD)
    def sized_load(self) -> Formula:
        """In this case."""
        return max_(round_(self.base.sized_load * self.case.factor, NOISE_DIGITS), LEAST_LOAD)

    @rule("GPUs", u.GPUS)
    def fewest_gpus(self) -> Formula:
        """In a region, on the layouts that then need fewest; empty if none can serve."""
        gpus = self.preferred_gpus(self.as_split, self.as_together)
        return when(gpus < NEVER_GPUS, gpus)


class CaseNeed(Table, title="Needs in other cases", prefix="case_need"):
    """One row for each service and quarter in the low case, and then in the high."""

    case = Key(DemandCase, "Case's row")
    need = Key(Need, "Need's row")
    estimates_before = Given("Estimates of other cases", u.INDEX, "The rows before those of this case.")

    @rule("Fleet's row", u.INDEX)
    def fleet_row(self) -> Formula:
        """That of its GPU in this quarter."""
        return self.need.fleet_row

    @link(CaseEstimate, "Estimate's row")
    def estimate(self) -> Formula:
        """0 unless the speed model sizes it."""
        return if_(self.need.estimated, self.estimates_before + self.need.estimate.position, 0)

    @rule("GPUs in a region, by the load test", u.GPUS)
    def tested_gpus(self) -> Formula:
        """For its whole pool, if it has one; 0 unless a load test sizes it."""
        need = self.need
        return if_(
            need.tested & (self.case.factor > 0),
            need.on_tested_replicas(need.capacity / self.case.factor, need.replica_gpus),
            0,
        )

    @rule("GPUs at work", u.GPUS)
    def working_gpus(self) -> Formula:
        """In all regions; 0 unless it has replicas of its own."""
        need, estimated = self.need, self.estimate.fewest_gpus
        region_gpus = if_(need.tested, self.tested_gpus, if_(known(estimated), estimated, 0))
        return if_(need.on_own_gpus & (self.case.factor > 0), region_gpus * need.regions * need.share, 0)

    @rule("GPUs", u.GPUS)
    def gpus(self) -> Formula:
        """Work that takes idle hours finds more of them as demand grows, so what it adds grows in proportion."""
        need = self.need
        added = round_up(need.gpus * self.case.factor / need.step_gpus) * need.step_gpus
        return if_(need.on_own_gpus, if_(need.saved_gpus > 0, added, self.working_gpus), need.gpus)
