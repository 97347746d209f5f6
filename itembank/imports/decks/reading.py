"""A deck's slides, sorted into items, problems and skipped slides."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace

from django.utils.translation import gettext as _

from itembank.banks.ids import IdParts, IdPattern
from itembank.errors import Refusal, some
from itembank.imports.decks.concealing import conceal
from itembank.imports.decks.drafts import Draft, draft_of
from itembank.imports.decks.grouping import divider, grouped, id_of, takes_answers, tells_answer
from itembank.imports.decks.illustration import Illustrator
from itembank.imports.decks.notes import CLASSIFICATION, joined
from itembank.imports.decks.open_document import as_pptx, is_open_document
from itembank.imports.decks.package import Deck, attribute
from itembank.imports.decks.slides import Removal, Slide, read_slide
from itembank.imports.facts import Facts
from itembank.imports.parsed import Fault, Parsed, ParsedItem, Place, Problem, Skipped

_DAMAGE = (ValueError, LookupError, ArithmeticError, RecursionError)


def read_deck(
    name: str,
    data: bytes,
    ids: IdPattern,
    report: Callable[[float], None] = lambda share: None,
    pictures: bool = True,
    *,
    show_rejected: bool = False,
) -> Parsed:
    """Without `pictures` no slide is drawn, and a grey stand-in takes each drawing's place."""
    is_converted = is_open_document(data)
    deck = Deck(name, as_pptx(name, data) if is_converted else data)
    reader = Reader(deck, ids)
    drafts = reader.drafts(lambda share: report(share * (0.2 if pictures else 0.9)))
    rejected = reader.rejected if pictures and show_rejected else []
    with Illustrator(deck, drafts if pictures else [], rejected) as illustrator:
        views = {slide.number: illustrator.rejected(slide) for slide in rejected}
        for done, draft in enumerate(drafts, 1):
            with reader.holding(draft.slides):
                reader.parsed.items.append(_item(name, draft, illustrator))
            report(1 - (0.5 if pictures else 0.1) * (1 - done / len(drafts)))
    for removal in Removal:
        if numbers := [str(s.number) for d in drafts for s in d.slides if removal in s.removals]:
            message = _("{file}: {what} on slides {list}.")
            reader.parsed.notes.append(
                message.format(file=name, what=removal.value, list=some(numbers))
            )
    if is_converted:
        message = _("{file} was converted by LibreOffice. Check its formulas and drawings.")
        reader.parsed.notes.append(message.format(file=name))
    reader.parsed.problems = [
        replace(problem, picture=views.get(problem.place.slide or 0))
        for problem in sorted(reader.parsed.problems, key=lambda one: one.place.slide or 0)
    ]
    reader.parsed.skipped.sort(key=lambda skipped: skipped.place.slide or 0)
    return reader.parsed


def _item(file: str, draft: Draft, illustrator: Illustrator) -> ParsedItem:
    content, pictures = illustrator.finish(draft)
    numbers = tuple(slide.number for slide in draft.slides)
    place, id_ = Place(file, numbers[0], further_slides=numbers[1:]), id_of(draft.slides)
    held = Problem(place, "no_key", draft.doubt, id_) if draft.doubt else None
    said = joined(slide.notes for slide in draft.slides).settings
    domain, subdomain, demand = (said.get(name, "") for name in CLASSIFICATION)
    facts = Facts(domain=domain, subdomain=subdomain, demand=demand)
    return ParsedItem(
        place, id_, draft.title, content, pictures, numbers, held, facts, draft.digest
    )


