"""Checks before fitting: scores within each item's range, and items that cannot be estimated."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Self

import numpy as np

from calibration.conditions import Facet, Grouping
from calibration.exceptions import Label
from calibration.items import Floats
from calibration.labels import Indices
from calibration.parameters import Flags
from calibration.responses import Responses
from calibration.settings import Settings


class Reason(StrEnum):
    """Why an item, or a group, has no estimate."""

    NO_ANSWERS = "no_answers"
    ALL_RIGHT = "all_right"
    ALL_WRONG = "all_wrong"
    EMPTY_CATEGORY = "empty_category"
    RUNAWAY = "runaway"


@dataclass(frozen=True)
class Sample:
    """The answers that take part in a fit, and the items and groups that do not."""

    responses: Responses
    settings: Settings
    grouping: Grouping
    facet: Facet | None
    tallies: Floats  # items × scores
    maxima: Indices
    counts: dict[Label, int]  # of all answers, and also for items that only the settings name
    unestimable: dict[Label, Reason] = field(default_factory=dict)
    unestimable_groups: dict[Label, Reason] = field(default_factory=dict)

    @classmethod
    def whole(
        cls, responses: Responses, settings: Settings, grouping: Grouping, facet: Facet | None
    ) -> Self:
        labels = responses.items.tolist()
        anchors = {label: item.max_score for label, item in settings.anchors.items()}
        declared = {**settings.max_scores, **anchors}
        tallies = tally(
            responses.item, responses.score, len(labels), max(anchors.values(), default=1)
        )
        maxima = _score_ranges(responses, tallies, declared)
        counts = dict(zip(labels, tallies.sum(axis=1).astype(int).tolist(), strict=True))
        absent = [label for label in declared if label not in counts]
        reasons = {label: Reason.NO_ANSWERS for label in absent if label not in anchors}
        counts |= dict.fromkeys(absent, 0)
        return cls(responses, settings, grouping, facet, tallies, maxima, counts, reasons)

    def screened(self) -> Self:
        """Leaving out items can leave a group with only right answers, and the other way round."""
        sample = self
        while True:
            if items := sample._hopeless_items():
                sample = sample.without(items)
            elif groups := sample._extreme_groups():
                sample = sample.without_groups(groups)
            else:
                return sample

    def without(self, items: dict[Label, Reason]) -> Self:
        keep = np.array([label not in items for label in self.responses.items.tolist()])
        return replace(self.select(keep[self.responses.item]), unestimable=self.unestimable | items)

    def without_groups(self, groups: dict[Label, Reason]) -> Self:
        keep = np.array([label not in groups for label in self.grouping.labels.tolist()])
        sample = self.select(keep[self.grouping.of_person][self.responses.person])
        return replace(sample, unestimable_groups=self.unestimable_groups | groups)

    def select(self, keep: Flags) -> Self:
        if keep.all():
            return self
        gone = self.responses.select(~keep)
        return replace(
            self,
            responses=self.responses.select(keep),
            facet=self.facet and self.facet.select(keep),
            tallies=self.tallies
            - tally(gone.item, gone.score, len(self.maxima), self.tallies.shape[1] - 1),
        )

    def _hopeless_items(self) -> dict[Label, Reason]:
        labels = self.responses.items.tolist()
        reasons = {
            labels[row]: reason
            for row, reason in sorted(_unestimable(self.tallies, self.maxima).items())
        }
        settled = self.unestimable.keys() | self.settings.anchors.keys()
        return {label: reason for label, reason in reasons.items() if label not in settled}

    def _extreme_groups(self) -> dict[Label, Reason]:
        """A group with only right or only wrong answers has no finite mean."""
        responses, labels = self.responses, self.grouping.labels.tolist()
        if len(labels) == 1 and not self.settings.anchors:
            return {}
        group = self.grouping.of_person[responses.person]
        points = np.bincount(group, responses.score, len(labels))
        most = np.bincount(group, self.maxima[responses.item], len(labels))
        return {
            labels[row]: Reason.ALL_RIGHT if points[row] else Reason.ALL_WRONG
            for row in np.flatnonzero((most > 0) & ((points == 0) | (points == most)))
        }


def tally(column: Indices, score: np.ndarray, columns: int, highest: int = 1) -> Floats:
    """Columns × scores: how often each score from 0 to at least `highest` was given."""
    width = max(int(score.max(initial=0)), highest) + 1
    places = column * width
    places += score
    return np.bincount(places, minlength=columns * width).reshape(columns, width).astype(float)


def _score_ranges(responses: Responses, tallies: Floats, declared: Mapping[Label, int]) -> Indices:
    """Each item's maximum score: as declared, or else the highest that was given."""
    given = ((tallies > 0) * np.arange(tallies.shape[1])).max(axis=1, initial=1)
    labels = responses.items.tolist()
    maxima = np.array(
        [declared.get(*pair) for pair in zip(labels, given.tolist(), strict=True)], np.intp
    )
    if (given > maxima).any():
        responses.refuse_scores_above(maxima)
    return maxima


def extremes(tallies: Floats, maxima: Indices) -> tuple[np.ndarray, np.ndarray]:
    """The rows whose answers all have no points, and those whose answers all have full marks."""
    points = tallies @ np.arange(tallies.shape[1])
    return points == 0, points == tallies.sum(axis=1) * maxima


def _unestimable(tallies: Floats, maxima: Indices) -> dict[int, Reason]:
    all_wrong, all_right = extremes(tallies, maxima)
    faults = {
        Reason.EMPTY_CATEGORY: (tallies > 0).sum(axis=1) <= maxima,
        Reason.ALL_WRONG: all_wrong,
        Reason.ALL_RIGHT: all_right,
        Reason.NO_ANSWERS: all_wrong & all_right,
    }
    return {row: reason for reason, rows in faults.items() for row in np.flatnonzero(rows).tolist()}
