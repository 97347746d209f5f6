from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from itembank.accounts.models import User
from itembank.banks.models import Bank, Domain
from itembank.immutable import Immutable


class Source(models.TextChoices):
    CALIBRATED = "calibrated", _("The items that a release would take today")
    PROVISIONAL = "provisional", _("All items, the uncalibrated ones by their expected difficulty")
    PLANNED = "planned", _("A pool that is only planned")


class Simulation(Immutable):
    bank = models.ForeignKey(Bank, models.PROTECT, related_name="simulations")
    domain = models.ForeignKey(Domain, models.PROTECT, related_name="simulations")
    title = models.TextField()
    request = models.JSONField()  # an `orders.Request`
    summary = models.JSONField()  # the single figures
    details = models.JSONField()  # the tables
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return gettext("Simulation {number}: {title}").format(number=self.pk, title=self.title)
