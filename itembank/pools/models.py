from django.db import models
from django.utils.translation import gettext_lazy as _

from itembank.accounts.models import User
from itembank.banks.models import Bank, Domain
from itembank.immutable import Immutable
from itembank.items.models import ItemVersion
from itembank.parameters.models import ParameterRecord, ScaleState


class Kind(models.TextChoices):
    POOL = "pool", _("CAT pool")
    FORM = "form", _("Fixed form")


class Release(Immutable):
    """Everything that an export needs is frozen here or in the rows that this refers to."""

    bank = models.ForeignKey(Bank, models.PROTECT, related_name="releases")
    domain = models.ForeignKey(Domain, models.PROTECT, related_name="releases")
    name = models.CharField(max_length=100)
    kind = models.CharField(max_length=10, choices=Kind)
    purpose = models.CharField(max_length=100, blank=True)
    scale = models.ForeignKey(ScaleState, models.PROTECT, related_name="releases")
    cat_settings = models.JSONField(default=dict)
    left_out = models.JSONField(default=list)
    checksum = models.CharField(max_length=64)
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint("bank", "name", name="release_name_once"),
            models.CheckConstraint(name="release_kind", condition=models.Q(kind__in=Kind.values)),
        ]

    def __str__(self) -> str:
        return self.name


class ReleaseItem(Immutable):
    release = models.ForeignKey(Release, models.PROTECT, related_name="items")
    place = models.PositiveIntegerField()
    version = models.ForeignKey(ItemVersion, models.PROTECT, related_name="release_items")
    record = models.ForeignKey(ParameterRecord, models.PROTECT, related_name="release_items")
    # Copies of what may change in the bank later.
    source_id = models.CharField(max_length=200, blank=True)
    subdomain = models.CharField(max_length=200)
    demand = models.CharField(max_length=200)
    rights = models.TextField(blank=True)
    enemies = models.JSONField(default=list)  # structured IDs within the release

    class Meta:
        ordering = ["release_id", "place"]
        constraints = [
            models.UniqueConstraint("release", "place", name="release_place_once"),
            models.UniqueConstraint("release", "version", name="release_version_once"),
        ]
