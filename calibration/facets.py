"""What DIF and position effects share: fitting a model in which a facet shifts difficulties."""

from dataclasses import dataclass, replace
from math import prod
from typing import Literal, Self

import numpy as np
from scipy.special import ndtr

from calibration.conditions import Facet
from calibration.covariance import known
from calibration.estimator import Progress
from calibration.exceptions import CalibrationError
from calibration.fit import Fit
from calibration.labels import Indices
from calibration.parameters import Flags
from calibration.runs import run
from calibration.screening import Sample, extremes, tally

FacetModel = Literal["rasch", "2pl"]
MOST_CELLS = 150_000  # whose curves take about 1 GB


@dataclass(frozen=True)
class Effect:
    """In logits. `se` is None where the data do not determine it."""

    estimate: float
    se: float | None

    @classmethod
    def of(cls, estimate: float, error: float) -> Self:
        return cls(float(estimate), known(error))

    @property
    def p(self) -> float | None:
        """Two-sided, against 0."""
        return None if self.se is None else float(2 * ndtr(-abs(self.estimate) / self.se))


@dataclass(frozen=True)
class Cells:
    """Tables of items × levels. A cell without answers is both all wrong and all right."""

    counts: Indices
    all_wrong: Flags
    all_right: Flags

    @classmethod
    def of(cls, sample: Sample, facet: Facet) -> Self:
        responses, shape = sample.responses, (len(sample.maxima), facet.levels)
        tallies = tally(responses.item * facet.levels + facet.level, responses.score, prod(shape))
        all_wrong, all_right = extremes(tallies, sample.maxima.repeat(facet.levels))
        return cls(
            *(t.reshape(shape) for t in (tallies.sum(axis=1).astype(np.intp), all_wrong, all_right))
        )

    @property
    def mixed(self) -> Flags:
        return ~(self.all_wrong | self.all_right)


@dataclass(frozen=True)
class CellFit:
    """A fit with one effect for each item at each level."""

    fit: Fit
    cells: Cells
    effect: Indices  # items × levels: the effect's place among the effects, or −1


def check_model(model: str) -> None:
    if model not in ("rasch", "2pl"):
        raise CalibrationError(f"A facets model must be rasch or 2pl, not {model!r}.")


def fit_cells(sample: Sample, facet: Facet, progress: Progress | None) -> CellFit:
    """Cells with only right or only wrong answers are left out.

    Their effect would be infinite and their likelihood 1, so nothing else changes.
    """
    responses, cells = sample.responses, Cells.of(sample, facet)
    if cells.mixed.sum() > MOST_CELLS:
        raise CalibrationError(
            f"An effect for each item in each group or band makes {cells.mixed.sum():,} effects, "
            f"and a model takes {MOST_CELLS:,}. Choose fewer than {facet.levels} groups or bands."
        )
    fit = run(
        replace(sample, facet=facet).select(cells.mixed[responses.item, facet.level]), progress
    )
    problem, effect = fit.problem, np.full(cells.counts.shape, -1)
    rows = np.searchsorted(responses.items, problem.items)[problem.model.cell_item]
    effect[rows, problem.cell_level] = np.arange(len(rows))
    return CellFit(fit, cells, effect)
