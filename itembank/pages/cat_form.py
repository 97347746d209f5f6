"""The form for an adaptive test's settings. Show it with pools/cat_settings.html."""

from collections.abc import Iterator
from typing import Any

import msgspec
from django import forms
from django.utils.translation import gettext_lazy as _

from itembank.errors import Refusal
from itembank.pools.cat_settings import CatSettings

_CHOICES = {
    "estimator": {
        "map": _("Bayes modal (MAP)"),
        "eap": _("Expected a posteriori (EAP)"),
        "wle": _("Weighted likelihood (WLE)"),
        "ml": _("Maximum likelihood (ML)"),
    },
    "content_balance": {
        "equal_subdomains": _("Equal shares for the subdomains"),
        "blueprint": _("The blueprint's shares"),
        "none": _("None"),
    },
    "exposure_control": {
        "none": _("None"),
        "randomesque": _("Random among the best"),
        "randomesque_ties": _("Random among the best, ties drawn at random"),
        "sympson_hetter": _("Sympson–Hetter"),
    },
}
# For each group of settings: the name, label and help of its fields.
_GROUPS = {
    _("When the test stops"): [
        ("min_length", _("Minimum length"), _("No standard error or pass mark ends it sooner.")),
        ("max_se", _("Stop at this standard error"), _("0.33 is usual. Empty: never.")),
        ("max_minutes", _("Time limit in minutes"), _("Empty: none.")),
        ("pass_mark", _("Pass mark (θ)"), _("Stops once pass or fail is certain enough.")),
        ("confidence", _("Confidence for the pass mark"), ""),
    ],
    _("How it starts"): [
        ("start_theta", _("Starting ability (θ)"), ""),
        ("start_among_best", _("First item: one of the best …"), ""),
        ("easy_items", _("Easy opening items"), _("Each has an 80% chance of success.")),
    ],
    _("How it chooses and scores"): [
        ("content_balance", _("Content balance"), ""),
        ("target_chance", _("Target chance of success"), _("0.5 measures best; 0.7 feels kinder.")),
        ("estimator", _("Estimator"), ""),
        ("position_effects", _("Allow for the scale's position effects"), ""),
    ],
    _("How it spreads the items"): [
        ("exposure_control", _("Exposure control"), ""),
        ("among_best", _("Random among the best …"), ""),
        ("max_exposure", _("Sympson–Hetter ceiling"), _("The share of tests an item may be in.")),
        (
            "pretest_slots",
            _("Pretest slots"),
            _("Unscored, on top of the length. Approved items without parameters fill them."),
        ),
        ("rare_slots", _("Slots for rarely seen items"), _("They give the drift watch data.")),
    ],
}
_LENGTH = ("max_length", _("Test length"), _("The most scored items that a person gets."))
_TYPES = {field.name: field.type for field in msgspec.inspect.type_info(CatSettings).fields}  # type: ignore[attr-defined]


class CatSettingsForm(forms.Form):
    """`cleaned_data["cat_settings"]` replaces its fields, so it can be another form's base class.

    `cat_settings` fills the fields, and supplies what has none, such as a blueprint's shares.
    """

    def __init__(self, *args: Any, cat_settings: CatSettings | None = None, **options: Any) -> None:
        super().__init__(*args, **options)
        self.given = (cat_settings or CatSettings()).as_dict()
        self.cat_names = []
        for name, label, help_text in [_LENGTH, *(f for group in _GROUPS.values() for f in group)]:
            self.fields[name] = _field(
                name, label=label, help_text=help_text, initial=self.given[name], required=False
            )
            self.cat_names.append(name)
        if not (self.given["subdomain_shares"] or self.given["demand_shares"]):
            balance: Any = self.fields["content_balance"]
            balance.choices = [choice for choice in balance.choices if choice[0] != "blueprint"]

    def cat_groups(self) -> Iterator[tuple[Any, list[forms.BoundField], bool]]:
        """Each group's title and fields, and whether one has an error or is not the standard."""
        standard = CatSettings().as_dict()
        for title, group in _GROUPS.items():
            fields = [self[name] for name, _label, _help in group]
            yield title, fields, any(f.errors or f.initial != standard[f.name] for f in fields)

    def clean(self) -> dict[str, Any]:
        values = dict(self.given)
        for name in self.cat_names:
            value = self.cleaned_data.pop(name, None)
            if value not in (None, "") or isinstance(_TYPES[name], msgspec.inspect.UnionType):
                values[name] = value
        try:
            self.cleaned_data["cat_settings"] = CatSettings.of(values)
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from None
        return self.cleaned_data


def describe(settings: CatSettings) -> list[tuple[Any, Any]]:
    """The label and value of the length, and of each setting that is not the standard CAT's."""
    values, standard = settings.as_dict(), CatSettings().as_dict()
    rows: list[tuple[Any, Any]] = [(_LENGTH[1], settings.max_length)]
    for name, label, _help in (field for group in _GROUPS.values() for field in group):
        if (value := values[name]) != standard[name]:
            rows.append(
                (label, _("No") if value is False else _CHOICES.get(name, {}).get(value, value))
            )
    return rows


def _field(name: str, **options: Any) -> forms.Field:
    """Takes its limits from the settings' own types."""
    if name in _CHOICES:
        return forms.ChoiceField(choices=_CHOICES[name], **options)
    kind: Any = _TYPES[name]
    if isinstance(kind, msgspec.inspect.BoolType):
        return forms.BooleanField(**options)
    kind = kind.types[0] if isinstance(kind, msgspec.inspect.UnionType) else kind
    number = forms.IntegerField if isinstance(kind, msgspec.inspect.IntType) else forms.FloatField
    return number(min_value=kind.ge, max_value=kind.le, **options)
