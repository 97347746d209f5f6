"""Charts of one simulation, or of two beside each other, and of a test being tried."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from django.utils.translation import gettext as _
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from itembank.pages.charts.canvas import ACCENT, BAD, MUTED, SERIES, chart, figure
from itembank.simulations.models import Simulation
from itembank.simulations.trial import Trial

SIZE = 4.6, 2.9


@chart
def draw(name: str, simulations: Sequence[Simulation]) -> Figure:
    drawing = figure(*SIZE)
    axes = drawing.subplots()
    for simulation, colour in zip(simulations, SERIES, strict=False):
        alone = len(simulations) == 1
        label = _("Adaptive") if alone else _("No. {number}").format(number=simulation.pk)
        CHARTS[name](axes, simulation, {"color": colour, "label": label}, alone)
    if len(axes.get_legend_handles_labels()[0]) > 1:
        drawing.legend(loc="outside upper center", ncols=3)
    return drawing


def _columns(rows: Sequence[dict[str, Any]], *names: str) -> list[list[Any]]:
    return [[row[name] for row in rows] for name in names]


def _reliability(axes: Axes, simulation: Simulation, label: str, alone: bool) -> None:
    if alone:
        wanted = simulation.summary["recommendation"]["wanted"]
        axes.axhline(wanted, color=MUTED, linestyle=":", label=_("Wanted"))
    axes.set(xlabel=label, ylabel=_("Reliability"), ylim=(0, 1))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))


def _length(axes: Axes, simulation: Simulation, style: dict[str, Any], alone: bool) -> None:
    axes.plot(*_columns(simulation.details["by_length"], "length", "reliability"), ".-", **style)
    _reliability(axes, simulation, _("Items"), alone)


def _time(axes: Axes, simulation: Simulation, style: dict[str, Any], alone: bool) -> None:
    axes.plot(*_columns(simulation.details["by_time"], "minutes", "reliability"), ".-", **style)
    _reliability(axes, simulation, _("Time limit in minutes"), alone)


def _along_theta(
    axes: Axes, simulation: Simulation, style: dict[str, Any], alone: bool, name: str
) -> None:
    points = simulation.details["along_theta"]
    axes.plot(*_columns(points, "theta", name), **style)
    if alone:
        fixed = _columns(points, "theta", f"fixed_{name}")
        axes.plot(*fixed, "--", color=MUTED, label=_("Fixed form"))
    axes.set_xlabel(_("True ability (θ)"))


def _error(axes: Axes, simulation: Simulation, style: dict[str, Any], alone: bool) -> None:
    _along_theta(axes, simulation, style, alone, "se")
    axes.update_datalim([(simulation.details["along_theta"][0]["theta"], 0)])
    axes.set_ylabel(_("Standard error"))


def _bias(axes: Axes, simulation: Simulation, style: dict[str, Any], alone: bool) -> None:
    _along_theta(axes, simulation, style, alone, "bias")
    axes.set_ylabel(_("Estimate − true ability"))


def _exposure(axes: Axes, simulation: Simulation, style: dict[str, Any], alone: bool) -> None:
    rows = [row for row in simulation.details["items"] if row["b"] is not None]
    b, exposure = _columns(rows, "b", "exposure")
    axes.scatter(b, exposure, 14, alpha=0.7, clip_on=False, **style)
    settings = simulation.request["settings"]
    if alone and settings["exposure_control"] == "sympson_hetter":
        axes.axhline(settings["max_exposure"], color=BAD, linestyle=":", label=_("Ceiling"))
    axes.update_datalim([(b[0], 0)])
    axes.set(xlabel=_("Item difficulty (b)"), ylabel=_("Share of tests"))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))


CHARTS = {"length": _length, "time": _time, "error": _error, "bias": _bias, "exposure": _exposure}


@chart
def estimate(trial: Trial) -> Figure:
    """The estimate after each answer, within one standard error, and the items' difficulties."""
    (mean, sd), settings = trial.population, trial.request.settings
    scored = [step for step in trial.steps if step.item.b is not None]
    theta = np.array([mean, *(step.theta for step in scored)])
    se = np.array([np.nan, *(step.se for step in scored)])
    drawing = figure(4.2, 3.2)
    axes = drawing.subplots()
    axes.fill_between(range(len(se)), theta - se, theta + se, color=ACCENT, alpha=0.15, linewidth=0)
    axes.plot(theta, ".-", color=ACCENT, label=_("Estimate"))
    b = np.array([step.item.b for step in scored])
    right = np.array([step.score == step.item.max_score for step in scored], bool)
    for part, marker, colour, label in (
        (right, "^", SERIES[4], _("Right")),
        (~right, "v", BAD, _("Not right")),
    ):
        axes.scatter(np.flatnonzero(part) + 1, b[part], 22, colour, marker=marker, label=label)
    if settings.pass_mark is not None:
        axes.axhline(settings.pass_mark, color=MUTED, linestyle=":", label=_("Pass mark"))
    reach = max(3 * sd, np.abs(np.append(theta, b) - mean).max() + 0.5)
    axes.set(xlabel=_("Scored answers"), ylabel=_("Ability and difficulty (θ)"))
    axes.set(xlim=(0, settings.max_length + 0.5), ylim=(mean - reach, mean + reach))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    drawing.legend(loc="outside upper center", ncols=4, columnspacing=0.8, handletextpad=0.3)
    return drawing
