from functools import cached_property
from typing import Any

import msgspec
from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from itembank import files
from itembank.accounts.models import User
from itembank.banks.models import Bank, Domain
from itembank.immutable import Immutable
from itembank.parameters.models import ParameterRecord
from itembank.responses.models import Batch


class Kind(models.TextChoices):
    """Each is also the kind of the job that makes such a run."""

    CLASSICAL = "analyze", _("Item analysis")
    CALIBRATION = "calibrate", _("Calibration")
    IMPORTED = "link_parameters", _("Linked parameters")
    DIF = "dif", _("DIF check")
    POSITIONS = "positions", _("Position effects")
    DIMENSIONS = "dimensions", _("Dimension check")
    SCORES = "scores", _("Scores")


WITH_ESTIMATES = (Kind.CALIBRATION, Kind.IMPORTED)


class Basis(models.TextChoices):
    """How a run's estimates stand to the domain's scale."""

    FIRST = "first", _("Not anchored, as the domain had no scale")
    ANCHORED = "anchored", _("Anchored to the scale")
    LINKED = "linked", _("Linked to the scale")
    FREE = "free", _("Free, not on the scale")


class Run(Immutable):
    """One analysis, with all that is needed to repeat it."""

    still_changeable = ("persons_file",)  # emptied when a batch's person data are erased

    bank = models.ForeignKey(Bank, models.PROTECT, related_name="runs")
    domain = models.ForeignKey(Domain, models.PROTECT, null=True, related_name="runs")
    kind = models.CharField(max_length=20, choices=Kind)
    title = models.TextField()
    batches = models.ManyToManyField(Batch, related_name="runs")
    inputs_hash = models.CharField(max_length=64)
    settings = models.JSONField()  # the arguments of its order
    rules = models.JSONField()  # the bank's, as they were
    software = models.JSONField()  # versions by package
    summary = models.JSONField()  # the few figures that lists show
    file = files.StoredFile(max_length=200)  # everything else, as JSON
    persons_file = files.StoredFile(max_length=200, blank=True)  # scores, as Parquet
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    started_at = models.DateTimeField()

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.CheckConstraint(name="run_kind", condition=models.Q(kind__in=Kind.values))
        ]

    def __str__(self) -> str:
        return gettext("Run {number}: {title}").format(number=self.pk, title=self.title)

    @cached_property
    def details(self) -> dict[str, Any]:
        return msgspec.json.decode(files.read(self.file))

    @property
    def basis(self) -> Basis:
        return Basis(self.summary["basis"])

    def row(self, structured_id: str) -> dict[str, Any] | None:
        """What the run found out about one item version."""
        rows = self.details.get("items", ())
        return next((row for row in rows if row["id"] == structured_id), None)


class AdoptedEstimate(Immutable):
    """That a parameter record came from a run."""

    run = models.ForeignKey(Run, models.PROTECT, related_name="adopted")
    record = models.OneToOneField(ParameterRecord, models.PROTECT, related_name="estimate")
