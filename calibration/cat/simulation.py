"""Examinees of known ability take the test."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from calibration.cat.design import Pool, Slot
from calibration.cat.engine import Cat, Log
from calibration.exceptions import CalibrationError
from calibration.items import Floats, Item
from calibration.labels import Indices

Progress = Callable[[float], None]
GROUP = 1024  # examinees at a time: few enough for the cache, enough to hide Python's overhead


def population(pool: Pool, examinees: int, rng: np.random.Generator) -> Floats:
    """One θ from each of equally likely slices, which steadies every figure of a report."""
    quantiles = (rng.permutation(examinees) + rng.uniform(0.001, 0.999, examinees)) / examinees
    return pool.mean + pool.sd * ndtri(quantiles)


def simulate(
    cat: Cat,
    theta: ArrayLike,
    rng: np.random.Generator,
    *,
    truth: Sequence[Item] | None = None,
    progress: Progress | None = None,
) -> Log:
    """`truth` is how the items really behave, if not as the pool says.

    The pool's position effects act on the examinees whether or not the rules allow for them.
    """
    theta, pool = np.asarray(theta, dtype=float), cat.pool
    if cat.rules.max_seconds is not None and pool.seconds is None:
        raise CalibrationError("A time limit can be simulated only with the items' times.")
    answers = _Answers(truth or pool.items, rng)
    seconds = np.zeros(pool.size) if pool.seconds is None else np.array(pool.seconds)
    logs = []
    for start in range(0, len(theta), GROUP):
        group = theta[start : start + GROUP]
        tests = cat.begin(len(group), rng)
        while len(tests.running):
            ability = group[tests.running] - pool.effect_at(tests.answered + 1)
            scores = 0 if tests.slot is Slot.PRETEST else answers.draw(tests.items, ability)
            tests.answer(scores, seconds[tests.items])
        logs.append(tests.log)
        if progress:
            progress((start + len(group)) / len(theta))
    return Log.joined(logs)


class _Answers:
    """Draws one item's score for each examinee."""

    def __init__(self, items: Sequence[Item], rng: np.random.Generator) -> None:
        self.rng = rng
        self.a, self.c = np.array([(item.a, item.c) for item in items]).T
        self.steps = np.full((max(item.max_score for item in items), len(items)), np.inf)
        for column, item in zip(self.steps.T, items, strict=True):
            column[: item.max_score] = item.steps

    def draw(self, items: Indices, theta: Floats) -> Indices:
        logits = self.a[items] * (theta - self.steps.take(items, axis=1))
        for step in range(1, len(logits)):
            logits[step] += logits[step - 1]
        odds = np.exp(np.minimum(logits, 600))  # of each score above 0 against 0
        c = self.c[items]
        # Below c the answer is a lucky guess; the rest of the unit interval follows the model.
        left = (self.rng.random(len(items)) - c) / (1 - c) * (1 + odds.sum(axis=0))
        scores = np.zeros(len(items), np.intp)
        for points, share in enumerate(odds, 1):
            scores[(scores == 0) & (left < share)] = points
            left -= share
        return scores
