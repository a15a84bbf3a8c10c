"""A load test holds only for the model and GPU that it was run on, whatever is overridden later."""

from typing import Any

from planner.scenario.raw import same_key, value_at


def _anchored(service: Any) -> Any:
    if not isinstance(test := value_at(service, ["measured"]), dict):
        return service
    where = {"gpu": value_at(service, ["gpu"]) or value_at(service, ["gpus"]), "model": value_at(service, ["model"])}
    if not any(value for key, value in test.items() if not same_key(where, key)):  # it names no figure
        return service | {same_key(service, "measured"): None}
    first = {key: next(iter(value), None) if isinstance(value, list) else value for key, value in where.items()}
    missing = {same_key(test, key) or key: value for key, value in first.items() if not value_at(test, [key])}
    return service | {same_key(service, "measured"): test | missing}


def anchored(raw: dict[str, Any], above: Any = None) -> dict[str, Any]:
    """The scenario with each load test's model and GPU written out, unless a file `above` it has a test of its own."""
    if not isinstance(services := value_at(raw, ["services"]), dict):
        return raw
    kept = {
        name: item if value_at(above, ["services", name, "measured"]) else _anchored(item)
        for name, item in services.items()
    }
    return raw | {same_key(raw, "services"): kept}
