"""A second look at the slopes of a fit that has nearly settled. The model must have no facet."""

from dataclasses import replace

import numpy as np
from scipy.special import logit

from calibration.ascent import RIDGE
from calibration.items import Floats
from calibration.parameters import GUESSING, SLOPE
from calibration.posterior import Posterior

FEWEST_ITEMS = 20  # whose median slope can stand for the pool
THIN_ERROR = 0.2  # of the slope, or of the median slope if that is larger
POOL_SPREAD = 0.35  # the SD of a pool's slopes, as a share of their median
REVERSED_Z = -2.0


def turn_falling_items(posterior: Posterior) -> Posterior:
    """Start again from a negative slope where the weaker persons do clearly better on a 3PL item.

    Its slope cannot get there step by step. It stops at a false maximum, where the item is too
    hard for everyone and all right answers are guesses.
    """
    model, design, eap = posterior.model, posterior.design, posterior.eap
    rising = model.free_items[:, GUESSING] & (posterior.parameters.items[:, SLOPE] > 0)
    if not rising.any():
        return posterior
    n = design.tallies.sum(axis=1)
    p, mean = design.tallies[:, 1] / n, design.sums_by_cell(eap) / n
    squares = design.sums_by_cell(eap**2) - n * mean**2
    products = design.scores_by_cell @ eap - n * p * mean
    falling = rising & (products < REVERSED_Z * np.sqrt(p * (1 - p) * squares.clip(RIDGE)))
    if not falling.any():
        return posterior
    vector, c = posterior.vector.copy(), p / 4
    start = np.column_stack([-np.ones_like(c), c, logit((p - c) / (1 - c)) + mean])
    model.split(vector).items[falling, :3] = start[falling]
    return Posterior.at(design, model, vector.clip(*model.bounds), posterior.nodes)


def pool_thin_slopes(posterior: Posterior) -> Posterior:
    """Slopes that an item's own answers leave open get the pool's slopes as their prior.

    An adaptive test gives an item to persons of nearly the same ability, so even 300 answers leave
    its slope with an error of 0.5. Under the weak prior, sound items come out flat or reversed.
    """
    model, slopes = posterior.model, posterior.parameters.items[:, SLOPE]
    weak, median = model.priors.precision[:, SLOPE] > 0, float(np.median(slopes))
    if not weak.any() or len(slopes) < FEWEST_ITEMS or median <= 0:
        return posterior
    errors = _slope_errors(posterior)
    thin = weak & (errors > THIN_ERROR * np.maximum(slopes, median))
    thin &= slopes > REVERSED_Z * errors  # a wrong key must still show
    if not thin.any():
        return posterior
    priors = model.priors.on_slopes(thin, median, POOL_SPREAD * median)
    return replace(posterior, model=replace(model, priors=priors))


def _slope_errors(posterior: Posterior) -> Floats:
    """Roughly, item by item, at the cost of one M step.

    Known abilities would tell about a slope through their variance among the item's persons. The
    part of it that lies within those persons' posteriors is lost.
    """
    model, seen, nodes = posterior.model, posterior.seen, posterior.nodes
    spread = seen @ nodes**2 - (seen @ nodes) ** 2 / seen.sum(axis=1)
    kept = (1 - posterior.design.sums_by_cell(posterior.variance) / spread.clip(RIDGE)).clip(RIDGE)

    free = model.free_items.copy()
    free[:, GUESSING] = False  # whether a curve rises or falls does not depend on c
    information = posterior.cell_derivatives()[2] * free[:, :, None] * free[:, None]
    known = 1 / np.linalg.inv(information + RIDGE * np.eye(free.shape[1]))[:, SLOPE, SLOPE]
    return (known.clip(RIDGE) * kept) ** -0.5
