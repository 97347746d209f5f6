"""Tags, custom fields, band and expected time: the item's own, so a change starts no version."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _
from msgspec import UNSET, Struct, UnsetType

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.banks.models import Bank
from itembank.banks.permissions import Can, require
from itembank.errors import Refusal
from itembank.items import search
from itembank.items.custom_fields import field_named, value_of
from itembank.items.markup import one_line
from itembank.items.models import Band, FieldValue, Item, ItemVersion, Tag
from itembank.rows import insert

MAX_SECONDS, MAX_TAGS, LONGEST_TAG = 86_400, 50, 60
Tagging = Item.tags.through
_BANDS = (UNSET, None, *Band.values)


class Attributes(Struct, frozen=True, omit_defaults=True):
    """A change. What is not given stays; None, or an empty text for a field, removes the value."""

    band: int | UnsetType | None = UNSET
    expected_seconds: int | UnsetType | None = UNSET
    add_tags: tuple[str, ...] = ()
    remove_tags: tuple[str, ...] = ()
    fields: dict[str, str] = {}


@dataclass
class Difference:
    """What a change really alters about one item."""

    item: Item
    columns: dict[str, int | None] = field(default_factory=dict)
    added: list[Tag] = field(default_factory=list)
    removed: list[Tag] = field(default_factory=list)
    values: list[FieldValue] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.columns or self.added or self.removed or self.values)

    @property
    def details(self) -> dict[str, Any]:
        listed = {
            "add_tags": [tag.name for tag in self.added],
            "remove_tags": [tag.name for tag in self.removed],
            "fields": {value.field.name: value.text for value in self.values},
        }
        return self.columns | {name: value for name, value in listed.items() if value}


def tags_in(texts: Iterable[str]) -> tuple[str, ...]:
    """Commas, semicolons and line breaks part them."""
    names = (one_line(name) for text in texts for name in re.split(r"[,;\n]", text))
    return tuple({name.casefold(): name for name in names if name}.values())


class Vocabulary:
    """The bank's tags and fields. A tag is the same in any letter case."""

    def __init__(self, bank: Bank) -> None:
        self.bank = bank
        self.tags = {tag.name.casefold(): tag for tag in bank.tags.all()}
        # The rows of a table say much the same, so each thing is worked out once.
        self._field_named = cache(partial(field_named, list(bank.custom_fields.all())))
        self._value_of = cache(value_of)
        self._tags_in = cache(tags_in)

    def check(self, change: Attributes) -> None:
        if change.band not in _BANDS:
            raise Refusal(_("A difficulty band is a number from 1 to 5."))
        seconds = change.expected_seconds
        if isinstance(seconds, int) and not 1 <= seconds <= MAX_SECONDS:
            raise Refusal(_("The expected time is 1 to 86,400 seconds."))
        names = self._tags_in(change.add_tags)
        if len(names) > MAX_TAGS or any(len(name) > LONGEST_TAG for name in names):
            raise Refusal(_("Give up to 50 tags of up to 60 characters, with commas between."))
        self._values(change)

    def differences(self, changes: Sequence[tuple[Item, Attributes]]) -> list[Difference]:
        """One for each change. Nothing is written, and an item may be unsaved."""
        keys = [item.pk for item, _change in changes if item.pk]
        columns = Item.objects.filter(pk__among=keys).values("pk", "band", "expected_seconds")
        now: dict[int, Any] = {row["pk"]: row for row in columns}
        tagged = set(Tagging.objects.filter(item__among=keys).values_list("item", "tag"))
        held = FieldValue.objects.filter(item__among=keys).values_list("item", "field", "text")
        texts = {(item, field): text for item, field, text in held}
        found, previous = [], None
        for item, change in changes:
            if change != previous:
                self.check(previous := change)
                wanted = {"band": change.band, "expected_seconds": change.expected_seconds}
                added = self._tags(change.add_tags)
                removed = [tag for tag in self._tags(change.remove_tags) if tag not in added]
                values = self._values(change)
            difference = Difference(
                item,
                {
                    name: value
                    for name, value in wanted.items()
                    if value is not UNSET and value != now.get(item.pk, {}).get(name)
                },
                [tag for tag in added if (item.pk, tag.pk) not in tagged],
                [tag for tag in removed if (item.pk, tag.pk) in tagged],
                [v for v in values if v.text != texts.get((item.pk, v.field_id), "")],
            )
            found.append(difference)
        return found

    def _tags(self, texts: tuple[str, ...]) -> list[Tag]:
        names = self._tags_in(texts)
        for name in names:
            if name.casefold() not in self.tags:
                self.tags[name.casefold()] = Tag(bank=self.bank, name=name)
        return [self.tags[name.casefold()] for name in names]

    def _values(self, change: Attributes) -> list[FieldValue]:
        texts = {self._field_named(name): text for name, text in change.fields.items()}
        return [self._value_of(field, text) for field, text in texts.items()]


@transaction.atomic
def set_attributes(actor: Actor, bank: Bank, changes: Sequence[tuple[Item, Attributes]]) -> None:
    """The number of queries grows with the kinds of change, and not with the items."""
    require(actor, bank, Can.WRITE)
    bank.lock()
    by_item = {d.item.pk: d for d in Vocabulary(bank).differences(changes) if d}
    _write_columns(by_item.values())
    latest = ItemVersion.objects.filter(item__among=by_item, is_latest=True)
    described = [(v, by_item[v.item_id]) for v in latest.only("structured_id", "item")]
    record_differences(actor, bank, described)
    search.reindex(d.item for d in by_item.values() if d.added or d.removed or d.values)


def record_differences(
    actor: Actor, bank: Bank, described: Sequence[tuple[ItemVersion, Difference]]
) -> None:
    """Writes tags, fields and audit entries. The caller writes the columns and the search."""
    differences = [difference for _version, difference in described]
    _write_tags(bank, differences)
    _write_values(differences)
    audit.record_each(actor, bank, "described", ((v, each.details) for v, each in described))


def _write_columns(differences: Iterable[Difference]) -> None:
    alike = defaultdict(list)
    for difference in differences:
        for name, value in difference.columns.items():
            setattr(difference.item, name, value)
            alike[name, value].append(difference.item.pk)
    for (name, value), keys in alike.items():
        Item.objects.filter(pk__among=keys).update(**{name: value})


def _write_tags(bank: Bank, differences: list[Difference]) -> None:
    new = {tag.name: tag for each in differences for tag in each.added if tag.pk is None}
    Tag.objects.bulk_create(new.values())
    insert(Tagging, "item tag", ((d.item.pk, tag.pk) for d in differences for tag in d.added))
    losers = defaultdict(list)
    for each in differences:
        for tag in each.removed:
            losers[tag.pk].append(each.item.pk)
    for key, items in losers.items():
        Tagging.objects.filter(tag=key, item__among=items).delete()
    bank.tags.filter(pk__among=losers, items=None).delete()


def _write_values(differences: Iterable[Difference]) -> None:
    by_field: dict[int, dict[int, FieldValue]] = defaultdict(dict)
    for difference in differences:
        for value in difference.values:
            by_field[value.field_id][difference.item.pk] = value
    for key, values in by_field.items():
        FieldValue.objects.filter(field=key, item__among=values).delete()
        rows = ((item, v.text, v.folded, v.number) for item, v in values.items() if v.text)
        insert(FieldValue, "item text folded number", rows, field_id=key)
