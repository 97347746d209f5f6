"""The figures of the demo's items."""

import io
from collections.abc import Callable

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

from itembank.items.pictures import Picture

INK, FILL, STRONG = "#1c2b33", "#d5ebe8", "#0d6b6b"


def draw(name: str) -> Picture:
    figure = Figure((4.6, 2.6), dpi=110, layout="constrained")
    FIGURES[name](figure.subplots())
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", bbox_inches="tight")
    return Picture.of(Image.open(buffer).convert("RGB"))


def _sketch(axes: Axes, labels: dict[str, tuple[float, float]]) -> None:
    axes.set_aspect("equal")
    axes.set_axis_off()
    for text, (x, y) in labels.items():
        axes.text(x, y, text, ha="center", va="center", fontsize=12, color=INK)


def _number_line(axes: Axes) -> None:
    axes.plot([-0.4, 5.4], [0, 0], color=INK)
    axes.vlines(range(6), -0.12, 0.12, color=INK)
    axes.annotate("", (3, 0.15), (3, 0.8), arrowprops={"color": STRONG, "width": 1.5})
    axes.set_ylim(-0.6, 0.9)
    _sketch(axes, {"2": (0, -0.4), "3": (5, -0.4)})


def _walk(axes: Axes) -> None:
    axes.plot([0, 30, 45, 75], [0, 2, 2, 5], color=STRONG, linewidth=2)
    axes.set(xlabel="Time (minutes)", ylabel="Distance (km)", xlim=(0, 75), ylim=(0, 5))
    axes.set_xticks(range(0, 76, 15))
    axes.grid(True)


def _dots(axes: Axes) -> None:
    for size, left in ((1, 0), (2, 4), (3, 9)):
        arm = range(1, size + 1)
        xs, ys = [left, *(left + i for i in arm), *[left] * size], [0, *[0] * size, *arm]
        axes.scatter(xs, ys, s=150, color=STRONG, clip_on=False)
    _sketch(axes, {"Figure 1": (0.5, -1.2), "Figure 2": (5, -1.2), "Figure 3": (10.5, -1.2)})


def _line(axes: Axes) -> None:
    axes.plot([0, 8], [3, -1], color=STRONG, linewidth=2)
    axes.axhline(0, color=INK, linewidth=1)
    axes.set(xlabel="x", ylabel="y", xlim=(0, 8), ylim=(-1, 4), aspect="equal", xticks=range(9))
    axes.grid(True)


def _triangle(axes: Axes) -> None:
    axes.fill([0, 6, 1.6], [0, 0, 4.4], facecolor=FILL, edgecolor=INK)
    _sketch(axes, {"70°": (0.8, 0.4), "45°": (4.8, 0.4), "x": (1.8, 3.6)})


def _floor(axes: Axes) -> None:
    axes.fill([0, 8, 8, 5, 5, 0], [0, 0, 3, 3, 6, 6], facecolor=FILL, edgecolor=INK)
    _sketch(axes, {"8 m": (4, -0.6), "6 m": (-0.9, 3), "5 m": (2.5, 6.5), "3 m": (8.9, 1.5)})


def _loans(axes: Axes) -> None:
    axes.bar(["Mon", "Tue", "Wed", "Thu", "Fri"], [25, 35, 20, 45, 30], color=STRONG)
    axes.set(ylabel="Books", yticks=range(0, 51, 5), axisbelow=True)
    axes.grid(True, axis="y")


def _spinner(axes: Axes) -> None:
    letters = "ABCABCAB"
    axes.pie(
        [1] * len(letters),
        labels=list(letters),
        colors=[{"A": "#8fcfc8", "B": "#ffe2a8", "C": "#ffffff"}[letter] for letter in letters],
        labeldistance=0.7,
        wedgeprops={"edgecolor": INK},
        textprops={"ha": "center", "fontsize": 12},
    )


FIGURES: dict[str, Callable[[Axes], None]] = {
    "number_line": _number_line,
    "walk": _walk,
    "dots": _dots,
    "line": _line,
    "triangle": _triangle,
    "floor": _floor,
    "loans": _loans,
    "spinner": _spinner,
}
