"""Fit a model's widths to its parameter counts, for a model whose dimensions are not yet known."""

import math
from collections.abc import Callable, Collection, Mapping
from typing import Any

from planner.errors import InputError
from planner.shapes.checked import checked
from planner.shapes.notes import short_count
from planner.shapes.shape import Shape, build
from planner.shapes.spec import Spec

# Usual proportions, from Llama 3 and Qwen3. They set how a sketch splits over GPUs, but not its parameter counts.
HEAD_DIM = 128
KV_HEADS = 8
VOCAB_SIZE = 128_256
EXPERTS_PER_TOKEN = 8
HEADS_STEP = 8  # so that a sketch can be split over the GPUs of one node
SQUARES_PER_LAYER = 12  # a layer has about 12 × hidden size² parameters (Kaplan et al. 2020)
MOST_EMBEDDING_SHARE = 0.25  # of the active parameters; a small model gets a smaller vocabulary
ROUTED_SHARE = 0.4  # of the active parameters; what attention and embeddings leave goes to a shared expert

Values = dict[str, Any]


def guessed_dimensions(sizes: Mapping[str, int], active_params: int) -> dict[str, int]:
    """Usual values for the dimensions that a parameter count does not settle."""
    head_dim = sizes.get("head_dim", HEAD_DIM)
    kv_heads = sizes.get("kv_heads", math.gcd(sizes.get("heads", KV_HEADS), KV_HEADS))
    estimate = math.sqrt(active_params / (SQUARES_PER_LAYER * sizes["layers"]))
    hidden = sizes.get("hidden_size", max(1, int(estimate / HEAD_DIM)) * HEAD_DIM)
    step = math.lcm(kv_heads, HEADS_STEP)
    return {
        "hidden_size": hidden,
        "heads": max(1, round(hidden / head_dim / step)) * step,
        "kv_heads": kv_heads,
        "head_dim": head_dim,
        "vocab_size": max(1, min(VOCAB_SIZE, int(active_params * MOST_EMBEDDING_SHARE / (2 * hidden)))),
    }


def fitted(values: Values, total: int | None, active: int | None, given: Collection[str]) -> Shape:
    """The model with exactly `total` parameters and very nearly `active` in use. A count not given is kept."""
    values = values | {"estimated_widths": True, "other_params": 0}
    towers, routed = values.get("tower_params", 0), values.get("experts", 0) > 1
    total = total or _shape(values).total_params
    if not active and routed and not values.get("expert_width") and not values.get("mlp_width"):
        raise InputError("A sketch with experts needs 'active_params' as well as 'total_params'.")
    active = active or (_shape(values).active_params if routed else total)
    if active > total:
        raise InputError(
            f"'active_params' ({short_count(active)}) cannot exceed 'total_params' ({short_count(total)})."
        )
    idle = total - towers - active
    free = "shared_width" if idle > 0 else "mlp_width"
    for key in ("mlp_width", "expert_width", "shared_experts"):
        if key in given:
            raise InputError(f"Give '{key}' or the parameter counts, not both: it is fitted to them.")
    if idle > 0:
        values = _with_experts(values, idle, active, given)
    elif routed:
        raise InputError("A model with experts needs 'active_params' below 'total_params'.")
    values[free] = _solved(values, free, lambda shape: shape.total_params, total)
    if values[free] < (free == "mlp_width"):
        raise InputError(
            f"{short_count(active)} active parameters are too few for these dimensions. "
            "Raise the count, or lower layers, hidden_size, kv_heads or experts_per_token."
        )
    return _shape(values | {"other_params": max(0, total - _shape(values).total_params)})


def _with_experts(values: Values, idle: int, active: int, given: Collection[str]) -> Values:
    """Choose the experts' number and width so that those a token does not use hold `idle` parameters."""
    count = values.get("experts", 0)
    used = values.get("experts_per_token") or max(1, min(EXPERTS_PER_TOKEN, count // 4 if count else EXPERTS_PER_TOKEN))
    used = max(used) if isinstance(used, tuple) else used
    values = values | {"experts_per_token": used, "shared_experts": 0, "shared_width": 0}
    if "experts" not in given:
        values["experts"] = used + max(1, math.ceil(idle * used / (active * ROUTED_SHARE)))
    width = _solved(values, "expert_width", lambda shape: shape.text_params - shape.active_params, idle)
    return values | {"expert_width": max(1, width + 1)}


def _solved(values: Values, key: str, measure: Callable[[Shape], int], target: int) -> int:
    """The largest value of `key` at which the measure, which is linear in it, is within the target."""
    at_one, at_two = (measure(_shape(values | {key: size})) for size in (1, 2))
    if at_one == at_two:
        raise InputError("The parameter counts cannot be met: this model has no MLP or unused experts to resize.")
    return 1 + (target - at_one) // (at_two - at_one)


def _shape(values: Values) -> Shape:
    return build(checked(Spec, values), "")
