"""A specification as linear constraints (van der Linden 2005).

There is a 0/1 variable for each form and item, and a level and a spread for the objective.
"""

from itertools import permutations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, OptimizeResult, milp

from calibration.assembly.specification import Demand, Specification

# Parameters are estimates, so closer than this share is not worth the solver's time.
CLOSE_ENOUGH = 0.02


def constraints_of(wanted: Specification) -> dict[Demand, LinearConstraint]:
    size = len(wanted.items)

    def in_each_form(rows: Any, least: float, most: float) -> LinearConstraint:
        return _constraint(_for_each_form(wanted, rows), least, most)

    uses = sparse.hstack([sparse.eye_array(size)] * wanted.forms)
    found = {
        Demand("length"): in_each_form(np.ones((1, size)), wanted.length, wanted.length),
        Demand("uses"): _constraint(uses, 0, wanted.max_uses),
    }
    for quota in wanted.quotas:
        members = np.isin(np.arange(size), quota.members)[None]
        found[Demand("quota", quota.label)] = in_each_form(members, quota.least, quota.most)
    if count := len(wanted.enemies):
        places = (np.repeat(np.arange(count), 2), np.ravel(wanted.enemies))
        pairs = sparse.csr_array((np.ones(2 * count), places), (count, size))
        found[Demand("enemies")] = in_each_form(pairs, 0, 1)
    if wanted.max_seconds is not None:
        found[Demand("time")] = in_each_form(np.array([wanted.seconds]), 0, wanted.max_seconds)
    for theta, target, row in zip(wanted.theta, wanted.target, wanted.information.T, strict=False):
        found[Demand("information", theta)] = in_each_form(row[None], target, np.inf)
    return found


def satisfy(
    wanted: Specification, constraints: list[LinearConstraint], seconds: float
) -> OptimizeResult:
    """Any forms that meet the constraints."""
    return _solve(wanted, constraints, seconds, costs=(0, 0))


def optimise(
    wanted: Specification, constraints: list[LinearConstraint], seconds: float
) -> OptimizeResult:
    if not wanted.information.any():
        return satisfy(wanted, constraints, seconds)
    reached = _for_each_form(wanted, wanted.information.T)
    if len(wanted.target):
        excess = _constraint(reached, -np.inf, np.tile(wanted.target, wanted.forms), spread=-1)
        slack = CLOSE_ENOUGH * max(wanted.target)
        return _solve(wanted, [*constraints, excess], seconds, (0, 1), least_spread=slack)
    goals = [_constraint(reached, 0, np.inf, level=-1)]
    points = len(wanted.theta)
    by_form = [reached[form * points : (form + 1) * points] for form in range(wanted.forms)]
    goals += [_constraint(a - b, -np.inf, 0, spread=-1) for a, b in permutations(by_form, 2)]
    slack = CLOSE_ENOUGH * wanted.length * wanted.information.mean()
    return _solve(wanted, constraints + goals, seconds, (-1, 1), least_spread=slack)


def _for_each_form(wanted: Specification, rows: Any) -> sparse.csr_array:
    return sparse.block_diag([sparse.csr_array(rows, dtype=float)] * wanted.forms, format="csr")


def _constraint(
    rows: Any, least: ArrayLike, most: ArrayLike, level: float = 0, spread: float = 0
) -> LinearConstraint:
    last = sparse.csr_array(np.tile([level, spread], (rows.shape[0], 1)))
    return LinearConstraint(sparse.hstack([rows, last], format="csr"), least, most)


def _solve(
    wanted: Specification,
    constraints: list[LinearConstraint],
    seconds: float,
    costs: tuple[float, float],
    least_spread: float = 0,
) -> OptimizeResult:
    zeros = np.zeros(wanted.forms * len(wanted.items))
    return milp(
        np.r_[zeros, costs],
        constraints=constraints,
        integrality=np.r_[zeros + 1, 0, 0],
        bounds=Bounds(np.r_[zeros, 0, least_spread], np.r_[zeros + 1, np.inf, np.inf]),
        options={"time_limit": max(seconds, 0), "mip_rel_gap": CLOSE_ENOUGH},
    )
