"""The answers that count: checked, numbered, and without what still awaits scoring."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from calibration.classical.inputs import Answers
from calibration.exceptions import CalibrationError
from calibration.items import Floats
from calibration.labels import Indices, index_labels

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Sheet:
    """`items` and `max_score` have one entry an item, `kept` one for each answer handed in, and
    the other arrays one for each answer kept."""

    items: list[Any]
    max_score: Floats
    persons: int
    kept: Mask
    person: Indices
    item: Indices
    score: Floats
    omitted: Mask
    missing: Mask
    seconds: Floats | None
    unscored_items: tuple[Any, ...]
    unscored_persons: int


def read_answers(answers: Answers, max_scores: Mapping[Any, float]) -> Sheet:
    size = np.size(answers.person)
    persons, person = index_labels(answers.person, "person")
    items, item = index_labels(_column("item", answers.item, size), "item")
    missing = _marks("missing", answers.missing, size)
    omitted = _marks("omitted", answers.omitted, size) & ~missing
    score = np.where(omitted | missing, 0.0, _column("score", answers.score, size, float))
    max_score = np.array([max_scores.get(label, 1) for label in items.tolist()], dtype=float)
    _check(persons, items, person, item, score, max_score)

    unscored = np.isnan(score)
    item_kept = 2 * np.bincount(item[unscored], minlength=len(items)) < np.bincount(item)
    kept = item_kept[item]
    waiting = np.bincount(person[unscored & kept], minlength=len(persons)) > 0
    kept &= ~waiting[person]
    rows = slice(None) if kept.all() else kept
    person_kept = np.bincount(person[rows], minlength=len(persons)) > 0
    seconds = answers.seconds
    return Sheet(
        items=items[item_kept].tolist(),
        max_score=max_score[item_kept],
        persons=int(person_kept.sum()),
        kept=kept,
        person=_renumbered(person[rows], person_kept),
        item=_renumbered(item[rows], item_kept),
        score=score[rows],
        omitted=omitted[rows],
        missing=missing[rows],
        seconds=None if seconds is None else _column("seconds", seconds, size, float)[rows],
        unscored_items=tuple(items[~item_kept].tolist()),
        unscored_persons=int((~person_kept).sum()),
    )


def _renumbered(index: Indices, kept: Mask) -> Indices:
    return index if kept.all() else (kept.cumsum() - 1)[index]


def _column(name: str, values: ArrayLike, size: int, dtype: type | None = None) -> NDArray[Any]:
    column: NDArray[Any] = np.asarray(values, dtype=dtype)
    if column.shape != (size,):
        raise CalibrationError(
            f"`{name}` has the shape {column.shape}, but there are {size} answers."
        )
    return column


def _marks(name: str, values: ArrayLike | None, size: int) -> Mask:
    return np.zeros(size, dtype=bool) if values is None else _column(name, values, size, bool)


def _check(
    persons: NDArray[Any],
    items: NDArray[Any],
    person: Indices,
    item: Indices,
    score: Floats,
    max_score: Floats,
) -> None:
    if not (max_score > 0).all():
        label = items[np.argmin(max_score > 0)]
        raise CalibrationError(f"The maximum score of item {label} must be above 0.")
    outside = np.flatnonzero((score < 0) | (score > max_score[item]))
    if outside.size:
        at = outside[0]
        raise CalibrationError(
            f"Person {persons[person[at]]} has {score[at]:g} points on item {items[item[at]]}, "
            f"whose scores run from 0 to {max_score[item[at]]:g}. Check the score and `max_scores`."
        )
    pairs = (person * len(items) + item).astype(np.min_scalar_type(len(persons) * len(items)))
    pairs.sort()
    repeated = pairs[1:][pairs[1:] == pairs[:-1]]
    if repeated.size:
        who, what = divmod(repeated[0], len(items))
        raise CalibrationError(
            f"Person {persons[who]} has two answers to item {items[what]}. Keep one attempt."
        )