class Reader:
    def __init__(self, deck: Deck, pattern: IdPattern) -> None:
        self.deck = deck
        self.pattern = pattern
        self.parsed = Parsed()
        self.rejected: list[Slide] = []  # those that a renderer can be trusted with
        self._first_use: dict[str, int] = {}
        self._read: set[int] = set()

    def drafts(self, report: Callable[[float], None]) -> list[Draft]:
        drafts: list[Draft] = []
        groups = grouped(list(self._slides(report)))
        for slides in groups:
            with self.holding(slides):
                if reason := divider(slides, self.pattern, first=slides is groups[0]):
                    self._skip(slides[0].number, reason)
                else:
                    self._check_identity(slides)
                    self._check_whole(slides)
                    draft = draft_of(slides)
                    for slide in slides:
                        conceal(slide)
                    drafts.append(draft)
        sound = {p.place.slide for p in self.parsed.problems if p.kind != "unreadable"}
        self.rejected = [slide for slides in groups for slide in slides if slide.number in sound]
        for slide in self.rejected:
            with suppress(*_DAMAGE):
                conceal(slide)
        return drafts

    def _slides(self, report: Callable[[float], None]) -> Iterator[Slide]:
        for number, part in enumerate(self.deck.slides, 1):
            report(number / len(self.deck.slides))
            with self._guard([number], None):
                if attribute(part.xml, "show") in ("0", "false"):
                    self._skip(number, "hidden")
                else:
                    yield read_slide(number, part, self.pattern)
                self._read.add(number)

    def _skip(self, number: int, reason: str) -> None:
        self.parsed.skipped.append(Skipped(Place(self.deck.name, number), reason))

    def holding(self, slides: list[Slide]) -> AbstractContextManager[None]:
        """Whatever goes wrong inside makes the slides a problem."""
        return self._guard([slide.number for slide in slides], id_of(slides))

    @contextmanager
    def _guard(self, numbers: list[int], id_: str | None) -> Iterator[None]:
        try:
            yield
            return
        except Refusal as refusal:
            kind = refusal.kind if isinstance(refusal, Fault) else "unreadable"
            message = str(refusal)
        except _DAMAGE:
            kind, message = "unreadable", _("The slide is damaged. Make it again in PowerPoint.")
        self.parsed.problems += [
            Problem(Place(self.deck.name, n), kind, message, id_) for n in numbers
        ]

    def _check_whole(self, slides: list[Slide]) -> None:
        """An item must not come in without one of its slides, nor with one after its answers."""
        if tells_answer(slides[-1]):
            message = _(
                "The slide seems to give an answer. Write the key in the notes of its question, "
                "and hide this slide."
            )
            raise Fault("no_answer_area", message)
        if not takes_answers(slides[-1]) and any(map(takes_answers, slides)):
            message = _("The answer area must be on the item's last slide. Move or hide the rest.")
            raise Fault("unclear_layout", message)
        name = id_of(slides) or slides[0].title
        for number in range(max(slides[0].number - 1, 1), slides[-1].number):
            if number not in self._read and self._may_mention(number, name):
                message = _("Slide {number} cannot be read, and may be part of this item.")
                raise Fault("unreadable", message.format(number=number))

    def _may_mention(self, number: int, name: str) -> bool:
        try:
            return name in "".join(self.deck.slides[number - 1].xml.itertext())
        except Refusal:
            return True

    def _check_identity(self, slides: list[Slide]) -> None:
        ids = list(dict.fromkeys(id_ for slide in slides for id_ in slide.ids))
        if len(ids) > 1:
            message = _("The slide has several IDs: {ids}. Keep one.")
            raise Fault("malformed_id", message.format(ids=", ".join(ids)))
        if ids and not self.pattern.parse(ids[0]):
            example = self.pattern.format(IdParts("M", 1, 1, 1, 1, 1))
            message = _("“{id}” is not a valid ID. The bank's IDs look like {example}.")
            raise Fault("malformed_id", message.format(id=ids[0], example=example))
        first = self._first_use.setdefault(ids[0], slides[0].number) if ids else slides[0].number
        if first != slides[0].number:
            message = _("The ID {id} is already used on slide {number}. Give this item its own.")
            raise Fault("duplicate_id", message.format(id=ids[0], number=first))
