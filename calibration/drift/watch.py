"""Judging every item on all the evidence so far."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from calibration.drift import diagnostics, verdicts
from calibration.drift.alignment import align
from calibration.drift.changes import Change
from calibration.drift.channels import difficulty_channel, slope_channel
from calibration.drift.history import History, Mask, Periods
from calibration.drift.inputs import Banked, Rules, covariances
from calibration.drift.report import Cohort, ItemDrift, Report, ScaleDrift, Status
from calibration.threads import blas

STATUSES: tuple[Status, ...] = ("stable", "watch", "drifted")
DEFAULT_RULES = Rules()


def judge(periods: Periods, banked: Mapping[Any, Banked], rules: Rules = DEFAULT_RULES) -> Report:
    """`periods` maps each month ("YYYY-MM") to its evidence, or to that of its several batches."""
    history = History.of(periods, banked) if banked else None
    if history is None or not history.batches:
        return Report(
            {
                label: ItemDrift("too_little_data", each.error_basis, accepted=bool(each.accepted))
                for label, each in banked.items()
            }
        )
    with blas().limit(limits=1):  # on such thin products, threads only wait for each other
        watch = _Watch(history, list(banked.values()), rules)
        cohorts, scale = watch.cohorts(), watch.scale()
    return Report(
        dict(zip(banked, watch.items(), strict=True)),
        cohorts,
        *diagnostics.trend(history, cohorts),
        scale=scale,
        period_sd=watch.difficulty.period_variance**0.5,
        banked_sd=watch.difficulty.banked_excess**0.5,
    )


class _Watch:
    def __init__(self, history: History, banked: list[Banked], rules: Rules) -> None:
        self.history, self.banked = history, banked
        covariance = covariances(banked)
        self.slope = align(slope_channel(history, banked, covariance, rules.slope_size), history)
        channel = difficulty_channel(history, banked, covariance, rules.size, self.slope)
        self.difficulty = align(channel, history)
        series, stated = self.difficulty.series, covariance[:, 0, 0]
        self.banked_variance = np.where(stated > 0, stated, 1 / series.banked_weight)

        in_difficulty, change = verdicts.in_difficulty(series, history, rules)
        self.in_slope = verdicts.in_slope(self.slope.series, history, banked, rules)
        within = in_difficulty.or_stronger(self.in_slope)
        across = verdicts.across_adoptions(series, history, banked, rules)
        self.found = across.where(across.grade > within.grade, within)

        self.answers = history.by_period(history.answers * history.new)
        latest = history.months[self.answers.any(axis=0)].max(initial=0)
        recent = history.months > latest - rules.recent_months
        self.recent, self.recent_weight = series.mean(recent)
        precise = self.recent_weight >= rules.max_se**-2
        self.enough_data = precise & (self.answers @ recent >= rules.min_answers)
        self._locate(change, in_difficulty.grade > verdicts.STABLE, recent)

    def _locate(self, change: Change, changed: Mask, recent: Mask) -> None:
        """The current difficulty: since a change, else recently, else at any time."""
        window = np.where(self.enough_data[:, None], recent, True)
        window[changed] = self._since(change.start)[changed]
        self.displacement, self.current_weight = self.difficulty.series.mean(window)
        ramp = changed & change.gradual
        self.displacement[ramp] = (change.before + change.shift)[ramp]
        self.current_weight[ramp] = 1 / change.variance[ramp]

    def _since(self, start: NDArray[np.intp]) -> Mask:
        return np.arange(len(self.history.periods)) >= start[:, None]

    def cohorts(self) -> tuple[Cohort, ...]:
        drifted = (self.found.grade == verdicts.DRIFTED)[:, None] & self._since(self.found.start)
        error = self.difficulty.series.value * drifted
        return diagnostics.cohorts(self.history, self.difficulty, error)

    def scale(self) -> ScaleDrift | None:
        variance = 1 / self.recent_weight + self.banked_variance
        return diagnostics.scale_drift(self.recent[self.enough_data], variance[self.enough_data])

    def items(self) -> list[ItemDrift]:
        b = np.array([each.item.b for each in self.banked])
        free_slope = np.array([each.item.model != "rasch" for each in self.banked])
        both = (self.difficulty.series, self.slope.series, free_slope)
        timelines = diagnostics.timelines(
            self.history, self.difficulty, b, diagnostics.cusum(*both)
        )
        tests = diagnostics.lagrange_tests(*both)
        exposure = diagnostics.exposure(self.history)[:, -1].tolist()
        n = self.answers.sum(axis=1).astype(int).tolist()
        return [
            ItemDrift(
                error_basis=each.error_basis,
                n=n[row],
                lagrange=tests[row] if n[row] else None,
                exposure=exposure[row],
                accepted=each.accepted is not None,
                timeline=timelines[row],
                **((self._position(row) if n[row] else {}) | self._verdict(row)),
            )
            for row, each in enumerate(self.banked)
        ]

    def _position(self, row: int) -> dict[str, Any]:
        displacement, variance = float(self.displacement[row]), 1 / float(self.current_weight[row])
        return {
            "current": self.banked[row].item.b + displacement,
            "current_se": variance**0.5,
            "displacement": displacement,
            "shift": displacement,
            "se": float(variance + self.banked_variance[row]) ** 0.5,
        }

    def _verdict(self, row: int) -> dict[str, Any]:
        found = self.found
        if found.grade[row] == verdicts.STABLE:
            status = "stable" if self.enough_data[row] else "too_little_data"
            return {"status": status, "odds": float(found.odds[row])}
        return {
            "status": STATUSES[found.grade[row]],
            "odds": float(found.odds[row]),
            "kind": str(found.kind[row]),
            "shift": float(found.shift[row]),
            "se": float(found.variance[row]) ** 0.5,
            "since": self.history.periods[found.start[row]],
            "n_since": int(found.n_since[row]),
            "slope_shift": float(self.in_slope.shift[row]) if self.in_slope.grade[row] else None,
        }
