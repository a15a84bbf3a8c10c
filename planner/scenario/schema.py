"""The scenario's keys. Nearly all are the input declarations of the rules."""

from dataclasses import replace
from typing import Any, Final

from planner.catalog.catalog import EDITABLE_SECTIONS
from planner.formula import Input, Unit
from planner.models.what_if.reshape import DIMENSIONS, Dimension
from planner.rules import units as u
from planner.rules.inputs.asks import Ask, Selection
from planner.rules.inputs.assumptions import Assumptions
from planner.rules.inputs.logs import LOGGED_INPUTS, Log
from planner.rules.inputs.models import Model
from planner.rules.inputs.prices import COMMITTED_TERMS
from planner.rules.inputs.services import DEMAND_KEYS, MOST_DEMAND, RATE, Service
from planner.rules.inputs.timeline import Period
from planner.rules.plan.commitments import MOST_ORDERS, Holding, Order
from planner.rules.plan.demand import Stated
from planner.rules.plan.limits import GpuLimit
from planner.scenario.fields import COLOUR, PATHS, Free, Listed, Named, Node
from planner.spelling import option_of

FORMAT_VERSION = 2
USUAL_QUARTERS, MOST_QUARTERS = 4, 40
FILES, LOG = "files", "log"  # in a service's `traffic`: before it has been read, and after
ROLLED_RATE = "rolled_requests_per_second"
AUTO: Final = "auto"
OPEN_SECTIONS = ("models", "gpus", "workloads", "apis")  # a scenario may add entries to these
LEDGER_ROWS = {"holdings": "holding_rows", "orders": "order_rows"}  # the keys, under `plan`, of their sizes
GRID_KEYS = {axis: {"model": "models", "gpu": "gpus"}.get(axis, axis) for axis in Ask.inputs()}
WHAT_IF_CELLS = ("kv_share_factor", "k_equals_v")  # a model's other cells lie under `figures`
MODEL_TEXTS = ("attention", "uniform_width", "notes", "source")
SERVICE_GROUPS = ("measured", "migration")  # `measured_gpus` is written `measured: {gpus: ...}`
THEME_COLOURS = {
    "primary": "titles and headers",
    "accent": "charts and key figures",
    "tint": "bands and tiles",
    "text": "ordinary text",
    "muted": "units and explanations",
    "rule": "lines between rows",
    "input": "the text of input cells",
    "input_fill": "their background",
    "changed": "the background of inputs that have been changed",
    "good": "checks that pass",
    "bad": "checks that fail",
    "warn": "alerts",
    "cheap": "the low end of heat maps",
    "dear": "their high end",
}
LIMITS = ("plan", "limits")
PERIOD_PATHS: dict[str, tuple[str, ...]] = {
    "budget": ("plan", "budget"),
    "actual_gpus": ("actuals", "gpus"),
    "actual_spend": ("actuals", "spend"),
    "spend_limit": (*LIMITS, "spend"),
    "power_limit_kw": (*LIMITS, "power_kw"),
    "owned_power_limit_kw": (*LIMITS, "owned_power_kw"),
}


def _text(meaning: str, **options: Any) -> Input:
    return Input("", u.TEXT, meaning, **options)


def _by_quarter(item: Input) -> Listed:
    return Listed(item, single=True, gaps=True, quarterly=True)


def _period_inputs(*section: str) -> dict[str, Input]:
    """The figures by quarter that lie in a section, by key."""
    return {path[-1]: Period.inputs()[name] for name, path in PERIOD_PATHS.items() if path[:-1] == section}


def _dimension(name: str, dimension: Dimension) -> Input:
    if dimension.kind == "flag":
        return _text(dimension.meaning + ".", choices=u.YES_NO)
    unit: Unit = u.TOKENS if name.endswith(("context", "window", "tokens")) else u.COUNT
    return Input("", unit, dimension.meaning + ".", low=1 if dimension.kind == "count" else 0)


def service_path(column: str) -> tuple[str, ...]:
    """Where a column of the Services sheet lies inside its service."""
    group, _, rest = column.partition("_")
    return (group, rest) if group in SERVICE_GROUPS else (column,)


def model_path(column: str) -> tuple[str, ...]:
    """Where a column of the Models sheet lies inside its model."""
    return (column,) if column in WHAT_IF_CELLS else ("figures", column)


def _traffic() -> dict[str, Node]:
    """What to read, with the options of `planner traffic`; and what it said."""
    columns = ("time", "input", "output", "cached", "requests", "session", "time_unit", "date_format", "values")
    record: dict[str, Node] = {
        **{key: _text(Log.columns[key].meaning) for key in ("source", "notes")},
        **{key: replace(Service.inputs()[key], meaning="As the log gave it.") for key in LOGGED_INPUTS},
        ROLLED_RATE: replace(Service.inputs()[RATE], meaning="The log's peak, as `roll` has since grown it."),
        "start": _text("When the log starts, in UTC."),
        "part_seconds": Input("", u.DECIMAL, "The length of each part of its chart.", high=MOST_DEMAND),
        "peaks": Listed(Input("", u.REQUESTS_PER_S, "The peak load in each part.", high=MOST_DEMAND)),
    }
    return {
        FILES: Listed(_text("Logs or metrics to read. `traffic: FILE` says the same."), single=True),
        "by": _text("The column that splits the log into services."),
        "value": _text("What that column holds for this service."),
        **{key: _text(f"As `{option_of(key)}` of `planner traffic`.") for key in columns},
        "step": Input("", u.COUNT, "As `--step`, in seconds.", low=1),
        "block_tokens": Input("", u.TOKENS, "As `--block-tokens`.", low=1),
        LOG: record,
    }


