"""The information lost by not knowing θ: each person's posterior covariance of their gradient.

The gradient is smooth in θ, so the covariance is taken from its projections on the first few
orthonormal polynomials of the person's posterior, and not node by node. Projections are in single
precision, which doubles the speed, and are summed in double.
"""

from dataclasses import dataclass
from functools import cached_property, reduce
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from calibration.design import with_values
from calibration.items import Floats
from calibration.labels import Indices
from calibration.parameters import GUESSING, SLOPE
from calibration.posterior import Posterior
from calibration.threads import MOST_THREADS, in_threads, slices

Singles = NDArray[np.float32]
Factors = list[tuple[sparse.csr_array, sparse.csc_array]]  # each G with its transpose

CHUNK = 512
DENSE_WITHIN = 16  # a dense product wins up to this many terms in a chunk for each term of a person
CACHED_TERMS = 4096  # so many rows of a table stay in the processor's cache
DEGREES = (2, 16)
HELD_DEGREES = 3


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
    cells: int  # the populations included
    scores: int

    @cached_property
    def counts(self) -> Indices:
        return np.bincount(self.cell, minlength=self.cells)

    @cached_property
    def by_score(self) -> tuple[NDArray[np.int32], Singles]:
        """The column and the function of each term at each score, and a last one that adds 0."""
        tables = [self.base + score * self.per_point for score in range(self.scores)]
        columns = np.append(np.tile(self.column, self.scores), 0).astype(np.int32)
        return columns, np.concatenate([*tables, np.zeros_like(self.base[:1])])


class Projections(NamedTuple):
    """Those of some persons' gradients, term by term. Shorter tests are padded with zeros."""

    column: NDArray[np.integer]  # persons × terms
    values: Singles  # degrees × persons × terms

    def matrices(self, size: int) -> list[sparse.csr_array]:
        """Persons × parameters, for each degree."""
        persons, terms = self.column.shape
        places = self.column.ravel(), np.arange(persons + 1, dtype=np.int32) * terms
        return [
            sparse.csr_array((each.flatten(), *places), (persons, size)) for each in self.values
        ]

    def add_own_products(self, sums: Floats, block: Indices, slot: Indices, most: int) -> None:
        """`sums` is parameters × slots: the entries within each block, those off the diagonal on
        one side. An answer has at `most` so many terms."""
        (column, values), width = self, sums.shape[1]
        blocks, slots, places = block.take(column), slot.take(column), column * width
        # A person's terms for one item are neighbours.
        for gap in range(min(most, column.shape[1]) if len(values) else 0):
            left, right = slice(column.shape[1] - gap), slice(gap, None)
            products = np.einsum("dpt,dpt->pt", values[:, :, left], values[:, :, right])
            if gap:
                products *= 2 * (blocks[:, left] == blocks[:, right])
            entries = places[:, left] + slots[:, right]
            np.add.at(sums.reshape(-1), entries.ravel(), products.astype(float).ravel())


