"""The two things watched for each item: its slope, and its difficulty at that slope."""

import numpy as np

from calibration.drift.alignment import Alignment, Channel
from calibration.drift.history import History
from calibration.drift.inputs import Banked
from calibration.items import Floats

SHIFT_PRECISION = 0.01
STRETCH_PRECISION = 0.05**-2
MIN_ITEMS_FOR_STRETCH = 12


def slope_channel(
    history: History, banked: list[Banked], covariance: Floats, size: float
) -> Channel:
    """A Rasch item's slope was never estimated, so it is only compared with its own past."""
    a = np.array([each.item.a for each in banked])[:, None]
    return Channel(
        value=history.slope / a - 1,
        information=history.slope_information * a**2,
        banked_variance=np.where(covariance[:, 1, 1] > 0, covariance[:, 1, 1], np.nan),
        comparable=np.array([each.item.model != "rasch" for each in banked]),
        design=np.ones_like(a),
        link_precision=np.array([SHIFT_PRECISION]),
        size=size,
    )


def difficulty_channel(
    history: History, banked: list[Banked], covariance: Floats, size: float, slopes: Alignment
) -> Channel:
    b, a = np.array([(each.item.b, each.item.a) for each in banked]).T[:, :, None]
    free = np.array([each.item.model != "rasch" for each in banked])
    slope_change = slopes.series.level * free
    slope = a * (1 + slope_change[:, None] + free[:, None] * slopes.links[:, 0]).clip(0.2)
    information = history.logit_information * slope**2

    # The pooled slope says something about the banked difficulty, as far as their errors go
    # together. Its own error counts by how far the new answers lie from where the banked ones did.
    lean = covariance[:, 0, 1] / covariance[:, 1, 1].clip(1e-12)
    new = information * history.new
    lever = (new * (history.centre - b)).sum(axis=1) / new.sum(axis=1).clip(1e-12)
    variance = (covariance[:, 0, 0] - lean * covariance[:, 0, 1]).clip(1e-8)
    variance += free * (lever - lean) ** 2 / slopes.series.level_weight

    # Adaptive tests seldom show one person both an easy and a hard item, so a batch may come out
    # a little stretched. In a handful of items a stretch cannot be told from drift.
    stretch = free.any() or np.count_nonzero(history.answers.any(axis=1)) >= MIN_ITEMS_FOR_STRETCH
    return Channel(
        value=history.centre - history.logit / slope - b - (lean * slope_change)[:, None],
        information=information,
        banked_variance=np.where(covariance[:, 0, 0] > 0, variance, np.nan),
        comparable=np.ones_like(free),
        design=np.hstack([np.ones_like(b), b * stretch]),
        link_precision=np.array([SHIFT_PRECISION, STRETCH_PRECISION]),
        size=size,
    )
