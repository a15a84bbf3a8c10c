"""The ways of serving that a calibration's runs show, and those that they do not."""

import warnings

import pandas as pd

from planner.calibration.reading.rows import PLACE, Refusal
from planner.calibration.reading.sources import listed
from planner.calibration.replicas import is_split
from planner.errors import InputWarning

PLAIN = "together"
MODES = (PLAIN, "together with speculation", "split", "split with speculation")


def modes_of(runs: pd.DataFrame, names: tuple[str, ...] = MODES) -> "pd.Series[str]":
    """Other `names` are in the order of MODES."""
    return (2 * is_split(runs) + runs["speculative"].astype(bool)).map(dict(enumerate(names)))


def coverage(runs: pd.DataFrame) -> list[str]:
    """A sentence for each GPU on which some way of serving had no run."""
    sentences = []
    for gpu, modes in modes_of(runs).groupby(runs["gpu"], sort=False):
        shown = [mode for mode in MODES if mode in set(modes)]
        if others := [mode for mode in MODES if mode not in shown]:
            sentences.append(
                f"On {gpu}, the runs were served {', or '.join(shown)}. The factors also apply, untested, to serving "
                f"{', or '.join(others)}."
            )
    return sentences


def warn_of_gaps(runs: pd.DataFrame) -> None:
    """Name what the factors will be trusted for, though these runs do not show it."""
    plain = (modes_of(runs) == PLAIN).groupby(runs["gpu"], sort=False).any()
    if not plain.all():
        _warn(
            f"No run on {', '.join(plain.index[~plain])} was served together without speculation, but the factors "
            "will change those estimates too. Add such runs, or use the file only for serving like that measured."
        )
    guessing = runs[runs["speculative"].astype(bool)]
    unknown = {"draft_tokens": guessing["draft_tokens"].isna(), "accepted_tokens": ~(guessing["accepted_tokens"] > 0)}
    gaps = [
        Refusal(place, f"no {' or '.join(row.index[row])}.")
        for place, (_, row) in zip(guessing[PLACE], pd.DataFrame(unknown).iterrows(), strict=True)
        if row.any()
    ]
    if gaps:
        _warn(f"Some runs do not say how well they guessed, so the fit cannot tell that from speed:\n{listed(gaps)}")


def _warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=3)
