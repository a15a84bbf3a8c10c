"""Showing tables in the terminal, and writing them to files."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from planner.errors import InputError
from planner.files import replacing
from planner.progress import Progress, unreported

if TYPE_CHECKING:
    import pandas as pd

MOST_ROWS_SHOWN = 200
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")  # a spreadsheet would run CSV text that starts so


def _guarded(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and value.startswith(FORMULA_STARTS) else value


def _write_csv(frame: pd.DataFrame, path: Path) -> None:
    import pandas as pd
    from pyarrow import Table, csv

    frame = frame.copy(deep=False)
    for name in frame.select_dtypes(exclude=["number", "bool"]):
        codes, values = pd.factorize(frame[name], use_na_sentinel=False)
        frame[name] = pd.Series(
            [None if pd.isna(value) else str(_guarded(value)) for value in values], dtype=object
        ).to_numpy()[codes]
    csv.write_csv(Table.from_pandas(frame.rename(columns=lambda name: str(_guarded(name))), preserve_index=False), path)


_WRITERS: dict[str, Callable[[pd.DataFrame, Path], object]] = {
    ".csv": _write_csv,
    ".json": lambda frame, path: frame.to_json(path, orient="records", double_precision=15, force_ascii=False),
    ".parquet": lambda frame, path: frame.to_parquet(path, index=False),
}


def write_table(frame: pd.DataFrame, path: Path) -> None:
    """Write a table whole or not at all, in the format that the file's ending names."""
    if path.suffix.lower() not in _WRITERS:
        raise InputError(f"Cannot write {path}: its name must end in {', '.join(_WRITERS)}.")
    with replacing(path) as scratch:
        _WRITERS[path.suffix.lower()](frame, scratch)


def _number(value: float) -> str:
    return (
        f"{value:,.0f}"
        if value == round(value) or abs(value) >= 1000
        else f"{value:,.2f}"
        if abs(value) >= 1
        else f"{value:.3g}"
    )


def print_table(frame: pd.DataFrame) -> None:
    """Print a table, one line for each row. A terminal gets the first rows only."""
    shown = frame.head(MOST_ROWS_SHOWN) if sys.stdout.isatty() else frame
    texts = {
        str(name): [
            "" if empty else _number(value) if isinstance(value, float) else str(value)
            for value, empty in zip(column, column.isna(), strict=True)
        ]
        for name, column in shown.items()
    }
    padded = []
    for (name, values), (_, column) in zip(texts.items(), shown.items(), strict=True):
        width, pad = max(map(len, [name, *values])), str.rjust if column.dtype.kind in "if" else str.ljust
        padded.append([pad(value, width) for value in (name, "─" * width, *values)])
    click.echo("\n".join("  ".join(line).rstrip() for line in zip(*padded, strict=True)))
    if len(shown) < len(frame):
        click.echo(f"… and {len(frame) - len(shown):,} more rows. Use -o FILE.csv to get them all.")


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """A function to call with the work done and the work in all. The bar goes to standard error, on a terminal."""
    if not sys.stderr.isatty():
        yield unreported
        return
    from rich.console import Console
    from rich.progress import Progress as Bar

    with Bar(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
