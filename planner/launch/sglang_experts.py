"""How SGLang spreads experts. Files are under srt/ in SGLang 1.0.1.

Each all-to-all backend works with only some formats and expert kernels: see arg_groups/moe_hook.py and
layers/moe/ep_moe/layer.py.
"""

from math import ceil

from planner.launch.checkpoints import served_format
from planner.launch.deployment import Launch, Role
from planner.launch.limits import ALL_GATHER_NOTE, MOST_LOW_LATENCY_TOKENS
from planner.launch.shell import Command

DEFAULT_DISPATCH_TOKENS = 128  # on each rank (environ.py)
DEEPEP_MODES = {Role.TOGETHER: "auto", Role.PREFILL: "normal", Role.DECODE: "low_latency"}  # "auto" has both
DEEP_GEMM_FORMATS = ("fp8", "bf16")


def add_experts(command: Command, launch: Launch, role: Role) -> bool:
    """Whether the command now has an all-to-all backend."""
    pool = launch.pools[role]
    command.add("--ep-size", pool.tp)
    has_backend = False
    if pool.dp_attention:
        command.add("--attn-dp-size", pool.tp)
        # The sizing gives each GPU the whole of the dense layers and of the output table.
        command.add("--moe-dense-tp-size", 1)
        command.add("--enable-dp-lm-head")
        has_backend = _add_all_to_all(command, launch, role)
        if not has_backend:
            command.notes.append(ALL_GATHER_NOTE)
    if copies := launch.redundant_experts(pool):  # layers/moe/fused_moe_triton/layer.py asserts an even share
        command.add("--ep-num-redundant-experts", copies)
        # So that the copies get tokens. "static" is refused without a backend (arg_groups/parallel_hook.py).
        command.add("--ep-dispatch-algorithm", "static" if has_backend else "dynamic")
    return has_backend


def _add_all_to_all(command: Command, launch: Launch, role: Role) -> bool:
    """Whether a backend suits the GPUs, the format and the phase."""
    pool, gpu, weights = launch.pools[role], launch.gpu, served_format(launch)
    if not gpu.has_all_to_all:
        return False
    low_latency_fits = launch.decode_tokens(pool) <= MOST_LOW_LATENCY_TOKENS
    if weights in DEEP_GEMM_FORMATS:
        _add_deepep(command, role if low_latency_fits else Role.PREFILL, launch.decode_tokens(pool))
        command.add("--moe-runner-backend", "deep_gemm")
        return True
    if weights != "nvfp4" or gpu.generation != "blackwell":
        return False
    if gpu.on_blackwell_link(pool.gpus):
        command.add("--moe-a2a-backend", "flashinfer_nvlink_one_sided")
        command.add("--moe-runner-backend", "flashinfer_cutlass")
    elif role is Role.DECODE and low_latency_fits:  # under DeepEP, NVFP4 has no kernel for the normal mode
        _add_deepep(command, role, launch.decode_tokens(pool))
        command.add("--moe-runner-backend", "flashinfer_cutedsl")
        if launch.draft_tokens and not launch.needs_draft_checkpoint:  # that kernel takes no 16-bit draft layer
            command.add("--speculative-moe-runner-backend", "deep_gemm")
    else:
        return False
    command.add("--quantization", "modelopt_fp4")
    command.notes.append("These kernels need an NVFP4 checkpoint that was made with ModelOpt.")
    return True


def _add_deepep(command: Command, kernels_of: Role, decode_tokens: int) -> None:
    command.add("--moe-a2a-backend", "deepep")
    command.add("--deepep-mode", DEEPEP_MODES[kernels_of])
    if kernels_of is not Role.PREFILL and decode_tokens > DEFAULT_DISPATCH_TOKENS:
        room = ceil(decode_tokens / DEFAULT_DISPATCH_TOKENS) * DEFAULT_DISPATCH_TOKENS
        command.environment["SGLANG_DEEPEP_NUM_MAX_DISPATCH_TOKENS_PER_RANK"] = room
