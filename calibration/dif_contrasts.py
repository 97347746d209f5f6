"""From a fit with an effect for each item in each group to differences that can be tested."""

import numpy as np
from scipy import sparse

from calibration.covariance import Covariance, picking
from calibration.facets import CellFit, Effect
from calibration.inverses import Groups
from calibration.items import Floats
from calibration.labels import Indices
from calibration.parameters import INTERCEPTS, Flags
from calibration.problem import Problem
from calibration.threads import slices

AT_ONCE = 16  # contrasts, each of which is as long as the parameters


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
        self._vector = posterior.vector
        self._effects, self._means = model.places.effects[by_item.effect], model.places.means
        # Each group's mean difference from the first, as weights of the parameters.
        rows, group = np.nonzero(compared)
        share, shape = 1 / compared.sum(axis=0)[group], (groups, model.size)
        focal, first = (
            sparse.csr_array((share, (group, self._effects[rows, each])), shape)
            for each in (group, 0)
        )
        self._centres = focal - first
        self._covariance = Covariance.of(
            posterior, redundant, _groups(by_item.fit.problem, self._centres)
        )
        self._blocks = self._covariance.blocks(self._effects)
        self._centre_values = self._centres @ self._vector
        self._with_centres = np.empty(shape)
        for some in slices(groups, AT_ONCE):
            self._with_centres[some] = self._covariance.with_all(self._centres[some].toarray())
        self._among_centres = np.array([self._centres @ row for row in self._with_centres])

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
        effects: list[Effect] = []
        for some in slices(len(self._means), AT_ONCE):
            contrasts, centres = picking(self._means[some], len(self._vector)), self._centres[some]
            contrasts[: centres.shape[0]] -= centres.toarray()
            effects += map(Effect.of, contrasts @ self._vector, self._covariance.errors(contrasts))
        return effects[1:]


def _groups(problem: Problem, centres: sparse.csr_array) -> Groups:
    """A cell's effect concerns one group, and so does a variance that no other group shares."""
    model, of_person = problem.model, problem.grouping.of_person
    of_parameter = np.full(model.size, -1)
    parts = model.split(of_parameter)
    parts.effects[:] = problem.cell_level
    variance = model.populations.variance_of[problem.design.population]
    parts.log_variances[variance] = of_person
    parts.log_variances[variance[parts.log_variances[variance] != of_person]] = -1
    return Groups(of_person, of_parameter, centres)
