from django.db import models
from django.utils.translation import gettext_lazy as _

from itembank.accounts.models import User
from itembank.banks.models import Bank


class State(models.TextChoices):
    QUEUED = "queued", _("Waiting")
    RUNNING = "running", _("Running")
    DONE = "done", _("Done")
    FAILED = "failed", _("Failed")
    CANCELLED = "cancelled", _("Cancelled")


UNFINISHED = (State.QUEUED, State.RUNNING)


class Job(models.Model):
    # A job of no bank is the installation's, and for its administrators.
    bank = models.ForeignKey(Bank, models.PROTECT, null=True, related_name="jobs")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    kind = models.CharField(max_length=40)
    title = models.TextField()
    arguments = models.JSONField(default=dict)
    uploads = models.JSONField(default=list)  # [name as given, name in storage]
    # A command runs its own job. If the command dies, nobody expects the job to go on.
    foreground = models.BooleanField(default=False)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    progress = models.FloatField(default=0)
    log = models.JSONField(default=list)
    result = models.JSONField(default=dict)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    heartbeat_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.CheckConstraint(name="job_state", condition=models.Q(state__in=State.values)),
            models.CheckConstraint(name="job_progress", condition=models.Q(progress__range=(0, 1))),
            models.CheckConstraint(
                name="job_finished_has_time",
                condition=models.Q(state__in=UNFINISHED) ^ models.Q(finished_at__isnull=False),
            ),
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def finished(self) -> bool:
        return self.state not in UNFINISHED
