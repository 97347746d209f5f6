"""Four estimators of ability: ML, Warm's (1989) weighted likelihood, Bayes modal and EAP.

The items' curves are tabulated once on a grid, so that a person's likelihood is a sum of table
rows and all persons together take one matrix product.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from calibration.exceptions import CalibrationError
from calibration.items import Floats, Item
from calibration.labels import Indices
from calibration.persons.curves import Curves, curves, information
from calibration.persons.grid import Grid, interpolate
from calibration.persons.patterns import Patterns, per_person, score_patterns
from calibration.responses import Responses

Method = Literal["ml", "wle", "map", "eap"]
# Persons × nodes in one piece of work: small enough to stay in the processor's cache.
CELLS_AT_ONCE = 100_000
# From this share of filled cells on, a dense matrix product is the quicker one.
DENSE_FROM = 0.08


@dataclass(frozen=True)
class Abilities:
    """One entry for each of `persons`. `answers` counts those to items with parameters.

    Where the likelihood has no maximum, as with ML and all answers right, `theta` is ±inf and `se`
    is inf. A person without answers gets NaN from ML and WLE, and the prior from MAP and EAP.
    `skipped_items` were answered but have no parameters.
    """

    method: Method
    persons: NDArray[Any]
    theta: Floats
    se: Floats
    answers: Indices
    skipped_items: tuple[Any, ...]

    @property
    def reliability(self) -> float | None:
        """The share of the variance that is not error, over the finite estimates."""
        usable = np.isfinite(self.theta) & (self.answers > 0)
        if usable.sum() < 2 or not np.ptp(self.theta[usable]):
            return None
        spread, error = self.theta[usable].var(ddof=1), np.mean(self.se[usable] ** 2)
        # A prior shrinks the estimates, whereas error widens the others.
        shrunk = self.method in ("map", "eap")
        return float(spread / (spread + error) if shrunk else 1 - error / spread)


def estimate_abilities(
    responses: Responses,
    items: Mapping[Any, Item],
    method: Method = "wle",
    *,
    mean: ArrayLike = 0.0,
    variance: ArrayLike = 1.0,
) -> Abilities:
    """`mean` and `variance` are the normal prior of MAP and EAP: one value, or one a person."""
    if method not in get_args(Method):
        raise CalibrationError(f"The method must be ml, wle, map or eap, not {method!r}.")
    patterns = score_patterns(responses, items)
    prior = per_person("mean", mean, responses), per_person("variance", variance, responses)
    if not (np.isfinite(prior).all() and (prior[1] > 0).all()):
        raise CalibrationError("The prior needs a finite mean and a finite variance above 0.")
    if method == "eap":
        theta, se = _posterior_moments(patterns, *prior)
    else:
        theta, se = _maxima(patterns, method, *prior)
    answers = np.diff(patterns.matrix.indptr).astype(np.intp)
    if method in ("ml", "wle"):
        theta[answers == 0] = se[answers == 0] = np.nan
    return Abilities(method, responses.persons, theta, se, answers, patterns.skipped_items)


def _posterior_moments(patterns: Patterns, mean: Floats, variance: Floats) -> Floats:
    coarse = Grid.covering(patterns.items, (mean, variance))
    peaks = np.repeat(information(patterns.items, coarse.nodes).max(axis=1), patterns.categories)
    narrowest = (patterns.matrix @ peaks + 1 / variance).max() ** -0.5
    grid = Grid.covering(patterns.items, (mean, variance), narrowest)
    nodes = grid.nodes
    table = np.log(patterns.by_column(curves(patterns.items, nodes).chance))
    powers = np.array([nodes**0, nodes, nodes**2])
    weighted = (powers * grid.spacing).T
    prior = np.column_stack([mean / variance, -0.5 / variance])
    moments = np.empty((3, len(mean)))
    for rows, answers in _pieces(patterns.matrix, len(nodes)):
        posterior = answers @ table + prior[rows] @ powers[1:]
        posterior -= posterior.max(axis=1, keepdims=True)
        # exp is slow where it underflows.
        np.exp(np.maximum(posterior, -100, out=posterior), out=posterior)
        moments[:, rows] = (posterior @ weighted).T
    first, second = moments[1:] / moments[0]
    return np.array([first, np.sqrt(second - first**2)])


def _maxima(
    patterns: Patterns, method: Method, mean: Floats, variance: Floats
) -> tuple[Floats, Floats]:
    grid = Grid.covering(patterns.items, (mean, variance) if method == "map" else None)
    nodes = grid.nodes
    tables = curves(patterns.items, nodes)
    gradient = patterns.by_column(tables.gradient)
    precision = 1 / variance if method == "map" else np.zeros(len(variance))
    booklet_of, booklet_items = patterns.booklets()
    theta, fisher = np.empty(len(mean)), np.zeros(len(mean))
    for rows, answers in _pieces(patterns.matrix, len(nodes)):
        booklets, booklet = np.unique(booklet_of[rows], return_inverse=True)
        total, bias = _booklet_tables(booklet_items[booklets], tables, method)
        slope = answers @ gradient
        if bias is not None:
            slope += bias[booklet]
        if method == "map":
            slope += (mean[rows, None] - nodes) * precision[rows, None]
        place = grid.highest_peak(slope)
        finite = np.isfinite(place)
        theta[rows] = grid.theta(place)
        fisher[rows][finite] = interpolate(total, booklet[finite], place[finite])
    with np.errstate(divide="ignore"):
        return theta, (fisher + precision) ** -0.5


def _booklet_tables(
    booklet_items: csr_array, tables: Curves, method: Method
) -> tuple[Floats, Floats | None]:
    """Booklets × nodes: the test information, and for WLE the term that Warm adds to the slope."""
    total = booklet_items @ tables.information + np.finfo(float).tiny
    return total, booklet_items @ tables.warm / (2 * total) if method == "wle" else None


def _pieces(matrix: csr_array, nodes: int) -> Iterator[tuple[slice, csr_array | Floats]]:
    persons, columns = matrix.shape
    dense = matrix.nnz > DENSE_FROM * persons * columns
    size = CELLS_AT_ONCE // nodes + 1
    for start in range(0, persons, size):
        rows = slice(start, start + size)
        yield rows, matrix[rows].toarray() if dense else matrix[rows]
