from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from itembank.accounts.models import User
from itembank.banks.models import Bank, Domain
from itembank.immutable import Immutable
from itembank.items.models import ItemVersion


class Measurement(models.Model):
    """What some batches say about the items in one month. Derived, and kept to save the time."""

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="+")
    source = models.CharField(max_length=64)  # a hash of the month, its batches and their keys
    evidence = models.BinaryField()  # `calibration.drift.Evidence` as MessagePack

    class Meta:
        constraints = [models.UniqueConstraint("domain", "source", name="measured_once")]


class Watch(models.Model):
    """The last check of a domain. Derived, like its verdicts."""

    domain = models.OneToOneField(Domain, models.CASCADE, related_name="watch")
    inputs = models.CharField(max_length=64)
    checked_at = models.DateTimeField(auto_now=True)
    summary = models.JSONField()  # `calibration.drift.Report` without its items


class DriftStatus(models.TextChoices):
    """In order of need."""

    DRIFTED = "drifted", _("Drifted")
    WATCH = "watch", _("On watch")
    TOO_LITTLE_DATA = "too_little_data", _("Too little data")
    STABLE = "stable", _("Stable")


class Verdict(models.Model):
    watch = models.ForeignKey(Watch, models.CASCADE, related_name="verdicts")
    version = models.OneToOneField(ItemVersion, models.CASCADE, related_name="+")
    rank = models.PositiveIntegerField()  # 0 needs a person most
    status = models.CharField(max_length=20, choices=DriftStatus)
    kind = models.CharField(max_length=20, blank=True)  # difficulty, slope or creep
    since = models.CharField(max_length=7, blank=True)
    shift = models.FloatField(null=True)
    se = models.FloatField(null=True)
    banked = models.FloatField()
    current = models.FloatField(null=True)
    n = models.PositiveIntegerField()
    exposure = models.FloatField()
    details = models.JSONField()  # the rest of `calibration.drift.ItemDrift`
    timeline = models.JSONField()

    class Meta:
        ordering = ["rank"]

    @property
    def interval(self) -> list[float] | None:
        return self.details["interval"]

    @property
    def is_superseded(self) -> bool:
        """It is about parameters that were replaced since."""
        return self.version.adoptions.filter(at__gt=self.watch.checked_at).exists()


class Action(models.TextChoices):
    RETIRE = "retire", _("Retire the item")
    REVISE = "revise", _("Send it to revision")
    RECALIBRATE = "recalibrate", _("Recalibrate it from the answers since the change")
    ACCEPT = "accept", _("Accept the change and keep the parameters")


class Decision(Immutable):
    """What a maintainer did about a change that began in `since`, seen up to `through`."""

    version = models.ForeignKey(ItemVersion, models.PROTECT, related_name="drift_decisions")
    action = models.CharField(max_length=20, choices=Action)
    reason = models.TextField(blank=True)
    since = models.CharField(max_length=7)
    through = models.CharField(max_length=7)
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.CheckConstraint(
                name="acceptance_has_reason", condition=~models.Q(action=Action.ACCEPT, reason="")
            )
        ]


class MaintenanceReport(Immutable):
    bank = models.ForeignKey(Bank, models.PROTECT, related_name="maintenance_reports")
    created_at = models.DateTimeField(auto_now_add=True)
    last_batch = models.BigIntegerField()  # the ID of the newest batch that it covers, or 0
    findings = models.JSONField()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{timezone.localdate(self.created_at)}"

    @property
    def flagged_ids(self) -> set[str]:
        return {entry["id"] for section in self.findings for entry in section["items"]}
