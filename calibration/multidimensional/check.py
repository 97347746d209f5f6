"""Fits one dimension and several to the same answers, and compares them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from calibration.comparison import Comparison, Criteria
from calibration.estimator import Progress
from calibration.exceptions import CalibrationError, Label
from calibration.fit import Fit
from calibration.items import Floats, Item
from calibration.labels import index_labels
from calibration.multidimensional.likelihood import Dimension
from calibration.multidimensional.search import Optimum, maximise
from calibration.responses import Responses
from calibration.runs import calibrate
from calibration.screening import Reason, tally

MOST_DIMENSIONS = 4
FIRST_CORRELATION = 0.8


@dataclass(frozen=True)
class Dimensionality:
    """The tuples follow the order of `dimensions`. Every dimension has mean 0.

    `comparison.simple` is the model with one dimension, and `comparison.general` this one.
    """

    converged: bool
    iterations: int
    dimensions: tuple[Label, ...]
    variances: tuple[float, ...]
    correlations: tuple[tuple[float, ...], ...]
    eap_reliabilities: tuple[float, ...]
    comparison: Comparison
    items: dict[Label, Item] = field(repr=False)
    unestimable: dict[Label, Reason]

    @property
    def deviance(self) -> float:
        return self.comparison.general.deviance


def check_dimensions(
    responses: Responses,
    dimensions: Mapping[Label, Label],
    *,
    max_scores: Mapping[Label, int] | None = None,
    progress: Progress | None = None,
    max_iterations: int = 300,
) -> Dimensionality:
    """`dimensions` gives each item's dimension, such as its subdomain: two to four in all.

    `progress` is called at each iteration with a rough share from 0 to 1. It may raise to cancel.
    """
    for label in responses.items.tolist():
        if label not in dimensions:
            raise CalibrationError(f"Item {label} has no dimension.")
    single = calibrate(responses, "rasch", max_scores=max_scores)
    usable = np.array([label in single.items for label in responses.items.tolist()])
    answers = responses.only_items(usable).only_answered()
    labels = answers.items.tolist()
    names, dimension = index_labels([dimensions[label] for label in labels], "dimensions")
    parts = [Dimension.of(answers, np.flatnonzero(dimension == at)) for at in range(len(names))]
    _refuse_unidentified(names.tolist(), parts)

    tallies = tally(answers.item, answers.score, len(labels))
    steps = np.full((len(labels), tallies.shape[1] - 1), np.inf)
    for row, label in zip(steps, labels, strict=True):
        row[: single.items[label].max_score] = single.items[label].steps
    correlation = np.where(np.eye(len(parts)), 1, FIRST_CORRELATION)
    covariance = max(single.variance, 0.25) * correlation / np.sqrt(correlation.mean())
    report = progress or (lambda share: None)
    optimum = maximise(parts, tallies, steps, covariance, max_iterations, report)
    return _result(names.tolist(), labels, optimum, single)


def _refuse_unidentified(names: list[Label], parts: list[Dimension]) -> None:
    if not 2 <= len(names) <= MOST_DIMENSIONS:
        raise CalibrationError(
            f"The check takes 2 to {MOST_DIMENSIONS} dimensions, but the items that can be "
            f"estimated have {len(names)}: {', '.join(map(str, names))}."
        )
    lengths = np.array([part.presented.sum(axis=1)[part.booklet[part.statistic]] for part in parts])
    for name, length in zip(names, lengths, strict=True):
        if length.max() < 2:
            raise CalibrationError(f"Nobody answered two items of {name}, so it has no variance.")
    answered = np.minimum(lengths, 1)
    for one, other in np.argwhere(answered @ answered.T == 0):
        raise CalibrationError(
            f"Nobody answered items of both {names[one]} and {names[other]}, "
            "so they have no correlation."
        )


def _result(
    names: list[Label], labels: list[Label], optimum: Optimum, single: Fit
) -> Dimensionality:
    integral, variances = optimum.evaluation.integral, np.diag(optimum.covariance)
    correlations: Floats = optimum.covariance / np.sqrt(np.outer(variances, variances))
    mean, square, error = integral.moments / single.criteria.n
    explained = square - mean**2
    criteria = Criteria(
        deviance=float(-2 * (optimum.evaluation.log_likelihood + integral.correction)),
        parameters=single.criteria.parameters + len(names) * (len(names) + 1) // 2 - 1,
        n=single.criteria.n,
    )
    return Dimensionality(
        converged=optimum.converged and single.converged,
        iterations=optimum.iterations,
        dimensions=tuple(names),
        variances=tuple(variances.tolist()),
        correlations=tuple(map(tuple, correlations.clip(-1, 1).tolist())),
        eap_reliabilities=tuple((explained / (explained + error)).tolist()),
        comparison=Comparison(single.criteria, criteria),
        items={
            label: Item(tuple(row[np.isfinite(row)].tolist()))
            for label, row in zip(labels, optimum.steps, strict=True)
        },
        unestimable=single.unestimable,
    )
