"""What a grid or the calculator asks for: a model on a GPU, a request, a load and speed targets."""

from dataclasses import replace

from planner.formula import Cell, Formula, Given, Input, Scalars, Table
from planner.rules import units as u
from planner.rules.inputs.hardware import (
    AUTO,
    CACHE_FORMATS,
    ENGINES,
    FORMATS,
    LAYOUT_NAMES,
    SERVING_MODES,
    STORED,
    Gpu,
)
from planner.rules.inputs.models import Model
from planner.rules.inputs.prices import ON_DEMAND, TERMS

MOST_TOKENS = 2**30
DEFAULT_OUTPUT_TOKENS = 512
MOST_DRAFT_TOKENS = 64  # published runs go up to a tree of 31


class Serving(Table):
    """The choices that grids, the calculator and services share."""

    weights = Input(
        "Weight format", u.CHOICE, "Fewer bits need less memory. 'stored' is as the model was released.",
        STORED, choices=(STORED, *FORMATS),
    )  # fmt: skip
    kv_cache = Input(
        "Cache format", u.CHOICE, "The cache is the model's memory of each conversation. fp8 halves it.",
        "bf16", choices=CACHE_FORMATS,
    )  # fmt: skip
    engine = Input("Serving engine", u.CHOICE, "The program that serves the model.", "vllm", choices=ENGINES)
    tokens_per_second = Input(
        "Speed for each user", u.TOKENS_PER_S, "The least that is acceptable. People read about 5 a second.",
        20, low=0.01, high=100_000,
    )  # fmt: skip
    serving = Input(
        "Together or split", u.CHOICE, "Split: prompts and answers on separate GPUs. 'auto': if that saves a fifth.",
        AUTO, choices=SERVING_MODES,
    )  # fmt: skip
    layout = Input(
        "Layout to use", u.CHOICE, "How a replica that writes answers is spread over GPUs. 'auto' takes the best.",
        AUTO, choices=(AUTO, *LAYOUT_NAMES),
    )  # fmt: skip
    draft_tokens = Input(
        "Tokens guessed ahead", u.TOKENS, "Speculative decoding: a small draft model guesses, and the model checks.",
        0, high=MOST_DRAFT_TOKENS,
    )  # fmt: skip
    accepted_tokens = Input(
        "Tokens gained in a step", u.FINE_TOKENS,
        "The right guesses, plus one. If empty, as in published runs.",
        low=1, high=MOST_DRAFT_TOKENS + 1, optional=True,
    )  # fmt: skip


class Ask(Serving):
    model = Input("Model", u.CHOICE, "Any model on the Models sheet.", choices=lambda: Model.name)
    gpu = Input("GPU", u.CHOICE, "Any GPU on the GPUs sheet.", choices=lambda: Gpu.name)
    context = Input(
        "Context", u.TOKENS, "Prompt plus answer of one request. A token is about ¾ of a word.", low=2, high=MOST_TOKENS
    )
    users = Input("Users", u.USERS, "Requests being answered at the same moment.", low=1, high=1e9)
    output_tokens = Input(
        "Answer length", u.TOKENS, f"If empty, {DEFAULT_OUTPUT_TOKENS}, or half the context if that is less.",
        low=1, high=MOST_TOKENS, optional=True,
    )  # fmt: skip
    ttft_seconds = Input(
        "Longest wait for the first word", u.SECONDS, "If empty, there is no limit.", low=0.001, high=1e6, optional=True
    )
    prefix_hit_rate = Input("Prompt already cached", u.SHARE, "The share that need not be read again.", 0, high=1)
    term = Input("Pricing term", u.CHOICE, "How the GPUs are paid for.", ON_DEMAND, choices=TERMS)
    headroom = Input("Headroom", u.SHARE, "Capacity above the number of users.", 0, high=10)
    spare_replicas = Input("Spare replicas", u.REPLICAS, "Extra copies of the model, for failures.", 0, high=1000)


class Axes(Ask, title="What to compare", prefix="axis"):
    """Each column lists the values of one key of the grid."""


class Calculator(Ask, Scalars, title="Calculator", prefix="calculator"):
    """One row of a grid, with its inputs typed in."""

    def asked(self, axis: str) -> Formula:
        return self.cell(axis)


# The axes that each table's rows combine, the slowest to change first.
SETUP_AXES = ("model", "gpu", "weights", "kv_cache", "engine", "term", "layout", "draft_tokens", "accepted_tokens")
REQUEST_AXES = (
    *SETUP_AXES,
    *("context", "output_tokens", "tokens_per_second", "ttft_seconds", "prefix_hit_rate", "serving"),
)
GRID_AXES = (
    *("model", "gpu", "context", "users"),
    *(axis for axis in REQUEST_AXES if axis not in ("model", "gpu", "context")),
    *("headroom", "spare_replicas"),
)
LOAD_AXES = tuple(axis for axis in GRID_AXES if axis not in REQUEST_AXES)
SELECTED_AXES = GRID_AXES[2:]


def place_column(axis: str) -> str:
    return f"{axis}_place"


class OnAxes(Table):
    """Rows that each take one value from some of the grid's axes."""

    @classmethod
    def declare_places(cls, axes: tuple[str, ...]) -> None:
        for axis in axes:
            label = f"Place: {Ask.inputs()[axis].label}"
            cls.declare(place_column(axis), Given(label, u.INDEX, "Which of its values on Grid inputs this row has."))

    def asked(self, axis: str) -> Formula:
        return Axes(self.cell(place_column(axis))).cell(axis)


class Combination(OnAxes, title="The grid's combinations", prefix="combination"):
    """One row for each distinct request of the grid: all its values but the load."""


Combination.declare_places(REQUEST_AXES)


class Counts(Scalars, title="Counts"):
    """The shape of the grid, by which Compare finds the rows to show. Formulas hold these as plain numbers."""


class Selection(Scalars, title="Comparison", prefix="compare"):
    """The one value of each axis at which models and GPUs are compared."""


for _axis in GRID_AXES:
    Counts.declare(f"{_axis}_size", Given("Values", u.COUNT, "How many values the axis has."))
    Counts.declare(f"{_axis}_stride", Given("Stride", u.COUNT, "Grid rows before the axis takes its next value."))
for _axis in SELECTED_AXES:
    Selection.declare(_axis, replace(Ask.inputs()[_axis], optional=True, default=None))


def size_of(axis: str) -> Cell:
    return Counts().cell(f"{axis}_size")


def stride_of(axis: str) -> Cell:
    return Counts().cell(f"{axis}_stride")
