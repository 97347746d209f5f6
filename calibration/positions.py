"""Position effects: logit = a·(θ − b − γ), with one γ for each band of positions, summing to 0."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self, cast

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from calibration.comparison import Comparison, Criteria
from calibration.conditions import Facet, Grouping
from calibration.connectivity import components
from calibration.covariance import Covariance, picking
from calibration.estimator import Progress
from calibration.exceptions import CalibrationError, Label
from calibration.facets import CellFit, Cells, Effect, FacetModel, check_model, fit_cells
from calibration.fit import Fit
from calibration.items import Item
from calibration.labels import Indices, index_labels
from calibration.responses import Responses
from calibration.runs import run
from calibration.screening import Reason, Sample
from calibration.settings import Settings

PositionModel = Literal["none", "common", "by_item"]

DEFAULT_BANDS = 7
FEWEST_IN_LAST_BAND = 100
MOST_BANDS = 100


@dataclass(frozen=True)
class Band:
    """The positions from `first` to `last`, their number of answers, and their common effect."""

    first: int
    last: int
    n: int
    effect: Effect


@dataclass(frozen=True)
class PositionEffects:
    """A positive effect makes items harder. `items` is from the model with common effects.

    `item_effects` is from the model with effects for each item, band by band, with None where the
    item had no answers, or only right or only wrong ones.
    """

    converged: bool
    bands: tuple[Band, ...]
    items: dict[Label, Item]
    item_effects: dict[Label, tuple[float | None, ...]]
    unestimable: dict[Label, Reason]
    criteria: dict[PositionModel, Criteria]

    @property
    def best(self) -> PositionModel:
        """By BIC."""
        return min(self.criteria, key=lambda model: self.criteria[model].bic)

    @property
    def common_test(self) -> Comparison:
        return Comparison(self.criteria["none"], self.criteria["common"])

    @property
    def by_item_test(self) -> Comparison:
        return Comparison(self.criteria["common"], self.criteria["by_item"])


@dataclass(frozen=True)
class _Model:
    """What is kept of a fit, since three whole ones would take three times the memory."""

    converged: bool
    criteria: Criteria
    items: dict[Label, Item]
    unestimable: dict[Label, Reason]

    @classmethod
    def of(cls, fit: Fit, shift: float = 0.0) -> Self:
        items = {label: item.shifted(shift) for label, item in fit.items.items()}
        return cls(fit.converged, fit.criteria, items, fit.unestimable)


def position_effects(
    responses: Responses,
    positions: ArrayLike,
    *,
    bands: Sequence[int] | None = None,
    model: FacetModel = "rasch",
    groups: ArrayLike | None = None,
    priors: bool = True,
    max_scores: Mapping[Label, int] | None = None,
    progress: Progress | None = None,
) -> PositionEffects:
    """Fit three models to the same answers: no effects, common effects, and effects for each item.

    positions: a whole number for each answer in `responses`, in the same order.
    bands: the first position of each band. By default at most seven bands of equal width.
    """
    check_model(model)
    starts, ends, band = _bands(_checked(positions, responses), bands)
    settings = Settings(model, priors, max_scores=dict(max_scores or {}))
    grouping = Grouping.of(groups, len(responses.persons))
    sample = Sample.whole(responses, settings, grouping, Facet(band, len(starts), by_item=False))
    none = _Model.of(run(replace(sample, facet=None), _stage(progress, 0)))
    sample = sample.without(none.unestimable).screened()
    facet = cast(Facet, sample.facet)
    _check_bands(Cells.of(sample, facet), starts)
    common, effects = _common(run(sample, _stage(progress, 1)))
    by_item = fit_cells(sample, replace(facet, by_item=True), _stage(progress, 2))
    return PositionEffects(
        converged=none.converged and common.converged and by_item.fit.converged,
        bands=tuple(
            map(Band, starts.tolist(), ends.tolist(), np.bincount(facet.level).tolist(), effects)
        ),
        items=common.items,
        item_effects=_item_effects(by_item, responses.items.tolist()),
        unestimable=common.unestimable,
        criteria=_criteria(none, common, by_item),
    )


def _checked(positions: ArrayLike, responses: Responses) -> Indices:
    position = np.asarray(positions)
    if position.shape != responses.score.shape:
        raise CalibrationError(
            f"There are {position.size} positions for {responses.score.size} answers. "
            "Give one for each answer that is not missing."
        )
    if position.dtype.kind not in "iuf" or not position.size:
        raise CalibrationError("Positions must be whole numbers.")
    with np.errstate(invalid="ignore"):
        whole = position.astype(np.intp)
    if (whole != position).any():
        answer = int((whole != position).argmax())
        raise CalibrationError(
            f"{responses.describe(answer)}: the position {position[answer]} is not a whole number."
        )
    return whole


def _bands(position: Indices, given: Sequence[int] | None) -> tuple[Indices, Indices, Indices]:
    """The first and last position of each band that has answers, and each answer's band."""
    lowest, highest = position.min(), position.max()
    if given is None:
        starts = np.arange(lowest, highest + 1, (highest - lowest) // DEFAULT_BANDS + 1)
        # A few long adaptive tests are no reason for a band of their own.
        while len(starts) > 1 and (position >= starts[-1]).sum() < FEWEST_IN_LAST_BAND:
            starts = starts[:-1]
    else:
        starts = np.asarray(given, dtype=np.intp)
        if not starts.size or starts[0] > lowest or (np.diff(starts) <= 0).any():
            raise CalibrationError(
                f"bands must list rising first positions, starting at or before {lowest}."
            )
    used, band = index_labels(np.searchsorted(starts, position, side="right") - 1, "bands")
    if not 2 <= len(used) <= MOST_BANDS:
        raise CalibrationError(
            f"Position effects need answers in 2 to {MOST_BANDS} bands, not in {len(used)}."
        )
    return starts[used], np.append(starts[used[1:]] - 1, highest), band


def _check_bands(cells: Cells, starts: Indices) -> None:
    extreme = cells.all_wrong.all(axis=0) | cells.all_right.all(axis=0)
    if extreme.any():
        raise CalibrationError(
            f"The band that starts at position {starts[extreme.argmax()]} has only right or only "
            "wrong answers, and so no finite effect. Join it to its neighbour."
        )
    part, _ = components(sparse.csr_array(cells.counts.T))
    if (part != part[0]).any():
        raise CalibrationError(
            f"No items link the bands that start at positions {starts[0]} and "
            f"{starts[(part != part[0]).argmax()]}, so position cannot be told apart from "
            "difficulty. The same items must appear at different positions."
        )


def _stage(progress: Progress | None, stage: int) -> Progress | None:
    return None if progress is None else lambda share: progress((stage + share) / 3)


def _common(common: Fit) -> tuple[_Model, list[Effect]]:
    """The effects sum to 0, and the items take up their mean."""
    model, effects = common.posterior.model, common.posterior.parameters.effects
    contrasts = picking(model.places.effects, model.size)
    covariance = Covariance.of(common.posterior, contrasts[0] > 0)
    errors = covariance.errors(contrasts - contrasts.mean(axis=0))
    centre = float(effects.mean())
    return _Model.of(common, centre), list(map(Effect.of, effects - centre, errors))


def _item_effects(by_item: CellFit, labels: list[Label]) -> dict[Label, tuple[float | None, ...]]:
    effects = np.ma.array(
        by_item.fit.posterior.parameters.effects[by_item.effect], mask=by_item.effect < 0
    )
    centred = (effects - effects.mean(axis=1, keepdims=True)).tolist()
    answered = by_item.cells.counts.any(axis=1)
    return {labels[row]: tuple(centred[row]) for row in np.flatnonzero(answered)}


def _criteria(none: _Model, common: _Model, by_item: CellFit) -> dict[PositionModel, Criteria]:
    """A cell with only right or only wrong answers is fitted perfectly, by one parameter."""
    base, used = none.criteria, by_item.cells.counts > 0
    effects = int(used.sum() - used.any(axis=1).sum())
    return {
        "none": base,
        "common": Criteria(common.criteria.deviance, base.parameters + used.shape[1] - 1, base.n),
        "by_item": Criteria(by_item.fit.deviance, base.parameters + effects, base.n),
    }
