"""From the aligned series to each item's status."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from calibration.drift.changes import Change, Series, from_here_on, likeliest_change
from calibration.drift.changes import log_bayes_factor as log_factor
from calibration.drift.history import History, Mask
from calibration.drift.inputs import Banked, Rules, covariances
from calibration.items import Floats

STABLE, WATCH, DRIFTED = range(3)
TOLERANCE = 0.1  # the SD of shifts that count as none, in units of the size that matters
CERTAIN_Z = 4.0
LEAST_WATCHED = 0.3  # of the size that matters
# The share of the prior for a change that each of the rarer kinds gets.
SLOPE_SHARE = 0.1
ACROSS_ADOPTIONS_SHARE = 0.2


@dataclass(frozen=True)
class Findings:
    """One entry an item."""

    grade: NDArray[np.intp]
    kind: NDArray[np.str_]
    odds: Floats
    start: NDArray[np.intp]
    shift: Floats
    variance: Floats
    n_since: Floats

    def or_stronger(self, other: "Findings") -> "Findings":
        wins = (other.grade > self.grade) | ((other.grade == self.grade) & (other.odds > self.odds))
        return self.where(~wins, other)

    def where(self, keep: Mask, other: "Findings") -> "Findings":
        columns: dict[str, Any] = {
            field.name: np.where(keep, getattr(self, field.name), getattr(other, field.name))
            for field in fields(self)
        }
        return Findings(**columns)


def in_difficulty(series: Series, history: History, rules: Rules) -> tuple[Findings, Change]:
    change = likeliest_change(series, rules.size, TOLERANCE * rules.size)
    kind = np.where(change.gradual, "creep", "difficulty")
    return _findings(change, change.odds, kind, rules.size, 1.0, series, history, rules), change


def in_slope(series: Series, history: History, banked: list[Banked], rules: Rules) -> Findings:
    change = likeliest_change(series, rules.slope_size, TOLERANCE * rules.slope_size)
    a = np.array([each.item.a for each in banked])
    kind, odds = np.full(len(a), "slope"), change.odds * SLOPE_SHARE
    return _findings(change, odds, kind, rules.slope_size, a, series, history, rules)


def across_adoptions(
    series: Series, history: History, banked: list[Banked], rules: Rules
) -> Findings:
    """Creep that each recalibration took up: the item's level against its first adopted value."""
    first = [each.first or each for each in banked]
    moved = np.array([now.item.b - then.item.b for now, then in zip(banked, first, strict=True)])
    variance = covariances(first)[:, 0, 0]
    variance = np.where(variance > 0, variance, 1 / series.banked_weight) + 1 / series.level_weight
    shift = moved + series.level
    odds = np.exp(log_factor(shift, variance, rules.size, TOLERANCE * rules.size).clip(max=600))
    odds *= ACROSS_ADOPTIONS_SHARE
    answers = history.by_period(history.answers)
    applies = (moved != 0) & ~history.accepted & answers.any(axis=1)
    return Findings(
        grade=_grade(odds, shift, variance, rules.size, rules) * applies,
        kind=np.full(len(banked), "creep"),
        odds=odds * applies,
        start=(answers > 0).argmax(axis=1),
        shift=shift,
        variance=variance,
        n_since=answers.sum(axis=1),
    )


def _findings(
    change: Change,
    odds: Floats,
    kind: NDArray[np.str_],
    size: float,
    unit: Floats | float,
    series: Series,
    history: History,
    rules: Rules,
) -> Findings:
    answers = from_here_on(history.by_period(history.answers * history.new))
    n_since = answers[np.arange(len(odds)), change.start]
    was_off = history.accepted | (change.before**2 * series.banked_weight > CERTAIN_Z**2)
    back_at_banked = was_off & (np.abs(change.before + change.shift) < size)
    counts = (odds > 0) & (n_since >= rules.min_answers_since) & ~back_at_banked
    grade = _grade(odds, change.shift, change.variance, size, rules) * counts
    shift, variance = change.shift * unit, change.variance * unit**2
    return Findings(grade, kind, odds, change.start, shift, variance, n_since)


def _grade(odds: Floats, shift: Floats, variance: Floats, size: float, rules: Rules) -> Any:
    certain = shift**2 > CERTAIN_Z**2 * variance
    watch = ((odds >= rules.watch_odds) | certain) & (np.abs(shift) >= LEAST_WATCHED * size)
    return np.where((odds >= rules.odds) & (np.abs(shift) >= size), DRIFTED, watch * WATCH)
