"""The content of an item version: what every importer writes and every exporter reads."""

from collections.abc import Callable
from typing import Annotated, Any, Self

import msgspec
from django.utils.translation import gettext as _
from msgspec import Meta, Struct
from msgspec.structs import replace

from itembank.errors import Refusal
from itembank.items import markup
from itembank.items.formats import Essay, Response, ShortAnswer, check_points

MAX_CHARACTERS = 1_000_000
Fraction = Annotated[float, Meta(ge=0, le=1)]


class Region(Struct, frozen=True, forbid_unknown_fields=True):
    """Where on a slide an answer is given, in fractions of the picture."""

    left: Fraction
    top: Fraction
    width: Fraction
    height: Fraction
    option: int | None = None
    row: int | None = None


class SlidePicture(Struct, frozen=True, forbid_unknown_fields=True):
    media: str
    regions: tuple[Region, ...] = ()


class Content(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, weakref=True):
    """`pages` hold the stimulus; the question, instruction and answer area follow the last one.

    All are HTML, with pictures as `<img src="media/NAME">`. An item whose content is kept
    elsewhere has no pages, and with no response definition either it is worth `points`.
    """

    pages: tuple[str, ...] = ()
    question: str = ""
    instruction: str = ""
    response: Response | None = None
    points: int = 1
    slides: tuple[SlidePicture, ...] = ()

    def __post_init__(self) -> None:
        check_points(self.points)

    @property
    def format(self) -> str:
        return self.response.name if self.response else ""

    @property
    def max_score(self) -> int:
        return self.response.max_score if self.response else self.points

    @property
    def machine_scorable(self) -> bool:
        return not isinstance(self.response, Essay)

    @property
    def options(self) -> tuple[str, ...]:
        return getattr(self.response, "options", ())

    @property
    def rows(self) -> tuple[str, ...]:
        return getattr(self.response, "rows", ())

    @property
    def html(self) -> tuple[str, ...]:
        return (*self.pages, self.question, self.instruction, *self.rows, *self.options)

    @property
    def stem(self) -> str:
        """The HTML before the options."""
        return "<br>".join((*self.pages, self.question, self.instruction, *self.rows))

    @property
    def text(self) -> str:
        return markup.plain(self.stem)

    @property
    def media(self) -> set[str]:
        return {*markup.media_in("".join(self.html)), *(slide.media for slide in self.slides)}

    def map_html(self, change: Callable[[str], str]) -> Self:
        return replace(
            self,
            pages=tuple(map(change, self.pages)),
            question=change(self.question),
            instruction=change(self.instruction),
            response=self.response.map_html(change) if self.response else None,
        )

    def sanitised(self) -> Self:
        if len(msgspec.json.encode(self)) > MAX_CHARACTERS:
            raise Refusal(_("An item can hold a million characters at most."))
        # A question needs a page to stand on.
        pages = self.pages or (("",) if any(self.html) else ())
        response = self.response
        if isinstance(response, ShortAnswer):
            accepted = tuple(map(markup.printable, response.accepted))
            try:
                response = replace(
                    response, accepted=accepted, unit=markup.printable(response.unit)
                )
            except ValueError as error:
                raise Refusal(str(error)) from error
        content = replace(self, pages=pages, response=response)
        return content if markup.are_bare(self.html) else content.map_html(markup.sanitise)

    def to_json(self) -> dict[str, Any]:
        return msgspec.json.decode(msgspec.json.encode(self))

    @classmethod
    def from_json(cls, data: Any) -> Self:
        try:
            return msgspec.convert(data, cls)
        except msgspec.ValidationError as error:
            raise Refusal(_("The content is not valid: {cause}").format(cause=error)) from error
