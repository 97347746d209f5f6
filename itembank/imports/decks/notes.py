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
_VERDICT = re.compile(r"\(?([A-H])\)? (?:is|ist) (?:the )?(?:correct|right|richtig)(?: answer)?\.?")
_FURTHER_KEY = re.compile(
    r"(?:also accept(?:ed|able)?\b:?|(?:accept|also correct|alternatives?|auch richtig) ?:)\s*(.+)",
    re.IGNORECASE,
)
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
            notes.keys += filter(None, [_with_lines_below(key, lines[index + 1 : index + 27])])
        elif verdict := _VERDICT.fullmatch(line):
            notes.keys.append(verdict[1])
        elif notes.keys and (further := _FURTHER_KEY.fullmatch(line)):
            notes.keys.append(further[1])
        elif setting := _SETTING.fullmatch(line):
            notes.settings[_GERMAN.get(setting[1].lower(), setting[1].lower())] = setting[2]
    return notes


def _with_lines_below(key: re.Match[str], lines: list[str]) -> str:
    """Several options may have a line each. After "Answer: B", such lines only explain."""
    is_plural = re.search("(?i)(?:answers|options|solutions|en)\\b", key[0][: key.start(1)])
    goes_on = r"\(?[A-Ha-h](?:[.)]|$)" if is_plural or not key[1] else r"\(?[A-H][.)]?$"
    listed = list(takewhile(re.compile(goes_on).match, lines))
    if not (key[1] or listed) and lines and ":" not in lines[0]:
        return lines[0]
    return "\n".join([key[1], *listed]).strip()


def _text(paragraph: Element) -> str:
    pieces = []
    for child in paragraph:
        own = find(child, "rPr")
        if attribute(own, "strike", "noStrike") != "noStrike":
            continue
        text = "\n" if tag(child) == "br" else child.findtext("{*}t") or ""
        if find(child, "**/oMath") is not None:
            text = "\ufffc"
        if int(attribute(own, "baseline") or 0) > 0:
            text = text.translate(RAISED)  # 10³ must not become 103
        font = attribute(find(own, "sym"), "typeface") or attribute(find(own, "latin"), "typeface")
        pieces.append(in_unicode(text, "", font) if font.lower() == "symbol" else text)
    return "".join(pieces)
