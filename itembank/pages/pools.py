from typing import Any

from django import forms
from django.db.models import Count
from django.http import HttpResponse
from django.urls import path
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from itembank.banks.models import Bank, Domain
from itembank.banks.permissions import Can
from itembank.pages.base import FORM, Visit, attempt, bank_page, bound
from itembank.pages.fields import domain_field
from itembank.pools import releases
from itembank.pools.models import Kind


class ScopeForm(forms.Form):
    kind = forms.ChoiceField(label=_("Kind"), choices=Kind.choices)
    purpose = forms.CharField(
        label=_("Purpose"),
        required=False,
        help_text=_("Items whose rights name purposes are taken only for one of those."),
    )

    def __init__(self, *args: Any, bank: Bank, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields = {"domain": domain_field(bank), **self.fields}


class ReleaseForm(ScopeForm):
    name = forms.CharField(label=_("Name"), help_text=_("Such as spring-2027. It cannot change."))


@bank_page("releases")
def release_list(visit: Visit) -> HttpResponse:
    rows = visit.bank.releases.select_related("domain").annotate(size=Count("items"))
    return visit.render("pools/list.html", page=visit.paginate(rows.order_by("-pk")))


@bank_page("releases", Can.MAINTAIN, FORM)
def new_release(visit: Visit) -> HttpResponse:
    def create(domain: Domain, name: str, **options: str) -> HttpResponse:
        release = releases.create_release(visit.actor, domain, name, **options)
        return visit.redirect("release", release.name, saying=gettext("The release is frozen."))

    form = bound(ReleaseForm, visit.request, bank=visit.bank, initial=visit.request.GET.dict())
    return attempt(form, create) or visit.render("pools/new.html", form=form)


@bank_page("releases", Can.MAINTAIN)
def preview(visit: Visit) -> HttpResponse:
    form = ScopeForm(visit.request.GET, bank=visit.bank)
    selection = releases.select_items(**form.cleaned_data) if form.is_valid() else None
    return visit.render("pools/preview.html", selection=selection)


@bank_page("releases")
def release(visit: Visit, name: str) -> HttpResponse:
    found = releases.find_release(visit.bank, name)
    entries = releases.entries_of(found)
    return visit.render(
        "pools/release.html",
        release=found,
        page=visit.paginate(entries),
        withdrawn=releases.withdrawn(entries),
    )


urlpatterns = [
    path("releases/", release_list, name="releases"),
    path("new-release/", new_release, name="new-release"),
    path("new-release/preview/", preview, name="preview-release"),
    path("releases/<str:name>/", release, name="release"),
]
