"""An item as it stands in the editor. Unlike a draft, it may be unfinished."""

from typing import Annotated, Any, Literal, Self

import msgspec
from django.utils.translation import gettext as _
from msgspec import Meta, Struct
from msgspec.structs import replace

from itembank.banks.models import Bank, Demand, Subdomain
from itembank.errors import Refusal
from itembank.items import formats, markup
from itembank.items.content import Content
from itembank.items.models import StimulusVersion
from itembank.items.versions import Draft

FormatTag = Literal["", "single_choice", "multiple_choice", "matrix", "short_answer", "essay"]
Option = Annotated[int, Meta(ge=0, lt=len(formats.LETTERS))]
_USES = {
    "": ("points",),
    "single_choice": ("options", "key"),
    "multiple_choice": ("options", "key", "partial_credit"),
    "matrix": ("options", "rows", "key", "partial_credit"),
    "short_answer": ("accepted", "tolerance", "case_sensitive", "unit"),
    "essay": ("points",),
}


class Answer(Struct, frozen=True, forbid_unknown_fields=True):
    """The fields of all formats together, so that trying another format loses nothing."""

    format: FormatTag = ""
    options: tuple[str, ...] = ()
    rows: tuple[str, ...] = ()
    key: tuple[Option | None, ...] = ()  # for a matrix, each row's column or None
    partial_credit: bool = False
    accepted: tuple[str, ...] = ()
    tolerance: str = ""
    case_sensitive: bool = False
    unit: str = ""
    points: int = 1

    def __post_init__(self) -> None:
        if len(self.options) > len(formats.LETTERS) or len(self.rows) > formats.MAX_POINTS:
            raise ValueError(_("An item has up to 26 options and 50 rows."))

    @classmethod
    def of(cls, content: Content) -> Self:
        response = content.response
        if response is None:
            return cls(points=content.points)
        fields: dict[str, Any] = msgspec.structs.asdict(response) | {"format": response.name}
        if isinstance(response, formats.Choice):
            fields["key"] = tuple(response.key_list)
        if "tolerance" in fields:
            number = fields["tolerance"]
            fields["tolerance"] = "" if number is None else repr(number).removesuffix(".0")
        return cls(**fields)

    def in_use(self) -> "Answer":
        """Without what belongs to other formats."""
        return Answer(self.format, **{name: getattr(self, name) for name in _USES[self.format]})

    def response(self) -> formats.Response | None:
        """Raises ValueError, saying what is still missing."""
        key = tuple(index for index in self.key if index is not None)
        match self.format:
            case "single_choice" | "multiple_choice" if not key:
                raise ValueError(_("There is no key yet. Tick what is right."))
            case "single_choice":
                return formats.SingleChoice(self.options, key[0])
            case "multiple_choice":
                return formats.MultipleChoice(self.options, tuple(sorted(key)), self.partial_credit)
            case "matrix" if not key or len(key) < len(self.rows):
                raise ValueError(_("There is no key yet. Choose the right column for each row."))
            case "matrix":
                return formats.Matrix(self.options, self.rows, key, self.partial_credit)
            case "short_answer":
                accepted = tuple(text for text in self.accepted if text.strip())
                return formats.ShortAnswer(accepted, self._limit(), self.case_sensitive, self.unit)
            case "essay":
                return formats.Essay(self.points)
        formats.check_points(self.points)
        return None

    def stand_in(self) -> formats.Response | None:
        """Looks the same to a candidate, and has a key of no meaning."""
        options = self.options + ("",) * (2 - len(self.options))
        rows = self.rows or ("",)
        key = (0,) * (len(rows) if self.format == "matrix" else 1)
        return Answer(self.format, options, rows, key, accepted=("-",), unit=self.unit).response()

    def _limit(self) -> float | None:
        if not self.tolerance.strip():
            return None
        if numbers := formats.numbers_in(self.tolerance):
            return numbers[0]
        raise ValueError(_("The tolerance “{text}” is not a number.").format(text=self.tolerance))


class Sheet(Struct, frozen=True, forbid_unknown_fields=True):
    """The numbers are primary keys. A shared stimulus uses only `title` and `pages`."""

    title: str = ""
    subdomain: int | None = None
    demand: int | None = None
    stimulus: int | None = None
    pages: tuple[str, ...] = ()
    question: str = ""
    instruction: str = ""
    answer: Answer = Answer()

    @classmethod
    def of(cls, snapshot: dict[str, Any]) -> Self:
        """From what a `DraftSave` holds."""
        content = Content.from_json(snapshot["content"])
        return cls(
            **{name: snapshot[name] for name in ("title", "subdomain", "demand", "stimulus")},
            pages=content.pages,
            question=content.question,
            instruction=content.instruction,
            answer=Answer.of(content),
        )

    @property
    def body(self) -> Content:
        """What a candidate would see. Its key means nothing."""
        return Content(self.pages, self.question, self.instruction, self.answer.stand_in())

    def sanitised(self) -> Self:
        def clean(parts: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(map(markup.sanitise, parts))

        answer = self.answer
        return replace(
            self,
            title=markup.one_line(self.title),
            pages=clean(self.pages),
            question=markup.sanitise(self.question),
            instruction=markup.sanitise(self.instruction),
            answer=replace(
                answer,
                options=clean(answer.options),
                rows=clean(answer.rows),
                accepted=tuple(map(markup.printable, answer.accepted)),
                tolerance=markup.printable(answer.tolerance),
                unit=markup.printable(answer.unit),
            ),
        )

    def pinned(self, bank: Bank) -> StimulusVersion | None:
        return StimulusVersion.objects.filter(stimulus__bank=bank, pk=self.stimulus or 0).first()

    def classification(self, bank: Bank) -> tuple[Subdomain, Demand]:
        subdomain = Subdomain.objects.filter(domain__bank=bank, pk=self.subdomain or 0).first()
        demand = Demand.objects.filter(domain__bank=bank, pk=self.demand or 0).first()
        if subdomain is None or demand is None:
            raise Refusal(_("Choose the subdomain and the demand."))
        return subdomain, demand

    def draft(self, bank: Bank, before: Content | None = None) -> Draft:
        """What the editor does not show, such as slide pictures, comes from `before`."""
        before = before or Content()
        subdomain, demand = self.classification(bank)
        try:
            response = self.answer.response()
        except ValueError as error:
            raise Refusal(str(error)) from error
        content = replace(
            before,
            pages=self.pages,
            question=self.question,
            instruction=self.instruction,
            response=response,
            points=before.points if response else self.answer.points,
        )
        return Draft(self.title, subdomain, demand, content, self.pinned(bank))
