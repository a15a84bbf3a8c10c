"""The coefficients of the speed and memory models, and how far their predictions can be trusted."""

from dataclasses import dataclass
from typing import NamedTuple

from planner.formula import Given, Input, Table
from planner.rules import units as u

BASE, CALIBRATION = "base", "calibration"
SMALLEST, LARGEST = 1e-6, 1e6


class Prior(NamedTuple):
    """A typical value, from which a fit starts and toward which it is pulled.

    The spreads are standard deviations of a logarithm: of the value itself, and of the factor for each GPU
    generation and each engine. With a spread of 0 the fit leaves it alone.
    """

    value: float
    spread: float
    by_generation: float = 0
    by_engine: float = 0


@dataclass(eq=False, kw_only=True)
class Coefficient(Input):
    prior: Prior
    neutral: float | None  # for older fits, which lack it: the value that leaves their one-server speeds as they were


def coefficient(
    label: str, meaning: str, *prior: float, low: float = SMALLEST, neutral: float | None = None
) -> Coefficient:
    return Coefficient(label, u.FACTOR, meaning, 1, low=low, high=LARGEST, prior=Prior(*prior), neutral=neutral)


def coefficients_of(table: type[Table]) -> dict[str, Coefficient]:
    return {name: column for name, column in table.columns.items() if isinstance(column, Coefficient)}


