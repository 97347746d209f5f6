"""The HTML that item content may hold: text, tables, MathML and the bank's own media."""

import re
from collections.abc import Iterable
from functools import lru_cache
from html import escape, unescape
from typing import Any

import lxml.html
import nh3
from django.utils.translation import gettext as _

from itembank.errors import Refusal

MEDIA_TYPES = {
    "png": "image/png",
    "jpg": "image/jpeg",
    "gif": "image/gif",
    "mp3": "audio/mpeg",
    "m4a": "audio/mp4",
    "ogg": "audio/ogg",
    "wav": "audio/wav",
    "mp4": "video/mp4",
    "webm": "video/webm",
}
MEDIA_NAME = rf"[0-9a-f]{{64}}\.(?:{'|'.join(MEDIA_TYPES)})"
_MEDIA_TAG = r"<(?:img|audio|video)\b"
_MEDIA_SOURCE = re.compile(rf'({_MEDIA_TAG}[^<>]*? src=")media/({MEDIA_NAME})"')
_BLOCKS = {
    *("p", "div", "br", "hr", "h3", "h4", "ul", "ol", "li", "blockquote", "pre"),
    *("table", "caption", "thead", "tbody", "tr", "th", "td"),
}
_INLINE = "b strong i em u s sub sup code span img audio video"
_MATH = (
    "math semantics annotation mrow mi mn mo mtext mspace ms mfrac msqrt mroot mstyle mpadded "
    "mphantom menclose msub msup msubsup munder mover munderover mmultiscripts mprescripts none "
    "mtable mtr mtd"
)
_ATTRIBUTES = {
    "img": "src alt width height",
    "audio": "src title",
    "video": "src title width",
    "td": "colspan rowspan",
    "th": "colspan rowspan scope",
    "ol": "start type",
    "math": "display",
    "annotation": "encoding",
    "mi": "mathvariant",
    "mo": "stretchy fence separator form largeop movablelimits accent lspace rspace",
    "mfrac": "linethickness",
    "mover": "accent",
    "munder": "accentunder",
    "mspace": "width",
    "mstyle": "displaystyle scriptlevel",
    "menclose": "notation",
    "mtd": "columnalign",
}
_FORMULA = re.compile(r"\\\((.+?)\\\)|\\\[(.+?)\\\]", re.DOTALL)
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # XML cannot hold these
MAX_FORMULA_LENGTH = 2000
# Valid LaTeX that the converter would misread, and a spelling that it reads right.
_RESPELLINGS: list[tuple[str, Any]] = [
    (r"(\\(?:sqrt(?:\[[^]]*\])?|(?:over|under)line|vec|hat|bar|dot|tilde)) *(\d)", r"\1{\2}"),
    (r"(\\[dt]?binom) *(\d)(\d)", r"\1{\2}{\3}"),
    (r"\\m(left|right)\b", r"\\\1"),
    (r"\\operatorname\{\\mathrm(\{[^{}]*\})\}", r"\\operatorname\1"),
    (r"\\mathrm\{(\w)\}", r"\\mathrm{{\1}}"),
    (r"\\text[a-z]*\{[^{}]*", lambda match: escape(match[0].replace(r"\&", "&"), quote=False)),
]
_DECIMAL_COMMA = re.compile(r"(?<=\d)</mn><mrow><mo>&#x0002C;</mo></mrow><mn>")


def media_type(name: str) -> str:
    return MEDIA_TYPES[name.rpartition(".")[2]]


def tag_for(name: str) -> str:
    """The element that shows the file: img, audio or video."""
    return media_type(name).partition("/")[0].replace("image", "img")


def _own_media_only(tag: str, attribute: str, value: str) -> str | None:
    if attribute == "src" and not (
        re.fullmatch(f"media/{MEDIA_NAME}", value) and tag_for(value) == tag
    ):
        # Dropping the picture quietly would change what the item asks.
        return ""
    return value


_CLEANER = nh3.Cleaner(
    tags=_BLOCKS | set(f"{_INLINE} {_MATH}".split()),
    attributes={tag: set(names.split()) for tag, names in _ATTRIBUTES.items()} | {"*": set()},
    attribute_filter=_own_media_only,
    set_tag_attribute_values={"audio": {"controls": ""}, "video": {"controls": ""}},
)
# Most fragments are bare text or paragraphs of it, which need no parser.
_TEXT = r"[^<>&\x00-\x1f\xa0\ufeff\ufffe\uffff]*+"
_BARE = re.compile(f"(?:<p>{_TEXT}</p>)+|{_TEXT}")
_EMPTY_LINE = re.compile(r"(?:\r?\n\s*){2,}")
_OPERAND = re.compile(r"[\w.,]*|.|\([^()]*\)")  # needs no brackets around it
_FORMS = {"mfrac": "{}/{}", "msup": "{}^{}", "msubsup": "{}{}^{}", "mroot": "{}^(1/{})"}
_RAISED = re.compile("<sup>(.*?)</sup>", re.DOTALL)


