"""Result tables as DataFrames."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from planner.formula import Array


def frame_of(columns: dict[str, Array], whole: Collection[str] = ()) -> pd.DataFrame:
    """A frame in which the columns named in `whole`, which have no empty cells, are integers."""
    series = {}
    for name, values in columns.items():
        values = values.astype(np.int64) if name in whole else np.require(values, requirements="W")
        series[name] = pd.Series(values, dtype=values.dtype, copy=False)
    return pd.DataFrame(series, copy=False)
