"""Work that can wait runs in the hours in which other services leave their GPUs idle."""

from planner.formula import Formula, if_, max_, min_, round_, round_up, rule, total
from planner.formula.values import NOISE_DIGITS
from planner.rules import units as u
from planner.rules.inputs.timeline import Horizon
from planner.rules.plan.estimates import LEAST_LOAD
from planner.rules.plan.replicas import NeedReplicas


class NeedLending(NeedReplicas):
    @rule("Fleet's row", u.INDEX)
    def fleet_row(self) -> Formula:
        """That of its GPU in this quarter; 0 for a service that names no GPU."""
        gpu = self.plan_gpu.position
        return if_(gpu > 0, (gpu - 1) * Horizon.quarters + self.period.position, 0)

    @rule("Average load on a region, with headroom", u.LOAD)
    def quiet_load(self) -> Formula:
        """Over all the hours of the quarter."""
        return self.load.sized_load * self.load.average_load / max_(self.load.carried_load, LEAST_LOAD)

    @rule("GPUs idle, on average", u.DECIMAL)
    def idle_gpus(self) -> Formula:
        """Those above the whole replicas for its average load, with headroom and spares. A fixed need has none."""
        quiet_gpus = self.gpus_for(self.quiet_load) * self.regions + self.spare_gpus
        return if_(self.busy & ~self.hosted, max_(self.working_gpus - quiet_gpus, 0), 0)

    @rule("Fleet that it may borrow from", u.INDEX)
    def borrows_from(self) -> Formula:
        """If it can wait. Otherwise its own row, with a minus sign."""
        waits = self.profile.deferrable & ~self.hosted & (self.working_gpus > 0)
        return if_(waits, self.fleet_row, 0 - self.number)

    @rule("Work that can wait", u.DECIMAL)
    def deferred_gpus(self) -> Formula:
        """The GPUs that it would keep busy around the clock."""
        busy_gpus = if_(self.busy, self.load.sized_load * self.gpus_per_load * self.regions, self.working_gpus)
        return if_(self.borrows_from > 0, busy_gpus, 0)

    @rule("GPUs that it adds at a time", u.GPUS)
    def step_gpus(self) -> Formula:
        """A replica or, for a fixed need, one GPU."""
        return if_(self.busy, self.least_gpus, 1)

    @rule("Idle GPUs that it takes, on average", u.DECIMAL)
    def borrowed_gpus(self) -> Formula:
        """What the services before it leave. None, if a whole replica would not fit in all that is idle."""
        rows = type(self)()
        idle = total(rows.idle_gpus, rows.fleet_row == self.borrows_from)
        taken = total(rows.deferred_gpus, rows.borrows_from == self.borrows_from, rows.service_row < self.service_row)
        left = min_(max_(idle - taken, 0), self.deferred_gpus)
        return if_(self.borrows_from > 0, if_(round_(idle, NOISE_DIGITS) >= self.step_gpus, left, 0), 0)

    @rule("Less: run in others' idle hours", u.GPUS)
    def saved_gpus(self) -> Formula:
        """The GPUs that it need not add. For the rest of its work it adds whole replicas."""
        added = round_up((self.deferred_gpus - self.borrowed_gpus) / self.step_gpus) * self.step_gpus
        return if_(self.borrowed_gpus > 0, max_(self.working_gpus - self.spare_gpus - added, 0), 0)
