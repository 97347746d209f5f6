"""What was said about a table is proposed for the next one with the same headers."""

from collections.abc import Iterable
from typing import Any

from itembank.checksums import checksum
from itembank.imports.models import Kind, PendingImport

_REMEMBERED = ("missing_codes", "values", "day_first", "lowest_score")


def recall(pending: PendingImport, tables: Iterable[list[str]]) -> bool:
    """Adds to its options, once for each set of headers. True if that changed them."""
    before = pending.options
    seen = [_key(table["headers"]) for table in pending.preview.get("tables", ())]
    habits = pending.bank.import_habits.filter(kind=pending.kind, headers__in=map(_key, tables))
    for habit in habits.exclude(headers__in=seen):
        columns = habit.options["columns"] | pending.options.get("columns", {})
        pending.options = habit.options | pending.options | {"columns": columns}
    return pending.options != before


def remember(pending: PendingImport) -> None:
    for table in pending.preview["tables"]:
        habits = pending.bank.import_habits
        key = _key(table["headers"])
        options = _lasting(pending, table["headers"])
        if options != {"columns": {}}:
            habits.update_or_create(kind=pending.kind, headers=key, defaults={"options": options})
        else:
            habits.filter(kind=pending.kind, headers=key).delete()


def _lasting(pending: PendingImport, headers: list[str]) -> dict[str, Any]:
    columns = pending.options.get("columns", {})
    if pending.kind == Kind.ITEMS:
        return {"columns": {name: columns[name] for name in headers if name in columns}}
    if pending.preview["layout"] == "moodle":  # every quiz has a question 1
        roles = {column["header"]: column["role"] for column in pending.preview["columns"]}
        columns = {name: said for name, said in columns.items() if said == roles.get(name)}
    said = {name: pending.options[name] for name in _REMEMBERED if name in pending.options}
    return said | {"columns": columns}


def _key(headers: list[str]) -> str:
    return checksum(sorted(headers))
