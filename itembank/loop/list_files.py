"""An item list as a spreadsheet."""

from typing import Any

from django.utils.timezone import localdate

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.banks.permissions import Can, require
from itembank.items.markup import legible
from itembank.items.models import CustomField, FieldKind
from itembank.loop.filters import ItemFilter
from itembank.loop.summaries import Summary, summaries
from itembank.spreadsheets import xlsx_rows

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
    keys = list(chosen.keys())
    data = xlsx_rows("Items", header, (_row(item, fields) for item in summaries(keys, legible)))
    audit.record(actor, bank, "downloaded a list of", bank, query=chosen.query, items=len(keys))
    return data


def _row(item: Summary, fields: list[CustomField]) -> list[Any]:
    values, parameters = item["custom_fields"], item["parameters"] or {}
    return [
        *(item[name] for name in (*_EDITABLE, "band", "expected_seconds")),
        ", ".join(item["tags"]),
        *(_cell(field, values.get(field.name)) for field in fields),
        *(item[name] for name in ("status", "format", "text", "key_text", "holder")),
        localdate(item["saved_at"]).isoformat(),
        *(parameters.get(name) for name in _PARAMETERS),
    ]


def _cell(field: CustomField, text: str | None) -> str | float | None:
    return float(text) if text and field.kind == FieldKind.NUMBER else text
