"""An item, and what stays with it through all its versions."""

from typing import TYPE_CHECKING

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from itembank.banks.models import Bank, Domain
from itembank.immutable import Immutable
from itembank.items.models.rights import Rights

if TYPE_CHECKING:
    from itembank.items.models.versions import ItemVersion


class Band(models.IntegerChoices):
    """How hard experts expect an item to be, before anybody has answered it."""

    VERY_EASY = 1, _("Very easy")
    EASY = 2, _("Easy")
    MEDIUM = 3, _("Medium")
    HARD = 4, _("Hard")
    VERY_HARD = 5, _("Very hard")


class Tag(models.Model):
    bank = models.ForeignKey(Bank, models.PROTECT, related_name="tags")
    name = models.CharField(max_length=60)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint("bank", "name", name="tag_once")]

    def __str__(self) -> str:
        return self.name


def domain_places(domain_id: int) -> tuple[int, int]:
    """The lowest and the highest `place` that the domain's items can have."""
    return domain_id * 10**12, (domain_id + 1) * 10**12 - 1


class Item(Immutable):
    """A lasting identity. Items of one testlet may share a number and differ in position."""

    still_changeable = ("source_id", "source", "origin", "rights", "band", "expected_seconds")

    bank = models.ForeignKey(Bank, models.PROTECT, related_name="items")
    domain = models.ForeignKey(Domain, models.PROTECT, related_name="items")
    number = models.PositiveIntegerField()
    position = models.PositiveIntegerField(default=1)
    source_id = models.CharField(max_length=200, blank=True)
    source = models.TextField(blank=True)  # empty for the bank's own items
    origin = models.JSONField(default=dict)  # what else is known of a recycled item
    rights = models.ForeignKey(Rights, models.PROTECT, null=True, related_name="items")
    enemies = models.ManyToManyField("self")
    band = models.PositiveSmallIntegerField(choices=Band, null=True)
    expected_seconds = models.PositiveIntegerField(null=True)
    tags = models.ManyToManyField(Tag, related_name="items")

    class Meta:
        indexes = [
            models.Index("bank", "band", name="item_by_band"),
            models.Index("bank", "expected_seconds", name="item_by_time"),
            models.Index("rights", condition=Q(source__gt=""), name="outside_item_by_rights"),
        ]
        constraints = [
            models.CheckConstraint(name="item_band", condition=Q(band__range=(1, len(Band)))),
            models.UniqueConstraint("domain", "number", "position", name="item_number_once"),
            models.UniqueConstraint(
                "bank", "source_id", condition=~Q(source_id=""), name="source_id_once"
            ),
        ]

    def __str__(self) -> str:
        return self.latest.structured_id

    @property
    def place(self) -> int:
        """Its domain, number and position as one number to sort by."""
        return domain_places(self.domain_id)[0] + self.number * 100 + min(self.position, 99)

    @property
    def latest(self) -> "ItemVersion":
        return self.versions.get(is_latest=True)
