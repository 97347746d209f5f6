"""Uploading items and responses."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.urls import path
from django.utils.translation import gettext_lazy as _

from itembank.banks.permissions import Can
from itembank.imports import orders
from itembank.pages.base import FORM, Visit, attempt, bank_page, bound
from itembank.pages.fields import DayField, FilesField


class ItemsForm(forms.Form):
    sources = FilesField(label=_("Decks or item tables"))
    key_file = forms.FileField(label=_("Key file"), required=False)
    domain = forms.CharField(label=_("Domain"), required=False)
    subdomain = forms.CharField(label=_("Subdomain"), required=False)
    demand = forms.CharField(label=_("Cognitive demand"), required=False)
    skip_faulty = forms.BooleanField(
        label=_("Import the good items of a faulty file"), required=False
    )


class ResponsesForm(forms.Form):
    file = forms.FileField(label=_("File of responses"))
    name = forms.CharField(label=_("Name of the batch"), required=False)
    date = DayField(label=_("Day of the test"), required=False)


@bank_page("items", Can.WRITE, FORM)
def import_items(visit: Visit) -> HttpResponse:
    def start(sources: list[Any], **values: Any) -> HttpResponse:
        return visit.start(orders.items_order(sources, **values))

    form = bound(ItemsForm, visit.request)
    return attempt(form, start) or visit.render(
        "parts/form_page.html", form=form, title=_("Import items"), button=_("Import")
    )


@bank_page("responses", Can.MAINTAIN, FORM)
def import_responses(visit: Visit) -> HttpResponse:
    def start(**values: Any) -> HttpResponse:
        return visit.start(orders.responses_order(**values))

    form = bound(ResponsesForm, visit.request)
    return attempt(form, start) or visit.render(
        "parts/form_page.html", form=form, title=_("Import responses"), button=_("Import")
    )


urlpatterns = [
    path("import/items/", import_items, name="import-items"),
    path("import/responses/", import_responses, name="import-responses"),
]
