"""An item list as a spreadsheet."""

from collections.abc import Iterator
from typing import Any

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.banks.permissions import Can, require
from itembank.items.models import CustomField, FieldKind, ItemVersion
from itembank.loop.filters import ItemFilter
from itembank.parameters.history import current_records
from itembank.parameters.models import ParameterRecord
from itembank.spreadsheets import xlsx_rows

_BATCH = 2000
# The item import reads the first, so the file can be edited and brought back. It skips the rest.
_EDITABLE = ("id", "source_id", "title", "domain", "subdomain", "demand")
_ATTRIBUTES = ("band", "expected_seconds", "tags")
_SHOWN = ("current_status", "answer_format", "wording", "current_key", "held_by", "last_saved")
_PARAMETERS = ("a", "b", "c", "se_b", "n")


def list_as_xlsx(actor: Actor, chosen: ItemFilter) -> bytes:
    """It holds wording and keys, so it is for maintainers, and audited."""
    bank = chosen.bank
    require(actor, bank, Can.MAINTAIN)
    fields = list(bank.custom_fields.all())
    header = [*_EDITABLE, *_ATTRIBUTES, *(field.key for field in fields), *_SHOWN]
    header += [f"irt_{name}" for name in _PARAMETERS]
    keys = list(chosen.checked().values_list("pk", flat=True))
    data = xlsx_rows("Items", header, _rows(keys, fields))
    audit.record(actor, bank, "downloaded a list of", bank, query=chosen.query, items=len(keys))
    return data


def _rows(keys: list[int], fields: list[CustomField]) -> Iterator[list[Any]]:
    loaded = ItemVersion.objects.in_order().prefetch_related("item__tags", "item__field_values")
    for start in range(0, len(keys), _BATCH):
        batch = keys[start : start + _BATCH]
        versions = loaded.in_bulk(batch)
        records = current_records(versions.values())
        yield from (_row(versions[key], fields, records.get(key)) for key in batch)


def _row(
    version: ItemVersion, fields: list[CustomField], record: ParameterRecord | None
) -> list[Any]:
    item, content = version.item, version.content
    values = {value.field_id: value for value in item.field_values.all()}
    cells = {field: "number" if field.kind == FieldKind.NUMBER else "text" for field in fields}
    return [
        *(version.structured_id, item.source_id, version.title, item.domain.code),
        *(version.subdomain.name, version.demand.name),
        *(item.band, item.expected_seconds, ", ".join(tag.name for tag in item.tags.all())),
        *(getattr(values.get(field.pk), cell, None) for field, cell in cells.items()),
        *(version.status, version.format, content.text),
        content.response.key_text if content.response else "",
        item.rights.holder if item.rights else "",
        version.saved_at.date().isoformat(),
        *(getattr(record, name, None) for name in _PARAMETERS),
    ]
