"""QTI 1.2, as Canvas and older systems write it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from html import escape

from django.utils.translation import gettext as _
from msgspec.structs import replace

from itembank.imports.banks import foreign_html, responses
from itembank.imports.banks.collector import Collector
from itembank.imports.banks.qti.materials import Passages, html_of
from itembank.imports.banks.qti.nodes import Element, affirmed, words
from itembank.imports.banks.question import Files, Question, unsupported
from itembank.imports.banks.remarks import Kept, Lost
from itembank.imports.banks.responses import Answer, Bound, Span
from itembank.items import markup
from itembank.items.content import Content
from itembank.items.formats import Essay, Matrix, Response

_RESPONSES = ("response_lid", "response_str", "response_num", "response_xy", "response_grp")
_BOUNDS = ("vargte", "vargt", "varlte", "varlt")
_UNDERSTOOD = {"conditionvar", "and", "or", "not", "other", "unanswered", "varequal", *_BOUNDS}
_SCORE = re.compile(r"score|(?<![a-z])correct")
_CANVAS_TYPES = "multiple_choice true_false multiple_answers short_answer numerical matching "
_CANVAS_TYPES += "multiple_dropdowns fill_in_multiple_blanks essay text_only"
_PASSAGE = "parent_stimulus_item_ident"
_ROUTINE_FIELDS = {
    _PASSAGE,
    *("question_type", "points_possible", "cc_profile", "cc_weighting", "qmd_computerscored"),
    *("assessment_question_identifierref", "original_answer_ids", "calculator_type"),
}


def read(collector: Collector, root: Element, files: Files) -> None:
    passages = Passages(root)
    for node in root.iter("item"):
        with collector.question() as question:
            question.files = files
            question.title, question.source_id = node.get("title", ""), node.get("ident", "")
            holders = reversed(list(node.iterancestors("assessment", "section", "objectbank")))
            titles = [
                h.get("title") or _fields(h, "qtimetadata").get("bank_title", "") for h in holders
            ]
            question.label("category", titles, " / ")
            reader = _Reader(question, node)
            question.content = reader.content()
            question.stimulus = passages.of(question, node, reader.fields.get(_PASSAGE, ""))


def _variable(change: Element) -> str:
    return (change.get("varname") or change.get("variablename") or "score").lower()


def _fields(node: Element, path: str) -> dict[str, str]:
    fields = node.iterfind(f"{path}/qtimetadatafield")
    return {words(one.find("fieldlabel")): words(one.find("fieldentry")) for one in fields}


class _Reader:
    def __init__(self, question: Question, node: Element) -> None:
        self.question, self.node = question, node
        self.fields = _fields(node, "itemmetadata/qtimetadata")
        self.kind = self.fields.get("question_type", "")
        self.asked = list(node.iter(*_RESPONSES))
        self.stem = ""

    def content(self) -> Content | None:
        kind = self.kind.removesuffix("_question")
        if kind != self.kind and kind not in _CANVAS_TYPES.split():
            raise unsupported(_("the question type {name}").format(name=self.kind[:40]))
        if not self.asked:
            if kind in ("", "text_only"):
                return None
            raise responses.no_key()
        responses.check_rows(len(self.asked))
        self._keep_the_rest()
        # Canvas's New Quizzes call dropdowns and word banks blanks too, and list the wrong words.
        ways = {label.get("answer_type") for label in self.node.iter("response_label")}
        if kind == "fill_in_multiple_blanks" and ways and ways <= {"dropdown", "wordbank"}:
            kind = "multiple_dropdowns"
        # With one response, a text inside it belongs to the question. With several it names a row.
        is_plain = len(self.asked) == 1 and kind not in (
            "matching",
            "multiple_dropdowns",
            "fill_in_multiple_blanks",
        )
        outside = ("response_label",) if is_plain else _RESPONSES
        materials = self.node.iterfind("presentation//material")
        parts = [
            html_of(self.question, m)
            for m in materials
            if next(m.iterancestors(*outside), None) is None
        ]
        self.stem = "".join(map(foreign_html.paragraphs, parts))
        response = self._response(kind)
        return Content(question=self.stem, response=response)

    def _keep_the_rest(self) -> None:
        question = self.question
        for tag, kind in (
            ("itemfeedback", Kept.FEEDBACK),
            ("rubric", Kept.RUBRIC),
            ("itemrubric", Kept.RUBRIC),
            ("objectives", Kept.METADATA),
        ):
            for part in self.node.iterfind(tag):
                question.keep(kind, markup.plain(words(part)))
        for label, entry in self.fields.items():
            if entry and label not in _ROUTINE_FIELDS:
                question.keep(Kept.METADATA, f"{label}: {entry}")
        if points := self.fields.get("points_possible") or self.fields.get("cc_weighting"):
            question.points = float(responses.number(points))
        if any(node.get("shuffle") == "Yes" for node in self.node.iter("render_choice")):
            question.remarks.add(Lost.SHUFFLING)

    def _response(self, kind: str) -> Response:
        first = self.asked[0]
        renderers = {
            str(n.tag) for one in self.asked for n in one if str(n.tag).startswith("render_")
        }
        if odd := renderers - {"render_choice", "render_fib"}:
            raise unsupported(odd.pop())
        if first.get("rcardinality") == "Ordered" or first.tag in _RESPONSES[3:]:
            raise unsupported(_("ordering or grouping"))
        if len(self.asked) > 1 and (kind == "fill_in_multiple_blanks" or "render_fib" in renderers):
            raise unsupported(_("several gaps to type in"))
        if kind == "fill_in_multiple_blanks":
            return self._blank()
        if "render_choice" not in renderers:
            return self._typed(kind)
        if kind == "multiple_dropdowns":
            self._mark_gaps()
            return responses.gaps(
                self.question, list(map(self._options, self.asked)), partial=self._adds_up()
            )
        if len(self.asked) > 1 or kind == "matching":
            return self._matching()
        if first.get("rcardinality") == "Multiple":
            rewarded = (test for test, credit in self._conditions() if credit > 0)
            if any(len(affirmed(one, "varequal")) > 1 for t in rewarded for one in t.iter("or")):
                raise unsupported(_("a multiple choice with several right combinations"))
            return responses.multiple(self.question, self._options(first), partial=self._adds_up())
        return responses.single(self.question, self._options(first))

    def _conditions(self) -> Iterator[tuple[Element, float]]:
        """Those that change the score. The others show feedback, or count something else."""
        changes = self.node.findall("resprocessing/respcondition[conditionvar]/setvar")
        names = set(map(_variable, changes))
        scores = {name for name in names if _SCORE.search(name)} or names
        if len(scores) > 1 and "score" in scores:
            scores = {"score"}
        for change in changes:
            text = "100" if words(change) == "SCORE.max" else change.text  # as Blackboard has it
            if _variable(change) not in scores or not (credit := float(responses.number(text))):
                continue
            test = next(next(change.iterancestors()).iterfind("conditionvar"))
            if odd := {str(node.tag) for node in test.iter()} - _UNDERSTOOD:
                raise unsupported(_("scoring by {rule}").format(rule=odd.pop()))
            if len(scores) > 1:
                raise unsupported(_("several scores in one item"))
            yield test, -credit if change.get("action") == "Subtract" else credit

    def _adds_up(self) -> bool:
        return sum(credit > 0 for _test, credit in self._conditions()) > 1

    def _options(self, response: Element) -> list[Answer]:
        credits: dict[str, float] = {}
        for test, credit in self._conditions():
            for equal in affirmed(test, "varequal"):
                if len(self.asked) == 1 or equal.get("respident") == response.get("ident"):
                    credits[words(equal)] = max(credits.get(words(equal), credit), credit)
        labels = list(response.iter("response_label"))
        if {name for name in credits if credits[name] > 0} - {one.get("ident") for one in labels}:
            raise responses.no_such_option()
        return [Answer(self._label(one), credits.get(one.get("ident", ""), 0)) for one in labels]

    def _label(self, holder: Element) -> str:
        path = "material" if holder.tag in _RESPONSES else ".//material"
        return foreign_html.inline(
            "".join(html_of(self.question, m) for m in holder.iterfind(path))
        )

    def _matching(self) -> Response:
        lists = {row: self._options(row) for row in self.asked}
        # Canvas keeps rows that their author left empty.
        rows = {
            row: text
            for row in self.asked
            if (text := self._label(row)) or any(a.credit and a.text for a in lists[row])
        }
        if len(rows) < len(lists):
            self.question.keep(Kept.SCORING, _("Empty rows were left out."))
        response = responses.gaps(
            self.question, [lists[row] for row in rows], partial=self._adds_up()
        )
        if isinstance(response, Matrix):
            if self.kind == "matching_question":  # Canvas shuffles the columns
                response = responses.with_sorted_columns(response)
            return replace(response, rows=tuple(rows.values()))
        self.stem += foreign_html.paragraphs("".join(rows.values()))
        return response

    def _blank(self) -> Response:
        """Each label is an accepted answer, though only the first is keyed."""
        labels = list(self.asked[0].iter("response_label"))
        for rule in sorted({label.get("scoring_algorithm", "") for label in labels}):
            if rule == "TextRegex":
                raise unsupported(_("scoring by {rule}").format(rule=rule))
            if rule in ("TextContainsAnswer", "TextCloseEnough"):
                self.question.keep(Kept.SCORING, rule)
        self._mark_gaps()
        accepted = [Answer(words(label), 1) for label in labels]
        return responses.typed(self.question, accepted, case_sensitive=False)

    def _mark_gaps(self) -> None:
        for index, response in enumerate(self.asked):
            mark = responses.gap_mark(index, len(self.asked))
            ident = response.get("ident", "").removeprefix("response_")
            for name in filter(None, (words(response.find("material")), ident)):
                self.stem = self.stem.replace(f"[{escape(name, quote=False)}]", mark)

    def _typed(self, kind: str) -> Response:
        scored = [(test, credit) for test, credit in self._conditions() if credit > 0]
        tests = [node for test, _credit in scored for node in affirmed(test, "varequal", *_BOUNDS)]
        if not tests and kind in ("", "essay"):
            return Essay()
        field = self.asked[0].find("render_fib")
        takes = "String" if field is None else field.get("fibtype", "String")
        if takes != "String" or kind == "numerical" or any(node.tag in _BOUNDS for node in tests):
            spans = [
                span
                for test, credit in scored
                for span in _spans(test, credit, whole=takes == "Integer")
            ]
            return responses.numeric(self.question, spans)
        answers = [
            Answer(words(equal), credit)
            for test, credit in scored
            for equal in affirmed(test, "varequal")
        ]
        is_cased = any(node.get("case") == "Yes" for node in tests)
        return responses.typed(self.question, answers, case_sensitive=is_cased)


def _spans(test: Element, credit: float, *, whole: bool) -> Iterator[Span]:
    for equal in affirmed(test, "varequal"):
        yield responses.around(equal.text, "0", credit)
    groups: dict[Element | None, list[Bound]] = defaultdict(list)
    for node in affirmed(test, *_BOUNDS):
        name, value = str(node.tag), responses.number(node.text)
        groups[node.getparent()].append(Bound(value, "gt" in name, not name.endswith("e")))
    for bounds in groups.values():
        yield responses.between(bounds, credit, whole=whole)
