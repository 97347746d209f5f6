"""The jobs that preview an item import, draw its slides and carry it out."""

import time
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _

from itembank.errors import Conflict, Refusal
from itembank.imports import items
from itembank.imports.flow.entries import Entry, entries_of, outline
from itembank.imports.flow.habits import recall
from itembank.imports.flow.pending import close, jobs_of, order_for, pending_of, uploads_of
from itembank.imports.flow.shelf import Shelf
from itembank.imports.flow.storing import storable
from itembank.imports.items.columns import meanings
from itembank.imports.items.plan import Plan, make_plan
from itembank.imports.items.reading import as_chosen
from itembank.imports.models import PendingImport, PreviewEntry
from itembank.imports.parsed import Parsed
from itembank.imports.tables import Table
from itembank.imports.tables.table import shorten
from itembank.imports.wording import flags_in
from itembank.jobs.models import State
from itembank.jobs.work import Work
from itembank.rows import insert

SAMPLES = 3


@dataclass
class _Look:
    shelf: Shelf
    summary: dict[str, Any]
    entries: list[Entry] = field(default_factory=list)
    read: Parsed = field(default_factory=Parsed)


def run_preview(work: Work) -> None:
    pending = pending_of(work)
    look = _look(work, pending, draw=False)
    if recalled := recall(pending, (table.frame.columns for table in look.shelf.tables)):
        look = _look(work, pending, draw=False)
    look.summary["recalled"] = recalled or pending.preview.get("recalled", False)
    with work.finishing():
        pending.save(update_fields=["options"])
        _publish(pending, look)
        if look.shelf.lacks_slides:
            _draw_next(work, pending)


def run_drawing(work: Work) -> None:
    """Drawing can bring new problems to light, so it ends in a new preview."""
    pending = pending_of(work)
    look = _look(work, pending, draw=True)
    look.summary["recalled"] = pending.preview["recalled"]
    with work.finishing():
        if pending_of(work, lock=True).options == pending.options:
            _publish(pending, look)
        else:
            look.shelf.save(look.read)
            _draw_next(work, pending)


def run_confirmed(work: Work) -> None:
    pending = pending_of(work)
    while jobs_of(pending).filter(kind="draw_slides", state=State.RUNNING).exists():
        work.report(0)  # another worker is at it, and would only be repeated
        time.sleep(0.25)
    shelf = Shelf(pending, draw=True, skip_faulty=work.arguments["skip_faulty"])
    parsed = items.read(work, uploads_of(pending), shelf)

    def agree(plan: Plan) -> None:
        if outline(plan) != work.arguments["outline"]:
            raise Conflict(
                _(
                    "The import would now do something else than the preview showed, so nothing "
                    "was imported. Look at the preview again."
                )
            )
        close(pending)

    items.carry_out(work, parsed, shelf.options, agree)


def _draw_next(work: Work, pending: PendingImport) -> None:
    if not jobs_of(pending).filter(kind="draw_slides").exists():
        work.follow_with(order_for(pending, "draw_slides", _("Draw the slides of {files}")))


def _look(work: Work, pending: PendingImport, *, draw: bool) -> _Look:
    shelf, uploads = Shelf(pending, draw=draw), uploads_of(pending)
    try:
        read = items.read(work, uploads, shelf)
        chosen = as_chosen(read, shelf.options)
        plan = make_plan(work.actor, work.bank, chosen, shelf.options, is_preview=True)
    except Refusal as refusal:
        look = _Look(shelf, {"error": str(refusal), "sheets": refusal.details.get("sheets", [])})
    else:
        entries = storable(entries_of(plan, read, shelf.options, pending.files))
        messages = {problem.message for problem in plan.rest.problems} | {*plan.rest.notes}
        summary = {
            "outline": outline(plan),
            "counts": Counter(entry["outcome"] for entry in entries),
            "notes": plan.rest.notes,
            "flags": sorted({flag for message in messages for flag in flags_in(message)}),
            "to_classify": any(entry.get("is_unclassified") for entry in entries),
            "sheets": next((table.sheets for table in shelf.tables if table.sheets[1:]), ()),
        }
        look = _Look(shelf, summary, entries, read)
    look.summary["tables"] = [_columns_of(table, shelf.options.columns) for table in shelf.tables]
    return look


def _columns_of(table: Table, chosen: dict[str, str]) -> dict[str, Any]:
    head = table.frame.head(200)
    columns = [
        {
            "header": header,
            "role": name or "",
            "samples": [
                *map(shorten, head[header].drop_nulls().unique(maintain_order=True)[:SAMPLES])
            ],
        }
        for header, name in meanings(table, chosen).items()
    ]
    return {"name": table.name, "headers": table.frame.columns, "columns": columns}


def _publish(pending: PendingImport, look: _Look) -> None:
    pending.preview = storable(look.summary)
    pending.save(update_fields=["preview"])
    pending.entries.all().delete()
    rows = ((entry["name"], entry["outcome"], entry) for entry in look.entries)
    insert(PreviewEntry, "name outcome entry", rows, pending=pending)
    look.shelf.save(look.read)
