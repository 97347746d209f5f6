"""An item's tags, band, time, custom fields and enemies."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.urls import path
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from itembank.banks.permissions import Can
from itembank.items import enemies
from itembank.items.attributes import MAX_SECONDS, Attributes, set_attributes, tags_in
from itembank.items.duplicates import twins_of
from itembank.items.lookup import find_version
from itembank.items.models import Band, CustomField, FieldKind, ItemVersion
from itembank.loop import bulk
from itembank.pages.base import FORM, POST, Visit, attempt, bank_page, bound


def input_for(field: CustomField, nothing: Any = "–") -> forms.Field:
    """Gives text. `nothing` labels a list's empty choice."""
    widgets = {
        FieldKind.CHOICE: forms.Select(choices=[("", nothing), *((c, c) for c in field.choices)]),
        FieldKind.NUMBER: forms.NumberInput({"step": "any"}),
        FieldKind.DATE: forms.DateInput({"type": "date"}),
    }
    widget = widgets.get(FieldKind(field.kind))
    return forms.CharField(label=field.name, required=False, widget=widget)


def seconds_input() -> forms.Field:
    label = _("Expected time in seconds")
    return forms.IntegerField(label=label, required=False, min_value=1, max_value=MAX_SECONDS)


class AttributesForm(forms.Form):
    tags = forms.CharField(label=_("Tags"), required=False, help_text=_("Separated by commas."))
    band = forms.TypedChoiceField(
        label=_("Expected difficulty"),
        choices=[("", _("Not rated")), *Band.choices],
        coerce=int,
        empty_value=None,
        required=False,
        help_text=_("Your judgement. It counts for coverage until the item is calibrated."),
    )
    expected_seconds = seconds_input()


def facts_about(version: ItemVersion) -> dict[str, Any]:
    """For the item's page."""
    item = version.item
    hostile = list(enemies.enemies_of(item))
    twins = twins_of(item.bank, version.content, item.pk)
    return {
        "field_values": item.field_values.select_related("field").order_by("field"),
        "enemies": hostile,
        "twins": [twin for twin in twins if twin.version not in hostile],
    }


@bank_page("items", Can.WRITE, FORM)
def edit_attributes(visit: Visit, id: str) -> HttpResponse:
    version = find_version(visit.bank, id)
    item, fields = version.item, list(visit.bank.custom_fields.all())
    held = tuple(tag.name for tag in item.tags.all())

    def save(
        tags: str, band: int | None, expected_seconds: int | None, **texts: str
    ) -> HttpResponse:
        values = {field.name: texts[field.key] for field in fields}
        change = Attributes(band, expected_seconds, tags_in([tags]), held, values)
        set_attributes(visit.actor, visit.bank, [(item, change)])
        return visit.redirect("item", id, saying=gettext("The details are saved."))

    now = {"tags": ", ".join(held), "band": item.band, "expected_seconds": item.expected_seconds}
    now |= {value.field.key: value.text for value in item.field_values.select_related("field")}
    form = bound(AttributesForm, visit.request, initial=now)
    form.fields |= {field.key: input_for(field) for field in fields}
    return attempt(form, save) or visit.render(
        "parts/form_page.html",
        form=form,
        title=gettext("Details of {id}").format(id=version),
        lead=_("These belong to the item. Changing them starts no new version."),
        button=_("Save details"),
    )


@bank_page("items", Can.WRITE, POST)
def add_enemy(visit: Visit, id: str) -> HttpResponse:
    pair = bulk.named(visit.bank, [id, visit.request.POST.get("enemy", "").strip()])
    enemies.make_enemies(visit.actor, visit.bank, list(pair))
    return visit.redirect("item", id, saying=gettext("The two will not meet in one test."))


@bank_page("items", Can.WRITE, POST)
def remove_enemy(visit: Visit, id: str, enemy: str) -> HttpResponse:
    pair = find_version(visit.bank, id), find_version(visit.bank, enemy)
    enemies.reconcile(visit.actor, visit.bank, *pair)
    return visit.redirect("item", id, saying=gettext("The two may meet in one test again."))


urlpatterns = [
    path("items/<str:id>/details/", edit_attributes, name="edit-attributes"),
    path("items/<str:id>/enemies/", add_enemy, name="add-enemy"),
    path("items/<str:id>/enemies/<str:enemy>/remove/", remove_enemy, name="remove-enemy"),
]
