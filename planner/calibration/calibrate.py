"""Fitting the speed coefficients to a user's own runs, and writing them as a scenario fragment."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np
import pandas as pd
import yaml

from planner.calibration.evaluate import evaluate_runs, evaluated, fitted_scenario
from planner.calibration.fit import Unknown, fit, speed_targets
from planner.calibration.fit_checks import check_errors, outlier_checks, warn_of_doubts
from planner.calibration.judging.causes import failures, has_speed, refusals_of
from planner.calibration.judging.record import stall_check
from planner.calibration.modes import coverage, modes_of, warn_of_gaps
from planner.calibration.predict import error_percent, ratios
from planner.calibration.reading.rows import PLACE, SPEED_MEASURES, Refusal
from planner.calibration.reading.sources import Reading, listed
from planner.calibration.replicas import one_replica
from planner.catalog.fitted import Factors, Fitted
from planner.catalog.rows import Rows
from planner.errors import InputError, InputWarning
from planner.rules.inputs.coefficients import CALIBRATION, SpeedTuning, coefficients_of
from planner.rules.inputs.hardware import CALIBRATED
from planner.scenario.calibrated import generations_of
from planner.scenario.document import Document
from planner.scenario.reference_fit import RELATIVE_TO, reference_rows
from planner.scenario.schema import FORMAT_VERSION

MOST_RUNS = 5000
NOISE = 0.02  # about what is left in one set-up when all its runs are fitted
FOLDS = 6  # so that each of a handful of runs is left out alone
FEWEST_TO_LEAVE_OUT = 3


@dataclass(frozen=True)
class Calibration:
    runs: pd.DataFrame
    factors: Factors
    reference: Rows  # the coefficients that they multiply
    errors: pd.DataFrame  # median absolute errors, one row for each measure and way of serving
    skipped: list[Refusal]

    def text(self) -> str:
        """The file's content. It names no path."""
        notes = [
            "Written by `planner calibrate`. A scenario names this file under `calibration:`.",
            f"Fitted to {len(self.runs):,} runs with {', '.join(self.runs['engine'].unique())}.",
            f"The factors multiply the coefficients under `{RELATIVE_TO}`, and are converted once those are refitted.",
            "They apply on the GPUs below, for every model and engine.",
            *coverage(self.runs),
            *self.errors.to_string(index=False, na_rep="").splitlines(),
        ]
        document = {"format": FORMAT_VERSION} | _fragment(self.runs, self.factors)
        reference = yaml.safe_dump({RELATIVE_TO: self.reference}, sort_keys=False, default_flow_style=None)
        return "".join(f"# {note}\n" for note in notes) + yaml.safe_dump(document, sort_keys=False) + reference


def _fragment(runs: pd.DataFrame, factors: Factors) -> dict[str, object]:
    return {"speed": {CALIBRATION: factors}, "gpus": {gpu: {"evidence": CALIBRATED} for gpu in runs["gpu"].unique()}}


def _reference(runs: pd.DataFrame, fitted: Fitted) -> Rows:
    catalog = fitted_scenario(fitted).catalog
    generations = generations_of(runs["gpu"].unique(), {}, catalog)
    return reference_rows(catalog["speed"], {}, generations, set(runs["engine"]))


def calibration_factors(runs: pd.DataFrame, fitted: Fitted) -> Factors:
    """The factors that these runs call for. Those that they leave at 1 are not listed.

    A calibrated GPU is taken to run the engine that was measured, however old, so dates are dropped.
    """
    everyone = np.ones(len(runs))
    unknowns = [
        Unknown(name, CALIBRATION, everyone, declared.prior.spread)
        for name, declared in coefficients_of(SpeedTuning).items()
        if declared.prior.spread
    ]
    factors = fit(evaluated(runs.assign(date=None), fitted), unknowns, speed_targets(runs, everyone, NOISE))[
        CALIBRATION
    ]
    return {name: factor for name, factor in factors.items() if factor != 1}


def calibrated_ratios(runs: pd.DataFrame, fitted: Fitted, factors: Factors) -> pd.DataFrame:
    """Predicted over measured, under a calibration with these factors."""
    scenario = replace(fitted_scenario(fitted), document=cast(Document, _fragment(runs, factors)))
    return ratios(runs, evaluate_runs(runs, scenario, fitted))


