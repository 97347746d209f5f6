"""Standard errors from the inverse of the observed information."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from calibration.exceptions import CalibrationError
from calibration.information import Information
from calibration.inverses import Factored, Grouped, Groups, Spectral, Undetermined
from calibration.items import Floats, StandardErrors
from calibration.labels import Indices
from calibration.parameters import GUESSING, INTERCEPTS, SLOPE, Flags, steps_of
from calibration.posterior import Posterior
from calibration.threads import blas

ATTEMPTS = 5
LARGEST_MATRIX = 15_000  # parameters, which take 1.8 GB
MOST_GROUPED = 1_000_000_000  # bytes
THREADS_FROM_COLUMNS = 2000  # on many smaller matrices, BLAS threads only wait for each other
MOST_SPECTRAL_GROUPS = 12  # each brings large eigenvalues of its own


@dataclass(frozen=True)
class Covariance:
    """Of all the model's parameters: 0 for one that is fixed, and NaN for one that is unknown."""

    inverse: Factored | Grouped | Spectral
    estimated: Flags
    unknown: Flags  # parameters that are free, but have no error

    @classmethod
    def of(
        cls, posterior: Posterior, redundant: Flags | None = None, groups: Groups | None = None
    ) -> Self:
        """`redundant` marks parameters that others can stand in for, and that are held fixed."""
        model, vector = posterior.model, posterior.vector
        free = model.free if redundant is None else model.free & ~redundant
        estimated = free & (model.bounds[0] < vector) & (vector < model.bounds[1])
        for _ in range(ATTEMPTS):
            if not estimated.any():
                break
            information = Information.of(posterior, estimated)
            try:
                inverse = _invert(information, groups and groups.select(estimated))
                return cls(inverse, estimated, free & ~estimated)
            except Undetermined as undetermined:
                # The other parameters get errors given the whole of these items.
                culprits = np.zeros(model.size, dtype=bool)
                culprits[np.flatnonzero(estimated)[undetermined.columns]] = True
                items = model.split(culprits).items
                items |= items.any(axis=1, keepdims=True)
                estimated &= ~culprits
        return cls(Factored(np.zeros((0, 0))), np.zeros(model.size, dtype=bool), free)

    def blocks(self, parameters: Indices) -> Floats:
        """The covariance matrix of each row of `parameters`, which must be those of one item."""
        factor = np.where(self.unknown, np.nan, self.estimated)[parameters]
        blocks = factor[:, :, None] * factor[:, None]
        if self.estimated.any():
            blocks *= self.inverse.blocks((np.cumsum(self.estimated) - 1).clip(0)[parameters])
        return blocks

    def with_all(self, contrasts: Floats) -> Floats:
        """Contrasts × parameters: their covariances, given the parameters that are unknown."""
        covariances, weights = np.zeros(contrasts.shape), contrasts[:, self.estimated]
        if weights.any():
            covariances[:, self.estimated] = self.inverse.times(weights.T).T
        return covariances

    def errors(self, contrasts: Floats) -> Floats:
        """Of each row's weighted sum of the parameters."""
        variances = np.vecdot(self.with_all(contrasts), contrasts).clip(0)
        return np.where(contrasts[:, self.unknown].any(axis=1), np.nan, np.sqrt(variances))


def _invert(information: Information, groups: Groups | None) -> Factored | Grouped | Spectral:
    by_group = groups is not None and groups.memory <= MOST_GROUPED
    exact = by_group or len(information.block) <= LARGEST_MATRIX
    few = not groups or groups.of_person.max() < MOST_SPECTRAL_GROUPS
    if few and (information.is_scattered or not exact) and (spectral := Spectral.of(information)):
        return spectral
    if groups and by_group:
        with blas().limit(limits=None if groups.widest >= THREADS_FROM_COLUMNS else 1):
            return Grouped.of(information, groups)
    if groups and not exact:
        raise CalibrationError(
            f"The standard errors of {len(information.posterior.model.max_scores):,} items in "
            f"{groups.of_person.max() + 1} groups would take too much memory. "
            "Compare fewer groups at a time, or choose the Rasch model."
        )
    return Factored.of(information)


def picking(parameters: Indices, size: int) -> Floats:
    """One contrast for each of the parameters, which picks just that one."""
    return (parameters[:, None] == np.arange(size)).astype(float)


def known(error: float) -> float | None:
    """None for the error of something fixed or undetermined."""
    return float(error) if error > 0 else None


def item_errors(posterior: Posterior, covariance: Covariance) -> list[StandardErrors]:
    """The delta method, from slopes and intercepts to steps and their mean b."""
    model, items = posterior.model, posterior.parameters.items
    blocks = covariance.blocks(model.places.items)
    errors = np.sqrt(np.einsum("jpp->jp", blocks))
    blocks[:, GUESSING] = blocks[:, :, GUESSING] = 0
    width = items.shape[1] - 2
    possible = np.arange(width) < model.max_scores[:, None]
    by_step = np.zeros((len(items), width, width + 2))
    by_step[:, :, SLOPE] = steps_of(items)
    by_step[:, :, INTERCEPTS] = np.eye(width) - np.eye(width, k=-1)
    by_step *= -possible[:, :, None].astype(float) / items[:, SLOPE, None, None]
    by_b = by_step.sum(axis=1) / model.max_scores[:, None]
    steps = np.sqrt(np.vecdot(by_step @ blocks, by_step))
    with_b = np.vecdot(blocks, by_b[:, None])
    b = np.sqrt(np.vecdot(with_b, by_b))
    return [
        StandardErrors(
            b=known(b[row]),
            a=known(errors[row, SLOPE]),
            c=known(errors[row, GUESSING]),
            steps=tuple(steps[row, :maximum].tolist()) if b[row] > 0 else (),
            covariance_ab=float(with_b[row, SLOPE]) if errors[row, SLOPE] > 0 else None,
        )
        for row, maximum in enumerate(model.max_scores.tolist())
    ]
