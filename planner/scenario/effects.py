"""Which settings can take effect in a scenario, and why the others cannot."""

from typing import Any

from planner.rules.inputs.asks import Ask
from planner.rules.inputs.assumptions import GRID_MARGINS, PLAN_SECTIONS
from planner.rules.inputs.prices import OWNED
from planner.rules.inputs.services import ACTIVE, CONCURRENT, DEMAND_KEYS, FIXED
from planner.rules.units import YES
from planner.scenario.document import Series, ServiceEntry, as_tree
from planner.scenario.raw import Section, as_list, value_at
from planner.scenario.schema import GRID_KEYS
from planner.scenario.validate import KeyPath

OF_ANY_SERVICE = ("team", "gpu", "gpus", "deferrable")
OF_A_TREND = ("growth", "launch", "by_quarter")
OF_A_MODEL = (
    *("weights", "kv_cache", "engine", "serving", "layout", "draft_tokens", "accepted_tokens"),
    *("long_input_tokens", "longest_tokens", "ttft_seconds", "ttft_percentile", "burst"),
    *("turn_seconds", "cache_offload", "pool", "migration"),
)
OF_OWN_GPUS = (*OF_A_MODEL, "regions", "failover", "deferrable", "headroom", "spare_replicas", "measured")
OF_A_PLAN = ("workloads", "apis", "actuals", "orders", "odds")
PLAN_ASSUMPTIONS = {key for section in PLAN_SECTIONS for key in section.inputs()}


def basis_of(service: Section) -> str:
    """The measure in which a service gives its demand. It is empty only in one that has yet to be checked."""
    return next((key for key in DEMAND_KEYS if key in service), "")


def allowed_gpus(service: Section) -> list[str]:
    """The GPUs among which the planner may choose."""
    return as_list(service.get("gpu") or service.get("gpus"))


def pool_of(service: Section) -> str:
    """The pool whose replicas it shares, in lower case; empty if there is none."""
    shares = "model" in service and "api" not in service and service.get("deferrable") != YES
    return str(service.get("pool") or "").lower() if shares else ""


def shares_gpus(service: Section) -> bool:
    """Whether what it needs depends on other services."""
    return bool(pool_of(service)) or service.get("deferrable") == YES


def demand_of(service: ServiceEntry) -> Series:
    """In the service's own measure."""
    demand: Series = as_tree(service)[basis_of(service)]
    return demand


def axis_values(document: Section, axis: str) -> list[Any]:
    """The values of a grid's axis: its own, a margin that the assumptions state, or else the default."""
    stated = document.get("assumptions", {}) if axis in GRID_MARGINS else {}
    return as_list(document["grid"].get(GRID_KEYS[axis])) or [stated.get(axis, Ask.inputs()[axis].default)]


def why_not(key: str, service: Section) -> str:
    """Why a key means nothing for this kind of service. It is empty if the key applies."""
    basis = basis_of(service)
    if key in OF_ANY_SERVICE or key == basis:
        return ""
    if key in OF_A_TREND:
        return f"its list of {basis} gives every quarter" if isinstance(service.get(basis), list) else ""
    if key in DEMAND_KEYS or (key == "requests_per_user_per_day" and basis != ACTIVE):
        return f"its demand is given as {basis}"
    if basis == FIXED:
        return "fixed_gpus is taken as given"
    return "the service names no model" if key in OF_A_MODEL and "model" not in service else ""


def _why_not_bought(key: str, service: Section) -> str:
    if key == "compare_with":
        return "the service is compared with the hosted model that it is bought from"
    of_own_gpus = key in OF_OWN_GPUS or (key == "tokens_per_second" and basis_of(service) != CONCURRENT)
    if of_own_gpus and not allowed_gpus(service):
        return "the service is bought by the token, and names no `gpus`"
    return ""


def _in_service(key: str, service: Section) -> str:
    if key == "pool" and service.get("deferrable") == YES:
        return "deferrable work runs on replicas of its own"
    return why_not(key, service) or (_why_not_bought(key, service) if "api" in service else "")


def takes(key: str, service: Any) -> bool:
    return isinstance(service, dict) and not _in_service(key, service)


def _in_test(key: str, service: Section) -> str:
    if "requests_per_second" not in service["measured"]:
        return "a load test needs `requests_per_second` and `gpus`"
    return why_not(key, service) if key in OF_A_MODEL else ""


def _in_assumptions(key: str, document: Section) -> str:
    if document.get("plan") or key not in PLAN_ASSUMPTIONS:
        return ""
    if key in GRID_MARGINS:
        return f"the grid gives its own {key}" if key in document.get("grid", {}) else ""
    return "only a plan uses it, and this scenario has none"


def _in_comparison(axis: str, document: Section) -> str:
    if not document.get("grid"):
        return "only a grid uses it, and this scenario has none"
    is_there = document["compare"][axis] in axis_values(document, axis)
    return "" if is_there else f"the grid's {GRID_KEYS[axis]} do not include it"


def _in_ledger(key: str, row: Section) -> str:
    if row == {"count": 0}:
        return "there is no such row"
    return "a purchase is paid when it enters service" if key == "prepaid" and row.get("term") == OWNED else ""


def no_effect(document: Section, path: KeyPath) -> str:
    """Why the value at a path of a scenario changes nothing. It is empty if the value can take effect."""
    match path:
        case ("services", name, "measured", str(key)):
            service = document["services"][name]
            return _in_service("measured", service) or _in_test(key, service)
        case ("services", name, str(key), *_):
            return _in_service(key, document["services"][name])
        case ("assumptions", str(key)):
            return _in_assumptions(key, document)
        case ("compare", str(axis)):
            return _in_comparison(axis, document)
        case (section, *_) if section in OF_A_PLAN and not document.get("plan"):
            return "only a plan uses it, and this scenario has none"
        case ("holdings" | "orders", int(), str(key)):
            return _in_ledger(key, value_at(document, path[:2]))
    return ""
