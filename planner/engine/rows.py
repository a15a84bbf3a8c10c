"""Sizing rows of model, GPU, context and users. Memory and speed are worked out once for each distinct request."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import cpu_count

import numpy as np
import pandas as pd

from planner.engine.frames import frame_of
from planner.engine.requests import Requests
from planner.engine.tables import Columns, numbered
from planner.formula import Array, Data, Evaluation
from planner.progress import Progress, awaited, threads
from planner.rules.askers import Asker
from planner.rules.grid.rows import GridRow, shown_axis
from planner.rules.inputs.asks import GRID_AXES, LOAD_AXES, REQUEST_AXES, SETUP_AXES, Axes, Combination, place_column

BLOCK_ROWS = 2**17  # many rows are evaluated in blocks, to bound memory and use every core
BLOCK_REQUESTS = 2**13
MOST_THREADS = 4
KEY_AXES = GRID_AXES[:4]
WHOLE_AXES = ("context", "users")
RESULTS = (
    *("feasible", "reason", "kv_gib", "weights_gib", "serving", "layout_name", "tp", "pp", "replicas"),
    *("fewest_gpus", "together_gpus", "tpot_ms", "ttft_ms"),
    *("cost_per_month", "cost_per_m_output_tokens", "cost_per_user", "cost_per_m_tokens", "limit"),
    *("fast_gpus", "slow_gpus", "cost_per_month_low", "cost_per_month_high", "output_tokens_per_s"),
    *("output_tokens_per_s_low", "output_tokens_per_s_high", "evidence", "quality_risk"),
    *("prefill_layout", "prefill_gpus", "decode_gpus"),
)
PUBLIC_NAMES = {"fewest_gpus": "gpus", "fast_gpus": "gpus_low", "slow_gpus": "gpus_high", "layout_name": "layout"}
RESULT_COLUMNS = {PUBLIC_NAMES.get(name, name): name for name in RESULTS}


def asked_column(axis: str) -> str:
    """The result's column for an axis. Where the result has one of that name, that holds what was chosen."""
    return f"asked_{axis}" if axis in RESULT_COLUMNS else axis


def groups(places: pd.DataFrame, axes: Sequence[str]) -> "pd.Series[int]":
    """For each row, which distinct combination of some axes it has, counting from 0 in order of appearance."""
    return places.groupby([axis for axis in places if axis in axes], sort=False).ngroup()


def _place_columns(places: pd.DataFrame, axes: Sequence[str]) -> Columns:
    first = np.ones(1, dtype=np.intp)
    return {place_column(axis): places[axis].to_numpy(np.intp) + 1 if axis in places else first for axis in axes}


@dataclass(frozen=True)
class Rows:
    """A grid's rows, or a caller's own."""

    axes: Columns  # the table Axes: the values of each axis
    places: pd.DataFrame  # which of them each row has, from 0. An axis that is not shown has one value
    shown: Sequence[str]  # the axes that the result has columns for

    def tables(self, requests: Requests, part: slice = slice(None)) -> Data:
        places = self.places.iloc[part]
        request_of = groups(places, REQUEST_AXES)
        distinct = places[~request_of.duplicated()]
        positions = requests.add(Asker.GRID, groups(distinct, SETUP_AXES).to_numpy())
        return {
            Axes: self.axes,
            Combination: numbered(len(distinct)) | _place_columns(distinct, REQUEST_AXES),
            GridRow: {"deployment": positions[request_of.to_numpy()]} | _place_columns(places, LOAD_AXES),
        }

    @property
    def _columns(self) -> dict[str, str]:
        return {asked_column(axis): shown_axis(axis) for axis in self.shown} | RESULT_COLUMNS

    def _results(self, evaluation: Evaluation) -> Columns:
        return {name: evaluation.column(GridRow, column) for name, column in self._columns.items()}

    def frame(self, evaluation: Evaluation) -> pd.DataFrame:
        """The result, from an evaluation that holds these rows' tables."""
        return frame_of(self._results(evaluation), WHOLE_AXES)

    def frame_in_blocks(self, catalogs: Data, request_count: int, progress: Progress) -> pd.DataFrame:
        """The result. It is quickest if rows with the same request, of which there are so many, lie close together."""
        total = len(self.places)
        size = min(BLOCK_ROWS, BLOCK_REQUESTS * total // request_count)
        arrays: dict[str, Array] = {}

        def fill(start: int) -> int:
            requests, part = Requests(), slice(start, min(start + size, total))
            evaluation = Evaluation(catalogs | self.tables(requests, part) | requests.tables())
            for name, values in self._results(evaluation).items():
                if name not in arrays:  # another thread may get there first
                    arrays.setdefault(name, np.empty(total, values.dtype))
                arrays[name][part] = values
            return int(part.stop)

        with threads(min(cpu_count() or 1, MOST_THREADS)) as pool:
            for block in [pool.submit(fill, start) for start in range(0, total, size)]:
                progress(awaited(block), total)
        return frame_of({name: arrays[name] for name in self._columns}, WHOLE_AXES)


def axes_table(values: dict[str, Array]) -> Columns:
    """The values of each axis side by side, with empty cells under the shorter ones."""
    longest = max(map(len, values.values()))
    return numbered(longest) | {
        axis: np.append(own, np.full(longest - len(own), "" if own.dtype == object else np.nan, own.dtype))
        for axis, own in values.items()
    }
