"""Yen's (1984) Q3: the correlation of two items' residuals at the persons' EAP estimates."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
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
"""Σ yʲxⁱ for i and j from 0 to 2, of some items' residuals x and those y of all later items."""

FEWEST_PERSONS = 30
BLOCK = 128  # items at a time, so that no table of all pairs is ever held
CACHED_ANSWERS = 2**14


@dataclass(frozen=True)
class DependentPair:
    first: Label
    second: Label
    q3: float
    n: int


@dataclass(frozen=True, eq=False)
class LocalDependence:
    """An entry for each pair that 30 persons answered. `first` < `second` index `items`.

    `errors` are at least 1 / √n, and more where a few persons' large residuals make the value.
    """

    items: NDArray[Any]
    first: Indices
    second: Indices
    values: Floats
    errors: Floats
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
        found = np.flatnonzero((excess > above) & (excess > 4 * self.errors))
        found = found[np.argsort(-self.values[found], kind="stable")]
        first, second = self.items[self.first[found]], self.items[self.second[found]]
        columns = (first, second, self.values[found], self.n[found])
        return tuple(map(DependentPair, *(column.tolist() for column in columns)))


def local_dependence(posterior: Posterior, items: NDArray[Any]) -> LocalDependence:
    answers = posterior.design.answers
    residuals = with_values(answers, _residuals(posterior))
    summing = _by_products(residuals) if is_dense(residuals) else _by_gathering(residuals)
    size = BLOCK if is_dense(residuals) else BLOCK // 4
    found = in_threads(
        lambda some: _correlations(some.start, summing(some)), slices(len(items), size)
    )
    return LocalDependence(items, *map(np.concatenate, zip(*found, strict=True)))


def _by_products(residuals: sparse.csr_array) -> Summing:
    given, values = with_values(residuals, np.ones(residuals.nnz)).toarray(), residuals.toarray()
    tables = given, values, values**2

    def sums(some: slice) -> Floats:
        x, y = ([table[:, part] for table in tables] for part in (some, slice(some.start, None)))
        return np.array([[each.T @ other for each in x] for other in y])

    return sums


def _by_gathering(residuals: sparse.csr_array) -> Summing:
    """Item by item, which is several times as fast as products of sparse arrays."""
    residuals, items = residuals.sorted_indices(), residuals.shape[1]
    # Side by side and small, since reaching them in memory takes longer than the sums.
    entries = np.empty(residuals.nnz, [("column", np.int32), ("value", np.float32)])
    entries["column"], entries["value"] = residuals.indices, residuals.data
    packed = entries.view(np.int64)  # numpy lets no other thread run while it moves records
    by_item = with_values(residuals, np.arange(residuals.nnz, dtype=np.int32)).tocsc()

    def sums(some: slice) -> Floats:
        # Each of an item's answers is followed by its person's answers to the later items.
        bounds = by_item.indptr[some.start : some.stop + 1]
        answers = slice(bounds[0], bounds[-1])
        own = by_item.data[answers]
        counts = residuals.indptr[by_item.indices[answers] + 1] - own - 1
        ends = np.append(0, counts.cumsum())
        x = residuals.data.take(own)
        powers = np.column_stack([np.ones(len(x)), x, x * x])
        found = np.zeros((3, 3, len(bounds) - 1, items))
        for item, (first, last) in enumerate(pairwise(bounds - bounds[0])):
            pointers = ends[first : last + 1] - ends[first]
            places = (own[first:last] + 1 - pointers[:-1]).repeat(counts[first:last])
            places += np.arange(len(places))
            later = packed.take(places).view(entries.dtype)
            parts = np.ones(len(later)), later["column"].copy(), pointers.astype(np.int32)
            y = sparse.csc_array(parts, (items, last - first))
            found[0, :, item] = (y @ powers[first:last]).T
            for power in (1, 2) if found[0, 0, item].max() >= FEWEST_PERSONS else ():
                y.data *= later["value"]
                found[power, :, item] = (y @ powers[first:last]).T
        return found[..., some.start :]

    return sums


def _correlations(start: int, sums: Floats) -> list[NDArray[Any]]:
    first, second = np.nonzero(np.triu(sums[0, 0] >= FEWEST_PERSONS, 1))
    (n, x, xx), (y, xy, _), (yy, _, xxyy) = sums[:, :, first, second]
    with np.errstate(divide="ignore", invalid="ignore"):
        spread = np.sqrt((xx - x**2 / n) * (yy - y**2 / n))
        q3, error = (xy - x * y / n) / spread, np.maximum(np.sqrt(xxyy) / spread, n**-0.5)
    known = np.isfinite(q3)
    columns = first + start, second + start, q3, error, n.astype(np.intp)
    return [column[known] for column in columns]


def _residuals(posterior: Posterior) -> Floats:
    answers, cells = posterior.design.answers, posterior.curves.cells
    theta = np.repeat(posterior.eap, np.diff(answers.indptr))
    all_steps = np.diff(cells[:, INTERCEPTS], prepend=0).T

    def part(some: slice) -> Floats:
        item = answers.indices[some].astype(np.intp)
        logit = cells[:, SLOPE].take(item) * theta[some]
        # Score by score: the chance of this one among those up to it, and the mean of those.
        chance, expected = 1.0, 0.0
        for score, steps in enumerate(all_steps, 1):
            odds = chance * np.exp(np.minimum(logit + steps.take(item), SAFE_LOG))
            chance = odds / (1 + odds)
            expected = expected + chance * (score - expected)
        return answers.data[some] - expected - cells[:, GUESSING].take(item) * (1 - expected)

    return np.concatenate([*map(part, slices(answers.nnz, CACHED_ANSWERS))])
