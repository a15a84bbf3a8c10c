"""Matching a file's headings to the columns of a run, and refusing those for which a default would stand in."""

from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import cache
from typing import NamedTuple

from planner.calibration.reading.names import vocabulary, words_of
from planner.calibration.reading.rows import (
    COLUMNS,
    MARK,
    MEASURES,
    MODE_COLUMNS,
    NUMBERS,
    RECORD_COLUMNS,
    SPEED_MEASURES,
    is_empty,
    is_set,
    parsed,
    says_no,
)
from planner.errors import InputError
from planner.spelling import plain

MISSPELT_ABOVE = 0.85  # difflib's ratio; "concurency" scores 0.95 and "p99_ttft_ms" 0.78
DECISIVE = ("concurrency", "input_tokens", "output_tokens", "tp")  # a measured speed means little without these
# Columns that do another's job, so that no default stands in for it.
SETTLED_BY = {
    "weights": ("quantization",),
    "concurrency": ("mean_in_flight",),
    "tp": ("decode_gpus",),
    "replicas": ("dp", "servers", "gpus", "decode_workers", "decode_gpus"),
    "speculative": ("draft_tokens", "accepted_tokens", "checked_tokens"),
    "disaggregated": ("prefill_workers", "prefill_gpus"),
}


class Match(NamedTuple):
    column: str
    rank: int  # 0 for a name that means the same; stand-ins count up from 1


@cache
def _matches() -> dict[str, Match]:
    words = vocabulary()
    matches = {plain(column): Match(column, 0) for column in COLUMNS}
    for column, names in (*words.same.items(), *words.marks.items()):
        matches |= dict.fromkeys(names, Match(column, 0))
    for column, names in words.stand_ins.items():
        matches |= {name: Match(column, rank) for rank, name in enumerate(names, start=1)}
    return matches


def match(heading: str) -> Match | None:
    return _matches().get(plain(heading))


