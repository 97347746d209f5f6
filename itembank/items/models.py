import re
from functools import cached_property

from django.db import models
from django.db.models import Exists, F, OuterRef, Q
from django.utils.translation import gettext_lazy as _

from itembank.accounts.models import User
from itembank.banks.models import Bank, Demand, Domain, Subdomain
from itembank.files import StoredFile
from itembank.immutable import Immutable
from itembank.items.content import Content
from itembank.items.formats import MAX_POINTS
from itembank.text import searchable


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

    bank = models.ForeignKey(Bank, models.PROTECT, related_name="media")
    name = models.CharField(max_length=80)
    file = StoredFile(max_length=200)
    source = models.TextField(blank=True)
    rights = models.ForeignKey(Rights, models.PROTECT, null=True, related_name="media")

    class Meta:
        constraints = [models.UniqueConstraint("bank", "name", name="media_once")]

    def __str__(self) -> str:
        return self.name


class Stimulus(models.Model):
    """A passage or figure that several items share."""

    bank = models.ForeignKey(Bank, models.PROTECT, related_name="stimuli")

    def __str__(self) -> str:
        return f"S{self.pk}"


class StimulusVersion(Immutable):
    stimulus = models.ForeignKey(Stimulus, models.PROTECT, related_name="versions")
    number = models.PositiveIntegerField()
    title = models.TextField()
    pages = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint("stimulus", "number", name="stimulus_version_once")]

    def __str__(self) -> str:
        return f"{self.title} ({self.number})"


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


class Status(models.TextChoices):
    DRAFT = "draft", _("Draft")
    IN_REVIEW = "in_review", _("In review")
    CHANGES_REQUESTED = "changes_requested", _("Changes requested")
    APPROVED = "approved", _("Approved")
    RETIRED = "retired", _("Retired")


UNAPPROVED = (Status.DRAFT, Status.IN_REVIEW, Status.CHANGES_REQUESTED)


class FormatName(models.TextChoices):
    SINGLE_CHOICE = "single_choice", _("Single choice")
    MULTIPLE_CHOICE = "multiple_choice", _("Multiple choice")
    MATRIX = "matrix", _("Matrix")
    SHORT_ANSWER = "short_answer", _("Short answer")
    ESSAY = "essay", _("Essay")


class VersionQuerySet(models.QuerySet["ItemVersion"]):
    def in_order(self) -> "VersionQuerySet":
        return self.select_related("item__domain", "item__rights", "subdomain", "demand").order_by(
            "item__domain_id", "item__number", "item__position", "number"
        )

    def current(self) -> "VersionQuerySet":
        """Each item's newest approved version: the one that a release would take."""
        newer = ItemVersion.objects.filter(
            item=OuterRef("item"), edition__gt=OuterRef("edition"), status=Status.APPROVED
        )
        return self.filter(~Exists(newer), status=Status.APPROVED)


class ItemVersion(Immutable):
    """Frozen once it is approved, answered or given parameters. Only its status changes then."""

    frozen_when = "OLD.frozen"
    still_changeable = ("status", "is_latest")

    item = models.ForeignKey(Item, models.PROTECT, related_name="versions")
    number = models.PositiveIntegerField()
    # The number under which this text first appeared. A key correction keeps it, and so takes the
    # place of the version that it corrects.
    edition = models.PositiveIntegerField()
    structured_id = models.CharField(max_length=120)
    is_latest = models.BooleanField(default=True)
    status = models.CharField(max_length=20, choices=Status, default=Status.DRAFT)
    frozen = models.BooleanField(default=False)
    revision = models.PositiveIntegerField(default=1)  # counts the saves of the draft
    title = models.TextField(blank=True)
    subdomain = models.ForeignKey(Subdomain, models.PROTECT, related_name="versions")
    demand = models.ForeignKey(Demand, models.PROTECT, related_name="versions")
    stimulus = models.ForeignKey(
        StimulusVersion, models.PROTECT, null=True, related_name="pinned_by"
    )
    data = models.JSONField()
    # These two repeat what `data` holds, for queries.
    format = models.CharField(max_length=20, choices=FormatName, blank=True)
    max_score = models.PositiveSmallIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)
    # With these, a page of the item list is read from one index. See `items.listing`.
    bank = models.ForeignKey(Bank, models.PROTECT, related_name="+", db_index=False)
    place = models.BigIntegerField()
    sort_title = models.CharField(max_length=40)
    saved_at = models.DateTimeField()

    objects = VersionQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(
                fields=[
                    *("bank", order, "item", "status", "format", "subdomain", "demand"),
                    "is_latest",
                ],
                condition=Q(is_latest=True),
                name=f"latest_by_{order}",
            )
            for order in ("place", "sort_title", "saved_at")
        ]
        constraints = [
            models.UniqueConstraint("item", "number", name="version_number_once"),
            models.UniqueConstraint("item", condition=Q(is_latest=True), name="one_latest_version"),
            models.CheckConstraint(name="version_status", condition=Q(status__in=Status.values)),
            models.CheckConstraint(
                name="version_format", condition=Q(format__in=["", *FormatName.values])
            ),
            models.CheckConstraint(
                name="only_latest_draft_is_open",
                condition=Q(frozen=True) | Q(is_latest=True, status__in=UNAPPROVED),
            ),
            models.CheckConstraint(name="version_edition", condition=Q(edition__lte=F("number"))),
            models.CheckConstraint(
                name="version_max_score", condition=Q(max_score__range=(1, MAX_POINTS))
            ),
        ]

    def __str__(self) -> str:
        return self.structured_id

    @cached_property
    def content(self) -> Content:
        return Content.from_json(self.data)

    @property
    def is_key_correction(self) -> bool:
        return self.edition != self.number

    @property
    def label(self) -> str:
        """How messages name the version, so that its owner recognises it."""
        source_id = self.item.source_id
        return f"{self.structured_id} ({source_id})" if source_id else self.structured_id


class DraftSave(Immutable):
    """Every save of a version, the first included."""

    version = models.ForeignKey(ItemVersion, models.PROTECT, related_name="saves")
    revision = models.PositiveIntegerField()
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    imported = models.BooleanField()
    snapshot = models.JSONField()
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint("version", "revision", name="revision_once")]
        indexes = [models.Index("user", "version", name="save_by_author")]

    def __str__(self) -> str:
        return f"{self.version}@{self.revision}"


class MediaUse(models.Model):
    """Repeats, for queries, which files a version's content and shared stimulus refer to."""

    version = models.ForeignKey(ItemVersion, models.PROTECT, related_name="media_uses")
    media = models.ForeignKey(Media, models.PROTECT, related_name="uses")

    class Meta:
        constraints = [models.UniqueConstraint("version", "media", name="media_use_once")]


class IssuedId(Immutable):
    """Every ID ever issued resolves for good, also after its draft was classified anew."""

    bank = models.ForeignKey(Bank, models.PROTECT, related_name="issued_ids")
    text = models.CharField(max_length=120)
    version = models.ForeignKey(ItemVersion, models.PROTECT, related_name="issued_ids")

    class Meta:
        constraints = [models.UniqueConstraint("bank", "text", name="id_issued_once")]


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
