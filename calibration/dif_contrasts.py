"""From a fit with an effect for each item in each group to differences that can be tested."""

import numpy as np

from calibration.covariance import Covariance, picking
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
        self.parameters = int((model.free & ~redundant).sum())
        self._vector, self._covariance = posterior.vector, Covariance.of(posterior, redundant)
        self._effects, self._means = model.places.effects[by_item.effect], model.places.means
        self._blocks = self._covariance.blocks(self._effects)
        # Each group's mean difference from the first, as weights of the parameters.
        self._centres = np.zeros((groups, model.size))
        for group, (centre, rows) in enumerate(zip(self._centres, compared.T, strict=True)):
            centre[self._effects[rows, group]] += 1 / rows.sum()
            centre[self._effects[rows, 0]] -= 1 / rows.sum()
        self._centre_values = self._centres @ self._vector
        self._with_centres = self._covariance.with_all(self._centres)
        self._among_centres = self._with_centres @ self._centres.T

    def item(self, row: int, focal: Indices) -> tuple[Floats, Floats]:
        """An item's differences from the first group, less the mean ones; and their covariance."""
        groups = np.append(0, focal)
        effects, weights = self._effects[row, groups], np.eye(len(groups))[1:]
        weights[:, 0] = -1
        own = weights @ self._blocks[row][np.ix_(groups, groups)] @ weights.T
        cross = self._with_centres[np.ix_(focal, effects)] @ weights.T
        covariance = own - cross - cross.T + self._among_centres[np.ix_(focal, focal)]
        return weights @ self._vector[effects] - self._centre_values[focal], covariance

    def main_effects(self) -> list[Effect]:
        """Those of the focal groups, then those of the covariates."""
        contrasts = picking(self._means, len(self._vector))
        contrasts[: len(self._centres)] -= self._centres
        errors = self._covariance.errors(contrasts[1:])
        return list(map(Effect.of, contrasts[1:] @ self._vector, errors))
