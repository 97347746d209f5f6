"""The model that the estimator fits, and its parameters as one vector.

The logit of score k against score 0 is k·a·(θ − shift) + dₖ. The shift is a facet's effect on the
cell, and 0 without a facet. Each population is normal, with a mean that is linear in its
coefficients.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from calibration.design import Matrix
from calibration.items import Floats, Item
from calibration.labels import Indices
from calibration.priors import Priors

Flags = NDArray[np.bool_]

SLOPE, GUESSING, INTERCEPTS = 0, 1, slice(2, None)
IMPOSSIBLE = -1e6  # the intercept of a score above the item's maximum

LARGEST_SLOPE = 10.0
LARGEST_GUESSING = 0.9
LARGEST_LOGIT = 60.0
VARIANCES = (0.01, 100.0)


class Parameters(NamedTuple):
    """Views of a parameter vector, or of any vector laid out like it."""

    items: NDArray  # items × (a, c, d₁, d₂, …)
    effects: NDArray
    means: NDArray  # coefficients, of which the first is the mean of the first population
    log_variances: NDArray


@dataclass(frozen=True)
class Populations:
    of_person: Indices
    mean_design: Matrix  # populations × coefficients; the first column is all ones
    variance_of: Indices  # for each population

    def products(self, weights: Floats) -> Floats:
        """Coefficients × coefficients: the design's cross products, with a weight for each row."""
        products = (self.mean_design.T * weights) @ self.mean_design
        return products.toarray() if sparse.issparse(products) else products


@dataclass(frozen=True)
class Specification:
    max_scores: Indices
    free_items: Flags  # items × (a, c, d₁, d₂, …)
    guesses: Flags  # items whose c is free or above 0
    priors: Priors
    populations: Populations
    cell_item: Indices
    cell_effect: Indices | None
    fixed_mean: bool  # the first population has mean 0
    fixed_variance: bool  # and variance 1

    @cached_property
    def _ends(self) -> list[int]:
        effects = 0 if self.cell_effect is None else self.cell_effect.max() + 1
        means = self.populations.mean_design.shape[1]
        variances = self.populations.variance_of.max() + 1
        return np.cumsum([self.free_items.size, effects, means, variances]).tolist()

    @property
    def size(self) -> int:
        return self._ends[-1]

    def split(self, vector: NDArray) -> Parameters:
        items, effects, means, _ = self._ends
        return Parameters(
            vector[:items].reshape(self.free_items.shape),
            vector[items:effects],
            vector[effects:means],
            vector[means:],
        )

    @cached_property
    def places(self) -> Parameters:
        """Where each parameter is in the vector."""
        return self.split(np.arange(self.size))

    @cached_property
    def free(self) -> Flags:
        free = np.ones(self.size, dtype=bool)
        parts = self.split(free)
        parts.items[:] = self.free_items
        parts.means[0] = not self.fixed_mean
        parts.log_variances[0] = not self.fixed_variance
        return free

    @cached_property
    def bounds(self) -> tuple[Floats, Floats]:
        upper = np.full(self.size, LARGEST_LOGIT)
        self.split(upper).items[:, INTERCEPTS] *= self.max_scores[:, None]
        self.split(upper).items[:, SLOPE] = LARGEST_SLOPE
        lower = -upper
        self.split(lower).items[:, GUESSING] = np.where(self.priors.right > 0, 1e-4, 0)
        self.split(upper).items[:, GUESSING] = LARGEST_GUESSING
        self.split(lower).log_variances[:] = np.log(VARIANCES[0])
        self.split(upper).log_variances[:] = np.log(VARIANCES[1])
        return np.where(self.free, lower, -np.inf), np.where(self.free, upper, np.inf)

    def moments(self, parameters: Parameters) -> tuple[Floats, Floats]:
        """Each population's mean and variance."""
        return (
            self.populations.mean_design @ parameters.means,
            np.exp(parameters.log_variances)[self.populations.variance_of],
        )


def item_row(item: Item, width: int) -> Floats:
    row = np.full(width, IMPOSSIBLE)
    row[SLOPE], row[GUESSING] = item.a, item.c
    row[INTERCEPTS][: item.max_score] = -item.a * np.cumsum(item.steps)
    return row


def steps_of(items: Floats) -> Floats:
    """The steps of each row of item parameters. Those above an item's maximum mean nothing."""
    return -np.diff(items[:, INTERCEPTS], prepend=0) / items[:, [SLOPE]]
