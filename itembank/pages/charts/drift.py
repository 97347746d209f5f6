from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any, NamedTuple

import numpy as np
from django.utils.translation import gettext as _
from matplotlib import dates, ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from calibration.drift import CUSUM_LIMIT
from itembank.drift.models import DriftStatus, Verdict
from itembank.pages.charts.canvas import ACCENT, BAD, INK, LINE, MUTED, SERIES, WARN, chart, figure
from itembank.parameters.models import Adoption

MARKS = {
    DriftStatus.TOO_LITTLE_DATA: ("#9aa7ac", "x"),
    DriftStatus.STABLE: (ACCENT, "o"),
    DriftStatus.WATCH: (WARN, "s"),
    DriftStatus.DRIFTED: (BAD, "D"),
}
NAMED = 5  # more names would cover each other
WIDEST_SE = 1  # a handful of answers would only stretch the axis


class Point(NamedTuple):
    id: str
    status: str
    banked: float
    current: float
    se: float


@chart
def banked_against_current(points: Sequence[Point], size: float) -> Figure:
    drawing = figure(5, 3.6)
    axes = drawing.subplots()
    measured = [point for point in points if point.se < WIDEST_SE]
    banked = [-1, 1, *(point.banked for point in measured)]
    ends = np.array([min(banked) - 0.3, max(banked) + 0.3])
    axes.fill_between(ends, ends - size, ends + size, color=LINE, alpha=0.7, linewidth=0)
    dot = 4.5 if len(measured) < 500 else 2.5
    for status, (colour, marker) in MARKS.items():
        if alike := [(p.banked, p.current) for p in measured if p.status == status]:
            x, y = zip(*alike, strict=True)
            axes.plot(x, y, marker, markersize=dot, color=colour, label=str(status.label))
    drifted = [point for point in measured if point.status == DriftStatus.DRIFTED]
    for point in drifted if len(drifted) <= NAMED else ():
        place = (point.banked, point.current)
        axes.annotate(point.id, place, (6, -7), textcoords="offset points", fontsize=8)
    axes.set(xlabel=_("Banked difficulty"), ylabel=_("Current difficulty"))
    if measured:
        axes.legend(loc="upper left", fontsize=9, handletextpad=0.2)
    return drawing


@chart
def cohorts(months: Sequence[dict[str, Any]]) -> Figure:
    drawing = figure(5, 3.6)
    axes = drawing.subplots()
    days = _days([month["period"] for month in months])
    mean, se, bias = (
        np.array([month[name] for month in months]) for name in ("mean", "se", "score_bias")
    )
    axes.errorbar(
        days, mean, 1.96 * se, fmt="o-", markersize=4, capsize=3, label=_("Allowing for drift")
    )
    if bias.any():
        axes.plot(days, mean + bias, "--", color=BAD, label=_("As scored with the banked values"))
        axes.legend(fontsize=9)
    axes.set(ylabel=_("Mean ability"))
    _month_axis(axes, days)
    return drawing


@chart
def timeline(verdicts: Sequence[Verdict], adoptions: Sequence[Adoption]) -> Figure:
    """Difficulty, exposure and CUSUM by month, with a colour for each version of the item."""
    drawing = figure(6.2, 5)
    difficulty, exposure, cusum = drawing.subplots(3, sharex=True, height_ratios=[3, 1, 1.3])
    all_days = _days(sorted({period for v in verdicts for period in v.timeline["period"]}))
    for index, verdict in enumerate(v for v in verdicts if v.timeline["period"]):
        line, colour = verdict.timeline, SERIES[index % len(SERIES)]
        days = _days(line["period"])
        _estimates(difficulty, verdict, days, colour)
        exposure.bar(days, line["exposure"], width=18, color=colour, alpha=0.6)
        cusum.plot(days, line["cusum"], "o-", color=colour, markersize=3)
    if len(all_days):
        _adopted_values(difficulty, adoptions, all_days)
        difficulty.legend(fontsize=9, ncols=3, loc="lower left", bbox_to_anchor=(0, 1))
    cusum.axhline(CUSUM_LIMIT, color=BAD, linestyle=":", linewidth=1)
    difficulty.set(ylabel=_("Difficulty"))
    exposure.set(ylabel=_("Seen by"))
    exposure.yaxis.set_major_formatter(ticker.PercentFormatter(1, decimals=0))
    cusum.set(ylabel="CUSUM")
    _month_axis(cusum, all_days)
    return drawing


def _estimates(axes: Axes, verdict: Verdict, days: np.ndarray, colour: str) -> None:
    line = verdict.timeline
    estimate, se = np.array(line["estimate"]), np.array(line["se"])
    label = _("Version {number}, by month").format(number=verdict.version.number)
    shown = se < WIDEST_SE
    axes.errorbar(
        days[shown],
        estimate[shown],
        1.96 * se[shown],
        fmt="o",
        color=colour,
        capsize=3,
        markersize=4,
        label=label,
    )
    if verdict.since:
        start = _days([verdict.since])[0] - 15
        tone = MARKS[DriftStatus(verdict.status)][0]
        axes.axvspan(start, days[-1] + 15, color=tone, alpha=0.08, label=_("Since the change"))


def _adopted_values(axes: Axes, adoptions: Sequence[Adoption], days: np.ndarray) -> None:
    """Each value from its adoption on, or from the month that it was recalibrated from."""
    first, last = days[0] - 15, days[-1] + 15
    starts = [
        _days([each.record.since])[0] - 15 if each.record.since else dates.date2num(each.at.date())
        for each in adoptions[1:]
    ]
    edges = np.maximum.accumulate(np.clip([first, *starts, last], first, last - 5))
    edges[-1] = last
    values = [adoption.record.b for adoption in adoptions]
    axes.stairs(values, edges, baseline=None, color=INK, linewidth=1.2, label=_("Adopted"))
    axes.plot(edges[1:-1], values[1:], "^", color=MUTED)


def _days(periods: Sequence[str]) -> np.ndarray:
    return np.array(
        [dates.date2num(date.fromisoformat(f"{p}-01") + timedelta(14)) for p in periods]
    )


def _month_axis(axes: Axes, days: np.ndarray) -> None:
    ticks = days[:: max(1, -(-len(days) // 6))]
    axes.set_xticks(ticks, [f"{dates.num2date(day):%Y-%m}" for day in ticks])
