"""The answers to items with parameters, as a sparse matrix of persons × items."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import isfinite
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from calibration.exceptions import CalibrationError
from calibration.items import Floats, Item
from calibration.labels import Indices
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
        _check_parameters(label, item)
    if len(known) < len(labels):
        responses = only_items(responses, np.array([label in known for label in labels]))
    _check_scores(responses, np.array([item.max_score for item in known.values()]))
    skipped = tuple(label for label in labels if label not in known)
    return Patterns(list(known.values()), responses, _by_person(responses), skipped)


def only_items(responses: Responses, wanted: NDArray[np.bool_]) -> Responses:
    """Without the other items' answers and labels."""
    kept = responses.select(wanted[responses.item])
    return replace(kept, items=kept.items[wanted], item=(wanted.cumsum() - 1)[kept.item])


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


def _check_scores(responses: Responses, maxima: Indices) -> None:
    suspects = np.flatnonzero(responses.score > int(maxima.min()))
    for at in suspects[responses.score[suspects] > maxima[responses.item[suspects]]][:1]:
        raise CalibrationError(
            f"{responses.describe(at)}: the score is {responses.score[at]}, "
            f"but the item's parameters allow {maxima[responses.item[at]]}."
        )


def _by_person(responses: Responses) -> csr_array:
    person, shape = responses.person, (len(responses.persons), len(responses.items))
    if (person[1:] < person[:-1]).any():
        return csr_array((responses.score, (person, responses.item)), shape=shape)
    rows = np.arange(shape[0] + 1)
    starts = rows * shape[1] if len(person) == shape[0] * shape[1] else person.searchsorted(rows)
    return csr_array((responses.score, responses.item, starts), shape=shape)
