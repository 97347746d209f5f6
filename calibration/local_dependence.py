"""Yen's (1984) Q3: the correlation of two items' residuals at the persons' EAP estimates."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from calibration.design import Matrix, compact, with_values
from calibration.exceptions import Label
from calibration.items import Floats
from calibration.parameters import GUESSING, INTERCEPTS, SLOPE
from calibration.posterior import Posterior

FEWEST_PERSONS = 30


@dataclass(frozen=True)
class DependentPair:
    first: Label
    second: Label
    q3: float
    n: int


@dataclass(frozen=True, eq=False)
class LocalDependence:
    """Items × items. `values` is NaN on the diagonal and where under 30 persons answered both."""

    items: NDArray[Any]
    values: Floats
    n: NDArray[np.int32]

    @property
    def mean(self) -> float | None:
        """Slightly negative under the model, since the residuals share an estimated θ."""
        values = self.values[~np.isnan(self.values)]
        return float(values.mean()) if values.size else None

    def pairs(self, above: float = 0.2) -> tuple[DependentPair, ...]:
        """Pairs whose Q3 exceeds the mean by `above` and by four standard errors, largest first.

        Without the second condition a large pool would show thousands of pairs by chance.
        """
        excess = self.values - (self.mean or 0)
        first, second = np.nonzero(np.triu((excess > above) & (excess**2 * self.n > 16)))
        labels = self.items.tolist()
        pairs = (
            DependentPair(labels[i], labels[j], float(self.values[i, j]), int(self.n[i, j]))
            for i, j in zip(first, second, strict=True)
        )
        return tuple(sorted(pairs, key=lambda pair: -pair.q3))


def local_dependence(posterior: Posterior, items: NDArray[Any]) -> LocalDependence:
    answers = posterior.design.answers
    residuals = compact(with_values(answers, _residuals(posterior)))
    given = compact(with_values(answers, np.ones(answers.nnz)))
    n, sums = _products(given, given), _products(residuals, given)
    with np.errstate(divide="ignore", invalid="ignore"):
        spread = np.sqrt(_products(residuals * residuals, given) - sums**2 / n)
        values = (_products(residuals, residuals) - sums * sums.T / n) / (spread * spread.T)
    values[(n < FEWEST_PERSONS) | ~np.isfinite(values)] = np.nan
    np.fill_diagonal(values, np.nan)
    return LocalDependence(items, values, n.astype(np.int32))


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
