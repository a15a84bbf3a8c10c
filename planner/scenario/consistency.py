"""What must hold between a scenario's keys, and the names that they refer to."""

from math import prod

from planner.errors import suggestion
from planner.rules.inputs.prices import OWNED
from planner.rules.inputs.services import ACTIVE, DEMAND_KEYS, FIXED
from planner.rules.plan.commitments import MOST_ORDERS
from planner.rules.plan.money import UNALLOCATED
from planner.rules.units import YES
from planner.scenario.document import Document, ServiceEntry, as_tree, given_orders
from planner.scenario.effects import allowed_gpus, demand_of, pool_of, takes
from planner.scenario.load_tests import FIGURES, is_test
from planner.scenario.names import Names
from planner.scenario.odds import check_odds
from planner.scenario.raw import Section, Tree, as_list
from planner.scenario.series import plan_quarters
from planner.scenario.units import quarter_index
from planner.scenario.validate import KeyPath

MOST_GRID_ROWS = 5_000_000
MOST_SERVICES = 1000
GRID_NEEDS = ("models", "gpus", "context", "users")


def check(names: Names) -> None:
    """Standardise every name in the document, and refuse what cannot be planned."""
    document = names.document
    if not (document.get("grid") or document.get("plan") or document.get("services")):
        raise names.fail((), "a scenario needs a `grid`, a `plan`, or both. `planner init` writes one to start from.")
    names.resolve("providers", document.get("assumptions", {}), "provider", ("assumptions",))
    for section in ("models", "gpus"):
        names.resolve(section, document.get("grid", {}), section, ("grid",))
    if document.get("grid"):
        _check_grid(names, document["grid"])
    if any(document.get(key) for key in ("plan", "services", "holdings")):
        _check_plan(names, document)
    for section, key in (("models", "model"), ("gpus", "gpu")):
        names.resolve(section, document.get("calculator", {}), key, ("calculator",))
    names.check_models()


def _require(names: Names, section: Section, keys: tuple[str, ...], path: KeyPath) -> None:
    if missing := [key for key in keys if section.get(key) in (None, [], {})]:
        raise names.fail(path, f"needs {' and '.join(f'`{key}`' for key in missing)}.")


def _check_grid(names: Names, grid: Tree) -> None:
    _require(names, grid, GRID_NEEDS, ("grid",))
    if (rows := prod(len(as_list(values)) or 1 for values in grid.values())) > MOST_GRID_ROWS:
        raise names.fail(("grid",), f"{rows:,} rows are past the limit of {MOST_GRID_ROWS:,}. List fewer values.")


def _check_plan(names: Names, document: Document) -> None:
    plan = document.setdefault("plan", {})
    _require(names, plan, ("start",), ("plan",))
    _require(names, document, ("services",), ("plan",))
    if len(document["services"]) > MOST_SERVICES:
        raise names.fail(("services",), f"past the limit of {MOST_SERVICES:,} services.")
    names.resolve("gpus", plan, "gpus", ("plan",))
    limits = as_tree(plan.get("limits", {}))
    for key, limit in limits.items():
        if isinstance(limit, dict):
            limits[key] = {names.name("gpus", gpu, ("plan", "limits", key, gpu)): most for gpu, most in limit.items()}
            for gpu in limits[key]:
                _check_series(names, limits[key], gpu, ("plan", "limits", key))
        else:
            _check_series(names, limits, key, ("plan", "limits"))
    for name, service in document["services"].items():
        _check_service(names, service, ("services", names.checked(name, ("services", name))))
    _check_pools(names, document["services"])
    check_odds(names, document)
    for ledger, rows in (("holdings", document.get("holdings", [])), ("orders", given_orders(document))):
        if len(rows) > MOST_ORDERS:
            raise names.fail((ledger,), f"past the limit of {MOST_ORDERS:,} rows.")
        for index, row in enumerate(rows):
            _check_commitment(names, row or {}, (ledger, index))


