"""Texts, pictures, tables and markers, measured and placed on a slide that is being written."""

import io
from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import cache
from html import escape
from itertools import accumulate, groupby
from typing import Any

from lxml import etree
from pptx.dml.color import RGBColor
from pptx.enum.shapes import MSO_SHAPE
from pptx.util import Emu

from itembank.imports.archives import load_image, parse_xml
from itembank.imports.decks.blocks import Block, Cell, Image, Line, Span, Table
from itembank.imports.decks.geometry import Box
from itembank.imports.decks.office_math import omml
from itembank.imports.decks.package import POINT, A, Element, M, append, find
from itembank.imports.decks.text import LINE_HEIGHT, line_count

LIGHT, DARK = "FF00FF", "8B008B"
FONT_SIZE = 18
_A14 = "http://schemas.microsoft.com/office/drawing/2010/main"
_MC = "http://schemas.openxmlformats.org/markup-compatibility/2006"
_NAMESPACES = f'xmlns:a="{A.strip("{}")}" xmlns:m="{M.strip("{}")}" xmlns:a14="{_A14}"'
_ATTRIBUTES = {
    "b": 'b="1"',
    "i": 'i="1"',
    "u": 'u="sng"',
    "s": 'strike="sngStrike"',
    "sup": 'baseline="30000"',
    "sub": 'baseline="-25000"',
}
_SCHEMES = {"A": "alphaUcParenR", "a": "alphaLcParenR", "I": "romanUcPeriod", "i": "romanLcPeriod"}


class Media:
    def __init__(self, read: Callable[[str], bytes]) -> None:
        self.read = cache(read)
        self.size = cache(lambda name: load_image(name, self.read(name)).size)


