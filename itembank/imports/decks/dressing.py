"""Makes one option look like another, in the copy of the slide that is drawn."""

from copy import deepcopy

from lxml import etree

from itembank.imports.decks.package import A, Element, attribute, children, find, remove, tag
from itembank.imports.decks.paragraphs import EFFECTS
from itembank.imports.decks.shapes import Shape
from itembank.imports.decks.styles import FILLS
from itembank.imports.decks.symbols import is_symbolic
from itembank.imports.decks.text import Run

Option = list[Shape]
# For each kind of look, where the XML keeps it.
_RUN_ATTRIBUTES = {"b": "b", "i": "i", "u": "u", "s": "strike", "size": "sz", "cap": "cap"}
_RUN_CHILDREN = {
    "colour": FILLS,
    "highlight": ("highlight",),
    "font": ("latin",),
    "effect": EFFECTS,
}
_BULLETS = ("buClr", "buFont", "buNone", "buChar", "buBlip")
_BORDERS = ("lnL", "lnR", "lnT", "lnB")
EDGES = ("ln", *_BORDERS, "effectLst")
_ORDER = {  # as the schema prescribes
    "rPr": ("ln", *FILLS, "effectLst", "highlight", "uLn", "uFill", "latin"),
    "pPr": ("lnSpc", "spcBef", "spcAft", "buClr", "buSzPct", "buSzPts", *_BULLETS[1:]),
    "spPr": ("xfrm", "prstGeom", "custGeom", *FILLS, "ln", "effectLst"),
    "tcPr": (*_BORDERS, *FILLS),
}


def runs_of(option: Option) -> list[Run]:
    return [r for part in option for p in part.paragraphs for r in p.runs if r.text.strip()]


def properties(part: Shape) -> Element:
    return find(part.element, "tcPr" if part.kind == "cell" else "spPr")


def dress(option: Option, model: Option, kinds: set[str]) -> None:
    sample = deepcopy(next((find(r.element, "rPr") for r in runs_of(model) if not r.math), None))
    for part, other in zip(option, model, strict=False):
        if part.element is not other.element and kinds & {"fill", "edge"}:
            _copy(properties(part), properties(other), (*FILLS, *EDGES))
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
    wanted = list(map(deepcopy, children(source, names)))
    for child in children(target, names):
        remove(child)
    ranks = {name: rank for rank, name in enumerate(_ORDER[tag(target)])}
    target[:] = sorted([*target, *wanted], key=lambda child: ranks.get(tag(child), len(ranks)))
