"""The coefficients of the speed and memory models, and how far their predictions can be trusted."""

from planner.formula import Given, Input, Table
from planner.rules import units as u

BASE, CALIBRATION = "base", "calibration"


def _coefficient(label: str, meaning: str) -> Input:
    return Input(label, u.FACTOR, meaning, 1, low=1e-6, high=1e6)


class Tuning(Table, title="Speed coefficients", prefix="tuning"):
    """A coefficient is its base value times a factor each for the GPU's generation, the engine and the calibration."""

    name = Given("Applies to", u.TEXT, "'base' holds the values; every other column multiplies them.")
    layer_us = _coefficient("Time for a layer (µs)", "Launching its kernels, whatever the load.")
    expert_layer_us = _coefficient("Extra for a layer of experts (µs)", "Routing and gathering.")
    all_reduce_us = _coefficient("Time to sync two GPUs (µs)", "It grows with the logarithm of their number.")
    network_us = _coefficient("Extra to sync across servers (µs)", "The network's latency.")
    weight_bandwidth = _coefficient("Share of bandwidth on weights", "Reached while reading weights.")
    cache_bandwidth = _coefficient("Share of bandwidth on the cache", "Reached while reading the cache.")
    link_bandwidth = _coefficient("Share of link speed", "Reached between GPUs.")
    dense_compute = _coefficient("Share of compute on dense layers", "Of the GPU's peak rate.")
    expert_compute = _coefficient("Share of compute on experts", "Of the GPU's peak rate.")
    attention_compute = _coefficient("Share of compute on attention", "Of the GPU's peak 16-bit rate.")
    host_us = _coefficient("Host time for a request (µs)", "Scheduling and sampling, in each step.")
    stall = _coefficient("Share of a prompt that stalls others", "Reading one prompt holds up everyone's output.")
    queue = _coefficient("Prompts waited for", "By a request, when one other is in flight.")
    queue_power = _coefficient("Growth of that wait", "The power of the number of other requests.")


class Confidence(Table, title="Ranges", prefix="confidence"):
    name = Given("Evidence", u.TEXT, "How close the model and GPU are to ones that were measured.")
    slow = Input("Slow end", u.RATIO, "One real run in ten takes longer than this times the estimate.", low=1, high=10)
    fast = Input("Fast end", u.RATIO, "One in ten takes less than this times the estimate.", low=0.1, high=1)
