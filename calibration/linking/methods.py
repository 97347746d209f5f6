"""Bringing parameters from a free calibration onto the bank's scale, through common items.

A link is θ on the bank's scale = slope · θ + intercept. Its error is the jackknife's over the
common items, so it holds both estimation error and the items' own instability.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

import numpy as np
import scipy

from calibration.exceptions import CalibrationError
from calibration.items import Floats, Item, StandardErrors, probabilities

Method = Literal["mean_mean", "mean_sigma", "haebara", "stocking_lord"]
NODES = np.linspace(-4, 4, 41)


@dataclass(frozen=True)
class Link:
    method: Method
    anchors: tuple[Any, ...]
    slope: float
    intercept: float
    slope_se: float
    intercept_se: float
    covariance: float

    @property
    def error(self) -> float:
        """The linking error at the origin of the new scale, which is its group's mean."""
        return self.intercept_se

    def error_at(self, theta: float) -> float:
        variance = self.intercept_se**2 + 2 * theta * self.covariance + (theta * self.slope_se) ** 2
        return max(variance, 0.0) ** 0.5

    def ability(self, theta: float) -> float:
        return self.slope * theta + self.intercept

    def transform(self, item: Item) -> Item:
        return replace(item, steps=tuple(map(self.ability, item.steps)), a=item.a / self.slope)

    def transform_errors(self, errors: StandardErrors, item: Item) -> StandardErrors:
        """The errors of `transform(item)`, the link's own included."""

        def location(se: float, theta: float) -> float:
            return float(np.hypot(self.slope * se, self.error_at(theta)))

        a, covariance = errors.a, errors.covariance_ab
        if a is not None:
            a = float(np.hypot(a, item.a * self.slope_se / self.slope)) / self.slope
        if covariance is not None:
            covariance -= item.a / self.slope**2 * (item.b * self.slope_se**2 + self.covariance)
        return replace(
            errors,
            b=None if errors.b is None else location(errors.b, item.b),
            a=a,
            steps=tuple(map(location, errors.steps, item.steps)),
            covariance_ab=covariance,
        )


def link(new: Mapping[Any, Item], banked: Mapping[Any, Item], method: Method = "mean_mean") -> Link:
    """Link on all the items that `new` and `banked` share. Between Rasch items it is a shift."""
    if method not in get_args(Method):
        raise CalibrationError(f"The linking method is one of {get_args(Method)}, not {method!r}.")
    anchors = tuple(label for label in new if label in banked)
    source, target = [new[label] for label in anchors], [banked[label] for label in anchors]
    rasch = all(item.model == "rasch" for item in source + target)
    _check(anchors, source, target, least=2 if rasch else 3)
    estimates = _by_moments(source, target, by_spread=method == "mean_sigma" and not rasch)
    if method in ("haebara", "stocking_lord"):
        estimates = _by_curves(source, target, estimates[0], method, rasch)
    (slope, intercept), without = estimates[0].tolist(), estimates[1:]
    covariance = np.cov(without.T, bias=True) * (len(anchors) - 1)
    slope_se, intercept_se = np.sqrt(covariance.diagonal()).tolist()
    return Link(method, anchors, slope, intercept, slope_se, intercept_se, float(covariance[0, 1]))


def _check(anchors: tuple[Any, ...], source: list[Item], target: list[Item], least: int) -> None:
    if len(anchors) < least:
        raise CalibrationError(
            f"A link needs {least} common items or more, and there are {len(anchors)}."
        )
    for label, new, banked in zip(anchors, source, target, strict=True):
        if new.max_score != banked.max_score:
            raise CalibrationError(
                f"Item {label} has a top score of {new.max_score} here and of {banked.max_score} "
                "in the bank, so it cannot link them."
            )


def _by_moments(source: list[Item], target: list[Item], by_spread: bool) -> Floats:
    """Slope and intercept: from all the items, then with each one left out."""

    def means(items: list[Item]) -> Floats:
        values = np.array([(item.a, item.b, item.b**2) for item in items])
        without = (values.sum(axis=0) - values) / (len(items) - 1)
        return np.vstack([values.mean(axis=0), without]).T

    (new_a, new_b, new_square), (a, b, square) = means(source), means(target)
    slope = new_a / a
    if by_spread:
        variance, new_variance = square - b**2, new_square - new_b**2
        if min(variance.min(), new_variance.min()) < 1e-10:
            raise CalibrationError("Mean/sigma needs common items of different difficulty.")
        slope = np.sqrt(variance / new_variance)
    return np.column_stack([slope, b - slope * new_b])


def _by_curves(
    source: list[Item], target: list[Item], start: Floats, method: Method, rasch: bool
) -> Floats:
    """Match each score's curve (Haebara) or the test's (Stocking–Lord), on standard normal θ."""
    wanted = probabilities(target, NODES)
    root_weight = np.exp(-(NODES**2) / 4)
    free = slice(int(rasch), 2)

    def filled(values: Floats) -> Floats:
        return np.concatenate([start[: free.start], values])

    def gaps(values: Floats) -> Floats:
        slope, intercept = filled(values)
        gap = (probabilities(source, (NODES - intercept) / slope) - wanted) * root_weight
        if method == "haebara":
            return gap.reshape(len(gap), -1)
        return np.arange(gap.shape[1]) @ gap

    def residuals(values: Floats) -> Floats:
        return gaps(values).ravel() if method == "haebara" else gaps(values).sum(axis=0)

    bounds = [1e-3, -np.inf][free], np.inf
    best = scipy.optimize.least_squares(residuals, start[free], bounds=bounds).x
    # One Gauss–Newton step from the solution stands in for each of the jackknife's fits.
    gap = gaps(best)
    change = np.stack([(gaps(best + h) - gap) / 1e-6 for h in 1e-6 * np.eye(len(best))], axis=1)
    if method == "stocking_lord":
        gap, change = gap.sum(axis=0) - gap, change.sum(axis=0) - change
    curvature, gradient = change @ change.transpose(0, 2, 1), change @ gap[:, :, None]
    if method == "haebara":
        curvature, gradient = curvature.sum(axis=0) - curvature, gradient.sum(axis=0) - gradient
    without = best - np.linalg.solve(curvature, gradient)[:, :, 0]
    return np.array([filled(values) for values in (best, *without)])
