"""Where an item's text, pictures and answer area go on a slide, and how large they can be."""

from collections.abc import Iterable

from itembank.imports.decks.blocks import Block, Image, Line, Span, blocks_of
from itembank.imports.decks.canvas import DARK, LIGHT, Canvas, Media
from itembank.imports.decks.geometry import Box
from itembank.items.formats import (
    Choice,
    Essay,
    Matrix,
    MultipleChoice,
    Response,
    ShortAnswer,
    SingleChoice,
)
from itembank.items.markup import printable

BODY = Box(40, 84, 920, 524)
SCALES = (1, 0.89, 0.78, 0.67)
LAST_RESORT = (0.56, 0.45, 0.34, 0.23, 0.12)


def sheets_of(page: list[Block], media: Media) -> list[list[Block]]:
    sheets: list[list[Block]] = []
    for block in page:
        if sheets and scale_for(media, [*sheets[-1], block], None, SCALES[-1:]):
            sheets[-1].append(block)
        else:
            sheets.append([block])
    return sheets


def scale_for(
    media: Media, blocks: list[Block], response: Response | None, scales: Iterable[float]
) -> float | None:
    """The first of the scales at which everything fits."""
    return next(
        (s for s in scales if lay_out(Canvas(media, s), blocks, response) <= BODY.bottom), None
    )


def lay_out(canvas: Canvas, blocks: list[Block], response: Response | None) -> float:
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
