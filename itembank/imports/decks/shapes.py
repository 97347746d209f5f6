"""Everything that shows on a slide, as a flat list with true positions and colours."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate

from django.utils.translation import gettext as _

from itembank.imports.decks.geometry import Box, Mapping, around, group_mapping, placed
from itembank.imports.decks.package import POINT, Element, Part, attribute, find, flag, number, tag
from itembank.imports.decks.paragraphs import read_paragraphs
from itembank.imports.decks.styles import Colour, Styles, own_fill, role
from itembank.imports.decks.text import Paragraph, inline_html
from itembank.imports.parsed import Fault

MAX_SHAPES = 1000
MAX_SIZE = 100_000
RECTANGLES = ("rect", "roundRect", "flowChartProcess", "flowChartAlternateProcess")
LETTERED = re.compile(r"\(?[A-Ha-h][.)] ")
_SHAPES = ("sp", "pic", "cxnSp", "graphicFrame", "grpSp")


@dataclass(eq=False)
class Shape:
    """`kind` is text, picture, drawing, object (a chart, SmartArt and the like), table or cell."""

    element: Element
    kind: str
    frame: Box
    paragraphs: list[Paragraph] = field(default_factory=list)
    fill: Colour | None = None
    painted: bool = False
    outline: str = "rect"
    upright: bool = True
    role: str = ""
    groups: tuple[Element, ...] = ()
    rows: list[list["Shape"]] = field(default_factory=list)
    covers: list["Shape"] = field(default_factory=list)  # what lies over a picture

    @cached_property
    def box(self) -> Box:
        """Where it shows. A text box is often far larger than its text."""
        if self.kind in ("text", "cell") and self.paragraphs:
            return around(paragraph.box for paragraph in self.paragraphs)
        return self.frame

    @property
    def words(self) -> str:
        return " ".join(paragraph.words for paragraph in self.paragraphs)

    @property
    def cells(self) -> list["Shape"]:
        return [cell for row in self.rows for cell in row]


def without(blocks: list[Shape], paragraphs: list[Paragraph]) -> list[Shape]:
    """The blocks less those paragraphs. A text that has no others goes too."""
    rest = []
    for block in blocks:
        kept = [paragraph for paragraph in block.paragraphs if paragraph not in paragraphs]
        if len(kept) == len(block.paragraphs):
            rest.append(block)
        elif kept:
            rest.append(replace(block, paragraphs=kept))
    return rest


def read_shapes(slide: Part, styles: Styles) -> list[Shape]:
    """From back to front, without what is hidden, empty or parked beside the slide."""
    tree = find(slide.xml, "cSld/spTree")
    if tree is None:
        raise LookupError("spTree")  # reported like any other damage
    count = tree.xpath("count(.//*[local-name()='cNvPr' or local-name()='tc'])")
    if count > MAX_SHAPES or tree.xpath("string-length(.) + count(.//*)") > MAX_SIZE:
        raise Fault(
            "too_large",
            _(
                "The slide has more than {shapes} shapes and table cells, or more than {size} "
                "characters and elements. Split it, or replace its drawing by a picture."
            ).format(shapes=MAX_SHAPES, size=MAX_SIZE),
        )
    page = Box(0, 0, slide.deck.width, slide.deck.height)
    return [shape for shape in _walk(tree, lambda z: z, (), styles) if shape.frame.gap(page) < 0]


def _walk(
    parent: Element, outer: Mapping, groups: tuple[Element, ...], styles: Styles
) -> Iterator[Shape]:
    for element in parent:
        name = tag(element)
        if name == "AlternateContent":
            usable = (branch for branch in element if any(tag(e) in _SHAPES for e in branch))
            yield from _walk(next(usable, ()), outer, groups, styles)
        elif name not in _SHAPES or flag(find(element, "*/cNvPr"), "hidden"):
            continue
        elif name == "grpSp":
            inner = group_mapping(find(element, "grpSpPr/xfrm"), outer)
            yield from _walk(element, inner, (*groups, element), styles)
        elif shape := _shape(element, outer, styles):
            shape.groups = groups
            yield shape


def _shape(element: Element, outer: Mapping, styles: Styles) -> Shape | None:
    lineage = styles.lineage(element)
    frames = (find(each, path) for each in lineage for path in ("spPr/xfrm", "xfrm"))
    frame = next((frame for frame in frames if find(frame, "ext") is not None), None)
    # With no place of its own or to inherit, a shape is taken to fill the top of the slide.
    box, upright = (Box(0, 0, 720, 60), True) if frame is None else placed(frame, outer)
    shape = Shape(element, "drawing", box, upright=upright, role=role(element))
    if find(element, "spPr/custGeom") is not None:
        shape.outline = "custom"
    shape.outline = attribute(find(element, "spPr/prstGeom"), "prst", shape.outline)
    if tag(element) == "pic":
        shape.kind = "picture"
    elif (table := find(element, "graphic/graphicData/tbl")) is not None:
        shape.kind, shape.rows = "table", _rows(table, box, styles)
        shape.frame = around([box, *(cell.frame for cell in shape.cells)])
    elif tag(element) == "graphicFrame":
        shape.kind = "object"
    else:
        bodies = [find(each, "txBody/bodyPr") for each in lineage]
        body = find(element, "txBody")
        shape.paragraphs = read_paragraphs(body, box, styles, bodies, styles.lists(lineage))
        shape.fill = styles.fill(lineage)
        pictured = find(element, "spPr/blipFill") is not None
        shape.painted = bool(shape.fill) or pictured or _has_line(element)
        if not shape.paragraphs and (shape.role or not shape.painted) and not pictured:
            return None
        badge = shape.outline == "ellipse" and len(shape.words) <= 2 and box.width < 60
        framed = shape.outline in RECTANGLES or badge or LETTERED.match(shape.words)
        if shape.paragraphs and not pictured and (framed or not shape.painted):
            shape.kind = "text"
    return shape


def _has_line(element: Element) -> bool:
    if (fill := own_fill(find(element, "spPr/ln"))) is not None:
        return tag(fill) != "noFill"
    return bool(number(find(element, "style/lnRef"), "idx")) or tag(element) == "cxnSp"


def _rows(table: Element, box: Box, styles: Styles) -> list[list[Shape]]:
    widths = [number(column, "w") / POINT for column in table.iterfind("{*}tblGrid/{*}gridCol")]
    heights = [number(row, "h") / POINT for row in table.iterfind("{*}tr")]
    rows = _cells(table, box, widths, heights, styles)
    # Stored heights are minimums: what the frame has beyond them belongs to the rows that wrap.
    needs = [
        max(
            [
                0,
                *(
                    c.box.height + 7 - height
                    for c in row
                    if c.paragraphs and c.frame.height < height + 1
                ),
            ]
        )
        for row, height in zip(rows, heights, strict=True)
    ]
    if (spare := box.height - sum(heights)) > 2:
        shares = needs if any(needs) else [1.0] * len(needs)
        heights = [
            h + spare * share / sum(shares) for h, share in zip(heights, shares, strict=True)
        ]
        return _cells(table, box, widths, heights, styles)
    return rows


def _cells(
    table: Element, box: Box, widths: list[float], heights: list[float], styles: Styles
) -> list[list[Shape]]:
    xs, ys = list(accumulate(widths, initial=box.left)), list(accumulate(heights, initial=box.top))
    rows: list[list[Shape]] = []
    for r, row in enumerate(table.iterfind("{*}tr")):
        rows.append([])
        for c, cell in enumerate(row.iterfind("{*}tc")):
            if flag(cell, "hMerge") or flag(cell, "vMerge"):
                continue
            right = xs[min(c + number(cell, "gridSpan", 1), len(widths))]
            frame = Box(xs[c], ys[r], right, ys[min(r + number(cell, "rowSpan", 1), len(heights))])
            settings = find(cell, "tcPr")
            paragraphs = read_paragraphs(find(cell, "txBody"), frame, styles, [settings], [])
            rows[-1].append(
                Shape(cell, "cell", frame, paragraphs, styles.paint(own_fill(settings)))
            )
    return rows


def table_html(table: Shape) -> str:
    headed = flag(find(table.element, "**/tblPr"), "firstRow")
    rows = []
    for index, row in enumerate(table.rows):
        name = "th" if headed and not index else "td"
        cells = []
        for cell in row:
            spans = "".join(
                f' {html}="{span}"'
                for html, stored in (("colspan", "gridSpan"), ("rowspan", "rowSpan"))
                if (span := number(cell.element, stored)) > 1
            )
            cells.append(f"<{name}{spans}>{inline_html(cell.paragraphs)}</{name}>")
        rows.append(f"<tr>{''.join(cells)}</tr>")
    return f"<table><tbody>{''.join(rows)}</tbody></table>"
