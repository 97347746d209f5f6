from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from itembank.accounts.models import User
from itembank.banks.models import Domain
from itembank.immutable import Immutable
from itembank.items.models import ItemVersion


class ModelName(models.TextChoices):
    """The first two include their partial credit forms."""

    RASCH = "rasch", _("Rasch")
    TWO_PL = "2pl", _("2PL")
    THREE_PL = "3pl", _("3PL")


class Scale(Immutable):
    """A domain's metric, defined by the first parameters adopted in it."""

    domain = models.OneToOneField(Domain, models.PROTECT, related_name="scale")
    defined_by = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.domain.code

    @property
    def state(self) -> "ScaleState":
        return self.states.latest("pk")


class ScaleState(Immutable):
    """What was known of a scale from one moment on. The newest holds."""

    scale = models.ForeignKey(Scale, models.PROTECT, related_name="states")
    mean = models.FloatField(default=0)
    variance = models.FloatField(default=1)
    # [first position, last position, effect in logits] for each band
    position_effects = models.JSONField(default=list)
    # The population's mean and standard deviation in reported points
    reporting_mean = models.FloatField(default=500)
    reporting_sd = models.FloatField(default=100)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="scale_has_spread", condition=Q(variance__gt=0, reporting_sd__gt=0)
            )
        ]


class ParameterRecord(Immutable):
    """One estimate of one version's parameters, with D = 1."""

    version = models.ForeignKey(ItemVersion, models.PROTECT, related_name="parameter_records")
    model = models.CharField(max_length=10, choices=ModelName)
    a = models.FloatField(default=1)
    b = models.FloatField()
    c = models.FloatField(default=0)
    steps = models.JSONField(default=list)  # for items worth several points; b is their mean
    se_a = models.FloatField(null=True)
    se_b = models.FloatField(null=True)
    se_c = models.FloatField(null=True)
    se_steps = models.JSONField(default=list)
    covariance_ab = models.FloatField(null=True)
    n = models.PositiveIntegerField(null=True)
    origin = models.TextField()  # the run or file, in words
    batches = models.JSONField(default=list)  # IDs of the batches it was estimated from
    since = models.CharField(max_length=7, blank=True)  # YYYY-MM, if earlier answers were left out
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [models.Index(name, name=f"record_by_{name}") for name in ("a", "b", "n")]
        constraints = [
            models.CheckConstraint(name="slope_positive", condition=Q(a__gt=0)),
            models.CheckConstraint(name="guessing_is_a_chance", condition=Q(c__gte=0, c__lt=1)),
            models.CheckConstraint(
                name="parameters_fit_model",
                condition=Q(model=ModelName.RASCH, a=1, c=0)
                | Q(model=ModelName.TWO_PL, c=0)
                | Q(model=ModelName.THREE_PL),
            ),
            models.CheckConstraint(
                name="errors_positive", condition=Q(se_a__gt=0) & Q(se_b__gt=0) & Q(se_c__gt=0)
            ),
        ]

    def __str__(self) -> str:
        return str(self.version)


class Adoption(Immutable):
    """A person made the record its version's current one, until the next adoption."""

    still_changeable = ("is_current",)

    version = models.ForeignKey(ItemVersion, models.PROTECT, related_name="adoptions")
    record = models.ForeignKey(ParameterRecord, models.PROTECT, related_name="adoptions")
    is_current = models.BooleanField(default=True)
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    reason = models.TextField(blank=True)
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "version", condition=Q(is_current=True), name="one_current_adoption"
            )
        ]
