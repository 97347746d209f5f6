"""The copy of a deck that a renderer sees: no notes, and no link that leads outside."""

import io
import posixpath
import re
import zipfile

from lxml import etree
from PIL import Image

from itembank.errors import Refusal
from itembank.imports.archives import MAX_PIXELS
from itembank.imports.decks.figures import is_raster
from itembank.imports.decks.package import (
    Deck,
    Link,
    P,
    Part,
    R,
    append,
    attribute,
    remove,
)
from itembank.imports.decks.slides import Slide

_DRAWN = {
    *("officeDocument", "slide", "slideLayout", "slideMaster", "theme", "themeOverride"),
    *("tableStyles", "image", "chart", "chartUserShapes", "diagramData", "diagramLayout"),
    *("diagramQuickStyle", "diagramColors", "diagramDrawing"),
}
_UNDRAWN = (
    *("hlinkClick", "hlinkHover", "hlinkMouseOver", "externalData", "timing", "transition"),
    *("controls", "notesMasterIdLst", "handoutMasterIdLst", "embeddedFontLst", "custShowLst"),
    *("custDataLst", "svgBlip", "sectionLst", "videoFile", "audioFile", "media", "imgProps"),
)
_METAFILES = (b"\x01\0\0\0", b"\xd7\xcd\xc6\x9a", b"\x01\0\x09\0")
# Office's newer fonts would be replaced by a much wider one, and titles would wrap.
_NARROW_FONTS = re.compile(rb'typeface="(?:Aptos[^"]*|Calibri Light)"')
_PACKAGE = "http://schemas.openxmlformats.org/package/2006/"
_MAIN = "application/vnd.openxmlformats-officedocument.presentationml.presentation.main+xml"


def is_drawable(data: bytes) -> bool:
    """Judged by content, as a renderer does: an SVG under any name could point at other files."""
    if not is_raster(data):
        return data.startswith(_METAFILES)
    try:
        with Image.open(io.BytesIO(data)) as image:
            return image.width * image.height <= MAX_PIXELS
    except Exception:  # each of Pillow's decoders has errors of its own
        return False


def copy_of(deck: Deck, slides: list[Slide]) -> bytes:
    """Only those slides, and only the parts that drawing them needs."""
    wanted = {slide.part for slide in slides}
    for entry, part in zip(
        deck.main.xml.findall(f"{P}sldIdLst/{P}sldId"), deck.slides, strict=True
    ):
        if part not in wanted:
            remove(entry)
    buffer, queue, types = io.BytesIO(), [Link("", deck.part(""))], _ContentTypes(deck)
    seen = set()
    with zipfile.ZipFile(buffer, "w") as copy:
        while queue:
            kind, part = queue[-1].kind, queue.pop().part
            if part in seen:
                continue
            seen.add(part)
            links = {} if kind == "image" else _kept_links(part, wanted)
            queue += links.values()
            if links:
                copy.writestr(part.links_path, _links_xml(part, links))
            if part.path:
                copy.writestr(part.path, part.data if kind == "image" else _cleaned(part, links))
                types.add(part)
        copy.writestr("[Content_Types].xml", etree.tostring(types.xml))
    return buffer.getvalue()


def _kept_links(part: Part, slides: set[Part]) -> dict[str, Link]:
    return {
        name: link
        for name, link in part.links.items()
        if link.kind in _DRAWN
        and (link.kind != "slide" or (link.part in slides and part is part.deck.main))
        and (link.kind != "image" or _is_intact_picture(link.part))
    }


def _is_intact_picture(part: Part) -> bool:
    try:
        return is_drawable(part.data)
    except Refusal:
        return False


def _links_xml(part: Part, links: dict[str, Link]) -> bytes:
    root = etree.fromstring(f'<Relationships xmlns="{_PACKAGE}relationships"/>')
    for name, link in links.items():
        target = posixpath.relpath(f"/{link.part.path}", posixpath.dirname(f"/{part.path}"))
        append(
            root,
            f"{{{_PACKAGE}relationships}}Relationship",
            Id=name,
            Type=link.type,
            Target=f"./{target}" if ":" in target else target,
        )
    return etree.tostring(root)


def _cleaned(part: Part, links: dict[str, Link]) -> bytes:
    xml = part.xml
    etree.strip_elements(xml, *(f"{{*}}{name}" for name in _UNDRAWN))
    for element in xml.xpath("//*[@r:*]", namespaces={"r": R.strip("{}")}):
        for name, value in element.items():
            if name.startswith(R) and value not in links:
                del element.attrib[name]
    data = etree.tostring(xml, xml_declaration=True, encoding="UTF-8")
    return _NARROW_FONTS.sub(b'typeface="Calibri"', data)


class _ContentTypes:
    def __init__(self, deck: Deck) -> None:
        self._known = {
            (entry.get("PartName") or attribute(entry, "Extension")).lower(): attribute(
                entry, "ContentType"
            )
            for entry in deck.archive.xml("[Content_Types].xml")
        } | {f"/{deck.main.path}".lower(): _MAIN}  # shows and templates are drawn as presentations
        self.xml = etree.fromstring(f'<Types xmlns="{_PACKAGE}content-types"/>')
        links = "application/vnd.openxmlformats-package.relationships+xml"
        self._add("Default", Extension="rels", ContentType=links)

    def add(self, part: Part) -> None:
        name = f"/{part.path}"
        kind = self._known.get(name.lower()) or self._known.get(name.lower().rpartition(".")[2])
        self._add("Override", PartName=name, ContentType=kind or "application/xml")

    def _add(self, name: str, /, **attributes: str) -> None:
        append(self.xml, f"{{{_PACKAGE}content-types}}{name}", **attributes)
