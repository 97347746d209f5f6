from django.db import models

from itembank.immutable import Immutable
from itembank.items.models import Item


class Fingerprint(Immutable):
    """A form in which an item was imported. Meeting it again changes nothing."""

    item = models.ForeignKey(Item, models.PROTECT, related_name="fingerprints")
    digest = models.CharField(max_length=64, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint("item", "digest", name="fingerprint_once")]
