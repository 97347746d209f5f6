"""Items as a deck in the magenta convention, with their keys."""

import io
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import pptx
from django.utils.translation import gettext as _
from msgspec.structs import replace
from pptx.dml.color import RGBColor
from pptx.util import Pt

from itembank.banks.ids import DEFAULT_PATTERN, IdPattern
from itembank.errors import Refusal
from itembank.imports.decks.canvas import DARK, LIGHT, Canvas, Media, emus
from itembank.imports.decks.flow import Block, Image, Line, Span, blocks_of
from itembank.imports.decks.geometry import Box
from itembank.imports.decks.package import Deck, find
from itembank.imports.decks.slides import read_slide
from itembank.imports.decks.stamps import Stamp, appearance, put_stamp
from itembank.items.content import Content
from itembank.items.formats import (
    Choice,
    Essay,
    Matrix,
    MultipleChoice,
    Response,
    ShortAnswer,
    SingleChoice,
)
from itembank.items.markup import printable, recordings_in

PAGE = Box(0, 0, 960, 540)
BODY = Box(40, 84, 920, 524)
SCALES = (1, 0.89, 0.78, 0.67)
LAST_RESORT = (0.56, 0.45, 0.34, 0.23, 0.12)
_TITLE = Box(40, 22, 760, 72)
_ID = Box(760, 34, 930, 60)
_TITLE_ONLY = 5
_DEFAULT_IDS = IdPattern(DEFAULT_PATTERN)


class DeckItem(NamedTuple):
    id: str | None
    title: str
    content: Content


def write_deck(
    items: Iterable[DeckItem], read_media: Callable[[str], bytes], ids: IdPattern = _DEFAULT_IDS
) -> bytes:
    deck, media = new_deck(), Media(read_media)
    written = [(item, add_item(deck, item, media)) for item in items]
    if not written:
        raise Refusal(_("There are no items to put in a deck."))
    parts = Deck("", saved(deck)).slides
    start = 0
    for item, count in written:
        slides = [read_slide(0, part, ids) for part in parts[start : start + count]]
        start += count
        stamp = Stamp(appearance(slides), item.title, replace(item.content, slides=()))
        put_stamp(deck.slides[start - 1].element, stamp)
    return saved(deck)


def check_fits(item: DeckItem) -> None:
    if not item.content.response or not any(item.content.html):
        message = _("{item} has no content here, so it cannot be put on a slide.")
        raise Refusal(message.format(item=item.id or item.title))
    if any(map(recordings_in, item.content.html)):
        message = _("{item} holds audio or video, so it cannot be put on a slide.")
        raise Refusal(message.format(item=item.id or item.title))


def new_deck() -> Any:
    deck: Any = pptx.Presentation()
    stretch = PAGE.width / deck.slide_width.pt
    deck.slide_width, deck.slide_height = emus(PAGE)[2:]
    find(deck.element, "sldSz").attrib.pop("type", None)
    for page in (deck.slide_master, *deck.slide_layouts):
        for frame in page.element.iterfind(".//{*}spPr/{*}xfrm"):
            for element, name in ((find(frame, "off"), "x"), (find(frame, "ext"), "cx")):
                element.set(name, str(round(int(element.get(name)) * stretch)))
    style = find(deck.slide_master.element, "txStyles/titleStyle/lvl1pPr")
    style.set("algn", "l")
    find(style, "defRPr").attrib.update({"sz": "2800", "b": "1"})
    title = deck.slide_master.placeholders[0]
    title.left, title.top, title.width, title.height = emus(_TITLE)
    properties = deck.core_properties
    properties.title = properties.author = properties.last_modified_by = properties.comments = ""
    return deck


def saved(deck: Any) -> bytes:
    buffer = io.BytesIO()
    deck.save(buffer)
    return buffer.getvalue()


def add_item(deck: Any, item: DeckItem, media: Media, notes: Sequence[str] = ()) -> int:
    """Returns the number of slides. A page too long for one slide takes several."""
    content, response = item.content, item.content.response
    check_fits(item)
    *pages, stimulus = [blocks_of(page) for page in content.pages or ("",)]
    asked = [*blocks_of(content.question, bold=True), *blocks_of(content.instruction)]
    if not _scale(media, [*stimulus, *asked], response, SCALES):
        pages, stimulus = [*pages, stimulus], []
    sheets = [sheet for page in pages for sheet in _sheets(page, media)]
    for sheet in sheets:
        add_slide(deck, item, media, sheet, None)
    slide = add_slide(deck, item, media, [*stimulus, *asked], response)
    if response and (notes := [*_notes(response), *notes]):
        slide.notes_slide.notes_text_frame.text = printable("\n".join(notes))
    return len(sheets) + 1


def _sheets(page: list[Block], media: Media) -> list[list[Block]]:
    sheets: list[list[Block]] = []
    for block in page:
        if sheets and _scale(media, [*sheets[-1], block], None, SCALES[-1:]):
            sheets[-1].append(block)
        else:
            sheets.append([block])
    return sheets


def _scale(
    media: Media, blocks: list[Block], response: Response | None, scales: Iterable[float]
) -> float | None:
    """The first of the scales at which everything fits."""
    return next(
        (s for s in scales if _lay_out(Canvas(media, s), blocks, response) <= BODY.bottom), None
    )


