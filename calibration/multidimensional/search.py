"""Maximises the likelihood over the steps and the Cholesky factor of the covariance matrix.

EM crawls when correlations are high, so this is a quasi-Newton search. With the Cholesky factor, a
correlation of 1 is an ordinary point that the search can reach.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import OptimizeResult, minimize

from calibration.estimator import Progress
from calibration.items import Floats
from calibration.multidimensional.likelihood import Dimension, Evaluation, Likelihood

# On gradients scaled so that 1 is about a standard error.
TOLERANCE = 5e-3
FIRST_ITERATIONS = 5
# Near a correlation of 1 the likelihood is flat, and the search ends when three iterations together
# gain less than this for each person.
LEAST_GAIN = 1e-6
NODES_REACH = 6.0
# A dimension that far exceeds this SD has answers that are all right or all wrong for everyone.
LARGEST_SD = 10.0


@dataclass(frozen=True)
class Optimum:
    steps: Floats
    covariance: Floats
    evaluation: Evaluation
    converged: bool
    iterations: int


def maximise(
    dimensions: list[Dimension],
    tallies: Floats,
    steps: Floats,
    covariance: Floats,
    max_iterations: int,
    progress: Progress,
) -> Optimum:
    """Search from `steps` and `covariance`, then on with scales and nodes that suit better."""
    likelihood = Likelihood(dimensions, tallies, _nodes(dimensions, tallies, covariance))
    spent, limit = 0, min(FIRST_ITERATIONS, max_iterations)
    while True:
        optimum = _Search(likelihood, steps, covariance, progress).run(limit, spent)
        steps, covariance, spent = optimum.steps, optimum.covariance, optimum.iterations
        needed = _nodes(dimensions, tallies, covariance)
        coarse = len(needed) >= 1.15 * len(likelihood.nodes)
        if spent >= max_iterations or (limit == max_iterations and not coarse):
            return optimum
        if coarse:
            likelihood = Likelihood(dimensions, tallies, needed)
        limit = max_iterations


def _nodes(dimensions: list[Dimension], tallies: Floats, covariance: Floats) -> Floats:
    """About one posterior SD apart, for the longest booklets and items that all suit the person."""
    most_information = ((tallies > 0).sum(axis=1) ** 2 - 1) / 12
    variances = np.minimum(np.diag(covariance), LARGEST_SD**2)
    precision = 1 + sum(
        variance * (dimension.presented @ most_information[dimension.items]).max()
        for dimension, variance in zip(dimensions, variances, strict=True)
    )
    spacing = min(1.2 / np.sqrt(precision), 0.8 / np.sqrt(variances.max()), 0.5)
    return np.linspace(-NODES_REACH, NODES_REACH, int(2 * NODES_REACH / spacing) + 2)


class _Search:
    """The search runs on distances from the start, roughly in standard errors."""

    def __init__(
        self, likelihood: Likelihood, steps: Floats, covariance: Floats, progress: Progress
    ) -> None:
        self.likelihood, self.steps, self.progress = likelihood, steps, progress
        self.free = np.isfinite(steps)
        self.lower = np.tri(len(covariance), dtype=bool)
        self.factor = np.linalg.cholesky(covariance + 1e-8 * np.eye(len(covariance))).astype(float)
        below, above = likelihood.tallies[:, :-1][self.free], likelihood.tallies[:, 1:][self.free]
        self.step_scale = np.sqrt(1.3 * (1 / below + 1 / above))
        # The shorter a column of the factor, the less a change of it moves the covariance.
        persons, lengths = likelihood.counts.sum(), np.linalg.norm(self.factor, axis=0)
        lengths = (lengths / lengths[0]).clip(persons**-0.25, 1)[np.nonzero(self.lower)[1]]
        self.factor_scale = 1.3 / np.sqrt(persons) / np.minimum(2 * lengths, 1)
        self.steepest, self.least_gain = np.inf, LEAST_GAIN * persons
        self.values: list[float] = []

    def run(self, max_iterations: int, spent: int) -> Optimum:
        result = minimize(
            self._objective,
            np.zeros(self.free.sum() + self.lower.sum()),
            jac=True,
            method="L-BFGS-B",
            callback=self._report,
            options={"gtol": TOLERANCE, "ftol": 0, "maxiter": max_iterations - spent, "maxcor": 30},
        )
        steps, factor = self._parameters(result.x)
        covariance = factor @ factor.T
        # The line search can give up just short of the tolerance, at the integrals' precision.
        converged = self._is_level() or np.abs(result.jac).max() < 10 * TOLERANCE
        return Optimum(
            steps=steps,
            covariance=covariance,
            evaluation=self.likelihood.evaluate(steps, covariance),
            converged=bool(converged and covariance.max() < LARGEST_SD**2),
            iterations=spent + result.nit,
        )

    def _parameters(self, distance: Floats) -> tuple[Floats, Floats]:
        steps, factor = self.steps.copy(), self.factor.copy()
        steps[self.free] += distance[: len(self.step_scale)] * self.step_scale
        factor[self.lower] += distance[len(self.step_scale) :] * self.factor_scale
        return steps, factor

    def _objective(self, distance: Floats) -> tuple[float, Floats]:
        steps, factor = self._parameters(distance)
        evaluation = self.likelihood.evaluate(steps, factor @ factor.T)
        by_factor = (2 * evaluation.by_covariance @ factor)[self.lower]
        gradient = np.concatenate(
            [evaluation.by_steps[self.free] * self.step_scale, by_factor * self.factor_scale]
        )
        self.steepest = min(self.steepest, np.abs(gradient).max())
        return -evaluation.log_likelihood, -gradient

    def _report(self, intermediate_result: OptimizeResult) -> None:
        self.progress(float(np.interp(-np.log(self.steepest), [-2, -np.log(TOLERANCE)], [0, 1])))
        self.values.append(intermediate_result.fun)
        if self._is_level():
            raise StopIteration

    def _is_level(self) -> bool:
        return len(self.values) > 3 and self.values[-4] - self.values[-1] < self.least_gain
