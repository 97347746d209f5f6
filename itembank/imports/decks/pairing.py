"""Which text or picture belongs to which marker."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from django.utils.translation import gettext as _

from itembank.imports.decks.figures import members_of
from itembank.imports.decks.geometry import Box, around, reading_order, rows_of
from itembank.imports.decks.package import find, flag
from itembank.imports.decks.shapes import Shape
from itembank.imports.decks.text import Paragraph
from itembank.imports.decks.wording import asks, is_aside, is_instruction
from itembank.imports.parsed import Fault

# Each turns the slide so that the label lies to the right of its marker.
SIDES: dict[str, Callable[[Box], Box]] = {
    "right": lambda box: box,
    "left": lambda box: Box(-box.right, box.top, -box.left, box.bottom),
    "below": lambda box: Box(box.top, box.left, box.bottom, box.right),
    "above": lambda box: Box(-box.bottom, box.left, -box.top, box.right),
}
_REACH = {"right": 120, "left": 700, "below": 70, "above": 70}


@dataclass
class Pairing:
    """A label for each marker, and the blocks that are left."""

    labels: list[Shape]
    rest: list[Shape]
    distance: float


def pair(markers: list[Box], blocks: list[Shape], side: str) -> Pairing | None:
    """None unless every marker has a label of its own on that side."""
    shared: dict[Shape, list[int]] = {}
    total = 0.0
    for index, marker in enumerate(markers):
        found = [
            (distance, position)
            for position, block in enumerate(blocks)
            if (distance := _distance(marker, block, side, markers)) is not None
        ]
        if not found:
            return None
        total += min(found)[0]
        shared.setdefault(blocks[min(found)[1]], []).append(index)
    labels: dict[int, Shape] = {}
    rest = [block for block in blocks if block not in shared]
    for block, indexes in shared.items():
        if len(indexes) == 1:
            if len(block.paragraphs) > 1 and len(shared) < len(markers):
                return None  # where other boxes hold an option a line, this one lacks a marker
            labels[indexes[0]] = block
        elif divided := _divide(block, [markers[index] for index in indexes], side):
            labels.update(zip(indexes, divided[0], strict=True))
            rest += divided[1]
        else:
            return None
    return Pairing([labels[index] for index in range(len(markers))], rest, total / len(markers))


def _distance(marker: Box, block: Shape, side: str, markers: list[Box]) -> float | None:
    turn = SIDES[side]
    spot, ink, frame = turn(marker), turn(block.box), turn(around([block.frame, block.box]))
    if block.kind == "table" or not frame.top - 4 <= spot.y <= frame.bottom + 4:
        return None
    start = frame.left if side == "right" else ink.left
    if block.paragraphs and side == "right":
        if ink.right <= spot.right:
            return None
    elif start < spot.left - 4:
        return None
    if min(start, frame.left) - spot.right > _REACH[side]:
        return None
    for other in map(turn, markers):
        if spot.right < other.x < start + 4 and abs(other.y - spot.y) < spot.height * 0.7:
            return None
    astray = max(ink.top - spot.y, spot.y - ink.bottom, 0)
    if side in ("above", "below") and block.kind != "cell":
        astray /= 6
    return abs(start - spot.right) + 3 * astray + min(abs(ink.y - spot.y), 20) / 4


def _divide(block: Shape, markers: list[Box], side: str) -> tuple[list[Shape], list[Shape]] | None:
    """One text box that holds the labels of several markers, and perhaps the question too."""
    rows = rows_of([Shape(None, "drawing", marker) for marker in markers])
    for pieces in _divisions(block.paragraphs, in_rows=len(rows) < len(markers)):
        after: list[Paragraph] = []
        while len(pieces) > len(markers) and is_aside(pieces[-1][0]):
            after = pieces.pop() + after
        before = [paragraph for piece in pieces[: -len(markers)] for paragraph in piece]
        labels = [replace(block, paragraphs=piece) for piece in pieces[-len(markers) :]]
        if len(labels) < len(markers):
            continue
        if len(rows) < len(markers) and len(rows_of(labels)) != len(rows):
            continue
        if side in ("right", "left") and not _lines_up(labels, markers, block.frame):
            continue
        if not _starts_list([label.paragraphs[0] for label in labels], before):
            continue
        if len(before) == 1 and _on_first_line(markers[0], before[0]):
            continue  # it is an option, however much it looks like a question
        rest = [replace(block, paragraphs=part) for part in (before, after) if part]
        for piece in (*labels, *rest):
            piece.frame = piece.box
        return labels, rest
    return None


def _on_first_line(marker: Box, paragraph: Paragraph) -> bool:
    return paragraph.box.top < marker.y < paragraph.box.top + 0.9 * paragraph.size


def _starts_list(lines: list[Paragraph], before: list[Paragraph]) -> bool:
    """Whether the first line is an option and the one before it is none, or all are off by one."""
    asking = [line.words.endswith(("?", ":")) for line in lines]
    if asking[0] and not any(asking[1:]):
        return False
    if not before or is_instruction(before[-1]) or before[-1].indent < lines[0].indent:
        return True
    return asks(before[-1]) and not all(map(asks, lines))


def _divisions(paragraphs: list[Paragraph], *, in_rows: bool) -> Iterator[list[list[Paragraph]]]:
    if in_rows:
        yield [
            [part]
            for paragraph in paragraphs
            for part in paragraph.split(r"(?<!\s)(?: *[\t\n]\s*| {3,})")
        ]
        return
    yield [[paragraph] for paragraph in paragraphs]
    spaced = [paragraphs[:1]]
    for upper, lower in pairwise(paragraphs):
        if upper.element.getnext() is not lower.element:  # an empty paragraph lies between
            spaced.append([])
        spaced[-1].append(lower)
    yield [piece for piece in spaced if piece]
    yield [[line] for paragraph in paragraphs for line in paragraph.split("\n")]


def _lines_up(labels: list[Shape], markers: list[Box], frame: Box) -> bool:
    """The further down a box, the less sure is the estimate of where its text stands."""
    steps = [lower.y - upper.y for upper, lower in pairwise(markers) if lower.y - upper.y > 8]
    step = min(steps, default=25)
    misses = [
        max(label.box.top - marker.y, marker.y - label.box.bottom, 0)
        - 0.2 * abs(marker.y - frame.top)
        for label, marker in zip(labels, markers, strict=True)
    ]
    return max(misses) < 0.6 * step and sum(is_instruction(s.paragraphs[0]) for s in labels) != 1


def pair_options(
    markers: list[Box], blocks: list[Shape]
) -> tuple[list[list[Shape]], list[Shape]] | None:
    """Each marker's option, which may have several parts, such as a picture and its caption."""
    pairings = {side: found for side in SIDES if (found := pair(markers, blocks, side))}
    for sides in (("right", "left"), ("below", "above")):
        # Between two markers, a label belongs to the one that is clearly nearer.
        both = sorted(
            (side for side in sides if side in pairings), key=lambda s: pairings[s].distance
        )
        if len(both) < 2 or not set(pairings[both[0]].labels) & set(pairings[both[1]].labels):
            continue
        if pairings.pop(both[1]).distance < pairings[both[0]].distance + 8:
            del pairings[both[0]]
    if not pairings:
        return None
    side = min(pairings, key=lambda side: pairings[side].distance - 40 * (side == "right"))
    return widened(markers, pairings[side])


