"""From uploads to items, without a look at the bank's own."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath

import msgspec
from django.utils.translation import gettext as _

from itembank.banks.ids import IdPattern
from itembank.errors import Refusal
from itembank.imports.banks import read_bank
from itembank.imports.item_options import ItemOptions
from itembank.imports.items import keys
from itembank.imports.items.cells import options_of
from itembank.imports.items.identity import fingerprint
from itembank.imports.items.key_file import join, with_cells_laid
from itembank.imports.items.places import Spots, spots_of
from itembank.imports.items.table import items_in, open_item_table
from itembank.imports.parsed import Parsed, ParsedItem, Problem, Skipped
from itembank.imports.tables import Table
from itembank.items.content import Content
from itembank.jobs.work import Watcher

DECKS = {".pptx", ".ppt", ".pptm", ".ppsx", ".potx", ".odp"}


def is_deck(name: str) -> bool:
    return PurePath(name).suffix.lower() in DECKS


class Readers:
    """One for each kind of file."""

    def __init__(self, ids: IdPattern, options: ItemOptions) -> None:
        self.ids, self.options = ids, options

    def file(self, name: str, data: bytes, report: Callable[[float], None]) -> Parsed:
        if is_deck(name):
            return self.deck(name, data, report)
        bank = read_bank(name, data, self.ids, self.options)
        return bank or items_in(self.table(name, data), self.options)

    def deck(self, name: str, data: bytes, report: Callable[[float], None]) -> Parsed:
        from itembank.imports.decks import read_deck

        return read_deck(name, data, self.ids, report, not self.options.dry_run)

    def table(self, name: str, data: bytes) -> Table:
        return open_item_table(name, data, self.options)


def read_uploads(uploads: Sequence[tuple[str, bytes]], readers: Readers, report: Watcher) -> Parsed:
    """As the files have it. An item may still be held."""
    options = readers.options
    files = uploads[:-1] if options.key_file else uploads
    if not files:
        raise Refusal(_("Choose a file to import."))
    parsed = Parsed()
    for index, (name, data) in enumerate(files):

        def report_part(progress: float, step: str = "", done: int = index) -> None:
            report((done + progress) / len(files), step)

        report_part(0, _("Reading {file}").format(file=name))
        part = readers.file(name, data, report_part)
        if not (part.items or part.problems):
            raise Refusal(_("{file} holds no items.").format(file=name))
        parsed.items += part.items
        parsed.problems += part.problems
        parsed.skipped += part.skipped
        parsed.notes += part.notes
    if options.key_file:
        parsed = join(parsed, items_in(readers.table(*uploads[-1]), options, is_key_file=True))
    return parsed


def as_chosen(parsed: Parsed, options: ItemOptions) -> Parsed:
    """With the keys and skips that a person chose. An item may still be held."""
    mended = replace(parsed, items=[], problems=[*parsed.problems], skipped=[*parsed.skipped])
    chosen = {given.at: given.key for given in options.keys}
    for item in _with_numbers_settled(parsed.items):
        key = (
            next((chosen[at] for at in spots_of(item.place) if at in chosen), "") if chosen else ""
        )
        with mended.noting_faults(item.place, item.name):
            mended.items.append(_mended(item, key) if key else with_cells_laid(item))
    skip = Spots(options.skip)
    every: list[ParsedItem | Problem] = [*mended.items, *mended.problems]
    mended.skipped += [
        Skipped(one.place, _("left out by choice")) for one in every if one.place in skip
    ]
    mended.items = [item for item in mended.items if item.place not in skip]
    mended.problems = [problem for problem in mended.problems if problem.place not in skip]
    return mended


def _mended(item: ParsedItem, key: str) -> ParsedItem:
    mended = with_cells_laid(_with_key(item, key), key_is_chosen=True)
    with suppress(Refusal):
        return replace(mended, unmended=fingerprint(with_cells_laid(item)))
    return mended


def _with_numbers_settled(items: list[ParsedItem]) -> list[ParsedItem]:
    """A key such as 2 becomes a letter if the other keys of its file show what it means."""
    by_file: dict[str, dict[int, tuple[str, tuple[str, ...]]]] = defaultdict(dict)
    for index, item in enumerate(items):
        cells = item.facts.cells
        if keys.is_numeric(cells.key):
            with suppress(Refusal):  # it is met again, and named, when the content is built
                if options := options_of(item.content or Content(), cells):
                    by_file[item.place.file][index] = cells.key, options
    settled = list(items)
    for numeric in by_file.values():
        readings = keys.settle_numbers(list(numeric.values())) or ()
        for index, reading in zip(numeric, readings, strict=False):
            settled[index] = _with_key(items[index], keys.spell(reading))
    return settled


def _with_key(item: ParsedItem, key: str) -> ParsedItem:
    cells = msgspec.structs.replace(item.facts.cells, key=key)
    return replace(item, facts=msgspec.structs.replace(item.facts, cells=cells))
