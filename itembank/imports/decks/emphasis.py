"""Looks that single out an option, such as bold, a fill or a tick, and how they are levelled."""

import re
from collections import Counter
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace

from lxml import etree

from itembank.imports.decks.package import A, Element, attribute, find, remove, tag
from itembank.imports.decks.shapes import Shape
from itembank.imports.decks.slides import Slide
from itembank.imports.decks.styles import FILLS
from itembank.imports.decks.symbols import is_symbolic
from itembank.imports.decks.text import Paragraph, Run
from itembank.imports.decks.wording import RIGHT, WRONG

Option = list[Shape]


def _mark(signs: str, words: str = "") -> re.Pattern[str]:
    sign = f"[{signs}]\ufe0f?"
    verdict = rf"|[(\[](?:{words})[)\]]|(?:<?[-–—=]{{1,4}}|[←⇦⬅])\s*(?:{words})!?" if words else ""
    return re.compile(rf"^\s*{sign}\s*|(?<!\s)\s*(?:{sign}{verdict})\s*$", re.IGNORECASE)


MARKS = {
    "star": _mark("*★⭐"),
    "tick": _mark("✓✔☑✅🗸", f"{RIGHT}|(?<=[(\\[])(?:right|key)"),
    "cross": _mark("✗✘❌☒", WRONG),
    "empty": re.compile(r"^\s*(?:[☐○□◯❑❍]|\[ ?\])\s*|(?<!\s)\s*(?:☐|\[ ?\])\s*$"),
    "filled": re.compile(r"^\s*(?:[●◉■]|\[[xX]\])\s*|(?<!\s)\s*\[[xX]\]\s*$"),
}
# For each kind of look, where the XML keeps it.
_RUN_ATTRIBUTES = {"b": "b", "i": "i", "u": "u", "s": "strike", "size": "sz", "cap": "cap"}
_RUN_CHILDREN = {"colour": FILLS, "highlight": ("highlight",), "font": ("latin",)}
_BULLETS = ("buClr", "buFont", "buNone", "buChar", "buBlip")
_BORDERS = ("lnL", "lnR", "lnT", "lnB")
_EDGES = ("ln", *_BORDERS, "effectLst")
_ORDER = {  # as the schema prescribes
    "rPr": ("ln", *FILLS, "effectLst", "highlight", "uLn", "uFill", "latin"),
    "pPr": ("lnSpc", "spcBef", "spcAft", "buClr", "buSzPct", "buSzPts", *_BULLETS[1:]),
    "spPr": ("xfrm", "prstGeom", "custGeom", *FILLS, "ln", "effectLst"),
    "tcPr": (*_BORDERS, *FILLS),
}
# These show in a picture only, so no meaning is lost with them.
PAINT = frozenset({"colour", "highlight", "fill", "edge", "tick", "cross"})


def unmarked(text: str) -> str:
    for name in ("star", "tick", "cross"):
        text = MARKS[name].sub("", text) or text
    return text


def _kind(look: str) -> str:
    return look.partition(":")[0]


def _runs(option: Option) -> list[Run]:
    return [r for part in option for p in part.paragraphs for r in p.runs if r.text.strip()]


def _properties(part: Shape) -> Element:
    return find(part.element, "tcPr" if part.kind == "cell" else "spPr")


def _children(parent: Element, names: tuple[str, ...]) -> list[Element]:
    return [] if parent is None else [child for child in parent if tag(child) in names]


def _spelt(elements: list[Element]) -> str:
    return "".join(f"{tag(e)}{sorted(e.items())}" for one in elements for e in one.iter())


def _marks_in(paragraph: Paragraph) -> Iterator[tuple[str, re.Match[str]]]:
    """An option that is nothing but a sign has no mark."""
    for name, mark in MARKS.items():
        if (match := mark.search(paragraph.text)) and match[0] != paragraph.text:
            yield name, match


def _looks(option: Option) -> set[str]:
    looks = {look for run in _runs(option) for look in run.look} - {"sub", "sup"}
    for part in option:
        looks |= {f"fill:{part.fill}"} if part.fill else set()
        edges = [e for e in _children(_properties(part), _EDGES) if len(e) or e.attrib]
        looks |= {f"edge:{_spelt(edges)}"} if edges else set()
        for paragraph in part.paragraphs:
            looks |= {name for name, _match in _marks_in(paragraph)}
            if bullet := _children(find(paragraph.element, "pPr"), ("buClr", "buChar", "buBlip")):
                looks.add(f"bullet:{_spelt(bullet)}")
    return looks


def standing_out(options: list[Option]) -> dict[str, set[int]]:
    """Each look that some options have and others lack, with the options that have it."""
    looks = [_looks(option) for option in options]
    having = {
        look: {index for index, own in enumerate(looks) if look in own}
        for look in set().union(*looks)
    }
    return {look: indexes for look, indexes in having.items() if len(indexes) < len(options)}


def singled_out(options: list[Option]) -> set[int]:
    """The options that an author seems to have marked as right: ticked, or wholly emphasised."""
    looks = standing_out(options)
    kinds = Counter(map(_kind, looks))

    def stresses(look: str, index: int) -> bool:
        if kinds[_kind(look)] > 2:  # each option has a colour of its own
            return False
        if _kind(look) == "fill":
            return len(looks[look]) == 1 and len(options) > 2
        return (
            _kind(look) in ("b", "u", "colour", "highlight")
            and len(looks[look]) * 2 <= len(options)
            and {look in run.look for run in _runs(options[index])} == {True}
        )

    return {
        index
        for look, indexes in looks.items()
        for index in indexes
        if look in ("tick", "star") or stresses(look, index)
    }


