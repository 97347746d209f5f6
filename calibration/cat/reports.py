"""What a simulation shows about a test and its pool."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from calibration.cat.design import Pool, Slot
from calibration.cat.engine import NO_ITEM, Cat, Log, Stop
from calibration.exceptions import Label
from calibration.items import Floats

MOST_TIME_LIMITS = 120


@dataclass(frozen=True)
class AtLength:
    """Had every test ended after `length` scored items. 95% take `minutes` at most for them."""

    length: int
    reliability: float
    mean_se: float
    minutes: float | None


@dataclass(frozen=True)
class AtTime:
    """Had every test ended with the item that was on the screen after `minutes`."""

    minutes: int
    reliability: float
    mean_length: float


@dataclass(frozen=True)
class Share:
    """A class's share of all items given, and the least and most of its items in one test."""

    label: Label
    share: float
    fewest: int
    most: int


@dataclass(frozen=True)
class Report:
    """`reliability` is the squared correlation of true and estimated θ.

    `empirical_reliability` is what real data would show: var / (var + mean SE²).
    `exposure` is each item's share of the tests, and `overlap` the share of their items that two
    examinees have in common. `spread` is the most by which two classes differ in one test.
    """

    examinees: int
    reliability: float
    empirical_reliability: float
    mean_se: float
    bias: float
    rmse: float
    mean_length: float
    mean_minutes: float | None
    right_decisions: float | None
    stops: dict[str, float]
    by_length: list[AtLength]
    by_time: list[AtTime]
    exposure: list[float]
    max_exposure: float
    unused: int
    overlap: float
    shares: list[Share]
    spread: int


def report(cat: Cat, theta: ArrayLike, log: Log, classes: Sequence[Label] = ()) -> Report:
    """`classes` names each item's subdomain, whether or not the rules balance them."""
    theta, pool, mark = np.asarray(theta, dtype=float), cat.pool, cat.rules.pass_mark
    estimate, se = log.theta[-1].astype(float), log.se[-1].astype(float)
    seen = exposure(pool, log)
    scored, n, length = seen[: len(pool.items)], len(theta), float(log.lengths.mean())
    labels, counts = _counts(log, classes)
    return Report(
        examinees=n,
        reliability=_reliability(theta, estimate),
        empirical_reliability=float(estimate.var() / (estimate.var() + np.mean(se**2))),
        mean_se=float(se.mean()),
        bias=float(np.mean(estimate - theta)),
        rmse=math.sqrt(np.mean((estimate - theta) ** 2)),
        mean_length=length,
        mean_minutes=None if pool.seconds is None else float(log.elapsed[-1].mean() / 60),
        right_decisions=(
            None if mark is None else float(np.mean((estimate >= mark) == (theta >= mark)))
        ),
        stops={s.name.lower(): float(np.mean(log.stop == s)) for s in Stop if s in log.stop},
        by_length=_by_length(cat, theta, log),
        by_time=[] if pool.seconds is None else _by_time(theta, log),
        exposure=seen.tolist(),
        max_exposure=float(scored.max()),
        unused=int((scored == 0).sum()),
        overlap=float(scored @ (n * scored - 1) / max(n - 1, 1) / length),
        shares=[
            Share(label, float(row.mean() / length), int(row.min()), int(row.max()))
            for label, row in zip(labels, counts, strict=True)
        ],
        spread=int(np.ptp(counts, axis=0).max()) if labels else 0,
    )


def exposure(pool: Pool, log: Log) -> Floats:
    return np.bincount(log.items[log.items != NO_ITEM], minlength=pool.size) / len(log.stop)


def _reliability(theta: Floats, estimate: ArrayLike) -> float:
    if not (np.ptp(theta) and np.ptp(np.asarray(estimate))):
        return 0.0
    return float(np.corrcoef(theta, np.asarray(estimate))[0, 1] ** 2)


def _by_length(cat: Cat, theta: Floats, log: Log) -> list[AtLength]:
    rows = [
        (
            _reliability(theta, log.theta[position]),
            float(log.se[position].mean()),
            None
            if cat.pool.seconds is None
            else float(np.quantile(log.elapsed[position], 0.95) / 60),
        )
        for position, slot in enumerate(cat.slots)
        if slot is not Slot.PRETEST
    ]
    # A pool that has run out stays where it is.
    rows += rows[-1:] * (cat.rules.max_length - len(rows))
    return [AtLength(length, *row) for length, row in enumerate(rows, 1)]


def _by_time(theta: Floats, log: Log) -> list[AtTime]:
    longest = max(math.ceil(log.elapsed[-1].max() / 60), 1)
    step = math.ceil(longest / MOST_TIME_LIMITS)
    everyone, lengths = np.arange(len(theta)), (log.scores >= 0).cumsum(axis=0, dtype=np.int16)
    rows = []
    for minutes in range(step, longest + step, step):
        last = (log.elapsed[:-1] < 60 * minutes).sum(axis=0)
        reliability = _reliability(theta, log.theta[last, everyone])
        rows.append(AtTime(minutes, reliability, float(lengths[last, everyone].mean())))
    return rows


def _counts(log: Log, classes: Sequence[Label]) -> tuple[list[Label], Floats]:
    """Classes × examinees."""
    column = {label: k for k, label in enumerate(dict.fromkeys(classes))}
    counts = np.zeros((len(column), len(log.stop)))
    if column:
        codes = np.array([column[label] for label in classes])
        for items, scores in zip(log.items, log.scores, strict=True):
            who = np.flatnonzero(scores >= 0)
            counts[codes[items[who]], who] += 1
    return list(column), counts
