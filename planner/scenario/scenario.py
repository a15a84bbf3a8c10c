"""A scenario: a validated document, and the catalog that it is planned against."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias

from planner.catalog.catalog import Catalog, shipped_catalog
from planner.catalog.rows import Rows
from planner.scenario.consistency import check
from planner.scenario.document import Document, as_tree
from planner.scenario.doubts import cautions, refusals
from planner.scenario.files import layers_of, refuse_newer
from planner.scenario.layers import Override, Stack
from planner.scenario.names import Names
from planner.scenario.raw import Section, Tree, read_yaml
from planner.scenario.schema import WHAT_IF_CELLS
from planner.scenario.validate import KeyPath, validate

Overrides: TypeAlias = Iterable[Override] | dict[str, Any]


@dataclass(frozen=True)
class Scenario:
    """Make one with `planner.load`, and a variant of it with `changed`."""

    name: str
    document: Document  # with standard keys, values and names, and no defaults filled in
    catalog: Catalog  # with the scenario's own entries added, but not its changes to their figures
    raw: Tree  # its layers merged, with the values as they were typed
    source: str  # the file, for messages
    base_catalog: Catalog  # before the scenario added to it
    cautions: tuple[str, ...] = ()  # about settings that are probably not what was meant
    unchanged: Tree | None = None  # `raw` before any override, which is what signed orders were priced on

    @property
    def title(self) -> str:
        return self.document.get("title", self.name)

    @property
    def has_grid(self) -> bool:
        return bool(self.document.get("grid"))

    @property
    def has_plan(self) -> bool:
        return bool(self.document.get("plan"))

    def rows(self, section: str) -> Rows:
        """A section of the catalog with the scenario's changes."""
        rows, changes = self.catalog[section], as_tree(self.document).get(section, {}).items()
        return rows | {
            name: rows[name] | (_model_cells(entry) if section == "models" else entry) for name, entry in changes
        }

    def changed(self, overrides: Overrides) -> "Scenario":
        """The scenario with values put at paths, such as {"assumptions.headroom": "30%"}."""
        variant = _finished(Stack(self.base_catalog, self.raw), self.source, self.name, overrides)
        return replace(variant, unchanged=self.unchanged)

    def places(self, path: str) -> list[KeyPath]:
        """Where an override would go. It is an error if that is nowhere."""
        return Stack(self.base_catalog, self.raw).places(path)

    def with_document(self, document: Section) -> "Scenario":
        """Another document, checked against this scenario's catalog with its own entries."""
        return build_scenario(dict(document), self.source, self.name, self.catalog)


def _model_cells(entry: Tree) -> Tree:
    """A model's dimensions are left out: they went into its figures when it was read."""
    return {key: entry[key] for key in WHAT_IF_CELLS if key in entry} | dict(entry.get("figures", {}))


def _finished(stack: Stack, source: str, name: str, overrides: Overrides) -> Scenario:
    unchanged = stack.raw
    stack.add_overrides(overrides.items() if isinstance(overrides, dict) else overrides)
    raw = stack.raw
    refuse_newer(raw.get("format"), source)
    document = validate(raw, source)
    names = Names(document, stack.catalog, raw, source)
    check(names)
    if refusal := next(refusals(stack, document), None):
        raise names.fail(*refusal)
    notes = tuple(str(names.fail(*caution)) for caution in cautions(stack, document, names.catalog))
    return Scenario(name, document, names.catalog, raw, source, stack.catalog, notes, unchanged)


def build_scenario(raw: Tree, source: str, name: str, catalog: Catalog, overrides: Overrides = ()) -> Scenario:
    """A scenario that has been accepted before, such as the one that a workbook carries, with overrides."""
    stack = Stack(catalog)
    stack.add_stored(layers_of(raw, source))
    return _finished(stack, source, name, overrides)


def read_scenario(path: Path, overrides: Overrides = ()) -> Scenario:
    stack = Stack(shipped_catalog())
    stack.add_files(layers_of(read_yaml(path), str(path), (path.resolve(),)))
    return _finished(stack, str(path), path.stem, overrides)
