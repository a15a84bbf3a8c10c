"""The catalog of models, and finding a model by catalog name, path or Hugging Face id."""

import os
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from planner.catalog.model_size import ModelSize
from planner.catalog.rows import Row
from planner.errors import InputError, suggestion
from planner.models.checked import checked
from planner.models.config.families import families, load_entries
from planner.models.config.sources import read_file, read_hub
from planner.models.shape import Shape, build
from planner.models.spec import Spec
from planner.models.what_if.reshape import reshape
from planner.rules.units import YES

DATA = Path(__file__).with_name("data") / "models.yaml"
HUB_ID = re.compile(r"\w[\w.-]{0,95}/\w[\w.-]{0,95}", re.ASCII)  # owner/name
FILE_ENDINGS = (".json", ".yaml", ".yml", ".txt", "/config")
SERVED_FROM = re.compile(rf"served from ({HUB_ID.pattern})", re.ASCII)
READ_FROM = re.compile(rf"(?:config\.json|config|record) of ({HUB_ID.pattern})", re.ASCII)
INEXACT_SOURCES = ("second-hand", "16-bit weights")  # these name a copy of doubtful origin, or a quantized one
RESHAPED = "; changed: "  # what `reshape` adds to a source


@cache
def catalog_models() -> dict[str, Shape]:
    """Every model in the catalog by name, family by family."""
    models = {}
    for name, entry in load_entries(DATA).items():
        family, source = entry.pop("family"), entry.pop("source")
        models[name] = build(checked(Spec, families()[family].defaults | entry), source)
    return models


def catalog_name(name: str) -> str | None:
    """The catalog's spelling of a name given in any case, with spaces or underscores for hyphens."""
    plain = re.sub(r"[\s_-]+", "-", name.strip().lower())
    return plain if plain in catalog_models() else None


def find_model(name: str, folder: Path) -> Shape:
    """The model with this catalog name, path (relative to `folder`) or Hugging Face id."""
    if known := catalog_name(name):
        return catalog_models()[known]
    if not name.strip() or not name.isprintable():
        raise InputError(f"{name!r} is not a model's name. `planner list models` shows the catalog.")
    # Unlike Path's methods, these do not raise for an unknown user or an overlong name.
    path = folder / os.path.expanduser(name)  # noqa: PTH111
    if os.path.exists(path):  # noqa: PTH110
        return read_file(path)
    is_file_name = name.lower().endswith(FILE_ENDINGS)
    if HUB_ID.fullmatch(name) and not is_file_name and not path.parent.exists():
        return _from_hub(name)
    if is_file_name or "/" in name or "\\" in name:
        raise InputError(f"Cannot find the model's config: {path} does not exist.")
    raise InputError(
        f"Unknown model '{name}'. {suggestion(name, catalog_models())} `planner list models` shows the catalog; "
        "a path to a config.json or a Hugging Face id (owner/name) also works."
    )


def changed_model(base: Shape | None, changes: Mapping[str, int | bool]) -> Shape:
    """The base with these dimensions changed, or with no base, the model that they describe."""
    return reshape(base, changes, ModelSize)


def checkpoint_of(model: Row) -> str:
    """The Hugging Face id for a row of the catalog's models, or "" if none is known.

    A row holds no local path, and no checkpoint has the shape of a what-if.
    """
    source = str(model.get("source", ""))
    if RESHAPED in source or model.get("kv_share_factor", 1) != 1 or model.get("k_equals_v") == YES:
        return ""
    if served := SERVED_FROM.search(source):
        return served[1]
    read = READ_FROM.search(source)
    if read is None or any(words in source for words in INEXACT_SOURCES):
        return ""
    return read[1]


def _from_hub(repo_id: str) -> Shape:
    try:
        return read_hub(repo_id)
    except InputError as error:
        if known := catalog_name(re.sub(r"(?i)^.*/(meta-)?|-(instruct|it|hf)$", "", repo_id)):
            raise InputError(f"{error} The catalog has '{known}', which needs no download.") from error
        raise
