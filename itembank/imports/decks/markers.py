"""The magenta shapes that say where an answer goes, and which of them are dark."""

import colorsys
from itertools import pairwise

from django.utils.translation import gettext as _

from itembank.imports.decks.geometry import Box, rows_of
from itembank.imports.decks.shapes import RECTANGLES, Shape
from itembank.imports.parsed import Fault

MAX_MARKERS = 400


def _magenta(shape: Shape) -> bool:
    if not shape.fill:
        return False
    hue, saturation, value = colorsys.rgb_to_hsv(*shape.fill)
    return 283 <= hue * 360 <= 332 and saturation >= 0.3 and value >= 0.2


def _square(box: Box) -> bool:
    shorter, longer = sorted((box.width, box.height))
    return shorter >= 6 and longer <= min(56, 1.6 * shorter)


def _same_size(one: Box, other: Box) -> bool:
    return abs(one.width - other.width) + abs(one.height - other.height) < 0.4 * one.width


def find_markers(
    shapes: list[Shape], title: Box | None, page: Box, *, keyed: bool
) -> tuple[list[Shape], list[Shape]]:
    """The option squares, from back to front, and the answer boxes."""
    shapes = [shape for shape in shapes if not title or not _adorns(shape.frame, title)]
    squares = _squares(shapes)
    if len(squares) == 1 and keyed and squares[0].frame.width > 28:
        return [], squares  # a box for one digit
    boxes = [
        box
        for box in _boxes(shapes, page)
        if not any(box.words or box.frame.holds(square.frame) for square in squares)
        if not (squares and any(_touches(box, other) for other in shapes))
    ]
    return squares, boxes


def _touches(box: Shape, other: Shape) -> bool:
    """As a bar touches its axis: then it is part of a drawing."""
    near = other is not box and box.frame.gap(other.frame) < 2
    return near and other.kind == "drawing" and not other.frame.encloses(box.frame)


def _adorns(box: Box, title: Box) -> bool:
    return box.height < 100 and box.top < title.y < box.bottom


def _in_line(one: Box, other: Box) -> bool:
    return min(abs(one.x - other.x) / one.width, abs(one.y - other.y) / one.height) < 0.8


def _squares(shapes: list[Shape]) -> list[Shape]:
    """An empty magenta table cell counts too. A stray square of another size does not."""
    small = [s for s in shapes if _magenta(s) and _square(s.frame) and len(s.words) <= 2]
    usual = [shape for shape in small if shape.outline in (*RECTANGLES, "ellipse")]
    if len(small) > MAX_MARKERS:
        raise Fault(
            "unclear_layout",
            _("The slide has more than {limit} magenta squares.").format(limit=MAX_MARKERS),
        )
    squares = [s for s in small if any(_same_size(s.frame, other.frame) for other in usual)]
    lined = [s for s in squares if any(o is not s and _in_line(s.frame, o.frame) for o in squares)]
    if lined:
        squares = [s for s in squares if any(_same_size(s.frame, other.frame) for other in lined)]
    cells = [cell for shape in shapes for cell in shape.cells if _magenta(cell) and not cell.words]
    return squares or (cells if 1 < len(cells) <= MAX_MARKERS else [])


def _boxes(shapes: list[Shape], page: Box) -> list[Shape]:
    """No rules, no bands along an edge, no panels behind other things."""
    return [
        shape
        for shape in shapes
        if _magenta(shape)
        and shape.outline in RECTANGLES
        and not _square(shape.frame)
        and shape.frame.height >= 14
        and shape.frame.width >= 30
        and page.grown(-5).encloses(shape.frame)
        and not any(
            other is not shape
            and (other.kind != "text" or other.words.strip("_. …"))
            and shape.frame.encloses(other.box)
            for other in shapes
        )
    ]


def visible(squares: list[Shape]) -> list[Shape]:
    """The markers in reading order. Of two on one spot, the upper one counts."""
    markers = [
        Shape(square.element, "drawing", square.frame, square.paragraphs, square.fill)
        for index, square in enumerate(squares)
        if not any(upper.frame.holds(square.frame) for upper in squares[index + 1 :])
    ]
    return [marker for row in rows_of(markers) for marker in row]


def check_alignment(markers: list[Shape], shapes: list[Shape]) -> None:
    """A stray marker would add an option. One in another colour would cost one, and be seen."""
    if not all(any(m is not o and _in_line(m.box, o.box) for o in markers) for m in markers):
        raise Fault(
            "unclear_layout",
            _("A magenta square is in no row or column with the others. Move or recolour it."),
        )
    for shape in shapes:
        if (
            shape.kind == "drawing"
            and shape.outline in RECTANGLES
            and any(
                _same_size(marker.box, shape.frame)
                and min(abs(marker.box.x - shape.frame.x), abs(marker.box.y - shape.frame.y)) < 5
                and marker.box.gap(shape.frame)
                < 1.5 * max(m.box.gap(n.box) for m, n in pairwise(markers))
                for marker in markers
            )
        ):
            raise Fault(
                "unclear_layout",
                _("A square in line with the options is not magenta. Recolour or remove it."),
            )


def dark_ones(markers: list[Shape]) -> list[int] | None:
    """The indexes of the dark markers; None where the shades do not part clearly into two.

    Darkness is the brightest channel. Lightness would take FF00FF beside FF33CC for a key.
    """
    values = [max(marker.fill or (1,)) for marker in markers]
    lightest = max(values)
    dark = [value for value in values if value < lightest - 0.08]
    if not dark:
        return []
    between = max(dark) > 0.7 and max(dark) - min(dark) > 0.14
    if between or lightest < 0.7 or max(dark) > min(lightest - 0.13, 0.85):
        return None
    return [index for index, value in enumerate(values) if value in dark]
