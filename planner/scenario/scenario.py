"""A scenario: a validated document, and the catalog that it is planned against."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from planner.catalog.catalog import Catalog, shipped_catalog
from planner.catalog.rows import Rows
from planner.errors import InputError
from planner.scenario.consistency import check
from planner.scenario.load_tests import anchored
from planner.scenario.names import Names
from planner.scenario.overrides import overridden, parse_path
from planner.scenario.raw import merged, read_yaml, same_key, value_at
from planner.scenario.schema import FORMAT_VERSION, WHAT_IF_CELLS
from planner.scenario.units import parse_number
from planner.scenario.validate import Document, KeyPath, error_at, validate

MOST_FILES = 20
INCLUDES = ("extends", "calibration")  # the files that they name lie under the scenario, in this order

Overrides: TypeAlias = Iterable[tuple[str | KeyPath, Any]] | dict[str, Any]


@dataclass(frozen=True)
class Scenario:
    """Make one with `planner.load`, and a variant of it with `changed`."""

    name: str
    document: Document  # with standard keys, values and names, and no defaults filled in
    catalog: Catalog  # with the scenario's own entries added, but not its changes to their figures
    raw: Document  # as it was typed
    source: str  # the file, for messages
    base_catalog: Catalog  # before the scenario added to it

    @property
    def title(self) -> str:
        return str(self.document.get("title", self.name))

    @property
    def has_grid(self) -> bool:
        return bool(self.document.get("grid"))

    @property
    def has_plan(self) -> bool:
        return bool(self.document.get("plan"))

    def rows(self, section: str) -> Rows:
        """A section of the catalog with the scenario's changes."""
        rows, changes = self.catalog[section], self.document.get(section, {}).items()
        return rows | {
            name: rows[name] | (_model_cells(entry) if section == "models" else entry) for name, entry in changes
        }

    def changed(self, overrides: Overrides) -> "Scenario":
        """The scenario with values put at paths, such as {"assumptions.headroom": "30%"}."""
        return build_scenario(self.raw, self.source, self.name, self.base_catalog, overrides)

    def with_document(self, document: Document) -> "Scenario":
        """Another document, checked against this scenario's catalog with its own entries."""
        return build_scenario(document, self.source, self.name, self.catalog)


def _model_cells(entry: Document) -> Document:
    """A model's dimensions are left out: they went into its figures when it was read."""
    return {key: entry[key] for key in WHAT_IF_CELLS if key in entry} | dict(entry.get("figures", {}))


def _with_includes(raw: Document, source: str, chain: tuple[Path, ...]) -> Document:
    raw = dict(raw)
    below: Document = {}
    if (version := raw.pop(same_key(raw, "format"), None)) is not None and _is_newer(version):
        raise InputError(
            f"{source} has format {version}, but this release reads up to {FORMAT_VERSION}. Upgrade the planner."
        )
    if isinstance(theme := value_at(raw, ["theme"]), str):
        raw[same_key(raw, "theme")] = read_yaml(getattr(theme, "folder", Path()) / theme)
    for key in INCLUDES:
        if (name := raw.pop(same_key(raw, key), None)) is None:
            continue
        place = f"{getattr(name, 'place', source)}: {key}"
        if not isinstance(name, str):
            raise InputError(f"{place}: give the path of one file.")
        path = getattr(name, "folder", Path()) / name
        try:
            content = read_yaml(path)
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        if path.resolve() in chain or len(chain) >= MOST_FILES:
            raise InputError(f"{place}: {name} leads back to itself, or past the limit of {MOST_FILES} files.")
        below = merged(below, anchored(_with_includes(content, str(path), (*chain, path.resolve())), above=raw))
    filled = {key: value for key, value in raw.items() if value is not None or not isinstance(below.get(key), dict)}
    result: Document = merged(below, filled)
    return result


def _is_newer(version: Any) -> bool:
    try:
        return parse_number(version) > FORMAT_VERSION
    except InputError as error:
        raise InputError(f"{getattr(version, 'place', 'Override')}: format: {error}") from None


def build_scenario(
    raw: Document,
    source: str,
    name: str,
    catalog: Catalog,
    overrides: Overrides = (),
) -> Scenario:
    raw = anchored(raw)
    for path, value in overrides.items() if isinstance(overrides, dict) else overrides:
        raw = overridden(raw, path, value)
    complete = anchored(_with_includes(raw, source, ()))

    def fail(path: KeyPath, problem: str) -> InputError:
        return error_at(complete, source, path, problem)

    def folder_of(path: KeyPath) -> Path:
        return getattr(value_at(complete, path), "folder", Path())

    document = validate(complete, source)
    names = Names(document, catalog, fail, folder_of)
    check(names)
    for changes in (
        *(value_at(complete, ["what_if"]) or {}).values(),
        value_at(complete, ["sweep"]),
    ):
        for path in changes or ():
            parse_path(path)
    return Scenario(name, document, names.catalog, complete, source, catalog)


def read_scenario(path: Path, overrides: Overrides = ()) -> Scenario:
    raw = _with_includes(read_yaml(path), str(path), (path.resolve(),))
    return build_scenario(raw, str(path), path.stem, shipped_catalog(), overrides)
