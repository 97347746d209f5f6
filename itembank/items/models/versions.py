"""An item's versions, and what each save of one leaves behind."""

from functools import cached_property

from django.db import models
from django.db.models import Exists, F, OuterRef, Q
from django.utils.translation import gettext_lazy as _

from itembank.accounts.models import User
from itembank.banks.models import Bank, Demand, Subdomain
from itembank.immutable import Immutable
from itembank.items.content import Content
from itembank.items.formats import MAX_POINTS
from itembank.items.markup import plain
from itembank.items.models.items import Item
from itembank.items.models.rights import Media
from itembank.items.models.stimuli import StimulusVersion
from itembank.items.searchable import searchable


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
            "place", "item_id", "number"
        )

    def current(self) -> "VersionQuerySet":
        """Each item's newest approved version: the one that a release would take."""
        return self.filter(self._is_current())

    def current_or_latest(self) -> "VersionQuerySet":
        return self.filter(Q(is_latest=True) | self._is_current())

    def _is_current(self) -> Q:
        newer = ItemVersion.objects.filter(
            item=OuterRef("item"), edition__gt=OuterRef("edition"), status=Status.APPROVED
        )
        return Q(~Exists(newer), status=Status.APPROVED)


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

    @cached_property
    def words(self) -> str:
        """What the search finds in its title, its shared stimulus and its wording."""
        shared = self.stimulus
        html = "<br>".join((*(shared.pages if shared else ()), *self.content.html))
        return searchable(f"{self.title} {shared.title if shared else ''} {plain(html)}")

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
