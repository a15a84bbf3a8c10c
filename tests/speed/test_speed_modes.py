"""Runs that were split, or decoded speculatively."""

import pandas as pd
import pytest
from support import SHARED, needs_shared

from planner.errors import InputError, InputWarning

RUN = {"model": "qwen3-30b-a3b", "engine": "sglang", "input_tokens": 2000, "output_tokens": 500, "concurrency": 48}
# Three decode workers of two GPUs, and two prefill workers of four.
POOLS = {"tp": 2, "decode_workers": 3, "decode_gpus": 6, "prefill_tp": 4, "prefill_workers": 2, "prefill_gpus": 8}
SPLIT = RUN | POOLS
SPEEDS = ["tpot_ms", "ttft_ms", "output_tokens_per_s"]
SCALE = SHARED / "scale/serving-scale.csv"


def without(run, *names):
    return {name: value for name, value in run.items() if name not in names}


def assert_alike(table):
    pd.testing.assert_frame_equal(table, table.iloc[[0] * len(table)].reset_index(drop=True))


def test_pools_may_be_given_in_any_way_that_settles_them(predicted):
    runs = [
        SPLIT,
        *(without(SPLIT, name) for name in POOLS),
        without(SPLIT, "decode_workers", "prefill_workers"),
        without(SPLIT, "decode_gpus", "prefill_gpus") | {"disaggregated": "yes"},
        without(SPLIT, "decode_gpus", "decode_workers") | {"replicas": 3},
        without(SPLIT, "decode_gpus", "decode_workers") | {"gpus": 14},
        without(SPLIT, "prefill_gpus", "prefill_workers") | {"gpus": 14},
    ]
    assert_alike(predicted(runs))


def test_a_prefill_worker_is_like_a_decode_worker_unless_it_says(predicted):
    run = RUN | {"tp": 2, "dp_attention": "yes", "prefill_workers": 1}
    same = {"prefill_tp": 2, "prefill_dp_attention": "yes", "decode_workers": 1}
    table = predicted([run, run | same, run | same | {"prefill_dp_attention": "no"}])
    assert_alike(table[:2])
    assert table["ttft_ms"][2] != table["ttft_ms"][0]


def test_a_run_served_together_may_fill_in_the_pools_columns(predicted):
    together = RUN | {"tp": 2}
    unused = {"disaggregated": "False", "prefill_workers": 0, "prefill_gpus": 0, "prefill_tp": 2, "speculative": "none"}
    assert_alike(predicted([together | {"replicas": 3}, together | unused | {"decode_gpus": 6}]))


def test_throughput_is_for_the_whole_deployment(predicted):
    doubled = {name: 2 * SPLIT[name] for name in ("concurrency", *without(POOLS, "tp", "prefill_tp"))}
    one, two = predicted([SPLIT, SPLIT | doubled]).to_dict("records")
    assert two["output_tokens_per_s"] == pytest.approx(2 * one["output_tokens_per_s"], rel=0.05)
    seconds = (one["ttft_ms"] + 500 * one["tpot_ms"]) / 1000
    assert one["output_tokens_per_s"] == pytest.approx(48 * 500 / seconds)  # Little's law


def test_a_split_run_starts_only_if_its_prefill_replica_does(predicted):
    """131 GiB of weights fit on four H100s, and not on one."""
    run = {"model": "llama-3.3-70b", "tp": 4, "prefill_workers": 1}
    table = predicted([run | {"prefill_tp": 4}, run | {"prefill_tp": 1}])
    assert list(table["fits"]) == [True, False]
    assert "prefill_tp" in table["reason"][1]


def test_the_ways_to_say_that_decoding_was_speculative(predicted):
    three = [{"speculative": word} for word in ("mtp", "EAGLE", "yes")]
    three += [{"draft_tokens": 3}, {"speculative_num_draft_tokens": 4}, {"num_speculative_tokens": 3}]
    plain = [{}, {"speculative": "none"}, {"speculative": "no", "draft_tokens": 0, "accepted_tokens": 1}]
    table = predicted(three + plain)
    assert_alike(table[: len(three)])
    assert_alike(table[len(three) :].reset_index(drop=True))
    assert table["tpot_ms"].iloc[0] < table["tpot_ms"].iloc[-1]


