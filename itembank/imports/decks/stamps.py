"""An exported item's exact content, kept in its last slide for as long as no slide is edited.

Slides cannot hold all of an item's HTML, so reading them alone would change it slightly.
"""

import hashlib
from typing import Any

import msgspec

from itembank.checksums import checksum
from itembank.imports.decks.package import Element, P, Part, append, attribute, find
from itembank.imports.decks.shapes import Shape
from itembank.imports.decks.slides import Slide
from itembank.imports.decks.text import block_html
from itembank.items.content import Content

_NAMESPACE = "urn:itembank:deck"
_EXTENSION = "{6F1D3B52-8C47-4E0A-9B35-2A7C51E9D804}"


class Stamp(msgspec.Struct):
    slides: str
    title: str
    content: Content


def put_stamp(slide: Element, stamp: Stamp) -> None:
    extension = append(append(slide, f"{P}extLst"), f"{P}ext", uri=_EXTENSION)
    append(extension, f"{{{_NAMESPACE}}}item").text = msgspec.json.encode(stamp).decode()


def valid_stamp(slides: list[Slide]) -> Stamp | None:
    text = slides[-1].part.xml.findtext(f"{P}extLst/{P}ext/{{{_NAMESPACE}}}item")
    try:
        stamp = msgspec.json.decode(text or "", type=Stamp)
    except msgspec.DecodeError:
        return None
    return stamp if stamp.content.response and stamp.slides == appearance(slides) else None


def appearance(slides: list[Slide]) -> str:
    """A checksum of all that the slides say, which saving the file again leaves as it is."""
    return checksum(
        [
            [
                slide.title,
                slide.notes,
                [_described(s, slide.part) for s in (*slide.body, *slide.squares, *slide.boxes)],
            ]
            for slide in slides
        ]
    )


def _described(shape: Shape, slide: Part) -> list[Any]:
    picture = slide.target(find(shape.element, "blipFill/blip"), "embed")
    crop = find(shape.element, "blipFill/srcRect")
    return [
        [round(length) for length in (shape.frame.left, shape.frame.top, shape.frame.width)],
        [block_html(part.paragraphs) for part in (shape, *shape.cells)],
        [shape.outline, shape.upright, [round(255 * channel) for channel in shape.fill or ()]],
        picture and hashlib.sha256(picture.data).hexdigest(),
        picture and attribute(find(shape.element, "*/cNvPr"), "descr"),
        [attribute(crop, side, "0") for side in "ltrb"],
    ]
