"""Where a version stands: its status, and for an approved one how far it is in use."""

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext_lazy as _

from itembank.banks.models import Bank
from itembank.items.lookup import latest_versions
from itembank.items.models import ItemVersion, Status, VersionQuerySet
from itembank.pools.models import ReleaseItem
from itembank.responses.models import BatchItem


class Stage(models.TextChoices):
    DRAFT = "draft", _("Draft")
    IN_REVIEW = "in_review", _("In review")
    CHANGES_REQUESTED = "changes_requested", _("Changes requested")
    APPROVED = "approved", _("Approved")
    PILOT = "pilot", _("Piloted")
    OPERATIONAL = "operational", _("Operational")
    RETIRED = "retired", _("Retired")


# An uncalibrated item in a pilot form is not operational.
_RELEASED = Exists(ReleaseItem.objects.filter(version=OuterRef("pk"), record__isnull=False))
# A key correction inherits the answers of its edition.
_ANSWERED = Exists(
    BatchItem.objects.filter(version__item=OuterRef("item"), version__edition=OuterRef("edition"))
)
_USE: dict[str, Q] = {
    Stage.APPROVED: Q(~_RELEASED, ~_ANSWERED),
    Stage.PILOT: Q(_ANSWERED, ~_RELEASED),
    Stage.OPERATIONAL: Q(_RELEASED),
}


def at_stage(versions: VersionQuerySet, stage: str) -> VersionQuerySet:
    if stage in _USE:
        return versions.filter(_USE[stage], status=Status.APPROVED)
    return versions.filter(status=stage)


def all_at_stage(bank: Bank, stage: str) -> VersionQuerySet:
    """An approved version is in use also while a draft of the next one is being written."""
    if stage not in _USE:
        return at_stage(latest_versions(bank), stage)
    return at_stage(ItemVersion.objects.filter(bank=bank), stage).current().in_order()


def stage_of(version: ItemVersion) -> Stage:
    if version.status != Status.APPROVED:
        return Stage(version.status)
    itself = ItemVersion.objects.filter(pk=version.pk)
    return Stage(next((stage for stage in _USE if at_stage(itself, stage).exists()), "retired"))
