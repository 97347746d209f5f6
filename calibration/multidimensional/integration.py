"""Integrates a normal population against one likelihood for each dimension.

Between items, a person's likelihood is a product over the dimensions. Expectation propagation
(Minka 2001) replaces each factor by the normal curve, its *site*, that gives the same posterior
mean and variance. That takes one-dimensional sums only, whose cost and accuracy hold up to a
correlation of 1, where a product grid falls apart. Abilities are standardised here.
"""

from dataclasses import dataclass
from itertools import combinations
from operator import add

import numpy as np

from calibration.items import Floats

TOLERANCE = 1e-3
MOST_SWEEPS = 30


@dataclass(frozen=True)
class Integral:
    """Summed over the patterns, with their counts.

    `gradient` is that of `log_likelihood` by the correlation matrix, and `correction` what the
    posteriors' skewness and kurtosis add to it (Opper, Paquet and Winther 2013). `moments` holds,
    for each dimension, the sums of the posterior means, of their squares and of the variances.
    """

    log_likelihood: float
    correction: float
    gradient: Floats
    moments: Floats

    def __add__(self, other: "Integral") -> "Integral":
        return Integral(*map(add, vars(self).values(), vars(other).values()))


class Normal:
    """For each pattern, the population times the sites: mean, covariance and log of the mass."""

    def __init__(self, correlation: Floats, patterns: int) -> None:
        self.mean = np.zeros((len(correlation), patterns))
        self.covariance = np.repeat(correlation[:, :, None], patterns, axis=2)
        self.log_mass = np.zeros(patterns)

    def multiply(self, dimension: int, shift: Floats, precision: Floats) -> None:
        """By exp(shift·z − precision·z² / 2)."""
        column = self.covariance[dimension].copy()
        mean, variance = self.mean[dimension], column[dimension]
        scale = 1 + precision * variance
        exponent = shift * (shift * variance + 2 * mean) - precision * mean**2
        self.log_mass += (exponent / scale - np.log(scale)) / 2
        self.mean += column * ((shift - precision * mean) / scale)
        self.covariance -= column[:, None] * (column * (precision / scale))


class Integrator:
    """Keeps the sites between calls: after a small change of parameters they are nearly right."""

    def __init__(self, nodes: Floats, dimensions: int, counts: Floats) -> None:
        self.powers = nodes ** np.arange(5)[:, None]
        self.spacing = nodes[1] - nodes[0]
        self.counts = counts
        self.shift = np.zeros((dimensions, len(counts)))
        self.precision = np.zeros((dimensions, len(counts)))

    def integrate(
        self, log_likelihoods: list[Floats], correlation: Floats
    ) -> tuple[Integral, list[Floats]]:
        """Each dimension's log-likelihood is patterns × nodes, with a maximum of 0 in each row.

        The posteriors come in the same shape, and sum to the patterns' counts.
        """
        normal = Normal(correlation, len(self.counts))
        for dimension in range(len(correlation)):
            normal.multiply(dimension, self.shift[dimension], self.precision[dimension])
        for _ in range(MOST_SWEEPS):
            before = normal.mean.copy()
            updates = [self._update(normal, *factor) for factor in enumerate(log_likelihoods)]
            if np.abs(normal.mean - before).max() < TOLERANCE:
                break
        posterior, moments, log_scales = zip(*updates, strict=True)
        pull = self.shift - self.precision * normal.mean
        weighted = self.precision * self.counts
        curvature = np.diag(weighted.sum(axis=1)) - np.einsum(
            "dp,dep,ep->de", weighted, normal.covariance, self.precision
        )
        variance = np.diagonal(normal.covariance).T
        integral = Integral(
            log_likelihood=float(self.counts @ (normal.log_mass + sum(log_scales))),
            correction=float(self.counts @ _correction(normal, moments)),
            gradient=((pull * self.counts) @ pull.T - curvature) / 2,
            moments=np.array([normal.mean, normal.mean**2, variance]) @ self.counts,
        )
        return integral, [
            weights * (self.counts / weights.sum(axis=1))[:, None] for weights in posterior
        ]

    def _update(
        self, normal: Normal, dimension: int, log_likelihood: Floats
    ) -> tuple[Floats, Floats, Floats]:
        """Refit one site. Gives the posterior's heights, their raw moments and the site's scale."""
        mean, variance = normal.mean[dimension], normal.covariance[dimension, dimension]
        # The cavity is what the population and the other dimensions say about this one.
        shift = mean / variance - self.shift[dimension]
        precision = 1 / variance - self.precision[dimension]
        level = shift**2 / (2 * precision)
        weights = np.column_stack([-level, shift, -precision / 2]) @ self.powers[:3]
        weights += log_likelihood
        np.exp(np.maximum(weights, -600, out=weights), out=weights)
        moments = self.powers @ weights.T
        mass = moments[0].copy()
        moments /= mass

        # A trial step of the search can make a posterior too narrow for the nodes.
        new_variance = np.maximum(moments[2] - moments[1] ** 2, (self.spacing / 10) ** 2)
        # The likelihood is log-concave, so only the grid's error could make this negative.
        site_precision = np.maximum(1 / new_variance - precision, 0)
        new_variance = 1 / (precision + site_precision)
        site_shift = moments[1] / new_variance - shift
        normal.multiply(
            dimension,
            site_shift - self.shift[dimension],
            site_precision - self.precision[dimension],
        )
        self.shift[dimension], self.precision[dimension] = site_shift, site_precision
        log_scale = np.log(mass * self.spacing / np.sqrt(2 * np.pi * new_variance))
        return weights, moments, log_scale + level - moments[1] ** 2 / (2 * new_variance)


def _correction(normal: Normal, moments: tuple[Floats, ...]) -> Floats:
    variance = np.diagonal(normal.covariance).T
    _, m1, m2, m3, m4 = np.stack(moments, axis=1)
    square = m1**2  # numpy is slow at higher powers
    third = (m3 - m1 * (3 * m2 - 2 * square)) / (variance**2 * variance)
    fourth = (m4 - 4 * m1 * m3 - 3 * m2**2 + square * (12 * m2 - 6 * square)) / (variance**2) ** 2
    total = np.zeros(m1.shape[1])
    for one, other in combinations(range(len(moments)), 2):
        covariance = normal.covariance[one, other]
        terms = third[one] * third[other] / 6 + fourth[one] * fourth[other] * covariance / 24
        total += terms * covariance**2 * covariance
    return total
