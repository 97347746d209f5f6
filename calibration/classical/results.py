"""What a classical analysis gives. A figure that is None has its reason in `undefined`."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

Reason = Literal[
    "adaptive", "no_answers", "no_groups", "no_times", "no_variance", "one_item", "too_few_persons"
]
Flag = Literal["too_hard", "too_easy", "low_item_total", "attractive_distractor", "likely_miskey"]
Band = Literal["very_good", "good", "fair", "weak", "poor", "reversed"]
Figure = float | Reason


@dataclass(frozen=True)
class TestFigures:
    """Scores are percentages. `histogram` counts persons in [0, 10), [10, 20) … [90, 100]."""

    __test__ = False  # pytest would take the name for a test class

    persons: int
    items: int
    booklets: int
    adaptive: bool
    highest: float | None
    lowest: float | None
    mean: float | None
    median: float | None
    sd: float | None
    mean_seconds: float | None
    alpha: float | None
    histogram: tuple[int, ...]
    undefined: Mapping[str, Reason]


@dataclass(frozen=True)
class OptionFigures:
    """`share` is of the item's `n`. The point-biserial is with the score on the other items."""

    label: Hashable
    row: Hashable
    correct: bool
    count: int
    share: float | None
    point_biserial: float | None
    attractive: bool
    undefined: Mapping[str, Reason]


@dataclass(frozen=True)
class ItemFigures:
    """`n` = `right` + `partial` + `wrong` + `omitted`. `missing` answers are not among them."""

    item: Any
    max_score: float
    n: int
    right: int
    partial: int
    wrong: int
    omitted: int
    missing: int
    mean: float | None
    median: float | None
    p: float | None
    item_total: float | None
    discrimination: float | None
    band: Band | None
    mean_seconds: float | None
    options: tuple[OptionFigures, ...]
    flags: tuple[Flag, ...]
    proposed_key: Hashable
    undefined: Mapping[str, Reason]


@dataclass(frozen=True)
class Report:
    """`unscored_items` and `unscored_persons` were left out because answers await scoring."""

    test: TestFigures
    items: Mapping[Any, ItemFigures]
    unscored_items: tuple[Any, ...]
    unscored_persons: int


class Fields(NamedTuple):
    values: dict[str, Any]
    undefined: dict[str, Reason]


def split_reasons(**figures: Figure) -> Fields:
    """Turn figures that are a number or a reason into a result's fields."""
    undefined = {name: figure for name, figure in figures.items() if isinstance(figure, str)}
    values = {name: None if name in undefined else float(figures[name]) for name in figures}
    return Fields(values, undefined)
