"""Every layout as one list of cells, and the few distinct entries that they hold."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from itembank.imports.responses.items import ItemNames
from itembank.imports.responses.layout import Layout, Source
from itembank.imports.tables.distinct import distinct, distinct_numbers
from itembank.items.models import ItemVersion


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
    frame = layout.table.frame
    if not layout.sources or frame.is_empty():
        return Cells(np.zeros(0, np.uint32), np.zeros(0, np.uint32), [], [])
    slots: list[Slot] = []
    indexes, places = [], []
    texts: dict[str, list[pl.Series]] = {"score": [], "answer": []}
    for source in layout.sources:
        columns = {
            part: frame.get_column(name) for part in texts if (name := getattr(source, part))
        }
        filled = np.full(len(frame), keep_empty)
        for column in columns.values():
            filled |= column.is_not_null().to_numpy()
        index = np.flatnonzero(filled).astype(np.uint32)
        names, place = [source.name], np.zeros(len(index), np.uint32)
        if source.item:
            found, place = distinct(frame[source.item])
            place = place[index]
            names = found.to_list()
        indexes.append(index)
        places.append(place + np.uint32(len(slots)))
        slots += [Slot(source, name) for name in names]
        for part, column in columns.items():
            texts[part].append(_rows(column, index))
    _resolve(slots, layout, items)
    entry, entries = _entries(slots, np.concatenate(places), texts["score"], texts["answer"])
    return Cells(np.concatenate(indexes), entry, entries, slots)


def _rows(column: pl.Series, index: np.ndarray) -> pl.Series:
    """`index` has at least the rows that are filled."""
    if len(index) == len(column):
        return column
    return column.drop_nulls() if len(index) == column.count() else column.gather(index)


def _entries(
    slots: list[Slot], places: np.ndarray, *parts: list[pl.Series]
) -> tuple[np.ndarray, list[Entry]]:
    """All sources of a layout have the same parts: scores, answers or both."""
    if not len(places):
        return places, []
    keys = places.astype(np.int64)
    texts = []
    for part in parts:
        found: list[str | None] = [None]
        if part:
            different, codes = distinct(pl.concat(part))
            found = different.to_list()
            keys *= len(found)
            keys += codes
        texts.append(found)
    scores, answers = texts
    shape = len(slots), len(scores), len(answers)
    used, entry, counts = distinct_numbers(keys, math.prod(shape))
    counted = np.column_stack([*np.unravel_index(used, shape), counts]).tolist()
    return entry, [Entry(slots[s], scores[x], answers[a], n) for s, x, a, n in counted]


def _resolve(slots: list[Slot], layout: Layout, items: ItemNames) -> None:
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
    versions = ItemVersion.objects.select_related("item").in_bulk(set(found.values()))
    for slot, pk in found.items():
        slot.version = versions[pk]
