"""A calibration from start to end: screen the items, fit the rest, and label what is left out."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from calibration.conditions import Grouping
from calibration.estimator import Progress, Review, estimate
from calibration.exceptions import CalibrationError, Label
from calibration.fit import Fit
from calibration.items import Item, Model
from calibration.posterior import Posterior
from calibration.problem import Problem, pose
from calibration.responses import Responses
from calibration.screening import Reason, Sample
from calibration.settings import Settings
from calibration.slopes import pool_thin_slopes, turn_falling_items


def calibrate(
    responses: Responses,
    model: Model = "rasch",
    *,
    priors: bool = True,
    anchors: Mapping[Label, Item] | None = None,
    groups: ArrayLike | None = None,
    max_scores: Mapping[Label, int] | None = None,
    guessing: Mapping[Label, float] | None = None,
    progress: Progress | None = None,
    max_iterations: int = Settings.max_iterations,
) -> Fit:
    """Estimate items and normal populations by marginal maximum likelihood.

    model: for the new items. Those worth several points get its partial credit form, without c.
    priors: the weak priors of `calibration.priors` on slopes and guessing. Among 20 items or
        more, a slope that its answers leave open gets the slopes of the others as its prior.
    anchors: items fixed at these parameters. Every group's mean and variance are then free.
    groups: one label for each of `responses.persons`. Without anchors the group whose label sorts
        first has mean 0, and also variance 1 where slopes are free. A group of under ten persons
        shares the variance of the largest.
    max_scores: declared maxima. Otherwise an item's maximum is the highest score it was given.
    guessing: in the 3PL, the mode of the prior on c, such as 1 / options. 0 fixes c at 0.
    progress: called at each iteration with a rough share from 0 to 1. It may raise to cancel.
    """
    settings = Settings(
        model, priors, dict(anchors or {}), dict(max_scores or {}), guessing or {}, max_iterations
    )
    grouping = Grouping.of(groups, len(responses.persons))
    sample = Sample.whole(responses, settings, grouping, None)
    return run(sample, progress, (turn_falling_items, pool_thin_slopes))


def run(sample: Sample, progress: Progress | None, reviews: Sequence[Review] = ()) -> Fit:
    settings = sample.settings
    report, iterations = _rising(progress), 0
    while True:
        sample = sample.screened()
        _refuse_too_few(int(sample.tallies.any(axis=1).sum()), settings)
        problem = pose(sample)
        solution = estimate(problem, report, reviews)
        iterations += solution.iterations
        if items := problem.items[solution.runaway].tolist():
            sample = sample.without(dict.fromkeys(items, Reason.RUNAWAY))
        elif groups := _guessing_groups(problem, solution.posterior):
            sample = sample.without_groups(dict.fromkeys(groups, Reason.RUNAWAY))
        else:
            return Fit.of(problem, solution, iterations)


def _guessing_groups(problem: Problem, posterior: Posterior) -> list[Label]:
    """A group that does no better than chance sinks to where the items say nothing about it."""
    if not problem.model.guesses.any() or len(problem.grouping.labels) == 1:
        return []
    means, variances = problem.model.moments(posterior.parameters)
    group = problem.grouping.of_person
    learnt = 1 - np.bincount(group, posterior.variance) / np.bincount(group) / variances
    return problem.grouping.labels[
        (learnt < 0.01) & (means < np.median(posterior.eap) - 5)
    ].tolist()


def _refuse_too_few(items: int, settings: Settings) -> None:
    needed = 1 if settings.anchors else 2 if settings.model == "rasch" else 3
    if items < needed:
        raise CalibrationError(
            f"{items} items can be estimated, and this run needs at least {needed}. "
            "An item needs answers with each of its scores, and a slope that stays finite."
        )


def _rising(progress: Progress | None) -> Progress:
    furthest = 0.0

    def report(share: float) -> None:
        nonlocal furthest
        furthest = max(furthest, share)
        if progress:
            progress(furthest)

    return report
