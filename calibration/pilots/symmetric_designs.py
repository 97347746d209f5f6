"""Youden squares of useful sizes that have no cyclic difference set.

Each starts as a symmetric design, a table of booklets × items in which any two booklets share
equally many items. Then any two items also meet equally often.
"""

from itertools import product

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import maximum_bipartite_matching

from calibration.labels import Indices
from calibration.parameters import Flags

# The four classes of parallel lines in the plane of nine points: classes × lines × points.
_X, _Y = np.divmod(np.arange(9), 3)
_LINES = np.array([_X, _Y, _X + _Y, _X - _Y])[:, None] % 3 == np.arange(3)[:, None]


def youden_square(items: int, length: int) -> Indices | None:
    """None unless one of the designs here, or its complement, has this size."""
    if build := {25: _nine_of_25, 31: _ten_of_31, 45: _twelve_of_45}.get(items):
        for holds in (design := build()), ~design:
            if holds[0].sum() == length:
                return _in_positions(holds)
    return None


def _in_positions(holds: Flags) -> Indices:
    """A regular bipartite graph splits into perfect matchings (König): one for each position."""
    left, positions = holds.copy(), []
    while left.any():
        positions.append(maximum_bipartite_matching(sparse.csr_array(left), "column"))
        left[np.arange(len(left)), positions[-1]] = False
    return np.column_stack(positions).astype(np.intp)


def _nine_of_25() -> Flags:
    """The plane, and each of its lines twice with halves of three out of four quartets."""
    halves = np.array([[1, 1, -1, -1], [1, -1, 1, -1], [1, -1, -1, 1]])
    conference = np.array([[0, 1, 1, 1], [-1, 0, 1, -1], [-1, -1, 0, 1], [-1, 1, -1, 0]])
    rows = [
        np.append(_LINES[direction, line], sign * np.kron(conference[direction], halves[line]) > 0)
        for direction, line, sign in product(range(4), range(3), (1, -1))
    ]
    return np.array([np.arange(25) < 9, *rows])


def _ten_of_31() -> Flags:
    """Four rings of seven items, through which four booklets are shifted, and three fixed items."""
    pairs, squares = [(1, 6), (2, 5), (3, 4)], (1, 2, 4)
    starts = [([*pairs[n:], *pairs[:n], (3, 5, 6)], [28 + n]) for n in range(3)]
    booklets = [
        [7 * ring + (x + shift) % 7 for ring, some in enumerate(rings) for x in some] + fixed
        for rings, fixed in [*starts, ([squares, squares, squares, (0,)], [])]
        for shift in range(7)
    ]
    booklets += [[*range(7 * ring, 7 * ring + 7), 28, 29, 30] for ring in range(3)]
    return np.array([np.isin(np.arange(31), booklet) for booklet in booklets])


def _twelve_of_45() -> Flags:
    """Five planes. A booklet has a line of another class in each of four, through one point."""
    through = np.zeros((9, 5, 9), dtype=bool)
    through[:, :4] = (_LINES.swapaxes(1, 2) @ _LINES).swapaxes(0, 1)
    return np.concatenate([np.roll(through, shift, axis=1) for shift in range(5)]).reshape(45, 45)
