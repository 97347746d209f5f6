"""The fields that a bank adds to its items."""

import math
import re
from collections.abc import Sequence
from datetime import date

from django.db import transaction
from django.utils.translation import gettext as _

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.banks.permissions import Can, require
from itembank.errors import Conflict, Refusal, some
from itembank.items.markup import one_line
from itembank.items.models import CustomField, FieldKind, FieldValue
from itembank.items.searchable import searchable

MAX_FIELDS, MAX_CHOICES, LONGEST_NAME, LONGEST_VALUE = 30, 200, 60, 300


@transaction.atomic
def save_field(
    actor: Actor, field: CustomField, name: str, kind: str, choices: Sequence[str] = ()
) -> CustomField:
    """Adds or changes it. Nothing that an item holds may become invalid."""
    bank = field.bank
    require(actor, bank, Can.MAINTAIN)
    bank.lock()
    held = set(field.entries.values_list("text", flat=True).distinct()) if field.pk else set()
    if held and kind != field.kind:
        raise Conflict(_("Items have a value for “{name}”, so its kind stays.").format(name=field))
    field.name, field.kind = one_line(name), FieldKind(kind)
    listed = {searchable(text): text for text in map(one_line, choices) if text}
    field.choices = list(listed.values()) if kind == FieldKind.CHOICE else []
    _check(field)
    if field.choices and (lost := sorted(held - set(field.choices))):
        raise Conflict(_("Items still have these values: {values}.").format(values=some(lost)))
    field.save()
    audit.record(actor, bank, "defined the field", field, kind=kind, choices=field.choices)
    return field


def _check(field: CustomField) -> None:
    others = list(field.bank.custom_fields.exclude(pk=field.pk))
    if len(field.name) > LONGEST_NAME or not re.search(r"[^\W_]", field.name):
        raise Refusal(_("A field's name has 1 to 60 characters, with a letter or digit."))
    for other in others:
        if field.key in _keys(other) or other.key in _keys(field):
            raise Conflict(_("The bank has a field “{name}” already.").format(name=other))
    if len(others) >= MAX_FIELDS:
        raise Refusal(_("A bank can have {limit} fields at most.").format(limit=MAX_FIELDS))
    fits = 0 < len(field.choices) <= MAX_CHOICES and max(map(len, field.choices)) <= LONGEST_VALUE
    if field.kind == FieldKind.CHOICE and not fits:
        raise Refusal(_("List 1 to 200 choices of up to 300 characters each."))


def _keys(field: CustomField) -> tuple[str, ...]:
    """The names that its filters may take."""
    return field.key, f"{field.key}_min", f"{field.key}_max"


@transaction.atomic
def remove_field(actor: Actor, field: CustomField) -> None:
    require(actor, field.bank, Can.MAINTAIN)
    field.bank.lock()
    if count := field.entries.count():
        message = _("Items with a value for “{name}”: {count}. Empty it with a bulk edit first.")
        raise Conflict(message.format(name=field, count=count))
    audit.record(actor, field.bank, "removed the field", field)
    field.delete()


def field_named(fields: Sequence[CustomField], name: str) -> CustomField:
    key = CustomField(name=name).key
    if found := next((field for field in fields if field.key == key), None):
        return found
    message = _("The bank has no field “{name}”. It has: {known}.")
    raise Refusal(message.format(name=name[:80], known=", ".join(map(str, fields)) or "–"))


def value_of(field: CustomField, typed: str) -> FieldValue:
    """Unsaved, and in its one spelling. An empty text stands for no value."""
    text, number = one_line(typed), None
    try:
        if len(text) > LONGEST_VALUE:
            raise ValueError(text)
        if text and field.kind == FieldKind.NUMBER:
            number = _number(text)
            text = repr(number).removesuffix(".0")
        elif text and field.kind == FieldKind.DATE:
            day = date.fromisoformat(re.sub(r"[ T]00:00(:00)?$", "", text))
            text, number = day.isoformat(), day.toordinal()
        elif text and field.kind == FieldKind.CHOICE:
            text = field.choices[list(map(searchable, field.choices)).index(searchable(text))]
    except ValueError as error:
        takes = {
            FieldKind.TEXT: _("up to 300 characters"),
            FieldKind.NUMBER: _("a number such as 1250.5"),
            FieldKind.DATE: _("a date such as 2030-12-31"),
            FieldKind.CHOICE: some(field.choices),
        }[FieldKind(field.kind)]
        message = _("“{name}” cannot be “{value}”. It takes: {takes}.")
        raise Refusal(message.format(name=field, value=text[:60], takes=takes)) from error
    return FieldValue(field=field, text=text, folded=searchable(text), number=number)


def _number(text: str) -> float:
    number = float(text.replace(",", "."))
    # 1,250 may be a thousand times more than 1.250.
    if re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text) or not math.isfinite(number):
        raise ValueError(text)
    return number
