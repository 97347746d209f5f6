"""Items' curves as functions of the two things that the watch lets change: b and a."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import softmax

from calibration.items import Floats, Item

OUT_OF_REACH = 1e4  # logits, for a score above an item's maximum


@dataclass(frozen=True)
class Curves:
    b: Floats
    a: Floats
    c: Floats
    spacing: Floats  # items × scores: the steps' distances from b, summed up to each score

    @classmethod
    def of(cls, items: Sequence[Item]) -> Self:
        b, a, c = np.array([(item.b, item.a, item.c) for item in items]).T
        width = max(item.max_score for item in items)
        steps = np.array(
            [item.steps + (OUT_OF_REACH,) * (width - item.max_score) for item in items]
        )
        return cls(b, a, c, np.pad((steps - b[:, None]).cumsum(axis=1), ((0, 0), (1, 0))))

    def moved(self, shift: Floats, log_factor: Floats) -> Self:
        return replace(self, b=self.b + shift, a=self.a * np.exp(log_factor))

    def at(self, theta: Floats) -> tuple[Floats, Floats]:
        """Each score's chance (items × scores × θ), and the gradient of its log in b and log a."""
        b, a, c = (column[:, None, None] for column in (self.b, self.a, self.c))
        scores = np.arange(self.spacing.shape[1])[:, None]
        log_odds = a * (scores * (theta - b) - self.spacing[:, :, None])
        unguessed = softmax(log_odds, axis=1)
        earned = unguessed * (1 - c)
        chance = np.maximum(earned + c * (scores == 1), 1e-300)
        # A score's log-odds are proportional to a, so they are their own derivative in log a.
        change = np.stack(np.broadcast_arrays(-a * scores, log_odds))
        change -= np.einsum("jisq,isq->jiq", change, unguessed)[:, :, None]
        change *= earned / chance
        return chance, change


def information(chance: Floats, gradient: Floats, persons: Floats) -> Floats:
    """Items × 2 × 2, from the number of persons at each θ (items × θ)."""
    weighted = gradient * (chance * persons[:, None])
    return np.einsum("jisq,kisq->ijk", weighted, gradient)
