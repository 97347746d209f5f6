"""Another system's HTML as the bank's. What carries meaning is translated, kept or named."""

import re
from collections import Counter
from collections.abc import Iterator
from html import escape
from html.parser import HTMLParser
from itertools import chain, repeat

from django.utils.translation import gettext as _

from itembank.errors import Refusal
from itembank.imports.archives import describes
from itembank.imports.banks.question import Question, file_name, unsupported
from itembank.imports.banks.remarks import Kept, Lost
from itembank.items import markup
from itembank.items.content import MAX_CHARACTERS

MAX_DEPTH = 200
_RENAMED = {
    **dict.fromkeys(("h1", "h2"), "h3"),
    **dict.fromkeys(("h5", "h6"), "h4"),
    **dict.fromkeys(("strike", "del"), "s"),
    **dict.fromkeys(("tt", "kbd", "samp"), "code"),
    **dict.fromkeys(("cite", "var", "dfn"), "i"),
    **dict.fromkeys(("dl", "dt", "dd", "figure", "figcaption", "center", "section"), "div"),
    **dict.fromkeys(("article", "aside", "header", "footer", "address", "summary"), "div"),
    "ins": "u",
    "mark": "b",
    "tfoot": "tbody",
    "mlabeledtr": "mtr",
}
_LOOKS = {
    "u": re.compile(r"text-decoration[\w-]*:[^;]{0,40}underline|\b(qti|txt)-underline\b"),
    "s": re.compile("line-through"),
    "b": re.compile(r"font-weight: ?(bold|[6-9]00)"),
    "i": re.compile(r"font-style: ?italic"),
    "sup": re.compile(r"vertical-align: ?super"),
    "sub": re.compile(r"vertical-align: ?sub"),
}
_VOID = {"br", "hr", "img", "embed", "input", "source", "track", "param", "col", "link", "meta"}
_END_OPTIONAL = {"p", "li", "td", "th", "tr", "dt", "dd"}
_PLAYED = {"audio", "video", "iframe", "embed", "object", "svg", "canvas", "applet"}
_SPACES = re.compile(r"[ \t\r\n]+")
# Most options and questions are bare text or one paragraph of it, which need no parser.
_BARE = re.compile(
    r'(\s*<p(?: dir="ltr"| style="text-align: left;")*>)?([^<>&\\$\0]{1,9999})(?(1)</p>\s*)'
)
# Moodle's editors name a player's file in its first child.
_SOURCE = re.compile(r'(<(?:audio|video)\b[^<>]*+)>\s*+<source\b[^<>]*?(src="[^"<>]*")[^<>]*+>')
_HIDDEN = re.compile(r"display: ?none|visibility: ?hidden")
_COLOURED = re.compile(r"color: ?(?!#000|black|inherit|transparent|rgb\(0, ?0, ?0| )")


def convert(question: Question, html: str) -> str:
    if (bare := _BARE.fullmatch(html)) and bare[2].strip():
        text = _SPACES.sub(" ", bare[2])
        return markup.sanitise(f"<p>{text}</p>" if bare[1] else text).strip()
    translator = _Translator(question)
    try:
        translator.feed(_SOURCE.sub(r"\1 \2>", html))
        translator.close()
    except AssertionError as error:  # how the parser rejects a malformed declaration
        raise Refusal(_("The HTML of the question is damaged.")) from error
    clean = markup.sanitise("".join(translator.pieces)).strip()
    return clean if markup.plain(clean) or re.search("<(img|audio|video|math|hr)", clean) else ""


def paragraphs(html: str) -> str:
    return (
        html
        if not html or re.match(r"<(p|div|h\d|table|[ou]l|pre|blockq)", html)
        else f"<div>{html}</div>"
    )


def inline(html: str) -> str:
    """Editors wrap even a one-word option in a paragraph."""
    while (match := re.fullmatch(r"<(p|div)>(.*)</\1>", html, re.DOTALL)) and (
        f"</{match[1]}>" not in match[2]
    ):
        html = match[2].strip()
    return html.removesuffix("<br>").strip()


def from_text(text: str) -> str:
    return re.sub(r"\r?\n", "<br>", escape(text.strip(), quote=False))


