"""What a reader makes of a file, before anything is compared with the bank."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from itembank.errors import Refusal
from itembank.imports.facts import Facts
from itembank.items.content import Content
from itembank.items.pictures import MediaFile


@dataclass(frozen=True)
class Place:
    """Slides and rows count from 1, as PowerPoint and spreadsheets show them."""

    file: str
    slide: int | None = None
    row: int | None = None
    is_question: bool = False  # `row` then counts the questions of another system's file
    further_slides: tuple[int, ...] = field(default=(), compare=False)  # of the same item

    def __str__(self) -> str:
        if self.slide:
            return _("{file}, slide {slide}").format(file=self.file, slide=self.slide)
        if self.is_question:
            return _("{file}, question {number}").format(file=self.file, number=self.row)
        if self.row:
            return _("{file}, row {row}").format(file=self.file, row=self.row)
        return self.file


@dataclass(frozen=True)
class Problem:
    """`message` names the cause and the remedy, but not the place."""

    place: Place
    kind: str
    message: str
    id: str | None = None
    about: str = ""  # in a conflict, the structured ID of the bank's item
    picture: MediaFile | None = None  # of the slide, for the preview alone


class Fault(Refusal):
    """Raised over one item, to become its `Problem`."""

    def __init__(self, kind: str, message: str, about: str = "") -> None:
        super().__init__(message)
        self.kind, self.about = kind, about


@dataclass(frozen=True)
class Skipped:
    """A slide or row that is no item and no problem, such as a cover."""

    place: Place
    reason: str


@dataclass(frozen=True)
class ParsedItem:
    """`content` is None where the file says nothing about it.

    `held` is a problem that a key file can still mend, such as a missing key. The content then has
    a stand-in key, and is a problem unless a person gave its key in an earlier import.

    `digest`, where a reader gives one, stands for the title and content in the item's fingerprint.
    It comes from the file alone, whatever drew the pictures and whether they were drawn at all.
    """

    place: Place
    id: str | None = None
    title: str = ""
    content: Content | None = None
    pictures: tuple[MediaFile, ...] = ()
    slides: tuple[int, ...] = ()
    held: Problem | None = None
    facts: Facts = field(default_factory=Facts)
    digest: str = ""
    unmended: str = ""  # its fingerprint before a person gave the key

    @property
    def name(self) -> str | None:
        return self.id or self.facts.source_id or None


@dataclass
class Parsed:
    """Every slide or row is in exactly one of the first three. `notes` are sentences."""

    items: list[ParsedItem] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @contextmanager
    def noting_faults(self, place: Place, id: str | None = None) -> Iterator[None]:
        """Turns what is wrong with one item into a problem, so that the next item is read."""
        try:
            yield
        except Refusal as refusal:
            fault = refusal if isinstance(refusal, Fault) else Fault("invalid", str(refusal))
            self.problems.append(Problem(place, fault.kind, str(fault), id, fault.about))
