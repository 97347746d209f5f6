"""What a calibration is told of the drift watch."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Unfit:
    """The IDs of the versions that may have changed, and so are no anchors."""

    since: Mapping[int, str | None] = field(default_factory=dict)  # the month, if established
    accepted: Collection[int] = ()  # those whose parameters a maintainer chose to keep
