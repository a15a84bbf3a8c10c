"""A load test remembers what it ran on, so that it is not taken for a test of whatever the service becomes."""

from typing import Any

from planner.catalog.catalog import Catalog
from planner.errors import InputError
from planner.rules.inputs.services import MOST_SECONDS, TEST_CONDITIONS, Service
from planner.rules.units import YES
from planner.scenario.document import ServiceEntry
from planner.scenario.effects import OF_A_MODEL, allowed_gpus
from planner.scenario.names import Names
from planner.scenario.raw import Section, Tree, value_at
from planner.scenario.validate import validate

FIGURES = ("requests_per_second", "gpus")


def is_test(measured: Any) -> bool:
    """Whether a service's `measured` holds a result, and not only the conditions that a workbook offers for one."""
    return isinstance(measured, dict) and any(measured.get(key) is not None for key in FIGURES)


def has_condition(key: str, service: Section) -> bool:
    """Whether a test of this service has one of TEST_CONDITIONS. Without a model, it has no formats."""
    return "model" in service or key not in ("model", *OF_A_MODEL)


def _conditions_of(service: Section) -> list[str]:
    return [key for key in TEST_CONDITIONS if has_condition(key, service)]


def workload_name(service: ServiceEntry) -> str:
    return str(service.get("workload", Service.inputs()["workload"].default))


def present_conditions(service: ServiceEntry, workload: Section) -> Tree:
    """What a test of a checked service would run on now."""
    defaults = {key: declared.default for key, declared in Service.inputs().items()}
    now: Tree = {**defaults, **workload, **service, "gpu": allowed_gpus(service)[0]}
    if service.get("deferrable") == YES and "ttft_seconds" not in service:
        now["ttft_seconds"] = MOST_SECONDS
    now["output_tokens"] += round(now["thinking_share"] * now["thinking_tokens"])
    return {key: now[key] for key in _conditions_of(service)}


def _services(raw: Tree) -> dict[str, Tree]:
    """Those that have `measured`."""
    services = raw.get("services")
    if not isinstance(services, dict):
        return {}
    return {name: item for name, item in services.items() if isinstance(value_at(item, ["measured"]), dict)}


def without_empty_tests(raw: Tree) -> Tree:
    bare = {
        name: {key: value for key, value in service.items() if key != "measured"}
        for name, service in _services(raw).items()
        if not is_test(service["measured"])
    }
    return raw | {"services": raw["services"] | bare} if bare else raw


def anchored(raw: Tree, catalog: Catalog) -> Tree:
    """The scenario with the conditions that its load tests leave out taken from their services.

    The test of a service that is not yet whole waits for a later layer. One that never is gets its error then.
    """
    waiting = {
        name: service
        for name, service in _services(raw).items()
        if allowed_gpus(service) and not service["measured"].keys() >= set(_conditions_of(service))
    }
    if not waiting:
        return raw
    try:
        document = validate({"services": waiting, "workloads": raw.get("workloads")}, "")
        names = Names(document, catalog)
        used = {name: names.name("workloads", workload_name(item), ()) for name, item in document["services"].items()}
    except InputError:
        return raw
    services = dict(raw["services"])
    for name, service in waiting.items():
        workload = names.catalog["workloads"][used[name]] | document.get("workloads", {}).get(used[name], {})
        now = present_conditions(document["services"][name], workload)
        if "model" in now:  # as typed, since a path is relative to its file
            now["model"] = service["model"]
        services[name] = service | {"measured": now | service["measured"]}
    return raw | {"services": services}
