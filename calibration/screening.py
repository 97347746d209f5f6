"""Checks before fitting: scores within each item's range, and items that cannot be estimated."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from calibration.exceptions import CalibrationError, Label
from calibration.items import Floats
from calibration.labels import Indices
from calibration.responses import Responses
from calibration.settings import Settings


class Reason(StrEnum):
    """Why an item has no estimate."""

    NO_ANSWERS = "no_answers"
    ALL_RIGHT = "all_right"
    ALL_WRONG = "all_wrong"
    EMPTY_CATEGORY = "empty_category"
    RUNAWAY = "runaway"


class Screening(NamedTuple):
    tallies: Floats  # items × scores
    maxima: Indices
    counts: dict[Label, int]  # also for items that only the settings name
    reasons: dict[Label, Reason]


def screen(responses: Responses, settings: Settings) -> Screening:
    labels = responses.items.tolist()
    anchors = {label: item.max_score for label, item in settings.anchors.items()}
    declared = {**settings.max_scores, **anchors}
    tallies = tally(responses.item, responses.score, len(labels), max(anchors.values(), default=1))
    maxima = _score_ranges(responses, tallies, declared)
    counts = dict(zip(labels, tallies.sum(axis=1).astype(int).tolist(), strict=True))
    absent = [label for label in declared if label not in counts]
    reasons = {labels[row]: reason for row, reason in sorted(_unestimable(tallies, maxima).items())}
    reasons |= dict.fromkeys(absent, Reason.NO_ANSWERS)
    reasons = {label: reason for label, reason in reasons.items() if label not in anchors}
    return Screening(tallies, maxima, counts | dict.fromkeys(absent, 0), reasons)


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
        answer = int((responses.score > maxima[responses.item]).argmax())
        raise CalibrationError(
            f"{responses.describe(answer)}: the score {responses.score[answer]} is above the "
            f"item's maximum of {maxima[responses.item[answer]]}."
        )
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
