"""Finds the persons who had the same set of items."""

import numpy as np
from numpy.typing import NDArray

from calibration.labels import Indices


def number_booklets(person: Indices, item: Indices, persons: int) -> tuple[Indices, Indices]:
    """Each person's booklet, and each booklet's first person, from answers without repeats.

    Having no items is a booklet too.
    """
    items = int(item.max(initial=0)) + 1
    if len(item) == persons * items > 0:
        return np.zeros(persons, dtype=np.intp), np.zeros(1, dtype=np.intp)
    sums = np.zeros(persons, dtype=np.uint64)
    np.add.at(sums, person, marks(items).take(item))
    _, first, booklet = np.unique(sums, return_index=True, return_inverse=True)
    return booklet, first


def marks(count: int) -> NDArray[np.uint64]:
    """Fixed random numbers. Two different sets of them have the same sum with a chance of 2⁻⁶⁴."""
    return np.random.PCG64(0).random_raw(count)
