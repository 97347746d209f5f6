"""The classical report: figures for the test and for each item, and the items' flags."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from calibration.classical.inputs import Answers, Choices, Thresholds
from calibration.classical.options import option_figures, propose_key
from calibration.classical.pooling import Pooled
from calibration.classical.results import (
    Band,
    Figure,
    Flag,
    ItemFigures,
    OptionFigures,
    Report,
    TestFigures,
    split_reasons,
)
from calibration.classical.sheet import Sheet, read_answers
from calibration.items import Floats

BANDS: tuple[tuple[float, Band], ...] = (
    (0.40, "very_good"),
    (0.30, "good"),
    (0.20, "fair"),
    (0.10, "weak"),
    (0.0, "poor"),
)
SUMMARIES: dict[str, Any] = {
    "highest": np.max,
    "lowest": np.min,
    "mean": np.mean,
    "median": np.median,
    "sd": np.std,
}


def analyse(
    answers: Answers,
    *,
    max_scores: Mapping[Any, float] | None = None,
    choices: Choices | None = None,
    thresholds: Thresholds | None = None,
) -> Report:
    """Analyse one attempt for each person. An item that `max_scores` omits is worth one point."""
    sheet = read_answers(answers, max_scores or {})
    pooled = Pooled(sheet)
    items = _item_figures(pooled, choices, thresholds or Thresholds())
    return Report(
        test=_test_figures(pooled),
        items={figures.item: figures for figures in items},
        unscored_items=sheet.unscored_items,
        unscored_persons=sheet.unscored_persons,
    )


def _test_figures(pooled: Pooled) -> TestFigures:
    sheet = pooled.sheet
    percent = (100 * pooled.share).round(9)
    summaries: dict[str, Figure] = {
        name: summary(percent) if sheet.persons else "no_answers"
        for name, summary in SUMMARIES.items()
    }
    values, undefined = split_reasons(
        **summaries, mean_seconds=_test_seconds(sheet), alpha=pooled.alpha()
    )
    return TestFigures(
        persons=sheet.persons,
        items=len(sheet.items),
        booklets=len(pooled.booklet_size),
        adaptive=pooled.adaptive,
        histogram=tuple(np.histogram(percent, bins=10, range=(0, 100))[0].tolist()),
        undefined=undefined,
        **values,
    )


def _item_figures(
    pooled: Pooled, choices: Choices | None, thresholds: Thresholds
) -> Iterator[ItemFigures]:
    sheet = pooled.sheet
    right = sheet.score == sheet.max_score[sheet.item]
    kinds = {
        "n": pooled.counted,
        "right": right,
        "partial": (sheet.score > 0) & ~right,
        "omitted": sheet.omitted,
        "missing": sheet.missing,
    }
    tallies = {kind: pooled.by_item(marks) for kind, marks in kinds.items()}
    tallies["wrong"] = tallies["n"] - tallies["right"] - tallies["partial"] - tallies["omitted"]
    points, medians = pooled.by_item(sheet.score), _medians(pooled, tallies)
    discrimination, seconds = pooled.discrimination(right), _item_seconds(pooled)
    options = option_figures(pooled, choices, thresholds) if choices else [()] * len(sheet.items)
    for at, label in enumerate(sheet.items):
        counts = {kind: int(tally[at]) for kind, tally in tallies.items()}
        n = counts["n"]
        values, undefined = split_reasons(
            mean=points[at] / n if n else "no_answers",
            median=medians[at] if n else "no_answers",
            p=counts["right"] / n if n else "no_answers",
            item_total=pooled.item_total(at),
            discrimination=discrimination[at],
            mean_seconds=seconds[at],
        )
        # An adaptive test gives hard items to able persons, so p says little about difficulty.
        p = proposed_key = None
        if not pooled.adaptive:
            p = values["p"]
            proposed_key = propose_key(options[at], pooled.cells.freedom[at], thresholds.miskey_z)
        yield ItemFigures(
            item=label,
            max_score=float(sheet.max_score[at]),
            band=_band(values["discrimination"]),
            options=options[at],
            flags=_flags(p, values["item_total"], options[at], proposed_key, thresholds),
            proposed_key=proposed_key,
            undefined=undefined,
            **counts,
            **values,
        )


def _flags(
    p: float | None,
    item_total: float | None,
    options: Sequence[OptionFigures],
    proposed_key: Hashable,
    thresholds: Thresholds,
) -> tuple[Flag, ...]:
    raised: dict[Flag, bool] = {
        "too_hard": p is not None and p < thresholds.too_hard,
        "too_easy": p is not None and p > thresholds.too_easy,
        "low_item_total": item_total is not None and item_total < thresholds.low_item_total,
        "attractive_distractor": any(option.attractive for option in options),
        "likely_miskey": proposed_key is not None,
    }
    return tuple(flag for flag, applies in raised.items() if applies)


def _band(index: float | None) -> Band | None:
    if index is None:
        return None
    # Rounded because 0.7 − 0.3 falls a hair short of 0.4.
    return next((band for least, band in BANDS if round(index, 9) >= least), "reversed")


def _medians(pooled: Pooled, tallies: Mapping[str, Floats]) -> Floats:
    sheet, answers = pooled.sheet, tallies["n"]
    if not tallies["partial"].any():
        return sheet.max_score * (1 + np.sign(2 * tallies["right"] - answers)) / 2
    item, score = sheet.item[pooled.counted], sheet.score[pooled.counted]
    levels = np.unique(score)
    ordered = np.sort(item * len(levels) + np.searchsorted(levels, score))
    n = answers.astype(np.intp)
    middle = n.cumsum() - n + np.array([(n - 1) // 2, n // 2])
    return levels[ordered.take(middle, mode="clip") % len(levels)].mean(axis=0)


def _test_seconds(sheet: Sheet) -> Figure:
    """The mean over the persons who have any times."""
    if sheet.seconds is None or not (timed := ~np.isnan(sheet.seconds)).any():
        return "no_times"
    return sheet.seconds[timed].sum() / np.count_nonzero(np.bincount(sheet.person[timed]))


def _item_seconds(pooled: Pooled) -> list[Figure]:
    seconds = pooled.sheet.seconds
    if seconds is None:
        return ["no_times"] * len(pooled.sheet.items)
    timed = pooled.counted & ~np.isnan(seconds)
    sums, counts = pooled.by_item(np.where(timed, seconds, 0.0)), pooled.by_item(timed)
    return [total / n if n else "no_times" for total, n in zip(sums, counts, strict=True)]
