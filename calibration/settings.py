"""What a run is asked to do, checked before any work starts."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import get_args

from calibration.exceptions import CalibrationError, Label
from calibration.items import Item, Model


@dataclass(frozen=True)
class Settings:
    model: Model = "rasch"
    priors: bool = True
    anchors: Mapping[Label, Item] = field(default_factory=dict)
    max_scores: Mapping[Label, int] = field(default_factory=dict)
    guessing: Mapping[Label, float] = field(default_factory=dict)
    max_iterations: int = 1000

    def __post_init__(self) -> None:
        if self.model not in get_args(Model):
            raise CalibrationError(f"The model must be rasch, 2pl or 3pl, not {self.model!r}.")
        if self.max_iterations < 1:
            raise CalibrationError("max_iterations must be at least 1.")
        for label, item in self.anchors.items():
            item.check(f"Anchor {label}")
            if self.max_scores.get(label, item.max_score) != item.max_score:
                raise CalibrationError(
                    f"Anchor {label} has {item.max_score} steps, "
                    f"but a maximum score of {self.max_scores[label]}."
                )
        for label, maximum in self.max_scores.items():
            if maximum < 1 or maximum % 1:
                raise CalibrationError(
                    f"Item {label}: the maximum score {maximum} is not 1, 2, 3, …"
                )
        for label, mode in self.guessing.items():
            if not 0 <= mode <= 0.5:
                raise CalibrationError(f"Item {label}: the guessing chance {mode} is not 0 to 0.5.")
