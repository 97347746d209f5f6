"""A specification as linear constraints (van der Linden 2005).

There is a 0/1 variable for each form and item, and a level and a spread for the objective.
"""

import time
from dataclasses import replace
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, OptimizeResult, milp

from calibration.assembly.specification import Demand, Specification

# Parameters are estimates, so closer than this share is not worth the solver's time.
CLOSE_ENOUGH = 0.02
SPARE = 3  # a shortlist has about so many times the items that the forms need
OPTIMAL, INFEASIBLE = 0, 2
_ROUNDING = 1e-9


class _Program(NamedTuple):
    constraints: list[LinearConstraint]
    costs: tuple[float, float] = (0, 0)  # of the level and the spread
    least_spread: float = 0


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
    return _solve(wanted, _Program(constraints), seconds)


def optimise(wanted: Specification, seconds: float) -> OptimizeResult:
    """A large pool is first tried on a shortlist, whose forms stand if a bound proves them good."""
    deadline, program = time.monotonic() + seconds, _program(wanted)
    found = OptimizeResult(x=None)
    if len(wanted.items) > 2 * SPARE * wanted.length * wanted.forms:
        bound, shortlist = _relaxed(wanted, seconds / 4)
        found = _solve(wanted, program, seconds / 2, most=shortlist)
        if found.x is not None and found.fun - bound <= CLOSE_ENOUGH * abs(found.fun) + _ROUNDING:
            return OptimizeResult(x=found.x, status=OPTIMAL)
    whole = _solve(wanted, program, deadline - time.monotonic())
    if found.x is not None and (whole.x is None or found.fun < whole.fun):
        return OptimizeResult(x=found.x, status=whole.status)
    return whole


def _relaxed(wanted: Specification, seconds: float) -> tuple[float, NDArray[np.bool_]]:
    """The mean of any forms is one form of fractions of items, so the best such form is a bound.

    The shortlist has its items, and those that it takes when the fractions must be smaller.
    """
    one, share = replace(wanted, forms=1), min(wanted.max_uses / wanted.forms, 1)
    program = _program(one)
    best, wider = (
        _solve(one, program, seconds / 2, most, whole=False) for most in (share, share / SPARE)
    )
    shortlist = np.zeros(len(wanted.items), bool)
    for result in best, wider:
        if result.status == OPTIMAL:
            shortlist |= result.x[:-2] > _ROUNDING
    return best.fun if best.status == OPTIMAL else -np.inf, shortlist


def _program(wanted: Specification) -> _Program:
    constraints = list(constraints_of(wanted).values())
    if not wanted.information.any():
        return _Program(constraints)
    reached = _for_each_form(wanted, wanted.information.T)
    if len(wanted.target):
        excess = _constraint(reached, -np.inf, np.tile(wanted.target, wanted.forms), spread=-1)
        return _Program([*constraints, excess], (0, 1), CLOSE_ENOUGH * max(wanted.target))
    goals = [_constraint(reached, 0, np.inf, level=-1)]
    points = len(wanted.theta)
    by_form = [reached[form * points : (form + 1) * points] for form in range(wanted.forms)]
    goals += [_constraint(a - b, -np.inf, 0, spread=-1) for a, b in permutations(by_form, 2)]
    slack = CLOSE_ENOUGH * wanted.length * wanted.information.mean()
    return _Program(constraints + goals, (-1, 1), slack)


def _for_each_form(wanted: Specification, rows: Any) -> sparse.csr_array:
    return sparse.block_diag([sparse.csr_array(rows, dtype=float)] * wanted.forms, format="csr")


def _constraint(
    rows: Any, least: ArrayLike, most: ArrayLike, level: float = 0, spread: float = 0
) -> LinearConstraint:
    last = sparse.csr_array(np.tile([level, spread], (rows.shape[0], 1)))
    return LinearConstraint(sparse.hstack([rows, last], format="csr"), least, most)


def _solve(
    wanted: Specification,
    program: _Program,
    seconds: float,
    most: ArrayLike = 1,
    *,
    whole: bool = True,
) -> OptimizeResult:
    """A form has at `most` so much of each item."""
    upper = np.tile(np.broadcast_to(most, len(wanted.items)), wanted.forms)
    zeros = np.zeros(len(upper))
    return milp(
        np.r_[zeros, program.costs],
        constraints=program.constraints,
        integrality=np.r_[zeros + whole, 0, 0],
        bounds=Bounds(np.r_[zeros, 0, program.least_spread], np.r_[upper, np.inf, np.inf]),
        options={"time_limit": max(seconds, 0), "mip_rel_gap": CLOSE_ENOUGH},
    )
