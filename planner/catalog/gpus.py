"""The GPUs' specifications."""

from planner.catalog.rows import Rows, by_name, csv_rows
from planner.rules.units import WATTS_PER_KW

MIB_PER_GIB = 1024
SERVER_OVER_CHIP_POWER = 1.82  # a DGX H100 draws 10.2 kW for eight chips of 700 W; used where no server figure is known


def gpu_rows() -> Rows:
    gpus = by_name(csv_rows("gpus.csv", {"name", "aliases", "generation", "link", "source"}))
    for gpu in gpus.values():
        gpu["memory_gib"] = gpu.pop("memory_mib") / MIB_PER_GIB
        chip_w, server_kw = gpu.pop("tdp_w", None), gpu.pop("node_kw", None)
        if server_kw or chip_w:
            power_kw = server_kw / gpu["gpus_per_node"] if server_kw else chip_w * SERVER_OVER_CHIP_POWER / WATTS_PER_KW
            gpu["power_kw"] = round(power_kw, 4)
    return gpus
