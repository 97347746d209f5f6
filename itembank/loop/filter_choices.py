"""What the item list's filters offer in one bank."""

from collections.abc import Iterator
from typing import Any

import django_filters as filters
from django import forms
from django.db.models import Q
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from itembank.accounts.models import User
from itembank.banks.models import Bank, Domain
from itembank.errors import some
from itembank.items.models import CustomField, FieldKind
from itembank.items.searchable import searchable


class NameField(forms.ChoiceField):
    """A choice in any letter case, or by one of its `aliases`."""

    def __init__(
        self, choices: Any = (), aliases: dict[str, str] | None = None, **options: Any
    ) -> None:
        super().__init__(choices=[("", _("All")), *choices], **options)
        self.aliases = aliases or {}
        groups = (label if isinstance(label, list) else [(key, label)] for key, label in choices)
        self.known = [str(key) for group in groups for key, _label in group]

    def to_python(self, value: Any) -> str:
        text = str(super().to_python(value))
        spellings = self.aliases | {key: key for key in self.known}
        folded = {searchable(alias): key for alias, key in spellings.items()}
        return spellings.get(text) or folded.get(searchable(text), text)

    def validate(self, value: str) -> None:
        if value and value not in self.known:
            message = gettext("There is no “{name}”. There are: {known}.")
            raise forms.ValidationError(message.format(name=value[:80], known=some(self.known)))


class NameFilter(filters.Filter):
    field_class = NameField


def options_in(bank: Bank, domains: list[Domain], domain: str) -> dict[str, dict[str, Any]]:
    """For each filter's field. With a `domain`, its subdomains and demands also go by number."""
    chosen = [d for d in domains if searchable(domain) in map(searchable, (d.code, d.name))]
    options: dict[str, dict[str, Any]] = {
        "domain": {
            "choices": [(each.code, each.name) for each in domains],
            "aliases": {each.name: each.code for each in domains},
        }
    }
    for name in ("subdomain", "demand"):
        classes = {each: getattr(each, f"{name}s").all() for each in domains}
        options[name] = {
            "choices": [(d.name, [(c.name, c.name) for c in classes[d]]) for d in domains],
            "aliases": {str(c.number): c.name for d in chosen[:1] for c in classes[d]},
        }
    people = User.objects.filter(
        Q(pk__in=bank.memberships.values("user")) | Q(is_superuser=True)
    ).order_by("username")
    holders = bank.rights.exclude(holder="").order_by("holder").distinct()
    for name, texts in {
        "tag": bank.tags.values_list("name", flat=True),
        "author": people.values_list("username", flat=True),
        "holder": holders.values_list("holder", flat=True),
    }.items():
        options[name] = {"choices": [(text, text) for text in texts]}
    return options


def filters_for(field: CustomField) -> Iterator[tuple[str, str, filters.Filter]]:
    """Each with its name and its lookup on the field's values."""
    if field.kind == FieldKind.CHOICE:
        choices = [(text, text) for text in field.choices]
        yield field.key, "folded", NameFilter(label=field.name, choices=choices)
    elif field.kind == FieldKind.TEXT:
        yield field.key, "folded__contains", filters.CharFilter(label=field.name)
    else:
        for end, lookup, label in (("min", "gte", _("{} from")), ("max", "lte", _("{} up to"))):
            each = (
                filters.NumberFilter(label=label.format(field))
                if field.kind == FieldKind.NUMBER
                else filters.DateFilter(
                    label=label.format(field), widget=forms.DateInput({"type": "date"})
                )
            )
            yield f"{field.key}_{end}", f"number__{lookup}", each
