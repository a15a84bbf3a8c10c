"""Checking a raw scenario against the schema, with errors that name the file, the line and the key."""

from collections.abc import Sequence
from functools import cache, partial
from typing import Annotated, Any

from pydantic import (
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    TypeAdapter,
    ValidationError,
    WrapValidator,
    with_config,
)
from typing_extensions import TypedDict

from planner.errors import InputError, suggestion
from planner.formula import Input
from planner.rules.inputs.services import DEMAND_KEYS
from planner.scenario.document import Document
from planner.scenario.fields import Free, Listed, Named, Node, inside, parse_value
from planner.scenario.raw import Tree, Typed, plain_key, same_key
from planner.scenario.schema import FILES, SCHEMA

KeyPath = tuple[str | int, ...]

MOST_ERRORS_SHOWN = 5
_PROBLEMS = {
    "dict_type": "give a section of keys here, such as {key: value}.",
    "list_type": "give a list here, in [brackets].",
}


def _standard_keys(node: dict[str, Node], section: Any) -> Any:
    if not isinstance(section, dict):
        return section
    return {plain_key(key): value for key, value in section.items() if value is not None or plain_key(key) not in node}


def _named(node: Named, section: Any) -> Any:
    if not isinstance(section, dict):
        return section
    return {str(key).strip(): value for key, value in section.items() if value is not None or node.item == Free()}


def _listed(node: Listed, value: Any, check: Any) -> Any:
    if isinstance(value, str) and plain_key(value) in node.words:
        return plain_key(value)
    if node.single and not isinstance(value, list):
        return check([value])[0]
    return check([item for item in value if node.gaps or item is not None] if isinstance(value, list) else value)


def _annotation(node: Node) -> Any:
    match node:
        case Input():
            check = PlainValidator(partial(parse_value, declared=node), json_schema_input_type=str | float | bool)
            return Annotated[Any, check, Field(description=node.meaning)]
        case Named(item):
            return Annotated[dict.__class_getitem__((str, _annotation(item))), BeforeValidator(partial(_named, node))]
        case Listed(item, single, gaps, words):
            one = _annotation(item) | None if gaps else _annotation(item)
            many: Any = list.__class_getitem__(one)
            accepted = many
            if single:
                accepted = many | one
            elif words:
                accepted = many | str
            return Annotated[
                many, WrapValidator(lambda value, check: _listed(node, value, check), json_schema_input_type=accepted)
            ]
        case Free():
            return Any
    section: Any = TypedDict("Section", {key: _annotation(item) for key, item in node.items()}, total=False)  # type: ignore[misc]
    strict = with_config(ConfigDict(extra="forbid"))(section)
    accepted = strict | str | list[str] if FILES in node else strict  # the files alone may stand for their section
    return Annotated[strict, BeforeValidator(partial(_standard_keys, node), json_schema_input_type=accepted)]


@cache
def adapter() -> TypeAdapter[Document]:
    return TypeAdapter(_annotation(SCHEMA))


def node_at(path: Sequence[str | int]) -> Node:
    """The part of the schema at a path."""
    node: Node = SCHEMA
    for step in path:
        node = inside(node, step)
    return node


def dotted(path: Sequence[str | int]) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path).lstrip(".")


def error_at(raw: Any, source: str, path: Sequence[str | int], problem: str) -> InputError:
    """An error that starts with the place where the value at a path, or the nearest key above it, was typed."""
    place, walked = source, []
    for step in path:
        if isinstance(raw, dict) and not isinstance(step, int):
            key = same_key(raw, step)
            place, raw = getattr(key, "place", place), raw.get(key)
        elif isinstance(raw, list) and isinstance(step, int) and step < len(raw):
            raw = raw[step]
            place = getattr(next(iter(raw), None), "place", place) if isinstance(raw, dict) else place
        elif isinstance(step, int):  # one value that stands for a list
            continue
        walked.append(step)
    if isinstance(raw, Typed):
        place = raw.place
    return InputError(f"{place}: {dotted(walked)}: {problem}" if walked else f"{place}: {problem}")


def unknown_key(key: str, section: dict[str, Node]) -> str:
    hint = suggestion(key, section)
    if not hint and "_per_" in plain_key(key) and section.keys() >= set(DEMAND_KEYS):
        hint = f"Demand is given as one of {', '.join(DEMAND_KEYS)}, and growth is for a quarter."
    return f"unknown key '{key}'. {hint or '`planner list schema` shows the keys.'}"


def validate(raw: Tree, source: str) -> Document:
    """The scenario with standard keys and values. Defaults are not filled in."""
    try:
        return adapter().validate_python(raw)
    except ValidationError as failure:
        messages = []
        for error in failure.errors()[:MOST_ERRORS_SHOWN]:
            path, problem = (
                error["loc"],
                str(error.get("ctx", {}).get("error") or _PROBLEMS.get(error["type"], error["msg"])),
            )
            if error["type"] == "extra_forbidden" and isinstance(section := node_at(path[:-1]), dict):
                problem = unknown_key(str(path[-1]), section)
            messages.append(str(error_at(raw, source, path, problem)))
        raise InputError("\n".join(messages)) from None
