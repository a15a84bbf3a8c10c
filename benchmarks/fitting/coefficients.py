"""Fitting the shipped coefficients to published measurements."""

from math import ceil
from pathlib import Path

import numpy as np
import pandas as pd

from planner.calibration.evaluate import OLD_RELEASES, evaluated, release_scopes, releases
from planner.calibration.fit import Target, Unknown, fit, rounded, speed_targets
from planner.calibration.modes import modes_of
from planner.calibration.predict import measured
from planner.calibration.reading.csv_files import csv_runs, read_runs_text
from planner.calibration.reading.rows import FIGURES, checked_runs
from planner.calibration.replicas import one_replica
from planner.catalog.catalog import shipped_catalog
from planner.catalog.fitted import Evidence, Factors, Fitted, MeasuredModel
from planner.catalog.speed import gpu_record, model_record
from planner.formula import Array
from planner.rules.inputs.coefficients import BASE, Coefficient, MemoryTuning, SpeedTuning, Tuning, coefficients_of
from planner.rules.serving.runs import Run
from planner.rules.serving.setups import Setup

SERVING, OTHER, SCALE, MEMORY = "serving.csv", "serving-other.csv", "serving-scale.csv", "memory.csv"
SPEED_FILES = (SERVING, OTHER, SCALE)
FOLDERS = {SERVING: "measurements", OTHER: "measurements", SCALE: "scale", MEMORY: "measurements"}
TOGETHER, DRAFT, SPLIT, SPLIT_DRAFT = MODES = ("together", "together, with a draft", "split", "split, with a draft")
# Chosen by the error on left-out models. Runs of one series share their errors, so n of them count as n^0.65.
FILE_WEIGHTS = {SERVING: 0.1, OTHER: 0.07, SCALE: 0.06}
SERIES = ["shape", "gpu", "engine", "weights", "source", "mode"]
SERIES_DISCOUNT = 0.35
SPEED_NOISE = 0.08
ACCEPTANCE = ("first_accepted", "next_accepted")
ACCEPTANCE_NOISE = 0.07  # the spread among runs of one model with one length of draft
MEMORY_NOISE = 0.003
MEMORY_TOLERANCE = 1e-6  # with so little noise, the fit closes in slowly
MARGIN_STEP_GIB = 0.25
PUBLISHED_MEMORY_SHARE = "90%"  # for runs that state none: the default of vLLM and TensorRT-LLM when they were made
FEWEST_WELL_MEASURED = 30  # runs with a TPOT


def read_measurements(folder: Path, *files: str) -> pd.DataFrame:
    """The runs in these files, each on one replica, with its `mode`.

    Models of the same depth, width and number of experts share a `shape`.
    """
    frames = []
    for file in files:
        path = folder / FOLDERS[file] / file
        typed = csv_runs(read_runs_text(path), path)
        for run in typed:
            run.values.setdefault("memory_utilization", PUBLISHED_MEMORY_SHARE)
        frames.append(checked_runs(typed, shipped_catalog()).assign(file=file))
    runs = one_replica(pd.concat(frames, ignore_index=True))
    sizes = runs[FIGURES].map(lambda row: (row["layers"], row["hidden_size"], row["experts"]))
    labels = runs["model"].map(lambda model: Path(model.removesuffix("/config.json")).name.split("--")[-1])
    return runs.assign(shape=labels.groupby(sizes).transform("first"), mode=modes_of(runs, MODES))


def _priors(declared: dict[str, Coefficient]) -> Factors:
    return {name: column.prior.value for name, column in declared.items()}


def unfitted() -> Fitted:
    return {
        "coefficients": {BASE: _priors(coefficients_of(Tuning))},
        "statistics": _priors(coefficients_of(Run)),
        "releases": {},
        "ttft_range": {"slow": 1, "fast": 1},
        "ranges": {},
    }


def _scoped(name: str, scopes: Array, spread: float) -> list[Unknown]:
    """One unknown for each scope that has runs."""
    return [Unknown(name, scope, scopes == scope, spread) for scope in sorted(set(scopes)) if scope and spread]


def _times(values: Factors, factors: Factors) -> Factors:
    return {name: rounded(value * factors.get(name, 1)) for name, value in values.items()}


