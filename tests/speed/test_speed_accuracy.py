"""The figures of docs/accuracy.md must not get worse. Each limit is the figure reached, with a little for rounding."""

import numpy as np
import pytest
from fitting.coefficients import (
    MEMORY,
    MODES,
    OTHER,
    SCALE,
    SERVING,
    SPEED_FILES,
    fit_memory,
    fit_speed,
    is_current,
    read_measurements,
)
from fitting.fleets import PUBLISHED_GPUS, sized_fleets
from fitting.left_out import LeftOut, range_of, share_inside
from support import SHARED, needs_shared

from planner.calibration.evaluate import evaluated, tuned
from planner.calibration.predict import error_percent, measured, ratios
from planner.catalog.speed import shipped_fit
from planner.rules.inputs.hardware import MEASURED, SIMILAR
from planner.rules.serving.runs import Run

pytestmark = needs_shared


@pytest.fixture(scope="module")
def logs():
    return read_measurements(SHARED, MEMORY)


@pytest.fixture(scope="module")
def runs():
    return read_measurements(SHARED, *SPEED_FILES)


@pytest.fixture(scope="module")
def validation(runs, logs):
    return LeftOut(runs, fit_memory(logs))


def worse(found, quantile=0.5, **limits):
    errors = {name: error_percent(found[name], quantile) for name in limits}
    return {name: error for name, error in errors.items() if not error <= limits[name]}


def test_shipped_speed(runs):
    found = ratios(runs, evaluated(runs, shipped_fit()))
    assert found["output_tokens_per_s"].notna().all()
    assert not worse(found[runs["file"] == SERVING], tpot_ms=6.3, output_tokens_per_s=6, ttft_ms=24)
    assert not worse(found[runs["file"] == OTHER], output_tokens_per_s=11.4)
    assert not worse(found[runs["file"] == SCALE], tpot_ms=11.5, output_tokens_per_s=11.7)


def test_no_run_that_was_measured_is_said_not_to_start(runs):
    assert evaluated(runs.assign(memory_utilization=0.92), shipped_fit())[Run.fits].all()


def test_split_runs_settle(runs):
    """One more round of the loop between load and speed changes next to nothing."""
    evaluation, run = evaluated(runs[runs["prefill_workers"] > 0], shipped_fit()), Run()
    assert evaluation[run.answer_ms] == pytest.approx(evaluation[run.settled_answer_ms], rel=0.005)


def test_published_deployments_are_sized_within_half_again():
    sized = sized_fleets(SHARED)
    for name, published in PUBLISHED_GPUS.items():
        assert published / 1.5 <= sized["gpus"][name] <= published * 1.5, name


def test_shipped_memory(logs):
    evaluation = evaluated(logs, shipped_fit())
    assert evaluation[Run.fits].all()
    assert not worse(ratios(logs, evaluation), weights_gib_per_gpu=0.2, kv_gib_per_gpu=0.7, kv_tokens=0.7)


def test_a_plan_counts_on_no_more_cache_than_current_releases_give(logs):
    current = logs[is_current(logs)].assign(engine_version=None)
    margin_gib = np.array([shipped_fit()["coefficients"]["base"]["margin_gib"]])
    planned = evaluated(current, shipped_fit()).with_column(tuned("margin_gib"), margin_gib)[Run.kv_gib_per_gpu]
    assert len(current) > 25
    assert (planned <= measured(current, "kv_gib_per_gpu")).all()


@pytest.mark.slow
def test_the_shipped_coefficients_are_those_that_the_fit_gives(validation):
    for scope, values in fit_speed(validation.runs, validation.start)["coefficients"].items():
        assert values == pytest.approx(shipped_fit()["coefficients"][scope], rel=0.03), "Run benchmarks/refit.py."


@pytest.mark.slow
def test_models_left_out(runs, validation):
    found = validation.new_model[runs["file"] == SERVING]
    assert not worse(found, tpot_ms=8.5, output_tokens_per_s=8.3)
    assert not worse(found, 0.9, tpot_ms=29.5, output_tokens_per_s=27)


@pytest.mark.slow
def test_split_and_speculative_pairings_left_out(runs, validation):
    found = validation.new_pairing[runs["file"] == SCALE]
    assert not worse(found, tpot_ms=12.6, output_tokens_per_s=12.6)
    assert not worse(found, 0.9, output_tokens_per_s=40)


@pytest.mark.slow
@pytest.mark.parametrize("mode", MODES)
def test_ranges_hold_most_runs_left_out(runs, validation, mode):
    for label, found in ((MEASURED, validation.new_pairing), (SIMILAR, validation.new_model)):
        ends = range_of(shipped_fit(), label, mode)
        assert 0.72 <= share_inside(found[runs["mode"] == mode], ends) <= 0.9
        assert "split" in mode or ends["slow"] / ends["fast"] <= 1.6


@pytest.mark.slow
def test_six_runs_calibrate_a_setup(validation):
    assert not worse(validation.calibrated, tpot_ms=2.8, output_tokens_per_s=3.2)
