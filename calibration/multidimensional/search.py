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
NODES_REACH = 6.0
# A dimension that far exceeds this SD has answers that are all right or all wrong for everyone.
LARGEST_SD = 10.0


@dataclass(frozen=True)
class Optimum:
    steps: Floats
    covariance: Floats
    evaluation: Evaluation
    counts: Floats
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
    """Search from `steps` and `covariance`, and again if the result calls for finer nodes."""
    nodes, spent = _nodes(dimensions, tallies, covariance), 0
    while True:
        search = _Search(Likelihood(dimensions, tallies, nodes), steps, covariance, progress)
        optimum = search.run(max_iterations, spent)
        steps, covariance, spent = optimum.steps, optimum.covariance, optimum.iterations
        needed = _nodes(dimensions, tallies, covariance)
        if len(needed) < 1.15 * len(nodes) or spent >= max_iterations:
            return optimum
        nodes = needed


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
        self.factor_scale = 1.3 / np.sqrt(likelihood.counts.sum())
        self.steepest = np.inf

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
        converged = np.abs(result.jac).max() < 10 * TOLERANCE
        return Optimum(
            steps=steps,
            covariance=covariance,
            evaluation=self.likelihood.evaluate(steps, covariance),
            counts=self.likelihood.counts,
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
