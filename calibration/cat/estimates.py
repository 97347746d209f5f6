"""The four estimators, updated one answer at a time.

Each examinee has a row of values on the grid of `calibration.persons`, and an answer changes it by
one tabulated row. So the cost of a step does not grow with the test's length.
"""

from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import NDArray

from calibration.cat.design import Pool, Rules
from calibration.items import Floats
from calibration.labels import Indices
from calibration.persons.curves import Curves, curves, information
from calibration.persons.estimators import FLAT
from calibration.persons.grid import Grid, interpolate

ML_STEP = 0.7  # logits, while the likelihood has no maximum
LARGEST_SE = 100.0  # for answers that tell next to nothing
# So many chances, none below the floor, can be multiplied without underflow.
RESCALE_EVERY, LEAST_CHANCE = 8, 1e-30


@dataclass(frozen=True)
class Tables:
    """The pool's curves on the grid, for each position effect. All tests of a design share them."""

    pool: Pool
    method: str
    grid: Grid
    nodes: Floats
    difficulty: Floats
    max_score: Indices
    known: dict[float, Curves] = field(default_factory=dict)

    @classmethod
    def of(cls, pool: Pool, rules: Rules) -> Self:
        items = pool.items
        prior = np.array([pool.mean]), np.array([max(pool.variance, 1)])
        grid = Grid.covering(items, prior)
        if rules.estimator == "eap":
            best = np.sort(information(items, grid.nodes), axis=0)[-rules.max_length :]
            narrowest = (best.sum(axis=0).max() + 1 / pool.variance) ** -0.5
            grid = Grid.covering(items, prior, narrowest)
        b, points = np.array([i.b for i in items]), np.array([i.max_score for i in items])
        return cls(pool, rules.estimator, grid, grid.nodes, b, points)

    def at(self, effect: float) -> Curves:
        if effect not in self.known:
            table = self.known[effect] = curves(self.pool.items, self.nodes - effect)
            np.maximum(table.chance, LEAST_CHANCE, out=table.chance)
        return self.known[effect]

    def begin(self, examinees: int) -> "Estimates":
        return (Posteriors if self.method == "eap" else Maxima)(self, examinees)


class Estimates:
    """Before any answer, θ is the population's mean."""

    def __init__(self, tables: Tables, examinees: int) -> None:
        self.tables = tables
        self.theta = np.full(examinees, float(tables.pool.mean))
        self.se = np.full(examinees, tables.pool.sd)

    def update(self, items: Indices, scores: Indices, effect: float) -> None:
        raise NotImplementedError

    def keep(self, rows: NDArray[np.bool_]) -> None:
        """Every array here has one row for each examinee."""
        vars(self).update({k: v[rows] for k, v in vars(self).items() if isinstance(v, np.ndarray)})


class Posteriors(Estimates):
    """EAP, with the posterior's standard deviation as its error."""

    def __init__(self, tables: Tables, examinees: int) -> None:
        super().__init__(tables, examinees)
        pool = tables.pool
        prior = np.exp(-0.5 * (tables.nodes - pool.mean) ** 2 / pool.variance) * tables.grid.spacing
        self.posterior = np.tile(prior, (examinees, 1))
        self.answers = 0

    def update(self, items: Indices, scores: Indices, effect: float) -> None:
        self.posterior *= _rows(self.tables.at(effect).chance, items, scores)
        total, first, second = (self.posterior @ np.vander(self.tables.nodes, 3, True)).T
        self.theta = first / total
        self.se = np.sqrt(np.maximum(second / total - self.theta**2, 0))
        self.answers += 1
        if self.answers % RESCALE_EVERY == 0:
            self.posterior /= total[:, None]


class Maxima(Estimates):
    """MAP, ML and WLE, with 1 / √(test information) as their error."""

    def __init__(self, tables: Tables, examinees: int) -> None:
        super().__init__(tables, examinees)
        pool, nodes = tables.pool, tables.nodes
        bayes = tables.method == "map"
        start = (pool.mean - nodes) / pool.variance if bayes else FLAT * np.sign(nodes - pool.mean)
        self.slope = np.tile(start, (examinees, 1))
        self.information = np.full(self.slope.shape, np.finfo(float).tiny)
        self.warm = np.zeros((examinees, len(nodes) if tables.method == "wle" else 0))
        self.all_wrong, self.all_right = np.ones((2, examinees), bool)

    def update(self, items: Indices, scores: Indices, effect: float) -> None:
        tables, grid = self.tables, self.tables.grid
        table = tables.at(effect)
        self.slope += _rows(table.gradient, items, scores)
        self.information += table.information.take(items, axis=0)
        slope = self.slope
        if tables.method == "wle":
            self.warm += table.warm.take(items, axis=0)
            slope = slope + self.warm / (2 * self.information)
        theta = grid.theta(grid.highest_peak(slope))
        if tables.method == "map":
            self.theta = theta.clip(tables.nodes[0], tables.nodes[-1])
        else:
            self.theta = self._without_prior(theta, items, scores).clip(*tables.pool.bounds)
        place = grid.place(self.theta)
        total = interpolate(self.information, np.arange(len(place)), place)
        self.se = np.minimum(total**-0.5, LARGEST_SE)

    def _without_prior(self, theta: Floats, items: Indices, scores: Indices) -> Floats:
        """Keeps ML finite, and WLE from rising towards a hard item that was answered wrongly."""
        before, b = self.theta, self.tables.difficulty[items]
        wrong, right = scores == 0, scores == self.tables.max_score[items]
        self.all_wrong &= wrong
        self.all_right &= right
        down = np.where(wrong, np.minimum(before, b) - ML_STEP, before)
        up = np.where(right, np.maximum(before, b) + ML_STEP, before)
        theta = np.select([theta == -np.inf, theta == np.inf], [down, up], theta)
        held = [np.minimum(theta, before), np.maximum(theta, before)]
        return np.select([self.all_wrong, self.all_right], held, theta)


def _rows(table: Floats, items: Indices, scores: Indices) -> Floats:
    return table.reshape(-1, table.shape[2]).take(items * table.shape[1] + scores, axis=0)
