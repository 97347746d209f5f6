"""Spreading large sums over the processor's cores. numpy and scipy let other threads run."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, reduce
from importlib import import_module
from itertools import pairwise
from typing import Self, TypeVar

import numpy as np
from scipy import sparse
from threadpoolctl import ThreadpoolController

from calibration.items import Floats

Part = TypeVar("Part")
Result = TypeVar("Result")
MOST_THREADS = 4
FEWEST_PARTS = 4


@cache
def blas() -> ThreadpoolController:
    import_module("scipy.linalg")  # it brings a BLAS of its own, which must be loaded to be found
    return ThreadpoolController().select(user_api="blas")


def in_threads(work: Callable[[Part], Result], parts: Iterable[Part]) -> list[Result]:
    """The results in order, so that sums of them do not depend on the number of cores."""
    parts = list(parts)
    if len(parts) < FEWEST_PARTS:
        return list(map(work, parts))
    with blas().limit(limits=1), ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as pool:
        return list(pool.map(work, parts))


def slices(length: int, size: int) -> list[slice]:
    return [slice(start, start + size) for start in range(0, length, size)]


@dataclass(frozen=True)
class RowParts:
    """A large sparse matrix, or its transpose, that multiplies in several threads."""

    parts: list[tuple[slice, sparse.csr_array]]
    transposed: bool = False

    @classmethod
    def of(cls, matrix: sparse.csr_array) -> Self:
        bounds = np.linspace(0, matrix.shape[0], MOST_THREADS + 1, dtype=int)
        return cls([(slice(*ends), matrix[slice(*ends)]) for ends in pairwise(bounds)])

    @property
    def T(self) -> Self:
        return replace(self, transposed=not self.transposed)

    def __matmul__(self, other: Floats) -> Floats:
        if self.transposed:
            return reduce(np.add, in_threads(lambda part: part[1].T @ other[part[0]], self.parts))
        product = np.empty((self.parts[-1][0].stop, *other.shape[1:]))
        in_threads(lambda part: np.copyto(product[part[0]], part[1] @ other), self.parts)
        return product
