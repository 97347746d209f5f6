"""Booklets that hold a section of each domain, in changing order."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil, lcm

import numpy as np

from calibration.exceptions import CalibrationError, Label
from calibration.labels import Indices
from calibration.pilots.squares import square


@dataclass(frozen=True)
class Section:
    """A domain's items, and how many of them a booklet holds.

    With `block` above 1, up to so many items stay together, which divides the number of booklets.
    """

    items: Sequence[Label]
    length: int
    block: int = 1


def design(
    sections: Sequence[Section], enemies: Iterable[tuple[Label, Label]] = ()
) -> list[tuple[Label, ...]]:
    """Each booklet's items, for handing out in rotation.

    Every row of the largest section's square comes once in every order of the domains. Enemies are
    kept apart where the square has pairs that never meet; in a Youden square every pair meets.
    """
    labels = [label for section in sections for label in section.items]
    if not sections or len(set(labels)) < len(labels):
        raise CalibrationError("A design needs a section, and no item may be listed twice.")
    pairs = list(enemies)
    parts = [_rows(section, pairs) for section in sections]
    orders = domain_orders(len(sections))
    booklets = []
    for n in range(len(orders) * max(map(len, parts))):
        # Rows and orders both advance with each booklet. The rows skip one before a pair recurs.
        rows = [part[(n + n // lcm(len(part), len(orders))) % len(part)] for part in parts]
        booklets.append(tuple(item for at in orders[n % len(orders)] for item in rows[at]))
    return booklets


def domain_orders(count: int) -> list[tuple[int, ...]]:
    """A Williams design: each domain is equally often at each place, and after each other one.

    For up to three domains these are all the orders.
    """
    first = [(place + 1) // 2 if place % 2 else -(place // 2) for place in range(count)]
    orders = [tuple((domain + shift) % count for domain in first) for shift in range(count)]
    return list(dict.fromkeys(orders + [order[::-1] for order in orders if count % 2]))


def _rows(section: Section, enemies: list[tuple[Label, Label]]) -> list[list[Label]]:
    if section.block < 1 or section.length % section.block:
        raise CalibrationError("A section's length must be a multiple of its block size.")
    count = ceil(len(section.items) / section.block)
    rows = square(count, section.length // section.block)
    index = {label: n for n, label in enumerate(section.items)}
    pairs = [(index[a], index[b]) for a, b in enemies if a in index and b in index]
    blocks: list[list[Label]] = [[] for _ in range(count)]
    for label, block in zip(section.items, _blocks(len(index), rows, pairs), strict=True):
        blocks[block].append(label)
    return [[label for block in row for label in blocks[block]] for row in rows]


def _blocks(items: int, rows: Indices, enemies: list[tuple[int, int]]) -> Indices:
    """Each item's block. Items are dealt out in turn, then swapped while that parts enemies."""
    blocks = np.arange(items) % len(rows)
    if not enemies:
        return blocks
    holds = np.zeros((len(rows), len(rows)), np.float32)
    np.put_along_axis(holds, rows, 1, axis=1)
    meetings, rng = holds.T @ holds, np.random.default_rng(0)
    first, second = np.transpose(enemies)
    clashes = meetings[blocks[first], blocks[second]]
    for _ in range(5000):
        if not clashes.any():
            break
        swap = [rng.choice([first, second][rng.integers(2)][clashes > 0]), rng.integers(items)]
        tried = blocks.copy()
        tried[swap] = blocks[swap[::-1]]
        if (after := meetings[tried[first], tried[second]]).sum() <= clashes.sum():
            blocks, clashes = tried, after
    return blocks