class Canvas:
    """With no `slide` nothing is placed, and each method still returns the height it needs."""

    def __init__(self, media: Media, scale: float, slide: Any = None) -> None:
        self.media = media
        self.scale = scale
        self.slide = slide
        self.size = max(round(FONT_SIZE * scale), 1)

    def blocks(self, blocks: Sequence[Block], room: Box, *, centred: bool = False) -> float:
        """One below the other, from the top of `room`, whose height limits only pictures."""
        y = room.top
        for _kind, alike in groupby(blocks, type):
            group = list(alike)
            here = Box(room.left, y, room.right, y + room.height)
            if lines := [block for block in group if isinstance(block, Line)]:
                y += self._text(lines, here, centred) + 8 * self.scale
            for block in group:
                here = Box(room.left, y, room.right, y + room.height)
                if isinstance(block, Image):
                    y += self._picture(block, here, centred) + 10 * self.scale
                elif isinstance(block, Table):
                    y += self._table(block, here) + 14 * self.scale
        return y - room.top

    def marker(self, box: Box, colour: str) -> None:
        if self.slide:
            shape = self.slide.shapes.add_shape(MSO_SHAPE.RECTANGLE, *emus(box))
            shape.fill.solid()
            shape.fill.fore_color.rgb = RGBColor.from_string(colour)
            shape.line.fill.background()
            shape.shadow.inherit = False

    def _height(self, lines: Sequence[Line], width: float) -> float:
        # The margins allow for wide letters, and for equations that are taller than a line.
        count = sum(
            line_count(line.text, self.size * 1.08, width - 15 - 30 * bool(line.numbering))
            + any(span.math is not None for span in line.spans) * 0.8
            for line in lines
        )
        return count * self.size * LINE_HEIGHT + (len(lines) - 1) * self.size / 3 + 7.2

    def _text(self, lines: list[Line], room: Box, centred: bool) -> float:
        height = self._height(lines, room.width)
        if self.slide:
            shape = self.slide.shapes.add_textbox(*emus(room._replace(bottom=room.top + height)))
            shape.text_frame.word_wrap = True
            self._write(shape.element, [(find(shape.element, "txBody"), lines)], centred)
        return height

    def _picture(self, image: Image, room: Box, centred: bool = False) -> float:
        pixels = self.media.size(image.media)
        width = min((image.width or pixels[0] * 3 / 4) * self.scale, room.width - 14)
        width = min(width, room.height * pixels[0] / pixels[1])
        height = width * pixels[1] / pixels[0]
        if self.slide:
            left = room.x - width / 2 if centred else room.left + 7
            box = Box(left, room.top, left + width, room.top + height)
            data = io.BytesIO(self.media.read(image.media))
            picture = self.slide.shapes.add_picture(data, *emus(box))
            find(picture.element, "*/cNvPr").set("descr", image.alt)
        return height

    def _table(self, table: Table, room: Box) -> float:
        rows, columns = table.shape
        wants = [60.0] * columns
        for cell in (cell for cell in table.cells if cell.columns == 1):
            texts = (
                len(b.text) * self.size * 0.6 + 24 if isinstance(b, Line) else 150
                for b in cell.blocks
            )
            wants[cell.column] = max([wants[cell.column], *(min(want, 420) for want in texts)])
        shrink = min((room.width - 14) / sum(wants), 1)
        xs = list(accumulate((want * shrink for want in wants), initial=room.left + 7))
        heights = [self.size * LINE_HEIGHT + 7.2] * rows
        measure = Canvas(self.media, self.scale)
        for cell in table.cells:
            need = measure._cell(cell, Box(xs[cell.column], 0, xs[cell.column + cell.columns], 0))
            heights[cell.row] = max(heights[cell.row], need)
        if self.slide:
            self._place_table(table, xs, list(accumulate(heights, initial=room.top)))
        return sum(heights)

    def _cell(self, cell: Cell, box: Box) -> float:
        """Places the cell's pictures, which float over the table below its text."""
        lines = [block for block in cell.blocks if isinstance(block, Line)]
        y = box.top + (self._height(lines, box.width) if lines else 4)
        for image in (block for block in cell.blocks if isinstance(block, Image)):
            y += self._picture(image, Box(box.left, y, box.right, y + 110 * self.scale)) + 4
        return y - box.top

    def _place_table(self, table: Table, xs: list[float], ys: list[float]) -> None:
        frame = self.slide.shapes.add_table(*table.shape, *emus(Box(xs[0], ys[0], xs[-1], ys[-1])))
        grid = frame.table
        grid.first_row = table.headed
        for index, column in enumerate(grid.columns):
            column.width = Emu(round((xs[index + 1] - xs[index]) * POINT))
        for index, row in enumerate(grid.rows):
            row.height = Emu(round((ys[index + 1] - ys[index]) * POINT))
        bodies = []
        for cell in table.cells:
            target = grid.cell(cell.row, cell.column)
            if cell.rows * cell.columns > 1:
                target.merge(grid.cell(cell.row + cell.rows - 1, cell.column + cell.columns - 1))
            lines = [block for block in cell.blocks if isinstance(block, Line)]
            bodies.append((target.text_frame._txBody, lines or [Line()]))
            self._cell(cell, Box(xs[cell.column], ys[cell.row], xs[cell.column + cell.columns], 0))
        self._write(frame.element, bodies, centred=False)

    def _write(
        self, shape: Element, bodies: list[tuple[Element, list[Line]]], centred: bool
    ) -> None:
        """A shape with equations gets a twin for other programs, which has them as text."""

        def fill(equations: bool) -> None:
            for body, lines in bodies:
                etree.strip_elements(body, f"{A}p")
                body.extend(self._paragraph(line, centred, equations) for line in lines)

        fill(equations=False)
        if any(s.math is not None for _body, lines in bodies for line in lines for s in line.spans):
            twin = deepcopy(shape)
            fill(equations=True)
            # Under the usual prefix, a14, LibreOffice would pass over the twin.
            both = etree.Element(f"{{{_MC}}}AlternateContent", nsmap={"mc": _MC, "d14": _A14})
            shape.addprevious(both)
            append(both, f"{{{_MC}}}Choice", Requires="d14").append(shape)
            append(both, f"{{{_MC}}}Fallback").append(twin)

    def _paragraph(self, line: Line, centred: bool, equations: bool) -> Element:
        settings = f'<a:spcBef><a:spcPts val="{self.size * 33}"/></a:spcBef>'
        if line.numbering == "•":
            settings += '<a:buChar char="•"/>'
        elif line.numbering:
            scheme = _SCHEMES.get(line.numbering, "arabicPeriod")
            settings += f'<a:buAutoNum type="{scheme}" startAt="{line.start}"/>'
        place = ' marL="342900" indent="-342900"' * bool(line.numbering) + ' algn="ctr"' * centred
        runs = "".join(self._run(span, equations) for span in line.spans)
        end = f'<a:endParaRPr sz="{self.size * 100}"/>'
        xml = f"<a:p {_NAMESPACES}><a:pPr{place}>{settings}</a:pPr>{runs}{end}</a:p>"
        return parse_xml("", xml.encode())

    def _run(self, span: Span, equations: bool) -> str:
        size = f'sz="{self.size * 100}"'
        if span.math is not None and equations:
            math = f"<m:oMath>{omml(span.math)}</m:oMath>".replace("<a:rPr>", f"<a:rPr {size}>")
            alone = span.math.get("display") == "block"
            return f"<a14:m>{f'<m:oMathPara>{math}</m:oMathPara>' if alone else math}</a14:m>"
        tags = span.tags - {"sub"} if "sup" in span.tags else span.tags
        settings = f"<a:rPr {' '.join([size, *(_ATTRIBUTES[tag] for tag in sorted(tags))])}/>"
        runs = (
            f"<a:r>{settings}<a:t>{escape(t)}</a:t></a:r>" if t else ""
            for t in span.text.split("\n")
        )
        return f"<a:br>{settings}</a:br>".join(runs)


def emus(box: Box) -> list[Emu]:
    return [Emu(round(length * POINT)) for length in (box.left, box.top, box.width, box.height)]
