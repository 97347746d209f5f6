from django.db import models
from django.utils.translation import gettext_lazy as _

from itembank.accounts.models import User
from itembank.immutable import Immutable
from itembank.items.models import ItemVersion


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
