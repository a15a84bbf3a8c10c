"""Logs of single requests, with answers worked out by hand."""

import gzip
import json
import random
from datetime import UTC, datetime

import duckdb
import pytest

from planner.errors import InputError
from planner.traffic import Options, read_traffic, reuse

LOG = """timestamp,model,session_id,prompt_tokens,completion_tokens,cached_tokens
2026-09-14 09:00:40,chat,a,1000,100,0
2026-09-14 09:01:00,chat,a,2000,200,1000
2026-09-14 09:01:20,code,b,3000,300,500
2026-09-14 09:04:00,chat,a,4000,400,1000
"""
HEADER, *ROWS = LOG.splitlines()


def jsonl(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def check(report):
    """Four requests in 200 s, two of them in the minute from 09:01; 2,500 of 10,000 tokens are cached."""
    whole = report.whole
    assert report.first == datetime(2026, 9, 14, 9, 0, 40, tzinfo=UTC)
    assert (whole.requests, whole.mean_requests_per_s, whole.peak_requests_per_s) == (4, 0.02, 2 / 60)
    assert (whole.input.mean, whole.input.p50, whole.input.p95, whole.output.mean) == (2500, 2000, 4000, 250)
    assert (whole.prefix_hit_rate, whole.turn_gap_s, whole.peak_allowance) == (0.25, (20 + 180) / 2, None)


@pytest.mark.parametrize(
    "content",
    [
        LOG,
        LOG.replace(",", ";"),
        LOG.replace(",", "\t").encode("utf-16"),
        LOG.replace("chat", "café").encode("cp1252"),
        LOG.replace("\n", "\r\n").encode("utf-8-sig"),
        LOG.replace("\n", "\r\n", 2),
        LOG.upper(),
        LOG.replace("\n", "\n\n,,,,,\n"),
        "Gateway log\n\n" + LOG,
        "Gateway log,,,,,\n" + LOG,
        "\n".join([HEADER, *reversed(ROWS)]),
        LOG + "2026-09-14 09:05:00,ch",
        LOG.replace("2026-09-14", "14.09.2026"),
        LOG.replace("2026-09-14", "9/14/26"),
        LOG.replace(" 09:", "T11:").replace(",c", "+02:00,c").replace("+02:00,com", ",com").replace("+02:00,ca", ",ca"),
        LOG.replace("000,", " 000,"),
        LOG.replace("code", r'"a \"quoted\", word"'),
        LOG.replace("code", '"two\nlines"'),
    ],
    ids=range(18),
)
def test_a_log_reads_the_same_however_it_was_saved(read, content):
    check(read(content))


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz", "a.csv.zst", "a.parquet"])
def test_other_formats(tmp_path, name):
    (tmp_path / "log.csv").write_text(LOG)
    nested = (
        "timestamp, model, session_id, {'prompt_tokens': prompt_tokens, 'completionTokens': completion_tokens} usage"
    )
    columns = "*" if "csv" in name else f"{nested}, cached_tokens"
    duckdb.execute(f"COPY (SELECT {columns} FROM '{tmp_path}/log.csv') TO '{tmp_path / name}'")
    check(read_traffic([tmp_path / name]))


def test_several_files_are_one_log_and_one_named_twice_counts_once(tmp_path):
    first, second = tmp_path / "a.csv", tmp_path / "b.csv.gz"
    first.write_text("\n".join([HEADER, *ROWS[:2]]))
    second.write_bytes(gzip.compress("\n".join([HEADER, *ROWS[2:]]).encode()))
    report = read_traffic([first, second, first])
    check(report)
    assert report.files == ("a.csv", "b.csv.gz")


def test_services_share_the_span_of_the_whole(read):
    report = read(LOG, by="Model")
    check(report)
    chat, code = report.services.values()
    assert list(report.services) == ["chat", "code"]
    assert (chat.mean_requests_per_s, chat.prefix_hit_rate, chat.turn_gap_s) == (3 / 200, 2 / 7, 100)
    assert (code.requests, code.input.mean, code.turn_gap_s) == (1, 3000, None)


def test_the_week_starts_on_monday(read):
    week = read(LOG).whole.load_per_s_by_week_hour
    assert {hour: load for hour, load in enumerate(week) if load is not None} == {9: 4 / 300}  # in five clock minutes


def test_columns_and_units_by_option(read):
    report = read("t,a,b\n0,10,1\n30000,30,3\n", columns={"time": "t", "input": "a", "output": "b"}, time_unit="ms")
    assert (report.duration_s, report.first, report.whole.input.mean) == (30, None, 20)


@pytest.mark.parametrize("ticks", [1, 10**3, 10**6, 10**9])
def test_unix_times_show_their_unit(read, ticks):
    report = read(f"ts,input_tokens,output_tokens\n{1788771600 * ticks},1,1\n{1788771720 * ticks},1,1\n")
    assert (report.duration_s, report.first) == (120, datetime(2026, 9, 7, 9, tzinfo=UTC))


def test_an_ambiguous_date_is_asked_about(read):
    log = LOG.replace("2026-09-14", "01/02/2026")
    with pytest.raises(InputError, match="--date-format '%d/%m/%Y' or --date-format '%m/%d/%Y'"):
        read(log)
    assert read(log, date_format="%d/%m/%Y").first.month == 2


def test_litellm_drops_what_used_no_gpu_and_finds_late_cached_tokens(read):
    def row(second, **fields):
        usual = {"call_type": "acompletion", "status": "success", "cache_hit": "None", "completion_tokens": 5}
        return usual | {"startTime": f"2026-09-07T09:00:{second:02}Z", "prompt_tokens": 10} | fields

    details = {"additional_usage_values": {"prompt_tokens_details": {"cached_tokens": 8}}}
    rows = [row(1, status="failure"), row(2, call_type="aembedding"), row(3, cache_hit="True"), *[row(4)] * 1999]
    assert read([*rows, row(5)], "spend.json").whole.prefix_hit_rate is None
    report = read([*rows, row(5, metadata=details)], "spend.json")
    assert report.dropped == {"failed": 1, "embeddings": 1, "answered from the response cache": 1}
    assert (report.whole.requests, report.whole.prefix_hit_rate) == (2000, 8 / 20_000)


def test_a_cut_json_line_is_counted_as_dropped(read):
    rows = [{"time_s": second, "input_tokens": 1, "output_tokens": 1} for second in (0, 9)]
    report = read(jsonl(rows) + '{"time_s": 12, "inp', "log.jsonl")
    assert (report.whole.requests, report.dropped) == (2, {"no readable time": 1})


@pytest.mark.parametrize("late", ["1500,n/a,1,x", '1500,-1,1,"two\nlines"'])
def test_a_bad_row_after_many_good_ones_is_only_dropped(read, late):
    report = read("\n".join(["time_s,input_tokens,output_tokens,note", *(f"{n},2,1,x" for n in range(1500)), late]))
    assert (report.whole.requests, report.whole.input.total, sum(report.dropped.values())) == (1500, 3000, 1)


def test_a_request_s_speed_does_not_make_a_log_metrics(read):
    assert read("time_s,input_tokens,output_tokens,output_tokens_per_second\n0,1,1,50\n9,1,1,60\n").whole.requests == 2


def test_hashes_give_the_ideal_hit_rate_and_parents_the_gap(read):
    """Blocks of 16. The second prompt shares two blocks and the third one: 48 of 40 + 60 + 20 tokens."""
    turns = [(0, -1, 0, 40, [1, 2, 3]), (1, 0, 45, 60, [1, 2, 4, 5]), (2, -1, 90, 20, [1, 6])]
    keys = ("chat_id", "parent_chat_id", "timestamp", "input_length", "hash_ids")
    report = read(jsonl(dict(zip(keys, turn, strict=True), output_length=1) for turn in turns), "trace.jsonl")
    assert (report.whole.prefix_hit_rate, report.whole.prefix_hit_basis, report.whole.turn_gap_s) == (0.4, "ideal", 45)


def test_a_thinned_log_gives_nearly_the_same(read, monkeypatch):
    """Every prompt shares the first of its four blocks, and turns are 1 s apart."""
    monkeypatch.setattr(reuse, "MOST_BLOCKS", 4000)
    monkeypatch.setattr(reuse, "MOST_TURNS", 500)
    rows = [
        {
            "time_s": n,
            "input_tokens": 64,
            "output_tokens": 1,
            "session": n // 2,
            "hash_ids": [-1, *range(3 * n, 3 * n + 3)],
        }
        for n in range(4000)
    ]
    whole = read(jsonl(rows), "trace.jsonl").whole
    assert (whole.prefix_hit_rate, whole.turn_gap_s) == (pytest.approx(0.25, abs=0.04), 1)


def test_a_clock_that_starts_again_adds_a_week(read):
    rows = [
        {"timestamp": str(second), "input_length": 1, "output_length": 1, "hash_ids": {"sys_prompt": [1]}}
        for second in (400_000, 600_000, 100)
    ]
    assert read(jsonl(rows), "rag.jsonl").duration_s == 604_800 + 100 - 400_000
    with pytest.raises(InputError, match="first order"):
        read(jsonl(reversed(rows)), "rag.jsonl")


def burst_of(folder, seconds):
    path = folder / "log.csv"
    path.write_text("timestamp,input_tokens,output_tokens\n" + "".join(f"{second},10,1\n" for second in seconds))
    return read_traffic([path], Options(time_unit="s")).whole.burst


def test_bursts_are_what_comes_in_ten_seconds_beyond_chance(tmp_path):
    crowded = [minute * 60 + number / 60 for minute in range(5) for number in range(600)]
    expected = 3000 / 250 * 10  # the peak is never below the mean
    assert burst_of(tmp_path, crowded) == pytest.approx((600 - 1 - 1.645 * expected**0.5) / expected, rel=1e-3)
    draw = random.Random(0)
    assert burst_of(tmp_path, [draw.uniform(0, 3600) for _ in range(30_000)]) == 1
    assert burst_of(tmp_path, [int(second // 60) * 60 for second in crowded]) is None  # times cut to the minute
