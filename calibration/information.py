"""The observed information of all parameters together, by Louis's (1982) identity.

It is the information that known abilities would give, less what is lost by not knowing them.
"""

import numpy as np

from calibration.ascent import shift_derivative
from calibration.items import Floats
from calibration.labels import Indices
from calibration.missing_information import Terms, add_missing_information
from calibration.parameters import INTERCEPTS, SLOPE, Flags
from calibration.posterior import Posterior

BLOCK = 256


def observed_information(posterior: Posterior, estimated: Flags) -> Floats:
    """For the estimated parameters, priors included. Only the upper triangle is filled in."""
    size = int(estimated.sum())
    column = np.where(estimated, np.cumsum(estimated) - 1, -1)
    information = np.zeros((size, size))
    cell_columns = _cell_columns(posterior, column)
    add_missing_information(posterior, _terms(posterior, column, cell_columns), information)
    # Block by block, since a second copy of the matrix may not fit in memory.
    for start in range(0, size, BLOCK):
        block = slice(start, start + BLOCK)
        information[block, start:] = -information[block, start:] - information[start:, block].T
    _add_items(posterior, column, cell_columns, information)
    _add_populations(posterior, column, information)
    return information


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


def _terms(posterior: Posterior, column: Indices, cell_columns: Indices) -> Terms:
    used, carry = cell_columns >= 0, _with_shift(posterior)
    base, per_point = ((carry @ table)[used] for table in posterior.curves.score_functions())
    population, population_column, population_base = _population_terms(posterior, column)
    return Terms(
        np.concatenate([np.nonzero(used)[0], len(used) + population]),
        np.concatenate([cell_columns[used], population_column]),
        np.concatenate([base, population_base], dtype=np.float32),
        np.concatenate([per_point, np.zeros_like(population_base)], dtype=np.float32),
    )


def _population_terms(posterior: Posterior, column: Indices) -> tuple[Indices, Indices, Floats]:
    model = posterior.model
    design, columns = model.populations.mean_design, model.split(column)
    places = np.column_stack(
        [
            np.where(design != 0, columns.means, -1),
            columns.log_variances[model.populations.variance_of],
        ]
    )
    population, place = np.nonzero(places >= 0)
    means, variances = (moment[population, None] for moment in model.moments(posterior.parameters))
    distance = posterior.nodes - means
    of_mean = place < design.shape[1]
    factor = np.where(of_mean[:, None], design[population, place * of_mean, None], distance / 2)
    return population, places[population, place], factor * distance / variances


def _add_items(
    posterior: Posterior, column: Indices, cell_columns: Indices, information: Floats
) -> None:
    gradient, blocks, _ = posterior.cell_derivatives()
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
