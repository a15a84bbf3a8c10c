"""A run's date, as people type it or a spreadsheet saves it."""

import warnings
from collections.abc import Iterable

import pandas as pd

from planner.errors import InputError

YEAR_FIRST = ("ISO8601", "%Y%m%d-%H%M%S")  # the second is how `vllm bench serve` writes it
YEARS = (2020, 2099)  # assumed. A year outside them was misread, as in Feb-26 or 26-02-13


def _parsed(texts: list[str], form: str | None, day_first: bool = False) -> dict[str, str]:
    """The ISO form of those that can be read. Without a `form`, all must be written like the first."""
    if not texts:
        return {}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # pandas warns of each format that it infers
        dates = pd.to_datetime(pd.Series(texts, texts), format=form, dayfirst=day_first, errors="coerce", utc=True)
    return {str(text): day for text, day in dates[dates.dt.year.between(*YEARS)].dt.strftime("%Y-%m-%d").items()}


def readings(texts: Iterable[str]) -> dict[str, set[str]]:
    """The days that each of a file's dates may mean. One such as 13/02/2026 settles the order of those like it."""
    left, days = list(dict.fromkeys(texts)), dict[str, set[str]]()
    for form in YEAR_FIRST:
        days |= {text: {day} for text, day in _parsed(left, form).items()}
        left = [text for text in left if text not in days]
    alike = [found for day_first in (False, True) if len(found := _parsed(left, None, day_first)) == len(left)]
    ways = alike or [_parsed(left, "mixed", day_first) for day_first in (False, True)]
    return days | {text: {way[text] for way in ways if text in way} for text in left}


def iso_date(text: str) -> str:
    days = sorted(readings([text])[text])
    if not days:
        raise InputError(f"'{text}' is not a date. Write it like 2026-02-20, or leave it empty.")
    if len(days) > 1:
        raise InputError(f"'{text}' is ambiguous. Write {' or '.join(days)}.")
    return days[0]
