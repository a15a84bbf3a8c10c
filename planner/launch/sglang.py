"""SGLang's commands. Files are under srt/ in SGLang 1.0.1; its flags are declared in arg_groups/fields."""

from planner.errors import InputError
from planner.launch import addresses
from planner.launch.checkpoints import DRAFT_CHECKPOINT, checkpoint, converts_to_fp8
from planner.launch.deployment import AMD_GENERATIONS, Launch, Pool, Role
from planner.launch.sglang_experts import add_experts
from planner.launch.shell import Command, setting, variable
from planner.rules.serving.memory import DRIVER_GIB

RELEASE = "SGLang 1.0.1"
BOOTSTRAP_PORT = 8998  # the default (arg_groups/fields/disagg.py)
MEETING_PORT = 25000  # any free one would do


def check(launch: Launch) -> None:
    """Refuse what SGLang would refuse."""
    prefill, decode = launch.prefill, launch.decode
    if prefill and decode.pp not in (1, prefill.pp):  # disaggregation/common/conn.py
        raise InputError("SGLang decodes on a pipeline in split serving only if prefill has as many stages.")
    # check_pipeline_parallel_compat, in arg_groups/validation_hook.py
    if launch.needs_draft_checkpoint and any(pool.pp > 1 for pool in launch.pools.values()):
        raise InputError("SGLang cannot run an EAGLE-3 draft on a pipeline. Choose another layout, or draft_tokens: 0.")
    if launch.draft_tokens and decode.pp > 1 and (prefill or decode.dp_attention):
        raise InputError(
            "SGLang cannot draft tokens on this decode pipeline. Choose another layout, or draft_tokens: 0."
        )


def servers(launch: Launch, role: Role) -> list[Command]:
    """One replica. All its servers run the same command."""
    pool = launch.pools[role]
    command = Command(("sglang", "serve"))
    command.add("--model-path", checkpoint(launch))
    if pool.tp > 1:
        command.add("--tp-size", pool.tp)
    if pool.pp > 1:
        command.add("--pp-size", pool.pp)
    has_all_to_all = False
    if pool.spreads_experts:
        has_all_to_all = add_experts(command, launch, role)
    _add_formats(command, launch)
    _add_limits(command, launch, pool, has_all_to_all)
    _add_drafts(command, launch, role)
    if role is not Role.TOGETHER:
        _add_transfer(command, role)
    _add_nodes(command, launch.nodes(pool))
    command.add("--host", addresses.EVERY_INTERFACE)
    command.add("--port", addresses.port(role))
    return [command]


def router(launch: Launch) -> Command:
    """The flags are those of sglang-router 0.3.2, in cli.py and router_args.py."""
    command = Command(("sglang-router", "launch"))
    command.notes.append("The router, which takes the requests (package sglang-router).")
    command.add("--pd-disaggregation")
    for number in addresses.replica_numbers(launch.pools[Role.PREFILL]):
        bootstrap = setting(f"BOOTSTRAP_PORT_{number}", BOOTSTRAP_PORT)
        command.add("--prefill", addresses.replica_url(Role.PREFILL, number), bootstrap)
    for number in addresses.replica_numbers(launch.decode):
        command.add("--decode", addresses.replica_url(Role.DECODE, number))
    return command


def own_ports(role: Role) -> list[str]:
    """The variables that must differ between replicas on one server."""
    return ["PORT", "BOOTSTRAP_PORT"] if role is Role.PREFILL else ["PORT"]


def _add_formats(command: Command, launch: Launch) -> None:
    if launch.model.encoder:
        command.add("--is-embedding")
    if converts_to_fp8(launch):
        command.add("--quantization", "fp8")
    if launch.kv_cache == "fp8" and not launch.model.encoder:
        command.add("--kv-cache-dtype", "fp8_e4m3")


def _add_limits(command: Command, launch: Launch, pool: Pool, has_all_to_all: bool) -> None:
    command.add("--context-length", launch.max_model_len)
    # Unlike vLLM's, this share holds only the weights and the cache (mem_cache/kv_cache_configurator.py).
    share = pool.weights_and_cache_gib / (launch.gpu.memory_gib - DRIVER_GIB)
    command.add("--mem-fraction-static", f"{share:.3f}")
    if launch.gpu.generation in AMD_GENERATIONS:  # or a long context cuts the share by 15% (arg_groups/memory_hook.py)
        command.environment["SGLANG_AITER_HONOR_EXPLICIT_MEM_FRACTION"] = 1
    # SGLang divides both among the ranks, rounding down (that configurator; arg_groups/parallel_hook.py).
    command.add("--max-running-requests", pool.rank_requests * pool.ranks)
    if has_all_to_all:
        command.add("--chunked-prefill-size", launch.step_tokens * pool.ranks)
    elif not launch.model.encoder:  # under all-gather, each GPU needs room for the tokens of all ranks
        command.add("--chunked-prefill-size", launch.step_tokens)


def _add_drafts(command: Command, launch: Launch, role: Role) -> None:
    """A chain: one candidate at each step, and one more token to check than steps (arg_groups/speculative_hook.py)."""
    if not launch.draft_tokens:
        return
    if launch.needs_draft_checkpoint:
        command.add("--speculative-algorithm", "EAGLE3")
        command.add("--speculative-draft-model-path", DRAFT_CHECKPOINT)
    else:  # with no path, the draft is read from the model's own checkpoint (configs/model_config.py)
        command.add("--speculative-algorithm", "EAGLE")
    command.add("--speculative-num-steps", launch.draft_tokens)
    command.add("--speculative-eagle-topk", 1)
    command.add("--speculative-num-draft-tokens", launch.draft_tokens + 1)
    if role is Role.TOGETHER and launch.decode.pp > 1:  # arg_groups/validation_hook.py
        command.environment["SGLANG_ENABLE_PP_SPEC"] = 1


def _add_transfer(command: Command, role: Role) -> None:
    command.notes.append("The Mooncake transfer engine must be installed.")
    command.add("--disaggregation-mode", role.value)
    command.add("--disaggregation-transfer-backend", "mooncake")
    if role is Role.PREFILL:
        command.add("--disaggregation-bootstrap-port", setting("BOOTSTRAP_PORT", BOOTSTRAP_PORT))


def _add_nodes(command: Command, nodes: int) -> None:
    if nodes == 1:
        return
    command.notes.append(
        f"On each server, with {addresses.RANK_VARIABLE} from 0 to {nodes - 1}. The first, 0, takes the requests:"
    )
    command.add("--nnodes", nodes)
    command.add("--node-rank", variable(addresses.RANK_VARIABLE))
    command.add("--dist-init-addr", variable(addresses.HEAD_VARIABLE, after=f":{MEETING_PORT}"))
