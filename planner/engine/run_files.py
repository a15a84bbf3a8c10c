"""Reading benchmark runs from a CSV file, as people save them."""

import csv
import io
import re
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import islice
from pathlib import Path

from planner.engine.run_rows import COLUMNS, MEASURES, MOST_RUNS, TypedRun
from planner.errors import InputError
from planner.files import read_text
from planner.formula import Kind

MOST_MIB = 32
MOST_TITLE_ROWS = 50
SEPARATORS = ",;\t|"
HEADER_SYNONYMS = {"users": "concurrency", "isl": "input_tokens", "osl": "output_tokens"}
MISSPELT_ABOVE = 0.85  # difflib's ratio; "concurency" scores 0.95 and "p99_ttft_ms" 0.78
DECIMAL_COMMA = re.compile(r"(\d+,(\d{1,2}|\d{4,})|(0|\d{4,}|\d{1,3}(\.\d{3})+),\d+)\s*%?")
DECIMAL_POINT = re.compile(r"[\d,]*\.\d+\s*%?")
COMMA_EITHER_WAY = re.compile(r"\d{1,3},\d{3}")
POINT_THOUSANDS = re.compile(r"[1-9]\d{0,2}(\.\d{3})+(,\d+)?")


def read_runs_text(path: Path) -> str:
    return read_text(path, MOST_MIB).lstrip("\ufeff")


def csv_runs(text: str, path: Path) -> list[TypedRun]:
    """The rows under the header. Titles above it, empty rows and repeats of it are passed over."""
    rows, header = _find_header(text, path)
    names = _column_names(header, path)
    runs = []
    for line, cells in rows:
        if not any(cells) or cells == header:
            continue
        place = f"{path}, line {line}"
        if any(cells[len(names) :]) or len(cells) < len(names) - names.count(""):
            raise InputError(
                f"{place}: {len(cells)} values under {len(names)} column names. Is the row cut or shifted?"
            )
        runs.append(
            TypedRun(place, path.parent, {name: cell for name, cell in zip(names, cells, strict=False) if name})
        )
        if len(runs) > MOST_RUNS:
            raise InputError(f"{path} is past the limit of {MOST_RUNS:,} runs. Split it.")
    if not runs:
        raise InputError(f"{path} has column names, but no runs under them.")
    _settle_decimal_mark(runs)
    return runs


def _rows(text: str, separator: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            yield reader.line_num, [cell.strip() for cell in cells]
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: not valid CSV ({error}).") from error


def _standard(heading: str) -> str:
    plain = re.sub(r"[^a-z0-9]+", "", heading.lower())
    spellings = {name.replace("_", ""): name for name in COLUMNS} | HEADER_SYNONYMS
    return spellings.get(plain, heading)


def _find_header(text: str, path: Path) -> tuple[Iterator[tuple[int, list[str]]], list[str]]:
    """The first row that names two known columns, under whichever separator gives one, and the rows after it."""
    for separator in SEPARATORS:
        rows = _rows(text, separator, path)
        for _, cells in islice(rows, MOST_TITLE_ROWS):
            if sum(_standard(cell) in COLUMNS for cell in cells) >= 2:
                return rows, cells
    raise InputError(f"{path} has no row of column names, such as: model,gpu,tp,input_tokens,output_tokens,concurrency")


def _column_names(header: list[str], path: Path) -> list[str]:
    names = [_standard(cell) for cell in header]
    absent = [name for name in COLUMNS if name not in names and name not in MEASURES]
    for name in filter(None, names):
        if names.count(name) > 1:
            raise InputError(f"{path} has two columns named '{name}'. Remove one.")
        if name not in COLUMNS and (near := get_close_matches(name.lower(), absent, 1, MISSPELT_ABOVE)):
            raise InputError(f"{path}: the column '{name}' is not known. Did you mean '{near[0]}'? If not, rename it.")
    return names


def _settle_decimal_mark(runs: list[TypedRun]) -> None:
    """Where the file's numbers show decimal commas, rewrite them with points. Refuse a time that could be either."""
    numeric = [name for name, column in COLUMNS.items() if column.unit.kind not in (Kind.TEXT, Kind.FLAG)]
    cells = [(run, name, text) for run in runs for name in numeric if (text := run.values.get(name))]
    points = [text for _, _, text in cells if DECIMAL_POINT.fullmatch(text)]
    if any(DECIMAL_COMMA.fullmatch(text) for _, _, text in cells) and all(map(POINT_THOUSANDS.fullmatch, points)):
        for run, name, text in cells:
            run.values[name] = (text.replace(".", "") if POINT_THOUSANDS.fullmatch(text) else text).replace(",", ".")
    elif not points:
        for run, name, text in cells:
            if name in MEASURES and name != "kv_tokens" and COMMA_EITHER_WAY.fullmatch(text):
                ways = f"{text.replace(',', '')} or {text.replace(',', '.')}"
                raise InputError(f"{run.place}: {name}: '{text}' is ambiguous. Write {ways}.")
