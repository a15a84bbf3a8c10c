"""A scenario is a stack of layers: the files that it builds on, its own file, and then its overrides."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from planner.catalog.catalog import Catalog
from planner.errors import InputError, suggestion
from planner.rules.inputs.coefficients import CALIBRATION
from planner.rules.inputs.hardware import CALIBRATED
from planner.scenario.commas import refuse_commas
from planner.scenario.effects import takes
from planner.scenario.fields import Named, Node, inside
from planner.scenario.files import INCLUDES, Layer, for_catalog, included, layers_of, with_theme
from planner.scenario.load_tests import anchored, without_empty_tests
from planner.scenario.merge import Given, Merger
from planner.scenario.overrides import EVERY, parse_path, replaced, without
from planner.scenario.raw import Tree, Typed, value_at
from planner.scenario.schema import SCHEMA
from planner.scenario.series import figure_path, is_series, plan_quarters
from planner.scenario.signed import changes_a_signed_order, with_signed_orders
from planner.scenario.spellings import Spellings
from planner.scenario.superseded import without_superseded
from planner.scenario.traffic import with_traffic
from planner.scenario.validate import KeyPath, dotted, node_at

Override = tuple[str | KeyPath, Any]
QUARTERS = ("plan", "quarters")


class Stack:
    """The layers so far, merged."""

    def __init__(self, catalog: Catalog, raw: Tree | None = None) -> None:
        self.catalog, self.merger = catalog, Merger(Spellings(catalog))
        self.raw = raw or {}
        self.merger.learn_names(self.raw)
        self.typed: Given = {}  # by any file or override
        self.in_file: Given = {}  # by the scenario's own file
        self.of_files: Tree = {}  # the scenario before its overrides
        self.overridden: Given = {}
        self.too_long: dict[KeyPath, bool] = {}  # lists that no plan has had room for, and whether we wrote them

    def add_stored(self, layers: list[Layer]) -> None:
        """A scenario that has been accepted before, such as the one that a workbook carries."""
        for layer in for_catalog(layers, self.raw, self.catalog):
            self._merge(layer, {})
        self.raw = anchored(without_empty_tests(self.raw), self.catalog)

    def add_files(self, layers: list[Layer]) -> None:
        for layer in for_catalog(layers, self.raw, self.catalog):
            below, self.in_file = self.raw, {}
            self._merge(layer, self.in_file)
            self.raw = with_signed_orders(below, self.raw, self.in_file, self.merger.spellings, is_override=False)
            self._settle(below, self.in_file, layer.versioned)
        self.of_files = self.raw

    def add_overrides(self, overrides: Iterable[Override]) -> None:
        """Together they are one layer. The plan's length is set first, since the places in lists depend on it."""
        below, parsed = self.raw, [(_parsed(text), text, value) for text, value in overrides]
        for path, text, value in sorted(parsed, key=lambda override: override[0] != QUARTERS):
            place = getattr(text, "place", "Override")
            if path[0] in INCLUDES:
                self._include(str(path[0]), value)
                continue
            for target in self.places(text):
                refuse_commas(self.raw, target, value, place)
                self._put(target, with_theme(value) if path == ("theme",) else value, place)
        if parsed:
            self.raw = with_signed_orders(below, self.raw, self.overridden, self.merger.spellings, is_override=True)
            self._settle(below, self.overridden, versioned=False)

    def places(self, text: str | KeyPath) -> list[KeyPath]:
        """Where an override goes: for each `*`, every entry there that takes it."""
        path = _parsed(text)
        try:
            if path[0] == "orders" and len(path) > 1 and not isinstance(self.raw.get("orders"), list):
                raise InputError(
                    "these orders are left to the planner. Build the workbook, and use it as the scenario."
                )
            places = [figure_path(self.raw, found) for found in self._matches(self.raw, SCHEMA, path, ())]
            if path[0] == "services" and len(path) > 2 and path[1] is EVERY:
                places = [found for found in places if takes(str(found[2]), value_at(self.raw, found[:2]))]
            unsigned = [found for found in places if not changes_a_signed_order(self.raw, found)]
            if places and not unsigned:
                raise InputError("that order is signed. To change it, set its `signed` to no first.")
            if not (places := unsigned):
                raise InputError("* matches nothing: the scenario has no entry there that takes this setting.")
        except InputError as error:
            raise InputError(f"{getattr(text, 'place', 'Override')}: {text}: {error}") from None
        return places

    def _matches(self, raw: Any, node: Node, path: KeyPath, walked: KeyPath) -> Iterator[KeyPath]:
        if not path:
            yield walked
            return
        keys: list[str | int] = [path[0]]
        if path[0] is EVERY and isinstance(raw, list):
            keys = [index for index, row in enumerate(raw) if row is not None]
        elif path[0] is EVERY:
            keys = list(raw) if isinstance(raw, dict) else []
        elif isinstance(path[0], str):
            keys = [self.merger.key_in(raw, node, path[0])]
        for key in keys:
            yield from self._matches(value_at(raw, [key]), inside(node, key), path[1:], (*walked, key))

    def _put(self, path: KeyPath, value: Any, place: str) -> None:
        path = tuple(Typed.at(step, place, Path()) if isinstance(step, str) else step for step in path)
        given: Given = {}
        merged = self.merger.merged(value_at(self.raw, path), value, node_at(path), path, given)
        if merged is None:
            self._require_names(path, place)
        self.raw = without(self.raw, path) if merged is None else replaced(self.raw, path, merged)
        self.merger.learn_names({str(path[0]): self.raw.get(str(path[0]))})
        self.overridden |= given

    def _require_names(self, path: KeyPath, place: str) -> None:
        """Resetting leaves nothing behind that could be checked later."""
        for depth, name in enumerate(map(str, path)):
            node, entries = node_at(path[:depth]), value_at(self.raw, path[:depth]) or ()
            if not isinstance(node, Named) or name in entries:
                continue
            if name not in self.catalog.get(node.names, ()):
                hint = suggestion(name, (*entries, *self.catalog.get(node.names, ())))
                raise InputError(f"{place}: {dotted(path)}: there is no '{name}' to change. {hint}")

    def _include(self, key: str, name: Any) -> None:
        """A calibration takes the place of the scenario's own. A scenario to extend goes under it."""
        layers = included(key, name, "Override", ())
        if key == "extends":
            above, self.raw = self.raw, {}
            layers += layers_of(above, "Override")
        self.add_stored(layers)

    def _merge(self, layer: Layer, given: Given) -> None:
        below = _uncalibrated(self.raw) if layer.is_calibration else self.raw
        self.merger.learn_names(layer.content)
        self.raw = self.merger.merged(below, layer.content, SCHEMA, (), given)

    def _settle(self, below: Tree, given: Given, versioned: bool) -> None:
        """Drop what a layer supersedes, read its logs, and fix its load tests to the conditions that hold now."""
        self.raw = anchored(with_traffic(below, without_superseded(below, self.raw, given)), self.catalog)
        self.typed |= given
        quarters = plan_quarters(self.raw)
        for path, value in given.items():
            if isinstance(value, list) and is_series(path):
                self.too_long[path] = versioned
            elif isinstance(path[-1], int) and path[-1] >= quarters and is_series(path[:-1]):
                self.too_long[path[:-1]] = versioned
        for path in list(self.too_long):
            series = value_at(self.raw, path)
            if not isinstance(series, list) or len(series) <= quarters:
                del self.too_long[path]


def _parsed(text: str | KeyPath) -> KeyPath:
    if not isinstance(text, str):
        return text
    return tuple(EVERY if step == EVERY else step for step in parse_path(text))


def _uncalibrated(raw: Tree) -> Tree:
    """One calibration's factors are not to be mixed with another's, or applied to the other's GPUs."""
    raw, gpus = without(raw, ("speed", CALIBRATION)), raw.get("gpus")
    for gpu in gpus if isinstance(gpus, dict) else ():
        if value_at(gpus, (gpu, "evidence")) == CALIBRATED:
            raw = without(raw, ("gpus", gpu, "evidence"))
    return raw
