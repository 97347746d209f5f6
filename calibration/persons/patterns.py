"""The answers to items with parameters, as a sparse matrix of persons × items."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from calibration.design import by_person
from calibration.exceptions import CalibrationError
from calibration.items import Floats, Item
from calibration.responses import Responses


@dataclass(frozen=True)
class Patterns:
    """`scores` is persons × `items`. It stores a score of 0, but not a missing answer."""

    items: list[Item]
    answers: Responses
    scores: csr_array
    skipped_items: tuple[Any, ...]


def score_patterns(responses: Responses, items: Mapping[Any, Item]) -> Patterns:
    labels = responses.items.tolist()
    known = {label: items[label] for label in labels if label in items}
    if not known:
        raise CalibrationError(
            "None of the items answered has parameters. Check the items' labels."
        )
    for label, item in known.items():
        item.check(f"Item {label}")
    responses = responses.only_items(np.array([label in known for label in labels]))
    responses.refuse_scores_above(np.array([item.max_score for item in known.values()]))
    skipped = tuple(label for label in labels if label not in known)
    scores = by_person(responses, responses.item, len(known))
    return Patterns(list(known.values()), responses, scores, skipped)


def per_person(name: str, values: ArrayLike, responses: Responses) -> Floats:
    array, persons = np.asarray(values, dtype=float), len(responses.persons)
    if array.shape not in ((), (persons,)):
        raise CalibrationError(
            f"`{name}` has {array.size} values, but there are {persons} persons."
        )
    return np.broadcast_to(array, persons)
