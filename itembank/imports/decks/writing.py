"""Items as a deck in the magenta convention, with their keys."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from django.utils.translation import gettext as _
from msgspec.structs import replace
from pptx.dml.color import RGBColor
from pptx.util import Pt

from itembank.banks.ids import DEFAULT_PATTERN, IdPattern
from itembank.errors import Refusal
from itembank.imports.decks.blank import new_deck, saved
from itembank.imports.decks.blocks import Block, blocks_of
from itembank.imports.decks.canvas import Canvas, Media, emus
from itembank.imports.decks.geometry import Box
from itembank.imports.decks.layout import LAST_RESORT, SCALES, lay_out, scale_for, sheets_of
from itembank.imports.decks.package import Deck
from itembank.imports.decks.slides import read_slide
from itembank.imports.decks.stamps import Stamp, appearance, put_stamp
from itembank.items.content import Content
from itembank.items.formats import Essay, Response, ShortAnswer
from itembank.items.markup import printable, recordings_in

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
    parts = iter(Deck("", saved(deck)).slides)
    for item, pages in written:
        slides = [read_slide(0, next(parts), ids) for _page in pages]
        stamp = Stamp(appearance(slides), item.title, replace(item.content, slides=()))
        put_stamp(pages[-1].element, stamp)
    return saved(deck)


def check_fits(item: DeckItem) -> None:
    if not item.content.response or not any(item.content.html):
        message = _("{item} has no content here, so it cannot be put on a slide.")
        raise Refusal(message.format(item=item.id or item.title))
    if any(map(recordings_in, item.content.html)):
        message = _("{item} holds audio or video, so it cannot be put on a slide.")
        raise Refusal(message.format(item=item.id or item.title))


def add_item(deck: Any, item: DeckItem, media: Media, notes: Sequence[str] = ()) -> list[Any]:
    """Returns its slides. A page too long for one slide takes several."""
    content, response = item.content, item.content.response
    check_fits(item)
    *pages, stimulus = [blocks_of(page) for page in content.pages or ("",)]
    asked = [*blocks_of(content.question, bold=True), *blocks_of(content.instruction)]
    if not scale_for(media, [*stimulus, *asked], response, SCALES):
        pages, stimulus = [*pages, stimulus], []
    sheets = [sheet for page in pages for sheet in sheets_of(page, media)]
    slides = [add_slide(deck, item, media, sheet, None) for sheet in sheets]
    slides.append(add_slide(deck, item, media, [*stimulus, *asked], response))
    if response and (notes := [*_notes(response), *notes]):
        slides[-1].notes_slide.notes_text_frame.text = printable("\n".join(notes))
    return slides


def add_slide(
    deck: Any, item: DeckItem, media: Media, blocks: list[Block], response: Response | None
) -> Any:
    scale = scale_for(media, blocks, response, SCALES + LAST_RESORT)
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
    lay_out(Canvas(media, scale, slide), blocks, response)
    return slide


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
