"""GIFT, Moodle's text format."""

import re
from collections.abc import Iterator

from django.utils.translation import gettext as _

from itembank.imports.banks import foreign_html, moodle_text, responses
from itembank.imports.banks.collector import Collector
from itembank.imports.banks.question import Question
from itembank.imports.banks.remarks import Kept
from itembank.imports.banks.responses import GAP, Answer, Span
from itembank.imports.parsed import Fault
from itembank.items import markup
from itembank.items.content import Content
from itembank.items.formats import Essay, Response

SIGN = re.compile(r"(?<!\\)\{\s*+([=~]|(T|F|TRUE|FALSE)?\s*[#}])|^(\$CATEGORY:|::)", re.MULTILINE)
# An escaped character hides as a control character, which no text keeps, until it is split.
_HIDDEN = dict(zip(":#={}~\\n", "\x01\x02\x03\x04\x05\x06\x07\x08", strict=True))
_SHOWN = str.maketrans({mark: "\n" if char == "n" else char for char, mark in _HIDDEN.items()})
_FORMAT = re.compile(r"\s*\[(html|moodle|plain|markdown)\]")
_WEIGHT = re.compile(r"\s*%(-?[\d.]+)%")


def read(collector: Collector, text: str) -> None:
    category: list[str] = []
    for lines in _blocks(markup.printable(text)):
        comments = " ".join(line for line in lines if line.startswith("//"))
        body = []
        for line in lines:
            if line.startswith("$CATEGORY:"):
                category = moodle_text.categories(line.removeprefix("$CATEGORY:"))
            elif not line.startswith("//"):
                body.append(line)
        if not body:
            continue
        with collector.question() as question:
            for idnumber in re.findall(r"\[id:([^\]]{1,200})\]", comments):
                moodle_text.identify(question, idnumber.strip(), collector.ids)
            question.label("category", category, " / ")
            question.label("tags", re.findall(r"\[tag:([^\]]{1,200})\]", comments))
            question.content = _Reader(question).content(_hidden("\n".join(body)))


def _hidden(text: str) -> str:
    r"""In a formula, \nu and \neq are no line breaks."""
    text = re.sub(
        r"\\\(.{1,2000}?\\\)", lambda m: re.sub(r"(?<!\\)\\n(?=[a-z])", r"\\\\n", m[0]), text
    )
    return re.sub(r"\\([:#={}~\\n])", lambda match: _HIDDEN[match[1]], text)


def _check_signs(answers: str) -> None:
    """An = or ~ that is set unlike the others is more likely text, and would cut its answer."""
    lines = [line for line in answers.split("\n") if line.startswith(("=", "~"))]
    signs = [len(re.findall("[=~]", line)) for line in lines]
    is_glued = re.search(r"[^\s=~][=~]", answers.lstrip("#"))
    is_spaced = re.search(r"\s[=~]", answers) or "~" not in answers
    is_inside_line = signs.count(1) * 2 >= len(signs) and max(signs, default=0) > 1
    is_equation = (
        re.search(r"\S = ", answers) and re.search(r"~\S", answers) and "~ " not in answers
    )
    if (is_glued and is_spaced) or is_inside_line or is_equation:
        raise Fault(
            "invalid", _(r"An = or ~ seems to be part of an answer. Write it as \= or \~ there.")
        )


def _blocks(text: str) -> Iterator[list[str]]:
    lines: list[str] = []
    for line in (*map(str.strip, text.split("\n")), ""):
        if line:
            lines.append(line)
        elif lines:
            yield lines
            lines = []


