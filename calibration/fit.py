"""The result of a calibration. Whatever is costly is computed when first asked for."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from calibration.comparison import Criteria
from calibration.connectivity import Link, links
from calibration.covariance import Covariance, item_errors, known, picking
from calibration.estimator import Solution
from calibration.exceptions import CalibrationError, Label
from calibration.item_fit import CurvePoint, ItemFit, curve_table, expected_counts, mean_squares
from calibration.items import Floats, Item, StandardErrors
from calibration.local_dependence import LocalDependence, local_dependence
from calibration.parameters import GUESSING, SLOPE, steps_of
from calibration.posterior import Posterior
from calibration.problem import Problem
from calibration.screening import Reason


@dataclass(frozen=True)
class Population:
    mean: float
    variance: float
    n: int


@dataclass(frozen=True)
class PopulationErrors:
    """None stands for a value that defines the scale, or whose error is not known."""

    mean: float | None
    variance: float | None


@dataclass(frozen=True, eq=False)
class Fit:
    """Each item is in either `items` or `unestimable`, and always in `counts`.

    `deviance` is −2 log-likelihood without the priors. `populations` has the one key None if no
    groups were given. Persons without a usable answer count nowhere. A group without a finite mean
    (all right, all wrong, no better than guessing) is in `unestimable_groups` instead.
    """

    converged: bool
    iterations: int
    deviance: float
    mean: float
    variance: float
    eap_reliability: float
    populations: dict[Label, Population]
    items: dict[Label, Item] = field(repr=False)
    counts: dict[Label, int] = field(repr=False)
    unestimable: dict[Label, Reason]
    unestimable_groups: dict[Label, Reason]
    problem: Problem = field(repr=False)
    posterior: Posterior = field(repr=False)
    _curves: dict[int, Floats] = field(default_factory=dict, repr=False)  # by the number of bins

    @classmethod
    def of(cls, problem: Problem, solution: Solution, iterations: int) -> Self:
        posterior, grouping = solution.posterior, problem.grouping
        means, variances = (
            moment[problem.design.population]
            for moment in problem.model.moments(posterior.parameters)
        )
        sizes = np.bincount(grouping.of_person)
        group_means = np.bincount(grouping.of_person, means) / sizes
        spread = variances + (means - group_means[grouping.of_person]) ** 2
        group_variances = np.bincount(grouping.of_person, spread) / sizes
        populations = map(
            Population, group_means.tolist(), group_variances.tolist(), sizes.tolist()
        )
        explained = posterior.eap.var()
        items = _items(problem, posterior) | dict(problem.sample.settings.anchors)
        return cls(
            converged=solution.converged,
            iterations=iterations,
            deviance=-2 * posterior.log_likelihood,
            mean=float(means.mean()),
            variance=float(variances.mean() + means.var()),
            eap_reliability=float(explained / (explained + posterior.variance.mean())),
            populations=dict(zip(grouping.labels.tolist(), populations, strict=True)),
            items=items,
            counts=problem.sample.counts,
            unestimable=problem.sample.unestimable,
            unestimable_groups=problem.sample.unestimable_groups,
            problem=problem,
            posterior=posterior,
        )

    @property
    def criteria(self) -> Criteria:
        return Criteria(
            self.deviance, int(self.problem.model.free.sum()), self.problem.design.persons
        )

    @property
    def eap(self) -> Floats:
        """For each of the responses' persons, within their group. NaN if they count nowhere."""
        eap = np.full(len(self.problem.sample.responses.persons), np.nan)
        eap[self.problem.persons] = self.posterior.eap
        return eap

    @cached_property
    def errors(self) -> dict[Label, StandardErrors]:
        """For each of `items`. An anchor's errors are all None."""
        errors = item_errors(self.posterior, self._covariance)
        return dict.fromkeys(self.items, StandardErrors()) | dict(
            zip(self._labels, errors, strict=True)
        )

    @cached_property
    def population_errors(self) -> dict[Label, PopulationErrors]:
        model = self.problem.model
        places, populations = model.places, model.populations
        of_means = populations.mean_design @ picking(places.means, model.size)
        of_spread = picking(places.log_variances[populations.variance_of], model.size)
        means, spread = np.split(self._covariance.errors(np.vstack([of_means, of_spread])), 2)
        variances = spread * model.moments(self.posterior.parameters)[1]
        errors = map(PopulationErrors, map(known, means), map(known, variances))
        return dict(zip(self.populations, errors, strict=True))

    @cached_property
    def item_fit(self) -> dict[Label, ItemFit]:
        """For each of `items` that has answers."""
        return dict(zip(self._labels, mean_squares(self.posterior, self._counts), strict=True))

    def curve(self, label: Label, bins: int = 10) -> tuple[CurvePoint, ...]:
        """Observed against expected scores along θ, for one of the items in `item_fit`."""
        if label not in self._labels:
            raise CalibrationError(f"Item {label} has no answers in this fit, and so no curve.")
        if bins not in self._curves:
            self._curves[bins] = curve_table(self.posterior, self._counts, bins)
        rows = self._curves[bins][self._labels[label]].tolist()
        return tuple(CurvePoint(*row) for row in rows if row[-1])

    @cached_property
    def q3(self) -> LocalDependence:
        return local_dependence(self.posterior, self.problem.items)

    @cached_property
    def links(self) -> tuple[Link, ...]:
        """How each group hangs on the anchors, or in a free run on the first group."""
        problem, design = self.problem, self.problem.design
        booklets = design.booklets
        answered = np.zeros((len(self.populations), booklets.shape[1]), dtype=bool)
        answered[design.booklet_population.repeat(np.diff(booklets.indptr)), booklets.indices] = (
            True
        )
        anchored = problem.anchored if problem.sample.settings.anchors else None
        return links(answered, list(self.populations), anchored)

    @property
    def weak_links(self) -> tuple[Link, ...]:
        return tuple(link for link in self.links if link.weak)

    @cached_property
    def _labels(self) -> dict[Label, int]:
        return {label: row for row, label in enumerate(self.problem.items.tolist())}

    @cached_property
    def _covariance(self) -> Covariance:
        return Covariance.of(self.posterior)

    @cached_property
    def _counts(self) -> Floats:
        return expected_counts(self.posterior)


def _items(problem: Problem, posterior: Posterior) -> dict[Label, Item]:
    rows, model, asked = posterior.parameters.items, problem.model, problem.sample.settings.model
    return {
        label: Item(
            tuple(steps[:maximum]), a, c, "2pl" if asked == "3pl" and maximum > 1 else asked
        )
        for label, steps, maximum, a, c in zip(
            problem.items.tolist(),
            steps_of(rows).tolist(),
            model.max_scores.tolist(),
            rows[:, SLOPE].tolist(),
            rows[:, GUESSING].tolist(),
            strict=True,
        )
    }
