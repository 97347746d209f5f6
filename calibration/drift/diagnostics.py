"""The figures shown beside the verdict. None of them decides a status."""

import numpy as np
from scipy.special import chdtrc

from calibration.drift.alignment import Alignment
from calibration.drift.changes import Series
from calibration.drift.history import History, Mask
from calibration.drift.report import Cohort, LagrangeTest, ScaleDrift, Timeline
from calibration.items import Floats

CUSUM_ALLOWANCE = 0.5
REPLICATIONS = 400


def lagrange_tests(difficulty: Series, slope: Series, free_slope: Mask) -> list[LagrangeTest]:
    """Glas's test that the banked sample and all new answers share the item's parameters."""
    statistic = _squared_z(difficulty) + free_slope * _squared_z(slope)
    df = 1 + free_slope
    rows = zip(statistic.tolist(), df.tolist(), chdtrc(df, statistic).tolist(), strict=True)
    return [LagrangeTest(*row) for row in rows]


def _squared_z(series: Series) -> Floats:
    mean, weight = series.mean(series.weight > 0)
    return mean**2 / (1 / weight + 1 / series.banked_weight)


def cusum(difficulty: Series, slope: Series, free_slope: Mask) -> Floats:
    """Items × periods: climbs while an item is easier, and flatter, than it has been."""
    free = free_slope[:, None]
    z = -(_surprise(difficulty) + free * _surprise(slope)) / np.sqrt(1 + free)
    walk = ((z - CUSUM_ALLOWANCE) * (difficulty.weight > 0)).cumsum(axis=1)
    return walk - np.minimum.accumulate(walk.clip(max=0), axis=1)


def _surprise(series: Series) -> Floats:
    """Each period against all before it. Against the banked value alone, its error would add up."""
    weighted = series.weight * series.value
    earlier = series.banked_weight[:, None] + series.weight.cumsum(axis=1) - series.weight
    level = (weighted.cumsum(axis=1) - weighted) / earlier
    return (series.value - level) * np.sqrt(series.weight * earlier / (series.weight + earlier))


def exposure(history: History) -> Floats:
    persons = history.by_period(np.array([batch.persons for batch in history.batches]))
    return history.by_period(history.answers) / persons


def timelines(history: History, difficulty: Alignment, b: Floats, chart: Floats) -> list[Timeline]:
    weight = history.by_period(difficulty.weight).clip(1e-300)
    answers = history.by_period(history.answers).astype(int)
    columns = (
        np.broadcast_to(np.array(history.periods, dtype=object), answers.shape),
        b[:, None] + history.by_period(difficulty.weight * difficulty.value) / weight,
        weight**-0.5,
        answers,
        exposure(history),
        chart,
        difficulty.series.weight > 0,
    )
    return [
        Timeline(*(tuple(column[row, seen].tolist()) for column in columns))
        for row, seen in enumerate(answers > 0)
    ]


def cohorts(history: History, difficulty: Alignment, error: Floats) -> tuple[Cohort, ...]:
    """`error` is items × periods: how far a drifted item was from its banked difficulty, else 0."""
    persons, mean, variance = np.array(
        [(batch.persons, batch.mean, batch.variance) for batch in history.batches]
    ).T
    shift, stretch = difficulty.links.T
    mean, variance = mean * (1 - stretch) - shift, variance * (1 - stretch) ** 2
    total = history.by_period(persons)
    pooled = history.by_period(persons * mean) / total
    spread = history.by_period(persons * (variance + mean**2)) / total - pooled**2
    linking = history.by_period(persons**2 * difficulty.link_variance) / total**2
    information = history.by_period(difficulty.information)
    answers = history.by_period(history.answers)
    columns = (
        total.astype(int),
        pooled,
        np.sqrt(spread / total + linking),
        np.sqrt(spread),
        0.0 - (information * error).sum(axis=0) / information.sum(axis=0),
        (answers * (error != 0)).sum(axis=0) / answers.sum(axis=0),
    )
    rows = zip(history.periods, *(column.tolist() for column in columns), strict=True)
    return tuple(Cohort(*row) for row in rows)


def trend(history: History, found: tuple[Cohort, ...]) -> tuple[float | None, float | None]:
    """The yearly change of the cohorts' mean, and its error, which is wider if they scatter."""
    if len(found) < 2:
        return None, None
    mean, se = np.array([(cohort.mean, cohort.se) for cohort in found]).T
    years = (history.months - history.months[0]) / 12
    line, covariance = np.polyfit(years, mean, 1, w=1 / se, cov="unscaled")
    misfit = (((mean - np.polyval(line, years)) / se) ** 2).sum() / max(len(found) - 2, 1)
    return float(line[0]), float(np.sqrt(covariance[0, 0] * max(misfit, 1)))


def scale_drift(change: Floats, variance: Floats) -> ScaleDrift | None:
    """Guo and Wang's root mean squared change, against recalibrations drawn without drift."""
    if not len(change):
        return None
    # A fixed seed, so that the same evidence always gives the same report.
    draws = np.random.default_rng(0).standard_normal((REPLICATIONS, len(change)))
    without = np.sqrt(draws**2 @ variance / len(change))
    observed = float(np.sqrt(np.mean(change**2)))
    return ScaleDrift(
        items=len(change),
        mean_change=float(change.mean()),
        rms_change=observed,
        rms_expected=float(without.mean()),
        rms_limit=float(np.quantile(without, 0.95)),
        p=(1 + int((without >= observed).sum())) / (1 + REPLICATIONS),
    )
