"""Forms that ask what a file leaves open, and write the answers into an import's options."""

from collections.abc import Callable, Iterable
from copy import deepcopy
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from itembank.imports.models import PendingImport

Options = dict[str, Any]
Effect = Callable[[Options, Any], None]
MAX_COLUMNS = 1000  # shown of one table


class Questions(forms.Form):
    """Fields are added one by one, each with its effect on the options."""

    use_required_attribute = False

    def __init__(self, pending: PendingImport, data: QueryDict | None) -> None:
        super().__init__(data)
        self.pending, self.preview, self.options = pending, pending.preview, pending.options
        self.general: list[forms.BoundField] = []
        self._effects: dict[str, Effect] = {}
        if len(sheets := self.preview.get("sheets", ())) > 1:
            sheet = self.options.get("sheet") or self.preview.get("sheet", "")
            self.ask(
                "sheet", choice(_("Which sheet is meant?"), zip(sheets, sheets, strict=True), sheet)
            )

    def add(self, name: str, field: forms.Field, effect: Effect) -> forms.BoundField:
        field.required = False
        self.fields[name], self._effects[name] = field, effect
        return self[name]

    def ask(self, name: str, field: forms.Field, effect: Effect | None = None) -> None:
        """About the whole import. By default the answer is the option of that name."""
        self.general.append(self.add(name, field, effect or setting(name)))

    def is_open(self, flag: str, option: str = "") -> bool:
        """A question stays once it is answered, so that the answer can be changed."""
        return flag in self.preview.get("flags", ()) or (option or flag) in self.options

    def answered(self) -> Options:
        options = deepcopy(self.options)
        for name in self.changed_data:
            if not self.fields[name].widget.value_omitted_from_data(self.data, {}, name):
                self._effects[name](options, self.cleaned_data[name])
        return options


def choice(
    label: str,
    choices: Iterable[tuple[Any, Any]],
    initial: Any,
    blank: str | None = None,
    **more: Any,
) -> forms.ChoiceField:
    first = [] if blank == "" else [("", blank or _("Choose…"))]
    return forms.ChoiceField(label=label, choices=[*first, *choices], initial=initial, **more)


def setting(name: str, convert: Callable[[Any], Any] = lambda value: value) -> Effect:
    def effect(options: Options, value: Any) -> None:
        options.pop(name, None)
        if value:
            options[name] = convert(value)

    return effect


def mapping(name: str, key: str) -> Effect:
    def effect(options: Options, value: str) -> None:
        options.setdefault(name, {}).pop(key, None)
        if value:
            options[name][key] = value

    return effect
