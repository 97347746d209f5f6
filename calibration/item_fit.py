"""Infit, outfit and observed curves, all averaged over each person's posterior."""

from dataclasses import dataclass

import numpy as np

from calibration.design import compact, with_values
from calibration.items import Floats
from calibration.posterior import Posterior

MISFIT_T, MISFIT_INFIT = 1.96, 1.2


@dataclass(frozen=True)
class ItemFit:
    """Mean squares, which are 1 under the model, and their Wilson–Hilferty t values."""

    infit: float
    infit_t: float
    outfit: float
    outfit_t: float

    @property
    def misfits(self) -> bool:
        return self.infit_t > MISFIT_T and self.infit > MISFIT_INFIT


@dataclass(frozen=True)
class CurvePoint:
    """The mean score of about `n` persons around `theta`, and what the model expects of them."""

    theta: float
    observed: float
    expected: float
    n: float


def expected_counts(posterior: Posterior) -> Floats:
    """Scores × cells × nodes: the answers, each spread over its person's posterior."""
    design = posterior.design
    counts = np.empty(posterior.curves.known.shape)
    for score in range(1, len(counts)):
        given = design.scores_by_cell
        if len(counts) > 2:
            given = compact(with_values(design.answers, design.answers.data == score)).T
        counts[score] = given @ posterior.weights
    counts[0] = (posterior.seen - counts[1:].sum(axis=0)).clip(0)
    return counts


def mean_squares(posterior: Posterior, counts: Floats) -> list[ItemFit]:
    chances, seen = posterior.curves.chances, posterior.seen
    points = posterior.curves.points[:, None, None]
    squares = (points - (points * chances).sum(axis=0)) ** 2
    # The floor keeps rounding error at nodes that nobody reaches out of the outfit.
    variance = (chances * squares).sum(axis=0).clip(1e-10)
    kurtosis = (chances * squares**2).sum(axis=0)
    residuals = (counts * squares).sum(axis=0)
    n, information = seen.sum(axis=1), np.vecdot(seen, variance)
    infit = residuals.sum(axis=1) / information
    outfit = (residuals / variance).sum(axis=1) / n
    infit_t = _t(infit, np.vecdot(seen, kurtosis - variance**2) / information**2)
    outfit_t = _t(outfit, np.vecdot(seen, kurtosis / variance**2) / n**2 - 1 / n)
    return [ItemFit(*row) for row in np.column_stack([infit, infit_t, outfit, outfit_t]).tolist()]


def curve_table(posterior: Posterior, counts: Floats, bins: int) -> Floats:
    """Cells × bins × the fields of `CurvePoint`, with an n of 0 where a bin is all but empty.

    Neighbouring nodes are pooled into bins of about equal weight.
    """
    seen, curves = posterior.seen, posterior.curves
    answers = seen.sum(axis=1, keepdims=True)
    share = (seen.cumsum(axis=1) - seen / 2) / answers
    place = np.minimum((share * bins).astype(int), bins - 1) + bins * np.arange(len(seen))[:, None]
    observed, expected = (np.tensordot(curves.points, each, 1) for each in (counts, curves.chances))
    *sums, n = (
        np.bincount(place.ravel(), values.ravel(), bins * len(seen)).reshape(-1, bins)
        for values in (seen * posterior.nodes, observed, seen * expected, seen)
    )
    return np.stack([*(sums / n.clip(1e-300)), n * (n > 0.01 * answers)], axis=2)


def _t(mean_square: Floats, variance: Floats) -> Floats:
    sd = np.sqrt(variance.clip(1e-12))
    return (np.cbrt(mean_square) - 1) * 3 / sd + sd / 3
