"""The bank's HTML as the stricter XHTML of QTI. A style sheet restores what that lacks."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser
from typing import Any

from exports.qti.dialects import Dialect
from exports.xml import Element, element
from itembank.items import markup

MATHML = "http://www.w3.org/1998/Math/MathML"
VOID = {"br", "hr", "img"}
BLOCKS = {"p", "div", "hr", "h3", "h4", "ul", "ol", "li", "blockquote", "pre", "table"}
BLOCKS |= {"audio", "video"}  # QTI 3 allows them in no paragraph
TOKENS = {"mi", "mn", "mo", "mtext", "ms", "annotation"}
# MathML 2, which QTI 2.1 uses, has no names for these.
NEGATIVE_SPACES = {
    f"negative{name}mathspace": f"-{eighteenths / 18:.3f}em"
    for eighteenths, name in enumerate(
        ("veryverythin", "verythin", "thin", "medium", "thick", "verythick", "veryverythick"), 1
    )
}
# Elements that may hold no block in QTI, with the look of a `div` that stands in for them.
LOOKS = {
    "b": "font-weight: bold",
    "strong": "font-weight: bold",
    "h3": "font-weight: bold",
    "h4": "font-weight: bold",
    "i": "font-style: italic",
    "em": "font-style: italic",
    "u": "text-decoration: underline",
    "s": "text-decoration: line-through",
    "code": "font-family: monospace",
    "pre": "font-family: monospace; white-space: pre",
    "sub": "font-size: smaller",
    "sup": "font-size: smaller",
    "span": "",
    "p": "",
}
CLASSES = {"u": "qti-underline", "s": "line-through"}
NUMBERING = {
    "a": "lower-alpha",
    "A": "upper-alpha",
    "i": "lower-roman",
    "I": "upper-roman",
}
VALID_VALUES = {
    "src": ".*",
    "alt": "(?s).*",
    "width": "[0-9]+%?",
    "height": "[0-9]+%?",
    "colspan": "[0-9]{1,4}",
    "rowspan": "[0-9]{1,4}",
    "scope": "row|col|rowgroup|colgroup",
}


@dataclass
class Node:
    tag: str
    attributes: dict[str, str] = field(default_factory=dict)
    children: list["Node | str"] = field(default_factory=list)

    def elements(self, *tags: str) -> list["Node"]:
        return [c for c in self.children if isinstance(c, Node) and (c.tag in tags or not tags)]

    @property
    def text(self) -> str:
        return "".join(c if isinstance(c, str) else c.text for c in self.children)

    @property
    def holds_block(self) -> bool:
        return any(c.tag in BLOCKS or (c.tag != "math" and c.holds_block) for c in self.elements())


class _Parser(HTMLParser):
    """For sanitised HTML, in which every element but the void ones is closed."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.open = [Node("div")]
        self.feed(html)
        self.close()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        node = Node(tag, {name: value or "" for name, value in attrs})
        self.open[-1].children.append(node)
        if tag not in VOID:
            self.open.append(node)

    def handle_endtag(self, tag: str) -> None:
        if tag not in VOID:
            self.open.pop()

    def handle_data(self, data: str) -> None:
        self.open[-1].children.append(data)


