"""A load test holds only for the model and GPU that it was run on, whatever is overridden later."""

from typing import Any

from planner.scenario.raw import same_key


def _get(section: Any, key: str) -> Any:
    return section.get(same_key(section, key)) if isinstance(section, dict) else None


def _anchored(service: Any) -> Any:
    if not isinstance(test := _get(service, "measured"), dict):
        return service
    where = {"gpu": _get(service, "gpu") or _get(service, "gpus"), "model": _get(service, "model")}
    if not any(value for key, value in test.items() if not same_key(where, key)):  # it names no figure
        return service | {same_key(service, "measured"): None}
    first = {key: next(iter(value), None) if isinstance(value, list) else value for key, value in where.items()}
    missing = {same_key(test, key) or key: value for key, value in first.items() if not _get(test, key)}
    return service | {same_key(service, "measured"): test | missing}


def anchored(raw: dict[str, Any], above: Any = None) -> dict[str, Any]:
    """The scenario with each load test's model and GPU written out, unless a file `above` it has a test of its own."""
    if not isinstance(services := _get(raw, "services"), dict):
        return raw
    later = _get(above, "services")
    kept = {name: item if _get(_get(later, name), "measured") else _anchored(item) for name, item in services.items()}
    return raw | {same_key(raw, "services"): kept}
