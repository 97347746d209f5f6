"""The observed information of all parameters together, by Louis's (1982) identity.

It is the information that known abilities would give, less what is lost by not knowing them.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from calibration.ascent import shift_derivative
from calibration.items import Floats
from calibration.labels import Indices
from calibration.missing_information import Persons, Terms, subtract_missing_information
from calibration.parameters import INTERCEPTS, SLOPE, Flags
from calibration.posterior import Posterior

Entries = tuple[Indices, Indices, Floats]  # rows, columns and values

SCATTERED_FROM = 1000  # parameters
SCATTERED_SHARE = 1 / 12  # of the items that a person answers, and of booklets to persons


@dataclass(frozen=True)
class Information:
    """One column for each estimated parameter. The priors are included."""

    posterior: Posterior
    complete: sparse.csr_array
    terms: Terms
    block: Indices  # for each column: the same for those of one item, and else its own

    @classmethod
    def of(cls, posterior: Posterior, estimated: Flags) -> Self:
        column, size = np.where(estimated, np.cumsum(estimated) - 1, -1), int(estimated.sum())
        cell_columns = _cell_columns(posterior, column)
        entries = *_of_items(posterior, column, cell_columns), *_of_populations(posterior, column)
        rows, columns, values = map(np.concatenate, zip(*entries, strict=True))
        complete = sparse.csr_array((values, (rows, columns)), shape=(size, size))
        block = np.unique(_owners(posterior)[estimated], return_inverse=True)[1]
        return cls(posterior, complete, _terms(posterior, column, cell_columns), block)

    @property
    def is_scattered(self) -> bool:
        """Whether the pool is large, and persons have small sets of items that few others share."""
        design = self.posterior.design
        return (
            len(self.block) >= SCATTERED_FROM
            and design.answers.nnz / design.persons
            < SCATTERED_SHARE * len(self.posterior.model.max_scores)
            and design.booklets.shape[0] > SCATTERED_SHARE * design.persons
        )

    def dense(self, columns: Indices, members: Flags) -> Floats:
        """Less only the missing information of `members`, whose answers need no other column."""
        matrix, place = self.complete[columns][:, columns].toarray(), np.zeros_like(self.block)
        place[columns] = np.arange(len(columns))
        order = self._persons.order
        subtract_missing_information(
            self._persons, order[members[order]], self.terms, place, matrix
        )
        return matrix

    @cached_property
    def _persons(self) -> Persons:
        return Persons(self.posterior)


def _owners(posterior: Posterior) -> Indices:
    """For each parameter the place of its item's slope, or its own if it acts on many items."""
    model = posterior.model
    owners = np.arange(model.size)
    parts = model.split(owners)
    parts.items[:] = parts.items[:, [SLOPE]]
    if model.cell_effect is not None and len(parts.effects) == len(model.cell_item):
        parts.effects[model.cell_effect] = parts.items[model.cell_item, SLOPE]
    return owners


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
        cells=len(used) + len(posterior.model.populations.variance_of),
        scores=len(posterior.curves.known),
    )


def _population_terms(posterior: Posterior, column: Indices) -> tuple[Indices, Indices, Floats]:
    model = posterior.model
    design, columns = sparse.coo_array(model.populations.mean_design), model.split(column)
    variance_of = model.populations.variance_of
    population = np.append(design.row, np.arange(len(variance_of)))
    place = np.append(columns.means[design.col], columns.log_variances[variance_of])
    used = np.flatnonzero(place >= 0)
    used = used[population[used].argsort(kind="stable")]
    means, variances = model.moments(posterior.parameters)
    distance = np.subtract(posterior.nodes, means[population[used], None], dtype=np.float32)
    base = distance / variances[population[used], None].astype(np.float32)
    of_mean = used < design.nnz
    base[of_mean] *= design.data[used[of_mean], None]
    base[~of_mean] *= distance[~of_mean] / 2
    return population[used], place[used], base


def _of_items(posterior: Posterior, column: Indices, cell_columns: Indices) -> list[Entries]:
    gradient, blocks, _ = posterior.cell_derivatives()
    carry = _with_shift(posterior)
    blocks = carry @ blocks @ carry.swapaxes(1, 2)
    # Slope and shift multiply, which adds a term of the first order to their cross derivative.
    cross = gradient[:, INTERCEPTS] @ posterior.curves.points[1:]
    blocks[:, SLOPE, -1] += cross
    blocks[:, -1, SLOPE] += cross
    items = posterior.model.split(column).items
    return [
        _entries(cell_columns[:, :, None], cell_columns[:, None, :], blocks),
        _entries(items, items, posterior.model.priors.derivatives(posterior.parameters.items)[1]),
    ]


def _of_populations(posterior: Posterior, column: Indices) -> list[Entries]:
    model = posterior.model
    design, columns = sparse.coo_array(model.populations.mean_design), model.split(column)
    size, first, second = posterior.population_sums()
    _, variances = model.moments(posterior.parameters)
    means, spread = columns.means, columns.log_variances[model.populations.variance_of]
    cross = design.data * (first / variances)[design.row]
    return [
        _entries(means[:, None], means, model.populations.products(size / variances)),
        _entries(means[design.col], spread[design.row], cross),
        _entries(spread[design.row], means[design.col], cross),
        _entries(spread, spread, second / (2 * variances)),
    ]


def _entries(row: Indices, column: Indices, values: Floats) -> Entries:
    row, column = np.broadcast_arrays(row, column)
    estimated = (row >= 0) & (column >= 0)
    return row[estimated], column[estimated], values[estimated]