class _Translator(HTMLParser):
    def __init__(self, question: Question) -> None:
        super().__init__()
        self.question = question
        self.pieces: list[str] = []
        self._open: list[tuple[str, str]] = []  # each tag with what closes it
        self._counts: Counter[str] = Counter()
        self._muted_at: int | None = None  # the depth of an element whose content is not shown
        self._is_hidden_text = False
        self._length = 0
        self._fences: list[tuple[int, Iterator[str]]] = []  # depth, and what precedes each part

    def _count(self, length: int) -> None:
        self._length += length
        if self._length > MAX_CHARACTERS:
            raise Refusal(_("An item can hold a million characters at most."))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        tag = tag.rpartition(":")[2]
        if tag in _END_OPTIONAL and self._open and self._open[-1][0] == tag:
            self.handle_endtag(tag)
        if len(self._open) >= MAX_DEPTH:
            raise Refusal(_("The HTML is nested more than {limit} deep.").format(limit=MAX_DEPTH))
        self._count(len(tag) + 2)
        self._separate()
        is_shown = self._muted_at is None
        closing = self._start(tag, {name: value or "" for name, value in attrs}) if is_shown else ""
        self._open.append((tag, closing))
        self._counts[tag] += 1
        if tag in _VOID:
            self.handle_endtag(tag)

    def handle_endtag(self, tag: str) -> None:
        tag = tag.rpartition(":")[2]
        while self._counts[tag]:
            closed, closing = self._open.pop()
            self._counts[closed] -= 1
            self.pieces.append(closing)
            if self._muted_at == len(self._open):
                self._muted_at = None
            if self._fences and self._fences[-1][0] > len(self._open):
                self._fences.pop()
            if closed == tag:
                break

    def handle_data(self, data: str) -> None:
        self._count(len(data))
        if self._muted_at is not None:
            if self._is_hidden_text:
                self.question.keep(Kept.HIDDEN, data)
        elif any(self._counts[tag] for tag in ("pre", "code", "math")):
            self.pieces.append(escape(data, quote=False))
        else:
            self.pieces.append(self._with_formulas(_SPACES.sub(" ", data)))

    def _with_formulas(self, text: str) -> str:
        if len(re.findall(r"\\[(\[]", text)) > 1000:
            raise Refusal(_("A paragraph can hold 1,000 formulas at most."))
        html = markup.inline_from_text(re.sub(r"\$\$([^$]+)\$\$", r"\\(\1\\)", text))
        if re.search(r"\\[(\[]|\$\$", re.sub("<annotation.*?</annotation>", "", html)):
            self.question.remarks.add(Lost.FORMULA)
        return html

    def _start(self, tag: str, attributes: dict[str, str]) -> str:
        """Writes the opening, and gives the closing."""
        style = f"{attributes.get('style', '')} {attributes.get('class', '')}".lower()
        if tag in ("input", "select", "textarea"):
            raise unsupported(_("a form field inside the text"))
        if tag in ("script", "style", "link", "annotation-xml", "title"):
            lost = {"script": {Lost.SCRIPT}, "style": {Lost.STYLE}, "link": {Lost.STYLE}}
            self.question.remarks.update(lost.get(tag, ()))
            return self._mute()
        is_folded = tag == "details" and "open" not in attributes  # as hints and answers are
        if (
            is_folded
            or "hidden" in attributes
            or _HIDDEN.search(style)
            or "hidden-readable" in style
        ):
            return self._mute(is_text=True)
        if tag == "img" or tag in _PLAYED:
            self.pieces.append(self._media(tag, attributes))
            return self._mute()
        if tag == "mfenced":
            return self._fence(attributes)
        if tag == "a" and not attributes.get("href", "#").startswith("#"):
            self.question.keep(Kept.LINKS, attributes["href"][:500])
        if _COLOURED.search(style) or "color" in attributes or "mathcolor" in attributes:
            self.question.remarks.add(Lost.STYLE)
        name = "div" if "multilang" in style else _RENAMED.get(tag, tag)
        if not name.isalnum():
            return ""
        looks = [] if tag in _VOID else [look for look, s in _LOOKS.items() if s.search(style)]
        names = looks if name == "span" else [name, *looks]
        self.pieces += [_tag(one, attributes) for one in names]
        return "" if tag in _VOID else "".join(f"</{one}>" for one in reversed(names))

    def _mute(self, *, is_text: bool = False) -> str:
        self._muted_at, self._is_hidden_text = len(self._open), is_text
        return ""

    def _media(self, tag: str, attributes: dict[str, str]) -> str:
        address = attributes.get("src") or attributes.get("data", "")
        if latex := attributes.get("data-equation-content"):  # Canvas's formulas are pictures
            return markup.inline_from_text(rf"\({latex}\)")
        kind = attributes.get("type", "").partition("/")[0] if tag in ("object", "embed") else tag
        if address and kind in ("audio", "video"):
            title = attributes.get("title") or attributes.get("aria-label", "")
            return self._recording(address.strip(), title)
        if tag != "img" and not attributes.get("type", "").startswith("image/"):
            name = file_name(address) or tag
            cause = _("The bank cannot show {kind} ({name}).").format(kind=f"<{tag}>", name=name)
            return self.question.placeholder(name, cause)
        try:
            picture = self.question.picture(address.strip())
        except Refusal as refusal:
            return self.question.placeholder(file_name(address), str(refusal))
        if "alt" in attributes and not describes(attributes["alt"]):
            attributes["alt"] = ""
        return _tag("img", {"src": ""} | attributes | {"src": f"media/{picture.name}"})

    def _recording(self, address: str, title: str) -> str:
        try:
            name = self.question.recording(address).name
        except Refusal as refusal:
            return self.question.placeholder(file_name(address), str(refusal))
        tag = markup.tag_for(name)
        described = {"title": title} if title else {}
        return f"{_tag(tag, {'src': f'media/{name}'} | described)}</{tag}>"

    def _fence(self, attributes: dict[str, str]) -> str:
        """Browsers no longer draw `mfenced`, and its brackets are part of the formula."""
        separators = "".join(attributes.get("separators", ",").split())
        self._fences.append((len(self._open) + 1, chain([""], separators, repeat(separators[-1:]))))
        self.pieces.append(f"<mrow><mo>{escape(attributes.get('open', '('))}</mo>")
        return f"<mo>{escape(attributes.get('close', ')'))}</mo></mrow>"

    def _separate(self) -> None:
        is_part = self._fences and self._fences[-1][0] == len(self._open)
        if is_part and (mark := next(self._fences[-1][1])):
            self.pieces.append(f"<mo>{escape(mark)}</mo>")


def _tag(name: str, attributes: dict[str, str]) -> str:
    pairs = (f' {key}="{escape(value)}"' for key, value in attributes.items() if key.isalpha())
    return f"<{name}{''.join(pairs)}>"
