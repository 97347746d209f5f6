"""What items tell about θ: information, expected scores and the likelihood's derivatives."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from calibration.items import Floats, Item, probabilities

# Keeps the sign of a derivative far out in the tails, where a chance would underflow to 0.
SMALLEST_CHANCE = 1e-100
# Every curve is flat this far out, so it can stand for an infinite θ.
FARTHEST_THETA = 1e6


@dataclass(frozen=True)
class Curves:
    """`chance` and `gradient` (of its logarithm) are items × scores × θ, the others items × θ.

    `warm` is Σ P′P″ / P, which corrects the bias of maximum likelihood (Warm 1989).
    """

    chance: Floats
    gradient: Floats
    information: Floats
    warm: Floats


def curves(items: Sequence[Item], theta: ArrayLike) -> Curves:
    a = np.array([item.a for item in items])[:, None]
    c = np.array([item.c for item in items])[:, None]
    unguessed = [replace(item, c=0.0) if item.c else item for item in items]
    known = probabilities(unguessed, _finite(theta))
    scores = np.arange(known.shape[1])
    possible = scores <= np.array([item.max_score for item in items])[:, None]
    known = np.maximum(known, SMALLEST_CHANCE) * possible[:, :, None]
    # Σ (k − j)·P(j) is k − E(score), without the cancellation where P(k) is nearly 1.
    deviation = np.subtract.outer(scores, scores).astype(float) @ known
    spread = known * deviation**2
    skew = (spread * deviation).sum(axis=1) / spread.sum(axis=1)

    chance = known * (1 - c[:, :, None])
    chance[:, 1] += c
    gradient = a[:, :, None] * deviation
    gradient[:, 1] *= (1 - c) * known[:, 1] / chance[:, 1]
    fisher = (chance * gradient**2).sum(axis=1)
    return Curves(chance, gradient, fisher, fisher * a * skew)


def information(items: Sequence[Item], theta: ArrayLike) -> Floats:
    """Each item's Fisher information: items × θ."""
    return curves(items, theta).information


def total_information(items: Sequence[Item], theta: ArrayLike) -> Floats:
    """The test information at each θ. The standard error there is 1 / √information."""
    return information(items, theta).sum(axis=0)


def expected_score(items: Sequence[Item], theta: ArrayLike) -> Floats:
    """The points expected on all of `items` at each θ."""
    theta = _finite(theta)
    # In pieces, because a pool's curves at the θ of every person would not fit in memory.
    pieces = np.array_split(theta, 1 + len(items) * len(theta) // 200_000)
    totals = [probabilities(items, piece).sum(axis=0) for piece in pieces]
    return np.concatenate([np.arange(len(total)) @ total for total in totals])


def _finite(theta: ArrayLike) -> Floats:
    return np.clip(np.atleast_1d(np.asarray(theta, dtype=float)), -FARTHEST_THETA, FARTHEST_THETA)
