"""Columns are long and their values few, so whatever is slow is done once for each value.

Values count as equal if their 64-bit hashes are, as persons do once they are stored. That takes a
third of the time of polars' own dictionaries.
"""

from collections.abc import Sequence
from functools import reduce
from operator import xor

import numpy as np
import polars as pl

_BLOCK = 2**17  # rows whose hashes stay in the processor's cache
_ODD = np.uint64(0x9E3779B97F4A7C15)


def distinct(column: pl.Series) -> tuple[pl.Series, pl.Series]:
    """The different texts, None among them, and for each row the index of its text."""
    examples, indexes = distinct_rows([column])
    return column.gather(pl.Series(examples)), pl.Series(indexes)


def distinct_rows(columns: Sequence[pl.Series]) -> tuple[np.ndarray, np.ndarray]:
    """One row for each different combination of values, and for each row the index of its own."""
    indexes = np.empty(len(columns[0]), np.uint32)
    starts = range(0, len(indexes) or 1, _BLOCK)
    rows, found, count = [], [], 0
    for start in starts:
        parts = (column.slice(start, _BLOCK) for column in columns)
        hashes = reduce(xor, (part.hash(seed).to_numpy() for seed, part in enumerate(parts)))
        examples, in_block = _distinct_runs(hashes)
        indexes[start : start + _BLOCK] = in_block + count
        count += len(examples)
        rows.append(examples + start)
        found.append(hashes[examples])
    examples, overall = _distinct_hashes(np.concatenate(found))
    for start in starts:
        block = indexes[start : start + _BLOCK]
        block[:] = overall.take(block)
    return np.concatenate(rows)[examples], indexes


def _distinct_runs(hashes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A log repeats its person and day for row after row."""
    changes = hashes[1:] != hashes[:-1]
    if 4 * np.count_nonzero(changes) >= len(hashes):
        return _distinct_hashes(hashes)
    starts = np.append(0, np.flatnonzero(changes) + 1)
    examples, indexes = _distinct_hashes(hashes[starts])
    return starts[examples], indexes.repeat(np.diff(starts, append=len(hashes)))


def _distinct_hashes(hashes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    if not len(hashes):
        return np.zeros(0, np.intp), np.zeros(0, np.uint32)
    bits = min(len(hashes).bit_length(), 20)
    slots = (hashes >> np.uint64(64 - bits)).view(np.int64)
    table = np.zeros(2**bits, np.uint32)
    table[slots] = np.arange(1, len(hashes) + 1, dtype=np.uint32)
    taken = np.flatnonzero(table != 0)
    examples = table[taken] - 1
    table[taken] = np.arange(len(taken))
    indexes = table.take(slots)
    # Hashes that lost their slot to another try again, by other bits.
    lost = np.flatnonzero(hashes[examples].take(indexes) != hashes)
    more, among_more = _distinct_hashes(hashes[lost] * _ODD)
    indexes[lost] = among_more + len(examples)
    return np.concatenate([examples, lost[more]]), indexes
