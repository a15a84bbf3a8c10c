"""Fitting the speed coefficients to a user's own runs, and writing them as a scenario fragment."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import yaml

from planner.catalog.rows import Row
from planner.catalog.speed import CALIBRATED, Fitted
from planner.engine.fit import Unknown, fit, speed_targets
from planner.engine.predict import error_percent, ratios
from planner.engine.run_rows import SPEED_MEASURES
from planner.engine.runs import evaluate_runs, evaluated, fitted_scenario
from planner.errors import InputError
from planner.rules.coefficients import CALIBRATION, SpeedTuning, coefficients_of
from planner.scenario.schema import FORMAT_VERSION

MOST_RUNS = 5000
NOISE = 0.03  # about what separates two runs of one set-up
FOLDS = 6  # so that each of a handful of runs is left out alone
FEWEST_TO_LEAVE_OUT = 3


@dataclass(frozen=True)
class Calibration:
    runs: pd.DataFrame
    factors: Row
    errors: pd.DataFrame  # median absolute errors, one row for each measure

    def text(self) -> str:
        """The file's content. It names no path."""
        notes = [
            "Written by `planner calibrate`. A scenario names this file under `calibration:`.",
            f"Fitted to {len(self.runs):,} runs with {', '.join(self.runs['engine'].unique())}.",
            "The factors multiply the shipped coefficients on the GPUs below, for every model and engine.",
            *self.errors.to_string(index=False, na_rep="").splitlines(),
        ]
        document = {"format": FORMAT_VERSION} | _fragment(self.runs, self.factors)
        return "".join(f"# {note}\n" for note in notes) + yaml.safe_dump(document, sort_keys=False)


def _fragment(runs: pd.DataFrame, factors: Row) -> Row:
    return {"speed": {CALIBRATION: factors}, "gpus": {gpu: {"evidence": CALIBRATED} for gpu in runs["gpu"].unique()}}


def calibration_factors(runs: pd.DataFrame, fitted: Fitted) -> Row:
    """The factors that these runs call for. Those that they leave at 1 are not listed."""
    everyone = np.ones(len(runs))
    unknowns = [
        Unknown(name, CALIBRATION, everyone, declared.prior.spread)
        for name, declared in coefficients_of(SpeedTuning).items()
        if declared.prior.spread
    ]
    factors = fit(evaluated(runs, fitted), unknowns, speed_targets(runs, everyone, NOISE))[CALIBRATION]
    return {name: factor for name, factor in factors.items() if factor != 1}


def calibrated_ratios(runs: pd.DataFrame, fitted: Fitted, factors: Row) -> pd.DataFrame:
    """Predicted over measured, under a calibration with these factors."""
    scenario = replace(fitted_scenario(fitted), document=_fragment(runs, factors))
    return ratios(runs, evaluate_runs(runs, scenario, fitted))


def calibrate(runs: pd.DataFrame, fitted: Fitted) -> Calibration:
    """Fit to the runs that have a measured speed, and score the result on them and on each left out."""
    runs = runs[(runs[list(SPEED_MEASURES)] > 0).any(axis="columns")]
    if runs.empty:
        raise InputError(f"No run has a measured speed. Give at least one of the columns {', '.join(SPEED_MEASURES)}.")
    if len(runs) > MOST_RUNS:
        raise InputError(f"{len(runs):,} runs are past the limit of {MOST_RUNS:,} for a calibration. Give fewer.")
    factors = calibration_factors(runs, fitted)
    stages = {"before": calibrated_ratios(runs, fitted, {}), "after": calibrated_ratios(runs, fitted, factors)}
    if len(runs) >= FEWEST_TO_LEAVE_OUT:
        fold_of = np.arange(len(runs)) % FOLDS
        stages["left_out"] = pd.concat(
            calibrated_ratios(runs[fold_of == fold], fitted, calibration_factors(runs[fold_of != fold], fitted))
            for fold in np.unique(fold_of)
        )
    errors = [
        {"measure": name, "runs": count}
        | {f"error_{stage}_%": round(error_percent(found[name]), 1) for stage, found in stages.items()}
        for name in SPEED_MEASURES
        if (count := int(stages["before"][name].count()))
    ]
    return Calibration(runs, factors, pd.DataFrame(errors))
