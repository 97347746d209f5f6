"""Which shapes are decoration, and which belong together as one figure."""

import re

from itembank.imports.decks.figures import Figure, figure_of
from itembank.imports.decks.geometry import Box, around, reading_order
from itembank.imports.decks.package import Element, Part
from itembank.imports.decks.shapes import LETTERED, RECTANGLES, Shape
from itembank.imports.decks.wording import is_instruction

MAX_LABEL = 30


def decorations(
    shapes: list[Shape], markers: list[Shape], title: Box | None, page: Box
) -> list[Shape]:
    """Backgrounds, panels behind text, bands along an edge, and rules."""
    anchors = [marker.frame for marker in markers] + ([title] if title else [])
    anchors += [
        shape.box
        for shape in shapes
        if shape.kind == "text" and (len(shape.words) > MAX_LABEL or _is_option(shape, markers))
    ]

    def decorates(shape: Shape) -> bool:
        box = shape.frame
        if shape.kind == "picture":
            return box.area > 0.9 * page.area and any(box.encloses(anchor) for anchor in anchors)
        if shape.paragraphs or shape.outline not in (*RECTANGLES, "line", "straightConnector1"):
            return False
        if any(box.encloses(anchor) for anchor in anchors) or not page.grown(-5).encloses(box):
            return True
        if min(box.width, box.height) > 8:
            return False
        if markers and max(box.width, box.height) > 100 and _rules_off(box, markers):
            return True
        drawn = (s for s in shapes if s is not shape and (s.kind != "text" or s.frame.width < 80))
        long = box.width > 0.6 * page.width or box.height > 0.6 * page.height
        underlines = title is not None and box.top < title.bottom + 20
        return (long or underlines) and not any(box.gap(other.box) < 6 for other in drawn)

    return [shape for shape in shapes if shape.kind in ("drawing", "picture") and decorates(shape)]


def _rules_off(line: Box, markers: list[Shape]) -> bool:
    """Whether a line runs along the rows or columns of the markers."""
    area = around(marker.frame for marker in markers)
    if line.width > line.height:
        return line.gap_across(area) < 0 and line.gap_down(area) < 20 and line.width > area.width
    return line.gap_down(area) < 0 and line.gap_across(area) < 70 and line.height > area.height


def gather(shapes: list[Shape], markers: list[Shape], slide: Part, *, tight: bool) -> list[Shape]:
    """Texts and tables as they are, and figures in place of all else.

    With `tight`, only what touches belongs together, as when each option is a drawing.
    """
    loose = {group for marker in markers for group in marker.element.iterancestors()}
    clusters: list[list[Shape]] = []
    for shape in shapes:
        if _may_be_drawn(shape, markers):
            near = [c for c in clusters if any(_joined(shape, m, loose, tight) for m in c)]
            clusters = [cluster for cluster in clusters if cluster not in near]
            clusters.append([*(member for cluster in near for member in cluster), shape])
    clusters = [cluster for cluster in clusters if _is_figure(cluster, tight)]
    taken = {member for cluster in clusters for member in cluster}
    bounds = [around(member.frame for member in cluster) for cluster in clusters]
    rest: list[Shape] = []
    for shape in (shape for shape in shapes if shape not in taken):
        homes = [
            (box.gap(shape.box), index)
            for index, box in enumerate(bounds)
            if _is_label(shape, clusters[index], box, loose) and not _is_option(shape, markers)
        ]
        (clusters[min(homes)[1]] if homes else rest).append(shape)
    return rest + [figure_of(cluster, slide) for cluster in clusters]


def _may_be_drawn(shape: Shape, markers: list[Shape]) -> bool:
    if shape.kind == "table":
        return not any(shape.frame.grown(40).holds(marker.box) for marker in markers)
    if shape.kind != "text":
        return True
    worded = len(shape.words) > 4 * MAX_LABEL or _is_prose(shape, sentences=False)
    return shape.painted and not worded and not _is_option(shape, markers)


def _joined(one: Shape, other: Shape, loose: set[Element], tight: bool) -> bool:
    kinds, gap = {one.kind, other.kind}, one.frame.gap(other.frame)
    if kinds == {"text"}:
        return not tight and gap <= 16 and max(len(one.words), len(other.words)) <= MAX_LABEL
    if "drawing" not in kinds or "table" in kinds:
        return gap < -4
    return gap <= 2 if tight else gap <= 16 or _grouped(one, other, loose)


def _grouped(one: Shape, other: Shape, loose: set[Element]) -> bool:
    return any(group in other.groups and group not in loose for group in one.groups)


def _is_figure(cluster: list[Shape], tight: bool) -> bool:
    """Framed texts alone are a figure if they are tiles, or one box far larger than its label."""
    first = cluster[0]
    if any(member.kind not in ("text", "table") for member in cluster):
        return True
    if tight or first.kind == "table":
        return False
    roomy = len(first.words) <= MAX_LABEL and first.frame.height > 3 * first.box.height
    return len(cluster) > 1 or roomy


def _is_option(shape: Shape, markers: list[Shape]) -> bool:
    return any(
        shape.frame.gap_down(marker.box) < 0
        and -marker.box.width - 25 < shape.frame.left - marker.box.right < 25
        for marker in markers
    )


def _is_prose(shape: Shape, *, sentences: bool) -> bool:
    """A question, instruction or lettered option, which stays text however near a drawing."""
    words = shape.words
    ends = r".{8}[?!]$|\w\w:$" + (r"| .*\w\w\.$" if sentences else "")
    return bool(
        re.search(ends, words) or LETTERED.match(words) or is_instruction(shape.paragraphs[0])
    )


def _is_label(shape: Shape, cluster: list[Shape], box: Box, loose: set[Element]) -> bool:
    if shape.kind != "text" or shape.role:
        return False
    if len(cluster) == 1 and cluster[0].kind == "drawing" and LETTERED.match(shape.words):
        return False  # a ring around an option
    short = len(shape.words) <= MAX_LABEL and not _is_prose(shape, sentences=True)
    if box.encloses(shape.box) or (short and box.holds(shape.box)):
        return True
    if not short or all(member.kind in ("picture", "object") for member in cluster):
        return False
    return box.gap(shape.box) < 20 or any(_grouped(shape, member, loose) for member in cluster)


def merge_neighbours(blocks: list[Shape], obstacles: list[Box], slide: Part) -> list[Shape]:
    """Drawings with nothing else between them are one figure, and keep their arrangement."""
    drawn = [
        b for b in blocks if isinstance(b, Figure) and any(m.kind == "drawing" for m in b.members)
    ]
    rest = [block for block in blocks if block not in drawn]
    obstacles = [*obstacles, *(block.box for block in rest)]
    merged: list[Figure] = []
    for figure in reading_order(drawn):
        both = around([figure.box, merged[-1].box]) if merged else None
        if both and all(both.gap(box) >= 0 for box in obstacles):
            merged[-1] = figure_of(merged[-1].members + figure.members, slide)
        else:
            merged.append(figure)
    return [*rest, *merged]
