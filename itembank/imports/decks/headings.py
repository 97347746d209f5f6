"""A slide's title and item ID."""

import re
from dataclasses import dataclass, replace

from itembank.banks.ids import IdPattern
from itembank.imports.decks.geometry import Box
from itembank.imports.decks.shapes import Shape, without
from itembank.imports.decks.styles import FOOTERS, TITLES
from itembank.imports.decks.text import EQUATION, Paragraph, Run

_LABEL = r"(?:(?:item|aufgaben?)?[- ]?(?:id|code|nr\.?)\s*:?\s*|(?:item|aufgabe):?\s+)"
_TOKEN = re.compile(rf"(?i:\b{_LABEL})?[(\[]?(\w+(?:[-.]\w+)*)[)\]]?")
_SEPARATORS = " -–—|:·,/"


@dataclass
class Heading:
    """`ids` are valid, or else all that looks like an attempt at one."""

    title: Paragraph | None
    ids: list[str]
    body: list[Shape]


def read_heading(shapes: list[Shape], page: Box, pattern: IdPattern) -> Heading:
    texts = [shape for shape in shapes if shape.paragraphs]
    title = next((shape for shape in texts if shape.role in TITLES), None)
    title = title or _typed_title(texts, page, pattern)
    limit = max(title.box.bottom + 30 if title else 0, page.height * 0.15)
    line = _one_line(title.paragraphs) if title else None
    matches = [
        m for m in _TOKEN.finditer(line.text if line else "") if _resembles_id(m[1], pattern)
    ]
    found = [match[1] for match in matches]
    alone = [
        (shape, paragraph, token)
        for shape in texts
        for paragraph in (shape.paragraphs[:1] if shape is not title else ())
        if (token := _only_id(paragraph, pattern))
    ]
    near = [entry for entry in alone if entry[1].box.y < limit]
    if not near and not found:
        # Further down, a number is more likely part of the item, such as an option.
        near = [e for e in alone if pattern.parse(e[2]) or e[0].role in FOOTERS]
        near = near if len(near) == 1 else []
    found += [token for _shape, _paragraph, token in near]
    valid = [token for token in found if pattern.parse(token)]
    taken = [paragraph for _shape, paragraph, token in near if token in (valid or found)]
    body = without([s for s in shapes if s is not title and s.role not in FOOTERS], taken)
    if line:
        line = _without_ids(line, [match for match in matches if match[1] in (valid or found)])
    return Heading(line, list(dict.fromkeys(valid or found)), body)


def _resembles_id(token: str, pattern: IdPattern) -> bool:
    digits = sum(width for name, width in pattern.widths.items() if name != "domain")
    count = sum(character.isdigit() for character in token)
    if re.fullmatch(r"[\d\W]+", token):
        return token.isdigit() and count == digits
    return bool(pattern.parse(token)) or count >= max(digits - 2, 5)


def _only_id(paragraph: Paragraph, pattern: IdPattern) -> str:
    token = re.sub(f"(?i)^{_LABEL}", "", paragraph.words).strip("()[]")
    shaped = pattern.parse(token) or re.fullmatch(r"\w{1,3} ?\d[-\w.]*( \d+)?|\w+([-.]\w+)*", token)
    stump = re.fullmatch(r"[A-Z]\d{3,}", token)
    return token if stump or (shaped and _resembles_id(token.replace(" ", ""), pattern)) else ""


def _one_line(paragraphs: list[Paragraph]) -> Paragraph:
    return replace(paragraphs[0], runs=tuple(r for p in paragraphs for r in (*p.runs, Run(" "))))


def _without_ids(line: Paragraph, matches: list[re.Match[str]]) -> Paragraph:
    for match in reversed(matches):
        line = line.cut(*match.span())
    if matches:
        text = line.text.replace("\n", " ")
        line = line.between(
            len(text) - len(text.lstrip(_SEPARATORS)), len(text.rstrip(_SEPARATORS))
        )
    return line


def _typed_title(texts: list[Shape], page: Box, pattern: IdPattern) -> Shape | None:
    """A short text at the very top that is larger than the rest, or stands with the ID."""
    ids = [shape for shape in texts if _only_id(shape.paragraphs[0], pattern)]
    others = [shape for shape in texts if shape not in ids and shape.role not in FOOTERS]
    if not others:
        return None
    highest = min(shape.box.top for shape in others)
    top = max((s for s in others if s.box.top < highest + 30), key=lambda s: s.paragraphs[0].size)
    size = top.paragraphs[0].size
    sizes = sorted(p.size for shape in others if shape is not top for p in shape.paragraphs)
    stands_out = (
        not sizes
        or size > sizes[len(sizes) // 2] * 1.1
        or any(shape.box.gap_down(top.box) < 0 for shape in ids)
        or any(pattern.parse(match[1]) for match in _TOKEN.finditer(top.words))
    )
    short = len(top.words) <= 120 and len(top.paragraphs) <= 2 and EQUATION not in top.words
    return top if stands_out and short and top.box.top < page.height * 0.2 else None
