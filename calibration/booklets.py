"""Finds the persons who had the same set of items."""

import numpy as np

from calibration.labels import Indices


def number_booklets(person: Indices, item: Indices, persons: int) -> tuple[Indices, Indices]:
    """Each person's booklet, and each booklet's first person, from answers without repeats.

    Having no items is a booklet too.
    """
    items = int(item.max(initial=0)) + 1
    if len(item) == persons * items > 0:
        return np.zeros(persons, dtype=np.intp), np.zeros(1, dtype=np.intp)
    # Two different sets have the same sum of random 64-bit numbers with a chance of 2⁻⁶⁴.
    marks = np.random.PCG64(0).random_raw(items)
    sums = np.zeros(persons, dtype=np.uint64)
    np.add.at(sums, person, marks.take(item))
    _, first, booklet = np.unique(sums, return_index=True, return_inverse=True)
    return booklet, first