@dataclass(frozen=True)
class Gradients:
    """The missing information as a sum of products GᵀG, of which only the factors are held.

    Degrees above `HELD_DEGREES` matter only within an item. `own` has the own products of the
    degrees that are held, and `own_rest` those of the others.
    """

    factors: list[Factors]
    own: Floats
    own_rest: Floats

    @classmethod
    def of(cls, posterior: Posterior, terms: Terms, block: Indices, slot: Indices) -> Self:
        persons, most = Persons(posterior), min(terms.counts.max(), slot.max() + 1)

        def part(members: Indices) -> tuple[Factors, Floats, Floats]:
            factors: Factors = []
            own, own_rest = np.zeros((2, len(block), slot.max() + 1))
            for some in slices(len(members), 4 * CHUNK):
                column, values = _project(*persons[members[some]], terms)
                held, rest = (Projections(column, v) for v in np.split(values, [HELD_DEGREES]))
                factors += [(matrix, matrix.T) for matrix in held.matrices(len(block))]
                held.add_own_products(own, block, slot, most)
                rest.add_own_products(own_rest, block, slot, most)
            return factors, own, own_rest

        count = min(1 + len(persons.order) // (4 * CHUNK), MOST_THREADS)
        parts = in_threads(part, np.array_split(persons.order, count))
        factors, own, own_rest = zip(*parts, strict=True)
        return cls(list(factors), reduce(np.add, own), reduce(np.add, own_rest))

    def times(self, vectors: Floats) -> Floats:
        singles = vectors.astype(np.float32, order="C")

        def product(pairs: Factors) -> Floats:
            return sum((gt @ (g @ singles) for g, gt in pairs), np.zeros(vectors.shape))

        return reduce(np.add, in_threads(product, self.factors))


def subtract_missing_information(
    persons: "Persons", members: Indices, terms: Terms, place: Indices, matrix: Floats
) -> None:
    """That of `members`. `matrix` is square and in C order, and has each column at its `place`."""
    for some in slices(len(members), CHUNK):
        answers, basis = persons[members[some]]
        uses = np.bincount(answers.indices, minlength=terms.cells)
        present = np.flatnonzero(uses[terms.cell])
        if len(present) <= DENSE_WITHIN * (uses @ terms.counts) / answers.shape[0]:
            column = place[terms.column[present]]
            row, products = column[:, None], _dense_products(answers, basis, terms, present)
        else:
            columns, values = _project(answers, basis, terms)
            stacked = sparse.vstack(Projections(place[columns], values).matrices(len(matrix)))
            entries = (stacked.T @ stacked).tocoo()
            row, column, products = entries.row.astype(np.intp), entries.col, entries.data
        places = row * len(matrix) + column
        np.subtract.at(matrix.reshape(-1), places.ravel(), products.astype(float).ravel())


class Persons:
    """Neighbours in `order` share a booklet, or at least a test length."""

    def __init__(self, posterior: Posterior) -> None:
        design, count = posterior.design, posterior.design.persons
        members = (np.ones(count, np.int8), design.population, np.arange(count + 1))
        marked = with_values(design.answers, design.answers.data + 1)
        self._marked = sparse.hstack([marked, sparse.csr_array(members)], format="csr")
        alike = np.diff(marked.indptr) if design.booklet is None else design.booklet
        self.order = np.argsort(alike, kind="stable")
        self._posterior, self._degree = posterior, _degree(posterior)

    def __getitem__(self, persons: Indices) -> tuple[sparse.csr_array, Singles]:
        """Their scores plus 1, with their population as a further cell; and their `_basis`."""
        return self._marked[persons], _basis(self._posterior, persons, self._degree)


def _degree(posterior: Posterior) -> int:
    """Enough for errors within about 1%: more where curves bend within a posterior's width."""
    model = posterior.model
    steepest = np.abs(posterior.parameters.items[:, SLOPE] * model.max_scores).max()
    bend = steepest * np.sqrt(posterior.variance.mean())
    return int(np.clip(np.ceil(bend * (8 if model.free_items[:, GUESSING].any() else 2)), *DEGREES))


def _basis(posterior: Posterior, persons: Indices, degree: int) -> Singles:
    """Degrees × persons × nodes: the posterior times its orthonormal polynomials (Gram–Schmidt)."""
    weights = posterior.heights[persons] * posterior.scale[persons, None]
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


def _dense_products(
    answers: sparse.csr_array, basis: Singles, terms: Terms, present: Indices
) -> Singles:
    marks = answers.toarray().take(terms.cell[present], axis=1).astype(np.float32)
    flat, per_point = basis.reshape(-1, basis.shape[2]), terms.per_point[present]
    rows = (flat @ per_point.T).reshape(len(basis), *marks.shape)
    rows *= marks - 1
    rows += (flat @ terms.base[present].T).reshape(rows.shape)
    if not marks.all():
        rows *= np.sign(marks)
    rows = rows.reshape(-1, len(present))
    return rows.T @ rows


def _project(answers: sparse.csr_array, basis: Singles, terms: Terms) -> Projections:
    column, table = terms.by_score
    rows = _rows(answers, terms)
    values = np.empty((len(basis), *rows.shape), np.float32)
    step = max(1, CACHED_TERMS // rows.shape[1])
    for start in range(0, len(rows), step):
        some = slice(start, start + step)
        products = table.take(rows[some], axis=0) @ basis[:, some].transpose(1, 2, 0)
        values[:, some] = products.transpose(2, 0, 1)
    return Projections(column.take(rows), values)


def _rows(answers: sparse.csr_array, terms: Terms) -> Indices:
    """Persons × terms: the rows of `terms.by_score` that each person's answers bring in."""
    counts = terms.counts[answers.indices]
    ends, size = np.cumsum(counts), len(terms.cell)
    firsts = (np.cumsum(terms.counts) - terms.counts)[answers.indices]
    firsts += (answers.data.astype(np.intp) - 1) * size
    flat = np.repeat(firsts - (ends - counts), counts) + np.arange(ends[-1])
    lengths = np.diff(ends[answers.indptr[1:] - 1], prepend=0)
    rows = np.full((len(lengths), max(lengths.max(), 1)), terms.scores * size)
    rows[np.arange(rows.shape[1]) < lengths[:, None]] = flat
    return rows
