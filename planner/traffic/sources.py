"""A file as a table of named columns, each with its SQL and its first values."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from planner.errors import InputError
from planner.files import MIB
from planner.spelling import plain
from planner.traffic.database import LARGEST_JSON_MIB, LONGEST_CSV_ROW_MIB, Database, quoted
from planner.traffic.formats import formats
from planner.traffic.opening import File
from planner.traffic.options import Options

SAMPLE_ROWS = 1000  # from which columns, units and spellings are found
MOST_TITLE_ROWS = 20
DEEPEST_NESTING = 6
WHOLE_NUMBER = re.compile(r"0|[1-9][0-9]{0,17}")  # that fits in 64 bits, and is written the same when read back


class Care(Enum):
    """How a CSV file is read."""

    QUICK = auto()  # on every thread, with the reader converting the columns that begin as whole numbers
    CAREFUL = auto()  # for line breaks in cells, and words that come late among numbers
    LENIENT = auto()  # for mixed line ends and extra cells. It comes last, since an open quote would swallow rows


@dataclass(frozen=True)
class Column:
    path: tuple[str, ...]  # its name, after those of what it is nested in
    sql: str
    sample: Sequence[str]  # without empty values

    @property
    def name(self) -> str:
        return ".".join(self.path)

    @property
    def text(self) -> str:
        return f"trim(CAST({self.sql} AS VARCHAR))"


@dataclass(frozen=True)
class Source:
    file: File
    sql: str
    columns: list[Column]
    has_more_pages: bool = False


def _parsed(text: str | None) -> Any:
    try:
        return json.loads(text or "")
    except (ValueError, RecursionError):
        return None


def _leaves(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    if isinstance(value, dict) and len(path) < DEEPEST_NESTING:
        for key, item in value.items():
            yield from _leaves(item, (*path, key))
    elif path:
        yield path, value


def nested_sql(sql: str, path: Sequence[str]) -> str:
    """The text at a path in some JSON."""
    pointer = "".join("/" + key.replace("~", "~0").replace("/", "~1") for key in path)
    return f"json_extract_string({sql}, {quoted(pointer)})"


def _nested(parent: tuple[str, ...], sql: str, sample: Sequence[str | None]) -> list[Column]:
    """The columns inside JSON objects."""
    values: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
    for text in sample:
        for path, value in _leaves(_parsed(text)):
            values[path] += [] if value in (None, "") else [value.strip() if isinstance(value, str) else str(value)]
    return [Column(parent + path, nested_sql(sql, path), found) for path, found in values.items()]


def _columns(names: Sequence[str | None], rows: list[tuple[Any, ...]]) -> list[Column]:
    """The columns c0, c1 and so on, and any that are nested in them."""
    columns = []
    for index, name in enumerate(names):
        sample = [row[index].strip() for row in rows if row[index] and row[index].strip()]
        column = Column(((name or "").strip(),), f"c{index}", sample)
        objects = [text for text in sample if text.startswith("{")]
        columns += [column, *_nested(column.path, f"TRY_CAST({column.sql} AS JSON)", objects)]
    return columns


def _header_index(rows: list[tuple[Any, ...]], options: Options) -> int:
    """The first row that names a time and something else. Rows above it are a title."""
    names = [*formats().usual_names["time"], *options.columns.values()]
    names += [name for layout in formats().layouts for name in layout.columns.get("time", [])]
    known = set(map(plain, names))
    for index, row in enumerate(rows[:MOST_TITLE_ROWS]):
        cells = [plain(cell) for cell in row if cell]
        if len(cells) > 1 and known.intersection(cells):
            return index
    return 0


def _csv(db: Database, file: File, options: Options, care: Care) -> Source:
    quick = care is Care.QUICK
    row_bytes = LONGEST_CSV_ROW_MIB * MIB
    arguments = (
        f"{file.literal}, compression = '{file.compression}', null_padding = true, quote = '\"', "
        f"comment = '', max_line_size = {row_bytes}, buffer_size = {row_bytes}, hive_partitioning = false, "
        f"strict_mode = {care is not Care.LENIENT}"
    )
    [(separator, escape, skip, count)] = db.rows(
        f"SELECT Delimiter, Escape, SkipRows, len(Columns) FROM sniff_csv({arguments}, all_varchar = true, "
        f"ignore_errors = true, parallel = false, sample_size = {SAMPLE_ROWS})",
        file.name,
    )
    if count == 1:
        raise InputError(
            f"{file.name} reads as one column. Separate its cells with commas, semicolons, tabs or bars, "
            "and close every quote."
        )
    escape = escape if escape == "\\" else '"'  # the sample may hold no quote inside a cell

    def reader(whole_numbers: Collection[str], header: bool, parallel: bool) -> str:
        names = (f"c{index}" for index in range(count))
        types = ", ".join(f"{name}: '{'BIGINT' if name in whole_numbers else 'VARCHAR'}'" for name in names)
        return (
            f"read_csv({arguments}, auto_detect = false, delim = {quoted(separator)}, "
            f"escape = {quoted(escape)}, skip = {skip}, "
            f"columns = {{{types}}}, header = {header}, parallel = {parallel})"
        )

    rows = db.rows(f"FROM {reader((), header=False, parallel=False)} LIMIT {SAMPLE_ROWS}", file.name)
    if not rows:
        raise InputError(f"{file.name} has no rows.")
    titles = _header_index(rows, options)
    columns = _columns(rows[titles], rows[titles + 1 :])
    if titles:
        return Source(file, f"(FROM {reader((), header=False, parallel=quick)} OFFSET {titles + 1})", columns)
    whole_numbers = {
        column.sql
        for column in columns
        if quick and len(rows) == SAMPLE_ROWS and column.sample and all(map(WHOLE_NUMBER.fullmatch, column.sample))
    }
    return Source(file, reader(whole_numbers, header=True, parallel=quick), columns)


def _parquet(db: Database, file: File) -> Source:
    reader = f"read_parquet({file.literal}, hive_partitioning = false)"
    described = db.rows(f"DESCRIBE FROM {reader}", file.name)
    values = [
        f"to_json(#{index + 1}) AS c{index}" if re.match("STRUCT|MAP", kind) else f"#{index + 1} AS c{index}"
        for index, (_, kind, *_) in enumerate(described)
    ]
    sql = f"(SELECT {', '.join(values)} FROM {reader})"
    rows = db.rows(f"SELECT CAST(COLUMNS(*) AS VARCHAR) FROM {sql} LIMIT {SAMPLE_ROWS}", file.name)
    return Source(file, sql, _columns([name for name, *_ in described], rows))


def _unwrapped(sql: str, document: Any) -> str:
    """The rows inside an API's answer. A row of an inner list also has the fields of the item that holds it."""
    lists = {".".join(path): value for path, value in _leaves(document) if isinstance(value, list)}
    for outer, *inner in formats().envelopes:
        if outer in lists and all(isinstance(item, dict) and item.keys() >= set(inner) for item in lists[outer]):
            sql = f"(SELECT unnest(json_extract(json, '$.{outer}[*]')) AS json FROM {sql})"
            for key in inner:
                items = f"json_extract(json, '$.{key}[*]')"
                holder = f"json_merge_patch(json, '{{\"{key}\": null}}')"
                at_least_one = f"if(len({items}) > 0, {items}, [json('{{}}')])"  # an idle step still counts as time
                sql = f"(SELECT {holder} AS holder, unnest({at_least_one}) AS item FROM {sql})"
                sql = f"(SELECT json_merge_patch(holder, item) AS json FROM {sql})"
            break
    return sql


