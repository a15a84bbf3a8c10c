"""A signed order stays, whatever is laid over the scenario."""

from typing import Any

from planner.errors import InputError
from planner.rules.plan.commitments import Order
from planner.rules.units import YES
from planner.scenario.fields import parse_value
from planner.scenario.merge import Given
from planner.scenario.overrides import with_value, without
from planner.scenario.raw import Tree, value_at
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


def _identity(row: Any) -> list[Any]:
    checked = validate({"orders": [row]}, "Override")
    return [value_at(checked, ("orders", 0, key)) for key in IDENTITY]


def with_signed_orders(below: Tree, merged: Tree, given: Given, is_override: bool) -> Tree:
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
        restated = [_identity(row) for row in new if row]
        return merged | {"orders": [*new, *(row for row in signed if _identity(row) not in restated)]}
    if new is not None:
        validate({"orders": new}, "Override")
    proposing: Tree = with_value(merged | {"orders": signed}, PROPOSE, YES)
    return proposing
