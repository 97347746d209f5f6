"""The paragraphs of a text box, with their looks and the places where they probably stand."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from itembank.imports.decks.equations import mathml
from itembank.imports.decks.geometry import Box
from itembank.imports.decks.package import (
    POINT,
    Element,
    M,
    attribute,
    children,
    find,
    number,
    spelt,
    tag,
)
from itembank.imports.decks.styles import Styles, own_fill
from itembank.imports.decks.symbols import in_unicode, is_symbolic
from itembank.imports.decks.text import (
    EQUATION,
    LETTER_WIDTH,
    LINE_HEIGHT,
    Paragraph,
    Run,
    line_count,
)
from itembank.items.markup import printable

EFFECTS = ("ln", "effectLst")  # of letters: an outline, a glow or a shadow
_INVISIBLE = re.compile("[\u200b\ufeff\xad\ufffc]")
_NUMBERINGS = {"alphaUc": "A", "alphaLc": "a", "romanUc": "I", "romanLc": "i"}


def read_paragraphs(
    body: Element, box: Box, styles: Styles, frames: list[Element], lists: list[Element]
) -> list[Paragraph]:
    """The non-empty paragraphs. `frames` are the body's own and inherited properties."""
    scale = number(find(frames[0], "normAutofit"), "fontScale", 100_000) / 1e5
    left, top, right, bottom = (
        int(_inherited(frames, name) or default) / POINT
        for name, default in (("lIns", 91440), ("tIns", 45720), ("rIns", 91440), ("bIns", 45720))
    )
    inner = Box(box.left + left, box.top + top, box.right - right, box.bottom - bottom)
    wraps = _inherited(frames, "wrap") != "none"
    paragraphs: list[Paragraph] = []
    counts: Counter[tuple[int, str]] = Counter()
    y = inner.top
    for index, element in enumerate(() if body is None else body.iterfind("{*}p")):
        level = number(find(element, "pPr"), "lvl")
        settings = [find(element, "pPr"), *(find(each, f"lvl{level + 1}pPr") for each in lists)]
        paragraph = _paragraph(element, settings, styles, scale)
        y += _space(settings, "spcBef", paragraph.size) if index else 0
        place = _place(paragraph, settings, inner._replace(top=y), wraps)
        y = place.bottom + _space(settings, "spcAft", paragraph.size)
        if paragraph.words:
            numbering, count = _numbering(settings, level, counts)
            paragraphs.append(replace(paragraph, box=place, numbering=numbering, count=count))
    drop = (inner.bottom - y) * {"ctr": 0.5, "b": 1}.get(_inherited(frames, "anchor"), 0)
    return [
        replace(p, box=p.box._replace(top=p.box.top + drop, bottom=p.box.bottom + drop))
        for p in paragraphs
    ]


def _inherited(elements: list[Element], name: str) -> str:
    return next((value for element in elements if (value := attribute(element, name))), "")


def _paragraph(
    element: Element, settings: list[Element], styles: Styles, scale: float
) -> Paragraph:
    defaults = [find(setting, "defRPr") for setting in settings]
    runs = tuple(_runs(element, defaults, styles))
    own = [find(element, "r/rPr"), find(element, "endParaRPr") if not runs else None]
    size = max(int(_inherited([*own, *defaults], "sz") or 1800) / 100 * scale, 1)
    indent = int(_inherited(settings, "marL") or 0) / POINT
    return Paragraph(runs, Box(0, 0, 0, 0), size, indent=indent, element=element)


def stored_text(run: Element) -> str:
    return _INVISIBLE.sub("", printable(run.findtext("{*}t") or ""))


def _runs(paragraph: Element, defaults: list[Element], styles: Styles) -> Iterator[Run]:
    for child in paragraph:
        if tag(child) == "br":
            yield Run("\n")
        elif tag(child) in ("r", "fld"):
            own = find(child, "rPr")
            text = stored_text(child)
            fonts = (attribute(find(own, name), "typeface") for name in ("latin", "sym"))
            yield Run(in_unicode(text, *fonts), _look([own, *defaults], styles), child)
        elif tag(child) == "AlternateContent" and len(child):
            yield from _runs(child[0], defaults, styles)
        else:
            for equation in child.iter(f"{M}oMath"):
                own = equation.find(".//{*}r/{*}rPr[@sz]")
                math = mathml(equation, tag(equation.getparent()) == "oMathPara")
                look = _look(
                    [equation.find(".//{*}solidFill/..") if own is None else own, *defaults], styles
                )
                yield Run(EQUATION, look - {"i"}, child, math)


def _look(properties: list[Element], styles: Styles) -> frozenset[str]:
    look = {
        html
        for html, name in (("b", "b"), ("i", "i"), ("u", "u"), ("s", "strike"))
        if _inherited(properties, name) not in ("", "0", "false", "none", "noStrike")
    }
    if baseline := number(properties[0], "baseline"):
        look.add("sup" if baseline > 0 else "sub")
    if (colour := styles.paint(own_fill(properties[0]))) and max(colour) > 0.1:
        look.add(f"colour:{colour}")
    if marker := styles.paint(find(properties[0], "highlight")):
        look.add(f"highlight:{marker}")
    if effects := [e for e in children(properties[0], EFFECTS) if len(e)]:
        look.add(f"effect:{spelt(effects)}")
    if (capitals := _inherited(properties, "cap")) not in ("", "none"):
        look.add(f"cap:{capitals}")
    if (font := attribute(find(properties[0], "latin"), "typeface")) and not is_symbolic(font):
        look.add(f"font:{font}")
    return frozenset({*look, f"size:{_inherited(properties, 'sz') or 1800}"})


def _space(settings: list[Element], name: str, size: float) -> float:
    space = next((e for setting in settings if (e := find(setting, f"{name}/*")) is not None), None)
    if space is not None and tag(space) == "spcPts":
        return number(space, "val") / 100
    return number(space, "val") / 1e5 * size * LINE_HEIGHT


def _place(paragraph: Paragraph, settings: list[Element], room: Box, wraps: bool) -> Box:
    left, size = room.left + paragraph.indent, paragraph.size
    text = paragraph.text.replace(EQUATION, "x" * 6).expandtabs(8)
    width = max(map(len, text.split("\n"))) * size * LETTER_WIDTH
    if wraps:
        width = min(width, max(room.right - left, size))
    line = _space(settings, "lnSpc", size) or size * LINE_HEIGHT
    lines = line_count(text, size, width + 1) + 0.8 * any(
        "<mfrac" in r.math for r in paragraph.runs
    )
    left += (room.right - left - width) * {"ctr": 0.5, "r": 1}.get(_inherited(settings, "algn"), 0)
    return Box(left, room.top, left + width, room.top + lines * line)


def _numbering(
    settings: list[Element], level: int, counts: Counter[tuple[int, str]]
) -> tuple[str, int]:
    bullets = (e for s in settings if s is not None for e in s)
    bullet = next(
        (e for e in bullets if tag(e) in ("buNone", "buAutoNum", "buChar", "buBlip")), None
    )
    scheme = f"{attribute(bullet, 'type')} {number(bullet, 'startAt', 1)}"
    for other in [key for key in counts if key[0] >= level and key != (level, scheme)]:
        del counts[other]
    if bullet is None or tag(bullet) != "buAutoNum":
        return ("" if bullet is None or tag(bullet) == "buNone" else "•"), 0
    counts[level, scheme] += 1
    return _NUMBERINGS.get(scheme[:7], "1"), counts[level, scheme] + number(
        bullet, "startAt", 1
    ) - 1
