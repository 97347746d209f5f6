from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from itembank.accounts.models import Token, User
from itembank.banks.models import Bank, Domain
from itembank.immutable import Immutable
from itembank.items.models import Item, ItemVersion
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
    scale = models.ForeignKey(ScaleState, models.PROTECT, null=True, related_name="releases")
    pool = models.CharField(max_length=100, blank=True)  # the name of the saved pool, if any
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
            models.CheckConstraint(
                name="only_a_form_lacks_a_scale",
                condition=models.Q(kind=Kind.FORM) | models.Q(scale__isnull=False),
            ),
        ]

    def __str__(self) -> str:
        return self.name


class ReleaseItem(Immutable):
    release = models.ForeignKey(Release, models.PROTECT, related_name="items")
    place = models.PositiveIntegerField()
    version = models.ForeignKey(ItemVersion, models.PROTECT, related_name="release_items")
    # The items of a pilot form, and pretest items, may lack one.
    record = models.ForeignKey(
        ParameterRecord, models.PROTECT, null=True, related_name="release_items"
    )
    # Copies of what may change in the bank later.
    source_id = models.CharField(max_length=200, blank=True)
    subdomain = models.CharField(max_length=200)
    demand = models.CharField(max_length=200)
    rights = models.TextField(blank=True)
    enemies = models.JSONField(default=list)  # structured IDs within the release
    # What tuning the adaptive test found: the Sympson–Hetter chance, and who fills the rare slots.
    admission = models.FloatField(null=True)
    rare = models.BooleanField(default=False)

    class Meta:
        ordering = ["release_id", "place"]
        constraints = [
            models.UniqueConstraint("release", "place", name="release_place_once"),
            models.UniqueConstraint("release", "version", name="release_version_once"),
        ]

    @property
    def parameters(self) -> list[Any] | None:
        record = self.record
        return [record.model, record.a, record.b, record.c, record.steps] if record else None

    @property
    def is_tuned(self) -> bool:
        return self.admission is not None or self.rare


class DeliveryToken(Token):
    """Downloads one release. Without a user, the operator made it."""

    release = models.ForeignKey(Release, models.PROTECT, related_name="tokens")
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.release}: {self.name}"


class Pool(models.Model):
    """What to release again and again. See `saved.Definition`."""

    bank = models.ForeignKey(Bank, models.PROTECT, related_name="pools")
    domain = models.ForeignKey(Domain, models.PROTECT, related_name="pools")
    name = models.CharField(max_length=100)
    purpose = models.CharField(max_length=100, blank=True)
    query = models.TextField(blank=True)
    picked = models.ManyToManyField(Item, related_name="pools")
    blueprint = models.JSONField(default=dict)
    cat_settings = models.JSONField(default=dict)
    revision = models.PositiveIntegerField(default=0)  # counts the saves

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint("bank", "name", name="pool_name_once")]

    def __str__(self) -> str:
        return self.name


class DesignKind(models.TextChoices):
    PILOT = "pilot", _("Pilot")
    FORMS = "forms", _("Assembled forms")


class Design(Immutable):
    """A set of booklets."""

    bank = models.ForeignKey(Bank, models.PROTECT, related_name="designs")
    name = models.CharField(max_length=100)
    kind = models.CharField(max_length=10, choices=DesignKind)
    purpose = models.CharField(max_length=100, blank=True)
    booklets = models.JSONField()  # for each, the keys of its versions in order
    report = models.JSONField()
    left_out = models.JSONField(default=list)
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]
        constraints = [models.UniqueConstraint("bank", "name", name="design_name_once")]

    def __str__(self) -> str:
        return self.name
