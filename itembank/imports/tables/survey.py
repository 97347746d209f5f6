"""What a CSV file's bytes hold. polars alone reads most files; this finds those that need more."""

from dataclasses import dataclass

import numpy as np

_BLOCK = 2**18  # stays in the processor's cache for all that is asked of it
_LF, _CR, _QUOTE, _SPACE = b'\n\r" '
_FIRST_COMBINING_BYTE = 0xCC  # of U+0300 in UTF-8; all text below that is composed
# In UTF-8 the no-break space starts with the first, and wider spaces with the second or later ones.
_NO_BREAK_BYTE, _FIRST_WIDE_BYTE = 0xC2, 0xE1


@dataclass
class Survey:
    lines: int = 0
    nul: bool = False
    irregular: bool = False  # quotes or line ends are not as a program writes them
    untrimmed: bool = False  # a cell may have spaces around it, or be empty and in quotes
    decomposed: bool = False  # an accent may stand apart from its letter


def survey(data: bytes, delimiter: str) -> Survey:
    found = Survey(lines=int(not data.endswith(b"\n")), untrimmed=b" " in (data[:1], data[-1:]))
    rare_spaces = {*b"\t\v\f", _NO_BREAK_BYTE} - {ord(delimiter)}
    for start in range(0, len(data), _BLOCK):
        # With a byte of overlap on either side, every byte is seen between its neighbours.
        block = data[max(start - 1, 0) : start + _BLOCK + 1]
        codes = np.frombuffer(block, np.uint8)
        highest, feed = codes.max(), codes == _LF
        found.lines += int(np.count_nonzero(feed[bool(start) :][:_BLOCK]))
        found.nul |= b"\0" in block
        found.decomposed |= bool(highest >= _FIRST_COMBINING_BYTE)
        found.untrimmed |= bool(highest >= _FIRST_WIDE_BYTE) or any(s in block for s in rare_spaces)
        if not any(mark in block for mark in (_CR, _QUOTE, _SPACE)):
            continue
        carriage, quote = codes == _CR, codes == _QUOTE
        edge = quote | feed | carriage | (codes == ord(delimiter))
        at_edge = edge[:-2] | edge[2:]
        found.irregular |= bool((carriage[:-1] > feed[1:]).any() or (quote[1:-1] > at_edge).any())
        found.untrimmed |= bool(
            (quote[:-1] & quote[1:]).any() or (at_edge & (codes[1:-1] == _SPACE)).any()
        )
    return found
