"""The parts of a PowerPoint file and the links between them."""

import posixpath
from collections.abc import Callable
from functools import cache, cached_property
from typing import Any, NamedTuple
from urllib.parse import unquote

from django.utils.translation import gettext as _
from lxml import etree

from itembank.errors import Refusal
from itembank.imports.archives import Archive

MAX_SLIDES = 2000
POINT = 12700
A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
P = "{http://schemas.openxmlformats.org/presentationml/2006/main}"
R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
Element = Any  # lxml's stubs make every look-up optional and every attribute str or bytes


def tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def find(element: Element, path: str) -> Element:
    """The first match of a path without namespaces, in which `**` is any depth; else None."""
    return None if element is None else next(iter(_search(path)(element)), None)


@cache
def _search(path: str) -> Callable[[Element], Any]:
    steps = ({"*": "*", "**": ""}.get(n, f"*[local-name()='{n}']") for n in path.split("/"))
    return etree.XPath("./" + "/".join(steps))


def children(parent: Element, names: tuple[str, ...]) -> list[Element]:
    return [] if parent is None else [child for child in parent if tag(child) in names]


def spelt(elements: list[Element]) -> str:
    """Equal for equal elements."""
    return "".join(f"{tag(e)}{sorted(e.items())}" for one in elements for e in one.iter())


def attribute(element: Element, name: str, default: str = "") -> str:
    return default if element is None else element.get(name, default)


def number(element: Element, name: str, default: int = 0) -> int:
    return int(attribute(element, name) or default)


def flag(element: Element, name: str) -> bool:
    return attribute(element, name) in ("1", "true")


def remove(element: Element) -> None:
    if element is not None and element.getparent() is not None:
        element.getparent().remove(element)


def append(parent: Element, name: str, /, **attributes: str) -> Element:
    return etree.SubElement(parent, name, attributes)


class Link(NamedTuple):
    type: str
    part: "Part"

    @property
    def kind(self) -> str:
        return self.type.rpartition("/")[2]


class Part:
    def __init__(self, deck: "Deck", path: str) -> None:
        self.deck = deck
        self.path = path

    @property
    def data(self) -> bytes:
        return self.deck.archive.read(self.path)

    @cached_property
    def xml(self) -> Element:
        return self.deck.archive.xml(self.path)

    @property
    def links_path(self) -> str:
        folder, name = posixpath.split(self.path)
        return posixpath.join(folder, "_rels", f"{name}.rels")

    @cached_property
    def links(self) -> dict[str, Link]:
        """Only links to parts of the file itself: any other path or address does not exist."""
        archive, links = self.deck.archive, {}
        for link in archive.xml(self.links_path) if self.links_path in archive else ():
            target = posixpath.join("/", posixpath.dirname(self.path), attribute(link, "Target"))
            path = next((path for path in (target, unquote(target)) if path in archive), None)
            if path and link.get("TargetMode") != "External":
                part = self.deck.part(posixpath.normpath(path).lstrip("/"))
                links[attribute(link, "Id")] = Link(attribute(link, "Type"), part)
        return links

    def linked(self, kind: str) -> "Part | None":
        return next((link.part for link in self.links.values() if link.kind == kind), None)

    def target(self, element: Element, name: str) -> "Part | None":
        link = self.links.get(attribute(element, R + name))
        return link.part if link else None


class Deck:
    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        other_kind = Refusal(
            _(
                "{file} is not a PowerPoint presentation in the .pptx format, or has a password. "
                "Save it in PowerPoint as “PowerPoint Presentation (.pptx)”, without a password."
            ).format(file=name)
        )
        if not data.startswith(b"PK"):
            raise other_kind
        self.archive = Archive(name, data)
        self._parts: dict[str, Part] = {}
        main = self.part("").linked("officeDocument")
        if main is None or main.xml.tag != f"{P}presentation":
            raise other_kind
        self.main = main
        self.width, self.height = self._size()
        self.slides = self._slides()

    def part(self, path: str) -> Part:
        return self._parts.setdefault(path, Part(self, path))

    def _size(self) -> tuple[float, float]:
        sides = [attribute(find(self.main.xml, "sldSz"), side) for side in ("cx", "cy")]
        # PowerPoint's own range is 1 to 56 inches.
        if not all(s.isdecimal() and len(s) < 9 and 72 <= int(s) / POINT <= 4032 for s in sides):
            raise Refusal(_("{file} is damaged: its slides have no size.").format(file=self.name))
        return int(sides[0]) / POINT, int(sides[1]) / POINT

    def _slides(self) -> list[Part]:
        entries = self.main.xml.findall(f"{P}sldIdLst/{P}sldId")
        if not 0 < len(entries) <= MAX_SLIDES:
            raise Refusal(
                _("{file} has {count} slides. A deck needs from 1 to {limit}.").format(
                    file=self.name, count=len(entries), limit=MAX_SLIDES
                )
            )
        slides: dict[Part, None] = {}
        for position, entry in enumerate(entries, 1):
            if not (slide := self.main.target(entry, "id")) or slide in slides:
                raise Refusal(
                    _("{file} is damaged: slide {number} is missing.").format(
                        file=self.name, number=position
                    )
                )
            slides[slide] = None
        return list(slides)
