"""Yen's (1984) Q3: the correlation of two items' residuals at the persons' EAP estimates."""

from collections.abc import Callable
from dataclasses import dataclass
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
from calibration.threads import in_threads, slices

Summing = Callable[[slice], Floats]
"""n, Σx, Σx², Σy, Σxy and Σy² of some items' residuals x with the y of all from the first on."""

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
    summing = _by_products(residuals) if is_dense(residuals) else _by_gathering(residuals)
    size = BLOCK if is_dense(residuals) else BLOCK // 8
    found = in_threads(
        lambda some: _correlations(some.start, summing(some)), slices(len(items), size)
    )
    return LocalDependence(items, *map(np.concatenate, zip(*found, strict=True)))


def _by_products(residuals: sparse.csr_array) -> Summing:
    given, values = with_values(residuals, np.ones(residuals.nnz)).toarray(), residuals.toarray()
    tables = given, values, values**2

    def sums(some: slice) -> Floats:
        x, y = ([table[:, part] for table in tables] for part in (some, slice(some.start, None)))
        return np.array([x[i].T @ y[j] for j in range(3) for i in range(3 - j)])

    return sums


def _by_gathering(residuals: sparse.csr_array) -> Summing:
    """Item by item, which is several times as fast as products of sparse arrays."""
    residuals, items = residuals.sorted_indices(), residuals.shape[1]
    # Side by side and small, since reaching them in memory takes longer than the sums.
    entries = np.empty(residuals.nnz, [("column", np.int32), ("value", np.float32)])
    entries["column"], entries["value"] = residuals.indices, residuals.data
    by_item = with_values(residuals, np.arange(residuals.nnz, dtype=np.int32)).tocsc()

    def of_item(item: int) -> Floats:
        # Each of the item's answers is followed by its person's answers to the later items.
        answers = slice(*by_item.indptr[item : item + 2])
        own = by_item.data[answers]
        counts = residuals.indptr[by_item.indices[answers] + 1] - own - 1
        places = (own + 1 - counts.cumsum() + counts).repeat(counts)
        places += np.arange(len(places))
        later, x = entries.take(places), residuals.data.take(own).repeat(counts)
        column = later["column"].astype(np.intp)
        n = np.bincount(column, minlength=items)
        if 2 * (n @ (enough := n >= FEWEST_PERSONS)) < len(column):
            keep = np.flatnonzero(enough.take(column))
            later, column, x = later[keep], column[keep], x[keep]
        y = later["value"].astype(float)
        terms = x, x * x, y, x * y, y * y
        return np.array([n, *(np.bincount(column, each, items) for each in terms)])

    return lambda some: np.stack([*map(of_item, range(items)[some])], axis=1)[:, :, some.start :]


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
