"""Yen's (1984) Q3: the correlation of two items' residuals at the persons' EAP estimates."""

from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from calibration.design import Matrix, compact, with_values
from calibration.exceptions import Label
from calibration.items import Floats
from calibration.labels import Indices
from calibration.parameters import GUESSING, INTERCEPTS, SLOPE
from calibration.posterior import Posterior

FEWEST_PERSONS = 30
BLOCK = 1024  # items at a time, so that no table of all pairs is ever held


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
    blocks = [_columns(residuals, start) for start in range(0, len(items), BLOCK)]
    found = [_correlations(*two) for two in combinations_with_replacement(blocks, 2)]
    return LocalDependence(items, *map(np.concatenate, zip(*found, strict=True)))


class _Block(NamedTuple):
    """Persons × the items from `start` on."""

    start: int
    given: Matrix
    residuals: Matrix
    squares: Matrix


def _columns(residuals: sparse.csr_array, start: int) -> _Block:
    part = residuals if residuals.shape[1] <= BLOCK else residuals[:, start : start + BLOCK]
    values = (np.ones(part.nnz), part.data, part.data**2)
    return _Block(start, *(compact(with_values(part, each)) for each in values))


def _correlations(left: _Block, right: _Block) -> tuple[Indices, Indices, Floats, Indices]:
    counts = _products(left.given, right.given)
    pairs = np.nonzero(np.triu(counts >= FEWEST_PERSONS, 1 + left.start - right.start))
    n = counts[pairs]
    if not n.size:
        return pairs[0], pairs[1], n, n.astype(np.intp)
    own = [_products(each, right.given) for each in (left.residuals, left.squares)]
    other = own
    if left is not right:
        other = [_products(each, left.given) for each in (right.residuals, right.squares)]
    (x, xx), (y, yy) = (each[pairs] for each in own), (each.T[pairs] for each in other)
    xy = _products(left.residuals, right.residuals)[pairs]
    with np.errstate(divide="ignore", invalid="ignore"):
        q3 = (xy - x * y / n) / np.sqrt((xx - x**2 / n) * (yy - y**2 / n))
    known = np.isfinite(q3)
    first, second = pairs[0][known] + left.start, pairs[1][known] + right.start
    return first, second, q3[known], n[known].astype(np.intp)


def _products(left: Matrix, right: Matrix) -> Floats:
    product = left.T @ right
    return product.toarray() if sparse.issparse(product) else product


def _residuals(posterior: Posterior) -> Floats:
    answers, cells = posterior.design.answers, posterior.curves.cells
    logit = np.repeat(posterior.eap, np.diff(answers.indptr)) * cells[answers.indices, SLOPE]
    log_total, expected = np.zeros((2, answers.nnz))
    for score, intercepts in enumerate(cells[:, INTERCEPTS].T, 1):
        term = score * logit + intercepts[answers.indices]
        log_total = np.logaddexp(log_total, term)
        expected += np.exp(term - log_total) * (score - expected)
    c = cells[answers.indices, GUESSING]
    return answers.data - (c + (1 - c) * expected)
