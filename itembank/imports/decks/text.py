"""Text on a slide: runs, paragraphs and their HTML."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from html import escape
from itertools import groupby

from itembank.imports.decks.geometry import Box
from itembank.imports.decks.package import Element

EQUATION = "\ufffc"
TAGS = ("b", "i", "u", "s", "sub", "sup")
LETTER_WIDTH = 0.46  # of the font size, on average
LINE_HEIGHT = 1.2


@dataclass(frozen=True)
class Run:
    """`look` holds HTML tags, and colour, size and the like as "name:value"."""

    text: str
    look: frozenset[str] = frozenset()
    element: Element = None
    math: str = ""
    start: int = 0  # where the text begins within the element's


@dataclass(frozen=True, eq=False)
class Paragraph:
    """`box` is an estimate, since only a renderer knows where lines wrap."""

    runs: tuple[Run, ...]
    box: Box
    size: float = 18
    numbering: str = ""  # "•" for bullets, else the type of an HTML list
    count: int = 0
    indent: float = 0
    element: Element = None

    @cached_property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)

    @property
    def words(self) -> str:
        return " ".join(self.text.split())

    @property
    def bold(self) -> bool:
        return {"b" in run.look for run in self.runs if run.text.strip() and not run.math} == {True}

    def between(self, start: int, end: int | None = None) -> "Paragraph":
        runs, offset = [], 0
        for run in self.runs:
            stop = None if end is None else max(end - offset, 0)
            if text := run.text[max(start - offset, 0) : stop]:
                runs.append(replace(run, text=text, start=run.start + max(start - offset, 0)))
            offset += len(run.text)
        return replace(self, runs=tuple(runs))

    def cut(self, start: int, end: int) -> "Paragraph":
        return replace(self, runs=self.between(0, start).runs + self.between(end).runs)

    def without(self, looks: set[str]) -> "Paragraph":
        return replace(self, runs=tuple(replace(run, look=run.look - looks) for run in self.runs))

    def split(self, separator: str) -> list["Paragraph"]:
        """The non-empty parts between the separators, each in its share of the box."""
        edges = [
            0,
            *(e for m in re.finditer(separator, self.text) for e in m.span()),
            len(self.text),
        ]
        lines = self.text.count("\n") + 1
        parts = []
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            before, text = self.text[:start], self.text[start:end]
            top = self.box.top + self.box.height * before.count("\n") / lines
            line = self.text.split("\n")[before.count("\n")].expandtabs(8)
            share = self.box.width / max(len(line), 1)
            left = self.box.left + share * len(before.rpartition("\n")[2].expandtabs(8))
            box = Box(left, top, left + share * len(text), top + self.box.height / lines)
            part = replace(self.between(start, end), box=box)
            if part.words:
                parts.append(replace(part, numbering="") if start else part)
        return parts

    @property
    def html(self) -> str:
        text = self.text
        runs = self.between(len(text) - len(text.lstrip()), len(text.rstrip())).runs
        pieces = []
        for tags, alike in groupby(
            runs, lambda run: [t for t in TAGS if t in run.look and not run.math]
        ):
            inner = "".join(run.math or escape(run.text, quote=False) for run in alike)
            for name in tags:
                inner = f"<{name}>{inner}</{name}>"
            pieces.append(inner)
        return re.sub(r"[ \t]+", " ", "".join(pieces)).replace("\n", "<br>")


def inline_html(paragraphs: Sequence[Paragraph]) -> str:
    if any(paragraph.numbering for paragraph in paragraphs) and len(paragraphs) > 1:
        return block_html(paragraphs)
    return "<br>".join(paragraph.html for paragraph in paragraphs)


def block_html(paragraphs: Sequence[Paragraph]) -> str:
    blocks = []
    numbered = enumerate(paragraphs)
    for (kind, _start), run in groupby(
        numbered, lambda p: (p[1].numbering, p[1].count and p[1].count - p[0])
    ):
        alike = [paragraph for _index, paragraph in run]
        entries = "".join(f"<li>{paragraph.html}</li>" for paragraph in alike)
        if not kind:
            blocks += [f"<p>{paragraph.html}</p>" for paragraph in alike]
        elif kind == "•":
            blocks.append(f"<ul>{entries}</ul>")
        else:
            blocks.append(f'<ol type="{kind}" start="{alike[0].count}">{entries}</ol>')
    return "".join(blocks)


def line_count(text: str, size: float, width: float) -> int:
    return sum(
        max(math.ceil(len(line) * size * LETTER_WIDTH / max(width, size)), 1)
        for line in text.split("\n")
    )