def _check_pools(names: Names, services: dict[str, ServiceEntry]) -> None:
    firsts: dict[str, str] = {}
    for name, service in services.items():
        first = firsts.setdefault(pool := pool_of(service), name)
        if pool and service["model"] != (model := services[first]["model"]):
            cause = f"a pool runs one model, and {first} runs {model}. For a LoRA tune, name its base model."
            raise names.fail(("services", name, "pool"), cause)


def _check_series(names: Names, holder: Section, key: str, path: KeyPath) -> None:
    """A list runs past the plan's end if the plan has been shortened since it was given."""
    series, quarters = holder.get(key), plan_quarters(names.document)
    if isinstance(series, list) and len(series) < quarters:
        raise names.fail((*path, key), f"has {len(series)} figures for {quarters} quarters. Give one for each.")


def _check_service(names: Names, service: ServiceEntry, path: KeyPath) -> None:
    stated = [key for key in DEMAND_KEYS if key in service]
    if not (allowed_gpus(service) or "api" in service or (stated and "model" in service)):
        others = [name for name in names.document["services"] if name != path[-1]]
        new = "A new one needs its demand, and `gpus` or `api`."
        raise names.fail(path, f"there is no such service to change. {suggestion(str(path[-1]), others)} {new}")
    if len(stated) != 1:
        raise names.fail(path, f"give exactly one of {', '.join(DEMAND_KEYS)}.")
    basis = stated[0]
    _check_series(names, service, basis, path)
    if isinstance(demand := demand_of(service), list):
        if None in demand:
            raise names.fail((*path, basis, demand.index(None)), "is empty. Write 0 for no demand.")
        if clash := [key for key in ("launch", "by_quarter") if key in service]:
            raise names.fail((*path, clash[0]), f"does not go with a list of {basis}, which gives every quarter.")
    if service.get("failover") == YES and service.get("regions", 1) < 2 and takes("failover", service):
        raise names.fail((*path, "failover"), "needs `regions` of 2 or more, so that one is left.")
    if basis == ACTIVE:
        _require(names, service, ("requests_per_user_per_day",), path)
    if basis == FIXED and (extra := [key for key in ("api", "measured", "migration") if service.get(key)]):
        raise names.fail((*path, extra[0]), "does not go with fixed_gpus, which is taken as given.")
    if "gpu" not in service and ("api" not in service or service.get("migration")):
        _require(names, service, ("gpus",), path)
    if basis != FIXED and not (is_test(service.get("measured")) or "api" in service):
        _require(names, service, ("model",), path)
    if names.checked(service.get("team", str(path[-1])), (*path, "team")).lower() == UNALLOCATED.lower():
        raise names.fail((*path, "team"), f"'{UNALLOCATED}' is kept for GPUs that no team needs. Name another team.")
    for section, key in (
        ("models", "model"),
        ("gpus", "gpus"),
        ("gpus", "gpu"),
        ("workloads", "workload"),
        ("apis", "api"),
        ("apis", "compare_with"),
    ):
        names.resolve(section, service, key, path)
    if measured := service.get("measured"):
        if is_test(measured):
            _require(names, measured, FIGURES, (*path, "measured"))
        names.resolve("models", measured, "model", (*path, "measured"))
        names.resolve("gpus", measured, "gpu", (*path, "measured"))
    if migration := service.get("migration"):
        _require(names, migration, ("quarter",), (*path, "migration"))
        _require(names, service, ("model",), path)
        names.resolve("models", migration, "model", (*path, "migration"))
        names.resolve("gpus", migration, "gpu", (*path, "migration"))


def _check_commitment(names: Names, row: Section, path: KeyPath) -> None:
    names.resolve("gpus", row, "gpu", path)
    if row:
        _require(names, row, ("count",), path)
    if not row.get("count"):
        return
    if path[0] == "orders":
        date = "ordered"
    elif row.get("term") == OWNED or "since" in row:
        date = "since"
    else:
        date = "until"
    _require(names, row, ("gpu", "term", date), path)
    if "since" in row and "until" in row and quarter_index(row["until"]) < quarter_index(row["since"]):
        raise names.fail((*path, "until"), "comes before `since`.")
