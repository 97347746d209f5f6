"""Comparing the stored files with what the database says of them, while both are in use."""

from typing import Any

from django.apps import apps
from django.core.files.storage import default_storage
from django.db import connection

from itembank import files
from itembank.backups.leftovers import abandoned_uploads, marked_names, stored_names
from itembank.backups.schema import named_files

FAULTS = ("missing", "altered", "orphaned", "database")


def verify() -> dict[str, Any]:
    """`unsettled` files are being written or wait to be cleared away, and are no fault."""
    # In this order, a file that arrives meanwhile is either still marked or named already.
    stored = set(stored_names())
    marked = marked_names()
    named = named_files(apps.get_models())
    faults = {name: fault for name in sorted(named) if (fault := _fault(name))}
    still_named = named_files(apps.get_models()) if faults else {}
    found: dict[str, Any] = {"files": len(named), "missing": [], "altered": []}
    for name, fault in faults.items():
        if name in still_named:
            found[fault].append({"file": name, "of": named[name]})
    unnamed = {
        name
        for name in stored - named.keys()
        if not name.startswith((*files.WAITING, files.UNSETTLED)) and default_storage.exists(name)
    }
    return found | {
        "orphaned": [{"file": name} for name in sorted(unnamed - marked)],
        "unsettled": sorted((unnamed & marked) | abandoned_uploads()),
        "database": _database_faults(),
    }


def _fault(name: str) -> str:
    try:
        with default_storage.open(name) as file:
            return "" if files.is_intact(name, file.chunks()) else "altered"
    except FileNotFoundError:
        return "missing"


def _database_faults() -> list[str]:
    if connection.vendor != "sqlite":
        return []
    with connection.cursor() as cursor:
        broken = [text for (text,) in cursor.execute("PRAGMA integrity_check") if text != "ok"]
        dangling = cursor.execute("PRAGMA foreign_key_check").fetchall()
    return broken + [f"{table} {row} → {target}" for table, row, target, _key in dangling]
