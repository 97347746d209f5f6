"""Charts of differences: between groups, between positions, and from the bank."""

from collections.abc import Sequence

from django.utils.translation import gettext as _
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from itembank.analyses.models import Run
from itembank.pages.charts.canvas import ACCENT, BAD, MUTED

MOST_INTERVALS = 300
MOST_ITEM_LINES = 60


def dif(drawing: Figure, run: Run) -> None:
    """The items from the most favourable for the focal group to the least."""
    rows = [row for row in run.details["items"] if row["difference"] is not None]
    rows.sort(key=lambda row: row["difference"])
    axes = drawing.subplots()
    axes.axhline(0, color=MUTED, linewidth=0.8)
    for flagged, colour, label in ((False, ACCENT, _("Not flagged")), (True, BAD, _("Flagged"))):
        places = [place for place, row in enumerate(rows) if row["flagged"] == flagged]
        if places:
            axes.errorbar(
                [place + 1 for place in places],
                [rows[place]["difference"] for place in places],
                _intervals([rows[p]["se"] for p in places]) if len(rows) < MOST_INTERVALS else None,
                fmt="D" if flagged else "o",
                color=colour,
                markersize=4 if len(rows) < 60 else 2,
                elinewidth=0.7,
                label=label,
            )
    axes.set(xlabel=_("Items, by size of the difference"), ylabel=_("Harder by (logits)"))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    drawing.legend(loc="outside upper right", ncols=2)


def positions(drawing: Figure, run: Run) -> None:
    bands, axes = run.details["bands"], drawing.subplots()
    places = range(len(bands))
    if run.summary["best"] == "by_item":
        for row in sorted(run.details["items"], key=lambda row: -row["n"])[:MOST_ITEM_LINES]:
            own = [float("nan") if effect is None else effect for effect in row["effects"]]
            axes.plot(own, color=MUTED, linewidth=0.5, alpha=0.4)
    axes.axhline(0, color=MUTED, linewidth=0.8)
    effects, errors = [band["effect"] for band in bands], _intervals([b["se"] for b in bands])
    axes.errorbar(places, effects, errors, fmt="o-", color=ACCENT, capsize=4)
    names = ["–".join(map(str, sorted({band["first"], band["last"]}))) for band in bands]
    step = len(bands) // 12 + 1
    axes.set_xticks(places[::step], names[::step], fontsize=8)
    axes.set(xlabel=_("Position in the test"), ylabel=_("Harder by (logits)"))


def link(drawing: Figure, run: Run) -> None:
    found, axes = run.details["link"], drawing.subplots()
    dropped = [row for each in found["rounds"] for row in each["dropped"]]
    centre = found["items"][0]["banked"]
    axes.axline((centre, centre), slope=1, color=MUTED, linewidth=0.8)
    for rows, colour, marker, label in (
        (found["items"], ACCENT, "o", _("Carries the link")),
        (dropped, BAD, "D", _("Dropped")),
    ):
        if rows:
            banked, linked = ([row[name] for row in rows] for name in ("banked", "linked"))
            axes.scatter(banked, linked, 18, color=colour, marker=marker, label=label, zorder=3)
    axes.set(xlabel=_("Difficulty in the bank"), ylabel=_("Difficulty here, linked"))
    drawing.legend(loc="outside upper right", ncols=2)


def _intervals(errors: Sequence[float | None]) -> list[float]:
    return [1.96 * (error or 0) for error in errors]
