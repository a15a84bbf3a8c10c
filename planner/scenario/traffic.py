"""`traffic` in a service: its log is read once, and what it said fills in the inputs that the service leaves out.

The paths are then replaced by a record under `log`, so that nothing that the planner writes needs the files again.
"""

from collections.abc import Callable
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from planner.errors import InputError, suggestion
from planner.rules.inputs.logs import LOGGED_INPUTS
from planner.rules.inputs.services import DEMAND_KEYS, FIXED, MOST_SECONDS, RATE, Service
from planner.rules.units import SECONDS_PER_HOUR
from planner.scenario.effects import basis_of, why_not
from planner.scenario.fields import LONGEST_TEXT, parse_value
from planner.scenario.raw import Section, Tree, as_list, plain_key, value_at
from planner.scenario.schema import FILES, LOG, ROLLED_RATE
from planner.scenario.validate import KeyPath, error_at, validate

if TYPE_CHECKING:
    from planner.traffic import Report, Traffic

DIGITS = 6
IDEAL_HITS_CREDITED = 0.5  # of the hits of a cache that forgets nothing, as in the workloads' presets
MOST_FILES_NAMED = 3
SHORTEST_S = 59  # a minute, less the gap after its last request
# A log's tails are not those of a peak or of lengths that the service gives itself.
TAIL_OF = {
    "burst": DEMAND_KEYS,
    "long_input_tokens": ("input_tokens",),
    "longest_tokens": ("input_tokens", "long_input_tokens", "output_tokens", "thinking_tokens"),
}
MOST_PEAK_TO_AVERAGE = Service.inputs()["peak_to_average"].high


def with_traffic(below: Tree, raw: Tree) -> Tree:
    """The scenario with every log that its newest layer names read. `below` is the scenario without that layer."""
    services = raw.get("services")
    if not isinstance(services, dict):
        return raw
    read = cache(_read)  # several services may take their parts of one log
    filled = {}
    for name, service in services.items():
        traffic = value_at(service, ["traffic"])
        if traffic is None or (isinstance(traffic, dict) and traffic.keys() == {LOG}):
            continue
        asked = traffic if isinstance(traffic, dict) else {FILES: traffic}
        checked = validate({"services": {name: {"traffic": asked}}}, "Scenario")
        try:
            earlier = _earlier(below, name)
            record = _record(asked, value_at(checked, ("services", name, "traffic")), read)
            filled[name] = _filled(service, record, earlier)
        except InputError as error:
            raise error_at(raw, "Scenario", ("services", name, "traffic"), str(error)) from None
    return raw | {"services": services | filled} if filled else raw


def _earlier(below: Tree, name: str) -> Tree:
    record = value_at(below, ("services", name, "traffic", LOG))
    return record if isinstance(record, dict) else {}


def _number(key: str, value: Any) -> Any:
    """A figure, however it was written. One that is not valid is refused later."""
    try:
        return parse_value(value, Service.inputs()[key])
    except InputError:
        return value


def is_logged(key: str, value: Any, record: Section) -> bool:
    """Whether a service's value is the one that its log gave."""
    logged = record.get(ROLLED_RATE, record.get(key)) if key == RATE else record.get(key)
    return key in LOGGED_INPUTS and logged is not None and _number(key, value) == _number(key, logged)


def names_a_log(path: KeyPath, value: Any) -> bool:
    """Whether an override gives some service's `traffic`."""
    if len(path) > 2 or not isinstance(value, dict):
        return [plain_key(step) for step in path[:3:2]] == ["services", "traffic"]
    return any(names_a_log((*path, key), item) for key, item in value.items())


def _filled(service: Tree, record: Tree, earlier: Tree) -> Tree:
    """What an earlier log filled in gives way, unless it has been changed since."""
    own = {key: value for key, value in service.items() if not is_logged(key, value, earlier)}
    if basis_of(own) == FIXED:
        raise InputError("does not go with fixed_gpus, which is taken as given.")
    if not basis_of(own) and RATE not in record:
        raise InputError("the log counts no requests, so give the service its demand and lengths.")
    whole = own if basis_of(own) else own | {RATE: record[RATE]}
    takes = [key for key in LOGGED_INPUTS if key in record and not why_not(key, whole)]
    takes = [key for key in takes if own.keys().isdisjoint(TAIL_OF.get(key, ()))]
    return {key: record[key] for key in takes} | own | {"traffic": {LOG: record}}


def _read(paths: tuple[Path, ...], settings: tuple[tuple[str, Any], ...]) -> "Report":
    from planner.traffic import Options, read_traffic  # only a scenario with a log waits for its reader
    from planner.traffic.options import NAMED_ROLES

    given = dict(settings)
    columns = {role: given.pop(role) for role in NAMED_ROLES if role in given}
    try:
        report = read_traffic(paths, Options(columns, step_s=given.pop("step", None), **given))
    except InputError as error:
        hint = (
            f" In a scenario, an option is a key beside `{FILES}`, as in `time_unit: ms`."
            if " --" in str(error)
            else ""
        )
        raise InputError(f"{error}{hint}") from None
    if report.duration_s < SHORTEST_S:
        raise InputError("the log covers less than a minute, so it does not show a peak.")
    return report


