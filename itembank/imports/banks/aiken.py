"""Aiken: a question, its lettered options, and a line with the answer."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, takewhile, zip_longest
from string import ascii_uppercase as LETTERS

from django.utils.translation import gettext as _

from itembank.imports.banks import responses
from itembank.imports.banks.collector import Collector
from itembank.imports.banks.question import Question
from itembank.imports.banks.remarks import Kept
from itembank.imports.banks.responses import Answer
from itembank.imports.marks import unmarked
from itembank.imports.parsed import Fault
from itembank.items import markup
from itembank.items.content import Content

SIGN = re.compile(r"^[^\S\n]*ANSWERS? ?:[^\S\n]*[A-Z]\b", re.MULTILINE | re.IGNORECASE)
_ANSWER = re.compile(r"ANSWERS? ?:\s*(.*)", re.IGNORECASE)
_KEY = re.compile(r"([A-Z](?:\s*[,;]\s*[A-Z])*)(?:[).]\s*(.*))?", re.IGNORECASE)
_OPTION = re.compile(r"([A-Za-z])[).](?!\w\.)\s*(.+)")
_FEEDBACK = re.compile(r"(explanation|feedback|rationale|reference|erklärung)s? ?:", re.IGNORECASE)


@dataclass
class _Block:
    """An option is its line, and those that it wraps into."""

    stem: list[str] = field(default_factory=list)
    options: list[list[str]] = field(default_factory=list)
    answer: str | None = None
    feedback: list[str] = field(default_factory=list)


def read(collector: Collector, text: str) -> None:
    for block in _blocks(text):
        with collector.question() as question:
            question.keep(Kept.FEEDBACK, " ".join(block.feedback))
            question.content = _content(question, block)


def _lines(text: str) -> Iterator[str]:
    """What follows the answer up to an empty line is one line of feedback, and no question."""
    paragraphs = [
        [line.strip() for line in paragraph.split("\n")]
        for paragraph in re.split(r"\n\s*\n", text.strip())
    ]
    for lines, following in zip_longest(paragraphs, paragraphs[1:]):
        tail = list(takewhile(lambda s: not (_OPTION.match(s) or _ANSWER.match(s)), lines[::-1]))
        body, remark = lines[: len(lines) - len(tail)], " ".join(reversed(tail))
        if following and _OPTION.match(following[0]):  # the tail is a question after all
            yield from lines
        elif _FEEDBACK.match(remark):
            yield from (*body, remark)
        elif remark and following and body and _ANSWER.match(body[-1]):
            yield from (*body, f"Feedback: {remark}")
        else:
            yield from filter(None, lines)


def _blocks(text: str) -> Iterator[_Block]:
    block = _Block()
    for line in _lines(text):
        letter = line[0] if block.stem and _OPTION.match(line) else ""
        if _FEEDBACK.match(line) and block.options:
            block.feedback.append(line)
        elif block.answer is not None:
            yield block
            block = _Block([line])
        elif answer := _ANSWER.match(line):
            block.answer = answer[1]
        elif letter in ("A", "a") and block.options and block.options[-1][1:]:
            if letter == block.options[0][0][0]:  # the question before has no answer line
                yield _Block(block.stem, block.options)
                block = _Block(block.options[-1][1:], [[line]])
            else:  # those were statements
                block = _Block([*block.stem, *chain(*block.options)], [[line]])
        elif letter in ("A", "a") or (letter and block.options):
            block.options.append([line])
        else:
            (block.options[-1] if block.options else block.stem).append(line)
    if block != _Block():
        yield block


def _lost_option(options: list[list[str]]) -> str:
    """A line such as "D - grey" after option C, which would pass for more of its text."""
    letter = chr(ord(options[-1][0][0]) + 1)
    careless = re.compile(rf"[*(]?{re.escape(letter)}[.): \t]")
    return next(filter(careless.match, options[-1][1:]), "")


def _check_unmarked(texts: list[str], key: list[int]) -> None:
    """Aiken files are typed by hand, often from a paper that had its key marked. "A*" is a name."""
    marked = [i for i, text in enumerate(texts) if 2 < len(unmarked(text).strip()) < len(text)]
    if marked and set(marked) <= set(key):
        message = _("The mark in “{text}” may show the key. Remove it.")
        raise Fault("invalid", message.format(text=texts[marked[0]][:60]))


def _content(question: Question, block: _Block) -> Content:
    opening = " ".join(block.stem[:1])[:60]
    if not (key := _KEY.fullmatch(block.answer or "")):
        message = _("“{text}” does not end in a line such as ANSWER: B.")
        raise Fault("no_key", message.format(text=opening))
    if not LETTERS.startswith("".join(lines[0][0] for lines in block.options).upper()):
        message = _("The options of “{text}” are not lettered A, B, C in order.")
        raise Fault("invalid", message.format(text=opening))
    if block.options and (lost := _lost_option(block.options)):
        message = _("“{text}” looks like an option. Letter it like the others.")
        raise Fault("invalid", message.format(text=lost[:60]))
    texts = {lines[0][0].upper(): " ".join(lines)[2:].strip() for lines in block.options}
    right = re.findall("[A-Z]", key[1].upper())
    if texts and (set(right) - set(texts) or (key[2] and key[2] != texts[right[0]])):
        message = _("The answer “{key}” is none of the options of “{text}”.")
        raise Fault("bad_key", message.format(key=key[0][:60], text=opening))
    _check_unmarked(list(texts.values()), [LETTERS.index(letter) for letter in right])
    answers = [Answer(markup.inline_from_text(text), one in right) for one, text in texts.items()]
    stem = markup.paragraphs_from_text("\n".join(block.stem))
    if len(set(right)) > 1:
        return Content(question=stem, response=responses.multiple(question, answers, partial=False))
    return Content(question=stem, response=responses.single(question, answers))
