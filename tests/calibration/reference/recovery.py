"""Simulation studies. Each draws one data set and tells what happened, figure by figure."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from calibration import Item, Responses, calibrate, dif, position_effects
from calibration.mantel_haenszel import mantel_haenszel
from calibration.persons import estimate_abilities
from tests.calibration.reference.simulate import draw, leave_out_a_block, pool

DIFFERENCE_SET_133 = (0, 1, 3, 12, 20, 34, 38, 81, 88, 94, 104, 109)
# Bernhardt (2017), science. Here the seven bands are spread over twelve positions.
SCIENCE_EFFECTS = np.array([-0.174, -0.267, -0.118, 0.072, 0.076, 0.252, 0.160])
BAND_STARTS = (0, 2, 4, 6, 8, 10, 11)


def rates(study, replications, seed=0):
    """Each figure's share of hits over the replications, and the number of trials."""
    rng, trials = np.random.default_rng(seed), defaultdict(list)
    for _ in range(replications):
        for figure, hits in study(rng).items():
            trials[figure].extend(np.ravel(hits))
    return {figure: (np.mean(hits), len(hits)) for figure, hits in trials.items()}


def _covers(estimate, se, truth):
    return np.abs(np.subtract(estimate, truth)) <= 1.96 * np.array(se, dtype=float)


def _item_intervals(fit, truth):
    assert fit.converged
    hits = defaultdict(list)
    for at, item in fit.items.items():
        errors = fit.errors[at]
        for name in ("a", "b", "c"):
            if se := getattr(errors, name):
                hits[name].append(_covers(getattr(item, name), se, getattr(truth[at], name)))
        if item.max_score > 1:
            hits["steps"].extend(_covers(item.steps, errors.steps, truth[at].steps))
    return hits


def _population_intervals(fit, group, **truth):
    population, errors = fit.populations[group], fit.population_errors[group]
    return {x: _covers(getattr(population, x), getattr(errors, x), truth[x]) for x in truth}


def _booklets(items, theta, rng):
    return Responses.from_wide(leave_out_a_block(draw(items, theta, rng), 3))


def rasch(rng):
    items = pool(rng, 24, "rasch", 4)
    fit = calibrate(_booklets(items, rng.normal(0, 1.2, 600), rng), "rasch")
    return _item_intervals(fit, items) | _population_intervals(fit, None, variance=1.44)


def two_parameters(rng):
    items = pool(rng, 24, "2pl", 4)
    return _item_intervals(calibrate(_booklets(items, rng.normal(size=1500), rng), "2pl"), items)


def three_parameters(rng):
    """The true c vary about as widely as their prior says."""
    items = [replace(item, c=rng.uniform(0.08, 0.36)) for item in pool(rng, 30, "3pl")]
    responses = Responses.from_wide(draw(items, rng.normal(size=3000), rng))
    return _item_intervals(calibrate(responses, "3pl"), items)


def anchored(rng):
    items = pool(rng, 24, "2pl")
    responses = _booklets(items, rng.normal(1, 1.5, 1500), rng)
    fit = calibrate(responses, "2pl", anchors=dict(enumerate(items[:8])))
    return _item_intervals(fit, items) | _population_intervals(fit, None, mean=1, variance=2.25)


def two_groups(rng):
    items, group = pool(rng, 24), np.repeat([0, 1], 500)
    responses = _booklets(items, rng.normal(0.6 * group, 1 + 0.3 * group), rng)
    fit = calibrate(responses, "rasch", groups=group)
    return _item_intervals(fit, items) | _population_intervals(fit, 1, mean=0.6, variance=1.69)


def abilities(rng):
    items, theta = pool(rng, 30, "2pl", 4), rng.normal(size=200)
    responses, hits = Responses.from_wide(draw(items, theta, rng)), {}
    for method in ("ml", "wle", "map", "eap"):
        found = estimate_abilities(responses, dict(enumerate(items)), method)
        hits[method] = _covers(found.theta, found.se, theta)
    return hits


def false_flags(rng):
    """No item is biased, but the groups differ in mean and variance."""
    items, group = pool(rng, 24, "rasch", 4), rng.integers(2, size=1500)
    responses = _booklets(items, rng.normal(-0.5 * group, 1 + 0.3 * group), rng)
    matched = mantel_haenszel(responses, group, reference=0, focal=1).items.values()
    return {
        "facets": [item.flagged for item in dif(responses, group).items.values()],
        "mantel_haenszel": [item.p < 0.05 for item in matched],
    }


def youden_positions(rng, persons=10_000):
    """The position effects found on 133 items in booklets of 12, and the true ones."""
    item = (np.arange(persons)[:, None] + DIFFERENCE_SET_133) % 133
    truth = SCIENCE_EFFECTS - SCIENCE_EFFECTS.mean()
    effect = truth[np.searchsorted(BAND_STARTS, np.arange(12), side="right") - 1]
    logit = rng.normal(size=(persons, 1)) - rng.normal(size=133)[item] - effect
    person, position = np.indices(item.shape).reshape(2, -1)
    scores = draw([Item((0.0,))] * 12, logit, rng)
    responses = Responses.from_long(person, item.ravel(), scores.ravel())
    return position_effects(responses, position, bands=BAND_STARTS), truth


def positions(rng):
    found, truth = youden_positions(rng)
    estimate, se = np.transpose([(band.effect.estimate, band.effect.se) for band in found.bands])
    return {
        "95% interval": _covers(estimate, se, truth),
        "within three errors": np.abs(estimate - truth) <= 3 * se,
        "BIC picks common": found.best == "common",
    }
