"""The spellings of formats.yaml, typed."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import yaml


@dataclass(frozen=True)
class Drop:
    """Rows to leave out: those whose column matches a regular expression, in any letter case."""

    reason: str
    column: str
    matches: str


@dataclass(frozen=True)
class Layout:
    """A known kind of table."""

    name: str
    marks: list[str]
    drop: list[Drop]
    columns: dict[str, list[str]] = field(default_factory=dict)
    sums: bool = False  # a row is a step's sum, not a request
    step_s: int | None = None
    time_unit: str | None = None
    clock_period_s: int | None = None  # after which the clock starts again


@dataclass(frozen=True)
class SeriesNames:
    """How to tell what a series of metrics holds."""

    roles: dict[str, str]
    values: dict[str, str]
    multiples: dict[str, int]
    server_labels: list[str]
    drop: list[Drop]


@dataclass(frozen=True)
class Formats:
    usual_names: dict[str, list[str]]
    unit_words: dict[str, str]
    date_formats: list[str]
    clock_formats: list[str]
    envelopes: list[list[str]]
    more_pages: str
    layouts: list[Layout]
    series: SeriesNames
    private_columns: str
    plain_value: str


def _with_drops(entry: dict[str, Any]) -> dict[str, Any]:
    return entry | {"drop": [Drop(**drop) for drop in entry.get("drop", [])]}


@cache
def formats() -> Formats:
    data = yaml.load(Path(__file__).with_suffix(".yaml").read_bytes(), yaml.CSafeLoader)
    data["layouts"] = [Layout(**_with_drops(entry)) for entry in data["layouts"]]
    data["series"] = SeriesNames(**_with_drops(data["series"]))
    return Formats(**data)
