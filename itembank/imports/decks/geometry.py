"""Boxes on a slide, in points, and the order in which a person reads them."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Protocol, TypeVar

from itembank.imports.decks.package import POINT, Element, find, flag, number


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def size(self) -> tuple[float, float]:
        return self.width, self.height

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    def grown(self, margin: float) -> "Box":
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def holds(self, other: "Box") -> bool:
        """Whether the other's centre lies inside."""
        return self.left <= other.x <= self.right and self.top <= other.y <= self.bottom

    def encloses(self, other: "Box") -> bool:
        return around([self.grown(3), other]) == self.grown(3)

    def gap_across(self, other: "Box") -> float:
        """Negative where the two overlap."""
        return max(self.left - other.right, other.left - self.right)

    def gap_down(self, other: "Box") -> float:
        return max(self.top - other.bottom, other.top - self.bottom)

    def gap(self, other: "Box") -> float:
        return max(self.gap_across(other), self.gap_down(other))

    def within(self, other: "Box") -> "Box":
        return Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


class Placed(Protocol):
    @property
    def box(self) -> Box: ...


T = TypeVar("T", bound=Placed)
Mapping = Callable[[complex], complex]


def stored_box(frame: Element, offset: str = "off", extent: str = "ext") -> Box:
    corner, size = find(frame, offset), find(frame, extent)
    left, top = number(corner, "x") / POINT, number(corner, "y") / POINT
    return Box(left, top, left + number(size, "cx") / POINT, top + number(size, "cy") / POINT)


def _turned(frame: Element) -> Mapping:
    box = stored_box(frame)
    centre, angle = complex(box.x, box.y), math.radians(number(frame, "rot") / 60000)
    across, down = (-1 if flag(frame, name) else 1 for name in ("flipH", "flipV"))
    turn = complex(math.cos(angle), math.sin(angle))
    return lambda z: centre + turn * complex((z - centre).real * across, (z - centre).imag * down)


def group_mapping(frame: Element, outer: Mapping) -> Mapping:
    """From the space of a group's children to the slide."""
    box, inner, turned = stored_box(frame), stored_box(frame, "chOff", "chExt"), _turned(frame)
    across = box.width / inner.width if inner.width else 1
    down = box.height / inner.height if inner.height else 1

    def mapping(z: complex) -> complex:
        x, y = box.left + (z.real - inner.left) * across, box.top + (z.imag - inner.top) * down
        return outer(turned(complex(x, y)))

    return mapping


def placed(frame: Element, outer: Mapping) -> tuple[Box, bool]:
    """The bounds on the slide, and whether the shape is neither turned nor mirrored there."""
    box, turned = stored_box(frame), _turned(frame)
    corners = [
        outer(turned(complex(x, y))) for y in (box.top, box.bottom) for x in (box.left, box.right)
    ]
    bounds = around(Box(z.real, z.imag, z.real, z.imag) for z in corners)
    return bounds, abs(corners[0] - complex(bounds.left, bounds.top)) < 0.5


def rows_of(things: Iterable[T]) -> list[list[T]]:
    """Rows from the top, each from the left, for things placed by hand."""
    rows: list[list[T]] = []
    for thing in sorted(things, key=lambda thing: thing.box.y):
        if rows and thing.box.y - rows[-1][0].box.y < 0.7 * rows[-1][0].box.height:
            rows[-1].append(thing)
        else:
            rows.append([thing])
    return [sorted(row, key=lambda thing: thing.box.x) for row in rows]


def reading_order(things: Sequence[T]) -> list[T]:
    """Bands from the top; within a band, columns from the left."""
    for start, end in ((1, 3), (0, 2)):
        parts: list[list[T]] = []
        reach = -math.inf
        for thing in sorted(things, key=lambda thing: thing.box[start]):
            if thing.box[start] >= reach - 4:
                parts.append([])
            parts[-1].append(thing)
            reach = max(reach, thing.box[end])
        if len(parts) > 1:
            return [thing for part in parts for thing in reading_order(part)]
    return sorted(things, key=lambda thing: (round(thing.box.top / 6), thing.box.left))
