"""A blueprint's counts as form fields. Show them with pools/blueprint.html."""

from collections.abc import Iterator, Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from itembank.banks.models import Domain

_SIDES = {
    "subdomains": _("Items of each subdomain"),
    "demands": _("Items of each cognitive demand"),
}


class BlueprintForm(forms.Form):
    """`cleaned_data["blueprint"]` replaces its fields, so it can be another form's base class."""

    def __init__(
        self, *args: Any, domain: Domain, blueprint: Mapping[str, Any], **options: Any
    ) -> None:
        super().__init__(*args, **options)
        self.numbers: dict[str, list[str]] = {side: [] for side in _SIDES}
        for side, numbers in self.numbers.items():
            for each in getattr(domain, side).all():
                numbers.append(str(each.number))
                self.fields[f"{side}-{each.number}"] = forms.IntegerField(
                    label=each.name,
                    min_value=0,
                    required=False,
                    initial=blueprint.get(side, {}).get(str(each.number)),
                )

    def blueprint_groups(self) -> Iterator[tuple[Any, list[forms.BoundField]]]:
        for side, numbers in self.numbers.items():
            yield _SIDES[side], [self[f"{side}-{number}"] for number in numbers]

    def clean(self) -> dict[str, Any]:
        super().clean()
        blueprint: dict[str, dict[str, int]] = {side: {} for side in _SIDES}
        for side, numbers in self.numbers.items():
            for number in numbers:
                if (count := self.cleaned_data.pop(f"{side}-{number}", None)) is not None:
                    blueprint[side][number] = count
        self.cleaned_data["blueprint"] = blueprint
        return self.cleaned_data
