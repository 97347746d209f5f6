"""Three ways to invert the observed information, of which none forms the inverse."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse
from scipy.linalg import orth
from scipy.linalg.lapack import dpotrf, dtrtri

from calibration.information import Information
from calibration.items import Floats
from calibration.labels import Indices
from calibration.missing_information import Gradients, Singles
from calibration.parameters import Flags
from calibration.threads import slices

LARGE = 0.4  # eigenvalues of E from this size on are found one by one
WIDTHS = (8, 16, 32, 64)
FEWEST_STEPS, MOST_STEPS = 3, 15
PROBES, MOST_PROBES = 8, 128
PRECISION = 0.01  # of a variance, and so half as much of its standard error


class Undetermined(Exception):
    """The information is not positive definite, and these columns are to blame."""

    def __init__(self, columns: Indices) -> None:
        self.columns = columns


@dataclass(frozen=True)
class Factored:
    """The inverse is root·rootᵀ. Time grows with the cube of its size, memory with the square."""

    root: Floats | Singles

    @classmethod
    def of(cls, information: Information) -> Self:
        columns = np.arange(len(information.block))
        everyone = np.ones(information.posterior.design.persons, dtype=bool)
        return cls(_root_of_inverse(information.dense(columns, everyone), columns))

    def blocks(self, columns: Indices) -> Floats:
        chunks = np.array_split(columns, 1 + columns.size * self.root.shape[1] // 4_000_000)
        return np.concatenate([(rows := self.root[each]) @ rows.swapaxes(1, 2) for each in chunks])

    def times(self, vectors: Floats | Singles) -> Floats:
        return self.root @ (self.root.T @ vectors)


@dataclass(frozen=True)
class Groups:
    """Each person's group, and for each parameter the one group that it concerns, or else −1.

    `contrasts` × parameters has the weighted sums whose covariances will be asked for.
    """

    of_person: Indices
    of_parameter: Indices
    contrasts: sparse.csr_array

    def select(self, parameters: Flags) -> Self:
        kept = np.flatnonzero(parameters)
        return replace(
            self, of_parameter=self.of_parameter[kept], contrasts=self.contrasts[:, kept]
        )

    @property
    def widest(self) -> int:
        """The most parameters that concern one group, the shared ones included."""
        shared, *own = np.bincount(self.of_parameter + 1, minlength=2).tolist()
        return shared + max(own)

    @property
    def memory(self) -> int:
        """The bytes that `Grouped` needs: for what it keeps, and to work on one group."""
        return 4 * int((self.of_parameter < 0).sum()) * len(self.of_parameter) + 20 * self.widest**2


@dataclass(frozen=True)
class Grouped:
    """For parameters of which most concern one group, as in DIF. It is exact, like `Factored`.

    Given the shared parameters the groups are independent, so each is inverted by itself. Of its
    inverse only the diagonal is kept, and what it makes of the contrasts.
    """

    variances: Floats
    own: list[tuple[Indices, Floats, Floats]]  # columns, a basis of the contrasts, and its image
    shared: Factored  # what the shared parameters add

    @classmethod
    def of(cls, information: Information, groups: Groups) -> Self:
        shared = np.flatnonzero(groups.of_parameter < 0)
        complete = information.complete[shared][:, shared].toarray()
        loadings = np.zeros((len(groups.of_parameter), len(shared)), np.float32)
        loadings[shared, np.arange(len(shared))] = 1
        variances, own, schur = np.zeros(len(loadings)), [], complete.copy()
        for group in np.unique(groups.of_person):
            columns = np.flatnonzero(groups.of_parameter == group)
            matrix = information.dense(np.append(columns, shared), groups.of_person == group)
            ours, theirs = slice(len(columns)), slice(len(columns), None)
            root = _root_of_inverse(matrix[ours, ours], columns)
            pull = root.T @ matrix[ours, theirs]
            schur += matrix[theirs, theirs] - complete - pull.T @ pull
            loadings[columns] = -(root @ pull)
            variances[columns] = np.einsum("ij,ij->i", root, root)
            basis = orth(groups.contrasts[:, columns].toarray().T)
            own.append((columns, basis, root @ (root.T @ basis)))
            del matrix, root, pull  # before the next group's are made
        root = _root_of_inverse(schur, shared).astype(np.float32)
        for some in slices(len(loadings), 1000):  # in place, as this may be the largest array
            loadings[some] = loadings[some] @ root
        return cls(variances, own, Factored(loadings))

    def blocks(self, columns: Indices) -> Floats:
        """Each row of `columns` must hold at most one parameter of each group."""
        own = self.variances[columns, None] * np.eye(columns.shape[1])
        return self.shared.blocks(columns) + own

    def times(self, vectors: Floats) -> Floats:
        """Each vector must be a combination of the contrasts and the shared parameters."""
        product = self.shared.times(vectors.astype(np.float32)).astype(float)
        for columns, basis, image in self.own:
            product[columns] += image @ (basis.T @ vectors[columns])
        return product


def _root_of_inverse(matrix: Floats, columns: Indices) -> Floats:
    """May overwrite `matrix`, which is the information of `columns`."""
    if not matrix.size:
        return matrix
    root, failed = dpotrf(matrix.T, lower=True, overwrite_a=True)
    if failed:
        raise Undetermined(columns[[failed - 1]])
    return dtrtri(root, lower=True, overwrite_c=True)[0].T


@dataclass(frozen=True)
class Coupling:
    """E, where the information is I − E in units in which each item's own block is I."""

    complete: sparse.csr_array
    gradients: Gradients
    units: sparse.csr_array

    @classmethod
    def of(cls, information: Information) -> Self:
        block = information.block
        order = np.argsort(block, kind="stable")
        slot = np.empty_like(block)
        slot[order] = np.arange(len(block)) - np.searchsorted(block[order], block[order])
        columns = np.full((block.max() + 1, slot.max() + 1), -1)
        columns[block, slot] = np.arange(len(block))
        row, column = np.broadcast_arrays(columns[:, :, None], columns[:, None])
        used = (row >= 0) & (column >= 0)
        places = row[used], column[used]

        def symmetric(products: Floats) -> sparse.csr_array:
            matrix = sparse.csr_array((products[columns][used], places))
            return (matrix + matrix.T) / 2

        gradients = Gradients.of(information.posterior, information.terms, block, slot)
        complete = information.complete - symmetric(gradients.own_rest)
        own = np.tile(np.eye(columns.shape[1]), (len(columns), 1, 1))
        own[used] = (complete - symmetric(gradients.own))[places]
        values, vectors = np.linalg.eigh(own)
        if (flat := values[:, 0] <= 0).any():
            raise Undetermined(np.flatnonzero(flat[block]))
        roots = (vectors / np.sqrt(values)[:, None]) @ vectors.swapaxes(1, 2)
        return cls(complete, gradients, sparse.csr_array((roots[used], places)))

    def times(self, vectors: Floats) -> Floats:
        scaled = self.units @ vectors
        return vectors - self.units @ (self.complete @ scaled - self.gradients.times(scaled))


