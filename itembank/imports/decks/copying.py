"""The copy of a deck that a renderer sees: no keys, no notes, and no link that leads outside."""

import io
import posixpath
import re
import zipfile
from copy import deepcopy

from lxml import etree
from PIL import Image

from itembank.errors import Refusal
from itembank.imports.archives import MAX_PIXELS
from itembank.imports.decks.figures import is_raster
from itembank.imports.decks.package import (
    A,
    Deck,
    Element,
    Link,
    P,
    Part,
    R,
    append,
    attribute,
    find,
    flag,
    number,
    remove,
    tag,
)
from itembank.imports.decks.slides import Slide
from itembank.imports.decks.styles import own_fill, placeholder, role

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


def conceal(slide: Slide) -> None:
    """Changes the slide's XML, so it comes after all reading."""
    xml = slide.part.xml
    for element in slide.concealed:
        if tag(element) == "tc":
            remove(own_fill(find(element, "tcPr")))
        elif tag(element) == "p":
            slide.faithful &= find(element.getparent(), "**/oMath") is None
            element[:] = []
        else:
            branch = element.getparent()
            remove(
                branch.getparent() if branch is not None and tag(branch) == "Choice" else element
            )
    for choice in list(xml.iter("{*}AlternateContent")):
        if find(choice, "**/oMath") is not None and not _show_stored_picture(choice):
            slide.faithful = False
            _show_as_text(choice)
    for frame in list(xml.iter(f"{P}graphicFrame")):
        if find(frame, "**/oleObj") is not None:
            _show_preview(frame)
    for shape in list(xml.iter(f"{P}sp", f"{P}pic", f"{P}grpSp", f"{P}cxnSp", f"{P}graphicFrame")):
        if flag(find(shape, "*/cNvPr"), "hidden") or role(shape) in ("sldNum", "dt"):
            remove(shape)


def _show_stored_picture(choice: Element) -> bool:
    """Renderers drop or stretch equations, but PowerPoint stores a picture of each such box."""
    shape = find(choice, "Fallback/sp")
    fill, frame = find(shape, "spPr/blipFill"), find(shape, "spPr/xfrm")
    if fill is None or find(frame, "off") is None or find(frame, "ext") is None:
        return False
    overhang = find(fill, "stretch/fillRect")
    for corner, size, start, end in (("x", "cx", "l", "r"), ("y", "cy", "t", "b")):
        before, after = number(overhang, start) / 1e5, number(overhang, end) / 1e5
        length, offset = number(find(frame, "ext"), size), number(find(frame, "off"), corner)
        find(frame, "off").set(corner, str(round(offset + before * length)))
        find(frame, "ext").set(size, str(round(length * (1 - before - after))))
    if overhang is not None:
        overhang.attrib.clear()
    remove(placeholder(shape))
    if find(shape, "spPr/prstGeom") is None:
        frame.addnext(frame.makeelement(f"{A}prstGeom", prst="rect"))
    choice.getparent().replace(choice, shape)
    return True


def _show_as_text(choice: Element) -> None:
    """Enough for a label in a drawing, though not for a picture of the whole slide."""
    shape = find(choice, "Fallback/*") if find(choice, "Fallback/**/t") is not None else None
    choice.getparent().replace(choice, find(choice, "Choice/*") if shape is None else shape)


def _show_preview(frame: Element) -> None:
    """An embedded or linked object is never opened: its stored picture takes its place."""
    picture = find(frame, "**/pic")
    if find(picture, "spPr") is None or find(frame, "xfrm") is None:
        remove(frame)
        return
    remove(find(picture, "spPr/xfrm"))
    place = deepcopy(find(frame, "xfrm"))
    place.tag = f"{A}xfrm"
    find(picture, "spPr").insert(0, place)
    frame.getparent().replace(frame, picture)


def is_drawable(part: Part) -> bool:
    """Judged by content, as a renderer does: an SVG under any name could point at other files."""
    data = part.data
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
        return is_drawable(part)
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
