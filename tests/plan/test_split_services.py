"""Services that are split, pinned or speculative, and orders for racks."""

import pytest
from support import result_of

from planner.analysis.answer import answer

LARGE = """
plan: {start: 2027-Q1, quarters: 8}
orders: []
services:
  chat: {model: deepseek-r1, gpus: GB200-NVL72, engine: sglang, kv_cache: fp8, input_tokens: 4000, output_tokens: 1000,
         requests_per_second: 300, growth: 10%, tokens_per_second: 40, ttft_seconds: 10, regions: 2}
"""
TESTED = LARGE.replace("regions: 2", "measured: {requests_per_second: 4, gpus: 8}")


def sizing(folder, text=LARGE, **changes):
    return result_of(folder, text, **{f"services.chat.{key}": value for key, value in changes.items()}).sizing


def test_the_lines_of_a_split_service_add_up_both_ways(tmp_path):
    rows = sizing(tmp_path, layout="EP 32")
    assert rows.serving.eq("split").all()
    assert rows.gpus.equals(rows.peak_gpus + rows.region_gpus + rows.headroom_gpus + rows.spare_gpus)
    assert rows.gpus.equals(rows.prefill_gpus + rows.decode_gpus)
    assert rows.decode_gpus.equals(rows.replicas * 32)
    assert rows.spare_gpus[0] == 2 * (32 + int(rows.prefill_layout[0].split()[1]))
    assert rows.utilisation.between(0.1, 1).all()


def test_the_count_together_stands_beside_it(tmp_path):
    auto, together = sizing(tmp_path), sizing(tmp_path, serving="together")
    assert auto.together_gpus.equals(together.gpus)
    assert (auto.gpus <= 0.8 * together.gpus).all()
    assert together.prefill_gpus.eq(0).all()


def test_before_its_launch_it_needs_nothing(tmp_path):
    first, second = sizing(tmp_path, serving="split", launch="2027-Q2").head(2).itertuples()
    assert (first.gpus, first.prefill_gpus, first.layout, first.serving, second.serving) == (0, 0, "", "", "split")


def test_no_estimate_overrules_a_load_test_unasked(tmp_path):
    row = sizing(tmp_path, TESTED).iloc[0]
    assert (row.serving, row.layout, row.evidence) == ("together", "as tested", "load test")
    assert row.gpus == (300 * 1.2 / 4 + 1) * 8


@pytest.mark.parametrize(("key", "value"), [("serving", "split"), ("layout", "EP 16"), ("draft_tokens", 2)])
def test_a_load_test_is_scaled_to_another_way_of_serving(tmp_path, key, value):
    row = sizing(tmp_path, TESTED, **{key: value}).iloc[0]
    assert row.evidence == "scaled load test"
    assert row.gpus_low < row.gpus < row.gpus_high
    assert key == "draft_tokens" or row[key] == value


def test_a_load_test_stands_on_a_pinned_layout_of_its_size(tmp_path):
    row = sizing(tmp_path, TESTED, layout="TP 8").iloc[0]
    assert (row.layout, row.evidence, row.capacity) == ("TP 8", "load test", 4)


def test_racks_are_ordered_whole(tmp_path):
    counts = result_of(tmp_path, LARGE, orders="auto").orders["count"]
    assert len(counts)
    assert (counts % 72 == 0).all()


def test_a_load_past_any_fleet_says_so(tmp_path):
    assert sizing(tmp_path, requests_per_second=1e10, growth="1000%").reason.iloc[-1].startswith("Its load is past")


def test_an_order_for_part_of_a_rack_is_flagged(tmp_path):
    order = {"gpu": "GB200", "term": "reserved_1y", "ordered": "2027-Q1"}
    result = result_of(tmp_path, LARGE, orders=[order | {"count": 144}, order | {"count": 100}])
    assert result.orders.flag.tolist() == ["", "Not whole racks"]


def test_the_answer_says_what_serving_together_would_take(tmp_path):
    result = result_of(tmp_path, LARGE)
    last = result.sizing.iloc[-1]
    words = f"chat needs {last.gpus:,.0f} GPUs in 2028-Q4. That is with split serving; without, it takes"
    assert f"Note: {words} {last.together_gpus:,.0f}." in answer(result)


def test_a_load_test_of_split_serving_stands_as_it_is(tmp_path):
    text = TESTED.replace(
        "measured: {requests_per_second: 4, gpus: 8}", "serving: split, measured: {requests_per_second: 60, gpus: 48}"
    )
    row, longer = sizing(tmp_path, text).iloc[0], sizing(tmp_path, text, input_tokens=4400).iloc[0]
    assert (row.gpus, row.serving, row.evidence) == ((300 * 1.2 / 60 + 1) * 48, "split", "load test")
    assert longer.evidence == "scaled load test"
    assert longer.gpus == pytest.approx(row.gpus, rel=0.25)


def test_caution_does_not_cancel_against_a_load_test(tmp_path):
    expected = sizing(tmp_path, TESTED, serving="split")
    cautious = result_of(tmp_path, TESTED, **{"services.chat.serving": "split", "assumptions.estimate": "cautious"})
    assert (cautious.sizing.gpus >= expected.gpus).all()


def test_no_load_test_makes_up_for_a_layout_that_does_not_suit(tmp_path):
    row = sizing(tmp_path, TESTED.replace("deepseek-r1", "llama-3.3-70b"), layout="EP 8").iloc[0]
    assert row.reason.startswith("Layout: EP 8 does not suit")


def test_wide_replicas_that_leave_racks_part_empty_are_named(tmp_path):
    changes = {"layout": "EP 64", "input_tokens": 50, "output_tokens": 4000, "requests_per_second": 9000}
    result = result_of(tmp_path, LARGE, **{f"services.chat.{key}": value for key, value in changes.items()})
    assert any(line.startswith("Note: the replicas of chat take more racks") for line in answer(result))
    assert not any("racks" in line for line in answer(result_of(tmp_path, LARGE)))
