"""Whether a calibration explains its runs well enough to be written."""

import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd

from planner.calibration.judging.record import Check
from planner.calibration.predict import TTFT_SCORED_UP_TO
from planner.calibration.reading.rows import PLACE, SPEED_MEASURES, Refusal
from planner.calibration.reading.sources import listed
from planner.calibration.replicas import is_split
from planner.errors import InputError, InputWarning

# Each limit is a factor between predicted and measured, either way. docs/calibration.md has those of published runs.
MOST_MEDIAN_MISS = 1.3
MOST_LEFT_OUT_MISS = 2
MOST_TTFT_MISS = 4  # TTFT is far noisier, and depends on how the benchmark starts its requests
MOST_RUN_MISS = 2.5
DOUBTFUL_RUN_MISS = 1.5
DOUBTFUL_CORRECTION = 2
WORST_NAMED = 3
STEADY_MEASURES = ["tpot_ms", "output_tokens_per_s"]


def _misses(ratios: pd.DataFrame) -> pd.DataFrame:
    speeds = ratios[list(SPEED_MEASURES)]
    return speeds.where(speeds >= 1, 1 / speeds)


def _cause(name: str, ratio: float) -> str:
    return f"its {name} is {1 / ratio:.2g} times what a fit to all the runs gives."


def outlier_checks(after: pd.DataFrame) -> Iterator[Check]:
    """The fit follows the majority, so a run that it still misses by far is not like the others."""
    for name in STEADY_MEASURES:
        yield Check(
            _misses(after)[name] > MOST_RUN_MISS,
            f"its {name} is {{times:.2g}} times what a fit to all the runs gives. Was its set-up as stated?",
            {"times": 1 / after[name]},
        )


def check_errors(runs: pd.DataFrame, after: pd.DataFrame, left_out: pd.DataFrame | None) -> None:
    """Each GPU is judged apart, since the file marks each as calibrated."""
    for gpu, own in runs.groupby("gpu"):
        scored = [name for name in SPEED_MEASURES if after.loc[own.index, name].notna().any()]
        if not scored:
            raise InputError(
                f"Nothing was written: no run on {gpu} can be scored. Give tpot_ms or output_tokens_per_s for a model "
                f"that writes, or ttft_ms at a concurrency of up to {TTFT_SCORED_UP_TO}."
            )
        for name in scored:
            lenient = name == "ttft_ms" and len(scored) > 1
            # A split run's TTFT is mostly the wait for prefill, which a small change in throughput moves manyfold.
            judged, limit = (own[~is_split(own)], MOST_TTFT_MISS) if lenient else (own, MOST_MEDIAN_MISS)
            _check_median(judged, name, after, limit, f"on {gpu} after the fit")
            if left_out is not None and not lenient:
                _check_median(own, name, left_out, MOST_LEFT_OUT_MISS, f"on {gpu} for runs left out of the fit")


def _check_median(runs: pd.DataFrame, name: str, ratios: pd.DataFrame, limit: float, where: str) -> None:
    misses = _misses(ratios)[name][runs.index].dropna()
    if (typical := float(np.exp(np.log(misses).median()))) > limit:
        worst = [
            Refusal(runs[PLACE][run], _cause(name, ratios[name][run])) for run in misses.nlargest(WORST_NAMED).index
        ]
        raise InputError(
            f"Nothing was written: the error stays large. The median miss in {name} {where} is a factor of "
            f"{typical:.2f}, and the limit is {limit}. Check the set-up, and calibrate one stack at a time. "
            f"The furthest off:\n{listed(worst)}"
        )


def warn_of_doubts(runs: pd.DataFrame, before: pd.DataFrame, after: pd.DataFrame) -> None:
    """Name what may be true, but is unusual."""
    misses = _misses(after)
    far = {
        run: Refusal(runs[PLACE][run], _cause(name, after[name][run]))
        for name in reversed(STEADY_MEASURES)
        for run in runs.index[misses[name] > DOUBTFUL_RUN_MISS]
    }
    if far:
        warnings.warn(f"Some runs are unlike the rest:\n{listed(list(far.values()))}", InputWarning, stacklevel=2)
    for name in STEADY_MEASURES:
        if (miss := _misses(before)[name].dropna()).size and miss.median() > DOUBTFUL_CORRECTION:
            message = (
                f"The runs' {name} is a factor of {miss.median():.1f} from the usual for this set-up. Is it right?"
            )
            warnings.warn(message, InputWarning, stacklevel=2)
            return
