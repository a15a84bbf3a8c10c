"""From paths to a report."""

import os
import re
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from datetime import UTC, datetime
from pathlib import Path

from planner.errors import InputError
from planner.progress import Progress, unreported
from planner.traffic.database import Database, Irregular, database
from planner.traffic.figures import figures_of
from planner.traffic.formats import formats
from planner.traffic.logs import read_logs
from planner.traffic.metrics import read_metrics
from planner.traffic.opening import File, files_text, opened
from planner.traffic.options import Options
from planner.traffic.results import Report
from planner.traffic.series import metrics_format, series_of
from planner.traffic.sources import Care, source_of
from planner.traffic.tally import Reading, Tally

MOST_FILES = 400  # a year of daily files
NO_NAME = "(blank)"


def _shown(services: dict[str, Tally], by: str) -> dict[str, Tally]:
    """Busiest first. A value that may be a key, an address or a prompt gives way to a number."""
    is_private = re.search(formats().private_columns, by, re.IGNORECASE)
    ranked = sorted(services, key=lambda name: (-sum(services[name].load.values()), name))
    shown = {}
    for rank, name in enumerate(ranked, start=1):
        is_plain = not is_private and re.fullmatch(formats().plain_value, name, re.IGNORECASE)
        shown[name if is_plain else f"#{rank}" if name else NO_NAME] = services[name]
    return shown


def _read(db: Database, files: list[File], options: Options, care: Care) -> tuple[Reading, list[str]]:
    """The counts, and the name of each file's format."""
    subject = files_text([file.name for file in files])
    sources = [source_of(db, file, options, care) for file in files]
    names = [name for source in sources if (name := metrics_format(source, options))]
    if not names:
        reading, names = read_logs(db, sources, options, subject)
    elif len(names) == len(sources):
        found = [series_of(db, source, form, options) for source, form in zip(sources, names, strict=True)]
        reading = read_metrics([item for series in found for item in series], options, subject)
    else:
        raise InputError(f"{subject} mix metrics with logs, which would count requests twice. Read them one at a time.")
    if all(source.has_more_pages for source in sources):
        reading.notes.append("The export says that it has more pages. Fetch them, and give them all.")
    return reading, names


def _read_patiently(db: Database, files: list[File], options: Options) -> tuple[Reading, list[str]]:
    for care in (Care.QUICK, Care.CAREFUL):
        with suppress(Irregular):
            return _read(db, files, options, care)
    return _read(db, files, options, Care.LENIENT)


def read_traffic(
    paths: Sequence[str | Path], options: Options | None = None, progress: Progress = unreported
) -> Report:
    """What some logs, or some metrics, say together. A file that is named twice is read once."""
    options = options or Options()
    distinct = list({os.path.realpath(path): Path(path) for path in paths}.values())
    if not 1 <= len(distinct) <= MOST_FILES:
        raise InputError(f"Give from 1 to {MOST_FILES} files.")
    with ExitStack() as stack:
        files = [stack.enter_context(opened(path)) for path in distinct]
        db = stack.enter_context(database(progress))
        reading, names = _read_patiently(db, files, options)
    span, services = reading.span, _shown(reading.services, options.by or "")
    if any(name.startswith("#") for name in services):
        reading.notes.append("Services whose names may be keys, addresses or prompts are numbered, busiest first.")
    return Report(
        files=tuple(file.name for file in files),
        formats=tuple(dict.fromkeys(names)),
        first=datetime.fromtimestamp(span.first_s, UTC) if span.dated else None,
        last=datetime.fromtimestamp(span.last_s, UTC) if span.dated else None,
        duration_s=span.duration_s,
        whole=figures_of(reading.whole, span),
        services={name: figures_of(tally, span) for name, tally in services.items()},
        dropped=dict(reading.dropped),
        notes=tuple(reading.notes),
    )
