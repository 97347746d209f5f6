"""From a fit with an effect for each item in each group to differences that can be tested."""

import numpy as np

from calibration.covariance import Covariance
from calibration.facets import CellFit, Effect
from calibration.items import Floats
from calibration.labels import Indices
from calibration.parameters import INTERCEPTS, Flags


class Contrasts:
    """The fit gives each cell an effect and each group a mean, so only contrasts are unique.

    `compared` is items × groups: where both that group and the first have an effect.
    """

    def __init__(self, by_item: CellFit, compared: Flags) -> None:
        posterior, groups = by_item.fit.posterior, compared.shape[1]
        model = posterior.model
        redundant = np.zeros(model.size, dtype=bool)
        model.split(redundant).items[:, INTERCEPTS][:, 0] = True
        model.split(redundant).means[:groups] = True
        places = model.split(np.arange(model.size))
        self.parameters = int((model.free & ~redundant).sum())
        self._vector, self._covariance = posterior.vector, Covariance.of(posterior, redundant)
        self._effects, self._means = places.effects[by_item.effect], places.means
        centres = [
            [part.mean(axis=0) for part in self._differences(compared[:, group], group)]
            for group in range(groups)
        ]
        self._centres, self._centre_loadings = (
            np.array(part) for part in zip(*centres, strict=True)
        )

    def item(self, row: int, focal: Indices) -> tuple[Floats, Floats]:
        """An item's differences from the first group, less the mean ones; and their loadings."""
        values, loadings = self._differences(np.full(len(focal), row), focal)
        return values - self._centres[focal], loadings - self._centre_loadings[focal]

    def main_effects(self) -> list[Effect]:
        """Those of the focal groups, then those of the covariates."""
        values, loadings = self._vector[self._means], self._covariance.loadings(self._means)
        values[: len(self._centres)] -= self._centres
        loadings[: len(self._centres)] -= self._centre_loadings
        return list(map(Effect.of, values[1:], loadings[1:]))

    def _differences(self, rows: np.ndarray, groups: int | Indices) -> tuple[Floats, Floats]:
        focal, reference = self._effects[rows, groups], self._effects[rows, 0]
        loadings = self._covariance.loadings(focal) - self._covariance.loadings(reference)
        return self._vector[focal] - self._vector[reference], loadings
