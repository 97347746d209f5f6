"""What is known beside the scores: each person's group, and each answer's facet."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from calibration.design import compact
from calibration.items import Floats
from calibration.labels import Indices, index_labels, index_persons
from calibration.parameters import Flags, Populations

FEWEST_FOR_VARIANCE = 10


@dataclass(frozen=True)
class Grouping:
    """Each person's group, and the covariates that add to the group's mean."""

    labels: NDArray[Any]
    of_person: Indices
    covariates: Floats | None = None  # persons × columns
    common_variance: bool = False

    @classmethod
    def of(cls, groups: ArrayLike | None, persons: int) -> Self:
        if groups is None:
            return cls(np.array([None]), np.zeros(persons, dtype=np.intp))
        return cls(*index_persons(groups, "groups", persons))

    def select(self, persons: Indices) -> Self:
        present, of_person = index_labels(self.of_person[persons], "groups")
        covariates = None if self.covariates is None else self.covariates[persons]
        return replace(
            self, labels=self.labels[present], of_person=of_person, covariates=covariates
        )

    def populations(self) -> tuple[Populations, Indices]:
        """One population for each combination of group and covariates, and the group of each."""
        group, of_person = np.arange(len(self.labels)), self.of_person
        design = np.eye(len(group))
        design[:, 0] = 1
        if self.covariates is not None:
            table = np.column_stack([self.of_person, self.covariates])
            distinct, of_person = np.unique(table, axis=0, return_inverse=True)
            group = distinct[:, 0].astype(np.intp)
            # With a covariate such as age, each person may be a population.
            parts = sparse.csr_array(design)[group], sparse.csr_array(distinct[:, 1:])
            design = compact(sparse.hstack(parts, format="csr"))
        return Populations(of_person.ravel(), design, self._variances()[group]), group

    def _variances(self) -> Indices:
        """Each group's variance, the first group's being number 0.

        That of a few persons often goes to 0 or to infinity, so they share the largest group's.
        """
        sizes = np.bincount(self.of_person)
        own = (sizes >= FEWEST_FOR_VARIANCE) & (not self.common_variance)
        owner = np.where(own, np.arange(len(sizes)), sizes.argmax())
        return np.unique(np.where(owner == owner[0], -1, owner), return_inverse=True)[1]


@dataclass(frozen=True)
class Facet:
    """A condition of each answer that shifts the item's difficulty: all alike, or item by item."""

    level: Indices
    levels: int
    by_item: bool

    def select(self, keep: Flags) -> Self:
        return replace(self, level=self.level[keep])
