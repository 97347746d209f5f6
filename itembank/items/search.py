"""Full-text search: any part of a word or ID is found, whatever its case and accents.

Both databases index trigrams, SQLite in an FTS5 table and PostgreSQL with pg_trgm. Like the
triggers in `immutable`, the index is put in place after every `migrate`.
"""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection, connections
from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL

from itembank.items.models import FieldValue, IssuedId, Item, ItemVersion, SearchEntry
from itembank.items.searchable import searchable
from itembank.rows import batches, insert

MAX_WORDS = 20
SHORTEST_INDEXED = 3
_TABLE = SearchEntry._meta.db_table
_ADD = "INSERT INTO trigrams(rowid, text) VALUES (NEW.item_id, NEW.text);"
_REMOVE = "INSERT INTO trigrams(trigrams, rowid, text) VALUES ('delete', OLD.item_id, OLD.text);"
_INSTALL = {
    "sqlite": [
        f"CREATE VIRTUAL TABLE IF NOT EXISTS trigrams USING fts5(text, content={_TABLE}, "
        "content_rowid=item_id, columnsize=0, tokenize='trigram case_sensitive 1')",
        # Merging 16 segments at a time, not 4, writes a large import a third faster.
        "INSERT INTO trigrams(trigrams, rank) VALUES ('automerge', 16), ('crisismerge', 32)",
        *(
            f"CREATE TRIGGER IF NOT EXISTS trigrams_{event} AFTER {event} ON {_TABLE} "
            f"BEGIN {body} END"
            for event, body in (("insert", _ADD), ("delete", _REMOVE), ("update", _REMOVE + _ADD))
        ),
    ],
    "postgresql": [
        "CREATE EXTENSION IF NOT EXISTS pg_trgm",
        f"CREATE INDEX IF NOT EXISTS trigrams ON {_TABLE} USING gin (text gin_trgm_ops)",
    ],
}


def install_index(using: str = "default", **_: Any) -> None:
    database = connections[using]
    if _TABLE in database.introspection.table_names():
        with database.cursor() as cursor:
            for statement in _INSTALL[database.vendor]:
                cursor.execute(statement)


def reindex(items: Iterable[Item]) -> None:
    """Call it after a change to anything that is searched."""
    latest = ItemVersion.objects.filter(is_latest=True).select_related("item", "stimulus")
    for keys in batches(sorted(item.pk for item in items), 5000):
        index(list(latest.filter(item__among=keys)))


def index(versions: Sequence[ItemVersion]) -> None:
    """`reindex` for those who hold the items' latest versions."""
    names: dict[int, list[str]] = {version.item_id: [] for version in versions}
    for rows in (
        IssuedId.objects.filter(version__item__among=names).values_list("version__item", "text"),
        Item.tags.through.objects.filter(item__among=names).values_list("item", "tag__name"),
        FieldValue.objects.filter(item__among=names).values_list("item", "text"),
    ):
        for key, text in rows:
            names[key].append(text)
    SearchEntry.objects.filter(item__among=names).delete()
    # FTS5 writes its index out whenever a key is lower than the one before.
    insert(
        SearchEntry, "item text", sorted((v.item_id, _text(v, names[v.item_id])) for v in versions)
    )


def _text(version: ItemVersion, names: list[str]) -> str:
    return f"{searchable(' '.join([*names, version.item.source_id]))} {version.words}"


def words_in(query: str) -> list[str]:
    """What stands in quotation marks is one word."""
    found = re.findall(r'["“„]([^"“”„]+)["“”]|([^\s"“”„]+)', searchable(query))
    return [word for pair in found if (word := "".join(pair).strip())][:MAX_WORDS]


def holding(words: list[str]) -> QuerySet[SearchEntry]:
    """The entries that hold every word."""
    return SearchEntry.objects.filter(*(Q(text__contains=word) for word in words))


def first_holding(words: list[str], limit: int) -> QuerySet[SearchEntry]:
    """From the index, which may stop at `limit`. The words have three characters or more."""
    if connection.vendor != "sqlite":
        return holding(words)
    match = "SELECT rowid FROM trigrams WHERE trigrams MATCH %s LIMIT %s"
    phrases = " ".join(f'"{word}"' for word in words)
    return SearchEntry.objects.filter(pk__in=RawSQL(match, [phrases, limit]))
