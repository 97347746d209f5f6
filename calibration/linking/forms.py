"""The stepwise linking of a form to the scale, with position effects (Bernhardt 2017)."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from calibration.exceptions import Label
from calibration.fit import Fit
from calibration.items import Item, Model, StandardErrors
from calibration.linking.anchors import Errors, Round, Rule, screen_anchors
from calibration.linking.methods import Link, Method
from calibration.responses import Responses
from calibration.runs import calibrate


@dataclass(frozen=True)
class FormLink:
    """`items` and `errors` are for adoption: every item but the anchors, free of position effects.

    The errors include the banked anchors' share in the linking error. The difficulties in `free`,
    `anchored` and `rounds` are those at the items' places in the form.
    """

    rounds: tuple[Round, ...]
    free: Fit
    anchored: Fit
    items: dict[Label, Item]
    errors: dict[Label, StandardErrors]

    @property
    def link(self) -> Link:
        return self.rounds[-1].link

    @property
    def dropped(self) -> tuple[Label, ...]:
        return tuple(label for each in self.rounds for label in each.dropped)


def link_form(
    responses: Responses,
    banked: Mapping[Label, Item],
    banked_errors: Errors,
    model: Model = "rasch",
    *,
    position_effects: Mapping[Label, float] | None = None,
    method: Method = "mean_mean",
    rule: Rule = "both_errors",
    alpha: float = 0.05,
    **options: Any,
) -> FormLink:
    """`position_effects` gives each item the effect of its place; `options` go to `calibrate`."""
    effects = position_effects or {}
    in_form = {
        label: banked[label].shifted(effects.get(label, 0.0))
        for label in responses.items.tolist()
        if label in banked
    }
    maxima = {label: item.max_score for label, item in in_form.items()}
    options["max_scores"] = maxima | dict(options.get("max_scores") or {})
    free = calibrate(responses, model, **options)
    rounds = screen_anchors(
        free.items, free.errors, in_form, banked_errors, method=method, rule=rule, alpha=alpha
    )
    anchors = {label: in_form[label] for label in rounds[-1].link.anchors}
    anchored = calibrate(responses, model, anchors=anchors, **options)
    # An anchored run takes its anchors as exact.
    known = [
        banked_errors.get(label, StandardErrors()).b or free.errors[label].b for label in anchors
    ]
    inherited = float(np.linalg.norm([se or 0.0 for se in known])) / len(anchors)
    items = {
        label: item.shifted(-effects.get(label, 0.0))
        for label, item in anchored.items.items()
        if label not in anchors
    }
    errors = {label: _widened(anchored.errors[label], inherited) for label in items}
    return FormLink(rounds, free, anchored, items, errors)


def _widened(errors: StandardErrors, by: float) -> StandardErrors:
    return replace(
        errors,
        b=errors.b and float(np.hypot(errors.b, by)),
        steps=tuple(float(np.hypot(step, by)) for step in errors.steps),
    )
