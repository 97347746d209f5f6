"""Changing many items: say what, look at the preview, apply."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.http import HttpResponse
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext
from msgspec import UNSET

from itembank.banks.models import Demand, Subdomain
from itembank.banks.permissions import Can, granted
from itembank.errors import Conflict
from itembank.items.attributes import Attributes, tags_in
from itembank.items.models import Band
from itembank.loop import bulk
from itembank.loop.bulk_jobs import bulk_order
from itembank.loop.filters import ItemFilter
from itembank.pages.attributes import input_for, seconds_input
from itembank.pages.base import POST, Visit, attempt, bank_page
from itembank.pages.finding import back_to_list
from itembank.pages.licences import LicenceField

AT_ONCE = 1000  # items. More than a second or so of work is left to a job.
KEEP = ("", _("Leave as it is"))


def _one_of(label: Any, classes: Iterable[Subdomain | Demand]) -> forms.Field:
    choices = [(each.name, each.name) for each in classes]
    return forms.ChoiceField(label=label, choices=[KEEP, *choices], required=False)


class BulkForm(forms.Form):
    add_tags = forms.CharField(
        label=_("Add tags"), required=False, help_text=_("Separated by commas.")
    )
    remove_tags = forms.CharField(label=_("Remove tags"), required=False)
    band = forms.TypedChoiceField(
        label=_("Expected difficulty"), choices=[KEEP, *Band.choices], coerce=int, required=False
    )
    expected_seconds = seconds_input()

    def __init__(self, data: Any, visit: Visit, domains: set[int]) -> None:
        super().__init__(data)
        self.custom = list(visit.bank.custom_fields.all())
        self.fields |= {field.key: input_for(field, KEEP[1]) for field in self.custom}
        clearable = [(name, self.fields[name].label) for name in list(self.fields)[2:]]
        if len(domains) == 1:
            domain = visit.bank.domains.get(pk__in=domains)
            self.fields["subdomain"] = _one_of(_("Subdomain"), domain.subdomains.all())
            self.fields["demand"] = _one_of(_("Demand"), domain.demands.all())
        self.fields["clear"] = forms.ChoiceField(
            label=_("Remove the value of"), choices=[("", "–"), *clearable], required=False
        )
        self.fields["make_enemies"] = forms.BooleanField(
            label=_("Make them enemies, so that no two meet in one test"), required=False
        )
        if Can.MAINTAIN in granted(visit.actor, visit.bank):
            if visit.bank.rights.exists():
                self.fields["licence"] = LicenceField(
                    visit.bank, label=_("Licence"), required=False, empty_label=KEEP[1]
                )
            self.fields["retire"] = forms.CharField(
                label=_("Retire them, for this reason"), required=False
            )

    def clean_clear(self) -> str:
        if self.cleaned_data.get(name := self.cleaned_data["clear"]):
            raise forms.ValidationError(_("Either give it a value or remove its value."))
        return name

    @property
    def change(self) -> bulk.BulkChange:
        given = {name: value for name, value in self.cleaned_data.items() if value}
        if cleared := given.pop("clear", ""):
            given[cleared] = None
        if "licence" in given:
            given["licence"] = given["licence"].pk
        attributes = Attributes(
            given.pop("band", UNSET),
            given.pop("expected_seconds", UNSET),
            tags_in([given.pop("add_tags", "")]),
            tags_in([given.pop("remove_tags", "")]),
            {field.name: given.pop(field.key) or "" for field in self.custom if field.key in given},
        )
        return bulk.BulkChange(attributes, **given)


@bank_page("items", Can.WRITE, POST)
def bulk_edit(visit: Visit) -> HttpResponse:
    """The address holds the list's filters. They choose the items once, on the first step."""
    posted, listed = visit.request.POST, ItemFilter(visit.bank, visit.request.GET)
    names = posted.getlist("id") or posted.get("ids", "").split()
    versions = listed.checked() if "all" in posted else bulk.named(visit.bank, names)
    domain_of = dict(versions.values_list("structured_id", "item__domain"))
    bulk.check_size(len(domain_of))
    form = BulkForm(posted if "step" in posted else None, visit, set(domain_of.values()))
    context = {"form": form, "chosen": list(domain_of), "query": listed.query}

    def go_on(**_values: Any) -> HttpResponse:
        warning = ""
        if posted["step"] == "apply":
            token = posted.get("token", "")
            if len(domain_of) > AT_ONCE:
                ids, filters = (None, listed.data) if "all" in posted else (names, None)
                return visit.start(bulk_order(ids, filters, form.change, token))
            try:
                applied = bulk.apply(visit.actor, visit.bank, versions, form.change, token)
            except Conflict as conflict:
                warning = str(conflict)
            else:
                return back_to_list(visit, listed.query, changed_news(len(applied.changed)))
        preview = bulk.preview(visit.actor, visit.bank, versions, form.change)
        band = dict(Band.choices).get(form.cleaned_data["band"])
        return visit.render(
            "items/bulk_preview.html", preview=preview, warning=warning, band=band, **context
        )

    answer = attempt(form, go_on) if posted.get("step") in ("preview", "apply") else None
    return answer or visit.render("items/bulk.html", **context)


def changed_news(count: int) -> str:
    news = ngettext("{count:,} item is changed.", "{count:,} items are changed.", count)
    return news.format(count=count)


urlpatterns = [path("bulk-edit/", bulk_edit, name="bulk-edit")]
