"""Bringing estimates onto a domain's scale: by anchors, by a link, or as a fixed form."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import polars as pl
from django.utils.translation import gettext as _

from calibration import Fit, Item, StandardErrors, calibrate
from calibration.linking import Round, link_form, screen_anchors
from itembank.analyses.answers import Answers
from itembank.analyses.models import Basis
from itembank.analyses.runs import Row
from itembank.errors import Refusal
from itembank.items.models import ItemVersion
from itembank.parameters.curves import errors_of, item_of
from itembank.parameters.history import current_records


@dataclass(frozen=True)
class Parameters:
    items: dict[str, Item]
    errors: dict[str, StandardErrors]

    def shifted(self, effects: Mapping[str, float], sign: int = 1) -> "Parameters":
        items = {
            label: item.shifted(sign * effects.get(label, 0)) for label, item in self.items.items()
        }
        return replace(self, items=items)


@dataclass(frozen=True)
class Placed:
    """Estimates as they would be adopted. `anchors` are among them with their banked values."""

    basis: Basis
    parameters: Parameters
    anchors: Collection[str] = ()
    rounds: Sequence[Round] = ()
    slope: float = 1.0  # with `intercept`, from the θ of the fit to that of the estimates
    intercept: float = 0.0
    position_effects: dict[str, float] = field(default_factory=dict)

    @property
    def dropped(self) -> set[str]:
        return {label for each in self.rounds for label in each.dropped}


def banked_parameters(versions: Mapping[str, ItemVersion], without: Collection[int]) -> Parameters:
    """The adopted parameters, by label, that may hold a run to the scale."""
    records = current_records(list(versions.values()))
    usable = {
        label: records[version.pk]
        for label, version in versions.items()
        if version.pk in records and version.pk not in without
    }
    if not usable:
        raise Refusal(
            _(
                "Nothing links these data to the domain's scale: they hold no anchor, that is no "
                "item with adopted parameters that is neither drifting nor to be re-estimated. "
                "Give the new items together with some banked ones."
            )
        )
    return Parameters(
        {label: item_of(record) for label, record in usable.items()},
        {label: errors_of(record) for label, record in usable.items()},
    )


def by_anchors(
    answers: Answers, banked: Parameters, effects: dict[str, float], **options: Any
) -> tuple[Fit, Placed]:
    """`options` go to `calibrate`."""
    fit = calibrate(answers.responses, anchors=banked.shifted(effects).items, **options)
    found = Parameters(fit.items, fit.errors).shifted(effects, -1)
    parameters = Parameters(found.items | banked.items, found.errors | banked.errors)
    return fit, Placed(Basis.ANCHORED, parameters, banked.items, position_effects=effects)


def by_link(
    free: Parameters, banked: Parameters, effects: dict[str, float], method: Any, rule: Any
) -> Placed:
    rounds = screen_anchors(
        free.items,
        free.errors,
        banked.shifted(effects).items,
        banked.errors,
        method=method,
        rule=rule,
    )
    link = rounds[-1].link
    items = {label: link.transform(item) for label, item in free.items.items()}
    # On a scale of another unit, Rasch items share a slope other than 1.
    items = {
        label: replace(item, model="2pl") if item.model == "rasch" and item.a != 1 else item
        for label, item in items.items()
    }
    errors = {
        label: link.transform_errors(free.errors[label], item) for label, item in free.items.items()
    }
    linked = Parameters(items, errors).shifted(effects, -1)
    return Placed(Basis.LINKED, linked, (), rounds, link.slope, link.intercept, effects)


def as_form(
    answers: Answers, banked: Parameters, effects: dict[str, float], **options: Any
) -> tuple[Fit, Placed]:
    """`options` go to `link_form`."""
    if effects and answers.frame["position"].has_nulls():
        raise Refusal(
            _(
                "The scale has position effects, but these answers do not say where in the form "
                "each item stood. Import them as a long table with the column “position”."
            )
        )
    form = link_form(
        answers.responses, banked.items, banked.errors, position_effects=effects, **options
    )
    if not form.free.converged:
        raise Refusal(_("The free calibration of the form did not converge, so it has no link."))
    anchors = form.link.anchors
    parameters = Parameters(
        form.items | {label: banked.items[label] for label in anchors},
        form.errors | {label: banked.errors[label] for label in anchors},
    )
    placed = Placed(Basis.LINKED, parameters, anchors, form.rounds, position_effects=effects)
    return form.anchored, placed


def describe_link(placed: Placed, name: Callable[[str], Row]) -> Row | None:
    """`name` gives the first keys of an item's row."""
    if not placed.rounds:
        return None
    link, last = placed.rounds[-1].link, len(placed.rounds) - 1
    rounds = [
        {
            "anchors": len(each.anchors),
            "slope": each.link.slope,
            "intercept": each.link.intercept,
            "error": each.link.error,
            "dropped": [name(label) | asdict(each.anchors[label]) for label in each.dropped],
        }
        for each in placed.rounds
    ]
    anchors = [name(label) | asdict(found) for label, found in placed.rounds[last].anchors.items()]
    return {"method": link.method, **rounds[last], "rounds": rounds, "items": anchors}


def effect_of_position(bands: Sequence[Sequence[float]]) -> pl.Expr:
    """0 for an answer with no position. The outer bands reach without end."""
    effect = pl.when(pl.col("position").is_null()).then(0.0).otherwise(bands[0][2])
    for first, _last, size in bands[1:]:
        effect = pl.when(pl.col("position") >= first).then(size).otherwise(effect)
    return effect


def position_effects_of(answers: Answers, bands: Sequence[Sequence[float]]) -> dict[str, float]:
    """Each item's mean effect over the places that it had."""
    if not bands:
        return {}
    placed = answers.frame.group_by("version").agg(effect=effect_of_position(bands).mean())
    means = dict(placed.iter_rows())
    return {label: means[v.pk] for label, v in answers.versions.items() if v.pk in means}
