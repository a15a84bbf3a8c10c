"""The GPUs' specifications."""

from planner.catalog.rows import Line, Row, Rows, csv_lines
from planner.rules.units import WATTS_PER_KW

MIB_PER_GIB = 1024
SERVER_OVER_CHIP_POWER = 1.82  # a DGX H100 draws 10.2 kW for eight chips of 700 W; used where no server figure is known
POWER_DIGITS = 4


class GpuEntry(Line):
    """A GPU as its datasheet gives it. The table `Gpu` says what the figures mean."""

    name: str
    aliases: str = ""
    generation: str
    memory_mib: float
    bandwidth_gb_s: float
    bf16_tflops: float
    fp8_tflops: float | None = None
    fp4_tflops: float | None = None
    int8_tops: float | None = None
    link: str
    link_gb_s: float | None = None
    gpus_per_node: float
    gpus_per_rack: float | None = None
    scale_up_domain: float | None = None
    network_gbit: float | None = None
    tdp_w: float | None = None  # of the chip
    node_kw: float | None = None  # of a whole server
    source: str

    @property
    def power_kw(self) -> float | None:
        """For one GPU, with its share of the server."""
        if self.node_kw:
            return self.node_kw / self.gpus_per_node
        if self.tdp_w:
            return self.tdp_w * SERVER_OVER_CHIP_POWER / WATTS_PER_KW
        return None

    def row(self) -> Row:
        """What is not known is left out, so that it takes the table's default."""
        row: Row = self.model_dump(exclude_none=True, exclude={"name", "memory_mib", "tdp_w", "node_kw"})
        row["memory_gib"] = self.memory_mib / MIB_PER_GIB
        if self.power_kw:
            row["power_kw"] = round(self.power_kw, POWER_DIGITS)
        return row


def gpu_rows() -> Rows:
    return {gpu.name: gpu.row() for gpu in csv_lines("gpus.csv", GpuEntry)}
