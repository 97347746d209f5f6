"""Weak priors that keep slopes and guessing finite in small samples.

With the logit written a·θ + d:

- a free slope a is normal with mean 1.3 and SD 2, so a miskeyed item can show a negative slope;
- a free c is Beta(1 + 20m, 1 + 20(1 − m)) with mode m, which is 0.2 unless given: the weight of
  twenty answers by people who can only guess;
- the intercept d of an item with a free c is normal with mean 0 and SD 20, since an item solved
  less often than by guessing has no finite difficulty otherwise.

They are this wide because the priors of many items pull together: an SD of 1 on the slopes visibly
stretches the scale along a chain of groups.
`calibration.slopes` narrows the prior of just those slopes that need it.

Other intercepts and the populations have no prior, so a Rasch fit is the same with and without.
Estimates are the joint mode in a, d and c itself, not its logit.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from calibration.items import Floats

SLOPE_MEAN, SLOPE_SD = 1.3, 2.0
INTERCEPT_SD = 20.0
GUESSING_MODE, GUESSING_WEIGHT = 0.2, 20.0


@dataclass(frozen=True)
class Priors:
    """For item parameters laid out as items × (a, c, d₁, d₂, …)."""

    mean: Floats
    precision: Floats
    right: Floats  # for each item, the imagined right guesses
    wrong: Floats

    @classmethod
    def weak(cls, applies: NDArray[np.bool_], guessing_modes: Floats) -> Self:
        mean, precision = np.zeros((2, *applies.shape))
        mean[:, 0] = SLOPE_MEAN
        precision[:, 0] = applies[:, 0] / SLOPE_SD**2
        precision[:, 2] = applies[:, 1] / INTERCEPT_SD**2
        weight = GUESSING_WEIGHT * applies[:, 1]
        return cls(mean, precision, weight * guessing_modes, weight * (1 - guessing_modes))

    def on_slopes(self, items: NDArray[np.bool_], mean: float, sd: float) -> Self:
        """With another normal prior on the slopes of `items`."""
        priors = replace(self, mean=self.mean.copy(), precision=self.precision.copy())
        priors.mean[items, 0], priors.precision[items, 0] = mean, sd**-2
        return priors

    def log_density(self, items: Floats) -> float:
        """Up to a constant."""
        c = self._guessing(items)
        normal = (self.precision * (items - self.mean) ** 2).sum() / 2
        return float(self.right @ np.log(c) + self.wrong @ np.log1p(-c) - normal)

    def derivatives(self, items: Floats) -> tuple[Floats, Floats]:
        """The gradient, and the diagonal of the negative Hessian."""
        c = self._guessing(items)
        gradient, curvature = self.precision * (self.mean - items), self.precision.copy()
        gradient[:, 1] = self.right / c - self.wrong / (1 - c)
        curvature[:, 1] = self.right / c**2 + self.wrong / (1 - c) ** 2
        return gradient, curvature

    def _guessing(self, items: Floats) -> Floats:
        return np.where(self.right > 0, items[:, 1], 0.5)
