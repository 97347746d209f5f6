"""The content of a QTI 2 or 3 item."""

import posixpath
from collections.abc import Sequence
from copy import deepcopy

from django.utils.translation import gettext as _
from msgspec.structs import replace

from itembank.imports.archives import parse_xml
from itembank.imports.banks import foreign_html, responses
from itembank.imports.banks.parts import Parts
from itembank.imports.banks.qti.nodes import Element, inner_html, normalise, remove, words
from itembank.imports.banks.qti.scoring import Scoring, stated_points
from itembank.imports.banks.question import Question, unsupported
from itembank.imports.banks.remarks import Kept, Lost
from itembank.imports.banks.responses import GAP, Answer
from itembank.imports.facts import SharedStimulus
from itembank.imports.parsed import Fault
from itembank.items.content import Content
from itembank.items.formats import Essay, Matrix, Response

MAX_INCLUDES = 20
_SPLIT = "itembank-answer-area"
_SLOTS = 0xFDD0  # 32 code points that Unicode reserves for a program's own use


def read(question: Question, root: Element, parts: Parts, path: str) -> Content | None:
    """None for an item that asks nothing."""
    body = root.find("itembody")
    asked = [node for node in root.iter() if str(node.tag).endswith("interaction")]
    if body is None or not asked:
        return None
    if root.find("templatedeclaration") is not None or root.get("adaptive") == "true":
        raise unsupported(_("an item that changes with each candidate or attempt"))
    return _Reader(question, root, parts, path).content(body, asked)


