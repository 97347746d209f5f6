"""Combining what two people made of the same save."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from itembank.items.sheets import Answer, Sheet

_TEXTS = ("question", "instruction", "page", "option", "row")


@dataclass(frozen=True)
class Clash:
    """A part that both changed, each in their own way. `index` counts pages, options or rows."""

    part: str
    index: int | None
    mine: Any
    theirs: Any

    @property
    def name(self) -> str:
        return self.part if self.index is None else f"{self.part}-{self.index}"

    @property
    def can_keep_both(self) -> bool:
        return self.part in (*_TEXTS, "pages")

    def put(self, value: Any, sheet: Sheet) -> Sheet:
        """The sheet with `value` in this part."""
        if self.index is None:
            return replace(sheet, **{self.part: value})
        name = f"{self.part}s"
        entries = list(getattr(sheet if name == "pages" else sheet.answer, name))
        entries[self.index] = value
        if name == "pages":
            return replace(sheet, pages=tuple(entries))
        return replace(sheet, answer=replace(sheet.answer, **{name: tuple(entries)}))


def merge(
    base: Sheet, mine: Sheet, theirs: Sheet, choices: Mapping[str, str]
) -> tuple[Sheet, list[Clash]]:
    """Each part from whoever changed it, and the clashes that `choices` leaves open.

    `choices` gives "mine", "theirs" or "both" for the name of a clash.
    """
    merger = _Merger(choices)
    sheets = (base, mine, theirs)
    single = ("title", "subdomain", "demand", "stimulus", "question", "instruction")
    parts = {name: merger.one(name, *(getattr(sheet, name) for sheet in sheets)) for name in single}
    if len({len(sheet.pages) for sheet in sheets}) == 1:
        pages = merger.each("page", *(sheet.pages for sheet in sheets))
    else:
        pages = merger.one("pages", base.pages, mine.pages, theirs.pages)
    answer = merger.answer(*(sheet.answer.in_use() for sheet in sheets))
    return Sheet(**parts, pages=pages, answer=answer), merger.clashes


class _Merger:
    def __init__(self, choices: Mapping[str, str]) -> None:
        self.choices = choices
        self.clashes: list[Clash] = []

    def one(self, part: str, base: Any, mine: Any, theirs: Any, index: int | None = None) -> Any:
        if mine == base:
            return theirs
        if theirs in (base, mine):
            return mine
        clash = Clash(part, index, mine, theirs)
        match self.choices.get(clash.name):
            case "theirs":
                return theirs
            case "both" if part == "pages":
                return theirs + tuple(page for page in mine if page not in theirs)
            case "both" if clash.can_keep_both:
                return theirs + ("<br>" if part in ("option", "row") else "") + mine
            case choice if choice != "mine":
                self.clashes.append(clash)
        return mine

    def each(self, part: str, *lists: tuple[str, ...]) -> tuple[str, ...]:
        entries = enumerate(zip(*lists, strict=True))
        return tuple(self.one(part, base, mine, theirs, n) for n, (base, mine, theirs) in entries)

    def answer(self, base: Answer, mine: Answer, theirs: Answer) -> Answer:
        """One person's key beside another's options could be right for neither."""
        if not _outline(base) == _outline(mine) == _outline(theirs):
            return self.one("answer", base, mine, theirs)
        return replace(
            base,
            options=self.each("option", base.options, mine.options, theirs.options),
            rows=self.each("row", base.rows, mine.rows, theirs.rows),
        )


def _outline(answer: Answer) -> Answer:
    return replace(answer, options=("",) * len(answer.options), rows=("",) * len(answer.rows))