def calibrate(reading: Reading, fitted: Fitted, skip_refused: bool = False) -> Calibration:
    """Fit to the runs that have a measured speed. One that cannot be believed stops it, unless those are skipped."""
    runs = _measured(reading.runs)
    refused = refusals_of(runs, fitted_scenario(fitted))
    skipped = [*reading.unread, *refused.values()]
    runs = one_replica(runs[~runs.index.isin(list(refused))])
    _stop_for(skipped, len(runs), skip_refused)
    runs = _without_stalls(runs)
    factors = calibration_factors(runs, fitted)
    if outliers := failures(runs, outlier_checks(calibrated_ratios(runs, fitted, factors))):
        skipped += outliers.values()
        runs = runs[~runs.index.isin(list(outliers))]
        _stop_for(skipped, len(runs), skip_refused)
        factors = calibration_factors(runs, fitted)
    stages = _stages(runs, fitted, factors)
    check_errors(runs, stages["after"], stages.get("left_out"))
    warn_of_doubts(runs, stages["before"], stages["after"])
    warn_of_gaps(runs)
    return Calibration(runs, factors, _reference(runs, fitted), _errors(stages, modes_of(runs)), skipped)


def _measured(given: pd.DataFrame) -> pd.DataFrame:
    runs = given[has_speed(given)]
    if runs.empty:
        raise InputError(f"No run has a measured speed. Give at least one of the columns {', '.join(SPEED_MEASURES)}.")
    if len(runs) > MOST_RUNS:
        raise InputError(f"{len(runs):,} runs are past the limit of {MOST_RUNS:,} for a calibration. Give fewer.")
    if silent := [Refusal(place, "no measured speed.") for place in given[PLACE].drop(runs.index)]:
        warnings.warn(f"Some runs are left out:\n{listed(silent)}", InputWarning, stacklevel=2)
    return runs


def _without_stalls(runs: pd.DataFrame) -> pd.DataFrame:
    if stalled := failures(runs, [stall_check(runs)]):
        message = (
            f"A few requests stalled in some runs, so only their TPOT is fitted:\n{listed(list(stalled.values()))}"
        )
        warnings.warn(message, InputWarning, stacklevel=2)
        runs = runs.copy()
        runs.loc[runs.index.isin(list(stalled)), ["ttft_ms", "output_tokens_per_s"]] = np.nan
    return runs


def _stop_for(refusals: Sequence[Refusal], others: int, skip_refused: bool) -> None:
    if refusals and not (skip_refused and others):
        advice = f"\nTo fit only the other {others:,}, add --skip-refused." if others else ""
        raise InputError(f"Nothing was written, since these runs cannot be used:\n{listed(refusals)}{advice}")


def _stages(runs: pd.DataFrame, fitted: Fitted, factors: Factors) -> dict[str, pd.DataFrame]:
    """Predicted over measured: before the fit, after it, and with each run left out of it."""
    stages = {"before": calibrated_ratios(runs, fitted, {}), "after": calibrated_ratios(runs, fitted, factors)}
    if len(runs) >= FEWEST_TO_LEAVE_OUT:
        fold_of = np.arange(len(runs)) % FOLDS
        stages["left_out"] = pd.concat(
            calibrated_ratios(runs[fold_of == fold], fitted, calibration_factors(runs[fold_of != fold], fitted))
            for fold in np.unique(fold_of)
        )
    return stages


def _errors(stages: dict[str, pd.DataFrame], modes: "pd.Series[str]") -> pd.DataFrame:
    """The way of serving is named only where there are several."""
    errors = [
        {"measure": name, "served": mode, "runs": count}
        | {f"error_{stage}_%": round(error_percent(found[name][own.index]), 1) for stage, found in stages.items()}
        for mode, own in modes.groupby(modes, sort=False)
        for name in SPEED_MEASURES
        if (count := int(stages["before"][name][own.index].count()))
    ]
    return pd.DataFrame(errors).drop(columns=[] if modes.nunique() > 1 else ["served"])
