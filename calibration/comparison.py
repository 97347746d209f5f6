"""Information criteria and the likelihood ratio test."""

from dataclasses import dataclass
from math import inf, log
from typing import Protocol

import scipy

from calibration.exceptions import CalibrationError


@dataclass(frozen=True)
class Criteria:
    """Smaller is better. `n` counts persons."""

    deviance: float
    parameters: int
    n: int

    @property
    def aic(self) -> float:
        return self.deviance + 2 * self.parameters

    @property
    def bic(self) -> float:
        return self.deviance + self.parameters * log(self.n)

    @property
    def caic(self) -> float:
        return self.bic + self.parameters

    @property
    def aicc(self) -> float:
        """Infinite unless there are at least two more persons than parameters."""
        spare = self.n - self.parameters - 1
        return self.aic + 2 * self.parameters * (self.parameters + 1) / spare if spare > 0 else inf


@dataclass(frozen=True)
class Comparison:
    """The likelihood ratio test, which holds if the simple model is a special case of the other."""

    simple: Criteria
    general: Criteria

    @property
    def chi_square(self) -> float:
        return max(self.simple.deviance - self.general.deviance, 0.0)

    @property
    def df(self) -> int:
        return self.general.parameters - self.simple.parameters

    @property
    def p(self) -> float | None:
        return float(scipy.special.chdtrc(self.df, self.chi_square)) if self.df else None


class Fitted(Protocol):
    @property
    def criteria(self) -> Criteria: ...

    @property
    def counts(self) -> dict: ...

    @property
    def unestimable(self) -> dict: ...


def compare(first: Fitted, second: Fitted) -> Comparison:
    """Two fits to the same answers, in either order."""
    one, other = (
        {(label, n) for label, n in fit.counts.items() if n and label not in fit.unestimable}
        for fit in (first, second)
    )
    if one != other or first.criteria.n != second.criteria.n:
        differing = sorted({str(label) for label, _ in one ^ other})
        where = f"item {differing[0]}" if differing else "the number of persons"
        raise CalibrationError(
            f"The two fits do not rest on the same answers: they differ in {where}. "
            "Fit both to the items that both can estimate."
        )
    return Comparison(*sorted([first.criteria, second.criteria], key=lambda c: c.parameters))
