"""Gathering a file's questions, so that each ends as an item, a problem or a skip."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from django.utils.translation import gettext as _
from msgspec.structs import replace

from itembank.banks.ids import IdPattern
from itembank.errors import Refusal, some
from itembank.imports.banks import responses
from itembank.imports.banks.question import Question
from itembank.imports.banks.remarks import Kept, Lost
from itembank.imports.facts import Facts
from itembank.imports.item_options import ItemOptions
from itembank.imports.parsed import Fault, Parsed, ParsedItem, Place, Problem, Skipped
from itembank.items import markup
from itembank.items.content import Content
from itembank.items.formats import MAX_POINTS, Essay, Matrix, SingleChoice
from itembank.items.pictures import Picture

MAX_QUESTIONS = 200_000
NAMES_IN_NOTE = 30


class Collector:
    def __init__(self, file: str, ids: IdPattern, options: ItemOptions) -> None:
        self.file, self.ids, self.options = file, ids, options
        self.parsed = Parsed()
        self._count = 0
        self._pictures: dict[bytes, Picture] = {}
        self._contents: dict[str, Content] = {}
        self._remarks: dict[Kept | Lost, list[str]] = defaultdict(list)

    @contextmanager
    def question(self) -> Iterator[Question]:
        self._count += 1
        if self._count > MAX_QUESTIONS:
            message = _("{file} holds more than {limit:,} questions. Split it.")
            raise Refusal(message.format(file=self.file, limit=MAX_QUESTIONS))
        place = Place(self.file, row=self._count, is_question=True)
        question = Question(self.options.placeholders, self._pictures)
        try:
            yield question
            self._add(question, place)
        except (Refusal, ValueError) as error:  # a format that breaks its rules raises ValueError
            kind = error.kind if isinstance(error, Fault) else "invalid"
            id = question.id or question.source_id or None
            title = f"“{question.title[:80]}”: " if question.title else ""
            self.parsed.problems.append(Problem(place, kind, f"{title}{error}", id))

    def finish(self) -> Parsed:
        for remark in (*Kept, *Lost):
            if names := self._remarks.get(remark):
                self.note(f"{remark.value}: {some(names, NAMES_IN_NOTE)}.")
        given = (item.content and item.content.response for item in self.parsed.items)
        keys = [response.key for response in given if isinstance(response, SingleChoice)]
        if len(keys) >= 10 and keys.count(0) >= 0.9 * len(keys):
            message = _(
                "The key is the first option in {count} of {total} single choice items. The bank "
                "does not shuffle options, so reorder them before approval."
            )
            self.note(message.format(count=keys.count(0), total=len(keys)))
        return self.parsed

    def note(self, sentence: str) -> None:
        self.parsed.notes.append(f"{self.file}: {sentence}")

    def _add(self, question: Question, place: Place) -> None:
        name = question.title[:80] or question.id or question.source_id
        name = f"{place.row} “{name}”" if name else str(place.row)
        if question.content is None:
            reason = _("{name} is a text that asks nothing").format(name=name)
            self.parsed.skipped.append(Skipped(place, reason))
            return
        content = _with_points(question, question.content).sanitised()
        if isinstance(matrix := content.response, Matrix) and _is_shuffled_diagonal(
            question, matrix
        ):
            content = replace(content, response=responses.with_sorted_columns(matrix))
            question.remarks.discard(Lost.SHUFFLING)
        if not (question.id or question.stimulus or any(content.pages) or content.question):
            question.remarks.add(Lost.TEXT)
        if responses.repeats_key(content.response):
            question.remarks.add(Lost.DIFFERENCE)
        if question.source_id and self._contents.get(question.source_id) == content:
            reason = _("{name} repeats an earlier question").format(name=name)
            self.parsed.skipped.append(Skipped(place, reason))
            return
        self._contents[question.source_id] = content
        for remark in question.remarks:
            self._remarks[remark].append(name)
        facts = Facts(
            source_id=markup.printable(question.source_id).strip(),
            source_id_is_local=not question.id,
            labels=tuple(question.labels),
            stimulus=question.stimulus,
            origin={name: " | ".join(texts) for name, texts in question.kept.items()},
            parameters=question.parameters,
        )
        title = "" if question.title == question.id else question.title
        pictures = tuple(question.pictures)
        self.parsed.items.append(
            ParsedItem(place, question.id, title, content, pictures, facts=facts)
        )


def _is_shuffled_diagonal(question: Question, matrix: Matrix) -> bool:
    """Only the other system's shuffling hid that each row's answer is the next column."""
    is_diagonal = list(matrix.key) == list(range(len(matrix.key)))
    return Lost.SHUFFLING in question.remarks and is_diagonal


def _with_points(question: Question, content: Content) -> Content:
    points = question.points
    if isinstance(content.response, Essay) and points in range(1, MAX_POINTS + 1):
        return replace(content, response=Essay(int(points or 1)))
    if points not in (None, 1, content.max_score):
        question.keep(Kept.POINTS, f"{points:g}")
    return content