class SpeedTuning(Table):
    layer_us = coefficient("Fixed time in each layer (µs)", "Starting its work, whatever the load.", 40, 0.5, 0.3, 0.2)
    width_us = coefficient(
        "Time added by a layer's width (µs)", "In each layer, for every 4,096 of width.", 10, 0.7, 0.3, 0.2
    )
    full_layer_us = coefficient(
        "Time added by full attention (µs)", "In each layer without a window.", 10, 0.7, 0.3, 0.2
    )
    latent_layer_us = coefficient(
        "Time added by a latent cache (µs)", "Unpacking it, in each layer.", 30, 0.7, 0.3, 0.2
    )
    sparse_layer_us = coefficient("Time added by sparse attention (µs)", "Choosing tokens, in each layer.", 40, 0.7)
    state_layer_us = coefficient("Time added by a layer with state (µs)", "Linear and Mamba layers.", 20, 0.7)
    expert_layer_us = coefficient("Time added by a layer of experts (µs)", "Routing and gathering.", 25, 0.7, 0.45, 0.3)
    shared_expert_us = coefficient(
        "Time added by a shared expert (µs)", "A dense path beside the routed ones.", 15, 0.7, 0.15, 0.1
    )
    scaling_us = coefficient(
        "Time added by quantized weights (µs)", "Scaling, in a layer under 16 bits.", 5, 0.7, 0.3, 0.2
    )
    four_bit_us = coefficient(
        "Time added by 4-bit weights (µs)",
        "In each layer, on top of that for any quantized weights.",
        10,
        0.7,
        0.3,
        0.2,
    )
    four_bit_dense_us = coefficient(
        "Time added by 4-bit dense layers (µs)", "Converting their inputs, for each billion feed-forward weights.",
        10, 1, neutral=0.001,
    )  # fmt: skip
    all_reduce_us = coefficient("Time to sync GPUs (µs)", "Once, plus once for each doubling.", 4, 0.5, 0.45, 0.3)
    pcie_sync = coefficient(
        "Slowdown of syncing over PCIe (×)", "How many times longer it takes than on a fast link.", 2, 0.5
    )
    all_to_all_us = coefficient(
        "Time to reach other GPUs' experts (µs)", "In each layer of experts.", 20, 0.7, 0.4, 0.3
    )
    expert_copy_bytes = coefficient(
        "Traffic to an expert and back (bytes)",
        "For each number in a token. It is often sent in 8 bits.",
        3,
        0.2,
        neutral=4,
    )
    network_us = coefficient("Time added by syncing servers (µs)", "In each exchange over the network.", 50, 0.7)
    network_bandwidth = coefficient("Network speed reached", "As a share of the network's peak.", 0.65, 0.2)
    weight_bandwidth = coefficient(
        "Bandwidth reached on dense weights", "As a share of the memory's peak.", 0.8, 0.15, 0.15, 0.1
    )
    expert_bandwidth = coefficient(
        "Bandwidth reached on experts' weights", "As a share of the memory's peak.", 0.75, 0.2, 0.2, 0.15
    )
    four_bit_experts = coefficient(
        "Speed of reading 4-bit experts (×)", "In bytes a second, against larger ones.", 1, 0.4, neutral=1
    )
    busiest_gpu = coefficient(
        "Experts read by the busiest GPU (×)", "With experts spread, against an even share.", 1, 0.4, neutral=1
    )
    cache_bandwidth = coefficient(
        "Bandwidth reached on a 16-bit cache", "As a share of the memory's peak.", 0.75, 0.2, 0.2, 0.15
    )
    fp8_cache = coefficient(
        "Speed of reading an 8-bit cache (×)", "In bytes a second, against a 16-bit cache.", 0.85, 0.3, 0.15, 0.1
    )
    link_bandwidth = coefficient(
        "Link speed reached between GPUs", "As a share of the link's peak.", 0.6, 0.4, 0.3, 0.2
    )
    dense_compute = coefficient("Compute reached on dense layers", "As a share of the GPU's peak.", 0.65, 0.2, 0.2, 0.1)
    expert_compute = coefficient(
        "Compute reached on wide experts", "As a share of the GPU's peak.", 0.45, 0.4, 0.3, 0.2
    )
    narrow_expert = coefficient(
        "Width that halves an expert's speed",
        "A GPU's slice this wide computes at half the rate of a wide one.",
        100,
        1,
    )
    weight_only_compute = coefficient(
        "Compute speed on unpacked weights (×)", "Against plain 16-bit weights.", 0.8, 0.3
    )
    attention_compute = coefficient(
        "Compute reached on a prompt's attention", "As a share of the 16-bit peak.", 0.5, 0.3, 0.3, 0.2
    )
    cache_compute = coefficient(
        "Compute reached on an answer's attention", "As a share of the GPU's peak.", 0.55, 0.3, 0.2, 0.15
    )
    cache_unhidden = coefficient(
        "Cache work that does not overlap",
        "Of reading a cache and the arithmetic on it, a step takes the longer and this share of the shorter.",
        0.3, 0.5, neutral=1,
    )  # fmt: skip
    activation_bytes = coefficient(
        "Memory traffic in a layer (bytes)", "For each number that the layer passes on.", 40, 0.7, 0.3, 0.2
    )
    writing_cost = coefficient(
        "Arithmetic to write a token (×)", "Against that to read one token of a prompt.", 1, 0.5, 0.3, 0.2
    )
    unhidden = coefficient(
        "Arithmetic that reading does not hide", "Of the two, a step takes the longer and this share of the shorter.",
        0.3, 0.5, neutral=0.3,
    )  # fmt: skip
    host_us = coefficient(
        "CPU time for each request (µs)", "Scheduling and sampling, in each step.", 15, 0.7, 0.45, 0.4
    )
    pipeline_idle = coefficient(
        "Idle time for each pipeline stage", "What each stage after the first adds to the work.", 0.2, 0.7
    )
    stall = coefficient(
        "Share of prompt time that stalls answers",
        "Reading a prompt holds up other requests' output.",
        0.9,
        0.15,
        0,
        0.1,
    )
    prompt_launch = coefficient(
        "Time to start reading a prompt (×)", "Against the fixed time in a step.", 12, 0.7, 0.3, 0.4
    )
    interruption = coefficient(
        "Share of prompt start that stalls answers",
        "Of the time to start reading a prompt, and to read all experts for it.",
        0.3,
        0.5,
        0,
        0.4,
    )
    shared_start = coefficient(
        "Prompt length that halves its start", "As a share of the engine's step. Short prompts are started together.",
        0.125, 1, neutral=0.125,
    )  # fmt: skip
    receive_ms = coefficient("Time to receive a request (ms)", "Before the GPU starts on it.", 15, 0.7, 0, 0.3)
    queue = coefficient("Prompts that a request waits for", "When one other request is in flight.", 0.5, 0.7, 0, 0.3)
    queue_launch = coefficient(
        "Share of prompt start that is waited for", "For each prompt that is ahead in the queue.", 0.1, 1, 0, 0.4
    )
    queue_power = coefficient(
        "Growth of first-token wait with load",
        "The wait grows as this power of the number of other requests.",
        0.5,
        0.3,
        0,
        0.2,
    )
    prompt_sharing = coefficient(
        "Prompts that share a stall",
        "With experts spread, as a power of the GPUs: the others wait for those that read.", 0.7, 0.3, neutral=1,
    )  # fmt: skip
    expert_progress = coefficient(
        "Yearly speed-up on experts (×)",
        "For each year of a run's age, in fixed time and in reading experts.",
        1.2,
        0.2,
    )
    first_accepted = coefficient("First guesses that are right", "The share, in speculative decoding.", 0.8, 0.1)
    next_accepted = coefficient("Gain from each further guess (×)", "Against that from the guess before.", 0.65, 0.2)
    draft_step_us = coefficient(
        "Time added by guessing ahead (µs)", "In each step, however many the guesses.", 1000, 0.7, 0.4, 0.4
    )
    draft_host_us = coefficient(
        "CPU time for each guess (µs)", "Making and checking it, for each request.", 10, 1, 0.5, 0.5
    )
    draft_layers = coefficient("Fixed time of a guess (layers)", "As so many of the model's layers.", 2, 0.7)
    draft_cache = coefficient("Cache time of a guess (×)", "Against that of the request's first token.", 0.5, 0.7)
    handover_ms = coefficient("Time to hand a request over (ms)", "Beside that to send its cache.", 150, 1, 0.5, 0.7)
    prefill_queue = coefficient(
        "Prompts waited for at half load", "On GPUs that only read prompts.", 1.5, 0.7, 0.4, 0.5
    )
    prefill_wait_ms = coefficient(
        "Further wait at half load (ms)", "In split serving, however short the prompts.", 700, 1, 0.5, 0.7
    )


