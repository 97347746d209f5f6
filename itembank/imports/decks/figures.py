"""Pictures, and drawings gathered with their labels into figures."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from html import escape

from django.utils.translation import gettext as _
from lxml import etree

from itembank.checksums import checksum
from itembank.imports.archives import describes
from itembank.imports.decks.geometry import Box, around, reading_order
from itembank.imports.decks.package import Part, R, attribute, find, tag
from itembank.imports.decks.shapes import Shape
from itembank.imports.decks.text import EQUATION, inline_html
from itembank.imports.parsed import Fault

PIXELS_PER_POINT = 4 / 3
_RASTER = (b"\x89PNG", b"\xff\xd8", b"GIF8", b"BM", b"II*\0", b"MM\0*", b"RIFF")


def is_raster(data: bytes) -> bool:
    return data.startswith(_RASTER)


@dataclass(eq=False)
class Figure(Shape):
    """Content names it by `token`, which comes from the file alone, until its pixels are made."""

    members: list[Shape] = field(default_factory=list)
    slide: Part | None = None

    @cached_property
    def source(self) -> Part | None:
        """The picture's own file, where that shows just what the slide shows."""
        first, blip = self.members[0], find(self.members[0].element, "blipFill/blip")
        is_alone = len(self.members) == 1 and not first.covers
        if not is_alone or blip is None or not first.upright or first.outline != "rect":
            return None
        part = self.slide.target(blip, "embed") if self.slide else None
        plain = all(
            tag(effect) in ("extLst", "alphaModFix") and not effect.attrib for effect in blip
        )
        return part if part and plain and is_raster(part.data) else None

    @cached_property
    def token(self) -> str:
        return f"{checksum([self._description(member) for member in self.members])}.png"

    def _description(self, member: Shape) -> list[object]:
        parts = [hashlib.sha256(part.data).hexdigest() for part in self.parts[member]]
        crop = find(member.element, "**/srcRect")
        if self.source:
            return [parts, {} if crop is None else dict(crop.attrib)]
        corner = (self.frame.left, self.frame.top) * 2
        place = [
            round(edge - start)
            for shape in (member, *(one for one in member.covers if one not in self.members))
            for edge, start in zip(shape.frame, corner, strict=True)
        ]
        looks = [
            (tag(e), sorted((k, v) for k, v in e.attrib.items() if not k.startswith(R)))
            for path in ("spPr", "style", "blipFill")
            if (properties := find(member.element, path)) is not None
            for e in properties.iter(etree.Element)
            if tag(e) not in ("off", "ext", "extLst")
        ]
        return [parts, place, looks, [inline_html(s.paragraphs) for s in (member, *member.cells)]]

    @cached_property
    def parts(self) -> dict[Shape, list[Part]]:
        """Each member's picture files, chart or SmartArt data."""
        assert self.slide
        return {m: [part for part in _linked(m, self.slide) if part] for m in self.members}

    @property
    def labels(self) -> list[str]:
        """The figure's words as HTML, so that a search finds them."""
        labels = []
        for member in reading_order(self.members):
            labels += [p.html for shape in (member, *member.cells) for p in shape.paragraphs]
            for part in self.parts[member] if member.kind == "object" else ():
                paragraphs = part.xml.iterfind(".//{*}p") if part.path.endswith(".xml") else ()
                texts = ("".join(t.text or "" for t in p.iterfind(".//{*}t")) for p in paragraphs)
                labels += [escape(text, quote=False) for text in texts if text.strip()]
        return labels

    @property
    def html(self) -> str:
        described = (attribute(find(m.element, "*/cNvPr"), "descr") for m in self.members)
        alt = next(filter(describes, described), "")
        alt = alt or " ".join(member.words for member in self.members).replace(EQUATION, "")
        width = max(round(self.cut.width * PIXELS_PER_POINT), 1)
        return (
            f'<img src="media/{self.token}" alt="{escape(" ".join(alt.split()))}" width="{width}">'
        )

    @property
    def cut(self) -> Box:
        """The part of the slide to show, with room for outlines and arrowheads."""
        return self.frame if self.source else self.frame.grown(4)


def members_of(block: Shape) -> list[Shape]:
    return block.members if isinstance(block, Figure) else [block]


def figure_of(members: list[Shape], slide: Part) -> Figure:
    frame = around(_extent(member) for member in members)
    return Figure(members[0].element, "figure", frame, members=members, slide=slide)


def _extent(shape: Shape) -> Box:
    if shape.kind != "text":
        return around([shape.frame, *(paragraph.box for paragraph in shape.paragraphs)])
    if shape.painted or not shape.upright:
        return shape.frame
    return shape.box.grown(3 + shape.box.width / 8).within(
        around([shape.frame, shape.box.grown(3)])
    )


def _linked(shape: Shape, slide: Part) -> list[Part | None]:
    """None stands for a part that the file lacks."""
    holders = shape.element.iter("{*}blip", "{*}chart", "{*}relIds")
    return [
        slide.target(e, "embed") or slide.target(e, "id") or slide.target(e, "dm") for e in holders
    ]


def check_showable(shapes: list[Shape], slide: Part) -> None:
    for shape in shapes:
        if list(shape.element.iter("{*}videoFile", "{*}audioFile", "{*}wavAudioFile")):
            raise Fault("unsupported", _("The slide has sound or video, which items cannot hold."))
        if None in _linked(shape, slide):
            raise Fault(
                "unreadable",
                _("A picture or chart is not in the file. Insert it instead of linking to it."),
            )
