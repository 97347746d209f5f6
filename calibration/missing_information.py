"""The information lost by not knowing θ: each person's posterior covariance of their gradient.

The gradient is smooth in θ, so the covariance is taken from its projections on the first few
orthonormal polynomials of the person's posterior, and not node by node. Projections are in single
precision, which doubles the speed, and are summed in double.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from calibration.design import with_values
from calibration.items import Floats
from calibration.labels import Indices
from calibration.parameters import GUESSING, SLOPE
from calibration.posterior import Posterior

Singles = NDArray[np.float32]

CHUNK = 512
DENSE_WITHIN = 7  # a dense product wins up to this many terms in a chunk for each term of a person
PANEL = 8
MOST_WAITING = 128
DEGREES = (2, 16)


@dataclass(frozen=True)
class Terms:
    """A score x in a cell adds `base + x·per_point` to the gradient of the parameter in `column`.

    One row for each parameter that acts on a cell, in the order of the cells. The populations
    follow as further cells, in which each member scores 0.
    """

    cell: Indices
    column: Indices
    base: Singles  # terms × nodes
    per_point: Singles


def add_missing_information(posterior: Posterior, terms: Terms, half: Floats) -> None:
    """Add to a C-ordered square matrix, so that `half + half.T` gains the missing information."""
    design = posterior.design
    members = (np.ones(design.persons, np.int8), design.population, np.arange(design.persons + 1))
    marked = with_values(design.answers, design.answers.data + 1)
    marked = sparse.hstack([marked, sparse.csr_array(members)], format="csr")
    counts = np.bincount(terms.cell, minlength=marked.shape[1])
    scatter = _Scatter(terms, counts, len(posterior.curves.known), half)
    degree = _degree(posterior)
    # Neighbours should share a booklet, or at least a test length.
    order = np.argsort(
        np.diff(marked.indptr) if design.booklet is None else design.booklet, kind="stable"
    )
    for start in range(0, len(order), CHUNK):
        persons = order[start : start + CHUNK]
        answers, basis = marked[persons], _basis(posterior, persons, degree)
        uses = np.bincount(answers.indices, minlength=len(counts))
        present = np.flatnonzero(uses[terms.cell])
        if len(present) <= DENSE_WITHIN * (uses @ counts) / len(persons):
            _add_dense(answers, basis, terms, present, half)
        else:
            scatter.add(answers, basis)
    scatter.flush()


def _degree(posterior: Posterior) -> int:
    """Enough for errors within about 1%: more where curves bend within a posterior's width."""
    model = posterior.model
    steepest = np.abs(posterior.parameters.items[:, SLOPE] * model.max_scores).max()
    bend = steepest * np.sqrt(posterior.variance.mean())
    return int(np.clip(np.ceil(bend * (8 if model.free_items[:, GUESSING].any() else 2)), *DEGREES))


def _basis(posterior: Posterior, persons: Indices, degree: int) -> Singles:
    """Degrees × persons × nodes: the posterior times its orthonormal polynomials (Gram–Schmidt)."""
    weights = posterior.weights[persons]
    theta = posterior.nodes - posterior.eap[persons, None]
    # The floor keeps subnormal numbers, which are slow, out of the products.
    vectors = [np.sqrt(weights * (weights > 1e-14))]
    for _ in range(degree):
        vector = theta * vectors[-1]
        for earlier in vectors * (len(vectors) > 1):
            vector -= np.vecdot(vector, earlier)[:, None] * earlier
        norm = np.sqrt(np.vecdot(vector, vector))
        # A posterior on few nodes runs out of polynomials.
        vector /= np.where(norm > 1e-6, norm, np.inf)[:, None]
        vectors.append(vector)
    return np.array([vector * vectors[0] for vector in vectors[1:]], dtype=np.float32)


def _add_dense(
    answers: sparse.csr_array, basis: Singles, terms: Terms, present: Indices, half: Floats
) -> None:
    """`answers` holds each score plus 1."""
    marks = answers.toarray().take(terms.cell[present], axis=1).astype(np.float32)
    flat, per_point = basis.reshape(-1, basis.shape[2]), terms.per_point[present]
    rows = (flat @ per_point.T).reshape(len(basis), *marks.shape)
    rows *= marks - 1
    rows += (flat @ terms.base[present].T).reshape(rows.shape)
    if not marks.all():
        rows *= np.sign(marks)
    rows = rows.reshape(-1, len(present))
    column = terms.column[present]
    _add_at(half, column[:, None], column, rows.T @ rows / 2)


class _Scatter:
    """For persons with few items in common: each one's small product, added where it belongs."""

    def __init__(self, terms: Terms, counts: Indices, scores: int, half: Floats) -> None:
        self.half = half
        self.waiting: list[tuple[Indices, Singles]] = []
        self.counts, self.firsts = counts, np.cumsum(counts) - counts
        tables = [terms.base + score * terms.per_point for score in range(scores)]
        # The last row of each pads persons with fewer terms than their neighbours.
        self.table = np.concatenate([*tables, np.zeros_like(terms.base[:1])])
        self.column = np.append(np.tile(terms.column, scores), 0)
        self.size = len(terms.cell)

    def add(self, answers: sparse.csr_array, basis: Singles) -> None:
        rows = self._rows(answers)
        step = max(1, 16384 // rows.shape[1])
        for start in range(0, len(rows), step):
            some = slice(start, start + step)
            functions = self.table.take(rows[some], axis=0).swapaxes(1, 2)
            self.waiting.append(
                (self.column[rows[some]], basis[:, some].swapaxes(0, 1) @ functions)
            )
        if len(self.waiting) >= MOST_WAITING:
            self.flush()

    def flush(self) -> None:
        """Add the upper triangle of each product, a few rows at a time.

        Taking the same rows of many persons in turn keeps the sums within the processor's cache.
        """
        for first in range(
            0, max((column.shape[1] for column, _ in self.waiting), default=0), PANEL
        ):
            for column, projections in self.waiting:
                right, columns = projections[:, :, first:].copy(), column[:, first:]
                left = right[:, :, :PANEL].swapaxes(1, 2).copy()
                right[:, :, :PANEL] *= 0.5
                _add_at(self.half, columns[:, :PANEL, None], columns[:, None], left @ right)
        self.waiting.clear()

    def _rows(self, answers: sparse.csr_array) -> Indices:
        """Persons × terms: the rows of the table that each person's answers bring in."""
        counts = self.counts[answers.indices]
        ends = np.cumsum(counts)
        firsts = self.firsts[answers.indices] + (answers.data.astype(np.intp) - 1) * self.size
        flat = np.repeat(firsts - (ends - counts), counts) + np.arange(ends[-1])
        lengths = np.diff(ends[answers.indptr[1:] - 1], prepend=0)
        rows = np.full((len(lengths), max(lengths.max(), 1)), len(self.table) - 1)
        rows[np.arange(rows.shape[1]) < lengths[:, None]] = flat
        return rows


def _add_at(matrix: Floats, row: Indices, column: Indices, values: NDArray) -> None:
    np.add.at(
        matrix.reshape(-1), (row * len(matrix) + column).ravel(), values.astype(float).ravel()
    )
