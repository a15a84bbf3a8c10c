"""Worked cases: small scenarios in YAML, and what the rules must give for them, with the arithmetic shown.

Each file in cases/ maps names to cases. A name that starts with a dot only holds anchors for the others.

    one GPU holds a small model:
      scenario: {grid: {...}}               # any scenario; what it extends is found from cases/
      set: {assumptions.headroom: 50%}      # optional overrides, as for --set
      runs: [{model: ..., gpu: ...}]        # optional: evaluate these benchmark runs against the scenario's catalog
      fit: {ttft_range: {slow: 2, ...}}     # optional, for runs: sections in place of those of the shipped fit
      given: {case: {cash: [100, 130]}}     # optional: tables that no scenario has, by prefix
      checks:
        - table: replica                    # a table's prefix, as in docs/formulas.md
          row: {split.name: TP 2}           # the first row with these values, or a row's number; by default 1
          close: 1e-5                       # optional: the tolerance, where a working uses earlier, rounded answers
          expect:
            weights_ms: 2e9 / (1000e6 * 0.5) = 4
            valid: true
            reason: {text: "Speed: needs 20.0 tokens/s"}    # what the text starts with
            tpot_ms: null                   # empty

A number is written as `working = answer`. The working is plain arithmetic on numbers, with min, max, ceil, floor, sqrt,
log and exp. It must give the answer to the digits shown, and the rule must give what the working does. A figure that
is only passed on or counted may stand alone.
"""

import math
import pkgutil
import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, cached_property, reduce
from importlib import import_module
from pathlib import Path

import numpy as np
import yaml

import planner.rules
from planner.calibration.evaluate import evaluate_runs
from planner.calibration.reading.rows import FIGURES, TypedRun, checked_runs
from planner.catalog.catalog import shipped_catalog
from planner.catalog.speed import shipped_fit
from planner.engine.result import Result
from planner.engine.tables import columns_of
from planner.formula import Evaluation, Rule, Table
from planner.scenario.scenario import build_scenario

FUNCTIONS = {"min": min, "max": max} | {name: getattr(math, name) for name in ("ceil", "floor", "sqrt", "log", "exp")}
CLOSE = 1e-9
CASES = Path(__file__).with_name("cases")


@cache
def tables():
    """Every table of the rules, by prefix."""
    for module in pkgutil.walk_packages(planner.rules.__path__, "planner.rules."):
        import_module(module.name)

    def below(table):
        return [found for child in table.__subclasses__() for found in (child, *below(child))]

    ours = [table for table in below(Table) if table.__module__.startswith("planner.rules.")]
    return {table.prefix: table for table in ours if table.prefix and table.prefix != table.__mro__[1].prefix}


def declaration(table, name):
    """What a column was declared by.

    Tables that inherit a rule share it, as do a run's rounds of settling and the layouts of an estimate's search.
    """
    if table.prefix in ("estimate", "case_search"):
        name = re.sub(r"(?<=together|as_split)_\d+$", "_result", re.sub(r"_on_\d+$", "_on_1", name))
    return table.columns[re.sub(r"(?<=^answer_ms_round_)[1-9]\d*$", "1", name)]


def numeric_rules():
    """Each rule that gives a number or a flag, as its table and name."""
    return [
        (table, name)
        for table in tables().values()
        for name, column in table.columns.items()
        if isinstance(column, Rule) and not column.unit.is_text
    ]


def checked_formula(table, name):
    """A column, or a property that is written out inside the columns that use it."""
    return table().cell(name) if name in table.columns else reduce(getattr, name.split("."), table())


def worked_out(written):
    """The value of `working = answer`, once the two are seen to agree."""
    *working, answer = (side.strip() for side in str(written).split(" = "))
    stated = Decimal(answer.replace(",", ""))
    value = eval(working[0], {"__builtins__": {}} | FUNCTIONS) if working else float(stated)
    assert abs(value - float(stated)) <= 0.5 * 10.0 ** stated.as_tuple().exponent * (1 + CLOSE), f"{written}: {value}"
    return value


@dataclass(frozen=True)
class Expectation:
    table: type
    name: str
    row: int  # from 0
    value: object
    close: float = CLOSE

    @cached_property
    def formula(self):
        return checked_formula(self.table, self.name)

    def found(self, evaluation):
        return np.broadcast_to(evaluation[self.formula], evaluation.rows(self.table))[self.row]

    def holds(self, evaluation):
        found = self.found(evaluation)
        if self.value is None:
            return found != found or found == ""
        if isinstance(self.value, str):
            return str(found).startswith(self.value)
        return not isinstance(found, str) and math.isclose(found, self.value, rel_tol=self.close, abs_tol=CLOSE**2)


@dataclass(frozen=True)
class Case:
    name: str
    content: dict

    @cached_property
    def evaluation(self):
        given = {
            tables()[prefix]: [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
            for prefix, columns in self.content.get("given", {}).items()
        }
        evaluation = Evaluation({})
        if "scenario" in self.content:
            raw = dict(self.content["scenario"])
            if "extends" in raw:
                raw["extends"] = CASES / raw["extends"]
            scenario = build_scenario(raw, self.name, "case", shipped_catalog())
            scenario = scenario.changed(self.content.get("set", {}))
            evaluation = self._runs(scenario) if "runs" in self.content else Result(scenario).evaluation
        for table, rows in given.items():
            evaluation = evaluation.with_table(table, columns_of(table, rows))
        return evaluation

    def _runs(self, scenario):
        """Runs cannot name a scenario's own models, so they are read with a shipped one, and then given theirs."""
        runs, models = self.content["runs"], scenario.rows("models")
        stand_in = {"model": next(iter(models))}
        typed = [TypedRun(self.name, Path(), {key: str(run[key]) for key in run} | stand_in) for run in runs]
        checked = checked_runs(typed, scenario.catalog).assign(**{FIGURES: [models[run["model"]] for run in runs]})
        return evaluate_runs(checked, scenario, shipped_fit() | self.content.get("fit", {}))

    def _row(self, table, wanted):
        if isinstance(wanted, int):
            return wanted - 1
        matches = np.ones(self.evaluation.rows(table), dtype=bool)
        for path, value in wanted.items():
            matches &= self.evaluation[reduce(getattr, path.split("."), table())] == value
        assert matches.any(), f"{self.name}: no row of {table.prefix} has {wanted}"
        return int(matches.argmax())

    @cached_property
    def expectations(self):
        found = []
        for check in self.content["checks"]:
            table = tables()[check["table"]]
            row = self._row(table, check.get("row", 1))
            for name, written in check["expect"].items():
                if isinstance(written, dict):
                    found.append(Expectation(table, name, row, written["text"]))
                else:
                    is_plain = written is None or isinstance(written, bool)
                    value = written if is_plain else worked_out(written)
                    found.append(Expectation(table, name, row, value, float(check.get("close", CLOSE))))
        return found

    @property
    def pinned(self):
        """The declarations for which it states a value."""
        return {
            declaration(tables()[check["table"]], name)
            for check in self.content["checks"]
            for path, written in check["expect"].items()
            if written is not None
            and isinstance(tables()[check["table"]].columns.get(name := path.split(".")[0]), Rule)
        }


@cache
def cases():
    return [
        Case(f"{path.stem}: {name}", content)
        for path in sorted(CASES.glob("*.yaml"))
        for name, content in yaml.load(path.read_text("utf-8"), yaml.CSafeLoader).items()
        if not name.startswith(".")
    ]
