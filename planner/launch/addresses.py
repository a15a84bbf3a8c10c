"""Where the servers of a deployment listen, and the variables by which they find each other."""

from planner.launch.deployment import Pool, Role
from planner.launch.shell import Expanded, setting, variable

HEAD_VARIABLE = "HEAD_ADDR"
RANK_VARIABLE = "NODE_RANK"
# Chosen so that a router, a prefill replica and a decode replica can share a server.
ROUTER_PORT = 8000
PORTS = {Role.TOGETHER: 8000, Role.PREFILL: 8100, Role.DECODE: 8200}
EVERY_INTERFACE = "0.0.0.0"
MOST_REPLICAS_LISTED = 32  # of each pool, in a router's command, so that it can still be read


def port(role: Role) -> Expanded:
    return setting("PORT", PORTS[role])


def replica_numbers(pool: Pool) -> range:
    return range(1, min(pool.replicas, MOST_REPLICAS_LISTED) + 1)


def replica_url(role: Role, number: int) -> Expanded:
    return variable(f"{role.name}_{number}", before="http://")


def router_notes(pools: dict[Role, Pool]) -> list[str]:
    notes = []
    for role, pool in pools.items():
        last = replica_numbers(pool)[-1]
        names = f"{role.name}_1" if last == 1 else f"{role.name}_1 to {role.name}_{last}"
        example = f"node1:{PORTS[role]}"
        notes.append(f"Set {names} to the host and port of each {role.value} replica, such as {example}.")
        if pool.replicas > last:
            notes.append(f"Add a --{role.value} line for each of the other {pool.replicas - last:,}.")
    return notes
