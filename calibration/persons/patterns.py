"""The answers to items with parameters, as a sparse matrix of persons × the items' scores."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import isfinite
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from calibration.booklets import number_booklets
from calibration.exceptions import CalibrationError
from calibration.items import Floats, Item
from calibration.labels import Indices
from calibration.responses import Responses


@dataclass(frozen=True)
class Patterns:
    """`matrix` has a column for each of an item's `categories`, item after item."""

    items: list[Item]
    categories: Indices
    answers: Responses
    matrix: csr_array
    skipped_items: tuple[Any, ...]

    def by_column(self, table: Floats) -> Floats:
        """From items × scores × θ to columns × θ."""
        return table[np.arange(table.shape[1]) < self.categories[:, None]]

    def booklets(self) -> tuple[Indices, csr_array]:
        """Each person's booklet, and the matrix of booklets × items."""
        booklet, first = number_booklets(
            self.answers.person, self.answers.item, self.matrix.shape[0]
        )
        rows, count = self.matrix[first], len(self.items)
        item = np.repeat(np.arange(count), self.categories)[rows.indices]
        return booklet, csr_array((rows.data, item, rows.indptr), shape=(len(first), count))


def score_patterns(responses: Responses, items: Mapping[Any, Item]) -> Patterns:
    labels = responses.items.tolist()
    known = [items[label] for label in labels if label in items]
    if not known:
        raise CalibrationError(
            "None of the items answered has parameters. Check the items' labels."
        )
    for label in labels:
        if label in items:
            _check_parameters(label, items[label])
    categories = np.array([items[label].max_score + 1 if label in items else 0 for label in labels])
    if len(known) < len(labels):
        responses = responses.select(categories[responses.item] > 0)
    person, item, score = responses.person, responses.item, responses.score
    if (beyond := score >= categories[item]).any():
        at = int(beyond.argmax())
        raise CalibrationError(
            f"{responses.describe(at)}: the score is {score[at]}, "
            f"but the item's parameters allow {categories[item[at]] - 1}."
        )
    column = (categories.cumsum() - categories)[item] + score
    shape = len(responses.persons), categories.sum()
    matrix = csr_array((np.ones(len(column)), (person, column)), shape=shape)
    skipped = tuple(label for label in labels if label not in items)
    return Patterns(known, categories[categories > 0], responses, matrix, skipped)


def per_person(name: str, values: ArrayLike, responses: Responses) -> Floats:
    array, persons = np.asarray(values, dtype=float), len(responses.persons)
    if array.shape not in ((), (persons,)):
        raise CalibrationError(
            f"`{name}` has {array.size} values, but there are {persons} persons."
        )
    return np.broadcast_to(array, persons)


def _check_parameters(label: Any, item: Item) -> None:
    if not (item.steps and item.a and all(map(isfinite, (item.a, *item.steps)))):
        raise CalibrationError(f"Item {label} needs finite steps and a finite slope other than 0.")
    if item.c and not (0 < item.c < 1 and item.max_score == 1):
        raise CalibrationError(f"Item {label} has c = {item.c}: it needs one step and a c below 1.")
