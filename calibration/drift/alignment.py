"""Putting every batch on the bank's scale, by the items that are not under suspicion.

An estimate is the item's level plus its batch's link plus error. Levels and links are fitted
together by weighted least squares, in which an estimate counts as far as the item is believed not
to have changed by then. Belief, links and the variance beyond sampling error are updated in turn.
"""

from dataclasses import dataclass

import numpy as np

from calibration.drift.changes import Series, chance_changed
from calibration.drift.history import History, Mask
from calibration.items import Floats

PRIOR_ODDS = 0.1
# Until the links have settled, one-sided drift makes the healthy items look shifted as well. So
# shifts of this SD, in units of the size that matters, count as none in each round.
TOLERANCES = (0.6, 0.4, 0.3, 0.2, 0.2)
MIN_TRUST = 1e-4
SUPERSEDED_VARIANCE = 0.5**2  # between an adopted value and answers from before its time
UNKNOWN_VARIANCE = 0.3**2
MIN_FOR_SPREAD = 8
MEDIAN_CHI_SQUARE = 0.455


@dataclass(frozen=True)
class Channel:
    """One parameter's changes from the adopted value, items × batches, before linking."""

    value: Floats
    information: Floats
    banked_variance: Floats  # NaN where it must come from the spread of the shifts
    comparable: Mask  # items whose adopted value says where the level is
    design: Floats  # items × terms: what a batch's link is a linear function of
    link_precision: Floats  # terms
    size: float


@dataclass(frozen=True)
class Alignment:
    series: Series
    value: Floats  # items × batches, linked, whether new evidence or not
    weight: Floats
    information: Floats  # from sampling alone
    links: Floats  # batches × terms
    link_variance: Floats  # batches
    period_variance: float  # beyond sampling error, from period to period
    banked_excess: float  # beyond the stated errors, between adopted values and new answers


def align(channel: Channel, history: History) -> Alignment:
    trust = np.ones_like(channel.value)
    alignment = _fit(channel, history, trust, None)
    for tolerance in TOLERANCES:
        changed = chance_changed(
            alignment.series, channel.size, tolerance * channel.size, PRIOR_ODDS
        )
        trust = (1 - changed).clip(MIN_TRUST)[:, history.period_of_batch]
        alignment = _fit(channel, history, trust, alignment)
    return alignment


def _fit(channel: Channel, history: History, trust: Floats, last: Alignment | None) -> Alignment:
    period_variance = _period_variance(channel, history, last) if last else 0.0
    banked_variance, excess = _banked_variance(channel, history, trust, last)
    # Batches of one period share the period's deviation, so splitting a month adds no certainty.
    together = history.by_period(channel.information)[:, history.period_of_batch]
    weight = channel.information / (1 + period_variance * together)
    superseded = weight / (1 + SUPERSEDED_VARIANCE * weight)
    pinned = np.where(history.own, weight, superseded) * ~history.new * channel.comparable[:, None]
    trusted = weight * history.new * trust
    links = _links(channel, trusted, pinned, 1 / banked_variance)
    value = channel.value - channel.design @ links.T
    link_variance = 1 / (trusted + pinned).sum(axis=0).clip(1e-9)
    weight = weight / (1 + link_variance * weight)
    period_weight = history.by_period(weight * history.new)
    series = Series(
        value=history.by_period(weight * history.new * value) / period_weight.clip(1e-300),
        weight=period_weight,
        banked_weight=1 / banked_variance,
        months=history.months,
        may_change=history.may_change,
    )
    return Alignment(
        series, value, weight, channel.information, links, link_variance, period_variance, excess
    )


def _links(channel: Channel, trusted: Floats, pinned: Floats, banked_weight: Floats) -> Floats:
    """Solve for the links with the items' levels eliminated. Pinned estimates have level 0."""
    design, value, weight = channel.design, channel.value, trusted + pinned
    batches, terms = value.shape[1], design.shape[1]
    level_weight = banked_weight + trusted.sum(axis=1)
    level = (trusted * value).sum(axis=1) / level_weight
    coupling = (trusted[:, :, None] * design[:, None]).reshape(len(design), -1)
    normal = -coupling.T @ (coupling / level_weight[:, None])
    blocks = weight.T @ (design[:, :, None] * design[:, None]).reshape(len(design), -1)
    each = np.arange(batches)
    normal.reshape(batches, terms, batches, terms)[each, :, each] += blocks.reshape(
        batches, terms, terms
    ) + np.diag(channel.link_precision)
    target = (weight * value - trusted * level[:, None]).T @ design
    return np.linalg.solve(normal, target.ravel()).reshape(batches, terms)


def _period_variance(channel: Channel, history: History, last: Alignment) -> float:
    """From differences between successive periods, of which a change spoils only one."""
    information = history.by_period(channel.information * history.new)
    item, period = np.nonzero(information > 0)
    value, variance = last.series.value[item, period], 1 / information[item, period]
    pairs = item[1:] == item[:-1]
    difference, sampling = np.diff(value)[pairs], (variance[1:] + variance[:-1])[pairs]
    return (_excess(difference, sampling, np.ones_like(sampling), proven=True) or 0.0) / 2


def _banked_variance(
    channel: Channel, history: History, trust: Floats, last: Alignment | None
) -> tuple[Floats, float]:
    unknown = np.isnan(channel.banked_variance)
    spread, excess = None, None
    if last:
        trusted = last.weight * history.new * trust
        weight = trusted.sum(axis=1).clip(1e-12)
        level = (trusted * last.value).sum(axis=1) / weight
        belief = (trust * (trusted > 0)).max(axis=1) * (channel.comparable & ~history.accepted)
        spread = _excess(level, 1 / weight, belief * unknown, proven=False)
        stated = 1 / weight + np.nan_to_num(channel.banked_variance)
        excess = _excess(level, stated, belief * ~unknown, proven=True)
    spread = UNKNOWN_VARIANCE if spread is None else max(spread, (0.2 * channel.size) ** 2)
    variance = np.where(unknown, spread, channel.banked_variance + (excess or 0.0))
    return np.where(channel.comparable & ~history.accepted, variance, 100.0), excess or 0.0


def _excess(deviation: Floats, variance: Floats, weight: Floats, proven: bool) -> float | None:
    """The variance to add so that the weighted median of the squared z is what chance gives.

    If it must be `proven`, the median may lie one standard error higher. None if too little is
    known. Estimates far less precise than the typical one say nothing about it and weigh less.
    """
    if weight.sum() < MIN_FOR_SPREAD:
        return None
    weight = weight * (np.median(variance[weight > 0]) / variance).clip(max=1)
    median = MEDIAN_CHI_SQUARE * (1 + proven * 2.33 / np.sqrt(weight.sum()))
    needed = deviation**2 / median - variance
    return max(0.0, float(np.quantile(needed, 0.5, weights=weight, method="inverted_cdf")))
