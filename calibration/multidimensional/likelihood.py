"""The marginal likelihood of the between-item partial credit model, and its gradient.

On each dimension a person's likelihood depends only on the booklet and the raw score, together a
*statistic*. Persons with the same statistics on all dimensions form a *pattern*.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from calibration.booklets import number_booklets
from calibration.design import Matrix, compact, sum_rows
from calibration.items import Floats
from calibration.labels import Indices, index_labels
from calibration.multidimensional.integration import Integral, Integrator
from calibration.responses import Responses
from calibration.threads import in_threads, slices

CELLS_AT_ONCE = 100_000  # patterns × nodes: small enough to stay in the processor's cache


@dataclass(frozen=True)
class Dimension:
    items: Indices
    presented: Matrix  # booklets × the dimension's items
    booklet: Indices  # for each statistic
    raw_score: Indices  # for each statistic
    statistic: Indices  # for each person

    @classmethod
    def of(cls, responses: Responses, items: Indices) -> Self:
        persons = len(responses.persons)
        own = responses.select(np.isin(responses.item, items))
        booklet, first = number_booklets(own.person, own.item, persons)
        raw = np.bincount(own.person, own.score, persons).astype(np.intp)
        statistics, statistic = index_labels(booklet * (raw.max() + 1) + raw, "statistic")
        sample = own.select(first[booklet][own.person] == own.person)
        places = booklet[sample.person], np.searchsorted(items, sample.item)
        presented = csr_array((np.ones(len(sample.item)), places), shape=(len(first), len(items)))
        booklets, raw_scores = np.divmod(statistics, raw.max() + 1)
        return cls(items, compact(presented), booklets, raw_scores, statistic)


@dataclass(frozen=True)
class Evaluation:
    log_likelihood: float
    by_steps: Floats
    by_covariance: Floats
    integral: Integral


class Likelihood:
    """`tallies` is items × scores. Steps are items × scores above 0, and inf past the maximum."""

    def __init__(self, dimensions: list[Dimension], tallies: Floats, nodes: Floats) -> None:
        self.dimensions, self.tallies, self.nodes = dimensions, tallies, nodes
        pattern = np.zeros(len(dimensions[0].statistic), dtype=np.intp)
        for dimension in dimensions:
            _, first, pattern = np.unique(
                pattern * len(dimension.booklet) + dimension.statistic,
                return_index=True,
                return_inverse=True,
            )
        self.statistics = [dimension.statistic[first] for dimension in dimensions]
        self.counts = np.bincount(pattern).astype(float)
        self.integrators = [
            (some, Integrator(nodes, len(dimensions), self.counts[some]))
            for some in slices(len(self.counts), CELLS_AT_ONCE // len(nodes))
        ]

    def evaluate(self, steps: Floats, covariance: Floats) -> Evaluation:
        sd = np.sqrt(np.diag(covariance))
        correlation = covariance / np.outer(sd, sd)
        intercepts = np.pad(-steps.cumsum(axis=1), ((0, 0), (1, 0)))
        given = self.tallies > 0
        constant = self.tallies[given] @ intercepts[given]
        chances, tables = [], []
        for dimension, statistic, scale in zip(self.dimensions, self.statistics, sd, strict=True):
            chance, table = _tables(dimension, intercepts[dimension.items], scale * self.nodes)
            peak = table.max(axis=1)
            constant += self.counts @ peak[statistic]
            chances.append(chance)
            table -= peak[:, None]
            tables.append((table, statistic))

        def integrate(part: tuple[slice, Integrator]) -> Integral:
            some, integrator = part
            return integrator.integrate([table[rows[some]] for table, rows in tables], correlation)

        integral = Integral.joined(in_threads(integrate, self.integrators))

        residuals, by_sd = self.tallies.copy(), np.empty(len(sd))
        for at, dimension in enumerate(self.dimensions):
            mass = sum_rows(integral.posterior[at], self.statistics[at], len(dimension.booklet))
            by_booklet = sum_rows(mass, dimension.booklet, dimension.presented.shape[0])
            expected = chances[at] * (dimension.presented.T @ by_booklet)
            residuals[dimension.items] -= expected.sum(axis=2).T
            points = np.arange(len(expected)) @ expected.sum(axis=1)
            by_sd[at] = (dimension.raw_score @ mass - points) @ self.nodes
        by_steps = -residuals[:, :0:-1].cumsum(axis=1)[:, ::-1]
        own = by_sd / (2 * sd) - (integral.gradient * correlation).sum(axis=1) / sd**2
        by_covariance = integral.gradient / np.outer(sd, sd) + np.diag(own)
        return Evaluation(constant + integral.log_likelihood, by_steps, by_covariance, integral)


def _tables(dimension: Dimension, intercepts: Floats, theta: Floats) -> tuple[Floats, Floats]:
    """The chances as scores × items × nodes, and the log-likelihood as statistics × nodes."""
    logits = intercepts.T[:, :, None] + np.arange(intercepts.shape[1])[:, None, None] * theta
    peak = logits.max(axis=0)
    chance = np.exp(logits - peak)
    total = chance.sum(axis=0)
    shared = dimension.presented @ (peak + np.log(total))
    table = dimension.raw_score[:, None] * theta
    table -= shared[dimension.booklet]
    return chance / total, table
