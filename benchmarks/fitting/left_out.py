"""How well the speed model predicts runs that it was not fitted to, and the ranges that follow."""

from dataclasses import dataclass
from functools import cached_property
from math import ceil

import numpy as np
import pandas as pd

from fitting.coefficients import DRAFT, SERVING, SPLIT, SPLIT_DRAFT, TOGETHER, fit_speed, run_weights
from planner.calibration.calibrate import calibrated_ratios, calibration_factors
from planner.calibration.evaluate import evaluated
from planner.calibration.predict import ratios
from planner.catalog.catalog import shipped_catalog
from planner.catalog.fitted import Factors, Fitted, Range
from planner.rules.inputs.hardware import CALIBRATED, EVIDENCE, EXTRAPOLATED, MEASURED, SIMILAR

SLOW_QUANTILE, FAST_QUANTILE = 0.9, 0.1
PAIRING = ["shape", "gpu", "engine", "mode"]
PAIRING_FOLDS = 10
RANGE_MODES = {"": (TOGETHER,), "draft_": (DRAFT,), "split_": (SPLIT, SPLIT_DRAFT)}  # by the prefix of their columns
SETUP = ["shape", "gpu", "engine", "weights", "kv_cache", "tp", "ep", "dp_attention", "source"]
CALIBRATION_RUNS = 6
FEWEST_OTHER_RUNS = 4
WIDEST_ON_A_SERVER = 1.6  # top over bottom: the project's goal for a range that a plan can use
SEED = 0
DIGITS = 2


def range_of(fitted: Fitted, label: str, mode: str) -> Range:
    prefix = next(prefix for prefix, modes in RANGE_MODES.items() if mode in modes)
    return Range(slow=fitted["ranges"][label][f"{prefix}slow"], fast=fitted["ranges"][label][f"{prefix}fast"])


def share_inside(found: pd.DataFrame, ends: Range) -> float:
    """The share of measured throughputs that lie inside a range."""
    return float(found["output_tokens_per_s"].dropna().between(ends["fast"], ends["slow"]).mean())


def _widest(first: Range, second: Range) -> Range:
    return Range(slow=max(first["slow"], second["slow"]), fast=min(first["fast"], second["fast"]))


def _narrowest(first: Range, second: Range) -> Range:
    return Range(slow=min(first["slow"], second["slow"]), fast=max(first["fast"], second["fast"]))


def _within_the_limit(ends: Range) -> Range:
    """Only the fast end gives way, since no order is sized by it. The range then holds fewer than 80% of runs."""
    least = ceil(ends["slow"] / WIDEST_ON_A_SERVER * 10**DIGITS) / 10**DIGITS
    return Range(slow=ends["slow"], fast=max(ends["fast"], least))


def _together(first: float, second: float) -> float:
    """The factor, of at least 1, by which two independent errors miss."""
    return float(np.exp(np.hypot(np.log(first), np.log(second))))


