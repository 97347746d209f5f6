"""Every layout as one list of cells, and the few distinct entries that they hold."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from itembank.imports.responses.items import ItemNames
from itembank.imports.responses.layout import Layout, Source
from itembank.imports.tables.distinct import distinct_rows
from itembank.items.models import ItemVersion

_VERSION_FIELDS = ("structured_id", "data", "format", "max_score", "frozen", "revision")


@dataclass(eq=False)
class Slot:
    """An item as one source names it. With neither version nor problem, it is to be ignored."""

    source: Source
    name: str | None
    version: ItemVersion | None = None
    problem: tuple[str, str] | None = None  # kind and message


class Entry(NamedTuple):
    slot: Slot
    score: str | None
    answer: str | None
    cells: int


@dataclass(frozen=True)
class Cells:
    """For each cell, the index of its row in the table and of its entry."""

    index: np.ndarray
    entry: np.ndarray
    entries: list[Entry]
    slots: list[Slot]


def gather_cells(layout: Layout, items: ItemNames, *, keep_empty: bool) -> Cells:
    frame, sources = layout.table.frame, layout.sources
    if not sources or frame.is_empty():
        return Cells(np.zeros(0, np.uint32), np.zeros(0, np.uint32), [], [])
    cells = _stacked(frame, sources)
    filled = cells.select(pl.any_horizontal(pl.exclude("item").is_not_null())).to_series()
    if keep_empty or filled.all():
        # With one source, these are views that take no memory.
        numbers = np.indices((len(sources), len(frame)), np.uint32, sparse=True)
        source, index = (part.reshape(-1) for part in np.broadcast_arrays(*numbers))
    else:
        cells = cells.filter(filled)
        source, index = np.divmod(filled.arg_true().to_numpy(), len(frame))
    telling = [*cells, pl.Series(source)] if len(sources) > 1 else cells.get_columns()
    examples, entry = distinct_rows(telling)
    # A column's item is looked up even if nobody answered it.
    slots = {(at, one.name): Slot(one, one.name) for at, one in enumerate(sources) if not one.item}
    entries = []
    found = cells[examples].iter_rows(named=True), source[examples].tolist(), np.bincount(entry)
    for cell, at, count in zip(*found, strict=True):
        name = cell.get("item", sources[at].name)
        slot = slots.get((at, name)) or slots.setdefault((at, name), Slot(sources[at], name))
        entries.append(Entry(slot, cell.get("score"), cell.get("answer"), int(count)))
    _resolve(list(slots.values()), layout, items)
    return Cells(index, entry, entries, list(slots.values()))


def _stacked(frame: pl.DataFrame, sources: list[Source]) -> pl.DataFrame:
    """One source below the other. All have the same parts: scores, answers or both."""
    parts = (part for part in ("item", "score", "answer") if getattr(sources[0], part))
    return pl.DataFrame(
        {part: pl.concat(frame.get_column(getattr(s, part)) for s in sources) for part in parts}
    )


def _resolve(slots: list[Slot], layout: Layout, items: ItemNames) -> None:
    items.expect(layout.mapped(slot.name) or slot.name for slot in slots if slot.name)
    found = {}
    for slot in slots:
        if slot.name is None:
            slot.problem = "item", items.unnamed()
        elif (name := layout.mapped(slot.name) or slot.name) != "ignore":
            try:
                found[slot] = items.version(name, slot.source.question)
            except KeyError:
                slot.problem = "unknown_item", items.unknown(name)
            except ValueError as error:
                slot.problem = "version", str(error)
    needed = ItemVersion.objects.select_related("item").only(*_VERSION_FIELDS, "item__source_id")
    versions = needed.in_bulk(set(found.values()))
    for slot, pk in found.items():
        slot.version = versions[pk]
