"""Adds up the items' tables over each person's answers.

Without guessing, a score x adds a·x·θ and the log chance of score 0 to the log-likelihood. So a
person needs only Σ a·x and a term shared by the whole booklet. Only items with a c need more.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from calibration.booklets import number_booklets
from calibration.design import Matrix, compact, with_values
from calibration.items import Floats, Item
from calibration.labels import Indices, index_labels
from calibration.persons.patterns import Patterns

# Persons × nodes in one piece of work: small enough to stay in the processor's cache.
CELLS_AT_ONCE = 100_000


@dataclass(frozen=True)
class Piece:
    """The persons in `rows`. `presented` is their booklets × items."""

    rows: slice
    booklet: Indices
    presented: Matrix
    guessers: Indices
    guessed: Matrix

    def total(
        self, table: Floats, factors: Floats, basis: Floats, addend: Floats | float = 0.0
    ) -> Floats:
        """Persons × nodes, from a `table` of items × scores × nodes.

        `factors @ basis` is the part that Σ a·x and the prior give. `addend` is for each booklet.
        """
        total = factors[self.rows] @ basis
        shared = self.presented @ table[:, 0] + addend
        total += shared if len(shared) == 1 else shared[self.booklet]
        if self.guessers.size:
            total += self.guessed @ (table[self.guessers, 1] - table[self.guessers, 0])
        return total


@dataclass(frozen=True)
class Sums:
    items: list[Item]
    weighted_score: Floats  # for each person, Σ a·x over the items without guessing
    booklet: Indices
    presented: Matrix  # booklets × items
    guessers: Indices  # the items with a c
    guessed: Matrix  # persons × those items

    @classmethod
    def of(cls, patterns: Patterns) -> Self:
        answers, scores = patterns.answers, patterns.scores
        a, c = np.array([(item.a, item.c) for item in patterns.items]).T
        booklet, first = number_booklets(answers.person, answers.item, scores.shape[0])
        samples, guessers = scores[first], np.flatnonzero(c)
        guessed = scores[:, guessers] if guessers.size else csr_array((scores.shape[0], 0))
        return cls(
            items=patterns.items,
            weighted_score=scores @ (a * (c == 0)),
            booklet=booklet,
            presented=compact(with_values(samples, np.ones(samples.nnz))),
            guessers=guessers,
            guessed=compact(guessed),
        )

    def pieces(self, nodes: int) -> Iterator[Piece]:
        size = CELLS_AT_ONCE // nodes + 1
        for start in range(0, len(self.booklet), size):
            rows = slice(start, start + size)
            booklets, booklet = index_labels(self.booklet[rows], "booklet")
            yield Piece(rows, booklet, self.presented[booklets], self.guessers, self.guessed[rows])
