"""A signed order stays, whatever is laid over the scenario."""

from typing import Any

from planner.errors import InputError
from planner.rules.plan.commitments import Order
from planner.rules.units import YES
from planner.scenario.fields import parse_value
from planner.scenario.merge import Given
from planner.scenario.overrides import with_value, without
from planner.scenario.raw import Tree, value_at
from planner.scenario.spellings import Spellings
from planner.scenario.validate import KeyPath, validate

PROPOSE = ("plan", "propose")
IDENTITY = ("count", "term", "ordered")


def is_signed(row: Any) -> bool:
    try:
        return bool(parse_value(value_at(row, ["signed"]) or "no", Order.inputs()["signed"]) == YES)
    except InputError:  # it is refused later, with its place
        return False


def changes_a_signed_order(raw: Tree, path: KeyPath) -> bool:
    is_in_a_row = path[0] == "orders" and len(path) > 1 and path[2:] != ("signed",)
    return is_in_a_row and is_signed(value_at(raw, path[:2]))


def _identity(row: Any, spellings: Spellings) -> list[Any]:
    checked = value_at(validate({"orders": [row]}, "Override"), ("orders", 0)) or {}
    return [spellings.known("gpus", str(checked.get("gpu"))), *map(checked.get, IDENTITY)]


def _beside(listed: list[Any], signed: list[Any], spellings: Spellings) -> list[Any]:
    """A signed order that is listed again stays as it was, unless the new row says whether it is signed."""
    rows, kinds = list(listed), [_identity(row, spellings) for row in listed]
    for order in signed:
        if (kind := _identity(order, spellings)) not in kinds:
            rows.append(order)
            continue
        place = kinds.index(kind)
        kinds[place] = []
        if value_at(rows[place], ["signed"]) is None:
            rows[place] = order
    return rows


def with_signed_orders(below: Tree, merged: Tree, given: Given, spellings: Spellings, is_override: bool) -> Tree:
    """Orders that are left to the planner go beside the signed ones, and so does a list that an override gives."""
    if ("orders",) not in given:
        return merged
    if PROPOSE not in given:
        merged = without(merged, PROPOSE)
    old, new = below.get("orders"), merged.get("orders")
    signed = list(filter(is_signed, old)) if isinstance(old, list) else []
    if not signed or (isinstance(new, list) and not is_override):
        return merged
    if isinstance(new, list):
        return merged | {"orders": _beside(new, signed, spellings)}
    if new is not None:
        validate({"orders": new}, "Override")
    proposing: Tree = with_value(merged | {"orders": signed}, PROPOSE, YES)
    return proposing
