"""Form fields that several pages use."""

from typing import Any

from django import forms
from django.core.files import File
from django.utils.translation import gettext_lazy as _

from itembank.banks.models import Bank


class SeveralFilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    widget = SeveralFilesInput

    def clean(self, data: Any, initial: Any = None) -> list[File]:
        clean_one = super().clean
        return [clean_one(file, initial) for file in data or [None]]


class DayField(forms.DateField):
    widget = forms.DateInput(format="%Y-%m-%d", attrs={"type": "date"})


class LinesField(forms.CharField):
    """A list, with one entry on each line."""

    widget = forms.Textarea

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list | tuple) else value

    def clean(self, value: Any) -> list[str]:
        lines = (" ".join(line.split()) for line in super().clean(value).splitlines())
        return list(dict.fromkeys(filter(None, lines)))


def domain_field(bank: Bank, **options: Any) -> forms.ModelChoiceField:
    defaults: dict[str, Any] = {"label": _("Domain"), "empty_label": None}
    return forms.ModelChoiceField(bank.domains.all(), to_field_name="code", **defaults | options)
