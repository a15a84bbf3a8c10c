"""vLLM's commands. Files are those of vLLM 0.36.0; its flags are declared in engine/arg_utils.py."""

from copy import deepcopy

from planner.errors import InputError
from planner.launch import addresses
from planner.launch.checkpoints import DRAFT_CHECKPOINT, checkpoint, converts_to_fp8
from planner.launch.deployment import Launch, Pool, Role
from planner.launch.limits import ALL_GATHER_NOTE, MOST_LOW_LATENCY_TOKENS
from planner.launch.shell import Command, as_json, setting, variable

RELEASE = "vLLM 0.36.0"
LOW_LATENCY_STEP_TOKENS = 256  # the default step with DeepEP's low-latency kernels (config/scheduler.py)
# The default is 5600 (envs.py), and each rank adds its number to it (nixl/base_scheduler.py).
SIDE_CHANNEL_PORTS = {Role.PREFILL: 5600, Role.DECODE: 5700}
KV_ROLES = {Role.PREFILL: "kv_producer", Role.DECODE: "kv_consumer"}  # config/kv_transfer.py
# Of All2AllBackend, in config/parallel.py
AUTOMATIC, HIGH_THROUGHPUT, LOW_LATENCY = "auto", "deepep_high_throughput", "deepep_low_latency"


def check(launch: Launch) -> None:
    """Refuse what vLLM would refuse."""
    if launch.prefill and launch.decode.pp > 1:  # nixl/connector.py
        raise InputError("vLLM cannot decode on a pipeline in split serving. Choose another layout, or serve together.")
    drafts, layers = launch.draft_tokens, launch.model.prediction_layers
    if 0 < layers < drafts and drafts % layers:  # v1/worker/gpu/spec_decode/speculator_config.py
        raise InputError(f"With {layers} prediction layers, vLLM needs draft_tokens up to {layers}, or a multiple.")


def servers(launch: Launch, role: Role) -> list[Command]:
    """One replica: the command of its first server and, if it has more, that of the others."""
    pool = launch.pools[role]
    command = Command(("vllm", "serve", checkpoint(launch)))
    _add_layout(command, launch, role)
    _add_formats(command, launch)
    _add_limits(command, launch, role)
    _add_drafts(command, launch, pool)
    if role is not Role.TOGETHER:
        _add_transfer(command, role)
    if launch.nodes(pool) == 1:
        command.add("--port", addresses.port(role))
        return [command]

    # From these, vLLM also works out each server's data-parallel ranks, and where they report.
    command.add("--nnodes", launch.nodes(pool))
    command.add("--master-addr", variable(addresses.HEAD_VARIABLE))
    others = deepcopy(command)
    command.notes.append("On the first server, which takes the requests:")
    command.add("--node-rank", 0)
    command.add("--port", addresses.port(role))
    last = launch.nodes(pool) - 1
    if last == 1:
        others.notes = ["On the second server:"]
        others.add("--node-rank", 1)
    else:
        others.notes = [f"On each of the others, with {addresses.RANK_VARIABLE} from 1 to {last}:"]
        others.add("--node-rank", variable(addresses.RANK_VARIABLE))
    others.add("--headless")
    return [command, others]


def router(launch: Launch) -> Command:
    """The flags are those of vllm-router 0.1.17, in router_args.py."""
    command = Command(("vllm-router",), notes=["The router, which takes the requests (package vllm-router)."])
    command.add("--vllm-pd-disaggregation")
    command.add("--kv-connector", "nixl")
    for role, pool in launch.pools.items():
        for number in addresses.replica_numbers(pool):
            command.add(f"--{role.value}", addresses.replica_url(role, number))
    return command


def own_ports(role: Role) -> list[str]:
    """The variables that must differ between replicas on one server."""
    return ["PORT"] if role is Role.TOGETHER else ["PORT", "NIXL_PORT"]


