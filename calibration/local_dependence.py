"""Yen's (1984) Q3: the correlation of two items' residuals at the persons' EAP estimates."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from calibration.design import is_dense, with_values
from calibration.exceptions import Label
from calibration.items import Floats
from calibration.labels import Indices
from calibration.parameters import GUESSING, INTERCEPTS, SLOPE
from calibration.posterior import SAFE_LOG, Posterior

FEWEST_PERSONS = 30
BLOCK = 256  # items at a time, so that no table of all pairs is ever held


@dataclass(frozen=True)
class DependentPair:
    first: Label
    second: Label
    q3: float
    n: int


@dataclass(frozen=True, eq=False)
class LocalDependence:
    """An entry for each pair that 30 persons answered. `first` < `second` index `items`."""

    items: NDArray[Any]
    first: Indices
    second: Indices
    values: Floats
    n: Indices

    @property
    def mean(self) -> float | None:
        """Slightly negative under the model, since the residuals share an estimated θ."""
        return float(self.values.mean()) if self.values.size else None

    def matrix(self) -> Floats:
        """Items × items, with NaN where a pair has no entry."""
        table = np.full((len(self.items),) * 2, np.nan)
        table[self.first, self.second] = table[self.second, self.first] = self.values
        return table

    def pairs(self, above: float = 0.2) -> tuple[DependentPair, ...]:
        """Pairs whose Q3 exceeds the mean by `above` and by four standard errors, largest first.

        Without the second condition a large pool would show thousands of pairs by chance.
        """
        excess = self.values - (self.mean or 0)
        found = np.flatnonzero((excess > above) & (excess**2 * self.n > 16))
        found = found[np.argsort(-self.values[found], kind="stable")]
        first, second = self.items[self.first[found]], self.items[self.second[found]]
        columns = (first, second, self.values[found], self.n[found])
        return tuple(map(DependentPair, *(column.tolist() for column in columns)))


def local_dependence(posterior: Posterior, items: NDArray[Any]) -> LocalDependence:
    answers = posterior.design.answers
    residuals = with_values(answers, _residuals(posterior))
    sums = _by_products(residuals) if is_dense(residuals) else _by_gathering(residuals)
    found = [_correlations(*block) for block in chain([(0, np.zeros((6, 0, 0)))], sums)]
    return LocalDependence(items, *map(np.concatenate, zip(*found, strict=True)))


def _by_products(residuals: sparse.csr_array) -> Iterator[tuple[int, Floats]]:
    """For each block, its first item and n, Σx, Σx², Σy, Σxy and Σy² with all items from it on."""
    given, values = with_values(residuals, np.ones(residuals.nnz)).toarray(), residuals.toarray()
    tables = given, values, values**2
    for start in range(0, residuals.shape[1], BLOCK):
        x, y = ([table[:, start:end] for table in tables] for end in (start + BLOCK, None))
        yield start, np.array([x[i].T @ y[j] for j in range(3) for i in range(3 - j)])


def _by_gathering(residuals: sparse.csr_array) -> Iterator[tuple[int, Floats]]:
    """The same item by item, several times as fast as products of sparse arrays."""
    residuals, items = residuals.sorted_indices(), residuals.shape[1]
    # Side by side and small, since reaching them in memory takes longer than the sums.
    entries = np.empty(residuals.nnz, [("column", np.int32), ("value", np.float32)])
    entries["column"], entries["value"] = residuals.indices, residuals.data
    by_item = with_values(residuals, np.arange(residuals.nnz, dtype=np.int32)).tocsc()
    for start, (first, last) in enumerate(pairwise(by_item.indptr)):
        if last - first < FEWEST_PERSONS:
            continue
        # Each of the item's answers is followed by its person's answers to the later items.
        own = by_item.data[first:last]
        counts = residuals.indptr[by_item.indices[first:last] + 1] - own - 1
        ends = counts.cumsum()
        later = entries.take((own + 1 - ends + counts).repeat(counts) + np.arange(ends[-1]))
        column = later["column"].astype(np.intp)
        n = np.bincount(column, minlength=items)
        if n.max() >= FEWEST_PERSONS:
            x, y = residuals.data.take(own).repeat(counts), later["value"].astype(float)
            sums = [np.bincount(column, each, items) for each in (x, x * x, y, x * y, y * y)]
            yield start, np.array([n, *sums])[:, None, start:]


def _correlations(start: int, sums: Floats) -> tuple[Indices, Indices, Floats, Indices]:
    first, second = np.nonzero(np.triu(sums[0] >= FEWEST_PERSONS, 1))
    n, x, xx, y, xy, yy = sums[:, first, second]
    with np.errstate(divide="ignore", invalid="ignore"):
        q3 = (xy - x * y / n) / np.sqrt((xx - x**2 / n) * (yy - y**2 / n))
    known = np.isfinite(q3)
    return first[known] + start, second[known] + start, q3[known], n[known].astype(np.intp)


def _residuals(posterior: Posterior) -> Floats:
    answers, cells = posterior.design.answers, posterior.curves.cells
    item, theta = answers.indices, np.repeat(posterior.eap, np.diff(answers.indptr))
    logit = cells[:, SLOPE].take(item) * theta
    # Score by score: the chance of this one among those up to it, and the mean of those.
    chance, expected = 1.0, 0.0
    for score, steps in enumerate(np.diff(cells[:, INTERCEPTS], prepend=0).T, 1):
        odds = chance * np.exp(np.minimum(logit + steps.take(item), SAFE_LOG))
        chance = odds / (1 + odds)
        expected = expected + chance * (score - expected)
    return answers.data - expected - cells[:, GUESSING].take(item) * (1 - expected)