def _service() -> dict[str, Node]:
    inputs = Service.inputs()
    keys: dict[str, Any] = {
        "team": _text("Who is charged. By default, the service's name."),
        "model": inputs["model"],
        "gpus": Listed(replace(inputs["gpu"], meaning="The GPUs allowed. The planner proposes one."), single=True),
    }
    for name, declared in inputs.items():
        *group, key = service_path(name)
        section = keys.setdefault(group[0], {}) if group else keys
        section[key] = _by_quarter(declared) if name in DEMAND_KEYS else declared
    keys["gpu"] = replace(inputs["gpu"], meaning="The GPU chosen, in place of a proposal.")
    return keys | {"traffic": _traffic(), "by_quarter": Listed(Stated.inputs()["demand"], gaps=True, quarterly=True)}


def _model() -> dict[str, Node]:
    inputs = Model.inputs()
    figures: dict[str, Node] = {name: declared for name, declared in inputs.items() if name not in WHAT_IF_CELLS}
    return {
        "base": _text("A catalog name, a path to a config.json, a Hugging Face id, or another model given here."),
        **{name: inputs[name] for name in WHAT_IF_CELLS},
        **{name: _dimension(name, dimension) for name, dimension in DIMENSIONS.items()},
        "figures": figures | {name: _text(Model.columns[name].meaning) for name in MODEL_TEXTS},
    }


def _catalog_sections() -> dict[str, Node]:
    base = _text("The entry to start from, for one that the catalog lacks.")
    sections: dict[str, Node] = {}
    for name, table in EDITABLE_SECTIONS.items():
        keys: dict[str, Node] = {"base": base} if name in OPEN_SECTIONS else {}
        sections[name] = Named({**keys, **table.inputs()}, name)
    return sections


_PLAN: dict[str, Node] = {
    "start": Input("", u.QUARTER, "The first quarter."),
    "quarters": Input("", u.QUARTERS, "How many quarters to plan.", USUAL_QUARTERS, low=1, high=MOST_QUARTERS),
    "terms": Listed(
        _text("The terms that the planner may propose. By default, all.", choices=COMMITTED_TERMS), single=True
    ),
    "propose": _text("Propose more orders beside those that are listed.", choices=u.YES_NO, default=u.NO),
    "gpus": Listed(_text("More GPUs to offer in the workbook's drop-downs."), single=True),
    "budget": _by_quarter(Period.inputs()["budget"]),
    "limits": {
        **{key: _by_quarter(declared) for key, declared in _period_inputs(*LIMITS).items()},
        **{key: Named(_by_quarter(declared), "gpus") for key, declared in GpuLimit.inputs().items()},
    },
    **{
        key: Input("", u.COUNT, f"Rows in the workbook's ledger of {ledger}, spare ones included.", high=MOST_ORDERS)
        for ledger, key in LEDGER_ROWS.items()
    },
}

_THEME: dict[str, Node] = {
    "font": _text("The font's name."),
    "paper": _text("The paper size.", choices=("A4", "A3", "letter", "legal")),
    "colours": {name: Input("", COLOUR, f"Six hex digits: {meaning}.") for name, meaning in THEME_COLOURS.items()},
}

SCHEMA: dict[str, Node] = {
    "format": Input("", u.INDEX, "The format version that the file was written for.", FORMAT_VERSION, low=1),
    "title": _text("Shown on every sheet. By default, the file's name."),
    "owner": _text("Who answers for the numbers. Shown on the Guide sheet."),
    "extends": _text("A scenario to start from. Paths are relative to the file that names them."),
    "calibration": _text("A file written by `planner calibrate`."),
    "assumptions": dict(Assumptions.inputs()),
    "grid": {
        key: Listed(Ask.inputs()[axis], single=True, gaps=Ask.inputs()[axis].optional)
        for axis, key in GRID_KEYS.items()
    },
    "plan": _PLAN,
    "services": Named(_service()),
    "holdings": Listed(dict(Holding.inputs()), gaps=True),
    "orders": Listed(dict(Order.inputs()), gaps=True, words=(AUTO,)),
    "actuals": {
        key: Listed(declared, gaps=True, quarterly=True) for key, declared in _period_inputs("actuals").items()
    },
    **_catalog_sections(),
    "models": Named(_model(), "models"),
    "compare": dict(Selection.inputs()),
    "calculator": dict(Ask.inputs()),
    "theme": _THEME,
    "odds": Named(Input("", u.SHARE, "Of a what-if, or `low` or `high`, which have 25% each by default.", high=1)),
    "case": _text("The what-if that this scenario stands for. `batch` fills it in, and the headline names it."),
    "what_if": Named(Named(Free(), PATHS)),
    "sweep": Named(Listed(Free(), single=True, gaps=True), PATHS),
}