@dataclass(frozen=True)
class Spectral:
    """For a large pool of which each person saw little. It takes time in step with the answers.

    (I − E)⁻¹ = I + E + E²(I − E)⁻¹. E is 0 within an item. The last term is large along a few
    eigenvectors, such as a shift and a stretch of the scale. Elsewhere it is about E², and so small
    that a few random vectors measure it well enough.
    """

    coupling: Coupling
    loadings: Floats  # their outer product is the last term

    @classmethod
    def of(cls, information: Information) -> Self | None:
        """None where the items hang together too closely, as in a long chain of booklets."""
        coupling, rng = Coupling.of(information), np.random.default_rng(0)
        if (found := _large_eigenpairs(coupling, rng)) is None:
            return None
        values, vectors = found
        if (flat := values >= 1).any():
            raise Undetermined(np.abs(vectors[:, flat]).argmax(axis=0))
        if (rest := _root_of_rest(coupling, vectors, rng)) is None:
            return None
        large = vectors * (values / np.sqrt(1 - values))
        return cls(coupling, coupling.units @ np.hstack([large, rest]))

    def blocks(self, columns: Indices) -> Floats:
        """Each row of `columns` must lie within one item."""
        row, column = np.broadcast_arrays(columns[:, :, None], columns[:, None])
        own = (self.coupling.units @ self.coupling.units)[row.ravel(), column.ravel()]
        loadings = self.loadings[columns]
        return own.reshape(row.shape) + loadings @ loadings.swapaxes(1, 2)

    def times(self, vectors: Floats) -> Floats:
        units, loadings = self.coupling.units, self.loadings
        scaled = units @ vectors
        return units @ (scaled + self.coupling.times(scaled)) + loadings @ (loadings.T @ vectors)


def _large_eigenpairs(coupling: Coupling, rng: np.random.Generator) -> tuple[Floats, Floats] | None:
    """Subspace iteration, widened until a quarter of its eigenvalues are small."""
    size = coupling.units.shape[0]
    image = np.empty((size, 0))
    for width in WIDTHS:
        image = np.hstack([image, rng.normal(size=(size, width - image.shape[1]))])
        for step in range(1, MOST_STEPS + 1):
            basis = np.linalg.qr(image)[0]
            image = coupling.times(basis)
            values, rotation = np.linalg.eigh(basis.T @ image)
            vectors, image = basis @ rotation, image @ rotation
            lengths = np.linalg.norm(image, axis=0)
            large = lengths > LARGE
            if large.mean() > 0.75:
                break
            # An eigenvalue is off by about its squared residual, and counts by 1 / (1 − λ).
            settled = lengths**2 - values**2 < PRECISION * np.abs(1 - values)
            # A large one would by now have outgrown the small ones, from its share of the start.
            share = np.sqrt(width / size) * (2 * LARGE / lengths[~large].max()) ** (step - 1)
            if step >= FEWEST_STEPS and share > 2 and settled[large].all():
                return values[large], vectors[:, large]
    return None


def _root_of_rest(coupling: Coupling, vectors: Floats, rng: np.random.Generator) -> Floats | None:
    """Columns whose outer product is on average E², apart from the eigenvectors given."""
    images, wanted = np.empty((len(vectors), 0)), PROBES
    while images.shape[1] < wanted:
        if wanted > MOST_PROBES and images.shape[1] > PROBES:
            return None
        probes = rng.choice([-1.0, 1.0], (len(vectors), PROBES))
        images = np.hstack([images, coupling.times(probes - vectors @ (vectors.T @ probes))])
        # A mean of k squares has the relative error √(2 / k).
        wanted = 2 * (np.quantile((images**2).mean(axis=1), 0.99) / PRECISION) ** 2
    return images / np.sqrt(images.shape[1])
