"""What a classical analysis takes."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Answers:
    """Arrays of equal length, with one entry for each item presented to a person.

    `score` is in points, and NaN while the answer waits to be scored. `omitted` marks an item left
    blank that counts as wrong. `missing` marks one that counts as missing, such as an item not
    reached: it belongs to the booklet and earns no points, but stays out of the item's figures.
    The score of an omitted or missing answer is ignored. `seconds` is NaN where it is not known.
    """

    person: ArrayLike
    item: ArrayLike
    score: ArrayLike
    omitted: ArrayLike | None = None
    missing: ArrayLike | None = None
    seconds: ArrayLike | None = None


@dataclass(frozen=True)
class Option:
    """`label` is unique within its item, so a matrix item's labels name the row too, as "2:B"."""

    label: Hashable
    correct: bool = False
    row: Hashable = None


@dataclass(frozen=True)
class Choices:
    """One entry for each option ticked: the answer's index in `Answers`, and the option's label.

    `options` lists every option of each item that has any, chosen or not.
    """

    answer: ArrayLike
    option: ArrayLike
    options: Mapping[Any, Sequence[Option]]


@dataclass(frozen=True)
class Thresholds:
    """`miskey_z` is the lead over the key, in standard errors, that a distractor needs."""

    too_hard: float = 0.30
    too_easy: float = 0.85
    low_item_total: float = 0.25
    attractive_distractor: float = 0.10
    miskey_z: float = 2.33
