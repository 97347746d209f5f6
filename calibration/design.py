"""Answers arranged for estimation.

A *cell* is an item, or in a facets model an item under one condition, such as a group or a position
band. A *booklet* is a set of cells within one population. Persons with the same booklet share most
of their likelihood, which is then computed once.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from calibration.booklets import marks
from calibration.items import Floats
from calibration.labels import Indices
from calibration.responses import Responses
from calibration.threads import RowParts

Matrix = Any
"""A numpy array or a sparse array, whichever multiplies faster."""

DENSE_FROM = 0.15
PARTS_FROM = 500_000  # entries
SPARSE_OVERHEAD = 5000  # entries that could be multiplied in the time that scipy takes to start


@dataclass(frozen=True)
class Design:
    answers: sparse.csr_array  # persons × cells; a score of 0 is stored, a missing answer is not
    scores: Matrix  # the same, as floats
    tallies: Floats  # cells × scores: how often each score was given
    population: Indices  # for each person
    booklet: Indices | None  # for each person; None where each person has their own
    booklets: sparse.csr_array  # booklets × cells: 1 where the cell was answered
    presented: Matrix  # the same, for multiplying
    booklet_population: Indices

    @classmethod
    def arrange(cls, answers: sparse.csr_array, tallies: Floats, population: Indices) -> Self:
        """Every person must have an answer."""
        _, first, booklet = np.unique(
            _fingerprints(answers, population), return_index=True, return_inverse=True
        )
        shared = 2 * len(first) <= len(booklet)
        rows = answers[first] if shared else answers
        booklets = with_values(rows, np.ones(rows.nnz, dtype=np.int8))
        return cls(
            answers=answers,
            scores=_for_products(answers),
            tallies=tallies,
            population=population,
            booklet=booklet if shared else None,
            booklets=booklets,
            presented=_for_products(booklets),
            booklet_population=population[first] if shared else population,
        )

    def by_person(self, by_booklet: Floats) -> Floats:
        return by_booklet if self.booklet is None else by_booklet.take(self.booklet, axis=0)

    def sums_by_cell(self, by_person: Floats) -> Floats:
        """Over the persons who answered each cell."""
        values = by_person if self.booklet is None else np.bincount(self.booklet, by_person)
        return self.presented_by_cell @ values

    @cached_property
    def scores_by_cell(self) -> Matrix:
        return self.scores.T

    @cached_property
    def presented_by_cell(self) -> Matrix:
        return self.presented.T

    @property
    def persons(self) -> int:
        return len(self.population)


def by_person(responses: Responses, column: Indices, columns: int) -> sparse.csr_array:
    """Persons × columns, with each score in its `column`. It may share the answers' arrays."""
    person, shape = responses.person, (len(responses.persons), columns)
    if (person[1:] < person[:-1]).any():
        return sparse.csr_array((responses.score, (person, column)), shape=shape)
    rows = np.arange(shape[0] + 1)
    starts = rows * columns if len(person) == shape[0] * columns else person.searchsorted(rows)
    return sparse.csr_array((responses.score, column, starts), shape=shape)


def with_values(pattern: sparse.csr_array, values: NDArray[Any]) -> sparse.csr_array:
    """A matrix with other values in the same places."""
    return sparse.csr_array((values, pattern.indices, pattern.indptr), shape=pattern.shape)


def is_dense(matrix: sparse.csr_array) -> bool:
    return matrix.nnz + SPARSE_OVERHEAD >= DENSE_FROM * matrix.shape[0] * matrix.shape[1]


def compact(matrix: sparse.csr_array) -> Matrix:
    if is_dense(matrix):
        return matrix.toarray().astype(float, copy=False)
    if not matrix.data.all():
        matrix = matrix.copy()
        matrix.eliminate_zeros()
    return with_values(matrix, matrix.data.astype(float))


def _for_products(matrix: sparse.csr_array) -> Matrix:
    matrix = compact(matrix)
    return RowParts.of(matrix) if sparse.issparse(matrix) and matrix.nnz >= PARTS_FROM else matrix


def sum_rows(rows: Matrix, index: Indices, size: int, weights: Floats | None = None) -> Matrix:
    """Add up the rows that have the same index."""
    values = np.ones(len(index)) if weights is None else weights
    adder = sparse.csc_array((values, index, np.arange(len(index) + 1)), shape=(size, len(index)))
    return adder @ rows


def _fingerprints(answers: sparse.csr_array, population: Indices) -> NDArray[np.integer]:
    """Equal for the persons of one booklet."""
    persons, cells = answers.shape
    if answers.nnz == persons * cells:
        return population
    mark = marks(cells + int(population.max()) + 1)
    sums = np.add.reduceat(mark.take(answers.indices), answers.indptr[:-1])
    return sums + mark[cells + population]
