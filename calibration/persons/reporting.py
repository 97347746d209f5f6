"""From logits to the figures that a score report shows."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr

from calibration.exceptions import CalibrationError
from calibration.items import Floats


@dataclass(frozen=True)
class ReportingScale:
    """The linear scale on which a normal population of θ has the given `mean` and `sd`."""

    mean: float = 500.0
    sd: float = 100.0
    population_mean: float = 0.0
    population_variance: float = 1.0

    def __post_init__(self) -> None:
        if not (self.sd > 0 and self.population_variance > 0):
            raise CalibrationError(
                "A reporting scale needs an SD and a population variance above 0."
            )

    def score(self, theta: ArrayLike) -> Floats:
        return self.mean + self.sd * self._standardise(theta)

    def standard_error(self, se: ArrayLike) -> Floats:
        return self.sd * np.asarray(se, dtype=float) / np.sqrt(self.population_variance)

    def percentile_rank(self, theta: ArrayLike) -> Floats:
        """The percentage of the population below each θ."""
        return 100 * ndtr(self._standardise(theta))

    def _standardise(self, theta: ArrayLike) -> Floats:
        distance = np.asarray(theta, dtype=float) - self.population_mean
        return distance / np.sqrt(self.population_variance)


def percentile_ranks(scores: ArrayLike, norm_group: ArrayLike | None = None) -> Floats:
    """The percentage of the norm group below each score, plus half of those level with it.

    The scores are their own norm group by default. NaN has no rank and is no part of the group.
    """
    # Rounded so that estimates from the same raw score tie, whatever their last bits are.
    values = np.asarray(scores, dtype=float).round(9)
    group = values if norm_group is None else np.asarray(norm_group, dtype=float).round(9)
    group = np.sort(group[~np.isnan(group)])
    twice_below = np.searchsorted(group, values, "left") + np.searchsorted(group, values, "right")
    return np.where(np.isnan(values), np.nan, 50.0 * twice_below) / (len(group) or np.nan)
