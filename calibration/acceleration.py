"""Anderson acceleration: the mix of the latest EM steps that leaves the least to do."""

from collections import deque

import numpy as np

from calibration.items import Floats
from calibration.parameters import Flags

MEMORY = 15
LONGEST_LEAP = 2.0  # a parameter of little weight would otherwise be thrown far off


class Accelerator:
    def __init__(self, free: Flags) -> None:
        self._free = free
        self._targets: deque[Floats] = deque(maxlen=MEMORY)
        self._changes: deque[Floats] = deque(maxlen=MEMORY)
        self._stride = 1.0

    def forget(self) -> None:
        self._targets.clear()
        self._changes.clear()
        self._stride = 1.0

    def leap(self, vector: Floats, target: Floats, precision: Floats) -> Floats:
        """Where to go instead of the EM step's `target`. Parameters count by their precision."""
        free, leap = self._free, target.copy()
        change, weights = (target - vector)[free], precision[free]
        self._targets.append(target[free])
        self._changes.append(change)
        if len(self._targets) == 1:
            return target
        differences = np.diff(np.array(self._changes), axis=0)
        weighted = differences * weights
        gram = weighted @ differences.T
        gram += np.diag(gram.diagonal() * 1e-8 + 1e-100)
        leap[free] -= np.linalg.solve(gram, weighted @ change) @ np.diff(
            np.array(self._targets), axis=0
        )
        if (leap - vector)[free] @ (weights * change) > 0:
            return target + (leap - target).clip(-LONGEST_LEAP, LONGEST_LEAP)
        # The mix points back, to a saddle that the steps are leaving. Hurry away from it.
        self._stride *= 2
        return vector + self._stride * (target - vector)