def widened(
    markers: list[Box], pairing: Pairing, sides: Iterable[str] = SIDES
) -> tuple[list[list[Shape]], list[Shape]]:
    """Each label with the further parts that all of them have, and the blocks that are left."""
    options, rest = [[label] for label in pairing.labels], pairing.rest
    while more := _next_parts(markers, options, rest, sides):
        options = [[*option, part] for option, part in zip(options, more, strict=True)]
        rest = [block for block in rest if block not in more]
    return [reading_order(option) for option in options], rest


def _next_parts(
    markers: list[Box], options: list[list[Shape]], blocks: list[Shape], sides: Iterable[str]
) -> list[Shape]:
    """One more block for every option, all on the same side and close by."""
    extents = [
        around([marker, *(part.box for part in option)])
        for marker, option in zip(markers, options, strict=True)
    ]
    for side in sides:
        pairing = pair(extents, blocks, side)
        if pairing and all(label in blocks for label in pairing.labels):
            gaps = [
                box.gap(label.frame) for box, label in zip(extents, pairing.labels, strict=True)
            ]
            if side == "right" or max(gaps) < 40 or pairing.labels[0].kind == "cell":
                return pairing.labels
    return []


def check_for_unmarked(labels: list[Shape], rest: list[Shape]) -> None:
    """A text or picture set just like the labels is an option whose square is missing."""
    steps = [(abs(b.frame.x - a.frame.x), abs(b.box.y - a.box.y)) for a, b in pairwise(labels)]
    step = Box(0, 0, *map(max, zip(*steps, strict=True)))
    texts = [m for b in rest for m in members_of(b) if m.kind == "text" and m is not b]
    for block in (*rest, *texts):
        if _heads_table(block) or any(asks(p) or is_aside(p) for p in block.paragraphs):
            continue
        later = block.box.y > labels[0].box.y
        if any(_set_alike(block, label, step, later) for label in labels):
            message = _("“{text}” looks like an option but has no magenta square.")
            raise Fault("unclear_layout", message.format(text=block.words or _("A picture")))


def _heads_table(block: Shape) -> bool:
    row = block.element.getparent()
    if block.kind != "cell" or row is not find(row.getparent(), "tr"):
        return False
    return flag(find(row.getparent(), "tblPr"), "firstRow")


def _set_alike(block: Shape, label: Shape, step: Box, later: bool) -> bool:
    one, other = block.frame, label.frame
    sizes = [[paragraph.size for paragraph in shape.paragraphs[:1]] for shape in (block, label)]
    if block.kind != label.kind or sizes[0] != sizes[1]:
        return False
    stacked = abs(one.left - other.left) < 4 and abs(one.y - other.y) < 1.3 * step.height
    abreast = abs(one.top - other.top) < 4 and abs(one.x - other.x) < 1.3 * step.width
    sized = abs(one.width / other.width - 1) < 0.1 and abs(one.height / other.height - 1) < 0.2
    return (stacked and later) or (sized and (abreast or (stacked and bool(block.words))))
