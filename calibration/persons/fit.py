"""How well each person's answers agree with the model."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from calibration.items import Floats, Item
from calibration.labels import Indices
from calibration.persons.curves import curves
from calibration.persons.patterns import per_person, score_patterns
from calibration.responses import Responses


@dataclass(frozen=True)
class PersonFit:
    """One entry for each of `persons`; NaN where θ is not finite or the answers are too few.

    Infit and outfit are mean squares around 1. `lz` is the standardised log-likelihood, and
    `lz_star` corrects it for θ being estimated from the same answers (Snijders 2001). That makes it
    about standard normal, with unlikely patterns on the negative side.
    """

    persons: NDArray[Any]
    infit: Floats
    outfit: Floats
    lz: Floats
    lz_star: Floats


def person_fit(responses: Responses, items: Mapping[Any, Item], theta: ArrayLike) -> PersonFit:
    patterns = score_patterns(responses, items)
    theta = per_person("theta", theta, responses)
    theta = np.where(np.isfinite(theta), theta, np.nan)
    by_item = patterns.scores.tocsc()
    sums = np.zeros((len(theta), 9))
    for item, (start, end) in zip(patterns.items, pairwise(by_item.indptr), strict=True):
        person = by_item.indices[start:end]
        sums[person] += _terms(item, theta[person], by_item.data[start:end])
    answers, squares, variance, standardised, excess, spread, shared, gradient, fisher = sums.T
    with np.errstate(divide="ignore", invalid="ignore"):
        weight = shared / fisher
        # Nothing is left when the raw score says it all: one item, or Rasch items of one b.
        remaining = spread - weight * shared
        remaining[remaining < 1e-9] = np.nan
        return PersonFit(
            persons=responses.persons,
            infit=squares / variance,
            outfit=standardised / answers,
            lz=excess / np.sqrt(spread),
            lz_star=(excess - weight * gradient) / np.sqrt(remaining),
        )


def _terms(item: Item, theta: Floats, score: Indices) -> Floats:
    """What one item adds to the sums of those who answered it."""
    tables = curves([item], theta)
    chance, gradient = tables.chance[0], tables.gradient[0]
    scores, given = np.arange(len(chance)), (score, np.arange(len(score)))
    squares = (scores[:, None] - scores @ chance) ** 2
    variance = (chance * squares).sum(axis=0)
    excess = np.log(chance)
    excess -= (chance * excess).sum(axis=0)
    return np.column_stack(
        [
            np.ones(len(score)),
            squares[given],
            variance,
            squares[given] / variance,
            excess[given],
            (chance * excess**2).sum(axis=0),
            (chance * excess * gradient).sum(axis=0),
            gradient[given],
            tables.information[0],
        ]
    )
