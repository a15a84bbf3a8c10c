"""The tables of the services' logs."""

from datetime import datetime, timedelta

from planner.engine.tables import columns_of, numbered
from planner.formula import Data
from planner.rules.inputs.logs import Log
from planner.rules.reports.traffic import LogCapacity, LogPart
from planner.scenario.document import LogEntry, ServiceEntry, log_of

MINUTE, DAY = timedelta(minutes=1), timedelta(days=1)


def _starts(log: LogEntry) -> list[str]:
    """When each part of its chart starts, in as few letters as tell the parts apart."""
    part, parts = timedelta(seconds=log.get("part_seconds", 0)), len(log.get("peaks", []))
    try:
        start = datetime.fromisoformat(log.get("start", ""))
        spelling = "%H:%M" if part * parts <= DAY else "%a %d %b %H:%M"
        return [f"{start + part * number:{spelling}}" for number in range(parts)]
    except (ValueError, OverflowError):
        minutes = (round(part / MINUTE * number) for number in range(parts))
        return [f"+{minute // 60}:{minute % 60:02}" for minute in minutes]


def log_tables(services: list[ServiceEntry]) -> Data:
    logs = {number: log for number, service in enumerate(services, start=1) if (log := log_of(service))}
    rows = [
        {**log, "service": number, "part_minutes": timedelta(seconds=log.get("part_seconds", 0)) / MINUTE}
        for number, log in logs.items()
    ]
    parts = [
        {"log": row, "start": start, "peak_per_s": peak}
        for row, log in enumerate(logs.values(), start=1)
        for start, peak in zip(_starts(log), log.get("peaks", []), strict=True)
    ]
    return {Log: columns_of(Log, rows), LogCapacity: numbered(len(rows)), LogPart: columns_of(LogPart, parts)}
