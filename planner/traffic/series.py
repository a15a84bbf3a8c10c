"""The series in a Prometheus answer or a Grafana export, and what each of them holds."""

import json
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from planner.errors import InputError
from planner.spelling import plain
from planner.traffic.columns import MEANINGS, for_role, lacking, layout_of, matching
from planner.traffic.database import Database
from planner.traffic.formats import formats
from planner.traffic.options import VALUE_KINDS, Options
from planner.traffic.rows import COUNTS
from planner.traffic.sources import Column, Source
from planner.traffic.spelling import LATEST_S, clock_of
from planner.traffic.tally import MOST_COUNTS, check_counts
from planner.traffic.units import US_PER_S

PROMETHEUS, GRAFANA = "Prometheus range query", "Grafana export"
GRAFANA_TIME = "Time"
VALUE = re.compile(r"(?P<number>\d+(?:[.,]\d+)?(?:[eE][+-]?\d+)?)\s*(?P<word>[A-Za-z]*)(?P<unit>[A-Za-z/ ]*)")
LABEL = re.compile(r'(\w+)="([^"]*)"')
NO_VALUE = ("", "nan", "null", "undefined", "n/a", "-")


@dataclass(frozen=True)
class Series:
    name: str
    labels: Mapping[str, str]
    role: str
    values: str  # one of VALUE_KINDS
    points: dict[float, float]  # by Unix time in seconds


def _first_found(patterns: Mapping[str, str], text: str) -> str | None:
    return next((key for key, pattern in patterns.items() if re.search(pattern, text.lower())), None)


def _role(name: str, options: Options) -> str | None:
    """By an option, or else by the name. An option takes the place of the usual names of its role."""
    for role in COUNTS:
        if role in options.columns and plain(options.columns[role]) in (plain(name), plain(name.partition("{")[0])):
            return role
    usual = _first_found(formats().series.roles, LABEL.sub(_metric_name, name))
    return None if usual == "ignored" or usual in options.columns else usual


def _metric_name(label: re.Match[str]) -> str:
    return label[2] if label[1] == "__name__" else ""


def _stated_values(name: str, sample: list[str]) -> str | None:
    return _first_found(formats().series.values, " ".join([LABEL.sub(_metric_name, name), *sample[:1]]))


def _number(text: str, role: str, file_name: str) -> float | None:
    """A value, which Grafana may have written as 2.40 K req/s."""
    if text.strip().lower() in NO_VALUE:
        return None
    found = VALUE.fullmatch(text.strip())
    if found and re.fullmatch(r"[1-9]\d{0,2},\d{3}", found["number"]):
        found = None
    multiples = formats().series.multiples
    if found and (found["word"] in multiples or not found["word"] or _stated_values("", [text]) == "rates"):
        number = float(found["number"].replace(",", ".")) * multiples.get(found["word"], 1)
        if math.isfinite(number) and not re.search(r"/ ?(m|h|d)", found["unit"]):
            return number
    raise InputError(
        f"In {file_name}, a value for {MEANINGS.get(role, 'a counter')} is negative, has a thousands separator, "
        "or has a unit that is not known. Export it unformatted."
    )


def _series(
    name: str, labels: Mapping[str, str], role: str, texts: list[tuple[float, str]], source: Source, options: Options
) -> Series:
    values = options.values or _stated_values(name, [text for _, text in texts])
    if values is None:
        raise InputError(
            f"{source.file.name} does not say whether it holds running counters, rates a second or sums of a step. "
            f"Give --values {', '.join(VALUE_KINDS)}."
        )
    numbers = ((time_s, _number(text, role, source.file.name)) for time_s, text in texts)
    return Series(name, labels, role, values, {time_s: number for time_s, number in numbers if number is not None})


def _prometheus(db: Database, source: Source, options: Options) -> list[Series]:
    found, file_name = [], source.file.name
    for (text,) in db.rows(f"SELECT json FROM {source.sql}", file_name):
        try:
            result = json.loads(text)
            labels = {key: str(value) for key, value in result["metric"].items()}
            texts = [(float(time_s), str(value)) for time_s, value in result["values"] if 0 < float(time_s) < LATEST_S]
        except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError):
            texts = []
        if not texts:
            raise InputError(
                f"{file_name} has a series with no list of times and values. Use Prometheus's query_range."
            )
        name = labels.pop("__name__", None)
        role = _role(name, options) if name else _role(file_name, options) or _role(Path(file_name).stem, options)
        if role is None and name is None:
            raise InputError(
                f"The series in {file_name} have no name, as after sum() or rate(). Say what they count with "
                f"--requests {file_name}, or likewise --input, --output or --cached, and give --values."
            )
        if role:
            found.append(_series(name or role, labels, role, texts, source, options))
    return found


def _grafana(db: Database, source: Source, options: Options) -> list[Series]:
    layout, file_name = layout_of(source), source.file.name
    times = for_role(source, layout, options, "time")
    if not times:
        raise lacking(source, ["time"])
    clock = clock_of(db, times[0], layout, options, file_name)
    if not clock.dated:
        raise InputError(f"The times in {file_name} are not dates. Check --time-unit.")
    roles = [(column, role) for column in source.columns if (role := _legend_role(column, options))]
    if not roles:
        return []
    cells = ", ".join(column.text for column, _ in roles)
    rows = db.rows(
        f"SELECT {clock.time_us}, {cells} FROM {source.sql} LIMIT {MOST_COUNTS // len(roles) + 1}", file_name
    )
    check_counts(len(rows) * len(roles))
    earliest_us, latest_us = clock.range_us
    if any(not earliest_us <= (row[0] or 0) <= latest_us and any(row[1:]) for row in rows):
        raise InputError(f"Some rows of {file_name} have no readable time. Remove them, or give --date-format.")
    found = []
    for index, (column, role) in enumerate(roles, start=1):
        texts = [(row[0] / US_PER_S, row[index]) for row in rows if row[index]]
        if texts:
            found.append(_series(column.name, dict(LABEL.findall(column.name)), role, texts, source, options))
    return found


def _legend_role(column: Column, options: Options) -> str | None:
    return _role(column.name, options) or _role(re.sub(r"[_\s]+", " ", column.name), options)


def metrics_format(source: Source, options: Options) -> str | None:
    """Which kind of metrics a file holds, if it is not a log."""
    names = {column.path[0] for column in source.columns}
    if names & {"values", "value"} and ("metric" in names or len(names) == 1) and source.file.kind == "json":
        return PROMETHEUS
    known = [column for column in source.columns if _legend_role(column, options)]
    says_its_values = any(_stated_values(column.name, list(column.sample)) for column in known)
    tokens = matching(source, options.columns.get("input", ""), *formats().usual_names["input"])
    if any(not _stated_values(column.name, list(column.sample)) for column in tokens):
        says_its_values = False  # a log may give each request's speed beside its tokens
    if options.values or says_its_values or (GRAFANA_TIME in names and matching(source, "requests")):
        return GRAFANA
    return None


def series_of(db: Database, source: Source, form: str, options: Options) -> list[Series]:
    read = _prometheus if form == PROMETHEUS else _grafana
    return read(db, source, options)
