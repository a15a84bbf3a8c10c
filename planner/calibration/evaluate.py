"""Evaluating the planner's rules on benchmark runs: each run is one row of every table."""

import re
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from planner.calibration.reading.rows import FIGURES, UNSET, has_experts, states
from planner.calibration.replicas import is_split
from planner.catalog.catalog import shipped_catalog
from planner.catalog.engines import Release, release_changes
from planner.catalog.fitted import Fitted
from planner.catalog.rows import Row, Rows
from planner.catalog.speed import shipped_fit, tuning_rows
from planner.engine.frames import arrays_of
from planner.engine.requests import serving_tables
from planner.engine.tables import catalog_tables, columns_of
from planner.errors import InputError
from planner.formula import Array, Cell, Data, Evaluation
from planner.rules.askers import Asked
from planner.rules.inputs.assumptions import Assumptions
from planner.rules.inputs.coefficients import MemoryTuning
from planner.rules.inputs.hardware import AUTO, SPLIT, TOGETHER, WIDE_ABOVE_GPUS, Engine, Layout
from planner.rules.inputs.models import Model
from planner.rules.serving.rates import TunedSetup
from planner.rules.serving.runs import Run
from planner.rules.serving.setups import Setup
from planner.rules.units import NO, YES
from planner.scenario.catalog_only import catalog_under
from planner.scenario.raw import read_yaml, same_key
from planner.scenario.scenario import Scenario

# vLLM's start-up logs show more working memory before 0.13, and it has counted CUDA graphs since 0.21.
OLD_RELEASES, NEW_RELEASES = "before 0.13", "from 0.21"
FIRST_USUAL_RELEASE, FIRST_NEW_RELEASE = (0, 13), (0, 21)
NEWEST_RUNS = pd.Timestamp("2026-07-18", tz="UTC")  # of those fitted to. A plan assumes no progress since
YEAR = pd.Timedelta(days=365.25)
MOST_AGE_YEARS = 1  # about as far back as they go
USUAL_DRAFT_TOKENS = 3  # for a speculative run that does not say: the commonest in published runs


def fitted_scenario(fitted: Fitted | None = None) -> Scenario:
    """The catalog alone, with these coefficients or the shipped ones."""
    catalog = shipped_catalog() | {"speed": tuning_rows(fitted)}
    return Scenario("", {}, catalog, {}, "", catalog)


def calibrated_scenario(path: Path) -> Scenario:
    """The catalog under a calibration file."""
    raw = read_yaml(path)
    if same_key(raw, "speed") is None:
        raise InputError(f"{path} has no `speed` section, so it is not a calibration. `planner calibrate` writes one.")
    return catalog_under(raw, str(path))


def tuned(name: str) -> Cell:
    """The column that holds a coefficient's value for each run."""
    return (Run() if name in Run.columns else TunedSetup()).cell(name)


def evaluate_runs(runs: pd.DataFrame, scenario: Scenario, fitted: Fitted | None = None) -> Evaluation:
    """The best estimate for each run: the overhead is that of its engine's release, without the planner's margin."""
    fitted = fitted or shipped_fit()
    evaluation = Evaluation(catalog_tables(scenario) | _run_tables(runs, scenario.rows("engines"), fitted))
    factors = [fitted["releases"].get(scope, {}) | {"margin_gib": 0} for scope in release_scopes(runs, evaluation)]
    for name in MemoryTuning.inputs():
        values = evaluation[tuned(name)] * np.array([row.get(name, 1) for row in factors])
        evaluation = evaluation.with_column(tuned(name), values)
    return evaluation


def evaluated(runs: pd.DataFrame, fitted: Fitted) -> Evaluation:
    """The runs under a fit, with no calibration."""
    return evaluate_runs(runs, fitted_scenario(fitted), fitted)


def _vllm_releases(runs: pd.DataFrame) -> list[Release | None]:
    """For each run, its release of vLLM, or None if it does not say."""

    @cache
    def release(engine: str, version: object) -> Release | None:
        match = re.match(r"v?(\d{1,4})\.(\d{1,4})", str(version)) if engine == "vllm" else None
        return (int(match[1]), int(match[2])) if match else None

    return list(map(release, runs["engine"], runs["engine_version"]))


def releases(runs: pd.DataFrame) -> list[str | None]:
    """For each run, its span of vLLM releases; empty for the usual one, and None if it does not say."""

    def span(release: Release) -> str:
        if release < FIRST_USUAL_RELEASE:
            return OLD_RELEASES
        return NEW_RELEASES if release >= FIRST_NEW_RELEASE else ""

    return [span(release) if release else None for release in _vllm_releases(runs)]


def release_scopes(runs: pd.DataFrame, evaluation: Evaluation) -> list[str]:
    """Which factors on the overhead apply to each run; empty if none do."""
    sizes = np.where(evaluation[Setup.large_gpu], "large", "small")
    return [f"{span}, {size} GPU" if span else "" for span, size in zip(releases(runs), sizes, strict=True)]


def _engines(runs: pd.DataFrame, current: Rows) -> tuple[Rows, list[str]]:
    """A row for each engine and release among the runs, and how each run's release ends its engine's name."""
    releases = _vllm_releases(runs)
    endings = {release: f" {release[0]}.{release[1]}" for release in set(releases) if release}
    older = {f"vllm{ending}": current["vllm"] | release_changes(release) for release, ending in endings.items()}
    return current | older, [endings[release] if release else "" for release in releases]


