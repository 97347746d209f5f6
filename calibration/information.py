"""The observed information of all parameters together, by Louis's (1982) identity.

It is the information that known abilities would give, less each person's posterior covariance of
their gradient. The gradient is smooth in θ, so that covariance is taken from its projections on the
first few orthonormal polynomials of the person's posterior, and not node by node.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.linalg.blas import dsyrk

from calibration.ascent import shift_derivative
from calibration.items import Floats
from calibration.labels import Indices
from calibration.parameters import INTERCEPTS, SLOPE, Flags
from calibration.posterior import Posterior

DEGREE = 4


@dataclass(frozen=True)
class _Terms:
    """One row for each pair of a cell and an estimated parameter that acts on it, cell by cell."""

    cell: Indices
    column: Indices
    base: Floats
    per_point: Floats


def observed_information(posterior: Posterior, estimated: Flags) -> Floats:
    """The upper triangle, for the estimated parameters, in Fortran order. Priors are included."""
    size = int(estimated.sum())
    column = np.where(estimated, np.cumsum(estimated) - 1, -1)
    information = np.zeros((size, size), order="F")
    cell_columns = _cell_columns(posterior, column)
    terms = _terms(posterior, cell_columns)
    for persons in _chunks(posterior.design.persons, max(2_000_000 // (size * DEGREE), 64)):
        basis = _basis(posterior, persons)
        rows = _item_projections(posterior, terms, persons, basis, size)
        _population_projections(posterior, column, persons, basis, rows)
        information = dsyrk(-1.0, rows.reshape(-1, size).T, 1.0, information, overwrite_c=True)
    _add_items(posterior, column, cell_columns, information)
    _add_populations(posterior, column, information)
    return information


def _chunks(count: int, size: int) -> Iterator[slice]:
    return (slice(start, start + size) for start in range(0, count, size))


def _cell_columns(posterior: Posterior, column: Indices) -> Indices:
    """Cells × (a, c, d₁, d₂, …, shift): where each is in the information, or −1."""
    model = posterior.model
    columns = model.split(column)
    cells = len(model.cell_item)
    shift = np.full(cells, -1) if model.cell_effect is None else columns.effects[model.cell_effect]
    return np.column_stack([columns.items[model.cell_item], shift])


def _with_shift(posterior: Posterior) -> Floats:
    """Cells × (a, c, d₁, …, shift) × (a, c, d₁, …): carries derivatives over to the shift."""
    cells = posterior.curves.cells
    same = np.broadcast_to(np.eye(cells.shape[1]), (*cells.shape, cells.shape[1]))
    return np.concatenate([same, shift_derivative(cells)[:, None]], axis=1)


def _terms(posterior: Posterior, cell_columns: Indices) -> _Terms:
    used, carry = cell_columns >= 0, _with_shift(posterior)
    base, per_point = ((carry @ table)[used] for table in posterior.curves.score_functions())
    return _Terms(np.nonzero(used)[0], cell_columns[used], base, per_point)


def _basis(posterior: Posterior, persons: slice) -> Floats:
    """Degrees × persons × nodes: the posterior times its orthonormal polynomials (Stieltjes)."""
    weights = posterior.weights[persons]
    theta = posterior.nodes - posterior.eap[persons, None]
    basis = np.empty((DEGREE, *weights.shape))
    before, current = np.ones_like(theta), theta
    for degree in range(DEGREE):
        weighted = current * weights
        norm = np.sqrt(np.vecdot(weighted, current))[:, None] + 1e-30
        current = current / norm
        basis[degree] = weighted / norm
        raised = theta * current
        centre = np.vecdot(raised, basis[degree])[:, None]
        before, current = current, raised - centre * current - norm * before
    return basis


def _item_projections(
    posterior: Posterior, terms: _Terms, persons: slice, basis: Floats, size: int
) -> Floats:
    answers = posterior.design.answers[persons]
    scores = answers.toarray()[:, terms.cell]
    answers.data = answers.data * 0 + 1
    given = answers.toarray()[:, terms.cell]
    local = (basis @ terms.base.T) * given + (basis @ terms.per_point.T) * scores
    scatter = sparse.csr_array(
        (np.ones(len(terms.cell)), (np.arange(len(terms.cell)), terms.column)),
        shape=(len(terms.cell), size),
    )
    return np.ascontiguousarray(local.reshape(DEGREE * len(scores), -1) @ scatter).reshape(
        DEGREE, -1, size
    )


def _population_projections(
    posterior: Posterior, column: Indices, persons: slice, basis: Floats, rows: Floats
) -> None:
    model = posterior.model
    population = posterior.design.population[persons]
    means, variances = (m[population] for m in model.moments(posterior.parameters))
    distance = posterior.nodes - means[:, None]
    columns = model.split(column)
    used = columns.means >= 0
    rows[:, :, columns.means[used]] = (np.vecdot(basis, distance) / variances)[
        :, :, None
    ] * model.populations.mean_design[population][:, used]
    place = columns.log_variances[model.populations.variance_of[population]]
    who = np.flatnonzero(place >= 0)
    rows[:, who, place[who]] = (np.vecdot(basis, distance**2) / (2 * variances))[:, who]


def _add_items(
    posterior: Posterior, column: Indices, cell_columns: Indices, information: Floats
) -> None:
    gradient, blocks = posterior.cell_derivatives(exact=True)
    carry = _with_shift(posterior)
    blocks = carry @ blocks @ carry.swapaxes(1, 2)
    # Slope and shift multiply, which adds a term of the first order to their cross derivative.
    cross = gradient[:, INTERCEPTS] @ posterior.curves.points[1:]
    blocks[:, SLOPE, -1] += cross
    blocks[:, -1, SLOPE] += cross
    _add(information, cell_columns[:, :, None], cell_columns[:, None, :], blocks)
    items = posterior.model.split(column).items
    _add(
        information, items, items, posterior.model.priors.derivatives(posterior.parameters.items)[1]
    )


def _add_populations(posterior: Posterior, column: Indices, information: Floats) -> None:
    model = posterior.model
    design, columns = model.populations.mean_design, model.split(column)
    size, first, second = posterior.population_sums()
    _, variances = model.moments(posterior.parameters)
    spread = columns.log_variances[model.populations.variance_of]
    _add(
        information, columns.means[:, None], columns.means, (design.T * (size / variances)) @ design
    )
    _add(information, columns.means[:, None], spread, design.T * (first / variances))
    _add(information, spread, spread, second / (2 * variances))


def _add(information: Floats, row: Indices, column: Indices, values: Floats) -> None:
    row, column = np.broadcast_arrays(row, column)
    upper = (row >= 0) & (row <= column)
    np.add.at(information, (row[upper], column[upper]), values[upper])