def _all_to_all(launch: Launch, role: Role) -> str:
    """On Blackwell's link, "auto" takes FlashInfer's kernels if they suit the model, and elsewhere all-gather.

    A server has one backend for both phases, and each of DeepEP's is made for one.
    """
    pool, gpu = launch.pools[role], launch.gpu
    if not pool.dp_attention or not gpu.has_all_to_all or gpu.on_blackwell_link(pool.gpus) or role is Role.TOGETHER:
        return AUTOMATIC
    if role is Role.DECODE and launch.decode_tokens(pool) <= MOST_LOW_LATENCY_TOKENS:
        return LOW_LATENCY
    return HIGH_THROUGHPUT


def _add_layout(command: Command, launch: Launch, role: Role) -> None:
    pool = launch.pools[role]
    if pool.attention_tp > 1:
        command.add("--tensor-parallel-size", pool.tp)
    if pool.pp > 1:
        command.add("--pipeline-parallel-size", pool.pp)
    if pool.ranks > 1:
        command.add("--data-parallel-size", pool.ranks)
    if pool.spreads_experts:
        command.add("--enable-expert-parallel")
    if pool.ranks > 1:
        _add_all_to_all(command, launch, role)


def _add_all_to_all(command: Command, launch: Launch, role: Role) -> None:
    pool, backend = launch.pools[role], _all_to_all(launch, role)
    command.add("--all2all-backend", backend)
    if backend != AUTOMATIC:
        command.notes.append("DeepEP must be installed.")
    elif not launch.gpu.on_blackwell_link(pool.gpus):
        command.notes.append(ALL_GATHER_NOTE)
        return
    # These kernels take it that every GPU has as many experts (fused_moe/all2all_utils.py), and only the load
    # balancer may add copies (config/parallel.py).
    if copies := launch.redundant_experts(pool):
        command.add("--enable-eplb")
        command.add("--eplb-config", as_json({"num_redundant_experts": copies}))


def _add_formats(command: Command, launch: Launch) -> None:
    if launch.model.encoder:
        command.add("--runner", "pooling")
    if converts_to_fp8(launch):
        command.add("--quantization", "fp8_per_tensor")  # plain "fp8" does not convert (quantization/fp8.py)
    if launch.kv_cache == "fp8" and not launch.model.encoder:
        command.add("--kv-cache-dtype", "fp8")


def _add_limits(command: Command, launch: Launch, role: Role) -> None:
    """Each data-parallel rank has a scheduler of its own, to which these apply (v1/core/sched/scheduler.py)."""
    pool = launch.pools[role]
    command.add("--max-model-len", launch.max_model_len)
    command.add("--gpu-memory-utilization", f"{launch.memory_utilization:g}")
    command.add("--max-num-seqs", pool.rank_requests)
    step_tokens = launch.step_tokens
    if launch.model.encoder:  # its prompts are not read in chunks
        step_tokens = max(step_tokens, launch.max_model_len)
    elif _all_to_all(launch, role) == LOW_LATENCY:  # its buffers grow with the step (fused_moe/layer.py)
        step_tokens = LOW_LATENCY_STEP_TOKENS
    command.add("--max-num-batched-tokens", max(step_tokens, launch.decode_tokens(pool)))


def _add_drafts(command: Command, launch: Launch, pool: Pool) -> None:
    """Prefill gets them too, as the two sides must agree on the method and the draft model (nixl/metadata.py)."""
    if not launch.draft_tokens:
        return
    if launch.needs_draft_checkpoint:
        command.add("--spec-method", "eagle3")
        command.add("--spec-model", DRAFT_CHECKPOINT)
        if pool.pp > 1:  # v1/worker/gpu/spec_decode/eagle/eagle3_utils.py
            command.notes.append("vLLM runs EAGLE-3 on a pipeline only for some architectures.")
    else:
        command.add("--spec-method", "mtp")
    command.add("--spec-tokens", launch.draft_tokens)


def _add_transfer(command: Command, role: Role) -> None:
    command.notes.append("NIXL must be installed. On each server, set NODE_ADDR to its own IP address.")
    command.environment["VLLM_NIXL_SIDE_CHANNEL_HOST"] = variable("NODE_ADDR")
    command.environment["VLLM_NIXL_SIDE_CHANNEL_PORT"] = setting("NIXL_PORT", SIDE_CHANNEL_PORTS[role])
    command.add("--kv-transfer-config", as_json({"kv_connector": "NixlConnector", "kv_role": KV_ROLES[role]}))
