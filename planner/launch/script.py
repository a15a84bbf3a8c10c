"""A deployment's commands in order, with what the reader needs to know to run them."""

from typing import Protocol

from planner.errors import InputError
from planner.launch import addresses, limits, sglang, vllm
from planner.launch.checkpoints import checkpoint_notes
from planner.launch.deployment import Launch, Role
from planner.launch.shell import Command, comment, quoted


class Engine(Protocol):
    RELEASE: str

    def check(self, launch: Launch) -> None: ...
    def servers(self, launch: Launch, role: Role) -> list[Command]: ...
    def router(self, launch: Launch) -> Command: ...
    def own_ports(self, role: Role) -> list[str]: ...


ENGINES: dict[str, Engine] = {"vllm": vllm, "sglang": sglang}
HEADINGS = {Role.TOGETHER: "Run", Role.PREFILL: "Prefill: run", Role.DECODE: "Decode: run"}


def command_lines(launch: Launch) -> str:
    """Shell text that ends in a newline, or an InputError if the engine would not start this way."""
    if launch.engine not in ENGINES:
        raise InputError(
            f"Command lines can be written for {' and '.join(ENGINES)}, but not for {launch.engine!r}. "
            "Size for one of those, or set the engine up by hand."
        )
    engine = ENGINES[launch.engine]
    limits.check(launch)
    engine.check(launch)

    commands = []
    for role in launch.pools:
        first, *others = engine.servers(launch, role)
        first.notes[:0] = _pool_notes(launch, role, engine)
        commands += [first, *others]
    if launch.prefill:
        commands.append(_router(launch, engine))
    opening = "\n".join(map(comment, _opening_notes(launch, engine)))
    return "\n\n".join([opening, *(command.text() for command in commands)]) + "\n"


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def _opening_notes(launch: Launch, engine: Engine) -> list[str]:
    gpus = sum(pool.replicas * pool.gpus for pool in launch.pools.values())
    notes = [f"{quoted(launch.model.name)} on {gpus:,} x {quoted(launch.gpu.name)}, for {engine.RELEASE}."]
    if launch.gpu.generation == "other":
        notes.append("These flags are those for NVIDIA and AMD GPUs. This accelerator may need others.")
    return notes + checkpoint_notes(launch)


def _pool_notes(launch: Launch, role: Role, engine: Engine) -> list[str]:
    pool, gpu = launch.pools[role], launch.gpu
    nodes = launch.nodes(pool)
    place = "one server" if nodes == 1 else f"{nodes} servers"
    each = "" if pool.replicas == 1 else ", each"
    notes = [f"{HEADINGS[role]} {_counted(pool.replicas, 'replica')}{each} of {_counted(pool.gpus, 'GPU')} on {place}."]
    if pool.replicas > 1 and role is Role.TOGETHER:
        notes.append("Put a load balancer in front of them.")
    if nodes > 1:
        notes.append(f"Set {addresses.HEAD_VARIABLE} to the IP address of the first server of the replica.")
        if pool.gpus <= gpu.scale_up_domain:
            notes.append("The servers of a replica must be in one rack, on its fast link.")
    elif pool.gpus < gpu.gpus_per_node and (pool.replicas > 1 or launch.prefill):
        own = ", ".join(["CUDA_VISIBLE_DEVICES", *engine.own_ports(role)])
        notes.append(f"Where replicas share a server, export different values for each: {own}.")
    return notes


def _router(launch: Launch, engine: Engine) -> Command:
    command = engine.router(launch)
    command.notes += addresses.router_notes(launch.pools)
    command.add("--host", addresses.EVERY_INTERFACE)
    command.add("--port", addresses.ROUTER_PORT)
    return command
