"""Aiken: a question, its lettered options, and a line with the answer."""

import re
from string import ascii_uppercase as LETTERS

from django.utils.translation import gettext as _

from itembank.imports.banks import responses
from itembank.imports.banks.collector import Collector
from itembank.imports.banks.question import Question
from itembank.imports.banks.responses import Answer
from itembank.imports.parsed import Fault
from itembank.items import markup
from itembank.items.content import Content

SIGN = re.compile(r"^[ \t]*ANSWER ?:[ \t]*([A-Z])[).]?[ \t]*$", re.MULTILINE | re.IGNORECASE)
_OPTION = re.compile(r"([A-Za-z])[).]\s+(.*)")


def read(collector: Collector, text: str) -> None:
    lines: list[str] = []
    has_options = False
    for line in filter(None, map(str.strip, text.split("\n"))):
        is_answer, is_option = re.match(r"(?i)ANSWER ?:", line), _OPTION.match(line)
        if has_options and not (is_answer or is_option):  # the answer line is missing
            _read_question(collector, lines, "")
            lines, has_options = [], False
        if is_answer:
            _read_question(collector, lines, line)
            lines, has_options = [], False
        else:
            has_options = has_options or bool(lines and is_option)
            lines.append(line)
    if lines:
        _read_question(collector, lines, "")


def _read_question(collector: Collector, lines: list[str], answer: str) -> None:
    with collector.question() as question:
        question.content = _content(question, lines, answer)


def _content(question: Question, lines: list[str], answer: str) -> Content:
    start = next((i for i, line in enumerate(lines) if i and _OPTION.match(line)), len(lines))
    options = [match for line in lines[start:] if (match := _OPTION.match(line))]
    opening = " ".join(lines[:1])[:60]
    if not (key := SIGN.match(answer)):
        message = _("“{text}” does not end in a line such as ANSWER: B.")
        raise Fault("no_key", message.format(text=opening))
    if not LETTERS.startswith("".join(option[1] for option in options).upper()):
        message = _("The options of “{text}” are not lettered A, B, C in order.")
        raise Fault("invalid", message.format(text=opening))
    answers = [
        Answer(markup.inline_from_text(option[2]), option[1].upper() == key[1].upper())
        for option in options
    ]
    stem = markup.paragraphs_from_text("\n".join(lines[:start]))
    return Content(question=stem, response=responses.single(question, answers))
