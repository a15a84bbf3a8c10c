"""Counting tables of requests, and of sums by step, in one pass."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from math import inf
from typing import Any

from planner.errors import InputError
from planner.traffic.database import Database
from planner.traffic.options import Options
from planner.traffic.reuse import add_ideal_hit_rates, add_turn_gaps
from planner.traffic.rows import BAD_COUNT, BAD_TIME, BLANK, COUNTS, KEPT, NO_COUNT, NO_TIME, Rows, rows_of
from planner.traffic.sources import Source
from planner.traffic.tally import MOST_COUNTS, Interval, Reading, Span, Tally, check_counts, check_services, summed
from planner.traffic.units import HOUR_S, MINUTE_S, SLOT_S, US_PER_S

MOST_UNREADABLE_SHARE = 0.1  # more than this, and more than one row, is a misreading and not a few bad lines
GROUPS_AT_ONCE = 100_000  # as Python objects, they take several times the memory
MINUTE_US, HOUR_US = MINUTE_S * US_PER_S, HOUR_S * US_PER_S


class _Counter:
    """The tallies of some tables of one kind."""

    def __init__(self, db: Database, tables: list[Rows], options: Options, subject: str) -> None:
        self.db, self.tables, self.options, self.subject = db, tables, options, subject
        self.sql = "(" + " UNION ALL ".join(f"({table.sql})" for table in tables) + ")"
        self.services: defaultdict[str, Tally] = defaultdict(Tally)
        self.rows_by_reason: Counter[int] = Counter()
        self.notes: list[str] = []

    def has(self, role: str) -> bool:
        return any(role in table.roles for table in self.tables)

    def counted(self, sql: str) -> Iterator[tuple[Any, ...]]:
        """The kept groups of a query whose first columns are a reason and a number of rows."""
        [(count,)] = self.db.rows(f"CREATE OR REPLACE TABLE counted AS {sql} LIMIT {MOST_COUNTS + 1}", self.subject)
        check_counts(count)
        for first in range(0, count, GROUPS_AT_ONCE):
            batch = f"FROM counted WHERE rowid >= {first} AND rowid < {first + GROUPS_AT_ONCE}"
            for group in self.db.rows(batch, self.subject):
                self.rows_by_reason[group[0]] += group[1]
                if group[0] == KEPT:
                    yield group

    def tally(self, service: object) -> Tally:
        tally = self.services[service if isinstance(service, str) else ""]
        check_services(len(self.services))
        return tally

    def requests(self) -> Span | None:
        """Group by minute, by prompt length and by answer length, all in one reading."""
        keys = "reason, service" if self.options.by is not None else "reason"
        service = "service" if self.options.by is not None else "''"
        cached = "sum(if(cached > input, input, cached)) AS hits, sum(input) FILTER (has_cached) AS cacheable"
        by_slot = (
            f"SELECT {keys}, grouping(slot) = 0 AS timed, slot, input, output, count(*) AS count, "
            f"min(time_us) AS first_us, max(time_us) AS last_us, "
            f"{cached if self.has('cached') else 'NULL::BIGINT AS hits, NULL::BIGINT AS cacheable'} "
            f"FROM (SELECT *, time_us // {SLOT_S * US_PER_S} AS slot FROM {self.sql}) "
            f"GROUP BY GROUPING SETS (({keys}, slot), ({keys}, input), ({keys}, output))"
        )
        groups = self.counted(
            f"SELECT reason, if(timed, sum(count), 0), list(count), {service}, slot // {MINUTE_S // SLOT_S} AS minute, "
            f"input, output, min(first_us), max(last_us), sum(hits), sum(cacheable) "
            f"FROM ({by_slot}) GROUP BY {keys}, timed, minute, input, output"
        )
        earliest_us, latest_us, on_the_hour = inf, -inf, True
        for _, _, counts, name, at_minute, prompt, answer, first_us, last_us, hits, cacheable in groups:
            tally, count = self.tally(name), sum(counts)
            if at_minute is None:
                role, tokens = ("output", answer) if prompt is None else ("input", prompt)
                tally.lengths[role][tokens] = count
                tally.totals[role] += tokens * count
                continue
            tally.load[at_minute * MINUTE_S] = count
            tally.totals["requests"] += count
            if last_us % MINUTE_US:  # times that are cut to the minute show no bursts
                for in_slot in counts:
                    tally.slots[in_slot] += in_slot
            earliest_us, latest_us = min(earliest_us, first_us), max(latest_us, last_us)
            on_the_hour = on_the_hour and last_us % HOUR_US == 0
            if hits is not None:
                tally.totals["cached"] += hits
            if cacheable is not None:
                tally.totals["cacheable"] += cacheable
        if not self.services:
            return None
        if on_the_hour:
            self.notes.append("Every time is on the hour. If a row is a sum, and not one request, give --step.")
        return Span(earliest_us / US_PER_S, latest_us / US_PER_S, MINUTE_S, self.tables[0].dated)

    def step_s(self, starts_s: set[float]) -> float:
        """Of rows that do not say when they end."""
        gaps_s = (later - earlier for earlier, later in pairwise(sorted(starts_s)))
        step_s = self.options.step_s or self.tables[0].layout.step_s or min(gaps_s, default=None)
        if step_s is None:
            raise InputError(f"{self.subject} has one time only. Give the seconds that a row covers with --step.")
        return step_s

    def sums(self) -> Span | None:
        roles = [role for role in COUNTS if self.has(role)]
        if any(role not in table.roles for role in roles for table in self.tables):
            raise InputError(f"{self.subject} do not all count the same things. Read them one at a time.")
        totals = ", ".join(f"sum({role})" for role in roles)
        steps = f"SELECT reason, count(*), service, time_us / {US_PER_S}, end_us / {US_PER_S}, {totals}"
        groups = list(self.counted(f"{steps} FROM {self.sql} GROUP BY reason, service, time_us, end_us"))
        if not groups:
            return None
        intervals: defaultdict[object, list[Interval]] = defaultdict(list)
        unended = {start_s for _, _, _, start_s, end_s, *_ in groups if end_s is None or end_s <= start_s}
        usual_s = self.step_s({group[3] for group in groups}) if unended else 0
        for _, _, name, start_s, end_s, *amounts in groups:
            counts = {role: amount for role, amount in zip(roles, amounts, strict=True) if amount is not None}
            load = counts["requests"] if "requests" in counts else counts["input"] + counts["output"]
            intervals[name].append((start_s, start_s + usual_s if start_s in unended else end_s, load))
            if any(amounts) or self.options.by is None:
                for role, amount in counts.items():
                    self.tally(name).totals[role] += amount
        every = [interval for found in intervals.values() for interval in found]
        step_s = max(MINUTE_S, *(end_s - start_s for start_s, end_s, _ in every))
        span = Span(min(item[0] for item in every), max(item[1] for item in every), step_s, self.tables[0].dated)
        check_counts(len(intervals) * span.duration_s / step_s)
        for name, found in intervals.items():
            if self.options.by is None or name in self.services:
                self.tally(name).load = span.stepped(found)
        if self.has("cached") and not self.has("input"):
            self.notes.append("There are cached tokens but no prompt tokens. Name their column with --input.")
        return span


def _check_readable(rows_by_reason: Counter[int], subject: str) -> None:
    total = rows_by_reason.total() - rows_by_reason[BLANK]
    for reason, words, fix in (
        (BAD_TIME, NO_TIME, "--time, --time-unit and --date-format"),
        (BAD_COUNT, NO_COUNT, "--input and --output"),
    ):
        if rows_by_reason[reason] > max(1, MOST_UNREADABLE_SHARE * total):
            raise InputError(f"In {subject}, {rows_by_reason[reason]:,} of {total:,} rows have {words}. Check {fix}.")


def read_logs(db: Database, sources: list[Source], options: Options, subject: str) -> tuple[Reading, list[str]]:
    """The counts, and the names of the layouts."""
    reasons: dict[str, int] = {}
    tables = [rows_of(db, source, options, reasons) for source in sources]
    if len({(table.sums, table.dated) for table in tables}) > 1:
        raise InputError(f"{subject} mix requests with sums, or dates with other clocks. Read them one at a time.")
    counter = _Counter(db, tables, options, subject)
    span = counter.sums() if tables[0].sums else counter.requests()
    _check_readable(counter.rows_by_reason, subject)
    reasons |= {NO_TIME: BAD_TIME, NO_COUNT: BAD_COUNT}
    dropped = +Counter({words: counter.rows_by_reason[number] for words, number in reasons.items()})
    if span is None:
        raise InputError(f"No row of {subject} is left. Dropped: {'; '.join(dropped) or 'empty rows'}.")

    services = dict(counter.services)
    reading = Reading(
        span, services if options.by is not None else {}, summed(list(services.values())), dropped, counter.notes
    )
    if not tables[0].sums:
        kept = f"(FROM {counter.sql} WHERE reason = {KEPT})"
        if counter.has("hashes") and not counter.has("cached"):
            add_ideal_hit_rates(db, kept, reading, options, subject)
        if counter.has("parent") or counter.has("session"):
            add_turn_gaps(db, kept, reading, subject, by_parent=not counter.has("session"))
    if len(tables) > 1 and not span.dated:
        reading.notes.append("The files have no dates, so their clocks are taken to share one zero.")
    if any(table.layout.clock_period_s for table in tables):
        reading.notes.append("Where the clock starts again, the rows are taken to follow those before.")
    return reading, [table.layout.name for table in tables]