def fit_memory(logs: pd.DataFrame) -> Fitted:
    """The priors, with the engine's overhead fitted to start-up logs."""
    fitted = unfitted()
    evaluation = evaluated(logs, fitted)
    everyone, scopes = np.full(len(logs), BASE, object), np.array(release_scopes(logs, evaluation), object)
    unknowns = [
        unknown
        for name, declared in coefficients_of(MemoryTuning).items()
        for scope in (everyone, scopes)
        for unknown in _scoped(name, scope, declared.prior.spread)
    ]
    target = Target("kv_gib_per_gpu", measured(logs, "kv_gib_per_gpu"), np.ones(len(logs)), MEMORY_NOISE)
    factors = fit(evaluation, unknowns, [target], MEMORY_TOLERANCE)
    fitted["coefficients"][BASE] = _times(fitted["coefficients"][BASE], factors.pop(BASE))
    fitted["coefficients"][BASE]["margin_gib"] = _margin_gib(logs, fitted)
    return fitted | {"releases": factors}


def is_current(logs: pd.DataFrame) -> Array:
    """Which logs name a release that the planner's margin must cover."""
    return np.array([span not in (None, OLD_RELEASES) for span in releases(logs)])


def _margin_gib(logs: pd.DataFrame, fitted: Fitted) -> float:
    """The least that keeps the planner's cache space below that of every log of a current release."""
    excess = evaluated(logs, fitted)[Run.kv_gib_per_gpu] - measured(logs, "kv_gib_per_gpu")
    return ceil(float(np.nanmax(excess[is_current(logs)], initial=0)) / MARGIN_STEP_GIB) * MARGIN_STEP_GIB


def run_weights(runs: pd.DataFrame) -> "pd.Series[float]":
    """How much each run counts, in the fit and in the ranges."""
    return runs["file"].map(FILE_WEIGHTS) * runs.groupby(SERIES)["file"].transform("size") ** -SERIES_DISCOUNT


def _with_acceptance(runs: pd.DataFrame, start: Fitted) -> Fitted:
    """The usual gain from a draft is fitted to the runs that measured it, so that it absorbs no error in speed."""
    stated = runs[runs["accepted_tokens"].notna() & runs["draft_tokens"].notna()]
    if stated.empty:
        return start
    everyone, declared = np.ones(len(stated)), coefficients_of(SpeedTuning)
    unknowns = [Unknown(name, BASE, everyone, declared[name].prior.spread) for name in ACCEPTANCE]
    target = Target("usual_accepted_tokens", measured(stated, "accepted_tokens"), everyone, ACCEPTANCE_NOISE)
    factors = fit(evaluated(stated, start), unknowns, [target])
    return start | {"coefficients": {BASE: _times(start["coefficients"][BASE], factors[BASE])}}


def fit_speed(runs: pd.DataFrame, start: Fitted) -> Fitted:
    """Fit the speed coefficients. `start` holds their priors, and the fitted overhead."""
    start = _with_acceptance(runs, start)
    evaluation = evaluated(runs, start)
    everyone, generations = np.full(len(runs), BASE, object), evaluation[Setup().gpu.generation]
    unknowns = []
    for name, declared in (coefficients_of(SpeedTuning) | coefficients_of(Run)).items():
        unknowns += _scoped(name, everyone, 0 if name in ACCEPTANCE else declared.prior.spread)
        unknowns += _scoped(name, generations, declared.prior.by_generation)
        unknowns += _scoped(name, runs["engine"].to_numpy(object), declared.prior.by_engine)
    factors = fit(evaluation, unknowns, speed_targets(runs, run_weights(runs).to_numpy(float), SPEED_NOISE))
    return start | {
        "coefficients": factors | {BASE: _times(start["coefficients"][BASE], factors[BASE])},
        "statistics": _times(start["statistics"], factors[BASE]),
    }


def evidence_records(runs: pd.DataFrame) -> Evidence:
    """The GPUs and models that the runs cover."""
    gpus = shipped_catalog()["gpus"]
    records = runs[FIGURES].map(model_record)
    models: list[MeasuredModel] = []
    for _, group in runs.groupby(records.map(str), sort=False):
        record = model_record(group[FIGURES].iloc[0])
        models.append({**record, "well_measured": bool(group["tpot_ms"].count() >= FEWEST_WELL_MEASURED)})
    return {"gpus": [gpu_record(gpus[name] | {"name": name}) for name in sorted(set(runs["gpu"]))], "models": models}
