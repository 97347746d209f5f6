"""What forms must meet, and a check of it that owes nothing to the solver."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from calibration.exceptions import CalibrationError, Label
from calibration.items import Floats, Item
from calibration.persons.curves import information

_ROUNDING = 1e-6


class Demand(NamedTuple):
    """`subject` is a quota's label, or the θ of an information target."""

    kind: Literal["length", "uses", "quota", "enemies", "time", "information"]
    subject: Label = None


@dataclass(frozen=True)
class Quota:
    """Each form holds from `least` to `most` of these items."""

    label: Label
    members: Sequence[int]
    least: int
    most: int


@dataclass(frozen=True)
class Specification:
    """Items are named by their index. None stands for an uncalibrated one, which informs nowhere.

    With `target`, a form has at least that information at each θ, and as little more as possible.
    Without, its lowest information over `theta` is as high as possible, and forms are kept alike.
    """

    items: Sequence[Item | None]
    length: int
    forms: int = 1
    quotas: Sequence[Quota] = ()
    enemies: Sequence[tuple[int, int]] = ()
    seconds: Sequence[float] = ()  # of each item; needed with `max_seconds`
    max_seconds: float | None = None
    theta: Sequence[float] = (-1.0, 0.0, 1.0)
    target: Sequence[float] = ()
    max_uses: int = 1  # the number of forms that an item may be in

    def __post_init__(self) -> None:
        if min(len(self.items), len(self.theta), self.length, self.forms, self.max_uses) < 1:
            raise CalibrationError("Items, θ, length, forms and uses must each be at least one.")
        if len(self.target) not in (0, len(self.theta)):
            raise CalibrationError("The target needs one value for each θ.")
        if self.max_seconds is not None and len(self.seconds) != len(self.items):
            raise CalibrationError("A time limit needs the seconds of every item.")
        if not np.isfinite([*self.theta, *self.target, *self.seconds, self.max_seconds or 0]).all():
            raise CalibrationError("θ, targets and times must be finite.")

    @cached_property
    def information(self) -> Floats:
        """Items × θ."""
        values = np.zeros((len(self.items), len(self.theta)))
        if known := {n: item for n, item in enumerate(self.items) if item}:
            values[list(known)] = information(list(known.values()), self.theta)
        return values


def violations(wanted: Specification, forms: Sequence[Sequence[int]]) -> list[Demand]:
    uses = Counter(item for form in forms for item in form)
    met = [(Demand("uses"), max(uses.values(), default=0) <= wanted.max_uses)]
    for form in map(set, forms):
        met.append((Demand("length"), len(form) == wanted.length))
        met.append((Demand("enemies"), not any(form.issuperset(pair) for pair in wanted.enemies)))
        for quota in wanted.quotas:
            count = len(form.intersection(quota.members))
            met.append((Demand("quota", quota.label), quota.least <= count <= quota.most))
        if wanted.max_seconds is not None:
            seconds = sum(wanted.seconds[item] for item in form)
            met.append((Demand("time"), seconds <= wanted.max_seconds + _ROUNDING))
        reached = wanted.information[list(form)].sum(axis=0)
        for theta, target, value in zip(wanted.theta, wanted.target, reached, strict=False):
            met.append((Demand("information", theta), value >= target - _ROUNDING))
    return list(dict.fromkeys(demand for demand, holds in met if not holds))
