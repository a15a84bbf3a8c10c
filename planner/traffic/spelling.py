"""How a column spells its times or its counts, as SQL that reads them. What it cannot read is NULL."""

import re
from dataclasses import dataclass
from statistics import median

from planner.errors import InputError
from planner.traffic.database import Database, quoted
from planner.traffic.formats import Layout, formats
from planner.traffic.options import Options
from planner.traffic.sources import Column
from planner.traffic.units import TICKS_PER_S, US_PER_S

# Unix times from 2001 to 2096. A number in this range, in any unit, is a date; a date outside it is a placeholder.
EARLIEST_S, LATEST_S = 10**9, 4 * 10**9
NUMBER = re.compile(r"-?\d+([.,]\d+)?([eE][+-]?\d+)?")
ISO_TIME = re.compile(r"\d{4}[-/]\d\d?[-/]\d\d?([T ]\d\d?:\d\d(:\d\d(\.\d+)?)?(?P<zone> ?[+-][\d:]+|Z| UTC)?)?")
GROUP_MARKS = "[,.' \u00a0\u202f\u2019]"
GROUPED = re.compile(rf"[1-9]\d{{0,2}}({GROUP_MARKS}\d{{3}})+")


@dataclass(frozen=True)
class Clock:
    time_us: str  # SQL
    dated: bool

    @property
    def range_us(self) -> tuple[int, int]:
        return (EARLIEST_S * US_PER_S if self.dated else 0), LATEST_S * US_PER_S


def number_sql(column: Column) -> str:
    """Counts are whole, so 1.234 and 1,234 are both thousands where some number of the column shows it."""
    grouped = [text for text in column.sample if GROUPED.fullmatch(text)]
    is_decimal = len(grouped) == len(column.sample) and all(re.fullmatch(r"\d+\.000", text) for text in grouped)
    has_other_decimals = any(re.fullmatch(r"(0|\d{4,})[.,]\d+|\d+[.,](\d\d?|\d{4,})", text) for text in column.sample)
    if grouped and not has_other_decimals:
        if is_decimal:
            raise InputError(
                f"'{column.path[-1]}' has counts that end in .000, which may be thousands. Save it without."
            )
        return f"TRY_CAST(regexp_replace({column.text}, {quoted(GROUP_MARKS)}, '', 'g') AS DOUBLE)"
    if any("," in text for text in column.sample):
        mark = "" if any(re.search(r",\d{3}\.", text) for text in column.sample) else "."
        return f"TRY_CAST(replace({column.text}, ',', '{mark}') AS DOUBLE)"
    return f"TRY_CAST({column.sql} AS DOUBLE)"


def _counted(column: Column, numbers: list[str], layout: Layout, options: Options, file_name: str) -> Clock:
    typical = median(float(text.replace(",", ".")) for text in numbers)
    unix = next((unit for unit, ticks in TICKS_PER_S.items() if EARLIEST_S <= typical / ticks <= LATEST_S), None)
    last_word = re.split(r"[\W_]+", column.name.lower().rstrip(")]"))[-1]
    unit = options.time_unit or formats().unit_words.get(last_word) or unix or layout.time_unit
    if unit is None:
        raise InputError(
            f"The times in {file_name} are numbers with no unit. Give --time-unit {', '.join(TICKS_PER_S)}, "
            "or --date-format if they spell a date. In a spreadsheet, format day numbers as dates."
        )
    value = f"replace({column.text}, ',', '.')" if any("," in text for text in numbers) else column.sql
    return Clock(f"TRY_CAST(TRY_CAST({value} AS DOUBLE) * {US_PER_S / TICKS_PER_S[unit]:e} AS BIGINT)", unit == unix)


def _written(db: Database, column: Column, options: Options, file_name: str) -> Clock:
    """By the format that reads most of the sample. Two that read it differently are for the user to choose between."""
    dates = [options.date_format] if options.date_format else formats().date_formats

    def parsed(text: str, date: str) -> str:
        patterns = ", ".join(quoted(date + clock) for clock in formats().clock_formats)
        if "%H" in date or "%I" in date:
            patterns = quoted(date)
        return f"epoch_us(try_strptime({text}, [{patterns}]))"

    readings = ", ".join(f"list({parsed('text', date)})" for date in dates)
    sample = ", ".join(quoted(text) for text in column.sample if text.isprintable())
    try:
        [results] = db.rows(f"SELECT {readings} FROM unnest([{sample}]::VARCHAR[]) AS sample(text)", file_name)
    except InputError:
        results = ([],) * len(dates)
    times = {
        date: tuple(time for time in result or [] if time and EARLIEST_S <= time / US_PER_S <= LATEST_S)
        for date, result in zip(dates, results, strict=True)
    }
    most = max(map(len, times.values()))
    best = list({read: date for date, read in times.items() if len(read) == most}.values())
    if not most:
        raise InputError(
            f"Cannot read the times in {file_name}. Give their --date-format, such as '%d/%m/%Y %H:%M:%S', "
            "or another column with --time."
        )
    if len(best) > 1:
        choices = " or ".join(f"--date-format '{date}'" for date in best)
        raise InputError(f"The dates in {file_name} may have the day or the month first. Give {choices}.")
    return Clock(parsed(column.text, best[0]), dated=True)


def clock_of(db: Database, column: Column, layout: Layout, options: Options, file_name: str) -> Clock:
    if not options.date_format:
        numbers = [text for text in column.sample if NUMBER.fullmatch(text)]
        iso_times = [found for text in column.sample if (found := ISO_TIME.fullmatch(text))]
        if 2 * len(numbers) > len(column.sample):
            return _counted(column, numbers, layout, options, file_name)
        if 2 * len(iso_times) > len(column.sample):
            has_offsets = any(found["zone"] not in (None, "Z", " UTC") for found in iso_times)
            kind = "TIMESTAMPTZ" if has_offsets else "TIMESTAMP"  # which is quicker, and ignores offsets
            return Clock(f"epoch_us(TRY_CAST({column.sql} AS {kind}))", dated=True)
    return _written(db, column, options, file_name)
