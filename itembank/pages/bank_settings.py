"""A bank's name and its `Rules`."""

from typing import Any

import msgspec
from django import forms
from django.http import HttpResponse
from django.urls import path
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from itembank.banks.administration import configure
from itembank.banks.permissions import Can
from itembank.banks.rules import fault_of
from itembank.pages.base import FORM, Visit, attempt, bank_page, bound
from itembank.pages.fields import LinesField


class SettingsForm(forms.Form):
    GROUPS = (
        (_("Review"), "self_approval answer_first checklist rights_warning_days"),
        (_("Scoring and calibration"), "omission_seconds min_answers"),
        (_("Flags"), "min_p max_p min_item_total max_distractor_correlation max_infit dif_alpha"),
        (_("Maintenance"), "drift_size maintenance_days dif_covariates"),
    )

    name = forms.CharField(label=_("Name of the bank"), max_length=200, required=False)
    self_approval = forms.BooleanField(
        label=_("Authors may approve their own items (for a team of one)"), required=False
    )
    answer_first = forms.BooleanField(
        label=_("Reviewers answer an item before they see its key"), required=False
    )
    checklist = LinesField(
        label=_("Review checklist"), required=False, help_text=_("One entry on each line.")
    )
    rights_warning_days = forms.IntegerField(label=_("Warn this many days before rights expire"))
    omission_seconds = forms.FloatField(
        label=_("Seconds on screen from which an unanswered item counts as wrong")
    )
    min_answers = forms.IntegerField(label=_("Answers that an estimate needs to be adopted"))
    min_p = forms.FloatField(label=_("Flag as too hard below this share of right answers"))
    max_p = forms.FloatField(label=_("Flag as too easy above this share of right answers"))
    min_item_total = forms.FloatField(label=_("Flag an item-total correlation below"))
    max_distractor_correlation = forms.FloatField(label=_("Flag a distractor's correlation above"))
    max_infit = forms.FloatField(label=_("Flag a significant infit above"))
    dif_alpha = forms.FloatField(label=_("Significance level for DIF"))
    drift_size = forms.FloatField(label=_("Smallest drift that matters, in logits"))
    maintenance_days = forms.IntegerField(
        label=_("Days between maintenance reports"), help_text=_("With 0, only on request.")
    )
    dif_covariates = forms.CharField(
        label=_("Covariates that maintenance checks for DIF"),
        required=False,
        help_text=_("Column names of your response files, separated by commas."),
    )

    def groups(self) -> list[tuple[Any, list[forms.BoundField]]]:
        return [(title, [self[name] for name in names.split()]) for title, names in self.GROUPS]

    def clean(self) -> None:
        for name, value in list(self.cleaned_data.items()):
            if name != "name" and (fault := fault_of(name, value)):
                self.add_error(name, fault)


@bank_page("settings", Can.MAINTAIN, FORM)
def settings(visit: Visit) -> HttpResponse:
    def save(name: str, **changes: Any) -> HttpResponse:
        configure(visit.actor, visit.bank, changes, name=name or None)
        return visit.redirect("settings", saying=gettext("The settings are saved."))

    now = msgspec.structs.asdict(visit.bank.rules) | {"name": visit.bank.name}
    form = bound(SettingsForm, visit.request, initial=now)
    return attempt(form, save) or visit.render("banks/settings.html", form=form)


urlpatterns = [path("settings/", settings, name="settings")]
