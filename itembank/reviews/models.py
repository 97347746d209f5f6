from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from itembank.accounts.models import User
from itembank.banks.models import Demand, Domain, Subdomain
from itembank.immutable import Immutable
from itembank.items.models import Band, ItemVersion


class Approval(Immutable):
    """Belongs to exactly the save that was reviewed."""

    version = models.OneToOneField(ItemVersion, models.PROTECT, related_name="approval")
    revision = models.PositiveIntegerField()
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(auto_now_add=True)


class Task(models.Model):
    """Something about an item version that a person has to look at, such as a flag."""

    version = models.ForeignKey(ItemVersion, models.PROTECT, related_name="tasks")
    kind = models.CharField(max_length=40)
    reason = models.TextField()  # in plain words
    # What it rests on. The same evidence never opens a task twice.
    evidence = models.CharField(max_length=200)
    details = models.JSONField(default=dict)
    opened_at = models.DateTimeField(auto_now_add=True)
    closed_at = models.DateTimeField(null=True)
    closed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    verdict = models.TextField(_("verdict"), blank=True)

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint("version", "kind", "evidence", name="task_once_for_evidence"),
            models.UniqueConstraint(
                "version", "kind", condition=models.Q(closed_at=None), name="one_open_task_of_kind"
            ),
            models.CheckConstraint(
                name="closed_task_has_verdict",
                condition=models.Q(closed_at=None) | ~models.Q(verdict=""),
            ),
        ]

    def __str__(self) -> str:
        return f"{self.version}: {self.kind}"


class Outcome(models.TextChoices):
    SUBMITTED = "in_review", _("Sent for review")
    CHANGES_REQUESTED = "changes_requested", _("Changes requested")
    APPROVED = "approved", _("Approved")


class AboutSave(Immutable):
    """What one person did or said about one save of a version."""

    version = models.ForeignKey(ItemVersion, models.PROTECT, related_name="%(class)ss")
    revision = models.PositiveIntegerField()
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.version}@{self.revision}"


class Step(AboutSave):
    """Sending for review, or a reviewer's decision."""

    outcome = models.CharField(max_length=20, choices=Outcome)
    # The checklist as it read then, split by what the reviewer ticked.
    confirmed = models.JSONField(default=list)
    unconfirmed = models.JSONField(default=list)


class Attempt(AboutSave):
    """A reviewer's own answer, given before seeing the key."""

    answer = models.TextField(blank=True)
    score = models.PositiveSmallIntegerField(null=True)  # None for an essay
    max_score = models.PositiveSmallIntegerField()

    class Meta(AboutSave.Meta):
        constraints = [models.UniqueConstraint("version", "user", name="one_first_answer")]


class Comment(AboutSave):
    """A reply names the first comment of its thread, and only that one is ever resolved."""

    still_changeable = ("resolved",)

    thread = models.ForeignKey("self", models.PROTECT, null=True, related_name="replies")
    text = models.TextField()
    resolved = models.BooleanField(default=False)


class Assignment(models.Model):
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    assigned_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    due = models.DateField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)
    withdrawn_at = models.DateTimeField(null=True)

    class Meta:
        abstract = True

    @property
    def is_overdue(self) -> bool:
        return self.due is not None and self.due < timezone.localdate()


class ReviewAssignment(Assignment):
    """Lasts through requests for changes, until the item is approved or retired."""

    version = models.ForeignKey(ItemVersion, models.PROTECT, related_name="assignments")
    answer_first = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"{self.version} → {self.user.username}"


class WritingAssignment(Assignment):
    domain = models.ForeignKey(Domain, models.PROTECT, related_name="writing_assignments")
    subdomain = models.ForeignKey(Subdomain, models.PROTECT, null=True, related_name="+")
    demand = models.ForeignKey(Demand, models.PROTECT, null=True, related_name="+")
    band = models.PositiveSmallIntegerField(choices=Band, null=True)
    count = models.PositiveSmallIntegerField()
    note = models.TextField(blank=True)

    def __str__(self) -> str:
        kind = ", ".join(str(each) for each in (self.domain, self.subdomain, self.demand) if each)
        return f"{self.count} × {kind}"
