"""Charts of one item."""

import numpy as np
from django.utils.translation import gettext as _
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from calibration.persons import expected_score
from itembank.analyses.curves import item_in
from itembank.analyses.models import Kind, Run
from itembank.pages.charts.canvas import SERIES


def curve(drawing: Figure, run: Run, structured_id: str) -> None:
    """What the model expects, and what groups of about equal size scored."""
    item = item_in(run.row(structured_id) or {})
    theta, observed, _n = np.array(run.details["charts"]["curves"][structured_id]).T
    grid = np.linspace(theta.min() - 1, theta.max() + 1, 81)
    axes = drawing.subplots()
    axes.plot(grid, expected_score([item], grid), linewidth=2, label=_("Expected"))
    axes.scatter(theta, observed, 28, color=SERIES[1], zorder=3, label=_("Observed"))
    axes.set(xlabel=_("Ability (logits)"), ylim=(-0.03 * item.max_score, 1.03 * item.max_score))
    axes.set_ylabel(_("Right answers") if item.max_score == 1 else _("Mean points"))
    if item.max_score == 1:
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.margins(x=0)
    drawing.legend(loc="outside upper right", ncols=2)


def options(drawing: Figure, run: Run, structured_id: str) -> None:
    found = run.details["charts"]["options"][structured_id]
    axes = drawing.subplots()
    for letter, shares in found["shares"].items():
        is_key = letter in found["key"]
        axes.plot(
            found["ability"],
            shares,
            marker="o" if is_key else ".",
            linewidth=2.6 if is_key else 1.2,
            linestyle="-" if is_key else "--",
            label=_("{letter} (key)").format(letter=letter) if is_key else letter,
        )
    measure = _("Score (%)") if run.kind == Kind.CLASSICAL else _("Ability (logits)")
    axes.set(xlabel=measure, ylabel=_("Chose the option"), ylim=(-0.03, 1.03))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    drawing.legend(loc="outside upper right", ncols=5, columnspacing=0.8, handlelength=1.3)