def _json(db: Database, file: File) -> Source:
    reader = (
        f"read_json_objects({file.literal}, format = 'auto', compression = '{file.compression}', ignore_errors = true, "
        f"maximum_object_size = {LARGEST_JSON_MIB * MIB}, hive_partitioning = false)"
    )

    def sample(sql: str) -> list[str | None]:
        return [text for (text,) in db.rows(f"SELECT json FROM {sql} LIMIT {SAMPLE_ROWS}", file.name)]

    documents = sample(reader)
    last = _parsed(documents[-1]) if documents else None
    sql = _unwrapped(reader, last)
    has_more_pages = isinstance(last, dict) and last.get(formats().more_pages) is True
    return Source(file, sql, _nested((), "json", documents if sql == reader else sample(sql)), has_more_pages)


def source_of(db: Database, file: File, options: Options, care: Care) -> Source:
    if db.rows(f"FROM glob({file.literal})", file.name) != [(str(file.path.absolute()),)]:
        raise InputError(f"Cannot read {file.name}: its path has a backslash beside *, ? or [. Rename it.")
    if file.kind == "csv":
        source = _csv(db, file, options, care)
    else:
        source = _json(db, file) if file.kind == "json" else _parquet(db, file)
    if not any(column.sample for column in source.columns):
        raise InputError(f"{file.name} has no rows of data, or is not valid {file.kind.upper()}.")
    return source