class _Reader:
    def __init__(self, question: Question) -> None:
        self.question = question
        self.format = "moodle"

    def content(self, text: str) -> Content | None:
        if text.startswith("::") and "::" in text[2:]:
            title, text = text[2:].split("::", 1)
            self.question.title = " ".join(title.translate(_SHOWN).split())
        if match := _FORMAT.match(text):
            self.format, text = match[1], text[match.end() :]
        if "{" not in text and "}" not in text:
            if re.search(r"\s~\S", text) and "=" in text:
                raise Fault("invalid", _("The answers need braces around them."))
            return None
        if not (parts := re.fullmatch(r"([^{}]*)\{([^{}]*)\}([^{}]*)", text)):
            raise Fault(
                "invalid",
                _(
                    "A question has one pair of braces, with no empty line inside it and an empty "
                    r"line after it. Write other braces as \{ and \}."
                ),
            )
        before, answers, after = parts.groups()
        answers, _mark, feedback = answers.partition("####")
        self._keep(feedback)
        _check_signs(answers.strip())
        response = self._response(answers.replace("\n", " ").strip())
        stem = self._html((f"{before}{GAP}{after}" if after.strip() else before).replace("\n", " "))
        if not (stem or self.question.title or self.question.id):
            raise Fault("invalid", _("An empty line parts the answers from their question."))
        if "#" in answers and responses.repeats_key(response):
            raise Fault("bad_key", _(r"Two options say the same. Write a # in them as \#."))
        return Content(question=foreign_html.paragraphs(stem), response=response)

    def _response(self, text: str) -> Response:
        if not text:
            return Essay()
        if text.startswith("#"):
            answers = self._answers(text[1:])
            spans = [_span(answer) for answer in answers if answer.credit > 0]
            return responses.numeric(self.question, spans)
        if "~" in text:
            answers = self._answers(text if text[0] in "=~" else f"~{text}")
            if not all(answer.text for answer in answers):
                raise Fault("invalid", _("An = or ~ has no answer after it."))
            options = [Answer(self._option(answer.text), answer.credit) for answer in answers]
            if "=" in text:
                return responses.single(self.question, options)
            return responses.multiple(self.question, options, partial=True)
        if "=" in text and "->" in text:
            return self._matching(text)
        answers = [Answer(a.text.translate(_SHOWN), a.credit) for a in self._answers(text)]
        if "=" not in text and answers[0].text.upper() in ("T", "TRUE", "F", "FALSE"):
            options = moodle_text.true_or_false(answers[0].text[0] in "Tt")
            return responses.single(self.question, options)
        answers = responses.without_wildcards(answers)
        return responses.typed(self.question, answers, case_sensitive=False)

    def _answers(self, text: str) -> list[Answer]:
        answers = []
        for part in filter(str.strip, re.split("(?=[=~])", text)):
            credit = 0.0 if part.startswith("~") else 100.0
            part = part[1:] if part[0] in "=~" else part
            if weight := _WEIGHT.match(part):
                credit, part = float(responses.number(weight[1])), part[weight.end() :]
            answer, *feedback = part.split("#")
            self._keep(" | ".join(feedback))
            answers.append(Answer(answer.strip(), credit))
        return answers

    def _matching(self, text: str) -> Response:
        halves = [part.partition("->") for part in filter(str.strip, text.split("="))]
        if not all(arrow for _row, arrow, _column in halves):
            raise Fault("invalid", _("Each match needs the form =left -> right."))
        return responses.pairs([(self._option(h[0]), self._option(h[2])) for h in halves])

    def _html(self, text: str) -> str:
        match = _FORMAT.match(text)
        format, text = (match[1], text[match.end() :]) if match else (self.format, text)
        return moodle_text.html_of(self.question, text.translate(_SHOWN), format)

    def _option(self, text: str) -> str:
        return foreign_html.inline(self._html(text))

    def _keep(self, feedback: str) -> None:
        self.question.keep(Kept.FEEDBACK, markup.plain(feedback.translate(_SHOWN)))


def _span(answer: Answer) -> Span:
    if ".." in answer.text:
        low, high = sorted(map(responses.number, answer.text.split("..", 1)))
        return Span(low, high, answer.credit)
    value, _colon, tolerance = answer.text.partition(":")
    return responses.around(value, tolerance, answer.credit)
