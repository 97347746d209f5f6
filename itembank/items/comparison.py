"""Two states of an item, part by part."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from html import escape
from typing import Any

from django.utils.translation import gettext as _

from itembank.banks.models import Bank, Demand, Subdomain
from itembank.items import markup
from itembank.items.differences import marked
from itembank.items.formats import LETTERS
from itembank.items.models import FormatName, StimulusVersion
from itembank.items.sheets import Answer, Sheet

_DESCRIBED = re.compile(
    r'<img\b[^>]*? alt="([^"]+)"[^>]*>|<(?:audio|video)\b[^>]*? title="([^"]+)".*?</\w+>'
)


@dataclass(frozen=True)
class Part:
    """`before` and `after` are sanitised HTML."""

    label: str
    before: str
    after: str

    @property
    def changed(self) -> bool:
        return self.before != self.after

    @cached_property
    def sides(self) -> tuple[str, str]:
        """With the differences marked, and descriptions written out where they differ."""
        sides = [markup.sanitise(self.before), markup.sanitise(self.after)]
        if len({tuple(_DESCRIBED.findall(html)) for html in sides}) > 1:
            sides = [_DESCRIBED.sub(r"\g<0> <small>(\1\2)</small>", html) for html in sides]
        return marked(*sides)

    @property
    def only_layout(self) -> bool:
        return self.changed and not re.search("<(del|ins)>", "".join(self.sides))


class Comparer:
    """Reads the names behind the sheets' numbers once, however many pairs it compares."""

    def __init__(self, bank: Bank, sheets: list[Sheet]) -> None:
        self._subdomains = Subdomain.objects.filter(domain__bank=bank).in_bulk()
        self._demands = Demand.objects.filter(domain__bank=bank).in_bulk()
        pinned = {sheet.stimulus for sheet in sheets if sheet.stimulus}
        self._stimuli = StimulusVersion.objects.filter(stimulus__bank=bank).in_bulk(pinned)

    def compare(self, before: Sheet, after: Sheet) -> list[Part]:
        old, new = dict(self._parts(before)), dict(self._parts(after))
        return [
            Part(place[-1], old.get(place, ""), new.get(place, ""))
            for place in sorted(old | new)
            if old.get(place) or new.get(place)
        ]

    def _parts(self, sheet: Sheet) -> Iterator[tuple[tuple[int, int, str], str]]:
        answer, shared = sheet.answer.in_use(), self._stimuli.get(sheet.stimulus or 0)
        groups = [
            {
                _("Title"): _text(sheet.title),
                _("Subdomain"): _text(self._subdomains.get(sheet.subdomain or 0)),
                _("Demand"): _text(self._demands.get(sheet.demand or 0)),
                _("Format"): _text(answer.format and FormatName(answer.format).label),
                _("Shared stimulus"): f"<p>{_text(shared)}</p>{''.join(shared.pages)}"
                if shared
                else "",
            },
            {_("Page {number}").format(number=n): html for n, html in enumerate(sheet.pages, 1)},
            {_("Question"): sheet.question, _("Instruction"): sheet.instruction},
            {_("Row {number}").format(number=n): html for n, html in enumerate(answer.rows, 1)},
            {
                _("Option {letter}").format(letter=letter): html or "–"
                for letter, html in zip(LETTERS, answer.options, strict=False)
            },
            {
                _("Key"): _text(_key(answer)),
                _("Unit"): _text(answer.unit),
                _("Scoring"): _text(_scoring(answer)),
            },
        ]
        for rank, group in enumerate(groups):
            for n, (label, html) in enumerate(group.items()):
                yield (rank, n, label), html


def compare(bank: Bank, before: Sheet, after: Sheet) -> list[Part]:
    return Comparer(bank, [before, after]).compare(before, after)


def _text(value: Any) -> str:
    return escape(str(value or ""), quote=False)


def _key(answer: Answer) -> str:
    letters = ["-" if n is None else LETTERS[n] for n in answer.key]
    return ", ".join(letters) or " | ".join(answer.accepted)


def _scoring(answer: Answer) -> str:
    rules = [
        answer.partial_credit and _("Partial credit"),
        answer.tolerance and _("Tolerance {number}").format(number=answer.tolerance),
        answer.case_sensitive and _("Letter case counts"),
        answer.points > 1 and _("{number} points").format(number=answer.points),
    ]
    return ", ".join(rule for rule in rules if rule)
