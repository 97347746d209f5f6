"""Items that say nearly the same.

Two items are alike by the share of words and word pairs that they have in common (Jaccard). So
that nobody is compared with everybody, each item leaves a few MinHash marks, and is compared only
with those that share the most marks with it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from hashlib import shake_128
from itertools import chain, pairwise
from typing import Any
from weakref import WeakKeyDictionary

from django.db.models import QuerySet

from itembank.banks.models import Bank
from itembank.items import markup
from itembank.items.content import Content
from itembank.items.models import ItemVersion, Status, WordingMark
from itembank.items.searchable import searchable
from itembank.rows import insert

ALIKE = 0.7
# Each joins two minima, so a pair at ALIKE shares none with a chance of (1 − 0.7²)⁸ = 0.5%.
MARKS = 8
CROWD = 20  # a mark that more items share stands for a stock phrase; only so many are looked at
COMPARED = 5
FEWEST_MINIMA = 6  # of the 16; a pair at ALIKE has fewer in common with a chance of 0.2%
FEWEST_PIECES = 5
PICTURE_WEIGHT = 8  # a picture counts like four words
_WORD = re.compile(r"\w+|[-+−×÷·*/=<>%]")
# An import needs each content's marks twice: for its report, and to store them.
_known_marks: WeakKeyDictionary[Content, list[int]] = WeakKeyDictionary()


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
    for text in markup.plain(html.replace("\x1e", " ¶ ")).split("¶"):
        words = _WORD.findall(searchable(text))
        pieces.update(words, map(" ".join, pairwise(words)))
    return pieces if len(pieces) >= FEWEST_PIECES else set()


def likeness(one: set[str], other: set[str]) -> float:
    shared = len(one & other)
    return shared / (len(one) + len(other) - shared or 1)


def marks_of(bank_id: int, content: Content) -> list[int]:
    if (marks := _known_marks.get(content)) is None:
        marks = _known_marks[content] = _min_hash(pieces_of(content))
    return [mark ^ bank_id for mark in marks]


def _min_hash(pieces: set[str]) -> list[int]:
    import numpy as np

    if not pieces:
        return []
    hashes = np.frombuffer(b"".join(map(_hashes, pieces)), "<u4")
    least = hashes.reshape(-1, 2 * MARKS).min(axis=0).tolist()
    return [a << 31 ^ b for a, b in zip(least[::2], least[1::2], strict=True)]


@lru_cache(maxsize=2**15)
def _hashes(piece: str) -> bytes:
    return shake_128(piece.encode()).digest(8 * MARKS)


def remember(versions: Sequence[ItemVersion]) -> None:
    """For their items' latest versions."""
    WordingMark.objects.filter(item__among=[version.item_id for version in versions]).delete()
    marks = ((mark, v.item_id) for v in versions for mark in marks_of(v.bank_id, v.content))
    insert(WordingMark, "value item", marks)


def twins_of(bank: Bank, content: Content, but: int | None = None) -> list[Twin]:
    """The most alike first. `but` is the key of the item itself. Retired items do not count."""
    if not (marks := marks_of(bank.pk, content)):
        return []
    newest = WordingMark.objects.order_by("-item_id").values("pk")
    first, *crowds = (_rows(pk__in=newest.filter(value=mark)[: CROWD + 1]) for mark in marks)
    suspects = _suspects(marks, _holders(first.union(*crowds, all=True), {but}))
    pieces = pieces_of(content)
    twins = [Twin(v, likeness(pieces, pieces_of(v.content))) for v in _in_use(bank, suspects)]
    return sorted((t for t in twins if t.likeness >= ALIKE), key=lambda twin: -twin.likeness)


def twins_among(
    bank: Bank, arriving: Sequence[tuple[str, Content]], replaced: set[int]
) -> list[tuple[str, str]]:
    """Each named content that resembles an item of the bank or an earlier one, with that name.

    `replaced` has the keys of the items whose wording is among those arriving.
    """
    marks = [marks_of(bank.pk, content) for _name, content in arriving]
    holders = _holders(_rows(value__among=set(chain(*marks))), replaced)
    suspects = []
    for index, each in enumerate(marks):
        suspects.append(_suspects(each, holders))
        for mark in each:
            holders[mark].append(~index)  # negative, unlike an item's key
    suspects = _likely(marks, suspects)
    known = {~index: pair for index, pair in enumerate(arriving)}
    held = {key for keys in suspects for key in keys if key >= 0}
    known |= {v.item_id: (v.structured_id, v.content) for v in _in_use(bank, held)}
    pieces = lru_cache(maxsize=1000)(lambda key: pieces_of(known[key][1]))
    pairs = []
    for index, keys in enumerate(suspects):
        for key in keys:
            if key in known and likeness(pieces(~index), pieces(key)) >= ALIKE:
                pairs.append((known[~index][0], known[key][0]))
                break
    return pairs


def _rows(**conditions: Any) -> QuerySet[WordingMark, tuple[int, int]]:
    return WordingMark.objects.filter(**conditions).values_list("value", "item")


def _holders(rows: Iterable[tuple[int, int]], but: Container[int | None]) -> dict[int, list[int]]:
    """For each mark, the oldest item first."""
    holders = defaultdict(list)
    for mark, item in sorted(rows):
        if item not in but:
            holders[mark].append(item)
    return holders


def _suspects(marks: list[int], holders: Mapping[int, list[int]]) -> list[int]:
    rarest_first = sorted(filter(None, map(holders.get, marks)), key=len)
    if not rarest_first:
        return []
    shared = Counter(chain.from_iterable(keys[-CROWD:] for keys in rarest_first))
    return sorted(shared, key=shared.__getitem__, reverse=True)[:COMPARED]


def _likely(marks: list[list[int]], suspects: list[list[int]]) -> list[list[int]]:
    """Without those that share a mark by chance, which spares reading their wording."""
    marks_by_key = defaultdict(list, {~index: each for index, each in enumerate(marks)})
    held = {key for keys in suspects for key in keys if key >= 0}
    for mark, item in _rows(item__among=held):
        marks_by_key[item].append(mark)
    return [
        [key for key in keys if len(own & _minima(marks_by_key[key])) >= FEWEST_MINIMA]
        for own, keys in zip(map(_minima, marks), suspects, strict=True)
    ]


def _minima(marks: list[int]) -> set[int]:
    """Nearly the two that each mark was made of, the second ones negative."""
    return {*[mark >> 32 for mark in marks], *[~(mark & 0x7FFFFFFF) for mark in marks]}


def _in_use(bank: Bank, items: Iterable[int]) -> Iterator[ItemVersion]:
    latest = ItemVersion.objects.filter(item__among=items, is_latest=True)
    in_use = latest.exclude(status=Status.RETIRED).select_related("item")
    return (version for version in in_use if version.bank_id == bank.pk)
