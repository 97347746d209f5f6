"""An item's HTML as the blocks that a slide can hold: texts, pictures and tables."""

import re
from dataclasses import dataclass, field

from lxml import html as parsing

from itembank.imports.decks.office_math import linear
from itembank.imports.decks.package import Element
from itembank.imports.decks.text import TAGS

_BREAKING = ("p", "div", "hr", "h3", "h4", "ul", "ol", "li", "blockquote", "pre", "caption")
_SYNONYMS = {"strong": "b", "h3": "b", "h4": "b", "em": "i"}


@dataclass
class Span:
    text: str
    tags: frozenset[str]
    math: Element = None


@dataclass
class Line:
    """`numbering` is "•", or the type of an HTML list that starts at `start`."""

    spans: list[Span] = field(default_factory=list)
    numbering: str = ""
    start: int = 1

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)


@dataclass
class Image:
    media: str
    alt: str
    width: float | None


@dataclass
class Cell:
    blocks: list["Block"]
    row: int
    column: int
    rows: int
    columns: int


@dataclass
class Table:
    cells: list[Cell]
    headed: bool

    @property
    def shape(self) -> tuple[int, int]:
        return (
            max(cell.row + cell.rows for cell in self.cells),
            max(cell.column + cell.columns for cell in self.cells),
        )


Block = Line | Image | Table


def blocks_of(html: str, *, bold: bool = False) -> list[Block]:
    root = parsing.fragment_fromstring(html, create_parent="div")
    return _blocks(root, frozenset("b" if bold else ""))


def _blocks(root: Element, tags: frozenset[str]) -> list[Block]:
    blocks: list[Block] = [Line()]
    _walk(root, tags, blocks)
    return [block for block in blocks if not isinstance(block, Line) or block.text.strip()]


def _add(blocks: list[Block], span: Span) -> None:
    if not isinstance(blocks[-1], Line):
        blocks.append(Line())
    if isinstance(line := blocks[-1], Line) and (span.text.strip() or line.spans):
        line.spans.append(span)


def _walk(parent: Element, tags: frozenset[str], blocks: list[Block]) -> None:
    def add_text(text: str | None) -> None:
        if text:
            keeps_lines = parent.tag == "pre" or parent.xpath("ancestor::pre")
            _add(blocks, Span(text if keeps_lines else re.sub(r"[ \t\r\n]+", " ", text), tags))

    add_text(parent.text)
    for node in parent:
        if node.tag == "br":
            _add(blocks, Span("\n", tags))
        elif node.tag == "math":
            _add(blocks, Span(linear(node), tags, node))
        elif node.tag == "img":
            width = _whole(node, "width", 0) * 3 / 4 or None
            blocks.append(Image(node.get("src").removeprefix("media/"), node.get("alt", ""), width))
        elif node.tag == "table":
            blocks += [
                block for caption in node.findall("caption") for block in _blocks(caption, tags)
            ]
            blocks += [table] if (table := _table(node)).cells else []
        else:
            _nested(node, tags | ({_SYNONYMS.get(node.tag, node.tag)} & set(TAGS)), blocks)
        add_text(node.tail)


def _nested(node: Element, tags: frozenset[str], blocks: list[Block]) -> None:
    around = node.getparent()
    if node.tag == "li" and around.tag == "ol":
        blocks.append(Line([], around.get("type", "1"), _whole(around, "start", 1)))
    elif node.tag == "li":
        blocks.append(Line([], "•"))
    elif node.tag in _BREAKING and getattr(blocks[-1], "spans", True):
        blocks.append(Line())
    _walk(node, tags, blocks)
    if node.tag in _BREAKING:
        blocks.append(Line())


def _whole(node: Element, name: str, default: int, most: int = 4000) -> int:
    value = node.get(name, "")
    return min(int(value), most) or default if re.fullmatch("[0-9]{1,6}", value) else default


def _table(table: Element) -> Table:
    cells, covered = [], set()
    rows = table.xpath("tr|thead/tr|tbody/tr")
    for r, row in enumerate(rows):
        c = 0
        for node in row.xpath("td|th"):
            while (r, c) in covered:
                c += 1
            down, across = _whole(node, "rowspan", 1, len(rows) - r), _whole(node, "colspan", 1, 50)
            across = next((n for n in range(across) if (r, c + n) in covered), across)
            covered |= {(r + i, c + j) for i in range(down) for j in range(across)}
            cells.append(Cell(_flat(_blocks(node, frozenset())), r, c, down, across))
    return Table(cells, headed=bool(rows) and not rows[0].xpath("td"))


def _flat(blocks: list[Block]) -> list[Block]:
    """PowerPoint has no tables in tables."""
    return [
        inner
        for block in blocks
        for inner in (
            [b for c in block.cells for b in c.blocks] if isinstance(block, Table) else [block]
        )
    ]
