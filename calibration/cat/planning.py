"""Questions that take simulations of their own: for whom a test works, and how long it must be."""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtri

from calibration.cat.design import Pool, Rules
from calibration.cat.engine import Cat
from calibration.cat.reports import Report, report
from calibration.cat.simulation import Progress, population, simulate
from calibration.cat.tuning import tune

DEVIATIONS = np.arange(-3, 3.1, 0.5)
# A person counts as covered by so many item steps within so many logits.
NEAR_STEPS, NEAR = 3, 1.0


@dataclass(frozen=True)
class Point:
    """The test, and a fixed form of its mean length, for examinees of one true θ."""

    theta: float
    se: float
    bias: float
    rmse: float
    fixed_se: float
    fixed_bias: float
    fixed_rmse: float


@dataclass(frozen=True)
class Recommendation:
    """`length` is None if no test of up to `longest` items gets there; it has `best`.

    At an average pace, 95% of such tests take `minutes` at most. `minutes_alone` is the shortest
    limit that gets there when time alone ends the test.
    """

    wanted: float
    length: int | None
    minutes: int | None
    minutes_alone: int | None
    longest: int
    best: float


def along_theta(cat: Cat, length: int, examinees: int, rng: np.random.Generator) -> list[Point]:
    """`examinees` at each θ. The form has the items that tell most about the whole population."""
    pool, rules = cat.pool, cat.rules
    form = Rules(
        length,
        start_among_best=1,
        estimator=rules.estimator,
        position_effects=rules.position_effects,
        balances=rules.balances,
        adaptive=False,
    )
    points = pool.mean + pool.sd * DEVIATIONS
    columns = [points]
    for test in cat, Cat(pool, form):
        log = simulate(test, np.repeat(points, examinees), rng)
        se = log.se[-1].reshape(len(points), -1)
        error = log.theta[-1].reshape(len(points), -1) - points[:, None]
        columns += [se.mean(axis=1), error.mean(axis=1), np.sqrt((error**2).mean(axis=1))]
    return [Point(*row) for row in np.column_stack(columns).tolist()]


def recommend(
    cat: Cat,
    found: Report,
    wanted: float,
    rng: np.random.Generator,
    *,
    longest: int = 200,
    progress: Progress | None = None,
) -> Recommendation:
    """Starts from `found`, the report on `cat`, and tries longer tests while that falls short."""
    pool, rules = cat.pool, cat.rules
    share = 0.9 * rules.max_exposure if rules.exposure_control == "sympson_hetter" else 1
    longest = max(min(longest, int(share * len(pool.items))), rules.max_length)

    def run(length: int) -> Report:
        plain = replace(rules, max_length=length, max_se=None, max_seconds=None, pass_mark=None)
        tuning = tune(pool, plain, rng, rare=cat.selector.tuning.rare, progress=progress)
        test, theta = Cat(pool, plain, tuning), population(pool, min(found.examinees, 10_000), rng)
        return report(test, theta, simulate(test, theta, rng, progress=progress))

    if rules.may_stop_early:
        found = run(rules.max_length)
    while found.reliability < wanted and len(found.by_length) < longest:
        found = run(min(2 * len(found.by_length), longest))
    enough = next((row for row in found.by_length if row.reliability >= wanted), None)
    return Recommendation(
        wanted,
        enough.length if enough else None,
        math.ceil(enough.minutes) if enough and enough.minutes else None,
        next((row.minutes for row in found.by_time if row.reliability >= wanted), None),
        min(len(found.by_length), len(pool.items)),
        found.reliability,
    )


def uncovered(pool: Pool) -> tuple[float, float]:
    """The shares of the population who lack items near their θ: easier ones, and harder ones."""
    theta = pool.mean + pool.sd * ndtri((np.arange(1000) + 0.5) / 1000)
    steps = np.sort(np.concatenate([item.steps for item in pool.items]))
    near = steps.searchsorted(theta + NEAR) - steps.searchsorted(theta - NEAR)
    lacking, below = near < min(NEAR_STEPS, len(steps)), theta < np.median(steps)
    return float(np.mean(lacking & below)), float(np.mean(lacking & ~below))