class Headings:
    """Turns the cells under a set of headings into a run's values."""

    def __init__(self, headings: Iterable[str], given: Mapping[str, str]) -> None:
        self.given = given
        self.matches = {heading: match(heading) for heading in headings}
        self.same: dict[str, list[str]] = {}
        self.stand_ins: dict[str, list[str]] = {}
        known = [(found, heading) for heading, found in self.matches.items() if found]
        for found, heading in sorted(known):
            (self.stand_ins if found.rank else self.same).setdefault(found.column, []).append(heading)
        # A stand-in that has a better column beside it is passed through, under its own name.
        best = {column: others[0] for column, others in self.stand_ins.items() if column not in self.same}
        self.names = {heading: heading for heading in self.matches}
        self.names |= {heading: found.column for found, heading in known if not found.rank or heading in best.values()}
        self.contested = [
            column
            for column in dict.fromkeys((*self.same, *given, *self.stand_ins))
            if column in given or len(self.same.get(column, []) + self.stand_ins.get(column, [])) > 1
        ]

    def values(self, cells: Mapping[str, str]) -> dict[str, str]:
        """A column's own cell goes first, then its option, then its stand-ins."""
        values = {self.names[heading]: text for heading, text in cells.items()}
        given = self._options(cells)
        for column in self.contested:
            texts = [self._own(column, cells), given.get(column, "")]
            texts += [cells.get(heading, "") for heading in self.stand_ins.get(column, ())]
            values[column] = next((text for text in texts if not is_empty(text)), "")
        self._check_gaps(cells, values)
        return values

    def _options(self, cells: Mapping[str, str]) -> Mapping[str, str]:
        """Those for a way of serving do not apply to a row which says that it was not served so."""
        options = self.given
        for mode, columns in MODE_COLUMNS.items() if options else ():
            if any(says_no(self._own(name, cells)) for name in (mode, columns[0])):
                options = {name: text for name, text in options.items() if name not in (mode, *columns)}
        return options

    def _check_gaps(self, cells: Mapping[str, str], values: Mapping[str, str]) -> None:
        headings = (*self.same.get("tpot_ms", ()), *self.stand_ins.get("tpot_ms", ()))
        source = next((heading for heading in headings if not is_empty(cells.get(heading, ""))), "")
        if plain(source) not in vocabulary().chunk_gaps:
            return
        guessed = any(is_set(values.get(name, "")) for name in ("speculative", "draft_tokens", "checked_tokens"))
        if guessed or _meaning("accepted_tokens", values.get("accepted_tokens", "")) not in (None, 0, 1):
            raise InputError(
                f"decoding was speculative, so '{source}' may be the time for a step of several tokens. Give the "
                "time for one token as tpot_ms."
            )

    def _own(self, column: str, cells: Mapping[str, str]) -> str:
        if column in MODE_COLUMNS:
            texts = [cells.get(name, "") for name in self.same.get(column, ())]
            return next(filter(is_set, texts), "no" if any(map(says_no, texts)) else "")
        filled = {name: cells[name] for name in self.same.get(column, ()) if not is_empty(cells.get(name, ""))}
        if len(filled) > 1 and COLUMNS[column].unit is MARK:
            return next((text for text in filled.values() if is_set(text)), "no")
        if len(filled) > 1 and len({_meaning(column, text) for text in filled.values()}) > 1:
            both = " and ".join(f"'{heading}' is {text}" for heading, text in filled.items())
            raise InputError(f"{both}, but they are two names for {column}. Remove one.")
        return next(iter(filled.values()), "")

    def check_unknown(self, rows: Sequence[Mapping[str, str]]) -> None:
        """Refuse a heading that is not known, if it may hold what a default would otherwise stand in for."""
        filled = {name for name in rows[0] if name in COLUMNS and any(not is_empty(row[name]) for row in rows)}
        filled |= {name for name in MODE_COLUMNS if any(says_no(row.get(name, "")) for row in rows)}
        absent = [name for name in COLUMNS if not filled & {name, *SETTLED_BY.get(name, ())}]
        for heading in (heading for heading, found in self.matches.items() if not found):
            cells = {row[heading] for row in rows if not is_empty(row.get(heading, ""))}
            if columns := _may_stand_for(heading, cells, absent, bool(filled & set(SPEED_MEASURES))):
                names = " or ".join(f"'{name}'" for name in columns)
                raise InputError(
                    f"the column '{heading}' is not known, and a default would stand in for {names}. "
                    f"Did you mean '{columns[0]}'? If so, rename it; if not, add what is missing."
                )
        if "concurrency" in absent and (loads := filled & {"requests_per_s", "concurrency_limit"}):
            raise InputError(f"it gives {min(loads)}, but no concurrency. Add the mean number of requests in flight.")
        if not filled & {"tp", "pp", "replicas", "dp", "decode_gpus"}:
            counts = (_meaning("gpus", row[name]) for name in ("gpus", "ep") if name in filled for row in rows)
            if several := next((count for count in counts if isinstance(count, int) and count > 1), None):
                raise InputError(f"a run had {several} GPUs, but nothing says how they were used. Give tp or replicas.")


def _meaning(column: str, text: str) -> object:
    try:
        return parsed(column, text)
    except InputError:
        return text


def _may_stand_for(heading: str, cells: set[str], absent: list[str], has_speeds: bool) -> list[str]:
    """The absent columns that it resembles in spelling, by a word or, beside measured speeds, in its values."""
    words, known = words_of(heading), vocabulary()
    if not cells:
        return []
    defaulted = [name for name in absent if name not in MEASURES and name not in RECORD_COLUMNS and name != "gpus"]
    if near := get_close_matches(heading.lower(), defaulted, 1, MISSPELT_ABOVE):
        return near
    if known.measures.search(words):
        return []
    has_digits = any(letter.isdigit() for cell in cells for letter in cell)
    possible = [name for name in absent if has_digits or name not in NUMBERS]
    if hinted := [name for name, hint in known.hints.items() if name in possible and hint.search(words)]:
        return hinted
    if not has_speeds or known.labels.search(words):
        return []
    return [name for name in DECISIVE if name in absent and all(_meaning(name, cell) != cell for cell in cells)]
