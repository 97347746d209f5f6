"""Marginal maximum likelihood (Bock and Aitkin 1981) by EM with Anderson acceleration."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from calibration.ascent import Step, ascend
from calibration.design import Design
from calibration.grid import better_grid, first_grid
from calibration.items import Floats
from calibration.parameters import INTERCEPTS, SLOPE, Flags, Specification
from calibration.posterior import Posterior

Progress = Callable[[float], None]

TOLERANCE = 1e-4
MEMORY = 15
NEAR = 0.2


@dataclass(frozen=True)
class Solution:
    posterior: Posterior
    converged: bool
    iterations: int
    runaway: Flags  # items that have no finite estimate


def estimate(
    design: Design, model: Specification, start: Floats, max_iterations: int, progress: Progress
) -> Solution:
    posterior = _evaluate(design, model, start, first_grid(design, model, start))
    history = _History(model.free)
    runaway = np.zeros(len(model.max_scores), dtype=bool)
    for iteration in range(1, max_iterations + 1):
        vector = posterior.vector
        step = ascend(posterior, model.free_items & ~runaway[:, None])
        escaping = _escaping(model, vector, step.change) & ~runaway
        if escaping.any():
            runaway |= escaping
            history.clear()
            continue
        plain = (vector + step.change).clip(*model.bounds)
        leap = history.extrapolate(vector, Step(plain - vector, step.precision)).clip(*model.bounds)
        distance = max(np.abs(plain - vector).max(), np.abs(leap - vector).max())
        progress(float(np.log(np.clip(distance, TOLERANCE, 1)) / np.log(TOLERANCE)))
        if distance < TOLERANCE:
            return Solution(posterior, True, iteration, runaway)
        posterior = _advance(posterior, leap, plain, history)
    return Solution(posterior, False, max_iterations, runaway)


def _objective(posterior: Posterior) -> float:
    return posterior.log_likelihood + posterior.model.priors.log_density(posterior.parameters.items)


def _evaluate(design: Design, model: Specification, vector: Floats, nodes: Floats) -> Posterior:
    return _refined(Posterior.at(design, model, vector, nodes))


def _refined(posterior: Posterior) -> Posterior:
    for _ in range(8):
        nodes = better_grid(posterior)
        if nodes is None:
            break
        posterior = Posterior.at(posterior.design, posterior.model, posterior.vector, nodes)
    return posterior


def _advance(posterior: Posterior, leap: Floats, plain: Floats, history: "_History") -> Posterior:
    """The first of the leap, the plain step and its halves that does not lose likelihood."""
    vector, floor = posterior.vector, _objective(posterior) - 1e-8 * posterior.design.persons
    candidates = [leap] * (len(history.targets) > 1) + [
        vector + (plain - vector) / 2**n for n in range(6)
    ]
    for candidate in candidates:
        trial = Posterior.at(posterior.design, posterior.model, candidate, posterior.nodes)
        if _objective(trial) >= floor:
            break
        history.clear()
    return _refined(trial)


def _escaping(model: Specification, vector: Floats, change: Floats) -> Flags:
    lower, upper = model.bounds
    outward = model.split((vector <= lower) & (change < 0) | (vector >= upper) & (change > 0)).items
    return outward[:, SLOPE] | outward[:, INTERCEPTS].any(axis=1)


class _History:
    """Anderson acceleration: the mix of the latest EM steps that leaves the least to do."""

    def __init__(self, free: Flags) -> None:
        self.free = free
        self.targets: deque[Floats] = deque(maxlen=MEMORY)
        self.changes: deque[Floats] = deque(maxlen=MEMORY)

    def clear(self) -> None:
        self.targets.clear()
        self.changes.clear()

    def extrapolate(self, vector: Floats, step: Step) -> Floats:
        target = vector + step.change
        self.targets.append(target[self.free])
        self.changes.append(step.change[self.free])
        if len(self.targets) > 1:
            changes = np.array(self.changes) * np.sqrt(step.precision[self.free])
            differences = np.diff(changes, axis=0)
            gram = differences @ differences.T
            gram[np.diag_indices_from(gram)] *= 1 + 1e-8
            gram[np.diag_indices_from(gram)] += 1e-100
            mix = np.linalg.solve(gram, differences @ changes[-1])
            target[self.free] -= mix @ np.diff(np.array(self.targets), axis=0)
        return target
