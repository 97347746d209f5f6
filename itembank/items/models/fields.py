"""A bank's custom fields."""

import re

from django.db import models
from django.utils.translation import gettext_lazy as _

from itembank.banks.models import Bank
from itembank.items.models.items import Item
from itembank.items.searchable import searchable


class FieldKind(models.TextChoices):
    TEXT = "text", _("Text")
    CHOICE = "choice", _("One of a list")
    NUMBER = "number", _("Number")
    DATE = "date", _("Date")


class CustomField(models.Model):
    """Something that a bank records about its items besides what every bank does."""

    bank = models.ForeignKey(Bank, models.PROTECT, related_name="custom_fields")
    name = models.CharField(max_length=60)
    kind = models.CharField(max_length=10, choices=FieldKind)
    choices = models.JSONField(default=list)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint("bank", "name", name="custom_field_once")]

    def __str__(self) -> str:
        return self.name

    @property
    def key(self) -> str:
        """Its name as a filter and as a table's column."""
        return "_".join(["field", *re.findall(r"[^\W_]+", searchable(self.name))])


class FieldValue(models.Model):
    item = models.ForeignKey(Item, models.PROTECT, related_name="field_values", db_index=False)
    field = models.ForeignKey(CustomField, models.PROTECT, related_name="entries", db_index=False)
    text = models.CharField(max_length=300)
    # These two repeat `text` for the filters. A date's number counts days.
    folded = models.TextField()
    number = models.FloatField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint("item", "field", name="field_value_once")]
        indexes = [
            models.Index(fields=["field", name, "item"], name=f"field_value_by_{name}")
            for name in ("folded", "number")
        ]
