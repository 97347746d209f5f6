"""Finding forms, or the demands that rule them out."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from calibration.assembly.program import INFEASIBLE, OPTIMAL, constraints_of, optimise, satisfy
from calibration.assembly.specification import Demand, Specification, violations
from calibration.exceptions import CalibrationError


class InfeasibleError(CalibrationError):
    """It is proven that `demands` cannot be met together."""

    def __init__(self, demands: Sequence[Demand]) -> None:
        named = (kind if subject is None else f"{kind} {subject}" for kind, subject in demands)
        super().__init__(f"No forms meet these demands together: {', '.join(named)}.")
        self.demands = tuple(demands)


class OutOfTimeError(CalibrationError):
    """No forms were found in time, which does not show that there are none."""


@dataclass(frozen=True)
class Form:
    items: tuple[int, ...]
    information: tuple[float, ...]  # at each θ of the specification


@dataclass(frozen=True)
class Assembly:
    """The forms meet every demand. `optimal` is false if time ran out before the search ended."""

    forms: tuple[Form, ...]
    optimal: bool


def assemble(wanted: Specification, seconds: float = 20) -> Assembly:
    """Naming the demands that conflict may take as many `seconds` again."""
    result = optimise(wanted, seconds)
    if result.status == INFEASIBLE:
        raise InfeasibleError(_narrowed(wanted, seconds))
    if result.x is None:
        raise OutOfTimeError(f"No forms were found in {seconds:g} seconds. There may be some.")
    chosen = [np.flatnonzero(row > 0.5).tolist() for row in result.x[:-2].reshape(wanted.forms, -1)]
    if broken := violations(wanted, chosen):
        raise CalibrationError(f"The solver's forms break these demands: {broken}.")
    forms = (Form(tuple(f), tuple(wanted.information[f].sum(axis=0).tolist())) for f in chosen)
    return Assembly(tuple(forms), result.status == OPTIMAL)


def conflict(wanted: Specification, seconds: float = 5) -> list[Demand]:
    """Demands that are proven not to go together, or none."""
    result = satisfy(wanted, list(constraints_of(wanted).values()), seconds)
    return _narrowed(wanted, seconds) if result.status == INFEASIBLE else []


def _narrowed(wanted: Specification, seconds: float) -> list[Demand]:
    """Drops each demand without which the rest still cannot be met."""
    constraints, deadline = constraints_of(wanted), time.monotonic() + seconds
    for demand in reversed(list(constraints)):
        rest = [constraint for other, constraint in constraints.items() if other != demand]
        if satisfy(wanted, rest, (deadline - time.monotonic()) / 2).status == INFEASIBLE:
            del constraints[demand]
    return list(constraints)
