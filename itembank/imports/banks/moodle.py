"""Moodle XML."""

import re
from html import escape, unescape
from urllib.parse import unquote

from django.utils.translation import gettext as _
from lxml.etree import _Element as Element
from msgspec.structs import replace

from itembank.imports.banks import foreign_html, moodle_text, responses
from itembank.imports.banks.collector import Collector
from itembank.imports.banks.question import Question, from_base64, unsupported
from itembank.imports.banks.remarks import Kept, Lost
from itembank.imports.banks.responses import GAP, Answer
from itembank.items import markup
from itembank.items.content import Content
from itembank.items.formats import Essay, Response

_KEPT = {
    **dict.fromkeys(("feedback", "generalfeedback", "hint", "correctfeedback"), Kept.FEEDBACK),
    **dict.fromkeys(("partiallycorrectfeedback", "incorrectfeedback"), Kept.FEEDBACK),
    "graderinfo": Kept.RUBRIC,
    "responsetemplate": Kept.TEMPLATE,
}
_CLOZE = re.compile(r"\{(\d*):([A-Z_]+):((?:\\.|[^\\}])+)\}")
_CLOZE_START = re.compile(r"\{\d*:[A-Z_]+:")
_CLOZE_ANSWER = re.compile(r"(=|%-?[\d.,]+%)?((?:\\.|[^\\#])*)#?(.*)", re.DOTALL)
_PLACE = re.compile(r"\[\[(\d{1,3})\]\]")
_BOX_AND_UNIT = re.compile(rf"<p>{GAP} ([^<]{{1,30}})</p>$")


def read(collector: Collector, quiz: Element) -> None:
    category: list[str] = []
    for node in quiz.iterfind("question"):
        if node.get("type") == "category":
            category = moodle_text.categories(node.findtext("category/text", ""))
            continue
        with collector.question() as question:
            question.title = node.findtext("name/text", "").strip()
            moodle_text.identify(question, node.findtext("idnumber", "").strip(), collector.ids)
            question.label("category", category, " / ")
            question.label("tags", [tag.text or "" for tag in node.iterfind("tags/tag/text")])
            if node.get("type") != "description":
                question.content = _Reader(question, node).content()


