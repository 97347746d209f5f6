"""Names for options that say nothing about the key, even if authors always type it first."""

from collections import Counter
from collections.abc import Sequence
from string import ascii_uppercase

from exports.files import table
from exports.snapshot import Item, Snapshot
from itembank.checksums import checksum


def option_ids(item: Item) -> list[str]:
    return _ids("o", item.id, item.content.options)


def row_ids(item: Item) -> list[str]:
    return _ids("r", item.id, item.content.rows)


def option_table(snapshot: Snapshot) -> bytes:
    """Leads from what a player stores back to the bank's option letters and row numbers."""
    rows: list[tuple[str, str, str | None, int | None]] = []
    for item in snapshot.items:
        letters = zip(option_ids(item), ascii_uppercase, strict=False)
        rows += [(item.id, name, letter, None) for name, letter in letters]
        rows += [(item.id, name, None, row) for row, name in enumerate(row_ids(item), 1)]
    return table(["id", "identifier", "option", "row"], rows)


def _ids(prefix: str, item_id: str, texts: Sequence[str]) -> list[str]:
    """From the text and not the place, so that a player may shuffle without giving it away."""
    seen: Counter[str] = Counter()
    ids = []
    for text in texts:
        ids.append(prefix + checksum([item_id, text, seen[text]])[:10])
        seen[text] += 1
    return ids
