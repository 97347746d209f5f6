"""Items that say nearly the same.

Two items are alike by the share of words and word pairs that they have in common (Jaccard). So
that nobody is compared with everybody, each item leaves a few MinHash marks, and is compared only
with those that share the most marks with it.
"""

import re
import struct
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import shake_128
from itertools import pairwise

from itembank.banks.models import Bank
from itembank.items import markup
from itembank.items.content import Content
from itembank.items.models import ItemVersion, Status, WordingMark
from itembank.text import searchable

ALIKE = 0.7
# Each joins two minima, so a pair at ALIKE shares none with a chance of (1 − 0.7²)⁸ = 0.5%.
MARKS = 8
CROWD = 20  # a mark that more items share stands for a stock phrase; only so many are looked at
COMPARED = 5
FEWEST_PIECES = 5
PICTURE_WEIGHT = 8  # a picture counts like four words
_BATCH = 5000
_HASHES = struct.Struct(f"<{2 * MARKS}I")


@dataclass(frozen=True)
class Twin:
    version: ItemVersion
    likeness: float


def pieces_of(content: Content) -> set[str]:
    """Without the instruction and a shared stimulus, which unrelated items have in common.

    No pair spans two options, so their order does not matter.
    """
    html = "\x1e".join((*content.pages, content.question, *content.rows, *content.options))
    pieces = {f"{name} {n}" for name in markup.media_in(html) for n in range(PICTURE_WEIGHT)}
    for text in searchable(markup.plain(html.replace("\x1e", " ¶ "))).split("¶"):
        words = re.findall(r"\w+|[-+−×÷·*/=<>%]", text)
        pieces.update(words, map(" ".join, pairwise(words)))
    return pieces if len(pieces) >= FEWEST_PIECES else set()


def likeness(one: set[str], other: set[str]) -> float:
    return len(one & other) / (len(one | other) or 1)


def marks_of(bank_id: int, pieces: set[str]) -> list[int]:
    hashes = [_HASHES.unpack(shake_128(piece.encode()).digest(_HASHES.size)) for piece in pieces]
    least = list(map(min, zip(*hashes, strict=True)))
    return [(a << 31 ^ b) ^ bank_id for a, b in zip(least[::2], least[1::2], strict=True)]


def remember(versions: Sequence[ItemVersion]) -> None:
    """For their items' latest versions."""
    WordingMark.objects.filter(item__in=[version.item_id for version in versions]).delete()
    WordingMark.objects.bulk_create(
        WordingMark(item_id=version.item_id, value=mark)
        for version in versions
        for mark in marks_of(version.bank_id, pieces_of(version.content))
    )


def twins_of(bank: Bank, content: Content, but: int | None = None) -> list[Twin]:
    """The most alike first. `but` is the key of the item itself. Retired items do not count."""
    pieces = pieces_of(content)
    marks = marks_of(bank.pk, pieces)
    suspects = _suspects(marks, _holders(marks, {but}))
    twins = [Twin(v, likeness(pieces, pieces_of(v.content))) for v in _in_use(bank, suspects)]
    return sorted((t for t in twins if t.likeness >= ALIKE), key=lambda twin: -twin.likeness)


def twins_among(
    bank: Bank, arriving: Sequence[tuple[str, Content]], replaced: set[int]
) -> list[tuple[str, str]]:
    """Each named content that resembles an item of the bank or an earlier one, with that name.

    `replaced` has the keys of the items whose wording is among those arriving.
    """
    marks = [marks_of(bank.pk, pieces_of(content)) for _name, content in arriving]
    holders = _holders({mark for each in marks for mark in each}, replaced)
    suspects = []
    for index, each in enumerate(marks):
        suspects.append(_suspects(each, holders))
        for mark in each:
            holders[mark].append(~index)  # negative, unlike an item's key
    known = {~index: pair for index, pair in enumerate(arriving)}
    held = list({key for keys in suspects for key in keys if key >= 0})
    known |= {v.item_id: (v.structured_id, v.content) for v in _in_use(bank, held)}
    pairs = []
    for (name, content), keys in zip(arriving, suspects, strict=True):
        pieces = pieces_of(content) if keys else set()
        others = (known[key] for key in keys if key in known)
        if twin := next((n for n, c in others if likeness(pieces, pieces_of(c)) >= ALIKE), None):
            pairs.append((name, twin))
    return pairs


def _holders(marks: Iterable[int], but: set[int] | set[int | None]) -> dict[int, list[int]]:
    holders, wanted = defaultdict(list), list(marks)
    for start in range(0, len(wanted), _BATCH):
        rows = WordingMark.objects.filter(value__in=wanted[start : start + _BATCH])
        for mark, item in rows.values_list("value", "item"):
            if item not in but:
                holders[mark].append(item)
    return holders


def _suspects(marks: list[int], holders: dict[int, list[int]]) -> list[int]:
    rarest_first = sorted((holders[mark] for mark in marks), key=len)
    shared = Counter(key for keys in rarest_first for key in keys[-CROWD:])
    return [key for key, _count in shared.most_common(COMPARED)]


def _in_use(bank: Bank, items: list[int]) -> Iterable[ItemVersion]:
    for start in range(0, len(items), _BATCH):
        latest = ItemVersion.objects.filter(item__in=items[start : start + _BATCH], is_latest=True)
        in_use = latest.exclude(status=Status.RETIRED).select_related("item")
        yield from (version for version in in_use if version.bank_id == bank.pk)