def printable(text: str) -> str:
    return text if text.isprintable() else _CONTROL.sub(" ", text)


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def are_bare(fragments: Iterable[str]) -> bool:
    """Whether they are only text or paragraphs of it, which are safe as they are."""
    return all(map(_BARE.fullmatch, fragments))


def sanitise(html: str) -> str:
    if _BARE.fullmatch(html):
        return html
    clean = printable(_CLEANER.clean(html))
    if len(re.findall(_MEDIA_TAG, clean)) != len(media_in(clean)):
        raise Refusal(
            _("A picture or recording points outside the bank. Content can show only uploads.")
        )
    return clean


def plain(html: str) -> str:
    """The words alone, to search and compare. Formulas come out in one line, such as x^2/4."""
    text = html.replace("<p>", " ").replace("</p>", " ").replace("<br>", " ")
    if "<" not in text:
        return one_line(unescape(text))
    return " ".join(_words(lxml.html.fragment_fromstring(printable(html), "div")).split())


def legible(html: str) -> str:
    """`plain` for people to read, to whom 10<sup>3</sup> must not show as 103."""
    return plain(_RAISED.sub(_power, html))


def _power(raised: re.Match[str]) -> str:
    return "^" + escape(_operand(plain(raised[1])))


def _operand(text: str) -> str:
    return text if _OPERAND.fullmatch(text) else f"({text})"


def _words(element: Any) -> str:
    if element.tag == "annotation" or not isinstance(element.tag, str):
        return ""
    parts = [_words(child) + (child.tail or "") for child in element]
    if element.tag == "msqrt":
        return "√" + "".join(map(_operand, parts))
    if (form := _FORMS.get(element.tag)) and form.count("{}") == len(parts):
        return form.format(*map(_operand, parts))
    text = (element.text or "") + "".join(parts)
    return f" {text} " if element.tag in _BLOCKS else text


def media_in(html: str) -> list[str]:
    return [match[2] for match in _MEDIA_SOURCE.finditer(html)] if "media/" in html else []


def recordings_in(html: str) -> list[str]:
    return [name for name in media_in(html) if tag_for(name) != "img"]


def shows_anything(html: str) -> bool:
    return bool(media_in(html) or plain(html))


def with_media_at(html: str, prefix: str) -> str:
    return _MEDIA_SOURCE.sub(lambda match: f'{match[1]}{escape(prefix)}{match[2]}"', html)


def inline_from_text(text: str) -> str:
    r"""Typed text as HTML. Only LaTeX between \( \) or \[ \] is more than text."""
    if "\\" not in text:
        return _lines(text)
    pieces, start = [], 0
    for match in _FORMULA.finditer(text):
        pieces += [
            _lines(text[start : match.start()]),
            formula(match[1] or match[2], bool(match[2])),
        ]
        start = match.end()
    return "".join(pieces) + _lines(text[start:])


def paragraphs_from_text(text: str) -> str:
    paragraphs = map(str.strip, _EMPTY_LINE.split(text) if "\n" in text else [text])
    return "".join(f"<p>{inline_from_text(part)}</p>" for part in paragraphs if part)


def _lines(text: str) -> str:
    return escape(text, quote=False).replace("\r\n", "\n").replace("\n", "<br>")


@lru_cache(maxsize=1000)  # short ones, such as x, recur all through a file
def formula(latex: str, display: bool) -> str:
    from latex2mathml.converter import convert

    if len(latex) > MAX_FORMULA_LENGTH:
        raise Refusal(
            _("A formula can have {limit} characters at most.").format(limit=MAX_FORMULA_LENGTH)
        )
    spelt = latex
    for pattern, spelling in _RESPELLINGS:
        spelt = re.sub(pattern, spelling, spelt)
    try:
        mathml = _DECIMAL_COMMA.sub(",", convert(spelt, display="block" if display else "inline"))
        # An unknown command comes through as its name, and a missing argument as a missing child.
        parts = lxml.html.fragment_fromstring(mathml).iter("mfrac", "mroot", "msub", "msup")
        if re.search(r">\\[A-Za-z]", mathml) or any(len(part) != 2 for part in parts):
            raise ValueError(latex)
    except Exception as error:  # the converter's errors share no base class
        raise Refusal(_("The formula “{latex}” is not valid LaTeX.").format(latex=latex)) from error
    opening, body = mathml.removesuffix("</math>").split(">", 1)
    source = f'<annotation encoding="application/x-tex">{escape(latex)}</annotation>'
    return f"{opening}><semantics>{body}{source}</semantics></math>"
