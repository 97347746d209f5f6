"""How a file would be read, for a person to check and correct before it is imported."""

from collections import Counter
from typing import Any

from msgspec import Struct

from itembank.imports.responses.examination import Examined
from itembank.imports.responses.reader import ResponseFile
from itembank.imports.responses.values import Fault, Value
from itembank.imports.tables.table import listed, shorten

SAMPLES = 5
MAX_UNRECOGNISED = 50


class Column(Struct, frozen=True):
    """`role` is a plain name, "answers", "covariate", "ignore", "private" or "unknown"."""

    header: str
    role: str
    item: str | None  # the structured ID, where the column belongs to one item
    samples: list[str]  # none of a column that may tell who a person is


class Preview(Struct, frozen=True):
    layout: str  # long, wide, irw, moodle or canvas
    sheet: str
    sheets: tuple[str, ...]
    rows: int
    columns: list[Column]
    unrecognised: dict[str, int]  # cell texts that may be missing codes, and how often they occur
    open_items: list[str]  # names, other than headers, that are unknown, unclear or given a meaning
    has_omissions: bool
    problems: list[dict[str, Any]]
    notes: list[str]


def preview_of(file: ResponseFile) -> Preview:
    """Stored batches are not opened."""
    examined = file.examined
    layout, table = examined.layout, examined.layout.table
    unrecognised: Counter[str] = Counter()
    for entry, value in zip(examined.cells.entries, examined.values, strict=True):
        if isinstance(value, Fault) and value.text:
            unrecognised[value.text] += entry.cells
    return Preview(
        layout.kind,
        table.sheet,
        table.sheets,
        len(table.rows),
        _columns(examined),
        dict(unrecognised.most_common(MAX_UNRECOGNISED)),
        _open_items(examined),
        any(isinstance(value, Value) and value.state == "omitted" for value in examined.values),
        listed(layout.faults).to_dicts(),
        layout.notes,
    )


def _open_items(examined: Examined) -> list[str]:
    layout = examined.layout
    slots = (slot for slot in examined.cells.slots if slot.name not in layout.roles)
    names = (s.name for s in slots if s.name and (s.problem or layout.mapped(s.name)))
    return list(dict.fromkeys(names))


def _columns(examined: Examined) -> list[Column]:
    items = {
        column: slot.version.structured_id
        for slot in examined.cells.slots
        for column in (slot.source.score, slot.source.answer)
        if slot.version and not slot.source.item
    }
    columns = []
    for cells in examined.layout.table.frame:
        role = examined.layout.roles[cells.name]
        shown = cells.drop_nulls().unique(maintain_order=True).head(SAMPLES)
        samples = [] if role in ("person", "private") else [shorten(text) for text in shown]
        columns.append(Column(cells.name, role, items.get(cells.name), samples))
    return columns
