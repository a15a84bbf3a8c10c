"""A table of requests or of sums, as one query with the same columns whatever its layout."""

from dataclasses import dataclass

from planner.errors import InputError
from planner.traffic.columns import for_role, lacking, layout_of, matching, named
from planner.traffic.database import Database, quoted
from planner.traffic.formats import Layout
from planner.traffic.options import Options
from planner.traffic.sources import Column, Source
from planner.traffic.spelling import Clock, clock_of, number_sql
from planner.traffic.tally import check_services
from planner.traffic.units import US_PER_S

COUNTS = ("requests", "input", "output", "cached")
LABELS = ("session", "turn", "parent", "hashes")
LONGEST_REQUEST_TOKENS = 10**8  # far past any context window, so a larger count is a sum or a fault
LARGEST_SUM = 2**53  # the last whole number that a float holds exactly
NO_TIME = "no readable time"
NO_COUNT = "a count that is missing, negative or not a whole number"
# Why a row is dropped, as a number, which is quicker to group by than words. A layout's own reasons follow these.
KEPT, BLANK, BAD_TIME, BAD_COUNT, FIRST_OWN_REASON = range(5)


@dataclass(frozen=True)
class Rows:
    """Its query gives time_us, end_us, service, reason, has_cached, and each of COUNTS and LABELS."""

    layout: Layout
    sql: str
    roles: dict[str, list[Column]]  # those that the file has
    sums: bool
    dated: bool


def _total(columns: list[Column]) -> str:
    """Of several columns, all but the first may be blank."""
    parts = [
        f"if({_blank([column])}, 0, {number_sql(column)})" if index else number_sql(column)
        for index, column in enumerate(columns)
    ]
    return " + ".join(parts) or "NULL::DOUBLE"


def _blank(columns: list[Column]) -> str:
    return " AND ".join(f"coalesce({column.text}, '') = ''" for column in columns)


def _unwound(db: Database, sql: str, period_s: int, file_name: str) -> str:
    """Add a period each time that the clock starts again, which only the order of the rows shows."""
    period_us = period_s * US_PER_S
    steps = f"(SELECT *, time_us - lag(time_us IGNORE NULLS) OVER () AS step_us FROM {sql})"
    if db.rows(f"SELECT 1 FROM {steps} WHERE step_us > {period_us // 2} LIMIT 1", file_name):
        raise InputError(
            f"The clock of {file_name} starts again each period, so its rows must be in their first order."
        )
    restarts = f"count(*) FILTER (step_us < -{period_us // 2}) OVER (ROWS UNBOUNDED PRECEDING)"
    return f"(SELECT * EXCLUDE (step_us) REPLACE (time_us + {period_us} * {restarts} AS time_us) FROM {steps})"


def _reason(roles: dict[str, list[Column]], clock: Clock, sums: bool) -> str:
    """The first reason to drop a row."""
    earliest_us, latest_us = clock.range_us
    largest = LARGEST_SUM if sums else LONGEST_REQUEST_TOKENS
    checks = [f"{role} BETWEEN 0 AND {largest}" for role in COUNTS if role in roles and role != "cached"]
    if "cached" in roles:
        checks.append(f"coalesce(cached, 0) BETWEEN 0 AND {largest}")
    if not sums:
        checks += ["input = trunc(input)", "output = trunc(output)"]
    return (
        f"CASE WHEN own_reason > 0 THEN own_reason "
        f"WHEN time_us BETWEEN {earliest_us} AND {latest_us} THEN if({' AND '.join(checks)}, {KEPT}, {BAD_COUNT}) "
        f"WHEN blank THEN {BLANK} ELSE {BAD_TIME} END"
    )


def rows_of(db: Database, source: Source, options: Options, reasons: dict[str, int]) -> Rows:
    """Any reason for dropping rows that is new gets its number in `reasons`."""
    layout, name = layout_of(source), source.file.name
    roles = {
        role: found for role in ("time", "end", *COUNTS, *LABELS) if (found := for_role(source, layout, options, role))
    }
    sums = layout.sums or "requests" in roles or options.step_s is not None
    needed = ["time"] if "requests" in roles else ["time", "input", "output"]
    if missing := [role for role in needed if role not in roles]:
        raise lacking(source, missing)

    clock = clock_of(db, roles["time"][0], layout, options, name)
    values = {"time_us": clock.time_us, "end_us": "NULL::BIGINT", "service": "0", "own_reason": str(KEPT)}
    if "end" in roles:
        values["end_us"] = clock_of(db, roles["end"][0], layout, options, name).time_us
    if options.by is not None:
        by = named(source, options.by, "by")
        check_services(len(set(by.sample)))
        values["service"] = f"coalesce({by.text}, '')"
    values |= {role: _total(roles.get(role, [])) for role in COUNTS}
    values["has_cached"] = str("cached" in roles)
    if sums:
        idle = _blank([column for role in COUNTS for column in roles.get(role, [])])
        values |= {role: f"if({idle}, 0, {values[role]})" for role in COUNTS if role in roles}
    values |= {role: f"nullif({roles[role][0].text}, '')" if role in roles else "NULL::VARCHAR" for role in LABELS}
    for drop in reversed(layout.drop):
        for column in matching(source, drop.column)[:1]:
            number = reasons.setdefault(drop.reason, FIRST_OWN_REASON + len(reasons))
            matches = f"regexp_full_match({column.text}, {quoted(drop.matches)}, 'i')"
            values["own_reason"] = f"if({matches}, {number}, {values['own_reason']})"
    cells = [roles[role][0].sql for role in ("time", *COUNTS) if role in roles]
    values["blank"] = " AND ".join(f"{cell} IS NULL" for cell in cells) if source.file.kind == "csv" else "false"

    sql = f"(SELECT {', '.join(f'{value} AS {key}' for key, value in values.items())} FROM {source.sql})"
    if layout.clock_period_s and not clock.dated:
        sql = _unwound(db, sql, layout.clock_period_s, name)
    return Rows(layout, f"SELECT *, {_reason(roles, clock, sums)} AS reason FROM {sql}", roles, sums, clock.dated)
