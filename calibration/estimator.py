"""Marginal maximum likelihood (Bock and Aitkin 1981) by EM with Anderson acceleration."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from calibration.acceleration import Accelerator
from calibration.ascent import ascend
from calibration.grid import better_grid, first_grid
from calibration.items import Floats
from calibration.parameters import GUESSING, INTERCEPTS, SLOPE, VARIANCES, Flags
from calibration.posterior import Posterior
from calibration.problem import Problem
from calibration.threads import blas

Progress = Callable[[float], None]
Review = Callable[[Posterior], Posterior]
"""Gives the point to go on from once a fit has nearly settled, which is mostly the same."""

TOLERANCE = 1e-4
THREADS_FROM_ANSWERS = 500_000
ROUGH_TOLERANCE = 2e-3
REVIEW_TOLERANCE = 2e-2
GRACE = 15  # iterations in which further items may run away, before the fit starts again without
HALVINGS = 5


@dataclass(frozen=True)
class Solution:
    posterior: Posterior
    converged: bool
    iterations: int
    runaway: Flags  # items that have no finite estimate


def estimate(problem: Problem, progress: Progress, reviews: Sequence[Review]) -> Solution:
    design = problem.design
    # BLAS threads pay only on large, dense products. Elsewhere they wait for each other.
    pay = isinstance(design.scores, np.ndarray) and design.answers.nnz >= THREADS_FROM_ANSWERS
    with blas().limit(limits=None if pay else 1):
        return _estimate(problem, progress, reviews)


def _estimate(problem: Problem, progress: Progress, reviews: Sequence[Review]) -> Solution:
    design, model, start = problem.design, problem.model, problem.start
    max_iterations = problem.sample.settings.max_iterations
    posterior = Posterior.at(design, model, start, first_grid(design, model, start))
    used = 0
    if model.free_items[:, SLOPE].any() and _looks_adaptive(posterior):
        difficulties = model.free_items.copy()
        difficulties[:, [SLOPE, GUESSING]] = False
        rough = _climb(
            posterior, difficulties, ROUGH_TOLERANCE, max_iterations // 2, lambda _: progress(0)
        )
        posterior, used = rough.posterior, rough.iterations
    solution = _climb(
        posterior, model.free_items, TOLERANCE, max_iterations - used, progress, reviews
    )
    converged = solution.converged and _bounded(solution.posterior)
    return replace(solution, converged=converged, iterations=used + solution.iterations)


def _looks_adaptive(posterior: Posterior) -> bool:
    """Where items were matched to persons, all persons and all items look alike at first.

    Slopes must then wait for the difficulties, or they settle on a false maximum at which part of
    the pool is reversed.
    """
    return bool(posterior.eap.var() < 0.6 * (1 - posterior.variance.mean()))


def _climb(
    posterior: Posterior,
    moving: Flags,
    tolerance: float,
    limit: int,
    progress: Progress,
    reviews: Sequence[Review] = (),
) -> Solution:
    model, iteration = posterior.model, 0
    accelerator = Accelerator(model.free)
    runaway = np.zeros(len(moving), dtype=bool)
    while iteration < limit:
        iteration += 1
        vector, step = posterior.vector, ascend(posterior, moving & ~runaway[:, None])
        target = (vector + step.change).clip(*model.bounds)
        outside = model.split(target != vector + step.change).items
        escaping = (outside[:, SLOPE] | outside[:, INTERCEPTS].any(axis=1)) & ~runaway
        if escaping.any():
            runaway |= escaping
            limit = min(limit, iteration + GRACE)
            continue
        leap = accelerator.leap(vector, target, step.precision).clip(*model.bounds)
        distance = max(np.abs(target - vector).max(), np.abs(leap - vector).max())
        progress(float(np.log(np.clip(distance, tolerance, 1)) / np.log(tolerance)))
        reviewed = posterior
        while reviews and distance < REVIEW_TOLERANCE and reviewed is posterior:
            reviewed, reviews = reviews[0](posterior), reviews[1:]
        if reviewed is not posterior:
            posterior = reviewed
            accelerator.forget()
            continue
        nodes = better_grid(posterior)
        if distance < tolerance and nodes is None:
            return Solution(posterior, True, iteration, runaway)
        posterior = _advance(posterior, leap, target, nodes, accelerator)
    return Solution(posterior, False, iteration, runaway)


def _advance(
    posterior: Posterior,
    leap: Floats,
    target: Floats,
    nodes: Floats | None,
    accelerator: Accelerator,
) -> Posterior:
    """Take the first of the leap, the EM step and its halves that loses no likelihood.

    Likelihoods on two different grids agree less closely.
    """
    vector, slack = posterior.vector, 1e-8 if nodes is None else 1e-4
    floor = _objective(posterior) - slack * posterior.design.persons
    nodes = posterior.nodes if nodes is None else nodes
    halves = (
        vector + (target - vector) / 2**n for n in range(np.array_equal(leap, target), HALVINGS)
    )
    for candidate in chain([leap], halves):
        trial = Posterior.at(posterior.design, posterior.model, candidate, nodes)
        if _objective(trial) >= floor:
            break
        accelerator.forget()
    return trial


def _objective(posterior: Posterior) -> float:
    return posterior.log_likelihood + posterior.model.priors.log_density(posterior.parameters.items)


def _bounded(posterior: Posterior) -> bool:
    """Not so where most persons' variance grows without end, as on a perfect Guttman scale."""
    _, variances = posterior.model.moments(posterior.parameters)
    return bool((variances[posterior.design.population] > 0.99 * VARIANCES[1]).mean() < 0.5)
