"""Joining the rows of a key file to the items of a deck or package."""

from dataclasses import replace

import msgspec
from django.utils.translation import gettext as _

from itembank.checksums import checksum
from itembank.imports.facts import Cells, Facts
from itembank.imports.items.cells import overlay
from itembank.imports.parsed import Fault, Parsed, ParsedItem, Skipped
from itembank.items.formats import Response, ShortAnswer


def join(parsed: Parsed, key_file: Parsed) -> Parsed:
    """Each item with what its row says. The row's cells are not yet laid over the content."""
    joined = Parsed(
        problems=parsed.problems + key_file.problems,
        skipped=parsed.skipped + key_file.skipped,
        notes=parsed.notes + key_file.notes,
    )
    places: dict[str, list[int]] = {}
    for index, item in enumerate(parsed.items):
        for name in {item.id, item.facts.source_id, *map(str, item.slides)} - {None, ""}:
            places.setdefault(str(name), []).append(index)
    faulty = {problem.id for problem in parsed.problems if problem.id}
    faulty |= {str(problem.place.slide) for problem in parsed.problems}
    rows: dict[int, ParsedItem] = {}
    for row in key_file.items:
        if _name(row) in faulty and _name(row) not in places:
            joined.skipped.append(Skipped(row.place, _("its item has a problem")))
            continue
        with joined.noting_faults(row.place, _name(row)):
            found = [i for i in places.get(_name(row), ()) if _is_meant(parsed.items[i], row)]
            rows[_item_of(row, found, rows)] = row
    blocked = {
        index
        for problem in joined.problems[len(parsed.problems) :]
        for index in places.get(problem.id or "", ())
    }
    for index, item in enumerate(parsed.items):
        if index in blocked:
            joined.skipped.append(Skipped(item.place, _("its row in the key file has a problem")))
        else:
            joined.items.append(_merged(item, rows[index]) if index in rows else item)
    if rows:
        note = _("{file}: rows that were joined to an item: {count}.")
        joined.notes.append(note.format(file=key_file.items[0].place.file, count=len(rows)))
    return joined


def _name(row: ParsedItem) -> str:
    return row.id or (str(row.slides[0]) if row.slides else row.facts.source_id)


def _is_meant(item: ParsedItem, row: ParsedItem) -> bool:
    """Item 3 is seldom on slide 3, so only a column slide names a slide."""
    if row.slides and not row.id:
        return row.slides[0] in item.slides
    return _name(row) in (item.id, item.facts.source_id)


def _item_of(row: ParsedItem, found: list[int], rows: dict[int, ParsedItem]) -> int:
    if len(found) != 1:
        message = _(
            "The row needs to name one item of this import, by its ID or in a column slide, "
            "but “{name}” names {count}."
        )
        raise Fault("unknown_id", message.format(name=_name(row), count=len(found)))
    if found[0] in rows:
        message = _("This item has a row already: {place}.")
        raise Fault("duplicate_id", message.format(place=rows[found[0]].place))
    return found[0]


def _merged(item: ParsedItem, row: ParsedItem) -> ParsedItem:
    nothing = Facts()
    said = {
        name: value
        for name, value in msgspec.structs.asdict(row.facts).items()
        if value != getattr(nothing, name)
    }
    said |= {"file": row.place.file, "origin": item.facts.origin | row.facts.origin}
    title = row.title or item.title
    digest = item.digest and title != item.title and checksum([item.digest, title])
    facts = msgspec.structs.replace(item.facts, **said)
    return replace(item, title=title, digest=digest or item.digest, facts=facts)


def with_cells_laid(item: ParsedItem, *, key_is_chosen: bool = False) -> ParsedItem:
    """A key mends a held item. Against a key that the item has, only a person's choice counts."""
    cells = item.facts.cells
    if item.content is None or cells == Cells():
        return item
    before = item.content.sanitised()
    content = overlay(before, cells)
    if not (item.held or key_is_chosen):
        _check_keys_agree(before.response, content.response)
    digest = item.digest
    if digest and (content != before or item.held):
        key = content.response and content.response.key_list
        digest = checksum([digest, msgspec.structs.replace(cells, key=""), key])
    return replace(
        item,
        content=content,
        held=None if cells.key or cells.format == "essay" else item.held,
        digest=digest,
        facts=msgspec.structs.replace(item.facts, cells=Cells()),
    )


def _check_keys_agree(marked: Response | None, given: Response | None) -> None:
    if not (marked and given and marked.key_list) or marked.key_list == given.key_list:
        return
    if isinstance(given, ShortAnswer) and all(given.score(str(text)) for text in marked.key_list):
        return
    raise Fault(
        "key_conflict",
        _("The item marks {marked} as right, but the key file says {given}.").format(
            marked=marked.key_text, given=given.key_text
        ),
    )
