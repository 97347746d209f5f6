"""How evenly a set of booklets treats a domain's items, counted from the booklets alone."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil, comb

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from calibration.exceptions import Label

Range = tuple[int, int]


@dataclass(frozen=True)
class Balance:
    """Each range is the least and the most number of booklets."""

    items: int
    booklets: int
    per_item: Range
    per_position: Range  # an item at one position among the domain's items
    per_third: Range  # an item in the first, middle or last third of the whole booklet
    per_pair: Range
    pairs_met: float  # the share of pairs that are in a booklet together
    connected: bool

    @property
    def exact(self) -> bool:
        ranges = (self.per_item, self.per_position, self.per_pair)
        return self.connected and all(least == most for least, most in ranges)

    def persons_for(self, answers: int, *, in_each_third: bool = False) -> int | None:
        """To give every item so many answers, if all booklets are used equally often."""
        least = (self.per_third if in_each_third else self.per_item)[0]
        return ceil(answers * self.booklets / least) if least else None


def balance(booklets: Sequence[Sequence[Label]], items: Sequence[Label]) -> Balance:
    index = {label: n for n, label in enumerate(items)}
    cells = []
    for number, booklet in enumerate(booklets):
        own = [(at, index[label]) for at, label in enumerate(booklet) if label in index]
        cells += [(item, number, n, 3 * at // len(booklet)) for n, (at, item) in enumerate(own)]
    item, *columns = np.transpose(cells)
    holds, positions, thirds = (
        sparse.csr_array((np.ones(len(item), int), (item, column)), (len(index), column.max() + 1))
        for column in columns
    )
    meetings = holds @ holds.T
    met = sparse.triu(meetings, min(1, len(index) - 1)).data
    share = len(met) / max(comb(len(index), 2), 1)
    return Balance(
        items=len(index),
        booklets=len(booklets),
        per_item=_range(meetings.diagonal()),
        per_position=_range(positions.toarray()),
        per_third=_range(thirds.toarray()),
        per_pair=_range(met if share == 1 else np.append(met, 0)),
        pairs_met=share,
        connected=bool(connected_components(meetings, return_labels=False) == 1),
    )


def enemies_met(
    booklets: Sequence[Sequence[Label]], enemies: Iterable[tuple[Label, Label]]
) -> list[tuple[Label, Label]]:
    holders = defaultdict(set)
    for number, booklet in enumerate(booklets):
        for label in booklet:
            holders[label].add(number)
    return [(a, b) for a, b in enemies if holders[a] & holders[b]]


def _range(counts: np.ndarray) -> Range:
    return int(counts.min()), int(counts.max())
