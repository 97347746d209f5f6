"""The marginal likelihood of the between-item partial credit model, and its gradient.

On each dimension a person's likelihood depends only on the booklet and the raw score, together a
*statistic*. Persons with the same statistics on all dimensions form a *pattern*.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import add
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
        self.counts = np.bincount(pattern).astype(float)
        self.blocks = [
            _Block(dimensions, first[some], Integrator(nodes, len(dimensions), self.counts[some]))
            for some in slices(len(first), CELLS_AT_ONCE // len(nodes))
        ]

    def evaluate(self, steps: Floats, covariance: Floats) -> Evaluation:
        sd = np.sqrt(np.diag(covariance))
        correlation = covariance / np.outer(sd, sd)
        intercepts = np.pad(-steps.cumsum(axis=1), ((0, 0), (1, 0)))
        theta = sd[:, None] * self.nodes
        chances, log_totals = zip(
            *map(_curves, (intercepts[each.items] for each in self.dimensions), theta), strict=True
        )

        def total(some: slice) -> _Sums:
            return reduce(add, (b.sums(theta, log_totals, correlation) for b in self.blocks[some]))

        sums = reduce(add, in_threads(total, slices(len(self.blocks), 1 + len(self.blocks) // 8)))
        residuals, by_sd = self.tallies.copy(), np.empty(len(sd))
        for at, dimension in enumerate(self.dimensions):
            expected = chances[at] * sums.seen[at]
            residuals[dimension.items] -= expected.sum(axis=2).T
            points = np.arange(len(expected)) @ expected.sum(axis=1)
            by_sd[at] = (sums.points[at] - points) @ self.nodes
        by_steps = -residuals[:, :0:-1].cumsum(axis=1)[:, ::-1]
        integral, given = sums.integral, self.tallies > 0
        own = by_sd / (2 * sd) - (integral.gradient * correlation).sum(axis=1) / sd**2
        by_covariance = integral.gradient / np.outer(sd, sd) + np.diag(own)
        log_likelihood = integral.log_likelihood + self.tallies[given] @ intercepts[given]
        return Evaluation(log_likelihood, by_steps, by_covariance, integral)


@dataclass(frozen=True)
class _Sums:
    """For each dimension and node, the expected answers to each item and the points earned."""

    integral: Integral
    seen: list[Floats]
    points: Floats

    def __add__(self, other: "_Sums") -> "_Sums":
        seen = list(map(add, self.seen, other.seen))
        return _Sums(self.integral + other.integral, seen, self.points + other.points)


class _Block:
    """Some patterns, given by one person of each."""

    def __init__(
        self, dimensions: list[Dimension], persons: Indices, integrator: Integrator
    ) -> None:
        self.integrator, self.parts = integrator, []
        for dimension in dimensions:
            statistic = dimension.statistic[persons]
            booklets, booklet = index_labels(dimension.booklet[statistic], "booklet")
            raw_score = dimension.raw_score[statistic].astype(float)
            self.parts.append((dimension.presented[booklets], booklet, raw_score))

    def sums(self, theta: Floats, log_totals: Sequence[Floats], correlation: Floats) -> _Sums:
        tables, constant = [], 0.0
        for (presented, booklet, raw_score), at, log_total in zip(
            self.parts, theta, log_totals, strict=True
        ):
            table = raw_score[:, None] * at
            table -= (presented @ log_total).take(booklet, axis=0)
            peak = table.max(axis=1)
            table -= peak[:, None]
            constant += self.integrator.counts @ peak
            tables.append(table)
        integral, posteriors = self.integrator.integrate(tables, correlation)
        seen, points = [], []
        for (presented, booklet, raw_score), posterior in zip(self.parts, posteriors, strict=True):
            seen.append(presented.T @ sum_rows(posterior, booklet, presented.shape[0]))
            points.append(raw_score @ posterior)
        integral = replace(integral, log_likelihood=integral.log_likelihood + constant)
        return _Sums(integral, seen, np.array(points))


def _curves(intercepts: Floats, theta: Floats) -> tuple[Floats, Floats]:
    """The chances as scores × items × nodes, and the log of their divisor as items × nodes."""
    logits = intercepts.T[:, :, None] + np.arange(intercepts.shape[1])[:, None, None] * theta
    peak = logits.max(axis=0)
    chance = np.exp(logits - peak)
    total = chance.sum(axis=0)
    return chance / total, peak + np.log(total)
