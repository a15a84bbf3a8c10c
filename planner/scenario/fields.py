"""The building blocks of the scenario's schema, and how one value is checked against its declaration."""

import re
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from planner.errors import InputError, likely_name
from planner.formula import Input, Kind, Unit
from planner.rules.inputs.hardware import SPLIT, TOGETHER
from planner.rules.inputs.prices import COMMITTED_TERMS
from planner.rules.units import NO, YES, YES_NO
from planner.scenario.raw import plain_key
from planner.scenario.units import parse_flag, parse_number, quarter_index, quarter_name

LONGEST_TEXT = 1000
PATHS = "paths"
COLOUR = Unit("colour", kind=Kind.TEXT)
SYNONYMS = {
    **dict.fromkeys(("fp16", "float16", "bfloat16", "half"), "bf16"),
    **dict.fromkeys(("tensorrt_llm", "tensorrt", "trt_llm"), "trtllm"),
    **dict.fromkeys(("awq", "gptq"), "int4"),
    **dict.fromkeys(("purchase", "buy", "bought"), "owned"),
    **dict.fromkeys(("disaggregated", "disagg"), SPLIT),
    **dict.fromkeys(("aggregated", "colocated"), TOGETHER),
    **dict.fromkeys(("tp_1", "tp1"), "1 GPU"),
    "fp8_e4m3": "fp8",
    "as_stored": "stored",
}


@dataclass(frozen=True)
class Named:
    """A section whose keys are names that the user chooses."""

    item: "Node"
    names: str = ""  # the section of the catalog that they are from, or PATHS if they are paths of overrides


@dataclass(frozen=True)
class Listed:
    """A list. With `single`, one value may stand in its place and stays a single value."""

    item: "Node"
    single: bool = False
    gaps: bool = False  # whether an entry may be empty
    words: tuple[str, ...] = field(default=())  # words that may stand for the whole list
    quarterly: bool = False  # whether it has a figure for each quarter of the plan


@dataclass(frozen=True)
class Free:
    """A value that is checked where it is used."""


Node: TypeAlias = Input | Named | Listed | Free | dict[str, "Node"]


def inside(node: Node, step: str | int) -> Node:
    """The part of the schema one step further in. Where the schema has no such part, anything goes."""
    if isinstance(node, dict):
        return node.get(str(step), Free())
    return node.item if isinstance(node, Named | Listed) else Free()


def shown(value: Any, declared: Input) -> Any:
    """A checked value, as a person would write it in a scenario."""
    if declared.unit.kind is Kind.SHARE and not isinstance(value, str):
        return f"{value * 100:.13g}%"
    return int(value) if isinstance(value, float) and value.is_integer() else value


def parse_value(value: Any, declared: Input) -> Any:
    """The value in its standard form. A name from a catalog is checked later, against that catalog."""
    if isinstance(value, dict | list):
        raise InputError("give one value here, not a list or a section.")
    kind = declared.unit.kind
    if kind is Kind.QUARTER:
        return quarter_name(quarter_index(value))
    if declared.choices == YES_NO:
        return YES if parse_flag(value) else NO
    if declared.unit is COLOUR:
        if not re.fullmatch("#?[0-9A-Fa-f]{6}", str(value)):
            raise InputError(f"'{value}' is not a colour. Write six hex digits, such as 1F3A5F.")
        return str(value).lstrip("#").upper()
    if kind is Kind.TEXT:
        return _text(str(value).strip(), declared)
    number = parse_number(value, kind)
    if not declared.low <= number <= declared.high:
        low, high = (
            shown(end, declared) if kind is Kind.SHARE else f"{end:,.10g}" for end in (declared.low, declared.high)
        )
        bound = f"at least {low}" if number < declared.low else f"at most {high}"
        raise InputError(f"'{value}' must be {bound}.")
    return number


def _letters(choice: str) -> str:
    """A choice in the form in which two spellings of it are equal, such as `TP 8 × PP 2` and `tp8xpp2`."""
    return plain_key(choice).replace("_", "").replace("×", "x")


def _text(text: str, declared: Input) -> str:
    if not text or len(text) > LONGEST_TEXT:
        raise InputError(f"give between 1 and {LONGEST_TEXT:,} characters.")
    if callable(declared.choices) or not declared.choices:
        return text
    wanted = _letters(SYNONYMS.get(plain_key(text), text))
    for choice in declared.choices:
        if _letters(choice) == wanted:
            return choice
    hint = likely_name(text, declared.choices)
    if declared.choices == COMMITTED_TERMS:
        hint = hint or "Whatever is not committed is rented on demand, and a holding of another length takes `until`."
    raise InputError(f"'{text}' is not one of {', '.join(declared.choices)}. {hint}".strip())
