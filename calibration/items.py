"""Item parameters and the curves they describe.

With D = 1, P = c + (1 − c) / (1 + exp(−a(θ − b))). An item with several points follows the
generalised partial credit model (Muraki 1992), where step k is the θ at which the scores k − 1 and
k are equally likely.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isfinite
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from calibration.exceptions import CalibrationError

Model = Literal["rasch", "2pl", "3pl"]
Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Item:
    """One item's parameters. An item worth one point has one step, which is its difficulty."""

    steps: tuple[float, ...]
    a: float = 1.0
    c: float = 0.0
    model: Model = "rasch"

    @property
    def b(self) -> float:
        return sum(self.steps) / len(self.steps)

    @property
    def max_score(self) -> int:
        return len(self.steps)

    def shifted(self, by: float) -> Self:
        """Harder by so many logits."""
        return replace(self, steps=tuple(step + by for step in self.steps)) if by else self

    def check(self, name: str) -> None:
        """Refuses parameters that describe no curve."""
        if not (self.steps and self.a and all(map(isfinite, (self.a, *self.steps)))):
            raise CalibrationError(f"{name} needs finite steps and a finite slope other than 0.")
        if self.c and not (0 < self.c < 1 and self.max_score == 1):
            raise CalibrationError(
                f"{name} has c = {self.c}, but c must be from 0 to below 1, "
                "and 0 for an item worth several points."
            )


@dataclass(frozen=True)
class StandardErrors:
    """None stands for a parameter that was fixed, or whose error is not known."""

    b: float | None = None
    a: float | None = None
    c: float | None = None
    steps: tuple[float, ...] = ()
    covariance_ab: float | None = None


def probabilities(items: Sequence[Item], theta: ArrayLike) -> Floats:
    """The chance of each score: items × scores × θ, with 0 above an item's maximum."""
    theta = np.atleast_1d(np.asarray(theta, dtype=float))
    scores = np.arange(max(item.max_score for item in items) + 1)
    intercepts = np.full((len(items), len(scores)), -np.inf)
    for row, item in zip(intercepts, items, strict=True):
        row[: item.max_score + 1] = -item.a * np.cumsum((0.0, *item.steps))
    slopes = np.array([item.a for item in items])[:, None] * scores
    guessing = np.array([item.c for item in items])[:, None]
    chance = slopes[:, :, None] * theta + intercepts[:, :, None]
    chance -= chance.max(axis=1, keepdims=True)
    np.exp(chance, out=chance)
    chance *= (1 - guessing[:, :, None]) / chance.sum(axis=1, keepdims=True)
    chance[:, 1] += guessing
    return chance
