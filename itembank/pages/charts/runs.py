"""The charts of a run, by name."""

from collections.abc import Callable

from django.utils.translation import gettext as _
from matplotlib.figure import Figure

from itembank.analyses.models import Kind, Run
from itembank.errors import NotFound
from itembank.pages.charts import effects, items, pool
from itembank.pages.charts.canvas import chart, figure

WIDE, NARROW = (7.2, 3.3), (3.7, 3.1)
HALF = (4.8, 3.1)  # for two charts side by side
OF_RUN: dict[tuple[str, str], tuple[Callable[[Figure, Run], None], tuple[float, float]]] = {
    (Kind.CALIBRATION, "wright"): (pool.wright_map, HALF),
    (Kind.CALIBRATION, "information"): (pool.information, HALF),
    (Kind.CALIBRATION, "link"): (effects.link, HALF),
    (Kind.IMPORTED, "link"): (effects.link, HALF),
    (Kind.CLASSICAL, "scores"): (pool.percentages, HALF),
    (Kind.SCORES, "scores"): (pool.reported_scores, HALF),
    (Kind.DIF, "dif"): (effects.dif, WIDE),
    (Kind.POSITIONS, "positions"): (effects.positions, WIDE),
}
OF_ITEM = {"curves": items.curve, "options": items.options}


@chart
def draw(run: Run, name: str, item: str, narrow: bool) -> Figure:
    if name in OF_ITEM and item in run.details.get("charts", {}).get(name, ()):
        drawing = figure(*(NARROW if narrow else HALF))
        OF_ITEM[name](drawing, run, item)
    elif (run.kind, name) in OF_RUN and (name != "link" or run.details["link"]):
        plot, size = OF_RUN[run.kind, name]
        drawing = figure(*(NARROW if narrow else size))
        plot(drawing, run)
    else:
        raise NotFound(_("The run has no such chart."))
    return drawing
