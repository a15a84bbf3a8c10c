"""The fitted speed coefficients, and how close a model or GPU is to the measured ones."""

from functools import cache

from planner.catalog.fitted import Fitted, GpuRecord, ModelRecord, ShippedFit
from planner.catalog.rows import Row, Rows, number, yaml_data
from planner.rules.inputs.coefficients import BASE, CALIBRATION, neutral_values
from planner.rules.inputs.hardware import ENGINES, EXTRAPOLATED, GENERATIONS, MEASURED, SIMILAR
from planner.rules.units import YES

NEAREST_GENERATION = {"turing": "ampere", "other": "cdna3"}  # "other" takes the older of the two stacks without CUDA
MODEL_FIGURES = ("layers", "hidden_size", "attention_params", "mlp_params", "expert_params", "full_kv_elements")
SIMILAR_WITHIN = 3  # times the size of a measured model, either way; assumed


@cache
def shipped_fit() -> ShippedFit:
    """It is shared: do not change it."""
    fit: ShippedFit = yaml_data("speed.yaml")
    return fit


def tuning_rows(fitted: Fitted | None = None) -> Rows:
    """The base values, and the factors for each generation, each engine and a calibration."""
    coefficients = (fitted or shipped_fit())["coefficients"]
    rows: Rows = {}
    for scope in (BASE, *GENERATIONS, *ENGINES, CALIBRATION):
        measured = scope if coefficients.get(scope) else NEAREST_GENERATION.get(scope, scope)
        rows[scope] = dict(coefficients.get(measured, {}))
    return rows


def range_rows() -> Rows:
    return {name: dict(ends) for name, ends in shipped_fit()["ranges"].items()}


def gpu_record(gpu: Row) -> GpuRecord:
    """What is kept of a measured GPU."""
    return GpuRecord(
        name=gpu.get("name"),
        generation=gpu.get("generation"),
        bandwidth_gb_s=gpu.get("bandwidth_gb_s"),
        bf16_tflops=gpu.get("bf16_tflops"),
    )


def gpu_evidence(gpu: Row) -> str:
    """Measured if the fit saw this GPU, and similar if it saw one of its generation."""
    measured = shipped_fit()["gpus"]
    if gpu_record(gpu) in measured:
        return MEASURED
    return SIMILAR if any(other["generation"] == gpu.get("generation") for other in measured) else EXTRAPOLATED


def model_record(model: Row) -> ModelRecord:
    """What is kept of a measured model: its dimensions, its size at work, and the kinds of layer that it has."""
    kinds = {
        "experts": number(model, "expert_layers") > 0,
        "state": number(model, "state_layers") > 0,
        "sparse": number(model, "sparse_tokens") > 0,
        "encoder": model["encoder"] == YES,
    }
    used = number(model, "expert_params") * number(model, "experts_per_token") / max(number(model, "experts"), 1)
    return {
        "dimensions": [number(model, key) for key in MODEL_FIGURES],
        "active_params": round(number(model, "attention_params") + number(model, "mlp_params") + used),
        "kinds": [kind for kind, present in kinds.items() if present],
    }


def model_evidence(model: Row) -> str:
    """Measured if the fit saw many runs of these dimensions; similar if it saw a model of this kind and size."""
    own, models = model_record(model), shipped_fit()["models"]
    if any(other["dimensions"] == own["dimensions"] and other["well_measured"] for other in models):
        return MEASURED
    sizes = [other["active_params"] for other in models if other["kinds"] == own["kinds"]]
    near = any(size / SIMILAR_WITHIN <= own["active_params"] <= size * SIMILAR_WITHIN for size in sizes)
    return SIMILAR if near else EXTRAPOLATED


def with_neutral_values(speed: Rows) -> Rows:
    """An older fit lacks the newer coefficients, so those that bear on one server must have no effect."""
    if BASE not in speed:
        return speed
    lacking = {name: value for name, value in neutral_values().items() if name not in speed[BASE]}
    return speed | {BASE: speed[BASE] | lacking}
