"""Decks made as an author would make them. Lengths are in points, on a 960 by 540 slide."""

import io
import zipfile
from html import escape

import pptx
from lxml import etree
from PIL import Image
from pptx.dml.color import RGBColor
from pptx.enum.shapes import MSO_SHAPE
from pptx.oxml import parse_xml
from pptx.util import Pt

from itembank.banks.ids import DEFAULT_PATTERN, IdPattern
from itembank.imports.decks import read_deck

IDS = IdPattern(DEFAULT_PATTERN)
LIGHT, DARK = "FF00FF", "8B008B"
COLOURS = ("red", "green", "blue", "grey")
NAMESPACES = (
    'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" '
    'xmlns:a14="http://schemas.microsoft.com/office/drawing/2010/main" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)


def run(text, attributes="", children=""):
    """Text with properties. A line that starts with "<" is taken as such XML."""
    return f'<a:r><a:rPr sz="1800" {attributes}>{children}</a:rPr><a:t>{escape(text)}</a:t></a:r>'


def bold(text):
    return run(text, 'b="1"')


def equation(omml):
    return f"<a14:m><m:oMath>{omml}</m:oMath></a14:m>"


def png(colour, size=(60, 60), kind="PNG"):
    buffer = io.BytesIO()
    (colour if isinstance(colour, Image.Image) else Image.new("RGB", size, colour)).save(
        buffer, kind
    )
    return buffer.getvalue()


def opened(picture):
    return Image.open(io.BytesIO(picture.data)).convert("RGB")


def read(data, *, pictures=False, ids=IDS):
    return read_deck("deck.pptx", data, ids, pictures=pictures)


def repacked(data, change):
    """`change` gets each part's name and bytes, and returns the new bytes or None."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(buffer, "w") as new:
        for name in old.namelist():
            if (content := change(name, old.read(name))) is not None:
                new.writestr(name, content)
    return buffer.getvalue()


class Deck:
    def __init__(self, data=None):
        self.file = pptx.Presentation(io.BytesIO(data) if data else None)
        if not data:
            self.file.slide_width, self.file.slide_height = Pt(960), Pt(540)

    def slide(self, title="Colours", id="M0011121", notes="", layout=5):
        page = self.file.slides.add_slide(self.file.slide_layouts[layout])
        slide = Slide(page)
        if (heading := page.shapes.title) is not None:
            heading.text = title
            heading.left, heading.top, heading.width, heading.height = map(Pt, (40, 10, 700, 60))
        if id:
            slide.text(id, 800, 26, 130)
        if notes:
            page.notes_slide.notes_text_frame.text = notes
        return slide

    def question(self, **heading):
        slide = self.slide(**heading)
        slide.text([bold("Which colour is the sky?"), "Select the correct answer."], 40, 90, 500)
        return slide

    def item(self, key=2, options=COLOURS, **heading):
        slide = self.question(**heading)
        slide.options(options, key)
        return slide

    @property
    def data(self):
        buffer = io.BytesIO()
        self.file.save(buffer)
        return buffer.getvalue()

    def read(self, **options):
        return read(self.data, **options)

    def only(self, **options):
        """The deck's one item, which must be sound."""
        parsed = self.read(**options)
        assert not parsed.problems, parsed.problems
        (item,) = parsed.items
        assert not item.held, item.held
        return item

    def kinds(self, **options):
        """The kinds of all problems, held items included. Nothing may be importable."""
        parsed = self.read(**options)
        assert all(item.held for item in parsed.items), parsed.items
        return [p.kind for p in (*parsed.problems, *(item.held for item in parsed.items))]


class Slide:
    def __init__(self, page):
        self.page = page
        self.shapes = page.shapes

    def text(self, lines, x, y, width=400, height=None):
        lines = [lines] if isinstance(lines, str) else lines
        box = map(Pt, (x, y, width, height or 8 + 22 * len(lines)))
        shape = self.shapes.add_textbox(*box)
        shape.text_frame.word_wrap = True
        write(shape, lines)
        return shape

    def shape(self, x, y, width, height, colour="4472C4", kind="RECTANGLE", text=""):
        shape = self.shapes.add_shape(MSO_SHAPE[kind], *map(Pt, (x, y, width, height)))
        shape.shadow.inherit = False
        if colour:
            shape.fill.solid()
            shape.fill.fore_color.rgb = RGBColor.from_string(colour)
        else:
            shape.fill.background()
        if text:
            write(shape, [text])
        return shape

    def square(self, x, y, dark=False, colour=None):
        """Centred on the point."""
        return self.shape(x - 8, y - 8, 16, 16, colour or (DARK if dark else LIGHT))

    def squares(self, points, key):
        keys = key if isinstance(key, tuple) else (key,)
        return [self.square(x, y, index in keys) for index, (x, y) in enumerate(points)]

    def options(self, texts, key):
        self.squares(column(len(texts)), key)
        return [self.text(text, 75, 185 + 40 * index) for index, text in enumerate(texts)]

    def box(self, height=34, x=48, y=200, width=220, text=""):
        return self.shape(x, y, width, height, LIGHT, text=text)

    def picture(self, data, x, y, width=100, height=100):
        return self.shapes.add_picture(io.BytesIO(data), *map(Pt, (x, y, width, height)))

    def table(self, rows, x, y, widths, height=36, *, headed=False):
        box = map(Pt, (x, y, sum(widths), height * len(rows)))
        table = self.shapes.add_table(len(rows), len(widths), *box).table
        table.first_row = headed
        for index, width in enumerate(widths):
            table.columns[index].width = Pt(width)
        for r, row in enumerate(rows):
            for c, text in enumerate(row):
                table.cell(r, c).text = text
        return table

    def group(self, shapes):
        return self.shapes.add_group_shape(shapes)

    def line(self, *ends):
        return self.shapes.add_connector(1, *map(Pt, ends))


def column(count, step=40, top=200):
    return [(60, top + step * index) for index in range(count)]


def write(shape, lines):
    body = shape.text_frame._txBody
    etree.strip_elements(body, "{*}p")
    for line in lines:
        parts = (run(part) if part else "" for part in line.split("\n"))
        inner = line if line.startswith("<") else "<a:br/>".join(parts)
        body.append(parse_xml(f"<a:p {NAMESPACES}>{inner}</a:p>"))
    if any("<a14:m>" in line for line in lines):
        both = parse_xml(
            f'<mc:AlternateContent {NAMESPACES}><mc:Choice Requires="a14"/><mc:Fallback/>'
            "</mc:AlternateContent>"
        )
        shape.element.addprevious(both)
        both[0].append(shape.element)


def recolour(shape, colour):
    """`colour` is XML, such as a theme colour with its changes."""
    fill = shape.element.find("{*}spPr/{*}solidFill")
    fill[:] = parse_xml(f"<a:solidFill {NAMESPACES}>{colour}</a:solidFill>")[:]
