"""Settings that are valid one by one, but have no effect or are probably not what was meant."""

from collections.abc import Iterator

from planner.catalog.catalog import Catalog
from planner.formula import Input, Kind
from planner.rules.inputs.prices import ON_DEMAND, TERM_QUARTERS
from planner.rules.plan.commitments import PRICE_DIVIDE_USD
from planner.rules.units import YES
from planner.scenario.commas import comma_doubt
from planner.scenario.document import Document, proposes_orders
from planner.scenario.effects import no_effect
from planner.scenario.fields import Listed
from planner.scenario.layers import Stack
from planner.scenario.merge import Given
from planner.scenario.raw import as_list, value_at
from planner.scenario.series import plan_quarters
from planner.scenario.validate import KeyPath, node_at

Doubt = tuple[KeyPath, str]
BARE_ONES = ("1", "+1", "-1", "1.0")


def _standing(stack: Stack, given: Given) -> Given:
    """The values that no later layer has replaced."""
    return {path: value for path, value in given.items() if value is not None and value_at(stack.raw, path) is value}


def _without_effect(stack: Stack, document: Document, given: Given) -> Iterator[Doubt]:
    for path in _standing(stack, given):
        if value_at(document, path) is not None and (cause := no_effect(document, path)):
            yield path, f"has no effect: {cause}."


def _too_long(stack: Stack, versioned: bool) -> Iterator[Doubt]:
    for path in stack.too_long:
        if stack.too_long[path] == versioned:
            figures, quarters = len(value_at(stack.raw, path)), plan_quarters(stack.raw)
            yield path, f"has {figures} figures for {quarters} quarters. Delete the rest, or raise plan.quarters."


def _bare_ones(stack: Stack) -> Iterator[Doubt]:
    for path, value in _standing(stack, stack.typed).items():
        node = node_at(path)
        declared = node.item if isinstance(node, Listed) else node
        if isinstance(declared, Input) and declared.unit.kind is Kind.SHARE and declared.default != 1:
            for text in (text for text in as_list(value) if text in BARE_ONES):
                yield path, f"'{text}' is taken as {float(text):.0%}. Write {text}% if that is what you mean."


def _prices_in_another_unit(document: Document) -> Iterator[Doubt]:
    for gpu, prices in document.get("prices", {}).items():
        if (price := prices.get("purchase", PRICE_DIVIDE_USD)) < PRICE_DIVIDE_USD:
            hint = f"Did you mean {price:g}k?"
            yield ("prices", gpu, "purchase"), f"${price:g} is taken as the price of a whole GPU. {hint}"
        for key in (ON_DEMAND, *TERM_QUARTERS, "running"):
            if prices.get(key, 0) >= PRICE_DIVIDE_USD:
                yield ("prices", gpu, key), f"${prices[key]:,g} is taken as the price of one GPU for one hour."


def _unlike_comparisons(stack: Stack, document: Document, catalog: Catalog) -> Iterator[Doubt]:
    for name, service in document.get("services", {}).items():
        path, api = ("services", name, "compare_with"), service.get("compare_with")
        if path in stack.typed and api and value_at(catalog, ("models", service.get("model", ""), "encoder")) == YES:
            hosted = catalog["apis"][api] | document.get("apis", {}).get(api, {})
            if hosted["output"]:
                yield path, "has no effect: an embedder is compared only with a hosted model whose `output` is 0."


def _too_many_accepted(document: Document) -> Iterator[Doubt]:
    askers: list[KeyPath] = [("grid",), ("calculator",), *(("services", name) for name in document.get("services", {}))]
    for path in askers:
        accepted, drafts = (as_list(value_at(document, (*path, key))) for key in ("accepted_tokens", "draft_tokens"))
        most = 1 + max(drafts, default=0)
        if any(tokens and tokens > most for tokens in accepted):
            cause = f"is taken as {most:g}, as a step gains at most" if most > 1 else "has no effect: a step gains only"
            yield (*path, "accepted_tokens"), f"{cause} one token more than `draft_tokens`, which is {most - 1:g}."


def refusals(stack: Stack, document: Document) -> Iterator[Doubt]:
    yield from _too_long(stack, versioned=False)
    yield from _without_effect(stack, document, stack.overridden)


def cautions(stack: Stack, document: Document, catalog: Catalog) -> Iterator[Doubt]:
    """A file may have been stored long ago, and must still open. So some of what an override is refused for is here."""
    yield from _too_long(stack, versioned=True)
    for path, problem in _without_effect(stack, document, stack.in_file):
        if no_effect(stack.of_files, path):  # or else an override has only taken its place
            yield path, problem
    for path, value in _standing(stack, stack.typed).items():
        if doubt := comma_doubt(stack.raw, path, value):
            yield path, f"{doubt} It is taken as one."
    if stack.overridden.get(("plan", "terms")) and not proposes_orders(document):
        yield ("plan", "terms"), "has no effect on orders that are given. Add --set orders=auto to have them proposed."
    yield from _unlike_comparisons(stack, document, catalog)
    yield from _too_many_accepted(document)
    yield from _bare_ones(stack)
    yield from _prices_in_another_unit(document)
