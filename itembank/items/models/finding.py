"""What finding items keeps."""

from django.db import models

from itembank.accounts.models import User
from itembank.banks.models import Bank
from itembank.items.models.items import Item


class SearchEntry(models.Model):
    """All the words by which an item is found."""

    item = models.OneToOneField(Item, models.PROTECT, primary_key=True, related_name="+")
    text = models.TextField()


class WordingMark(models.Model):
    """Items whose wording is nearly the same share some of these."""

    item = models.ForeignKey(Item, models.PROTECT, related_name="+")
    value = models.BigIntegerField()

    class Meta:
        indexes = [models.Index(fields=["value", "item"], name="wording_mark_holders")]


class SavedView(models.Model):
    """The item list's filters and order under a name. Without an owner it is everybody's."""

    bank = models.ForeignKey(Bank, models.PROTECT, related_name="saved_views")
    owner = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    name = models.CharField(max_length=60)
    query = models.TextField(blank=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @property
    def is_shared(self) -> bool:
        return self.owner_id is None
