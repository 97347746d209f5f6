"""The M step: one Newton step for all items at once, then for the facet and the populations.

A mean or variance that is fixed only to define the scale moves like any other; then the scale is
restored. This parameter expansion (Liu, Rubin and Wu 1998) removes EM's two slowest directions.
"""

from typing import NamedTuple

import numpy as np

from calibration.design import sum_rows
from calibration.items import Floats
from calibration.parameters import GUESSING, INTERCEPTS, SLOPE, Flags, Parameters, Specification
from calibration.posterior import Posterior

LONGEST_STEP = 1.0  # in logits: Newton's method is safe for a logistic curve within this range
RIDGE = 1e-9
LITTLE_INFORMATION = 30  # on an intercept


class Step(NamedTuple):
    change: Floats
    precision: Floats  # roughly, how well the data determine each parameter


def ascend(posterior: Posterior, moving: Flags) -> Step:
    """`moving` says which item parameters take part."""
    model = posterior.model
    target, precision = posterior.vector.copy(), np.zeros(model.size)
    new, precisions = model.split(target), model.split(precision)
    cell_gradient, cell_information, expected = posterior.cell_derivatives()
    pull, curvature = model.priors.derivatives(new.items)
    prior = (curvature + RIDGE)[:, None] * np.eye(moving.shape[1])
    gradient, information = (
        _by_item(model, cell_gradient),
        _by_item(model, cell_information) + prior,
    )
    if expected is not cell_information:
        # Fisher scoring is quicker, but circles for ever on a 3PL item that the data say little on.
        fisher = _by_item(model, expected) + prior
        newton = (fisher[:, 2, 2] < LITTLE_INFORMATION) & _solve(information, gradient, moving)[1]
        information = np.where(newton[:, None, None], information, fisher)
    precisions.items[:] = np.einsum("jpp->jp", information)
    _move_populations(posterior, new, precisions, pull, curvature)
    change = _item_change(posterior, gradient + pull, information, moving)
    new.items[:] += change
    if model.cell_effect is not None:
        left = cell_gradient - np.vecdot(cell_information, change[model.cell_item, None])
        by_shift = shift_derivative(posterior.curves.cells)
        curvature = np.einsum("cp,cpq,cq->c", by_shift, cell_information, by_shift)
        precisions.effects[:] = np.bincount(model.cell_effect, curvature) + RIDGE
        effects = np.bincount(model.cell_effect, np.vecdot(left, by_shift)) / precisions.effects
        new.effects[:] += effects.clip(-LONGEST_STEP, LONGEST_STEP)
    _restore_scale(model, new)
    return Step(np.where(model.free, target - posterior.vector, 0), precision)


def _by_item(model: Specification, cells: Floats) -> Floats:
    if model.cell_effect is None:
        return cells
    sums = sum_rows(cells.reshape(len(cells), -1), model.cell_item, len(model.max_scores))
    return sums.reshape(-1, *cells.shape[1:])


def shift_derivative(cells: Floats) -> Floats:
    """A shift acts like these changes of each cell's (a, c, d₁, d₂, …)."""
    derivative = np.zeros(cells.shape)
    derivative[:, INTERCEPTS] = -cells[:, SLOPE, None] * np.arange(1, cells.shape[1] - 1)
    return derivative


def _item_change(
    posterior: Posterior, gradient: Floats, information: Floats, moving: Flags
) -> Floats:
    model, items = posterior.model, posterior.parameters.items
    change, _ = _solve(information, gradient, moving)
    if moving[:, GUESSING].any():
        # Where c would leave its range, it goes as far as it may and the others make up for it.
        c = items[:, GUESSING]
        lowest = np.where(model.priors.right > 0, c / 4, 0)
        highest = np.minimum(c + 0.1, model.split(model.bounds[1]).items[:, GUESSING])
        allowed = change[:, GUESSING].clip(lowest - c, highest - c) * moving[:, GUESSING]
        others = moving & (np.arange(moving.shape[1]) != GUESSING)
        change, _ = _solve(
            information, gradient - information[:, GUESSING] * allowed[:, None], others
        )
        change[:, GUESSING] = allowed
    seen, theta = posterior.seen, posterior.curves.theta
    sums = np.stack([seen.sum(axis=1), np.vecdot(seen, theta), np.vecdot(seen, theta**2)], axis=1)
    count, first, second = _by_item(model, sums).T[:, :, None]
    slope = change[:, SLOPE, None]
    steps = np.diff(change[:, INTERCEPTS], prepend=0) * moving[:, INTERCEPTS]
    squares = (slope**2 * second + 2 * slope * steps * first) / count + steps**2
    length = np.sqrt(squares.max(axis=1).clip(LONGEST_STEP**2))
    return change * (LONGEST_STEP / length)[:, None]


def _solve(information: Floats, gradient: Floats, moving: Flags) -> tuple[Floats, Flags]:
    """Gauss–Jordan on all items at once, and for which of them the matrix is positive definite."""
    used = np.flatnonzero(moving.any(axis=0))
    mask = moving.T[used]
    matrix = information.T[np.ix_(used, used)] * mask * mask[:, None]
    solution = gradient.T[used] * mask
    definite = np.ones(len(gradient), dtype=bool)
    for pivot in range(len(used)):
        definite &= matrix[pivot, pivot] >= 0
        divisor = np.maximum(matrix[pivot, pivot], RIDGE)
        row, value = matrix[pivot] / divisor, solution[pivot] / divisor
        solution -= matrix[:, pivot] * value
        matrix -= matrix[:, pivot, None] * row
        matrix[pivot], solution[pivot] = row, value
    change = np.zeros(gradient.shape)
    change[:, used] = solution.T
    return change, definite


def _move_populations(
    posterior: Posterior, new: Parameters, precisions: Parameters, pull: Floats, curvature: Floats
) -> None:
    """`pull` and `curvature` are the priors', which resist a change of the scale."""
    model, slopes = posterior.model, new.items[:, SLOPE]
    design, variance_of = model.populations.mean_design, model.populations.variance_of
    size, first, second = posterior.population_sums()
    _, variances = model.moments(new)
    gradient = (first / variances) @ design
    information = model.populations.products(size / variances)
    if model.fixed_mean:
        gradient[0] += slopes @ pull[:, INTERCEPTS][:, 0]
        information[0, 0] += slopes**2 @ curvature[:, INTERCEPTS][:, 0]
    change = np.linalg.solve(information + RIDGE * np.eye(len(gradient)), gradient)
    new.means[:] += change
    precisions.means[:] = information.diagonal()
    moved = design @ change
    squares = second - 2 * moved * first + size * moved**2
    gradient = np.bincount(variance_of, squares / variances - size) / 2
    precisions.log_variances[:] = np.bincount(variance_of, size) / 2
    if model.fixed_variance:
        gradient[0] += slopes @ pull[:, SLOPE] / 2
        precisions.log_variances[0] += slopes**2 @ curvature[:, SLOPE] / 4
    new.log_variances[:] += np.log((1 + gradient / precisions.log_variances).clip(0.25, 4))


def _restore_scale(model: Specification, new: Parameters) -> None:
    if model.fixed_mean:
        new.items[:] -= shift_derivative(new.items) * new.means[0]
        new.means[0] = 0
    if model.fixed_variance:
        sd = np.exp(new.log_variances[0] / 2)
        new.items[:, SLOPE] *= sd
        new.effects[:] /= sd
        new.means[:] /= sd
        new.log_variances[:] -= new.log_variances[0]
