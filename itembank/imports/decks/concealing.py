"""A slide made ready for drawing: without its key, and with what renderers would drop."""

from copy import deepcopy

from itembank.imports.decks.package import A, Element, P, find, flag, number, remove, tag
from itembank.imports.decks.paragraphs import stored_text
from itembank.imports.decks.slides import Slide
from itembank.imports.decks.styles import own_fill, placeholder, role
from itembank.imports.decks.text import Run


def conceal(slide: Slide) -> None:
    """Changes the slide's XML, so it comes after all reading."""
    xml = slide.part.xml
    _erase(slide.erased)
    slide.erased = []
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


def _erase(runs: list[Run]) -> None:
    """By place, since a symbol font's tick is stored under another code."""
    for run in sorted(runs, key=lambda run: -run.start):
        if (holder := find(run.element, "t")) is not None:
            text = stored_text(run.element)
            holder.text = text[: run.start] + text[run.start + len(run.text) :]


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