class _Reader:
    def __init__(self, question: Question, node: Element) -> None:
        self.question, self.node = question, node
        self.stem = ""

    def content(self) -> Content:
        kind = self.node.get("type", "")
        readers = {
            "multichoice": self._choice,
            "truefalse": self._true_false,
            "shortanswer": self._short_answer,
            "numerical": self._numerical,
            "matching": self._matching,
            "match": self._matching,
            "essay": self._essay,
            "cloze": self._cloze,
            "multianswer": self._cloze,
            "gapselect": self._gaps,
            "ddwtos": self._gaps,
        }
        if kind not in readers:
            raise unsupported(_("the question type {name}").format(name=kind[:40]))
        for part in self.node.iter(*_KEPT):
            if text := part.findtext("text"):
                self.question.keep(_KEPT[part.tag], markup.plain(text))
        if grade := self.node.findtext("defaultgrade", "").strip():
            self.question.points = float(responses.number(grade))
        self.stem = self._html(self.node.find("questiontext"))
        if name := self.node.findtext("image", "").strip():  # where Moodle 1 kept the picture
            self.question.files = lambda _name: from_base64(self.node.findtext("image_base64", ""))
            self.stem += foreign_html.convert(self.question, f'<p><img src="{escape(name)}"></p>')
        response = readers[kind]()
        return Content(question=foreign_html.paragraphs(self.stem), response=response)

    def _html(self, holder: Element | None, default: str = "html") -> str:
        if holder is None:
            return ""
        files = {f"{f.get('path', '/')}{f.get('name')}": f.text for f in holder.iterfind("file")}

        def embedded(address: str) -> bytes | None:
            text = files.get(unquote(address.split("?")[0]).removeprefix("@@PLUGINFILE@@"))
            return from_base64(text) if text else None

        self.question.files = embedded
        text = holder.find("text")
        if text is not None and len(text):
            raise unsupported(_("HTML that is not escaped or in a CDATA section"))
        format = holder.get("format", default)
        return moodle_text.html_of(self.question, holder.findtext("text", ""), format)

    def _is_set(self, name: str, default: bool = False) -> bool:
        value = self.node.findtext(name, "").strip().lower()
        return value in ("1", "true") if value else default

    def _credited(self) -> list[tuple[Element, float]]:
        answers = self.node.iterfind("answer")
        return [(one, float(responses.number(one.get("fraction", "0")))) for one in answers]

    def _texts(self) -> list[Answer]:
        return [Answer(a.findtext("text", "").strip(), credit) for a, credit in self._credited()]

    def _choice(self) -> Response:
        if self._is_set("shuffleanswers"):
            self.question.remarks.add(Lost.SHUFFLING)
        answers = [Answer(foreign_html.inline(self._html(a)), c) for a, c in self._credited()]
        if self._is_set("single", default=True):
            return responses.single(self.question, answers)
        return responses.multiple(self.question, answers, partial=True)

    def _true_false(self) -> Response:
        right = [answer.text.lower() for answer in self._texts() if answer.credit > 0]
        if right not in (["true"], ["false"]):
            return self._choice()
        return responses.single(self.question, moodle_text.true_or_false(right == ["true"]))

    def _short_answer(self) -> Response:
        answers = responses.without_wildcards(self._texts())
        response = responses.typed(self.question, answers, case_sensitive=self._is_set("usecase"))
        return replace(response, unit=self._unit_after_box())

    def _numerical(self) -> Response:
        spans = [
            responses.around(answer.findtext("text"), answer.findtext("tolerance"), credit)
            for answer, credit in self._credited()
            if credit > 0
        ]
        units = [
            (unit.findtext("unit_name", "").strip(), unit.findtext("multiplier", "1").strip())
            for unit in self.node.iterfind("units/unit")
        ]
        for name, multiplier in units[1:]:
            self.question.keep(Kept.UNITS, f"{name} × {multiplier}")
        return responses.numeric(
            self.question, spans, self._unit_after_box() or (units[0][0] if units else "")
        )

    def _unit_after_box(self) -> str:
        if not (match := _BOX_AND_UNIT.search(self.stem)) or match.start() == 0:
            return ""
        self.stem = self.stem[: match.start()]
        return unescape(match[1])

    def _matching(self) -> Response:
        return responses.pairs(
            [
                (
                    foreign_html.inline(self._html(part)),
                    moodle_text.html_of(self.question, part.findtext("answer/text", ""), "auto"),
                )
                for part in self.node.iterfind("subquestion")
            ]
        )

    def _essay(self) -> Response:
        if self.node.findtext("responseformat") == "noinline":
            raise unsupported(_("an answer that is an uploaded file"))
        if self.node.findtext("attachments", "0").strip() != "0":
            self.question.keep(Kept.RUBRIC, _("Candidates could attach files."))
        return Essay()

    def _gaps(self) -> Response:
        """The number in [[2]] names the right word, and the words of its group are the options."""
        words = [
            (
                moodle_text.html_of(self.question, w.findtext("text", ""), "auto"),
                w.findtext("group"),
            )
            for w in self.node.iter("selectoption", "dragbox")
        ]
        right = [int(place) - 1 for place in _PLACE.findall(self.stem)]
        responses.check_rows(len(right))
        if not set(right) <= set(range(len(words))):
            raise responses.no_key()
        marks = (responses.gap_mark(index, len(right)) for index in range(len(right)))
        self.stem = _PLACE.sub(lambda _place: next(marks), self.stem)
        lists = [
            [
                Answer(text, i == key)
                for i, (text, group) in enumerate(words)
                if group == words[key][1]
            ]
            for key in right
        ]
        if self._is_set("shuffleanswers"):
            self.question.remarks.add(Lost.SHUFFLING)
        return responses.gaps(self.question, lists, partial=True)

    def _cloze(self) -> Response:
        responses.check_rows(len(_CLOZE_START.findall(self.stem)))
        found = _CLOZE.findall(self.stem)
        marks = (responses.gap_mark(index, len(found)) for index in range(len(found)))
        self.stem = _CLOZE.sub(lambda _gap: next(marks), self.stem)
        if _CLOZE_START.search(self.stem):
            raise unsupported(_("a gap that is not closed"))
        kinds = [kind for _weight, kind, _answers in found]
        if any(re.fullmatch(r"\w+_[VH]?S|M[CR][VH]?S", kind) for kind in kinds):
            self.question.remarks.add(Lost.SHUFFLING)
        lists = [self._cloze_answers(answers) for _weight, _kind, answers in found]
        if len({weight or "1" for weight, _kind, _answers in found}) > 1:
            self.question.keep(Kept.SCORING, ", ".join(weight or "1" for weight, *_rest in found))
        if all(kind.startswith(("MULTICHOICE", "MC")) for kind in kinds):
            return responses.gaps(self.question, lists, partial=True)
        if len(found) > 1:
            raise unsupported(_("several gaps to type in"))
        if kinds[0].startswith(("MULTIRESPONSE", "MR")):
            return responses.multiple(self.question, lists[0], partial=True)
        typed = [Answer(markup.plain(answer.text), answer.credit) for answer in lists[0]]
        if kinds[0] in ("NUMERICAL", "NM"):
            credited = [(a.text.partition(":"), a.credit) for a in typed if a.credit > 0]
            spans = [responses.around(parts[0], parts[2], credit) for parts, credit in credited]
            return responses.numeric(self.question, spans)
        if kinds[0] not in ("SHORTANSWER", "SHORTANSWER_C", "SA", "SAC", "MW", "MWC"):
            raise unsupported(_("the question type {name}").format(name=kinds[0][:40]))
        answers = responses.without_wildcards(typed)
        return responses.typed(self.question, answers, case_sensitive=kinds[0].endswith("C"))

    def _cloze_answers(self, text: str) -> list[Answer]:
        answers = []
        for part in filter(str.strip, re.split(r"(?<!\\)~", text)):
            match = _CLOZE_ANSWER.match(part.strip())
            assert match
            weight = (match[1] or "0").replace("=", "100").strip("%").replace(",", ".")
            html = re.sub(r"\\([}#~/\"\\])", r"\1", match[2]).strip()
            answers.append(Answer(html, float(responses.number(weight))))
            self.question.keep(Kept.FEEDBACK, markup.plain(match[3]))
        return answers