class _Reader:
    def __init__(self, question: Question, root: Element, parts: Parts, path: str) -> None:
        self.question, self.root, self.parts, self.path = question, root, parts, path
        question.files = parts.beside(path)
        self._included: list[str] = []

    def content(self, body: Element, asked: list[Element]) -> Content:
        kinds = {str(node.tag).removesuffix("interaction") for node in asked}
        readers = {
            "choice": self._choice,
            "match": self._match,
            "gapmatch": self._gap_match,
            "inlinechoice": self._dropdowns,
            "textentry": self._text_entry,
            "extendedtext": lambda _asked: Essay(),
        }
        if odd := sorted(kinds - set(readers)):
            raise unsupported(_("the {name} interaction").format(name=odd[0][:40]))
        if len(asked) > 1 and kinds != {"inlinechoice"}:
            raise unsupported(_("several interactions in one item"))
        self._set_aside(asked)
        self._add_stimuli(body)
        kind = kinds.pop()
        response = readers[kind](asked)
        if kind not in ("inlinechoice", "textentry"):
            _leave_only_prompt(asked[0])
        return replace(self._texts(body), response=response)

    def _set_aside(self, asked: list[Element]) -> None:
        """Feedback and scorers' notes give the key away, so they leave the content."""
        question = self.question
        for node in list(self.root.iter("feedbackinline", "feedbackblock", "modalfeedback")):
            question.keep(Kept.FEEDBACK, words(node))
            remove(node)
        for node in list(self.root.iter("rubricblock", "cataloginfo")):
            if "candidate" in node.get("view", ""):
                node.tag = "div"
            else:
                question.keep(Kept.RUBRIC, words(node))
                remove(node)
        if self.root.find("stylesheet") is not None and self.root.get("toolname") != "itembank":
            question.remarks.add(Lost.STYLE)
        if any(node.get("shuffle") == "true" for node in asked):
            question.remarks.add(Lost.SHUFFLING)
        question.points = stated_points(self.root)

    def _add_stimuli(self, body: Element) -> None:
        """A passage in a file of its own is shared, if it is the item's only one."""
        references = [*self.root.iterfind("assessmentstimulusref"), *body.iter("include")]
        if len(references) > MAX_INCLUDES:
            raise unsupported(_("more than {limit} included files").format(limit=MAX_INCLUDES))
        for reference in references:
            title, pages = self._stimulus(reference.get("href", ""))
            in_option = any(str(n.tag).endswith("choice") for n in reference.iterancestors())
            if len(references) == 1 and not in_option:
                self.question.stimulus = SharedStimulus(title, pages)
                remove(reference)
            elif reference.tag == "include":
                remove(reference, self._slot(pages))
            else:
                body.text = self._slot(pages) + (body.text or "")

    def _stimulus(self, address: str) -> tuple[str, tuple[str, ...]]:
        if not (path := self.parts.find(address, self.path)):
            return address[:80], (self.question.missing_passage(address[:80]),)
        root = normalise(parse_xml(path, self.parts.read(path)))
        if root.find(".//include") is not None:
            raise unsupported(_("an included file that includes another"))
        body = root.find("stimulusbody")
        body = root if body is None else body
        self.question.files = self.parts.beside(path)
        pages = (
            tuple(map(self._html, _classed(body, "page")))
            if _is_paged(body)
            else (self._html(body),)
        )
        self.question.files = self.parts.beside(self.path)
        title = root.get("title") or posixpath.splitext(posixpath.basename(path))[0]
        return title, tuple(map(foreign_html.paragraphs, pages))

    def _texts(self, body: Element) -> Content:
        marked = [_classed(body, name) for name in ("page", "question", "instruction")]
        if self.root.get("toolname") == "itembank" and any(marked):
            pages, questions, instructions = (tuple(map(self._html, nodes)) for nodes in marked)
            return Content(pages, "".join(questions), "".join(instructions))
        area = body.find(f".//{_SPLIT}")
        if area is None:
            return Content(question=foreign_html.paragraphs(self._html(body)))
        parts = (_part(body, is_before=True), area, _part(body, is_before=False))
        before, prompt, after = (foreign_html.paragraphs(self._html(part)) for part in parts)
        return Content((before,), prompt, after) if prompt else Content((), before, after)

    def _slot(self, pages: tuple[str, ...]) -> str:
        """A mark in the text, for HTML that is converted already."""
        self._included.append("".join(pages))
        return chr(_SLOTS + len(self._included) - 1)

    def _html(self, node: Element) -> str:
        html = foreign_html.convert(self.question, inner_html(node))
        return html.translate(dict(enumerate(self._included, _SLOTS)))

    def _option(self, node: Element) -> str:
        return foreign_html.inline(self._html(node))

    def _answers(self, scoring: Scoring, options: Sequence[Element]) -> list[Answer]:
        credits = scoring.credits()
        names = [option.get("identifier", "") for option in options]
        if {name for name, credit in credits.items() if credit > 0} - set(names):
            raise responses.no_such_option()
        return [
            Answer(self._option(option), credits.get(name, scoring.default_credit()))
            for name, option in zip(names, options, strict=True)
        ]

    def _choice(self, asked: list[Element]) -> Response:
        scoring = Scoring(self.question, self.root, asked[0])
        answers = self._answers(scoring, asked[0].findall("simplechoice"))
        if scoring.declaration.get("cardinality") == "ordered":
            raise unsupported(_("ordering or grouping"))
        is_one_of_many = asked[0].get("maxchoices") == "1"
        if scoring.declaration.get("cardinality") == "single" or is_one_of_many:
            return responses.single(self.question, answers)
        return responses.multiple(self.question, answers, partial=scoring.gives_part_marks)

    def _dropdowns(self, asked: list[Element]) -> Response:
        responses.check_rows(len(asked))
        lists = []
        for index, node in enumerate(asked):
            scoring = Scoring(self.question, self.root, node)
            lists.append(self._answers(scoring, node.findall("inlinechoice")))
            remove(node, responses.gap_mark(index, len(asked)))
        partial = self.root.find("responseprocessing//sum") is not None
        return responses.gaps(self.question, lists, partial=partial)

    def _match(self, asked: list[Element]) -> Response:
        sides = [
            one.findall("simpleassociablechoice") for one in asked[0].iterfind("simplematchset")
        ]
        if len(sides) != 2:
            raise Fault("invalid", _("A match needs two sets."))
        scoring = Scoring(self.question, self.root, asked[0])
        for rows, columns in (sides, sides[::-1]):
            if key := self._columns(scoring, rows, columns):
                options, texts = (tuple(map(self._option, side)) for side in (columns, rows))
                return Matrix(options, texts, key, scoring.gives_part_marks)
        raise unsupported(_("a match in which a row has no answer, or several"))

    def _gap_match(self, asked: list[Element]) -> Response:
        gaps, fillers = list(asked[0].iter("gap")), list(asked[0].iter("gaptext", "gapimg"))
        scoring = Scoring(self.question, self.root, asked[0])
        if not (key := self._columns(scoring, gaps, fillers)):
            raise unsupported(_("a match in which a row has no answer, or several"))
        responses.check_rows(len(gaps))
        options = list(map(self._option, fillers))
        for index, gap in enumerate(gaps):
            remove(gap, responses.gap_mark(index, len(gaps)))
        lists = [[Answer(text, i == right) for i, text in enumerate(options)] for right in key]
        return responses.gaps(self.question, lists, partial=scoring.gives_part_marks)

    def _columns(
        self, scoring: Scoring, rows: list[Element], columns: list[Element]
    ) -> tuple[int, ...] | None:
        """The right column of each row, if each has exactly one."""
        credits = scoring.credits()
        right = [pair for pair, credit in credits.items() if credit > 0]
        if not right:
            raise responses.no_key()
        places = {column.get("identifier"): index for index, column in enumerate(columns)}
        found: dict[str | None, list[int]] = {row.get("identifier"): [] for row in rows}
        for pair in right:
            first, _space, second = pair.partition(" ")
            row, column = (
                (first, second) if first in found and second in places else (second, first)
            )
            if row not in found or column not in places:
                raise responses.no_such_option()
            found[row].append(places[column])
        if any(len(indexes) != 1 for indexes in found.values()):
            return None
        if len({*credits.values(), scoring.default_credit()} - {0}) > 1:
            self.question.keep(Kept.SCORING, ", ".join(f"{p}: {c:g}" for p, c in credits.items()))
        return tuple(indexes[0] for indexes in found.values())

    def _text_entry(self, asked: list[Element]) -> Response:
        box, line = asked[0], asked[0].getparent()
        response = Scoring(self.question, self.root, box).short_answer()
        unit = " ".join((box.tail or "").split())
        stands_alone = line is not None and len(line) == 1 and not (line.text or "").strip()
        if stands_alone and (not unit or self.root.get("toolname") == "itembank"):
            box.tail = None
            remove(box)
            return replace(response, unit=unit)
        remove(box, GAP)
        return response


def _classed(body: Element, name: str) -> list[Element]:
    return [node for node in body.iter("div") if node.get("class") == name]


def _is_paged(body: Element) -> bool:
    return len(body) > 0 and list(body) == _classed(body, "page") and not (body.text or "").strip()


def _leave_only_prompt(interaction: Element) -> None:
    for node in list(interaction.iter("simplechoice", "simplematchset", "gaptext", "gapimg")):
        remove(node)
    for prompt in interaction.iterfind("prompt"):
        prompt.tag = "div"
    interaction.tag = _SPLIT


def _part(body: Element, *, is_before: bool) -> Element:
    """What stands before the answer area, or after it."""
    body = deepcopy(body)
    node = next(body.iter(_SPLIT))
    area = node
    while (parent := node.getparent()) is not None:
        for sibling in list(node.itersiblings(preceding=not is_before)):
            parent.remove(sibling)
        if is_before:
            node.tail = None
        else:
            parent.text = None
        node = parent
    remove(area)
    return body
