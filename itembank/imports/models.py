from django.db import models

from itembank.immutable import Immutable
from itembank.items.models import ItemVersion


class Fingerprint(Immutable):
    """A form in which an item was imported. Meeting it again changes nothing."""

    # The save that this form became, or that it agreed with.
    version = models.ForeignKey(ItemVersion, models.PROTECT, related_name="fingerprints")
    revision = models.PositiveIntegerField()
    digest = models.CharField(max_length=64, db_index=True)
    # A digest for each thing that came along: status, parameters, rights, origin, enemies.
    details = models.JSONField(default=list)
