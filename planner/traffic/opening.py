"""A user's file, as a path that DuckDB can read."""

import glob
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from planner.errors import InputError
from planner.files import encoding_of
from planner.traffic.database import quoted

MOST_FILES_NAMED = 3
HEAD_BYTES = 2**16
COMPRESSIONS = {".gz": "gzip", ".zst": "zstd"}
KINDS = {".csv": "csv", ".tsv": "csv", ".json": "json", ".jsonl": "json", ".ndjson": "json", ".parquet": "parquet"}
UNREAD_ENDINGS = (".zip", ".bz2", ".xz", ".7z", ".tar", ".tgz", ".xlsx", ".xls", ".ods")


@dataclass(frozen=True)
class File:
    name: str
    kind: str
    path: Path
    compression: str = "uncompressed"

    @property
    def literal(self) -> str:
        """Its path in SQL: absolute, so that it is no URL, and escaped, so that it is no pattern."""
        return quoted(glob.escape(str(self.path.absolute())))


def files_text(names: Sequence[str]) -> str:
    return ", ".join(names) if len(names) <= MOST_FILES_NAMED else f"{len(names)} files"


def _head(path: Path) -> bytes:
    """Its first bytes."""
    if path.exists() and not path.is_file():
        raise InputError(f"{path.name or path} is a folder, a pipe or a device. Give the names of files.")
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
    if not head.strip():
        raise InputError(f"{path.name} is empty.")
    return head


def _kind(ending: str, head: bytes) -> str:
    return KINDS.get(ending, "json" if head.lstrip().startswith((b"{", b"[")) else "csv")


@contextmanager
def opened(path: Path) -> Iterator[File]:
    """DuckDB reads UTF-8. Text in another encoding is copied to a private folder, which is then removed."""
    name, ending = path.name, path.suffix.lower()
    try:
        head = _head(path)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    if ending in UNREAD_ENDINGS:
        raise InputError(
            f"Cannot read {name}. Unpack or save it as CSV, JSON or Parquet; .gz and .zst may stay packed."
        )
    if ending in COMPRESSIONS:
        yield File(name, KINDS.get(Path(path.stem).suffix.lower(), "csv"), path, COMPRESSIONS[ending])
    elif KINDS.get(ending) == "parquet":
        yield File(name, "parquet", path)
    elif (head.isascii() and b"\0" not in head) or (encoding := encoding_of(head)) == "utf-8":
        yield File(name, _kind(ending, head), path)
    elif encoding is None:
        raise InputError(f"{name} is not a text file. Its name should end in .parquet, .gz or .zst, if it is one.")
    else:
        with TemporaryDirectory() as folder:
            copy = Path(folder, "copy")
            try:
                with path.open(encoding=encoding, errors="replace") as text, copy.open("w", encoding="utf-8") as target:
                    shutil.copyfileobj(text, target)
            except (OSError, UnicodeError):
                raise InputError(f"Cannot convert {name} from {encoding}. Save it as UTF-8.") from None
            yield File(name, _kind(ending, _head(copy)), copy)
