"""Item versions as plain data, for lists of any length."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import msgspec
from django.db.models import F, TextField
from django.db.models.functions import Cast

from itembank.items import markup
from itembank.items.content import Content
from itembank.items.models import FieldValue, Item, ItemVersion
from itembank.parameters.models import ParameterRecord
from itembank.rows import batches

Summary = dict[str, Any]
TextOf = Callable[[str], str]  # from HTML
PARAMETERS = ("model", "a", "b", "c", "steps", "se_a", "se_b", "n", "origin")
_COLUMNS = {
    "id": "structured_id",
    "source_id": "item__source_id",
    "version": "number",
    "revision": "revision",
    "title": "title",
    "status": "status",
    "domain": "item__domain__code",
    "subdomain": "subdomain__name",
    "demand": "demand__name",
    "format": "format",
    "max_score": "max_score",
    "band": "item__band",
    "expected_seconds": "item__expected_seconds",
    "holder": "item__rights__holder",
    "saved_at": "saved_at",
}
_OUTLINE = ("id", "source_id", "title", "status", "format")
_BATCH = 5000
_CONTENT = msgspec.json.Decoder(Content)


def outlines(keys: Iterable[int]) -> Iterator[Summary]:
    """The same order and names as `summaries`, with just what a line of a list shows."""
    for batch in batches(keys, _BATCH):
        yield from _rows(batch, {name: _COLUMNS[name] for name in _OUTLINE})


def summaries(keys: Iterable[int], text_of: TextOf = markup.plain) -> Iterator[Summary]:
    """In the order of the versions' keys, with four queries for each 5,000."""
    # As text, the content is decoded and checked in one step.
    columns = _COLUMNS | {"item": "item", "content": Cast("data", TextField())}
    for batch in batches(keys, _BATCH):
        rows = _rows(batch, columns)
        tags, fields = _attributes([row["item"] for row in rows])
        for row in rows:
            item = row.pop("item")
            row |= _wording(_CONTENT.decode(row.pop("content")), text_of)
            row["tags"], row["custom_fields"] = tags[item], fields[item]
            yield row


def _rows(keys: list[int], columns: Mapping[str, Any]) -> list[Summary]:
    versions = ItemVersion.objects.filter(pk__among=keys).values_list(*columns.values(), "pk")
    rows = {row[-1]: dict(zip(columns, row, strict=False), parameters=None) for row in versions}
    records = ParameterRecord.objects.filter(version__among=keys, adoptions__is_current=True)
    for record in records.values(*PARAMETERS, key=F("version")):
        rows[record.pop("key")]["parameters"] = record
    return [rows[key] for key in keys]


def _wording(content: Content, text_of: TextOf) -> Summary:
    response = content.response
    return {
        "pages": len(content.pages),
        "text": text_of(content.stem),
        "options": list(map(text_of, content.options)),
        "key": response.key_list if response else [],
        "key_text": response.key_text if response else "",
    }


def _attributes(items: list[int]) -> tuple[dict[int, list[str]], dict[int, dict[str, str]]]:
    tags = defaultdict(list)
    tagged = Item.tags.through.objects.filter(item__among=items).order_by("tag__name")
    for item, name in tagged.values_list("item", "tag__name"):
        tags[item].append(name)
    fields: dict[int, dict[str, str]] = defaultdict(dict)
    values = FieldValue.objects.filter(item__among=items)
    for item, name, text in values.values_list("item", "field__name", "text"):
        fields[item][name] = text
    return tags, fields
