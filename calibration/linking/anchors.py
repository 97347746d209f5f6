"""Dropping the common items that no longer agree with the bank."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
import scipy

from calibration.exceptions import CalibrationError, Label
from calibration.items import Item, StandardErrors
from calibration.linking.methods import Link, Method, link

Rule = Literal["both_errors", "published"]
Errors = Mapping[Label, StandardErrors]
MIN_ANCHORS = 3


@dataclass(frozen=True)
class Comparison:
    """One anchor in one round. `difference` is its linked difficulty minus the banked one."""

    banked: float
    linked: float
    difference: float
    se: float
    z: float


@dataclass(frozen=True)
class Round:
    link: Link
    anchors: dict[Label, Comparison]
    dropped: tuple[Label, ...]


def screen_anchors(
    new: Mapping[Label, Item],
    errors: Errors,
    banked: Mapping[Label, Item],
    banked_errors: Errors,
    *,
    method: Method = "mean_mean",
    rule: Rule = "both_errors",
    alpha: float = 0.05,
) -> tuple[Round, ...]:
    """Link, drop anchors that differ, and repeat. The last round drops none and has the link.

    "both_errors" counts the errors of both values and drops only the worst anchor of a round, or
    the worst one in 100. A value without an error is taken to be as uncertain as the other.
    "published" (Bernhardt 2017) takes banked values as exact and drops every significant anchor
    at once. An item whose new slope is not above 0 is no anchor, whatever its difficulty.
    """
    if rule not in get_args(Rule):
        raise CalibrationError(f"The rule for anchors is one of {get_args(Rule)}, not {rule!r}.")
    if not 0 < alpha < 1:
        raise CalibrationError(f"alpha must lie between 0 and 1, not {alpha}.")
    critical, rounds = -scipy.special.ndtri(alpha / 2), []
    kept = {label: item for label, item in new.items() if label in banked and item.a > 0}
    while len(kept) >= MIN_ANCHORS:
        found = link(kept, banked, method)
        compared = _compare(found, kept, errors, banked, banked_errors, rule)
        worst_first = sorted(compared, key=lambda label: -abs(compared[label].z))
        differing = [label for label in worst_first if abs(compared[label].z) > critical]
        dropped = tuple(differing if rule == "published" else differing[: len(kept) // 100 or 1])
        rounds.append(Round(found, compared, dropped))
        if not dropped:
            return tuple(rounds)
        kept = {label: item for label, item in kept.items() if label not in dropped}
    gone = ", ".join(str(label) for each in rounds for label in each.dropped)
    raise CalibrationError(
        f"A link needs {MIN_ANCHORS} common items that agree with the bank, and has {len(kept)}."
        + (f" These differ from their banked values: {gone}." if gone else "")
    )


def _compare(
    found: Link,
    new: Mapping[Label, Item],
    errors: Errors,
    banked: Mapping[Label, Item],
    banked_errors: Errors,
    rule: Rule,
) -> dict[Label, Comparison]:
    linked = np.array([found.ability(item.b) for item in new.values()])
    wanted = np.array([banked[label].b for label in new])
    own, theirs = (
        np.array([each.get(label, StandardErrors()).b or 0.0 for label in new])
        for each in (errors, banked_errors)
    )
    own *= found.slope
    if not (own + theirs).all():
        raise CalibrationError(
            f"Item {list(new)[(own + theirs).argmin()]} has no standard error on either side, "
            "so it cannot be tested as an anchor."
        )
    own, theirs = np.where(own > 0, own, theirs), np.where(theirs > 0, theirs, own)
    se = own
    if rule == "both_errors":
        # Each anchor is part of the mean that it is compared with.
        variance = own**2 + theirs**2
        se = np.sqrt(variance * (1 - 2 / len(new)) + variance.mean() / len(new))
    table = np.column_stack([wanted, linked, linked - wanted, se, (linked - wanted) / se])
    return {label: Comparison(*row) for label, row in zip(new, table.tolist(), strict=True)}
