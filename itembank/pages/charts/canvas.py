"""The look that all charts share."""

import io
import threading
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

import matplotlib
from cycler import cycler
from django.http import HttpResponse
from matplotlib.figure import Figure

P = ParamSpec("P")
INK, MUTED, LINE = "#1c2b33", "#56666e", "#dde3e4"
ACCENT, WARN, BAD = "#0d6b6b", "#b26a00", "#b3261e"
SERIES = [ACCENT, "#c2571a", "#5b4bb3", "#a3306f", "#5c7a1e", "#2467b0", MUTED]

matplotlib.rcParams.update(
    {
        "axes.edgecolor": MUTED,
        "axes.grid": True,
        "axes.axisbelow": True,
        "axes.labelcolor": MUTED,
        "axes.prop_cycle": cycler(color=SERIES),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlesize": 10,
        "font.sans-serif": ["Arial", "Liberation Sans", "Helvetica", "DejaVu Sans"],
        "font.size": 10,
        "grid.color": LINE,
        "legend.frameon": False,
        "svg.fonttype": "none",
        "text.color": INK,
        "text.parse_math": False,  # labels are users' text
        "xtick.color": MUTED,
        "ytick.color": MUTED,
    }
)
_drawing = threading.Lock()  # matplotlib is not thread-safe


def figure(width: float = 7.2, height: float = 3.2) -> Figure:
    return Figure((width, height), layout="constrained")


def chart(draw: Callable[P, Figure]) -> Callable[P, HttpResponse]:
    """Turns a function that draws a figure into one that answers with it."""

    @wraps(draw)
    def respond(*args: P.args, **kwargs: P.kwargs) -> HttpResponse:
        buffer = io.BytesIO()
        with _drawing:
            draw(*args, **kwargs).savefig(buffer, format="svg", transparent=True)
        policy = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}
        return HttpResponse(buffer.getvalue(), content_type="image/svg+xml", headers=policy)

    return respond
