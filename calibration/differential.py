"""Differential item functioning by the facets model item + group + item×group."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import chdtrc

from calibration.comparison import Criteria
from calibration.conditions import Facet, Grouping
from calibration.covariance import Covariance
from calibration.estimator import Progress
from calibration.exceptions import CalibrationError, Label
from calibration.facets import CellFit, Effect, FacetModel, check_model, fit_cells
from calibration.items import Floats
from calibration.labels import index_persons
from calibration.parameters import INTERCEPTS
from calibration.responses import Responses
from calibration.screening import Reason, Sample
from calibration.settings import Settings

MOST_LEVELS = 200


@dataclass(frozen=True)
class ItemDif:
    """`differences` holds difficulty in each focal group minus that in the reference group.

    `p` is from the Wald test that all of them are 0.
    """

    differences: dict[Label, Effect]
    p: float | None
    flagged: bool

    @property
    def largest(self) -> Effect:
        """The difference furthest from 0 in standard errors; with two groups, the only one."""
        return max(self.differences.values(), key=lambda d: abs(d.estimate) / (d.se or np.inf))


@dataclass(frozen=True)
class Dif:
    """Each item is in either `items` or `untested`, and always in `counts`, group by group.

    `group_effects` holds each focal group's mean ability minus that of the reference group, and
    `covariate_effects` the same for (covariate, level) against the covariate's first level.
    """

    converged: bool
    groups: tuple[Label, ...]  # the reference group first
    items: dict[Label, ItemDif]
    untested: dict[Label, Reason]
    counts: dict[Label, dict[Label, int]]
    group_effects: dict[Label, Effect]
    covariate_effects: dict[tuple[str, Label], Effect]
    criteria: Criteria


def dif(
    responses: Responses,
    groups: ArrayLike,
    *,
    reference: Label | None = None,
    covariates: Mapping[str, ArrayLike] | None = None,
    model: FacetModel = "rasch",
    alpha: float = 0.01,
    common_variance: bool = False,
    priors: bool = True,
    max_scores: Mapping[Label, int] | None = None,
    progress: Progress | None = None,
) -> Dif:
    """Test each item's difficulty across groups, taking the items' mean difference as ability.

    groups, covariates: one value for each of `responses.persons`. Covariates are main effects with
        one level for each distinct value, but an array of floats enters as a straight line.
    reference: by default the group whose label sorts first.
    common_variance: one variance for all groups, as in ConQuest and TAM. Where the variances
        really differ, that shows as DIF in the easiest and hardest items.
    """
    check_model(model)
    grouping = _reference_first(Grouping.of(groups, len(responses.persons)), reference)
    names, columns = _covariate_columns(covariates or {}, grouping, responses)
    grouping = Grouping(grouping.labels, grouping.of_person, columns, common_variance)
    facet = Facet(grouping.of_person[responses.person], len(grouping.labels), by_item=True)
    settings = Settings(model, priors, max_scores=dict(max_scores or {}))
    cells = fit_cells(Sample.whole(responses, settings, grouping, None), facet, progress)
    return _report(cells, responses.items.tolist(), grouping.labels.tolist(), names, alpha)


def _reference_first(grouping: Grouping, reference: Label | None) -> Grouping:
    labels = grouping.labels.tolist()
    if not 2 <= len(labels) <= MOST_LEVELS:
        raise CalibrationError(f"DIF needs 2 to {MOST_LEVELS} groups, but there are {len(labels)}.")
    if reference is None:
        return grouping
    if reference not in labels:
        raise CalibrationError(f"The reference group {reference!r} is not one of {labels}.")
    order = np.argsort([label != reference for label in labels], kind="stable")
    return Grouping(grouping.labels[order], np.argsort(order)[grouping.of_person])


def _covariate_columns(
    covariates: Mapping[str, ArrayLike], grouping: Grouping, responses: Responses
) -> tuple[list[tuple[str, Label]], Floats | None]:
    names: list[tuple[str, Label]] = []
    table = np.eye(len(grouping.labels))[grouping.of_person] if covariates else np.empty((0, 0))
    for name, values in covariates.items():
        levels, index = index_persons(values, f"The covariate {name}", len(responses.persons))
        if levels.dtype.kind == "f":
            names.append((name, None))
            columns = levels[index, None] - levels[index].mean()
        elif len(levels) > MOST_LEVELS:
            raise CalibrationError(f"The covariate {name} has more than {MOST_LEVELS} levels.")
        else:
            names += [(name, level) for level in levels[1:].tolist()]
            columns = np.eye(len(levels))[index, 1:]
        table = np.column_stack([table, columns])
        answering = table[np.bincount(responses.person, minlength=len(table)) > 0]
        if np.linalg.matrix_rank(answering.T @ answering, hermitian=True) < table.shape[1]:
            raise CalibrationError(
                f"The covariate {name} cannot be told apart from the groups and the other "
                "covariates. Leave it out."
            )
    return names, table[:, len(grouping.labels) :] if names else None


def _report(
    cells: CellFit,
    labels: list[Label],
    groups: list[Label],
    names: list[tuple[str, Label]],
    alpha: float,
) -> Dif:
    fit, compared = cells.fit, (cells.effect >= 0) & (cells.effect[:, :1] >= 0)
    for group, shared in zip(groups[1:], compared.sum(axis=0)[1:], strict=True):
        if shared < 2:
            raise CalibrationError(
                f"The groups {groups[0]} and {group} have fewer than two items in common that "
                "each answered both right and wrong. Leave out a group that is too small."
            )
    contrasts = _Contrasts(cells, compared)
    tested = compared[:, 1:].any(axis=1)
    items = {
        labels[row]: contrasts.item(row, groups, alpha) for row in np.flatnonzero(tested).tolist()
    }
    untested = {
        labels[row]: _reason(cells, row, labels[row]) for row in np.flatnonzero(~tested).tolist()
    }
    means = [
        Effect.of(*contrasts.coefficient(place)) for place in range(1, len(groups) + len(names))
    ]
    return Dif(
        converged=fit.converged,
        groups=tuple(groups),
        items=items,
        untested=untested,
        counts={
            label: dict(zip(groups, row, strict=True))
            for label, row in zip(labels, cells.counts.tolist(), strict=True)
        },
        group_effects=dict(zip(groups[1:], means, strict=False)),
        covariate_effects=dict(zip(names, means[len(groups) - 1 :], strict=True)),
        criteria=Criteria(fit.deviance, contrasts.parameters, fit.criteria.n),
    )


def _reason(cells: CellFit, row: int, label: Label) -> Reason:
    answered = cells.counts[row] > 0
    if answered[0] and answered[1:].any():
        for reason, extreme in (
            (Reason.ALL_RIGHT, cells.all_right),
            (Reason.ALL_WRONG, cells.all_wrong),
        ):
            if (extreme[row] & answered).any():
                return reason
        return cells.fit.unestimable[label]
    return Reason.NO_ANSWERS


class _Contrasts:
    """The fit gives each cell an effect and each group a mean. Only contrasts are unique."""

    def __init__(self, cells: CellFit, compared: np.ndarray) -> None:
        posterior, groups = cells.fit.posterior, compared.shape[1]
        model = posterior.model
        redundant = np.zeros(model.size, dtype=bool)
        model.split(redundant).items[:, INTERCEPTS][:, 0] = True
        model.split(redundant).means[:groups] = True
        places = model.split(np.arange(model.size))
        self.parameters = int((model.free & ~redundant).sum())
        self.vector, self.covariance = posterior.vector, Covariance.of(posterior, redundant)
        self.compared, self.places, self.means = (
            compared,
            places.effects[cells.effect],
            places.means,
        )
        centres = [
            [part.mean(axis=0) for part in self._differences(compared[:, group], group)]
            for group in range(groups)
        ]
        self.centres, self.centre_loadings = (np.array(part) for part in zip(*centres, strict=True))

    def item(self, row: int, groups: list[Label], alpha: float) -> ItemDif:
        focal = np.flatnonzero(self.compared[row])[1:]
        values, loadings = self._differences(np.full(len(focal), row), focal)
        values, loadings = values - self.centres[focal], loadings - self.centre_loadings[focal]
        effects = {
            groups[g]: Effect.of(*pair) for g, *pair in zip(focal, values, loadings, strict=True)
        }
        if any(effect.se is None for effect in effects.values()):
            return ItemDif(effects, None, False)
        p = float(chdtrc(len(focal), values @ np.linalg.solve(loadings @ loadings.T, values)))
        return ItemDif(effects, p, p < alpha)

    def coefficient(self, place: int) -> tuple[float, Floats]:
        value, loadings = (
            self.vector[self.means[place]],
            self.covariance.loadings(self.means[[place]])[0],
        )
        if place < len(self.centres):
            return value - self.centres[place], loadings - self.centre_loadings[place]
        return value, loadings

    def _differences(self, rows: np.ndarray, groups: int | np.ndarray) -> tuple[Floats, Floats]:
        focal, reference = self.places[rows, groups], self.places[rows, 0]
        loadings = self.covariance.loadings(focal) - self.covariance.loadings(reference)
        return self.vector[focal] - self.vector[reference], loadings
