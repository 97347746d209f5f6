"""Charts of a whole test: its persons, and where its items measure."""

from collections.abc import Sequence

import numpy as np
from django.utils.translation import gettext as _
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from calibration.persons import total_information
from itembank.analyses.curves import items_of
from itembank.analyses.models import Run
from itembank.pages.charts.canvas import ACCENT, MUTED, SERIES

MOST_DOTS = 30  # in a row of the Wright map; beyond that it shows bars


def wright_map(drawing: Figure, run: Run) -> None:
    """Persons and items on one scale. An extreme item sits at the edge."""
    persons = run.details["charts"]["persons"]
    rows = [row for row in run.details["items"] if row["b"] is not None and row["a"] > 0]
    b = np.array([row["b"] for row in rows])
    low = max(b.min(initial=persons["edges"][0]), persons["edges"][0] - 3)
    high = min(b.max(initial=persons["edges"][-1]), persons["edges"][-1] + 3)
    edges = np.linspace(low - 0.01, high + 0.01, 27)
    left, right = drawing.subplots(1, 2, sharey=True, width_ratios=(2, 3))
    left.stairs(
        persons["counts"], persons["edges"], orientation="horizontal", fill=True, color="#9cc7c4"
    )
    left.invert_xaxis()
    left.set(xlabel=_("Candidates"), ylabel=_("Ability and difficulty (logits)"))
    anchor = np.array([row["anchor"] for row in rows], bool)
    tallies = [np.histogram(b[part].clip(low, high), edges)[0] for part in (~anchor, anchor)]
    middles, longest, start = (edges[1:] + edges[:-1]) / 2, np.add(*tallies).max(), 0 * tallies[0]
    for counts, colour, label in zip(
        tallies, (SERIES[1], MUTED), (_("Estimated"), _("Anchors")), strict=True
    ):
        if counts.any() and longest > MOST_DOTS:
            right.barh(middles, counts, 0.8 * np.diff(edges), start, color=colour, label=label)
        elif counts.any():
            places = np.concatenate([np.arange(n) + s for n, s in zip(counts, start, strict=True)])
            right.scatter(places + 1, middles.repeat(counts), 16, color=colour, label=label)
        start = start + counts
    right.set(xlabel=_("Items"), xlim=(0, max(1.05 * longest, 8) + 1))
    for axes in (left, right):
        axes.xaxis.set_major_locator(MaxNLocator(4, integer=True))
    if anchor.any():
        drawing.legend(loc="outside upper right", ncols=2)


def information(drawing: Figure, run: Run) -> None:
    mean, sd = run.summary["mean"], run.summary["variance"] ** 0.5
    reach = max(3.5 * sd, 3)
    theta = np.linspace(mean - reach, mean + reach, 101)
    items = list(items_of(run.details["items"]).values())
    total = total_information(items, theta) if items else 0 * theta
    axes = drawing.subplots()
    axes.axvspan(mean - 1.96 * sd, mean + 1.96 * sd, color=ACCENT, alpha=0.08, linewidth=0)
    axes.plot(theta, total, linewidth=2)
    axes.set(xlabel=_("Ability (logits)"), ylabel=_("Information"), ylim=(0, None))
    axes.margins(x=0)


def percentages(drawing: Figure, run: Run) -> None:
    _histogram(drawing, run.summary["histogram"], range(0, 101, 10), _("Score (%)"))


def reported_scores(drawing: Figure, run: Run) -> None:
    persons = run.details["charts"]["persons"]
    _histogram(drawing, persons["counts"], persons["edges"], _("Reported score"))


def _histogram(drawing: Figure, counts: Sequence[int], edges: Sequence[float], label: str) -> None:
    axes = drawing.subplots()
    axes.bar(edges[:-1], counts, np.diff(edges), align="edge", edgecolor="white")
    axes.set(xlabel=label, ylabel=_("Candidates"))
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.grid(axis="x", visible=False)
