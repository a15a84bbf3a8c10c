"""What a service's log said when the scenario was read. A workbook keeps these figures, and never the log."""

from planner.formula import Given, Key, Table
from planner.rules import units as u
from planner.rules.inputs.services import RATE, Service

# The inputs of a service that its log can fill in.
LOGGED_INPUTS = (
    *(RATE, "peak_to_average", "burst", "input_tokens", "long_input_tokens", "output_tokens", "longest_tokens"),
    *("prefix_hit_rate", "turn_seconds"),
)


class Log(Table, title="Logs", prefix="log"):
    """One row for each service that has `traffic`."""

    service = Key(Service, "Service's row")
    source = Given("Log", u.TEXT, "The files' names, and the dates that they cover.")
    notes = Given("Worth knowing", u.TEXT, "What was dropped or assumed, and what the log lacks.")
    part_minutes = Given("Length of a bar", u.DECIMAL, "In minutes. The chart cuts the log into parts of this length.")


for _name in LOGGED_INPUTS:
    _input = Service.inputs()[_name]
    Log.declare(_name, Given(f"{_input.label}, in the log", _input.unit, "Empty if the log does not give it."))
