"""Licences, and the files that may be held under them."""

from django.db import models

from itembank.banks.models import Bank
from itembank.files import StoredFile
from itembank.immutable import Immutable


class Rights(models.Model):
    """A permission to use material, which many items may share."""

    bank = models.ForeignKey(Bank, models.PROTECT, related_name="rights")
    holder = models.TextField(blank=True)
    licence = models.TextField(blank=True)
    purposes = models.JSONField(default=list)  # none listed: any
    until = models.DateField(null=True)  # the last day of use
    evidence = models.TextField(blank=True)
    revision = models.PositiveIntegerField(default=1)  # counts the edits

    def __str__(self) -> str:
        return ", ".join(filter(None, (self.holder, self.licence)))


class EvidenceFile(models.Model):
    """A contract, letter or the like that proves the rights."""

    rights = models.ForeignKey(Rights, models.PROTECT, related_name="files")
    name = models.CharField(max_length=200)
    file = StoredFile(max_length=200)
    size = models.PositiveIntegerField()
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


class Media(Immutable):
    """A file that content refers to, named by its hash. Its own rights apply besides the item's."""

    still_changeable = ("source", "rights")
    deletable = True  # see `backups.unused_media`

    bank = models.ForeignKey(Bank, models.PROTECT, related_name="media")
    name = models.CharField(max_length=80)
    file = StoredFile(max_length=200)
    source = models.TextField(blank=True)
    rights = models.ForeignKey(Rights, models.PROTECT, null=True, related_name="media")

    class Meta:
        constraints = [models.UniqueConstraint("bank", "name", name="media_once")]

    def __str__(self) -> str:
        return self.name
