"""What a CSV file's bytes hold. polars alone reads most files; this finds those that need more."""

from dataclasses import dataclass

import numpy as np

_BLOCK = 2**18  # stays in the processor's cache for all that is asked of it
_LF, _CR, _QUOTE = b'\n\r"'
_FIRST_COMBINING_BYTE = 0xCC  # of U+0300 in UTF-8; all text below that is composed


@dataclass
class Survey:
    lines: int = 0
    nul: bool = False
    irregular: bool = False  # quotes or line ends are not as a program writes them
    untrimmed: bool = False  # a cell may be in quotes, or have spaces around it
    decomposed: bool = False  # an accent may stand apart from its letter


def survey(data: bytes, delimiter: str) -> Survey:
    found = Survey(lines=int(not data.endswith(b"\n")))
    spaces = [space for space in b' \t\v\f"' if space != ord(delimiter)]
    for start in range(0, len(data), _BLOCK):
        # With a byte of overlap on either side, every byte is seen between its neighbours.
        block = data[max(start - 1, 0) : start + _BLOCK + 1]
        codes = np.frombuffer(block, np.uint8)
        highest = codes.max()
        found.lines += int(np.count_nonzero(codes[bool(start) :][:_BLOCK] == _LF))
        found.nul |= b"\0" in block
        found.decomposed |= bool(highest >= _FIRST_COMBINING_BYTE)
        found.untrimmed |= bool(highest > 127) or any(space in block for space in spaces)
        if _CR in block:
            found.irregular |= bool(((codes[:-1] == _CR) & (codes[1:] != _LF)).any())
        if _QUOTE in block:
            quote = codes == _QUOTE
            edge = quote | (codes == ord(delimiter)) | (codes == _LF) | (codes == _CR)
            found.irregular |= bool((quote[1:-1] & ~(edge[:-2] | edge[2:])).any())
    return found
