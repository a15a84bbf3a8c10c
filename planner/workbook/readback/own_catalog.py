"""A workbook keeps the catalog that it was built with. What that lacks comes from the shipped one."""

from planner.catalog.catalog import EDITABLE_SECTIONS, Catalog, shipped_catalog
from planner.catalog.rows import Rows
from planner.catalog.speed import with_neutral_values
from planner.errors import InputError
from planner.rules.inputs.coefficients import BASE
from planner.scenario.names import OWN_SOURCE, Names
from planner.scenario.raw import Tree
from planner.scenario.renames import renamed
from planner.scenario.schema import OPEN_SECTIONS
from planner.scenario.spellings import Spellings

FACTS = ("formats", "engines", "kernels")  # no cell of theirs is an input, and the rules are written for today's
ASSUMED_NETWORK_US = 20  # as shipped before any run spanned servers


def _with_new_keys(catalog: Catalog) -> Catalog:
    """An entry has the keys that it would have in a scenario, but a model's figures lie directly in it."""
    sections = {section: renamed(catalog[section], section) for section in EDITABLE_SECTIONS if section in catalog}
    models = {name: renamed(row, "models.any.figures") for name, row in sections["models"].items()}
    return catalog | sections | {"models": models}


def _with_new_columns(own: Rows, shipped: Rows) -> Rows:
    """An entry keeps every figure that it has. Only a column that no entry has is new, and is filled in."""
    columns = {column for row in own.values() for column in row}
    filled = dict(own)
    for name, row in own.items():
        if name in shipped and "recipe" not in row and not str(row.get("source", "")).startswith(OWN_SOURCE):
            filled[name] = {column: value for column, value in shipped[name].items() if column not in columns} | row
    return filled


def with_fitted_network(catalog: Catalog) -> Catalog:
    """The fitted latency in place of the assumed one. Read the cells first, or the old figure counts as typed."""
    speed = catalog["speed"]
    if speed[BASE]["network_us"] != ASSUMED_NETWORK_US:
        return catalog
    fitted = {"network_us": shipped_catalog()["speed"][BASE]["network_us"]}
    return catalog | {"speed": speed | {BASE: speed[BASE] | fitted}}


def _new_entries(section: str, own: Catalog, shipped: Rows) -> Rows:
    """None takes a name of the user's own, or gives a GPU a price that the workbook's price book did not have."""
    rows = {name: row for name, row in shipped.items() if name not in own[section]}
    spellings = Spellings(own)
    if section in (*OPEN_SECTIONS, "prices"):
        return {name: row for name, row in rows.items() if not spellings.known(section, name)}
    if section != "quotes":
        return rows
    return {
        name: row
        for name, row in rows.items()
        if row["gpu"] not in own["gpus"] or row["provider"] not in own["providers"]
    }


def _made_again(document: Tree) -> Rows:
    """The models that the scenario describes, with today's figures. Any that a cell gives otherwise is read from it."""
    entries = document.get("models", {})
    try:
        names = Names({"models": entries}, shipped_catalog())
    except InputError:  # today's checks refuse one, so they keep the figures that they have
        return {}
    return {name: row for name, row in names.catalog["models"].items() if "recipe" in row}


def completed(catalog: Catalog, document: Tree) -> Catalog:
    own, whole = _with_new_keys(catalog), {}
    if "speed" in own:
        own["speed"] = with_neutral_values(own["speed"])
    for section, shipped in shipped_catalog().items():
        if section not in own or section in FACTS:
            whole[section] = shipped
        else:
            whole[section] = _with_new_columns(own[section], shipped) | _new_entries(section, own, shipped)
    return whole | {"models": whole["models"] | _made_again(document)}