def add_slide(
    deck: Any, item: DeckItem, media: Media, blocks: list[Block], response: Response | None
) -> Any:
    scale = _scale(media, blocks, response, SCALES + LAST_RESORT)
    if not scale:
        message = _("{item} has a table, question or list of options too long for a slide.")
        raise Refusal(message.format(item=item.id or item.title))
    slide = deck.slides.add_slide(deck.slide_layouts[_TITLE_ONLY])
    slide.shapes.title.text = printable(item.title)
    for run in slide.shapes.title.text_frame.paragraphs[0].runs if len(item.title) > 48 else ():
        run.font.size = Pt(16)
    if item.id:
        run = slide.shapes.add_textbox(*emus(_ID)).text_frame.paragraphs[0].add_run()
        run.text, run.font.size, run.font.color.rgb = item.id, Pt(14), RGBColor(110, 110, 110)
    _lay_out(Canvas(media, scale, slide), blocks, response)
    return slide


def _lay_out(canvas: Canvas, blocks: list[Block], response: Response | None) -> float:
    """Returns how far down the slide it reaches."""
    body, reach = BODY, BODY.top
    if picture := _side_picture(blocks, response):
        reach += canvas.blocks([picture], BODY._replace(left=570), centred=True)
        body, blocks = BODY._replace(right=560), [block for block in blocks if block is not picture]
    tallest = (230 if response else 380) * canvas.scale
    top = body.top + canvas.blocks(blocks, body._replace(bottom=body.top + tallest)) + 4
    return max(reach - 10, _answer_area(canvas, response, body._replace(top=top)))


def _side_picture(blocks: list[Block], response: Response | None) -> Image | None:
    """A modest picture that closes the stimulus stands beside the question and options."""
    if not isinstance(response, SingleChoice | MultipleChoice) or "<img" in "".join(
        response.options
    ):
        return None
    others = [block for block in blocks if not isinstance(block, Line)]
    if (
        len(others) != 1
        or not isinstance(picture := others[0], Image)
        or (picture.width or 0) > 480
    ):
        return None
    following = blocks[blocks.index(picture) + 1 :][:1]
    return (
        picture
        if following and isinstance(line := following[0], Line) and "b" in line.spans[0].tags
        else None
    )


def _answer_area(canvas: Canvas, response: Response | None, room: Box) -> float:
    top = room.top
    if isinstance(response, Matrix):
        return _matrix(canvas, response, top)
    if isinstance(response, Choice):
        return _options(canvas, response, top, room.right)
    if isinstance(response, ShortAnswer):
        canvas.marker(Box(47, top, 267, top + 34), LIGHT)
        unit = [Line([Span(printable(response.unit), frozenset())])] if response.unit else []
        canvas.blocks(unit, Box(272, top + 3, 600, top + 34))
        return top + 34
    if isinstance(response, Essay):
        bottom = max(min(top + 220, BODY.bottom), top + 90)
        canvas.marker(Box(47, top, 913, bottom), LIGHT)
        return bottom
    return top


def _square(canvas: Canvas, x: float, y: float, right: bool) -> None:
    half = max(canvas.size / 2, 3.1)
    canvas.marker(Box(x - half, y - half, x + half, y + half), DARK if right else LIGHT)


def _options(canvas: Canvas, response: Choice, top: float, right: float) -> float:
    options = [blocks_of(option) for option in response.options]
    if len(options) <= 5 and all(len(o) == 1 and isinstance(o[0], Image) for o in options):
        width = BODY.width / len(options)
        rooms = [
            Box(40 + i * width, top, 40 + (i + 1) * width, top + 170 * canvas.scale)
            for i in range(len(options))
        ]
        heights = [
            canvas.blocks(o, room, centred=True) for o, room in zip(options, rooms, strict=True)
        ]
        for index, room in enumerate(rooms):
            _square(canvas, room.x, top + max(heights) + 12, index in response.key_list)
        return top + max(heights) + 22
    for index, option in enumerate(options):
        _square(canvas, 58, top + 3.6 + canvas.size * 0.6, index in response.key_list)
        top += max(canvas.blocks(option, Box(74, top, right, top + 100 * canvas.scale)), 12)
    return top


def _matrix(canvas: Canvas, response: Matrix, top: float) -> float:
    count = len(response.options)
    width = min(130, 600 / count)
    lefts = [BODY.right - (count - index) * width for index in range(count)]
    tallest = 70 * canvas.scale
    top += max(
        canvas.blocks(blocks_of(option), Box(left, top, left + width, top + tallest), centred=True)
        for option, left in zip(response.options, lefts, strict=True)
    )
    for row, key in zip(response.rows, response.key, strict=True):
        for index, left in enumerate(lefts):
            _square(canvas, left + width / 2, top + 3.6 + canvas.size * 0.6, index == key)
        top += max(canvas.blocks(blocks_of(row), Box(BODY.left, top, lefts[0], top + tallest)), 9)
    return top


def _notes(response: Response) -> list[str]:
    """What the slide itself cannot say. The reader knows these words in English."""
    lines = []
    if isinstance(response, ShortAnswer):
        lines.append(f"Key: {response.key_text}")
        if response.tolerance is not None:
            lines.append(f"Tolerance: {response.tolerance}")
        if response.case_sensitive:
            lines.append("Case sensitive: yes")
    elif isinstance(response, Essay):
        lines.append(f"Points: {response.points}")
    elif len(response.key_list) == 1 and response.name != "single_choice":
        lines.append(f"Format: {response.name}")
    if getattr(response, "partial_credit", False):
        lines.append("Partial credit: yes")
    return lines
