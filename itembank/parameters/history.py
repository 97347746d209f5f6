"""Adding to the parameter history, and reading what holds now."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from itembank import rows
from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.banks.models import Bank
from itembank.banks.permissions import Can, require
from itembank.errors import Refusal
from itembank.items.models import Item, ItemVersion, Status
from itembank.items.versions import freeze
from itembank.parameters.models import Adoption, ModelName, ParameterRecord, Scale

# For filtering item versions.
CALIBRATED = Exists(Adoption.objects.filter(version=OuterRef("pk"), is_current=True))


def current_records(
    versions: QuerySet[ItemVersion] | Iterable[ItemVersion],
) -> dict[int, ParameterRecord]:
    """The adopted record of each version that has one, by version ID."""
    records = ParameterRecord.objects.filter(adoptions__is_current=True)
    if isinstance(versions, QuerySet):
        records = records.filter(version__in=versions)
    else:
        records = records.filter(version__among=[version.pk for version in versions])
    return {record.version_id: record for record in records}


def adoptions_of(item: Item) -> list[Adoption]:
    """Across its versions, oldest first."""
    adoptions = Adoption.objects.filter(version__item=item).order_by("pk")
    return list(adoptions.select_related("record", "version", "user"))


def fault_in(record: ParameterRecord, max_score: int) -> str | None:
    """Why the values cannot describe an item worth `max_score` points."""
    errors = [se for se in (record.se_a, record.se_b, record.se_c) if se is not None]
    if not all(map(math.isfinite, (record.a, record.b, record.c, *record.steps, *errors))):
        return _("A parameter is not a finite number.")
    if len(record.steps) != (max_score if max_score > 1 else 0):
        return _("The item's maximum score is {points}, but it has {steps} steps.").format(
            points=max_score, steps=len(record.steps)
        )
    if record.a <= 0:
        return _("The slope is not above 0: able candidates do worse on this item.")
    if record.model == ModelName.RASCH and record.a != 1:
        return _("A Rasch item has the slope 1.")
    if not 0 <= record.c < 1 or (record.c and (record.model != ModelName.THREE_PL or record.steps)):
        return _("Only a one-point 3PL item has a guessing parameter, from 0 to below 1.")
    if any(error <= 0 for error in errors):
        return _("A standard error must be above 0.")
    return None


@transaction.atomic
def adopt(
    actor: Actor,
    bank: Bank,
    records: Sequence[ParameterRecord],
    *,
    reason: str = "",
    population: tuple[float, float] = (0.0, 1.0),
) -> None:
    """Makes the records current, and saves those that are new.

    In a domain with no scale yet they define one, whose mean and variance are `population`.
    """
    require(actor, bank, Can.MAINTAIN)
    bank.lock()
    for record in records:
        if fault := fault_in(record, record.version.max_score):
            raise Refusal(f"{record.version.label}: {fault}")
    versions = [record.version for record in records]
    freeze(versions)
    rows.create([record for record in records if record.pk is None])
    replaced = Adoption.objects.filter(version__among=[version.pk for version in versions])
    replaced.filter(is_current=True).update(is_current=False)
    pairs = ((record.version_id, record.pk) for record in records)
    rows.insert(Adoption, "version record", pairs, user=actor.user, reason=reason)
    for domain_id, origin in {r.version.item.domain_id: r.origin for r in records}.items():
        scale, is_new = Scale.objects.get_or_create(
            domain_id=domain_id, defaults={"defined_by": origin}
        )
        if is_new:
            scale.states.create(mean=population[0], variance=population[1])
    audit.record(actor, bank, "adopted parameters for", versions, reason=reason)


@transaction.atomic
def carry_over(actor: Actor, version: ItemVersion, reason: str) -> ParameterRecord:
    """Gives a new version the parameters of the calibrated one before it."""
    if not reason.strip():
        raise Refusal(_("Say why the parameters still hold."))
    earlier = (
        version.item.versions.filter(CALIBRATED, number__lt=version.number)
        .order_by("number")
        .last()
    )
    if earlier is None:
        raise Refusal(_("No earlier version of {id} has parameters.").format(id=version.label))
    if earlier.content.response != version.content.response:
        raise Refusal(
            _("The key or the options of {id} have changed, so it must be calibrated anew.").format(
                id=version.label
            )
        )
    # The new version would hide the alarm, and go out with the outdated values.
    if earlier.status != Status.RETIRED and earlier.tasks.filter(kind="drift", closed_at=None):
        raise Refusal(_("{id} has drifted. Decide on its alarm first.").format(id=earlier.label))
    record = current_records([earlier])[earlier.pk]
    record.pk, record.version = None, version
    record.origin = _("Carried over from {id}").format(id=earlier)
    adopt(actor, version.item.bank, [record], reason=reason)
    return record


@transaction.atomic
def update_scale(actor: Actor, scale: Scale, **changes: Any) -> None:
    """Appends a state that differs from the last in the given fields of `ScaleState`."""
    bank = scale.domain.bank
    require(actor, bank, Can.MAINTAIN)
    bank.lock()
    state = scale.state
    state.pk = None
    for name, value in changes.items():
        setattr(state, name, value)
    if not (0 < state.reporting_sd < math.inf and math.isfinite(state.reporting_mean)):
        raise Refusal(_("The reporting scale needs a mean, and a standard deviation above 0."))
    state.save()
    audit.record(actor, bank, "updated", scale, **changes)
