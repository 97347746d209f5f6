"""What a run is asked to do, checked before any work starts."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import get_args

import numpy as np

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
            _check_anchor(label, item, self.max_scores.get(label))
        for label, maximum in self.max_scores.items():
            if maximum < 1 or maximum % 1:
                raise CalibrationError(
                    f"Item {label}: the maximum score {maximum} is not 1, 2, 3, …"
                )
        for label, mode in self.guessing.items():
            if not 0 <= mode <= 0.5:
                raise CalibrationError(f"Item {label}: the guessing chance {mode} is not 0 to 0.5.")


def _check_anchor(label: Label, item: Item, declared_maximum: int | None) -> None:
    if not item.steps or not np.isfinite([*item.steps, item.a, item.c]).all() or item.a == 0:
        raise CalibrationError(
            f"Anchor {label} needs finite steps and a finite slope other than 0."
        )
    if not 0 <= item.c < 1 or (item.c and item.max_score > 1):
        raise CalibrationError(
            f"Anchor {label} has c = {item.c}, but c must be from 0 to below 1, "
            "and 0 for an item worth several points."
        )
    if declared_maximum not in (None, item.max_score):
        raise CalibrationError(
            f"Anchor {label} has {item.max_score} steps, but a maximum score of {declared_maximum}."
        )
