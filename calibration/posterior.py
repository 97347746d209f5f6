"""The E step: each person's posterior on the grid, and the sums that the M step needs."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.linalg.blas import dger

from calibration.curves import Curves
from calibration.design import Design, sum_rows
from calibration.items import Floats
from calibration.parameters import INTERCEPTS, SLOPE, Parameters, Specification

SAFE_LOG = 600


@dataclass(frozen=True)
class Posterior:
    design: Design
    model: Specification
    vector: Floats
    nodes: Floats
    curves: Curves
    heights: Floats  # persons × nodes: proportional to the posterior
    scale: Floats  # for each person, what makes the heights sum to 1
    eap: Floats
    variance: Floats
    log_likelihood: float

    @classmethod
    def at(cls, design: Design, model: Specification, vector: Floats, nodes: Floats) -> Self:
        parameters = model.split(vector)
        curves = Curves.at(model, parameters, nodes)
        joint, constant = _log_joint(design, curves, _log_priors(model, parameters, nodes), nodes)
        constant += _keep_in_range(joint)
        heights = np.exp(joint, out=joint)
        second, first, total = np.vander(nodes, 3).T @ heights.T
        eap = first / total
        log_likelihood = float(np.log(total).sum() + constant)
        variance = np.maximum(second / total - eap**2, 0)
        return cls(
            design, model, vector, nodes, curves, heights, 1 / total, eap, variance, log_likelihood
        )

    @property
    def parameters(self) -> Parameters:
        return self.model.split(self.vector)

    @cached_property
    def weights(self) -> Floats:
        return self.heights * self.scale[:, None]

    @cached_property
    def seen(self) -> Floats:
        """Cells × nodes: the expected number of answers."""
        design = self.design
        if design.booklet is None:
            return design.presented_by_cell @ self.weights
        booklets = design.booklets.shape[0]
        if booklets == 1:
            return design.presented_by_cell * (self.scale @ self.heights)
        return design.presented_by_cell @ sum_rows(
            self.heights, design.booklet, booklets, self.scale
        )

    def cell_derivatives(self) -> tuple[Floats, Floats, Floats]:
        """Each cell's gradient by (a, c, d₁, d₂, …), and its complete-data information.

        The information comes observed and expected, which differ only with guessing.
        """
        design, curves, guessers = self.design, self.curves, self.curves.guessers
        earned = design.scores_by_cell @ (self.weights if guessers.size else self.eap)
        moment = earned @ self.nodes if guessers.size else earned
        gradient, information = curves.partial_credit_derivatives(self.seen, design.tallies, moment)
        expected = information
        if guessers.size:
            expected, block = information.copy(), (guessers, slice(3), slice(3))
            gradient[guessers, :3], information[block], expected[block] = (
                curves.guessing_derivatives(self.seen[guessers], earned[guessers])
            )
        return gradient, information, expected

    def population_sums(self) -> tuple[Floats, Floats, Floats]:
        """For each population: its size, Σ E(θ − mean) and Σ E(θ − mean)²."""
        means, _ = self.model.moments(self.parameters)
        population, eap = self.design.population, self.eap
        if len(means) == 1:
            size, first, second = np.array(
                [[len(eap), eap.sum(), eap @ eap + self.variance.sum()]]
            ).T
        else:
            size, first, second = (
                np.bincount(population, values).astype(float)
                for values in (None, eap, eap**2 + self.variance)
            )
        return size, first - size * means, second - 2 * means * first + size * means**2


def _keep_in_range(joint: Floats) -> float:
    """Subtracting each row's maximum is slow, and exp needs it only on very long tests."""
    if joint.max() < SAFE_LOG and joint[:, joint.shape[1] // 2].min() > -SAFE_LOG:
        return 0.0
    peak = joint.max(axis=1)
    joint -= peak[:, None]
    return peak.sum()


def _log_priors(model: Specification, parameters: Parameters, nodes: Floats) -> Floats:
    means, variances = (moment[:, None] for moment in model.moments(parameters))
    spacing = nodes[1] - nodes[0]
    return np.log(spacing / np.sqrt(2 * np.pi * variances)) - (nodes - means) ** 2 / (2 * variances)


def _log_joint(
    design: Design, curves: Curves, priors: Floats, nodes: Floats
) -> tuple[Floats, float]:
    """Persons × nodes: the log of prior × likelihood; and the sum of the terms left out of it."""
    shared = design.presented @ curves.log_zero
    shared += priors[design.booklet_population] if len(priors) > 1 else priors
    intercepts = np.vecdot(design.tallies[:, 1:], curves.cells[:, INTERCEPTS])
    if curves.guessers.size:
        intercepts[curves.guessers] = 0
        joint = design.scores @ curves.per_point()
        joint += shared if len(shared) == 1 else design.by_person(shared)
        return joint, intercepts.sum()
    # Without guessing, a person's answers matter only through Σ a·score.
    slopes = curves.cells[:, SLOPE]
    total = design.scores @ slopes
    if len(shared) == 1:
        joint = np.vstack([total, np.ones_like(total)]).T @ np.vstack([nodes, shared])
    else:
        joint = dger(1.0, nodes, total, a=design.by_person(shared).T, overwrite_a=True).T
    return joint, intercepts.sum() - (design.tallies @ curves.points) @ (slopes * curves.shift)
