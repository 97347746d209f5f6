"""Aids for authors."""

from django.db import models

from itembank.accounts.models import User
from itembank.banks.models import Bank
from itembank.items.models.versions import DraftSave


class ItemTemplate(models.Model):
    """A save of an item that the bank's authors can start new items from."""

    bank = models.ForeignKey(Bank, models.PROTECT, related_name="templates")
    name = models.CharField(max_length=100)
    model = models.ForeignKey(DraftSave, models.PROTECT, related_name="templates")

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint("bank", "name", name="template_name_once")]

    def __str__(self) -> str:
        return self.name


class WorkingCopy(models.Model):
    """What one person has typed and not yet saved. Nobody else reads it."""

    bank = models.ForeignKey(Bank, models.PROTECT, related_name="working_copies")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    subject = models.CharField(max_length=40)  # item:7, stimulus:3, or item and stimulus if new
    base = models.PositiveBigIntegerField(null=True)  # the save or stimulus version it began as
    sheet = models.JSONField()
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]
