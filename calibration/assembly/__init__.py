"""Assembling fixed and parallel forms as a mixed integer program."""

from calibration.assembly.solving import (
    Assembly,
    Form,
    InfeasibleError,
    OutOfTimeError,
    assemble,
    conflict,
)
from calibration.assembly.specification import Demand, Quota, Specification, violations

__all__ = [
    "Assembly",
    "Demand",
    "Form",
    "InfeasibleError",
    "OutOfTimeError",
    "Quota",
    "Specification",
    "assemble",
    "conflict",
    "violations",
]
