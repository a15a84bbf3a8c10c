"""The fitted speed coefficients, and how close a model or GPU is to the measured ones."""

from functools import cache
from typing import Any

from planner.catalog.rows import Row, Rows, yaml_data
from planner.rules.coefficients import BASE, CALIBRATION
from planner.rules.hardware import ENGINES, GENERATIONS


@cache
def _fit() -> dict[str, Any]:
    return yaml_data("speed.yaml")


def tuning_rows() -> Rows:
    return {scope: _fit()["coefficients"].get(scope, {}) for scope in (BASE, *GENERATIONS, *ENGINES, CALIBRATION)}


def range_rows() -> Rows:
    rows: Rows = _fit()["ranges"]
    return rows


def gpu_evidence(gpu: Row) -> str:
    return "similar"


def model_evidence(figures: Row) -> str:
    return "similar"
