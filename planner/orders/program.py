"""A mixed-integer program, solved by HiGHS, that can say which of its limits cannot be met."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import accumulate, chain
from threading import Event
from typing import TYPE_CHECKING

import numpy as np

from planner.errors import InputError
from planner.formula import Array
from planner.progress import awaited, threads

if TYPE_CHECKING:
    from highspy import Highs

Terms = dict[int, float]  # the coefficient of each variable

EXACT_UP_TO = 250  # whole-number variables. A larger program is solved in two steps, each to within GAP
GAP = 0.002
MOST_NODES = 5000  # of the search tree. Unlike a time limit, this gives the same answer on every machine
MOST_NODES_IN_A_STEP = 50
NOISE = 1e-6


class Kind(Enum):
    AMOUNT = auto()
    CHOICE = auto()  # 0 or 1
    COUNT = auto()
    UNSEEN_COUNT = auto()  # it only weighs the others, so a large program need not keep it whole


@dataclass
class Variable:
    cost: float
    most: float
    kind: Kind


@dataclass(frozen=True)
class Solution:
    values: Array
    cost: float
    least_cost: float  # no solution costs less
    broken: dict[str, float] = field(default_factory=dict)  # by how much each limit must be passed

    @property
    def gap(self) -> float:
        return (self.cost - self.least_cost) / self.cost if self.cost > 0 else 0


def _run_until_interrupted(solver: "Highs") -> None:
    """HiGHS runs in a thread, which leaves this one free for Ctrl-C. It then stops at the next step of its search."""
    abandoned = Event()
    solver.cbMipInterrupt.subscribe(lambda step: step.interrupt(abandoned.is_set()))
    try:
        with threads(1) as pool:
            awaited(pool.submit(solver.run))
    finally:
        abandoned.set()


class Program:
    """Minimise a cost over variables that are at least 0."""

    def __init__(self) -> None:
        self._variables: list[Variable] = []
        self._rows: list[tuple[Terms, float, float]] = []
        self._limits: dict[str, tuple[Terms, float]] = {}

    def variable(self, cost: float, most: float = np.inf, kind: Kind = Kind.AMOUNT) -> int:
        self._variables.append(Variable(cost, most, kind))
        return len(self._variables) - 1

    def charge(self, variable: int, cost: float) -> None:
        self._variables[variable].cost += cost

    def forbid(self, variable: int) -> None:
        self._variables[variable].most = 0

    def allow(self, variable: int, most: float) -> None:
        self._variables[variable].most = max(self._variables[variable].most, most)

    def exactly(self, terms: Terms, value: float) -> None:
        self._rows.append((terms, value, value))

    def at_most(self, terms: Terms, value: float, limit: str = "", scale: float = 1) -> None:
        """A row that has a `limit` name is reported, with its excess, if it cannot be met."""
        self._rows.append((row := dict(terms), -np.inf, value))
        if limit:
            self._limits[limit] = row, scale

    def solve(self) -> Solution:
        if solution := self._solve():
            return solution
        self._variables = [replace(variable, cost=0) for variable in self._variables]
        excesses = {name: self.variable(1 / scale) for name, (_, scale) in self._limits.items()}
        for name, (row, _) in self._limits.items():
            row[excesses[name]] = -1
        nearest = self._solve()
        broken = {
            name: nearest.values[excess]
            for name, excess in excesses.items()
            if nearest and nearest.values[excess] > NOISE
        }
        if not nearest or not broken:
            raise InputError("The solver found no plan. Check the scenario for extreme figures, or give `orders`.")
        return replace(nearest, broken=broken)

    def _solve(self) -> Solution | None:
        """A large program first makes its choices as if counts could be divided, which also bounds its cost."""
        whole = {Kind.CHOICE, Kind.COUNT, Kind.UNSEEN_COUNT}
        if sum(variable.kind in whole for variable in self._variables) <= EXACT_UP_TO:
            return self._search(whole, 0, MOST_NODES)
        rough = self._search({Kind.CHOICE}, GAP, MOST_NODES_IN_A_STEP)
        if rough and (found := self._search({Kind.COUNT}, GAP, MOST_NODES_IN_A_STEP, choices=rough.values)):
            return replace(found, least_cost=rough.least_cost)
        return self._search({Kind.CHOICE, Kind.COUNT}, GAP, MOST_NODES)

    def _search(self, whole_kinds: set[Kind], gap: float, nodes: int, choices: Array | None = None) -> Solution | None:
        import highspy  # slow to import

        costs, most = [variable.cost for variable in self._variables], [variable.most for variable in self._variables]
        whole = [variable.kind in whole_kinds for variable in self._variables]
        for place, variable in enumerate(self._variables):
            if choices is not None and variable.kind is Kind.CHOICE:
                most[place] = round(choices[place])
        rows, lower, upper = zip(*self._rows, strict=True)
        model = highspy.HighsLp()
        model.num_col_, model.num_row_ = len(costs), len(rows)
        model.col_cost_, model.col_lower_, model.col_upper_ = list(costs), [0] * len(costs), list(most)
        model.row_lower_, model.row_upper_ = list(lower), list(upper)
        kinds = highspy.HighsVarType
        model.integrality_ = [kinds.kInteger if flag else kinds.kContinuous for flag in whole]
        model.a_matrix_.format_ = highspy.MatrixFormat.kRowwise
        model.a_matrix_.start_ = list(accumulate(map(len, rows), initial=0))
        model.a_matrix_.index_ = list(chain.from_iterable(rows))
        model.a_matrix_.value_ = [value for row in rows for value in row.values()]
        solver = highspy.Highs()
        solver.silent()
        solver.setOptionValue("mip_rel_gap", gap)
        solver.setOptionValue("mip_max_nodes", nodes)
        solver.setOptionValue("mip_allow_restart", False)  # halves the time on plans of 12 to 65 services
        solver.passModel(model)
        _run_until_interrupted(solver)
        info = solver.getInfo()
        if info.primal_solution_status != highspy.SolutionStatus.kSolutionStatusFeasible:
            return None
        cost = info.objective_function_value
        return Solution(np.array(solver.getSolution().col_value), cost, info.mip_dual_bound if any(whole) else cost)
