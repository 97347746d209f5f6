"""What an adaptive test draws on, and the rules it follows."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Literal, get_args

from calibration.exceptions import CalibrationError, Label
from calibration.items import Item
from calibration.persons import Method

ExposureControl = Literal["none", "randomesque", "randomesque_ties", "sympson_hetter"]


@dataclass(frozen=True)
class Balance:
    """One way to classify the items, and each class's share of a test.

    `classes` has an entry for each item. Shares are equal by default and need not add up to 1.
    `weights` are the wₖ of the maximum priority index.
    """

    classes: Sequence[Label]
    shares: Mapping[Label, float] | None = None
    weights: Mapping[Label, float] = field(default_factory=dict)

    @property
    def targets(self) -> dict[Label, float]:
        """The shares of the classes that have items, adding up to 1."""
        given = {k: 1.0 if self.shares is None else self.shares.get(k, 0.0) for k in self.classes}
        total = sum(given.values())
        if not (total > 0 and min(given.values()) >= 0):
            raise CalibrationError("The pool has no item in any class with a share above 0.")
        return {label: share / total for label, share in given.items()}


@dataclass(frozen=True)
class Pool:
    """Items are known by their index. The `pretest` items, which have no parameters, come last.

    `seconds` holds the mean time of each of both kinds. A position effect is a first position, a
    last position (from 1), and what is added to b between them.
    """

    items: Sequence[Item]
    mean: float = 0.0
    variance: float = 1.0
    enemies: Sequence[tuple[int, int]] = ()
    seconds: Sequence[float] | None = None
    position_effects: Sequence[tuple[int, int, float]] = ()
    pretest: int = 0

    def __post_init__(self) -> None:
        _check(
            (len(self.items) > 0, "The pool has no items."),
            (0 < self.variance < math.inf, "The population needs a variance above 0."),
            (
                all(i.a > 0 and 0 <= i.c < 1 and math.isfinite(i.a + i.b) for i in self.items),
                "Every item needs finite parameters, a slope above 0 and c from 0 to below 1.",
            ),
            (
                all(0 <= index < self.size for pair in self.enemies for index in pair),
                "An enemy is not in the pool.",
            ),
            (
                self.seconds is None or len(self.seconds) == self.size,
                "The pool needs one time for each item.",
            ),
        )

    @property
    def size(self) -> int:
        return len(self.items) + self.pretest

    @property
    def sd(self) -> float:
        return math.sqrt(self.variance)

    @property
    def bounds(self) -> tuple[float, float]:
        """The range of θ in which items are told apart, and to which ML and WLE are held."""
        reach = 6 * max(self.sd, 1)
        return self.mean - reach, self.mean + reach

    def effect_at(self, position: int) -> float:
        bands = self.position_effects
        return next((effect for first, last, effect in bands if first <= position <= last), 0.0)


class Slot(Enum):
    ADAPTIVE = auto()
    EASY = auto()
    RARE = auto()
    PRETEST = auto()


@dataclass(frozen=True)
class Rules:
    """Lengths count scored items. Without `adaptive`, everyone gets the same items."""

    max_length: int
    start_theta: float = 0.0
    start_among_best: int = 10
    easy_items: int = 0
    target_chance: float = 0.5
    estimator: Method = "map"
    position_effects: bool = True
    balances: Sequence[Balance] = ()
    exposure_control: ExposureControl = "none"
    among_best: int = 5
    max_exposure: float = 0.25
    min_length: int = 1
    max_se: float | None = None
    max_seconds: float | None = None
    pass_mark: float | None = None
    confidence: float = 0.95
    pretest_slots: int = 0
    rare_slots: int = 0
    adaptive: bool = True

    def __post_init__(self) -> None:
        counts = self.easy_items, self.rare_slots, self.pretest_slots
        chances = self.target_chance, self.confidence
        _check(
            (1 <= self.min_length <= self.max_length, "Lengths need 1 ≤ minimum ≤ maximum."),
            (min(self.start_among_best, self.among_best) >= 1, "Draw among 1 item or more."),
            (min(counts) >= 0, "A number of slots cannot be negative."),
            (sum(counts[:2]) < self.max_length, "Easy and rare items fill the whole test."),
            (all(0 < p < 1 for p in chances), "Target chance and confidence lie between 0 and 1."),
            (0 < self.max_exposure <= 1, "The ceiling on exposure lies above 0, up to 1."),
            (self.estimator in get_args(Method), f"There is no estimator {self.estimator!r}."),
            (
                self.exposure_control in get_args(ExposureControl),
                f"There is no exposure control {self.exposure_control!r}.",
            ),
        )

    @property
    def may_stop_early(self) -> bool:
        return (self.max_se, self.max_seconds, self.pass_mark) != (None, None, None)

    def slots(self, pool: Pool) -> list[Slot]:
        """What each position is for. Special slots are spread evenly, after the opening."""
        length = min(self.max_length, len(pool.items))
        easy = min(self.easy_items, length)
        rare = min(self.rare_slots, length - easy)
        rest = _spread([Slot.ADAPTIVE] * (length - easy - rare), Slot.RARE, rare)
        return [Slot.EASY] * easy + _spread(
            rest, Slot.PRETEST, min(self.pretest_slots, pool.pretest)
        )


@dataclass(frozen=True)
class Tuning:
    """What simulation has to find before a test can run; see `tune`.

    `admission` is Sympson and Hetter's chance, for each item, that a person may be given it.
    `rare` lists the items for the slots for rarely seen items.
    """

    admission: Sequence[float] = ()
    rare: Sequence[int] = ()


def _spread(slots: list[Slot], kind: Slot, count: int) -> list[Slot]:
    spread = list(slots)
    for number in range(count, 0, -1):
        spread.insert(math.ceil(number * len(slots) / (count + 1)), kind)
    return spread


def _check(*demands: tuple[bool, str]) -> None:
    for met, message in demands:
        if not met:
            raise CalibrationError(message)
