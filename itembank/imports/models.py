import uuid

from django.db import models

from itembank.accounts.models import User
from itembank.banks.models import Bank
from itembank.errors import some
from itembank.immutable import Immutable
from itembank.items.models import ItemVersion
from itembank.jobs.models import Job


class Fingerprint(Immutable):
    """A form in which an item was imported. Meeting it again changes nothing."""

    # The save that this form became, or that it agreed with.
    version = models.ForeignKey(ItemVersion, models.PROTECT, related_name="fingerprints")
    revision = models.PositiveIntegerField()
    digest = models.CharField(max_length=64, db_index=True)
    # A digest for each thing that came along: status, parameters, rights, origin, enemies.
    details = models.JSONField(default=list)


class Kind(models.TextChoices):
    ITEMS = "items"
    RESPONSES = "responses"


class PendingImport(models.Model):
    """An upload that waits to be confirmed. Its files are in storage, under `folder`."""

    bank = models.ForeignKey(Bank, models.PROTECT, related_name="pending_imports")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    token = models.UUIDField(default=uuid.uuid4)
    files = models.JSONField()  # their names as given
    options = models.JSONField(default=dict)  # `ItemOptions` or `ResponseOptions`
    batch = models.JSONField(default=dict)  # name, date and timed_paper, which need no new preview
    preview = models.JSONField(default=dict)
    job = models.ForeignKey(Job, models.PROTECT, null=True, related_name="+")  # checks or imports
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return some(self.files, 3)

    @property
    def folder(self) -> str:
        return f"pending/{self.token.hex}"


class PreviewEntry(models.Model):
    """A slide or row in the preview of an item import, which can be too long to load whole."""

    pending = models.ForeignKey(PendingImport, models.CASCADE, related_name="entries")
    name = models.CharField(max_length=40)
    outcome = models.CharField(max_length=10)
    entry = models.JSONField()

    class Meta:
        ordering = ["pk"]


class Habit(models.Model):
    """What was said about the last table that a bank imported with these headers."""

    bank = models.ForeignKey(Bank, models.PROTECT, related_name="import_habits")
    kind = models.CharField(max_length=10, choices=Kind)
    headers = models.CharField(max_length=64)  # their checksum
    options = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint("bank", "kind", "headers", name="habit_once")]
