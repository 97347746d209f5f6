"""Designs made by shifting one booklet through a group, so each item meets each position once."""

import numpy as np

from calibration.exceptions import CalibrationError
from calibration.labels import Indices
from calibration.pilots.difference_sets import difference_set, prime_factors
from calibration.pilots.symmetric_designs import youden_square

MAX_ITEMS = 2000
_STEPS = 4000
_SEARCHED_IN_OTHER_GROUPS = 64  # above so many items a search no longer finds exact designs


def square(items: int, length: int) -> Indices:
    """As many booklets as items: booklets × positions, holding item numbers from 0.

    It is a Youden square if one is known or found. Otherwise pairs of items meet as evenly
    as a search can make them. It is always connected, and the same for the same sizes.
    """
    if not (min(2, items) <= length <= items and 1 <= items <= MAX_ITEMS):
        raise CalibrationError(
            f"A design takes up to {MAX_ITEMS} items, and a booklet from 2 items to all of them."
        )
    if (built := youden_square(items, length)) is not None:
        return built
    minus = _subtraction((items,))
    if members := difference_set(items, length):
        return minus[:, members]
    first, excess = _search(minus, length, kept=2)
    may_be_exact = length * (length - 1) % (items - 1) == 0
    if excess and may_be_exact and items <= _SEARCHED_IN_OTHER_GROUPS:
        other = _subtraction(tuple(prime_factors(items)))
        found, excess = _search(other, length, kept=1)
        if not excess:
            return other[:, found]
    return minus[:, first]


def _subtraction(orders: tuple[int, ...]) -> Indices:
    """The table of x − y in a product of cyclic groups."""
    digits = np.unravel_index(np.arange(np.prod(orders)), orders)
    differences = tuple(np.subtract.outer(digit, digit) for digit in digits)
    return np.asarray(np.ravel_multi_index(differences, orders, mode="wrap"))


def _search(minus: Indices, length: int, kept: int) -> tuple[Indices, int]:
    """A first booklet with even differences, and how far their squared counts exceed the least.

    Its first `kept` members stay. With 0 and 1 among them a cyclic design is connected.
    """
    size, rng = len(minus), np.random.default_rng(0)
    each, extra = divmod(length * (length - 1), size - 1)
    least = (size - 1) * each**2 + extra * (2 * each + 1)
    negative = minus[0]
    doubled = minus[np.arange(size), negative]
    members = np.r_[:kept, kept + rng.permutation(size - kept)[: length - kept]]
    best, lowest = members.copy(), np.iinfo(np.int64).max
    for step in range(_STEPS):
        counts = np.bincount(minus[np.ix_(members, members)].ravel(), minlength=size)
        counts[0] = 0
        if (excess := int(counts @ counts) - least) < lowest:
            best, lowest = members.copy(), excess
        if not lowest or length == kept:
            break
        place = rng.integers(kept, length)
        rest = np.delete(members, place)
        np.subtract.at(counts, np.r_[minus[members[place], rest], minus[rest, members[place]]], 1)
        sums = np.bincount(minus[np.ix_(rest, negative[rest])].ravel(), minlength=size)
        # What each candidate would add to the squared counts, less a constant, and some noise.
        cost = 4.0 * counts[minus[:, rest]].sum(axis=1) + 2 * sums[doubled]
        cost -= rng.gumbel(size=size) * 3 * (1 - step % 500 / 600)
        cost[rest] = np.inf
        members[place] = cost.argmin()
    return best, lowest
