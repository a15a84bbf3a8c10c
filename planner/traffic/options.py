"""What a user may say about a file, where the file does not say it itself."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from planner.errors import InputError, suggestion
from planner.traffic.units import TICKS_PER_S, YEAR_S

NAMED_ROLES = ("time", "input", "output", "cached", "requests", "session")
VALUE_KINDS = ("counters", "rates", "sums")


@dataclass(frozen=True)
class Options:
    """Each is the command's option of the same name."""

    columns: Mapping[str, str] = field(default_factory=dict)  # the column or series for any of NAMED_ROLES
    by: str | None = None
    time_unit: str | None = None
    date_format: str | None = None
    step_s: int | None = None
    values: str | None = None
    block_tokens: int | None = None

    def __post_init__(self) -> None:
        choices = [(role, NAMED_ROLES) for role in self.columns]
        for given, known in [*choices, (self.time_unit, tuple(TICKS_PER_S)), (self.values, VALUE_KINDS)]:
            if given is not None and given not in known:
                raise InputError(f"'{given}' is not known. {suggestion(given, known)}")
        if self.step_s is not None and not 1 <= self.step_s <= YEAR_S:
            raise InputError("--step must be from 1 second to a year.")
        if self.block_tokens is not None and self.block_tokens < 1:
            raise InputError("--block-tokens must be at least 1.")
