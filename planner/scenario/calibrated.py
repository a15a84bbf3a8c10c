"""Which GPUs, generations and engines a calibration applies to, in a scenario that has yet to be checked."""

from collections.abc import Iterable

from planner.catalog.catalog import Catalog
from planner.rules.inputs.asks import Serving
from planner.rules.inputs.hardware import CALIBRATED, Gpu
from planner.scenario.raw import Tree, as_list, plain_key, value_at
from planner.scenario.spellings import Spellings, plain_name

USUAL_ENGINE = str(Serving.inputs()["engine"].default)


def _section(raw: Tree, key: str) -> Tree:
    """It is empty if it is not a section, which validation reports later."""
    section = value_at(raw, [key])
    return section if isinstance(section, dict) else {}


def calibrated_gpus(raw: Tree) -> list[str]:
    gpus = _section(raw, "gpus")
    return [name for name, gpu in gpus.items() if plain_key(str(value_at(gpu, ["evidence"]))) == CALIBRATED]


def generations_of(gpus: Iterable[str], raw: Tree, catalog: Catalog) -> set[str]:
    spellings = Spellings(catalog)

    def generation(gpu: str) -> str:
        entry = value_at(raw, ("gpus", gpu))
        known = spellings.known("gpus", str(value_at(entry, ["base"]) or gpu))
        listed = catalog["gpus"][known].get("generation") if known else None
        return str(value_at(entry, ["generation"]) or listed or Gpu.inputs()["generation"].default).lower()

    return set(map(generation, gpus))


def engines_on(gpus: Iterable[str], raw: Tree, catalog: Catalog) -> set[str]:
    """Those that the grid or a service runs on any of these GPUs."""
    spellings = Spellings(catalog)

    def standard(names: Iterable[object]) -> set[str]:
        return {spellings.known("gpus", name) or plain_name(name) for name in map(str, names)}

    wanted, engines = standard(gpus), set[str]()
    for part in (_section(raw, "grid"), *_section(raw, "services").values()):
        if wanted & standard(as_list(value_at(part, ["gpu"]) or value_at(part, ["gpus"]))):
            engines.update(str(engine).lower() for engine in as_list(value_at(part, ["engine"]) or USUAL_ENGINE))
    return engines
