"""What the watch is told: each item's adopted value and history, and the bank's rules."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from calibration.drift.curves import Curves, information
from calibration.exceptions import CalibrationError
from calibration.items import Floats, Item, StandardErrors

ErrorBasis = Literal["stated", "sample_size", "spread"]


@dataclass(frozen=True)
class Rules:
    size: float = 0.25  # the least change of difficulty that matters, in logits
    slope_size: float = 0.3  # the same for a slope, as a share of the adopted slope
    odds: float = 12.0  # the Bayes factor for a change that raises an alarm
    watch_odds: float = 3.0
    min_answers: int = 100  # new answers within `recent_months`, to be called stable
    min_answers_since: int = 30  # since a change, to be called drifted or on watch
    max_se: float = 0.35  # of the difficulty from the recent answers, to be called stable
    recent_months: int = 12

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not value > 0:
                raise CalibrationError(f"The drift rule {name} must be above 0, not {value}.")


@dataclass(frozen=True)
class Accepted:
    """A person accepted the alarm that began in `since`, having seen the periods to `through`."""

    since: str
    through: str


@dataclass(frozen=True)
class Banked:
    """An adopted value.

    Evidence is not new if its source is among `sources` (the value was estimated from it), or if
    its period is `through` or earlier (the value is later than those answers). `first` is the
    earliest adopted value with no decided alarm after it; creep is measured from there.
    """

    item: Item
    errors: StandardErrors | None = None
    n: int | None = None
    sources: frozenset[str] = frozenset()
    through: str | None = None
    accepted: Accepted | None = None
    first: "Banked | None" = None

    @property
    def error_basis(self) -> ErrorBasis:
        if self.errors and self.errors.b:
            return "stated"
        return "sample_size" if self.n else "spread"


def covariances(banked: list[Banked]) -> Floats:
    """Items × 2 × 2 for b and the relative slope; 0 for what is not known or is fixed."""
    covariance = np.zeros((len(banked), 2, 2))
    free = np.array([each.item.model != "rasch" for each in banked])
    counted = np.array([bool(each.n) and each.error_basis != "stated" for each in banked])
    if counted.any():
        sampled = [banked[row] for row in np.flatnonzero(counted)]
        covariance[counted] = _from_sample_size(sampled, free[counted])
    for matrix, each, free_slope in zip(covariance, banked, free, strict=True):
        if each.errors and each.errors.b:
            matrix[0, 0] = each.errors.b**2
            if free_slope and each.errors.a:
                matrix[1, 1] = (each.errors.a / each.item.a) ** 2
                matrix[0, 1] = matrix[1, 0] = (each.errors.covariance_ab or 0) / each.item.a
    return covariance


def _from_sample_size(banked: list[Banked], free_slope: Floats) -> Floats:
    """As if `n` persons from a standard normal population had answered."""
    theta = np.linspace(-4, 4, 21)
    share = np.exp(-(theta**2) / 2)
    persons = np.outer([each.n or 0 for each in banked], share / share.sum())
    matrix = information(*Curves.of([each.item for each in banked]).at(theta), persons)
    matrix[free_slope == 0] *= [[1, 0], [0, 0]]
    return np.linalg.pinv(matrix, hermitian=True).astype(float)
