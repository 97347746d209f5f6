"""Licences and their evidence."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.urls import path
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from itembank.banks.models import Bank
from itembank.banks.permissions import Can
from itembank.errors import Refusal
from itembank.items.models import ItemVersion
from itembank.items.rights import evidence, terms
from itembank.pages.base import FORM, POST, Visit, attachment, attempt, bank_page, bound
from itembank.pages.fields import DayField


class TermsForm(forms.Form):
    holder = forms.CharField(label=_("Rights holder"), required=False, max_length=1000)
    licence = forms.CharField(
        label=_("Licence"),
        required=False,
        max_length=1000,
        help_text=_("Such as CC BY 4.0, or the name of a contract."),
    )
    purposes = forms.CharField(
        label=_("Permitted purposes"),
        required=False,
        help_text=_("Separated by commas. With none, any purpose is permitted."),
    )
    until = DayField(label=_("Last day of use"), required=False)
    evidence = forms.CharField(
        label=_("Evidence"),
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text=_("Where the permission is on record."),
    )


class LicenceForm(TermsForm):
    revision = forms.IntegerField(widget=forms.HiddenInput, min_value=1, max_value=10**9)


class LicenceField(forms.ModelChoiceField):
    def __init__(self, bank: Bank, **options: Any) -> None:
        super().__init__(bank.rights.order_by("holder", "licence", "pk"), **options)

    def label_from_instance(self, rights: Any) -> str:
        until = rights.until and gettext("until {day}").format(day=rights.until)
        return " · ".join(filter(None, (str(rights), ", ".join(rights.purposes), until))) or "–"


def typed_terms(purposes: str, **others: Any) -> terms.Terms:
    return terms.Terms(purposes=tuple(purposes.split(",")), **others)


@bank_page("rights")
def licences(visit: Visit) -> HttpResponse:
    return visit.render("rights/licences.html", page=visit.paginate(terms.licences(visit.bank)))


@bank_page("rights", Can.MAINTAIN, FORM)
def new_licence(visit: Visit) -> HttpResponse:
    def save(**typed: Any) -> HttpResponse:
        rights = terms.add_licence(visit.actor, visit.bank, typed_terms(**typed))
        return visit.redirect("licence", rights.pk, saying=gettext("The licence is saved."))

    form = bound(TermsForm, visit.request)
    return attempt(form, save) or visit.render(
        "parts/form_page.html",
        form=form,
        title=_("New licence"),
        lead=_("Record it once, and give it to any number of items and pictures."),
        button=_("Save licence"),
    )


@bank_page("rights", methods=FORM, to_post=Can.MAINTAIN)
def licence(visit: Visit, pk: int) -> HttpResponse:
    rights = terms.find_rights(visit.bank, pk)

    def save(revision: int, **typed: Any) -> HttpResponse:
        terms.edit_licence(visit.actor, rights, typed_terms(**typed), revision=revision)
        return visit.redirect("licence", pk, saying=gettext("The licence is saved."))

    now = forms.model_to_dict(rights) | {"purposes": ", ".join(rights.purposes)}
    form = bound(LicenceForm, visit.request, initial=now)
    return attempt(form, save) or visit.render(
        "rights/licence.html",
        rights=rights,
        form=form,
        page=visit.paginate(
            ItemVersion.objects.filter(item__rights=rights, is_latest=True).in_order(), 20
        ),
        limit=evidence.MAX_MEGABYTES,
    )


@bank_page("rights", Can.MAINTAIN, POST)
def add_evidence(visit: Visit, pk: int) -> HttpResponse:
    rights = terms.find_rights(visit.bank, pk)
    if "file" not in visit.request.FILES:
        raise Refusal(gettext("Choose a file."))
    evidence.add_evidence(visit.actor, rights, visit.request.FILES.getlist("file")[0])
    return visit.redirect("licence", pk, saying=gettext("The file is kept as evidence."))


@bank_page("rights", Can.MAINTAIN)
def download_evidence(visit: Visit, pk: int) -> HttpResponse:
    file = evidence.find_evidence(visit.bank, pk)
    return attachment(file.name, evidence.read_evidence(visit.actor, file))


@bank_page("rights", Can.MAINTAIN, POST)
def remove_evidence(visit: Visit, pk: int) -> HttpResponse:
    file = evidence.find_evidence(visit.bank, pk)
    evidence.remove_evidence(visit.actor, file)
    return visit.redirect("licence", file.rights_id, saying=gettext("The file is deleted."))


urlpatterns = [
    path("licences/", licences, name="licences"),
    path("licences/new/", new_licence, name="new-licence"),
    path("licences/<int:pk>/", licence, name="licence"),
    path("licences/<int:pk>/evidence/", add_evidence, name="add-evidence"),
    path("evidence/<int:pk>/", download_evidence, name="evidence"),
    path("evidence/<int:pk>/remove/", remove_evidence, name="remove-evidence"),
]
