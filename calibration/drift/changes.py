"""The search for a change in each item's series of estimates.

For every period, and for a step and a ramp that start there, the data give a shift and its
information, with the level before the change unknown but for the banked value. Each is turned into
a Bayes factor against no change. Their mean is the evidence (Shiryaev 1963): the more starts
there are to try, the less each one weighs.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from calibration.drift.history import Mask
from calibration.items import Floats

# Weight, mean and SD of the shifts looked for, in units of the size that matters. Leaked items
# turn easier and flatter, so most of the weight is below 0.
SHIFTS = ((0.75, -2.0, 0.7), (0.17, 2.0, 0.7), (0.08, 0.0, 6.0))
FORM_SHARES = np.array([0.8, 0.2])[:, None, None]  # a step, a ramp
MIN_RAMP_PERIODS = 3
MIN_LOOKS = 12
PRIOR_ODDS = 0.1  # that an item changes at some time
RAMP_MARGIN = 3  # a change is only called gradual if that is clearly the better account
LOG_CEILING = 600.0


@dataclass(frozen=True)
class Series:
    """Changes from the adopted value on the bank's scale, items × periods."""

    value: Floats
    weight: Floats  # 1 / variance; 0 where there is no new evidence
    banked_weight: Floats  # items: that of the adopted value, which stands at 0
    months: NDArray[np.intp]
    may_change: Mask

    @cached_property
    def level_weight(self) -> Floats:
        return self.banked_weight + self.weight.sum(axis=1)

    @cached_property
    def level(self) -> Floats:
        """If nothing has changed."""
        return (self.weight * self.value).sum(axis=1) / self.level_weight

    def mean(self, periods: Mask | Floats) -> tuple[Floats, Floats]:
        """The mean of the data alone in some periods, and its weight."""
        weight = (self.weight * periods).sum(axis=1).clip(1e-12)
        return (self.weight * periods * self.value).sum(axis=1) / weight, weight


@dataclass(frozen=True)
class Candidates:
    """Forms × items × starts. A ramp's shift is the one it has reached at the last answers."""

    shift: Floats
    variance: Floats
    before: Floats
    share: Floats  # the prior; 0 where there is no such candidate

    @classmethod
    def of(cls, series: Series) -> "Candidates":
        weight, time = series.weight, (series.months - series.months[-1]).astype(float)
        seen = weight > 0
        residual = weight * (series.value - series.level[:, None])
        w, wt, wtt, r, rt, periods = from_here_on(
            np.stack([weight, weight * time, weight * time**2, residual, residual * time, seen])
        )
        foot = time - 1
        length = (np.where(seen, time, time[0]).max(axis=1, keepdims=True) - foot).clip(1)
        total = np.stack([w, (wt - foot * w) / length])
        squares = np.stack([w, (wtt - 2 * foot * wt + foot**2 * w) / length**2])
        score = np.stack([r, (rt - foot * r) / length])
        mean = total / series.level_weight[:, None]
        variance = 1 / (squares - total * mean).clip(1e-9)
        starts = seen & series.may_change
        looks = starts.sum(axis=1, keepdims=True).clip(MIN_LOOKS)
        share = np.stack([starts, starts & (periods >= MIN_RAMP_PERIODS)]) * FORM_SHARES / looks
        shift = score * variance
        return cls(shift, variance, series.level[:, None] - shift * mean, share)

    def log_odds(self, size: float, tolerance: float) -> Floats:
        """Each candidate's part of the Bayes factor."""
        factor = log_bayes_factor(self.shift, self.variance, size, 0.0)
        parts = np.where(self.share > 0, factor + np.log(self.share.clip(1e-300)), -np.inf)
        # An item's candidates must all face the same alternative, or the vaguer ones would win.
        form = parts.max(axis=2).argmax(axis=0)
        rows = np.arange(len(form))
        best = (form, rows, parts[form, rows].argmax(axis=1))
        tolerant = log_bayes_factor(self.shift[best], self.variance[best], size, tolerance)
        return parts + (tolerant - factor[best])[:, None]


def density(deviation: Floats, variance: Floats) -> Floats:
    """Normal, but for the constant."""
    return np.exp(-0.5 * deviation**2 / variance) / np.sqrt(variance)


def density_if_changed(shift: Floats, variance: Floats, size: float) -> Floats:
    parts = (
        w * density(shift - mean * size, variance + (sd * size) ** 2) for w, mean, sd in SHIFTS
    )
    return sum(parts, np.full(shift.shape, 1e-300))


def log_bayes_factor(shift: Floats, variance: Floats, size: float, tolerance: float) -> Floats:
    """A shift that matters, against none. `tolerance` is the SD of shifts that count as none."""
    null = variance + tolerance**2
    return np.log(density_if_changed(shift, variance, size)) + (shift**2 / null + np.log(null)) / 2


def chance_changed(series: Series, size: float, tolerance: float) -> Floats:
    """Items × periods: the probability of a change between the item's first new answers and then.

    Leaks come in waves, so the prior for each start is learnt from the pool.
    """
    log_odds = Candidates.of(series).log_odds(size, tolerance)
    top = log_odds.max(axis=(0, 2)).clip(0)[:, None]
    odds, unchanged = np.exp(log_odds - top).sum(axis=0), np.exp(-top)
    seen = series.weight > 0
    prior = np.full(len(series.months), PRIOR_ODDS)
    for _ in range(4):
        chance = odds * prior / (odds @ prior[:, None] + unchanged)
        rate = chance.sum(axis=0) / (seen.sum(axis=0) + MIN_LOOKS)
        prior = (rate * max(len(prior), MIN_LOOKS)).clip(PRIOR_ODDS)
    return (chance * (seen.cumsum(axis=1) > 1)).cumsum(axis=1)


@dataclass(frozen=True)
class Change:
    """Each item's likeliest change."""

    odds: Floats
    start: NDArray[np.intp]
    gradual: Mask
    shift: Floats
    variance: Floats
    before: Floats


def likeliest_change(series: Series, size: float, tolerance: float) -> Change:
    candidates = Candidates.of(series)
    log_odds = candidates.log_odds(size, tolerance)
    top = log_odds.max(axis=(0, 2)).clip(-LOG_CEILING)
    relative = np.exp(log_odds - top[:, None])
    by_form = relative.sum(axis=2)
    form, rows = (by_form[1] > RAMP_MARGIN * by_form[0]).astype(int), np.arange(len(top))
    start = log_odds[form, rows].argmax(axis=1)
    best = (form, rows, start)
    return Change(
        odds=by_form.sum(axis=0) * np.exp(top.clip(max=LOG_CEILING)),
        start=start,
        gradual=form == 1,
        shift=candidates.shift[best],
        variance=candidates.variance[best],
        before=candidates.before[best],
    )


def from_here_on(values: Floats) -> Floats:
    return values[..., ::-1].cumsum(axis=-1)[..., ::-1]
