"""Mantel–Haenszel DIF for fixed forms, with the ETS classes.

Persons are matched on booklet and total score, the studied item included. An item worth one point
gets the common odds ratio with the error of Robins, Breslow and Greenland (1986). One worth several
gets Mantel's (1963) test and the standardised mean difference.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import chdtrc, ndtri

from calibration.booklets import number_booklets
from calibration.exceptions import CalibrationError, Label
from calibration.items import Floats
from calibration.labels import Indices, index_labels, index_persons
from calibration.responses import Responses
from calibration.screening import tally

EtsClass = Literal["A", "B", "C"]
ALPHA = 0.05
DELTAS_PER_LOGIT = 2.35
MODERATE_DELTA, LARGE_DELTA = 1.0, 1.5
MODERATE_EFFECT, LARGE_EFFECT = 0.17, 0.25


@dataclass(frozen=True)
class MantelHaenszel:
    """A negative `delta` or `effect_size` means that the item is harder for the focal group.

    The counts are of the persons matched with someone of the other group. `effect_size` is the
    standardised mean difference in SDs of the item's score. The odds ratio, `delta` and its error
    are None for an item worth several points, and where the ratio is 0 or infinite.
    """

    reference_n: int
    focal_n: int
    chi_square: float
    p: float
    effect_size: float
    ets_class: EtsClass
    odds_ratio: float | None = None
    delta: float | None = None
    delta_se: float | None = None


@dataclass(frozen=True)
class MantelHaenszelReport:
    """`untestable` items have no stratum with both groups and with scores that differ."""

    items: dict[Label, MantelHaenszel]
    untestable: tuple[Label, ...]


def mantel_haenszel(
    responses: Responses, groups: ArrayLike, *, reference: Label, focal: Label
) -> MantelHaenszelReport:
    """`groups` has one label for each of `responses.persons`. Other groups' persons are ignored."""
    side = _sides(groups, len(responses.persons), reference, focal)
    labels = responses.items.tolist()
    answers = responses.select((side >= 0)[responses.person])
    booklet, _ = number_booklets(answers.person, answers.item, len(side))
    total = np.bincount(answers.person, answers.score, len(side)).astype(np.intp)
    _, stratum = index_labels(booklet * (total.max() + 1) + total, "stratum")
    # Each group's unmatched persons share one stratum, since in an adaptive test they are many.
    both = np.bincount(stratum, side == 0) * np.bincount(stratum, side == 1) > 0
    strata, stratum = index_labels(np.where(both[stratum], stratum, -2 - side), "stratum")
    cells, cell = index_labels(answers.item * len(strata) + stratum[answers.person], "stratum")
    tables = tally(2 * cell + side[answers.person], answers.score, 2 * len(cells))
    tables = tables.reshape(len(cells), 2, tables.shape[1])
    by_item = np.split(tables, np.searchsorted(cells, np.arange(1, len(labels)) * len(strata)))
    results = dict(zip(labels, map(_test_item, by_item), strict=True))
    return MantelHaenszelReport(
        items={label: result for label, result in results.items() if result},
        untestable=tuple(label for label, result in results.items() if not result),
    )


def _sides(groups: ArrayLike, persons: int, reference: Label, focal: Label) -> Indices:
    """0 for the reference group, 1 for the focal group and −1 for everyone else."""
    labels, group = index_persons(groups, "groups", persons)
    names = labels.tolist()
    if reference == focal:
        raise CalibrationError(f"The reference and the focal group are both {focal}.")
    for name in (reference, focal):
        if name not in names:
            raise CalibrationError(f"Nobody is in the group {name}.")
    return np.array([{reference: 0, focal: 1}.get(name, -1) for name in names])[group]


def _test_item(tables: Floats) -> MantelHaenszel | None:
    """`tables` is strata × (reference, focal) × scores."""
    scores, partial_credit = np.arange(tables.shape[2]), tables[:, :, 2:].any()
    matched = tables[tables.sum(axis=2).all(axis=1)]
    sizes, points, squares = (matched @ scores**power for power in range(3))
    n, total = sizes.sum(axis=1), points.sum(axis=1)
    variance = sizes.prod(axis=1) @ ((n * squares.sum(axis=1) - total**2) / (n**2 * (n - 1)))
    if not variance:
        return None
    excess = abs((points[:, 1] - sizes[:, 1] * total / n).sum())
    continuity = 0 if partial_credit or excess < 0.5 else 0.5
    chi_square = float((excess - continuity) ** 2 / variance)
    p = float(chdtrc(1, chi_square))
    reference_n, focal_n = sizes.sum(axis=0).astype(int).tolist()
    difference = (points[:, 1] - sizes[:, 1] * points[:, 0] / sizes[:, 0]).sum() / focal_n
    effect = float(difference / _pooled_sd(tables.sum(axis=0)))
    common = reference_n, focal_n, chi_square, p, effect
    odds = None if partial_credit else _odds_ratio(matched)
    if odds is None:
        size = abs(effect) if p < ALPHA else 0.0
        return MantelHaenszel(*common, _ets_class(size > MODERATE_EFFECT, size > LARGE_EFFECT))
    delta, se = -DELTAS_PER_LOGIT * float(np.log(odds[0])), DELTAS_PER_LOGIT * odds[1]
    size = abs(delta) if p < ALPHA else 0.0
    large = size >= LARGE_DELTA and size - MODERATE_DELTA > ndtri(1 - ALPHA) * se
    return MantelHaenszel(*common, _ets_class(size >= MODERATE_DELTA, large), odds[0], delta, se)


def _ets_class(moderate: bool, large: bool) -> EtsClass:
    return "C" if large else "B" if moderate else "A"


def _pooled_sd(tallies: Floats) -> float:
    """Within the two groups, or over both where neither varies by itself."""
    n, points, squares = (tallies @ np.arange(tallies.shape[1]) ** power for power in range(3))
    if within := (squares - points**2 / n).sum():
        return np.sqrt(within / (n.sum() - 2))
    return np.sqrt((squares.sum() - points.sum() ** 2 / n.sum()) / (n.sum() - 1))


def _odds_ratio(tables: Floats) -> tuple[float, float] | None:
    """The common odds ratio of reference to focal, and the standard error of its logarithm."""
    n = tables.sum(axis=(1, 2))
    favour, against = tables[:, 0, 1] * tables[:, 1, 0] / n, tables[:, 0, 0] * tables[:, 1, 1] / n
    if not (favour.any() and against.any()):
        return None
    agreeing = (tables[:, 0, 1] + tables[:, 1, 0]) / n
    weights = favour / favour.sum() + against / against.sum()
    variance = weights @ (agreeing / favour.sum() + (1 - agreeing) / against.sum()) / 2
    return float(favour.sum() / against.sum()), float(np.sqrt(variance))
