"""Standard errors from the inverse of the observed information."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg.lapack import dpotrf, dtrtri

from calibration.information import observed_information
from calibration.items import Floats, StandardErrors
from calibration.labels import Indices
from calibration.parameters import GUESSING, INTERCEPTS, SLOPE, Flags, steps_of
from calibration.posterior import Posterior

ATTEMPTS = 5


@dataclass(frozen=True)
class Covariance:
    """The covariance is root·rootᵀ, which is never formed: for 5,000 items it takes a gigabyte."""

    root: Floats
    row: Indices  # for each parameter its row of the root, or −1 where it is held fixed
    unknown: Flags  # parameters that are free, but have no error

    @classmethod
    def of(cls, posterior: Posterior, redundant: Flags | None = None) -> Self:
        """`redundant` marks parameters that others can stand in for, and that are held fixed."""
        model, vector = posterior.model, posterior.vector
        free = model.free if redundant is None else model.free & ~redundant
        estimated = free & (model.bounds[0] < vector) & (vector < model.bounds[1])
        for _ in range(ATTEMPTS):
            if not estimated.any():
                break
            root, failed = dpotrf(
                observed_information(posterior, estimated).T, lower=True, overwrite_a=True
            )
            if not failed:
                row = np.where(estimated, np.cumsum(estimated) - 1, -1)
                return cls(dtrtri(root, lower=True, overwrite_c=True)[0].T, row, free & ~estimated)
            # The data do not determine this parameter. The others get errors given its item.
            del root
            culprit = np.arange(model.size) == np.flatnonzero(estimated)[failed - 1]
            items = model.split(culprit).items
            items |= items.any(axis=1, keepdims=True)
            estimated &= ~culprit
        return cls(np.zeros((1, 1)), np.full(model.size, -1), free)

    def loadings(self, parameters: Indices) -> Floats:
        """Vectors whose inner products are the covariances: 0 where fixed, NaN where unknown."""
        rows = self.row[parameters]
        loadings = self.root[rows]
        loadings[rows < 0] = 0
        loadings[self.unknown[parameters]] = np.nan
        return loadings


def known(error: float) -> float | None:
    """None for the error of something fixed or undetermined."""
    return float(error) if error > 0 else None


def item_errors(posterior: Posterior, covariance: Covariance) -> list[StandardErrors]:
    """The delta method, from slopes and intercepts to steps and their mean b."""
    model, items = posterior.model, posterior.parameters.items
    places = model.split(np.arange(model.size)).items
    chunks = np.array_split(places, 1 + places.size * len(covariance.root) // 4_000_000)
    blocks = np.concatenate(
        [(rows := covariance.loadings(chunk)) @ rows.swapaxes(1, 2) for chunk in chunks]
    )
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
