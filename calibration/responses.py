"""Scored answers, kept sparse: an answer that was not given takes no room."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from calibration.exceptions import CalibrationError
from calibration.labels import index_labels

HIGHEST_SCORE = 100


@dataclass(frozen=True)
class Responses:
    """`person` and `item` index the sorted labels in `persons` and `items`, one entry an answer.

    Answers keep the order in which they were given. A person or item whose scores are all missing
    keeps its label.
    """

    persons: NDArray[Any]
    items: NDArray[Any]
    person: NDArray[np.intp]
    item: NDArray[np.intp]
    score: NDArray[np.int8]

    @classmethod
    def from_long(cls, person: ArrayLike, item: ArrayLike, score: ArrayLike) -> Self:
        """Three sequences of equal length. A score of NaN or None is missing, and is left out."""
        persons, person_index = index_labels(person, "person")
        items, item_index = index_labels(item, "item")
        scores = _numbers(score)
        if not person_index.shape == item_index.shape == scores.shape:
            raise CalibrationError(
                "person, item and score must be flat and of equal length, but have the shapes "
                f"{person_index.shape}, {item_index.shape} and {scores.shape}."
            )
        responses = cls(persons, items, person_index, item_index, scores)._checked()
        responses._refuse_repeats()
        return responses

    @classmethod
    def from_wide(
        cls, scores: ArrayLike, *, persons: ArrayLike | None = None, items: ArrayLike | None = None
    ) -> Self:
        """A table of persons × items with NaN for missing. Labels default to 0, 1, 2, …"""
        table = _numbers(scores)
        if table.ndim != 2:
            raise CalibrationError(f"scores must be persons × items, not of shape {table.shape}.")
        person_labels, person_index = _axis(persons, "persons", table.shape[0])
        item_labels, item_index = _axis(items, "items", table.shape[1])
        given = table == table
        person = np.repeat(person_index, given.sum(axis=1))
        item = np.broadcast_to(item_index, table.shape)[given]
        return cls(person_labels, item_labels, person, item, table[given])._checked()

    def select(self, keep: NDArray[np.bool_]) -> Self:
        """The answers where `keep` is true. All labels stay, so nothing is renumbered."""
        if keep.all():
            return self
        return replace(self, person=self.person[keep], item=self.item[keep], score=self.score[keep])

    def only_items(self, wanted: NDArray[np.bool_]) -> Self:
        """Without the other items' answers and labels."""
        if wanted.all():
            return self
        kept = self.select(wanted[self.item])
        return replace(kept, items=kept.items[wanted], item=(wanted.cumsum() - 1)[kept.item])

    def only_answered(self) -> Self:
        """Without the labels of the persons and items that have no answer."""
        persons, person = index_labels(self.person, "person")
        items, item = index_labels(self.item, "item")
        return replace(
            self, persons=self.persons[persons], items=self.items[items], person=person, item=item
        )

    def refuse_scores_above(self, maxima: NDArray[np.intp]) -> None:
        """`maxima` has one entry for each of `items`."""
        suspects = np.flatnonzero(self.score > int(maxima.min(initial=HIGHEST_SCORE)))
        for at in suspects[self.score[suspects] > maxima[self.item[suspects]]][:1]:
            raise CalibrationError(
                f"{self.describe(at)}: the score {self.score[at]} is above the "
                f"item's maximum of {maxima[self.item[at]]}."
            )

    def describe(self, answer: int) -> str:
        """Where an answer is, for a message."""
        return f"Person {self.persons[self.person[answer]]}, item {self.items[self.item[answer]]}"

    def _checked(self) -> Self:
        given = self.select(~np.isnan(self.score)) if self.score.dtype.kind == "f" else self
        with np.errstate(invalid="ignore"):
            whole = given.score.astype(np.int8)
        bad = (whole != given.score) | (whole < 0) | (whole > HIGHEST_SCORE)
        if bad.any():
            first = int(bad.argmax())
            raise CalibrationError(
                f"{given.describe(first)}: the score {given.score[first]:g} is not a whole number "
                f"from 0 to {HIGHEST_SCORE}. Use NaN for a missing answer."
            )
        return replace(given, score=whole)

    def _refuse_repeats(self) -> None:
        pairs = self.person * len(self.items)
        pairs += self.item
        if (pairs[1:] > pairs[:-1]).all():
            return
        ordered = np.sort(pairs)
        repeated = ordered[1:][ordered[1:] == ordered[:-1]]
        if repeated.size:
            raise CalibrationError(
                f"{self.describe(int((pairs == repeated[0]).argmax()))}: there is more than one "
                "score. Keep one attempt, or give each attempt its own person label."
            )


def _numbers(scores: ArrayLike) -> NDArray[Any]:
    try:
        array = np.asarray(scores)
        return array if array.dtype.kind in "biuf" else array.astype(float)
    except (TypeError, ValueError) as error:
        raise CalibrationError(f"Scores must be numbers: {error}") from None


def _axis(labels: ArrayLike | None, name: str, size: int) -> tuple[NDArray[Any], NDArray[np.intp]]:
    distinct, index = index_labels(np.arange(size) if labels is None else labels, name)
    if len(index) != size:
        raise CalibrationError(f"The table has {size} {name}, but {len(index)} labels for them.")
    if len(distinct) != size:
        raise CalibrationError(
            f"{name} has the label {distinct[np.bincount(index).argmax()]} twice."
        )
    return distinct, index