def test_an_unknown_draft_is_long_enough_for_what_was_accepted(predicted):
    assert_alike(predicted([{"accepted_tokens": 5.5}, {"accepted_tokens": 5.5, "draft_tokens": 5}]))


def test_options_apply_only_to_rows_that_may_have_been_served_so(predicted):
    off = [RUN | {"speculative": "none", "disaggregated": "no"}, RUN | {"draft_tokens": 0, "prefill_workers": 0}]
    own = {"draft_tokens": 2, "accepted_tokens": 2.5, "prefill_workers": 2, "prefill_tp": 2, "decode_gpus": 1}
    options = [word for name, value in own.items() for word in (f"--{name.replace('_', '-')}", value)]
    pd.testing.assert_frame_equal(predicted([RUN, *off], *options), predicted([RUN | own, RUN, RUN]))


@pytest.mark.parametrize(
    ("run", "message"),
    [
        (RUN | {"disaggregated": "yes"}, "does not say how many read prompts. Give prefill_workers .--prefill-workers"),
        (RUN | {"prefill_tp": 2}, "does not say how many read prompts"),
        (SPLIT | {"disaggregated": "no"}, "prefill_workers says that it was split, but disaggregated"),
        (SPLIT | {"prefill_gpus": 0}, "but prefill_gpus says that it was not"),
        (SPLIT | {"decode_gpus": 2}, "decode_gpus is 2, but 3 decode_workers of 2 GPUs each have 6"),
        (SPLIT | {"prefill_gpus": 4}, "prefill_gpus is 4, but 2 prefill_workers of 4 GPUs each have 8"),
        (SPLIT | {"decode_workers": 0}, "decode_workers is 0"),
        (SPLIT | {"replicas": 2}, "replicas is 2, but its decode workers hold 3"),
        (RUN | {"tp": 2, "prefill_gpus": 3}, "no whole number of workers of 2 GPUs. Give the prefill_tp"),
        (RUN | {"prefill_workers": 2, "prefill_gpus": 3}, "does not divide over 2 prefill_workers"),
        (without(SPLIT, "tp", "decode_workers"), "nothing says how they were used. Give tp"),
        (RUN | {"tp": 1, "prefill_gpus": 4, "gpus": 4}, "Count both pools in gpus"),
        ({"model": "bge-large-en", "prefill_workers": 1}, "an encoder writes no answer"),
        ({"speculative": "none", "draft_tokens": 2}, "draft_tokens says that decoding was speculative, but spec"),
        ({"speculative": "mtp", "draft_tokens": 0}, "but draft_tokens says that it was not"),
        ({"draft_tokens": 3, "accepted_tokens": 0.7}, "looks like a rate"),
        ({"draft_tokens": 4, "speculative_num_draft_tokens": 4}, "3 guesses and the sure one"),
        ({"speculative": "mtp", "ITL (ms)": 20}, "a step of several tokens. Give the time for one token as tpot_ms"),
        ({"accepted_tokens": 2, "mean_itl_ms": 20}, "a step of several tokens"),
        (RUN | {"date": "03/02/2026"}, "date: '03/02/2026' is ambiguous. Write 2026-02-03 or 2026-03-02"),
        (RUN | {"date": "last week"}, "date: 'last week' is not a date"),
        (RUN | {"date": "Feb-26"}, "is not a date"),
        (RUN | {"date": "46056"}, "is not a date"),
    ],
)
def test_what_disagrees_or_is_too_little_is_named(predicted, run, message):
    with pytest.raises(InputError, match=f"line 2: .*{message}"):
        predicted([run])


def test_an_unknown_column_about_drafts_is_not_passed_over(predicted):
    with pytest.raises(InputError, match=r"'MTP layers' is not known.*'speculative'"):
        predicted([{"MTP layers": 2}])


