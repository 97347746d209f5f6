"""The framework: domains with their subdomains and demands, the ID pattern, and custom fields."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path, reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from itembank.banks.administration import configure
from itembank.banks.frameworks import as_toml, framework_of
from itembank.banks.ids import IdParts
from itembank.banks.models import Domain
from itembank.banks.permissions import Can
from itembank.items import custom_fields
from itembank.items.models import CustomField, FieldKind
from itembank.loop.framework import Classes, remove_domain, save_domain
from itembank.pages.base import FORM, POST, Visit, attachment, attempt, bank_page, bound
from itembank.pages.fields import LinesField

GROUPS = {"subdomains": _("Subdomains"), "demands": _("Cognitive demands")}


def lines_input(label: Any, help_text: Any) -> forms.Field:
    widget = forms.Textarea({"rows": 3})
    return LinesField(label=label, required=False, widget=widget, help_text=help_text)


class PatternForm(forms.Form):
    id_pattern = forms.CharField(
        label=_("ID pattern"),
        help_text=_(
            "Made of {domain}, {number} and {version}, and if you like {position}, {subdomain} and "
            "{demand}. Once the bank has items, a field can only be widened, as in {number:04}. "
            "Existing IDs stay valid."
        ),
    )


class DomainForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=200)
    code = forms.CharField(
        label=_("Code"), max_length=8, help_text=_("The letters that stand for it in item IDs.")
    )

    def __init__(self, *arguments: Any, domain: Domain) -> None:
        super().__init__(*arguments)
        self.initial = {"name": domain.name, "code": domain.code}
        self.fields["code"].disabled = bool(domain.pk) and domain.items.exists()
        self.numbers: dict[str, list[int]] = {}
        for group in GROUPS:
            classes = list(getattr(domain, group).all()) if domain.pk else []
            # One that a colleague added while this form was open is not in it, and stays.
            sent = [c for c in classes if not self.is_bound or f"{group}_{c.number}" in self.data]
            self.numbers[group] = [each.number for each in sent]
            for each in sent:
                self.fields[f"{group}_{each.number}"] = forms.CharField(
                    label=str(each.number), initial=each.name, required=False
                )
            self.fields[group] = lines_input(_("Add"), _("One on each line."))

    def groups(self) -> list[tuple[Any, list[forms.BoundField], forms.BoundField]]:
        return [
            (title, [self[f"{group}_{number}"] for number in self.numbers[group]], self[group])
            for group, title in GROUPS.items()
        ]

    def classes(self, group: str) -> Classes:
        names = {number: self.cleaned_data[f"{group}_{number}"] for number in self.numbers[group]}
        return Classes(names, self.cleaned_data[group])


class FieldForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=custom_fields.LONGEST_NAME)
    kind = forms.ChoiceField(label=_("Kind"), choices=FieldKind.choices)
    choices = lines_input(_("Choices"), _("For “One of a list”: one on each line."))


@bank_page("framework", Can.MAINTAIN, FORM)
def framework(visit: Visit) -> HttpResponse:
    def save(id_pattern: str) -> HttpResponse:
        configure(visit.actor, visit.bank, {}, id_pattern=id_pattern)
        return visit.redirect("framework", saying=gettext("The ID pattern is saved."))

    form = bound(PatternForm, visit.request, initial={"id_pattern": visit.bank.id_pattern})
    domains = list(visit.bank.domains.prefetch_related("subdomains", "demands"))
    return attempt(form, save) or visit.render(
        "banks/framework.html",
        form=form,
        domains=domains,
        example=visit.bank.ids.format(IdParts(domains[0].code, 7, 1, 1, 1, 1)),
        fields=visit.bank.custom_fields.all(),
    )


@bank_page("framework", Can.MAINTAIN)
def download(visit: Visit) -> HttpResponse:
    return attachment("framework.toml", as_toml(framework_of(visit.bank)).encode())


@bank_page("framework", Can.MAINTAIN, FORM)
def edit_domain(visit: Visit, code: str | None = None) -> HttpResponse:
    domain = visit.bank.domain(code) if code else Domain(bank=visit.bank)
    form = bound(DomainForm, visit.request, domain=domain)

    def save(code: str, name: str, **_names: str) -> HttpResponse:
        save_domain(visit.actor, domain, code, name, *map(form.classes, GROUPS))
        return visit.redirect("framework", saying=gettext("The domain is saved."))

    return attempt(form, save) or visit.render("banks/domain.html", form=form, domain=domain)


@bank_page("framework", Can.MAINTAIN, POST)
def delete_domain(visit: Visit, code: str) -> HttpResponse:
    remove_domain(visit.actor, visit.bank.domain(code))
    return visit.redirect("framework", saying=gettext("The domain is removed."))


@bank_page("framework", Can.MAINTAIN, FORM)
def edit_field(visit: Visit, pk: int | None = None) -> HttpResponse:
    fields = visit.bank.custom_fields
    field = get_object_or_404(fields, pk=pk) if pk else CustomField(bank=visit.bank)
    now = {"name": field.name, "kind": field.kind, "choices": field.choices}

    def save(name: str, kind: str, choices: list[str]) -> HttpResponse:
        custom_fields.save_field(visit.actor, field, name, kind, choices)
        return visit.redirect("framework", saying=gettext("The field is saved."))

    form = bound(FieldForm, visit.request, initial=now)
    return attempt(form, save) or visit.render(
        "banks/field.html",
        form=form,
        title=now["name"] or _("New field"),
        removal=pk and reverse("remove-field", args=[visit.bank.slug, pk]),
    )


@bank_page("framework", Can.MAINTAIN, POST)
def delete_field(visit: Visit, pk: int) -> HttpResponse:
    custom_fields.remove_field(visit.actor, get_object_or_404(visit.bank.custom_fields, pk=pk))
    return visit.redirect("framework", saying=gettext("The field is removed."))


urlpatterns = [
    path("framework/", framework, name="framework"),
    path("framework.toml", download, name="download-framework"),
    path("framework/new-domain/", edit_domain, name="new-domain"),
    path("framework/domains/<str:code>/", edit_domain, name="edit-domain"),
    path("framework/domains/<str:code>/remove/", delete_domain, name="remove-domain"),
    path("framework/new-field/", edit_field, name="new-field"),
    path("framework/fields/<int:pk>/", edit_field, name="edit-field"),
    path("framework/fields/<int:pk>/remove/", delete_field, name="remove-field"),
]
