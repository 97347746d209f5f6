"""Whether the answers put all items and groups on one scale, and how firmly."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from calibration.exceptions import Label, Part, UnconnectedDesignError
from calibration.labels import Indices
from calibration.parameters import Flags

FIRM_LINK = 20
NAMED = 5
SAMPLE = 5000


@dataclass(frozen=True)
class Link:
    """Of a group's `items`, `shared` are anchors or were answered by a group linked earlier."""

    group: Label
    shared: int
    items: int

    @property
    def weak(self) -> bool:
        return self.shared < FIRM_LINK and 2 * self.shared <= self.items


def components(incidence: sparse.csr_array) -> tuple[Indices, Indices]:
    """For each row and each column, the number of the part that the matrix's entries tie it to."""
    rows, columns = incidence.shape
    pointers = np.concatenate([np.zeros(columns, incidence.indptr.dtype), incidence.indptr])
    graph = sparse.csr_array((incidence.data, incidence.indices, pointers), (rows + columns,) * 2)
    _, part = connected_components(graph, directed=False)
    return part[columns:], part[:columns]


def refuse_unconnected(
    booklets: sparse.csr_array,
    booklet_groups: np.ndarray,
    items: np.ndarray,
    anchored: Flags | None,
) -> None:
    """`anchored` marks the anchors among the items, and is None in a free run."""
    # A few thousand booklets mostly prove it, and the graph of millions of answers is slow.
    some = booklets[:: 1 + booklets.shape[0] // SAMPLE]
    if (anchored is None or anchored.any()) and not np.ptp(components(some)[1]):
        return
    booklet_part, item_part = components(booklets)
    if anchored is not None:
        on_scale = item_part[anchored]
        booklet_part = np.where(np.isin(booklet_part, on_scale), -1, booklet_part)
        item_part = np.where(np.isin(item_part, on_scale), -1, item_part)
    numbers = np.unique(item_part).tolist()
    if numbers == [0 if anchored is None else -1]:
        return
    parts = [
        Part(
            tuple(items[item_part == number].tolist()),
            tuple(sorted(set(booklet_groups[booklet_part == number].tolist()) - {None})),
            anchored=number == -1,
        )
        for number in numbers
    ]
    parts.sort(key=lambda part: (not part.anchored, -len(part.items)))
    loose = [_describe(part) for part in parts if not part.anchored]
    problem = "to each other" if anchored is None else "to the anchors"
    raise UnconnectedDesignError(
        f"No answers link these parts {problem}: {_some(loose, '; ')}. "
        "Add persons who answer items of more than one part, or calibrate each part by itself.",
        parts,
    )


def links(answered: Flags, groups: Sequence[Label], anchored: Flags | None) -> tuple[Link, ...]:
    """Join the groups to the scale, the best linked first. `answered` is groups × items."""
    linked = answered[0] if anchored is None else anchored
    waiting = list(range(anchored is None, len(groups)))
    shared = (answered & linked).sum(axis=1)
    found = []
    while waiting:
        group = waiting.pop(int(shared[waiting].argmax()))
        found.append(Link(groups[group], int(shared[group]), int(answered[group].sum())))
        shared += answered[:, answered[group] & ~linked].sum(axis=1)
        linked = linked | answered[group]
    return tuple(found)


def _describe(part: Part) -> str:
    groups = f" (groups {_some(part.groups)})" if part.groups else ""
    return f"items {_some(part.items)}{groups}"


def _some(labels: Sequence[Label], separator: str = ", ") -> str:
    more = f" and {len(labels) - NAMED} more" if len(labels) > NAMED else ""
    return separator.join(map(str, labels[:NAMED])) + more
