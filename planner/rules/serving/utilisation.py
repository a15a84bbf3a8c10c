"""Where a token's time goes, and how much of the GPUs' peak rates is used."""

from planner.formula import Formula, Unit, if_, max_
from planner.rules import units as u
from planner.rules.serving.candidates import Candidate

# Label, unit and meaning. Those in ms add up to the time for a token.
STEP_FIGURES: dict[str, tuple[str, Unit, str]] = {
    "fixed_ms": ("Fixed costs", u.MS, "Starting each layer's work, syncing GPUs and the host's bookkeeping."),
    "weights_ms": ("Reading weights", u.MS, "The dense weights, and the experts that the requests touch."),
    "arithmetic_ms": ("Arithmetic", u.MS, "With traffic between GPUs: the part that reading weights does not hide."),
    "cache_ms": ("Reading caches", u.MS, "Looking back over every conversation in the step."),
    "stall_ms": ("Others' prompts", u.MS, "Writing pauses while new prompts are read."),
    "mfu": ("Compute used (MFU)", u.FINE_SHARE, "The model's arithmetic, prompts included, over the GPUs' peak."),
    "bandwidth_utilisation": ("Bandwidth used", u.FINE_SHARE, "Weights and cache read, over the memory's peak."),
}


def step_figures(candidate: Candidate, splits: Formula, others: Formula, tpot_ms: Formula) -> dict[str, Formula]:
    """The figures of STEP_FIGURES for a replica that writes, with this many other requests on it."""
    ask, replica, pace = candidate.deployment, candidate.replica, candidate.apart
    own_prompt_ms = if_(splits, 0, candidate.prefill_ms / max_(ask.output_tokens, 1))
    peak_ms = if_(splits, ask.peak_answer_ms, ask.peak_token_ms)
    unhidden_ms = max_(candidate.writing_ms - candidate.other_cache_ms - candidate.other_host_ms, 0)
    return {
        "fixed_ms": replica.answer_fixed_ms + candidate.other_host_ms * others,
        "weights_ms": replica.reading_ms - pace.still_idle(candidate.untouched_ms, others),
        "arithmetic_ms": unhidden_ms * others + pace.overflow_ms(others),
        "cache_ms": candidate.own_cache_ms + candidate.other_cache_ms * others,
        "stall_ms": if_(splits, 0, (candidate.request_ms - candidate.writing_ms) * others),
        "mfu": (others + 1) * peak_ms / replica.layout.gpus / (tpot_ms + own_prompt_ms),
        "bandwidth_utilisation": _step_bytes(candidate, others) / ask.peak_step_bytes / tpot_ms,
    }


def _step_bytes(candidate: Candidate, others: Formula) -> Formula:
    """Read by a GPU in a step, if every pipeline stage has requests to work on."""
    replica = candidate.replica
    weights = replica.step_bytes - candidate.apart.still_idle(replica.idle_bytes, others)
    return weights + candidate.read_bytes * (others + 1) * replica.cache_share
