"""The classical families of cyclic difference sets.

In such a set of k residues modulo v, every other residue is a difference equally often. Its v
shifts are the rows of a Youden square.
"""

from collections.abc import Iterator
from math import isqrt

import numpy as np


def difference_set(v: int, k: int) -> list[int] | None:
    if k >= v - 1:
        return list(range(k))
    if k * (k - 1) % (v - 1):
        return None
    for found in _candidates(v, {k, v - k}):
        for members in (found, set(range(v)) - found):
            if len(members) == k and _is_even(sorted(members), v):
                return sorted(members)
    return None


def prime_factors(number: int) -> list[int]:
    factors = []
    for prime in range(2, isqrt(number) + 1):
        while number % prime == 0:
            factors.append(prime)
            number //= prime
    return factors + [number] * (number > 1)


def _is_even(members: list[int], v: int) -> bool:
    counts = np.bincount(np.subtract.outer(members, members).ravel() % v, minlength=v)
    return bool(np.ptp(counts[1:]) == 0)


def _candidates(v: int, sizes: set[int]) -> Iterator[set[int]]:
    for k in sizes:
        # A projective space over GF(q) has v = qk + 1 points, and k in a hyperplane.
        q = (v - 1) // k
        if q * k + 1 == v and len(set(prime_factors(q))) == 1:
            yield from _singer(v, q)
    match prime_factors(v):
        case [_]:
            for power in (2, 4, 8):
                residues = {pow(x, power, v) for x in range(1, v)}
                yield from (residues, residues | {0})
        case [p, q] if q == p + 2:
            sign = [_legendre(x, p) * _legendre(x, q) for x in range(v)]
            yield {x for x in range(v) if x % q == 0 or sign[x] == 1}


def _legendre(x: int, prime: int) -> int:
    return (pow(x, prime // 2, prime) + 1) % prime - 1


def _singer(v: int, q: int) -> Iterator[set[int]]:
    """A hyperplane is where a maximal-length sequence is 0 for every multiple by GF(q)."""
    factors = prime_factors(v * (q - 1) + 1)
    if set(factors) == set(prime_factors(q)):
        sequence = np.reshape(_maximal_sequence(factors[0], len(factors)), (q - 1, v))
        yield set(np.flatnonzero(~sequence.any(axis=0)).tolist())


def _maximal_sequence(prime: int, degree: int) -> list[int]:
    """One period of a linear recurrence that passes through every state but zero."""
    rng, start = np.random.default_rng(0), [0] * (degree - 1) + [1]
    while True:
        taps = [int(rng.integers(1, prime)), *rng.integers(prime, size=degree - 1).tolist()]
        state = start
        sequence: list[int] = []
        while not sequence or state != start:
            sequence.append(state[0])
            state = [*state[1:], sum(t * s for t, s in zip(taps, state, strict=True)) % prime]
        if len(sequence) == prime**degree - 1:
            return sequence
