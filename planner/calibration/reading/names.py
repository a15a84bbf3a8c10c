"""The other names that people and tools give to a run's columns and values. The facts are in names.yaml."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

import yaml

from planner.spelling import plain


class Vocabulary(NamedTuple):
    """Names and values are in their plain spelling. The lists of names are by column."""

    same: dict[str, list[str]]
    stand_ins: dict[str, list[str]]
    marks: dict[str, list[str]]
    chunk_gaps: list[str]
    hints: dict[str, re.Pattern[str]]
    measures: re.Pattern[str]
    labels: re.Pattern[str]
    cache_formats: dict[str, str]
    weight_formats: dict[str, str]
    as_stored: list[str]


def words_of(heading: str) -> str:
    """In lower case, with one space between them, whether it is written in snake case, camel case or prose."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", heading).lower()))


@cache
def vocabulary() -> Vocabulary:
    data = yaml.load(Path(__file__).with_suffix(".yaml").read_bytes(), yaml.CSafeLoader)

    def names(section: str) -> dict[str, list[str]]:
        return {column: list(map(plain, others)) for column, others in data[section].items()}

    def values(section: str) -> dict[str, str]:
        return {plain(spelling): value for spelling, value in data[section].items()}

    def any_word(pattern: str) -> re.Pattern[str]:
        return re.compile(rf"\b({pattern.replace(' |', '|')})\b")

    return Vocabulary(
        same=names("same"),
        stand_ins=names("stand_ins"),
        marks=names("marks"),
        chunk_gaps=list(map(plain, data["chunk_gaps"])),
        hints={column: any_word(pattern) for column, pattern in data["hints"].items()},
        measures=any_word(data["measures"]),
        labels=any_word(data["labels"]),
        cache_formats=values("cache_formats"),
        weight_formats=values("weight_formats"),
        as_stored=list(map(plain, data["as_stored"])),
    )