def neutral_values() -> dict[str, float]:
    return {name: each.neutral for name, each in coefficients_of(SpeedTuning).items() if each.neutral is not None}


class MemoryTuning(Table):
    logit_bytes = coefficient(
        "Memory to choose a token (bytes)", "For each word of the vocabulary and request.", 16, 0.5, low=0
    )
    runtime_gib = coefficient("Memory of the engine's runtime (GiB)", "On each GPU, whatever the model.", 0.3, 1, low=0)
    collectives_gib = coefficient("Buffers between GPUs (GiB)", "On each GPU that shares a layer.", 1, 1, low=0)
    # These two are set from start-up logs, and not fitted: see docs/accuracy.md.
    pcie_collectives_gib = coefficient(
        "Buffers between GPUs on PCIe (GiB)", "On each GPU that shares a layer without a fast link.", 0.5, 0, low=0
    )
    compressor_gib = coefficient("Compressed attention's memory (GiB)", "Its working memory on a GPU.", 8.4, 0, low=0)
    margin_gib = coefficient("Memory margin (GiB)", "Kept free on each GPU, so that what fits starts.", 1, 0, low=0)


class Tuning(MemoryTuning, SpeedTuning, title="Speed coefficients", prefix="tuning"):
    """A coefficient is its base value times a factor each for the GPU's generation, the engine and the calibration."""

    name = Given("Applies to", u.TEXT, "'base' holds the values; every other column multiplies them.")


def _slow(label: str) -> Input:
    return Input(label, u.RATIO, "One real run in ten takes longer than this times the estimate.", low=1, high=10)


def _fast(label: str) -> Input:
    return Input(label, u.RATIO, "One in ten takes less than this times the estimate.", low=0.1, high=1)


class Confidence(Table, title="Ranges", prefix="confidence"):
    name = Given("Evidence", u.TEXT, "How close the model and GPU are to ones that were measured.")
    slow = _slow("Slow end")
    fast = _fast("Fast end")
    draft_slow = _slow("Slow end, guessing ahead")
    draft_fast = _fast("Fast end, guessing ahead")
    split_slow = _slow("Slow end, split")
    split_fast = _fast("Fast end, split")