@dataclass(frozen=True)
class LeftOut:
    """Each table of ratios holds predicted over measured, by run and measure."""

    runs: pd.DataFrame
    start: Fitted  # every fit begins from the priors, so that nothing leaks from the runs left out

    def _fits_without(self, folds: "pd.Series[str] | pd.Series[int]") -> list[tuple[pd.DataFrame, Fitted]]:
        return [(left, fit_speed(self.runs.drop(left.index), self.start)) for _, left in self.runs.groupby(folds)]

    @staticmethod
    def _ratios(fits: list[tuple[pd.DataFrame, Fitted]]) -> pd.DataFrame:
        return pd.concat(ratios(left, evaluated(left, fitted)) for left, fitted in fits).sort_index()

    @cached_property
    def _model_fits(self) -> list[tuple[pd.DataFrame, Fitted]]:
        return self._fits_without(self.runs["shape"])

    @cached_property
    def new_model(self) -> pd.DataFrame:
        """Each model left out in turn."""
        return self._ratios(self._model_fits)

    @cached_property
    def _pairing_fits(self) -> list[tuple[pd.DataFrame, Fitted]]:
        return self._fits_without(self.runs.groupby(PAIRING).ngroup() % PAIRING_FOLDS)

    @cached_property
    def new_pairing(self) -> pd.DataFrame:
        """Each combination of model, GPU, engine and mode left out, a tenth of them at a time."""
        return self._ratios(self._pairing_fits)

    @cached_property
    def new_pairing_unaided(self) -> pd.DataFrame:
        """The same, without the accepted length that some runs state."""
        return self._ratios([(left.assign(accepted_tokens=np.nan), fitted) for left, fitted in self._pairing_fits])

    @cached_property
    def new_generation(self) -> pd.DataFrame:
        """Each GPU generation left out in turn."""
        generations = {name: gpu["generation"] for name, gpu in shipped_catalog()["gpus"].items()}
        return self._ratios(self._fits_without(self.runs["gpu"].map(generations)))

    @cached_property
    def calibrated(self) -> pd.DataFrame:
        """A set-up's other runs, after calibrating on six drawn at random. Its model was left out of the fit."""
        found = []
        for left, fitted in self._model_fits:
            for _, runs in left[left["file"] == SERVING].groupby(SETUP):
                if len(runs) >= CALIBRATION_RUNS + FEWEST_OTHER_RUNS:
                    own = runs.sample(CALIBRATION_RUNS, random_state=SEED)
                    found.append(calibrated_ratios(runs.drop(own.index), fitted, calibration_factors(own, fitted)))
        return pd.concat(found).sort_index()

    def _ends(self, slowness: "pd.Series[float]", weights: "pd.Series[float]") -> Range:
        """The 80% range of measured over predicted time."""
        slowness = slowness.dropna()
        shares, counted = [SLOW_QUANTILE, FAST_QUANTILE], weights[slowness.index].to_numpy(float)
        ends = np.quantile(slowness.to_numpy(), shares, weights=counted, method="inverted_cdf")
        slow, fast = ends.round(DIGITS).tolist()
        return Range(slow=slow, fast=fast)

    def _speed_ends(self, found: pd.DataFrame, weights: "pd.Series[float]") -> Range:
        return self._ends(pd.concat([1 / found["tpot_ms"], found["output_tokens_per_s"]]), weights)

    def _ranges(self, modes: tuple[str, ...]) -> dict[str, Range]:
        """For runs served in these ways. Where the ends for `measured` and `similar` would cross, both take the pooled one.

        An extrapolation may be wrong about both the model and the GPU, so it takes both errors, as independent.
        For that, a new model is one draw among models: each counts the same, however many runs it has.
        """
        weights = run_weights(self.runs).where(self.runs["mode"].isin(modes), 0)
        by_model = (weights / weights.groupby(self.runs["shape"]).transform("sum")).fillna(0)
        pooled = self._speed_ends(pd.concat([self.new_pairing, self.new_model]), weights)
        measured = _narrowest(self._speed_ends(self.new_pairing, weights), pooled)
        similar = _widest(self._speed_ends(self.new_model, weights), pooled)
        if SPLIT not in modes:
            measured, similar = _within_the_limit(measured), _within_the_limit(similar)
        model, gpu = self._speed_ends(self.new_model, by_model), self._speed_ends(self.new_generation, weights)
        slow, fast = _together(model["slow"], gpu["slow"]), 1 / _together(model["fast"], gpu["fast"])
        both = Range(slow=round(slow, DIGITS), fast=round(fast, DIGITS))
        return {CALIBRATED: measured, MEASURED: measured, SIMILAR: similar, EXTRAPOLATED: _widest(similar, both)}

    def ranges(self) -> dict[str, Factors]:
        """The table Confidence. A calibration may cover no draft or split serving, so it narrows only the plain range.

        Few models were measured in those ways, so their extrapolations are no surer than the plain one.
        """
        found = {prefix: self._ranges(modes) for prefix, modes in RANGE_MODES.items()}
        found[""][CALIBRATED] = self._speed_ends(self.calibrated, run_weights(self.runs))
        rows: dict[str, Factors] = {label: {} for label in EVIDENCE}
        for prefix, ranges in found.items():
            ranges[EXTRAPOLATED] = _widest(ranges[EXTRAPOLATED], found[""][EXTRAPOLATED])
            for label, ends in ranges.items():
                rows[label] |= {f"{prefix}slow": ends["slow"], f"{prefix}fast": ends["fast"]}
        return rows

    def ttft_range(self) -> Range:
        return self._ends(1 / self.new_model["ttft_ms"], run_weights(self.runs))
