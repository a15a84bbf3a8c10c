"""Usage exports, metrics, the allowance and growth."""

import pytest

from planner.errors import InputError
from planner.traffic.peak import allowance

START = 1788739200  # a Monday, 00:00 UTC


def prometheus(*series, step_s=60):
    results = [
        {"metric": labels, "values": [[START + index * step_s, str(value)] for index, value in enumerate(values)]}
        for labels, values in series
    ]
    return {"status": "success", "data": {"resultType": "matrix", "result": results}}


def vllm(name, **labels):
    return {"__name__": f"vllm:{name}", "model_name": "chat"} | labels


def test_openai_counts_idle_steps_and_says_when_pages_are_missing(read):
    used = {"num_model_requests": 7200, "input_tokens": 72_000, "input_cached_tokens": 36_000, "output_tokens": 14_400}
    data = [
        {"start_time": START, "end_time": START + 3600, "results": [used | {"model": "a"}]},
        {"start_time": START + 3600, "end_time": START + 7200, "results": []},
    ]
    report = read({"data": data, "has_more": True}, "usage.json", by="model")
    whole = report.whole
    assert (whole.mean_requests_per_s, whole.peak_requests_per_s, whole.busiest_minute_requests_per_s) == (1, 2, 3.02)
    assert (whole.input.mean, whole.input.p95, whole.prefix_hit_rate, whole.load_per_s_by_hour) == (
        10,
        None,
        0.5,
        (2, 0),
    )
    assert list(report.services) == ["a"]
    assert "more pages" in report.notes[0]


def test_anthropic_adds_the_parts_of_a_prompt_and_has_no_request_count(read):
    used = {"uncached_input_tokens": 50, "cache_read_input_tokens": 20, "output_tokens": 7}
    used["cache_creation"] = {"ephemeral_5m_input_tokens": 20, "ephemeral_1h_input_tokens": 10}
    data = [{"starting_at": "2026-09-07T00:00:00Z", "ending_at": "2026-09-08T00:00:00Z", "results": [used]}]
    whole = read({"data": data}, "usage.json").whole
    assert (whole.requests, whole.peak_requests_per_s, whole.input.total, whole.prefix_hit_rate) == (
        None,
        None,
        100,
        0.2,
    )
    assert "no request count" in whole.notes[0]


def test_counters_are_differenced_before_they_are_added(read):
    """One server serves 60 and 120; the other 60, and 30 after a restart."""
    answer = prometheus(
        (vllm("request_success_total", engine="0"), [100, 160, 280]),
        (vllm("request_success_total", engine="1"), [500, 560, 30]),
        (vllm("request_success_total", engine="0", finished_reason="abort"), [0, "NaN", 4]),
        (vllm("request_success_created"), [START] * 3),
        (vllm("prompt_tokens_total"), [0, 1000, 2700]),
        (vllm("request_prompt_tokens_bucket", le="10.0"), [0, 100, 200]),
        (vllm("request_prompt_tokens_bucket", le="50.0"), [0, 120, 260]),
        (vllm("request_prompt_tokens_bucket", le="+Inf"), [0, 120, 270]),
    )
    report = read(answer, "range.json", by="model_name")
    chat = report.services["chat"]
    assert (chat.requests, chat.peak_requests_per_s, chat.output.mean) == (270, 150 / 60, None)
    assert (chat.input.mean, chat.input.p50, chat.input.p95, chat.input.p99) == (10, 10, 50, None)
    assert report.dropped == {"aborted or failed": 4}


def test_short_steps_are_added_into_clock_minutes(read):
    answer = prometheus((vllm("request_success_total"), [0, 90, 120, 120, 180]), step_s=30)
    assert read(answer, "range.json").whole.peak_requests_per_s == 2


def test_a_series_with_no_name_is_asked_about(read):
    answer = prometheus(({}, [1, 3]))
    with pytest.raises(InputError, match=r"--requests q\.json"):
        read(answer, "q.json")
    with pytest.raises(InputError, match="--values"):
        read(answer, "q.json", columns={"requests": "q.json"})
    assert read(answer, "q.json", columns={"requests": "q.json"}, values="rates").whole.requests == 240


def test_grafana_s_formatted_rates_cover_the_step_before(read):
    rows = (
        "sep=;\nTime;Requests;Prompt tokens/s\n2026-09-07 10:00:00;0,5 req/s;1.5 K\n2026-09-07 11:00:00;2 req/s;1 K\n"
    )
    report = read(rows)
    assert (report.first.hour, report.whole.requests, report.whole.input.mean) == (9, 9000, 1000)


def test_grafana_s_bare_numbers_are_asked_about(read):
    with pytest.raises(InputError, match="--values"):
        read("Time,Requests\n2026-09-07 10:00:00,1\n2026-09-07 11:00:00,2\n")


def test_the_allowance_rises_with_the_step():
    assert allowance(60) is None
    factors = [allowance(step_s).factor for step_s in (120, 300, 900, 3600, 86_400, 604_800)]
    assert factors == [1.05, 1.12, 1.29, 1.51, 1.9, 1.9]


def weekly(totals):
    days = (f"{START + day * 86_400},{totals[day // 7]}" for day in range(7 * len(totals)))
    return "\n".join(["timestamp,requests", *days])


def test_growth_compounds_over_thirteen_weeks(read):
    growth = read(weekly([round(1e6 * 1.01**week) for week in range(8)])).whole.growth
    assert (growth.per_quarter, growth.weeks) == (pytest.approx(1.01**13 - 1, abs=1e-4), 8)


@pytest.mark.parametrize(
    ("totals", "why"),
    [([1, 2, 3], "needs 6"), ([10, 30, 10, 25, 8, 30], "differ too much"), ([5, 5, 0, 5, 5, 5], "no traffic")],
)
def test_growth_is_withheld_with_a_reason(read, totals, why):
    whole = read(weekly(totals)).whole
    assert whole.growth is None
    assert why in whole.notes[-1]
