"""Reading benchmark runs from a CSV file, as people save them."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path

from planner.calibration.reading.dates import readings
from planner.calibration.reading.headings import Headings, match
from planner.calibration.reading.rows import MEASURES, MOST_RUNS, NUMBERS, TypedRun, is_empty
from planner.errors import InputError
from planner.files import read_text
from planner.spelling import plain

MOST_MIB = 32
MOST_TITLE_ROWS = 50
SEPARATORS = ",;\t|"
USUALLY_FRACTIONS = {*MEASURES, "mean_in_flight", "requests_per_s", "request_ms", "median_ttft_ms"} - {"kv_tokens"}
DECIMAL_COMMA = re.compile(r"(\d+,(\d{1,2}|\d{4,})|(0|\d{4,}|\d{1,3}(\.\d{3})+),\d+)\s*%?")
DECIMAL_POINT = re.compile(r"[\d,]*\.\d+\s*%?")
COMMA_EITHER_WAY = re.compile(r"\d{1,3},\d{3}")
POINT_THOUSANDS = re.compile(r"[1-9]\d{0,2}(\.\d{3})+(,\d+)?")


def read_runs_text(path: Path) -> str:
    return read_text(path, MOST_MIB).lstrip("\ufeff")


def csv_runs(text: str, path: Path, given: Mapping[str, str] | None = None) -> list[TypedRun]:
    """The rows under the header. Titles above it, empty rows and repeats of it are passed over.

    The set-up that is `given` fills in what the file leaves empty.
    """
    rows, header = _find_header(text, path)
    _check_distinct(header, path)
    headings = Headings(filter(None, header), given or {})
    runs = []
    for line, cells in rows:
        if not any(cells) or cells == header:
            continue
        place = f"{path}, line {line}"
        if any(cells[len(header) :]) or len(cells) < len(header) - header.count(""):
            raise InputError(
                f"{place}: {len(cells)} values under {len(header)} column names. Is the row cut or shifted?"
            )
        try:
            values = headings.values({name: cell for name, cell in zip(header, cells, strict=False) if name})
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        runs.append(TypedRun(place, path.parent, values))
        if len(runs) > MOST_RUNS:
            raise InputError(f"{path} is past the limit of {MOST_RUNS:,} runs. Split it.")
    if not runs:
        raise InputError(f"{path} has column names, but no runs under them.")
    _settle_decimal_mark(runs)
    _settle_dates(runs)
    try:
        headings.check_unknown([run.values for run in runs])
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return runs


def _rows(text: str, separator: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            yield reader.line_num, [cell.strip() for cell in cells]
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: not valid CSV ({error}).") from error


def _find_header(text: str, path: Path) -> tuple[Iterator[tuple[int, list[str]]], list[str]]:
    """The first row that names two known columns, under whichever separator gives one, and the rows after it."""
    for separator in SEPARATORS:
        rows = _rows(text, separator, path)
        for _, cells in islice(rows, MOST_TITLE_ROWS):
            if len({found.column for cell in cells if (found := match(cell))}) >= 2:
                return rows, cells
    raise InputError(f"{path} has no row of column names, such as: model,gpu,tp,input_tokens,output_tokens,concurrency")


def _check_distinct(header: list[str], path: Path) -> None:
    seen = set()
    for heading in filter(None, header):
        name = plain(heading) if match(heading) else heading
        if name in seen:
            raise InputError(f"{path} has two columns named '{heading.lower()}'. Remove one.")
        seen.add(name)


def _settle_dates(runs: list[TypedRun]) -> None:
    """Rewrite in ISO form those that can mean only one day. Any other is refused later, if its run depends on it."""
    dated = [run for run in runs if not is_empty(run.values.get("date", ""))]
    days = readings(run.values["date"] for run in dated)
    for run in dated:
        if len(found := days[run.values["date"]]) == 1:
            [run.values["date"]] = found


def _settle_decimal_mark(runs: list[TypedRun]) -> None:
    """Where the file's numbers show decimal commas, rewrite them with points. Refuse a time that could be either."""
    cells = [(run, name, text) for run in runs for name in NUMBERS if (text := run.values.get(name))]
    points = [text for _, _, text in cells if DECIMAL_POINT.fullmatch(text)]
    if any(DECIMAL_COMMA.fullmatch(text) for _, _, text in cells) and all(map(POINT_THOUSANDS.fullmatch, points)):
        for run, name, text in cells:
            run.values[name] = (text.replace(".", "") if POINT_THOUSANDS.fullmatch(text) else text).replace(",", ".")
    elif not points:
        for run, name, text in cells:
            if name in USUALLY_FRACTIONS and COMMA_EITHER_WAY.fullmatch(text):
                ways = f"{text.replace(',', '')} or {text.replace(',', '.')}"
                raise InputError(f"{run.place}: {name}: '{text}' is ambiguous. Write {ways}.")
