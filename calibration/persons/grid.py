"""A grid of θ on which every person's likelihood can be integrated and interpolated.

The nodes are evenly spaced in u, with θ = centre + width·sinh(u / width). That is nearly even where
items and persons are, and reaches far into the tails with few nodes.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.polynomial.polynomial import polyder, polyval

from calibration.items import Floats, Item
from calibration.labels import Indices

# Logits from the middle of the items. A maximum farther out counts as infinite.
REACH = 40.0
WINDOW = np.arange(-2, 4)
TO_POLYNOMIAL = np.linalg.inv(np.vander(WINDOW, increasing=True))


@dataclass(frozen=True)
class Grid:
    centre: float
    width: float
    step: float
    half: int

    @classmethod
    def covering(
        cls, items: Sequence[Item], prior: tuple[Floats, Floats] | None, narrowest: float = np.inf
    ) -> Self:
        """`prior` is means and variances, and `narrowest` the least posterior SD to integrate."""
        steps = np.concatenate([item.steps for item in items])
        centre = float(np.median(steps))
        distance = np.abs(steps - centre)
        width = float(np.clip(np.quantile(distance, 0.9), 4, REACH))
        reach = REACH
        if prior is not None:
            offset = np.abs(prior[0] - centre)
            width = max(width, offset.max())
            reach = max(min(distance.max() + 4, REACH), (offset + 6 * np.sqrt(prior[1])).max())
        # An item's curve bends over about 1 / (a · points) logits.
        steepest = max(abs(item.a) * item.max_score for item in items)
        step = max(min(0.5 / max(steepest, 2), 0.9 * narrowest), 0.005)
        return cls(
            centre, width, step, int(width * np.arcsinh(reach / width) / step) + len(WINDOW) // 2
        )

    @property
    def nodes(self) -> Floats:
        return self.theta(np.arange(2.0 * self.half + 1))

    @property
    def spacing(self) -> Floats:
        """dθ from one node to the next."""
        return self.step * np.hypot(1, (self.nodes - self.centre) / self.width)

    def theta(self, place: Floats) -> Floats:
        """The θ at a place counted in nodes, which may lie between two."""
        return self.centre + self.width * np.sinh((place - self.half) * self.step / self.width)

    def place(self, theta: Floats) -> Floats:
        return self.half + self.width * np.arcsinh((theta - self.centre) / self.width) / self.step

    def highest_peak(self, slope: Floats) -> Floats:
        """The place where each row's integral is greatest, or ±inf if it rises to an end."""
        rising = np.ones((len(slope), slope.shape[1] + 2), dtype=bool)
        rising[:, 1:-1], rising[:, -1] = slope > 0, False
        peaks = rising[:, :-1] > rising[:, 1:]
        after = peaks.argmax(axis=1)
        # Guessing, or a gap among the difficulties, can give a likelihood several peaks.
        several = np.flatnonzero(peaks.sum(axis=1) > 1)
        rises = np.pad(slope[several] * self.spacing, ((0, 0), (1, 0)))
        after[several] = np.where(peaks[several], rises.cumsum(axis=1), -np.inf).argmax(axis=1)

        place = np.where(after == 0, -np.inf, np.inf)
        inside = np.flatnonzero((after > 0) & (after < slope.shape[1]))
        place[inside] = _root(slope, inside, after[inside] - 1)
        return place


def interpolate(table: Floats, rows: Indices, place: Floats) -> Floats:
    """Each row's value at its place. The values are positive and may fall off exponentially."""
    origin, values = _window(table, rows, place.astype(np.intp))
    return np.exp(polyval(place - origin, TO_POLYNOMIAL @ np.log(values), tensor=False))


def _window(table: Floats, rows: Indices, node: Indices) -> tuple[Indices, Floats]:
    """For each of `rows`, the six values around `node` that fix a quintic, and its origin."""
    origin = np.clip(node, -WINDOW[0], table.shape[1] - 1 - WINDOW[-1])
    return origin, table[rows, origin + WINDOW[:, None]]


def _root(table: Floats, rows: Indices, node: Indices) -> Floats:
    """Where each row falls through 0 between `node` and the next, by Newton's method."""
    origin, values = _window(table, rows, node)
    polynomial = TO_POLYNOMIAL @ values
    derivative = polyder(polynomial)
    low = node - origin
    x = low + table[rows, node] / (table[rows, node] - table[rows, node + 1])
    for _ in range(3):
        descent = np.minimum(polyval(x, derivative, tensor=False), -1e-200)
        x = np.clip(x - polyval(x, polynomial, tensor=False) / descent, low, low + 1)
    return x + origin.astype(float)
