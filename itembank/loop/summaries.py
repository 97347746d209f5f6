"""Item versions as plain data, for lists of any length."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import F

from itembank.items import markup
from itembank.items.content import Content
from itembank.items.models import FieldValue, Item, ItemVersion
from itembank.parameters.models import ParameterRecord
from itembank.rows import batches

Summary = dict[str, Any]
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


def summaries(keys: Iterable[int]) -> Iterator[Summary]:
    """In the order of the versions' keys, with four queries for each 5,000."""
    for batch in batches(keys, 5000):
        versions = ItemVersion.objects.filter(pk__among=batch)
        rows = {r[0]: r[1:] for r in versions.values_list("pk", "item", "data", *_COLUMNS.values())}
        tags, fields = _attributes([row[0] for row in rows.values()])
        records = ParameterRecord.objects.filter(version__among=batch, adoptions__is_current=True)
        parameters = {r.pop("key"): r for r in records.values(*PARAMETERS, key=F("version"))}
        for key in batch:
            item, data, *columns = rows[key]
            yield dict(zip(_COLUMNS, columns, strict=True)) | {
                **_wording(Content.from_json(data)),
                "parameters": parameters.get(key),
                "tags": tags[item],
                "custom_fields": fields[item],
            }


def _wording(content: Content) -> Summary:
    response = content.response
    return {
        "pages": len(content.pages),
        "text": content.text,
        "options": [markup.plain(option) for option in content.options],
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
