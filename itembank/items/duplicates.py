"""Items that say nearly the same.

Two items are alike by the share of words and word pairs that they have in common (Jaccard). So
that nobody is compared with everybody, each item leaves a few MinHash marks, and is compared only
with those that share the most marks with it.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import Any
from weakref import WeakKeyDictionary

from django.db.models import QuerySet

from itembank.banks.models import Bank
from itembank.items import minhash
from itembank.items.content import Content
from itembank.items.minhash import pieces_of, shared_minima
from itembank.items.models import ItemVersion, Status, WordingMark
from itembank.rows import insert

ALIKE = 0.7
CROWD = 20  # a mark that more items share stands for a stock phrase; only so many are looked at
COMPARED = 5
FEWEST_MINIMA = 6  # of the 16; a pair at ALIKE has fewer in common with a chance of 0.2%
# An import needs each content's marks twice: for its report, and to store them.
_known_marks: WeakKeyDictionary[Content, list[int]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Twin:
    version: ItemVersion
    likeness: float


def likeness(one: set[str], other: set[str]) -> float:
    shared = len(one & other)
    return shared / (len(one) + len(other) - shared or 1)


def marks_of(bank: Bank, contents: Sequence[Content]) -> list[list[int]]:
    """For each content. They differ from bank to bank."""
    known = list(map(_known_marks.get, contents))
    new = [content for content, marks in zip(contents, known, strict=True) if marks is None]
    made = dict(zip(new, minhash.marks_of(new), strict=True))
    _known_marks.update(made)
    found = (made[c] if marks is None else marks for c, marks in zip(contents, known, strict=True))
    key = bank.pk
    return [[mark ^ key for mark in marks] for marks in found]


def remember(bank: Bank, versions: Sequence[ItemVersion]) -> None:
    """For their items' latest versions."""
    items = [version.item_id for version in versions]
    WordingMark.objects.filter(item__among=items).delete()
    marks = zip(items, marks_of(bank, [version.content for version in versions]), strict=True)
    insert(WordingMark, "value item", ((mark, item) for item, own in marks for mark in own))


def twins_of(bank: Bank, content: Content, but: int | None = None) -> list[Twin]:
    """The most alike first. `but` is the key of the item itself. Retired items do not count."""
    if not (marks := marks_of(bank, [content])[0]):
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
    marks = marks_of(bank, [content for _name, content in arriving])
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
    for mark, item in _rows(item__among=held).order_by("pk"):
        marks_by_key[item].append(mark)
    return [
        [key for key in keys if shared_minima(own, marks_by_key[key]) >= FEWEST_MINIMA]
        for own, keys in zip(marks, suspects, strict=True)
    ]


def _in_use(bank: Bank, items: Iterable[int]) -> Iterator[ItemVersion]:
    latest = ItemVersion.objects.filter(item__among=items, is_latest=True)
    in_use = latest.exclude(status=Status.RETIRED).select_related("item")
    return (version for version in in_use if version.bank_id == bank.pk)
