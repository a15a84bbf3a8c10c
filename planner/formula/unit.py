"""What a quantity is measured in, and how it is shown."""

from dataclasses import dataclass
from enum import Enum, auto


class Kind(Enum):
    """What sort of value a column holds, which decides how people may write it."""

    NUMBER = auto()
    COUNT = auto()
    TOKENS = auto()
    SHARE = auto()
    MONEY = auto()
    FLAG = auto()
    TEXT = auto()
    QUARTER = auto()


@dataclass(frozen=True)
class Unit:
    """A unit's symbol, its spreadsheet number format and its kind."""

    symbol: str
    number_format: str = "General"
    kind: Kind = Kind.NUMBER

    @property
    def is_text(self) -> bool:
        return self.kind in (Kind.TEXT, Kind.QUARTER)

    @property
    def is_whole(self) -> bool:
        return self.kind in (Kind.COUNT, Kind.TOKENS)


POSITION = Unit("", "0", Kind.COUNT)
