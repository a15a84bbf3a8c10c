"""Reading and writing users' files, with errors that name the cause."""

import filecmp
import os
import shutil
import stat
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, count
from pathlib import Path

from planner.errors import InputError, InputWarning

MIB = 2**20
ANYONE_WRITES = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
SCRATCH_NAME_CHARACTERS = 40  # of the file's own name, so that a scratch file's stays within the usual 255 bytes
# What editors and Excel save.
TEXT_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def read_bytes(path: Path, limit_mib: int) -> bytes:
    """The file's content, refused if it is larger than the limit."""
    try:
        with path.open("rb") as file:
            content = file.read(limit_mib * MIB + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', error)}.") from error
    if len(content) > limit_mib * MIB:
        raise InputError(f"{path} is larger than the limit of {limit_mib} MiB.")
    return content


def encoding_of(content: bytes) -> str | None:
    """Which of the usual encodings it is in, if it is text."""
    from chardet import detect  # slow to import

    return detect(content, include_encodings=TEXT_ENCODINGS, max_bytes=max(len(content), 1))["encoding"]


def read_text(path: Path, limit_mib: int) -> str:
    """The file's text, in whichever usual encoding it was saved."""
    content = read_bytes(path, limit_mib)
    if encoding := encoding_of(content):
        with suppress(UnicodeDecodeError):
            return content.decode(encoding)
    raise InputError(f"{path} is not a text file. Save it as UTF-8.")


def check_replaceable(path: Path) -> None:
    """Refuse what is not a plain file, is read-only, or is open in a spreadsheet program."""
    with write_errors(path):
        target = Path(os.path.realpath(path))
        if not os.path.lexists(target):
            return
        mode = target.stat().st_mode
        if not stat.S_ISREG(mode):
            raise InputError(f"Cannot write {path}: it is a folder or a device. Give the name of a file.")
        if not mode & ANYONE_WRITES:  # the system would let an administrator through
            raise InputError(f"Cannot write {path}: it is read-only. Choose another name, or make it writable.")
        target.open("r+b").close()  # which fails if it is not this user's to write, or if Windows has locked it
    for file in (path, target):
        for lock in (f"~${file.name}", f"~${file.name[2:]}", f".~lock.{file.name}#"):  # as Excel and LibreOffice leave
            if os.path.lexists(file.with_name(lock)):
                raise InputError(
                    f"{path} is open in a spreadsheet program. Close it, or choose another name. "
                    f"If it is not open, delete {lock}."
                )


@contextmanager
def write_errors(path: Path) -> Iterator[None]:
    """Turn a failure to write into a message."""
    try:
        yield
    except PermissionError as error:
        raise InputError(
            f"Cannot write {path}: it is open in another program, or it or its folder is read-only."
        ) from error
    except (FileExistsError, NotADirectoryError) as error:
        raise InputError(f"Cannot write {path}: a file has the name that its folder needs.") from error
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` once it is written whole. A symbolic link is followed."""
    check_replaceable(path)
    target = Path(os.path.realpath(path))
    scratch = target.with_name(f".{target.name[:SCRATCH_NAME_CHARACTERS]}.{os.getpid()}.tmp")
    with write_errors(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            has_other_names = target.exists() and target.stat().st_nlink > 1
            if target.exists():
                shutil.copymode(target, scratch)
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    if has_other_names:
        warnings.warn(
            f"{path} was a hard link. The file's other names keep its old content.", InputWarning, stacklevel=1
        )


def name_to_keep(path: Path) -> Path:
    """A free name beside a file, for what it holds now."""
    marks = chain(["kept"], (f"kept-{number}" for number in count(2)))
    names = (path.with_stem(f"{path.stem}.{mark}") for mark in marks)
    return next(name for name in names if not os.path.lexists(name))


def write_file(path: Path, write: Callable[[Path], object], is_ours: Callable[[Path], bool]) -> Path | None:
    """Write a file whole or not at all, and return the name under which the one that was there is kept.

    It is kept unless it is empty, the same, or ours. Behind a symbolic link even ours is kept: it is known by another
    name, which the command was not given.
    """
    with replacing(path) as scratch:
        write(scratch)
        if not path.exists() or path.stat().st_size == 0:
            return None
        if (not path.is_symlink() and is_ours(path)) or filecmp.cmp(path, scratch, shallow=False):
            return None
        kept = name_to_keep(path)
        with replacing(kept) as copy:
            shutil.copy2(path, copy)
        return kept


def write_text(path: Path, text: str) -> Path | None:
    """Write a file that people also edit. A different one that was there is kept under the name that is returned."""
    return write_file(path, lambda scratch: scratch.write_text(text, encoding="utf-8"), is_ours=lambda _: False)