class Converter:
    """Converts the HTML of one document, and collects the media and styles that it needs."""

    def __init__(self, dialect: Dialect) -> None:
        self.html, self.is_qti3 = dialect.html, dialect.is_qti3
        self.media: set[str] = set()
        self.rules: dict[str, str] = {}

    def __call__(self, html: str) -> list[Any]:
        return self._children(_Parser(html).open[0])

    @property
    def style_sheet(self) -> str:
        return "".join(f".{name} {{ {look}; }}\n" for name, look in sorted(self.rules.items()))

    def _children(self, node: Node) -> list[Any]:
        return [c if isinstance(c, str) else self._element(c) for c in node.children]

    def _element(self, node: Node) -> Element | None:
        match node.tag:
            case "math":
                return _formula(node)
            case "table":
                return self._table(node)
            case "ul" | "ol":
                return self._list(node)
            case "blockquote":
                return self.html("blockquote", self.html("div", *self._children(node)))
            case "li":
                return self._styled("div", "list-item", "display: list-item", node)
            case "img":
                self.media.add(node.attributes["src"])
                return self.html("img", **{"alt": ""} | _valid(node))
            case "audio" | "video":
                return self._recording(node)
            case tag if tag in CLASSES or (tag in LOOKS and node.holds_block):
                stand_in = "div" if node.holds_block else "span"
                return self._styled(stand_in, CLASSES.get(tag, f"as-{tag}"), LOOKS[tag], node)
        return self.html(node.tag, *self._children(node), **_valid(node))

    def _recording(self, node: Node) -> Element:
        source, description = node.attributes["src"], node.attributes.get("title", "")
        self.media.add(source)
        if self.is_qti3:
            label = {"aria-label": description or None}
            return self.html(node.tag, controls="true", **label, **_valid(node))
        return self.html("object", description, data=source, type=markup.media_type(source))

    def _styled(self, tag: str, name: str, look: str, node: Node) -> Element:
        return self.html(tag, *self._children(node), class_=self._class(name, look))

    def _class(self, name: str, look: str) -> str | None:
        if not look:
            return None
        self.rules[name] = look
        return name

    def _list(self, node: Node) -> Element:
        classes = []
        if style := NUMBERING.get(node.attributes.get("type", "")):
            classes.append(self._class(f"qti-list-style-type-{style}", f"list-style-type: {style}"))
        if re.fullmatch("-?[0-9]{1,9}", start := node.attributes.get("start", "")):
            reset = f"counter-reset: list-item {int(start) - 1}"
            classes.append(self._class(f"start-at-{start}", reset))
        entries: list[Node] = []
        for child in node.children:
            if isinstance(child, Node) and child.tag == "li":
                entries.append(Node("li", children=list(child.children)))
            elif isinstance(child, Node) or child.strip():
                # Editors put a nested list beside its entry, where QTI takes only entries.
                entries = entries or [Node("li")]
                entries[-1].children.append(child)
        return self.html(
            node.tag,
            *(self.html("li", *self._children(entry)) for entry in entries),
            class_=" ".join(filter(None, classes)) or None,
        )

    def _table(self, node: Node) -> Element:
        """QTI wants a body, cells in every row, and at most one head and one plain caption."""
        sections = [
            (section.tag, rows)
            for section in node.elements("thead", "tbody")
            if (rows := [self._row(row) for row in section.elements("tr") if row.elements()])
        ]
        parts = [
            self.html(tag if place == 0 and len(sections) > 1 else "tbody", *rows)
            for place, (tag, rows) in enumerate(sections)
        ]
        captions = Node("div", children=[c for n in node.elements("caption") for c in n.children])
        if captions.holds_block or not parts:
            table = self.html("table", *parts) if parts else None
            return self.html("div", self._element(captions), table)
        caption = self.html("caption", *self._children(captions)) if captions.children else None
        return self.html("table", caption, *parts)

    def _row(self, row: Node) -> Element:
        return self.html("tr", *map(self._element, row.elements()))


def _valid(node: Node) -> dict[str, str]:
    return {
        name: value
        for name, value in node.attributes.items()
        if name in VALID_VALUES and re.fullmatch(VALID_VALUES[name], value)
    }


def _formula(node: Node) -> Element:
    attributes = {
        name: NEGATIVE_SPACES.get(value, value) for name, value in node.attributes.items()
    }
    if node.tag in TOKENS:
        return element(MATHML, node.tag, node.text, **attributes)
    children = [
        _formula(child) if isinstance(child, Node) else element(MATHML, "mtext", child)
        for child in node.children
        if isinstance(child, Node) or child.strip()
    ]
    return element(MATHML, node.tag, *children, **attributes)
