"""Every cell's curves on the grid, and their derivatives by (a, c, d₁, d₂, …)."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from calibration.items import Floats
from calibration.labels import Indices
from calibration.parameters import GUESSING, INTERCEPTS, SLOPE, Parameters, Specification

TINY = 1e-100


@dataclass(frozen=True)
class Curves:
    cells: Floats  # cells × (a, c, d₁, d₂, …)
    shift: Floats
    guessers: Indices  # the cells that follow the 3PL
    theta: Floats  # cells × nodes: θ − shift
    known: Floats  # scores × cells × nodes: each score's chance without guessing
    log_zero: Floats  # cells × nodes: the log chance of score 0

    @classmethod
    def at(cls, model: Specification, parameters: Parameters, nodes: Floats) -> Self:
        cells = parameters.items[model.cell_item]
        effect = model.cell_effect
        shift = np.zeros(len(cells)) if effect is None else parameters.effects[effect]
        theta = nodes - shift[:, None]
        intercepts = cells[:, INTERCEPTS].T
        logits = np.zeros((len(intercepts) + 1, *theta.shape))
        for score, intercept in enumerate(intercepts, 1):
            logits[score] = (score * cells[:, SLOPE])[:, None] * theta + intercept[:, None]
        peak = logits.max(axis=0)
        logits -= peak
        known = np.exp(logits, out=logits)
        total = known.sum(axis=0)
        known /= total
        log_zero = np.log1p(-cells[:, GUESSING, None]) - peak - np.log(total)
        return cls(
            cells, shift, np.flatnonzero(model.guesses[model.cell_item]), theta, known, log_zero
        )

    @property
    def points(self) -> Floats:
        return np.arange(len(self.known), dtype=float)

    @cached_property
    def mean(self) -> Floats:
        """The expected score without guessing."""
        return np.einsum("k,kcq->cq", self.points, self.known)

    @cached_property
    def right(self) -> Floats:
        """For the guessers, the chance of a right answer."""
        c = self.cells[self.guessers, GUESSING, None]
        return c + (1 - c) * self.known[1, self.guessers] + TINY

    @cached_property
    def chances(self) -> Floats:
        chances = self.known.copy()
        chances[0] = np.exp(self.log_zero)
        chances[1, self.guessers] = self.right
        return chances

    def per_point(self) -> Floats:
        """What each point adds to the log-likelihood, apart from the intercepts of non-guessers."""
        table = self.cells[:, SLOPE, None] * self.theta
        table[self.guessers] = np.log(self.right) - self.log_zero[self.guessers]
        return table

    def score_functions(self) -> tuple[Floats, Floats]:
        """An answer x adds `base + x·per_point` to the gradient, up to terms that are free of θ.

        Both are cells × parameters × nodes.
        """
        base, per_point = np.zeros((2, *self.cells.shape, self.theta.shape[1]))
        base[:, SLOPE] = -self.theta * self.mean
        base[:, INTERCEPTS] = -self.known[1:].transpose(1, 0, 2)
        per_point[:, SLOPE] = self.theta
        wrong, right = self._guessing_scores()
        base[self.guessers, :3], per_point[self.guessers, :3] = wrong, right - wrong
        return base, per_point

    def partial_credit_derivatives(
        self, seen: Floats, tallies: Floats, moment: Floats
    ) -> tuple[Floats, Floats]:
        """Gradient and information of the complete data, as if nobody guessed.

        `seen` is the expected number of answers at each node, and `moment` is Σ score·E(θ).
        """
        width = self.cells.shape[1]
        gradient, information = np.zeros(self.cells.shape), np.zeros((len(seen), width, width))
        expected = self.known[1:] * seen
        totals = expected.sum(axis=2).T
        gradient[:, INTERCEPTS] = tallies[:, 1:] - totals
        observed = moment - self.shift * (tallies @ self.points)
        gradient[:, SLOPE] = observed - np.einsum("cq,cq,cq->c", seen, self.mean, self.theta)
        spread = expected * (self.points[1:, None, None] - self.mean) * self.theta
        information[:, SLOPE, SLOPE] = self.points[1:] @ np.vecdot(spread, self.theta)
        information[:, SLOPE, INTERCEPTS] = information[:, INTERCEPTS, SLOPE] = spread.sum(axis=2).T
        products = np.einsum("kcq,lcq->ckl", expected, self.known[1:])
        information[:, INTERCEPTS, INTERCEPTS] = totals[:, :, None] * np.eye(width - 2) - products
        return gradient, information

    def guessing_derivatives(self, seen: Floats, solved: Floats) -> tuple[Floats, Floats, Floats]:
        """The same for the guessers and (a, c, d), from their expected right answers at each node.

        The information may be indefinite, so Fisher's expected information comes with it.
        """
        wrong, right = self._guessing_scores()

        def squares(rights: Floats) -> Floats:
            of_right = (right * rights[:, None]) @ right.swapaxes(1, 2)
            return of_right + (wrong * (seen - rights)[:, None]) @ wrong.swapaxes(1, 2)

        gradient = np.vecdot(right, solved[:, None]) + np.vecdot(wrong, (seen - solved)[:, None])
        expected = seen * self.right
        return gradient, squares(solved) - self._guessing_bend(solved - expected), squares(expected)

    def _guessing_scores(self) -> tuple[Floats, Floats]:
        """The gradients of log P(wrong) and log P(right): guessers × (a, c, d) × nodes."""
        known, theta = self.known[1, self.guessers], self.theta[self.guessers]
        by_c = np.broadcast_to(1 / (1 - self.cells[self.guessers, GUESSING, None]), known.shape)
        wrong = -np.stack([known * theta, by_c, known], axis=1)
        odds = np.exp(self.log_zero[self.guessers]) / self.right
        return wrong, -wrong * odds[:, None]

    def _guessing_bend(self, residual: Floats) -> Floats:
        """Σ residual · P″ / (P(1 − P)), the Hessian's term beside the squared gradients."""
        known, theta = self.known[1, self.guessers], self.theta[self.guessers]
        weight = residual * known / self.right
        logit = np.stack([theta, np.zeros_like(theta), np.ones_like(theta)], axis=1)
        bend = (logit * (weight * (1 - 2 * known))[:, None]) @ logit.swapaxes(1, 2)
        cross = np.vecdot(logit, weight[:, None]) / (1 - self.cells[self.guessers, GUESSING, None])
        bend[:, GUESSING] -= cross
        bend[:, :, GUESSING] -= cross
        return bend
