"""DuckDB, kept off the network and the disk, open to Ctrl-C, and with messages that quote no line of a log."""

import os
import re
from collections.abc import Iterator
from concurrent.futures import wait
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from planner.errors import InputError
from planner.progress import WAKE_SECONDS, Progress, threads

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

MEMORY_LIMIT_MB = 700  # leaves Python its share of 1 GB
MOST_THREADS = 4  # each holds buffers of its own
LARGEST_JSON_MIB = 32
LONGEST_CSV_ROW_MIB = 8
PERCENT = 100
SETTINGS: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,  # the ones that reach a network are not built in
    "python_enable_replacements": False,
    "temp_directory": "",  # nothing is spilled to disk
    "memory_limit": f"{MEMORY_LIMIT_MB}MB",
}
NOT_CSV = "its separators or quotes are not those of a CSV file"
# Words in DuckDB's message, and ours.
CAUSES = {
    "error when sniffing": NOT_CSV,
    "out of memory": f"it needs more than the limit of {MEMORY_LIMIT_MB} MB of memory. Read less at once",
    "maximum_object_size": f"a JSON line or document is over the limit of {LARGEST_JSON_MIB} MiB",
    "maximum line size of": f"a row is over the limit of {LONGEST_CSV_ROW_MIB} MiB, or a quote is never closed",
    "gzip|zstd": "its compression is damaged, cut short, or not what its name says",
    "unicode|utf-?8": "some of it is not UTF-8 text. Save it as UTF-8",
    "malformed json|json transform": "it is not valid JSON, or it is cut short",
    "csv error.*value with unterminated quote": "a cell's quote is not closed, or the file is cut short inside one",
    "csv|null_padding": NOT_CSV,
    "parquet|magic bytes|thrift": "it is not a whole Parquet file",
}


class Irregular(InputError):
    """A CSV file that a more patient reading may yet manage."""


def quoted(text: str) -> str:
    """A string in SQL."""
    return "'" + text.replace("'", "''") + "'"


class Database:
    def __init__(self, connection: "DuckDBPyConnection", progress: Progress) -> None:
        self._connection = connection
        self._progress = progress

    def rows(self, sql: str, subject: str) -> list[tuple[Any, ...]]:
        """The result of a query about the subject, which is the name of a file or an option."""
        import duckdb

        try:
            return self._watched(sql)
        except (duckdb.Error, UnicodeError) as error:
            message = re.sub(r"original line:.*", "", str(error).replace(subject, "").lower())
        # Raised out here, so that DuckDB's error, which may quote a prompt, is not even its context.
        causes = (cause for words, cause in CAUSES.items() if re.search(words, message, re.DOTALL))
        cause = next(causes, "it is damaged, or holds values of the wrong kind")
        raise (Irregular if cause == NOT_CSV else InputError)(f"Cannot read {subject}: {cause}.")

    def _watched(self, sql: str) -> list[tuple[Any, ...]]:
        with threads(1) as pool:
            future = pool.submit(lambda: self._connection.execute(sql).fetchall())
            try:
                while not wait([future], WAKE_SECONDS).done:
                    self._progress(max(0, int(self._connection.query_progress())), PERCENT)
            finally:
                while not future.done():
                    self._connection.interrupt()
                    wait([future], WAKE_SECONDS)
            return future.result()


@contextmanager
def database(progress: Progress) -> Iterator[Database]:
    import duckdb  # slow to import

    with duckdb.connect(config=SETTINGS | {"threads": min(os.cpu_count() or 1, MOST_THREADS)}) as connection:
        connection.execute("SET enable_progress_bar = true; SET enable_progress_bar_print = false")
        connection.execute("SET TimeZone = 'UTC'; SET Calendar = 'gregorian'")
        yield Database(connection, progress)
