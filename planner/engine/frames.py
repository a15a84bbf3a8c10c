"""Result tables as DataFrames."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING

import numpy as np

from planner.formula import Array
from planner.formula.table import LARGEST_INPUT

if TYPE_CHECKING:
    import pandas as pd


def frame_of(columns: dict[str, Array], whole: Collection[str] = ()) -> pd.DataFrame:
    """A frame in which the columns named in `whole`, which have no empty cells, are integers if they fit."""
    import pandas as pd  # slow to import, and a plan's workbook needs none

    series = {}
    for name, values in columns.items():
        values = (
            values.astype(np.int64)
            if name in whole and values.max(initial=0) < LARGEST_INPUT
            else np.require(values, requirements="W")
        )
        series[name] = pd.Series(values, dtype=values.dtype, copy=False)
    return pd.DataFrame(series, copy=False)
