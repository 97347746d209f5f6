"""What several items share."""

from django.db import models

from itembank.banks.models import Bank
from itembank.immutable import Immutable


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
