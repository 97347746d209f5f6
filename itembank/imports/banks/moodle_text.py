"""What Moodle XML and GIFT share: text formats, categories and the answer syntax of gaps."""

import re
from textwrap import dedent

from django.utils.translation import gettext as _
from markdown_it import MarkdownIt

from itembank.banks.ids import IdPattern
from itembank.errors import Refusal
from itembank.imports.banks import foreign_html
from itembank.imports.banks.question import Question
from itembank.imports.banks.responses import Answer

MAX_MARKDOWN = 100_000
_MARKDOWN = MarkdownIt("commonmark").enable("table")


def html_of(question: Question, text: str, format: str) -> str:
    if format.startswith("plain"):
        text = foreign_html.from_text(text)
    elif format == "markdown":
        if len(text) > MAX_MARKDOWN:
            raise Refusal(_("A text in Markdown can have 100,000 characters at most."))
        text = dedent(text)
        # Markdown would take the backslashes of a formula for its own escapes.
        text = _MARKDOWN.render(re.sub(r"\\\(.{1,2000}?\\\)|\\\[.{1,2000}?\\\]", _escaped, text))
    elif format != "html" and not re.search(r"</[a-z]\w*>|<(br|img|hr)\b", text, re.IGNORECASE):
        text = foreign_html.from_text(re.sub(r"&(amp|lt|gt|nbsp);", _character, text))
    return foreign_html.convert(question, text)


def _escaped(formula: re.Match[str]) -> str:
    return re.sub(r"[\\*_`\[\]<]", r"\\\g<0>", formula[0])


def _character(entity: re.Match[str]) -> str:
    return {"amp": "&", "lt": "<", "gt": ">", "nbsp": "\xa0"}[entity[1]]


def identify(question: Question, idnumber: str, ids: IdPattern) -> None:
    if ids.parse(idnumber):
        question.id = idnumber
    else:
        question.source_id = idnumber


def categories(path: str) -> list[str]:
    names = (name.replace("//", "/").strip() for name in re.split("(?<!/)/(?!/)", path))
    return [name for name in names if name != "top" and not re.fullmatch(r"\$\w+\$", name)]


def true_or_false(is_true: bool) -> list[Answer]:
    return [Answer(_("True"), is_true), Answer(_("False"), not is_true)]