def _memory_shares(runs: pd.DataFrame, engines: list[Row]) -> Array:
    """A run that is left with the planner's default takes its release's, if it names one."""
    usual, shares = Assumptions.inputs()["memory_utilization"].default, runs["memory_utilization"]
    left = ~states(runs, "memory_utilization") & (shares == usual)
    of_release = np.array([engine.get("memory_share", usual) for engine in engines], float)
    return np.where(left, of_release, shares.to_numpy(float))


def _layouts(runs: pd.DataFrame, pool: str = "") -> pd.DataFrame:
    """Of the replicas that write or, with "prefill_", of those that read prompts.

    A run has expert parallelism only if it says so, by an `ep` above 1 or of yes. Only a wide pool of a split run is
    taken to have redundant experts.
    """
    spread = ~runs[f"{pool}ep"].fillna("").astype(str).str.lower().isin(UNSET | {"1", "1.0"})
    dp_attention = runs[f"{pool}dp_attention"].astype(bool)
    whole = np.where(dp_attention | (spread & has_experts(runs)), YES, NO)
    tp, pp = runs[f"{pool}tp"].astype(float), 1.0 if pool else runs["pp"].astype(float)
    may_copy = dp_attention & (tp > WIDE_ABOVE_GPUS) & (runs["prefill_workers"] > 0)
    shape = {"name": "", "tp": tp, "pp": pp, "dp_attention": dp_attention}
    return pd.DataFrame(shape | {"whole_experts": whole, "may_copy_experts": may_copy})


def _age_years(runs: pd.DataFrame) -> Array:
    """0 for a run that has no date in the form 2026-07-18 or 2026-07, or is newer than the measurements."""
    dates = pd.to_datetime(runs["date"], format="ISO8601", errors="coerce", utc=True)
    years: Array = ((NEWEST_RUNS - dates) / YEAR).clip(0, MOST_AGE_YEARS).fillna(0).to_numpy(float)
    return years


def draft_tokens(runs: pd.DataFrame) -> "pd.Series[float]":
    enough = np.fmax(USUAL_DRAFT_TOKENS, np.ceil(runs["accepted_tokens"] - 1))
    return runs["draft_tokens"].fillna(runs["speculative"].astype(bool) * enough)


def _requests(runs: pd.DataFrame, models: Array, releases: list[str], engines: Rows) -> pd.DataFrame:
    """One request for each run, with a set-up of its own. An encoder writes no answer."""
    writes = runs[FIGURES].map(lambda figures: figures["encoder"] == NO)
    context = runs["input_tokens"].astype(float) + runs["output_tokens"].where(writes, 0)
    own_engines = [engines[engine + release] for engine, release in zip(runs["engine"], releases, strict=True)]
    return runs[["gpu", "weights", "kv_cache", "engine", "output_tokens", "prefix_hit_rate"]].assign(
        setup=np.arange(1, len(runs) + 1),
        model=models,
        context=context,
        longest_tokens=runs["max_model_len"].fillna(context),
        release=releases,
        memory_utilization=_memory_shares(runs, own_engines),
        age_years=_age_years(runs),
        serving=np.where(is_split(runs), SPLIT, TOGETHER),
        layout=AUTO,
        cautious=False,
        **Asked._field_defaults,
        draft_tokens=draft_tokens(runs),
        accepted_tokens=runs["accepted_tokens"].where(runs["accepted_tokens"] >= 1),
    )


def _run_tables(runs: pd.DataFrame, current_engines: Rows, fitted: Fitted) -> Data:
    """Each run is tried on its own layout alone. Its model may be any config, so models are named by number."""
    model_of = pd.Series(pd.factorize(runs[FIGURES].map(id))[0]).astype(str)
    firsts = model_of.drop_duplicates()
    models = [row | {"name": name} for row, name in zip(runs[FIGURES].iloc[firsts.index], firsts, strict=True)]
    engines, releases = _engines(runs, current_engines)
    requests = _requests(runs, model_of.to_numpy(object), releases, engines)
    shared = fitted["statistics"] | {f"ttft_{end}": ratio for end, ratio in fitted["ttft_range"].items()}
    split, own = is_split(runs).to_numpy(), requests["setup"].to_numpy()
    layouts = pd.concat([_layouts(runs), _layouts(runs[split], "prefill_")])
    tried = pd.DataFrame({"setup": np.concatenate([own, own[split]]), "layout": np.arange(1, len(layouts) + 1)})
    pools = {
        "reader": np.where(split, len(runs) + np.cumsum(split), own),
        "prefill_replicas": np.where(split, runs["prefill_workers"], 0),
    }
    return serving_tables(requests, tried) | {
        Model: columns_of(Model, models),
        Engine: columns_of(Engine, [row | {"name": name} for name, row in engines.items()]),
        Layout: arrays_of(layouts),
        Run: arrays_of(runs[["concurrency", "load", "latency_stat", "max_model_len"]].astype({"concurrency": float}))
        | pools
        | {name: np.array([value]) for name, value in shared.items()},
    }
