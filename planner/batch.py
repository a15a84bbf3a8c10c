"""Running a batch of cases on every core, and writing what they give."""

import os
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path

from planner.catalog.rows import Row
from planner.engine.cases import Case, Family, cases_of, describe, run_case
from planner.errors import InputError

FEW_CASES = 8  # fewer are done sooner than another process starts
CASES_PER_TASK = 4
LONGEST_FILE_NAME = 80
COMPARISON = "comparison"


@dataclass(frozen=True)
class Batch:
    families: list[Family]
    hold: bool
    folder: Path | None  # for each case's workbook

    def run(self, case: Case, file_name: str) -> Row:
        """The case's row. Whatever is wrong with it goes into the row, and stops no other case."""
        row: Row = {"case": case.name, "changes": describe(case.changes)}
        try:
            result, figures = run_case(self.families[case.family], case, self.hold)
            row |= figures
            if self.folder:
                from planner.workbook.write import write_book

                kept = write_book(result, self.folder / file_name)
                row |= {"workbook": file_name} | ({"kept": kept.name} if kept else {})
        except InputError as error:
            row["error"] = " ".join(str(error).split())
        return row


_worker_batch: Batch


def _start_worker(batch: Batch) -> None:
    global _worker_batch
    _worker_batch = batch


def _run_in_worker(case: Case, file_name: str) -> Row:
    return _worker_batch.run(case, file_name)


def _unique(names: Sequence[str], taken: Sequence[str] = ()) -> Iterator[str]:
    """The names, with a number after any that repeats, ignoring case."""
    counts = dict.fromkeys(taken, 1)
    for name in names:
        while name.lower() in counts:
            counts[name.lower()] += 1
            name = f"{name}-{counts[name.lower()]}"
        counts[name.lower()] = 1
        yield name


def all_cases(families: Sequence[Family]) -> list[Case]:
    prefixes = _unique([family.scenario.name for family in families]) if len(families) > 1 else [""]
    return [case for index, prefix in enumerate(prefixes) for case in cases_of(families[index], index, prefix)]


def run_batch(batch: Batch, cases: Sequence[Case]) -> Iterator[Row]:
    """Each case's row, in order."""
    stems = [
        re.sub(r"[^\w.=-]+", "-", case.name).encode()[:LONGEST_FILE_NAME].decode(errors="ignore").strip("-.") or "case"
        for case in cases
    ]
    files = [f"{stem}.xlsx" for stem in _unique(stems, [COMPARISON])]
    if len(cases) < FEW_CASES:
        yield from map(batch.run, cases, files)
        return
    workers = min(os.cpu_count() or 1, len(cases) // CASES_PER_TASK)
    with ProcessPoolExecutor(
        workers, get_context("spawn"), _start_worker, (batch,)
    ) as pool:  # the solver's threads do not survive a fork
        try:
            yield from pool.map(_run_in_worker, cases, files, chunksize=CASES_PER_TASK)
        finally:
            pool.shutdown(cancel_futures=True)
