"""Differential item functioning by the facets model item + group + item×group."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import chdtrc

from calibration.comparison import Criteria
from calibration.conditions import Facet, Grouping
from calibration.design import sum_rows
from calibration.dif_contrasts import Contrasts
from calibration.estimator import Progress
from calibration.exceptions import CalibrationError, Label
from calibration.facets import CellFit, Cells, Effect, FacetModel, check_model, fit_cells
from calibration.items import Floats
from calibration.labels import index_persons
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
    untested_groups: tuple[Label, ...] = ()  # too small to compare, and left out of all the above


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
    settings = Settings(model, priors, max_scores=dict(max_scores or {}))
    everyone = _reference_first(Grouping.of(groups, len(responses.persons)), reference)
    responses, grouping = _comparable(responses, settings, everyone)
    names, columns = _covariate_columns(covariates or {}, grouping, responses)
    grouping = replace(grouping, covariates=columns, common_variance=common_variance)
    sample = Sample.whole(responses, settings, grouping, None)
    result = _report(fit_cells(sample, _by_group(responses, grouping), progress), names, alpha)
    left_out = [group for group in everyone.labels.tolist() if group not in result.groups]
    return replace(result, untested_groups=tuple(left_out))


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
    if not covariates:
        return names, None
    answering = np.bincount(responses.person, minlength=len(responses.persons)) > 0
    table, group = np.empty((len(answering), 0)), grouping.of_person[answering]
    sizes = np.bincount(group).clip(1)
    for name, values in covariates.items():
        levels, index = index_persons(values, f"The covariate {name}", len(responses.persons))
        present = np.unique(index[answering])[1:]
        if levels.dtype.kind == "f":
            names.append((name, None))
            columns = levels[index, None] - levels[index].mean()
        elif len(levels) > MOST_LEVELS:
            raise CalibrationError(f"The covariate {name} has more than {MOST_LEVELS} levels.")
        else:
            names += [(name, level) for level in levels[present].tolist()]
            columns = index[:, None] == present
        table = np.column_stack([table, columns])
        within = table[answering]
        within /= np.linalg.norm(within, axis=0).clip(1e-300)
        within -= (sum_rows(within, group, len(sizes)) / sizes[:, None])[group]
        if (np.linalg.eigvalsh(within.T @ within) < 1e-10).any():
            raise CalibrationError(
                f"The covariate {name} cannot be told apart from the groups and the other "
                "covariates. Leave it out."
            )
    return names, table


def _by_group(responses: Responses, grouping: Grouping) -> Facet:
    return Facet(grouping.of_person[responses.person], len(grouping.labels), by_item=True)


def _comparable(
    responses: Responses, settings: Settings, grouping: Grouping
) -> tuple[Responses, Grouping]:
    """Without the groups that have under two usable items in common with the reference group."""
    facet = _by_group(responses, grouping)
    cells = Cells.of(Sample.whole(responses, settings, grouping, None), facet)
    mixed = cells.mixed & (cells.counts > 1)
    keep = (mixed & mixed[:, :1]).sum(axis=0) >= 2
    if keep.sum() < 2:
        raise _too_small(*grouping.labels[:2])
    of_person = ((np.cumsum(keep) - 1) * keep)[grouping.of_person]
    return responses.select(keep[facet.level]), Grouping(grouping.labels[keep], of_person)


def _too_small(reference: Label, focal: Label) -> CalibrationError:
    return CalibrationError(
        f"The groups {reference} and {focal} have fewer than two items in common that each "
        "answered both right and wrong. Choose larger groups."
    )


def _report(by_item: CellFit, names: list[tuple[str, Label]], alpha: float) -> Dif:
    fit, compared = by_item.fit, (by_item.effect >= 0) & (by_item.effect[:, :1] >= 0)
    sample = fit.problem.sample
    labels, groups = sample.responses.items.tolist(), sample.grouping.labels.tolist()
    if (few := compared.sum(axis=0)[1:] < 2).any():
        raise _too_small(groups[0], groups[1 + few.argmax()])
    contrasts, items = Contrasts(by_item, compared), {}
    untested = dict(fit.unestimable)
    counts = {label: dict.fromkeys(groups, 0) for label in fit.counts}
    for row, label in enumerate(labels):
        counts[label] = dict(zip(groups, by_item.cells.counts[row].tolist(), strict=True))
        focal = np.flatnonzero(compared[row])[1:]
        if focal.size:
            items[label] = _test([groups[g] for g in focal], *contrasts.item(row, focal), alpha)
        else:
            untested[label] = _reason(by_item.cells, row) or untested[label]
    effects = contrasts.main_effects()
    return Dif(
        converged=fit.converged,
        groups=tuple(groups),
        items=items,
        untested=untested,
        counts=counts,
        group_effects=dict(zip(groups[1:], effects, strict=False)),
        covariate_effects=dict(zip(names, effects[len(groups) - 1 :], strict=True)),
        criteria=Criteria(fit.deviance, contrasts.parameters, fit.criteria.n),
    )


def _test(focal: list[Label], values: Floats, covariance: Floats, alpha: float) -> ItemDif:
    errors = np.sqrt(covariance.diagonal().clip(0))
    effects = dict(zip(focal, map(Effect.of, values, errors), strict=True))
    if any(effect.se is None for effect in effects.values()):
        return ItemDif(effects, None, False)
    p = float(chdtrc(len(focal), values @ np.linalg.solve(covariance, values)))
    return ItemDif(effects, p, p < alpha)


def _reason(cells: Cells, row: int) -> Reason | None:
    answered = cells.counts[row] > 0
    if not (answered[0] and answered[1:].any()):
        return Reason.NO_ANSWERS
    if (cells.all_right[row] & answered).any():
        return Reason.ALL_RIGHT
    return Reason.ALL_WRONG if (cells.all_wrong[row] & answered).any() else None
