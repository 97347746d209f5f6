"""Scored answers, kept sparse: an answer that was not given takes no room."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True)
class Responses:
    """`person` and `item` index the sorted labels in `persons` and `items`, one entry an answer."""

    persons: NDArray[Any]
    items: NDArray[Any]
    person: NDArray[np.intp]
    item: NDArray[np.intp]
    score: NDArray[np.int8]

    @classmethod
    def from_long(cls, person: ArrayLike, item: ArrayLike, score: ArrayLike) -> Self:
        persons, person_index = np.unique(person, return_inverse=True)
        items, item_index = np.unique(item, return_inverse=True)
        return cls(persons, items, person_index, item_index, np.asarray(score, dtype=np.int8))