def test_a_date_may_be_written_in_any_clear_way(predicted):
    spellings = ["2026-02-13", "2026/2/13", "13.02.2026", "2/13/26", "13-Feb-26", "February 13, 2026", "20260213"]
    spellings += ["2026-02-13T09:30:00Z", "20260213-093000"]
    table = predicted([RUN | {"date": date} for date in (*spellings, None)])
    assert_alike(table[:-1])
    assert table["tpot_ms"].iloc[0] != table["tpot_ms"].iloc[-1]


@pytest.mark.parametrize("dates", [("03/02/2026", "25/02/2026"), ("2/3/2026", "2/25/2026")])
def test_one_clear_date_settles_the_order_in_its_file(predicted, dates):
    typed, iso = ([RUN | {"date": date} for date in each] for each in (dates, ("2026-02-03", "2026-02-25")))
    pd.testing.assert_frame_equal(predicted(typed), predicted(iso))


def test_a_dense_models_date_is_only_a_label(predicted):
    assert_alike(predicted([{}, {"date": "03/02/2026"}, {"date": "last week"}]))


def test_what_predict_wrote_reads_the_same(tmp_path, predicted):
    runs = [without(SPLIT, "tp", "prefill_gpus"), RUN | {"speculative": "none"}, RUN | {"draft_tokens": 2}]
    first = predicted([*runs, RUN | {"speculative": "mtp", "disaggregated": "no"}, RUN | {"decode_gpus": 1}])
    pd.testing.assert_frame_equal(predicted((tmp_path / "out.csv").read_bytes()), first)


def test_a_calibration_says_what_its_runs_do_not_show(tmp_path, run_command):
    run = {"model": "llama-3-8b", "gpu": "H100-SXM", "tp": 1, "concurrency": 4, "tpot_ms": 7}
    pd.DataFrame([run | {"prefill_workers": 1}]).to_csv("split.csv", index=False)
    with pytest.warns(InputWarning, match="No run on H100-SXM was served together without speculation"):
        printed = run_command("calibrate", "split.csv", "-o", "ours.yaml")
    for text in (printed, (tmp_path / "ours.yaml").read_text()):
        assert "the runs were served split. The factors also apply, untested, to serving together" in text
    pd.DataFrame([run, run | {"speculative": "eagle", "draft_tokens": 3, "tpot_ms": 3.5}]).to_csv(
        "both.csv", index=False
    )
    with pytest.warns(InputWarning, match="line 3: no accepted_tokens"):
        printed = run_command("calibrate", "both.csv", "-o", "ours.yaml")
    assert "untested, to serving split, or split with speculation." in printed
    assert sum(line.startswith("tpot_ms") for line in printed.splitlines()) == 2


@needs_shared
def test_every_published_run_at_scale_is_believed_and_predicted(run_command):
    printed = run_command("predict", SCALE, "-o", "out.csv")
    assert "Warning" not in printed
    assert "median_error_%" in printed
    table = pd.read_csv("out.csv")
    assert len(table) == len(pd.read_csv(SCALE))
    assert (table[[f"predicted_{name}{end}" for name in SPEEDS for end in ("", "_low", "_high")]] > 0).all(axis=None)
    assert table["predicted_fits"].all()


@needs_shared
@pytest.mark.parametrize(
    "spare",
    [
        SPEEDS,
        ["decode_workers", "prefill_workers"],
        ["decode_gpus", "prefill_gpus", "disaggregated"],
        ["tp", "prefill_tp"],
    ],
)
def test_published_runs_need_no_column_that_the_others_imply(predicted, spare):
    runs = pd.read_csv(SCALE, dtype=str, keep_default_na=False)[::20]
    runs["model"] = [SCALE.parent / model for model in runs["model"]]
    whole = predicted(runs.to_csv(index=False))
    for less in (runs.drop(columns=spare), runs.assign(**dict.fromkeys(spare, ""))):
        pd.testing.assert_frame_equal(predicted(less.to_csv(index=False)), whole)
