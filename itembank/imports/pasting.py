"""What is pasted from Word or a web page, as the bank's HTML."""

import base64
import re
from collections.abc import Iterator
from html import escape, unescape
from typing import Any

import lxml.html
from django.utils.translation import gettext as _

from itembank.accounts.actors import Actor
from itembank.banks.models import Bank
from itembank.banks.permissions import Can, require
from itembank.errors import Refusal
from itembank.imports.archives import parse_xml
from itembank.imports.banks import foreign_html
from itembank.imports.banks.question import Question
from itembank.imports.banks.remarks import Lost
from itembank.imports.decks import equations
from itembank.imports.decks.package import M
from itembank.imports.decks.symbols import in_unicode
from itembank.imports.parsed import Fault
from itembank.imports.uploads import store
from itembank.items import markup

# Word writes an equation as OMML inside a comment, and then once more as a picture.
_EQUATION = re.compile(
    r"<!--\[if gte msEquation \d+\]>((?:(?!<!\[endif\]|<!--\[if).)*)<!\[endif\]-->"
    r"(?:\s*<!\[if !msEquation\]>(?:<!\[if !vml\]>\s*<img[^<>]*>\s*<!\[endif\]>|.)*?<!\[endif\]>)?",
    re.DOTALL,
)
_MARKER = re.compile(r"<!\[if !supportLists\]>((?:(?!<!\[).)*)<!\[endif\]>", re.DOTALL)
_RTF_PICTURE = re.compile(
    rb"\\pict\b((?:(?!\\pict\b).){0,20000}?)\\(?:png|jpeg)blip"
    rb"(?:\\[a-z]+-?\d* ?|\{\\\*\\blipuid ?[0-9a-f]+\}|\s)*+([0-9a-f\s]++)\}",
    re.DOTALL,
)
_NOT_TEXT = (
    "//head|//comment()|//input|//select|//textarea|//*[@class='msoDel']"
    "|//*[@class='MsoCommentReference']|//*[contains(@style, 'mso-element:comment-list')]"
)


def clean_paste(actor: Actor, bank: Bank, html: str, rtf: bytes = b"") -> tuple[str, list[str]]:
    """The HTML, and what its author should know. Its pictures are stored; none is fetched."""
    require(actor, bank, Can.WRITE)
    question = Question(placeholders=True, known_pictures={})
    try:
        html = _EQUATION.sub(_equation, _with_pictures(markup.printable(html), rtf))
        html = _MARKER.sub(lambda match: f"<span data-marker>{match[1]}</span>", html)
        html = re.sub(r"<!\[[^<>]*\]>", "", html)
        # Without huge_tree, the parser would cut a large embedded picture short.
        parser = lxml.html.HTMLParser(huge_tree=True)
        root = lxml.html.document_fromstring(f"<html>{html}</html>", parser)
        _tidy(root)
        own = _set_aside(bank, root)
        clean = foreign_html.convert(question, lxml.html.tostring(root, encoding="unicode"))
    except Fault as fault:
        raise Refusal(str(fault)) from fault
    clean = re.sub("\ue000([0-9]+)\ue000", lambda match: own.get(match[1], ""), clean)
    store(actor, bank, question.pictures)
    note = _(
        "A picture did not come along, and its place is marked. Copy the picture by itself, or "
        "save it as a file and drop it there."
    )
    return markup.sanitise(clean), [note] if Lost.MEDIA in question.remarks else []


def _with_pictures(html: str, rtf: bytes) -> str:
    """Word's HTML names files on the author's disk. Its RTF has the pictures, in the same order."""
    pictures = _RTF_PICTURE.findall(rtf)
    local = re.compile(r'(<img\b[^<>]*?\ssrc=")file:[^"]*')
    if len(pictures) != len(local.findall(html)):
        return html

    def embedded(match: re.Match[str]) -> str:
        settings, digits = pictures.pop(0)
        digits = b"".join(digits.split())
        # A cropped picture is there in full, and would show what its author cut away.
        if re.search(rb"\\piccrop[lrtb]-?[1-9]", settings) or len(digits) % 2:
            return match[0]
        return f"{match[1]}data:;base64,{base64.b64encode(bytes.fromhex(digits.decode())).decode()}"

    return local.sub(embedded, html)


