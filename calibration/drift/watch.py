"""Judging every item on all the evidence so far."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from calibration.drift import diagnostics, verdicts
from calibration.drift.alignment import align
from calibration.drift.channels import difficulty_channel, slope_channel
from calibration.drift.history import History, Periods
from calibration.drift.inputs import Banked, Rules, covariances
from calibration.drift.report import ItemDrift, Report, Status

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
    watch = _Watch(history, list(banked.values()), rules)
    cohorts = diagnostics.cohorts(history, watch.difficulty, watch.error_by_period())
    enough = watch.enough_data
    return Report(
        dict(zip(banked, watch.items(), strict=True)),
        cohorts,
        *diagnostics.trend(history, cohorts),
        scale=diagnostics.scale_drift(watch.recent[enough], watch.recent_variance()[enough]),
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
        self.banked_variance = covariance[:, 0, 0]
        series = self.difficulty.series

        in_difficulty, change = verdicts.in_difficulty(series, history, rules)
        within = in_difficulty.or_stronger(
            verdicts.in_slope(self.slope.series, history, banked, rules)
        )
        across = verdicts.across_adoptions(series, history, banked, rules)
        self.found = across.where(across.grade > within.grade, within)

        self.answers = history.by_period(history.answers * history.new)
        recent = history.months > history.months[-1] - rules.recent_months
        self.recent, self.recent_weight = series.mean(recent)
        self.enough_data = (self.answers @ recent >= rules.min_answers) & (
            self.recent_weight >= rules.max_se**-2
        )
        # Where nothing recent is known, the last that was known stands for the current value.
        window = np.where(self.enough_data[:, None], recent, True)
        changed = in_difficulty.grade > verdicts.STABLE
        since = np.arange(len(history.periods)) >= change.start[:, None]
        self.displacement, self.current_weight = series.mean(
            np.where(changed[:, None], since, window)
        )
        ramp = changed & change.gradual
        self.displacement[ramp] = (change.before + change.shift)[ramp]
        self.current_weight[ramp] = 1 / change.variance[ramp]

    def recent_variance(self) -> Any:
        stated = self.banked_variance > 0
        banked = np.where(stated, self.banked_variance, 1 / self.difficulty.series.banked_weight)
        return 1 / self.recent_weight + banked

    def error_by_period(self) -> Any:
        series = self.difficulty.series
        drifted = (self.found.grade == verdicts.DRIFTED)[:, None]
        since = np.arange(len(self.history.periods)) >= self.found.start[:, None]
        return series.value * (drifted & since)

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
        banked = self.banked_variance[row] or 1 / self.difficulty.series.banked_weight[row]
        return {
            "current": self.banked[row].item.b + displacement,
            "current_se": variance**0.5,
            "displacement": displacement,
            "shift": displacement,
            "se": float(variance + banked) ** 0.5,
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
        }
