"""Flaws that show in an item's wording alone, for its author to see while writing."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _

from itembank.banks.models import Bank
from itembank.errors import Refusal
from itembank.items import markup
from itembank.items.formats import LETTERS
from itembank.items.models import ItemVersion
from itembank.items.sheets import Answer, Sheet

UNFINISHED = "unfinished"  # the one kind that stands in the way of saving
# A key stands out from this many times the longest distractor, and this many characters more.
LONG_KEY_RATIO, LONG_KEY_MARGIN = 1.5, 15
_UNDESCRIBED = re.compile(r'<img\b(?![^<>]* alt="\s*[^"\s])')


@dataclass(frozen=True)
class Hint:
    kind: str
    text: str
    about: ItemVersion | None = None  # another item that the hint refers to


def hints_for(bank: Bank, sheet: Sheet) -> list[Hint]:
    answer, body = sheet.answer.in_use(), sheet.body
    hints = list(_missing(bank, sheet))
    # Where the wording is kept elsewhere, all of it is empty by design.
    if any(body.html):
        if not any(map(markup.shows_anything, (*body.pages, body.question))):
            hints.append(Hint("no_question", _("There is no question yet.")))
        hints += [*_empty(answer), *_twins(answer), *_long_key(answer)]
    if answer.format == "multiple_choice" and len(answer.key) == len(answer.options):
        hints.append(Hint("all_right", _("Every option is marked as right.")))
    hints += picture_hints(sheet)
    pinned = sheet.pinned(bank)
    if pinned and pinned.stimulus.versions.filter(number__gt=pinned.number).exists():
        hints.append(Hint("newer_stimulus", _("The shared stimulus has a newer version.")))
    return hints


def picture_hints(sheet: Sheet) -> list[Hint]:
    if any(map(_UNDESCRIBED.search, sheet.body.html)):
        text = _("A picture has no alt text. Double-click it to describe it.")
        return [Hint("no_alt_text", text)]
    return []


def _missing(bank: Bank, sheet: Sheet) -> Iterator[Hint]:
    try:
        sheet.classification(bank)
    except Refusal as refusal:
        yield Hint(UNFINISHED, str(refusal))
    try:
        sheet.answer.response()
    except ValueError as error:
        yield Hint(UNFINISHED, str(error))


def _empty(answer: Answer) -> Iterator[Hint]:
    options = [LETTERS[n] for n, html in enumerate(answer.options) if _look(html) == ""]
    rows = [str(n) for n, html in enumerate(answer.rows, 1) if _look(html) == ""]
    if options:
        yield Hint("empty_option", _("Empty options: {names}.").format(names=", ".join(options)))
    if rows:
        yield Hint("empty_row", _("Empty rows: {names}.").format(names=", ".join(rows)))


def _twins(answer: Answer) -> Iterator[Hint]:
    alike = defaultdict(list)
    for letter, html in zip(LETTERS, answer.options, strict=False):
        alike[_look(html)].append(letter)
    for look, letters in alike.items():
        if look and len(letters) > 1:
            text = _("These options are the same: {names}.").format(names=", ".join(letters))
            yield Hint("twin_options", text)


def _look(html: str) -> str:
    """What tells two options apart. Letter case does, as in Co and CO, and so do x² and x₂."""
    scripts = re.findall(r"<m?(sub|sup|over|under|root)", html)
    return " ".join([markup.plain(html).rstrip("."), *markup.media_in(html), *scripts]).strip()


def _long_key(answer: Answer) -> Iterator[Hint]:
    lengths = [len(markup.plain(html)) for html in answer.options]
    keys = [length for n, length in enumerate(lengths) if n in answer.key]
    distractor = max((length for n, length in enumerate(lengths) if n not in answer.key), default=0)
    if answer.rows or not keys or not distractor:
        return
    if min(keys) >= max(LONG_KEY_RATIO * distractor, distractor + LONG_KEY_MARGIN):
        yield Hint("long_key", _("The key is much longer than the distractors, and so stands out."))
