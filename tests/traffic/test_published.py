"""Published traces and sample exports, against answers that were worked out apart from this code."""

import csv

import pytest
from support import SHARED, needs_shared

from planner.errors import InputError
from planner.traffic import read_traffic

FOLDER = SHARED / "traffic"
EXPECTED = list(csv.DictReader((FOLDER / "expected.csv").read_text("utf-8").splitlines())) if FOLDER.is_dir() else []
# expected.csv counts its minutes from the first request. These are the requests in the busiest clock minute.
CLOCK_MINUTES = {
    "AzureLLMInferenceTrace_conv.csv": 502,
    "AzureLLMInferenceTrace_code.csv": 585,
    "ragpulse_head.jsonl": 8,
}


@needs_shared
@pytest.mark.parametrize("row", EXPECTED, ids=lambda row: row["file"])
def test_expected_figures(row):
    if row["file"].startswith("servegen"):
        with pytest.raises(InputError, match="no header row"):
            read_traffic([FOLDER / row["file"]])
        return
    report = read_traffic([FOLDER / row["file"]])
    whole = report.whole
    figures = {"requests": whole.requests, "duration_s": report.duration_s, "mean_rate": whole.mean_requests_per_s}
    for role, lengths in (("input", whole.input), ("output", whole.output)):
        figures |= {f"{role}_tokens": lengths.total, f"{role}_mean": lengths.mean, f"{role}_p99": lengths.p99}
    for basis in ("ideal", "observed"):
        figures[f"{basis}_hit_rate"] = whole.prefix_hit_rate if whole.prefix_hit_basis == basis else None
    if row["peak_minute_rate"]:
        figures["peak_minute_rate"] = whole.peak_requests_per_s
    else:
        figures["peak_rate"] = whole.busiest_hour_requests_per_s
    expected = {key: float(row[key]) if row[key] else None for key in figures}
    if row["file"] in CLOCK_MINUTES:
        expected["peak_minute_rate"] = CLOCK_MINUTES[row["file"]] / 60
    assert figures == pytest.approx(expected, abs=1e-6)
