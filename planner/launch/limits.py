"""What both engines refuse, or warn of."""

from planner.errors import InputError
from planner.launch.deployment import Launch, Pool

# On each rank, for DeepEP's low-latency kernels (SGLang 1.0.1, srt/layers/moe/token_dispatcher/deepep.py)
MOST_LOW_LATENCY_TOKENS = 1024
ALL_GATHER_NOTE = "Here every token goes to every GPU (all-gather), which may be slower than estimated."


def check(launch: Launch) -> None:
    if not launch.model.checkpoint.isprintable():
        raise InputError(f"{launch.model.checkpoint!r} is not a checkpoint's id or path.")
    if launch.model.encoder and (launch.prefill or launch.draft_tokens):
        raise InputError("An encoder writes no tokens, so it can have neither split serving nor draft tokens.")
    for pool in launch.pools.values():
        _check_pool(launch, pool)
    # vLLM 0.36, kv_connector/utils.py; SGLang 1.0.1, srt/disaggregation/common/conn.py
    widths = [pool.attention_tp for pool in launch.pools.values()]
    if max(widths) % min(widths):
        raise InputError(
            f"The cache cannot pass from TP {widths[0]} to TP {widths[-1]}: one must be a multiple of the other."
        )


def _check_pool(launch: Launch, pool: Pool) -> None:
    if min(pool.replicas, pool.tp, pool.pp, pool.most_requests) < 1:
        raise InputError("There is nothing to launch: it takes at least one replica, one GPU and one request.")
    if pool.spreads_experts and launch.model.experts < pool.tp:
        raise InputError(f"The model has {launch.model.experts} experts, too few to spread over {pool.tp} GPUs.")
    # vLLM 0.36, engine/arg_utils.py; SGLang 1.0.1, srt/arg_groups/validation_hook.py
    if pool.gpus % launch.nodes(pool):
        raise InputError(f"A replica of {pool.gpus} GPUs does not divide evenly over {launch.nodes(pool)} servers.")