def _record(asked: Tree, checked: Tree, read: "Callable[..., Report]") -> Tree:
    if not checked.get(FILES):
        raise InputError(f"needs `{FILES}`. A log is read once, so to change an option, give the whole section again.")
    if ("by" in checked) != ("value" in checked):
        raise InputError("give both `by`, a column of the log, and `value`, what it holds for this service.")
    paths = tuple(getattr(name, "folder", Path()) / name for name in as_list(asked[FILES]))
    report = read(paths, tuple((key, value) for key, value in checked.items() if key not in (FILES, LOG, "value")))
    traffic = _part(report, checked["value"]) if "value" in checked else report.whole
    figures = {key: _rounded(figure) for key, figure in _figures(traffic).items() if figure is not None}
    record: Tree = {"source": _source(report, checked.get("value")), **figures} | (
        {"notes": notes} if (notes := _notes(report, traffic)) else {}
    )
    if traffic.load_unit == "requests":
        record |= {"part_seconds": traffic.part_s, "peaks": list(map(_rounded, traffic.peak_per_s_by_part))}
        record |= {"start": f"{report.first:%Y-%m-%d %H:%M}"} if report.first else {}
    return record


def _part(report: "Report", value: str) -> "Traffic":
    if value not in report.services:
        raise InputError(f"the log has no service with that `value`. {suggestion(value, report.services)}")
    return report.services[value]


def _rounded(figure: float) -> float:
    return figure if isinstance(figure, int) else float(f"{figure:.{DIGITS}g}")


def _tokens(length: float | None) -> int | None:
    return None if length is None else max(round(length), 1)


def _figures(traffic: "Traffic") -> dict[str, float | None]:
    """A long request has one long part: a prompt or an answer at the 99th percentile, and the other at its mean."""
    prompts, answers = traffic.input, traffic.output
    peak, mean, hit_rate = traffic.busiest_minute_requests_per_s, traffic.mean_requests_per_s, traffic.prefix_hit_rate
    longest = None
    if prompts.p99 and prompts.mean and answers.p99 is not None and answers.mean is not None:
        longest = max(prompts.p99 + answers.mean, prompts.mean + answers.p99)
    if hit_rate is not None and traffic.prefix_hit_basis == "ideal":
        hit_rate *= IDEAL_HITS_CREDITED
    return {
        RATE: peak,
        "peak_to_average": min(peak / mean, MOST_PEAK_TO_AVERAGE) if peak and mean else None,
        "burst": traffic.burst,
        "input_tokens": _tokens(prompts.mean),
        "long_input_tokens": _tokens(prompts.p95),
        "output_tokens": _tokens(answers.mean),
        "longest_tokens": _tokens(longest),
        "prefix_hit_rate": hit_rate,
        "turn_seconds": None if traffic.turn_gap_s is None else min(traffic.turn_gap_s, MOST_SECONDS),
    }


def _dates(first: datetime, last: datetime) -> str:
    if first.date() == last.date():
        return f"{first:%Y-%m-%d}, {first:%H:%M} to {last:%H:%M} UTC"
    return f"{first:%Y-%m-%d} to {last:%Y-%m-%d}"


def _source(report: "Report", part: str | None) -> str:
    more = len(report.files) - MOST_FILES_NAMED
    files = ", ".join(report.files[:MOST_FILES_NAMED]) + (f" and {more} more" if more > 0 else "")
    files += f" ({part})" if part else ""
    if report.first and report.last:
        return f"{files}: {_dates(report.first, report.last)}"
    return f"{files}: {report.duration_s / SECONDS_PER_HOUR:,.1f} hours, with no dates"


def _notes(report: "Report", traffic: "Traffic") -> str:
    notes = []
    if report.dropped:
        dropped = "; ".join(f"{count:,} {reason}" for reason, count in report.dropped.items())
        notes.append(f"Dropped from the whole log: {dropped}.")
    if traffic.peak_allowance:
        factor = traffic.peak_allowance.factor
        notes.append(f"Its steps hide the busiest minute, which is taken to be {factor:g} times the busiest step.")
    if traffic.prefix_hit_basis == "ideal":
        notes.append("Half the hits of a cache that forgets nothing are credited.")
    if traffic.input.p99:
        notes.append("About one request in a hundred is longer than the longest that is planned for.")
    if traffic.growth:
        notes.append(f"It grew by {traffic.growth.per_quarter:.0%} a quarter. Give `growth` to plan on that.")
    return " ".join((*notes, *report.notes, *traffic.notes))[:LONGEST_TEXT]
