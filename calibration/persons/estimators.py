"""Four estimators of ability: ML, Warm's (1989) weighted likelihood, Bayes modal and EAP.

The items' curves are tabulated once on a grid. EAP sums over it, and the others interpolate the
root of the likelihood's slope.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from calibration.exceptions import CalibrationError
from calibration.items import Floats, Item, probabilities
from calibration.labels import Indices
from calibration.persons.curves import curves, information
from calibration.persons.grid import Grid, interpolate
from calibration.persons.patterns import per_person, score_patterns
from calibration.persons.sums import Piece, Sums
from calibration.responses import Responses
from calibration.threads import in_threads

Method = Literal["ml", "wle", "map", "eap"]
# A slope this small is rounding error on a likelihood that has levelled off. Counting it as a rise
# away from the middle sends the maximum to infinity, where it belongs.
FLAT = 1e-10


@dataclass(frozen=True)
class Abilities:
    """One entry for each of `persons`. `answers` counts those to items with parameters.

    Where the likelihood has no maximum, as with ML and all answers right, `theta` is ±inf and `se`
    is inf. A person without answers gets NaN from ML and WLE, and the prior from MAP and EAP.
    `skipped_items` were answered but have no parameters.
    """

    method: Method
    persons: NDArray[Any]
    theta: Floats
    se: Floats
    answers: Indices
    skipped_items: tuple[Any, ...]

    @property
    def reliability(self) -> float | None:
        """The share of the variance that is not error, over the finite estimates."""
        usable = np.isfinite(self.theta) & (self.answers > 0)
        if usable.sum() < 2 or not np.ptp(self.theta[usable]):
            return None
        spread, error = self.theta[usable].var(ddof=1), np.mean(self.se[usable] ** 2)
        # A prior shrinks the estimates, whereas error widens the others.
        shrunk = self.method in ("map", "eap")
        return float(spread / (spread + error) if shrunk else 1 - error / spread)


def estimate_abilities(
    responses: Responses,
    items: Mapping[Any, Item],
    method: Method = "wle",
    *,
    mean: ArrayLike = 0.0,
    variance: ArrayLike = 1.0,
) -> Abilities:
    """`mean` and `variance` are the normal prior of MAP and EAP: one value, or one a person."""
    if method not in get_args(Method):
        raise CalibrationError(f"The method must be ml, wle, map or eap, not {method!r}.")
    patterns = score_patterns(responses, items)
    prior = per_person("mean", mean, responses), per_person("variance", variance, responses)
    if not (np.isfinite(prior).all() and (prior[1] > 0).all()):
        raise CalibrationError("The prior needs a finite mean and a finite variance above 0.")
    if method == "eap":
        theta, se = _posterior_moments(Sums.of(patterns), *prior)
    else:
        theta, se = _maxima(Sums.of(patterns), method, *prior)
    answers = np.diff(patterns.scores.indptr).astype(np.intp)
    if method in ("ml", "wle"):
        theta[answers == 0] = se[answers == 0] = np.nan
    return Abilities(method, responses.persons, theta, se, answers, patterns.skipped_items)


def _posterior_moments(sums: Sums, mean: Floats, variance: Floats) -> Floats:
    prior = mean, variance
    most = (sums.presented @ information(sums.items, Grid.covering(sums.items, prior).nodes)).max()
    grid = Grid.covering(sums.items, prior, narrowest=(most + 1 / variance.min()) ** -0.5)
    nodes = grid.nodes
    powers = np.array([nodes**0, nodes, nodes**2])
    logs = np.log(probabilities(sums.items, nodes)[:, :2].clip(np.finfo(float).tiny))
    factors = np.column_stack([sums.weighted_score + mean / variance, -0.5 / variance])
    moments = np.empty((3, len(mean)))

    def fill(piece: Piece) -> None:
        # Nodes × persons, since numpy is slow along a short last axis.
        posterior = piece.total(logs, factors, powers[1:]).T.copy()
        posterior -= posterior.max(axis=0)
        # exp is slow where it underflows.
        np.exp(np.maximum(posterior, -100, out=posterior), out=posterior)
        moments[:, piece.rows] = (powers * grid.spacing) @ posterior

    in_threads(fill, sums.pieces(len(nodes)))
    first, second = moments[1:] / moments[0]
    return np.array([first, np.sqrt(second - first**2)])


def _maxima(sums: Sums, method: Method, mean: Floats, variance: Floats) -> tuple[Floats, Floats]:
    grid = Grid.covering(sums.items, (mean, variance) if method == "map" else None)
    nodes = grid.nodes
    tables = curves(sums.items, nodes)
    precision = 1 / variance if method == "map" else np.zeros(len(variance))
    factors = np.column_stack([sums.weighted_score + mean * precision, -precision])
    theta, fisher = np.empty(len(mean)), np.zeros(len(mean))

    def fill(piece: Piece) -> None:
        total = piece.presented @ tables.information + np.finfo(float).tiny
        if method == "wle":
            addend = piece.presented @ tables.warm / (2 * total)
        else:
            addend = FLAT * np.sign(nodes - grid.centre)
        slope = piece.total(tables.gradient, factors, np.array([nodes**0, nodes]), addend)
        place = grid.highest_peak(slope)
        finite = np.isfinite(place)
        theta[piece.rows] = grid.theta(place)
        fisher[piece.rows][finite] = interpolate(total, piece.booklet[finite], place[finite])

    in_threads(fill, sums.pieces(len(nodes)))
    with np.errstate(divide="ignore"):
        return theta, (fisher + precision) ** -0.5
