"""Keys and scoring settings written in a slide's notes."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import takewhile

from django.utils.translation import gettext as _

from itembank.imports.decks.package import Element, Part, attribute, find, tag
from itembank.imports.decks.styles import FOOTERS, role
from itembank.imports.decks.symbols import in_unicode
from itembank.imports.decks.wording import KEY_LINE
from itembank.imports.parsed import Fault
from itembank.items.formats import numbers_in

_SETTING = re.compile(
    r"(format|points|punkte|tolerance|toleranz|partial credit|case sensitive|unit"
    r"|domain|domäne|subdomain|subdomäne|demand|anforderung)\s*:\s*(.+)",
    re.IGNORECASE,
)
_GERMAN = {
    "punkte": "points",
    "toleranz": "tolerance",
    "domäne": "domain",
    "subdomäne": "subdomain",
    "anforderung": "demand",
}
CLASSIFICATION = ("domain", "subdomain", "demand")
_LABEL = r"\(?(?:[a-z]|\d\d?)[.)]?"
_BETWEEN = r"\s*[,;+&|]\s*(?:(?:and|und)\s+)?|\s+(?:(?:and|und)\s+)?"
RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")


@dataclass
class Notes:
    keys: list[str] = field(default_factory=list)
    settings: dict[str, str] = field(default_factory=dict)

    def says_yes(self, name: str) -> bool:
        return self.settings.get(name, "").lower() in ("yes", "ja", "true")

    def amount(self, name: str, *, whole: bool = False) -> float | None:
        if name not in self.settings:
            return None
        readings = numbers_in(self.settings[name].lstrip("± "))
        if len(readings) != 1 or (whole and not readings[0].is_integer()):
            raise Fault(
                "bad_setting",
                _("In the notes, “{name}” cannot be “{value}”. Write a plain number.").format(
                    name=name, value=self.settings[name]
                ),
            )
        return readings[0]


def joined(pages: Iterable[Notes]) -> Notes:
    notes = Notes()
    for page in pages:
        notes.keys += page.keys
        notes.settings |= page.settings
    return notes


def read_notes(slide: Part) -> Notes:
    notes, page = Notes(), slide.linked("notesSlide")
    shapes = page.xml.iterfind(".//{*}sp") if page else ()
    paragraphs = (
        paragraph
        for shape in shapes
        if role(shape) not in FOOTERS and tag(shape.getparent()) != "Fallback"
        for paragraph in shape.iterfind("{*}txBody/{*}p")
    )
    lines = [" ".join(line.split()) for p in paragraphs for line in _text(p).splitlines()]
    lines = [line for line in lines if line]
    if len(lines) == 1 and re.fullmatch(r"\(?[A-H][.)]?", lines[0]):
        notes.keys += lines
    for index, line in enumerate(lines):
        if key := KEY_LINE.fullmatch(line):
            notes.keys += filter(None, [key[1] or _listed(lines[index + 1 : index + 27])])
        elif setting := _SETTING.fullmatch(line):
            notes.settings[_GERMAN.get(setting[1].lower(), setting[1].lower())] = setting[2]
    return notes


def _listed(lines: list[str]) -> str:
    """The key under a heading such as "Answers:". Several options may have a line each."""
    labelled = takewhile(bool, (re.match(r"\(?([A-Ha-h])(?:[.)]|$)", line) for line in lines))
    if len(letters := [match[1] for match in labelled if match]) > 1:
        return ", ".join(letters)
    return lines[0] if lines and ":" not in lines[0] else ""


def _text(paragraph: Element) -> str:
    pieces = []
    for child in paragraph:
        own = find(child, "rPr")
        text = "\n" if tag(child) == "br" else child.findtext("{*}t") or ""
        if find(child, "**/oMath") is not None:
            text = "\ufffc"
        if int(attribute(own, "baseline") or 0) > 0:
            text = text.translate(RAISED)  # 10³ must not become 103
        font = attribute(find(own, "sym"), "typeface") or attribute(find(own, "latin"), "typeface")
        pieces.append(in_unicode(text, "", font) if font.lower() == "symbol" else text)
    return "".join(pieces)


def named_options(key: str, options: list[str], *, numbered: bool = False) -> list[int] | None:
    """The options that a written key names, by label or by their words; None if that is unsure."""
    texts = [_comparable(option) for option in options]
    by_words = [index for index, text in enumerate(texts) if text and text == _comparable(key)]
    by_label = _labels(key, texts, numbered)
    if by_label and by_words and by_label != by_words:
        return None
    return by_label or (by_words if len(by_words) == 1 else None)


def _comparable(text: str) -> str:
    return " ".join(text.lower().split()).rstrip(".")


def _labels(key: str, texts: list[str], numbered: bool) -> list[int] | None:
    names = [str(n + 1) if numbered else chr(ord("a") + n) for n in range(len(texts))]
    if re.fullmatch("[A-Z]{2,}", key) and list(key) == sorted(set(key)):
        key = ",".join(key)
    key = re.sub(r"^(?:options?|antwort) ", "", key.lower())
    match = re.fullmatch(
        rf"({_LABEL}(?:(?:{_BETWEEN}){_LABEL})*)(?:(?<=[.)])\s+(.*)|\s*([-–—:(,=].*))?", key
    )
    if not match:
        return None
    labels = re.findall(r"\b(?:[a-z]|\d+)\b", match[1])
    remark = _comparable((match[2] or match[3] or "").strip("-–—:(),= "))
    if not set(labels) <= set(names):
        return None
    indexes = [names.index(label) for label in labels]
    if remark and remark not in [texts[index] for index in indexes]:
        # A remark may explain the key, but one that names another option may be part of it.
        others = set(re.findall(r"\w+", remark)) & set(names) - set(labels)
        if remark in texts or others - {"a"} or re.search(r"\ba\b(?! \w\w)", remark):
            return None
    return indexes
