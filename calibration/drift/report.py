"""What the watch reports. Difficulties are in logits on the bank's scale; negative is easier."""

from dataclasses import dataclass
from typing import Any, Literal

from calibration.drift.inputs import ErrorBasis

Status = Literal["stable", "watch", "drifted", "too_little_data"]
Kind = Literal["difficulty", "slope", "creep"]
Z_95 = 1.959964
CUSUM_LIMIT = 5.0


@dataclass(frozen=True)
class Timeline:
    """One entry for each period in which the item was answered."""

    period: tuple[str, ...] = ()
    estimate: tuple[float, ...] = ()
    se: tuple[float, ...] = ()
    n: tuple[int, ...] = ()
    exposure: tuple[float, ...] = ()
    cusum: tuple[float, ...] = ()
    new: tuple[bool, ...] = ()


@dataclass(frozen=True)
class LagrangeTest:
    statistic: float
    df: int
    p: float


@dataclass(frozen=True)
class ItemDrift:
    """For an item that is drifted or on watch, `shift` is the change that began in `since`.

    With the kind "slope" it is a change of a. For other items `shift` is the `displacement`, the
    `current` difficulty minus the banked one, and `kind` and `since` are None.
    """

    status: Status
    error_basis: ErrorBasis
    n: int = 0  # answers that are new evidence
    shift: float | None = None
    se: float | None = None
    kind: Kind | None = None
    since: str | None = None
    n_since: int = 0
    odds: float = 0.0
    slope_shift: float | None = None  # if the slope has changed, whatever the `kind`
    current: float | None = None
    current_se: float | None = None
    displacement: float | None = None
    lagrange: LagrangeTest | None = None
    exposure: float = 0.0  # the share of the last period's persons who saw it
    accepted: bool = False
    timeline: Timeline = Timeline()

    @property
    def interval(self) -> tuple[float, float] | None:
        """95%, for `shift`."""
        if self.shift is None or self.se is None:
            return None
        return self.shift - Z_95 * self.se, self.shift + Z_95 * self.se

    @property
    def may_anchor(self) -> bool:
        return self.status not in ("drifted", "watch") and not self.accepted


@dataclass(frozen=True)
class Cohort:
    """`score_bias` is what the drifted items add to the mean ability scored with banked values."""

    period: str
    persons: int
    mean: float
    se: float
    sd: float
    score_bias: float
    drifted_share: float  # of the period's answers


@dataclass(frozen=True)
class ScaleDrift:
    """The recent difficulties of `items` items against their banked ones."""

    items: int
    mean_change: float
    rms_change: float
    rms_expected: float
    rms_limit: float  # the 95th percentile without drift
    p: float


@dataclass(frozen=True)
class Report:
    """`period_sd` and `banked_sd` are the scatter found beyond the standard errors."""

    items: dict[Any, ItemDrift]
    cohorts: tuple[Cohort, ...] = ()
    cohort_trend: float | None = None  # logits a year
    cohort_trend_se: float | None = None
    scale: ScaleDrift | None = None
    period_sd: float = 0.0
    banked_sd: float = 0.0
