"""Fitting factors on coefficients to measured runs, by evaluating the planner's own rules.

The errors are logarithms of ratios. A large one counts in proportion to its size, not its square, so that no run
need be dropped; and each factor is pulled toward 1, so that what the runs do not show stays as it was.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from planner.calibration.evaluate import tuned
from planner.calibration.predict import measured, ttft_counts
from planner.calibration.tape import Tape
from planner.catalog.fitted import ScopedFactors
from planner.formula import Array, Evaluation

STEP = 1e-6  # in a coefficient's logarithm, for derivatives
TOLERANCE = 1e-4  # the fit stops when a round lowers the cost by less than this share
MOST_ROUNDS = 200
LONGEST_STEP = 2  # in spreads, for any one factor in a round
STEP_SHARES = (1.6, 1, 0.4, 0.1)  # a round takes the best of these; reweighting tends to fall short
SMALLEST_PREDICTION = 1e-3  # keeps the logarithm finite where a cache has no room
DIGITS = 4
TTFT_NOISE = 2  # times that of TPOT: 27% against 14% between engines on the same set-up
LOADED_TTFT_WEIGHT = 0.1  # of a TTFT that is not scored


class Unknown(NamedTuple):
    """A factor on one coefficient, for the runs in a scope."""

    name: str
    scope: str
    runs: Array  # true for each run in the scope
    spread: float  # the prior's standard deviation of its logarithm


class Target(NamedTuple):
    """A measured column to match."""

    name: str
    observed: Array
    weights: Array
    noise: float  # errors above this count less than their square


def speed_targets(runs: pd.DataFrame, weights: Array, noise: float) -> list[Target]:
    ttft_weights = weights * np.where(ttft_counts(runs), 1, LOADED_TTFT_WEIGHT)
    return [
        Target("tpot_ms", measured(runs, "tpot_ms"), weights, noise),
        Target("output_tokens_per_s", measured(runs, "output_tokens_per_s"), weights, noise),
        Target("ttft_ms", measured(runs, "ttft_ms"), ttft_weights, noise * TTFT_NOISE),
    ]


def rounded(value: float) -> float:
    return float(f"{value:.{DIGITS}g}")


class _Problem:
    """The variables are the factors' logarithms, each in units of its spread."""

    def __init__(self, evaluation: Evaluation, unknowns: Sequence[Unknown], targets: Sequence[Target]) -> None:
        names = list(dict.fromkeys(unknown.name for unknown in unknowns))
        self.tape = Tape(evaluation, list(map(tuned, names)), [tuned(target.name) for target in targets])
        self.name_of = np.array([names.index(unknown.name) for unknown in unknowns])
        self.of_name = np.eye(len(names))[:, self.name_of]
        reach = np.array([unknown.runs * unknown.spread for unknown in unknowns])
        self.reach, self.group_of = _distinct_columns(reach)  # by unknown, and by group of runs with the same scopes
        self.observed = np.log([target.observed for target in targets])
        self.noise = np.array([[target.noise] for target in targets])
        self.kept = np.isfinite(self.observed + self.tape.outputs(self.tape.inputs))
        self.weights = np.where(self.kept, [target.weights for target in targets], 0)

    def _errors(self, predicted: Array) -> Array:
        errors = np.log(np.maximum(predicted, SMALLEST_PREDICTION)) - self.observed
        return np.where(self.kept, errors / self.noise, 0)

    def errors(self, variables: Array) -> Array:
        """By target and run."""
        factors = np.exp(self.of_name * variables @ self.reach)
        return self._errors(self.tape.outputs(self.tape.inputs * factors[:, self.group_of]))

    def cost(self, variables: Array) -> float:
        """Soft L1 on the errors, and plain squares on the priors."""
        return float((self.weights * (np.hypot(1, self.errors(variables)) - 1)).sum() + variables @ variables / 2)

    def step(self, variables: Array) -> Array:
        """Gauss-Newton, reweighted. One evaluation for each coefficient serves all its scopes."""
        errors = self.errors(variables)
        nudged = [self._errors(self.tape.outputs_with(name, np.exp(STEP))) for name in range(len(self.of_name))]
        slopes, weights = (np.array(nudged) - errors) / STEP, self.weights / np.hypot(1, errors)
        gradient, curvature = variables.copy(), np.eye(len(variables))
        for group, reach in enumerate(self.reach.T):
            own = self.kept & (self.group_of == group)
            weighted = slopes[:, own] * weights[own]
            gradient += (weighted @ errors[own])[self.name_of] * reach
            curvature += (weighted @ slopes[:, own].T)[np.ix_(self.name_of, self.name_of)] * np.outer(reach, reach)
        step: Array = -np.linalg.solve(curvature, gradient)
        return step / max(np.abs(step).max() / LONGEST_STEP, 1)


def _distinct_columns(matrix: Array) -> tuple[Array, Array]:
    """Those columns, and which of them each column is."""
    codes = pd.factorize(pd.Series([column.tobytes() for column in matrix.T]))[0]
    return matrix[:, np.unique(codes, return_index=True)[1]], codes


def _minimum(problem: _Problem, tolerance: float) -> Array:
    variables = np.zeros(len(problem.name_of))
    cost = problem.cost(variables)
    for _ in range(MOST_ROUNDS):
        tries = variables + np.outer(STEP_SHARES, problem.step(variables))
        costs = np.nan_to_num([problem.cost(each) for each in tries], nan=np.inf)
        gain = cost - costs.min()
        if gain > 0:
            variables, cost = tries[costs.argmin()], costs.min()
        if gain <= cost * tolerance:
            break
    return variables


def fit(
    evaluation: Evaluation, unknowns: Sequence[Unknown], targets: Sequence[Target], tolerance: float = TOLERANCE
) -> ScopedFactors:
    """The factors, by scope and coefficient, that bring the evaluation closest to the targets."""
    factors: ScopedFactors = {}
    for unknown, variable in zip(unknowns, _minimum(_Problem(evaluation, unknowns, targets), tolerance), strict=True):
        factors.setdefault(unknown.scope, {})[unknown.name] = rounded(np.exp(variable * unknown.spread))
    return factors
