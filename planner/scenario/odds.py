"""The odds of the demand cases and of what-ifs."""

from math import isclose

from planner.errors import suggestion
from planner.rules.inputs.assumptions import Odds
from planner.scenario.document import Document
from planner.scenario.names import Names
from planner.scenario.overrides import parse_path, with_value
from planner.scenario.raw import Tree, plain_key, value_at

BASE = "base"
TIMELINE = ("start", "quarters")


def demand_odds(document: Document) -> dict[str, float]:
    stated = document.get("odds", {})
    return {name: stated.get(name, float(declared.default or 0)) for name, declared in Odds.inputs().items()}


def what_if_odds(document: Document) -> dict[str, float]:
    return {name: odds for name, odds in document.get("odds", {}).items() if odds and name not in Odds.inputs()}


def odds_of(document: Document) -> dict[str, float]:
    """The base first, and then each other case that has odds."""
    others = {name: odds for name, odds in (demand_odds(document) | what_if_odds(document)).items() if odds}
    return {BASE: max(round(1 - sum(others.values()), 12), 0)} | others


def without_lost_odds(document: Tree) -> Tree:
    """The scenario without the odds of what-ifs that it no longer has."""
    known = {plain_key(name) for name in (*Odds.inputs(), *(document.get("what_if") or {}))}
    kept = {name: odds for name, odds in (document.get("odds") or {}).items() if plain_key(name) in known}
    return document | {"odds": kept} if "odds" in document else document


def _moves_the_quarters(changes: Tree) -> bool:
    changed: Tree = {}
    for text, value in changes.items():
        if (path := parse_path(text))[0] == "plan":
            changed = with_value(changed, path, value if value is not None else "")
    return any(value_at(changed, ("plan", key)) is not None for key in TIMELINE)


def check_odds(names: Names, document: Document) -> None:
    """Standardise the names of the cases that have odds, and refuse those that cannot be weighed."""
    cases = {plain_key(name): name for name in (*document.get("what_if", {}), *Odds.inputs())}
    for name in document.get("odds", {}):
        if plain_key(name) not in cases:
            is_base = plain_key(name) == BASE
            hint = "The base has what the others leave." if is_base else suggestion(name, cases.values())
            raise names.fail(("odds", name), f"is not `low`, `high` or the name of a what-if. {hint}")
        if plain_key(name) in Odds.inputs() and plain_key(name) in map(plain_key, document.get("what_if", {})):
            raise names.fail(("odds", name), "is both a demand case and a what-if. Rename the what-if.")
    if "odds" in document:
        document["odds"] = {cases[plain_key(name)]: odds for name, odds in document["odds"].items()}
    others = demand_odds(document) | what_if_odds(document)
    if (whole := sum(others.values())) > 1 and not isclose(whole, 1):
        listed = ", ".join(f"{name} {odds:.0%}" for name, odds in others.items())
        raise names.fail(("odds",), f"add up to {whole:.0%}: {listed}.")
    for name in what_if_odds(document):
        if name == BASE or _moves_the_quarters(document["what_if"][name]):
            raise names.fail(("odds", name), "a what-if with odds must keep the plan's quarters, and not be `base`.")
