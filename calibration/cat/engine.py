"""Tests in progress. One person's live test is a group of one."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from enum import IntEnum
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtri

from calibration.cat.design import Pool, Rules, Slot, Tuning
from calibration.cat.estimates import Tables
from calibration.cat.selection import NO_ITEM, Choices, Selector
from calibration.exceptions import CalibrationError
from calibration.labels import Indices

__all__ = ["NO_ITEM", "Cat", "Log", "Stop", "Tests"]


class Stop(IntEnum):
    RUNNING = 0
    LENGTH = 1
    PRECISION = 2
    DECISION = 3
    TIME = 4
    EXHAUSTED = 5


@dataclass(frozen=True)
class Log:
    """Positions × examinees, but for `stop`. Past a test's end the estimates and the clock stand.

    `theta`, `se` and `elapsed` are those after the answer. Pretest answers have the score -1.
    """

    items: NDArray[np.int32]
    scores: NDArray[np.int8]
    theta: NDArray[np.float32]
    se: NDArray[np.float32]
    elapsed: NDArray[np.float32]
    stop: NDArray[np.int8]

    @property
    def lengths(self) -> Indices:
        return (self.scores >= 0).sum(axis=0)

    @classmethod
    def joined(cls, logs: Sequence[Self]) -> Self:
        return cls(*(np.hstack([getattr(log, f.name) for log in logs]) for f in fields(cls)))


class Cat:
    """A pool and its rules, tabulated once for any number of tests."""

    def __init__(self, pool: Pool, rules: Rules, tuning: Tuning | None = None) -> None:
        if tuning is None and (rules.exposure_control == "sympson_hetter" or rules.rare_slots):
            raise CalibrationError("These rules need the result of `tune`.")
        self.pool, self.rules = pool, rules
        self.slots = rules.slots(pool)
        self.selector = Selector(pool, rules, tuning or Tuning())
        self.tables = Tables.of(pool, rules)

    def begin(self, examinees: int, rng: np.random.Generator) -> "Tests":
        return Tests(self, examinees, rng)


class Tests:
    """While anyone is `running`, present `items` to them, and pass their scores to `answer`.

    An examinee who has no pretest item left has NO_ITEM in such a slot; the score is ignored.
    """

    def __init__(self, cat: Cat, examinees: int, rng: np.random.Generator) -> None:
        self.cat = cat
        self.answered = 0  # positions
        self.running = np.arange(examinees)
        self._choices = Choices(cat.selector, examinees, rng)
        self._estimates = cat.tables.begin(examinees)
        shape = len(cat.slots), examinees
        theta, se, elapsed = np.zeros((3, *shape), np.float32)
        items, scores = np.full(shape, NO_ITEM, np.int32), np.full(shape, -1, np.int8)
        self.log = Log(items, scores, theta, se, elapsed, np.zeros(examinees, np.int8))
        self._present()

    @property
    def slot(self) -> Slot:
        return self.cat.slots[self.answered]

    def answer(self, scores: ArrayLike, seconds: ArrayLike = 0.0) -> None:
        """Both have an entry for each of `running`."""
        if not len(self.running):
            raise CalibrationError("Every test has ended.")
        log, now, estimates = self.log, self.answered, self._estimates
        who = self.running if len(self.running) < len(log.stop) else slice(None)
        if self.slot is not Slot.PRETEST:
            scores = self._checked(scores)
            estimates.update(self.items, scores, self._effect())
            log.scores[now, who] = scores
        self._choices.record(self.slot, self.items)
        self._carry_on(now)
        log.items[now, who] = self.items
        log.theta[now, who], log.se[now, who] = estimates.theta, estimates.se
        log.elapsed[now, who] += np.where(self.items == NO_ITEM, 0, seconds)
        self.answered += 1
        self._end(self._stops(log.elapsed[now, who]))
        if len(self.running):
            self._present()
        if not len(self.running):
            for later in range(self.answered, len(self.cat.slots)):
                self._carry_on(later)

    def _checked(self, given: ArrayLike) -> Indices:
        scores = np.asarray(given).astype(np.intp)
        fit = scores.shape == self.items.shape and np.array_equal(scores, given)
        if not (fit and ((scores >= 0) & (scores <= self.cat.tables.max_score[self.items])).all()):
            raise CalibrationError("Each running test needs a score from 0 to its item's maximum.")
        return scores

    def _effect(self) -> float:
        allowed_for = self.cat.rules.position_effects
        return self.cat.pool.effect_at(self.answered + 1) if allowed_for else 0.0

    def _carry_on(self, position: int) -> None:
        for history in (self.log.theta, self.log.se, self.log.elapsed) if position else ():
            history[position] = history[position - 1]

    def _present(self) -> None:
        theta = self._estimates.theta
        if not self._choices.given:
            theta = np.full(len(theta), self.cat.rules.start_theta)
        self.items = self._choices.choose(self.slot, theta - self._effect())
        if self.slot is not Slot.PRETEST:
            self._end((self.items == NO_ITEM) * Stop.EXHAUSTED)

    def _stops(self, elapsed: NDArray[np.float32]) -> Indices:
        """Where several rules hold, the later one here is named."""
        rules, given, estimates = self.cat.rules, self._choices.given, self._estimates
        stops = np.zeros(len(elapsed), np.intp)
        if self.answered == len(self.cat.slots):
            stops[:] = Stop.LENGTH if given == rules.max_length else Stop.EXHAUSTED
        elif rules.max_seconds is not None:
            stops[elapsed >= rules.max_seconds] = Stop.TIME
        if given >= rules.min_length:
            if rules.max_se is not None:
                stops[estimates.se <= rules.max_se] = Stop.PRECISION
            if rules.pass_mark is not None:
                margin = ndtri((1 + rules.confidence) / 2) * estimates.se
                stops[np.abs(estimates.theta - rules.pass_mark) > margin] = Stop.DECISION
        return stops

    def _end(self, stops: Indices) -> None:
        if stops.any():
            self.log.stop[self.running] = stops
            going = stops == Stop.RUNNING
            self.running, self.items = self.running[going], self.items[going]
            self._choices.keep(going)
            self._estimates.keep(going)
