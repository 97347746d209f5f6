"""Parameters as a file gives them, brought to D = 1."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from django.utils.translation import gettext as _

from itembank.imports.facts import Parameters
from itembank.imports.parsed import Fault

ROUNDING = 0.011  # between b and the mean of steps that were each printed with two decimals


def converted(
    model: str,
    scaling: float | None,
    values: Mapping[str, float],
    steps: Sequence[float] = (),
    step_errors: Sequence[float] = (),
) -> Parameters:
    """`values` may hold a, b, c, se_a, se_b, se_c and n. Only the slope depends on D."""
    if scaling is None:
        raise _fault(
            _(
                "Parameters need the scaling constant D, 1 or 1.702. Give it in a column D or for "
                "the whole import (--scaling)."
            )
        )
    if not 1 <= scaling < 2:
        raise _fault(
            _("D is {value:g}, but the scaling constant is 1 or about 1.7.").format(value=scaling)
        )
    needed = {"2pl": "a", "3pl": "ac"}.get(model, "") + ("" if steps else "b")
    if missing := [name for name in needed if name not in values]:
        raise _fault(
            _("The model {model} needs {names}.").format(model=model, names=", ".join(missing))
        )
    if model == "rasch" and values.get("a", 1) != 1:
        raise _fault(_("A Rasch item has the slope 1. For another slope, the model is 2pl."))
    if not 0 <= values.get("n", 0) < 2**31:
        raise _fault(_("n is not a number of people."))
    b = fmean(steps) if steps else values["b"]
    if abs(values.get("b", b) - b) > ROUNDING:
        raise _fault(
            _("b is not the mean of the steps. Give steps on the scale, not relative to b.")
        )
    if step_errors and (len(step_errors) != len(steps) or min(step_errors) <= 0):
        raise _fault(_("Give a standard error above 0 for each step, or for none."))
    a = values.get("a", 1.0) * scaling
    return Parameters(
        model=model if model in ("2pl", "3pl") else "rasch" if a == 1 else "2pl",
        a=a,
        b=b,
        c=values.get("c", 0.0),
        steps=list(steps) if len(steps) > 1 else [],
        # Programs print 0 as the error of what they held fixed.
        se_a=values.get("se_a", 0) * scaling or None,
        se_b=values.get("se_b") or (step_errors[0] if len(step_errors) == 1 else None),
        se_c=values.get("se_c") or None,
        se_steps=list(step_errors) if len(steps) > 1 else [],
        n=int(values["n"]) if "n" in values else None,
    )


def _fault(message: str) -> Fault:
    return Fault("bad_parameters", message)
