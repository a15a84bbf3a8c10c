"""A result with the tables that take other plans to work out: outcomes, alternatives and savings."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import pandas as pd

from planner.analysis.outcomes import OtherWay, Outcome, other_ways, outcomes
from planner.analysis.savings import Found, savings
from planner.engine.result import PLAN_TABLES, Result
from planner.progress import Progress, unreported


@dataclass(frozen=True)
class Advised(Result):
    """The tables of a scenario, as DataFrames. Each is worked out when it is first asked for."""

    plan_tables: ClassVar[tuple[str, ...]] = (*PLAN_TABLES, "outcomes", "alternatives", "savings")

    @staticmethod
    def of(result: Result) -> "Advised":
        """It keeps what has been worked out."""
        if isinstance(result, Advised):
            return result
        vars(advised := Advised(result.scenario)).update(vars(result))
        return advised

    @cached_property
    def _outcomes(self) -> list[Outcome]:
        return outcomes(self)

    @cached_property
    def outcomes(self) -> pd.DataFrame:
        """One row for the base, and one for each case with odds."""
        self._require("outcomes")
        return pd.DataFrame(self._outcomes, columns=Outcome._fields)

    @cached_property
    def alternatives(self) -> pd.DataFrame:
        """One row for the plan, and one for each other way to order."""
        self._require("alternatives")
        return pd.DataFrame(other_ways(self, self._outcomes), columns=OtherWay._fields)

    def savings_with(self, progress: Progress) -> pd.DataFrame:
        self._require("savings")
        if "savings" not in vars(self):
            frame = pd.DataFrame(savings(self, progress), columns=Found._fields)
            vars(self)["savings"] = frame.astype(dict.fromkeys(Found._fields, str) | {"saving_usd": float})
        return self.savings

    @cached_property
    def savings(self) -> pd.DataFrame:
        """One row for each change worth making, the largest first."""
        return self.savings_with(unreported)
