"""Refusals: data or settings from which no trustworthy estimate can come."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

Label = Any
"""What the caller names a person, an item or a group by: usually a string or an integer."""


class CalibrationError(ValueError):
    pass


@dataclass(frozen=True)
class Part:
    """Items and groups that answers tie to each other, but to no other part."""

    items: tuple[Label, ...]
    groups: tuple[Label, ...]
    anchored: bool = False


class UnconnectedDesignError(CalibrationError):
    """`parts` lists the part that holds the anchors first, then the others, largest first."""

    def __init__(self, message: str, parts: Sequence[Part] = ()) -> None:
        super().__init__(message)
        self.parts = tuple(parts)
