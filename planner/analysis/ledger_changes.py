"""Matching the rows of two ledgers, of orders or of holdings, by what they are."""

from collections import defaultdict, deque
from collections.abc import Sequence
from typing import NamedTuple

from planner.scenario.raw import Section

AMOUNTS = ("count", "price", "prepaid", "signed")
IDENTITY = ("gpu", "term", "ordered", "since", "until")
# The fields in which two rows may differ and still be one, edited. The closest kinds of match are made first.
DIFFERENCES = (
    (),  # none
    *((field,) for field in AMOUNTS),  # one amount
    AMOUNTS,  # any of them
    *((field,) for field in IDENTITY),  # one of the GPU, the term and the dates
)


class RowChange(NamedTuple):
    place: int  # in the first ledger. New rows follow its last
    old: Section | None
    new: Section | None


def _filled(ledger: Sequence[Section | None]) -> dict[int, Section]:
    rows = ({key: value for key, value in (row or {}).items() if value is not None} for row in ledger)
    return {place: row for place, row in enumerate(rows) if row}


def _without(row: Section, fields: tuple[str, ...]) -> frozenset[tuple[str, object]]:
    return frozenset(item for item in row.items() if item[0] not in fields)


def ledger_changes(before: Sequence[Section | None], after: Sequence[Section | None]) -> list[RowChange]:
    """Each row that was edited, deleted or added. The order of rows, and empty ones, make no difference."""
    old_rows, new_rows = _filled(before), _filled(after)
    changes = []
    for fields in DIFFERENCES:
        candidates: dict[object, deque[int]] = defaultdict(deque)
        for place, row in new_rows.items():
            candidates[_without(row, fields)].append(place)
        for place, row in list(old_rows.items()):
            if matches := candidates[_without(row, fields)]:
                changes.append(RowChange(place, old_rows.pop(place), new_rows.pop(matches.popleft())))
    changes += [RowChange(place, row, None) for place, row in old_rows.items()]
    changes += [RowChange(place, None, row) for place, row in enumerate(new_rows.values(), len(before))]
    return sorted((change for change in changes if change.old != change.new), key=lambda change: change.place)
