"""The catalogs of GPUs, number formats, serving engines and parallel layouts."""

from planner.formula import Formula, Given, Input, Table, otherwise, rule
from planner.rules import units as u

GENERATIONS = ("turing", "ampere", "ada", "hopper", "blackwell", "blackwell-rtx", "cdna3", "cdna4", "other")
EVIDENCE = ("calibrated", "measured", "similar", "extrapolated")  # from surest to least sure
CALIBRATED, MEASURED, SIMILAR, EXTRAPOLATED = EVIDENCE
LINKS = ("nvlink", "pcie", "xgmi", "roce", "ici")
STORED = "stored"
FORMATS = ("bf16", "fp8", "int8", "int4", "nvfp4", "mxfp4")
CACHE_FORMATS = ("bf16", "fp8")
ENGINES = ("vllm", "sglang", "trtllm")
HUGE_GPU_GIB = 160  # vLLM (engine/arg_utils.py) and SGLang (arg_groups/memory_hook.py) both raise their step from here

AUTO, TOGETHER, SPLIT = SERVING_MODES = ("auto", "together", "split")

# Name, GPUs that share each layer, pipeline stages, data-parallel attention. Smallest first: a tie goes to the first.
LAYOUTS = (
    ("1 GPU", 1, 1, False),
    ("TP 2", 2, 1, False),
    ("TP 4", 4, 1, False),
    ("TP 8", 8, 1, False),
    ("EP 8", 8, 1, True),
    ("TP 8 × PP 2", 8, 2, False),
    ("TP 16", 16, 1, False),
    ("EP 16", 16, 1, True),
    ("TP 8 × PP 4", 8, 4, False),
    ("EP 32", 32, 1, True),
    ("EP 64", 64, 1, True),
)
WIDE_ABOVE_GPUS = 8  # published SGLang runs on 24, 40, 48 and 56 GPUs add redundant experts
WITH_WHOLE_EXPERTS = " + EP"  # ends the name of a layout that splits attention, but gives each GPU whole experts
LAYOUT_NAMES = (
    *(name for name, *_ in LAYOUTS),
    *(name + WITH_WHOLE_EXPERTS for name, tp, _, spread in LAYOUTS if tp > 1 and not spread),
)


class Gpu(Table, title="GPUs", prefix="gpu"):
    name = Given("GPU", u.TEXT, "The accelerator's name.")
    generation = Input(
        "Generation", u.CHOICE, "Picks the speed coefficients. Give the nearest one.", "other", choices=GENERATIONS
    )
    memory_gib = Input("Memory", u.GIB, "As the driver reports it.", low=1, high=100_000)
    bandwidth_gb_s = Input("Memory bandwidth", u.GB_PER_S, "How fast it reads its memory.", low=1, high=1e7)
    bf16_tflops = Input("16-bit compute", u.TFLOPS, "Peak rate on dense 16-bit matrices.", low=1, high=1e7)
    fp8_tflops = Input("8-bit compute", u.TFLOPS, "Peak fp8 rate; empty if it has none.", low=1, optional=True)
    fp4_tflops = Input("4-bit compute", u.TFLOPS, "Peak fp4 rate; empty if it has none.", low=1, optional=True)
    int8_tops = Input("8-bit integer compute", u.TFLOPS, "Peak int8 rate; empty if it has none.", low=1, optional=True)
    link = Input("Link", u.CHOICE, "What joins the GPUs of one server.", "pcie", choices=LINKS)
    link_gb_s = Input("Link speed", u.GB_PER_S, "In each direction. PCIe 4 if not known.", 32, low=0.1)
    gpus_per_node = Input("GPUs in a server", u.GPUS, "Proposed orders are for whole servers.", 8, low=1, high=1024)
    gpus_per_rack = Input(
        "GPUs in a rack", u.GPUS, "For a system that is sold only in racks: proposed orders are then for whole ones.",
        low=1, high=1024, optional=True,
    )  # fmt: skip
    scale_up_domain = Input(
        "GPUs on the fast link", u.GPUS, "How many GPUs the link joins, if that is more than a server.", 1, low=1
    )
    network_gbit = Input("Network", u.GBIT_PER_S, "For each GPU, between servers. 25 if not known.", 25, low=0.1)
    power_kw = Input(
        "Power", u.KW, "Peak draw for each GPU, with its share of the server.", low=0.001, high=100, optional=True
    )
    evidence = Input(
        "Speed evidence", u.CHOICE, "Whether the speed model was fitted to runs on this GPU, or a like one.",
        "extrapolated", choices=EVIDENCE,
    )  # fmt: skip
    source = Given("Source", u.TEXT, "Where the figures come from.")

    @property
    def order_gpus(self) -> Formula:
        """How many are ordered together."""
        return otherwise(self.gpus_per_rack, self.gpus_per_node)


