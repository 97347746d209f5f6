"""The pictures of a deck's items: their own, those cut from a slide, and the slides themselves."""

import io
import re
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Self

from django.utils.translation import gettext as _
from msgspec.structs import replace
from PIL import Image, ImageDraw

from itembank.errors import Refusal
from itembank.imports.archives import PHOTOGRAPHS, load_image
from itembank.imports.decks.answers import Spot
from itembank.imports.decks.copying import copy_of, is_drawable
from itembank.imports.decks.drafts import Draft
from itembank.imports.decks.figures import Figure, is_raster
from itembank.imports.decks.geometry import Box
from itembank.imports.decks.package import Deck, Part, find, number
from itembank.imports.decks.processes import libreoffice
from itembank.imports.decks.rendering import Rendering
from itembank.imports.decks.slides import Slide
from itembank.imports.parsed import Fault
from itembank.items.content import Content, Region, SlidePicture
from itembank.items.markup import MEDIA_NAME
from itembank.items.pictures import Picture

SLIDE_PIXELS = 1280
FIGURE_PIXELS_PER_POINT = 2.5
MAX_SIDE = 2400


class Illustrator:
    """Draws the slides of `drafts`. Any other draft gets stand-ins for its drawings.

    What gives their keys away must be concealed by now. `rejected` slides are for the preview.
    """

    def __init__(self, deck: Deck, drafts: list[Draft], rejected: list[Slide]) -> None:
        self._deck = deck
        self._drafts = drafts
        self._drawn = sorted(
            [*(slide for draft in drafts for slide in draft.slides), *rejected],
            key=lambda slide: slide.number,
        )
        self._pages = {slide.part: index for index, slide in enumerate(self._drawn)}
        self._boxes = {slide.part: slide.boxes for slide in self._drawn}
        self._own: dict[str, Picture] = {}
        self._slides: dict[Slide, Future[Picture]] = {}
        self._rendering: Rendering | None = None
        self._pool = ThreadPoolExecutor(2)

    def __enter__(self) -> Self:
        try:
            if self._drawn:
                self._draw()
        except BaseException as error:
            self.__exit__()
            if isinstance(error, Fault):
                raise Refusal(f"{self._deck.name}: {error}") from error
            raise
        return self

    def __exit__(self, *_error: object) -> None:
        self._pool.shutdown(cancel_futures=True)
        if self._rendering:
            self._rendering.close()

    def _draw(self) -> None:
        self._rendering = Rendering(copy_of(self._deck, self._drawn), len(self._drawn))
        for figure in (f for draft in self._drafts for f in draft.figures if f.source):
            with suppress(Refusal, ValueError):  # `finish` meets it again, and holds the item
                self._figure(figure)
        self._rendering.wait()
        for draft in self._drafts:
            for slide in draft.slides if _shows_faithfully(draft) else ():
                marked = slide is draft.slides[-1] and (slide.squares or slide.boxes)
                self._slides[slide] = self._pool.submit(
                    self._slide, slide, draft.spots if marked else []
                )

    def finish(self, draft: Draft) -> tuple[Content, tuple[Picture, ...]]:
        pictures = {figure.token: self._figure(figure) for figure in draft.figures}
        pictures |= {picture.name: picture for picture in draft.stored}
        content = draft.content.map_html(
            lambda html: re.sub(
                f'(?<=src="media/){MEDIA_NAME}', lambda match: pictures[match[0]].name, html
            )
        )
        drawn = {s: self._slides[s].result() for s in draft.slides if s in self._slides}
        slides = tuple(
            SlidePicture(
                picture.name, _regions(draft.spots, slide.page) if slide is draft.slides[-1] else ()
            )
            for slide, picture in drawn.items()
        )
        return replace(content, slides=slides), tuple(
            dict.fromkeys([*pictures.values(), *drawn.values()])
        )

    def _figure(self, figure: Figure) -> Picture:
        if figure.source:
            if figure.token not in self._own:
                self._own[figure.token] = _cropped(figure, figure.source)
            return self._own[figure.token]
        _check_drawable(figure)
        page = Box(0, 0, self._deck.width, self._deck.height)
        cut = figure.cut.within(page)
        scale = min(FIGURE_PIXELS_PER_POINT, MAX_SIDE / max(cut.width, cut.height))
        if not self._rendering or figure.slide not in self._pages:
            return _png(Image.new("RGB", (round(cut.width), round(cut.height)), "#e4e4e4"))
        image = self._rendering.picture(
            self._pages[figure.slide], page, cut, round(cut.width * scale)
        )
        if image.getcolors(1) and any(member.kind != "drawing" for member in figure.members):
            raise Fault("not_drawn", _("A figure came out blank. Replace it by a PNG picture."))
        for box in self._boxes[figure.slide]:  # what one covers may be its answer
            _draw_box(image, box.frame, cut, scale)
        return _png(image)

    def rejected(self, slide: Slide) -> Picture:
        return self._slide(slide, [Spot(marker.frame) for marker in (*slide.squares, *slide.boxes)])

    def _slide(self, slide: Slide, spots: list[Spot]) -> Picture:
        assert self._rendering
        scale = SLIDE_PIXELS / max(slide.page.width, slide.page.height)
        width = round(slide.page.width * scale)
        image = self._rendering.picture(self._pages[slide.part], slide.page, slide.page, width)
        for spot in spots:
            _draw_box(image, spot.box, slide.page, scale)
        return _png(image)


