"""A deck's slides, sorted into items, problems and skipped slides."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from django.utils.translation import gettext as _

from itembank.banks.ids import IdParts, IdPattern
from itembank.errors import Refusal
from itembank.imports.decks.drafts import Draft, draft_of
from itembank.imports.decks.illustration import Illustrator
from itembank.imports.decks.lettered import label_of
from itembank.imports.decks.package import Deck, attribute
from itembank.imports.decks.slides import Slide, read_slide
from itembank.imports.parsed import Fault, Parsed, ParsedItem, Place, Problem, Skipped


def read_deck(
    name: str,
    data: bytes,
    ids: IdPattern,
    report: Callable[[float], None] = lambda share: None,
    pictures: bool = True,
) -> Parsed:
    """Without `pictures` no slide is drawn, and a grey stand-in takes each drawing's place."""
    deck = Deck(name, data)
    reader = Reader(deck, ids)
    drafts = reader.drafts(lambda share: report(share * (0.2 if pictures else 0.9)))
    with Illustrator(deck, drafts if pictures else []) as illustrator:
        for done, draft in enumerate(drafts, 1):
            with reader.holding(draft.slides):
                content, made = illustrator.finish(draft)
                place, id_ = Place(name, draft.slides[0].number), _id_of(draft.slides)
                numbers = tuple(slide.number for slide in draft.slides)
                held = Problem(place, "no_key", draft.doubt, id_) if draft.doubt else None
                reader.parsed.items.append(
                    ParsedItem(
                        place, id_, draft.title, content, made, numbers, held, digest=draft.digest
                    )
                )
            report(1 - (0.5 if pictures else 0.1) * (1 - done / len(drafts)))
    reader.parsed.problems.sort(key=lambda problem: problem.place.slide or 0)
    reader.parsed.skipped.sort(key=lambda skipped: skipped.place.slide or 0)
    return reader.parsed


class Reader:
    def __init__(self, deck: Deck, pattern: IdPattern) -> None:
        self.deck = deck
        self.pattern = pattern
        self.parsed = Parsed()
        self._first_use: dict[str, int] = {}
        self._damaged: set[int] = set()

    def drafts(self, report: Callable[[float], None]) -> list[Draft]:
        drafts: list[Draft] = []
        groups = _grouped(list(self._slides(report)))
        for slides in groups:
            with self.holding(slides):
                if reason := _divider(slides, first=slides is groups[0]):
                    self._skip(slides[0].number, reason)
                else:
                    self._check_identity(slides)
                    drafts.append(draft_of(slides))
        return drafts

    def _slides(self, report: Callable[[float], None]) -> Iterator[Slide]:
        for number, part in enumerate(self.deck.slides, 1):
            report(number / len(self.deck.slides))
            with self._guard([number], None):
                if attribute(part.xml, "show") in ("0", "false"):
                    self._skip(number, "hidden")
                    continue
                self._damaged.add(number)
                slide = read_slide(number, part, self.pattern)
                self._damaged.remove(number)
                yield slide

    def _skip(self, number: int, reason: str) -> None:
        self.parsed.skipped.append(Skipped(Place(self.deck.name, number), reason))

    def holding(self, slides: list[Slide]) -> AbstractContextManager[None]:
        """Whatever goes wrong inside makes the slides a problem."""
        return self._guard([slide.number for slide in slides], _id_of(slides))

    @contextmanager
    def _guard(self, numbers: list[int], id_: str | None) -> Iterator[None]:
        try:
            yield
            return
        except Refusal as refusal:
            kind, message = (
                refusal.kind if isinstance(refusal, Fault) else "unreadable",
                str(refusal),
            )
        except (ValueError, LookupError, ArithmeticError, RecursionError):
            kind, message = "unreadable", _("The slide is damaged. Make it again in PowerPoint.")
        self.parsed.problems += [
            Problem(Place(self.deck.name, n), kind, message, id_) for n in numbers
        ]

    def _check_identity(self, slides: list[Slide]) -> None:
        ids = list(dict.fromkeys(id_ for slide in slides for id_ in slide.ids))
        if len(ids) > 1:
            message = _("The slide has several IDs: {ids}. Keep one.")
            raise Fault("malformed_id", message.format(ids=", ".join(ids)))
        if ids and not self.pattern.parse(ids[0]):
            example = self.pattern.format(IdParts("M", 1, 1, 1, 1, 1))
            message = _("“{id}” is not a valid ID. The bank's IDs look like {example}.")
            raise Fault("malformed_id", message.format(id=ids[0], example=example))
        if (
            ids
            and (first := self._first_use.setdefault(ids[0], slides[0].number)) != slides[0].number
        ):
            message = _("The ID {id} is already used on slide {number}. Give this item its own.")
            raise Fault("duplicate_id", message.format(id=ids[0], number=first))


def _id_of(slides: list[Slide]) -> str | None:
    return next((id_ for slide in slides for id_ in slide.ids), None)


def _takes_answers(slide: Slide) -> bool:
    paragraphs = (p for shape in slide.body for s in (shape, *shape.cells) for p in s.paragraphs)
    letters = {label[1] for p in paragraphs if (label := label_of(p)) and label[0] != "1"}
    lettered = {0, 1} <= letters and (not slide.ids or bool(slide.notes.keys))
    return bool(slide.squares or slide.boxes or lettered or (slide.notes.keys and not slide.ids))


def _grouped(slides: list[Slide]) -> list[list[Slide]]:
    """An item runs on while its ID or title stays, up to the slide that takes the answer."""
    groups: list[list[Slide]] = []
    for slide in slides:
        if groups and _continues(groups[-1], slide):
            groups[-1].append(slide)
        else:
            groups.append([slide])
    return groups


def _continues(group: list[Slide], slide: Slide) -> bool:
    id_, last = _id_of(group), group[-1]
    if _takes_answers(last):
        return False
    if slide.ids and id_:
        return slide.ids == [id_]
    if last.divides or not last.body:
        return False
    title = group[0].title
    return slide.title == title or (
        bool(title) and slide.title.startswith((f"{title} (", f"{title} –"))
    )


def _divider(slides: list[Slide], *, first: bool) -> str:
    """Why a slide is no item and no problem, if so. One with much to read is never skipped."""
    slide = slides[0]
    words = " ".join(shape.words for shape in slide.body if shape.words)
    if len(slides) > 1 or slide.ids or _takes_answers(slide) or "?" in words:
        return ""
    if any(shape.kind in ("table", "object") for shape in slide.body):
        return ""
    shown = sum(shape.frame.area for shape in slide.body if not shape.words) / slide.page.area
    if slide.divides:
        plain = len(words) <= 400
    else:
        sentence = words.endswith(".") and len(words) > 60
        plain = (
            len(words) <= (200 if first else 120)
            and not sentence
            and shown < 0.12
            and "?" not in slide.title
        )
    return "" if not plain else "cover" if first else "section"