class Format(Table, title="Weight formats", prefix="format"):
    name = Given("Format", u.TEXT, "How a model's weights are stored.")
    bytes_per_weight = Given("Size of a weight", u.BYTES_PER_WEIGHT, "With its share of the scales.")
    arithmetic = Given("Computes in", u.TEXT, "On a GPU without this arithmetic, it computes in 16 bits.")


class Engine(Table, title="Serving engines", prefix="engine"):
    name = Given("Engine", u.TEXT, "The program that serves the model.")
    block_tokens = Given("Cache block", u.TOKENS, "A request holds whole blocks.")
    small_requests = Given("Most requests, small GPU", u.REQUESTS, "The default limit on running requests.")
    large_requests = Given("Most requests, large GPU", u.REQUESTS, "The same, on a large GPU.")
    small_step_tokens = Given("Step, small GPU", u.TOKENS, "The most tokens worked on at once.")
    large_step_tokens = Given("Step, large GPU", u.TOKENS, "The same, on a large GPU.")
    huge_step_tokens = Given("Step, huge GPU", u.TOKENS, f"The same, from {HUGE_GPU_GIB} GiB.")
    large_gib = Given("Large GPU from", u.GIB, "The memory from which it takes a GPU as large.")
    ampere_is_small = Given("Ampere counts as small", u.FLAG, "Whatever its memory.")
    overlaps_steps = Given("Overlaps steps", u.FLAG, "It starts a step before the last ends, and needs room for both.")
    even_experts = Given("Even share of experts", u.FLAG, "Whether every GPU must hold the same number of whole ones.")
    cuts_fp8_blocks = Given("Cuts fp8 blocks", u.FLAG, "Whether it can slice experts inside their blocks of weights.")
    measured_at_scale = Given("Measured at scale", u.FLAG, "Whether the fit saw it split, and decoding speculatively.")
    least_free_gib = Given("Least left free", u.GIB, "Beyond its overhead, whatever the setting.")
    free_share = Given("Working memory left free", u.SHARE, "It leaves this much of that again, if that is more.")
    reserve_gib = Given("Least reserve, large GPU", u.GIB, "Memory that it keeps back whatever the setting.")
    shares_the_rest = Given(
        "Share is of what is left", u.FLAG, "Whether the memory share applies after the weights are loaded."
    )


class Layout(Table, title="Parallel layouts", prefix="layout"):
    name = Given("Layout", u.TEXT, "One way to spread a replica over GPUs.")
    tp = Given("GPUs per layer (TP)", u.GPUS, "Tensor parallelism: how many GPUs share the work of each layer.")
    pp = Given("Stages (PP)", u.COUNT, "Pipeline parallelism: into how many runs of layers the model is cut.")
    dp_attention = Given(
        "Experts spread (EP)", u.FLAG, "Expert parallelism: each GPU has its own requests and a share of the experts."
    )
    whole_experts = Given("Experts kept whole", u.TEXT, "'yes' or 'no'. If empty, wherever they cannot be sliced.")
    may_copy_experts = Given("May copy experts", u.FLAG, "Whether redundant experts may make up an even share.")
    with_whole_experts = Given(
        "With whole experts",
        u.INDEX,
        "The row that it becomes if experts cannot be sliced. Such rows are not tried apart.",
    )

    @rule("GPUs in a replica", u.GPUS)
    def gpus(self) -> Formula:
        """A replica is one running copy of the model."""
        return self.tp * self.pp