def _draw_box(image: Image.Image, box: Box, shown: Box, scale: float) -> None:
    edges = [(edge - start) * scale for edge, start in zip(box, shown[:2] * 2, strict=True)]
    ImageDraw.Draw(image).rectangle(edges, "white", "#666666", 2)


def _png(image: Image.Image) -> Picture:
    buffer = io.BytesIO()
    image.save(buffer, "PNG", compress_level=2)  # a third faster than the default, 7% larger
    return Picture(buffer.getvalue(), "png")


def _shows_faithfully(draft: Draft) -> bool:
    if not all(slide.faithful for slide in draft.slides):
        return False
    sources = (figure.source.data for figure in draft.figures if figure.source)
    return bool(libreoffice()) or all(
        data.startswith((b"\x89PNG", b"\xff\xd8")) for data in sources
    )


def _check_drawable(figure: Figure) -> None:
    for member in figure.members:
        files = [part.data for part in figure.parts[member] if not part.path.endswith(".xml")]
        if not all(map(is_drawable, files)):
            raise Fault(
                "not_drawn",
                _("A picture is damaged, too large or of a rare kind. Insert it as PNG."),
            )
        special = member.kind == "object" and find(member.element, "**/chart") is None
        if not libreoffice() and (special or not all(map(is_raster, files))):
            raise Fault(
                "not_drawn",
                _(
                    "SmartArt, embedded objects and EMF or WMF pictures need LibreOffice on the "
                    "server. Install it, or replace the figure by a PNG picture."
                ),
            )


def _cropped(figure: Figure, source: Part) -> Picture:
    """What the author cropped away is not stored. A negative crop is only a margin."""
    image = load_image(source.path.rpartition("/")[2], source.data)
    photograph = image.format in PHOTOGRAPHS
    crop = find(figure.element, "blipFill/srcRect")
    left, top, right, bottom = (max(number(crop, side), 0) / 1e5 for side in "ltrb")
    width, height = image.size
    image = image.crop(
        (
            round(left * width),
            round(top * height),
            round((1 - right) * width),
            round((1 - bottom) * height),
        )
    )
    image.thumbnail((MAX_SIDE, MAX_SIDE))
    return Picture.of(image, photograph=photograph)


def _regions(spots: list[Spot], page: Box) -> tuple[Region, ...]:
    regions = []
    for spot in spots:
        box = spot.box.within(page)
        shares = (
            box.left / page.width,
            box.top / page.height,
            box.width / page.width,
            box.height / page.height,
        )
        left, top, width, height = (round(min(max(share, 0), 1), 4) for share in shares)
        regions.append(Region(left, top, width, height, spot.option, spot.row))
    return tuple(regions)
