from collections.abc import Sequence

from django.utils.translation import gettext as _
from matplotlib.figure import Figure

from itembank.pages.charts.canvas import ACCENT, MUTED, chart, figure
from itembank.parameters.models import Adoption, ModelName

SHOWN = 12


@chart
def history(adoptions: Sequence[Adoption]) -> Figure:
    """The difficulty, and the slope where there is one, of each adoption with its 95% interval."""
    adoptions = adoptions[-SHOWN:]
    panels = {"b": _("Difficulty b")}
    if any(adoption.record.model != ModelName.RASCH for adoption in adoptions):
        panels["a"] = _("Slope a")
    drawing = figure(height=0.9 + 1.5 * len(panels))
    column = drawing.subplots(len(panels), squeeze=False, sharex=True)[:, 0]
    for axes, (name, label) in zip(column, panels.items(), strict=True):
        values = [getattr(adoption.record, name) for adoption in adoptions]
        axes.plot(values, color=MUTED, linewidth=0.8, linestyle=":")
        for place, adoption in enumerate(adoptions):
            error = getattr(adoption.record, f"se_{name}")
            colour = ACCENT if adoption.is_current else MUTED
            axes.errorbar(
                place, values[place], error and 1.96 * error, fmt="o", color=colour, capsize=4
            )
        low, high = axes.get_ylim()
        axes.set(ylabel=label, ylim=(low - 0.25, high + 0.25), xlim=(-0.6, len(values) - 0.4))
        axes.grid(axis="x", visible=False)
    labels = [f"{adoption.at:%Y-%m-%d}\nv{adoption.version.number}" for adoption in adoptions]
    column[-1].set_xticks(range(len(labels)), labels, fontsize=9 if len(labels) < 9 else 7)
    return drawing
