"""Each slide and row of an item import, as the preview shows it."""

from collections.abc import Iterator
from typing import Any

from itembank.checksums import checksum
from itembank.imports.item_options import ItemOptions
from itembank.imports.items.changes import Change
from itembank.imports.items.places import spots_of
from itembank.imports.items.plan import Plan
from itembank.imports.items.report import short
from itembank.imports.parsed import Parsed, ParsedItem, Place, Problem
from itembank.imports.wording import flags_in
from itembank.items.content import Content
from itembank.items.formats import Choice

Entry = dict[str, Any]
_ABOUT_THE_KEY = {"no_key", "bad_key", "ambiguous_key", "key_conflict"}


def outline(plan: Plan) -> str:
    """Equal for two plans that do the same to the same places."""
    places = [(change.item.place, change.outcome + change.digest) for change in plan.changes]
    places += [(problem.place, problem.kind) for problem in plan.rest.problems]
    return checksum(sorted((p.file, p.slide or 0, p.row or 0, outcome) for p, outcome in places))


def entries_of(plan: Plan, read: Parsed, options: ItemOptions, files: list[str]) -> list[Entry]:
    """In the order of the files. `asks` names what a person can say about an entry."""
    items = {item.place: item for item in read.items}
    said = {
        "key": {given.at for given in options.keys},
        "class": {given.at for given in options.classes},
        "overwrite": set(options.overwrite),
        "skip": set(options.skip),
    }
    found = []
    for place, entry in _outcomes(plan, items):
        spot = spots_of(place)[0]
        asks = {*entry.get("asks", ()), *(name for name, spots in said.items() if spot in spots)}
        at = (files.index(place.file), place.slide or 0, place.row or 0)
        entry |= {
            "name": "-".join(map(str, at)),
            "spot": {"file": spot.file, "slide": spot.slide, "row": spot.row},
            "is_question": place.is_question,
            "further_slides": place.further_slides,
            # With neither slide nor row, a choice would hold for the whole file.
            "asks": sorted(asks) if any(at[1:]) else [],
        }
        found.append((at, entry))
    return [entry for _at, entry in sorted(found, key=lambda pair: pair[0])]


def _outcomes(plan: Plan, items: dict[Place, ParsedItem]) -> Iterator[tuple[Place, Entry]]:
    for change in plan.changes:
        yield change.item.place, _of_change(change)
    for problem in plan.rest.problems:
        yield problem.place, _of_problem(problem, items.get(problem.place))
    for skipped in plan.rest.skipped:
        item = items.get(skipped.place)
        entry = {"outcome": "skipped", "message": short(skipped.reason)}
        yield skipped.place, entry | (_as_read(item, with_key=False) if item else {})


def _of_change(change: Change) -> Entry:
    item, holder = change.item, change.holder
    facts = {
        "class": f"{holder.subdomain} · {holder.demand}",
        "format": holder.content.format,
        "status": change.status,
        "parameters": (p := change.parameters) and f"{p.model}, a = {p.a:.2f}, b = {p.b:.2f}",
        "stimulus": holder.stimulus and holder.stimulus.title,
    }
    asks = [] if change.outcome == "unchanged" else ["skip"]
    if change.numbers and not (item.id or (item.facts.subdomain and item.facts.demand)):
        asks.append("class")
    entry: Entry = {"outcome": change.outcome, "id": change.id, "title": short(holder.title)}
    entry |= _view(holder.content, with_key=True)
    if change.version:
        entry["about"] = change.version.structured_id
    if item.content:
        entry["slides"] = [slide.media for slide in item.content.slides]
    return entry | {"facts": facts, "asks": asks}


def _of_problem(problem: Problem, item: ParsedItem | None) -> Entry:
    asks = ["skip"]
    doubts_key = problem.kind in _ABOUT_THE_KEY
    if item and doubts_key:
        asks.append("key")
    flags = flags_in(problem.message)
    is_unclassified = item and (
        "domain" in flags or (doubts_key and not (item.id or item.facts.subdomain))
    )
    if is_unclassified or (item and problem.kind == "classification"):
        asks.append("class")
    if "overwrite" in flags:
        asks.append("overwrite")
    entry = {"outcome": "problem", "id": short(problem.id or ""), "message": short(problem.message)}
    view = _as_read(item, with_key=not doubts_key) if item else {}
    if problem.picture:
        view["slides"] = [problem.picture.name]
    said = {"asks": asks, "about": problem.about, "is_unclassified": bool(is_unclassified)}
    return entry | view | said


def _as_read(item: ParsedItem, *, with_key: bool) -> Entry:
    """Its cells may not make a valid item, so they are shown as they stand."""
    cells = item.facts.cells
    view = _view(item.content or Content(), with_key=with_key and not (item.held or cells.key))
    given = {
        "html": [html for html in (*cells.pages, cells.question, cells.instruction) if html],
        "options": list(cells.options or ("",) * min(cells.option_count or 0, 26)),
        "rows": list(cells.rows),
        "key": short(cells.key) if with_key else "",
    }
    named = {"id": short(item.name or ""), "title": short(item.title)}
    return view | {name: value for name, value in given.items() if not view[name]} | named


def _view(content: Content, *, with_key: bool) -> Entry:
    response = content.response if with_key else None
    return {
        "html": [html for html in (*content.pages, content.question, content.instruction) if html],
        "options": list(content.options),
        "rows": list(content.rows),
        "key": response.key_text if response else "",
        "right": response.key_list if isinstance(response, Choice) and not content.rows else [],
        "essay_points": content.max_score if content.format == "essay" else None,
        "slides": [slide.media for slide in content.slides],
    }
