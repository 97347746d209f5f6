"""How often each option was chosen and by whom, and whether a distractor looks like the key."""

from collections.abc import Hashable, Sequence
from math import sqrt

import numpy as np

from calibration.classical.inputs import Choices, Option, Thresholds
from calibration.classical.pooling import Pooled
from calibration.classical.results import Figure, OptionFigures, split_reasons
from calibration.classical.sheet import Sheet
from calibration.exceptions import CalibrationError
from calibration.labels import Indices, index_labels


def option_figures(
    pooled: Pooled, choices: Choices, thresholds: Thresholds
) -> list[tuple[OptionFigures, ...]]:
    """For each item, its options in the order that they were listed."""
    sheet = pooled.sheet
    listed = [
        (item, option)
        for item, label in enumerate(sheet.items)
        for option in choices.options.get(label, ())
    ]
    answer, chosen = _locate(sheet, choices, listed)
    counts = np.bincount(chosen, minlength=len(listed))
    correlations = _point_biserials(pooled, answer, chosen, [item for item, _option in listed])
    answers = pooled.by_item(pooled.counted)

    figures: list[list[OptionFigures]] = [[] for _ in sheet.items]
    for at, (item, option) in enumerate(listed):
        values, undefined = split_reasons(
            share=counts[at] / answers[item] if answers[item] else "no_answers",
            point_biserial=correlations[at],
        )
        correlation = values["point_biserial"]
        draws_the_able = correlation is not None and correlation > thresholds.attractive_distractor
        figures[item].append(
            OptionFigures(
                label=option.label,
                row=option.row,
                correct=option.correct,
                count=int(counts[at]),
                attractive=draws_the_able and not option.correct,
                undefined=undefined,
                **values,
            )
        )
    return [tuple(options) for options in figures]


def _point_biserials(
    pooled: Pooled, answer: Indices, chosen: Indices, items: Sequence[int]
) -> list[Figure]:
    """`items` has the item of each listed option."""
    if pooled.adaptive:
        return ["adaptive"] * len(items)
    cells = pooled.cells
    products = np.bincount(chosen, cells.rest[answer], len(items))
    pairs, together = np.unique(cells.of_answer[answer] * len(items) + chosen, return_counts=True)
    cell, column = np.divmod(pairs, max(len(items), 1))
    squares = np.bincount(column, together * (1 - together / cells.size[cell]), len(items))
    return list(map(pooled.correlation, items, products, squares))


def propose_key(options: Sequence[OptionFigures], freedom: float, least_z: float) -> Hashable:
    """The attractive distractor that most clearly outdoes a key of its row, if one does."""
    leads = [
        (_lead(distractor, key, freedom), distractor.label)
        for distractor in options
        for key in options
        if distractor.attractive and key.correct and key.row == distractor.row
    ]
    z, label = max(leads, key=lambda lead: lead[0], default=(-np.inf, None))
    return label if z > least_z else None


def _lead(distractor: OptionFigures, key: OptionFigures, freedom: float) -> float:
    """The difference of two point-biserials in standard errors.

    Options that exclude each other correlate negatively, which widens the error.
    """
    one, other = distractor.share or 0.0, key.share or 0.0
    exclusion = sqrt(one * other / ((1 - one) * (1 - other))) if one + other < 1 else 1.0
    difference = (distractor.point_biserial or 0.0) - (key.point_biserial or 0.0)
    return difference / sqrt(2 * (1 + exclusion) / freedom)


def _locate(
    sheet: Sheet, choices: Choices, listed: Sequence[tuple[int, Option]]
) -> tuple[Indices, Indices]:
    """Each choice that counts, as its answer in the sheet and its place in `listed`."""
    given, option = np.asarray(choices.answer, dtype=np.intp), np.asarray(choices.option)
    if given.shape != option.shape or ((given < 0) | (given >= len(sheet.kept))).any():
        raise CalibrationError("Each choice needs an option and the index of one of the answers.")
    counts = sheet.kept.copy()
    counts[sheet.kept] = ~sheet.missing
    counts = counts[given]
    given = given[counts]
    answer = (sheet.kept.cumsum() - 1)[given]
    labels, label = index_labels(option[counts], "option")
    pairs, pair = index_labels(sheet.item[answer] * len(labels) + label, "option")

    places = {(item, option.label): place for place, (item, option) in enumerate(listed)}
    names = labels.tolist()
    found = [(at // len(names), names[at % len(names)]) for at in pairs.tolist()]
    for item, name in found:
        if (item, name) not in places:
            raise CalibrationError(
                f"Item {sheet.items[item]} has no option {name}, yet it was chosen."
            )
    chosen = np.array([places[key] for key in found], dtype=np.intp)[pair]
    # An option ticked twice in one answer is still one choice.
    ticks = np.sort(answer * len(listed) + chosen)
    return np.divmod(ticks[np.diff(ticks, prepend=-1) > 0], max(len(listed), 1))
