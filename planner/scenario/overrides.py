"""Changing one value by its path, as `--set`, `what_if` and `sweep` do."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from planner.errors import InputError
from planner.rules.commitments import MOST_ORDERS
from planner.scenario.fields import Listed, Named, Node
from planner.scenario.raw import Typed, merged, parse_yaml, plain_key, same_key, value_at
from planner.scenario.schema import SCHEMA
from planner.scenario.validate import KeyPath, dotted, unknown_key

EVERY = Typed.at("*", "", Path())  # told from a name that is a star by its identity
MOST_STEPS = 20


def parse_path(text: str) -> KeyPath:
    """The steps of a path that the schema allows. Names may hold dots, and lists count from 0."""
    steps = re.sub(r"\[([^\]]*)\]", r".\1", text.strip()).split(".")
    try:
        if len(steps) > MOST_STEPS or not all(steps):
            raise InputError("write a path like assumptions.headroom.")
        return _walk(SCHEMA, steps)
    except InputError as error:
        raise InputError(f"{getattr(text, 'place', 'Override')}: {text}: {error}") from None


def _walk(node: Node, steps: list[str]) -> KeyPath:
    if not steps:
        return ()
    step, rest = steps[0], steps[1:]
    if isinstance(node, dict):
        if plain_key(step) not in node:
            raise InputError(unknown_key(step, node))
        return (plain_key(step), *_walk(node[plain_key(step)], rest))
    if isinstance(node, Listed):
        if step != EVERY and not (re.fullmatch(r"[0-9]{1,9}", step) and int(step) < MOST_ORDERS):
            raise InputError(f"'{step}' is not a place in a list. They count from 0.")
        return (step if step == EVERY else int(step), *_walk(node.item, rest))
    if not isinstance(node, Named):
        raise InputError(f"a single value comes before '{step}', with no keys inside it.")
    # A name runs on over any dot that is followed by a digit, as in llama-3.1-8b, or up to a key of its section.
    keys = node.item if isinstance(node.item, dict) else {}
    ends = [end for end in range(1, len(steps)) if plain_key(steps[end]) in keys]
    ends += [end for end in range(1, len(steps)) if not re.match(r"\d+\D", steps[end])]
    end = (*ends, len(steps))[0]
    return (".".join(steps[:end]), *_walk(node.item, steps[end:]))


def parse_assignment(text: str) -> tuple[str, Any]:
    """The path and raw value of `path=value`."""
    path, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"--set {text}: write it as path=value, such as assumptions.headroom=30%.")
    place, value = "--set", value.strip()
    structured = value[:1] in ("[", "{", '"', "'") or value in ("", "null")
    raw = parse_yaml(value, place, Path(), numbered=False) if structured else Typed.at(value, place, Path())
    return Typed.at(path.strip(), place, Path()), raw


def _targets(raw: Any, step: str | int, walked: KeyPath) -> Iterator[str | int]:
    if step is EVERY:
        found: Iterable[Any] = (
            [] if not isinstance(raw, dict | list) else raw.items() if isinstance(raw, dict) else enumerate(raw)
        )
        if not (keys := [key for key, value in found if value is not None]):
            raise InputError(f"* matches nothing: the scenario has no entries under {dotted(walked)}.")
        yield from keys
    else:
        yield (same_key(raw, step) if isinstance(raw, dict) and isinstance(step, str) else None) or step


def with_value(raw: Any, path: KeyPath, value: Any, walked: KeyPath = ()) -> Any:
    """A copy of the raw scenario with a value put at a path. What is not on the path is shared."""
    if not path:
        return merged(raw, value)
    if isinstance(path[0], int) and not isinstance(raw, list):
        raw = [] if raw is None else [raw]
    changed: Any = raw.copy() if isinstance(raw, dict | list) else {}
    for key in _targets(raw, path[0], walked):
        if isinstance(key, int):
            changed += [None] * (key + 1 - len(changed))
        old = changed[key] if isinstance(key, int) else changed.get(key)
        changed[key] = with_value(old, path[1:], value, (*walked, key))
    return changed


def overridden(raw: dict[str, Any], text: str | KeyPath, value: Any) -> dict[str, Any]:
    """The raw scenario with one override applied."""
    path, place = parse_path(text) if isinstance(text, str) else text, getattr(text, "place", "Override")
    typed_path = tuple(Typed.at(step, place, Path()) if isinstance(step, str) else step for step in path)
    if isinstance(text, str):
        typed_path = tuple(EVERY if step == "*" else step for step in typed_path)
    try:
        if path[0] == "orders" and path[1:] and not isinstance(value_at(raw, ["orders"]), list):
            raise InputError("these orders are left to the planner. Build the workbook, and use it as the scenario.")
        if path[0] == "services" and path[2:] == ("gpus",):  # a new list of GPUs undoes an earlier choice
            raw = with_value(raw, (*typed_path[:2], "gpu"), None)
        changed: dict[str, Any] = with_value(raw, typed_path, value)
    except InputError as error:
        raise InputError(f"{place}: {text}: {error}") from None
    return changed
