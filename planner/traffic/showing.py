"""A report as text for the terminal, and as JSON."""

from dataclasses import asdict
from math import ceil
from typing import Any

from planner.traffic.opening import files_text
from planner.traffic.results import Lengths, Report, Traffic
from planner.traffic.units import DAY_S, HOUR_S, MINUTE_S, SLOT_S, duration_text

BARS = "·▁▂▃▄▅▆▇█"  # the first is for an idle hour
DAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
HOURS_A_DAY = DAY_S // HOUR_S
HOURS_BETWEEN_MARKS = 6
BAR_WIDTH = 2
LABEL_WIDTH = 16
HIT_BASES = {"observed": "as observed", "ideal": "at best, with a cache that forgets nothing"}


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _lengths(lengths: Lengths) -> str | None:
    parts = [f"{name} {_figure(value)}" for name, value in asdict(lengths).items() if value is not None]
    return ", ".join(parts[1:] or parts) or None  # the total stands in for the rest


def _rows(traffic: Traffic) -> dict[str, str | None]:
    rows: dict[str, str | None] = {}
    mean, peak, allowance = traffic.mean_requests_per_s, traffic.peak_requests_per_s, traffic.peak_allowance
    if mean is not None and peak is not None:
        window = "clock minute" if traffic.peak_window_s == MINUTE_S else duration_text(traffic.peak_window_s)
        rows["Requests"] = f"{traffic.requests:,}"
        rows["Mean load"] = f"{_figure(mean)} requests/s"
        rows["Peak load"] = f"{_figure(peak)} requests/s in the busiest {window.removeprefix('1 ')}"
        if mean:
            rows["Peak load"] = f"{rows['Peak load']}, {peak / mean:.1f} × the mean"
        if allowance:
            rows["Allowance"] = (
                f"× {allowance.factor:g} for the busiest minute, which gives {_figure(peak * allowance.factor)} "
                f"requests/s; × {allowance.bursty_factor:g} if bursty\n{'':{LABEL_WIDTH}}From {allowance.source}"
            )
    if traffic.burst and traffic.burst > 1:
        rows["Bursts"] = f"{traffic.burst:.1f} × the busiest minute's rate, for {SLOT_S} s at a time"
    rows["Input tokens"], rows["Output tokens"] = _lengths(traffic.input), _lengths(traffic.output)
    if traffic.prefix_hit_basis:
        rows["Prefix hits"] = f"{traffic.prefix_hit_rate:.1%} of input tokens, {HIT_BASES[traffic.prefix_hit_basis]}"
    if traffic.turn_gap_s is not None:
        rows["Between turns"] = f"{duration_text(traffic.turn_gap_s)} (median)"
    if growth := traffic.growth:
        rows["Growth"] = (
            f"{growth.per_quarter:+.0%} a quarter ({growth.low:+.0%} to {growth.high:+.0%}), over {growth.weeks} weeks"
        )
    return rows


def _week(traffic: Traffic, dated: bool) -> list[str]:
    """A row of bars for each day that the log covers."""
    loads = traffic.load_per_s_by_week_hour
    tallest = max(load or 0 for load in loads)
    if not tallest:
        return []
    bars = [" " if load is None else BARS[ceil(load / tallest * (len(BARS) - 1))] for load in loads]
    marks = "".join(f"{hour:<{HOURS_BETWEEN_MARKS * BAR_WIDTH}}" for hour in range(0, HOURS_A_DAY, HOURS_BETWEEN_MARKS))
    clock = "UTC, or as written" if dated else "from the clock's zero"
    lines = [
        "",
        f"Mean load by hour ({clock}); {BARS[-1]} is {_figure(tallest)} {traffic.load_unit}/s",
        f"       {marks}",
    ]
    for number, day in enumerate(DAYS):
        row = "".join(bar * BAR_WIDTH for bar in bars[number * HOURS_A_DAY : (number + 1) * HOURS_A_DAY])
        if row.strip():
            lines.append(f"{day if dated else f'Day {number + 1}':<7}{row}")
    return lines


def _block(traffic: Traffic, dated: bool) -> list[str]:
    rows = [f"{label:<{LABEL_WIDTH}}{text}" for label, text in _rows(traffic).items() if text]
    return [*rows, *_week(traffic, dated)]


def as_text(report: Report) -> str:
    dated = report.first is not None
    dates = f", {report.first:%Y-%m-%d %H:%M} to {report.last:%Y-%m-%d %H:%M}" if dated else ""
    lines = [f"{files_text(report.files)} ({', '.join(report.formats)}): {duration_text(report.duration_s)}{dates}", ""]
    lines += _block(report.whole, dated)
    for name, traffic in report.services.items():
        lines += ["", f"── {name} ──", *_block(traffic, dated)]
        lines += [note for note in traffic.notes if note not in report.whole.notes]
    lines += ["", *(f"Dropped {count:,}: {reason}." for reason, count in report.dropped.items())]
    return "\n".join(line.rstrip() for line in [*lines, *report.notes, *report.whole.notes]).rstrip()


def _fields(traffic: Traffic) -> dict[str, Any]:
    return {
        "input_tokens": traffic.input.mean,
        "output_tokens": traffic.output.mean,
        "busiest_minute_requests_per_s": traffic.busiest_minute_requests_per_s,
        **asdict(traffic),
    }


def as_json(report: Report) -> dict[str, Any]:
    """The figures of the whole are at the top, and each service has the same keys."""
    return {
        "files": report.files,
        "formats": report.formats,
        "first": report.first.isoformat() if report.first else None,
        "last": report.last.isoformat() if report.last else None,
        "duration_s": report.duration_s,
        **_fields(report.whole),
        "dropped": report.dropped,
        "notes": [*report.notes, *report.whole.notes],
        "services": {name: _fields(traffic) for name, traffic in report.services.items()},
    }