def _equation(match: re.Match[str]) -> str:
    pieces = re.split(r"(</?m:[^<>]*>)", re.sub(r"<(?!/?m:)[^<>]*>", "", match[1]))
    xml = "".join(
        piece if piece.startswith("<") else f"<m:t>{escape(unescape(piece))}</m:t>"
        for piece in (" ".join(piece.split()) for piece in pieces)
        if piece
    )
    root = parse_xml(_("The equation"), f'<all xmlns:m="{M[1:-1]}">{xml}</all>'.encode())
    display = root.find(f"{M}oMathPara") is not None
    return "".join(equations.mathml(equation, display) for equation in root.iter(f"{M}oMath"))


def _tidy(root: Any) -> None:
    for node in root.xpath(_NOT_TEXT):
        if node.getparent() is not None:
            node.drop_tree()
    _lists(root)
    for node in list(root.iter()):
        style = node.get("style", "")
        if font := re.search(r"(?<![-\w])font-family:\W*(Symbol|Wingdings)\b", style):
            node.text = in_unicode(node.text or "", font[1], "")
        # Google Docs wraps everything in a <b> that is not bold.
        if node.tag in ("o:p", "ins") or (node.tag == "b" and "font-weight:normal" in style):
            node.drop_tag()
        else:
            node.set("style", re.sub(r"mso-[^;]*", "", style))
    for paragraph in root.xpath("//p[not(.//img|.//audio|.//video|.//math)]"):
        if not paragraph.text_content().strip():
            paragraph.drop_tree()


def _lists(root: Any) -> None:
    """Word's lists are paragraphs that begin with their bullet or number."""
    open_lists: list[Any] = []
    for paragraph, level, marker in list(_list_paragraphs(root)):
        if open_lists and paragraph.getprevious() is not open_lists[0]:
            open_lists = []
        del open_lists[level:]
        new = _list_for(marker)
        if len(open_lists) == level and open_lists[-1].tag != new.tag:
            open_lists.pop()
        if len(open_lists) < level:
            if open_lists:
                open_lists[-1][-1].append(new)
            else:
                paragraph.addprevious(new)
            open_lists.append(new)
        paragraph.tag, paragraph.tail = "li", None
        open_lists[-1].append(paragraph)


def _list_paragraphs(root: Any) -> Iterator[tuple[Any, int, str]]:
    for paragraph in root.xpath("//p[.//span[@data-marker]]"):
        marker = paragraph.find(".//span[@data-marker]")
        level = re.search(r"level([1-9])", paragraph.get("style", ""))
        yield paragraph, int(level[1]) if level else 1, marker.text_content().strip()
        marker.drop_tree()


def _list_for(marker: str) -> Any:
    match = re.fullmatch(r"\(?(?:([0-9]{1,6})[.)]?|([A-Za-z])[.)])", marker)
    if match is None:
        return lxml.html.Element("ul")
    if match[1]:
        return lxml.html.Element("ol", start=match[1])
    if match[2] in "iI":
        return lxml.html.Element("ol", type=match[2])
    kind = "a" if match[2].islower() else "A"
    return lxml.html.Element("ol", type=kind, start=str(ord(match[2]) - ord(kind) + 1))


def _set_aside(bank: Bank, root: Any) -> dict[str, str]:
    """The bank's own media, copied from one of its pages, pass the translation as numbers."""
    own: dict[str, str] = {}
    for node in list(root.iter("img", "audio", "video")):
        name = node.get("src", "").rpartition("media/")[2]
        if re.fullmatch(markup.MEDIA_NAME, name) and bank.media.filter(name=name).exists():
            node.set("src", f"media/{name}")
            number = str(len(own))
            own[number] = lxml.html.tostring(node, encoding="unicode", with_tail=False)
            node.tail = f"\ue000{number}\ue000{node.tail or ''}"
            node.drop_tree()
    return own