def level(
    slide: Slide, options: list[Option], key: list[int] | None, only: frozenset[str] | None = None
) -> list[Option]:
    """The options without the looks that tell the key, on the slide too. With no key, any may."""
    everyone, right = set(range(len(options))), set(key or ())
    telling = {
        look: indexes
        for look, indexes in standing_out(options).items()
        if not key or look in ("tick", "cross") or indexes <= right or indexes == everyone - right
        if only is None or _kind(look) in only
    }
    if not all(MARKS.keys() & _looks(option) for option in options):  # then "□ + 3" is a sum
        telling = {look: telling[look] for look in telling.keys() - {"empty", "filled"}}
    if not telling:
        return options
    rare = [indexes for indexes in telling.values() if len(indexes) * 2 <= len(options)]
    model = options[min(everyone, key=lambda i: (i in right, sum(i in each for each in rare)))]
    for option in options:
        _dress(option, model, set(map(_kind, telling)))
    # The stored picture of an equation cannot be changed.
    slide.faithful &= not any(run.math for option in options for run in _runs(option))
    slide.lost_stars |= "star" in telling
    return [
        [
            replace(part, paragraphs=[_plain(p, set(telling)) for p in part.paragraphs])
            if part.paragraphs
            else part
            for part in option
        ]
        for option in options
    ]


def _plain(paragraph: Paragraph, looks: set[str]) -> Paragraph:
    while mark := next((match for name, match in _marks_in(paragraph) if name in looks), None):
        for run in paragraph.between(*mark.span()).runs:
            _erase(run)
        paragraph = paragraph.between(*((0, mark.start()) if mark.start() else (mark.end(),)))
    return paragraph.without(looks)


def _erase(run: Run) -> None:
    if (text := find(run.element, "t")) is not None:
        # A symbol font's tick is stored under another code, in a run of its own.
        text.text = "".join(text.text.rsplit(run.text, 1)) if run.text in text.text else ""


def _dress(option: Option, model: Option, kinds: set[str]) -> None:
    """Makes the option look like the model in the copy that is drawn."""
    sample = deepcopy(next((find(r.element, "rPr") for r in _runs(model) if not r.math), None))
    for part, other in zip(option, model, strict=False):
        if part.element is not other.element and kinds & {"fill", "edge"}:
            _copy(_properties(part), _properties(other), (*FILLS, *_EDGES))
            style, wanted = find(part.element, "style"), find(other.element, "style")
            if style is not None and wanted is not None:
                style[:] = deepcopy(wanted)[:]
        for paragraph in part.paragraphs:
            if "bullet" in kinds and other.paragraphs:
                _copy_bullet(paragraph.element, other.paragraphs[0].element)
            for run in paragraph.element.iterfind("{*}r"):
                _copy_emphasis(_settings(run, "rPr"), sample, kinds)


def _settings(element: Element, name: str) -> Element:
    if find(element, name) is None:
        element.insert(0, etree.Element(A + name))
    return find(element, name)


def _copy_bullet(paragraph: Element, model: Element) -> None:
    own, wanted = _settings(paragraph, "pPr"), find(model, "pPr")
    _copy(own, wanted, _BULLETS)
    _copy_attributes(own, wanted, ["marL", "indent"])


def _copy_emphasis(own: Element, sample: Element, kinds: set[str]) -> None:
    if any(is_symbolic(attribute(find(one, "latin"), "typeface")) for one in (own, sample)):
        kinds = kinds - {"font"}  # there the font decides which character it is
    _copy_attributes(own, sample, [_RUN_ATTRIBUTES[kind] for kind in kinds & {*_RUN_ATTRIBUTES}])
    for kind in kinds & {*_RUN_CHILDREN}:
        _copy(own, sample, _RUN_CHILDREN[kind])


def _copy_attributes(target: Element, source: Element, names: list[str]) -> None:
    for name in names:
        if value := attribute(source, name):
            target.set(name, value)
        else:
            target.attrib.pop(name, None)


def _copy(target: Element, source: Element, names: tuple[str, ...]) -> None:
    """Replaces the children of those names."""
    if target is None:
        return
    wanted = list(map(deepcopy, _children(source, names)))
    for child in _children(target, names):
        remove(child)
    ranks = {name: rank for rank, name in enumerate(_ORDER[tag(target)])}
    target[:] = sorted([*target, *wanted], key=lambda child: ranks.get(tag(child), len(ranks)))


def level_cells(slide: Slide) -> None:
    """In a table of options, the cells under the squares and the empty ones may be shaded."""
    cells = [
        cell
        for shape in slide.body
        for cell in shape.cells
        if any(cell.frame.top < square.box.y < cell.frame.bottom for square in slide.squares)
        if not cell.words and any(shape.frame.grown(40).holds(s.box) for s in slide.squares)
    ]
    if len({cell.fill for cell in cells}) > 1:
        slide.concealed += [cell.element for cell in cells]
