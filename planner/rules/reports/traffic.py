"""A service's log against the fleet that is planned for it."""

from planner.formula import Formula, Given, Key, Table, fixed, if_, join, known, least, link, rule, when
from planner.rules import units as u
from planner.rules.inputs.logs import Log
from planner.rules.plan.demand import USERS
from planner.rules.plan.needs import Need
from planner.rules.plan.profiles import Profile


class LogCapacity(Table, title="Capacity for each log", prefix="logged"):
    """One row for each service that has `traffic`."""

    @property
    def log(self) -> Log:
        return self.beside(Log)

    @property
    def profile(self) -> Profile:
        return Profile(self.log.service.position)

    @link(Need, "First busy quarter's row")
    def need(self) -> Formula:
        """The first in which the service has GPUs; 0 if there is none."""
        return least(Need.number, Need.service_row == self.log.service.position, Need.replicas > 0)

    @rule("Capacity", u.REQUESTS_PER_S)
    def requests_per_s(self) -> Formula:
        """What that quarter's GPUs carry within the speed targets, without the spares."""
        need = self.need
        each = if_(need.load.measure == USERS, self.profile.request_rate, 1)
        return when(need.position > 0, (need.working_gpus - need.spare_gpus) / need.gpus_per_load * each)

    @rule("In a sentence", u.TEXT)
    def words(self) -> Formula:
        """The capacity, against the log's peak."""
        need, peak = self.need, self.log.cell("requests_per_second")
        gpus = if_(need.share < 1, "shared", fixed(need.working_gpus))
        carry = join("Its ", gpus, " GPUs in ", need.period.name, " carry ", fixed(self.requests_per_s, 1))
        capacity = when(need.position > 0, join(carry, " requests a second, without the spares. "))
        return join(
            capacity, when(known(peak), join("The log's peak is ", if_(peak < 1, fixed(peak, 3), fixed(peak, 1)), "."))
        )


class LogPart(Table, title="Parts of each log", prefix="log_part"):
    """One row for each bar of a log's chart."""

    log = Key(LogCapacity, "Log's row")
    start = Given("From", u.TEXT, "When the part starts: in UTC, or from the start of a log with no dates.")
    peak_per_s = Given("Peak load in the log", u.REQUESTS_PER_S, "In the part's busiest minute, or coarser step.")

    @rule("Capacity", u.REQUESTS_PER_S)
    def capacity_per_s(self) -> Formula:
        """As it is drawn: 0 if the service has no GPUs."""
        return if_(known(self.log.requests_per_s), self.log.requests_per_s, 0)
