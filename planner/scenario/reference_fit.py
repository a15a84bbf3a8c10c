"""A calibration's factors multiply the coefficients that were shipped when it was made, which a refit changes.

So a file that holds factors lists those coefficients under `relative_to`, and the factors are converted as it is read.
"""

import warnings
from collections.abc import Collection, Iterator
from statistics import geometric_mean
from typing import Any

from planner.catalog.catalog import Catalog, shipped_catalog
from planner.catalog.rows import Rows, number
from planner.catalog.speed import with_neutral_values
from planner.errors import InputError, InputWarning
from planner.rules.inputs.coefficients import BASE, CALIBRATION, SpeedTuning, coefficients_of
from planner.rules.inputs.hardware import ENGINES, GENERATIONS
from planner.scenario.calibrated import USUAL_ENGINE, calibrated_gpus, engines_on, generations_of
from planner.scenario.overrides import with_value, without
from planner.scenario.raw import Tree, Typed, same_key, value_at
from planner.scenario.validate import error_at, validate

RELATIVE_TO = "relative_to"
FACTORS = ("speed", CALIBRATION)
FITTED = tuple(name for name, declared in coefficients_of(SpeedTuning).items() if declared.prior.spread)
DIGITS = 6  # two more than a fit keeps
MOST_APART = 1.1  # about the range of a calibrated estimate


def has_factors(content: Tree) -> bool:
    return isinstance(value_at(content, FACTORS), dict)


def reference_rows(speed: Rows, content: Tree, generations: Collection[str], engines: Collection[str]) -> Rows:
    """What a file's factors multiply: these rows of `speed`, with its own changes. An empty choice takes all."""
    scopes = {BASE, *(generations or GENERATIONS), *(engines or ENGINES)}
    reference = {}
    for scope in (scope for scope in speed if scope in scopes):
        figures = {name: value_at(content, ("speed", scope, name)) or speed[scope].get(name) for name in FITTED}
        reference[scope] = {name: figure for name, figure in figures.items() if figure is not None}
    return reference


def with_reference(content: Tree) -> Tree:
    """A scenario for the shipped catalog, as a file must hold it."""
    if not has_factors(content):
        return content
    catalog, gpus = shipped_catalog(), calibrated_gpus(content)
    generations, engines = generations_of(gpus, content, catalog), engines_on(gpus, content, catalog)
    return content | {RELATIVE_TO: reference_rows(catalog["speed"], content, generations, engines)}


def _checked(key: str, stated: Any, catalog: Catalog, source: str) -> Rows:
    """A file's reference, which is written as `speed` is."""
    try:
        rows: Rows = value_at(validate({Typed.like("speed", key): stated}, source), ["speed"])
    except InputError as error:
        raise InputError(str(error).replace(": speed", f": {RELATIVE_TO}")) from None
    for scope in rows.keys() - catalog["speed"].keys():
        raise error_at({key: stated}, source, (RELATIVE_TO, scope), "this is no GPU generation or engine.")
    return rows


def _in_use(reference: Rows, gpus: list[str], whole: Tree, catalog: Catalog) -> Rows:
    """Of several generations or engines, only those that the scenario has on the calibrated GPUs matter."""
    engines = engines_on(gpus, whole, catalog)
    if not engines and reference.keys() >= set(ENGINES):
        engines = {USUAL_ENGINE}
    unused: set[str] = set()
    for group, used in ((GENERATIONS, generations_of(gpus, whole, catalog)), (ENGINES, engines)):
        if used & reference.keys():
            unused |= set(group) - used
    return {scope: row for scope, row in reference.items() if scope not in unused}


def _shifts(name: str, reference: Rows, whole: Tree, speed: Rows) -> Iterator[list[float]]:
    """A coefficient then over now: for the base, for each generation and for each engine.

    A figure that the scenario sets itself has not moved, and a coefficient that the reference lacks has no past.
    """

    def shift(scope: str) -> float:
        if value_at(whole, ("speed", scope, name)) is not None:
            return 1
        then, now = (number({name: 1} | rows[scope], name) for rows in (reference, speed))
        return then / now

    if name in reference.get(BASE, {}):
        for group in ((BASE,), GENERATIONS, ENGINES):
            yield [shift(scope) for scope in group if scope in reference] or [1]


def with_own_speed(whole: Tree, catalog: Catalog, source: str) -> tuple[Tree, Catalog]:
    """The same scenario, with the coefficients that it sets moved into the catalog."""
    own = value_at(validate({"speed": value_at(whole, ["speed"])}, source), ["speed"]) or {}
    speed = {scope: row | (value_at(own, [scope]) or {}) for scope, row in catalog["speed"].items()}
    return without(whole, ("speed",)), catalog | {"speed": speed}


def converted(content: Tree, whole: Tree, catalog: Catalog, source: str, corrects: bool) -> Tree:
    """One layer of a whole scenario, with its factors made relative to the catalog.

    Every coefficient that a calibration may fit keeps its value, whether or not it has a factor. But a layer that
    only `corrects` a calibration below it converts just the factors that it gives.
    """
    own = dict(content)
    key = same_key(own, RELATIVE_TO)
    stated = own.pop(key, None)
    if stated is None or not has_factors(own):
        return own
    gpus = calibrated_gpus(own) or calibrated_gpus(whole)
    reference = _in_use(with_neutral_values(_checked(key, stated, catalog, source)), gpus, whole, catalog)
    factors = value_at(validate({"speed": {CALIBRATION: value_at(own, FACTORS)}}, source), FACTORS)
    apart = 1.0
    for name in (name for name in FITTED if name in factors or not corrects):
        factor = before = factors.get(name, 1)
        for shifts in _shifts(name, reference, whole, catalog["speed"]):
            factor *= geometric_mean(shifts)
            apart = max(apart, max(shifts) / min(shifts))
        if factor != before:
            own = with_value(own, (*FACTORS, name), float(f"{factor:.{DIGITS}g}"))
    if apart > MOST_APART:
        warnings.warn(
            f"{source}: its calibration covers several GPU generations or engines, whose coefficients have since moved "
            f"apart by up to {apart - 1:.0%}. It now fits their average. Calibrate again.",
            InputWarning,
            stacklevel=2,
        )
    return own
