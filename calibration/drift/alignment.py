"""Putting every batch on the bank's scale, by the items that are not under suspicion.

An estimate is the item's level plus its batch's link plus error. Levels and links are fitted
together by weighted least squares, in which an estimate counts as far as the item is believed not
to have changed by then. Belief, links and the variance beyond sampling error are updated in turn.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from calibration.drift import scatter
from calibration.drift.changes import Series, chance_changed
from calibration.drift.history import History, Mask
from calibration.items import Floats

# Until the links have settled, one-sided drift makes the healthy items look shifted as well. So
# shifts of this SD, in units of the size that matters, count as none in each round.
TOLERANCES = (0.6, 0.4, 0.2, 0.2, 0.2)
MIN_BELIEF = 1e-4
SUPERSEDED_VARIANCE = 1.0  # between an adopted value and answers from before its time
NO_KNOWLEDGE = 100.0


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


@dataclass(frozen=True)
class _Beliefs:
    unchanged: Floats  # items × batches: that the item is as it was at its first new answers
    banked_holds: Floats  # items: that it was then as the adopted value says
    period_variance: float = 0.0
    banked_excess: float = 0.0
    spread: float = 1.0  # the variance of adopted values that came without an error


def align(channel: Channel, history: History) -> Alignment:
    beliefs = _Beliefs(np.ones_like(channel.value), np.ones(len(channel.value)))
    for tolerance in TOLERANCES:
        beliefs = _believe(channel, history, _fit(channel, history, beliefs), tolerance)
    return _fit(channel, history, beliefs)


def _believe(channel: Channel, history: History, last: Alignment, tolerance: float) -> _Beliefs:
    size, settled = channel.size, tolerance <= TOLERANCES[-1]
    changed = chance_changed(last.series, size, tolerance * size)
    unchanged = (1 - changed).clip(MIN_BELIEF)
    level, weight = last.series.mean(unchanged)
    unknown = np.isnan(channel.banked_variance)
    variance = 1 / weight + np.nan_to_num(channel.banked_variance)
    compared = channel.comparable & ~history.accepted & last.series.weight.any(axis=1)
    holds, extra = np.ones_like(level), []
    for stated, group in ((True, compared & ~unknown), (False, compared & unknown)):
        spread, holds[group] = scatter.around_banked(
            level[group], variance[group], size, tolerance * size / 2, stated, settled
        )
        extra.append(spread)
    information = history.by_period(channel.information * history.new)
    return _Beliefs(
        unchanged[:, history.period_of_batch],
        holds.clip(MIN_BELIEF),
        scatter.between_periods(last.series.value, information),
        *extra,
    )


def _fit(channel: Channel, history: History, beliefs: _Beliefs) -> Alignment:
    period_variance, excess = beliefs.period_variance, beliefs.banked_excess
    banked_variance = np.nan_to_num(channel.banked_variance + excess, nan=beliefs.spread)
    banked_variance[~channel.comparable | history.accepted] = NO_KNOWLEDGE
    # Batches of one period share the period's deviation, so splitting a month adds no certainty.
    together = history.by_period(channel.information)[:, history.period_of_batch]
    weight = channel.information / (1 + period_variance * together)
    links, link_variance = _links(channel, history, weight, beliefs, banked_variance)
    value = channel.value - channel.design @ links.T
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


def _links(
    channel: Channel, history: History, weight: Floats, beliefs: _Beliefs, banked_variance: Floats
) -> tuple[Floats, Floats]:
    """Answers that are not new evidence still link their batch.

    Those that an adopted value came from stand at that value. Those from before its time have a
    level of their own, as if they were to another item.
    """
    pinned = weight * history.own * channel.comparable[:, None]
    trusted = weight * history.new * beliefs.unchanged
    earlier = weight * ~(history.new | history.own)
    twice = earlier.any(axis=1)
    links = _solve(
        channel,
        rows=np.concatenate([np.arange(len(weight)), np.flatnonzero(twice)]),
        trusted=np.vstack([trusted, earlier[twice]]),
        pinned=np.vstack([pinned, np.zeros_like(pinned[twice])]),
        banked_weight=np.append(
            beliefs.banked_holds / banked_variance, np.full(twice.sum(), 1 / SUPERSEDED_VARIANCE)
        ),
    )
    return links, 1 / (trusted + pinned + earlier).sum(axis=0).clip(1e-9)


def _solve(
    channel: Channel, rows: NDArray[np.intp], trusted: Floats, pinned: Floats, banked_weight: Floats
) -> Floats:
    """Least squares for the links, with the rows' levels eliminated."""
    design, value, weight = channel.design[rows], channel.value[rows], trusted + pinned
    items, terms = design.shape
    level_weight = banked_weight + trusted.sum(axis=1)
    level = (trusted * value).sum(axis=1) / level_weight
    blocks = weight.T @ (design[:, :, None] * design[:, None]).reshape(items, -1)
    blocks = blocks.reshape(-1, terms, terms) + np.diag(channel.link_precision)
    # In these units the normal equations are (I − UUᵀ) x = target, U being the coupling.
    whiten = np.linalg.inv(np.linalg.cholesky(blocks))
    coupling = ((whiten @ design.T) * (trusted.T / np.sqrt(level_weight))[:, None]).reshape(
        -1, items
    )
    target = (whiten @ ((weight * value - trusted * level[:, None]).T @ design)[:, :, None]).ravel()
    if len(target) <= items:
        links = np.linalg.solve(np.eye(len(target)) - coupling @ coupling.T, target)
    else:  # Woodbury, so that the cost grows only in step with the number of batches
        inner = np.eye(items) - coupling.T @ coupling
        links = target + coupling @ np.linalg.solve(inner, target @ coupling)
    return (links.reshape(-1, 1, terms) @ whiten)[:, 0]
