"""How far estimates scatter beyond their standard errors, as real data do.

Taking that scatter for drift would raise false alarms, and taking drift for scatter would hide it.
"""

import numpy as np
from scipy.special import softmax

from calibration.drift.changes import density, density_if_changed
from calibration.items import Floats

MIN_ITEMS = 8
MEDIAN_CHI_SQUARE = 0.455
MEDIAN_RELATIVE_SE = 2.33  # times 1 / √n
# Grids in units of the size that matters, and their priors.
OFFSETS = np.linspace(-1.6, 1.6, 17)
SPREADS = np.array([0, 0.15, 0.3, 0.45, 0.6, 0.8, 1.05, 1.35, 1.7, 2.2, 3, 4])
SPREAD_PRIOR_WITH_ERRORS = np.array([40, *[1] * 11])
SPREAD_PRIOR_WITHOUT = np.array([0, *[1] * 11])
DRIFTED_SHARES, DRIFTED_SHARE_PRIOR = np.array([0.02, 0.15, 0.35]), np.array([0.75, 0.2, 0.05])
ASSUMED_SPREAD = 1.2  # of banked values without errors, where they are too few to show it


def between_periods(value: Floats, information: Floats) -> float:
    """The extra variance of a period's estimate; both arguments are items × periods.

    It comes from the median difference between successive periods, of which a change spoils only
    one. It is 0 unless that median is well above what chance gives.
    """
    item, period = np.nonzero(information > 0)
    pairs = item[1:] == item[:-1]
    if pairs.sum() < MIN_ITEMS:
        return 0.0
    variance = 1 / information[item, period]
    squares, sampling = (
        np.diff(value[item, period])[pairs] ** 2,
        (variance[1:] + variance[:-1])[pairs],
    )
    weight = (np.median(sampling) / sampling).clip(max=1)
    margin = 1 + 1.5 * MEDIAN_RELATIVE_SE / np.sqrt(weight.sum())
    if weight @ (squares > margin * MEDIAN_CHI_SQUARE * sampling) < weight.sum() / 2:
        return 0.0
    needed = squares / MEDIAN_CHI_SQUARE - sampling
    return float(np.quantile(needed, 0.5, weights=weight, method="inverted_cdf")) / 2


def around_banked(
    deviation: Floats, variance: Floats, size: float, tolerance: float, stated: bool, settled: bool
) -> tuple[float, Floats]:
    """The extra variance of the banked values, and the belief that each one still holds.

    Deviations are a mixture of healthy and drifted items. Before the link has `settled`, the
    healthy ones may lie around some other value than 0.
    """
    spreads, prior = SPREADS * size, SPREAD_PRIOR_WITH_ERRORS if stated else SPREAD_PRIOR_WITHOUT
    if len(deviation) < MIN_ITEMS:
        spreads, prior = np.array([0 if stated else ASSUMED_SPREAD * size]), np.ones(1, dtype=int)
    offsets = np.zeros(1) if settled else OFFSETS * size
    shift = deviation - offsets[:, None, None]  # offsets × spreads × items
    total = variance + spreads[:, None] ** 2
    share = DRIFTED_SHARES[:, None, None, None]
    healthy = (1 - share) * density(shift, total + tolerance**2)
    mixture = healthy + share * density_if_changed(shift, total, size)
    fit = np.log(mixture).sum(axis=-1)
    posterior = softmax(fit + np.log(DRIFTED_SHARE_PRIOR[:, None, None] * prior + 1e-300))
    belief = np.tensordot(posterior, healthy / mixture, axes=3)
    return float(posterior.sum(axis=(0, 1)) @ spreads**2), belief
