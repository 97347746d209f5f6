"""An item's wording as words and word pairs, and the MinHash marks that stand for those.

Banks store the marks, so a change to them needs a migration that makes them anew.
"""

import re
from collections.abc import Iterable, Sequence
from hashlib import shake_128
from itertools import chain, pairwise
from operator import xor
from zlib import crc32

from itembank.items import markup
from itembank.items.content import Content
from itembank.items.searchable import searchable
from itembank.rows import batches

# Each joins two minima, so items 70% alike share none with a chance of (1 − 0.7²)⁸ = 0.5%.
MARKS = 8
FEWEST_PIECES = 5
PICTURE_WEIGHT = 8  # a picture counts like four words
_GAP = "`"  # no pair spans it, so the order of the options does not matter
_WORD = re.compile(rf"\w+|[-+−×÷·*/=<>%{_GAP}]")
_BITS = 31  # of a minimum, so that two fit a signed column of 64
_LOW = 2**_BITS - 1


def pieces_of(content: Content) -> set[str]:
    words = _words(content)
    pieces = {*words, *(" ".join(pair) for pair in pairwise(words) if _GAP not in pair)} - {_GAP}
    return pieces if len(pieces) >= FEWEST_PIECES else set()


def marks_of(contents: Iterable[Content]) -> list[list[int]]:
    """For each content. One without words has none."""
    return [marks for some in batches(contents, 500) for marks in _marks([*map(_words, some)])]


def shared_minima(one: Sequence[int], other: Sequence[int]) -> int:
    """Of the 16 that the marks of two contents were made of."""
    return sum([(bits <= _LOW) + (not bits & _LOW) for bits in map(xor, one, other)])


def _words(content: Content) -> list[str]:
    """Without the instruction and a shared stimulus, which unrelated items have in common."""
    html = f" {_GAP} ".join((*content.pages, content.question, *content.rows, *content.options))
    words = _WORD.findall(searchable(markup.plain(html)))
    for name in markup.media_in(html):
        words += [word for n in range(PICTURE_WEIGHT) for word in (_GAP, f"{name} {n}")]
    return [*words, _GAP]


def _marks(texts: Sequence[list[str]]) -> list[list[int]]:
    """Only words are hashed one by one. Pairs and minima follow for all texts at once."""
    import numpy as np

    hashes = np.fromiter(map(crc32, map(str.encode, chain.from_iterable(texts))), np.uint64)
    is_word = hashes != crc32(_GAP.encode())
    pairs = np.where(np.roll(is_word, -1), hashes | np.roll(hashes, -1) << 32, hashes)
    pieces = np.stack([hashes, pairs], axis=1)[is_word].ravel()
    starts = np.cumsum([0, *map(len, texts[:-1])])
    sizes = 2 * np.add.reduceat(is_word, starts)
    # CRCs of similar words are related, which the finaliser of SplitMix64 undoes.
    pieces = (pieces ^ pieces >> 30) * 0xBF58476D1CE4E5B9
    pieces = (pieces ^ pieces >> 27) * 0x94D049BB133111EB
    pieces ^= pieces >> 31
    firsts = (np.cumsum(sizes) - sizes)[sizes > 0]
    factors = np.frombuffer(shake_128(b"marks").digest(16 * MARKS), "<u8") | 1
    least = np.array([np.minimum.reduceat(pieces * factor, firsts) for factor in factors])
    least >>= 64 - _BITS
    rows = iter((least[::2] << _BITS | least[1::2]).T.tolist())
    return [next(rows) if size else [] for size in sizes]
